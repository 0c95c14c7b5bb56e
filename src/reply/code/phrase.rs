//! Cuts prose into sentences and words, and finds phrases in them.

use crate::base::text::clip;
use crate::reply::keep;

/// Characters of a sentence that are searched for phrases.
const LONGEST_SENTENCE: usize = 600;

pub fn sentences(prose: &str) -> impl DoubleEndedIterator<Item = &str> {
    fn of_line(line: &str) -> Vec<&str> {
        let mut found = Vec::new();
        let parts = line.split(". ").flat_map(|part| part.split("! ")).flat_map(|p| p.split("? "));
        parts.for_each(|sentence| keep(&mut found, sentence));
        found
    }
    let has_words = |sentence: &&str| sentence.contains(|c: char| c.is_alphabetic() || c == '❌');
    prose.lines().flat_map(of_line).map(str::trim).filter(has_words)
}

/// A sentence before and after the last point at which it turns to something else.
pub fn turn(sentence: &str) -> Option<(&str, &str)> {
    const TURNS: [&str; 8] = [" so ", "; ", "—", " – ", " - ", ", but ", ", and ", ", here"];
    let gives_reason = ["Since ", "Because ", "As "].iter().any(|word| sentence.starts_with(word));
    let after_reason = sentence.find(", ").filter(|_| gives_reason);
    let at = TURNS.iter().filter_map(|turn| sentence.rfind(turn)).chain(after_reason).max()?;
    Some(sentence.split_at(at))
}

/// Words in lower case with a space around each, between `^` and `$`. "Don't" becomes "do not".
pub struct Words(String);

impl Words {
    pub fn of(sentence: &str) -> Self {
        let plain = clip(sentence, LONGEST_SENTENCE).to_lowercase().replace('’', "'");
        let plain = plain.replace("won't", "will not").replace("n't", " not");
        let words = plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        Self(format!(" ^{}$ ", words.collect::<Vec<_>>().join(" ")))
    }

    pub fn list(&self) -> Vec<&str> {
        self.0.trim_matches([' ', '^', '$']).split(' ').collect()
    }

    /// `|` separates phrases, which match whole words; `^` and `$` tie one to the start and end.
    pub fn have(&self, phrases: &str) -> bool {
        let words = &self.0;
        phrases.split('|').filter(|phrase| words.contains(phrase)).any(|phrase| {
            let is_whole = |(at, _): (usize, &str)| {
                words[..at].ends_with([' ', '^'])
                    && words[at + phrase.len()..].starts_with([' ', '$'])
            };
            !phrase.is_ascii() || words.match_indices(phrase).any(is_whole)
        })
    }
}
