//! What a run depends on besides its program and its input: isolation, limits and toolchain.

use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use walkdir::WalkDir;

use super::Runner;
use crate::base::{Conditions, Fault, Fingerprint, Fingerprinter, cache};
use crate::run::sandbox::inherited_limits;

/// Each changes when a package manager installs a header, a library or a tool for the whole system.
pub(super) const SYSTEM_PACKAGES: [&str; 6] = [
    "/var/lib/dpkg/status",
    "/var/lib/rpm/rpmdb.sqlite",
    "/var/lib/rpm/Packages",
    "/lib/apk/db/installed",
    "/var/lib/pacman/local",
    "/etc/ld.so.cache",
];

impl Runner {
    /// The conditions of running programs in these languages. With none, nothing is probed.
    pub fn conditions<'a>(&self, languages: impl IntoIterator<Item = &'a str>) -> Conditions {
        let mut conditions = Conditions::of_this_build();
        let missing = |_| "missing".to_owned();
        for language in languages {
            let state = self.find(language).map(|toolchain| toolchain.state().to_string());
            conditions.machine.insert(language.to_owned(), state.unwrap_or_else(missing));
        }
        if !conditions.machine.is_empty() {
            let isolation = self.chosen_isolation().map(|isolation| isolation.name().to_owned());
            conditions.machine.insert("isolation".to_owned(), isolation.unwrap_or_else(missing));
            conditions.machine.insert("ulimit".to_owned(), inherited_limits());
        }
        conditions
    }

    /// The same for one language, for the keys of cached results. The cache adds our own rules.
    pub fn toolchain(&self, language: &str) -> Result<Fingerprint, Fault> {
        let start = Fingerprinter::new("conditions").field(inherited_limits());
        let start = start.field(self.find(language)?.state());
        Ok(start.field(self.chosen_isolation()?.name()).finish())
    }

    /// What a problem's own program gave earlier. Running afresh drops it, so that it does not
    /// outlive a run that fails.
    pub fn recall(&self, area: &str, key: Fingerprint) -> Option<Vec<u8>> {
        if self.afresh {
            cache::remove(area, key);
            return None;
        }
        cache::get(area, key)
    }
}

/// Adds the names, sizes and times of the files in `root`, down to `depth`.
pub(super) fn survey(print: Fingerprinter, root: &Path, depth: usize) -> Fingerprinter {
    walk(print, root, depth, |print, _, file| dated(print, file))
}

/// Stands for the names and contents of the files in `root`. They are read again only when the
/// kernel's own time of change, which no copy keeps and no tool can set, has moved for one of them.
pub(super) fn contents(root: &Path) -> Vec<u8> {
    const AREA: &str = "contents";
    const LARGEST_READ: u64 = 16 << 20;
    let start = Fingerprinter::new("contents");
    let key = start.clone().field(root.as_os_str().as_encoded_bytes()).finish();
    let stamps = walk(start.clone(), root, usize::MAX, |print, _, file| {
        dated(print, file).field(format!("{} {} {}", file.ino(), file.ctime(), file.ctime_nsec()))
    });
    let stamps = stamps.finish().0;
    if let Some(kept) = cache::get(AREA, key).as_ref().and_then(|it| it.strip_prefix(&stamps)) {
        return kept.to_vec();
    }
    let read = walk(start, root, usize::MAX, |print, path, file| {
        match (file.len() <= LARGEST_READ).then(|| fs::read(path)) {
            Some(Ok(bytes)) => print.field(bytes),
            _ => dated(print, file),
        }
    });
    let read = read.finish().0;
    cache::put(AREA, key, &[stamps, read].concat());
    read.to_vec()
}

fn dated(print: Fingerprinter, file: &Metadata) -> Fingerprinter {
    print.number(file.len()).number(file.mtime() as u64).number(file.mtime_nsec() as u64)
}

/// Where `root` lies does not count, nor does what merely using the files leaves among them.
fn walk(
    mut print: Fingerprinter,
    root: &Path,
    depth: usize,
    add_file: fn(Fingerprinter, &Path, &Metadata) -> Fingerprinter,
) -> Fingerprinter {
    let cache = cache::folder();
    print = print.field(root.file_name().unwrap_or_default().as_encoded_bytes());
    let walk = WalkDir::new(root).follow_links(true).max_depth(depth).sort_by_file_name();
    let counts = |entry: &walkdir::DirEntry| {
        let is_litter =
            ["__pycache__", ".git", ".refgrade"].iter().any(|n| entry.file_name() == *n);
        entry.depth() == 0 || !is_litter && Some(entry.path()) != cache.as_deref()
    };
    for entry in walk.into_iter().filter_entry(counts).flatten() {
        let name = entry.path().strip_prefix(root).unwrap_or(entry.path());
        print = print.field(name.as_os_str().as_encoded_bytes());
        if let Some(file) = fs::metadata(entry.path()).ok().filter(Metadata::is_file) {
            print = add_file(print, entry.path(), &file);
        }
    }
    print.field("end")
}
