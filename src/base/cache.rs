//! Results that are dear to compute, kept on disk under the fingerprint of what made them.
//!
//! The cache is only ever a saving: a missing, damaged or unwritable entry is computed again.
//! So is one that another build of refgrade wrote, which its successor then replaces.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::conditions::RULES;
use super::{Fingerprint, Fingerprinter};

/// `$REFGRADE_CACHE`, or `refgrade` in the user's cache folder.
pub fn folder() -> Option<PathBuf> {
    let named = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    named("REFGRADE_CACHE").or_else(|| {
        let caches = named("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")))?;
        Some(caches.join("refgrade"))
    })
}

fn checksum(key: Fingerprint, bytes: &[u8]) -> Fingerprint {
    Fingerprinter::new("cache entry").field(RULES).field(key).field(bytes).finish()
}

/// The bytes stored under `key`, if they are there and whole.
pub fn get(area: &str, key: Fingerprint) -> Option<Vec<u8>> {
    let mut bytes = fs::read(folder()?.join(area).join(key.to_string())).ok()?;
    let stored = bytes.split_off(bytes.len().checked_sub(size_of::<Fingerprint>())?);
    (stored == checksum(key, &bytes).0).then_some(bytes)
}

pub fn remove(area: &str, key: Fingerprint) {
    folder().and_then(|root| fs::remove_file(root.join(area).join(key.to_string())).ok());
}

/// Stores `bytes` in one step, so that other processes see all of them or nothing.
pub fn put(area: &str, key: Fingerprint, bytes: &[u8]) {
    let Some(folder) = folder().map(|root| root.join(area)) else { return };
    let store = || -> std::io::Result<()> {
        fs::create_dir_all(&folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&folder)?;
        file.write_all(bytes)?;
        file.write_all(&checksum(key, bytes).0)?;
        file.persist(folder.join(key.to_string()))?;
        Ok(())
    };
    store().ok();
}

/// The least room that a file takes.
pub const BLOCK: u64 = 4096;

/// Removes the oldest files and folders in `folder`, until the rest hold at most `most` bytes.
pub fn trim(folder: &Path, most: u64) {
    let size = |path: &Path| -> u64 {
        let files = walkdir::WalkDir::new(path).into_iter().flatten();
        files.filter_map(|file| Some(file.metadata().ok()?.len().max(BLOCK))).sum()
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut entries: Vec<_> = entries
        .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
        .collect();
    entries.sort();
    let mut kept = 0;
    for (_, path) in entries.into_iter().rev() {
        kept += size(&path);
        if kept > most {
            fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, SystemTime};

    use super::*;

    #[test]
    fn the_oldest_entries_go_first() {
        let folder = tempfile::tempdir().unwrap();
        for (name, age) in [("new", 1), ("old", 3), ("middle", 2)] {
            let file = fs::File::create(folder.path().join(name)).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(age * 60)).unwrap();
        }
        trim(folder.path(), 2 * BLOCK);
        let left = ["new", "middle", "old"].map(|name| folder.path().join(name).exists());
        assert_eq!(left, [true, true, false]);
    }
}
