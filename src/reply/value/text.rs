//! Short text, compared without regard to case, accents, articles or punctuation.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::token::{Class, Token};

#[derive(Clone, Debug)]
pub struct Text {
    pub written: String,
    pub words: Vec<String>,
}

/// In lower case and without accents.
pub fn folded(word: &str) -> String {
    word.nfkd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase).collect()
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
            let is_article = at == 0 && tokens.len() > 1 && token.is("the an");
            if !is_article && token.class != Class::Break && !token.is(". , : ! ? ; { }") {
                words.push(folded(token.text));
            }
        }
        Self { written, words }
    }
}
