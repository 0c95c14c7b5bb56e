//! New strings, by letters, by words and by the numbers in them.

use std::collections::BTreeSet;

use super::Value;
use super::domain::Domain;
use super::vary::Varier;

/// What the strings of one place are made of.
#[derive(Default)]
pub struct Letters {
    shown: Vec<char>,
    /// Those, and the rest of their kind where enough of it was shown.
    allowed: Vec<char>,
    /// Where the strings differ only in their numbers: what they share.
    form: Option<String>,
}

/// What code tends to forget, for where a guard says what is legal.
const UNUSUAL: &str = "    \n\t..,,--__!?'\"0019azAZ()[]+*/:;#@é";

impl Letters {
    pub fn of<'a>(texts: impl Iterator<Item = &'a str> + Clone) -> Self {
        let forms: Vec<_> = texts.clone().map(form_of).collect();
        let form = forms.get(1).filter(|&form| forms.iter().all(|other| other == form)).cloned();
        let all: Vec<char> = texts.flat_map(str::chars).collect();
        let shown: BTreeSet<char> = all.iter().copied().collect();
        let mut allowed = shown.clone();
        for kind in ['a'..='z', 'A'..='Z', '0'..='9'] {
            let uses = all.iter().filter(|letter| kind.contains(letter)).count();
            let distinct = shown.range(kind.clone()).count();
            // A few letters that come again and again are an alphabet, as in `0110` or `GATTACA`.
            if distinct > 0 && (distinct > 4 || uses < 4 * distinct) {
                allowed.extend(kind);
            }
        }
        Self { shown: shown.into_iter().collect(), allowed: allowed.into_iter().collect(), form }
    }

    pub fn hold(&self, text: &str) -> bool {
        self.spell(text) && self.form.as_ref().is_none_or(|form| *form == form_of(text))
    }

    fn spell(&self, text: &str) -> bool {
        text.chars().all(|letter| self.allowed.binary_search(&letter).is_ok())
    }
}

fn form_of(text: &str) -> String {
    let mut letters: Vec<_> =
        text.chars().map(|it| if it.is_ascii_digit() { '0' } else { it }).collect();
    letters.dedup_by(|a, b| (*a, *b) == ('0', '0'));
    letters.into_iter().collect()
}

/// Runs of letters, runs of digits, and every other character by itself.
fn tokens(text: &str) -> Vec<String> {
    let letters: Vec<char> = text.chars().collect();
    let joins = |a: &char, b: &char| {
        a.is_alphabetic() && b.is_alphabetic() || a.is_ascii_digit() && b.is_ascii_digit()
    };
    letters.chunk_by(joins).map(|run| run.iter().collect()).collect()
}

impl Varier<'_> {
    fn letter(&mut self, domain: &Domain) -> char {
        let Letters { shown, allowed, .. } = &domain.letters;
        let any_of =
            |dice: &mut super::Dice, text: &str| text.chars().nth(dice.below(text.chars().count()));
        let dice = &mut *self.dice;
        let letter = match dice.below(if self.is_guarded { 12 } else { 9 }) {
            0..=3 => dice.pick(shown).copied(),
            4..=6 => dice.pick(allowed).copied(),
            7 | 8 => dice.pick(&self.constants.texts).and_then(|text| any_of(dice, text)),
            9 | 10 => any_of(dice, UNUSUAL),
            _ => Some(char::from(b' ' + dice.below(95) as u8)),
        };
        letter.unwrap_or('a')
    }

    /// A string that the code mentions, or that stands elsewhere in the arguments or the examples.
    fn known_text(&mut self, domain: &Domain) -> String {
        let known = match self.dice.below(3) {
            0 => self.dice.pick(&self.constants.texts).map(String::as_str),
            1 => self.dice.pick(&self.nearby.texts).map(String::as_str),
            _ => None,
        };
        let shown = || self.dice.pick(&domain.shown).and_then(Value::text);
        known.or_else(shown).unwrap_or_default().to_owned()
    }

    fn word(&mut self, domain: &Domain) -> String {
        if self.dice.one_in(4) {
            return (0..=self.dice.below(4)).map(|_| self.letter(domain)).collect();
        }
        let known = self.known_text(domain);
        let words: Vec<&str> = known.split(' ').collect();
        self.dice.pick(&words).copied().unwrap_or_default().to_owned()
    }

    pub fn fresh_text(&mut self, domain: &Domain) -> String {
        match self.dice.below(4) {
            0 => self.known_text(domain),
            1 => {
                let gap = if domain.letters.spell(" ") { " " } else { "" };
                (0..=self.dice.below(4)).map(|_| self.word(domain)).collect::<Vec<_>>().join(gap)
            }
            _ => {
                // Few letters, so that they repeat.
                let few: Vec<char> =
                    (0..=self.dice.below(4)).map(|_| self.letter(domain)).collect();
                (0..self.length(domain)).filter_map(|_| self.dice.pick(&few)).collect()
            }
        }
    }

    pub fn text(&mut self, old: &str, domain: &Domain) -> String {
        let mut letters: Vec<char> = old.chars().collect();
        match self.dice.below(14) {
            0..=4 => self.rearrange(&mut letters, |it| Some(it.letter(domain))),
            5 | 6 if old.contains(' ') => {
                let mut words: Vec<String> = old.split(' ').map(String::from).collect();
                self.rearrange(&mut words, |it| Some(it.word(domain)));
                return words.join(" ");
            }
            5..=7 => {
                let mut parts = tokens(old);
                self.rearrange(&mut parts, |it| {
                    let known = tokens(&it.known_text(domain));
                    it.dice.pick(&known).cloned()
                });
                return parts.concat();
            }
            8 | 9 if old.contains(|letter: char| letter.is_ascii_digit()) => {
                let mut parts = tokens(old);
                let mut numerals: Vec<_> =
                    parts.iter_mut().filter(|part| part.parse::<u64>().is_ok()).collect();
                let at = self.dice.below(numerals.len());
                if let Some(numeral) = numerals.get_mut(at) {
                    let new = self.integer(numeral.parse().unwrap_or(0), &Domain::default());
                    let width = if self.dice.one_in(2) { numeral.len() } else { 0 };
                    **numeral = format!("{:0width$}", new.unsigned_abs());
                }
                return parts.concat();
            }
            8 | 10 => {
                let span = if self.dice.one_in(4) {
                    0..letters.len()
                } else {
                    self.dice.span(letters.len())
                };
                for letter in &mut letters[span].iter_mut().filter(|it| it.is_ascii_alphabetic()) {
                    *letter = char::from(*letter as u8 ^ 0x20);
                }
            }
            11 => {
                // Nests what is there, and so keeps brackets balanced.
                let span = self.dice.span(letters.len());
                let pairs =
                    ["()", "[]", "{}", "<>"].into_iter().filter(|it| domain.letters.spell(it));
                let pair = self.dice.pick(&pairs.collect::<Vec<_>>()).map(|pair| pair.as_bytes());
                let [open, close] = [0, 1].map(|at| pair.map_or(' ', |pair| char::from(pair[at])));
                letters.insert(span.end, close);
                letters.insert(if self.dice.one_in(2) { span.start } else { span.end }, open);
            }
            _ => {
                let known = self.known_text(domain);
                let anywhere = self.dice.below(letters.len() + 1);
                let at = self.dice.of([0, letters.len(), anywhere]);
                letters.splice(at..at, known.chars());
            }
        }
        letters.into_iter().collect()
    }

    pub fn large_text(&mut self, old: &str, domain: &Domain, length: usize) -> String {
        let gap = if old.contains(' ') { " " } else { "" };
        let (mut text, is_varied) = (old.to_owned(), self.dice.one_in(2));
        for _ in 0..length {
            if text.len() < length {
                text += gap;
                text += &if is_varied { self.text(old, domain) } else { old.to_owned() };
            }
        }
        text
    }
}
