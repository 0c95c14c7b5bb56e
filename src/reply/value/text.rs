//! Short text, compared without regard to case, accents, articles or punctuation.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::groups::is_dash;
use super::token::{Class, Peek, Token, among};

#[derive(Clone, Debug)]
pub struct Text {
    pub written: String,
    pub words: Vec<String>,
}

impl Text {
    /// `source` is the text that the tokens came from.
    pub fn new(tokens: &[Token], source: &str) -> Self {
        let mut written = String::new();
        let mut words = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            if at > 0 && !token.is_attached() {
                written.push(' ');
            }
            written += &source[token.start..token.end];
            let (before, after) = (tokens.before(at, 1), tokens.at(at + 1));
            let is_between_digits = before.is_numeral() && after.is_numeral();
            let is_noise = match token.text {
                "a" if names_key(tokens, at) => false,
                "the" | "a" | "an" | "mr" | "mrs" | "dr" | "sir" => {
                    at == 0
                        && (after.is_word() && !after.is_attached()
                            || token.text.len() > 1 && tokens.len() > 1)
                }
                // `a-b` is not `ab`.
                "-" | "–" => {
                    before.is_word() && after.is_word() && before.text.len() + after.text.len() > 2
                }
                ":" => !is_between_digits,
                "," | "." => !(is_between_digits && after.is_attached()),
                text => token.class == Class::Break || among(text, ". ! ? ; { }"),
            };
            if !is_noise {
                let text = match token.text {
                    "&" => "and",
                    _ if is_dash(token) => "-",
                    text => text,
                };
                let plain = text.nfkd().filter(|&c| !is_combining_mark(c));
                words.push(plain.flat_map(char::to_lowercase).collect());
            }
        }
        Self { written, words }
    }
}

/// The `A` of `A minor` is no article.
pub fn names_key(tokens: &[Token], at: usize) -> bool {
    let is_mode = |at: usize| among(tokens.at(at).text, "major minor flat sharp");
    is_mode(at + 1) && (is_mode(at + 2) || !tokens.at(at + 2).is_word())
}

/// Equal, but for where the spaces between letters fall: `p.m.` is `pm`.
pub fn same_words(a: &[String], b: &[String]) -> bool {
    let has_digits = |word: &&String| word.contains(|c: char| c.is_ascii_digit());
    !a.is_empty()
        && a.iter().flat_map(|word| word.bytes()).eq(b.iter().flat_map(|word| word.bytes()))
        && a.iter().filter(has_digits).eq(b.iter().filter(has_digits))
}
