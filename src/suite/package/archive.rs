//! A package that comes as a ZIP archive.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use crate::base::{Fault, Fingerprinter, cache};
use crate::input;

const MOST_BYTES: u128 = 8 << 30;

pub fn is_archive(path: &Path) -> bool {
    ["zip", "kpp"].contains(&input::extension(path).as_str())
}

/// Unpacks it into the cache, once, and gives a folder that bears the archive's name.
pub fn unpack(path: &Path) -> Result<PathBuf, Fault> {
    let bytes = super::read(path)?;
    let name = path.file_stem().unwrap_or_default();
    let key = Fingerprinter::new("package").field(name.as_encoded_bytes()).field(&bytes).finish();
    let area = cache::folder().ok_or_else(|| {
        Fault::in_file(path, "there is no cache to unpack it into").remedy("set REFGRADE_CACHE")
    })?;
    let area = area.join("packages");
    let folder = area.join(key.to_string());
    let extract = || -> zip::result::ZipResult<()> {
        let mut archive = zip::ZipArchive::new(Cursor::new(&bytes))?;
        if archive.decompressed_size().is_some_and(|size| size > MOST_BYTES) {
            return Err(std::io::Error::other("it holds more than 8 GiB").into());
        }
        std::fs::create_dir_all(&area)?;
        let scratch = tempfile::tempdir_in(&area)?;
        archive.extract(scratch.path().join(name))?;
        // Another process may have got there first.
        std::fs::rename(scratch.path(), &folder)
            .or_else(|error| if folder.is_dir() { Ok(()) } else { Err(error.into()) })
    };
    if !folder.is_dir() {
        extract().map_err(|error| Fault::in_file(path, format!("cannot unpack it: {error}")))?;
    }
    Ok(folder.join(name))
}
