//! What trainers write while they run: NeMo Gym's rollouts and verl's dumps.

use std::fmt::Write;

use serde_json::Value;

use crate::base::{Answer, Fault};
use crate::candidate::origin::Origin;
use crate::candidate::provider::{self, text};
use crate::candidate::{Flow, Sink, json::read_value, own};
use crate::input::json::{LineCounter, Object};

pub fn is_rollout(row: &Object<'_>) -> bool {
    row.has("responses_create_params") && row.has("response")
}

/// A rollout may have lost its row's id and tests. Then its prompt shows which row it answers.
pub fn read_rollout(
    row: &Object<'_>,
    lines: LineCounter<'_>,
    origin: &Origin<'_>,
    sink: Sink<'_>,
) -> Flow {
    if let Some(read) = own::read(row, None, lines.line, origin) {
        return read?.into_iter().try_for_each(|candidate| sink(Ok(candidate)));
    }
    let (suite, subjects) = (origin.around.suite, &origin.subjects);
    let by_id = text(&row.value("hash_id")).and_then(|id| subjects.of_id(&id, suite));
    let subject = by_id.or_else(|| {
        let input = &row.value("responses_create_params")["input"];
        let messages = input.as_array().map_or(std::slice::from_ref(input), Vec::as_slice);
        let mut asked = provider::Said::default();
        for message in messages.iter().filter(|it| it["role"] == "user" || it.is_string()) {
            asked.add(message.get("content").unwrap_or(message));
            asked.text.push('\n');
        }
        subjects.quoted_in(&asked.text, suite)
    });
    let mut candidate = super::blank(None, subject, Some(lines.line), origin)?;
    candidate.carry("reward", &row.value("reward"));
    let said = provider::openai(&row.value("response"));
    match said.and_then(|all| all.into_iter().next().ok_or_else(|| Fault::new("it is empty"))) {
        Ok(said) => said.fill(&mut candidate),
        Err(why) => candidate.answer = Answer::Unavailable(why.cause),
    }
    sink(Ok(candidate))
}

/// A line of `rollout_data_dir` or `validation_data_dir`. Its `output` is a reply.
pub fn is_dump(row: &Object<'_>) -> bool {
    let is_placed = ["problem", "task_id", "task"].iter().any(|key| row.has(key));
    ["input", "output", "gts"].iter().all(|key| row.has(key)) && !is_placed
}

/// `gts` is the ground truth, so the line brings its task.
pub fn read_dump(
    row: &Object<'_>,
    lines: LineCounter<'_>,
    origin: &Origin<'_>,
    sink: Sink<'_>,
) -> Flow {
    let raw = |key| row.get(key).map_or("null", |value| value.get());
    let mut record = format!(
        r#"{{"task": {{"prompt": {}, "reward_model": {{"ground_truth": {}}}}}, "reply": {}"#,
        raw("input"),
        raw("gts"),
        raw("output")
    );
    for (key, value) in &row.0 {
        if !["input", "output", "gts", "reply"].contains(&&**key) {
            _ = write!(record, ", {}: {}", Value::from(&**key), value.get());
        }
    }
    read_value(Ok((lines.line, &(record + "}"))), origin, sink)
}
