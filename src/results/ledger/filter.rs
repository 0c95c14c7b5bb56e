//! Which trials a command is about.

use jiff::civil::Date;

use crate::base::text::loosely;
use crate::base::{Fault, did_you_mean};
use crate::input;

/// Every condition must hold. The default takes all trials.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// In any of its spellings.
    pub problem: Option<String>,
    /// Any of these, or all models if there are none.
    pub models: Vec<String>,
    /// Takes the judgement that the label tagged, instead of the latest.
    pub label: Option<String>,
    /// Both ends are included.
    pub since: Option<Date>,
    pub until: Option<Date>,
}

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Filters")]
pub struct FilterArgs {
    /// Only this model; repeat it for several
    #[arg(long, value_name = "NAME")]
    model: Vec<String>,
    /// Only the trials with this label, as they were judged when they got it
    #[arg(long, value_name = "NAME")]
    label: Option<String>,
    /// Only answers from this day, month or year on
    #[arg(long, value_name = "DATE", value_parser = Period::parse)]
    since: Option<Period>,
    /// Only answers up to the end of this day, month or year
    #[arg(long, value_name = "DATE", value_parser = Period::parse)]
    until: Option<Period>,
    /// Only answers of this day, month or year
    #[arg(long, value_name = "DATE", value_parser = Period::parse)]
    #[arg(conflicts_with_all = ["since", "until"])]
    date: Option<Period>,
}

impl FilterArgs {
    pub fn filter(&self, problem: Option<&str>) -> Result<Filter, Fault> {
        let since = self.since.or(self.date).map(|period| period.first);
        let until = self.until.or(self.date).map(|period| period.last);
        if let Some((since, until)) = since.zip(until).filter(|(since, until)| since > until) {
            return Err(
                Fault::new(format!("--since {since} is after --until {until}")).remedy("swap them")
            );
        }
        let (models, label) = (self.model.clone(), self.label.clone());
        Ok(Filter { problem: problem.map(str::to_owned), models, label, since, until })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Period {
    first: Date,
    last: Date,
}

impl Period {
    fn parse(text: &str) -> Result<Self, String> {
        if let Ok(first) = format!("{text}-01-01").parse::<Date>() {
            return Ok(Self { first, last: first.last_of_year() });
        }
        if let Ok(first) = format!("{text}-01").parse::<Date>() {
            return Ok(Self { first, last: first.last_of_month() });
        }
        let day = input::parse_date(text)?.parse::<Date>().map_err(|error| error.to_string())?;
        Ok(Self { first: day, last: day })
    }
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
        .or_else(|| matching(&|p| p.rsplit_once('/').is_some_and(|(_, number)| number == name)));
    found.ok_or_else(|| unknown("problem", name, known.iter().copied()))
}

pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Fault {
    Fault::new(format!("the ledger has no {what} `{name}`")).remedy(did_you_mean(name, known))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_is_a_day_a_month_or_a_year() {
        let ends = |text| Period::parse(text).map(|p| format!("{} {}", p.first, p.last));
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
