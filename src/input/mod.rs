//! Files as people really save them: encodings, compression, YAML, JSON Lines, tables and dates.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

use crate::base::Fault;

pub mod date;
pub mod delimited;
pub mod encoding;
pub mod json;
mod lines;
pub mod parquet;
pub mod source;
pub mod spool;
#[cfg(test)]
pub mod tests;
pub mod workbook;
pub mod yaml;

pub use date::parse_date;
pub use lines::Lines;

pub const MIB: usize = 1 << 20;

/// The most that is held of a file that is read whole, after decompression.
pub const MAX_FILE: usize = 256 * MIB;

/// The most that one JSON object may take in a file that is streamed: it may hold a task's tests.
pub const MAX_ROW: usize = 512 * MIB;

/// A whole file as text: gunzipped, decoded, without a byte-order mark, with `\n` line ends.
pub fn read_text(path: &Path) -> Result<String, Fault> {
    read_text_within(path, MAX_FILE)
}

/// As [`read_text`], for a kind of file that has a lower limit.
pub fn read_text_within(path: &Path, limit: usize) -> Result<String, Fault> {
    encoding::to_text(path, read_within(path, open(path)?, limit)?)
}

/// The same clean-up for bytes already read, which need not be text: then they are not decoded.
pub fn clean_bytes(path: &Path, bytes: Vec<u8>) -> Vec<u8> {
    let stream = encoding::stream(path, &bytes[..]).ok();
    let plain = stream.and_then(|stream| read_within(path, stream, MAX_FILE).ok());
    let plain = plain.filter(|plain| !plain.contains(&0));
    let text = plain.as_deref().and_then(encoding::decode);
    if text.is_none() {
        encoding::warn(&encoding::not_text(path).to_string());
    }
    // What is UTF-8 already may be large, and is not copied.
    let converted = if let Some(Cow::Owned(text)) = text { Some(text.into()) } else { None };
    converted.or(plain).map_or(bytes, encoding::unix_line_ends)
}

/// A file's bytes as [`encoding::stream`] gives them.
pub fn open(path: &Path) -> Result<Box<dyn BufRead>, Fault> {
    let stream = File::open(path).and_then(|file| encoding::stream(path, file));
    stream.map_err(|error| unreadable(path, &error))
}

/// All that `reader` holds, unless that is more than `limit` bytes.
pub fn read_within(path: &Path, reader: impl Read, limit: usize) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    let mut reader = reader.take(limit as u64 + 1);
    reader.read_to_end(&mut bytes).map_err(|error| unreadable(path, &error))?;
    if bytes.len() > limit { Err(too_large(path, limit)) } else { Ok(bytes) }
}

fn too_large(path: &Path, limit: usize) -> Fault {
    Fault::in_file(path, format!("the file is larger than the limit of {} MiB", limit / MIB))
        .remedy("split it; JSON Lines, a JSON array of rows and Parquet may have any size")
}

/// Says in plain words why a file could not be read.
pub fn unreadable(path: &Path, error: &io::Error) -> Fault {
    let fault = |cause: &str, remedy: &str| Fault::in_file(path, cause).remedy(remedy);
    match error.kind() {
        io::ErrorKind::NotFound => fault("no such file or folder", "check the path"),
        io::ErrorKind::PermissionDenied => fault("permission denied", "make it readable"),
        io::ErrorKind::IsADirectory => fault("this is a folder", "name a file"),
        io::ErrorKind::UnexpectedEof | io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => {
            fault(&format!("the file is damaged or cut short ({error})"), "copy it again")
        }
        _ => Fault::in_file(path, format!("cannot be read: {error}")),
    }
}

/// The file's name without a final `.gz`, as its stem and its extension in lower case.
pub fn split_name(path: &Path) -> (String, String) {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = match name.rsplit_once('.') {
        Some((inner, last)) if last.eq_ignore_ascii_case("gz") => inner,
        _ => &name,
    };
    match name.rsplit_once('.') {
        Some((stem, extension)) if !stem.is_empty() => (stem.to_owned(), extension.to_lowercase()),
        _ => (name.to_owned(), String::new()),
    }
}

/// The extension in lower case, looking through a final `.gz`.
pub fn extension(path: &Path) -> String {
    split_name(path).1
}

/// Whether a file or folder is litter such as `.DS_Store`, `Thumbs.db` or an editor's backup.
pub fn is_stray(path: &Path) -> bool {
    const NAMES: [&str; 7] = [
        "thumbs.db",
        "ehthumbs.db",
        "desktop.ini",
        "icon\r",
        "__macosx",
        "__pycache__",
        "$recycle.bin",
    ];
    const ENDINGS: [&str; 9] =
        ["~", ".swp", ".swo", ".bak", ".orig", ".rej", ".tmp", ".pyc", ":zone.identifier"];
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.starts_with('.')
        || name.starts_with("~$")
        || (name.starts_with('#') && name.ends_with('#'))
        || NAMES.contains(&name.as_str())
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
}
