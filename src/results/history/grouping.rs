//! `--by FIELD`: the value that each trial has for a field of its task or its record.

use std::collections::{BTreeSet, HashMap};

use crate::base::text::natural;
use crate::base::{Fault, Fields};
use crate::input::delimited::column_name;
use crate::input::parse_date;
use crate::results::ledger::{Brief, Ledger, unknown};

/// What every trial has, unless a field goes by the same name.
const BUILT_IN: [&str; 5] = ["problem", "case", "date", "month", "year"];

/// The ending of a field's name, and how much of a date it keeps.
const PERIODS: [(&str, usize); 3] = [("date", 10), ("month", 7), ("year", 4)];

/// The default puts all trials in one group.
#[derive(Default)]
pub struct Grouping {
    pub field: Option<String>,
    by_suite: HashMap<u32, String>,
    by_trial: HashMap<u32, String>,
}

impl Grouping {
    pub fn read(ledger: &Ledger, field: Option<&str>) -> Result<Self, Fault> {
        let Some(field) = field else { return Ok(Self::default()) };
        let mut known = BTreeSet::from(BUILT_IN.map(String::from));
        let mut pick = |id: u32, fields: Fields| {
            let value = value_of(&fields, field);
            known.extend(fields.into_keys());
            Some((id, value?))
        };
        let tasks = ledger.task_fields()?.into_iter();
        let by_suite: HashMap<_, _> = tasks.filter_map(|(id, fields)| pick(id, fields)).collect();
        let mut by_trial = HashMap::new();
        ledger.record_fields(|id, fields| by_trial.extend(pick(id, fields)))?;
        if by_suite.is_empty() && by_trial.is_empty() && !BUILT_IN.contains(&field) {
            let fault = unknown("field", field, known.iter().map(String::as_str));
            let hint =
                "a field that is new in the cases arrives with the next `grade` or `regrade`";
            let remedy = format!("{} ({hint})", fault.remedy.as_deref().unwrap_or_default());
            return Err(fault.remedy(remedy));
        }
        Ok(Self { field: Some(field.to_owned()), by_suite, by_trial })
    }

    /// `None` for a trial that lacks the field.
    pub fn of(&self, Brief { facts, suite, .. }: &Brief<'_>) -> Option<String> {
        let field = self.field.as_deref()?;
        if !self.by_suite.is_empty() || !self.by_trial.is_empty() {
            return self.by_suite.get(&facts.suite).or(self.by_trial.get(&facts.trial)).cloned();
        }
        match PERIODS.into_iter().find(|(name, _)| *name == field) {
            Some((_, length)) => {
                Some(facts.date.to_string().get(..length)?.to_owned()).filter(|_| !facts.undated)
            }
            None if field == "case" => suite.task.clone(),
            None => Some(suite.problem.clone()),
        }
    }
}

/// `contest_month` and `contest_year` follow from a field `contest_date`.
fn value_of(fields: &Fields, field: &str) -> Option<String> {
    let get = |name: &str| {
        let is_spelt_so = |(own, _): &(&String, _)| column_name(own) == column_name(name);
        fields.get(name).or_else(|| fields.iter().find(is_spelt_so).map(|(_, value)| value))
    };
    get(field).cloned().or_else(|| {
        let field = column_name(field);
        let (stem, length) = PERIODS
            .into_iter()
            .find_map(|(end, length)| Some((field.strip_suffix(end)?, length)))?;
        Some(parse_date(get(&format!("{stem}date"))?).ok()?.get(..length)?.to_owned())
    })
}

/// Puts groups in the order that a reader expects: by difficulty, by number, or by name.
pub fn order(group: Option<&str>) -> impl Ord + use<> {
    const LEVELS: [&str; 6] =
        ["easy", "medium", "hard", "introductory", "interview", "competition"];
    let name = group.unwrap_or_default();
    let level = LEVELS.iter().position(|level| level.eq_ignore_ascii_case(name));
    let number = name.parse::<f64>().ok().map(|number| (number * 1e9) as i128);
    (group.is_none(), level.unwrap_or(LEVELS.len()), number.is_none(), number, natural(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_gives_its_month_and_groups_come_in_order() {
        let fields = Fields::from([("contest_date".into(), "2024-08-17T00:00:00".into())]);
        assert_eq!(value_of(&fields, "Contest month").unwrap(), "2024-08");
        assert_eq!(value_of(&fields, "month"), None);
        let groups = ["easy", "Medium", "hard", "0.25", "0.5", "10", "Level 2", "Level 10"];
        assert!(groups.map(Some).into_iter().chain([None]).is_sorted_by_key(order));
    }
}
