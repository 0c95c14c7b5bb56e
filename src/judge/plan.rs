//! Works out which task of a problem an answer is for.

use crate::base::{Fault, Fingerprint, Fingerprinter};
use crate::candidate::{Answer, Candidate};
use crate::program::Languages;
use crate::reply::code;
use crate::suite::{Case, Problem, Question, Wanted};

#[derive(Clone, Copy)]
pub enum Plan<'a> {
    /// Run it on every input case, or on `only` one.
    Program {
        only: Option<&'a str>,
    },
    /// Compare it with the right output of one input case.
    Output(&'a Case),
    Question(&'a Question),
}

impl<'a> Plan<'a> {
    /// As a candidate's `case`: the problem's program, not one of its questions.
    pub const PROGRAM: &'static str = "program";

    /// `narrow` is the `--case` flag. `None`: that flag picks a question, and this is a program.
    pub fn of(
        problem: &'a Problem,
        candidate: &Candidate,
        narrow: Option<&'a str>,
        languages: &Languages,
    ) -> Result<Option<Self>, Fault> {
        let named = candidate.case.as_deref().or(narrow);
        if let Some(id) = named.filter(|&id| id != Self::PROGRAM && !problem.has_case(id)) {
            return Err(problem.unknown_case(id));
        }
        let question = named.and_then(|id| problem.question(id));
        let case = named.and_then(|id| problem.cases.iter().find(|case| case.id == id));
        let plan = match (&candidate.answer, question, case) {
            (Answer::Program { .. } | Answer::Completion(_) | Answer::Solution(_), ..) => {
                match question.filter(|question| question.wanted == Wanted::Model) {
                    Some(question) => Self::Question(question),
                    None if narrow.is_some_and(|id| problem.question(id).is_some()) => {
                        return Ok(None);
                    }
                    None => Self::program(problem, narrow)?,
                }
            }
            (_, Some(question), _) => Self::Question(question),
            (Answer::Output(_), _, Some(case)) => Self::Output(case),
            (Answer::Output(_), ..) => {
                match (problem.cases.as_slice(), problem.questions.as_slice()) {
                    ([case], _) => Self::Output(case),
                    ([], [question]) => Self::Question(question),
                    _ => return Err(which_case(problem, "a recorded output")),
                }
            }
            (Answer::Reply(reply), _, Some(case))
                if problem.function.is_none() && code::program(reply, languages).is_err() =>
            {
                Self::Output(case)
            }
            (answer, ..) => match problem.questions.as_slice() {
                [only] if named.is_none() && !offers_program(problem, answer, languages) => {
                    Self::Question(only)
                }
                _ => Self::program(problem, narrow)?,
            },
        };
        Ok(Some(plan))
    }

    fn program(problem: &'a Problem, narrow: Option<&'a str>) -> Result<Self, Fault> {
        let only = narrow.filter(|&id| id != Self::PROGRAM || problem.has_case(id));
        match problem.questions.as_slice() {
            _ if problem.takes_programs() => Ok(Self::Program { only }),
            [only] if only.wanted == Wanted::Model => Ok(Self::Question(only)),
            [] | [_] => Err(Fault::new(format!(
                "the problem `{}` has no case to run a program on",
                problem.id
            ))
            .remedy("add one with an `input` and no `question`")),
            _ => Err(which_case(problem, "an answer")),
        }
    }

    /// The case that is answered, or `None` for the problem's program.
    pub fn task(self) -> Option<&'a str> {
        match self {
            Self::Program { .. } => None,
            Self::Output(case) => Some(&case.id),
            Self::Question(question) => Some(&question.id),
        }
    }

    /// Of all in the suite that bears on the verdict.
    pub fn fingerprint(self, problem: &Problem) -> Fingerprint {
        match self {
            Self::Program { only: None } | Self::Output(_) => problem.program_fingerprint(),
            Self::Program { only: Some(id) } => Fingerprinter::new("narrowed")
                .field(problem.program_fingerprint())
                .field(id)
                .finish(),
            Self::Question(question) => question.fingerprint(problem),
        }
    }
}

fn which_case(problem: &Problem, what: &str) -> Fault {
    let ids = problem.questions.iter().map(|question| &question.id);
    let example = problem.cases.iter().map(|case| &case.id).chain(ids).next();
    Fault::new(format!("{what} to `{}` must say which case it answers", problem.id)).remedy(
        format!(
            "name the file after it, give it a `case`, or pass --case {}",
            example.map_or("ID", String::as_str)
        ),
    )
}

/// Whether a reply to a problem with both input cases and one question is plainly a program for
/// the former: the code that works out a question's answer has no input to read.
fn offers_program(problem: &Problem, answer: &Answer, languages: &Languages) -> bool {
    let Answer::Reply(reply) = answer else { return false };
    problem.takes_programs()
        && match problem.entry_point() {
            Some(name) => reply.contains(&format!("def {name}(")),
            None => code::program(reply, languages)
                .is_ok_and(|picked| code::reads_input(&picked.source)),
        }
}
