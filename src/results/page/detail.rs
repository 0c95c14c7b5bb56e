//! What the page shows of a trial once it is opened: its answer, and the reasons for its verdict.

use std::borrow::Cow;

use serde::Serialize;

use super::paths::without_folders;
use crate::base::{Answer, Judgement, Review, Verdict};
use crate::results::history::dossier::{cases_passed, without_question};
use crate::results::ledger::{Filed, Ruling};
use crate::results::report::explain;
use crate::results::report::terminal::{harmless, one_line};

/// The bytes kept of each end of a long answer.
const END: usize = 12_000;

#[derive(Serialize)]
pub struct Detail {
    kind: String,
    answer: String,
    /// The words of the answer that were read, if they are a small part of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    read: Option<String>,
    /// The options, if this model was shown them in another order.
    #[serde(skip_serializing_if = "Option::is_none")]
    choices: Option<String>,
    /// What a terminal would show; the page turns its colour codes into classes.
    why: String,
    /// The input and the expected output of the case that a program failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<[String; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    review: Option<Review>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    facts: Vec<String>,
    /// Each judgement, if there are several: its time, its verdict, and what had changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    judgements: Vec<(String, Verdict, String)>,
}

impl Detail {
    pub fn of(record: &Filed, ruling: &Ruling) -> Self {
        let (candidate, result) = (&record.candidate, &ruling.result);
        let answer = &candidate.answer;
        let shown = |text: &str| harmless(&both_ends(text)).into_owned();
        let ours = |text: &str| shown(&without_folders(text));
        let read = result.reading.as_ref().map(|reading| reading.span.trim());
        let choices = candidate.choices.as_ref().filter(|choices| choices.rearranged);
        let lettered = |(letter, text)| format!("{letter}. {text}\n");
        let failure = result.failure.as_ref().filter(|_| ruling.task.is_none());
        Self {
            kind: one_line(answer.language().unwrap_or(answer.kind())).into_owned(),
            answer: match answer {
                Answer::Unavailable(why) => ours(why),
                _ => shown(answer.text()),
            },
            read: read.filter(|read| read.len() < answer.text().len().min(2000) / 2).map(shown),
            choices: choices
                .map(|it| shown(&('A'..).zip(&it.texts).map(lettered).collect::<String>())),
            why: explain(&shareable(without_question(record, ruling))),
            failure: failure.map(|failure| [shown(&failure.input), shown(&failure.expected)]),
            review: record.review(ruling).map(|review| Review { why: ours(&review.why), ..review }),
            facts: facts(record, ruling),
            judgements: judgements(record, &ruling.benchmark),
        }
    }
}

/// Inputs and outputs stay as they are, since a task may well be about paths.
fn shareable(mut result: Judgement) -> Judgement {
    let case = result.failure.as_mut().map(|failure| &mut failure.case);
    for text in result.findings.iter_mut().chain(&mut result.cited).chain(case) {
        if let Cow::Owned(shorter) = without_folders(text) {
            *text = shorter;
        }
    }
    result
}

fn facts(record: &Filed, ruling: &Ruling) -> Vec<String> {
    let generation = &record.candidate.generation;
    let graded_as = &record.candidate.model;
    let facts = [
        cases_passed(ruling),
        (graded_as != record.model()).then(|| format!("graded as {graded_as}")),
        generation.repair_of.as_ref().map(|id| format!("repair of {id}")),
        generation.input_tokens.map(|tokens| format!("{tokens} tokens in")),
        generation.output_tokens.map(|tokens| format!("{tokens} tokens out")),
        generation.latency_ms.map(|latency| format!("{latency} ms")),
        generation.was_cut_off().then(|| "cut off at the token limit".to_owned()),
    ];
    let labels = ruling.labels.keys().map(|label| format!("label {label}"));
    let all = facts.into_iter().flatten().chain(labels);
    all.map(|fact| one_line(&without_folders(&fact)).into_owned()).collect()
}

fn judgements(record: &Filed, benchmark: &str) -> Vec<(String, Verdict, String)> {
    let all: Vec<&Ruling> = record.rulings.iter().filter(|it| it.benchmark == benchmark).collect();
    if all.len() < 2 {
        return Vec::new();
    }
    let brief = |(at, now): (usize, &&Ruling)| {
        let changes = all[..at].last().map(|then| {
            let suite = (now.suite != then.suite).then(|| "the suite changed".to_owned());
            suite.into_iter().chain(now.conditions.describe_drift(&then.conditions))
        });
        let partial = now.result.partial.then(|| "partial".to_owned());
        let remarks: Vec<String> = changes.into_iter().flatten().chain(partial).collect();
        (now.judged.to_string(), now.result.verdict, remarks.join("; "))
    };
    all.iter().enumerate().map(brief).collect()
}

/// A reply's conclusion is at its end, so it is the middle that goes.
fn both_ends(text: &str) -> String {
    if text.len() <= 3 * END {
        return text.to_owned();
    }
    let boundary = |near: usize| (0..=near).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
    let (head, tail) = (boundary(END), boundary(text.len() - END));
    let gap = format!("[{} bytes left out; `refgrade show` prints them]", tail - head);
    format!("{}\n\n{gap}\n\n{}", &text[..head], &text[tail..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_answer_keeps_both_ends() {
        let cut = both_ends(&format!("first{}last!", "模".repeat(100_000)));
        assert!(cut.starts_with("first") && cut.ends_with("last!") && cut.len() < 3 * END);
    }
}
