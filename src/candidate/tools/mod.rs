//! Other tools' files, recognised by their shape.

mod batch;
mod inspect;
mod promptfoo;
mod targets;
mod thinking;

use std::ops::ControlFlow;

pub use inspect::read_archive as read_inspect_archive;
pub use targets::{Targets, batch_id};

use self::targets::Target;
use super::defaults::Defaults;
use super::{Sink, record};
use crate::base::{Answer, Candidate, Fault, UNKNOWN_MODEL};
use crate::input::json::{LineCounter, Object};

/// Reads a JSON object whose `text` starts on `line`; `None` if no other tool wrote it.
pub fn read(
    object: &Object<'_>,
    text: &str,
    line: usize,
    defaults: &Defaults<'_>,
    sink: Sink<'_>,
) -> Option<ControlFlow<()>> {
    if object.0.iter().any(|(key, value)| record::holds_answer(key, value)) {
        return None;
    }
    let lines = LineCounter::new(text).starting_at(line);
    Some(if batch::is_row(object) {
        batch::read(object, line, defaults, sink)
    } else if inspect::is_log(object) {
        inspect::read(object, lines, defaults, sink)
    } else if promptfoo::is_row(object) {
        sink(promptfoo::candidate(object, None, line, defaults))
    } else {
        promptfoo::read(&promptfoo::summary(object)?, lines, defaults, sink)
    })
}

/// A candidate that has all that its file's place says, and as yet no answer. `id` is the tool's
/// name for it, and `target` the problem that the tool's file shows it to answer.
fn blank(
    id: Option<String>,
    target: Option<Target>,
    line: Option<usize>,
    defaults: &Defaults<'_>,
) -> Result<Candidate, Fault> {
    let Target { problem, case } = match target {
        Some(target) => target,
        None => {
            targets::by_default(id.as_deref(), defaults).map_err(|fault| fault.at_line(line))?
        }
    };
    let answer = Answer::Unavailable(String::new());
    Ok(Candidate {
        id,
        case: case.or_else(|| defaults.case(&problem, &answer)),
        model: defaults.model.clone().unwrap_or_else(|| UNKNOWN_MODEL.to_owned()),
        date: defaults.date.clone()?,
        ..Candidate::new(defaults.origin(line), problem, answer)
    })
}
