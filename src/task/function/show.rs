//! Values and calls as Python would print them, cut short where they are long.

use std::fmt::Write;

use super::compare::equal;
use super::wire::{Datum, Foreign};
use crate::base::text::{clip, count};

const VALUE_WIDTH: usize = 400;
pub const CALL_WIDTH: usize = 1000;
/// Writing a longer integer in decimal takes longer than anyone would spend reading it.
const MOST_BITS: u64 = 100_000;

/// The `repr` of a value, clipped.
pub fn value(value: &Datum<'_>) -> String {
    let mut page = Repr { text: String::new(), width: VALUE_WIDTH };
    page.value(value);
    let size = match value {
        _ if page.text.chars().count() <= VALUE_WIDTH => return page.text,
        Datum::Str(text) => count(String::from_utf8_lossy(text).chars().count(), "character"),
        Datum::List(items) | Datum::Tuple(items) | Datum::Set(items) => count(items.len(), "item"),
        Datum::Dict(pairs) => count(pairs.len(), "item"),
        Datum::Big(_) => count(page.text.trim_start_matches('-').len(), "digit"),
        _ => return clip(&page.text, VALUE_WIDTH),
    };
    format!("{} ({size})", clip(&page.text, VALUE_WIDTH))
}

/// The whole `repr` of a value.
pub fn in_full(value: &Datum<'_>) -> String {
    let mut page = Repr { text: String::new(), width: usize::MAX };
    page.value(value);
    page.text
}

/// `name(arguments)`, clipped.
pub fn call(call: &[u8]) -> String {
    let call = Datum::read(call);
    let mut page = Repr { text: call.at(0).text(), width: CALL_WIDTH };
    page.arguments(call.at(1), call.at(2));
    clip(&page.text, CALL_WIDTH)
}

/// What a reader could miss in the two values as shown: their types, or where long ones part.
pub fn difference(expected: &Datum<'_>, got: &Datum<'_>) -> Option<String> {
    let (wanted, found) = (kind(expected), kind(got));
    if wanted != found {
        return Some(format!("it returned {found} where {wanted} is expected"));
    }
    if value(expected).len().max(value(got).len()) < 60 {
        return None;
    }
    match (expected, got) {
        (Datum::List(a), Datum::List(b)) | (Datum::Tuple(a), Datum::Tuple(b)) => {
            Some(match a.iter().zip(b).position(|(a, b)| !equal(a, b)) {
                Some(i) => format!("item {i} is {}, not {}", value(&b[i]), value(&a[i])),
                None => format!("it returned {}, not {}", count(b.len(), "item"), a.len()),
            })
        }
        (Datum::Str(_), Datum::Str(_)) => {
            let (a, b) = (expected.text(), got.text());
            let at = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
            let [a, b] = [a, b].map(|text| {
                let rest: String = text.chars().skip(at).take(20).collect();
                value(&Datum::Str(rest.as_bytes()))
            });
            Some(format!("from index {at} the string reads {b}, not {a}"))
        }
        _ => None,
    }
}

fn kind(value: &Datum<'_>) -> String {
    let name = match value {
        Datum::None => "None",
        Datum::Ellipsis => "Ellipsis",
        Datum::Bool(_) => "a bool",
        Datum::Int(_) | Datum::Big(_) | Datum::Float(_) | Datum::Complex(..) => "a number",
        Datum::Str(_) => "a string",
        Datum::Bytes(_) => "bytes",
        Datum::List(_) => "a list",
        Datum::Tuple(_) => "a tuple",
        Datum::Set(_) => "a set",
        Datum::Dict(_) => "a dict",
        Datum::Foreign(object) => {
            return format!("an object (`{}`)", clip(&String::from_utf8_lossy(object.name), 60));
        }
    };
    name.to_owned()
}

fn float(number: f64) -> String {
    let text = format!("{number:?}").to_lowercase();
    match text
        .split_once('e')
        .and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?)))
    {
        Some((digits, power)) => format!("{digits}e{power:+03}"),
        None => text,
    }
}

struct Repr {
    text: String,
    /// Characters. Writing stops some way past it.
    width: usize,
}

impl Repr {
    fn is_full(&self) -> bool {
        self.text.len() / 4 > self.width
    }

    fn each<T>(&mut self, ends: [&str; 2], items: &[T], write: impl Fn(&mut Self, &T)) {
        self.text.push_str(ends[0]);
        for (index, item) in items.iter().enumerate() {
            if self.is_full() {
                return;
            }
            self.text.push_str(if index > 0 { ", " } else { "" });
            write(self, item);
        }
        self.text.push_str(ends[1]);
    }

    fn value(&mut self, value: &Datum<'_>) {
        match value {
            Datum::Str(text) => self.quoted(String::from_utf8_lossy(text).chars(), text, false),
            Datum::Bytes(bytes) => self.quoted(bytes.iter().map(|&b| char::from(b)), bytes, true),
            Datum::List(items) => self.each(["[", "]"], items, Self::value),
            Datum::Tuple(items) if items.len() == 1 => self.each(["(", ",)"], items, Self::value),
            Datum::Tuple(items) => self.each(["(", ")"], items, Self::value),
            Datum::Set(items) if items.is_empty() => self.text.push_str("set()"),
            Datum::Set(items) => self.each(["{", "}"], items, Self::value),
            Datum::Dict(pairs) => self.each(["{", "}"], pairs, |page, (key, item)| {
                page.value(key);
                page.text.push_str(": ");
                page.value(item);
            }),
            Datum::Foreign(object) => self.object(object),
            atom => self.atom(atom),
        }
    }

    fn atom(&mut self, atom: &Datum<'_>) {
        let short = |number| float(number).trim_end_matches(".0").to_owned();
        self.text.push_str(&match atom {
            Datum::Bool(true) => "True".to_owned(),
            Datum::Bool(false) => "False".to_owned(),
            Datum::Int(number) => number.to_string(),
            Datum::Big(number) if number.bits() > MOST_BITS && self.width < usize::MAX => {
                format!("<an integer of {} bits>", number.bits())
            }
            Datum::Big(number) => number.to_string(),
            Datum::Float(number) => float(*number),
            Datum::Complex(real, imaginary) => {
                let sign = if imaginary.is_sign_negative() { "" } else { "+" };
                format!("({}{sign}{}j)", short(*real), short(*imaginary))
            }
            other => kind(other),
        });
    }

    fn quoted(&mut self, characters: impl Iterator<Item = char>, raw: &[u8], bytes: bool) {
        let quote = if raw.contains(&b'\'') && !raw.contains(&b'"') { '"' } else { '\'' };
        self.text.push_str(if bytes { "b" } else { "" });
        self.text.push(quote);
        for character in characters.take(self.width.saturating_add(1)) {
            let code = u32::from(character);
            let unseen = character.is_control() || character.is_whitespace() && character != ' ';
            match character {
                '\n' | '\r' | '\t' | '\\' => self.text.extend(character.escape_default()),
                _ if character == quote => self.text.extend(['\\', quote]),
                _ if unseen && code > 0xff => _ = write!(self.text, "\\u{code:04x}"),
                _ if unseen || bytes && code > 0x7f => _ = write!(self.text, "\\x{code:02x}"),
                _ => self.text.push(character),
            }
        }
        self.text.push(quote);
    }

    fn keyword(&mut self, name: &Datum<'_>, value: &Datum<'_>) {
        self.text.push_str(&name.text());
        self.text.push('=');
        self.value(value);
    }

    fn arguments(&mut self, arguments: &Datum<'_>, keywords: &Datum<'_>) {
        self.each(["(", ""], arguments.items(), Self::value);
        let keywords = if let Datum::Dict(pairs) = keywords { &pairs[..] } else { &[] };
        let comma = if keywords.is_empty() || arguments.items().is_empty() { "" } else { ", " };
        self.each([comma, ")"], keywords, |page, (name, value)| page.keyword(name, value));
    }

    fn object(&mut self, object: &Foreign<'_>) {
        let name = String::from_utf8_lossy(object.name);
        if object.is_featureless() {
            _ = write!(self.text, "<{name}>");
            return;
        }
        self.text.push_str(&name);
        let built = !object.made.items().is_empty();
        if built {
            self.arguments(object.made.at(0), object.made.at(1));
        }
        match object.attributes.items() {
            [] if built => {}
            [] => self.each(["(", ")"], object.items.items(), Self::value),
            pairs => self.each(if built { ["{", "}"] } else { ["(", ")"] }, pairs, |page, pair| {
                page.keyword(pair.at(0), pair.at(1));
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_read_as_in_python() {
        let items = [
            Datum::Float(1e-7),
            Datum::Float(1e16),
            Datum::Float(f64::NAN),
            Datum::Complex(1.0, -2.5),
            Datum::Str("it's\n\u{a0}é".as_bytes()),
            Datum::Bytes(b"\xff"),
            Datum::Tuple([Datum::None].into()),
            Datum::Set([].into()),
        ];
        let python = r#"[1e-07, 1e+16, nan, (1-2.5j), "it's\n\xa0é", b'\xff', (None,), set()]"#;
        assert_eq!(value(&Datum::List(items.into())), python);
    }

    #[test]
    fn long_values_are_clipped_and_their_difference_is_found() {
        let list = |last| Datum::List((0..999).chain([last]).map(Datum::Int).collect());
        assert!(value(&list(0)).ends_with("… (1000 items)"));
        assert_eq!(difference(&list(7), &list(8)).unwrap(), "item 999 is 8, not 7");
    }
}
