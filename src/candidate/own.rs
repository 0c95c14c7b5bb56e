//! Records that bring their task: under `task`, or in the same flat row as the answer.

use std::sync::Arc;

use serde_json::Value;

use super::origin::Origin;
use super::provider::{self, Said};
use super::record;
use crate::base::{Answer, Candidate, Fault, OwnTask};
use crate::input::delimited::column_name;
use crate::input::json::{self, Members, Object};
use crate::suite::{Problem, own};

/// The benchmark of a record's `task` that names none.
const INLINE: &str = "inline";

/// Where a row keeps what the model wrote, the likeliest first.
const REPLIES: &str = "reply response responses model_response model_output model_answer \
    generation generations generated_text prediction completion completions output program \
    solution messages";

/// Whether a flat row may have a column of this name.
pub fn is_column(name: &str, origin: &Origin<'_>) -> bool {
    REPLIES.split_ascii_whitespace().any(|reply| reply == name)
        || origin.around.suite.is_column(name)
}

pub fn has_task(record: &Object<'_>) -> bool {
    record.get("task").is_some_and(|task| task.get().starts_with('{'))
}

/// Each answer of a record, or `None` if its problem is to be found in the suite. `object` is what
/// `written` says, once it is mended.
pub fn read(
    object: &Object<'_>,
    written: Option<&str>,
    line: usize,
    origin: &Origin<'_>,
) -> Option<Result<Vec<Candidate>, Fault>> {
    let suite = origin.around.suite;
    let has_task = has_task(object);
    if !has_task && suite.absence().is_none() {
        return None;
    }
    let members =
        written.map_or_else(|| Some(Members::of(object)), |it| Members::parse(it).ok())?;
    let record = OwnRecord { object, members, line, origin };
    let read = if has_task { record.with_task()? } else { record.flat() };
    Some(read.map_err(|fault| match fault.file {
        Some(_) => fault,
        None => Fault { file: Some(origin.at(None)), ..fault }.at_line(line),
    }))
}

struct OwnRecord<'a> {
    object: &'a Object<'a>,
    members: Members<'a>,
    line: usize,
    origin: &'a Origin<'a>,
}

impl OwnRecord<'_> {
    fn with_task(&self) -> Option<Result<Vec<Candidate>, Fault>> {
        let suite = self.origin.around.suite;
        let benchmark = own::stated_benchmark(&self.members);
        match suite.own_task(self.members.get("task")?, benchmark.as_deref().unwrap_or(INLINE)) {
            Ok(task) => Some(self.answers(task, &["task".to_owned()], self.reply_column())),
            // Beside a problem of the suite, an object that is no task is one more field.
            Err(_)
                if record::from_json(self.object, self.line, self.origin)
                    .is_ok_and(|candidate| suite.knows(&candidate.problem)) =>
            {
                None
            }
            Err(fault) => Some(Err(Fault {
                cause: format!("the `task` cannot be read: {}", fault.cause),
                ..fault
            })),
        }
    }

    fn flat(&self) -> Result<Vec<Candidate>, Fault> {
        let suite = self.origin.around.suite;
        let reply = self.reply_column();
        let mut rest = self.members.clone();
        rest.0.retain(|(name, _)| Some(&**name) != reply);
        let task =
            suite.task_in(&rest, self.origin.path).map_err(|fault| self.without_suite(fault))?;
        let benchmark = own::stated_benchmark(&self.members);
        let benchmark = benchmark.unwrap_or_else(|| self.origin.benchmark(INLINE));
        let (own_task, problem) = suite.own_task(&task.row, &benchmark)?;
        // A question's `solution` is its author's.
        let is_worked = |name: &str| column_name(name) == "solution" && !problem.takes_programs();
        if reply.is_none_or(|name| is_worked(name) && suite.mapped("reply").is_none()) {
            return Err(Fault::new("the row has a task, but no reply to grade")
                .remedy("call its column `reply`, or pass --columns reply=NAME"));
        }
        self.answers((own_task, problem), &task.used, reply)
    }

    /// A record that names a problem and expects nothing was meant for a suite.
    fn without_suite(&self, fault: Fault) -> Fault {
        let names_one = ["problem", "task_id"].iter().any(|name| self.object.has(name));
        match self.origin.around.suite.absence() {
            Some(absence) if names_one && fault.cause.starts_with("no") => {
                fault!("{}, and {absence}", fault.cause)
            }
            _ => fault,
        }
    }

    fn reply_column(&self) -> Option<&str> {
        let names: Vec<String> = self.members.0.iter().map(|(name, _)| column_name(name)).collect();
        let called = |wanted: &str| {
            let at = names.iter().position(|name| name == wanted)?;
            Some(&*self.members.0[at].0)
        };
        let suite = self.origin.around.suite;
        if let Some(mapped) = suite.mapped("reply") {
            return called(&column_name(mapped));
        }
        let usual = REPLIES.split_ascii_whitespace().filter(|name| !suite.is_mapped(name));
        // One that is null means that no answer came: no other column stands in for it.
        let mut present = usual.filter_map(called);
        match (present.next()?, called("solution"), self.members.get("task")) {
            // As in any record.
            ("completion", Some(solution), Some(_)) => Some(solution),
            (first, ..) if record::is_field(first) && self.members.get(first).is_none() => {
                let filled =
                    |name: &&str| record::is_field(name) && self.members.get(name).is_some();
                present.find(filled).filter(|name| *name != "solution").or(Some(first))
            }
            (first, ..) => Some(first),
        }
    }

    /// A candidate for each reply in the column `reply`.
    fn answers(
        &self,
        (task, problem): (OwnTask, Arc<Problem>),
        used: &[String],
        reply: Option<&str>,
    ) -> Result<Vec<Candidate>, Fault> {
        let is_left = |name: &str| {
            Some(name) != reply
                && (["id", "data_source"].contains(&name) || !used.iter().any(|used| used == name))
        };
        let left =
            Object(self.object.0.iter().filter(|(name, _)| is_left(name)).cloned().collect());
        let describe = |kind: &str, text: Option<String>| {
            let candidate =
                record::of_own_task(&left, (kind, text), &problem, self.line, self.origin);
            candidate.map(|candidate| Candidate { task: Some(task.clone()), ..candidate })
        };
        let Some((name, value)) = reply.and_then(|name| Some((name, self.object.get(name)?)))
        else {
            return record::from_json(self.object, self.line, self.origin).map(|one| vec![one]);
        };
        let name = column_name(name);
        let one = |text: Option<String>| describe(kind(&name, text.as_deref(), &problem), text);
        if !value.get().starts_with(['[', '{']) {
            return Ok(vec![one(json::scalar(value))?]);
        }
        let filled = |said: Result<Said, Fault>| {
            let mut candidate = describe("reply", None)?;
            match said {
                Ok(said) => {
                    // What the record says outranks what the body does.
                    let is_stated = |name| self.members.get(name).is_some();
                    let model = said.model.clone().filter(|_| !is_stated("model"));
                    let date = said.date.clone().filter(|_| !is_stated("date"));
                    let has_usage = said.generation != Default::default();
                    let stated = candidate.generation.clone();
                    let generation = if has_usage { said.generation.clone() } else { stated };
                    Said { model, date, generation, ..said }.fill(&mut candidate);
                }
                Err(why) => candidate.answer = Answer::Unavailable(why.cause),
            }
            Ok(candidate)
        };
        let value = json::parsed(value);
        let several = value.as_array().filter(|all| all.first().is_some_and(|it| !is_message(it)));
        let mut candidates = Vec::new();
        for reply in several.map_or(std::slice::from_ref(&value), Vec::as_slice) {
            match reply {
                Value::Array(_) | Value::Object(_) => {
                    for said in said(reply).ok_or_else(|| no_reply(&name))? {
                        candidates.push(filled(said)?);
                    }
                }
                Value::String(text) => candidates.push(one(Some(text.clone()))?),
                Value::Null => candidates.push(one(None)?),
                // A list of numbers may be one answer, several, or the ids of tokens.
                _ => return Err(no_reply(&name)),
            }
        }
        Ok(candidates)
    }
}

fn no_reply(column: &str) -> Fault {
    fault!("`{column}` holds no reply")
        .remedy("give a text, a list of texts, or chat messages that end in the assistant's")
}

fn is_message(value: &Value) -> bool {
    value["role"].is_string()
}

/// What a conversation, a message or a provider's body says.
fn said(reply: &Value) -> Option<Vec<Result<Said, Fault>>> {
    let message = reply.as_array().map_or(Some(reply), |messages| messages.last())?;
    if is_message(message) {
        return (message["role"] == "assistant").then(|| vec![provider::anthropic(message)]);
    }
    ["choices", "output", "error"].iter().any(|key| !reply[key].is_null()).then(|| {
        match provider::openai(reply) {
            Ok(all) => all.into_iter().map(Ok).collect(),
            Err(why) => vec![Err(why)],
        }
    })
}

/// The field of a record that a column stands for. Trainers call any reply a completion or an
/// output, so these keep their narrow sense only where the task and the text allow it.
fn kind(column: &str, text: Option<&str>, problem: &Problem) -> &'static str {
    let is_bare_code = problem.function().is_some() && !text.is_some_and(|it| it.contains("```"));
    match column {
        "program" => "program",
        "solution" if is_bare_code => "solution",
        "completion" | "completions" if is_bare_code => "completion",
        _ => "reply",
    }
}
