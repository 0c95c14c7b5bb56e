//! Rows that carry their own tests: contest benchmarks and training sets. All rows are made up.

mod files;
mod functions;
mod published;

use std::io::Write;

use base64::Engine;
use serde_json::{Value, json};

use crate::support::Workspace;

const ADD: &str = "a, b = map(int, input().split())\nprint(a + b)";

/// As LiveCodeBench packs its private tests.
fn pickled(pickle: &[u8]) -> String {
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    zlib.write_all(pickle).unwrap();
    base64::engine::general_purpose::STANDARD.encode(zlib.finish().unwrap())
}

fn packed(tests: &Value) -> String {
    let text = tests.to_string();
    pickled(
        &[b"\x80\x04X", &(text.len() as u32).to_le_bytes()[..], text.as_bytes(), b"\x94."].concat(),
    )
}

/// A row of LiveCodeBench whose first test is public.
fn live(id: &str, date: &str, statement: &str, tests: &[(&str, &str)]) -> Value {
    let list = |tests: &[(&str, &str)]| -> Value {
        tests.iter().map(|(i, o)| json!({"input": i, "output": o, "testtype": "stdin"})).collect()
    };
    json!({
        "question_id": id, "question_title": id, "question_content": statement,
        "platform": "atcoder", "difficulty": "easy", "contest_date": format!("{date}T00:00:00"),
        "starter_code": "", "metadata": "{}",
        "public_test_cases": list(&tests[..1]).to_string(),
        "private_test_cases": packed(&list(&tests[1..])),
    })
}

fn sum(id: &str, date: &str) -> Value {
    live(id, date, "Add the two numbers.", &[("1 2", "3"), ("-5 2", "-3")])
}

/// Each solution's verdict and findings on a file of one row.
fn graded(row: &Value, solutions: &[&str]) -> Vec<String> {
    let space = Workspace::new();
    space.records("rows.jsonl", [row.clone()]);
    space.records("answers.jsonl", solutions.iter().map(|code| json!({"solution": code})));
    let ran = space.grade(&["answers.jsonl", "--cases", "rows.jsonl", "--no-record"]);
    assert_eq!(ran.rows().len(), solutions.len(), "{ran:?}");
    let said = |row: &Value| {
        let findings = row["findings"].as_array().into_iter().flatten().filter_map(Value::as_str);
        row["verdict"].as_str().into_iter().chain(findings).collect::<Vec<_>>().join(" | ")
    };
    ran.rows().iter().map(said).collect()
}

/// Each solution gets its verdict, with findings that hold these words; a pass without words has none.
#[track_caller]
fn expect(row: &Value, cases: &[(&str, &str, &str)]) {
    let solutions: Vec<&str> = cases.iter().map(|case| case.0).collect();
    for (said, (code, verdict, words)) in graded(row, &solutions).iter().zip(cases) {
        let fits = said.starts_with(verdict) && said.contains(words);
        assert!(
            fits && (said == verdict || *verdict != "pass" || !words.is_empty()),
            "{row}\n{code}\n{said}"
        );
    }
}

#[test]
fn every_set_is_read_as_it_is_published() {
    let columns = json!({"inputs": ["1 2\n", "-5 2\n"], "outputs": ["3\n", "-3\n"]});
    let list = json!([
        {"type": "stdin_stdout", "fn_name": null, "input": "1 2\r\n", "output": "3"},
        {"type": "stdin_stdout", "fn_name": null, "input": "-5 2", "output": "-3"},
    ]);
    let in_lines = json!({"inputs": [["1 2"], ["-5 2"]], "outputs": [["3"], [-3]]}).to_string();
    let repr = r"{'test_cases': [{'input': '1 2\n', 'output': '3', 'fn_name': None}, {'input': '-5 2', 'output': '-3'}], 'language': 'python'}";
    let asked = json!([{"role": "user", "content": "Add."}]);
    for row in [
        sum("abc1_a", "2024-01-01"),
        json!({"problem_id": 7, "question": "Add.", "input_output": columns.to_string(), "solutions": ""}),
        json!({"question": "Add.", "input_output": in_lines, "raw_tags": "[]", "date": null}),
        json!({
            "name": "1_A. Add", "description": "Add.", "time_limit": null, "memory_limit_bytes": 0,
            "public_tests": {"input": ["1 2\n"], "output": ["3\n"]},
            "private_tests": {"input": [], "output": []},
            "generated_tests": {"input": ["-5 2\n"], "output": ["-3\n"]},
        }),
        json!({"id": "1/A", "description": "Add.", "official_tests": list, "examples": null}),
        json!({"problem": "Add.", "tests": columns}),
        json!({"problem": "Add.", "tests": list.to_string()}),
        json!({"problem_statement": "Add.", "verification_info": {"test_cases": list}}),
        json!({"prompt": "Add.", "verification_info": repr}),
        json!({"responses_create_params": {"input": asked}, "verifier_metadata": {"unit_tests": columns}}),
        json!({"prompt": asked, "reward_model": {"ground_truth": columns.to_string()}}),
        json!({"ground_truth": packed(&columns)}),
        json!({"ground_truth": r#"{"input": ["1 2", "-5 2"], "output": ["3", "-3"]}"#}),
        json!({"ground_truth": [list[0].to_string(), list[1].to_string()]}),
        json!({"tests": [{"stdin": "1 2", "stdout": "3"}, {"input": "-5 2", "expected": "-3"}]}),
    ] {
        // The second fails only the second test.
        expect(&row, &[(ADD, "pass", ""), ("print(3)", "wrong", "It fails 1 of 2 cases")]);
    }
}

#[test]
fn a_null_output_is_not_an_empty_one() {
    let space = Workspace::new();
    let task = json!({"ground_truth": {"inputs": ["1"], "outputs": [null]}});
    space.records("answers.jsonl", [json!({"task": task, "solution": "pass"})]);
    let ran = space.grade(&["answers.jsonl", "--no-cases", "--no-record"]);
    assert_eq!(ran.verdicts(), ["error"]);
    ran.says("the output of `test-1` is null");
}

#[test]
fn programs_get_what_their_benchmark_lets_them_assume() {
    let deep = "def f(n):\n    return n and f(n - 1)\nprint(reduce(add, map(int, stdin.read().split())) + f(9000))";
    expect(
        &sum("a", "2024-01-01"),
        &[
            (deep, "pass", ""),
            (
                "from __future__ import annotations\nprint(sum(deque(map(int, input().split()))) + pow(2, 2, 4))",
                "pass",
                "",
            ),
            (&format!("from __future__ import (\n    annotations,\n)\n{ADD}"), "pass", ""),
            (&format!("{ADD}\nreturn\nprint(0)"), "pass", ""),
            ("x = gcd(1, 2)\ny = 1 / 0", "crash", "line 2, in <module>"),
            ("x = gcd(1, 2)\ny = (", "compile_error", "line 2"),
            ("print(undefined)", "crash", "NameError"),
        ],
    );
    let tests = json!({"input": ["4 6"], "output": ["2"]});
    let contest = json!({"name": "a", "public_tests": tests, "private_tests": tests});
    expect(&contest, &[("print(gcd(4, 6))", "crash", "NameError")]);
}

#[test]
fn a_finding_says_where_the_official_grader_differs() {
    let third =
        live("a", "2024-01-01", "An absolute error of 10^{-4} is allowed.", &[("", "0.3333")]);
    expect(
        &third,
        &[
            ("print(1 / 3)", "pass", "would fail it: it has no such tolerance for floats"),
            ("print(0.334)", "wrong", "should be `0.3333`"),
            ("for line in sys.stdin: pass\nprint(0.3333)", "pass", "cannot be iterated over"),
            ("print(0.3333)\nexit(1)", "crash", "would pass it: it ignores the exit code"),
        ],
    );
    let tests = json!({"inputs": [""], "outputs": ["1 2\n"]});
    let apps = json!({"question": "If there are several, print any.", "input_output": tests});
    expect(
        &apps,
        &[
            ("print(2, 1)", "wrong", "APPS's own grader would pass it: it compares sets of tokens"),
            ("print(3, 1)", "wrong", "many right answers"),
        ],
    );
    let tests = json!({"input": [""], "output": ["YES 100000000000000001\n"]});
    let contest = json!({"name": "a", "public_tests": tests, "private_tests": tests});
    expect(
        &contest,
        &[
            ("print('Yes', 10**17 + 1)", "pass", ""),
            ("print('YES', 10**17)", "wrong", "as doubles"),
        ],
    );
    let numbers: Vec<String> = (0..11).map(|number| number.to_string()).collect();
    let tests = json!({"inputs": numbers, "outputs": numbers});
    let verl = json!({"data_source": "taco", "reward_model": {"ground_truth": tests}});
    expect(&verl, &[("print(int(input()) % 10)", "wrong", "only the first ten tests")]);
}

#[test]
fn a_rows_checker_files_and_limits_are_used() {
    let checker = "import sys\nn, _, got = (open(name).read().split() for name in sys.argv[1:])\n\
                   print(100 if int(got[0]) + int(got[1]) == int(n[0]) else 0)";
    let row = json!({
        "id": "1/A", "official_tests": [{"input": "5", "output": "1 4"}], "input_mode": "file",
        "generated_checker": checker, "time_limit": 0.25, "memory_limit": 256.0,
    });
    let split =
        "print(2, int(open('input.txt').read()) - 2, file=open('output.txt', 'w'), flush=True)";
    expect(
        &row,
        &[
            (split, "pass", ""),
            ("print(2, 2)", "wrong", "rejects"),
            ("print('x')", "wrong", "rejects"),
            ("for _ in range(10**9): pass", "timeout", "0.25 s"),
        ],
    );
}

#[test]
fn bad_tests_are_a_fault_of_their_row() {
    let mut hostile = sum("pickle", "2024-01-01");
    hostile["private_test_cases"] = pickled(b"\x80\x04\x8c\x02os\x8c\x06getcwd\x93)R.").into();
    let uneven = json!({"id": "uneven", "ground_truth": {"inputs": ["1", "2"], "outputs": ["1"]}});
    let empty = json!({"problem_id": 1, "question": "?", "input_output": ""});
    let space = Workspace::new();
    space.records("rows.jsonl", [sum("a", "2024-01-01"), hostile, uneven, empty]);
    space
        .run(&["check", "--cases", "rows.jsonl"])
        .exits(2)
        .says("rows.jsonl:2: `private_test_cases` is not a pickle of one string")
        .says("rows.jsonl:3: `ground_truth` has 2 inputs and 1 outputs")
        .says("rows.jsonl:4: the row has no tests");
}

#[test]
fn check_runs_a_rows_own_solutions() {
    let tests = json!({"inputs": ["1 2"], "outputs": ["3"]}).to_string();
    let solutions = json!([ADD, "print(4)"]).to_string();
    let space = Workspace::new();
    let row =
        json!({"problem_id": 7, "question": "", "input_output": tests, "solutions": solutions});
    space.records("rows.jsonl", [row]);
    let ran = space.run(&["check", "--cases", "rows.jsonl"]).exits(1);
    ran.says("APPS/7: its own solution 2 gets `wrong`").says("1 fault");
}

#[test]
fn a_window_of_dates_leaves_other_problems_and_their_answers_out() {
    let space = Workspace::new();
    let rows = [sum("old", "2023-12-31"), sum("in", "2024-01-01"), sum("new", "2024-02-01")];
    space.records("rows.jsonl", rows.clone());
    space.records(
        "named.jsonl",
        ["old", "in", "new"].map(|id| json!({"task_id": id, "solution": ADD})),
    );
    space.records("own.jsonl", rows.map(|row| json!({"task": row, "solution": ADD})));
    space.write("candidates/old/m/a.py", ADD).write("candidates/in/m/a.py", ADD);
    let run = |words: &[&str]| {
        let window =
            ["--cases", "rows.jsonl", "--contests-from=2024-01-01", "--contests-to=2024-01-31"];
        space.run(&[words, &window].concat())
    };
    for (answers, left) in
        [("named.jsonl", "2 answers"), ("own.jsonl", "2 answers"), ("candidates", "1 answer")]
    {
        let ran = run(&["grade", answers, "--format=jsonl", "--no-record"]).exits(0).says(left);
        assert_eq!(ran.verdicts(), ["pass"]);
    }
    run(&["check"]).exits(0).says("1 problem checked");
    run(&["check", "old"]).exits(2).says("outside the window");
    run(&["ask", "--dry-run"]).exits(0).says("Add the two numbers.").says("1 request");
    let empty = space.run(&["check", "--cases", "rows.jsonl", "--contests-from", "2025-01-01"]);
    empty.exits(2).says("from 2023-12-31 to 2024-02-01");
}
