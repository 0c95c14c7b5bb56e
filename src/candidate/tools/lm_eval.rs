//! The sample logs of lm-evaluation-harness (`--log_samples`). Each row has its own right answer.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use crate::base::text::pattern;
use crate::base::{Answer, Candidate, Fault, Fingerprint, Fingerprinter, UNKNOWN_MODEL};
use crate::candidate::origin::Origin;
use crate::candidate::provider::text;
use crate::candidate::{Flow, Sink};
use crate::input::json::{LineCounter, Object};
use crate::input::{self, parse_date};
use crate::suite::own::is_published;

/// What is known of one log.
#[derive(Default)]
pub struct SampleLog {
    run: OnceCell<Run>,
    /// A document is logged again for each filter, with the same replies. These came first.
    filters: RefCell<HashMap<Fingerprint, Value>>,
}

/// What a log's name, `MODEL/samples_TASK_DATE.jsonl`, and the summary beside it say.
#[derive(Default)]
struct Run {
    task: Option<String>,
    model: Option<String>,
    date: Option<String>,
}

impl Run {
    fn of(origin: &Origin<'_>) -> Option<Self> {
        static NAME: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"^samples_(.+)_((\d{4}-\d\d-\d\d)T[\d.-]+)$"));
        let (stem, _) = input::split_name(origin.path);
        let (_, [task, time, date]) = NAME.captures(&stem)?.extract();
        let summary = input::read_text(&origin.path.with_file_name(format!("results_{time}.json")));
        let summary = summary.ok().map(|text| input::json::mend(&text).unwrap_or(text));
        let stated = summary.and_then(|it| text(&Object::parse(&it).ok()?.value("model_name")));
        let folder = || {
            let name = origin.path.parent()?.file_name()?.to_str()?;
            name.contains("__").then(|| name.replace("__", "/"))
        };
        Some(Self {
            task: Some(task.into()),
            model: stated.or_else(folder),
            date: parse_date(date).ok(),
        })
    }
}

pub fn is_sample(object: &Object<'_>) -> bool {
    ["doc", "target", "resps"].iter().all(|key| object.has(key))
}

/// The scores that lie beside the logs.
pub fn is_summary(object: &Object<'_>) -> bool {
    ["results", "configs", "n-shot"].iter().all(|key| object.has(key))
}

pub fn read(row: &Object<'_>, lines: LineCounter<'_>, origin: &Origin<'_>, sink: Sink<'_>) -> Flow {
    let place = |fault: Fault| Fault { file: Some(origin.at(None)), ..fault }.at_line(lines.line);
    let raw = |key| row.get(key).map_or("", |value| value.get());
    let sample = ["doc_id", "doc", "resps"]
        .map(raw)
        .iter()
        .fold(Fingerprinter::new("sample"), |all, it| all.field(it));
    let filter = row.value("filter");
    if *origin.sample_log.filters.borrow_mut().entry(sample.finish()).or_insert(filter.clone())
        != filter
    {
        return Ok(());
    }
    let run = origin.sample_log.run.get_or_init(|| Run::of(origin).unwrap_or_default());
    let suite = origin.around.suite;
    let is_code = is_published(raw("doc"));
    let (task, answers) = if is_code {
        // The filter has put the prompt and the reply together.
        let programs = texts(&row.value("filtered_resps"));
        (raw("doc").to_owned(), programs.into_iter().map(Answer::Solution).collect())
    } else {
        question(row).map_err(place)?
    };
    let named = text(&row.value("doc")["task_id"]).filter(|id| is_code && suite.knows(id));
    let (problem, task) = match named {
        Some(id) => (id, None),
        None => {
            let benchmark = run.task.clone().unwrap_or_else(|| origin.benchmark("lm-eval"));
            let (task, problem) = suite.own_task(&task, &benchmark).map_err(place)?;
            (problem.stated_id().to_owned(), Some(task))
        }
    };
    let model = origin.model.as_deref().or(run.model.as_deref()).unwrap_or(UNKNOWN_MODEL);
    let date = origin.date.clone()?.or(run.date.clone());
    if answers.is_empty() {
        return sink(Err(place(Fault::new("the sample holds no reply"))));
    }
    answers.into_iter().try_for_each(|answer| {
        let (task, model, date) = (task.clone(), model.to_owned(), date.clone());
        let blank = Candidate::new(origin.at(Some(lines.line)), &problem, answer);
        let mut candidate = Candidate { task, model, date, ..blank };
        candidate.carry("doc_id", &row.value("doc_id"));
        sink(Ok(candidate))
    })
}

/// The texts in a list of lists, or in a plain one.
fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        other => other.as_str().map(str::to_owned).into_iter().collect(),
    }
}

/// Each request's context, and what follows it: a continuation to be scored, or settings.
fn requests(arguments: &Value) -> Vec<(&Value, &Value)> {
    match arguments {
        Value::Object(all) => all.values().map(|one| (&one["arg_0"], &one["arg_1"])).collect(),
        // Before version 0.4.3.
        Value::Array(all) => all.iter().map(|one| (&one[0], &one[1])).collect(),
        _ => Vec::new(),
    }
}

/// The sample as a row of a table of questions, and its answers.
fn question(row: &Object<'_>) -> Result<(String, Vec<Answer>), Fault> {
    refuse_other_metrics(row)?;
    let (doc, arguments, replies) = (row.value("doc"), row.value("arguments"), row.value("resps"));
    let requests = requests(&arguments);
    let names = ["question", "Question", "problem", "Problem", "input", "query", "prompt", "text"];
    let asked = names.iter().find_map(|name| doc[name].as_str());
    let asked = asked.or_else(|| requests.first()?.0.as_str());
    let mut task = json!({"id": row.value("doc_id"), "question": asked});
    let target = row.value("target");
    let target = target.as_str().map_or_else(|| target.to_string(), |text| text.trim().to_owned());
    let answers = if replies[0][0].is_array() {
        vec![likeliest(row, &requests, &replies, &target, &mut task)?]
    } else {
        // A list of right answers, as Python prints it.
        let is_list = target.starts_with("['") || target.starts_with("[\"");
        task[if is_list { "accept" } else { "expected" }] = target.as_str().into();
        let is_letter = matches!(target.trim_matches(['(', ')']).as_bytes(), [b'A'..=b'Z']);
        let options = ["options", "choices"].iter().find(|name| doc[name][1].is_string());
        if let Some(name) = options.filter(|_| is_letter) {
            task["choices"] = doc[name].clone();
        }
        texts(&replies).into_iter().map(Answer::Reply).collect()
    };
    for (name, value) in doc.as_object().into_iter().flatten() {
        if ["subject", "category", "level", "type", "difficulty", "domain"].contains(&&**name) {
            task[name] = value.clone();
        }
    }
    Ok((task.to_string(), answers))
}

/// Such tasks have a `target` too, but no reply is meant to equal it.
fn refuse_other_metrics(row: &Object<'_>) -> Result<(), Fault> {
    static OTHER: LazyLock<Regex> =
        LazyLock::new(|| pattern("^(bleu|rouge|chrf|ter$|prompt_level_|(word|byte)_perplexity)"));
    let mut names = row.0.iter().map(|(name, _)| name);
    match names.clone().find(|name| OTHER.is_match(name)) {
        Some(metric) if !names.any(|name| name.starts_with("exact")) => {
            Err(fault!("the task is scored by `{metric}`, and has no one right answer"))
        }
        _ => Ok(()),
    }
}

/// In a multiple choice the model writes nothing. Its answer is the option that it finds likeliest.
fn likeliest(
    row: &Object<'_>,
    requests: &[(&Value, &Value)],
    replies: &Value,
    target: &str,
    task: &mut Value,
) -> Result<Answer, Fault> {
    // Any others score the options without the question.
    let asked = requests.iter().take_while(|(context, _)| *context == requests[0].0);
    let options: Vec<&str> =
        asked.filter_map(|(_, option)| Some(option.as_str()?.trim())).collect();
    let score = |at: usize| text(&replies[at][0][0])?.parse::<f64>().ok().filter(|it| !it.is_nan());
    let scores: Option<Vec<f64>> = (0..options.len()).map(score).collect();
    let scores = scores.filter(|all| (2..=26).contains(&all.len())).ok_or_else(|| {
        Fault::new("the sample holds likelihoods, and not of 2 to 26 options to one question")
    })?;
    let chosen =
        (0..scores.len()).rev().max_by(|a, b| scores[*a].total_cmp(&scores[*b])).unwrap_or(0);
    let mut right: Vec<usize> = serde_json::from_str(target).unwrap_or_default();
    if right.is_empty() {
        right.extend(target.parse::<usize>().ok().filter(|at| *at < options.len()));
        right.extend(options.iter().position(|option| *option == target));
        // `2` may be an option's number or its text. The harness knew which.
        let passed = row.value("acc").as_f64().map(|score| score == 1.0);
        right.sort_by_key(|at| passed != Some(*at == chosen));
        right.truncate(1);
    }
    let letter = |at: &usize| ('A'..='Z').take(options.len()).nth(*at).map(String::from);
    let letters: Option<Vec<String>> = right.iter().map(letter).collect();
    let Some([expected, others @ ..]) = letters.as_deref() else {
        return Err(fault!(
            "the target `{}` is none of the options",
            crate::base::text::clip(target, 40)
        ));
    };
    (task["expected"], task["accept"], task["choices"]) =
        (json!(expected), json!(others), json!(options));
    Ok(Answer::Reply(format!("Answer: ({})", letter(&chosen).unwrap_or_default())))
}
