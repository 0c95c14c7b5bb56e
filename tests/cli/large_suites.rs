//! Memory follows the problems in use, not the suite.

use std::process::Command;

use serde_json::json;

use crate::support::{BINARY, Ran, Workspace};

/// The verdicts, and refgrade's own peak memory in MB once it has given them.
fn graded(space: &Workspace, args: &[&str], records: &str) -> (Vec<String>, u64) {
    const MEASURE: &str = r#"
import re, subprocess, sys
records = sys.stdin.readlines()
child = subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
child.stdin.writelines(records)
child.stdin.flush()
for _ in records:
    print(child.stdout.readline(), end="")
print(re.search(r"VmHWM:\s*(\d+)", open(f"/proc/{child.pid}/status").read())[1], file=sys.stderr)
child.communicate()
"#;
    let mut command = Command::new("python3");
    command.args(["-c", MEASURE, BINARY, "grade", "-", "--no-record", "--format=jsonl", "-j2"]);
    command.args(args).current_dir(space.root()).env("REFGRADE_CACHE", space.path("cache"));
    let ran = Ran::from(command, records).exits(0);
    (ran.verdicts(), ran.stderr.trim().parse::<u64>().unwrap() / 1024)
}

#[test]
fn one_reply_to_a_table_of_100_000_rows_takes_under_100_mb() {
    let space = Workspace::new();
    let rows: String = (0..100_000).map(|n| format!("q{n},What is {n} + 0?,{n}\n")).collect();
    space.write("q.csv", format!("id,question,expected\n{rows}"));
    let record = json!({"problem": "q99999", "reply": "99999"});
    let (verdicts, peak) = graded(&space, &["--cases=q.csv"], &format!("{record}\n"));
    assert_eq!(verdicts, ["pass"]);
    assert!(peak < 100, "{peak} MB");
}

#[test]
fn the_cases_of_problems_that_are_done_with_are_let_go() {
    let space = Workspace::new();
    space.write("input", "1234567\n".repeat(2 << 20));
    let mut records = String::new();
    for problem in (0..30).map(|n| format!("p{n}")) {
        space.write(&format!("cases/{problem}/1.out"), "7\n");
        std::fs::hard_link(space.path("input"), space.path(&format!("cases/{problem}/1.in")))
            .unwrap();
        records += &format!("{}\n", json!({"problem": problem, "output": "7\n"}));
    }
    records += &format!("{}\n", json!({"problem": "p0", "output": "8\n"}));
    let (verdicts, peak) = graded(&space, &[], &records);
    assert_eq!(verdicts, [["pass"; 30].as_slice(), &["wrong"]].concat());
    assert!(peak < 300, "{peak} MB, of 480 in all");
}

#[test]
fn each_of_many_questions_is_found_by_its_id() {
    let space = Workspace::new();
    let case = |n| format!(" - {{id: q{n}, question: What is {n}+1?, expected: {}}}\n", n + 1);
    let cases: String = (0..3000).map(case).collect();
    space.write(
        "cases/p/problem.yaml",
        format!("cases:\n - {{id: a, input: x, expected: y}}\n{cases}"),
    );
    let record =
        |n: u32| json!({"problem": "p", "case": format!("q{n}"), "reply": format!("{}", n | 1)});
    space.records("r.jsonl", (0..3000).rev().map(record));
    let verdicts = space.grade(&["r.jsonl", "--no-record"]).exits(0).verdicts();
    assert_eq!(verdicts, ["wrong", "pass"].repeat(1500));
}

#[test]
fn a_benchmark_of_200_mb_takes_under_100() {
    let space = Workspace::new();
    let public = json!([{"input": "1\n", "output": "2\n", "testtype": "stdin"}]).to_string();
    let row = |id: u32, private: &str| {
        let tests =
            format!(r#""public_test_cases": {}, "private_test_cases": "{private}""#, json!(public));
        format!("{{\"question_id\": \"q{id}\", \"question_content\": \"Add 1.\", {tests}}}\n")
    };
    // These are never decoded, or they would be refused.
    let unread = "eJx".repeat(34 << 20);
    space.write("test.jsonl", [row(1, &unread), row(2, &unread), row(3, "[]")].concat());
    let record =
        json!({"problem": "q3", "language": "python", "program": "print(int(input()) + 1)"});
    let (verdicts, peak) = graded(&space, &["--cases=test.jsonl"], &format!("{record}\n"));
    assert_eq!(verdicts, ["pass"]);
    assert!(peak < 100, "{peak} MB");
}
