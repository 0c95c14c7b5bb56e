//! Writes a file beside its place and then renames it, so that it is there whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// Names of what the process already has open, which only writing can reach.
const OPEN_ALREADY: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];

/// A file that is being written. Dropped before `finish`, it leaves everything as it was.
pub struct Draft {
    pub file: BufWriter<File>,
    /// Where it is and where it belongs. `None` for a pipe or a device, which is written directly.
    places: Option<(TempPath, PathBuf)>,
}

impl Draft {
    /// To take the place and the permissions of any file at `path`, or that it links to.
    pub fn replacing(path: &Path) -> io::Result<Self> {
        let earlier = fs::metadata(path).ok();
        if earlier.as_ref().is_some_and(|earlier| !earlier.is_file())
            || OPEN_ALREADY.iter().any(|name| path.starts_with(name))
        {
            let file = File::options().append(true).open(path)?;
            return Ok(Self { file: BufWriter::new(file), places: None });
        }
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let (file, beside) = beside(&target)?.into_parts();
        if let Some(earlier) = earlier {
            // Not every file system has permissions.
            file.set_permissions(earlier.permissions()).ok();
        }
        Ok(Self { file: BufWriter::new(file), places: Some((beside, target)) })
    }

    pub fn finish(self) -> io::Result<()> {
        let file = self.file.into_inner()?;
        let Some((beside, target)) = self.places else { return Ok(()) };
        file.sync_all()?;
        Ok(beside.persist(target)?)
    }
}

pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = Draft::replacing(path)?;
    draft.file.write_all(bytes)?;
    draft.finish()
}

/// Fails with `AlreadyExists` where there is a file.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let (mut file, beside) = beside(path)?.into_parts();
    file.write_all(bytes)?;
    file.sync_all()?;
    Ok(beside.persist_noclobber(path)?)
}

/// Hidden, so that readers pass over what a kill leaves. It has the usual mode, not a private one.
fn beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    tempfile::Builder::new().prefix(".saving-").make_in(folder, |name| File::create_new(name))
}
