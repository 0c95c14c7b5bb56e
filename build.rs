//! Hashes the source, so that nothing judged or cached by one build is reused by a different one.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

fn main() -> io::Result<()> {
    // `refgrade init` embeds these folders, and cargo would not notice a file being added to them.
    for folder in ["cases", "candidates", "starter"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    let mut hasher = DefaultHasher::new();
    let parts = ["src", "Cargo.toml", "Cargo.lock"].map(Path::new);
    for part in parts.into_iter().filter(|part| part.exists()) {
        println!("cargo::rerun-if-changed={}", part.display());
        add(part, &mut hasher)?;
    }
    println!("cargo::rustc-env=REFGRADE_RULES={:016x}", hasher.finish());
    Ok(())
}

fn add(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if name.starts_with(['.', '#']) || name.ends_with('~') || name == "__pycache__" {
        return Ok(());
    }
    if !path.is_dir() {
        (path, fs::read(path)?).hash(hasher);
        return Ok(());
    }
    let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
    let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| add(entry, hasher))
}
