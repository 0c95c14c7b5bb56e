//! Inspect's logs: one JSON document, or a `.eval` zip with a header and a file for each sample.

use std::fs::File;
use std::io::BufReader;
use std::ops::ControlFlow;

use serde_json::Value;
use zip::ZipArchive;

use super::targets::{self, Target};
use crate::base::text::clip;
use crate::base::{Answer, Candidate, Choices, Fault, Generation};
use crate::candidate::Sink;
use crate::candidate::defaults::Defaults;
use crate::candidate::provider::{self, Message, text};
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
    defaults: &Defaults<'_>,
    sink: Sink<'_>,
) -> ControlFlow<()> {
    let samples = log.get("samples").and_then(json::elements).unwrap_or_default();
    if samples.is_empty() {
        return sink(Err(no_samples(defaults)));
    }
    let run = log.value("eval");
    samples.into_iter().try_for_each(|sample| {
        sink(candidate(sample.get(), &run, Some(lines.of(sample)), defaults))
    })
}

pub fn read_archive(defaults: &Defaults<'_>, sink: Sink<'_>) -> ControlFlow<()> {
    let (mut archive, run, samples) = match open(defaults) {
        Ok(opened) => opened,
        Err(fault) => return sink(Err(fault)),
    };
    samples.into_iter().try_for_each(|name| {
        sink(
            member(&mut archive, &name, defaults)
                .and_then(|sample| candidate(&sample, &run, None, defaults)),
        )
    })
}

type Archive = ZipArchive<BufReader<File>>;

/// The archive, what its header says of the run, and the names of its samples.
fn open(defaults: &Defaults<'_>) -> Result<(Archive, Value, Vec<String>), Fault> {
    let file =
        File::open(defaults.path).map_err(|error| input::unreadable(defaults.path, &error))?;
    let mut archive =
        ZipArchive::new(BufReader::new(file)).map_err(|error| damaged(defaults, error))?;
    // A run that was interrupted has only its journal.
    let finished = archive.index_for_name("header.json").is_some();
    let header = member(
        &mut archive,
        if finished { "header.json" } else { "_journal/start.json" },
        defaults,
    )?;
    let run = Object::parse(&header).map_err(|error| damaged(defaults, error))?.value("eval");
    let is_sample = |name: &String| name.starts_with("samples/") && name.ends_with(".json");
    let samples: Vec<String> =
        archive.file_names().flatten().map(String::from).filter(is_sample).collect();
    if samples.is_empty() { Err(no_samples(defaults)) } else { Ok((archive, run, samples)) }
}

fn member(archive: &mut Archive, name: &str, defaults: &Defaults<'_>) -> Result<String, Fault> {
    let file =
        archive.by_name(name).map_err(|error| damaged(defaults, format!("{name}: {error}")))?;
    let bytes = input::read_within(&defaults.path.join(name), file, MAX_FILE)?;
    let text =
        String::from_utf8(bytes).map_err(|error| damaged(defaults, format!("{name}: {error}")))?;
    Ok(json::mend(&text).unwrap_or(text))
}

fn damaged(defaults: &Defaults<'_>, why: impl std::fmt::Display) -> Fault {
    defaults
        .fault(None, format!("this is not a whole Inspect log ({why})"))
        .remedy("copy it again once its run has ended")
}

fn no_samples(defaults: &Defaults<'_>) -> Fault {
    defaults
        .fault(None, "this Inspect log holds no samples")
        .remedy("run the task again without --no-log-samples")
}

fn candidate(
    sample: &str,
    run: &Value,
    line: Option<usize>,
    defaults: &Defaults<'_>,
) -> Result<Candidate, Fault> {
    let sample = Object::parse(sample).map_err(|error| damaged(defaults, error).at_line(line))?;
    let id = text(&sample.value("id"));
    let choices = choices(&sample);
    let target = target(&sample, run, &choices, defaults).map_err(|fault| fault.at_line(line))?;
    let mut candidate = super::blank(id, target, line, defaults)?;
    if !choices.is_empty() {
        let rearranged =
            asks(&candidate.problem, candidate.case.as_deref(), defaults, |question| {
                let expected = question.expected.as_deref().unwrap_or_default();
                !matches!(question.rules.as_offered(&question.text, expected, &choices), Ok(None))
            });
        candidate.choices = Some(Choices { texts: choices, rearranged });
    }
    let output = sample.value("output");
    let choice = &output["choices"][0];
    let mut message = Message {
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
        ..Message::default()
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
fn target(
    sample: &Object<'_>,
    run: &Value,
    choices: &[String],
    defaults: &Defaults<'_>,
) -> Result<Option<Target>, Fault> {
    let (suite, targets) = (defaults.around.suite, &defaults.targets);
    let (id, input) = (sample.value("id"), question(&sample.value("input")));
    let certain = Target::stated(&sample.value("metadata"), suite)
        .or_else(|| targets.of_question(&input, suite));
    if certain.is_some() {
        return Ok(certain);
    }
    let by_id = text(&id).and_then(|id| targets.of_id(&id, suite));
    if !may_be_automatic(&id, &run["dataset"]) {
        return Ok(by_id);
    }
    if let Some(quoted) = targets.quoted_in(&input, suite) {
        return Ok(Some(quoted));
    }
    // Where the words do not tell the questions apart, the rest of the sample may bear the id out.
    let is_borne_out = |target: &Target| {
        asks(&target.problem, target.case.as_deref(), defaults, |question| {
            let own = &question.rules.choices;
            let agrees = if own.is_empty() {
                question.expected.is_some() && question.expected == text(&sample.value("target"))
            } else {
                own.iter().all(|own| choices.iter().any(|choice| choice.trim() == own))
            };
            agrees && input.contains(question.text.trim())
        })
    };
    let by_id = by_id.or_else(|| targets::by_default(text(&id).as_deref(), defaults).ok());
    let is_named =
        |target: &Target| target.case.is_none() && defaults.problem.as_ref() == Ok(&target.problem);
    match by_id.filter(|target| is_named(target) || is_borne_out(target)) {
        None => Err(defaults
            .fault(None, format!("sample {id} quotes no single question of the suite, and its id may be Inspect's own count"))
            .remedy("give each sample a `problem` in its metadata, or check --cases")),
        target => Ok(target),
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
    defaults: &Defaults<'_>,
    test: impl FnOnce(&Question) -> bool,
) -> bool {
    let suite = defaults.around.suite;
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
    let mut asked = Message::default();
    asked.add(
        input
            .as_array()
            .and_then(|messages| messages.last())
            .and_then(|last| last.get("content"))
            .unwrap_or(input),
    );
    asked.text
}
