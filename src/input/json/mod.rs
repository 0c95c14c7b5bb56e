//! JSON read a level at a time, so that numbers stay as written and every value knows its line.

mod members;
mod split;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;
use std::path::Path;

use serde::Deserialize;
use serde::de::{Deserializer, Error, IgnoredAny, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

pub use members::Members;
pub use split::{Retain, Splitter};

use crate::base::Fault;
use crate::base::text::clip;

/// An object's members in order, their values unparsed. A key that comes twice is refused.
pub struct Object<'a>(pub Vec<(Cow<'a, str>, &'a RawValue)>);

impl<'a> Object<'a> {
    pub fn parse(text: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str(text)
    }

    pub fn get(&self, key: &str) -> Option<&'a RawValue> {
        self.0.iter().find(|(name, _)| name == key).map(|(_, value)| *value)
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// A member, parsed in full; null if there is none.
    pub fn value(&self, key: &str) -> Value {
        self.get(key).map(parsed).unwrap_or_default()
    }

    pub fn to_value(&self) -> Value {
        self.0.iter().map(|(key, value)| (key.as_ref(), parsed(value))).collect()
    }
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct MemberName<'a>(#[serde(borrow)] Cow<'a, str>);

        struct Members;
        impl<'de> Visitor<'de> for Members {
            type Value = Object<'de>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object in braces")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Object<'de>, A::Error> {
                let mut members = Vec::with_capacity(8);
                while let Some((MemberName(key), value)) = map.next_entry()? {
                    members.push((key, value));
                }
                let mut seen = BTreeSet::new();
                match members.iter().map(|(key, _)| key).find(|key| !seen.insert(*key)) {
                    Some(key) => {
                        Err(A::Error::custom(format!("duplicate key `{}`", clip(key, 60))))
                    }
                    None => Ok(Object(members)),
                }
            }
        }
        deserializer.deserialize_map(Members)
    }
}

/// A string's text, or a number or boolean as written. `None` for null, arrays and objects.
pub fn scalar(value: &RawValue) -> Option<String> {
    let text = value.get();
    match text.as_bytes().first()? {
        b'"' => serde_json::from_str(text).ok().or_else(|| serde_json::from_str(&mend(text)?).ok()),
        b'[' | b'{' | b'n' => None,
        _ => Some(text.to_owned()),
    }
}

pub fn parsed(value: &RawValue) -> Value {
    let mended = || serde_json::from_str(&mend(value.get())?).ok();
    serde_json::from_str(value.get()).ok().or_else(mended).unwrap_or_default()
}

/// Whether a file's first line starts one JSON document, and is no line of JSON Lines.
pub fn opens_document(first: &str, named_json: bool) -> bool {
    let unfinished = || serde_json::from_str::<IgnoredAny>(first).is_err_and(|e| e.is_eof());
    let opens_array = first.strip_prefix('[').map(str::trim_start);
    matches!(first, "{" | "[")
        || opens_array.is_some_and(|rest| named_json || rest.starts_with('{'))
        || (named_json && unfinished())
}

/// Whether a text starts an array of objects that a [`Splitter`] can go through. In some encodings
/// a byte of a character may be that of a backslash.
pub fn opens_array(start: &[u8]) -> bool {
    let signs = start.iter().filter(|byte| !byte.is_ascii_whitespace());
    signs.take(2).eq(b"[{") && !super::encoding::is_stated()
}

/// An array's elements, unparsed.
pub fn elements(value: &RawValue) -> Option<Vec<&RawValue>> {
    value.get().starts_with('[').then(|| serde_json::from_str(value.get()).ok()).flatten()
}

/// Mends what Python's `json` writes and JSON forbids: `NaN` and `Infinity` become null, and half
/// of a surrogate pair, left by a cut through an emoji, U+FFFD. `None` if there is nothing to mend.
pub fn mend(text: &str) -> Option<String> {
    mend_with(text, |_| "null")
}

/// The same with digits for those words, which leaves every value at its [`span`].
pub fn mend_in_place(text: &str) -> Option<String> {
    mend_with(text, |word| &"111111111"[..word.len()])
}

/// Where `part`, a slice of `whole`, lies in it.
pub fn span(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

fn mend_with(text: &str, stand_in: fn(&str) -> &'static str) -> Option<String> {
    let bytes = text.as_bytes();
    let surrogate = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix("\\u")?;
        u16::from_str_radix(digits, 16).ok().filter(|unit| (0xD800..0xE000).contains(unit))
    };
    let (mut mended, mut copied, mut at, mut in_string) = (String::new(), 0, 0, false);
    while let Some(&byte) = bytes.get(at) {
        let (length, replacement) = match byte {
            b'"' => {
                in_string = !in_string;
                (1, None)
            }
            b'\\' if in_string => match (surrogate(at), surrogate(at + 6)) {
                (Some(..0xDC00), Some(0xDC00..)) => (12, None),
                (Some(_), _) => (6, Some("\\ufffd")),
                (None, _) => (2, None),
            },
            b'N' | b'I' | b'-' if !in_string => ["NaN", "Infinity", "-Infinity"]
                .iter()
                .find(|word| bytes[at..].starts_with(word.as_bytes()))
                .map_or((1, None), |word| (word.len(), Some(stand_in(word)))),
            _ => (1, None),
        };
        if let Some(replacement) = replacement {
            mended.push_str(&text[copied..at]);
            mended.push_str(replacement);
            copied = at + length;
        }
        at += length;
    }
    (copied > 0).then(|| mended + &text[copied..])
}

/// Explains an error in JSON text that starts on `line` of a file.
pub fn fault(path: &Path, line: usize, error: &serde_json::Error) -> Fault {
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(message.as_str(), |(start, _)| start);
    let message = clip(message, 200);
    let fault = if message.starts_with("duplicate key") {
        Fault::in_file(path, message).remedy("keep one of the two")
    } else if error.is_data() {
        Fault::in_file(path, message).remedy("write each record as {\"key\": value, …}")
    } else if error.column() == 1 && message == "expected value" {
        Fault::in_file(path, "this line is not JSON")
            .remedy("remove any comments, Markdown fences and other text around the records")
    } else if error.is_eof() {
        Fault::in_file(path, "the JSON ends before it is complete")
            .remedy("check that the file was not cut short, and that each record is on one line")
    } else {
        Fault::in_file(path, format!("invalid JSON at column {}: {message}", error.column()))
            .remedy("JSON needs double quotes, `\\n` for a line break and no trailing commas")
    };
    fault.at_line(line + error.line().saturating_sub(1))
}

/// The values at the top of a text, with the elements of an array in its place, and their lines.
/// A syntax error comes last, after all that could be read before it.
pub fn rows<'a>(path: &Path, text: &'a str) -> Vec<Result<(usize, &'a RawValue), Fault>> {
    let mut lines = LineCounter::new(text, 1);
    let mut rows = Vec::new();
    for value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        match value {
            Ok(value) => {
                let values = elements(value).unwrap_or_else(|| vec![value]);
                rows.extend(values.into_iter().map(|value| Ok((lines.of(value), value))));
            }
            Err(error) => {
                rows.push(Err(fault(path, 1, &error)));
                break;
            }
        }
    }
    rows
}

/// Finds the lines of values that were borrowed from one text, asked for in their order.
pub struct LineCounter<'a> {
    rest: &'a [u8],
    /// Of the value last asked for, and at first of the text.
    pub line: usize,
}

impl<'a> LineCounter<'a> {
    pub fn new(text: &'a str, line: usize) -> Self {
        Self { rest: text.as_bytes(), line }
    }

    pub fn of(&mut self, value: &RawValue) -> usize {
        let offset = value.get().as_ptr().addr().wrapping_sub(self.rest.as_ptr().addr());
        if let Some((before, rest)) = self.rest.split_at_checked(offset) {
            self.line += memchr::memchr_iter(b'\n', before).count();
            self.rest = rest;
        }
        self.line
    }
}
