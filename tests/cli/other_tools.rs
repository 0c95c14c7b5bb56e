//! Inspect's logs and promptfoo's results are read as those tools mean them.

use serde_json::{Value, json};

use crate::support::{Ran, Workspace};

fn sample(id: impl Into<Value>, input: &str, reply: &str, more: Value) -> Value {
    let output = json!({"choices": [{"message": {"content": reply}}]});
    let mut sample = json!({"id": id.into(), "epoch": 1, "input": input, "output": output});
    sample.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    sample
}

fn graded(space: &Workspace, samples: &[Value]) -> Ran {
    let ids: Vec<_> = samples.iter().map(|sample| &sample["id"]).collect();
    let run = json!({"model": "m", "dataset": {"samples": samples.len(), "sample_ids": ids}});
    space.records("log.json", [json!({"status": "success", "eval": run, "samples": samples})]);
    space.grade(&["log.json", "--cases", "q.jsonl"])
}

fn field(ran: &Ran, name: &str) -> Vec<Value> {
    ran.rows().iter().map(|row| row[name].clone()).collect()
}

const LARGEST: &str = "Which planet is the largest?";

fn planets(space: &Workspace, choices: [&str; 3]) {
    let row = json!({"id": "big", "question": LARGEST, "choices": choices, "answer": "Jupiter"});
    space.records("q.jsonl", [row]);
}

#[test]
fn a_letter_is_read_in_the_order_that_the_model_saw() {
    let space = Workspace::new();
    planets(&space, ["Jupiter", "Mars", "Venus"]);
    let shown =
        |reply, choices: [&str; 3]| sample("big", LARGEST, reply, json!({"choices": choices}));
    let mut by_solver = shown("I pick (B).", ["Jupiter", "Mars", "Venus"]);
    by_solver["messages"] =
        json!([{"role": "user", "content": "Pick.\n\nA) Venus\nB) Jupiter\nC) Mars"}]);
    let samples = [
        shown("ANSWER: C", ["Mars", "Venus", "Jupiter"]),
        shown("ANSWER: A", ["Mars", "Venus", "Jupiter"]),
        shown("ANSWER: A", ["Jupiter", "Mars", "Venus"]),
        shown("It is Jupiter.", ["Mars", "Venus", "Jupiter"]),
        by_solver,
    ];
    let ran = graded(&space, &samples).exits(0);
    assert_eq!(ran.verdicts(), ["pass", "wrong", "pass", "pass", "pass"]);

    // The order is part of an answer's identity only where it is not the suite's.
    let trials = field(&ran, "trial");
    let alone = |sample: Value| field(&graded(&space, &[sample]), "trial").remove(0);
    assert_eq!(alone(sample("big", LARGEST, "ANSWER: A", json!({}))), trials[2]);
    assert_eq!(alone(samples[1].clone()), trials[1]);
    assert_ne!(trials[1], trials[2]);

    planets(&space, ["Venus", "Jupiter", "Mars"]);
    space.run(&["regrade", "--cases", "q.jsonl"]).exits(0);
    let export = space.run(&["export"]).exits(0);
    let passes = export.rows().into_iter().filter(|row| row["verdict"] == "pass").count();
    assert_eq!(passes, 4, "{}", export.stdout);

    let others = graded(&space, &[shown("ANSWER: B", ["Mars", "Venus", "Earth"])]);
    assert_eq!(others.says("the right option is not among").verdicts(), ["error"]);
}

#[test]
fn inspects_own_count_never_picks_a_question() {
    let space = Workspace::new();
    let row = |id: u32, question: &str, answer: u32| json!({"id": id, "question": question, "answer": answer});
    space.records(
        "q.jsonl",
        [row(0, "Add 3 + 4", 7), row(1, "Add 3 + 4 + 5", 12), row(2, "Halve 8.", 4)],
    );
    let samples = [
        sample(1, "Be brief. Add 3 + 4\nThank you.", "7", json!({})),
        sample(2, "Be brief.\nAdd 3 +  4 + 5", "12", json!({})),
        sample(3, "Add 3 + 4 + 6", "13", json!({})),
        sample(4, "Halve 8. Then:\nAdd 3 + 4", "7", json!({})),
    ];
    let ran = graded(&space, &samples).exits(2).says("sample 3 quotes no single question");
    assert_eq!(ran.verdicts(), ["pass", "pass", "error", "error"]);
    assert_eq!(field(&ran, "problem")[..2], ["0", "1"]);
    let reworded = |id: u32, reply| sample(id, "In other words", reply, json!({}));
    assert_eq!(graded(&space, &[reworded(1, "12")]).verdicts(), ["error"]);
    assert_eq!(graded(&space, &[reworded(0, "7"), reworded(1, "12")]).verdicts(), ["pass", "pass"]);
}

#[test]
fn failed_and_invalidated_samples_are_errors_and_cached_tokens_count() {
    let space = Workspace::new();
    space.records("q.jsonl", [json!({"id": "q", "question": "Halve 8.", "answer": 4})]);
    let mut cached = sample("q", "", "4", json!({"error": null, "invalidation": null}));
    cached["output"]["usage"] =
        json!({"input_tokens": 1, "input_tokens_cache_read": 20, "input_tokens_cache_write": 300});
    let samples = [
        cached,
        sample("q", "", "First, 8.", json!({"error": {"message": "Timed out."}})),
        sample("q", "", "4", json!({"invalidation": {"author": "a", "reason": "Leaked."}})),
    ];
    let ran = graded(&space, &samples).exits(2).says("Timed out.").says("invalidated: Leaked.");
    assert_eq!(ran.verdicts(), ["pass", "error", "error"]);
    assert_eq!(field(&ran, "input_tokens")[0], 321);
    assert_eq!(field(&ran, "ungraded")[1], "First, 8.");
}

#[test]
fn the_thinking_that_promptfoo_prepends_is_not_graded() {
    let row = |output: &str| json!({"provider": {"id": "p"}, "success": true, "vars": {"problem": "answer"}, "response": {"output": output}});
    let space = Workspace::with_problems();
    let outputs = [
        "Thinking: \\boxed{41}\n\nOr not.\nSignature: Ab7\n\nIt is 42.",
        "Thinking: Answer: 42\n\nIt is 41.",
        "Thinking: The answer is 42.\nSignature: Ab7",
        "Thinking: Add them.\n\nAnswer: 42\n\nI cannot say.",
    ];
    let ran =
        space.records("out.jsonl", outputs.map(row)).grade(&["out.jsonl"]).says("showThinking");
    assert_eq!(ran.verdicts(), ["pass", "wrong", "no_answer", "error"]);
    assert_eq!(field(&ran, "reasoning")[1], "Answer: 42");
}
