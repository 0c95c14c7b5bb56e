//! Bytes to text. A byte-order mark says how a file is written; without one it is UTF-8 if it can
//! be, and else what `--encoding` says. Whatever is assumed beyond that is warned of.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::{Mutex, OnceLock};

use encoding_rs::{Encoding, ISO_2022_JP, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::base::Fault;

const BUFFER: usize = 64 * 1024;

/// What the surface said, which holds for every file that this process reads.
pub(super) static STATED: OnceLock<&'static Encoding> = OnceLock::new();
static WARN: OnceLock<fn(&str)> = OnceLock::new();

/// The encoding that a label of the WHATWG standard names. ISO-2022-JP would pass for UTF-8.
pub fn named(label: &str) -> Result<&'static Encoding, Fault> {
    let known = Encoding::for_label_no_replacement(label.as_bytes());
    known.filter(|known| *known != ISO_2022_JP).ok_or_else(|| {
        Fault::new("no such encoding is read")
            .remedy("use a label such as windows-1250, latin1, gbk, shift_jis or utf-16le")
    })
}

pub fn state(encoding: &'static Encoding) {
    STATED.get_or_init(|| encoding);
}

pub fn is_stated() -> bool {
    STATED.get().is_some()
}

pub fn send_warnings_to(listener: fn(&str)) {
    WARN.get_or_init(|| listener);
}

/// Hands a warning up, unless it has been given already.
pub fn warn(message: &str) {
    static GIVEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if let Some(listener) = WARN.get()
        && GIVEN.lock().is_ok_and(|mut given| given.insert(message.to_owned()))
    {
        listener(message);
    }
}

fn assume(path: &Path, encoding: &'static Encoding) -> &'static Encoding {
    let (path, name) = (path.display(), encoding.name());
    warn(&format!("{path}: not UTF-8, so assumed to be {name}; say what it is with --encoding"));
    encoding
}

/// `source` gunzipped, without a byte-order mark, and with UTF-16 turned into UTF-8.
pub fn stream<'a>(path: &Path, source: impl Read + 'a) -> io::Result<Box<dyn BufRead + 'a>> {
    let mut source: Box<dyn BufRead + 'a> = Box::new(BufReader::with_capacity(BUFFER, source));
    if let [0x1F] | [0x1F, 0x8B, ..] = source.fill_buf()? {
        source = Box::new(BufReader::with_capacity(BUFFER, MultiGzDecoder::new(source)));
    }
    let stated = STATED.get().copied().filter(|stated| !stated.is_ascii_compatible());
    let wide = match source.fill_buf()? {
        [0xFF, 0xFE, 0, 0, ..] => return utf32(path, source, u32::from_le_bytes),
        [0, 0, 0xFE, 0xFF, ..] => return utf32(path, source, u32::from_be_bytes),
        start if stated.is_some() && start.contains(&0) => stated,
        [9..=126, 0, 9..=126, 0, ..] => Some(assume(path, UTF_16LE)),
        [0, 9..=126, 0, 9..=126, ..] => Some(assume(path, UTF_16BE)),
        _ => None,
    };
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(wide).bom_override(true).strip_bom(true).utf8_passthru(true);
    Ok(Box::new(BufReader::with_capacity(BUFFER, decoder.build(source))))
}

/// encoding_rs has no UTF-32, and files that were stored in it must stay readable.
fn utf32(path: &Path, source: impl Read, code: fn([u8; 4]) -> u32) -> io::Result<Box<dyn BufRead>> {
    let bytes = super::read_within(path, source, super::MAX_FILE).map_err(io::Error::other)?;
    let text = bytes.chunks(4).skip(1).map(|unit| char::from_u32(code(unit.try_into().ok()?)));
    let text: String = text.collect::<Option<_>>().ok_or(io::ErrorKind::InvalidData)?;
    Ok(Box::new(io::Cursor::new(text)))
}

/// Bytes from a [`stream`] as text, if they are UTF-8 or in the stated encoding.
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let stated = || STATED.get()?.decode_without_bom_handling_and_without_replacement(bytes);
    str::from_utf8(bytes).ok().map(Cow::from).or_else(stated)
}

/// A whole file's bytes from a [`stream`], as text with `\n` line ends.
pub fn to_text(path: &Path, bytes: Vec<u8>) -> Result<String, Fault> {
    refuse_pointer(path, &bytes)?;
    if let Some(format) = binary_format(&bytes) {
        let cause = format!("this is {format}, a binary format that is not read here");
        return Err(Fault::in_file(path, cause).remedy(
            "name a workbook .xlsx and Parquet .parquet, unzipped; export others as CSV or JSON Lines",
        ));
    }
    String::from_utf8(unix_line_ends(bytes)).or_else(|error| {
        let bytes = error.as_bytes();
        if STATED.get().is_none() && may_be_western(bytes) {
            return Ok(assume(path, WINDOWS_1252).decode_without_bom_handling(bytes).0.into());
        }
        let before = &bytes[..error.utf8_error().valid_up_to()];
        let line = memchr::memchr_iter(b'\n', before).count() + 1;
        decode(bytes).map(String::from).ok_or_else(|| not_text(path).at_line(line))
    })
}

/// A hub's repository that was cloned without Git LFS has these in place of its data.
pub fn refuse_pointer(path: &Path, start: &[u8]) -> Result<(), Fault> {
    if start.starts_with(b"version https://git-lfs") {
        let fault = Fault::in_file(path, "this is a Git LFS pointer, and not the data");
        return Err(fault.remedy("run `git lfs pull`"));
    }
    Ok(())
}

/// Other alphabets have long runs of high bytes, and damaged UTF-8 has valid sequences besides.
/// This decides the text, and so the fingerprint, of files in use: it must not change.
fn may_be_western(bytes: &[u8]) -> bool {
    bytes.utf8_chunks().all(|chunk| chunk.valid().is_ascii())
        && bytes.split(u8::is_ascii).all(|run| run.len() <= 3)
        && !bytes
            .iter()
            .any(|b| matches!(b, 0..9 | 14..32 | 0x81 | 0x8D | 0x8F | 0x90 | 0x9D | 0xFF))
}

pub fn not_text(path: &Path) -> Fault {
    let name = STATED.get().map_or("UTF-8", |stated| stated.name());
    Fault::in_file(path, format!("this is not valid {name} text"))
        .remedy("say what it is with --encoding, or save it as UTF-8")
}

/// Turns CRLF into LF, and CR too where it is the only line end in use.
pub fn unix_line_ends(mut bytes: Vec<u8>) -> Vec<u8> {
    if !bytes.contains(&b'\r') {
        return bytes;
    }
    if !bytes.contains(&b'\n') {
        bytes.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        return bytes;
    }
    let mut unix = Vec::with_capacity(bytes.len());
    for byte in bytes {
        // Writing CRLF through a stream that translates line ends leaves CR CR LF.
        while byte == b'\n' && unix.last() == Some(&b'\r') {
            unix.pop();
        }
        unix.push(byte);
    }
    unix
}

/// The formats that tables come in besides text, by their signatures.
fn binary_format(bytes: &[u8]) -> Option<&'static str> {
    const SIGNATURES: [(&[u8], &str); 5] = [
        (b"PK\x03\x04", "a workbook or another ZIP archive"),
        (b"\xD0\xCF\x11\xE0", "an Excel 97 workbook or another Office file"),
        (b"PAR1\x15", "Parquet"),
        (b"ARROW1\0", "Arrow"),
        (b"SQLite format 3\0", "an SQLite database"),
    ];
    SIGNATURES.into_iter().find(|(start, _)| bytes.starts_with(start)).map(|(_, name)| name)
}
