//! Pairs two sets of trials task by task, and tests whether they differ.

use std::collections::BTreeMap;

use super::{Change, Counts, Rate, paired_p, pass_at_k, stratified_drop_p};
use crate::base::text::natural;
use crate::base::{Fingerprint, Verdict};

/// What is paired: a task, and the model where both sides have the same models.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pairing {
    pub problem: String,
    pub case: Option<String>,
    pub model: Option<String>,
}

type BySuite = BTreeMap<Fingerprint, Counts>;

impl Change {
    /// The samples of one task under a suite that judged both sides, if there is one.
    pub(super) fn under_one_suite(then: &BySuite, now: &BySuite) -> Option<Self> {
        let mut suites = then.iter().rev();
        suites.find_map(|(suite, &before)| now.get(suite).map(|&after| Self { before, after }))
    }
}

/// One of the two sets of trials. Both are of one benchmark.
#[derive(Default)]
pub struct Side {
    units: BTreeMap<Pairing, BySuite>,
    errors: u64,
}

impl Side {
    pub fn add(&mut self, unit: Pairing, suite: Fingerprint, verdict: Verdict) {
        if verdict == Verdict::Error {
            self.errors += 1;
        } else {
            self.units.entry(unit).or_default().entry(suite).or_default().add(verdict);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shift {
    /// Some sample passed before and none does now.
    Broke,
    Worse,
    /// No sample passed before and some does now.
    Fixed,
    Better,
    /// No one suite judged both sides, so a difference need not be the model's.
    SuiteChanged,
    OnlyBefore,
    OnlyAfter,
    Unchanged,
}

impl Shift {
    fn of(change: Change) -> Self {
        match change.difference() {
            ..0.0 if change.after.passed == 0 => Self::Broke,
            ..0.0 => Self::Worse,
            0.0 => Self::Unchanged,
            _ if change.before.passed == 0 => Self::Fixed,
            _ => Self::Better,
        }
    }

    fn is_comparable(self) -> bool {
        !matches!(self, Self::SuiteChanged | Self::OnlyBefore | Self::OnlyAfter)
    }
}

pub struct Comparison {
    /// Sorted by outcome, then by unit.
    pub rows: Vec<(Shift, Pairing, Change)>,
    /// `None` if no task was judged by the same suite on both sides.
    pub test: Option<Test>,
    pub errors: [u64; 2],
    /// Judgements of paired tasks under a suite other than the one that was compared.
    pub set_aside: u64,
}

pub struct Test {
    pub rates: [Rate; 2],
    /// Two-sided, for tasks like these.
    pub p: f64,
    /// Two-sided, for these very tasks sampled again. `None` without repeated samples.
    pub p_these_tasks: Option<f64>,
}

impl Comparison {
    pub fn new(before: Side, mut after: Side) -> Self {
        let (mut rows, mut set_aside, none) = (Vec::new(), 0, Counts::default());
        for (unit, then) in before.units {
            let Some(now) = after.units.remove(&unit) else {
                rows.push((Shift::OnlyBefore, unit, Change { before: total(&then), after: none }));
                continue;
            };
            let all = Change { before: total(&then), after: total(&now) };
            let shared = Change::under_one_suite(&then, &now);
            let change = shared.unwrap_or(all);
            set_aside += all.before.samples - change.before.samples;
            set_aside += all.after.samples - change.after.samples;
            rows.push((shared.map_or(Shift::SuiteChanged, Shift::of), unit, change));
        }
        rows.extend(after.units.into_iter().map(|(unit, now)| {
            (Shift::OnlyAfter, unit, Change { before: none, after: total(&now) })
        }));
        rows.sort_by_cached_key(|(outcome, unit, _)| {
            (*outcome, natural(&unit.problem), unit.case.as_deref().map(natural))
        });
        Self { test: test(&rows), rows, errors: [before.errors, after.errors], set_aside }
    }

    pub fn count(&self, outcome: Shift) -> usize {
        self.rows.iter().filter(|row| row.0 == outcome).count()
    }
}

fn total(suites: &BySuite) -> Counts {
    suites.values().copied().sum()
}

fn test(rows: &[(Shift, Pairing, Change)]) -> Option<Test> {
    let mut tasks = BTreeMap::<_, Vec<Change>>::new();
    for (_, unit, change) in rows.iter().filter(|row| row.0.is_comparable()) {
        tasks.entry((&unit.problem, &unit.case)).or_default().push(*change);
    }
    let units: Vec<Change> = tasks.values().flatten().copied().collect();
    // Models on one task rise and fall together, so they count as one piece of evidence.
    let clusters: Vec<Change> = tasks.values().map(|models| averaged(models)).collect();
    let rate = |side: fn(&Change) -> Counts| {
        let rated = if clusters.len() > 1 { &clusters } else { &units };
        let samples = units.iter().map(|unit| side(unit).samples).sum();
        Some(Rate {
            samples,
            tasks: clusters.len() as u64,
            ..pass_at_k(rated.iter().map(side), 1)?
        })
    };
    let rates = [rate(|change| change.before)?, rate(|change| change.after)?];
    let is_repeated = rates.iter().any(|rate| rate.samples > rate.tasks);
    let p_these_tasks = is_repeated.then(|| {
        let reversed: Vec<Change> = units.iter().map(|unit| unit.reversed()).collect();
        (2.0 * stratified_drop_p(&units).min(stratified_drop_p(&reversed))).min(1.0)
    });
    Some(Test { rates, p: paired_p(&clusters), p_these_tasks })
}

/// Each model weighs the same on both sides. Pooled samples would let a good model that is sampled
/// more often pass for an improvement.
fn averaged(models: &[Change]) -> Change {
    const PARTS: u64 = 5040;
    let mean = |side: fn(&Change) -> Counts| {
        let parts = models.iter().map(|model| (side(model).share() * PARTS as f64).round() as u64);
        Counts::new(parts.sum(), PARTS * models.len() as u64)
    };
    match models {
        [only] => *only,
        _ => Change { before: mean(|change| change.before), after: mean(|change| change.after) },
    }
}
