//! What a file's place, its name and the flags say about the answers in it.

use std::path::Path;

use super::Surroundings;
use super::tools::Subjects;
use crate::base::{Answer, Fault};
use crate::input;
use crate::input::date::{self, NoDate};

/// Fills in whatever a record or front matter leaves unsaid.
pub struct Origin<'a> {
    pub around: Surroundings<'a>,
    pub path: &'a Path,
    /// The fault is raised only for an answer that does not name its own problem.
    pub problem: Result<String, Fault>,
    pub model: Option<String>,
    pub date: Result<Option<String>, Fault>,
    /// The file's name without its date and extension, which may be a case's id.
    name: String,
    /// Found in a folder, where `--case` picks files, and not named on the command line.
    pub walked: bool,
    pub subjects: Subjects,
}

impl<'a> Origin<'a> {
    /// For a stream, whose name says nothing.
    pub fn from_flags(path: &'a Path, around: Surroundings<'a>) -> Self {
        let problem = match (&around.flags.problem, around.suite.only()) {
            (Some(problem), _) => Ok(problem.clone()),
            (None, Some(only)) => Ok(only.to_owned()),
            (None, _) if around.suite.absence().is_some() => {
                around.suite.find("").map(|_| String::new())
            }
            (None, _) => Err(Fault::in_file(path, "nothing says which problem this answers")
                .remedy("pass --problem, or state `problem` in the record or the front matter")),
        };
        let (model, name, subjects) =
            (around.flags.model.clone(), String::new(), Subjects::default());
        Self { around, path, problem, model, date: Ok(None), name, walked: false, subjects }
    }

    pub fn for_file(path: &'a Path, around: Surroundings<'a>) -> Self {
        let (stem, _) = input::split_name(path);
        let (date, name) = match date::leading(&stem) {
            Ok((date, rest)) => (Ok(Some(date)), without_time(rest)),
            Err(NoDate::Unrecognised | NoDate::ShortYear) => (Ok(None), stem.as_str()),
            Err(why) => {
                let Fault { cause, remedy, .. } = why.fault(&stem);
                let fault = Fault::in_file(path, format!("in the file's name, {cause}"));
                (Err(Fault { remedy, ..fault }), stem.as_str())
            }
        };
        Self { date, name: name.to_owned(), ..Self::from_flags(path, around) }
    }

    /// The benchmark of the flat rows in this file, or `unnamed` in a stream.
    pub fn benchmark(&self, unnamed: &str) -> String {
        if self.name.is_empty() { unnamed } else { &self.name }.to_owned()
    }

    pub fn at(&self, line: Option<usize>) -> String {
        let path = self.path.to_string_lossy();
        line.map_or_else(|| path.to_string(), |line| format!("{path}:{line}"))
    }

    pub fn fault(&self, line: impl Into<Option<usize>>, cause: impl std::fmt::Display) -> Fault {
        Fault::in_file(self.path, cause).at_line(line)
    }

    /// The case of an answer that states none.
    pub fn case(&self, problem: &str, answer: &Answer) -> Option<String> {
        let flag = self.around.flags.case.as_ref();
        let named = self
            .named_case(problem)
            .filter(|case| self.walked || !self.is_other_than_asked(problem, case, answer));
        named.or_else(|| flag.filter(|_| answer.code_language().is_none()).cloned())
    }

    /// Whether an answer to `case` is no answer to the case that `--case` asks for.
    pub fn is_other_than_asked(&self, problem: &str, case: &str, answer: &Answer) -> bool {
        let is_question =
            || self.around.suite.find(problem).is_ok_and(|p| p.question(case).is_some());
        // A program runs on every input case, whichever of them it is named after.
        self.around.flags.case.as_ref().is_some_and(|asked| asked != case)
            && (answer.code_language().is_none() || is_question())
    }

    fn named_case(&self, problem: &str) -> Option<String> {
        if self.name.is_empty() || !self.around.suite.knows(problem) {
            return None;
        }
        let problem = self.around.suite.find(problem).ok()?;
        // Ids such as `diameter-15` end in digits, so the whole name goes first.
        [self.name.as_str(), without_counter(&self.name)].into_iter().find_map(|name| {
            if problem.has_case(name) {
                return Some(name.to_owned());
            }
            Some(name.to_lowercase().replace(['_', ' '], "-")).filter(|id| problem.has_case(id))
        })
    }
}

const SEPARATORS: [char; 4] = ['-', '_', ' ', '.'];

/// What follows a date, less a time such as `T10-30-00Z`.
fn without_time(rest: &str) -> &str {
    let rest = match rest.strip_prefix('T') {
        Some(time) if time.starts_with(|c: char| c.is_ascii_digit()) => {
            time.trim_start_matches(|c: char| c.is_ascii_digit() || "-:.+Z".contains(c))
        }
        _ => rest,
    };
    rest.trim_start_matches(SEPARATORS)
}

/// A name less its `-2`, `_02` or ` (2)`.
fn without_counter(name: &str) -> &str {
    let is_digit = |c: char| c.is_ascii_digit();
    let bracketed =
        name.strip_suffix(')').and_then(|s| s.trim_end_matches(is_digit).strip_suffix('('));
    bracketed.unwrap_or_else(|| name.trim_end_matches(is_digit)).trim_end_matches(SEPARATORS)
}
