//! Which trials a command is about.

use std::collections::BTreeSet;

use jiff::civil::Date;

use crate::base::text::loosely;
use crate::base::{Fault, did_you_mean};
use crate::input;

// Every condition must hold. The default takes all trials.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Filters")]
pub struct Filter {
    /// In any of its spellings.
    #[arg(skip)]
    pub problem: Option<String>,
    /// Only this benchmark: HumanEval+, a table's file name without extensions, or none
    #[arg(long = "benchmark", value_name = "NAME")]
    pub benchmarks: Vec<String>,
    /// Only this model; repeat it for several
    #[arg(long = "model", value_name = "NAME")]
    pub models: Vec<String>,
    /// Only the trials with this label, as they were judged when they got it
    #[arg(long, value_name = "NAME")]
    pub label: Option<String>,
    /// Only answers from this day, month or year on
    #[arg(long, value_name = "DATE", value_parser = |text: &str| period(text).map(|days| days.0))]
    pub since: Option<Date>,
    /// Only answers up to the end of this day, month or year
    #[arg(long, value_name = "DATE", value_parser = |text: &str| period(text).map(|days| days.1))]
    pub until: Option<Date>,
    /// Only answers of this day, month or year
    #[arg(long, value_name = "DATE", value_parser = period)]
    #[arg(conflicts_with_all = ["since", "until"])]
    pub(super) date: Option<(Date, Date)>,
    #[arg(skip)]
    pub forgotten: Forgotten,
    /// Only these, unless there are none.
    #[arg(skip)]
    pub trials: BTreeSet<u32>,
}

/// What a filter does with the trials that `refgrade forget` took out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Forgotten {
    #[default]
    LeftOut,
    Included,
    Only,
}

/// What to call a benchmark. Problems that are folders have none.
pub fn benchmark_title(name: &str) -> &str {
    if name.is_empty() { "no benchmark" } else { name }
}

/// The one of `known` that `name` is a spelling of.
pub fn benchmark_meant<'a>(name: &str, known: &'a [String]) -> Result<&'a str, Fault> {
    let spelt = |known: &'a String| if known.is_empty() { "none" } else { known.as_str() };
    let exact = known.iter().find(|known| *known == name);
    let found = exact.or_else(|| known.iter().rfind(|it| loosely(spelt(it)) == loosely(name)));
    found.map(String::as_str).ok_or_else(|| unknown("benchmark", name, known.iter().map(spelt)))
}

impl Filter {
    pub fn with(self, forgotten: Forgotten) -> Self {
        Self { forgotten, ..self }
    }

    /// The problem, label and dates that it takes, to follow a title.
    pub fn describe(&self) -> String {
        let parts = [
            self.problem.as_ref().map(|problem| format!(", problem {problem}")),
            self.label.as_ref().map(|label| format!(", label {label}")),
            self.since.map(|since| format!(", from {since}")),
            self.until.map(|until| format!(", until {until}")),
        ];
        parts.into_iter().flatten().collect()
    }

    /// Whether it takes every trial.
    pub fn is_open(&self) -> bool {
        let names = self.problem.iter().chain(&self.label).chain(&self.models);
        names.chain(&self.benchmarks).next().is_none()
            && self.since.or(self.until).is_none()
            && self.trials.is_empty()
    }

    /// The flags, checked and made ready for use.
    pub fn on(&self, problem: Option<&str>) -> Result<Self, Fault> {
        let (since, until) =
            self.date.map_or((self.since, self.until), |(a, b)| (Some(a), Some(b)));
        if let Some((since, until)) = since.zip(until).filter(|(since, until)| since > until) {
            return Err(fault!("--since {since} is after --until {until}").remedy("swap them"));
        }
        Ok(Self { problem: problem.map(str::to_owned), since, until, ..self.clone() })
    }
}

/// The first and the last day of a day, a month or a year.
fn period(text: &str) -> Result<(Date, Date), Fault> {
    if let Ok(first) = format!("{text}-01-01").parse::<Date>() {
        return Ok((first, first.last_of_year()));
    }
    if let Ok(first) = format!("{text}-01").parse::<Date>() {
        return Ok((first, first.last_of_month()));
    }
    let day = input::parse_date(text)?.parse().map_err(Fault::new)?;
    Ok((day, day))
}

/// Those of `known` that `name` is a spelling of.
pub fn problems_meant<'a>(name: &str, known: &[&'a str]) -> Result<Vec<&'a str>, Fault> {
    let matching = |test: &dyn Fn(&str) -> bool| {
        let found: Vec<&str> = known.iter().copied().filter(|problem| test(problem)).collect();
        Some(found).filter(|found| !found.is_empty())
    };
    let loose = loosely(name);
    let found = matching(&|problem| problem == name)
        .or_else(|| matching(&|problem| loosely(problem) == loose))
        .or_else(|| matching(&|p| p.rsplit_once('@').is_some_and(|(id, _)| id == name)))
        .or_else(|| matching(&|p| p.rsplit_once('/').is_some_and(|(_, number)| number == name)));
    found.ok_or_else(|| unknown("problem", name, known.iter().copied()))
}

pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Fault {
    fault!("the ledger has no {what} `{name}`").remedy(did_you_mean(name, known))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_is_a_day_a_month_or_a_year() {
        let ends = |text| period(text).map(|(first, last)| format!("{first} {last}"));
        assert_eq!(ends("2024").unwrap(), "2024-01-01 2024-12-31");
        assert_eq!(ends("2024-02").unwrap(), "2024-02-01 2024-02-29");
        assert_eq!(ends("2024-02-03").unwrap(), "2024-02-03 2024-02-03");
        assert!(ends("2024-13").is_err());
    }

    #[test]
    fn a_problem_is_found_in_any_spelling() {
        let known = ["Mbpp/2", "Mbpp/20", "uva-227"];
        for name in ["Mbpp/2", "MBPP/2", "2"] {
            assert_eq!(problems_meant(name, &known).unwrap(), ["Mbpp/2"], "{name}");
        }
        let fault = problems_meant("uva272", &known).unwrap_err();
        assert!(fault.to_string().contains("did you mean `uva-227`?"));
    }
}
