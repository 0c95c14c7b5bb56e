//! Decides when the next program may start, so that slow ones do not hold up the rest.
//!
//! Limits are on CPU time, so running more programs than there are cores changes no verdict. It
//! does take memory, so their number is bounded, and those that hold much of it make way for none.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::base::lock;
use crate::run::sandbox::Load;

/// An answer that has run for this long makes way for another.
const SLOW: Duration = Duration::from_millis(250);
/// How many more than `--jobs` may run while they use the CPU, and in all.
const SPARE_AWAKE: usize = 8;
const SPARE: usize = 64;

pub struct Lanes {
    jobs: usize,
    /// When each running answer started.
    started: Mutex<Vec<Instant>>,
    freed: Condvar,
}

/// Free again when it is dropped.
pub struct Lane<'a>(&'a Lanes, Instant);

impl Lanes {
    pub fn new(jobs: usize) -> Self {
        Self { jobs, started: Mutex::default(), freed: Condvar::new() }
    }

    pub fn enter(&self) -> Lane<'_> {
        let mut started = lock(&self.started);
        loop {
            let fresh = started.iter().filter(|start| start.elapsed() < SLOW).count();
            if self.has_room(started.len(), fresh, Load::now()) {
                let now = Instant::now();
                started.push(now);
                return Lane(self, now);
            }
            let waited = self.freed.wait_timeout(started, SLOW / 10);
            started = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    fn has_room(&self, running: usize, fresh: usize, load: Load) -> bool {
        let awake = running.saturating_sub(load.asleep);
        fresh.min(awake).max(load.large) < self.jobs
            && awake < self.jobs + SPARE_AWAKE
            && running < self.jobs + SPARE
    }
}

impl Drop for Lane<'_> {
    fn drop(&mut self) {
        let Self(lanes, start) = *self;
        let mut started = lock(&lanes.started);
        if let Some(own) = started.iter().position(|other| *other == start) {
            started.swap_remove(own);
        }
        lanes.freed.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slow_and_sleeping_answers_make_way_up_to_a_bound() {
        let has_room = |running, fresh, asleep, large| {
            Lanes::new(2).has_room(running, fresh, Load { asleep, large })
        };
        assert!(has_room(1, 1, 0, 1) && !has_room(2, 2, 0, 0) && !has_room(2, 0, 2, 2));
        assert!(has_room(9, 1, 0, 0) && !has_room(10, 0, 0, 0));
        assert!(has_room(65, 30, 64, 0) && !has_room(66, 0, 66, 0));
    }
}
