//! Judges stored answers again, and tells which verdicts changed and why.

use std::collections::BTreeMap;
use std::sync::{Arc, mpsc};

use crate::base::{Answer, Candidate, Conditions, Fault, Fingerprint, Standing, Trial, Verdict};
use crate::grade::{Engine, Event, Item, Job, Memory};
use crate::results::ledger::{Ledger, Record, Recorder, Ruling};

pub enum Outcome<'a> {
    /// This many trials.
    LeftAlone(Reason, u64),
    /// Judging failed, so the earlier verdict stands.
    Failed(Fingerprint, &'a Trial),
    Same,
    Flipped(Flip<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    NotInCases,
    Partial,
    Unavailable,
}

impl Reason {
    pub fn describe(self) -> &'static str {
        match self {
            Self::NotInCases => "not in these cases",
            Self::Partial => "partial",
            Self::Unavailable => "without an answer",
        }
    }
}

pub struct Flip<'a> {
    pub before: Verdict,
    pub cause: Cause,
    pub trial: &'a Trial,
}

/// Why a verdict changed. The answer is the same, so it is never the model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    Error,
    Benchmark,
    Suite,
    /// With the words for what of it changed.
    Machine(String),
    Release,
    Settings,
    Unstable,
}

impl Cause {
    fn of(before: &Earlier, after: &Trial) -> Self {
        let (then, now) = (&before.conditions, &after.conditions);
        if before.verdict == Verdict::Error {
            Self::Error
        } else if before.benchmark != after.benchmark {
            Self::Benchmark
        } else if before.suite != after.suite {
            Self::Suite
        } else if let Some(words) = now.describe_drift(then) {
            if now.drift(then).machine { Self::Machine(words) } else { Self::Release }
        } else if now.settings != then.settings {
            Self::Settings
        } else {
            Self::Unstable
        }
    }

    /// Its name for programs, and its words for people.
    pub fn names(&self) -> (&'static str, &str) {
        match self {
            Self::Error => ("error", "the error is gone"),
            Self::Benchmark => ("benchmark", "another benchmark"),
            Self::Suite => ("suite", "the suite changed"),
            Self::Machine(words) => ("machine", words),
            Self::Settings => ("settings", "the settings changed"),
            Self::Release => ("release", "refgrade changed"),
            Self::Unstable => ("unstable", "same suite and machine, so the result is unstable"),
        }
    }
}

/// What a trial was before, in one benchmark.
struct Earlier {
    benchmark: String,
    suite: Fingerprint,
    conditions: Conditions,
    verdict: Verdict,
}

pub struct Regrade<'a> {
    pub engine: &'a Engine,
    pub recorder: &'a Recorder,
    /// Also judges the answers whose verdict under today's suite and conditions is known.
    pub force: bool,
}

impl Regrade<'_> {
    /// Judges `trials` in parallel, records them, and reports on each.
    pub fn run(
        &self,
        ledger: Ledger,
        trials: &[u32],
        mut each: impl FnMut(Outcome<'_>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        // Trials come back in the order in which they were sent, so their pasts can queue up.
        let (pasts_in, pasts) = mpsc::channel();
        let (mut left_alone, mut unreadable) = (BTreeMap::new(), Ok(()));
        let read = |judge: &mut dyn FnMut(Item) -> bool| {
            let ledger = ledger;
            for record in ledger.records(trials) {
                let Ok(record) = record.map_err(|fault| unreadable = Err(fault)) else { return };
                match self.prepare(record) {
                    Err(reason) => *left_alone.entry(reason).or_default() += 1,
                    Ok((key, candidate, past)) => {
                        if pasts_in.send((key, past)).is_err()
                            || !judge(Item::Stored(key, candidate))
                        {
                            return;
                        }
                    }
                }
            }
        };
        let job = Job { memory: (!self.force).then_some(self.recorder as _), ..Job::default() };
        self.engine.run(job, read, &mut |event| {
            let Event::Trial(trial) = event else { return Ok(()) };
            if self.force {
                self.recorder.record(Arc::new(trial.clone()))?;
            }
            let (key, past) = pasts.recv().map_err(Fault::new)?;
            each(self.outcome(key, trial, &past))
        })?;
        left_alone
            .into_iter()
            .try_for_each(|(why, trials)| each(Outcome::LeftAlone(why, trials)))?;
        unreadable
    }

    fn prepare(&self, record: Record) -> Result<(Fingerprint, Candidate, Vec<Earlier>), Reason> {
        let latest = record.latest(|ruling| !ruling.result.partial).ok_or(Reason::Partial)?;
        let problem = latest.problem.clone();
        // A short id such as `2` may also be a spelling of quite another problem in these cases.
        let is_here = match self.engine.suite.find(&problem) {
            Ok(found) => found.id == problem,
            Err(_) => self.engine.suite.knows(&problem),
        };
        if !is_here {
            return Err(Reason::NotInCases);
        }
        if matches!(record.candidate.answer, Answer::Unavailable(_)) {
            return Err(Reason::Unavailable);
        }
        let counted = record.rulings.iter().filter(|ruling| {
            let counted = record.counted(&ruling.benchmark, None);
            !ruling.result.partial && counted.is_some_and(|one| std::ptr::eq(one, *ruling))
        });
        let past = counted.map(Earlier::of).collect();
        Ok((record.key, Candidate { problem, ..record.candidate }, past))
    }

    fn outcome<'t>(&self, key: Fingerprint, trial: &'t Trial, past: &[Earlier]) -> Outcome<'t> {
        // The problem is sound, so it is the question that has gone.
        if trial.standing == Standing::Unplaced && self.engine.suite.find(&trial.problem).is_ok() {
            return Outcome::LeftAlone(Reason::NotInCases, 1);
        }
        if trial.is_error() {
            return Outcome::Failed(key, trial);
        }
        let before = past.iter().find(|one| one.benchmark == trial.benchmark).or(past.last());
        match before.filter(|before| before.verdict != trial.judgement.verdict) {
            Some(before) => Outcome::Flipped(Flip {
                before: before.verdict,
                cause: Cause::of(before, trial),
                trial,
            }),
            None => Outcome::Same,
        }
    }
}

impl Earlier {
    fn of(ruling: &Ruling) -> Self {
        Self {
            benchmark: ruling.benchmark.clone(),
            suite: ruling.suite,
            conditions: ruling.conditions.clone(),
            verdict: ruling.result.verdict,
        }
    }
}
