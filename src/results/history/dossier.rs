//! All that the ledger knows about one trial, for a terminal.

use std::collections::BTreeSet;

use crate::base::text::clip;
use crate::base::{Candidate, Judgement, Verdict};
use crate::results::ledger::{Filed, Ruling};
use crate::results::report::terminal::{BOLD, DIM, harmless, one_line, paint, painted};
use crate::results::report::{TextTable, explain};
use crate::results::stats::percent;

/// The failing cases that are named.
const CASES: usize = 12;

pub fn render(record: &Filed) -> String {
    let candidate = &record.candidate;
    let benchmarks: BTreeSet<&str> = record.rulings.iter().map(|r| r.benchmark.as_str()).collect();
    let counted: Vec<&Ruling> =
        benchmarks.into_iter().filter_map(|name| record.counted(name, None)).collect();
    let mut sections = vec![facts(record)];
    let mut questions: Vec<&str> = counted.iter().map(|ruling| question(record, ruling)).collect();
    questions.dedup();
    sections.extend(questions.iter().filter(|it| !it.is_empty()).map(|it| quoted("Question", it)));
    let kind = candidate.answer.language().unwrap_or(candidate.answer.kind());
    sections.push(quoted(&format!("Answer ({})", one_line(kind)), candidate.answer.text()));
    for (name, text) in &candidate.support {
        sections.push(quoted(&one_line(name), text));
    }
    for ruling in counted {
        let result = &ruling.result;
        // The explanation has room for one line of what was read.
        let span = result.reading.as_ref().map(|reading| reading.span.trim());
        if let Some(span) =
            span.filter(|s| s.contains('\n') && *s != candidate.answer.text().trim())
        {
            sections.push(quoted("What was read", span));
        }
        let heading = format!("Verdict {}", one_line(&ruling.benchmark));
        let heading = paint(BOLD, heading.trim_end());
        let forgotten = if record.is_forgotten(&ruling.benchmark) { " (forgotten)" } else { "" };
        let mut outcome = outcome(ruling);
        if let Some(review) = record.review(ruling) {
            let (verdict, why) = (painted(review.verdict), one_line(&review.why));
            outcome = format!("{verdict}, reviewed: {why}\n{}  {outcome}", paint(BOLD, "Computed"));
        }
        let reasons = explain(&without_question(record, ruling));
        sections.push(format!("{heading}{forgotten}  {outcome}\n{reasons}"));
    }
    sections.push(judgements(record));
    sections.extend((!record.corrections.is_empty()).then(|| corrections(record)));
    sections.join("\n")
}

/// The whole question, or the statement of what code is to do. A ledger that is older than its
/// descriptions has a question only where the answer failed; otherwise this is empty.
pub fn question<'a>(record: &'a Filed, ruling: &'a Ruling) -> &'a str {
    let described = record.about(ruling).map(|about| &*about.question).filter(|it| !it.is_empty());
    let failure = ruling.result.failure.as_ref().filter(|_| ruling.task.is_some());
    described.or(failure.map(|failure| &*failure.input)).unwrap_or_default()
}

/// The judgement, for where its question stands above it and need not be repeated in part.
pub fn without_question(record: &Filed, ruling: &Ruling) -> Judgement {
    let mut result = ruling.result.clone();
    if let Some(failure) = result.failure.as_mut().filter(|_| ruling.task.is_some()) {
        failure.case.clear();
        if question(record, ruling).starts_with(failure.input.trim_end()) {
            failure.input.clear();
        }
    }
    result
}

fn facts(record: &Filed) -> String {
    let Candidate { generation, .. } = &record.candidate;
    let candidate = &record.candidate;
    let ruling = record.latest(|_| true);
    let first_graded = || format!("{} (undated: the day of first grading)", record.date());
    let number = |number: Option<u64>, unit: &str| number.map(|number| format!("{number}{unit}"));
    let repair = (generation.repair_round > 0).then(|| {
        let of = generation.repair_of.as_ref().map(|id| format!(" of {id}")).unwrap_or_default();
        format!("round {}{of}", generation.repair_round)
    });
    let known = [
        ("trial", Some(record.key.to_string())),
        ("id", candidate.id.clone()),
        ("problem", Some(ruling.map_or(&candidate.problem, |ruling| &ruling.problem).clone())),
        ("case", ruling.and_then(|ruling| ruling.task.clone())),
        ("model", Some(record.model().to_owned())),
        ("graded as", Some(candidate.model.clone()).filter(|name| name != record.model())),
        ("date", Some(candidate.date.clone().unwrap_or_else(first_graded))),
        ("read from", Some(candidate.origin.clone())),
        ("first graded", Some(record.graded.to_string())),
        ("expect", candidate.expect.as_ref().map(ToString::to_string)),
        ("repair", repair),
        ("tokens in", number(generation.input_tokens, "")),
        ("tokens out", number(generation.output_tokens, "")),
        ("latency", number(generation.latency_ms, " ms")),
        ("finish reason", generation.finish_reason.clone()),
    ];
    let known = known.into_iter().filter_map(|(name, value)| Some((name, value?)));
    let extra = candidate.extra.iter().map(|(name, value)| (name.as_str(), clip(value.get(), 200)));
    let about = ruling.and_then(|ruling| record.about(ruling));
    let fields = about.iter().flat_map(|about| &about.fields);
    let fields = fields.map(|(name, value)| (name.as_str(), clip(value, 200)));
    let line = |(name, value): (&str, String)| {
        format!("{} {}\n", paint(DIM, format!("{:<13}", one_line(name))), one_line(&value))
    };
    known.chain(fields).chain(extra).map(line).collect()
}

/// Behind a rule, so that a model's text cannot pass for ours.
fn quoted(heading: &str, text: &str) -> String {
    let rule = paint(DIM, "│");
    let lines: String = text.lines().map(|line| format!("{rule} {}\n", harmless(line))).collect();
    format!("{}\n{lines}", paint(BOLD, heading))
}

/// A benchmark's judgement lists only some of its many calls, so a count of that list would mislead.
pub fn cases_passed(Ruling { result, benchmark, .. }: &Ruling) -> Option<String> {
    let passed = result.cases.iter().filter(|case| case.verdict == Verdict::Pass).count();
    match result.cases.len() {
        0 | 1 => None,
        tried if benchmark.is_empty() => Some(format!("{passed} of {tried} cases passed")),
        _ => Some(format!("{} of the cases passed", percent(result.score))),
    }
}

fn outcome(ruling: &Ruling) -> String {
    let result = &ruling.result;
    let mut said = painted(result.verdict);
    if result.partial {
        said += " (partial)";
    }
    if let Some(passed) = cases_passed(ruling) {
        let failed: Vec<_> = result.cases.iter().filter(|c| c.verdict != Verdict::Pass).collect();
        said += &format!(", {passed}");
        let names: Vec<_> = failed.iter().take(CASES).map(|one| one_line(&one.case)).collect();
        if !names.is_empty() {
            let more = if failed.len() > CASES { ", …" } else { "" };
            said += &format!("; failed: {}{more}", names.join(", "));
        }
    }
    said
}

fn judgements(record: &Filed) -> String {
    let headings =
        ["judged", "benchmark", "verdict", "suite", "refgrade", "isolation", "labels", "", ""];
    let mut table = TextTable::new(headings);
    for (at, ruling) in record.rulings.iter().enumerate() {
        let before = record.rulings[..at].last();
        let drift = before.and_then(|before| ruling.conditions.describe_drift(&before.conditions));
        let Ruling { judged, benchmark, suite, judge, labels, result, .. } = ruling;
        let counts = record.counted(benchmark, None).is_some_and(|one| std::ptr::eq(one, ruling));
        let labels: Vec<_> = labels.keys().map(|label| one_line(label)).collect();
        table.row([
            judged.to_string(),
            one_line(benchmark).into_owned(),
            painted(result.verdict) + if result.partial { " (partial)" } else { "" },
            suite.to_string().chars().take(8).collect(),
            one_line(judge).into_owned(),
            one_line(result.isolation.as_deref().unwrap_or_default()).into_owned(),
            labels.join(", "),
            paint(DIM, one_line(&drift.unwrap_or_default())),
            if counts && record.rulings.len() > 1 { "← counts" } else { "" }.to_owned(),
        ]);
    }
    format!("{}\n{}", paint(BOLD, "Judgements"), table.render())
}

fn corrections(record: &Filed) -> String {
    let mut table = TextTable::new(["made", "action", "benchmark", "verdict", "why"]);
    for correction in &record.corrections {
        table.row([
            correction.made.to_string(),
            correction.action.name().to_owned(),
            one_line(&correction.benchmark).into_owned(),
            correction.verdict.map(painted).unwrap_or_default(),
            one_line(&correction.why).into_owned(),
        ]);
    }
    format!("{}\n{}", paint(BOLD, "Corrections"), table.render())
}
