//! The Landlock rules: read the view, write the scratch folder, and nothing else.

use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr,
    RulesetCreatedAttr, Scope,
};
use rustix::fs::{Mode, OFlags};

use super::mounts::DEVICES;
use crate::run::sandbox::View;
use crate::run::sandbox::shortage::if_there;

/// The rest of `/proc` would show the command lines of the user's other processes.
const MACHINE: [&str; 3] = ["/proc/cpuinfo", "/proc/meminfo", "/proc/stat"];
/// Whatever an older kernel lacks of this version, the seccomp filter makes up for.
const VERSION: ABI = ABI::V6;

/// Whether the rules keep signals inside the sandbox, as they do from Linux 6.12.
pub fn confines_signals() -> bool {
    strict().scope(Scope::Signal).is_ok()
}

/// Whether they govern `truncate`, as they do from Linux 6.2.
pub fn confines_truncation() -> bool {
    strict().handle_access(AccessFs::Truncate).is_ok()
}

fn strict() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

pub fn ruleset(view: &View, scratch: &Path) -> io::Result<OwnedFd> {
    let read = AccessFs::from_read(VERSION);
    let write = AccessFs::from_all(VERSION) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
    let device = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::IoctlDev;
    let readable = view.roots().map(PathBuf::as_path).chain(MACHINE.map(Path::new));
    let devices = DEVICES.map(|path| (Path::new(path), device));
    let mut rules = Ruleset::default()
        .handle_access(AccessFs::from_all(VERSION))
        .and_then(|rules| rules.scope(Scope::from_all(VERSION))?.create())
        .map_err(io::Error::other)?;
    for (path, mut access) in
        readable.map(|path| (path, read)).chain(devices).chain([(scratch, write)])
    {
        let opened = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty());
        let Some(file) = if_there(opened)? else { continue };
        if !path.is_dir() {
            access &= AccessFs::from_file(VERSION);
        }
        rules = rules.add_rule(PathBeneath::new(file, access)).map_err(io::Error::other)?;
    }
    Option::from(rules).ok_or_else(|| io::Error::other("the kernel does not offer it"))
}
