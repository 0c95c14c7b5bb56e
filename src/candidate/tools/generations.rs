//! The generations of HumanEval-X, a row each, and of the BigCode harness, which HumanEvalPack
//! uses: a list for each task, in the benchmark's order.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::json;

use crate::base::text::pattern;
use crate::candidate::origin::Origin;
use crate::candidate::{Flow, Sink, json::read_value};
use crate::input::json::{LineCounter, Object};
use crate::suite::function::Published;

pub fn is_row(object: &Object<'_>) -> bool {
    static ID: LazyLock<Regex> =
        LazyLock::new(|| pattern("^(Python|CPP|Java|JavaScript|Go|Rust)/[0-9]+$"));
    object.get("generation").is_some_and(|generation| generation.get().starts_with('"'))
        && object.value("task_id").as_str().is_some_and(|id| ID.is_match(id))
}

pub fn read_row(
    row: &Object<'_>,
    lines: LineCounter<'_>,
    origin: &Origin<'_>,
    sink: Sink<'_>,
) -> Flow {
    let mut record = row.to_value();
    let generation = record.as_object_mut().and_then(|all| all.shift_remove("generation"));
    let generation = generation.unwrap_or_default();
    let is_reply = generation.as_str().is_some_and(|text| text.matches("```").count() > 1);
    record[if is_reply { "reply" } else { "completion" }] = generation;
    read_value(Ok((lines.line, &record.to_string())), origin, sink)
}

/// The answers to the task at `place`, each with the prompt that it continues. `None` unless `list`
/// is one of texts.
pub fn read_list(
    (line, list): (usize, &str),
    place: usize,
    origin: &Origin<'_>,
    sink: Sink<'_>,
) -> Option<Flow> {
    let answers: Vec<String> = serde_json::from_str(list).ok()?;
    let suite = origin.around.suite;
    let problem = suite.ids().nth(place).and_then(|id| suite.find(id).ok()).filter(|problem| {
        let name = problem.function().map_or("", |function| &function.entry_point);
        answers.iter().all(|text| text.is_empty()) || answers.iter().any(|text| text.contains(name))
    });
    let Some(problem) = problem else {
        let cause = format!("list {0} holds no answers to task {0} of the cases", place + 1);
        let remedy = "pass as --cases the rows that these were generated from, in their order";
        return Some(sink(Err(origin.fault(line, cause).remedy(remedy))));
    };
    // In a language with braces, the harness cuts an answer off before the last of them.
    let tests = problem.function().and_then(|function| function.published.as_ref());
    let kind =
        if matches!(tests, Some(Published::Assertions(_))) { "completion" } else { "solution" };
    Some(answers.iter().try_for_each(|answer| {
        let record = json!({"task_id": problem.id, kind: answer});
        read_value(Ok((line, &record.to_string())), origin, sink)
    }))
}
