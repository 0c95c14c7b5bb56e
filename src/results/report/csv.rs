//! `--format csv`: a row for each trial, safe to open in a spreadsheet.

use std::borrow::Cow;

use super::case_counts;
use super::terminal::harmless;
use crate::base::text::clip;
use crate::base::{Basis, Fields, Trial, Verdict};

/// A heading, and what a trial has under it.
type Column = (&'static str, fn(&Trial) -> Cow<'_, str>);

const COLUMNS: [Column; 27] = [
    ("id", |t| t.candidate.name().into()),
    ("problem", |t| (&t.candidate.problem).into()),
    ("case", |t| text(t.task.as_ref().or(t.candidate.case.as_ref()))),
    ("model", |t| (&t.candidate.model).into()),
    ("date", |t| text(t.candidate.date.as_ref())),
    ("verdict", |t| t.judgement.verdict.name().into()),
    ("score", |t| t.judgement.score.to_string().into()),
    ("stated", |t| text(t.judgement.stated.as_ref())),
    ("audit", |t| text(t.judgement.audit.map(|audit| audit.name()))),
    ("expect", |t| text(t.candidate.expect.as_ref().map(ToString::to_string))),
    ("benchmark", |t| (&t.benchmark).into()),
    ("base", |t| text(t.part("base").map(Verdict::name))),
    ("plus", |t| text(t.part("plus").map(Verdict::name))),
    ("cases_passed", |t| text(case_counts(t).map(|(passed, _)| passed.to_string()))),
    ("cases_tried", |t| text(case_counts(t).map(|(_, tried)| tried.to_string()))),
    ("partial", |t| t.judgement.partial.to_string().into()),
    ("repair_round", |t| t.candidate.generation.repair_round.to_string().into()),
    ("cited", |t| text(t.judgement.cited.as_ref())),
    ("failure_case", |t| text(t.judgement.failure.as_ref().map(|it| &it.case))),
    ("input", |t| text(t.judgement.failure.as_ref().map(|it| &it.input))),
    ("expected", |t| text(t.judgement.failure.as_ref().map(|it| &it.expected))),
    ("got", |t| text(t.judgement.failure.as_ref().map(|it| &it.got))),
    ("findings", |t| t.judgement.findings.join("\n").into()),
    ("trial", |t| t.key.to_string().into()),
    ("basis", |t| text(t.judgement.reading.as_ref().and_then(|it| it.basis).map(Basis::name))),
    ("reviewed", |t| text(t.review.as_ref().map(|review| review.verdict.name()))),
    ("review_why", |t| text(t.review.as_ref().map(|review| &review.why))),
];

fn text<'a>(value: Option<impl Into<Cow<'a, str>>>) -> Cow<'a, str> {
    value.map(Into::into).unwrap_or_default()
}

/// Excel holds 32,767 characters in a cell.
const LONGEST: usize = 32_000;

/// The last column: as JSON, the fields that have no column of their own.
const REST: &str = "fields";

/// The fields that have columns. Rows are printed as they come, so these are the first trial's.
pub struct Layout(Vec<String>);

impl Layout {
    /// Writes the header, with its line end.
    pub fn begin(buffer: &mut Vec<u8>, first: Fields) -> Self {
        let is_plain = |name: &str| {
            name.starts_with(char::is_alphanumeric)
                && name.chars().all(|c| c.is_alphanumeric() || "_-. ".contains(c))
        };
        let is_free = |name: &str| name != REST && COLUMNS.iter().all(|(own, _)| *own != name);
        let names = first.into_keys().filter(|name| is_plain(name) && is_free(name));
        let layout = Self(names.collect());
        let header = COLUMNS.iter().map(|(name, _)| *name).chain(layout.0.iter().map(|it| &**it));
        buffer.extend(header.chain([REST]).collect::<Vec<_>>().join(",").bytes().chain([b'\n']));
        layout
    }

    pub fn write_trial(&self, buffer: &mut Vec<u8>, trial: &Trial) {
        let mut fields = trial.fields();
        let named: Vec<_> = self.0.iter().map(|name| text(fields.remove(name))).collect();
        let rest = text(serde_json::to_string(&fields).ok().filter(|_| !fields.is_empty()));
        write_row(buffer, COLUMNS.iter().map(|(_, cell)| cell(trial)).chain(named).chain([rest]));
    }
}

/// The caller ends the line.
pub fn write_row(buffer: &mut Vec<u8>, cells: impl Iterator<Item = impl AsRef<str>>) {
    let cells: Vec<_> = cells.collect();
    let cells: Vec<_> = cells.iter().map(|cell| defused(cell.as_ref())).collect();
    // All text is quoted, since some spreadsheets would start a new cell at a semicolon too.
    let mut builder = csv::WriterBuilder::new();
    builder.quote_style(csv::QuoteStyle::NonNumeric).buffer_capacity(512);
    // Writing to memory cannot fail.
    let _ = builder.from_writer(&mut *buffer).write_record(cells.iter().map(|it| it.as_bytes()));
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
