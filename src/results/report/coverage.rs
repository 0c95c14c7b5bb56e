//! Which cases catch which of the programs that are known to be wrong.

use std::collections::BTreeMap;

use crate::base::text::count;
use crate::base::{Trial, Verdict};
use crate::results::report::Table;
use crate::results::report::terminal::one_line;

/// For one problem.
#[derive(Default)]
pub struct Coverage {
    /// Each known-wrong program, with the cases that it fails.
    pub caught: Vec<(String, Vec<String>)>,
}

impl Coverage {
    pub fn add(&mut self, trial: &Trial) {
        let known_wrong =
            trial.candidate.expect.as_ref().is_some_and(|e| !e.is_met_by(Verdict::Pass));
        if known_wrong && trial.task.is_none() && !trial.judgement.cases.is_empty() {
            let failed = trial.judgement.cases.iter().filter(|case| case.verdict != Verdict::Pass);
            let failed = failed.map(|case| case.case.clone()).collect();
            self.caught.push((trial.candidate.name().to_owned(), failed));
        }
    }

    /// A row for each program, and the cases that the suite could not do without.
    pub fn render(&self, cases: usize) -> String {
        const NAMED: usize = 5;
        if self.caught.is_empty() {
            return String::new();
        }
        let mut table = Table::new(["known-wrong program", "cases", "that catch it"]);
        let mut catches: BTreeMap<&str, usize> = BTreeMap::new();
        for (program, failed) in &self.caught {
            let named: Vec<_> = failed.iter().take(NAMED).map(|case| one_line(case)).collect();
            let named = match failed.len() {
                0 => "none: it slips through".to_owned(),
                1 => format!("{} alone", named.join("")),
                2..=NAMED => named.join(", "),
                _ => format!("{}, …", named.join(", ")),
            };
            table.row([one_line(program).into_owned(), failed.len().to_string(), named]);
            failed.iter().for_each(|case| *catches.entry(case).or_default() += 1);
        }
        format!(
            "{}{} of {} catch at least one.\n",
            table.render(),
            catches.len(),
            count(cases, "case")
        )
    }
}
