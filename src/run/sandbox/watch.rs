//! Waits for one run from outside its sandbox, and holds it to its limits.
//!
//! Memory is what the run has touched, not what it has reserved, so virtual machines and threads
//! with large stacks start under any limit. A short run is never sampled: its totals come with
//! the server's report.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use super::platform;
use super::scratch::Room;
use super::wire::Report;
use super::{Ending, Limits, SCRATCH_BYTES, Slot, shortage};
use crate::base::Presence;

const TICK: Duration = Duration::from_millis(10);
/// The scratch folder is measured less often than the processes are.
const TICKS_A_WALK: u32 = 4;
/// Even a run that is always ready for the CPU ends after this many times its patience.
const LONGEST_WAIT: u32 = 50;

static ASLEEP: AtomicUsize = AtomicUsize::new(0);
static LARGE: AtomicUsize = AtomicUsize::new(0);
const LARGE_BYTES: u64 = 128 << 20;

/// All the runs of this process, as they were last seen.
#[derive(Clone, Copy)]
pub struct Load {
    /// How many had no use for a CPU.
    pub asleep: usize,
    /// How many held much memory.
    pub large: usize,
}

impl Load {
    pub fn now() -> Self {
        Self { asleep: ASLEEP.load(Ordering::Relaxed), large: LARGE.load(Ordering::Relaxed) }
    }
}

/// The processes of a run at one moment.
#[derive(Default)]
pub struct Usage {
    pub processes: Vec<i32>,
    pub tasks: usize,
    /// Includes the slot's earlier runs.
    pub cpu: Duration,
    /// The most that any one process has held.
    pub peak: u64,
    /// What they hold now, with shared pages counted more than once.
    pub resident: u64,
    /// Whether any thread is running, or waits only for a CPU or a disk.
    pub busy: bool,
}

impl Usage {
    /// Only a run that the gate does not see can get this far past the bound on tasks.
    pub fn is_swarm(&self) -> bool {
        self.tasks > 4 * platform::most_tasks()
    }
}

/// What a run has asked the kernel for, as far as the slot's gate has seen.
#[derive(Default)]
pub struct Requests {
    /// No fewer than its live threads and processes.
    pub tasks: usize,
    /// Whether it has forked past the bound on those.
    pub swarming: bool,
    /// The largest single request for memory, if it was enormous.
    pub memory: u64,
}

pub struct Watch<'a> {
    pub slot: &'a Slot,
    /// Standard output and standard error.
    pub streams: [&'a File; 2],
    pub limits: Limits,
}

/// What the ticks, the gate and the server have seen of a run.
#[derive(Default)]
pub struct Observed {
    ticks: u32,
    idle: Duration,
    /// Its part in the [`Load`].
    load: [Option<Presence<'static>>; 2],
    pub cpu: Duration,
    /// Whether the processes together were over the memory limit at the last tick.
    crowded: bool,
    /// Whether the disk was ever seen to lack room for the run's quota.
    pub cramped: bool,
    pub demands: Requests,
    /// Without one the run is still going, and must be stopped.
    pub report: Option<Report>,
}

impl Watch<'_> {
    pub fn wait(&self) -> io::Result<(Ending, Observed)> {
        let (mut seen, control) = (Observed::default(), self.slot.control.as_fd());
        let gate = self.slot.gate.as_ref();
        let listener = gate.map_or(control, AsFd::as_fd);
        let start = Instant::now();
        let mut ticked = start;
        loop {
            let mut ready = [&control, &listener].map(|file| PollFd::new(file, PollFlags::IN));
            let left = TICK.saturating_sub(ticked.elapsed());
            match poll(&mut ready, Timespec::try_from(left).ok().as_ref()) {
                Ok(_) | Err(Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
            if !ready[0].revents().is_empty() {
                let (report, _) = Report::receive(control)
                    .map_err(|_| io::Error::other("its sandbox ended unexpectedly"))?;
                seen.report = Some(report);
                return Ok((self.conclude(report, &mut seen)?, seen));
            }
            if let Some(gate) = gate.filter(|_| ready[1].revents().contains(PollFlags::IN)) {
                gate.answer(self.slot.server(), &self.slot.scratch, &mut seen.demands)?;
                if seen.demands.swarming {
                    return Ok((Ending::TaskLimit, seen));
                }
            }
            if ticked.elapsed() >= TICK {
                // If we were held up ourselves, the run may have been waiting for the gate.
                let passed = ticked.elapsed().min(TICK * 10);
                let broken = self.tick(&mut seen, passed)?.or_else(|| {
                    let longest = self.limits.patience().saturating_mul(LONGEST_WAIT);
                    (start.elapsed().min(TICK * 10 * seen.ticks) > longest)
                        .then_some(Ending::WallLimit)
                });
                if let Some(ending) = broken {
                    return Ok((ending, seen));
                }
                ticked = Instant::now();
            }
        }
    }

    fn census(&self) -> io::Result<Usage> {
        platform::census(self.slot.server(), self.slot.warm, self.slot.resident)
    }

    /// The limit that the run has broken, if any.
    fn tick(&self, seen: &mut Observed, passed: Duration) -> io::Result<Option<Ending>> {
        let Limits { time, memory, .. } = self.limits;
        let census = self.census()?;
        seen.ticks = seen.ticks.saturating_add(1);
        seen.cpu = census.cpu.saturating_sub(self.slot.spent);
        // Forks may be far ahead of the gate, which then counts at the next one.
        seen.demands.tasks = seen.demands.tasks.max(census.tasks);
        if !census.busy {
            seen.idle += passed;
        }
        let parts = [(!census.busy, &ASLEEP), (census.resident > LARGE_BYTES, &LARGE)];
        seen.load = parts.map(|(is_one, count)| is_one.then(|| Presence::among(count)));
        // Twice running, because a child of `vfork` seems for a moment to double its parent.
        let was_crowded = seen.crowded;
        seen.crowded = census.resident > memory && platform::shared_size(&census)? > memory;
        let flooded = self.slot.is_on_disk()
            && seen.ticks.is_multiple_of(TICKS_A_WALK)
            && self.overdrew(seen, platform::deleted_size(&census)?)?;
        Ok(if flooded || self.wrote_too_much()? {
            Some(Ending::OutputLimit)
        } else if census.peak > memory || (seen.crowded && was_crowded) {
            Some(Ending::MemoryLimit)
        } else if census.is_swarm() {
            Some(Ending::TaskLimit)
        } else if seen.cpu > time {
            Some(Ending::CpuLimit)
        } else {
            (seen.idle > self.limits.patience()).then_some(Ending::WallLimit)
        })
    }

    fn overdrew(&self, seen: &mut Observed, unnamed: u64) -> io::Result<bool> {
        let room = self.slot.scratch.room(unnamed)?;
        seen.cramped |= room == Room::Cramped;
        Ok(room == Room::Overdrawn)
    }

    fn wrote_too_much(&self) -> io::Result<bool> {
        let [output, errors] = self.streams;
        Ok(output.metadata()?.len() > self.limits.output
            || errors.metadata()?.len() >= SCRATCH_BYTES)
    }

    /// The same limits again, so that the ending does not depend on when the ticks fell.
    fn conclude(&self, report: Report, seen: &mut Observed) -> io::Result<Ending> {
        seen.cpu = Duration::from_micros(report.microseconds);
        // A resident server may leave the measuring to us.
        if report.leftovers || (self.slot.resident && report.microseconds == 0) {
            seen.cpu = seen.cpu.max(self.census()?.cpu.saturating_sub(self.slot.spent));
        }
        let status = report.status as i32;
        let ending = match libc::WIFSIGNALED(status) {
            true => Ending::Signalled(libc::WTERMSIG(status)),
            false => Ending::Exited(libc::WEXITSTATUS(status)),
        };
        // Such a request is the only kind that fails, and a program in C then just crashes.
        let was_refused = seen.demands.memory > self.limits.memory && ending != Ending::Exited(0);
        let ending = if self.wrote_too_much()?
            || (ending == Ending::Signalled(libc::SIGXFSZ) && shortage::allows_files(self.limits))
            || (self.slot.is_on_disk() && self.overdrew(seen, 0)?)
        {
            Ending::OutputLimit
        } else if report.peak > self.limits.memory || was_refused {
            Ending::MemoryLimit
        } else if seen.cpu > self.limits.time {
            Ending::CpuLimit
        } else {
            ending
        };
        Ok(ending)
    }
}
