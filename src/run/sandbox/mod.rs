//! Runs one process under isolation and limits, and reports the facts. It judges nothing.
//!
//! A [`Slot`] is a sandbox that is set up once. Inside it a *server* starts each run, waits for it
//! and reports: our own spawner for executables, or a warm interpreter that forks. The thread that
//! asked for the run watches it from outside. A run that breaks a limit, or leaves anything behind
//! that cannot be cleared, takes its slot with it.
#![allow(unsafe_code)]

mod isolation;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod platform;
mod scratch;
mod server;
mod shortage;
mod slot;
mod view;
mod watch;
mod wire;

use std::time::Duration;

pub use isolation::Isolation;
pub use platform::{give_back_large_blocks, keep_lookups_built_in};
pub use scratch::NamedFile;
pub use shortage::{inherited_limits, shortages, survive_oversized_writes};
pub use slot::{Job, Profile, Slot, Warm};
pub use view::View;
pub use watch::Load;

/// The most bytes that a run may keep in its scratch folder.
const SCRATCH_BYTES: u64 = 256 << 20;
/// The most files and folders that it may keep there.
const SCRATCH_ENTRIES: u64 = 16_384;
/// The most descriptors that each of its processes may have.
const OPEN_FILES: u64 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// CPU time. The wall clock is derived from it.
    pub time: Duration,
    /// Bytes.
    pub memory: u64,
    /// Bytes of standard output.
    pub output: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(3), memory: 1 << 30, output: 16 << 20 }
    }
}

impl Limits {
    /// How long a run may spend asleep or blocked. Waiting for a busy CPU does not count.
    fn patience(self) -> Duration {
        self.time.saturating_mul(3).saturating_add(Duration::from_secs(3))
    }

    /// The kernel's limit on CPU time. It stands behind the watcher's, which is finer.
    fn seconds(self) -> u64 {
        self.time.as_secs().min(u32::MAX.into()) + 2
    }

    fn stack(self) -> u64 {
        self.memory.clamp(64 << 20, 1 << 30)
    }

    /// The kernel's limit on the size of a file, which standard output is too.
    fn file(self) -> u64 {
        self.output.saturating_add(1).clamp(SCRATCH_BYTES, 1 << 60)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    CpuLimit,
    WallLimit,
    MemoryLimit,
    OutputLimit,
    /// Too many processes and threads at once.
    TaskLimit,
}

/// What one run did.
#[derive(Clone, Debug)]
pub struct Run {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    /// Its beginning and end, if it was long.
    pub stderr: Vec<u8>,
    pub cpu: Duration,
    /// The files named in `Invocation::collect` that the program left behind.
    pub collected: Vec<(String, Vec<u8>)>,
}
