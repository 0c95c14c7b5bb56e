//! The files that hold one answer: a reply, a recorded output or a program.

use super::origin::Origin;
use super::{Flow, Sink, front_matter, record};
use crate::base::Answer;
use crate::input::yaml::Entry;
use crate::input::{self, MIB};

const MAX_ANSWER: usize = 64 * MIB;

pub fn reply(origin: &Origin<'_>, sink: Sink<'_>) -> Flow {
    prose(Answer::Reply, origin, sink)
}

pub fn output(origin: &Origin<'_>, sink: Sink<'_>) -> Flow {
    prose(Answer::Output, origin, sink)
}

pub fn program(language: &str, origin: &Origin<'_>, sink: Sink<'_>) -> Flow {
    let text = input::source::read(origin.path, MAX_ANSWER)?;
    let matter = front_matter::in_comments(origin.path, &text)?;
    hand_on(&matter, Answer::Program { language: language.to_owned(), text }, origin, sink)
}

fn prose(answer: fn(String) -> Answer, origin: &Origin<'_>, sink: Sink<'_>) -> Flow {
    of_text(answer, &input::read_text_within(origin.path, MAX_ANSWER)?, origin, sink)
}

pub fn of_text(
    answer: fn(String) -> Answer,
    text: &str,
    origin: &Origin<'_>,
    sink: Sink<'_>,
) -> Flow {
    let (matter, body) = front_matter::split(origin.path, text)?;
    hand_on(&matter, answer(body.to_owned()), origin, sink)
}

fn hand_on(matter: &[Entry], answer: Answer, origin: &Origin<'_>, sink: Sink<'_>) -> Flow {
    let one = record::from_front_matter(matter, answer, origin)?;
    let is_other = |case: &str| origin.is_other_than_asked(&one.problem, case, &one.answer);
    if origin.walked && one.case.as_deref().is_some_and(is_other) { Ok(()) } else { sink(Ok(one)) }
}
