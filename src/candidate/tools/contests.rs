//! The sample and result files of LiveCodeBench, APPS and CodeRL, each turned into records of ours.

use serde_json::{Value, json};

use crate::candidate::origin::Origin;
use crate::candidate::{Flow, Sink, json::read_value};
use crate::input::json::{LineCounter, Object};

fn hand_on(record: &Value, line: usize, origin: &Origin<'_>, sink: Sink<'_>) -> Flow {
    read_value(Ok((line, &record.to_string())), origin, sink)
}

/// One of LiveCodeBench's generations, results or custom outputs.
pub fn is_question(row: &Object<'_>) -> bool {
    row.has("question_id") && (row.has("output_list") || row.has("code_list"))
}

/// The replies are graded where the file has them, and otherwise the code that was taken from them.
pub fn read_question(
    row: &Object<'_>,
    lines: LineCounter<'_>,
    origin: &Origin<'_>,
    sink: Sink<'_>,
) -> Flow {
    let [replies, code, graded] =
        ["output_list", "code_list", "graded_list"].map(|key| row.value(key));
    // A custom evaluation puts the code in both lists.
    let (kind, answers) = match replies.as_array().filter(|all| !all.is_empty() && replies != code)
    {
        Some(replies) => ("reply", Some(replies)),
        None => ("solution", code.as_array().or(replies.as_array())),
    };
    let answers = answers.ok_or_else(|| origin.fault(lines.line, "`code_list` is not a list"))?;
    answers.iter().enumerate().try_for_each(|(sample, answer)| {
        let mut record = json!({"task_id": row.value("question_id"), kind: answer});
        for (key, value) in [("published", graded[sample].clone()), ("model", row.value("model"))] {
            if !value.is_null() {
                record[key] = value;
            }
        }
        hand_on(&record, lines.line, origin, sink)
    })
}

/// APPS's `all_codes.json`, or one of CodeRL's: problems' numbers, each with its programs.
pub fn is_by_number(document: &Object<'_>) -> bool {
    !document.0.is_empty() && document.0.iter().all(|(key, _)| key.parse::<u32>().is_ok())
}

pub fn read_by_number(
    document: &Object<'_>,
    mut lines: LineCounter<'_>,
    origin: &Origin<'_>,
    sink: Sink<'_>,
) -> Flow {
    for (number, value) in &document.0 {
        let (line, value) = (lines.of(value), crate::input::json::parsed(value));
        let programs = value.get("code").unwrap_or(&value);
        for code in programs.as_array().map_or(std::slice::from_ref(programs), Vec::as_slice) {
            hand_on(&json!({"task_id": number, "solution": code}), line, origin, sink)?;
        }
    }
    Ok(())
}

/// One of CodeRL's `gen_solutions.json`, whose folder is its problem's.
pub fn is_labelled(row: &Object<'_>) -> bool {
    row.has("result") && row.value("code").is_string()
}

pub fn read_labelled(
    row: &Object<'_>,
    lines: LineCounter<'_>,
    origin: &Origin<'_>,
    sink: Sink<'_>,
) -> Flow {
    let ours = |key: &str| match key {
        "code" => "solution".to_owned(),
        "result" => "published".to_owned(),
        _ => key.to_owned(),
    };
    let record: Value = row.0.iter().map(|(key, _)| (ours(key), row.value(key))).collect();
    hand_on(&record, lines.line, origin, sink)
}
