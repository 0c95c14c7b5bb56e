//! The ways in which tests are packed into a string: LiveCodeBench's pickle, and Python's `repr`.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use base64::read::DecoderReader;

use crate::base::Fault;

/// What one row's tests may take when they are unpacked.
const MOST_BYTES: u64 = 2 << 30;

/// Whether text starts as base64 of zlib does.
pub fn is_pickled(text: &str) -> bool {
    let opening = text.get(..12).and_then(|opening| STANDARD.decode(opening).ok());
    opening.is_some_and(|bytes| bytes[0] == 0x78 && matches!(bytes[1], 0x01 | 0x5e | 0x9c | 0xda))
}

/// The string in base64 of zlib of a pickle. The pickle is not run: it has to be one string.
pub fn pickled_string(text: &str) -> Result<String, Fault> {
    let mut bytes = Vec::new();
    let zlib = DecoderReader::new(text.trim().as_bytes(), &STANDARD);
    flate2::read::ZlibDecoder::new(zlib)
        .take(MOST_BYTES)
        .read_to_end(&mut bytes)
        .map_err(|error| fault!("is not base64 of zlib ({error})"))?;
    let span = string_in(&bytes).ok_or_else(|| {
        Fault::new("is not a pickle of one string, and nothing else is unpickled")
    })?;
    bytes.truncate(span.end);
    bytes.drain(..span.start);
    Ok(String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
}

/// The opcodes are those of CPython's `pickletools`, protocols 2 to 5.
fn string_in(pickle: &[u8]) -> Option<std::ops::Range<usize>> {
    let (mut at, mut found) = (0, None);
    loop {
        let opcode = *pickle.get(at)?;
        let width = match opcode {
            b'.' => return found,
            // MEMOIZE
            0x94 => 0,
            // PROTO, BINPUT, SHORT_BINUNICODE
            0x80 | b'q' | 0x8c => 1,
            // BINUNICODE
            b'X' => 4,
            // FRAME, BINUNICODE8
            0x95 | 0x8d => 8,
            _ => return None,
        };
        let operand = pickle.get(at + 1..at + 1 + width)?;
        at += 1 + width;
        if matches!(opcode, 0x8c | b'X' | 0x8d) {
            let length = operand.iter().rfold(0_u64, |sum, &byte| sum << 8 | u64::from(byte));
            let end = at.checked_add(length.try_into().ok()?)?;
            found.replace(at..end).is_none().then_some(())?;
            at = end;
        }
    }
}

/// JSON for the `repr` of dicts, lists, tuples, strings and numbers.
pub fn from_repr(text: &str) -> Option<String> {
    let (mut json, mut rest) = (String::with_capacity(text.len()), text.chars());
    while let Some(character) = rest.next() {
        match character {
            '\'' | '"' => json += &serde_json::to_string(&string(&mut rest, character)?).ok()?,
            '(' => json.push('['),
            ')' => {
                json.truncate(json.trim_end_matches(',').len());
                json.push(']');
            }
            _ if character.is_ascii_alphabetic()
                && !json.ends_with(|c: char| c.is_ascii_digit()) =>
            {
                let words = [
                    ("None", "null"),
                    ("True", "true"),
                    ("False", "false"),
                    ("inf", "Infinity"),
                    ("nan", "NaN"),
                ];
                let (word, spelling) = words.into_iter().find(|(word, _)| {
                    word.starts_with(character) && rest.as_str().starts_with(&word[1..])
                })?;
                rest.nth(word.len() - 2);
                json += spelling;
            }
            _ => json.push(character),
        }
    }
    Some(json)
}

fn string(rest: &mut std::str::Chars<'_>, quote: char) -> Option<String> {
    let mut text = String::new();
    loop {
        text.push(match rest.next()? {
            '\\' => match rest.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                letter @ ('x' | 'u' | 'U') => {
                    let width = [('x', 2), ('u', 4)].into_iter().find(|(own, _)| *own == letter);
                    let digits: String = rest.take(width.map_or(8, |(_, width)| width)).collect();
                    char::from_u32(u32::from_str_radix(&digits, 16).ok()?).unwrap_or('\u{FFFD}')
                }
                other => other,
            },
            character if character == quote => return Some(text),
            character => character,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pickle_is_read_only_if_it_is_one_string() {
        let read = |pickle: &'static [u8]| string_in(pickle).and_then(|span| pickle.get(span));
        assert_eq!(read(b"\x80\x04\x95\x06\0\0\0\0\0\0\0\x8c\x02[]\x94."), Some(&b"[]"[..]));
        assert_eq!(read(b"\x80\x02X\x02\0\0\0[]q\0."), Some(&b"[]"[..]));
        assert_eq!(read(b"\x80\x04\x8c\x02os\x8c\x06getcwd\x93)R."), None);
        assert_eq!(read(b"\x80\x04\x8d\xff\xff\xff\xff\xff\xff\xff\xff."), None);
        assert_eq!(read(b"\x80\x02X\x09\0\0\0[]."), None);
    }

    #[test]
    fn reprs_become_json() {
        let repr = r#"{'a': [None, True, (1e-07,), -inf], "it's": 'x\n\'\xa0"'}"#;
        let json = "{\"a\": [null, true, [1e-07], -Infinity], \"it's\": \"x\\n'\u{a0}\\\"\"}";
        assert_eq!(from_repr(repr).unwrap(), json);
        assert_eq!(from_repr("[open('x')]"), None);
    }
}
