//! The folders and the files of samples that these sets and their trainers write.

use serde_json::json;

use super::{ADD, sum};
use crate::support::Workspace;

fn fenced(code: &str) -> String {
    format!("```python\n{code}\n```")
}

#[test]
fn live_code_bench_samples_are_candidates() {
    let space = Workspace::new();
    space.records("rows.jsonl", [sum("a", "2024-01-01"), sum("b", "2024-01-01")]);
    let results = json!([
        {"question_id": "a", "output_list": [fenced(ADD), "Sorry."], "code_list": ["", ""], "graded_list": [false, false]},
        {"question_id": "b", "code_list": [ADD, "print(3)"]},
        {"question_id": "b", "reply": fenced(ADD)},
    ]);
    space.write("results.json", results.to_string());
    let ran = space.grade(&["results.json", "--cases", "rows.jsonl"]);
    assert_eq!(ran.verdicts(), ["pass", "no_answer", "pass", "wrong", "pass"]);
    ran.says(r#""published":false"#);
}

#[test]
fn apps_folders_are_cases_and_generations_are_candidates() {
    let space = Workspace::new();
    for folder in ["APPS/test/0007", "APPS/train/0007", "APPS/train/0008"] {
        space.write(&format!("{folder}/question.txt"), "Add.");
        space.write(
            &format!("{folder}/input_output.json"),
            r#"{"inputs": ["1 2"], "outputs": ["3"]}"#,
        );
        space.write(&format!("{folder}/solutions.json"), json!([ADD]).to_string());
    }
    let labelled = "APPS/train/0007/gen_solutions.json";
    space.write(labelled, json!([{"code": "print(4)", "result": false}]).to_string());
    space.write("all_codes.json", json!({"7": [ADD, ""], "8": ADD}).to_string());
    space.write("8.json", json!({"8": {"code": [ADD], "prompt": "Add."}}).to_string());
    let ran = space.grade(&[labelled, "all_codes.json", "8.json", "--cases", "APPS/train"]);
    assert_eq!(ran.verdicts(), ["wrong", "pass", "wrong", "pass", "pass"]);
    space.run(&["check", "--cases", "APPS"]).exits(0).says("APPS/test/7").says("3 problems");
    space.write("APPS/train/0008/input_output.json", r#"{"inputs": ["1 2"], "out"#);
    space
        .run(&["check", "--cases", "APPS/train"])
        .exits(2)
        .says("0008: `input_output` is not a whole");
}

#[test]
fn rollouts_and_dumps_find_their_tests() {
    let space = Workspace::new();
    let tests = |output: &str| json!({"inputs": ["1 2"], "outputs": [output]});
    let asked = |words: &str| json!({"input": [{"role": "user", "content": words}]});
    let row = |words, output| json!({"responses_create_params": asked(words), "verifier_metadata": {"unit_tests": tests(output)}});
    space.records("rows.jsonl", [row("Add them.", "3"), row("Multiply them.", "2")]);
    let content = json!([{"type": "output_text", "text": fenced(ADD)}]);
    let response = json!({"model": "m", "output": [{"type": "message", "content": content}]});
    let rollout = |words| json!({"responses_create_params": asked(words), "response": response});
    space.records("rollouts.jsonl", [rollout("Multiply them."), rollout("Add them.")]);
    assert_eq!(
        space.grade(&["rollouts.jsonl", "--cases", "rows.jsonl"]).verdicts(),
        ["wrong", "pass"]
    );

    let dump =
        |output: &str, truth| json!({"input": "?", "output": output, "gts": truth, "step": 1});
    let code = fenced(ADD);
    let truths = [tests("3").to_string(), tests("2").to_string(), "3".to_owned()];
    space.records(
        "1.jsonl",
        [&*code, &code, "\\boxed{3}"].into_iter().zip(truths).map(|(a, b)| dump(a, b)),
    );
    assert_eq!(space.grade(&["1.jsonl"]).verdicts(), ["pass", "wrong", "pass"]);
}
