//! `forget`, `rename` and `review`, and the ways to say when and what a model answered.

use serde_json::{Value, json};

use crate::leaderboard::columns;
use crate::ledger::expect;
use crate::support::Workspace;

/// The model `m` passes, and then a bad paste makes it look regressed. `n` fails.
fn graded() -> Workspace {
    let space = Workspace::with_problems();
    let reply = |(id, model, date, text)| json!({"problem": "answer", "id": id, "model": model, "date": date, "reply": text});
    let all = [
        ("good", "m", "2025-01-01", "42"),
        ("paste", "m", "2025-02-01", "oops"),
        ("words", "n", "2025-01-01", "41"),
    ];
    space.records("a.jsonl", all.map(reply)).grade(&["a.jsonl"]).exits(0);
    space
}

fn standing(space: &Workspace, ledger: &str) -> Value {
    columns(space, &["history", "--ledger", ledger], &["model", "trials", "passed", "status"])
}

/// `correct` and `undo` are commands. The correction outlasts all that a ledger goes through, and so
/// does its undoing, in whichever order copies from before and after are merged.
fn assert_lasts(space: &Workspace, correct: &[&str], undo: &[&str], corrected: Value) {
    const LEDGER: &str = ".refgrade/ledger.db";
    let save = |name: &str| _ = space.write(name, space.run(&["export"]).exits(0).stdout);
    let assert_everywhere = |files: [&str; 2], wanted: &Value| {
        assert_eq!(&standing(space, LEDGER), wanted);
        for files in [files, [files[1], files[0]], [LEDGER, LEDGER]] {
            let ledger = format!("{}.db", files.concat().replace('/', ""));
            std::fs::remove_file(space.path(&ledger)).ok();
            space.run(&["merge", files[0], files[1], "--ledger", &ledger]).exits(0);
            space.grade(&["a.jsonl", "--ledger", &ledger]).exits(0);
            assert_eq!(&standing(space, &ledger), wanted, "{files:?}");
        }
    };
    let original = standing(space, LEDGER);
    assert_ne!(original, corrected);
    save("1");
    space.run(correct).exits(0).says("--undo");
    space.run(&["regrade", "--force"]).exits(0);
    save("2");
    assert!(space.read("2").contains("\"format\":2") && !space.read("1").contains("\"format\":2"));
    assert_everywhere(["1", "2"], &corrected);
    space.run(undo).exits(0);
    save("3");
    assert_everywhere(["2", "3"], &original);
}

#[test]
fn a_forgotten_paste_stays_out_of_history_until_it_is_brought_back() {
    let space = graded();
    space.run(&["forget", "--yes"]).exits(2).says("nothing says which");
    space.run(&["forget", "paste"]).exits(0).says("2025-02-01").says("Nothing has changed");
    let corrected = json!([["m", 1, 1, "solved"], ["n", 1, 0, "unsolved"]]);
    let by_filter = ["forget", "--model", "m", "--date", "2025-02", "--yes"];
    assert_lasts(&space, &by_filter, &["forget", "paste", "--undo", "--yes"], corrected);
    space.run(&["forget", "paste", "-y"]).exits(0).says("Forgot 1 trial.");
    space.grade(&["a.jsonl"]).says("leaves out 1 trial of this run as forgotten");
    space.run(&["forget", "--undo"]).says("paste").says("would bring back 1 trial");
}

#[test]
fn a_renamed_model_keeps_its_trials_and_gets_the_later_ones() {
    let space = graded();
    space.run(&["rename", "nn", "x"]).exits(2).says("no model `nn`");
    space.run(&["rename", "n", "m", "--dry-run"]).exits(0).says("has trials of its own: 1 trial");
    let corrected = json!([["m", 3, 1, "regressed"]]);
    assert_lasts(&space, &["rename", "n", "m"], &["rename", "n", "--undo"], corrected);
    space.run(&["rename", "n", "--undo"]).exits(2).says("no such renaming");
    space.run(&["rename", "n", "new"]).exits(0);
    space.run(&["history", "--model", "n"]).exits(2).says("it is now `new`");
    // The same answer under its new name is no further trial. Another under the old name is one.
    space.write("a.jsonl", space.read("a.jsonl").replace("\"n\"", "\"new\""));
    space.records("b.jsonl", [json!({"problem": "answer", "model": "n", "reply": "42"})]);
    space.grade(&["a.jsonl", "b.jsonl"]).exits(0);
    let board = columns(&space, &["leaderboard", "--model", "new"], &["samples", "pass_rate"]);
    assert_eq!(board, json!([[2, 0.5]]));
}

#[test]
fn a_review_counts_and_is_marked_with_its_reason() {
    let space = graded();
    let review = ["review", "words", "--verdict", "pass", "--why", "the key is off by one"];
    space.run(&review[..4]).exits(2).says("--why");
    space.run(&[&review[..], &["--dry-run"]].concat()).exits(0).says("wrong → pass");
    let corrected = json!([["m", 2, 1, "regressed"], ["n", 1, 1, "solved"]]);
    assert_lasts(&space, &review, &["review", "words", "--undo"], corrected);
    space.run(&review).exits(0);
    expect(&space, 41);
    space.run(&["regrade"]).exits(0).says("the review as pass stands");
    expect(&space, 40);
    space.run(&["regrade"]).exits(0);
    for command in [
        &["history"][..],
        &["history", "--trials"],
        &["leaderboard"],
        &["compare", "m", "n"],
        &["grade", "a.jsonl"],
    ] {
        for format in ["text", "jsonl"] {
            space.run(&[command, &["--format", format]].concat()).exits(0).says("off by one");
        }
    }
    let row = &space.run(&["export", "--model", "n"]).rows()[0];
    assert_eq!([&row["verdict"], &row["review"]["computed"]], ["pass", "wrong"]);
    assert_eq!(space.grade(&["a.jsonl"]).verdicts()[2], "wrong");
}

#[test]
fn a_correction_in_one_benchmark_leaves_the_other_alone() {
    let space = Workspace::new();
    space.records("a.jsonl", [json!({"problem": "1", "id": "x", "reply": "5"})]);
    for table in ["one.csv", "two.csv"] {
        space.write(table, format!("id,question,expected\n1,{table}?,4\n"));
        space.grade(&["a.jsonl", "--cases", table]).exits(0);
    }
    let review = ["review", "x", "--verdict", "pass", "--why", "close", "--benchmark", "one"];
    space.run(&review[..6]).exits(2).says("--benchmark 'one' or --benchmark 'two'");
    space.run(&review).exits(0);
    let board = || columns(&space, &["leaderboard"], &["benchmark", "pass_rate", "reviewed"]);
    assert_eq!(board(), json!([["one", 1.0, 1], ["two", 0.0, 0]]));
    space.run(&["forget", "--benchmark", "one", "--yes"]).exits(0);
    assert_eq!(board(), json!([["two", 0.0, 0]]));
}

#[test]
fn a_new_label_on_identical_answers_warns_and_a_date_tells_them_apart() {
    let space = Workspace::with_problems();
    let record = [json!({"problem": "answer", "reply": "42"})];
    space.records("a.jsonl", record.clone()).records("run_2025-03-02_b.jsonl", record);
    let warns = |args: &[&str]| space.grade(args).exits(0).stderr.contains("identical to known");
    assert!(!warns(&["a.jsonl", "--label", "monday"]) && !warns(&["a.jsonl", "--label", "monday"]));
    assert!(warns(&["a.jsonl", "--label", "tuesday"]));
    assert!(!warns(&["a.jsonl", "--label", "friday", "--date", "1 March 2025"]));
    assert!(!warns(&["run_2025-03-02_b.jsonl", "--label", "sunday"]));
    let dates = columns(&space, &["history", "--trials"], &["date"]);
    assert_eq!(dates, json!([["2025-03-01"], ["2025-03-02"], [null]]));
    assert_eq!(columns(&space, &["history"], &["trials", "undated"]), json!([[3, 1]]));
    space.grade(&["a.jsonl", "--date", "soon"]).exits(2).says("not a date");
}

#[test]
fn a_reply_is_pasted_on_standard_input() {
    let space = Workspace::with_problems();
    let paste = |args: &[&str], text: &str| {
        space.run_with_input(&[&["grade", "-", "--format", "jsonl"], args].concat(), text)
    };
    let (flags, text) =
        (["--problem", "answer", "--model", "m"], "Well.\r\n\r\nThe answer is 42.\r\n");
    let pasted = paste(&flags, text).exits(0);
    assert_eq!(pasted.verdicts(), ["pass"]);
    let saved = space.write("a.md", text).grade(&[&["a.md"], &flags[..]].concat());
    assert_eq!(saved.rows()[0]["trial"], pasted.rows()[0]["trial"]);
    assert_eq!(paste(&[], "---\nproblem: answer\n---\n41\n").verdicts(), ["wrong"]);
    paste(&[], text).exits(2).says("for a pasted reply, pass --problem");
    for first in ["Loading…", "{\"reply\": \"4"] {
        let ran = paste(&flags, &format!("{first}\n{{\"reply\": \"42\"}}\n"));
        assert_eq!(ran.exits(2).verdicts(), ["error", "pass"]);
    }
}

#[test]
fn a_records_own_task_is_kept_once_and_is_all_that_regrade_needs() {
    let space = Workspace::new();
    let task = json!({"id": "big", "question": "Six sevens?", "expected": 42, "notes": "x".repeat(200_000)});
    space.records(
        "a.jsonl",
        (30..50).map(|value| json!({"task": task, "reply": value.to_string()})),
    );
    space.grade(&["a.jsonl"]).exits(0);
    let export = space.run(&["export"]).exits(0).stdout;
    let stored = std::fs::metadata(space.path(".refgrade/ledger.db")).unwrap().len();
    assert!(export.len() < 300_000 && stored < 600_000, "{} {stored}", export.len());
    let (first, rest) = export.split_once('\n').unwrap();
    space.run_with_input(&["merge", "-", "--ledger", "copy.db"], rest).exits(0);
    let regrade = || space.run(&["regrade", "--force", "--ledger", "copy.db"]);
    regrade().exits(2).says("19 without their task");
    space.run_with_input(&["merge", "-", "--ledger", "copy.db"], first).exits(0);
    regrade().exits(0).says("20 trials regraded: 0 flipped");
    assert_eq!(
        columns(&space, &["history", "big", "--ledger", "copy.db"], &["trials", "passed"]),
        json!([[20, 1]])
    );
}

/// Two tables that share their id, and one reply that is right for the second.
fn two_tables() -> Workspace {
    let space = Workspace::new();
    space.write("one.csv", "id,question,expected\n1,Two twos?,4\n");
    space.write("two.csv", "id,question,expected,level\n1,Toes on a foot?,5,easy\n");
    space.records("a.jsonl", [json!({"problem": "1", "id": "x", "reply": "5", "fields": "own"})]);
    space.grade(&["a.jsonl", "--cases", "one.csv"]).exits(0);
    space
}

#[test]
fn forgetting_a_tables_answer_spares_the_same_reply_to_a_later_table() {
    let space = two_tables();
    space.run(&["forget", "x", "--yes"]).exits(0);
    for table in ["two.csv", "one.csv"] {
        space.grade(&["a.jsonl", "--cases", table]).exits(0);
    }
    assert_eq!(columns(&space, &["leaderboard"], &["benchmark"]), json!([["two"]]));
}

#[test]
fn an_export_of_one_benchmark_holds_nothing_of_another() {
    let space = two_tables();
    space.grade(&["a.jsonl", "--cases", "two.csv"]).exits(0);
    let export = space.run(&["export", "--benchmark", "ONE"]).exits(0).stdout;
    assert!(export.contains("Two twos?") && !export.contains("Toes"), "{export}");
    space.run_with_input(&["merge", "-", "--ledger", "copy.db"], &export).exits(0);
    assert_eq!(
        columns(&space, &["leaderboard", "--ledger", "copy.db"], &["benchmark"]),
        json!([["one"]])
    );
}

#[test]
fn a_records_own_fields_keep_their_name_beside_the_tasks() {
    let row = &two_tables().grade(&["a.jsonl", "--cases", "two.csv"]).exits(0).rows()[0];
    assert_eq!([&row["fields"], &row["task_fields"]["level"]], ["own", "easy"]);
}

#[test]
fn a_correction_says_what_it_does_beyond_what_was_asked() {
    let space = graded();
    let review = |why| space.run(&["review", "words", "--verdict", "pass", "--why", why]).exits(0);
    assert!(!review("first").stdout.contains('†'));
    review("second").says("pass † first");
    space.run(&["forget", "paste", "-y"]).exits(0);
    space.run(&["forget", "--model", "m", "-y"]).exits(0).says("and 1 trial forgotten before");
    space.records("b.jsonl", [json!({"problem": "answer", "reply": "42"})]);
    space.grade(&["b.jsonl"]).exits(0);
    space.grade(&["b.jsonl", "--model", "k"]).exits(0);
    let rename = |new| space.run(&["rename", "unknown", new, "--dry-run"]).exits(0);
    rename("k").says("1 answer graded under both names will count twice");
    assert_eq!(rename("n").stderr, "");
}
