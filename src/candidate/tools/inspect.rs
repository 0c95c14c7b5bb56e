//! Inspect's logs: one JSON document, or a `.eval` zip with a header and a file for each sample.

use std::fs::File;
use std::io::BufReader;

use serde_json::Value;
use zip::ZipArchive;

use super::subjects::{self, Subject};
use crate::base::text::clip;
use crate::base::{Answer, Candidate, Choices, Fault, Generation};
use crate::candidate::origin::Origin;
use crate::candidate::provider::{self, Said, text};
use crate::candidate::{Flow, Sink};
use crate::input::json::{self, LineCounter, Object};
use crate::input::{self, MAX_FILE};
use crate::suite::Question;

/// Inspect leaves cached tokens out of `input_tokens`.
const INPUTS: [&str; 3] = ["input_tokens", "input_tokens_cache_read", "input_tokens_cache_write"];

pub fn is_log(object: &Object<'_>) -> bool {
    object.has("eval") && (object.has("samples") || object.has("plan") || object.has("status"))
}

pub fn read(
    log: &Object<'_>,
    mut lines: LineCounter<'_>,
    origin: &Origin<'_>,
    sink: Sink<'_>,
) -> Flow {
    let samples = log.get("samples").and_then(json::elements).unwrap_or_default();
    if samples.is_empty() {
        return sink(Err(no_samples(origin)));
    }
    let run = log.value("eval");
    samples
        .into_iter()
        .try_for_each(|sample| sink(candidate(sample.get(), &run, Some(lines.of(sample)), origin)))
}

pub fn read_archive(origin: &Origin<'_>, sink: Sink<'_>) -> Flow {
    let file = File::open(origin.path).map_err(|error| input::unreadable(origin.path, &error))?;
    let mut archive =
        ZipArchive::new(BufReader::new(file)).map_err(|error| damaged(origin, error))?;
    // A run that was interrupted has only its journal.
    let finished = archive.index_for_name("header.json").is_some();
    let header =
        member(&mut archive, if finished { "header.json" } else { "_journal/start.json" }, origin)?;
    let run = Object::parse(&header).map_err(|error| damaged(origin, error))?.value("eval");
    let is_sample = |name: &String| name.starts_with("samples/") && name.ends_with(".json");
    let samples: Vec<String> =
        archive.file_names().flatten().map(String::from).filter(is_sample).collect();
    if samples.is_empty() {
        return sink(Err(no_samples(origin)));
    }
    samples.into_iter().try_for_each(|name| {
        let sample = member(&mut archive, &name, origin);
        sink(sample.and_then(|sample| candidate(&sample, &run, None, origin)))
    })
}

fn member(
    archive: &mut ZipArchive<BufReader<File>>,
    name: &str,
    origin: &Origin<'_>,
) -> Result<String, Fault> {
    let file =
        archive.by_name(name).map_err(|error| damaged(origin, format!("{name}: {error}")))?;
    let bytes = input::read_within(&origin.path.join(name), file, MAX_FILE)?;
    let text =
        String::from_utf8(bytes).map_err(|error| damaged(origin, format!("{name}: {error}")))?;
    Ok(json::mend(&text).unwrap_or(text))
}

fn damaged(origin: &Origin<'_>, why: impl std::fmt::Display) -> Fault {
    origin
        .fault(None, format!("this is not a whole Inspect log ({why})"))
        .remedy("copy it again once its run has ended")
}

fn no_samples(origin: &Origin<'_>) -> Fault {
    origin
        .fault(None, "this Inspect log holds no samples")
        .remedy("run the task again without --no-log-samples")
}

fn candidate(
    sample: &str,
    run: &Value,
    line: Option<usize>,
    origin: &Origin<'_>,
) -> Result<Candidate, Fault> {
    let sample = Object::parse(sample).map_err(|error| damaged(origin, error).at_line(line))?;
    let id = text(&sample.value("id"));
    let choices = choices(&sample);
    let subject = subject(&sample, run, &choices, origin).map_err(|fault| fault.at_line(line))?;
    let mut candidate = super::blank(id, subject, line, origin)?;
    if !choices.is_empty() {
        let rearranged = asks(&candidate.problem, candidate.case.as_deref(), origin, |question| {
            let expected = question.expected.as_deref().unwrap_or_default();
            !matches!(question.rules.as_offered(&question.text, expected, &choices), Ok(None))
        });
        candidate.choices = Some(Choices { texts: choices, rearranged });
    }
    let output = sample.value("output");
    let choice = &output["choices"][0];
    let mut message = Said {
        model: text(&run["model"]),
        date: provider::date(&run["created"]),
        generation: Generation {
            finish_reason: text(&choice["stop_reason"]),
            input_tokens: INPUTS
                .iter()
                .filter_map(|key| output["usage"][key].as_u64())
                .reduce(u64::saturating_add),
            output_tokens: output["usage"]["output_tokens"].as_u64(),
            latency_ms: output["time"].as_f64().map(|seconds| (seconds * 1000.0).round() as u64),
            ..Generation::default()
        },
        ..Said::default()
    };
    message.add(&choice["message"]["content"]);
    // An agent's submitted answer is the completion, and may differ from its last message.
    message.text = text(&output["completion"]).unwrap_or(message.text);
    if let Some(key) = message.text.strip_prefix("attachment://") {
        message.text = text(&sample.value("attachments")[key]).unwrap_or(message.text);
    }
    let silent = message.text.is_empty();
    message.fill(&mut candidate);
    candidate.carry("epoch", &sample.value("epoch"));
    let (error, invalidation) = (sample.value("error"), sample.value("invalidation"));
    let reason = |value: &Value| clip(value.as_str().unwrap_or("no reason is given"), 400);
    // What a sample had said when it failed need not be its answer.
    let why = if !error.is_null() {
        format!("the sample failed: {}", reason(&error["message"]))
    } else if !invalidation.is_null() {
        format!("the sample was invalidated: {}", reason(&invalidation["reason"]))
    } else if let Some(error) = provider::error(&output).filter(|_| silent) {
        format!("the sample failed: {error}")
    } else if silent && choice.is_null() {
        "the sample failed: the model was never called".to_owned()
    } else {
        return Ok(candidate);
    };
    let said = std::mem::replace(&mut candidate.answer, Answer::Unavailable(why));
    candidate.carry("ungraded", &(!silent).then(|| said.text()).into());
    Ok(candidate)
}

/// `None` leaves it to the flags and the path.
fn subject(
    sample: &Object<'_>,
    run: &Value,
    choices: &[String],
    origin: &Origin<'_>,
) -> Result<Option<Subject>, Fault> {
    let (suite, subjects) = (origin.around.suite, &origin.subjects);
    let (id, input) = (sample.value("id"), question(&sample.value("input")));
    let certain = Subject::stated(&sample.value("metadata"), suite)
        .or_else(|| subjects.of_question(&input, suite));
    if certain.is_some() {
        return Ok(certain);
    }
    let by_id = text(&id).and_then(|id| subjects.of_id(&id, suite));
    if !may_be_automatic(&id, &run["dataset"]) {
        return Ok(by_id);
    }
    if let Some(quoted) = subjects.quoted_in(&input, suite) {
        return Ok(Some(quoted));
    }
    // Where the words do not tell the questions apart, the rest of the sample may bear the id out.
    let is_borne_out = |subject: &Subject| {
        asks(&subject.problem, subject.case.as_deref(), origin, |question| {
            let own = &question.rules.choices;
            let agrees = if own.is_empty() {
                question.expected.is_some() && question.expected == text(&sample.value("target"))
            } else {
                own.iter().all(|own| choices.iter().any(|choice| choice.trim() == own))
            };
            agrees && input.contains(question.text.trim())
        })
    };
    let by_id = by_id.or_else(|| subjects::by_default(text(&id).as_deref(), origin).ok());
    let is_named = |subject: &Subject| {
        subject.case.is_none() && origin.problem.as_ref() == Ok(&subject.problem)
    };
    match by_id.filter(|subject| is_named(subject) || is_borne_out(subject)) {
        None => Err(origin
            .fault(None, format!("sample {id} quotes no single question of the suite, and its id may be Inspect's own count"))
            .remedy("give each sample a `problem` in its metadata, or check --cases")),
        subject => Ok(subject),
    }
}

/// Inspect numbers samples that have no id from 1, in whatever order the task has them.
fn may_be_automatic(id: &Value, dataset: &Value) -> bool {
    let counted = 1..=dataset["samples"].as_u64().unwrap_or(u64::MAX);
    let ids = dataset["sample_ids"].as_array().map_or(&[][..], Vec::as_slice);
    let mut ends = [id].into_iter().chain(ids.first()).chain(ids.last());
    ends.all(|id| id.as_u64().is_some_and(|id| counted.contains(&id)))
}

/// Whether there is such a question, and it passes `test`.
fn asks(
    problem: &str,
    case: Option<&str>,
    origin: &Origin<'_>,
    test: impl FnOnce(&Question) -> bool,
) -> bool {
    let suite = origin.around.suite;
    suite.knows(problem)
        && suite.find(problem).is_ok_and(|problem| match (case, &problem.questions[..]) {
            (None, [only]) => test(only),
            _ => case.and_then(|case| problem.question(case)).is_some_and(test),
        })
}

/// The sample's choices, in the order of its prompt if that lists them: a solver may shuffle them.
fn choices(sample: &Object<'_>) -> Vec<String> {
    let choices: Vec<String> = serde_json::from_value(sample.value("choices")).unwrap_or_default();
    if choices.is_empty() {
        return choices;
    }
    let messages = sample.value("messages");
    let prompts = messages.as_array().into_iter().flatten().filter(|m| m["role"] == "user");
    let listed = prompts.rev().find_map(|prompt| {
        let prompt = format!("\n{}\n", question(&prompt["content"]));
        let under = |letter: char| {
            choices
                .iter()
                .find(|choice| prompt.contains(&format!("\n{letter}) {choice}\n")))
                .cloned()
        };
        ('A'..='Z').take(choices.len()).map(under).collect()
    });
    listed.unwrap_or(choices)
}

/// A sample's input is text, or messages of which the last asks the question.
fn question(input: &Value) -> String {
    let mut asked = Said::default();
    asked.add(
        input
            .as_array()
            .and_then(|messages| messages.last())
            .and_then(|last| last.get("content"))
            .unwrap_or(input),
    );
    asked.text
}
