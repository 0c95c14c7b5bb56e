//! The formats that print a JSON object for each trial: ours, and human-eval's results file.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::base::{Trial, Verdict};

/// Writes an object straight into a buffer, since this runs once for each of millions of trials.
struct JsonObject<'a> {
    buffer: &'a mut Vec<u8>,
    names: Vec<&'static str>,
}

impl<'a> JsonObject<'a> {
    fn new(buffer: &'a mut Vec<u8>) -> Self {
        Self { buffer, names: Vec::with_capacity(32) }
    }

    fn field(&mut self, name: &'static str, value: impl Serialize) {
        self.buffer.extend_from_slice(if self.names.is_empty() { b"{\"" } else { b",\"" });
        self.buffer.extend_from_slice(name.as_bytes());
        self.buffer.extend_from_slice(b"\":");
        self.names.push(name);
        self.value(value);
    }

    fn value(&mut self, value: impl Serialize) {
        // Writing to memory cannot fail, and every map here has strings for keys.
        let _ = serde_json::to_writer(&mut *self.buffer, &value);
    }

    /// Ends the object with the record's other fields. Those whose names are taken go in `extra`.
    fn carry(mut self, trial: &Trial) {
        let start = self.buffer.len();
        let mut clashing = BTreeMap::new();
        for (name, value) in &trial.candidate.extra {
            if name == "extra" || self.names.contains(&name.as_str()) {
                clashing.insert(name, value);
            } else {
                self.buffer.push(b',');
                self.value(name);
                self.buffer.push(b':');
                self.value(value);
            }
        }
        if !clashing.is_empty() {
            self.field("extra", clashing);
        }
        // A value from an indented file spans lines. In JSON a bare line end is only white space.
        for byte in self.buffer[start..].iter_mut().filter(|byte| matches!(byte, b'\n' | b'\r')) {
            *byte = b' ';
        }
        self.buffer.push(b'}');
    }
}

/// One trial as a line of `--format jsonl`, without the line end.
pub fn json_line(trial: &Trial) -> String {
    let mut buffer = Vec::with_capacity(1024);
    write_trial(&mut buffer, trial);
    String::from_utf8(buffer).unwrap_or_default()
}

pub fn write_trial(buffer: &mut Vec<u8>, trial: &Trial) {
    let (candidate, judgement) = (&trial.candidate, &trial.judgement);
    let generation = &candidate.generation;
    let parts: BTreeMap<_, _> = judgement.parts.iter().map(|p| (&p.name, p.verdict)).collect();
    let mut object = JsonObject::new(buffer);
    object.field("id", candidate.name());
    object.field("problem", &candidate.problem);
    object.field("case", trial.task.as_ref().or(candidate.case.as_ref()));
    object.field("model", &candidate.model);
    object.field("date", &candidate.date);
    object.field("verdict", judgement.verdict);
    object.field("score", judgement.score);
    object.field("stated", &judgement.stated);
    object.field("failure", &judgement.failure);
    object.field("findings", &judgement.findings);
    object.field("audit", judgement.audit);
    object.field("expect", &candidate.expect);
    object.field("reading", &judgement.reading);
    object.field("benchmark", Some(&trial.benchmark).filter(|name| !name.is_empty()));
    object.field("parts", Some(parts).filter(|parts| !parts.is_empty()));
    let cases = super::case_counts(trial);
    object.field("cases_passed", cases.map(|(passed, _)| passed));
    object.field("cases_tried", cases.map(|(_, tried)| tried));
    object.field("partial", judgement.partial);
    object.field("cited", &judgement.cited);
    object.field("isolation", &judgement.isolation);
    object.field("trial", trial.key);
    object.field("suite", trial.suite);
    object.field("finish_reason", &generation.finish_reason);
    object.field("input_tokens", generation.input_tokens);
    object.field("output_tokens", generation.output_tokens);
    object.field("latency_ms", generation.latency_ms);
    object.field("repair_round", generation.repair_round);
    object.field("repair_of", &generation.repair_of);
    if !trial.about.fields.is_empty() {
        // Release 0.1.0 carried a record's own `fields` through under that name.
        let name = if candidate.extra.contains_key("fields") { "task_fields" } else { "fields" };
        object.field(name, &trial.about.fields);
    }
    if let Some(plan) = &judgement.plan {
        object.field("plan", plan);
    }
    if let Some(review) = &trial.review {
        object.field("review", review);
    }
    object.carry(trial);
}

/// human-eval's results file has each sample's own fields, with `result` and `passed` added.
pub fn write_human_eval(buffer: &mut Vec<u8>, trial: &Trial) {
    let (candidate, judgement) = (&trial.candidate, &trial.judgement);
    let reason = || judgement.findings.first().map_or(judgement.verdict.name(), String::as_str);
    let result = match judgement.verdict {
        Verdict::Pass => "passed".to_owned(),
        Verdict::Timeout => "timed out".to_owned(),
        Verdict::Error => format!("error: {}", reason()),
        _ => format!("failed: {}", reason()),
    };
    let mut object = JsonObject::new(buffer);
    object.field("task_id", &candidate.problem);
    object.field("completion", candidate.answer.text());
    object.field("result", result);
    object.field("passed", judgement.verdict == Verdict::Pass);
    if let Some(id) = &candidate.id {
        object.field("id", id);
    }
    if candidate.model != crate::base::UNKNOWN_MODEL {
        object.field("model", &candidate.model);
    }
    if let Some(date) = &candidate.date {
        object.field("date", date);
    }
    object.carry(trial);
}
