//! Infers the time limit of a contest package that states none, from how long its submissions take.

use std::time::Duration;

use super::ProgramTask;
use crate::base::{Fault, Fingerprinter, cache};
use crate::oracle::Resolved;
use crate::run::program::{Source, abnormal};
use crate::suite::Timing;
use crate::task::{Bench, Task};

/// What a submission may take while it is being timed.
const WHILE_TIMING: Duration = Duration::from_secs(60);

impl ProgramTask {
    pub(super) fn timing(&self) -> Option<&Timing> {
        self.bench.problem.package()?.timing.as_ref()
    }

    /// Measured once and cached, so that every later run has the same limit.
    pub(super) fn time_limit(&self) -> Result<Duration, Fault> {
        let Bench { problem, oracle, runner, workers, .. } = &*self.bench;
        let Some(timing) = self.timing() else { return Ok(problem.limits.time) };
        let cases = oracle.resolve_all(0..problem.cases.len(), workers)?;
        Ok(*self.time_limit.get_or_init(|| {
            let toolchains =
                timing.timed.iter().map(|(source, _)| runner.toolchain(&source.language).ok());
            let key = Fingerprinter::new("time limit").field(self.fingerprint());
            let key = toolchains.fold(key, Fingerprinter::optional).finish();
            let stored = cache::get("time-limits", key).and_then(|bytes| bytes.try_into().ok());
            let milliseconds = stored.map(u64::from_le_bytes).or_else(|| {
                let timed = timing.timed.iter();
                let slowest = timed
                    .filter_map(|(source, only)| self.slowest(source, only.as_deref(), &cases));
                let milliseconds = (timing.seconds_for(slowest.max()?) * 1000.0).round() as u64;
                cache::put("time-limits", key, &milliseconds.to_le_bytes());
                Some(milliseconds)
            });
            milliseconds.map_or(problem.limits.time, Duration::from_millis)
        }))
    }

    /// `None` for a submission that cannot be built here, or never ends well.
    fn slowest(
        &self,
        source: &Source,
        only: Option<&[usize]>,
        cases: &[&Resolved],
    ) -> Option<Duration> {
        let mut built = self.build(source.clone()).ok()?;
        built.limits.time = WHILE_TIMING;
        let times = self.bench.workers.each(only.map_or(cases.len(), <[_]>::len), |index| {
            let index = only.map_or(index, |only| only[index]);
            let run = built.run(&cases[index].input, &self.bench.problem.cases[index].setting);
            let time =
                run.ok().filter(|run| abnormal(run, built.limits).is_none()).map(|run| run.cpu);
            (time, time.is_some())
        });
        times.into_iter().flatten().max()
    }
}
