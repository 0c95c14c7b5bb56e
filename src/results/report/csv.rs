//! `--format csv`: a row for each trial, safe to open in a spreadsheet.

use std::borrow::Cow;

use super::terminal::harmless;
use crate::base::text::clip;
use crate::base::{Basis, Failure, Trial};

pub const COLUMNS: [&str; 25] = [
    "id",
    "problem",
    "case",
    "model",
    "date",
    "verdict",
    "score",
    "stated",
    "audit",
    "expect",
    "benchmark",
    "base",
    "plus",
    "cases_passed",
    "cases_tried",
    "partial",
    "repair_round",
    "cited",
    "failure_case",
    "input",
    "expected",
    "got",
    "findings",
    "trial",
    "basis",
];

/// Excel holds 32,767 characters in a cell.
const LONGEST: usize = 32_000;

pub fn write_trial(buffer: &mut Vec<u8>, trial: &Trial) {
    let (candidate, judgement) = (&trial.candidate, &trial.judgement);
    let part = |name| judgement.parts.iter().find(|part| part.name == name);
    let cases = super::case_counts(trial);
    let none = Failure::default();
    let failure = judgement.failure.as_ref().unwrap_or(&none);
    let cells: [&str; COLUMNS.len()] = [
        candidate.name(),
        &candidate.problem,
        trial.task.as_deref().or(candidate.case.as_deref()).unwrap_or_default(),
        &candidate.model,
        candidate.date.as_deref().unwrap_or_default(),
        judgement.verdict.name(),
        &judgement.score.to_string(),
        judgement.stated.as_deref().unwrap_or_default(),
        judgement.audit.map_or("", |audit| audit.name()),
        &candidate.expect.as_ref().map(ToString::to_string).unwrap_or_default(),
        &trial.benchmark,
        part("base").map_or("", |part| part.verdict.name()),
        part("plus").map_or("", |part| part.verdict.name()),
        &cases.map(|(passed, _)| passed.to_string()).unwrap_or_default(),
        &cases.map(|(_, tried)| tried.to_string()).unwrap_or_default(),
        &judgement.partial.to_string(),
        &candidate.generation.repair_round.to_string(),
        judgement.cited.as_deref().unwrap_or_default(),
        &failure.case,
        &failure.input,
        &failure.expected,
        &failure.got,
        &judgement.findings.join("\n"),
        &trial.key.to_string(),
        judgement.reading.as_ref().and_then(|reading| reading.basis).map_or("", Basis::name),
    ];
    // All text is quoted, since some spreadsheets would start a new cell at a semicolon too.
    let mut builder = csv::WriterBuilder::new();
    builder.quote_style(csv::QuoteStyle::NonNumeric).buffer_capacity(512);
    // Writing to memory cannot fail.
    let _ = builder
        .from_writer(&mut *buffer)
        .write_record(cells.map(defused).iter().map(|c| c.as_bytes()));
    // The caller ends the line.
    buffer.pop();
}

/// Puts an apostrophe before what a spreadsheet would run as a formula. `-3` is only a number.
fn defused(text: &str) -> Cow<'_, str> {
    let mut cell = harmless(text);
    if cell.len() > LONGEST {
        cell = clip(&cell, LONGEST).into();
    }
    let is_number = || cell.ends_with(|c: char| c.is_ascii_digit()) && cell.parse::<f64>().is_ok();
    let starts = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let is_formula = cell.starts_with('\t') || cell.trim_start().starts_with(starts);
    if is_formula && !is_number() { format!("'{cell}").into() } else { cell }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_defused_and_numbers_kept() {
        for formula in ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\n=1", "\t1", "-inf"] {
            assert_eq!(defused(formula), format!("'{formula}"));
        }
        for text in ["-3", "-1.5e3", "a=b", ""] {
            assert_eq!(defused(text), text);
        }
    }
}
