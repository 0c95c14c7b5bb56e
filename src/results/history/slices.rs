//! The ledger cut into what may be set side by side: one benchmark and one group at a time.

use std::collections::{BTreeMap, HashMap};

use super::grouping::{self, Grouping};
use crate::base::text::natural;
use crate::base::{Fault, Fingerprint, Verdict};
use crate::results::ledger::{Brief, Filter, Ledger};

/// The trials of one benchmark that have one value for the field of `--by`.
pub struct Slice {
    pub benchmark: String,
    pub group: Option<String>,
    pub models: BTreeMap<String, Entries>,
}

/// One model's trials in a slice.
#[derive(Default)]
pub struct Entries {
    /// First attempts that were run in full, errors too.
    pub samples: Vec<Sample>,
    /// Repairs and partial runs.
    pub left_out: u64,
    pub undated: u64,
    /// The trials among `samples` whose verdict is a person's.
    pub reviewed: Vec<u32>,
}

#[derive(Clone, Copy)]
pub struct Sample {
    /// An index into [`Slices::suites`].
    pub suite: u32,
    pub verdict: Verdict,
}

pub struct SuiteOfTask {
    /// The task's place among all that were read, in the order of their names.
    pub task: usize,
    pub problem: String,
    pub case: Option<String>,
    pub fingerprint: Fingerprint,
}

pub struct Slices {
    /// By benchmark, then by group.
    pub all: Vec<Slice>,
    pub suites: Vec<SuiteOfTask>,
}

impl Slices {
    pub fn read(ledger: &Ledger, filter: &Filter, grouping: &Grouping) -> Result<Self, Fault> {
        let (mut all, mut suites) = (Vec::<Slice>::new(), Vec::new());
        let (mut slice_of, mut suite_of) = (HashMap::new(), HashMap::new());
        let mut benchmarks: Vec<String> = Vec::new();
        ledger.entries(filter, |brief @ &Brief { facts, suite: row, model }| {
            let (suite, benchmark) = *suite_of.entry(facts.suite).or_insert_with(|| {
                let (problem, case) = (row.problem.clone(), row.task.clone());
                suites.push(SuiteOfTask { task: 0, problem, case, fingerprint: row.fingerprint });
                let known = benchmarks.iter().position(|name| *name == row.benchmark);
                benchmarks.extend(known.is_none().then(|| row.benchmark.clone()));
                (suites.len() as u32 - 1, known.unwrap_or(benchmarks.len() - 1))
            });
            let at = *slice_of.entry((benchmark, grouping.of(brief))).or_insert_with_key(|key| {
                let (benchmark, group) = (row.benchmark.clone(), key.1.clone());
                all.push(Slice { benchmark, group, models: BTreeMap::new() });
                all.len() - 1
            });
            let models = &mut all[at].models;
            let entries = match models.get_mut(model) {
                Some(entries) => entries,
                None => models.entry(model.to_owned()).or_default(),
            };
            if facts.partial || facts.round > 0 {
                entries.left_out += 1;
            } else {
                entries.samples.push(Sample { suite, verdict: facts.verdict });
                entries.undated += u64::from(facts.undated);
                entries.reviewed.extend(facts.reviewed.then_some(facts.trial));
            }
        })?;
        all.sort_by_cached_key(|it| (it.benchmark.clone(), grouping::order(it.group.as_deref())));
        let mut by_name: Vec<&mut SuiteOfTask> = suites.iter_mut().collect();
        by_name.sort_by_cached_key(|it| (natural(&it.problem), it.case.as_deref().map(natural)));
        let tasks = by_name.chunk_by_mut(|a, b| (&a.problem, &a.case) == (&b.problem, &b.case));
        for (task, alike) in tasks.enumerate() {
            alike.iter_mut().for_each(|suite| suite.task = task);
        }
        Ok(Self { all, suites })
    }

    /// With `--by`, drops the benchmarks in which no trial has the field, and names them.
    pub fn drop_ungrouped(&mut self) -> Vec<String> {
        let benchmarks = self.all.chunk_by(|a, b| a.benchmark == b.benchmark);
        let without = benchmarks.filter(|slices| slices[0].group.is_none());
        let without: Vec<String> = without.map(|slices| slices[0].benchmark.clone()).collect();
        self.all.retain(|slice| !without.contains(&slice.benchmark));
        without
    }
}
