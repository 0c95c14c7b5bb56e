//! Results that are dear to compute, kept on disk under the fingerprint of what made them.
//!
//! The cache is only ever a saving: a missing, damaged or unwritable entry is computed again.
//! So is one that another build of refgrade wrote, which its successor then replaces.

use std::io::Write;
use std::path::PathBuf;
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
