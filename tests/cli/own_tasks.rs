//! Records that bring their task: under `task`, in a flat row, or in lm-evaluation-harness's log.

use std::collections::HashSet;

use refgrade::{Grader, Record, Verdict};
use serde_json::{Value, json};

use crate::support::Workspace;

fn column(rows: &[Value], name: &str) -> Vec<String> {
    rows.iter().map(|row| row[name].as_str().unwrap_or("-").to_owned()).collect()
}

fn doubling() -> Value {
    json!({
        "task_id": "Own/1", "entry_point": "double", "prompt": "def double(x):\n",
        "canonical_solution": "    return 2 * x\n",
        "test": "def check(candidate):\n    assert candidate(4) == 8\n",
    })
}

#[test]
fn a_task_is_known_by_its_content() {
    let space = Workspace::new();
    let graded = |task: &str| {
        let record = format!(r#"{{"task": {task}, "reply": "42"}}"#);
        let ran = space.run_with_input(&["grade", "-", "--format=jsonl"], &record).exits(0);
        let row = ran.rows().remove(0);
        assert_eq!(row["problem"], "q");
        (row["verdict"].to_string(), row["trial"].to_string())
    };
    let first = graded(r#"{"id":"q","question":"6×7?","expected":"42"}"#);
    // Worked out from the recipe with Python's hashlib: ledgers hold it.
    let export = space.run(&["export"]).says(r#""key":"73d47b67a07a3343"#).rows();
    space.run(&["history"]).says(&format!("q@{}", &export[0]["suite"].as_str().unwrap()[..16]));
    let respelt = r#"{ "expected": "42", "hint": null, "question": "6\u00d77?", "id": "q" }"#;
    assert_eq!(graded(respelt), first);
    let other = graded(r#"{"id":"q","question":"6×8?","expected":"48"}"#);
    assert_eq!((first.0.as_str(), other.0.as_str()), ("\"pass\"", "\"wrong\""));
    assert_ne!(first.1, other.1);
    assert_eq!(space.run(&["export"]).rows().len(), 2);
}

#[test]
fn a_task_that_is_no_object_or_no_task_is_carried_through_beside_a_problem() {
    let space = Workspace::with_problems();
    let tasks = [json!("maths"), json!(["a"]), json!({"name": "maths"})];
    space.records(
        "r.jsonl",
        tasks.iter().map(|it| json!({"problem": "answer", "task": it, "reply": "42"})),
    );
    let rows = space.grade(&["r.jsonl"]).exits(0).rows();
    assert_eq!(rows.iter().map(|row| row["task"].clone()).collect::<Vec<_>>(), tasks);
    space.records("bad.jsonl", [json!({"task": {"question": "?"}, "reply": "42"})]);
    space.grade(&["bad.jsonl"]).exits(2).says("bad.jsonl:1: the `task` cannot be read");
}

#[test]
fn such_trials_are_sharded_merged_and_regraded_from_the_ledger_alone() {
    let space = Workspace::new();
    let question = |n: u32| json!({"task": {"gold_value": n, "level": n % 2}, "reply": "3"});
    let code = ["    return x + x\n", "    return x\n"]
        .map(|it| json!({"task": doubling(), "completion": it}));
    space.records("r.jsonl", (0..6).map(question).chain(code));
    for shard in ["1", "2"] {
        let (ledger, part) = (format!("--ledger={shard}.db"), format!("--shard={shard}/2"));
        space.grade(&["r.jsonl", &ledger, &part, "--columns=expected=gold_value"]).exits(0);
    }
    std::fs::remove_file(space.path("r.jsonl")).unwrap();
    space.write("2.jsonl", space.run(&["export", "--ledger=2.db"]).exits(0).stdout);
    space.run(&["merge", "1.db", "2.jsonl"]).exits(0);
    space.run(&["regrade", "--force"]).exits(0).says("8 trials regraded: 0 flipped");
    let rows = space.run(&["export"]).rows();
    assert_eq!(column(&rows, "verdict").iter().filter(|it| *it == "pass").count(), 2);
    let benchmarks: HashSet<_> = column(&rows, "benchmark").into_iter().collect();
    assert_eq!(benchmarks, ["inline".to_owned(), "HumanEval".to_owned()].into());
}

#[test]
fn infinities_in_a_task_are_kept() {
    let task = r#"{"task_id": "P/1", "entry_point": "f", "prompt": "def f(x):\n", "atol": 0,
        "canonical_solution": "    return x > 9\n", "base_input": [[Infinity]], "plus_input": [[1]]}"#;
    let record = |body| format!(r#"{{"task": {task}, "completion": "    return {body}\n"}}"#);
    let space = Workspace::new();
    space.write("r.json", format!("[{}, {}]", record("x > 9"), record("False")));
    assert_eq!(space.grade(&["r.json"]).exits(0).verdicts(), ["pass", "wrong"]);
}

#[test]
fn a_flat_row_is_the_same_trial_in_any_format() {
    let space = Workspace::new();
    space.write("a.csv", "ID;Question;Gold;Model Output;run\n7;Half of 5?;2,5;2.5;1\n");
    space
        .write("b.jsonl", r#"{"id": 7, "prompt": "Half of 5?", "answer": 2.5, "response": "2.5"}"#);
    space.write("c.yaml", "- {id: 7, question: Half of 5?, expected: 2.5, reply: '2.5'}");
    let rows =
        ["a.csv", "b.jsonl", "c.yaml"].map(|it| space.grade(&[it]).exits(0).rows().remove(0));
    assert_eq!(column(&rows, "verdict"), ["pass"; 3]);
    assert_eq!(column(&rows, "benchmark"), ["a", "b", "c"]);
    assert!(rows.iter().all(|row| row["trial"] == rows[0]["trial"]) && rows[0]["run"] == "1");
}

#[test]
fn the_whole_file_says_how_a_flat_row_numbers_its_choices() {
    let space = Workspace::new();
    let row = |answer, reply| json!({"choices": ["x", "y", "z"], "answer": answer, "reply": reply});
    space.records("r.jsonl", [row(1, "A"), row(1, "B"), row(3, "C")]);
    assert_eq!(space.grade(&["r.jsonl"]).exits(0).verdicts(), ["pass", "wrong", "pass"]);
}

#[test]
fn training_rows_are_graded_with_their_responses() {
    let space = Workspace::new();
    let chat =
        |text| json!([{"role": "user", "content": "?"}, {"role": "assistant", "content": text}]);
    let maths = |truth: Value, responses: Value| json!({"data_source": "sums", "reward_model": {"ground_truth": truth}, "responses": responses});
    let code = |reward: u32, body: &str| {
        let text = format!("```python\n{body}\n```");
        let output =
            json!([{"type": "message", "content": [{"type": "output_text", "text": text}]}]);
        json!({
            "verifier_metadata": {"unit_tests": {"inputs": ["2\n"], "outputs": ["4\n"]}},
            "response": {"model": "m", "output": output}, "reward": reward, "extracted": body,
        })
    };
    space.records(
        "r.jsonl",
        [
            maths(json!("[\"70\"]"), json!(["\\boxed{70}", "\\boxed{7}"])),
            maths(json!({"target": ["Paris", "Lutetia"]}), chat("Lutetia")),
            code(0, "print(2 * int(input()))"),
            code(1, "print(5)"),
        ],
    );
    let rows = space.grade(&["r.jsonl"]).exits(0).rows();
    assert_eq!(column(&rows, "verdict"), ["pass", "wrong", "pass", "pass", "wrong"]);
    assert_eq!(column(&rows, "benchmark")[..3], ["sums"; 3]);
    assert_eq!((&rows[3]["problem"], &rows[3]["model"]), (&rows[4]["problem"], &json!("m")));
}

#[test]
fn records_that_were_meant_for_a_suite_are_not_graded_against_themselves() {
    let space = Workspace::new();
    for record in [
        json!({"task_id": "HumanEval/0", "completion": "x", "solution": "x"}),
        json!({"problem": "uva-227", "reply": "wrong", "label": "wrong"}),
        json!({"problem": "uva-227", "reply": "4"}),
    ] {
        let ran = space.records("r.jsonl", [record]).grade(&["r.jsonl"]).exits(2).says("--cases");
        assert_eq!(ran.verdicts(), ["error"]);
    }
    space.records(
        "q.jsonl",
        [json!({"problem": "1 + 1?", "answer": "2", "solution": "\\boxed{2}"})],
    );
    space.grade(&["q.jsonl"]).exits(2).says("no reply to grade");
}

#[test]
fn columns_name_a_flat_rows_parts_and_no_cases_passes_over_a_workspace() {
    let space = Workspace::with_problems();
    space.records("r.jsonl", [json!({"key": {"values": [3, 4]}, "answer": "4"})]);
    space.grade(&["r.jsonl"]).exits(2);
    let ran =
        space.grade(&["r.jsonl", "--no-cases", "--columns=expected=key.values.1,reply=answer"]);
    assert_eq!(ran.exits(0).verdicts(), ["pass"]);
}

#[test]
fn a_sample_log_of_lm_evaluation_harness_is_graded_by_its_targets() {
    let space = Workspace::new();
    let written = |doc: u32, target: &str, reply: &str, filter: &str| {
        json!({
            "doc_id": doc, "doc": {"question": format!("Question {doc}?")}, "target": target,
            "arguments": {"gen_args_0": {"arg_0": "Q", "arg_1": {"until": []}}},
            "resps": [[reply]], "filtered_resps": ["[invalid]"], "filter": filter, "exact_match": 0.0,
        })
    };
    let chosen = |doc: u32, target: &str, scores: [&str; 2]| {
        json!({
            "doc_id": doc, "doc": {"question": "Which?"}, "target": target,
            "arguments": {"gen_args_0": {"arg_0": "Q", "arg_1": " red"}, "gen_args_1": {"arg_0": "Q", "arg_1": " blue"}},
            "resps": scores.map(|score| json!([[score, "False"]])), "filter": "none",
        })
    };
    let rows = ["strict-match", "flexible-extract"].into_iter().flat_map(|filter| {
        [
            written(0, "9 * 2 = 18\n#### 18", "The answer is 18.", filter),
            written(1, "['Paris', 'Lutetia']", "Lutetia", filter),
            written(2, "5", "The answer is 6.", filter),
        ]
    });
    let choices = [chosen(3, "1", ["-2.5", "-0.5"]), chosen(4, "blue", ["-1", "-9"])];
    space.records(
        "out/org__m/samples_my_task_2025-03-04T10-11-12.131415.jsonl",
        rows.chain(choices),
    );
    let summary = json!({"results": {}, "configs": {}, "n-shot": {}, "model_name": "org/m:1"});
    space.write("out/org__m/results_2025-03-04T10-11-12.131415.json", format!("{summary:#}"));
    let rows = space.grade(&["out"]).exits(0).rows();
    assert_eq!(column(&rows, "verdict"), ["pass", "pass", "wrong", "pass", "wrong"]);
    let about = ["benchmark", "model", "date"].map(|name| rows[0][name].clone());
    assert_eq!(about, ["my_task", "org/m:1", "2025-03-04"]);

    let mut translation = written(0, "Hallo", "Hallo", "none");
    translation.as_object_mut().unwrap().remove("exact_match");
    translation["bleu"] = json!(["Hallo", "Hallo"]);
    space.records("t.jsonl", [translation]).grade(&["t.jsonl"]).exits(2).says("scored by `bleu`");
}

#[test]
fn the_library_needs_no_cases() {
    let grader = Grader::without_cases().unwrap();
    let verdict =
        |reply| grader.grade(&Record::with_task(json!({"expected": "1/2"}), reply)).verdict();
    assert_eq!([verdict("0.5"), verdict("2")], [Verdict::Pass, Verdict::Wrong]);
    assert_eq!(grader.grade_json(r#"{"answer": 3, "response": "3"}"#).verdict(), Verdict::Pass);
    assert_eq!(grader.grade(&Record::reply("p", "3")).verdict(), Verdict::Error);
}
