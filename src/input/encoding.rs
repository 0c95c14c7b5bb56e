//! Undoes gzip, byte-order marks, UTF-16, UTF-32 and foreign line ends, as a stream.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use crate::base::Fault;

const BUFFER: usize = 64 * 1024;

/// Stands for a unit that is no character. UTF-8 never holds it, so the line it is on is refused.
const INVALID: u8 = 0xFF;

/// `source` as UTF-8 without a byte-order mark. Nothing past the first line is waited for.
pub fn decode<'a>(source: impl Read + 'a) -> io::Result<Box<dyn BufRead + 'a>> {
    let mut source: Box<dyn BufRead + 'a> = Box::new(BufReader::with_capacity(BUFFER, source));
    let mut start = opening(&mut source)?;
    if start.starts_with(&[0x1F, 0x8B]) {
        let inflated = MultiGzDecoder::new(Cursor::new(start).chain(source));
        source = Box::new(BufReader::with_capacity(BUFFER, inflated));
        start = opening(&mut source)?;
    }
    let (mark, width, big_endian) = match start[..] {
        [0xEF, 0xBB, 0xBF, ..] => (3, 1, false),
        [0xFF, 0xFE, 0, 0] => (4, 4, false),
        [0, 0, 0xFE, 0xFF] => (4, 4, true),
        [0xFF, 0xFE, ..] => (2, 2, false),
        [0xFE, 0xFF, ..] => (2, 2, true),
        [9..=126, 0, 9..=126, 0] => (0, 2, false),
        [0, 9..=126, 0, 9..=126] => (0, 2, true),
        _ => (0, 1, false),
    };
    let source = Box::new(Cursor::new(start.split_off(mark)).chain(source));
    if width == 1 {
        return Ok(source);
    }
    let wide = Wide { source, width, big_endian, undecoded: Vec::new(), ready: Cursor::default() };
    Ok(Box::new(BufReader::with_capacity(BUFFER, wide)))
}

/// The first four bytes, or fewer if a line ends among them and nothing more has arrived.
fn opening(source: &mut dyn BufRead) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    while start.len() < 4 && !start.contains(&b'\n') {
        let arrived = source.fill_buf()?;
        let taken = arrived.len().min(4 - start.len());
        if taken == 0 {
            break;
        }
        start.extend_from_slice(&arrived[..taken]);
        source.consume(taken);
    }
    Ok(start)
}

/// Reads UTF-16 or UTF-32 as UTF-8.
struct Wide<'a> {
    source: Box<dyn BufRead + 'a>,
    width: usize,
    big_endian: bool,
    undecoded: Vec<u8>,
    ready: Cursor<Vec<u8>>,
}

impl Wide<'_> {
    fn unit(&self, at: usize) -> Option<u32> {
        let bytes = self.undecoded.get(at..at + self.width)?.iter();
        let join = |unit: u32, byte: &u8| unit << 8 | u32::from(*byte);
        Some(if self.big_endian { bytes.fold(0, join) } else { bytes.rfold(0, join) })
    }

    /// Converts every whole character that has arrived.
    fn convert(&mut self) -> Vec<u8> {
        let mut utf8 = Vec::with_capacity(self.undecoded.len());
        let mut at = 0;
        while let Some(mut code) = self.unit(at) {
            if self.width == 2 && (0xD800..0xDC00).contains(&code) {
                let Some(low) = self.unit(at + 2) else { break };
                if (0xDC00..0xE000).contains(&low) {
                    code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
                    at += 2;
                }
            }
            at += self.width;
            match char::from_u32(code) {
                Some(c) => utf8.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
                None => utf8.push(INVALID),
            }
        }
        self.undecoded.drain(..at);
        utf8
    }
}

impl Read for Wide<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.ready.fill_buf()?.is_empty() {
            let arrived = self.source.fill_buf()?;
            let count = arrived.len();
            if count == 0 && self.undecoded.is_empty() {
                return Ok(0);
            }
            if count == 0 {
                self.undecoded.clear();
                self.ready = Cursor::new(vec![INVALID]);
            } else {
                self.undecoded.extend_from_slice(arrived);
                self.source.consume(count);
                self.ready = Cursor::new(self.convert());
            }
        }
        self.ready.read(buffer)
    }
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

/// Decoded bytes as text with `\n` line ends.
pub fn to_text(path: &Path, bytes: Vec<u8>) -> Result<String, Fault> {
    if let Some(format) = binary_format(&bytes) {
        return Err(Fault::in_file(
            path,
            format!("this is {format}, a binary format that is not read here"),
        )
        .remedy("export it as CSV or JSON Lines"));
    }
    let bytes = unix_line_ends(bytes);
    let error = match String::from_utf8(bytes) {
        Ok(text) => return Ok(text),
        Err(error) => error,
    };
    let bytes = error.as_bytes();
    western(bytes).ok_or_else(|| {
        let before = &bytes[..error.utf8_error().valid_up_to()];
        not_text(path).at_line(memchr::memchr_iter(b'\n', before).count() + 1)
    })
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

pub fn not_text(path: &Path) -> Fault {
    Fault::in_file(path, "this is not valid UTF-8 or UTF-16 text").remedy("save it as UTF-8")
}

/// Windows-1252, which Excel and older editors write, if the bytes look like nothing else: other
/// code pages have long runs of high bytes, and damaged UTF-8 has valid sequences besides.
fn western(bytes: &[u8]) -> Option<String> {
    const FROM_0X80: &str = "€\0‚ƒ„…†‡ˆ‰Š‹Œ\0Ž\0\0‘’“”•–—˜™š›œ\0žŸ";
    if bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii())
        || bytes.split(u8::is_ascii).any(|run| run.len() > 3)
    {
        return None;
    }
    let letter = |&byte: &u8| match byte {
        0..=8 | 14..=31 | INVALID => None,
        0x80..=0x9F => FROM_0X80.chars().nth(usize::from(byte - 0x80)).filter(|c| *c != '\0'),
        _ => Some(char::from(byte)),
    };
    bytes.iter().map(letter).collect()
}
