//! Measures a problem's cases by the mutants of its oracle that they catch.
//!
//! A mutant is judged and fuzzed as any answer is, but on a copy of the problem with a short time
//! limit, since many of them never end.

mod cover;
mod original;

use std::sync::Arc;
use std::time::Duration;

use self::original::Original;
use super::{Bench, Entrant, Means, Plan, Task, Tasks};
use crate::base::text::clip;
use crate::base::{Failure, Fault, Judgement, Verdict};
use crate::run::Workers;
use crate::run::program::Source;
use crate::search::mutants::{self, Change, Mutant};
use crate::search::{Budget, Campaign};
use crate::suite::{Code, Problem};

/// The first time limit that the oracle is tried under.
const SHORTEST: Duration = Duration::from_millis(25);
/// Each next limit is this many times as long. Mutants get the one after that which the oracle met.
const STEP: u32 = 4;

/// How much may be spent on one problem. What is not stated depends on what a try costs.
#[derive(Clone, Copy)]
pub struct Effort {
    pub mutants: Option<usize>,
    pub inputs: Option<u64>,
    pub seed: u64,
    pub shrink: Budget,
}

#[derive(Default)]
pub struct Strength {
    /// Where the code is that was mutated.
    pub original: String,
    /// How many mutants it has, and how many of them were drawn.
    pub possible: usize,
    pub drawn: usize,
    pub unbuilt: usize,
    /// Why each of those that could not be judged could not.
    pub unjudged: Vec<String>,
    pub caught: usize,
    /// Those of `caught` that ran out of `time`.
    pub timeouts: usize,
    pub time: Duration,
    /// The survivors that an input tells from the oracle; all of them, if there was no search.
    pub missed: Vec<Survivor>,
    /// Those that no input was found for.
    pub alike: Vec<Survivor>,
    /// How many inputs were asked of the search.
    pub searched: u64,
    /// Why there was none.
    pub unsearched: Option<Fault>,
    /// Few inputs that together catch all that are missed.
    pub cover: Vec<Vec<u8>>,
}

/// A mutant that passes every case.
pub struct Survivor {
    pub change: Change,
    pub line: usize,
    pub before: String,
    pub after: String,
    pub witness: Option<Witness>,
}

/// An input that tells a mutant from the oracle.
#[derive(Clone)]
pub struct Witness {
    pub verdict: Verdict,
    /// As a case would hold it.
    pub input: Vec<u8>,
    pub failure: Failure,
}

/// The code task of a problem, under two time limits.
struct Hurried {
    /// One that the oracle meets.
    tight: Arc<dyn Task>,
    /// That for mutants.
    task: Arc<dyn Task>,
    time: Duration,
}

impl Tasks {
    /// The inner `Err` says why the problem has no strength to measure.
    pub fn strength(&self, effort: Effort) -> Result<Result<Strength, Fault>, Fault> {
        let bench = &*self.bench;
        let original = match Original::of(&bench.problem) {
            Ok(original) => original,
            Err(why) => return Ok(Err(why)),
        };
        let all = mutants::of(&original.source, original.from);
        if all.is_empty() {
            return Ok(Err(fault!("there is nothing to mutate in {}", original.name)));
        }
        // A Python mutant costs a fork, and any other a build and a cold start.
        let is_cheap = original.source.language == "python";
        let most = effort.mutants.unwrap_or(if is_cheap { 400 } else { 40 });
        let drawn = mutants::sample(&all, most, effort.seed);
        let hurried = bench.hurried(&original)?;
        let mut strength = Strength {
            original: original.name.clone(),
            possible: all.len(),
            drawn: drawn.len(),
            time: hurried.time,
            // A process makes many calls of a function, and reads one input of a program.
            searched: effort.inputs.unwrap_or(if bench.problem.function().is_some() {
                1000
            } else {
                200
            }),
            ..Strength::default()
        };
        // Tasks are called from threads outside the pool.
        let callers = Workers::of_callers(bench.workers.jobs());
        let judged = callers.each(drawn.len(), |index| {
            let source = drawn[index].apply(&original.source);
            (judge(&*hurried.task, &original, source), true)
        });
        let mut survivors = Vec::new();
        for (mutant, judgement) in drawn.iter().zip(judged) {
            match judgement.verdict {
                Verdict::Pass => survivors.push(mutant),
                Verdict::CompileError => strength.unbuilt += 1,
                Verdict::Error => strength.unjudged.push(reason(&judgement)),
                verdict => {
                    strength.caught += 1;
                    strength.timeouts += usize::from(verdict == Verdict::Timeout);
                }
            }
        }
        if !survivors.is_empty() {
            strength.pursue(&survivors, &original, &hurried, &callers, effort);
        }
        Ok(Ok(strength))
    }
}

impl Bench {
    fn hurried(&self, original: &Original) -> Result<Hurried, Fault> {
        let longest = self.problem.limits.time;
        let mut time = SHORTEST.min(longest);
        loop {
            let tight = self.within(time);
            let judgement = judge(&*tight, original, original.source.clone());
            let next = time.saturating_mul(STEP).min(longest);
            if judgement.verdict == Verdict::Pass {
                return Ok(Hurried { tight, task: self.within(next), time: next });
            } else if time == longest {
                let (name, verdict, why) = (&original.name, judgement.verdict, reason(&judgement));
                return Err(self
                    .problem
                    .fault(format!("as an answer, {name} gets `{verdict}`: {why}")));
            }
            time = next;
        }
    }

    /// The code task of a copy of the problem with another time limit.
    fn within(&self, time: Duration) -> Arc<dyn Task> {
        let mut problem = Problem::clone(&self.problem);
        problem.limits.time = time;
        if let Code::Contest(package) = &mut problem.code {
            package.timing = None;
        }
        let (runner, workers) = (Arc::clone(&self.runner), Arc::clone(&self.workers));
        let means = Means { runner, workers, shrink: Budget::of(0), first_failure: true };
        Tasks::new(problem.into(), means).get(Plan::Code)
    }
}

impl Strength {
    /// The share of mutants that the cases catch, leaving out those that seem to be right.
    pub fn share(&self) -> Option<f64> {
        let counted = self.caught + self.missed.len();
        (counted > 0).then(|| self.caught as f64 / counted as f64)
    }

    /// Searches for inputs that tell the survivors from the oracle, and sorts them by the result.
    fn pursue(
        &mut self,
        mutants: &[&Mutant],
        original: &Original,
        hurried: &Hurried,
        callers: &Workers,
        effort: Effort,
    ) {
        let sources: Vec<Source> = mutants.iter().map(|it| it.apply(&original.source)).collect();
        let entrants: Vec<_> = sources.iter().map(Entrant::Code).collect();
        let campaign = Campaign { seed: effort.seed, count: self.searched, time: None };
        let survivor = |mutant: &Mutant, witness| {
            let text = &original.source.text;
            let line = mutant.line(text) - text[..original.from].matches('\n').count();
            let [before, after] = mutant.lines(text);
            Survivor { change: mutant.change, line, before, after, witness }
        };
        let fuzzed = match hurried.task.fuzz(&entrants, campaign, effort.shrink) {
            Ok(fuzzed) => fuzzed,
            Err(why) => {
                self.missed = mutants.iter().map(|mutant| survivor(mutant, None)).collect();
                (self.searched, self.unsearched) = (0, Some(why));
                return;
            }
        };
        let found = fuzzed.iter().map(|it| {
            let (input, failure) = (it.input.clone()?, it.judgement.failure.clone()?);
            Some(Witness { verdict: it.judgement.verdict, input, failure })
        });
        let found = cover::Finds { hurried, callers, sources: &sources, found: found.collect() };
        let witnesses;
        (witnesses, self.cover) = found.covered(&original.source);
        for ((mutant, witness), fuzzed) in mutants.iter().zip(witnesses).zip(&fuzzed) {
            match witness {
                Some(_) => self.missed.push(survivor(mutant, witness)),
                // It passed the cases, so a search that broke off must not take it out of the count.
                None if fuzzed.judgement.verdict == Verdict::Error => {
                    self.unsearched.get_or_insert_with(|| Fault::new(reason(&fuzzed.judgement)));
                    self.missed.push(survivor(mutant, None));
                }
                None => self.alike.push(survivor(mutant, None)),
            }
        }
    }
}

fn judge(task: &dyn Task, original: &Original, source: Source) -> Judgement {
    task.judge(&original.answer(source), None).unwrap_or_else(|stopped| *stopped.0)
}

fn reason(judgement: &Judgement) -> String {
    clip(&judgement.findings.join(" "), 1000)
}
