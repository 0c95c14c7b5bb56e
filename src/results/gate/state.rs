//! How each model stands on each task: what a baseline stores, and what a run is reduced to.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::base::{Conditions, Fingerprint, Standing, Trial};
use crate::results::stats::Counts;

/// Grows with tasks, models and cases, not with trials.
#[derive(Debug, Default)]
pub struct Snapshot {
    pub tasks: BTreeMap<TaskId, OnTask>,
    /// Of the whole run.
    pub conditions: Conditions,
    /// Problems and models with an answer that could not be graded, and so is not missing.
    pub unplaced: BTreeSet<(String, String)>,
}

/// A question, or without a case a problem's program.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TaskId {
    pub problem: String,
    pub case: Option<String>,
}

impl TaskId {
    pub fn of(trial: &Trial) -> Self {
        Self { problem: trial.problem.clone(), case: trial.task.clone() }
    }
}

impl fmt::Display for TaskId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "problem {}", self.problem)?;
        self.case.iter().try_for_each(|case| write!(f, ", case {case}"))
    }
}

#[derive(Debug, Default)]
pub struct OnTask {
    pub suite: Fingerprint,
    /// A program's cases, each with its place in every [`Tries::cases`].
    pub cases: BTreeMap<String, usize>,
    pub models: BTreeMap<String, Present>,
}

/// A model's present state on a task. Its answers of earlier dates are history. Undated ones cannot
/// be placed before or after the others, so they are held to the baseline by themselves.
#[derive(Clone, Debug, Default)]
pub struct Present {
    pub undated: Option<Tries>,
    pub latest: Option<Tries>,
}

impl Present {
    pub fn tallies(&self) -> impl Iterator<Item = &Tries> {
        self.undated.iter().chain(&self.latest)
    }

    pub fn slot(&mut self, is_dated: bool) -> &mut Option<Tries> {
        if is_dated { &mut self.latest } else { &mut self.undated }
    }

    /// What `tally` is to be compared with: the one of its own kind, or else the other.
    pub fn counterpart(&self, tally: &Tries) -> Option<&Tries> {
        let own = if tally.date.is_some() { &self.latest } else { &self.undated };
        own.as_ref().or_else(|| self.tallies().next())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Tries {
    pub date: Option<String>,
    pub whole: Counts,
    pub cases: Vec<Counts>,
    /// The sum of the answers' fingerprints, so that their order does not matter.
    pub answers: u64,
    pub errors: u64,
    /// Of these answers. A baseline keeps only those of its whole run.
    pub conditions: Conditions,
}

impl Tries {
    /// A sample that never reached a case which others did, for want of building, has not passed it.
    pub fn case(&self, at: usize) -> Counts {
        let tried = self.cases.get(at).filter(|tried| tried.samples > 0);
        let of_all =
            |tried: &Counts| Counts::new(tried.passed, tried.samples.max(self.whole.samples));
        tried.map(of_all).unwrap_or_default()
    }
}

impl Snapshot {
    pub fn models(&self) -> BTreeSet<&str> {
        self.tasks.values().flat_map(|task| task.models.keys()).map(String::as_str).collect()
    }

    /// Gives each of `heirs` the results of `old`, and sets all other results aside.
    pub fn hand_down(&mut self, old: &str, heirs: &BTreeSet<&str>) {
        for task in self.tasks.values_mut() {
            let present = task.models.remove(old);
            let inherit = |heir: &&str| Some((heir.to_string(), present.clone()?));
            task.models = heirs.iter().filter_map(inherit).collect();
        }
    }

    pub fn add(&mut self, trial: &Trial) {
        let (candidate, judgement) = (&trial.candidate, &trial.judgement);
        if trial.standing == Standing::Unplaced {
            self.unplaced.insert((trial.problem.clone(), candidate.model.clone()));
            return;
        }
        let results = self.tasks.entry(TaskId::of(trial)).or_default();
        let present = results.models.entry(candidate.model.clone()).or_default();
        let tally = present.slot(candidate.date.is_some()).get_or_insert_default();
        if candidate.date < tally.date {
            return;
        } else if candidate.date > tally.date {
            *tally = Tries { date: candidate.date.clone(), ..Tries::default() };
        }
        if trial.is_error() {
            tally.errors += 1;
            return;
        }
        results.suite = trial.suite;
        tally.conditions.include(&trial.conditions);
        self.conditions.include(&trial.conditions);
        let answer = u128::from_be_bytes(candidate.answer.fingerprint().0) as u64;
        tally.answers = tally.answers.wrapping_add(answer);
        if !judgement.partial {
            tally.whole.add(judgement.verdict);
        }
        if trial.task.is_some() {
            return;
        }
        // A benchmark lists only some of its calls. Its parts stand in for them, since `base` may
        // break while `plus` fails anyway.
        let cases = if trial.benchmark.is_empty() { &judgement.cases[..] } else { &[] };
        let cases = cases.iter().map(|case| (&case.case, case.verdict));
        let parts = judgement.parts.iter().map(|part| (&part.name, part.verdict));
        for (name, verdict) in cases.chain(parts) {
            let next = results.cases.len();
            let at = match results.cases.get(name) {
                Some(&at) => at,
                None => *results.cases.entry(name.clone()).or_insert(next),
            };
            if tally.cases.len() <= at {
                tally.cases.resize(at + 1, Counts::default());
            }
            tally.cases[at].add(verdict);
        }
    }
}
