//! The two sides of an either-or question, and the one that a comparison chooses.

use std::ops::Range;

use super::{Mention, Purpose, Scene};
use crate::reply::claim::cue::Cues;
use crate::reply::claim::sentence::Sentence;
use crate::reply::value::Value;
use crate::reply::value::token::{Peek, Token, among};

/// The words for each end of a scale.
const SCALES: [[&str; 2]; 3] = [
    [
        "more larger bigger greater higher longer taller heavier",
        "less lesser fewer smaller lower shorter lighter",
    ],
    ["older", "younger newer"],
    ["earlier first before", "later last after"],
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
        let words = (from..sentence.len()).filter(is_free);
        let is_new = |at: usize| sentence.at(at).is_numeral() || self.is_new(sentence, at);
        let reverses = |at: usize| asked?.is_reversed_by(sentence.text(at));
        let next = |at: usize| sides.partition_point(|side| side.span.start < at);
        let than = words.clone().find(|&at| {
            (sentence.is(at, "than compared")
                || sentence.is(at, "before after") && reverses(at).is_some())
                && sides.get(next(at)).is_some_and(|side| side.span.start <= at + 4)
        });
        // The question's own word goes before `more moons`.
        let found = words.clone().filter(|&at| reverses(at).is_some());
        let found = found.min_by_key(|&at| (!self.is_asked(sentence, at), is_new(at + 1)));
        let subject = found.map(|at| match sentence.before(at) {
            "the" if sentence.holds(at..at + 3, "is was") => next(at),
            _ => next(at).max(1) - 1,
        });
        let is_reversed = found.and_then(reverses) == Some(true);
        // Neither `a lower density than` nor `colder than` says which is larger.
        let is_astray = match (found, than) {
            (Some(at), than) => is_reversed && than.is_none_or(|than| (at + 1..than).any(is_new)),
            (None, Some(than)) => sentence.before(than).ends_with("er") && is_new(than - 1),
            (None, None) => false,
        };
        // `A or B is larger` chooses neither.
        let is_joined = |pair: &[Mention]| {
            let between = pair[0].span.end..pair[1].span.start;
            between.len() <= 3 && sentence.holds(between, "or and & /")
        };
        let is_shared = subject.is_some_and(|at| {
            sides.windows(2).take(at + 1).skip(at.saturating_sub(1)).any(is_joined)
        });
        let (object, tells) = (than.map(next), words.clone().any(is_new));
        for (index, side) in sides.iter_mut().enumerate() {
            let Range { start, end } = side.span;
            let is_put = sentence.follows(start, Cues::LINK) && sentence.is(end, ", .")
                || start == from && sentence.is(end, ". — –")
                || start == from
                    && sentence.is(end, ",")
                    && !sentence.holds(end + 1..sentence.len(), ",");
            if is_put && !is_shared && (is_astray || subject != Some(index)) {
                continue;
            }
            match &mut side.value {
                _ if is_astray || is_shared || object == Some(index) => {
                    side.role = Purpose::Operand
                }
                Some(Value::Choice(own)) if subject == Some(index) => *own ^= u8::from(is_reversed),
                _ if subject.is_some() => side.role = Purpose::Operand,
                _ if asked.is_some() && tells => side.role = Purpose::Unlikely,
                _ => {}
            }
        }
    }
}
