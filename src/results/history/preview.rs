//! What a correction is about to touch.

use std::collections::BTreeSet;

use super::{History, listing, rows_of};
use crate::base::Fault;
use crate::results::ledger::benchmark_title;
use crate::results::report::TextTable;
use crate::results::report::terminal::one_line;

/// Up to this many trials are listed, and more are summed up.
const LISTED: usize = 20;

impl History {
    /// Each trial once, though it may have been judged in several benchmarks.
    pub fn distinct_trials(&self) -> BTreeSet<u32> {
        self.series().flat_map(|series| &series.attempts).map(|attempt| attempt.trial).collect()
    }

    pub fn preview(&self) -> Result<String, Fault> {
        if self.trials() <= LISTED {
            return self.table(&listing::all(self).collect::<Vec<_>>());
        }
        let mut table =
            TextTable::new(["benchmark", "model", ">tasks", ">trials", ">passed", "dates"]);
        for problems in self.benchmarks() {
            for row in rows_of(problems) {
                let dates = || row.tasks.iter().flat_map(|it| &it.1.attempts).map(|it| it.date);
                let ends = BTreeSet::from_iter(dates().min().into_iter().chain(dates().max()));
                table.row([
                    one_line(benchmark_title(&problems[0].benchmark)).into_owned(),
                    one_line(&self.models[row.model]).into_owned(),
                    row.tasks.len().to_string(),
                    row.summary.tally.trials().to_string(),
                    row.summary.tally.counts.passed.to_string(),
                    ends.iter().map(ToString::to_string).collect::<Vec<_>>().join(" to "),
                ]);
            }
        }
        Ok(table.render())
    }
}
