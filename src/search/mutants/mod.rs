//! Small changes to source code, such as a slip of the pen would make.
//!
//! They are made on tokens, so one set of rules serves every language. Nothing here knows whether a
//! mutant builds, or whether it does anything else than the original.

mod code;
mod spans;
mod swaps;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::ops::Range;

use self::code::Code;
use crate::base::Rng;
use crate::run::program::Source;

named! {
    /// What a mutant changes.
    pub enum Change {
        Comparison = "comparison",
        Bound = "bound",
        Constant = "constant",
        Operator = "operator",
        Condition = "condition",
        Call = "call",
        Statement = "statement",
    }
}

#[derive(Clone)]
pub struct Mutant {
    pub change: Change,
    /// The bytes of the original that give way.
    place: Range<usize>,
    with: String,
}

/// Every mutant of the code from byte `from` on, in the order of their places.
pub fn of(source: &Source, from: usize) -> Vec<Mutant> {
    let code = Code::read(source);
    let mut all = Vec::new();
    for at in (0..code.tokens.len()).filter(|&at| code.is_open_to_change(at)) {
        all.extend(swaps::of(&code, at).into_iter().chain(spans::of(&code, at)));
    }
    let mut seen = HashSet::new();
    all.retain(|Mutant { place, with, .. }| {
        place.start >= from
            && source.text[place.clone()] != *with
            && seen.insert((place.clone(), with.clone()))
    });
    all.sort_by_key(|mutant| mutant.place.start);
    all
}

/// At most `most` of them, in their order. A larger sample holds every smaller one.
pub fn sample(all: &[Mutant], most: usize, seed: u64) -> Vec<Mutant> {
    let mut drawn: Vec<usize> = (0..all.len()).collect();
    Rng::new(seed).shuffle(&mut drawn);
    drawn.truncate(most);
    drawn.sort_unstable();
    drawn.into_iter().map(|index| all[index].clone()).collect()
}

impl Mutant {
    pub fn apply(&self, original: &Source) -> Source {
        let mut source = original.clone();
        source.text.replace_range(self.place.clone(), &self.with);
        source
    }

    /// The line on which the change starts, counted from 1.
    pub fn line(&self, text: &str) -> usize {
        text[..self.place.start].matches('\n').count() + 1
    }

    /// The lines that it touches, before and after, each joined into one.
    pub fn lines(&self, text: &str) -> [String; 2] {
        let before = text[..self.place.start].rsplit('\n').next().unwrap_or_default();
        let after = text[self.place.end..].split('\n').next().unwrap_or_default();
        [&text[self.place.clone()], &self.with].map(|middle| {
            [before, middle, after].concat().lines().map(str::trim).collect::<Vec<_>>().join(" ")
        })
    }
}
