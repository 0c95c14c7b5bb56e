//! Source files in any encoding. A compiler needs no more than ASCII to find its way, so other bytes
//! are not decoded but carried along, each as a character of its own from a private plane.

use std::path::Path;

use super::{encoding, open, read_within};
use crate::base::Fault;

/// The character for a byte is this plus the byte.
const PLANE: u32 = 0x10_FE00;

/// As [`super::read_text_within`], but bytes that are not UTF-8 are carried, not refused.
pub fn read(path: &Path, limit: usize) -> Result<String, Fault> {
    let bytes = encoding::unix_line_ends(read_within(path, open(path)?, limit)?);
    let carried = carried(&bytes);
    // Python decodes by a file's `coding` line, so it must get the very bytes.
    let declares = |line: &str| line.starts_with('#') && line.contains("coding");
    if encoding::STATED.get().is_some() && carried.lines().take(2).any(declares) {
        return Ok(carried);
    }
    // No encoding that a compiler reads puts a zero byte in a character.
    encoding::to_text(path, bytes)
        .or_else(|fault| if carried.contains('\0') { Err(fault) } else { Ok(carried) })
}

fn carried(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(
            chunk.invalid().iter().filter_map(|&byte| char::from_u32(PLANE + u32::from(byte))),
        );
    }
    text
}

/// The bytes that `text` was read from.
pub fn bytes(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for c in text.chars() {
        match u8::try_from(u32::from(c).wrapping_sub(PLANE)) {
            Ok(byte @ 0x80..) => bytes.push(byte),
            _ => bytes.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    bytes
}
