//! The `--jobs` threads on which programs run.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use crate::base::{Fault, Presence, lock};

pub struct Workers {
    jobs: usize,
    threads: Threads,
}

enum Threads {
    /// Its callers are threads outside the pool, and a job never waits for another. A pool thread
    /// that waited would take up other work meanwhile, and so hold back a trial that is already done.
    Pool(rayon::ThreadPool),
    /// Callers run their own jobs, so that none waits for another's, and bound their own number.
    /// This counts the threads at work.
    Callers(AtomicUsize),
}

impl Workers {
    pub fn new(jobs: usize) -> Result<Self, Fault> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(STACK).build();
        pool.map(|pool| Self { jobs, threads: Threads::Pool(pool) })
            .map_err(|error| fault!("cannot start {jobs} threads: {error}").remedy("lower --jobs"))
    }

    /// A caller gets helpers only while fewer than `jobs` threads are at work.
    pub fn of_callers(jobs: usize) -> Self {
        Self { jobs, threads: Threads::Callers(AtomicUsize::new(0)) }
    }

    pub fn jobs(&self) -> usize {
        self.jobs
    }

    pub fn one<T: Send>(&self, job: impl FnOnce() -> T + Send) -> T {
        match &self.threads {
            Threads::Pool(pool) => pool.install(job),
            Threads::Callers(at_work) => {
                let _present = Presence::among(at_work);
                job()
            }
        }
    }

    /// Runs `job` for 0, 1, … below `count`, starting them in that order, and gives the results in
    /// that order. Once a job says `false` no more are started, so the results are always a prefix.
    pub fn each<T: Send>(&self, count: usize, job: impl Fn(usize) -> (T, bool) + Sync) -> Vec<T> {
        if count == 1 {
            return vec![self.one(|| job(0).0)];
        }
        let (next, stopped) = (AtomicUsize::new(0), AtomicBool::new(false));
        let results = Mutex::new(Vec::new());
        let left = || match stopped.load(Ordering::Relaxed) {
            true => 0,
            false => count.saturating_sub(next.load(Ordering::Relaxed)),
        };
        let step = || {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index < count {
                let (result, go_on) = job(index);
                stopped.fetch_or(!go_on, Ordering::Relaxed);
                lock(&results).push((index, result));
            }
        };
        let work = |is_wanted: &dyn Fn() -> bool| {
            while left() > 0 && is_wanted() {
                step();
            }
        };
        match &self.threads {
            Threads::Pool(pool) => pool.in_place_scope(|scope| {
                (0..self.jobs.min(count)).for_each(|_| scope.spawn(|_| work(&|| true)))
            }),
            Threads::Callers(at_work) => std::thread::scope(|scope| {
                let _present = Presence::among(at_work);
                let busy = || at_work.load(Ordering::Relaxed);
                // Most programs that fail do so at once, and one that loops should take one core.
                step();
                for _ in 0..self.jobs.saturating_sub(busy()).min(left().saturating_sub(1)) {
                    let (present, work) = (Presence::among(at_work), &work);
                    let help = move || {
                        work(&|| busy() <= self.jobs);
                        drop(present);
                    };
                    std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, help).ok();
                }
                work(&|| true);
            }),
        }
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
        for workers in [super::Workers::new(4).unwrap(), super::Workers::of_callers(4)] {
            let results = workers.each(1_000_000, |index| (index, index < 100));
            assert!((101..=104).contains(&results.len()), "{}", results.len());
            assert!(results.iter().copied().eq(0..results.len()));
        }
    }
}
