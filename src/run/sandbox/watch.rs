//! Waits for one run from outside its sandbox, and holds it to its limits.
//!
//! Memory is what the run has touched, not what it has reserved, so virtual machines and threads
//! with large stacks start under any limit. A short run is never sampled: its totals come with
//! the server's report.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use super::platform::{self, Gate};
use super::scratch::{Room, Scratch};
use super::wire::Report;
use super::{Ending, Limits, SCRATCH_BYTES, shortage};

const TICK: Duration = Duration::from_millis(10);
/// The scratch folder is measured less often than the processes are.
const TICKS_A_WALK: u32 = 4;
/// Even a run that is always ready for the CPU ends after this many times its patience.
const LONGEST_WAIT: u32 = 50;

/// The processes of a run at one moment.
#[derive(Default)]
pub struct Census {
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

impl Census {
    /// Only a run that the gate does not see can get this far past the bound on tasks.
    pub fn is_swarm(&self) -> bool {
        self.tasks > 4 * platform::most_tasks()
    }
}

/// What a run has asked the kernel for, as far as the slot's gate has seen.
#[derive(Default)]
pub struct Demands {
    /// No fewer than its live threads and processes.
    pub tasks: usize,
    /// Whether it has forked past the bound on those.
    pub swarming: bool,
    /// The largest single request for memory, if it was enormous.
    pub memory: u64,
}

pub struct Watch<'a> {
    pub server: i32,
    pub control: BorrowedFd<'a>,
    pub gate: Option<&'a Gate>,
    /// Standard output and standard error.
    pub streams: [&'a File; 2],
    pub scratch: &'a Scratch,
    /// Whether the scratch folder is on the machine's disk, where nothing else bounds it.
    pub on_disk: bool,
    pub warm: bool,
    pub resident: bool,
    pub spent: Duration,
    pub limits: Limits,
}

pub struct Outcome {
    pub ending: Ending,
    pub cpu: Duration,
    /// Without one the run is still going, and must be stopped.
    pub report: Option<Report>,
    /// About as many threads and processes as it started, or more.
    pub tasks: usize,
    /// Whether the disk was ever seen to lack room for the run's quota.
    pub cramped: bool,
}

/// What the ticks and the gate have seen so far.
#[derive(Default)]
struct Seen {
    ticks: u32,
    idle: Duration,
    cpu: Duration,
    /// Whether the processes together were over the memory limit at the last tick.
    crowded: bool,
    cramped: bool,
    demands: Demands,
}

impl Seen {
    fn outcome(&self, ending: Ending, report: Option<Report>) -> Outcome {
        Outcome { ending, cpu: self.cpu, report, tasks: self.demands.tasks, cramped: self.cramped }
    }
}

impl Watch<'_> {
    pub fn wait(&self) -> io::Result<Outcome> {
        let mut seen = Seen::default();
        let start = Instant::now();
        let mut ticked = start;
        loop {
            let gate = self.gate.map_or(self.control, AsFd::as_fd);
            let mut ready = [&self.control, &gate].map(|file| PollFd::new(file, PollFlags::IN));
            let left = TICK.saturating_sub(ticked.elapsed());
            match poll(&mut ready, Timespec::try_from(left).ok().as_ref()) {
                Ok(_) | Err(Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
            if !ready[0].revents().is_empty() {
                let (report, _) = Report::receive(self.control)
                    .map_err(|_| io::Error::other("its sandbox ended unexpectedly"))?;
                return self.conclude(report, &mut seen);
            }
            if let Some(gate) = self.gate.filter(|_| ready[1].revents().contains(PollFlags::IN)) {
                gate.answer(self.server, self.scratch, &mut seen.demands)?;
                if seen.demands.swarming {
                    return Ok(seen.outcome(Ending::TaskLimit, None));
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
                    return Ok(seen.outcome(ending, None));
                }
                ticked = Instant::now();
            }
        }
    }

    fn census(&self) -> io::Result<Census> {
        platform::census(self.server, self.warm, self.resident)
    }

    /// The limit that the run has broken, if any.
    fn tick(&self, seen: &mut Seen, passed: Duration) -> io::Result<Option<Ending>> {
        let Limits { time, memory, .. } = self.limits;
        let census = self.census()?;
        seen.ticks = seen.ticks.saturating_add(1);
        seen.cpu = census.cpu.saturating_sub(self.spent);
        // Forks may be far ahead of the gate, which then counts at the next one.
        seen.demands.tasks = seen.demands.tasks.max(census.tasks);
        if !census.busy {
            seen.idle += passed;
        }
        // Twice running, because a child of `vfork` seems for a moment to double its parent.
        let was_crowded = seen.crowded;
        seen.crowded = census.resident > memory && platform::shared_size(&census)? > memory;
        let flooded = self.on_disk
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

    fn overdrew(&self, seen: &mut Seen, unnamed: u64) -> io::Result<bool> {
        let room = self.scratch.room(unnamed)?;
        seen.cramped |= room == Room::Cramped;
        Ok(room == Room::Overdrawn)
    }

    fn wrote_too_much(&self) -> io::Result<bool> {
        let [output, errors] = self.streams;
        Ok(output.metadata()?.len() > self.limits.output
            || errors.metadata()?.len() >= SCRATCH_BYTES)
    }

    /// The same limits again, so that the ending does not depend on when the ticks fell.
    fn conclude(&self, report: Report, seen: &mut Seen) -> io::Result<Outcome> {
        seen.cpu = Duration::from_micros(report.microseconds);
        if report.leftovers {
            seen.cpu = seen.cpu.max(self.census()?.cpu.saturating_sub(self.spent));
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
            || (self.on_disk && self.overdrew(seen, 0)?)
        {
            Ending::OutputLimit
        } else if report.peak > self.limits.memory || was_refused {
            Ending::MemoryLimit
        } else if seen.cpu > self.limits.time {
            Ending::CpuLimit
        } else {
            ending
        };
        Ok(seen.outcome(ending, Some(report)))
    }
}
