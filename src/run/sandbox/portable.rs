//! What stands in for `linux/` on other systems: limits, and no isolation.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd, RawFd};
use std::path::Path;

use rustix::net::{RecvFlags, SendFlags};

use super::scratch::Scratch;
use super::server::check;
use super::watch::{Requests, Usage};
use super::wire::Report;
use super::{Isolation, View};

pub const SEND: SendFlags = SendFlags::empty();
pub const RECEIVE: RecvFlags = RecvFlags::empty();
pub const PEAK_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
pub const SCRATCH: &str = "/tmp";

pub struct Walls;

impl Walls {
    pub fn prepare(isolation: Isolation, _view: &View, _scratch: &Path) -> io::Result<Self> {
        match isolation {
            Isolation::None => Ok(Self),
            _ => Err(io::Error::other("it needs Linux")),
        }
    }

    pub fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        None
    }

    /// # Safety
    /// The child may make only async-signal-safe calls.
    pub unsafe fn fork(&self) -> io::Result<libc::pid_t> {
        // SAFETY: the caller's promise.
        check(unsafe { libc::fork() })
    }

    pub fn raise(&self, control: BorrowedFd<'_>) -> io::Result<()> {
        Report::default().send(control, &[])
    }

    pub fn step(&self, _number: u64) -> String {
        "start a process".into()
    }
}

/// No server sends one here.
pub struct Gate(OwnedFd);

impl Gate {
    pub fn new(listener: OwnedFd) -> Self {
        Self(listener)
    }

    pub fn answer(
        &self,
        _server: i32,
        _scratch: &Scratch,
        _demands: &mut Requests,
    ) -> io::Result<()> {
        Ok(())
    }
}

impl AsFd for Gate {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

/// Runs `start` in a child, which ends if it returns.
pub fn spawn(_stack: &mut [u8], start: &mut dyn FnMut()) -> io::Result<libc::pid_t> {
    // SAFETY: the server has one thread, and the child never returns from here.
    unsafe {
        let child = check(libc::fork())?;
        if child == 0 {
            start();
            libc::_exit(127);
        }
        Ok(child)
    }
}

pub fn close_from(first: RawFd) {
    // SAFETY: only a forked child calls this, which uses none of these descriptors again.
    unsafe {
        for descriptor in first..libc::getdtablesize().min(1 << 16) {
            libc::close(descriptor);
        }
    }
}

pub fn keep_lookups_built_in() {}

pub fn give_back_large_blocks() {}

pub fn anonymous_file() -> io::Result<File> {
    tempfile::tempfile()
}

/// Nothing is known of a run until it ends, so it seems to sleep throughout.
pub fn census(_server: i32, _warm: bool, _resident: bool) -> io::Result<Usage> {
    Ok(Usage::default())
}

pub fn shared_size(_census: &Usage) -> io::Result<u64> {
    Ok(0)
}

pub fn deleted_size(_census: &Usage) -> io::Result<u64> {
    Ok(0)
}

pub fn memory_kills() -> io::Result<u64> {
    Ok(0)
}

pub fn most_tasks() -> usize {
    0
}
