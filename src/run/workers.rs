//! The `--jobs` threads on which programs run.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use crate::base::{Fault, lock};

/// Its callers are threads outside the pool, and a job never waits for another. A pool thread that
/// waited would take up other work meanwhile, and so hold back a trial that is already done.
pub struct Workers(rayon::ThreadPool);

impl Workers {
    pub fn new(jobs: usize) -> Result<Self, Fault> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(STACK).build();
        pool.map(Self).map_err(|error| {
            Fault::new(format!("cannot start {jobs} threads: {error}")).remedy("lower --jobs")
        })
    }

    pub fn jobs(&self) -> usize {
        self.0.current_num_threads()
    }

    pub fn one<T: Send>(&self, job: impl FnOnce() -> T + Send) -> T {
        self.0.install(job)
    }

    /// Runs `job` for 0, 1, … below `count`, starting them in that order, and gives the results in
    /// that order. Once a job says `false` no more are started, so the results are always a prefix.
    pub fn each<T: Send>(&self, count: usize, job: impl Fn(usize) -> (T, bool) + Sync) -> Vec<T> {
        if count == 1 {
            return vec![self.one(|| job(0).0)];
        }
        let (next, stopped) = (AtomicUsize::new(0), AtomicBool::new(false));
        let results = Mutex::new(Vec::new());
        let work = || {
            while !stopped.load(Ordering::Relaxed) {
                let index = next.fetch_add(1, Ordering::Relaxed);
                if index >= count {
                    return;
                }
                let (result, go_on) = job(index);
                stopped.fetch_or(!go_on, Ordering::Relaxed);
                lock(&results).push((index, result));
            }
        };
        self.0.in_place_scope(|scope| {
            (0..self.jobs().min(count)).for_each(|_| scope.spawn(|_| work()))
        });
        let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
        results.sort_unstable_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

/// As much as a main thread has, for the oracles' searches.
pub const STACK: usize = 8 << 20;

#[cfg(test)]
mod tests {
    #[test]
    fn results_are_an_ordered_prefix_that_reaches_the_stop() {
        let workers = super::Workers::new(4).unwrap();
        let results = workers.each(1_000_000, |index| (index, index < 100));
        assert!((101..=104).contains(&results.len()), "{}", results.len());
        assert!(results.iter().copied().eq(0..results.len()));
    }
}
