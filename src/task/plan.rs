//! Works out which task of a problem an answer is for.

use crate::base::{About, Answer, Candidate, Fault};
use crate::reply::code;
use crate::run::program::Languages;
use crate::suite::{Problem, Wanted};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Plan {
    /// Run it on the input cases.
    Code,
    /// Compare it with the right output of the input case at this index.
    Output(usize),
    Question(usize),
}

impl Plan {
    /// `narrow` is the `--case` flag. `None`: that flag picks a question, and this is a program.
    pub fn of(
        problem: &Problem,
        candidate: &Candidate,
        narrow: Option<&str>,
        languages: &Languages,
    ) -> Result<Option<Self>, Fault> {
        let named = candidate.case.as_deref().or(narrow);
        if let Some(id) = named.filter(|&id| id != Problem::PROGRAM && !problem.has_case(id)) {
            return Err(problem.unknown_case(id));
        }
        let question = named.and_then(|id| problem.question_index(id));
        let case = named.and_then(|id| problem.case_index(id));
        let (cases, questions) = (problem.cases.len(), problem.questions.len());
        let plan = match (&candidate.answer, question, case) {
            (answer, ..) if answer.code_language().is_some() => match question {
                Some(index) if problem.questions[index].wanted == Wanted::Model => {
                    Self::Question(index)
                }
                _ if narrow.is_some_and(|id| problem.question(id).is_some()) => return Ok(None),
                _ => Self::for_code(problem)?,
            },
            (_, Some(index), _) => Self::Question(index),
            (Answer::Output(_), _, Some(index)) => Self::Output(index),
            (Answer::Output(_), ..) => match (cases, questions) {
                (1, _) => Self::Output(0),
                (0, 1) => Self::Question(0),
                _ => return Err(which_case(problem, "a recorded output")),
            },
            (Answer::Reply(reply), _, Some(index))
                if problem.function().is_none() && code::program(reply, languages).is_err() =>
            {
                Self::Output(index)
            }
            (answer, ..)
                if questions == 1
                    && named.is_none()
                    && !offers_code(problem, answer, languages) =>
            {
                Self::Question(0)
            }
            _ => Self::for_code(problem)?,
        };
        Ok(Some(plan))
    }

    fn for_code(problem: &Problem) -> Result<Self, Fault> {
        match problem.questions.as_slice() {
            _ if problem.takes_programs() => Ok(Self::Code),
            [only] if only.wanted == Wanted::Model => Ok(Self::Question(0)),
            [] | [_] => Err(fault!("the problem `{}` has no case to run a program on", problem.id)
                .remedy("add one with an `input` and no `question`")),
            _ => Err(which_case(problem, "an answer")),
        }
    }

    /// The tasks that a model can be asked.
    pub fn all(problem: &Problem) -> impl Iterator<Item = Self> + use<> {
        let code = problem.takes_programs().then_some(Self::Code);
        code.into_iter().chain((0..problem.questions.len()).map(Self::Question))
    }

    /// What the task asks, and its fields.
    pub fn about(self, problem: &Problem) -> About {
        let mut fields = problem.fields.clone();
        let question = match self {
            Self::Question(index) => {
                fields.extend(problem.questions[index].fields.clone());
                problem.questions[index].with_choices()
            }
            _ => {
                let prompt = problem.function().map(|function| function.prompt.as_str());
                problem.statement.as_deref().or(prompt).unwrap_or_default().trim().to_owned()
            }
        };
        About { question, fields }
    }

    /// The id of the case that is answered, or `None` for the problem's code.
    pub fn case(self, problem: &Problem) -> Option<&str> {
        match self {
            Self::Code => None,
            Self::Output(index) => Some(&problem.cases[index].id),
            Self::Question(index) => Some(&problem.questions[index].id),
        }
    }
}

fn which_case(problem: &Problem, what: &str) -> Fault {
    let ids = problem.questions.iter().map(|question| &question.id);
    let example = problem.cases.iter().map(|case| &case.id).chain(ids).next();
    fault!("{what} to `{}` must say which case it answers", problem.id).remedy(format!(
        "name the file after it, give it a `case`, or pass --case {}",
        example.map_or("ID", String::as_str)
    ))
}

/// Whether a reply to a problem with both input cases and one question is plainly code for the
/// former: the code that works out a question's answer has no input to read.
fn offers_code(problem: &Problem, answer: &Answer, languages: &Languages) -> bool {
    let Answer::Reply(reply) = answer else { return false };
    problem.takes_programs()
        && match problem.function() {
            Some(function) => super::function::is_defined_in(function, reply),
            None => code::program(reply, languages)
                .is_ok_and(|picked| code::reads_input(&picked.source)),
        }
}
