//! What `grade` prints in each format.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Ran, Workspace};

fn reply(value: u32) -> Value {
    json!({"problem": "answer", "model": "m", "reply": format!("The answer is {value}.")})
}

fn output(text: &str) -> Value {
    json!({"problem": "sum", "case": "small", "model": "m", "output": text})
}

fn printed(records: impl IntoIterator<Item = Value>, flags: &[&str]) -> Ran {
    let space = Workspace::with_problems();
    space
        .records("run.jsonl", records)
        .run(&[&["grade", "run.jsonl", "--no-record"], flags].concat())
}

const AWKWARD: &str = "=1+1 \u{1b}[2J\u{0}\u{ffff} <b>]]> | ``` \"x\",\n# y";

fn awkward() -> Value {
    json!({"problem": "sum", "case": "small", "id": AWKWARD, "model": AWKWARD, "output": AWKWARD})
}

#[test]
fn jsonl_has_every_field_and_carries_the_records_own() {
    let space = Workspace::with_problems();
    let record =
        r#"{"problem":"answer","reply":"It is 41.","seed":12345678901234567890123,"score":"mine"}"#;
    let ran = space.write("run.jsonl", record).grade(&["run.jsonl"]).exits(0);
    let row = &ran.rows()[0];
    assert_eq!([&row["id"], &row["verdict"], &row["stated"]], ["run.jsonl:1", "wrong", "41"]);
    for empty in ["date", "audit", "expect", "benchmark", "parts", "cited", "finish_reason"] {
        assert_eq!(row.get(empty), Some(&Value::Null), "{empty}");
    }
    assert_eq!((&row["score"], &row["extra"]), (&json!(0.0), &json!({"score": "mine"})));
    ran.says(r#""seed":12345678901234567890123"#);
}

#[test]
fn text_explains_alike_failures_once_and_ends_with_a_summary() {
    let ran = printed([reply(42), reply(41), reply(41), output("3 \t4\n")], &[]).exits(0);
    assert_eq!(ran.stdout.matches("expected 42").count(), 1, "{}", ran.stdout);
    assert_eq!(ran.stdout.lines().last(), Some("4 trials: 1 pass, 3 wrong"));
    assert_eq!(ran.stderr, "");
    ran.says("(2 alike").says("read     41").says("input    1 2").says("→4");
}

#[test]
fn a_large_run_stays_short_unless_all_is_asked_for() {
    let records = || (0..2000).map(|at| reply(if at % 2 == 0 { 42 } else { 100 + at }));
    let ran = printed(records(), &[]).exits(0).says("990 more trials").says("pass@100");
    assert!(ran.stdout.lines().count() < 120, "{}", ran.stdout);
    let all = printed(records(), &["--show-all"]).exits(0);
    assert_eq!(all.stdout.matches("── wrong").count(), 1000);
}

#[test]
fn rates_count_only_first_attempts() {
    let mut repair = reply(42);
    repair["repair_round"] = json!(1);
    let records = [reply(42), reply(1), reply(2), reply(3), repair];
    let ran = printed(records, &["--k", "1,2,5"]).exits(0).says("25.0% (0–81)").says("50.0% (");
    ran.says("fewer than k samples").says("repairs or partial runs: 1 trial");
}

#[test]
fn colour_follows_the_environment_and_a_models_escapes_never_get_through() {
    let space = Workspace::with_problems();
    space.records("run.jsonl", [awkward()]);
    for (variables, coloured) in
        [(&[][..], false), (&["CLICOLOR_FORCE"], true), (&["CLICOLOR_FORCE", "NO_COLOR"], false)]
    {
        let mut command = space.command(&["grade", "run.jsonl"]);
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command.envs(variables.iter().map(|name| (name, "1")));
        let ran = Ran::from(command, "").exits(0).says("\\x1b[2J");
        assert_eq!(ran.stdout.contains('\u{1b}'), coloured);
        assert!(!ran.stdout.contains("\u{1b}[2J"));
    }
}

#[test]
fn a_closed_pipe_is_quiet_and_the_gates_still_decide() {
    let space = Workspace::with_problems();
    space.records("run.jsonl", vec![reply(41); 500]);
    for format in ["text", "jsonl"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let args = ["grade", "run.jsonl", "--format", format, "--min-pass-rate", "1"];
        let ended = space.command(&args).stdin(Stdio::null()).stdout(writer).output().unwrap();
        let stderr = String::from_utf8_lossy(&ended.stderr);
        assert_eq!((ended.status.code(), stderr.lines().count()), (Some(1), 1), "{stderr}");
        assert!(stderr.contains("(0/500)"));
    }
}

#[test]
fn junit_is_well_formed_and_counts_a_met_expectation_as_success() {
    let mut expected = reply(41);
    expected["expect"] = json!("wrong");
    let unknown = json!({"problem": "nowhere", "reply": "1"});
    let ran = printed([reply(42), expected, awkward(), unknown], &["--format", "junit"]).exits(2);
    let mut python = std::process::Command::new("python3");
    let script = "import sys, xml.etree.ElementTree as E; r = E.parse(sys.stdin.buffer).getroot()\n\
                  print(*map(r.get, ['tests', 'failures', 'errors']), len(r.findall('.//b')))";
    python.args(["-c", script]);
    assert_eq!(Ran::from(python, &ran.stdout).exits(0).stdout, "4 1 1 0\n");
}

#[test]
fn markdown_keeps_model_text_escaped_or_fenced() {
    let ran = printed([reply(42), awkward()], &["--format", "markdown"]).exits(0);
    let pieces: Vec<&str> = ran.stdout.split("\n````").collect();
    assert!(pieces.len() == 3 && pieces[1].contains("<b>"), "{}", ran.stdout);
    assert!(!pieces[0].contains(['<', '\u{1b}', '\0']) && !pieces[0].contains("\n# y"));
    let rows = pieces[0].lines().filter(|line| line.starts_with('|'));
    let widths: Vec<_> = rows.map(|row| row.replace("\\|", "").matches('|').count()).collect();
    assert_eq!(widths, [widths[0]; 4]);
}

#[test]
fn csv_reads_back_with_formulas_defused() {
    let ran = printed([awkward(), output("-3")], &["--format", "csv"]).exits(0);
    let mut reader = csv::Reader::from_reader(ran.stdout.as_bytes());
    let rows: Vec<std::collections::HashMap<String, String>> =
        reader.deserialize().map(Result::unwrap).collect();
    for column in ["id", "model", "got"] {
        assert!(rows[0][column].starts_with("'=1+1 \\x1b") && rows[0][column].ends_with(",\n# y"));
    }
    assert_eq!([&rows[1]["got"], &rows[1]["verdict"]], ["-3", "wrong"]);
}

#[test]
fn a_benchmark_gets_base_and_plus_apart_and_human_evals_results_file() {
    let space = Workspace::new();
    let task = json!({
        "task_id": "HumanEval/900", "entry_point": "size", "prompt": "def size(n):\n",
        "canonical_solution": "    return abs(n)\n", "contract": "", "atol": 0,
        "test": "def check(candidate):\n    assert candidate(1) == 1\n",
        "base_input": [[1]], "plus_input": [[-1]],
    });
    let bodies = ["    return abs(n)\n", "    return n\n", "    return n\n", "    return (\n"];
    let samples =
        bodies.map(|body| json!({"task_id": "HumanEval/900", "completion": body, "t": 1}));
    space.records("plus.jsonl", [task]).records("samples.jsonl", samples);
    let grade = |format| {
        space.run(&["grade", "samples.jsonl", "--cases", "plus.jsonl", "--format", format])
    };
    let text = grade("text").exits(0).stdout;
    let rate = |part| text.lines().find(|line| line.starts_with("unknown") && line.contains(part));
    assert!(rate(" base ").is_some_and(|line| line.contains("75.0%")), "{text}");
    assert!(rate("base+plus").is_some_and(|line| line.contains("25.0%")), "{text}");
    let gated = |flag| space.run(&["grade", "one.jsonl", "--cases", "plus.jsonl", flag, "b.json"]);
    let answer = |body| {
        space.records("one.jsonl", [json!({"task_id": "HumanEval/900", "completion": body})])
    };
    answer("    return n\n");
    gated("--save-baseline").exits(0);
    answer("    return 0\n");
    gated("--baseline").exits(1).says("no longer passes case base (");
    let rows = grade("human-eval").exits(0).rows();
    let passed = json!({
        "task_id": "HumanEval/900", "completion": bodies[0], "result": "passed", "passed": true, "t": 1,
    });
    assert_eq!(rows[0], passed);
    assert!(
        rows[1]["passed"] == false && rows[1]["result"].as_str().unwrap().starts_with("failed: ")
    );
}

#[test]
fn a_diff_of_long_outputs_has_the_numbers_of_the_whole() {
    let space = Workspace::new();
    let numbers: String = (1..=100_000).map(|n| format!("{n}\n")).collect();
    let wide = format!("x\n{}\n", "é".repeat(100_000));
    space.write("cases/p/tall.in", &numbers).write("cases/p/tall.out", &numbers);
    space.write("cases/p/wide.in", "1\n").write("cases/p/wide.out", &wide);
    let shown = |case: &str, output: &str, format: &str| {
        space.records("a.jsonl", [json!({"problem": "p", "case": case, "output": output})]);
        space.run(&["grade", "a.jsonl", "--format", format]).exits(0)
    };
    let late = numbers.replace("\n90000\n", "\nseven\n");
    for format in ["text", "markdown", "junit"] {
        let ran = shown("tall", &late, format).says("90000 - 90000").says("90000 + seven");
        assert_eq!(ran.says("99986 more lines").stdout.matches(" - 9").count(), 1);
    }
    let failure = shown("tall", &late, "jsonl").rows().remove(0)["failure"].take();
    let first = failure["got"].as_str().unwrap().lines().nth(1).unwrap();
    assert_eq!(first, failure["cut"]["got"]["line"].to_string());
    shown("tall", "0\n", "text").says("99992 more lines").says("expected 100000 lines, got 1");
    shown("tall", "", "text").says("(nothing)");
    shown("wide", &wide.replace("é\n", "e\n"), "text").says("2 + (column 99967)");
    space.run(&["report"]).exits(0);
    assert!(
        space.read("report.html").contains("   90000")
            && space.read("report.html").contains("99992 more")
    );
}
