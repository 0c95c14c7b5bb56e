//! Slots that wait for their next job.

use std::sync::Mutex;

use super::server::Kind;
use crate::base::{Fault, Fingerprint, lock};
use crate::run::sandbox::{Job, Limits, Run, Slot};

/// Slots with equal keys can stand in for each other: the toolchain, and the kind of server.
pub type SlotKey = (Fingerprint, Kind);

#[derive(Default)]
pub struct Pool(Mutex<Slots>);

#[derive(Default)]
struct Slots {
    /// The longest idle comes first.
    idle: Vec<(SlotKey, Slot)>,
    busy: usize,
    busiest: usize,
}

impl Pool {
    /// Runs `job` in an idle slot, or else in a new one.
    pub fn run(
        &self,
        key: SlotKey,
        start: impl FnOnce() -> Result<Slot, Fault>,
        job: Job<'_>,
        limits: Limits,
    ) -> Result<Run, Fault> {
        let idle = {
            let mut state = lock(&self.0);
            state.busy += 1;
            state.busiest = state.busiest.max(state.busy);
            let place = state.idle.iter().rposition(|(own, _)| *own == key);
            place.map(|place| state.idle.remove(place).1)
        };
        // Slots take a while to end, so these are dropped after the lock is.
        let idle = idle.filter(|slot| slot.can_measure(limits));
        let (run, mut retired) = match idle.map_or_else(start, Ok) {
            Ok(mut slot) => (slot.run(job, limits), Some(slot)),
            Err(fault) => (Err(fault), None),
        };
        let mut state = lock(&self.0);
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
        let idle = std::mem::take(&mut lock(&self.0).idle);
        drop(idle);
    }
}
