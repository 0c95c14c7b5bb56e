//! The individual trials behind a history.

use std::collections::BTreeMap;

use super::text::dated;
use super::{Attempt, History, ProblemLog};
use crate::base::Fault;
use crate::base::text::clip;
use crate::results::ledger::{Filed, Ruling, short_key};
use crate::results::report::terminal::{DIM, one_line, paint, painted};
use crate::results::report::{Stdout, TextTable, json_line};

/// Rows in one table, which is laid out in memory.
const PAGE: usize = 1000;

pub type Listed<'a> = (&'a ProblemLog, &'a Attempt);

/// By problem, model and date.
pub fn all(history: &History) -> impl Iterator<Item = Listed<'_>> {
    history.problems.iter().flat_map(|problem| {
        let each = problem.series().flat_map(|one| one.attempts.iter().map(|a| (one.model, a)));
        let mut attempts: Vec<(usize, &Attempt)> = each.collect();
        attempts.sort_unstable_by_key(|(model, attempt)| (*model, attempt.when()));
        attempts.into_iter().map(move |(_, attempt)| (problem, attempt))
    })
}

/// The `most` latest, oldest first.
pub fn latest(history: &History, most: usize) -> Vec<Listed<'_>> {
    let mut kept = BTreeMap::new();
    for (at, problem) in history.problems.iter().enumerate() {
        for series in problem.series() {
            // Back from the latest, so that most series end at their first comparison.
            for attempt in series.attempts.iter().rev() {
                let key = (attempt.when(), attempt.trial, at);
                match kept.keys().next().filter(|_| kept.len() >= most) {
                    Some(&((oldest, _, _), _, _)) if attempt.date < oldest => break,
                    Some(oldest) if key < *oldest => continue,
                    Some(_) => drop(kept.pop_first()),
                    None => {}
                }
                kept.insert(key, (problem, attempt));
            }
        }
    }
    kept.into_values().collect()
}

impl History {
    /// Visits each trial with the judgement that was counted, a page at a time.
    pub fn visit(
        &self,
        page: &[Listed<'_>],
        mut each: impl FnMut(Listed<'_>, &Filed, &Ruling) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let trials: Vec<u32> = page.iter().map(|(_, attempt)| attempt.trial).collect();
        for (&listed, record) in page.iter().zip(self.ledger.records(&trials)) {
            let record = record?;
            let ruling = record.counted(&listed.0.benchmark, self.label.as_deref());
            each(listed, &record, ruling.ok_or_else(|| Fault::new("a judgement is missing"))?)?;
        }
        Ok(())
    }

    pub fn table(&self, page: &[Listed<'_>]) -> Result<String, Fault> {
        let mut table =
            TextTable::new(["trial", "date", "problem", "case", "model", "verdict", "id"]);
        self.visit(page, |(problem, attempt), record, ruling| {
            let mut remark = match attempt.round {
                _ if attempt.partial => " partial".to_owned(),
                0 => String::new(),
                round => format!(" repair {round}"),
            };
            if let Some(review) = record.review(ruling) {
                remark += &format!(" † {}", one_line(&clip(&review.why, 60)));
            }
            let case = ruling.task.as_deref().filter(|_| !ruling.is_of_a_table());
            table.row([
                short_key(record.key),
                dated(attempt.date, attempt.undated),
                one_line(&problem.title()).into_owned(),
                one_line(case.unwrap_or_default()).into_owned(),
                one_line(record.model()).into_owned(),
                painted(attempt.verdict) + &paint(DIM, remark),
                paint(DIM, one_line(&clip(file_name(record), 48))),
            ]);
            Ok(())
        })?;
        Ok(table.render())
    }

    /// Prints every trial, as tables or as the lines of `grade --format jsonl`.
    pub fn print_all(&self, json: bool, out: &mut Stdout) -> Result<(), Fault> {
        let mut listed = all(self).peekable();
        while listed.peek().is_some() && !out.is_closed() {
            let page: Vec<Listed<'_>> = listed.by_ref().take(PAGE).collect();
            if json {
                self.visit(&page, |_, record, ruling| out.line(&json_line(&record.trial(ruling))))?;
            } else {
                out.text(&self.table(&page)?)?;
            }
        }
        Ok(())
    }
}

/// The candidate's id, or its path without the folders, which only repeat the other columns.
fn file_name(record: &Filed) -> &str {
    let origin = &record.candidate.origin;
    record.candidate.id.as_deref().or(origin.rsplit('/').next()).unwrap_or(origin)
}
