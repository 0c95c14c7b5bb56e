//! One process kept as a reward function.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::grade::{ADD, claim, program};
use crate::support::{BINARY, Ran, Workspace, shipped};

#[test]
fn each_record_is_answered_before_the_next_is_sent() {
    let space = Workspace::with_problems();
    let mut command = space.command(&["grade", "-", "--format", "jsonl"]);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (line, verdict) in [
        ("{not json".to_owned(), "error"),
        (claim("42").to_string(), "pass"),
        ("[]".to_owned(), "error"),
        (program("p", ADD).to_string(), "pass"),
        (claim("41").to_string(), "wrong"),
    ] {
        writeln!(stdin, "{line}").unwrap();
        let row: Value = serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap();
        assert_eq!(row["verdict"], verdict, "{line}");
    }
    drop(stdin);
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn results_keep_input_order_when_later_ones_finish_first() {
    let slow = program("slow", &format!("import time\ntime.sleep(0.3)\n{ADD}"));
    let input = format!("{slow}\n{}\n{}\n", claim("41"), claim("No idea."));
    let ran = Workspace::with_problems()
        .run_with_input(&["grade", "-", "--format", "jsonl", "-j", "3"], &input);
    assert_eq!(ran.exits(0).verdicts(), ["pass", "wrong", "no_answer"]);
}

/// Each record under its number.
fn tagged(records: &[Value]) -> String {
    records.iter().enumerate().map(|(tag, record)| format!("{tag} {record}\n")).collect()
}

fn answer(line: &str) -> (usize, Value) {
    let (tag, result) = line.split_once(' ').unwrap();
    (tag.parse().unwrap(), serde_json::from_str(result).unwrap())
}

/// What `serve` answers, in the order of the records.
fn served(space: &Workspace, flags: &[&str], records: &[Value]) -> Vec<Value> {
    let ran = space.run_with_input(&[&["serve"], flags].concat(), &tagged(records)).exits(0);
    let mut answers: Vec<_> = ran.stdout.lines().map(answer).collect();
    answers.sort_by_key(|(tag, _)| *tag);
    assert!(answers.iter().map(|(tag, _)| *tag).eq(0..records.len()), "{ran:?}");
    answers.into_iter().map(|(_, result)| result).collect()
}

#[test]
fn served_records_pass_those_that_sleep_or_loop() {
    let space = Workspace::with_problems();
    space.write(
        "cases/sum/problem.yaml",
        format!("limits: {{time: 20s}}\n{}", space.read("cases/sum/problem.yaml")),
    );
    let sleepers = (0..12).map(|n| format!("import time\ntime.sleep({})", 30 + n));
    let programs = sleepers.chain(["while True: pass".into(), ADD.into()]);
    let records: Vec<_> = programs.map(|code| program("p", &code)).chain([claim("42")]).collect();
    let mut command = space.command(&["serve", "--jobs", "1"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(tagged(&records).as_bytes()).unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let first: Vec<_> = lines.take(2).map(|line| answer(&line.unwrap())).collect();
    assert!(
        first.iter().all(|(tag, result)| *tag >= 13 && result["verdict"] == "pass"),
        "{first:?}"
    );
    // Its input is still open, but nobody reads its output any more.
    let _input = child.stdin.take();
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn identical_programs_run_once_and_stop_at_the_first_failure() {
    let code = "import os, time\ntime.sleep(0.5)\nprint(os.urandom(8).hex())";
    let records = [program("a", code), program("b", code), program("c", &format!("{code} "))];
    let flags = ["--first-failure", "--shrink", "0"];
    let [a, b, c] = &served(&Workspace::with_problems(), &flags, &records)[..] else { panic!() };
    assert!(a["failure"] == b["failure"] && a["failure"] != c["failure"]);
    assert!(a["id"] == "a" && b["id"] == "b" && a["trial"] != b["trial"]);
    assert_eq!(a["cases_tried"], 1);
}

#[test]
fn in_training_a_checker_that_fails_on_a_reply_blames_it_unless_it_fails_on_all() {
    let space = Workspace::new();
    let cases = "checker: check.py\ncases: [{id: a, input: '1 2', expected: '3'}]";
    space.write("cases/sum/problem.yaml", cases);
    let records = [program("p", "print('three')"), json!([])];
    for (checker, flags, verdict) in [
        ("import sys\nint(input())\nsys.exit(42)", &[][..], "error"),
        ("import sys\nint(input())\nsys.exit(42)", &["--training"], "no_answer"),
        ("import no_such_module", &["--training"], "error"),
    ] {
        space.write("cases/sum/check.py", checker);
        let results = served(&space, flags, &records);
        assert_eq!([&results[0]["verdict"], &results[1]["verdict"]], [verdict, "error"]);
    }
}

#[test]
fn the_verl_example_passes_its_tests() {
    let space = Workspace::with_problems();
    let mut python = Command::new("python3");
    python.args(["-B", &shipped("examples/test_verl_reward.py")]).current_dir(space.root());
    python.env("REFGRADE", BINARY).env("REFGRADE_CACHE", space.path("cache"));
    Ran::from(python, "").exits(0).says("Ran 4 tests");
}
