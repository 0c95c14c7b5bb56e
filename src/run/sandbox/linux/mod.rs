//! Everything that needs Linux. `portable.rs` has the same interface.

mod census;
mod filter;
mod gate;
mod mounts;
mod rules;
mod walls;

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io;
use std::os::fd::RawFd;

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::net::{RecvFlags, SendFlags};

use super::server::check;

pub use census::{census, deleted_size, memory_kills, shared_size};
pub use gate::{Gate, most_tasks};
pub use walls::Walls;

pub const SEND: SendFlags = SendFlags::NOSIGNAL;
pub const RECEIVE: RecvFlags = RecvFlags::CMSG_CLOEXEC;
/// Bytes in a unit of `ru_maxrss`.
pub const PEAK_UNIT: u64 = 1024;
/// Where the scratch folder is, in a mount namespace.
pub const SCRATCH: &str = "/tmp";
/// How [`spawn`] calls `clone`. The idle `CLONE_CHILD_SETTID` tells the filter that it need not wait.
const SPAWN: c_int = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_CHILD_SETTID | libc::SIGCHLD;

/// Runs `start` in a child that borrows our memory until it executes a program or `start` returns.
/// Unlike a fork, this costs the same however large the grader is.
pub fn spawn(stack: &mut [u8], mut start: &mut dyn FnMut()) -> io::Result<libc::pid_t> {
    extern "C" fn enter(start: *mut c_void) -> c_int {
        // SAFETY: `spawn` passes its `start`, and is suspended for as long as we use it.
        unsafe { (*start.cast::<&mut dyn FnMut()>())() };
        127
    }
    let top = stack.as_mut_ptr_range().end.map_addr(|address| address & !15);
    let none = std::ptr::null_mut::<c_void>();
    // SAFETY: the child has a stack to itself, and the server has no other thread and no signal
    // handler that could touch the memory they share. The kernel stores no id at a null address.
    check(unsafe {
        libc::clone(enter, top.cast(), SPAWN, (&raw mut start).cast(), none, none, none)
    })
}

pub fn close_from(first: RawFd) {
    // SAFETY: only a forked child calls this, which uses none of these descriptors again.
    unsafe {
        if libc::syscall(libc::SYS_close_range, first, u32::MAX, 0) != 0 {
            for descriptor in first..libc::getdtablesize().min(1 << 20) {
                libc::close(descriptor);
            }
        }
    }
}

pub fn anonymous_file() -> io::Result<File> {
    Ok(memfd_create(c"stream", MemfdFlags::CLOEXEC)?.into())
}

/// A static binary must not load the machine's name services, which are built for another C library.
/// Call it before any thread starts.
pub fn keep_lookups_built_in() {
    #[cfg(target_env = "gnu")]
    {
        use std::ffi::c_char;
        unsafe extern "C" {
            fn __nss_configure_lookup(database: *const c_char, services: *const c_char) -> c_int;
        }
        // SAFETY: glibc declares this in <nss.h>, the strings end in NUL, and no lookup is under way.
        unsafe {
            // The address of the dynamic loader.
            if libc::getauxval(libc::AT_BASE) == 0 {
                __nss_configure_lookup(c"hosts".as_ptr(), c"files dns".as_ptr());
                __nss_configure_lookup(c"passwd".as_ptr(), c"files".as_ptr());
            }
        }
    }
}

/// After one flood of output, glibc would keep blocks of that size in the heap of every thread.
pub fn give_back_large_blocks() {
    #[cfg(target_env = "gnu")]
    // SAFETY: it only sets numbers in the allocator, and is called before any thread starts.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 << 20);
    }
}
