//! What `promptfoo eval --output` writes: one JSON document, or JSON Lines of its rows.

use std::ops::ControlFlow;

use serde_json::Value;

use super::targets::Target;
use super::thinking::{self, Parted};
use crate::base::{Answer, Candidate, Fault, Generation};
use crate::candidate::Sink;
use crate::candidate::defaults::Defaults;
use crate::candidate::provider::{self, Message, text};
use crate::input::json::{self, LineCounter, Object};

pub fn is_row(object: &Object<'_>) -> bool {
    object.has("provider")
        && object.has("success")
        && (object.has("vars") || object.has("testCase"))
}

/// The part of a document that has the rows and the date: `results`, or in old files all of it.
pub fn summary<'a>(document: &Object<'a>) -> Option<Object<'a>> {
    let results = document.get("results")?.get();
    let summary = if results.starts_with('[') {
        Object(document.0.clone())
    } else {
        Object::parse(results).ok()?
    };
    (summary.has("results") && (summary.has("stats") || summary.has("version"))).then_some(summary)
}

pub fn read(
    summary: &Object<'_>,
    mut lines: LineCounter<'_>,
    defaults: &Defaults<'_>,
    sink: Sink<'_>,
) -> ControlFlow<()> {
    let date = provider::date(&summary.value("timestamp"));
    let rows = summary.get("results").and_then(json::elements).unwrap_or_default();
    if rows.is_empty() {
        let fault = defaults.fault(None, "these promptfoo results hold no rows");
        return sink(
            Err(fault.remedy("write them again with `promptfoo eval --output FILE.json`")),
        );
    }
    rows.into_iter().try_for_each(|row| {
        let line = lines.of(row);
        let row =
            Object::parse(row.get()).map_err(|error| json::fault(defaults.path, line, &error));
        sink(row.and_then(|row| candidate(&row, date.clone(), line, defaults)))
    })
}

pub fn candidate(
    row: &Object<'_>,
    date: Option<String>,
    line: usize,
    defaults: &Defaults<'_>,
) -> Result<Candidate, Fault> {
    let (suite, targets) = (defaults.around.suite, &defaults.targets);
    let row = row.to_value();
    let test = &row["testCase"];
    let vars = row.get("vars").unwrap_or(&test["vars"]);
    let names =
        [&vars["id"], &test["metadata"]["id"], &test["description"], &row["description"]].map(text);
    let texts =
        vars.as_object().into_iter().flat_map(|vars| vars.values()).chain([&row["prompt"]["raw"]]);
    let target = Target::stated(vars, suite)
        .or_else(|| Target::stated(&test["metadata"], suite))
        .or_else(|| {
            texts.filter_map(Value::as_str).find_map(|text| targets.of_question(text, suite))
        })
        .or_else(|| names.iter().flatten().find_map(|name| targets.of_id(name, suite)));
    // A problem that is stated but unknown must not be mistaken for the default one.
    let unknown = || {
        ["problem", "task_id"]
            .into_iter()
            .find_map(|key| text(&vars[key]))
            .filter(|id| !id.contains(' '))
    };
    let target = target.or_else(|| Some(Target { problem: unknown()?, case: text(&vars["case"]) }));
    let mut candidate =
        super::blank(names.into_iter().flatten().next(), target, Some(line), defaults)?;
    let (response, provider) = (&row["response"], &row["provider"]);
    let output = &response["output"];
    let said = output.as_str().map_or_else(|| output.to_string(), str::to_owned);
    let Parted { thinking, reply } = thinking::part(&said, &response["raw"]);
    let is_inseparable = reply.is_none();
    let message = Message {
        text: reply.unwrap_or_default(),
        reasoning: thinking,
        model: text(&provider["label"])
            .or_else(|| text(&provider["id"]))
            .or_else(|| text(provider)),
        date,
        generation: Generation {
            finish_reason: text(&response["finishReason"]),
            input_tokens: response["tokenUsage"]["prompt"].as_u64(),
            output_tokens: response["tokenUsage"]["completion"].as_u64(),
            latency_ms: row["latencyMs"].as_u64(),
            ..Generation::default()
        },
        ..Message::default()
    };
    message.fill(&mut candidate);
    candidate.carry("prompt_index", &row["promptIdx"]);
    // The row's own `error` is also set when an assertion fails, which is no failure to answer.
    if output.is_null() || text(&response["error"]).is_some() {
        let why = provider::error(response).or_else(|| provider::error(&row));
        let why = why.unwrap_or_else(|| "it has no output".to_owned());
        candidate.answer = Answer::Unavailable(format!("the request failed: {why}"));
    } else if is_inseparable {
        let why = "promptfoo joined its thinking to its reply, and nothing shows where that \
                   starts; set `showThinking: false` in the provider's config";
        candidate.answer = Answer::Unavailable(why.to_owned());
    }
    Ok(candidate)
}
