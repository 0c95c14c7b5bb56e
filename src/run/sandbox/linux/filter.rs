//! The seccomp filter: system calls that are refused, ignored, or referred to the gate.
//!
//! It is assembled here because the filter crates can neither refer a call to a supervisor nor
//! give calls different answers in one program.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::*;

use super::SPAWN;
use super::rules::{confines_signals, confines_truncation};
use crate::run::sandbox::Isolation;
use crate::run::sandbox::server::check;
use crate::run::sandbox::shortage::is_ours;

const ALLOW: u32 = SECCOMP_RET_ALLOW;
/// The call does nothing, and seems to succeed.
const IGNORE: u32 = SECCOMP_RET_ERRNO;
const REFUSE: u32 = SECCOMP_RET_ERRNO | EPERM as u32;
/// The C library then falls back to an older call, whose arguments a filter can read.
const ABSENT: u32 = SECCOMP_RET_ERRNO | ENOSYS as u32;
const UNSUPPORTED: u32 = SECCOMP_RET_ERRNO | EOPNOTSUPP as u32;

/// `fchmodat2`. It and all later calls, and the x32 ones, are absent: we have not weighed them.
const FIRST_UNKNOWN: u32 = 452;
/// A request for this much memory in one piece is noted, because the kernel may refuse it.
const ENORMOUS: u32 = 1 << 31;
/// How glibc's `fork` calls `clone`.
const FORK: c_int = CLONE_CHILD_CLEARTID | CLONE_CHILD_SETTID | SIGCHLD;
/// The first call of every process and thread that glibc starts. It ignores the result.
pub const BIRTH: c_long = SYS_set_robust_list;
/// How the C library's `tmpfile` opens `/tmp`, whatever `$TMPDIR` says.
const TMPFILE: c_int = O_TMPFILE | O_RDWR | O_EXCL;
/// Stands for the server's process id, which is known only after the fork.
const SERVER: u32 = 0x7FFF_5E4F;
const LONGEST: usize = 512;
const NEW_NAMESPACE: c_int = CLONE_NEWNS
    | CLONE_NEWUSER
    | CLONE_NEWPID
    | CLONE_NEWNET
    | CLONE_NEWIPC
    | CLONE_NEWUTS
    | CLONE_NEWCGROUP;

#[rustfmt::skip]
const ALWAYS: &[(u32, &[c_long])] = &[
    // Ways into other processes.
    (REFUSE, &[SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_pidfd_getfd, SYS_kcmp,
        SYS_process_madvise, SYS_migrate_pages, SYS_move_pages, SYS_perf_event_open]),
    // Ways around the view.
    (REFUSE, &[SYS_unshare, SYS_setns, SYS_mount, SYS_umount2, SYS_pivot_root, SYS_chroot,
        SYS_open_tree, SYS_move_mount, SYS_fsopen, SYS_fspick, SYS_mount_setattr,
        SYS_name_to_handle_at, SYS_open_by_handle_at, SYS_fanotify_init, SYS_inotify_add_watch]),
    // Parts of the kernel that no answer needs. Rings would also get past this filter.
    (ABSENT, &[SYS_bpf, SYS_userfaultfd, SYS_io_uring_setup, SYS_syslog, SYS_quotactl]),
    // State that would outlast a run, or memory that it would not be charged for.
    (ABSENT, &[SYS_add_key, SYS_request_key, SYS_keyctl, SYS_shmget, SYS_shmat, SYS_shmctl,
        SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv,
        SYS_msgctl, SYS_mq_open, SYS_mq_unlink, SYS_memfd_create, SYS_memfd_secret]),
    (UNSUPPORTED, &[SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr,
        SYS_fremovexattr]),
    // These could slow the server, and with it later runs.
    (IGNORE, &[SYS_setpriority, SYS_ioprio_set, SYS_sched_setaffinity, SYS_sched_setscheduler,
        SYS_sched_setparam, SYS_sched_setattr]),
    (ABSENT, &[SYS_clone3]),
];

#[rustfmt::skip]
const WITHOUT_NAMESPACES: &[(u32, &[c_long])] = &[
    // Landlock does not govern these.
    (IGNORE, &[SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat]),
    (IGNORE, machine::METADATA),
    (REFUSE, &[SYS_socket]),
    (UNSUPPORTED, &[SYS_getxattr, SYS_lgetxattr, SYS_listxattr, SYS_llistxattr]),
    // It would fill a disk faster than the watcher could notice.
    (UNSUPPORTED, &[SYS_fallocate]),
    // Everything stays in the server's process group, so that one signal ends it all.
    (IGNORE, &[SYS_setsid, SYS_setpgid]),
    (ABSENT, &[SYS_openat2, SYS_pidfd_send_signal]),
];

/// Each takes the process or thread to signal as its first argument.
pub const SIGNALS: &[c_long] =
    &[SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];

pub fn is_open(call: c_long) -> bool {
    machine::OPENS.iter().any(|&(open, _)| open == call)
}

#[cfg(target_arch = "x86_64")]
mod machine {
    use libc::*;
    pub const AUDIT_ARCH: Option<u32> = Some(0xC000_003E);
    pub const FORKS: &[c_long] = &[SYS_fork, SYS_vfork];
    pub const METADATA: &[c_long] =
        &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
    /// Each call that opens a file, and which of its arguments holds the flags.
    pub const OPENS: &[(c_long, u32)] = &[(SYS_open, 1), (SYS_openat, 2)];
}

#[cfg(not(target_arch = "x86_64"))]
mod machine {
    use libc::*;
    pub const AUDIT_ARCH: Option<u32> =
        if cfg!(all(target_arch = "aarch64", target_endian = "little")) {
            Some(0xC000_00B7)
        } else {
            None
        };
    pub const FORKS: &[c_long] = &[];
    pub const METADATA: &[c_long] = &[];
    pub const OPENS: &[(c_long, u32)] = &[(SYS_openat, 2)];
}

/// With a gate, and without: some containers already use the one listener that a process may have.
pub struct Filter {
    gated: Vec<sock_filter>,
    ungated: Vec<sock_filter>,
}

impl Filter {
    pub fn new(isolation: Isolation) -> io::Result<Self> {
        let arch =
            machine::AUDIT_ARCH.ok_or_else(|| io::Error::other("it needs x86-64 or AArch64"))?;
        Ok(Self {
            gated: assemble(arch, isolation, true),
            ungated: assemble(arch, isolation, false),
        })
    }

    /// Returns the gate's descriptor, if there can be one. It does not allocate.
    pub fn install(&self) -> io::Result<Option<OwnedFd>> {
        let server = rustix::process::getpid().as_raw_pid() as u32;
        let load = |code: &[sock_filter], flags: c_ulong| {
            let mut room = [answer(ABSENT); LONGEST];
            let copy = room.get_mut(..code.len()).ok_or(io::Error::from_raw_os_error(E2BIG))?;
            for (place, &line) in copy.iter_mut().zip(code) {
                *place = sock_filter { k: if line.k == SERVER { server } else { line.k }, ..line };
            }
            let program = sock_fprog { len: copy.len() as u16, filter: copy.as_mut_ptr() };
            // SAFETY: the kernel only reads the program, which has the length that we give.
            check(unsafe {
                syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &raw const program)
            })
        };
        let listen = SECCOMP_FILTER_FLAG_NEW_LISTENER;
        let patient = listen | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;
        match load(&self.gated, patient).or_else(|_| load(&self.gated, listen)) {
            // SAFETY: the kernel has just opened this descriptor for us.
            Ok(listener) => Ok(Some(unsafe { OwnedFd::from_raw_fd(listener) })),
            Err(error) if is_ours(&error) => Err(error),
            Err(_) => load(&self.ungated, 0).map(|_| None),
        }
    }
}

fn assemble(arch: u32, isolation: Isolation, gated: bool) -> Vec<sock_filter> {
    /// `FIOSETOWN` and `SIOCSPGRP` direct signals; `FS_IOC_SETFLAGS` and `FS_IOC_FSSETXATTR`
    /// change a file that is open only for reading.
    const IOCTLS: [u32; 4] = [0x8901, 0x8902, 0x4008_6602, 0x401C_5820];
    const F_SETOWN_EX: u32 = 15;
    let ask = |otherwise| if gated { SECCOMP_RET_USER_NOTIF } else { otherwise };
    let mut code = vec![load(4), jump(BPF_JEQ, arch, 1, 0), answer(ABSENT), load(0)];
    code.extend(when(BPF_JGE, FIRST_UNKNOWN, ABSENT));
    let mut on = |call: c_long, body: &[&[sock_filter]], otherwise: u32| {
        let body = body.concat();
        code.push(jump(BPF_JEQ, call as u32, 0, body.len() as u8 + 1));
        code.extend(body.into_iter().chain([answer(otherwise)]));
    };
    let any_of = |values: &[u32], action| -> Vec<_> {
        values.iter().flat_map(|&value| when(BPF_JEQ, value, action)).collect()
    };

    // Runtimes reserve far more than they use, but not as writable memory.
    let writable = [low(2), jump(BPF_JSET, PROT_WRITE as u32, 1, 0), answer(ALLOW)];
    let over_32_bits = when(BPF_JGE, 1, ask(ALLOW));
    let enormous = when(BPF_JGE, ENORMOUS, ask(ALLOW));
    on(SYS_mmap, &[&writable, &[high(1)], &over_32_bits, &[low(1)], &enormous], ALLOW);
    // The C library's `fork` is not made to wait: its child is. See `gate.rs`.
    let fork = when(BPF_JEQ, FORK as u32, ALLOW);
    let spawn = when(BPF_JEQ, SPAWN as u32, ALLOW);
    let escape = when(BPF_JSET, NEW_NAMESPACE as u32, REFUSE);
    on(SYS_clone, &[&[low(0)], &escape, &fork, &spawn], ask(ALLOW));
    on(BIRTH, &[], ask(ALLOW));
    on(SYS_prlimit64, &[&[low(0)], &when(BPF_JEQ, 0, ALLOW)], REFUSE);
    on(SYS_fcntl, &[&[low(1)], &any_of(&[F_SETOWN as u32, F_SETOWN_EX], REFUSE)], ALLOW);
    on(SYS_ioctl, &[&[low(1)], &any_of(&IOCTLS, REFUSE)], ALLOW);
    let mut groups = ALWAYS.to_vec();
    groups.push((ask(ALLOW), machine::FORKS));
    if isolation == Isolation::Namespaces {
        // Other families, such as vsock, are not confined to the network namespace.
        let confined = [AF_UNIX, AF_INET, AF_INET6].map(|family| family as u32);
        on(SYS_socket, &[&[low(0)], &any_of(&confined, ALLOW)], REFUSE);
    } else {
        // One of a pair of datagram sockets could still send to any address.
        let connected = [SOCK_STREAM, SOCK_SEQPACKET].map(|kind| kind as u32);
        on(SYS_socketpair, &[&[low(1), mask(0xF)], &any_of(&connected, ALLOW)], REFUSE);
        for &(call, flags) in machine::OPENS {
            let unwritten = any_of(&[O_TRUNC as u32, (O_TRUNC | O_ACCMODE) as u32], REFUSE);
            let tmpfile = when(BPF_JEQ, TMPFILE as u32, ask(ALLOW));
            let access = [mask((O_TRUNC | O_ACCMODE) as u32)];
            on(call, &[&[low(flags)], &tmpfile, &access, &unwritten], ALLOW);
        }
        groups.extend(WITHOUT_NAMESPACES);
        if !confines_truncation() {
            groups.push((REFUSE, &[SYS_truncate]));
        }
        let others = if confines_signals() { ALLOW } else { ask(REFUSE) };
        let (ours, group) = (any_of(&[0, SERVER], REFUSE), when(BPF_JSET, 1 << 31, REFUSE));
        SIGNALS.iter().for_each(|&call| on(call, &[&[low(0)], &ours, &group], others));
    }
    for (action, calls) in groups {
        calls.iter().for_each(|&call| on(call, &[], action));
    }
    code.push(answer(ALLOW));
    code
}

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

/// Loads 32 bits of `seccomp_data`: the call's number is at 0, and the architecture at 4.
fn load(offset: u32) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn low(argument: u32) -> sock_filter {
    load(16 + 8 * argument)
}

fn high(argument: u32) -> sock_filter {
    load(20 + 8 * argument)
}

fn mask(bits: u32) -> sock_filter {
    statement(BPF_ALU | BPF_AND | BPF_K, bits)
}

fn answer(action: u32) -> sock_filter {
    statement(BPF_RET | BPF_K, action)
}

/// Skips `jt` instructions if the test holds, and `jf` if it does not.
fn jump(test: u32, value: u32, jt: u8, jf: u8) -> sock_filter {
    sock_filter { jt, jf, ..statement(BPF_JMP | test | BPF_K, value) }
}

fn when(test: u32, value: u32, action: u32) -> [sock_filter; 2] {
    [jump(test, value, 0, 1), answer(action)]
}
