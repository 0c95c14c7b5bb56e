//! Answers the system calls that the filter refers to us: new tasks, signals, enormous mappings
//! and `tmpfile`.
//!
//! `RLIMIT_NPROC` does not bind root and counts all of a user's processes, and Landlock confines
//! signals only from Linux 6.12. Each answer rests on arguments in registers, which the caller
//! cannot change while it waits.
//!
//! Until we have taken a call, a signal whose handler lacks `SA_RESTART` makes it fail with
//! `EINTR`; see seccomp_unotify(2). Threads, `posix_spawn` and `vfork` are started with signals
//! blocked, but glibc's `fork` is not, and a shell's next fork often meets the `SIGCHLD` of its
//! last. So that fork never waits here. Its child does, before it can fork in turn, in a call whose
//! failure nobody minds.

use std::ffi::c_long;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::sync::LazyLock;
use std::{io, mem};

use super::census::{census, process_group};
use super::filter::{BIRTH, SIGNALS, is_open};
use crate::run::sandbox::scratch::Scratch;
use crate::run::sandbox::server::check;
use crate::run::sandbox::watch::Demands;

/// The most threads and processes that a run may have. Pools size themselves by the cores.
pub fn most_tasks() -> usize {
    // SAFETY: `sysconf` has no preconditions.
    static CORES: LazyLock<c_long> =
        LazyLock::new(|| unsafe { libc::sysconf(libc::_SC_NPROCESSORS_ONLN) });
    usize::try_from(*CORES * 4).unwrap_or(0).max(128)
}

pub struct Gate(OwnedFd);

enum Answer {
    Proceed,
    Fail(i32),
    Return(i32),
}

impl Gate {
    pub fn new(listener: OwnedFd) -> Self {
        /// Asks the scheduler to hand over on one CPU, as for a call. Older kernels decline.
        const SYNC_WAKE_UP: u64 = 1;
        // SAFETY: the request takes its flags by value.
        unsafe {
            libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS, SYNC_WAKE_UP)
        };
        Self(listener)
    }

    /// Answers one waiting call. If its caller has died meanwhile, there is nothing to do.
    pub fn answer(&self, server: i32, scratch: &Scratch, demands: &mut Demands) -> io::Result<()> {
        // SAFETY: the kernel wants a zeroed `seccomp_notif`, and fills it.
        let call = unsafe {
            let mut call: libc::seccomp_notif = mem::zeroed();
            if libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) != 0 {
                return Ok(());
            }
            call
        };
        let number = c_long::from(call.data.nr);
        let [first, second, ..] = call.data.args;
        let answer = if number == libc::SYS_mmap {
            demands.memory = demands.memory.max(second);
            Answer::Proceed
        } else if SIGNALS.contains(&number) {
            let is_own = process_group(first as i32)? == Some(server);
            if is_own { Answer::Proceed } else { Answer::Fail(libc::ESRCH) }
        } else if is_open(number) {
            self.hand_over(call.id, &scratch.unnamed_file()?)
        } else {
            // Counting is dear, so it waits until the bound may have been reached.
            if demands.tasks >= most_tasks() {
                demands.tasks = census(server, true, false)?.tasks;
                demands.swarming = number == BIRTH && demands.tasks > most_tasks();
            }
            if demands.swarming {
                return Ok(());
            } else if demands.tasks < most_tasks() {
                demands.tasks += 1;
                Answer::Proceed
            } else if number == BIRTH {
                Answer::Proceed
            } else {
                Answer::Fail(libc::EAGAIN)
            }
        };
        let (val, error, flags) = match answer {
            Answer::Proceed => (0, 0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Answer::Fail(errno) => (0, -errno, 0),
            Answer::Return(value) => (value.into(), 0, 0),
        };
        let mut reply = libc::seccomp_notif_resp { id: call.id, val, error, flags };
        // SAFETY: the request takes a `seccomp_notif_resp`.
        unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut reply) };
        Ok(())
    }

    /// Gives `file` to the caller, as if it had opened it.
    fn hand_over(&self, id: u64, file: &impl AsRawFd) -> Answer {
        let srcfd = file.as_raw_fd() as u32;
        let gift = libc::seccomp_notif_addfd { id, flags: 0, srcfd, newfd: 0, newfd_flags: 0 };
        // SAFETY: the request takes a `seccomp_notif_addfd`.
        let given = check(unsafe {
            libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &raw const gift)
        });
        given.map_or(Answer::Fail(libc::EMFILE), Answer::Return)
    }
}

impl AsFd for Gate {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
