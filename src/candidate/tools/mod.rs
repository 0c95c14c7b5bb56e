//! Other tools' files, a file for each. `formats.rs` lists their shapes.

pub mod batch;
pub mod contests;
pub mod generations;
pub mod inspect;
pub mod lm_eval;
pub mod multipl_e;
pub mod promptfoo;
mod subjects;
mod thinking;
pub mod trainers;

pub use subjects::{Subjects, batch_id};

use self::subjects::Subject;
use super::origin::Origin;
use crate::base::{Answer, Candidate, Fault, UNKNOWN_MODEL};

/// A candidate that has all that its file's place says, and as yet no answer. `id` is the tool's
/// name for it, and `subject` the problem that the tool's file shows it to answer.
fn blank(
    id: Option<String>,
    subject: Option<Subject>,
    line: Option<usize>,
    origin: &Origin<'_>,
) -> Result<Candidate, Fault> {
    let Subject { problem, case } = match subject {
        Some(subject) => subject,
        None => subjects::by_default(id.as_deref(), origin).map_err(|fault| fault.at_line(line))?,
    };
    let answer = Answer::Unavailable(String::new());
    Ok(Candidate {
        id,
        case: case.or_else(|| origin.case(&problem, &answer)),
        model: origin.model.clone().unwrap_or_else(|| UNKNOWN_MODEL.to_owned()),
        date: origin.date.clone()?,
        ..Candidate::new(origin.at(line), problem, answer)
    })
}
