//! Finds the rows in a stream of JSON of any size, without parsing them.

use std::io::{self, BufRead, Read};
use std::ops::Range;

use crate::input::MAX_ROW;

/// A skimmed row has only the opening of each string that is longer than this.
const LONG: usize = 16 * 1024;
const OPENING: usize = 256;

/// How much of a row's text is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Retain {
    Nothing,
    Skimmed,
    Whole,
}

pub struct Found {
    pub line: usize,
    /// Where it lies in the stream.
    pub span: Range<u64>,
    pub text: Vec<u8>,
}

pub struct Splitter<R> {
    source: R,
    at: u64,
    line: usize,
    in_array: bool,
}

impl<R: BufRead> Splitter<R> {
    pub fn new(source: R) -> Self {
        Self { source, at: 0, line: 1, in_array: false }
    }

    /// The next line of JSON Lines that is not blank. Its text is not kept.
    pub fn next_line(&mut self) -> io::Result<Option<Found>> {
        if self.pass_over(|_| false)?.is_none() {
            return Ok(None);
        }
        let (start, line) = (self.at, self.line);
        self.at += self.source.by_ref().take(MAX_ROW as u64 + 1).skip_until(b'\n')? as u64;
        self.line += 1;
        within_limit(start..self.at).map(|span| Some(Found { line, span, text: Vec::new() }))
    }

    /// The next value at the top, with the elements of an array in its place.
    pub fn next_value(&mut self, retain: Retain) -> io::Result<Option<Found>> {
        loop {
            let in_array = self.in_array;
            match (self.pass_over(|byte| in_array && byte == b',')?, in_array) {
                (None, false) => return Ok(None),
                (None, true) => return Err(cut_short()),
                (Some(b'['), false) | (Some(b']'), true) => {
                    self.in_array = !in_array;
                    self.advance(1);
                }
                _ => break,
            }
        }
        let (start, line) = (self.at, self.line);
        let mut value = Lexer::default();
        while !value.is_done {
            let arrived = self.source.fill_buf()?;
            if arrived.is_empty() {
                return Err(cut_short());
            }
            let count = value.take(arrived, retain);
            self.line += memchr::memchr_iter(b'\n', &arrived[..count]).count();
            self.advance(count);
            within_limit(start..self.at)?;
        }
        Ok(Some(Found { line, span: start..self.at, text: value.text }))
    }

    /// The line that has been reached.
    pub fn line(&self) -> usize {
        self.line
    }

    fn advance(&mut self, count: usize) {
        self.source.consume(count);
        self.at += count as u64;
    }

    /// Goes past white space, byte-order marks and what `also` accepts, to the byte that it gives.
    fn pass_over(&mut self, also: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        while let Some(&byte) = self.source.fill_buf()?.first() {
            if !(byte.is_ascii_whitespace() || b"\xEF\xBB\xBF".contains(&byte) || also(byte)) {
                return Ok(Some(byte));
            }
            self.line += usize::from(byte == b'\n');
            self.advance(1);
        }
        Ok(None)
    }
}

fn cut_short() -> io::Error {
    io::Error::new(io::ErrorKind::UnexpectedEof, "the JSON ends before it is complete")
}

fn within_limit(span: Range<u64>) -> io::Result<Range<u64>> {
    if span.end - span.start > MAX_ROW as u64 {
        let limit = MAX_ROW / crate::input::MIB;
        return Err(io::Error::other(format!("a row is longer than the limit of {limit} MiB")));
    }
    Ok(span)
}

/// Follows strings and brackets to the end of one value.
#[derive(Default)]
struct Lexer {
    text: Vec<u8>,
    depth: usize,
    has_begun: bool,
    is_done: bool,
    /// Within a string: where its content starts in `text`, and its length so far.
    string: Option<(usize, usize)>,
    /// What was read of the string ends in a backslash that escapes the next byte.
    escaping: bool,
}

impl Lexer {
    /// How many of these bytes belong to the value.
    fn take(&mut self, bytes: &[u8], retain: Retain) -> usize {
        let mut at = 0;
        while at < bytes.len() && !self.is_done {
            at += match self.string {
                Some(string) => self.take_string(&bytes[at..], string, retain),
                None => self.take_structure(&bytes[at..], retain),
            };
        }
        at
    }

    fn take_structure(&mut self, bytes: &[u8], retain: Retain) -> usize {
        let mut count = 0;
        let mut opens_string = false;
        for &byte in bytes {
            // A number or a word ends where something else starts.
            if self.depth == 0 && self.has_begun && b",]{\n".contains(&byte) {
                self.is_done = true;
                break;
            }
            (count, self.has_begun) = (count + 1, true);
            match byte {
                b'"' => opens_string = true,
                b'{' | b'[' => self.depth += 1,
                b'}' | b']' => {
                    self.depth = self.depth.saturating_sub(1);
                    self.is_done = self.depth == 0;
                }
                _ => {}
            }
            if opens_string || self.is_done {
                break;
            }
        }
        if retain != Retain::Nothing {
            self.text.extend_from_slice(&bytes[..count]);
        }
        self.string = opens_string.then_some((self.text.len(), 0));
        count
    }

    fn take_string(
        &mut self,
        bytes: &[u8],
        (start, length): (usize, usize),
        retain: Retain,
    ) -> usize {
        let escapes = |before: &[u8]| {
            let run = before.iter().rev().take_while(|byte| **byte == b'\\').count();
            (run % 2 == 1) != (run == before.len() && self.escaping)
        };
        let end = memchr::memchr_iter(b'"', bytes).find(|at| !escapes(&bytes[..*at]));
        self.escaping = end.is_none() && escapes(bytes);
        let content = &bytes[..end.unwrap_or(bytes.len())];
        let length = length + content.len();
        match retain {
            Retain::Nothing => {}
            Retain::Skimmed if length - content.len() > LONG => {}
            Retain::Skimmed if length > LONG => {
                self.text.extend(content.iter().take(OPENING));
                let opening = &self.text[start..start + OPENING];
                // The longest that cuts through no character or escape.
                let is_whole = |end: &usize| {
                    let text = [b"\"", &opening[..*end], b"\""].concat();
                    serde_json::from_slice::<String>(&text).is_ok()
                };
                let end = (OPENING - 12..OPENING).rfind(is_whole).unwrap_or(0);
                self.text.truncate(start + end);
            }
            _ => self.text.extend_from_slice(content),
        }
        self.string = end.is_none().then_some((start, length));
        if end.is_some() && retain != Retain::Nothing {
            self.text.push(b'"');
        }
        content.len() + usize::from(end.is_some())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::{Value, json};

    use super::*;

    fn split(text: &str, buffer: usize, retain: Retain) -> io::Result<Vec<Found>> {
        let mut splitter = Splitter::new(io::BufReader::with_capacity(buffer, text.as_bytes()));
        std::iter::from_fn(|| splitter.next_value(retain).transpose()).collect()
    }

    #[test]
    fn only_long_strings_are_skimmed_and_a_cut_array_is_refused() {
        let row = json!({"id": "a\"", "tests": ["\\\"".repeat(LONG), "b"]}).to_string();
        let skimmed = split(&row, 7, Retain::Skimmed).unwrap().remove(0).text;
        let opening = "\\\"".repeat(63) + "\\";
        assert_eq!(skimmed, json!({"id": "a\"", "tests": [opening, "b"]}).to_string().as_bytes());
        for cut in ["[{}", "[{},", "[{\"a", "[{\"a\": [1]"] {
            assert!(split(cut, 3, Retain::Nothing).is_err(), "{cut}");
        }
    }

    proptest! {
        #![proptest_config(crate::input::tests::seeded(200))]

        #[test]
        fn rows_are_those_that_a_parser_finds(texts in prop::collection::vec(r#"[\\"\]\[{},\né]{0,9}"#, 0..5), buffer in 1..9_usize) {
            let rows: Vec<Value> = texts.iter().flat_map(|t| [json!({t: [t, {"n": 1}]}), json!(7)]).collect();
            let text = serde_json::to_string_pretty(&rows).unwrap();
            let found = split(&text, buffer, Retain::Whole).unwrap();
            prop_assert_eq!(found.len(), rows.len());
            for (found, row) in found.iter().zip(&rows) {
                let (start, end) = (found.span.start as usize, found.span.end as usize);
                prop_assert_eq!(&found.text, &text.as_bytes()[start..end]);
                prop_assert_eq!(found.line, text[..start].matches('\n').count() + 1);
                prop_assert_eq!(&serde_json::from_slice::<Value>(&found.text).unwrap(), row);
            }
        }
    }
}
