//! Infers the time limit of a package that states none, from how long its own submissions take.

use std::sync::OnceLock;
use std::time::Duration;

use super::rules::Rules;
use super::{Metadata, Package};
use crate::base::{Fault, Fingerprint, Fingerprinter, cache};
use crate::candidate::Candidate;
use crate::judge::{Judge, abnormal};
use crate::program::{BuildError, Source};
use crate::sandbox::Limits;
use crate::suite::Resolved;

/// What a submission may take while it is being timed.
const WHILE_TIMING: Duration = Duration::from_secs(60);

pub struct Timing {
    multiplier: f64,
    /// The limit is a multiple of this many seconds.
    resolution: f64,
    /// The legacy tools round to the nearest second; the current format rounds up.
    legacy: bool,
    /// The submissions that must not be too slow, each with its cases unless that is all of them.
    timed: Vec<(Source, Option<Vec<usize>>)>,
    limit: OnceLock<Duration>,
}

impl Timing {
    pub(super) fn new(
        metadata: &Metadata,
        submissions: &[(Candidate, Rules)],
        cases: usize,
    ) -> Result<Self, Fault> {
        let legacy = metadata.legacy;
        let (key, default) = if legacy {
            ("/limits/time_multiplier", 5.0)
        } else {
            ("/limits/time_multipliers/ac_to_time_limit", 2.0)
        };
        let source = |candidate: &Candidate| Source {
            support: candidate.support_files().collect(),
            ..Source::new(candidate.answer.language().unwrap_or_default(), candidate.answer.text())
        };
        Ok(Self {
            multiplier: metadata.number(key)?.unwrap_or(default),
            resolution: metadata.number("/limits/time_resolution")?.unwrap_or(1.0),
            legacy,
            timed: submissions
                .iter()
                .filter(|(_, rules)| !rules.timed.is_empty())
                .map(|(candidate, rules)| {
                    (source(candidate), (rules.timed.len() < cases).then(|| rules.timed.clone()))
                })
                .collect(),
            limit: OnceLock::new(),
        })
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let start = Fingerprinter::new("timing")
            .number(self.multiplier.to_bits())
            .number(self.resolution.to_bits());
        self.timed
            .iter()
            .fold(start.number(self.legacy.into()), |all, (source, only)| {
                only.iter()
                    .flatten()
                    .fold(all.field(source.fingerprint()), |all, &at| all.number(at as u64))
            })
            .finish()
    }

    /// Measured once and cached, so that every later run has the same limit. `cases` are all of
    /// the problem's. Call it from outside the pool of workers.
    pub fn limit(&self, judge: Judge<'_>, package: &Package, cases: &[&Resolved]) -> Duration {
        *self.limit.get_or_init(|| {
            let toolchains =
                self.timed.iter().map(|(source, _)| judge.runner.toolchain(&source.language).ok());
            let key = Fingerprinter::new("time limit").field(judge.problem.program_fingerprint());
            let key = toolchains.fold(key, Fingerprinter::optional).finish();
            let stored = cache::get("time-limits", key).and_then(|bytes| bytes.try_into().ok());
            let milliseconds = stored.map(u64::from_le_bytes).or_else(|| {
                let slowest = self
                    .timed
                    .iter()
                    .filter_map(|(source, only)| {
                        slowest(judge, package, source.clone(), only.as_deref(), cases)
                    })
                    .max()?;
                let milliseconds = (self.seconds_for(slowest) * 1000.0).round() as u64;
                cache::put("time-limits", key, &milliseconds.to_le_bytes());
                Some(milliseconds)
            });
            milliseconds.map_or(judge.problem.limits.time, Duration::from_millis)
        })
    }

    fn seconds_for(&self, slowest: Duration) -> f64 {
        let steps = slowest.as_secs_f64() * self.multiplier / self.resolution;
        (if self.legacy { steps.round() } else { steps.ceil() }).max(1.0) * self.resolution
    }
}

/// `None` for a submission that cannot be built here, or never ends well.
fn slowest(
    judge: Judge<'_>,
    package: &Package,
    mut source: Source,
    only: Option<&[usize]>,
    cases: &[&Resolved],
) -> Option<Duration> {
    package.include_in(&mut source).ok()?;
    let built: Result<_, BuildError> = judge.workers.one(|| judge.runner.build(&source));
    let (program, limits) = (built.ok()?, Limits { time: WHILE_TIMING, ..judge.problem.limits });
    let times = judge.workers.each(only.map_or(cases.len(), <[_]>::len), |index| {
        let index = only.map_or(index, |only| only[index]);
        let run = judge.execute(
            &program,
            &cases[index].input,
            &judge.problem.cases[index].setting,
            limits,
        );
        let time = run.ok().filter(|run| abnormal(run, limits).is_none()).map(|run| run.cpu);
        (time, time.is_some())
    });
    times.into_iter().flatten().max()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_format_rounds_in_its_own_way() {
        let limit = |multiplier, resolution, legacy, milliseconds| {
            let timing = Timing {
                multiplier,
                resolution,
                legacy,
                timed: Vec::new(),
                limit: OnceLock::new(),
            };
            timing.seconds_for(Duration::from_millis(milliseconds))
        };
        assert_eq!([10, 450, 550].map(|ms| limit(5.0, 1.0, true, ms)), [1.0, 2.0, 3.0]);
        assert_eq!([10, 510].map(|ms| limit(2.0, 0.5, false, ms)), [0.5, 1.5]);
    }
}
