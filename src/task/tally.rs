//! The one loop over a task's cases, and the tally that makes a judgement of what it finds.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Bench, Stopped};
use crate::base::text::{clip, count};
use crate::base::{CaseResult, Judgement, Verdict};
use crate::search::Miss;

/// Cases after this many timeouts are not run: an endless loop would cost the limit on each.
const MOST_TIMEOUTS: usize = 3;

/// Of a benchmark's many calls, a judgement lists this many, and then as many more that fail.
const LISTED: usize = 20;

/// A failing case. Of several, the one with the least key gives the verdict.
pub type Ranked = ((usize, usize), Miss);

/// How a judgement sums up its cases.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wording {
    Cases,
    Calls,
    /// As calls, of which only some are listed.
    ManyCalls,
}

pub struct Tally {
    /// The cases that count.
    scope: Range<usize>,
    /// For each of them; `None` for one that was not run.
    verdicts: Vec<Option<Verdict>>,
    least: Option<(usize, Ranked)>,
    timeouts: usize,
}

impl Tally {
    pub fn new(scope: Range<usize>) -> Self {
        Self { verdicts: vec![None; scope.len()], scope, least: None, timeouts: 0 }
    }

    /// Runs `cases` on the workers, `together` of them in each process. `attempt` says how each of
    /// those went, as far as the process got. False once no more cases should be run.
    pub fn run(
        &mut self,
        bench: &Bench,
        cases: Range<usize>,
        together: usize,
        attempt: impl Fn(Range<usize>) -> Result<Vec<Option<Ranked>>, Stopped> + Sync,
    ) -> Result<bool, Stopped> {
        let batches: Vec<_> =
            cases.clone().step_by(together).map(|at| at..cases.end.min(at + together)).collect();
        let timed_out = |outcomes: &[Option<Ranked>]| {
            outcomes.iter().flatten().filter(|(_, miss)| miss.verdict == Verdict::Timeout).count()
        };
        let settles = |outcomes: &[Option<Ranked>]| {
            bench.first_failure && outcomes.iter().any(Option::is_some)
        };
        let seen = AtomicUsize::new(self.timeouts);
        let attempts = bench.workers.each(batches.len(), |index| {
            let outcomes = attempt(batches[index].clone());
            let go_on = outcomes.as_deref().is_ok_and(|outcomes| {
                let timeouts = timed_out(outcomes);
                seen.fetch_add(timeouts, Ordering::Relaxed) + timeouts < MOST_TIMEOUTS
                    && !settles(outcomes)
            });
            (outcomes, go_on)
        });
        // Cut by position, not by which case happened to end first, so that --jobs changes nothing.
        for (batch, outcomes) in batches.into_iter().zip(attempts) {
            let outcomes = outcomes?;
            self.timeouts += timed_out(&outcomes);
            let is_settled = settles(&outcomes);
            batch.zip(outcomes).for_each(|(index, outcome)| self.record(index, outcome));
            if is_settled || self.timeouts >= MOST_TIMEOUTS {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// `None` is a pass. A case out of scope is left out.
    pub fn record(&mut self, index: usize, outcome: Option<Ranked>) {
        if !self.scope.contains(&index) {
            return;
        }
        let verdict = outcome.as_ref().map_or(Verdict::Pass, |(_, miss)| miss.verdict);
        self.verdicts[index - self.scope.start] = Some(verdict);
        let is_least = |new: &Ranked| self.least.as_ref().is_none_or(|(_, old)| new.0 < old.0);
        if let Some(ranked) = outcome.filter(is_least) {
            self.least = Some((index, ranked));
        }
    }

    /// The verdict on some of the cases. Those not run share that of the last one that failed.
    pub fn verdict_of(&self, cases: Range<usize>) -> Verdict {
        let ended_by = || self.verdicts.iter().rev().flatten().find(|&&v| v != Verdict::Pass);
        let mut verdicts = cases.map(|index| self.verdicts[index - self.scope.start]);
        match verdicts.find(|&verdict| verdict != Some(Verdict::Pass)) {
            None => Verdict::Pass,
            Some(verdict) => verdict.or(ended_by().copied()).unwrap_or(Verdict::Error),
        }
    }

    /// The judgement, and the miss that gives its verdict, for [`with_miss`] to add.
    pub fn finish(
        self,
        id: impl Fn(usize) -> String,
        wording: Wording,
    ) -> (Judgement, Option<Miss>) {
        let total = self.scope.len();
        let verdicts = self.scope.clone().zip(&self.verdicts);
        let ran: Vec<_> =
            verdicts.filter_map(|(index, verdict)| Some((index, (*verdict)?))).collect();
        let failing = |&&(_, verdict): &&(usize, Verdict)| verdict != Verdict::Pass;
        let (failed, left) = (ran.iter().filter(failing).count(), total - ran.len());
        let listed = if wording == Wording::ManyCalls { ran.len().min(LISTED) } else { ran.len() };
        let listed = ran[..listed].iter().chain(ran[listed..].iter().filter(failing).take(LISTED));
        let mut judgement = Judgement {
            score: (ran.len() - failed) as f64 / total.max(1) as f64,
            cases: listed
                .map(|&(index, verdict)| CaseResult { case: id(index), verdict })
                .collect(),
            ..Judgement::new(self.verdict_of(self.scope.clone()))
        };
        if judgement.verdict != Verdict::Pass && total > 1 {
            judgement.findings = match (wording, format!("{failed} of {total}")) {
                (Wording::Cases, share) => {
                    let after = match self.timeouts {
                        MOST_TIMEOUTS.. => format!("{MOST_TIMEOUTS} timeouts"),
                        _ => "that".to_owned(),
                    };
                    let stop = format!(
                        "After {after} it was not run on the last {}.",
                        count(left, "case")
                    );
                    let sum = format!("It fails {share} cases: {}.", by_verdict(&judgement.cases));
                    [sum].into_iter().chain((left > 0).then_some(stop)).collect()
                }
                (_, share) if left == 0 => vec![format!("{share} calls failed.")],
                (_, share) => {
                    vec![format!("{share} calls failed, and the last {left} did not run.")]
                }
            };
        }
        let miss = self.least.map(|(index, (_, mut miss))| {
            miss.failure.case = id(index);
            miss
        });
        (judgement, miss)
    }
}

pub fn with_miss((mut judgement, miss): (Judgement, Option<Miss>)) -> Judgement {
    if let Some(Miss { verdict, failure, findings, .. }) = miss {
        (judgement.verdict, judgement.failure) = (verdict, Some(failure));
        judgement.findings.splice(0..0, findings);
    }
    judgement
}

/// "wrong on a, b, c and 2 more; crash on d".
fn by_verdict(results: &[CaseResult]) -> String {
    const NAMED: usize = 3;
    let kinds = Verdict::ALL.into_iter().filter(|&verdict| verdict != Verdict::Pass);
    let kinds = kinds.filter_map(|verdict| {
        let mut ids = results.iter().filter(|result| result.verdict == verdict);
        let named: Vec<String> = ids.by_ref().take(NAMED).map(|one| clip(&one.case, 40)).collect();
        let more = match ids.count() {
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        (!named.is_empty()).then(|| format!("{verdict} on {}{more}", named.join(", ")))
    });
    kinds.collect::<Vec<_>>().join("; ")
}
