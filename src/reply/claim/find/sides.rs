//! The two sides of an either-or question, and the one that a comparison chooses.

use std::ops::Range;

use super::{Mention, Purpose, Scene};
use crate::reply::claim::sentence::Sentence;
use crate::reply::value::Value;
use crate::reply::value::token::{Peek, Token, among};

/// The words for each end of a scale.
const SCALES: [[&str; 2]; 2] = [
    [
        "more larger bigger greater higher longer taller heavier",
        "less lesser fewer smaller lower shorter lighter",
    ],
    ["older earlier first before", "younger newer later last after"],
];

/// Where the sides stand around the question's last `or`, if each is as long as the answer.
pub fn around_or(tokens: &[Token], length: usize) -> Option<[Range<usize>; 2]> {
    let or = tokens.iter().rposition(|token| token.text == "or")?;
    let start = or + 1 + usize::from(tokens.at(or + 1).is("a an the"));
    let end = or - usize::from(tokens.before(or, 1).text == ",");
    Some([
        start.min(tokens.len())..tokens.len().min(start + length),
        end.saturating_sub(length)..end,
    ])
}

/// The scale on which a question compares its sides, and the end that it asks for.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    scale: [&'static str; 2],
    end: usize,
}

impl Comparison {
    /// `Greater` in `Greater Manchester` compares nothing.
    pub fn of(question: &[Token]) -> Option<Self> {
        let on = |scale: [&'static str; 2]| {
            let end = |it: &Token| scale.iter().position(|words| it.is(words) && !it.is_capital());
            question.iter().find_map(end).map(|end| Self { scale, end })
        };
        SCALES.into_iter().find_map(on)
    }

    fn is_reversed_by(self, word: &str) -> Option<bool> {
        self.scale.iter().position(|words| among(word, words)).map(|end| end != self.end)
    }
}

impl Scene<'_> {
    /// `A is larger than B` chooses A if the larger is asked for, and B if the smaller. Whatever
    /// else is told of a side chooses neither.
    pub(super) fn compare(
        &self,
        sentence: Sentence,
        from: usize,
        asked: Option<Comparison>,
        sides: &mut [Mention],
    ) {
        let is_free = |at: &usize| !sides.iter().take(8).any(|side| side.span.contains(at));
        let mut words = (from..sentence.len()).filter(is_free);
        let found =
            words.clone().find_map(|at| Some((at, asked?.is_reversed_by(sentence.text(at))?)));
        let than = words.clone().find(|&at| {
            sentence.is(at, "than compared") || asked.is_some() && sentence.is(at, "before after")
        });
        let tells = words.any(|at| sentence[at].is_numeral() || self.is_new(sentence, at));
        let subject = found.map(|(at, _)| sides.partition_point(|it| it.span.end <= at).max(1) - 1);
        for (index, side) in sides.iter_mut().enumerate() {
            if than.is_some_and(|than| than < side.span.start) {
                side.role = Purpose::Operand;
            } else if subject != Some(index) && asked.is_some() && (tells || found.is_some()) {
                side.role = Purpose::Unlikely;
            } else if let (Some(Value::Choice(own)), Some((_, true))) = (&mut side.value, found) {
                *own ^= 1;
            }
        }
    }
}
