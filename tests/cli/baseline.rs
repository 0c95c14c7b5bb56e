//! Baselines, the other gates, and `refgrade compare`.

use serde_json::{Value, json};

use crate::support::{Ran, Workspace};

const RIGHT_SUM: &str = "print(sum(map(int, input().split())))";
const FAILS_NEGATIVE: &str = "print(abs(sum(map(int, input().split()))))";
const FAILS_SMALL: &str = "print(-abs(sum(map(int, input().split()))))";

fn says(model: &str, date: Option<&str>, value: u32) -> Value {
    json!({"problem": "answer", "model": model, "date": date, "reply": format!("The answer is {value}.")})
}

fn samples(passed: usize, of: usize) -> Vec<Value> {
    (0..of).map(|at| says("m", None, if at < passed { 42 } else { 41 })).collect()
}

fn program(text: &str) -> Value {
    json!({"problem": "sum", "model": "m", "language": "python", "program": text})
}

fn grade(space: &Workspace, records: impl IntoIterator<Item = Value>, flags: &[&str]) -> Ran {
    space.records("run.jsonl", records).grade(&[&["run.jsonl"], flags].concat())
}

fn save(space: &Workspace, records: impl IntoIterator<Item = Value>) -> Ran {
    grade(space, records, &["--no-record", "--save-baseline", "base.json"])
}

fn check(space: &Workspace, records: impl IntoIterator<Item = Value>) -> Ran {
    grade(space, records, &["--no-record", "--baseline", "base.json"])
}

#[test]
fn of_three_models_on_three_dates_the_gate_names_the_one_that_regressed() {
    let space = Workspace::with_problems();
    let on = |date, [a, b, c]: [u32; 3]| {
        [("steady", a), ("breaks", b), ("mends", c)].map(|(model, n)| says(model, Some(date), n))
    };
    let early = [on("2024-01-01", [42, 42, 1]), on("2024-06-01", [42, 42, 2])].concat();
    save(&space, early.clone()).exits(0);
    check(&space, early.clone()).exits(0);
    let ran = check(&space, [&on("2025-01-01", [42, 3, 42])[..], &early].concat()).exits(1);
    assert_eq!(
        ran.stderr,
        "gate failed: regressed: problem answer, case it, model breaks on 2025-01-01: passed 1/1 in \
         the baseline, 0/1 now (the model's answers changed, the suite did not)\n"
    );
    assert_eq!(ran.rows().len(), 9);
    assert!(!space.path(".refgrade/ledger.db").exists());
}

#[test]
fn a_case_that_breaks_is_named_though_the_score_is_the_same() {
    let space = Workspace::with_problems();
    save(&space, [program(FAILS_NEGATIVE)]).exits(0);
    check(&space, [program(FAILS_SMALL)]).exits(1).says("model m: no longer passes case small (");
    check(&space, [program("print(")]).exits(1).says("case small");
    check(&space, [program(RIGHT_SUM)]).exits(0);
}

#[test]
fn one_lucky_sample_does_not_hold_the_others_to_its_cases() {
    let space = Workspace::with_problems();
    save(&space, ["print(", "print((", RIGHT_SUM].map(program)).exits(0);
    check(&space, ["print(", "print((", "print((("].map(program)).exits(0);
}

#[test]
fn what_passed_must_not_go_missing() {
    let space = Workspace::with_problems();
    save(&space, [says("a", None, 42), says("b", None, 1), program(RIGHT_SUM)]).exits(0);
    check(&space, [says("a", None, 42), program(RIGHT_SUM)]).exits(0);
    check(&space, [program(RIGHT_SUM)]).exits(1).says("missing: problem answer, case it, model a");
    space.write("cases/sum/problem.yaml", "cases: [{id: small, input: 1 2, expected: '3'}]");
    let ran = check(&space, [says("a", None, 42), program(RIGHT_SUM)]);
    ran.exits(1).says("suite changed: problem sum, model m: the suite is missing case negative");
}

#[test]
fn a_changed_suite_is_not_blamed_on_the_model() {
    let space = Workspace::with_problems();
    save(&space, samples(6, 10)).exits(0);
    space.write("cases/answer/problem.yaml", "cases: [{id: it, question: Well?, expected: 41}]");
    let ran = check(&space, samples(6, 10)).exits(1).says("suite changed: problem answer");
    assert!(!ran.stderr.contains("regressed"));
}

#[test]
fn repeated_samples_fail_only_beyond_noise() {
    let space = Workspace::with_problems();
    for (before, after, of, code) in
        [(6, 4, 10, 0), (10, 9, 10, 0), (9, 2, 10, 1), (2, 0, 2, 1), (1, 0, 2, 0), (90, 70, 100, 1)]
    {
        save(&space, samples(before, of)).exits(0);
        check(&space, samples(after, of)).exits(code);
    }
}

#[test]
fn an_error_is_no_regression_and_leaves_the_baseline_alone() {
    let space = Workspace::with_problems();
    save(&space, [program(RIGHT_SUM)]).exits(0);
    let saved = space.read("base.json");
    space.write("cases/sum/problem.yaml", "oracle: broken.py\ncases: [{id: small, input: 1 2}]");
    space.write("cases/sum/broken.py", "raise SystemExit(3)");
    let ran = check(&space, [program(RIGHT_SUM)]).exits(2);
    assert!(!ran.stderr.contains("gate failed"), "{ran:?}");
    save(&space, [program(RIGHT_SUM)]).exits(2).says("base.json was left as it was");
    space.write("cases/sum/problem.yaml", "cases: [");
    let ran = check(&space, [program(RIGHT_SUM)]).exits(2);
    assert!(!ran.stderr.contains("gate failed"), "{ran:?}");
    space.write("run.jsonl", format!("{}\n{{oops\n", says("m", None, 42)));
    space.grade(&["run.jsonl", "--save-baseline", "base.json"]).exits(2).says("left as it was");
    assert_eq!(space.read("base.json"), saved);
}

#[test]
fn one_file_for_both_flags_moves_only_forwards() {
    let space = Workspace::with_problems();
    let both = ["--no-record", "--baseline", "base.json", "--save-baseline", "./base.json"];
    grade(&space, samples(0, 1), &both).exits(0).says("does not exist yet");
    grade(&space, samples(1, 1), &both).exits(0);
    for _ in 0..2 {
        grade(&space, samples(0, 1), &both).exits(1).says("left as it was");
    }
}

#[test]
fn a_baseline_depends_on_neither_the_order_nor_the_number_of_samples() {
    let space = Workspace::with_problems();
    let records = [samples(150, 300), vec![says("a", Some("2025-01-01"), 42)]].concat();
    save(&space, records.clone()).exits(0);
    let saved = space.read("base.json");
    save(&space, records.into_iter().rev()).exits(0);
    assert_eq!(space.read("base.json"), saved);
    assert!(saved.len() < 400, "{saved}");
}

#[test]
fn a_baseline_of_version_1_is_still_read() {
    let space = Workspace::with_problems();
    space.write("base.json", include_str!("../fixtures/baseline-v1.json"));
    let dated = says("dated", Some("2025-01-01"), 42);
    let same = [samples(2, 3), vec![dated.clone(), program(FAILS_NEGATIVE)]].concat();
    check(&space, same).exits(0);
    let worse = [samples(2, 3), vec![program(FAILS_SMALL)]].concat();
    check(&space, worse)
        .exits(1)
        .says("no longer passes case small")
        .says("model dated: passed 1/1");
}

#[test]
fn a_bad_baseline_is_refused_before_grading_and_other_files_are_never_replaced() {
    let space = Workspace::with_problems();
    check(&space, samples(1, 1)).exits(2).says("--save-baseline");
    space.write("base.json", "{\"refgrade_baseline\": 1,\n\"tasks\": [3]}");
    assert_eq!(check(&space, samples(1, 1)).exits(2).says("base.json:2").stdout, "");
    space.write("base.json", "{\"refgrade_baseline\": 2}");
    check(&space, samples(1, 1)).exits(2).says("upgrade refgrade");
    save(&space, samples(1, 1)).exits(2).says("upgrade refgrade");
    grade(&space, samples(1, 1), &["--save-baseline", "run.jsonl"]).exits(2).says("no baseline");
}

#[test]
fn the_pass_rate_and_expectations_are_gates_too() {
    let space = Workspace::with_problems();
    grade(&space, samples(7, 10), &["--min-pass-rate", "0.7"]).exits(0);
    grade(&space, samples(7, 10), &["--min-pass-rate", "71%"]).exits(1).says("70.0% (7/10)");
    grade(&space, samples(7, 10), &["--min-pass-rate", "70"]).exits(2).says("such as 80%");
    let missed = json!({"problem": "answer", "reply": "41", "expect": "pass"});
    let ran = grade(&space, vec![missed; 60], &[]).exits(1).says("expected pass, got wrong");
    assert_eq!(ran.says("10 more candidates missed").stderr.lines().count(), 51);
}

/// Twelve questions. `old` gets the first two right and `new` all but the first.
fn two_runs() -> Workspace {
    let space = Workspace::new();
    let cases = (0..12).map(|at| format!("- {{id: q{at}, question: Well?, expected: 42}}\n"));
    space.write("cases/answer/problem.yaml", format!("cases:\n{}", cases.collect::<String>()));
    for (model, date, label, right) in
        [("old", "2024-03-01", "v1", 0..2), ("new", "2025-03-01", "v2", 1..12)]
    {
        let records = (0..12).map(|at| {
            let mut record = says(model, Some(date), if right.contains(&at) { 42 } else { 41 });
            record["case"] = json!(format!("q{at}"));
            record
        });
        grade(&space, records, &["--label", label]).exits(0);
    }
    space
}

#[test]
fn labels_models_and_dates_compare_alike() {
    let space = two_runs();
    for [a, b] in [["v1", "v2"], ["old", "new"], ["2024-03-01", "2025"], ["label:v1", "new"]] {
        let rows = space.run(&["compare", a, b, "--format", "jsonl"]).exits(0).rows();
        assert_eq!((&rows[0]["kind"], &rows[0]["case"]), (&json!("broke"), &json!("q0")));
        let summary = rows.last().unwrap();
        assert_eq!([&summary["fixed"], &summary["broke"], &summary["unchanged"]], [10, 1, 1]);
        assert_eq!(summary["p"], 2.0 * 12.0 / 2048.0);
    }
    let ran = space.run(&["compare", "old", "new"]).exits(0).says("Broke (1)").says("Fixed (10)");
    ran.says("new scores 75.0 points above old on 12 tasks. That is unlikely to be noise");
    space.run(&["compare", "olde", "new"]).exits(2).says("did you mean `old`?");
}

#[test]
fn compare_pairs_each_model_with_itself_and_keeps_suite_changes_apart() {
    let space = Workspace::with_problems();
    grade(&space, [says("a", None, 42), says("b", None, 1)], &["--label", "a"]).exits(0);
    let swapped = [says("a", None, 1), says("b", None, 42)];
    grade(&space, swapped.clone(), &["--label", "b"]).exits(0);
    space.run(&["compare", "a", "b"]).exits(2).says("write `label:a` or `model:a`");
    space
        .run(&["compare", "label:a", "b"])
        .exits(0)
        .says("1 broke, 1 fixed")
        .says("could be noise");
    space.write("cases/answer/problem.yaml", "cases: [{id: it, question: Well?, expected: 1}]");
    grade(&space, swapped, &["--label", "c"]).exits(0);
    let ran = space.run(&["compare", "b", "c"]).exits(0).says("2 under a changed suite");
    assert!(!ran.stdout.contains("Broke"));
}

#[test]
fn a_new_model_is_held_to_the_baseline_of_an_old_one() {
    let space = Workspace::with_problems();
    let both = [says("old", Some("2024-01-01"), 42), says("other", None, 42)];
    grade(&space, both, &["--save-baseline", "b.json"]).exits(0);
    let held = |value, to| {
        grade(&space, [says("new", None, value)], &["--baseline", "b.json", "--baseline-model", to])
    };
    held(42, "old").exits(0);
    held(41, "old")
        .exits(1)
        .says("model new: passed 1/1 in the baseline, 0/1 now")
        .says("that of old");
    held(42, "olde").exits(2).says("did you mean `old`?");
}
