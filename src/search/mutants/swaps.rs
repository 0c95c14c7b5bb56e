//! Mutants that put one token in the place of another.

use super::code::Code;
use super::{Change, Mutant};
use crate::reply::code::braces::Class;

type Table = &'static [(&'static str, &'static [&'static str])];

const COMPARISONS: Table = &[
    ("<", &["<=", ">", "!="]),
    ("<=", &["<", ">=", "=="]),
    (">", &[">=", "<", "!="]),
    (">=", &[">", "<=", "=="]),
    ("==", &["!=", "<=", ">="]),
    ("!=", &["==", "<", ">"]),
    ("===", &["!==", "<=", ">="]),
    ("!==", &["===", "<", ">"]),
];

const OPERATORS: Table = &[
    ("+", &["-", "*"]),
    ("-", &["+"]),
    ("*", &["+", "/"]),
    ("/", &["*", "//"]),
    ("//", &["/", "%"]),
    ("%", &["/", "//"]),
    ("**", &["*"]),
    ("&", &["|"]),
    ("|", &["&", "^"]),
    ("^", &["|", "&"]),
    ("+=", &["-=", "="]),
    ("-=", &["+=", "="]),
    ("*=", &["+=", "="]),
    ("/=", &["*=", "="]),
    ("//=", &["/=", "%="]),
    ("%=", &["/="]),
    ("&=", &["|=", "="]),
    ("|=", &["&=", "="]),
    ("^=", &["|=", "="]),
    ("<<=", &[">>="]),
    (">>=", &["<<="]),
    ("&&", &["||"]),
    ("||", &["&&"]),
    ("and", &["or"]),
    ("or", &["and"]),
];

/// Each stands in for the other.
const OPPOSITES: [(Change, &str, &str); 5] = [
    (Change::Operator, "++", "--"),
    (Change::Constant, "True", "False"),
    (Change::Constant, "true", "false"),
    (Change::Statement, "break", "continue"),
    (Change::Bound, "..", "..="),
];

/// The same, for the names of functions.
const TWINS: [(&str, &str); 26] = [
    ("min", "max"),
    ("Min", "Max"),
    ("any", "all"),
    ("some", "every"),
    ("anyMatch", "allMatch"),
    ("floor", "ceil"),
    ("Floor", "Ceil"),
    ("round", "floor"),
    ("lower", "upper"),
    ("islower", "isupper"),
    ("tolower", "toupper"),
    ("toLowerCase", "toUpperCase"),
    ("ToLower", "ToUpper"),
    ("to_lowercase", "to_uppercase"),
    ("isalpha", "isalnum"),
    ("isdigit", "isalnum"),
    ("startswith", "endswith"),
    ("startsWith", "endsWith"),
    ("starts_with", "ends_with"),
    ("strip", "lstrip"),
    ("strip", "rstrip"),
    ("indexOf", "lastIndexOf"),
    ("bisect_left", "bisect_right"),
    ("lower_bound", "upper_bound"),
    ("min_element", "max_element"),
    ("front", "back"),
];

/// A text of at most this many characters may be a set of them, and loses each in turn.
const ALPHABET: usize = 12;

pub fn of(code: &Code<'_>, at: usize) -> Vec<Mutant> {
    let text = code.text(at);
    let mut swaps: Vec<(Change, String)> = Vec::new();
    let mut add = |change, with: &str| swaps.push((change, with.to_owned()));
    let other = |a, b| [(a, b), (b, a)].into_iter().find(|pair| pair.0 == text).map(|it| it.1);
    if code.follows_value(at) && !is_pointer(code, at) {
        for (change, table) in [(Change::Comparison, COMPARISONS), (Change::Operator, OPERATORS)] {
            let withs = table.iter().filter(|row| row.0 == text).flat_map(|row| row.1);
            // Elsewhere two slashes start a comment.
            withs.filter(|&&it| it != "//" || code.syntax.is_none()).for_each(|it| add(change, it));
        }
        // Between other things than numbers, these are C++'s streams.
        let shifts = [at - 1, at + 1].iter().any(|&at| code.class(at) == Some(Class::Number));
        other("<<", ">>").filter(|_| shifts).inspect(|with| add(Change::Operator, with));
    } else if ["-", "!", "~"].contains(&text) {
        add(Change::Operator, "");
    }
    for (change, a, b) in OPPOSITES {
        other(a, b).inspect(|with| add(change, with));
    }
    for (a, b) in TWINS.into_iter().filter(|_| code.is(at + 1, "(")) {
        // Python has no `floor` without an import.
        let is_known = |with: &&str| *with != "floor" || text != "round" || code.syntax.is_some();
        other(a, b).filter(is_known).inspect(|with| add(Change::Call, with));
    }
    match (code.class(at), text) {
        // In Rust, `pair.0` is a field.
        (Some(Class::Number), _) if !(text.starts_with('.') && code.follows_value(at)) => {
            numbers(text).iter().for_each(|with| add(Change::Constant, with));
        }
        (Some(Class::Quoted), _) => {
            texts(code, text).iter().for_each(|with| add(Change::Constant, with));
        }
        (_, "in") if code.syntax.is_none() && is_membership(code, at) => {
            add(Change::Comparison, "not in");
        }
        (_, "is") if code.syntax.is_none() && !code.is(at + 1, "not") => {
            add(Change::Comparison, "is not");
        }
        _ => {}
    }
    swaps.iter().filter_map(|(change, with)| code.mutant(*change, at..at + 1, with)).collect()
}

/// `char *name` and `vector<int>& name`: an operator has a space on both sides, or on neither.
fn is_pointer(code: &Code<'_>, at: usize) -> bool {
    let touches = |at: usize| code.tokens.get(at + 1).map(|it| it.start == code.tokens[at].end());
    code.syntax.is_some() && ["*", "&"].contains(&code.text(at)) && touches(at - 1) != touches(at)
}

/// Whether an `in` is a test, and not part of a loop or of `not in`.
fn is_membership(code: &Code<'_>, at: usize) -> bool {
    let earlier = (0..at).rev().filter(|&other| code.within[other] == code.within[at]);
    let last = earlier.map(|at| code.text(at)).find(|text| ["for", "in"].contains(text));
    code.before(at) != "not" && last != Some("for")
}

/// One more and one less, with any suffix such as `LL` kept.
fn numbers(text: &str) -> Vec<String> {
    let plain = text.replace(['_', '\''], "");
    let (digits, radix) = match plain.get(..2) {
        Some("0x" | "0X") => (&plain[2..], 16),
        Some("0o" | "0O") => (&plain[2..], 8),
        Some("0b" | "0B") => (&plain[2..], 2),
        _ => (&plain[..], 10),
    };
    let (whole, suffix) =
        digits.split_at(digits.find(|c: char| !c.is_digit(radix)).unwrap_or(digits.len()));
    if suffix.starts_with(['.', 'e', 'E']) {
        let (number, suffix) = plain.split_at(plain.find(['f', 'F']).unwrap_or(plain.len()));
        let near = number.parse().into_iter().flat_map(|it: f64| [it + 1.0, it / 2.0, it - 1.0]);
        let near = near.filter(|&it| Ok(it) != number.parse()).take(2);
        return near.map(|number| format!("{number:?}{suffix}")).collect();
    }
    let near = i64::from_str_radix(whole, radix).into_iter().map(i128::from);
    near.flat_map(|it| [it + 1, it - 1]).map(|number| format!("{number}{suffix}")).collect()
}

/// A literal with a character fewer, or with another one.
fn texts(code: &Code<'_>, literal: &str) -> Vec<String> {
    let Some(start) = literal.find(['"', '\'', '`']) else { return Vec::new() };
    let (opening, rest) = literal.split_at(start + 1);
    let quote = &opening[start..];
    let Some(inner) = rest.strip_suffix(quote).filter(|it| !it.starts_with(quote)) else {
        return Vec::new();
    };
    let quoted = |inner: &str| [opening, inner, quote].concat();
    let is_character = quote == "'" && code.syntax.is_some() && !code.language.ends_with("script");
    // Escapes and the fields of a format are not taken apart.
    let is_coded = inner.contains('\\') || inner.len() > 2 && inner.contains(['%', '{']);
    let without = |(at, letter): (usize, char)| {
        quoted(&[&inner[..at], &inner[at + letter.len_utf8()..]].concat())
    };
    let letters: Vec<_> = inner.char_indices().collect();
    match letters[..] {
        [] => vec![quoted("x")],
        [(_, only)] if only.is_ascii_alphanumeric() => {
            let near = [only as u8 + 1, only as u8 - 1].map(char::from);
            near.map(|letter| quoted(&letter.to_string())).into()
        }
        [_] => vec![quoted("x")],
        _ if is_character => vec![quoted("x")],
        _ if is_coded => vec![quoted(&format!("x{inner}"))],
        _ if letters.len() <= ALPHABET && is_a_set(inner) => {
            letters.into_iter().map(without).collect()
        }
        [first, .., last] => vec![without(first), without(last)],
    }
}

/// As `aeiou` or `+-*/`, and unlike most words: no character comes twice, and letters are in order.
fn is_a_set(text: &str) -> bool {
    let mut runs =
        text.as_bytes().chunk_by(|a, b| a.is_ascii_lowercase() == b.is_ascii_lowercase());
    let is_in_order = |run: &[u8]| run.iter().filter(|it| it.is_ascii_alphabetic()).is_sorted();
    text.char_indices().all(|(at, letter)| !text[..at].contains(letter)) && runs.all(is_in_order)
}
