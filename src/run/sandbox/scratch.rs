//! A slot's only writable folder, seen from outside. Nothing here follows a link that a run made.

use std::ffi::CString;
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::fs::{AtFlags, Dir, FileType, Mode, OFlags, Stat, Timespec, Timestamps};
use rustix::fs::{fchmod, fstatvfs, futimens, mkdirat, openat, statat, unlinkat};
use rustix::io::Errno;

use super::shortage::if_there;
use super::{SCRATCH_BYTES, SCRATCH_ENTRIES};

/// The folder inside the scratch folder that a run starts in.
pub const WORK: &str = "work";
/// Deeper trees are not walked: they cost a run its slot, or count as too large.
const DEEPEST: usize = 64;

/// A path from the working folder, and the content.
pub type NamedFile = (String, Vec<u8>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Room {
    Enough,
    /// The disk cannot hold the rest of the run's quota.
    Cramped,
    /// The run holds more than its quota.
    Overdrawn,
}

pub struct Scratch {
    root: OwnedFd,
    /// Names and inodes of the mount points that lead to a toolchain under the same path.
    fixtures: Vec<(CString, u64)>,
}

impl Scratch {
    pub fn new(root: OwnedFd) -> io::Result<Self> {
        Ok(Self { fixtures: list(root.as_fd())?, root })
    }

    /// Makes a new working folder. A name that ends in `/` is an empty folder.
    pub fn fill(&self, files: &[(&str, &[u8])]) -> io::Result<()> {
        mkdirat(&self.root, WORK, Mode::RWXU)?;
        for (name, bytes) in files {
            if name.starts_with('/') || name.split('/').any(|part| part == "..") {
                return Err(io::Error::other(format!("`{name}` is outside the working folder")));
            }
            let path = format!("{WORK}/{name}");
            for (end, _) in path.match_indices('/').skip(1) {
                match mkdirat(&self.root, &path[..end], Mode::RWXU) {
                    Ok(()) | Err(Errno::EXIST) => {}
                    Err(error) => return Err(error.into()),
                }
            }
            if !name.ends_with('/') {
                let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::TRUNC | OFlags::CLOEXEC;
                fs::File::from(openat(&self.root, path, flags, Mode::RWXU)?).write_all(bytes)?;
            }
        }
        Ok(())
    }

    /// A regular file in the working folder.
    pub fn open(&self, name: &str) -> io::Result<Option<io::Take<fs::File>>> {
        let open = || -> io::Result<_> {
            let mut parts = name.split('/').filter(|part| !part.is_empty());
            let last = parts.next_back().ok_or(Errno::NOENT)?;
            let work = enter(self.root.as_fd(), WORK)?;
            let folder = parts.try_fold(work, |above, part| enter(above.as_fd(), part))?;
            let flags = OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
            let file = fs::File::from(openat(folder, last, flags, Mode::empty())?);
            if !file.metadata()?.is_file() {
                return Err(Errno::NOENT.into());
            }
            Ok(file.take(SCRATCH_BYTES))
        };
        if_there(open())
    }

    /// A new file in the folder, which no name leads to.
    pub fn unnamed_file(&self) -> io::Result<fs::File> {
        // No run can guess the name, and not every file system has `O_TMPFILE`.
        let name = format!(".{:x}", RandomState::new().hash_one(()));
        let flags = OFlags::RDWR | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
        let file = openat(&self.root, &name, flags, Mode::RUSR | Mode::WUSR)?;
        unlinkat(&self.root, &name, AtFlags::empty())?;
        Ok(file.into())
    }

    /// Whether the disk, or the user's share of it, refuses even a small file.
    pub fn is_full(&self) -> bool {
        use io::ErrorKind::{QuotaExceeded, StorageFull};
        let written = self.unnamed_file().and_then(|mut file| file.write_all(&[1; 16 << 10]));
        written.is_err_and(|error| matches!(error.kind(), StorageFull | QuotaExceeded))
    }

    /// The names of the regular files in the working folder and below it.
    pub fn names(&self) -> io::Result<Vec<String>> {
        let (mut names, mut bytes) = (Vec::new(), 0);
        walk(enter(self.root.as_fd(), WORK)?.as_fd(), "", 0, &mut |name, stat| {
            if FileType::from_raw_mode(stat.st_mode).is_file() {
                names.push(name.to_owned());
                bytes += stat.st_size as u64;
            }
            bytes <= SCRATCH_BYTES
        })?;
        names.sort();
        Ok(names)
    }

    /// Measures the folder, with `unnamed` bytes in files that are open but deleted. This is for
    /// folders whose file system does not hold them to their quota.
    pub fn room(&self, unnamed: u64) -> io::Result<Room> {
        let (mut bytes, mut entries) = (unnamed, 0);
        let walked = walk(self.root.as_fd(), "", 0, &mut |_, stat| {
            bytes += stat.st_blocks as u64 * 512;
            entries += 1;
            bytes <= SCRATCH_BYTES && entries <= SCRATCH_ENTRIES
        });
        if if_there(walked)?.is_none() {
            return Ok(Room::Overdrawn);
        }
        let disk = fstatvfs(&self.root)?;
        // A file system that has no fixed number of blocks or inodes reports none.
        let few_bytes = disk.f_blocks > 0
            && disk.f_bavail.saturating_mul(disk.f_frsize) < SCRATCH_BYTES.saturating_sub(bytes);
        let few_entries = disk.f_files > 0 && disk.f_favail < SCRATCH_ENTRIES - entries;
        Ok(if few_bytes || few_entries { Room::Cramped } else { Room::Enough })
    }

    /// Removes every trace of a run that was `given` these files, or fails.
    pub fn clear(&self, given: &[(&str, &[u8])]) -> io::Result<()> {
        fchmod(&self.root, Mode::RWXU)?;
        // Most runs add nothing, and then the working folder need not be listed.
        let emptied = || {
            let work = enter(self.root.as_fd(), WORK)?;
            let mut names = given.iter().map(|(name, _)| *name).filter(|name| !name.contains('/'));
            names.try_for_each(|name| unlinkat(&work, name, AtFlags::empty()))
        };
        if given.is_empty() || emptied().is_ok() {
            unlinkat(&self.root, WORK, AtFlags::REMOVEDIR).ok();
        }
        let (fixtures, made): (Vec<_>, Vec<_>) =
            list(self.root.as_fd())?.into_iter().partition(|entry| self.fixtures.contains(entry));
        if fixtures.len() != self.fixtures.len() {
            return Err(io::ErrorKind::NotFound.into());
        }
        made.iter().try_for_each(|(name, _)| remove(self.root.as_fd(), name, 0))?;
        let now = Timespec { tv_sec: 0, tv_nsec: rustix::fs::UTIME_NOW };
        Ok(futimens(&self.root, &Timestamps { last_access: now, last_modification: now })?)
    }
}

fn enter(above: BorrowedFd<'_>, name: impl rustix::path::Arg) -> rustix::io::Result<OwnedFd> {
    openat(above, name, OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC, Mode::empty())
}

fn list(folder: BorrowedFd<'_>) -> io::Result<Vec<(CString, u64)>> {
    let mut entries = Vec::new();
    for entry in Dir::read_from(folder)? {
        let entry = entry?;
        if ![c".", c".."].contains(&entry.file_name()) {
            entries.push((entry.file_name().to_owned(), entry.ino()));
        }
    }
    Ok(entries)
}

fn remove(above: BorrowedFd<'_>, name: &CString, depth: usize) -> io::Result<()> {
    if unlinkat(above, name, AtFlags::empty()).is_ok() {
        return Ok(());
    }
    let folder = enter(above, name)?;
    if depth < DEEPEST {
        for (inner, _) in list(folder.as_fd())? {
            remove(folder.as_fd(), &inner, depth + 1)?;
        }
    }
    Ok(unlinkat(above, name, AtFlags::REMOVEDIR)?)
}

/// Fails if `visit` returns false or a folder cannot be searched. Entries may vanish meanwhile.
fn walk(
    folder: BorrowedFd<'_>,
    path: &str,
    depth: usize,
    visit: &mut dyn FnMut(&str, &Stat) -> bool,
) -> io::Result<()> {
    for (name, _) in list(folder)? {
        let Ok(stat) = statat(folder, &name, AtFlags::SYMLINK_NOFOLLOW) else { continue };
        let path = format!("{path}{}", name.to_string_lossy());
        if depth == DEEPEST || !visit(&path, &stat) {
            return Err(io::ErrorKind::QuotaExceeded.into());
        }
        if FileType::from_raw_mode(stat.st_mode).is_dir() {
            match enter(folder, &name) {
                Ok(inner) => walk(inner.as_fd(), &(path + "/"), depth + 1, visit)?,
                Err(Errno::ACCESS) => return Err(Errno::ACCESS.into()),
                Err(error) => drop(if_there::<()>(Err(error))?),
            }
        }
    }
    Ok(())
}
