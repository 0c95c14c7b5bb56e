//! `history`, `show` and `regrade`.

use serde_json::{Value, json};

use crate::ledger::{expect, reply};
use crate::support::Workspace;

const SUM: &str = "a, b = map(int, input().split())\nprint(abs(a) + b)\n";

fn graded(records: impl IntoIterator<Item = Value>) -> Workspace {
    let space = Workspace::with_problems();
    space.records("a.jsonl", records).grade(&["a.jsonl"]);
    space
}

/// Some fields of each row of `history --format jsonl`.
fn history(space: &Workspace, args: &[&str], fields: &[&str]) -> Value {
    let rows = space.run(&[&["history", "--format", "jsonl"], args].concat()).exits(0).rows();
    rows.iter()
        .map(|row| fields.iter().map(|field| row[field].clone()).collect::<Value>())
        .collect()
}

/// Newest first, so that only the answers' own dates can order them.
pub fn three_models() -> Vec<Value> {
    let dates = ["2025-03-01", "2024-06-01", "2023-01-01"];
    let values = [("falls", [41, 42, 42]), ("rises", [42, 41, 41]), ("stays", [41, 41, 41])];
    let replies = values.map(|(model, own)| [0, 1, 2].map(|at| reply(model, dates[at], own[at])));
    replies.concat()
}

#[test]
fn one_model_regresses_while_another_is_fixed() {
    let space = graded(three_models());
    assert_eq!(
        history(&space, &[], &["problem", "model", "trials", "passed", "first_solved", "status"]),
        json!([
            ["answer", "falls", 3, 2, "2023-01-01", "regressed"],
            ["answer", "rises", 3, 1, "2025-03-01", "solved"],
            ["answer", "stays", 3, 0, null, "unsolved"],
        ])
    );
    let text = space.run(&["history", "answer", "--model", "rises", "--model", "stays"]);
    text.says("2023-01-01  2024-06-01  2025-03-01").says("2025-03-01 by rises, after 4 failures");
    space.run(&["history"]).says("regressed");
}

#[test]
fn filters_narrow_and_unknown_names_suggest() {
    let space = graded(three_models());
    let falls = |args: &[&str]| {
        history(&space, &[args, &["--model", "falls"]].concat(), &["trials", "status"])
    };
    assert_eq!(falls(&["--until", "2024"]), json!([[2, "solved"]]));
    assert_eq!(falls(&["--since", "2024-06-01"]), json!([[2, "regressed"]]));
    assert_eq!(falls(&["ANSWER", "--date", "2025-03"]), json!([[1, "unsolved"]]));
    assert_eq!(falls(&["--date", "1999"]), json!([]));
    space.run(&["history", "answr"]).exits(2).says("did you mean `answer`?");
    space.run(&["history", "--model", "rise"]).exits(2).says("did you mean `rises`?");
    space.run(&["history", "--label", "x"]).exits(2).says("no label `x`");
    space.run(&["history", "--since", "2025", "--until", "2024"]).exits(2).says("swap them");
}

#[test]
fn undated_replies_both_appear_and_can_be_shown() {
    let reply = |id, text| json!({"problem": "answer", "id": id, "reply": text});
    let space = graded([reply("bad", "It is 45.\u{1b}[2J"), reply("good", "It is 42.")]);
    space
        .run(&["history"])
        .says("wrong    bad")
        .says("pass     good")
        .says("(undated) by unknown\n");
    let trials = space.run(&["history", "--trials", "--format", "jsonl"]).rows();
    assert_eq!(trials[0]["date"], Value::Null);
    let by_id = space.run(&["show", "bad"]).exits(0).says("It is 45.\\x1b[2J").says("expected 42");
    assert!(!by_id.stdout.contains('\u{1b}'));
    let prefix = &trials[0]["trial"].as_str().unwrap()[..6];
    assert_eq!(space.run(&["show", prefix]).stdout, by_id.stdout);
    space.run(&["show", "ugly"]).exits(2).says("no trial `ugly`");
}

#[test]
fn an_id_that_several_models_use_is_not_guessed_at() {
    let space = graded(
        ["m", "n"].map(|m| json!({"problem": "answer", "id": 1, "model": m, "reply": "42"})),
    );
    space.run(&["show", "1"]).exits(2).says("fits 2 trials");
}

#[test]
fn one_question_does_not_solve_another_and_cited_facts_are_marked() {
    let space = Workspace::new();
    space.write(
        "cases/cube/problem.yaml",
        "cases:\n  - {id: lines, question: How many?, expected: 49}\n  \
         - {id: least, question: How few?, expected: 4, source: a book}\n",
    );
    let says_49 = |case| json!({"problem": "cube", "case": case, "reply": "It is 49."});
    space.records("a.jsonl", ["lines", "least"].map(says_49)).grade(&["a.jsonl"]).exits(0);
    let rows = history(&space, &[], &["trials", "passed", "first_solved", "status"]);
    assert_eq!(rows, json!([[2, 1, null, "unsolved"]]));
    space.run(&["history", "cube"]).says("1/2 tasks").says("cited");
}

#[test]
fn a_partial_run_solves_nothing_and_hides_nothing() {
    let space = Workspace::with_problems();
    space.write("candidates/sum/m/a.py", SUM);
    let now = || history(&space, &[], &["trials", "passed", "partial", "status"]);
    assert_eq!(space.grade(&["--case", "small"]).verdicts(), ["pass"]);
    assert_eq!(now(), json!([[1, 0, 1, "unsolved"]]));
    space.run(&["regrade"]).exits(2).says("1 partial left alone");
    assert_eq!(space.grade(&[]).verdicts(), ["wrong"]);
    assert_eq!(space.grade(&["--case", "small"]).verdicts(), ["pass"]);
    assert_eq!(now(), json!([[1, 0, 0, "unsolved"]]));
}

#[test]
fn an_error_is_shown_apart_tried_again_and_hides_no_verdict() {
    let space = Workspace::new();
    let yaml =
        "oracle: oracle.py\ncases:\n  - {id: it, question: Which?, input: x, answer: integer}\n";
    space
        .write("cases/answer/problem.yaml", yaml)
        .records("a.jsonl", [reply("m", "2025-01-01", 42)]);
    let with_oracle = |program: &str, code| {
        space.write("cases/answer/oracle.py", program).grade(&["a.jsonl"]).exits(code);
        history(&space, &[], &["trials", "passed", "failed", "errors"])
    };
    assert_eq!(with_oracle("raise SystemExit(3)", 2), json!([[1, 0, 0, 1]]));
    space.run(&["history"]).says("1 error").says("not judged");
    assert_eq!(with_oracle("print(42)", 0), json!([[1, 1, 0, 0]]));
    assert_eq!(with_oracle("raise SystemExit(4)", 2), json!([[1, 1, 0, 0]]));
    space.run(&["regrade"]).exits(2).says("1 error, where earlier verdicts stand");
}

#[test]
fn repairs_are_kept_apart_from_first_attempts() {
    let round = |round: usize, value| {
        let mut record = reply("m", "2025-01-01", value);
        record["repair_round"] = json!(round);
        record
    };
    let space = graded([round(0, 40), round(1, 41), round(2, 42)]);
    let fields = ["passed", "failed", "repairs", "repair_rounds", "status"];
    assert_eq!(history(&space, &[], &fields), json!([[0, 1, 2, 2.0, "unsolved"]]));
    space.run(&["history"]).says("repaired in 2 rounds");
}

#[test]
fn a_failure_under_a_newer_suite_is_no_regression() {
    let space = graded([reply("m", "2024-01-01", 42)]);
    expect(&space, 41);
    space.records("b.jsonl", [reply("m", "2025-01-01", 42)]).grade(&["b.jsonl"]).exits(0);
    assert_eq!(history(&space, &[], &["status", "suite_changed"]), json!([["unsolved", true]]));
    space.run(&["history"]).says("suite changed").says("refgrade regrade");
}

#[test]
fn the_latest_judgement_counts_and_a_label_keeps_its_own() {
    // More than a block of the ledger's cache holds, so that a stale one would show.
    const TRIALS: usize = 4100;
    let space = Workspace::with_problems();
    space.records("a.jsonl", (0..TRIALS).map(|_| reply("m", "2025-01-01", 42)));
    let passed = |args: &[&str]| history(&space, args, &["trials", "passed"]);
    for (value, label, now) in [(42, "a", TRIALS), (41, "b", 0), (42, "c", TRIALS)] {
        expect(&space, value);
        space.grade(&["a.jsonl", "--label", label]).exits(0);
        assert_eq!(passed(&[]), json!([[TRIALS, now]]));
    }
    assert_eq!(passed(&["--label", "a"]), json!([[TRIALS, TRIALS]]));
    assert_eq!(passed(&["--label", "b"]), json!([[TRIALS, 0]]));
}

#[test]
fn regrade_lists_the_flips_and_keeps_the_earlier_verdicts() {
    let output = json!({"problem": "sum", "case": "small", "output": "3\n"});
    let replies = [40, 41, 42].map(|value| reply("m", "2025-01-01", value));
    let space = graded(replies.into_iter().chain([output]));
    for gone in ["a.jsonl", "cases/sum/problem.yaml"] {
        std::fs::remove_file(space.path(gone)).unwrap();
    }
    std::fs::remove_dir(space.path("cases/sum")).unwrap();
    expect(&space, 41);
    let trial_run = space.run(&["regrade", "--no-record", "--format", "jsonl"]).exits(0).rows();
    let flips: Value =
        trial_run.iter().map(|r| json!([r["before"], r["verdict"], r["cause"]])).collect();
    assert_eq!(flips, json!([["wrong", "pass", "suite"], ["pass", "wrong", "suite"]]));
    let ran = space.run(&["regrade", "--as-label", "fixed"]).exits(0);
    ran.says("pass → wrong  the suite changed")
        .says("3 trials regraded: 2 flipped")
        .says("1 not in");
    for again in [&["regrade"][..], &["regrade", "--force"]] {
        space.run(again).exits(0).says("0 flipped");
    }
    let exported = space.run(&["export", "--label", "fixed"]);
    assert_eq!(exported.verdicts(), ["wrong", "pass", "wrong"]);
    let judgements = exported.rows()[2]["ledger"]["judgements"].clone();
    assert_eq!(judgements.as_array().unwrap().len(), 2);
    assert_eq!(judgements[0]["result"]["verdict"], "pass");
    space.run(&["history"]).says("suite changed 2 verdicts");
}
