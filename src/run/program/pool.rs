//! Slots that wait for their next job.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::base::{Fault, Fingerprint};
use crate::run::sandbox::{Job, Limits, Run, Slot};

/// Slots with equal keys can stand in for each other: the toolchain, and a warm interpreter's role
/// and driver.
pub type Key = (Fingerprint, Option<(&'static str, &'static str)>);

#[derive(Default)]
pub struct Pool(Mutex<State>);

#[derive(Default)]
struct State {
    /// The longest idle comes first.
    idle: Vec<(Key, Slot)>,
    busy: usize,
    busiest: usize,
}

impl Pool {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs `job` in an idle slot, or else in a new one.
    pub fn run(
        &self,
        key: Key,
        start: impl FnOnce() -> Result<Slot, Fault>,
        job: Job<'_>,
        limits: Limits,
    ) -> Result<Run, Fault> {
        let idle = {
            let mut state = self.state();
            state.busy += 1;
            state.busiest = state.busiest.max(state.busy);
            let place = state.idle.iter().rposition(|(own, _)| *own == key);
            place.map(|place| state.idle.remove(place).1)
        };
        let ran = idle.map_or_else(start, Ok).map(|mut slot| (slot.run(job, limits), slot));
        // Slots take a while to end, so these are dropped after the lock is.
        let (run, mut retired) = match ran {
            Ok((run, slot)) => (run, Some(slot)),
            Err(fault) => (Err(fault), None),
        };
        let mut state = self.state();
        state.busy -= 1;
        state.idle.extend(retired.take_if(|slot| slot.is_usable()).map(|slot| (key, slot)));
        if retired.is_none() && state.idle.len() > 16 + 2 * state.busiest {
            retired = Some(state.idle.remove(0).1);
        }
        drop(state);
        drop(retired);
        run
    }

    pub fn clear(&self) {
        let idle = std::mem::take(&mut self.state().idle);
        drop(idle);
    }
}
