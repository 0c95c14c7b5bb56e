//! The steps that turn a fork into a sandbox. They are listed before the fork and taken after it.

use std::ffi::{CStr, CString};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::{fmt, io};

use rustix::fs::{Mode, OFlags};
use rustix::mount::{MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::process::{DumpableBehavior, getegid, geteuid};
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::filter::Filter;
use super::{mounts, rules};
use crate::run::sandbox::server::{WALLS, check, failure};
use crate::run::sandbox::wire::Report;
use crate::run::sandbox::{Isolation, View};

const NAMESPACES: i32 = libc::CLONE_NEWNS
    | libc::CLONE_NEWPID
    | libc::CLONE_NEWNET
    | libc::CLONE_NEWIPC
    | libc::CLONE_NEWUTS;

pub enum Step {
    Write(&'static CStr, String),
    /// Keeps our mounts from reaching the machine's.
    Detach,
    Tmpfs(CString, CString),
    /// Makes the first folder the root, and moves the old root to the second.
    Pivot(CString, CString),
    Folder(CString),
    File(CString),
    Link {
        path: CString,
        target: CString,
    },
    Bind {
        source: CString,
        path: CString,
    },
    Proc,
    Unmount(CString),
    /// Makes every mount read-only, except the scratch folder's own.
    Seal(CString),
    Landlock,
    Disarm,
    Filter(Filter),
}

/// What the steps open for the slot: its scratch folder if only they can, then its gate.
type Opened = [Option<OwnedFd>; 2];

pub struct Walls {
    namespaces: i32,
    ruleset: Option<OwnedFd>,
    steps: Vec<Step>,
}

impl Walls {
    pub fn prepare(isolation: Isolation, view: &View, scratch: &Path) -> io::Result<Self> {
        let mut walls = Self { namespaces: 0, ruleset: None, steps: Vec::new() };
        match isolation {
            Isolation::None => return Ok(walls),
            Isolation::Landlock => walls.ruleset = Some(rules::ruleset(view, scratch)?),
            Isolation::Namespaces => {
                walls.namespaces = NAMESPACES;
                // Root needs no user namespace, and in one could not reach other users' toolchains.
                if !rustix::thread::capabilities(None)?.effective.contains(CapabilitySet::SYS_ADMIN)
                {
                    walls.namespaces |= libc::CLONE_NEWUSER;
                    let map = |id: u32| format!("1000 {id} 1");
                    walls.steps.extend([
                        Step::Write(c"/proc/self/setgroups", "deny".into()),
                        Step::Write(c"/proc/self/uid_map", map(geteuid().as_raw())),
                        Step::Write(c"/proc/self/gid_map", map(getegid().as_raw())),
                    ]);
                }
                walls.steps.extend(mounts::steps(view)?);
            }
        }
        walls.steps.push(Step::Disarm);
        walls.steps.extend(walls.ruleset.is_some().then_some(Step::Landlock));
        walls.steps.push(Step::Filter(Filter::new(isolation)?));
        Ok(walls)
    }

    /// A descriptor that [`Self::raise`] expects to find at [`WALLS`].
    pub fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        self.ruleset.as_ref().map(AsFd::as_fd)
    }

    /// Forks into the new namespaces, if there are any.
    ///
    /// # Safety
    /// The child may make only async-signal-safe calls, and not the C library's `fork`.
    pub unsafe fn fork(&self) -> io::Result<libc::pid_t> {
        let (flags, none) = (libc::c_long::from(self.namespaces | libc::SIGCHLD), 0_usize);
        // SAFETY: without a stack or shared memory, `clone` is `fork`; the rest is the caller's.
        check(unsafe { libc::syscall(libc::SYS_clone, flags, none, none, none, none) })
    }

    /// Takes the steps, and reports what they opened or which one failed.
    pub fn raise(&self, control: BorrowedFd<'_>) -> io::Result<()> {
        // Should the machine run out of memory, the kernel ends our runs before anything else.
        write(c"/proc/self/oom_score_adj", b"1000").ok();
        rustix::process::set_child_subreaper(Some(rustix::process::getpid())).ok();
        let mut opened = Opened::default();
        for (status, step) in (0..).zip(&self.steps) {
            if let Err(error) = step.take(&mut opened) {
                Report { status, ..failure(&error) }.send(control, &[])?;
                return Err(error);
            }
        }
        let ready = Report::default();
        match &opened {
            [Some(scratch), Some(gate)] => ready.send(control, &[scratch.as_fd(), gate.as_fd()]),
            [Some(only), None] | [None, Some(only)] => ready.send(control, &[only.as_fd()]),
            [None, None] => ready.send(control, &[]),
        }
    }

    /// What the step with this number does, to follow "cannot".
    pub fn step(&self, number: u64) -> String {
        self.steps.get(number as usize).map(Step::to_string).unwrap_or_default()
    }
}

impl Step {
    fn take(&self, [scratch, gate]: &mut Opened) -> io::Result<()> {
        use rustix::{fs, mount, process, thread};
        let inert = MountFlags::NOSUID | MountFlags::NODEV;
        match self {
            Self::Write(path, text) => write(path, text.as_bytes())?,
            Self::Detach => {
                mount::mount_change(
                    c"/",
                    MountPropagationFlags::PRIVATE | MountPropagationFlags::REC,
                )?;
            }
            Self::Tmpfs(path, options) => {
                mount::mount(c"tmpfs", &**path, c"tmpfs", inert, &**options)?
            }
            Self::Pivot(new, old) => {
                process::pivot_root(&**new, &**old)?;
                process::chdir(c"/")?;
            }
            Self::Folder(path) => fs::mkdir(&**path, Mode::from_raw_mode(0o755))?,
            Self::File(path) => drop(fs::open(&**path, OFlags::CREATE, Mode::RUSR)?),
            Self::Link { path, target } => fs::symlink(&**target, &**path)?,
            Self::Bind { source, path } => mount::mount_bind_recursive(&**source, &**path)?,
            // It hides the server too when that is a copy of us, with our command line.
            Self::Proc => {
                mount::mount(
                    c"proc",
                    c"/proc",
                    c"proc",
                    inert | MountFlags::NOEXEC,
                    c"hidepid=ptraceable",
                )?;
            }
            Self::Unmount(path) => {
                mount::unmount(&**path, UnmountFlags::DETACH)?;
                fs::rmdir(&**path)?;
            }
            Self::Seal(writable) => {
                let sealed = libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID;
                set_attributes(c"/", libc::AT_RECURSIVE, sealed, 0)?;
                set_attributes(writable, 0, 0, libc::MOUNT_ATTR_RDONLY)?;
                *scratch = Some(fs::open(&**writable, OFlags::DIRECTORY, Mode::empty())?);
            }
            Self::Landlock => {
                // SAFETY: the call takes a descriptor and flags, and no pointer.
                check(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, WALLS, 0) })?;
            }
            Self::Disarm => {
                // With no new privileges, not even root regains capabilities by executing a file.
                thread::set_no_new_privs(true)?;
                let none = CapabilitySet::empty();
                let sets = CapabilitySets { effective: none, permitted: none, inheritable: none };
                thread::set_capabilities(None, sets)?;
                // Until it executes something, this process holds a copy of the expected answers.
                process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
            }
            Self::Filter(filter) => *gate = filter.install()?,
        }
        Ok(())
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (verb, object): (&str, &CStr) = match self {
            Self::Write(path, _) => ("write", path),
            Self::Detach => ("change", c"mounts"),
            Self::Tmpfs(path, _) | Self::Bind { path, .. } => ("mount", path),
            Self::Pivot(..) => ("change", c"the root folder"),
            Self::Folder(path) | Self::File(path) | Self::Link { path, .. } => ("make", path),
            Self::Proc => ("mount", c"/proc"),
            Self::Unmount(path) => ("unmount", path),
            Self::Seal(_) => ("make", c"mounts read-only"),
            Self::Landlock => ("apply", c"Landlock rules"),
            Self::Disarm => ("drop", c"privileges"),
            Self::Filter(_) => ("install", c"a seccomp filter"),
        };
        write!(f, "{verb} {}", object.to_string_lossy())
    }
}

fn write(path: &CStr, bytes: &[u8]) -> io::Result<()> {
    rustix::io::write(rustix::fs::open(path, OFlags::WRONLY, Mode::empty())?, bytes)?;
    Ok(())
}

fn set_attributes(path: &CStr, flags: i32, attr_set: u64, attr_clr: u64) -> io::Result<()> {
    let change = libc::mount_attr { attr_set, attr_clr, propagation: 0, userns_fd: 0 };
    let size = size_of_val(&change);
    // SAFETY: the path ends in NUL, and `change` has the size that we give.
    check(unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            path.as_ptr(),
            flags,
            &raw const change,
            size,
        )
    })?;
    Ok(())
}
