//! The cases of one program that its answers fail most.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::base::{Judgement, Verdict};
use crate::results::report::terminal::one_line;

/// The most that are kept of one task.
const MOST: usize = 12;

#[derive(Default)]
pub struct FailedCases(BTreeMap<String, FailedCase>);

#[derive(Default, Serialize)]
pub struct FailedCase {
    name: String,
    /// The trials that fail it, and those of them whose kept failure is of this very case.
    failing: Vec<usize>,
    keeping: Vec<usize>,
    /// How many other cases the very same trials fail.
    alike: usize,
}

impl FailedCases {
    pub fn add(&mut self, trial: usize, result: &Judgement) {
        let kept = result.failure.as_ref().map(|failure| &*failure.case);
        let failed = result.cases.iter().filter(|case| case.verdict != Verdict::Pass);
        let names: BTreeSet<&str> = failed.map(|case| &*case.case).chain(kept).collect();
        for name in names.into_iter().filter(|name| !name.is_empty()) {
            let case = self.0.entry(one_line(name).into_owned()).or_default();
            case.failing.push(trial);
            case.keeping.extend((kept == Some(name)).then_some(trial));
        }
    }

    /// One mistake may fail hundreds of cases. The one whose input is best known stands for them.
    pub fn worst(self) -> Vec<FailedCase> {
        let named = self.0.into_iter().map(|(name, case)| FailedCase { name, ..case });
        let mut all: Vec<FailedCase> = named.collect();
        all.sort_by(|a, b| (&a.failing, b.keeping.len()).cmp(&(&b.failing, a.keeping.len())));
        all.dedup_by(|other, first| {
            first.alike += usize::from(other.failing == first.failing);
            other.failing == first.failing
        });
        all.sort_by_key(|case| Reverse((case.failing.len(), case.keeping.len())));
        all.truncate(MOST);
        all
    }
}
