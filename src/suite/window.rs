//! Limits a suite to the problems of the contests between two dates.

use std::collections::HashMap;

use super::Suite;
use crate::base::text::loosely;
use crate::base::{Candidate, Fault};

/// The field that holds a problem's date, as `YYYY-MM-DD`.
pub(super) const CONTEST_DATE: &str = "contest_date";

/// Both days belong to it.
#[derive(Clone, Debug, Default)]
pub struct Window {
    pub from: Option<String>,
    pub to: Option<String>,
}

impl Window {
    fn is_set(&self) -> bool {
        self.from.is_some() || self.to.is_some()
    }

    /// A problem without a date lies in no window.
    fn holds(&self, date: Option<&String>) -> bool {
        date.is_some_and(|date| {
            self.from.iter().all(|from| from <= date) && self.to.iter().all(|to| date <= to)
        })
    }
}

impl Suite {
    pub fn within(mut self, window: &Window) -> Result<Self, Fault> {
        self.window = window.clone();
        if !window.is_set() || self.absence.is_some() {
            return Ok(self);
        }
        let mut kept = HashMap::new();
        for (index, entry) in std::mem::take(&mut self.entries).into_iter().enumerate() {
            if window.holds(self.dates.get(&index)) {
                kept.insert(index, self.entries.len());
                self.entries.push(entry);
            }
        }
        if kept.is_empty() {
            let remedy = match self.dates.values().min().zip(self.dates.values().max()) {
                Some((first, last)) => format!("the cases' contests are from {first} to {last}"),
                None => "these cases have no contest dates".to_owned(),
            };
            return Err(Fault::new("no problem lies in the window of contest dates").remedy(remedy));
        }
        let mut stays = |name: &str, index: &mut usize| {
            kept.get(&*index).map(|new| *index = *new).is_some() || {
                self.outside.insert(loosely(name));
                false
            }
        };
        self.by_id.retain(|id, index| stays(id, index));
        self.by_alias.retain(|alias, index| index.as_mut().is_none_or(|index| stays(alias, index)));
        Ok(self)
    }

    pub fn is_outside(&self, name: &str) -> bool {
        !self.outside.is_empty()
            && self.outside.contains(&loosely(name))
            && self.entry(name).is_none()
    }

    /// Whether a candidate answers a problem that lies outside the window.
    pub fn leaves_out(&self, candidate: &Candidate) -> bool {
        self.window.is_set()
            && match candidate.task {
                None => self.is_outside(&candidate.problem),
                Some(_) => self
                    .of(candidate)
                    .is_ok_and(|it| !self.window.holds(it.fields.get(CONTEST_DATE))),
            }
    }
}
