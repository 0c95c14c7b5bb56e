//! Tells a failure of the machine from a failure of the program.
//!
//! The machine is at fault when a run shows a symptom of wanting something, and we find for
//! ourselves that the machine gives less of it than a run is promised. A symptom alone proves
//! nothing, since a program can print any message and raise any signal.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Once, RwLock};
use std::{env, hint, io, thread};

use memchr::memmem;
use rustix::process::{Resource, getrlimit};

use super::scratch::Scratch;
use super::watch::Observed;
use super::{Ending, Limits, OPEN_FILES, Run, platform};

const NO_SPACE: &[&str] = &["No space left on device", "Disk quota exceeded", "ENOSPC"];
const NO_FILES: &[&str] = &["Too many open files", "EMFILE", "Error 24"];
const TOO_LARGE: &[&str] = &["File too large", "File size limit exceeded", "EFBIG"];
const NO_TASKS: &[&str] =
    &["Resource temporarily unavailable", "Cannot fork", "can't start new thread", "EAGAIN"];
const NO_MEMORY: &[&str] = &[
    "Cannot allocate memory",
    "MemoryError",
    "bad_alloc",
    "out of memory",
    "memory allocation of",
    "alloc failed",
    "allocation failed",
    "failed to map segment",
    "Could not reserve",
    "Could not allocate",
];
const KILLED: &[&str] = &["Killed", "SIGKILL", "BrokenProcessPool"];
/// How much of standard output is searched for a symptom.
const SEARCHED: usize = 16 << 10;

static SHORTAGES: AtomicU64 = AtomicU64::new(0);

/// How often this process has found the machine to lack what a run needs.
pub fn shortages() -> u64 {
    SHORTAGES.load(Ordering::Relaxed)
}

pub fn count_one() {
    SHORTAGES.fetch_add(1, Ordering::Relaxed);
}

/// Whether a run's failure to be set up or watched is for want of something.
pub fn is_one(error: &io::Error, earlier_kills: u64) -> bool {
    use io::ErrorKind::{QuotaExceeded, StorageFull, WouldBlock};
    is_ours(error)
        || matches!(error.kind(), QuotaExceeded | StorageFull | WouldBlock)
        || platform::memory_kills().is_ok_and(|kills| kills > earlier_kills)
}

/// Whether one of our own calls failed for a reason that no run can have caused.
pub fn is_ours(error: &io::Error) -> bool {
    matches!(error.raw_os_error(), Some(libc::EMFILE | libc::ENFILE | libc::ENOMEM | libc::EIO))
        || error.kind() == io::ErrorKind::OutOfMemory
}

/// `None` for something that is gone or closed to us, which is not the same as failing to look.
pub fn if_there<T>(found: Result<T, impl Into<io::Error>>) -> io::Result<Option<T>> {
    match found.map_err(Into::into) {
        Err(error) if is_ours(&error) => Err(error),
        found => Ok(found.ok()),
    }
}

/// A limit on file size then fails our write, as a full disk does, instead of ending the process.
pub fn survive_oversized_writes() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| drop(signal_hook::flag::register(libc::SIGXFSZ, Arc::default())));
}

/// Whether a run's files may grow as large as is promised.
pub fn allows_files(limits: Limits) -> bool {
    !is_capped(Resource::Fsize, limits.file())
}

/// The inherited limits that can hold a run back, as `ulimit`'s flags with bytes or seconds.
pub fn inherited_limits() -> String {
    let limits = [
        ('n', getrlimit(Resource::Nofile).maximum.filter(|&most| most < OPEN_FILES)),
        ('f', getrlimit(Resource::Fsize).maximum),
        ('s', getrlimit(Resource::Stack).maximum),
        ('t', getrlimit(Resource::Cpu).maximum),
        ('v', getrlimit(Resource::As).current),
        ('d', getrlimit(Resource::Data).current),
    ];
    let set = limits.into_iter().filter_map(|(flag, most)| Some(format!("-{flag} {}", most?)));
    set.collect::<Vec<_>>().join(" ")
}

/// A run that has ended, and what was seen of the machine around it.
pub struct Aftermath<'a> {
    pub run: &'a Run,
    pub limits: Limits,
    /// The scratch folder, if it is on the machine's disk.
    pub disk: Option<&'a Scratch>,
    pub seen: &'a Observed,
    /// [`platform::memory_kills`] at some time before the run.
    pub memory_kills: u64,
}

impl Aftermath<'_> {
    /// Fails if the run's result cannot be put down to the program.
    pub fn check(&self) -> io::Result<()> {
        self.shortage()?
            .inspect(|_| count_one())
            .map_or(Ok(()), |cause| Err(io::Error::other(cause)))
    }

    fn shortage(&self) -> io::Result<Option<String>> {
        let Self { run, limits, seen: &Observed { cramped, .. }, .. } = *self;
        let signal = match run.ending {
            Ending::Exited(_) | Ending::WallLimit => None,
            Ending::Signalled(signal) => Some(signal),
            // The run was measured to take more than its share, whatever else it lacked.
            _ => return Ok(None),
        };
        let failed = run.ending != Ending::Exited(0);
        let is_full = |disk: &Scratch| {
            (cramped && self.says(NO_SPACE)) || ((cramped || failed) && disk.is_full())
        };
        if self.disk.is_some_and(is_full) {
            let folder = env::temp_dir();
            return Ok(Some(format!(
                "{} is full; free some space or set TMPDIR",
                folder.display()
            )));
        }
        // A program in C that is refused something often just follows the null pointer.
        let segfault = matches!(signal, Some(libc::SIGSEGV | libc::SIGBUS));
        let killed = signal == Some(libc::SIGKILL);
        let (no_memory, no_tasks) = (self.says(NO_MEMORY), self.says(NO_TASKS));
        // Each thread reserves a whole stack.
        let reserved = limits.memory.saturating_add(4 * limits.stack());
        // Or it gives up without a word. Checkers and validators answer with 42 and 43.
        let is_mute = run.stderr.is_empty()
            && (signal.is_some() || matches!(run.ending, Ending::Exited(1..42 | 44..)));
        let lacks = |space| {
            let most = getrlimit(space).current.unwrap_or(u64::MAX);
            ((no_memory || no_tasks) && most < reserved) || (is_mute && most < limits.memory)
        };
        let ulimit = if (segfault || self.says(NO_FILES)) && is_capped(Resource::Nofile, OPEN_FILES)
        {
            Some('n')
        } else if (signal == Some(libc::SIGXFSZ) || self.says(TOO_LARGE)) && !allows_files(limits) {
            Some('f')
        } else if killed && is_capped(Resource::Cpu, limits.seconds()) {
            Some('t')
        } else if segfault
            && cfg!(target_os = "linux")
            && is_capped(Resource::Stack, limits.stack())
        {
            Some('s')
        } else if lacks(Resource::As) {
            Some('v')
        } else {
            lacks(Resource::Data).then_some('d')
        };
        if let Some(flag) = ulimit {
            return Ok(Some(format!("`ulimit -{flag}` is lower than a run is promised; raise it")));
        }
        // The kernel may have chosen a child, which its parent then reports or waits for.
        let bereft =
            matches!(run.ending, Ending::Exited(137) | Ending::WallLimit) || self.says(KILLED);
        if ((killed || bereft) && platform::memory_kills()? > self.memory_kills)
            || (no_memory && !can_reserve(limits.memory))
            || (segfault && !can_reserve(limits.memory.min(Limits::default().memory)))
        {
            return Ok(Some("the machine ran out of memory; free some or lower --jobs".into()));
        }
        let wanted = match (no_tasks, failed) {
            (true, _) => platform::most_tasks(),
            (false, true) => self.seen.demands.tasks,
            (false, false) => 0,
        };
        Ok((!can_start(wanted)).then(|| {
            "the machine allows no more processes; raise its limit or lower --jobs".into()
        }))
    }

    fn says(&self, signs: &[&str]) -> bool {
        let Run { stdout, stderr, .. } = self.run;
        let said = [&stdout[..stdout.len().min(SEARCHED)], stderr];
        let holds = |text: &[u8], sign: &str| {
            text.len() >= sign.len() && memmem::find(text, sign.as_bytes()).is_some()
        };
        said.iter().any(|text| signs.iter().any(|sign| holds(text, sign)))
    }
}

/// Whether the hard limit that we inherited keeps us from giving a run what is `promised`.
fn is_capped(resource: Resource, promised: u64) -> bool {
    getrlimit(resource).maximum.is_some_and(|most| most < promised)
}

/// The memory is never touched, so asking costs nothing.
fn can_reserve(bytes: u64) -> bool {
    let mut room = Vec::<u8>::new();
    let granted = room.try_reserve_exact(bytes as usize).is_ok();
    hint::black_box(room);
    granted
}

/// Threads count against the same limits as processes.
fn can_start(tasks: usize) -> bool {
    let barrier = RwLock::new(());
    thread::scope(|scope| {
        let _closed = barrier.write();
        (0..tasks).all(|_| {
            let small = thread::Builder::new().stack_size(64 << 10);
            small.spawn_scoped(scope, || drop(barrier.read())).is_ok()
        })
    })
}
