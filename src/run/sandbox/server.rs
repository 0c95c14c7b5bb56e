//! The first process in a slot: it raises the walls, then becomes a warm interpreter or stays to
//! spawn executables.
//!
//! This code runs in a fork of a process that may have other threads, so from [`Plan::launch`] on
//! it must not allocate, take a lock or unwind. Everything it needs is prepared before the fork.

use std::ffi::{CStr, CString, c_char, c_int};
use std::io;
use std::mem::{self, MaybeUninit};
use std::os::fd::{AsRawFd, BorrowedFd, RawFd};
use std::ptr;
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::Duration;

use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};

use super::OPEN_FILES;
use super::platform::{self, Walls};
use super::wire::{self, HEADER, Report};

/// Where the server keeps its end of the slot's socket.
const CONTROL: RawFd = 3;
/// Where it keeps [`Walls::descriptor`] while it starts.
pub const WALLS: RawFd = 4;
const MOST_WORDS: usize = 4096;
const LONGEST_ORDER: usize = 256 << 10;
/// A warm interpreter's stack, which cannot follow each run's memory limit.
const WARM_STACK: u64 = 256 << 20;

pub struct Plan {
    pub walls: Walls,
    /// The command of a warm interpreter; empty for the spawner.
    pub command: Vec<CString>,
    pub env: Vec<CString>,
    /// The folder that each run starts in.
    pub work: CString,
}

/// Memory for the spawner to work in.
struct Room {
    env: Vec<*const c_char>,
    words: Vec<*const c_char>,
    order: Vec<u8>,
    stack: Vec<u8>,
}

impl Plan {
    /// Forks the server with `files` as its standard streams and its socket.
    pub fn launch(&self, files: [BorrowedFd<'_>; 4]) -> io::Result<Pid> {
        let pointers = |all: &[CString]| -> Vec<*const c_char> {
            all.iter().map(|word| word.as_ptr()).chain([ptr::null()]).collect()
        };
        let command = pointers(&self.command);
        let mut room = Room {
            env: pointers(&self.env),
            words: vec![ptr::null(); MOST_WORDS + 1],
            order: vec![0; LONGEST_ORDER],
            stack: vec![0; 128 << 10],
        };
        // SAFETY: the signal sets are initialised before they are read. The child keeps to
        // async-signal-safe calls and never returns; with signals blocked, no handler of the
        // parent's can run in it.
        unsafe {
            let (mut all, mut before) = (mem::zeroed(), mem::zeroed());
            libc::sigfillset(&mut all);
            libc::pthread_sigmask(libc::SIG_SETMASK, &all, &mut before);
            let forked = self.walls.fork();
            if matches!(forked, Ok(0)) {
                let served =
                    self.adopt(files).and_then(|control| self.serve(control, &command, &mut room));
                libc::_exit(served.is_err().into());
            }
            libc::pthread_sigmask(libc::SIG_SETMASK, &before, ptr::null_mut());
            Pid::from_raw(forked?).ok_or_else(io::Error::last_os_error)
        }
    }

    /// Drops every descriptor, signal handler and tie to a terminal that came with the fork.
    fn adopt(&self, files: [BorrowedFd<'_>; 4]) -> io::Result<BorrowedFd<'static>> {
        rustix::process::setsid()?;
        let [input, output, errors, control] = files;
        let kept = [input, output, errors, control, self.walls.descriptor().unwrap_or(input)];
        // SAFETY: plain system calls. No owner of a descriptor that is replaced or closed here
        // runs again in this process, and `CONTROL` stays open until it ends.
        unsafe {
            let copies = kept.map(|file| libc::fcntl(file.as_raw_fd(), libc::F_DUPFD, WALLS + 1));
            for (place, copy) in (0..).zip(copies) {
                check(libc::dup2(copy, place))?;
            }
            platform::close_from(WALLS + 1);
            libc::fcntl(WALLS, libc::F_SETFD, libc::FD_CLOEXEC);
            for signal in 1..=64 {
                libc::signal(signal, libc::SIG_DFL);
            }
            let mut none = mem::zeroed();
            libc::sigemptyset(&mut none);
            libc::sigprocmask(libc::SIG_SETMASK, &none, ptr::null_mut());
            libc::umask(0o022);
            Ok(BorrowedFd::borrow_raw(CONTROL))
        }
    }

    fn serve(
        &self,
        control: BorrowedFd<'_>,
        command: &[*const c_char],
        room: &mut Room,
    ) -> io::Result<()> {
        limit(Resource::Core, 0);
        limit(Resource::Nofile, OPEN_FILES);
        self.walls.raise(control)?;
        if !self.command.is_empty() {
            preset(Resource::Stack, WARM_STACK);
            rustix::process::chdir(c"/")?;
            return failure(&execute(command, &room.env)).send(control, &[]);
        }
        // SAFETY: it only sets a flag on a descriptor that we own.
        check(unsafe { libc::fcntl(CONTROL, libc::F_SETFD, libc::FD_CLOEXEC) })?;
        Report::default().send(control, &[])?;
        loop {
            let files = wire::receive(control, &mut [0])?;
            let report = self.run(&files, room).unwrap_or_else(|error| failure(&error));
            report.send(control, &[])?;
        }
    }

    fn run(&self, files: &wire::Descriptors, room: &mut Room) -> io::Result<Report> {
        let [Some(input), Some(output), Some(errors), Some(order)] = files else {
            return Err(io::Error::from_raw_os_error(libc::EMFILE));
        };
        let length = rustix::io::pread(order, &mut room.order[..], 0)?;
        let [seconds, stack, file] = parse(&room.order[..length], &mut room.words)
            .ok_or(io::Error::from_raw_os_error(libc::E2BIG))?;
        let errno = AtomicI32::new(0);
        let become_program = || -> io::Result<()> {
            rustix::stdio::dup2_stdin(input)?;
            rustix::stdio::dup2_stdout(output)?;
            rustix::stdio::dup2_stderr(errors)?;
            platform::close_from(CONTROL);
            rustix::process::chdir(&*self.work)?;
            preset(Resource::Cpu, seconds);
            preset(Resource::Stack, stack);
            limit(Resource::Fsize, file);
            Err(execute(&room.words, &room.env))
        };
        let child = platform::spawn(&mut room.stack, &mut || {
            let failed = become_program().err().and_then(|error| error.raw_os_error());
            errno.store(failed.unwrap_or(libc::EINVAL), Ordering::Relaxed);
        })?;
        Ok(Report { errno: errno.load(Ordering::Relaxed), ..reap(child)? })
    }
}

/// Points `words` at the order's words, and returns its limits.
fn parse(order: &[u8], words: &mut [*const c_char]) -> Option<[u64; 3]> {
    let (header, rest) = order.split_at_checked(HEADER)?;
    let &[seconds, stack, file, length] = header.as_chunks().0 else { return None };
    let mut rest = rest.get(..usize::try_from(u64::from_le_bytes(length)).ok()?)?;
    let mut places = words.iter_mut();
    while let Ok(word) = CStr::from_bytes_until_nul(rest) {
        *places.next()? = word.as_ptr();
        rest = rest.get(word.count_bytes() + 1..)?;
    }
    *places.next()? = ptr::null();
    Some([seconds, stack, file].map(u64::from_le_bytes))
}

/// Returns only if the program cannot be started. Both lists end in a null pointer.
fn execute(words: &[*const c_char], env: &[*const c_char]) -> io::Error {
    // A process that another thread forked while we wrote the executable holds it open briefly.
    for _ in 0..5000 {
        let path = words.first().copied().unwrap_or(ptr::null());
        // SAFETY: the lists point at NUL-terminated strings that outlive the call.
        unsafe { libc::execve(path, words.as_ptr(), env.as_ptr()) };
        if io::Error::last_os_error().raw_os_error() != Some(libc::ETXTBSY) {
            break;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    io::Error::last_os_error()
}

/// Waits for `child`, and charges it with the orphans that end before or with it.
fn reap(child: libc::pid_t) -> io::Result<Report> {
    let mut report = Report::default();
    let mut flags = 0;
    loop {
        let (mut status, mut usage) = (0, MaybeUninit::<libc::rusage>::zeroed());
        // SAFETY: both pointers are valid for writing, and zeroes are a valid `rusage`.
        let (pid, usage) = unsafe {
            (libc::wait4(-1, &mut status, flags, usage.as_mut_ptr()), usage.assume_init())
        };
        if pid <= 0 {
            report.leftovers = pid == 0;
            break;
        }
        for time in [usage.ru_utime, usage.ru_stime] {
            report.microseconds += time.tv_sec as u64 * 1_000_000 + time.tv_usec as u64;
        }
        report.peak = report.peak.max(usage.ru_maxrss as u64 * platform::PEAK_UNIT);
        if pid == child {
            (report.status, flags) = (status as u64, libc::WNOHANG);
        }
    }
    // A child's peak starts at its parent's size, and we are a copy of the whole grader.
    // SAFETY: as above.
    let own = unsafe {
        let mut usage: libc::rusage = mem::zeroed();
        check(libc::getrusage(libc::RUSAGE_SELF, &mut usage))?;
        usage.ru_maxrss as u64 * platform::PEAK_UNIT
    };
    if report.peak <= own + (4 << 20) {
        report.peak = 0;
    }
    Ok(report)
}

/// Fixes a resource limit at `value`, or as near to it as our own limit allows.
fn limit(resource: Resource, value: u64) {
    let value = Some(getrlimit(resource).maximum.map_or(value, |most| most.min(value)));
    setrlimit(resource, Rlimit { current: value, maximum: value }).ok();
}

/// Sets a limit that a program may raise, as contest programs do. The watcher still bounds it.
fn preset(resource: Resource, value: u64) {
    let maximum = getrlimit(resource).maximum;
    let current = Some(maximum.map_or(value, |most| most.min(value)));
    setrlimit(resource, Rlimit { current, maximum }).ok();
}

pub fn failure(error: &io::Error) -> Report {
    Report { errno: error.raw_os_error().unwrap_or(libc::EINVAL), ..Report::default() }
}

/// The result of a C function that returns -1 and sets `errno` when it fails.
pub fn check(result: impl Into<i64>) -> io::Result<c_int> {
    match result.into() {
        -1 => Err(io::Error::last_os_error()),
        value => Ok(value as c_int),
    }
}
