//! Judges stored answers again, and tells which verdicts changed and why.

use std::collections::BTreeMap;
use std::sync::{Arc, mpsc};

use crate::base::{Answer, Candidate, Drift, Fault, Fingerprint, Standing, Trial, Verdict};
use crate::grade::{Engine, Event, Item, Memory, Order};
use crate::results::ledger::{Filed, Ledger, Recorder, Ruling};
use crate::suite::Question;

pub enum Regraded<'a> {
    /// For this reason, this many trials.
    LeftAlone(&'static str, u64),
    /// Judging failed, so the earlier verdict stands.
    Failed(Fingerprint, &'a Trial),
    Same,
    /// From this verdict.
    Flipped(Verdict, Cause, &'a Trial),
}

const NOT_IN_CASES: &str = "not in these cases";

/// Why a verdict changed, in a name for programs and words for people. The answer is the same, so
/// it is never the model.
pub type Cause = (&'static str, String);

fn cause(before: &Ruling, after: &Trial) -> Cause {
    let (then, now) = (&before.conditions, &after.conditions);
    let drift = now.describe_drift(then);
    let is_newly_named = before.benchmark.is_empty() && before.is_of_a_table();
    let (name, words) = match drift.as_deref() {
        _ if before.result.verdict == Verdict::Error => ("error", "the error is gone"),
        _ if before.benchmark != after.benchmark && !is_newly_named => {
            ("benchmark", "another benchmark")
        }
        _ if before.suite != after.suite => ("suite", "the suite changed"),
        Some(words) if now.drift(then).contains(Drift::MACHINE) => ("machine", words),
        Some(_) => ("release", "refgrade changed"),
        None if now.settings != then.settings => ("settings", "the settings changed"),
        None => ("unstable", "same suite and machine, so the result is unstable"),
    };
    (name, words.to_owned())
}

pub struct Regrade<'a> {
    pub engine: &'a Engine,
    pub recorder: &'a Recorder,
    /// Also judges the answers whose verdict under today's suite and conditions is known.
    pub force: bool,
    /// The trials were picked by their benchmark, so they are meant for these cases whatever it is.
    pub across_tables: bool,
}

impl Regrade<'_> {
    /// Judges `trials` in parallel, records them, and reports on each.
    pub fn run(
        &self,
        ledger: Ledger,
        trials: &[u32],
        mut each: impl FnMut(Regraded<'_>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        // Trials come back in the order in which they were sent, so their pasts can queue up.
        let (pasts_in, pasts) = mpsc::channel();
        let (mut left_alone, mut unreadable) = (BTreeMap::new(), Ok(()));
        let read = |judge: &mut dyn FnMut(Item) -> bool| {
            let ledger = ledger;
            for record in ledger.records(trials) {
                let Ok(record) = record.map_err(|fault| unreadable = Err(fault)) else { return };
                let key = record.key;
                match self.prepare(record) {
                    Err(reason) => *left_alone.entry(reason).or_default() += 1,
                    Ok((item, past)) => {
                        if pasts_in.send((key, past)).is_err() || !judge(item) {
                            return;
                        }
                    }
                }
            }
        };
        let job = Order { memory: (!self.force).then_some(self.recorder as _), ..Order::default() };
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
            .try_for_each(|(why, trials)| each(Regraded::LeftAlone(why, trials)))?;
        unreadable
    }

    /// An answer with the judgement that counts in each benchmark, or why it is left alone.
    fn prepare(&self, record: Filed) -> Result<(Item, Vec<Ruling>), &'static str> {
        let latest = record.latest(|ruling| !ruling.result.partial).ok_or("partial")?;
        let problem = latest.problem.clone();
        match &record.candidate.task {
            Some(task) if task.row.is_empty() => return Err("without their task"),
            None if !self.is_here(&record, &problem) => return Err(NOT_IN_CASES),
            _ => {}
        }
        if matches!(record.candidate.answer, Answer::Unavailable(_)) {
            return Err("without an answer");
        }
        let counted = record.rulings.iter().filter(|ruling| {
            let counted = record.counted(&ruling.benchmark, None);
            !ruling.result.partial && counted.is_some_and(|one| std::ptr::eq(one, *ruling))
        });
        let past = counted.cloned().collect();
        // An own task is found by its key, and keeps the id that its row has.
        let has_task = record.candidate.task.is_some();
        let problem = if has_task { record.candidate.problem.clone() } else { problem };
        Ok((Item::Stored(record.key, Candidate { problem, ..record.candidate }), past))
    }

    fn is_here(&self, record: &Filed, problem: &str) -> bool {
        let Ok(found) = self.engine.suite.find(problem) else {
            return self.engine.suite.knows(problem) && !self.engine.suite.is_outside(problem);
        };
        // Two tables may use one id for different questions. A renamed table asks the same ones.
        let is_same_task = |ruling: &Ruling| {
            let asks_the_same = |question: &Question| {
                found.question_fingerprint(question) == ruling.suite
                    || record.about(ruling).is_some_and(|about| {
                        !about.question.is_empty() && about.question == question.with_choices()
                    })
            };
            !ruling.is_of_a_table()
                || ["", &found.benchmark].contains(&&*ruling.benchmark)
                || found.questions.iter().any(asks_the_same)
        };
        // A short id such as `2` may also be a spelling of quite another problem in these cases.
        found.id == problem && (self.across_tables || record.rulings.iter().any(is_same_task))
    }

    fn outcome<'t>(&self, key: Fingerprint, trial: &'t Trial, past: &[Ruling]) -> Regraded<'t> {
        // The problem is sound, so it is the question that has gone.
        if trial.standing == Standing::Unplaced && self.engine.suite.find(&trial.problem).is_ok() {
            return Regraded::LeftAlone(NOT_IN_CASES, 1);
        }
        if trial.is_error() {
            return Regraded::Failed(key, trial);
        }
        let before = past.iter().find(|one| one.benchmark == trial.benchmark).or(past.last());
        match before.filter(|before| before.result.verdict != trial.judgement.verdict) {
            Some(before) => Regraded::Flipped(before.result.verdict, cause(before, trial), trial),
            None => Regraded::Same,
        }
    }
}
