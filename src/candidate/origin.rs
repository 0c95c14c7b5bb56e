//! What a file's place, its name and the flags say about the answers in it.

use std::cmp::Reverse;
use std::path::Path;

use super::Surroundings;
use super::tools::Subjects;
use super::tools::lm_eval::SampleLog;
use crate::base::{Answer, Fault};
use crate::input;
use crate::input::date::{self, NoDate};
use crate::suite::benchmark_of;

/// Fills in whatever a record or front matter leaves unsaid.
pub struct Origin<'a> {
    pub around: Surroundings<'a>,
    pub path: &'a Path,
    /// The fault is raised only for an answer that does not name its own problem.
    pub problem: Result<String, Fault>,
    pub model: Option<String>,
    pub date: Result<Option<String>, Fault>,
    /// The file's name without its date and extension.
    name: String,
    /// The ids of the cases that the file's name may stand for, the likeliest first.
    names: Vec<String>,
    /// Found in a folder, where `--case` picks files, and not named on the command line.
    pub walked: bool,
    pub subjects: Subjects,
    pub sample_log: SampleLog,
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
        let (name, names) = Default::default();
        let (model, subjects) = (around.flags.model.clone(), Subjects::default());
        let (date, sample_log) = (Ok(around.flags.date.clone()), SampleLog::default());
        Self {
            around,
            path,
            problem,
            model,
            date,
            name,
            names,
            walked: false,
            subjects,
            sample_log,
        }
    }

    pub fn for_file(path: &'a Path, around: Surroundings<'a>) -> Self {
        let (stem, _) = input::split_name(path);
        let (date, name) = match date::leading(&stem) {
            Ok((date, rest)) => (Ok(Some(date)), without_time(rest).to_owned()),
            Err(NoDate::Unrecognised | NoDate::ShortYear) => {
                let (date, name) = date_within(&stem, around.flags.model.as_deref()).unzip();
                (Ok(around.flags.date.clone().or(date)), name.unwrap_or_else(|| stem.clone()))
            }
            Err(why) => {
                let Fault { cause, remedy, .. } = why.fault(&stem);
                let fault = Fault::in_file(path, format!("in the file's name, {cause}"));
                (Err(Fault { remedy, ..fault }), stem.clone())
            }
        };
        // Ids such as `diameter-15` end in digits, or even in a date, so the whole name goes first.
        let whole =
            [stem.as_str(), &name, without_counter(&name)].into_iter().filter(|_| !name.is_empty());
        let spellings =
            |name: &str| [name.to_owned(), name.to_lowercase().replace(['_', ' '], "-")];
        let mut names: Vec<String> = whole.flat_map(spellings).collect();
        names.dedup();
        Self { date, name, names, ..Self::from_flags(path, around) }
    }

    /// The benchmark of the flat rows in this file, or `unnamed` in a stream.
    pub fn benchmark(&self, unnamed: &str) -> String {
        benchmark_of(Path::new(if self.name.is_empty() { unnamed } else { &self.name }))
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
        if self.names.is_empty() || !self.around.suite.knows(problem) {
            return None;
        }
        let problem = self.around.suite.find(problem).ok()?;
        self.names.iter().find(|name| problem.has_case(name)).cloned()
    }
}

const SEPARATORS: [char; 4] = ['-', '_', ' ', '.'];

/// The last date in a name, and the name without it. One that is part of the model's name says when
/// the model was made, and nothing about the answers.
fn date_within(name: &str, model: Option<&str>) -> Option<(String, String)> {
    let is_digit = |at: usize| name.as_bytes()[at].is_ascii_digit();
    let starts_word =
        |at: usize| name[..at].ends_with(SEPARATORS) || is_digit(at) && !is_digit(at - 1);
    let starts = name.char_indices().skip(1).map(|(at, _)| at);
    let starts =
        starts.filter(|&at| starts_word(at) && name.as_bytes()[at].is_ascii_alphanumeric());
    let found = starts.filter_map(|at| {
        let (date, rest) = date::leading(&name[at..]).ok()?;
        let written = &name[at..name.len() - rest.len()];
        // The `2-13-2024` of `llama-2-13-2024` is too short to be meant as one.
        let is_year_first = written.starts_with(&date[..4]);
        let is_meant =
            is_year_first || written.len() >= 10 || written.contains(char::is_alphabetic);
        // Eight digits between letters are part of a hash.
        let is_apart = !rest.starts_with(|c: char| c.is_ascii_alphabetic() && c != 'T')
            && (written.len() > 8 || name[..at].ends_with(SEPARATORS));
        let is_of_model = model.is_some_and(|model| model.contains(written));
        (is_meant && is_apart && !is_of_model).then_some((
            is_year_first,
            name.len() - rest.len(),
            Reverse(at),
            date,
            rest,
        ))
    });
    let (_, _, Reverse(at), date, rest) = found.max()?;
    let parts = [name[..at].trim_end_matches(SEPARATORS), without_time(rest)];
    Some((date, parts.join("-").trim_end_matches('-').to_owned()))
}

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

#[cfg(test)]
mod tests {
    use super::date_within;

    #[test]
    fn a_date_is_found_anywhere_in_a_name_and_numbers_are_none() {
        for (name, rest) in [
            ("samples_2025-03-14", "samples"),
            ("gpt-4-1-2025-03-14-legs-2", "gpt-4-1-legs-2"),
            ("run 20250314T1030 b", "run-b"),
            ("m-2024-08-06_2025_03_14", "m-2024-08-06"),
            ("é 14 March 2025", "é"),
            ("results.14.03.2025", "results"),
        ] {
            assert_eq!(date_within(name, None), Some(("2025-03-14".into(), rest.into())), "{name}");
        }
        for name in ["llama-2-13-2024", "a-2025-13-45", "f20250314a", "seed-120250314", "aime-2024"]
        {
            assert_eq!(date_within(name, None), None, "{name}");
        }
        assert_eq!(date_within("m-2024-08-06", Some("m-2024-08-06")), None);
    }
}
