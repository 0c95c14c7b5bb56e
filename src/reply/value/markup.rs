//! What the tokenizer needs to know of Markdown, HTML and English spelling.

use std::sync::LazyLock;

use regex::Regex;

use super::token::{Peek, Token, among};
use crate::base::text::pattern;

/// How far a closing mark is looked for. The bound keeps scanning linear.
const REACH: usize = 300;

/// The length of `text` up to and with `closer`, if that is near.
pub fn closed_by(text: &str, closer: &str) -> Option<usize> {
    let near = text.as_bytes().get(1..text.len().min(REACH))?;
    let closer = closer.as_bytes();
    let at = memchr::memchr_iter(*closer.first()?, near).find(|&at| near[at..].starts_with(closer));
    Some(1 + at? + closer.len())
}

/// The length of what claims nothing: struck-out text, calculator notes, citation marks, and a
/// chat-template token that the reply stops inside.
pub fn hidden(text: &str, cites: bool) -> Option<usize> {
    let is_token = || text.bytes().all(|b| b.is_ascii_lowercase() || b"</|_".contains(&b));
    if text.len() < 40 && text.contains('|') && text.contains("end") && is_token() {
        return Some(text.len());
    }
    for (opener, closer) in [("<<", ">>"), ("~~", "~~"), ("<del>", "</del>"), ("<s>", "</s>")] {
        if text.starts_with(opener) {
            return closed_by(text, closer)
                .filter(|&end| opener != "<<" || text[..end].contains('='));
        }
    }
    let inside = text.strip_prefix('[').filter(|_| cites)?;
    let digits = inside.bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b'^').count();
    ((1..=3).contains(&digits) && inside[digits..].starts_with(']')).then_some(digits + 2)
}

/// Whether `[1]` after these tokens is a citation mark and not the value itself.
pub fn can_be_cited(tokens: &[Token]) -> bool {
    let last = tokens.before(tokens.len(), 1);
    last.is_numeral() || last.text == "." || last.is_word() && !last.is("is are be")
}

/// An HTML or chat-template tag: its name, whether it closes, and its length.
pub fn tag(text: &str) -> Option<(&str, bool, usize)> {
    let length = closed_by(text, ">")?;
    let inside = text[1..length - 1].trim_matches('|');
    let closer = inside.strip_prefix('/').or_else(|| inside.strip_prefix("end_of_"));
    let name = closer.or_else(|| inside.strip_prefix("begin_of_")).unwrap_or(inside);
    let name = name.trim_end_matches(['/', ' ']);
    let is_name = !name.is_empty() && name.bytes().all(|b| b.is_ascii_lowercase() || b == b'_');
    is_name.then_some((name, closer.is_some(), length))
}

/// Whether a dollar sign before `text` opens a formula, or is money.
pub fn opens_formula(text: &str) -> bool {
    let bytes = text.as_bytes();
    let Some(end) = memchr::memchr2(b'$', b'\n', bytes).filter(|&end| bytes[end] == b'$') else {
        return false;
    };
    let is_amount = |text: &str| text.starts_with(|c: char| c.is_ascii_digit() || c == '<');
    let inside = &text[..end];
    if !is_amount(inside.trim_start_matches([' ', '.'])) || inside.contains('\\') {
        return true;
    }
    let is_prose = |word: &str| word.len() > 2 && word.bytes().all(|b| b.is_ascii_lowercase());
    inside.starts_with(' ') == inside.ends_with(' ')
        && !is_amount(&text[end + 1..])
        && !inside.split(' ').any(is_prose)
}

/// Han, kana and Hangul, where words are not spaced, and forms of full width: each is a token.
pub fn stands_alone(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '가'..='힣' | '！'..='～')
}

/// The ASCII character for one of full width, in lower case.
pub fn narrowed(c: char) -> Option<&'static str> {
    const ASCII: &str = "!\"#$%&'()*+,-./0123456789:;<=>?@abcdefghijklmnopqrstuvwxyz[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~";
    let at = (c as usize).checked_sub('！' as usize)?;
    ASCII.get(at..=at)
}

/// The length of the raised ending of `12^{\mathrm{th}}`.
pub fn ordinal(text: &str) -> Option<usize> {
    static ENDING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^\^(?:\{th\}|\{ ?\\[a-z]+ ?\{ ?(?:st|nd|rd|th) ?\}\}|\\text\{(?:st|nd|rd|th)\})")
    });
    ENDING.find(text).map(|ending| ending.end())
}

pub fn is_letter(c: char) -> bool {
    c.is_alphabetic() && !matches!(c, 'π' | 'º' | 'ℝ' | 'ℤ') && !stands_alone(c)
        || ('\u{300}'..='\u{36f}').contains(&c)
}

/// The two words that `word` and the text after it stand for, and how much of that text they take.
/// The second is empty for a possessive or a plural such as `X's`.
pub fn contraction<'a>(word: &'a str, after: &str) -> Option<(&'a str, &'a str, usize)> {
    let Some(tail) = after.strip_prefix(['\'', '’']) else {
        return (word == "cannot").then_some(("can", "not", 0));
    };
    let letters = tail.bytes().take_while(u8::is_ascii_lowercase).count();
    let (first, second) = match (word, &tail[..letters]) {
        ("can", "t") => ("can", "not"),
        ("won", "t") => ("will", "not"),
        (_, "t") => (word.strip_suffix('n')?, "not"),
        ("let", "s") => (word, "us"),
        ("it" | "that" | "there" | "here" | "what" | "he" | "she" | "who", "s") => (word, "is"),
        (_, "s") => (word, ""),
        (_, "m") => (word, "am"),
        (_, "re") => (word, "are"),
        (_, "ve") => (word, "have"),
        (_, "ll") => (word, "will"),
        (_, "d") => (word, "would"),
        _ => return None,
    };
    Some((first, second, after.len() - tail.len() + letters))
}

/// What the start of a line is.
#[derive(Default)]
pub struct Opening {
    /// How many bytes are markup, or source code.
    pub skip: usize,
    pub item: bool,
}

#[derive(Default)]
pub struct LineState {
    in_fence: bool,
    /// The number of the last item of a numbered list.
    numbered: u32,
}

impl LineState {
    pub fn opening(&mut self, text: &str) -> Opening {
        let line = text.trim_start_matches([' ', '\t']);
        let line = line.strip_prefix("> ").unwrap_or(line);
        let indent = text.len() - line.len();
        let skip = |length: usize, item| Opening { skip: indent + length, item };
        match line.as_bytes() {
            [b'`', b'`', b'`', ..] | [b'~', b'~', b'~', ..] => skip(self.fence(line), false),
            [b'#', ..] => {
                let heading = line.trim_start_matches('#');
                let level = line.len() - heading.len();
                let marker = self.number(heading.trim_start_matches(' '));
                let gap = heading.len() - heading.trim_start_matches(' ').len();
                skip(level + gap + marker.unwrap_or(0), marker.is_some())
            }
            [b'-' | b'*' | b'+', b' ', ..] => skip(2, true),
            [b'|', ..] => skip(1, true),
            // A footnote.
            [b'[', ..]
                if hidden(line, true).is_some_and(|mark| line[mark..].starts_with([' ', ':'])) =>
            {
                skip(line.find('\n').unwrap_or(line.len()), false)
            }
            [b'0'..=b'9', ..] | [b'*', b'*', b'0'..=b'9', ..] => {
                let stars = if line.starts_with('*') { 2 } else { 0 };
                self.number(&line[stars..]).map_or(skip(0, false), |n| skip(stars + n, true))
            }
            _ if line.lines().next().is_some_and(|row| row.matches(" | ").count() > 1) => {
                skip(0, true)
            }
            _ if line.starts_with('•') => skip('•'.len_utf8(), true),
            _ => skip(0, false),
        }
    }

    /// The length of `2. `, where it numbers an item. `49. That is all` opens with a value.
    fn number(&mut self, line: &str) -> Option<usize> {
        let digits = line.bytes().take_while(u8::is_ascii_digit).count();
        let number: u32 = line[..digits].parse().ok()?;
        let is_marker = line[digits..].starts_with(". ") || line[digits..].starts_with(") ");
        let counts_on = || match number {
            1 => self.numbered > 0 || line.contains("2. ") || line.contains("2) "),
            _ => number > 1 && number <= self.numbered + 1,
        };
        if !is_marker || !counts_on() {
            // One search for a second item is enough.
            self.numbered = self.numbered.max(u32::from(is_marker && number == 1));
            return None;
        }
        self.numbered = self.numbered.max(number);
        Some(digits + 2)
    }

    /// Skips a block of source code whole, and only the fences of any other block.
    fn fence(&mut self, text: &str) -> usize {
        let first = text.find('\n').unwrap_or(text.len());
        let label = text[..first].trim_matches(['`', '~', ' ', '\r']);
        if text[3..first].trim_start_matches('`').contains("```") {
            return 0;
        }
        if std::mem::take(&mut self.in_fence) {
            return first;
        }
        let end = text[first..].find(&text[..3]).map_or(text.len(), |at| first + at + 3);
        let is_source = if label.is_empty() {
            ["print(", "import ", "def ", "return ", "#include"]
                .iter()
                .any(|sign| text[first..end].contains(sign))
        } else {
            !among(label, "text txt plain plaintext output console json yaml math latex markdown")
        };
        self.in_fence = !is_source;
        if is_source { end } else { first }
    }
}
