//! What a run depends on besides its program and its input: the isolation and the toolchain.

use std::path::Path;

use walkdir::WalkDir;

use super::Runner;
use crate::base::{Conditions, Fault, Fingerprint, Fingerprinter, cache};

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
            let isolation = self.chosen_isolation().map(|isolation| isolation.to_string());
            conditions.machine.insert("isolation".to_owned(), isolation.unwrap_or_else(missing));
        }
        conditions
    }

    /// The same for one language, for the keys of cached results. The cache adds our own rules.
    pub fn toolchain(&self, language: &str) -> Result<Fingerprint, Fault> {
        let start = Fingerprinter::new("conditions").field(self.find(language)?.state());
        Ok(start.field(self.chosen_isolation()?.to_string()).finish())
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

/// Adds the names, sizes and times of the files in `root`, down to `depth`. Where `root` lies does
/// not count, nor does what merely using the files leaves among them.
pub(super) fn survey(mut print: Fingerprinter, root: &Path, depth: usize) -> Fingerprinter {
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
        if let Some(file) = entry.metadata().ok().filter(|file| file.is_file()) {
            let changed = file.modified().ok().and_then(|time| {
                Some(time.duration_since(std::time::UNIX_EPOCH).ok()?.as_nanos().to_le_bytes())
            });
            print = print.number(file.len()).optional(changed);
        }
    }
    print.field("end")
}
