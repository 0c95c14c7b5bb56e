//! What the tasks that take code have in common: getting it from a candidate, building it, and
//! searching with it.

use std::ops::Range;

use super::{Bench, Fuzzed, Stopped};
use crate::base::{Answer, Candidate, Failure, Fault, Judgement, Reading, Verdict};
use crate::reply::NoAnswer;
use crate::reply::code::{self, Picked};
use crate::run::program::{BuildError, Program, Source};
use crate::search::{Budget, Campaign, Miss, Pass, Probe, Search};

/// Code that was taken from a candidate.
pub struct Offered {
    pub source: Source,
    pub reading: Option<Reading>,
    /// It is the body that a function's prompt lacks.
    pub continues_prompt: bool,
}

impl Offered {
    /// `pick` finds the code in a chat reply.
    pub fn by(
        candidate: &Candidate,
        pick: impl FnOnce(&str) -> Result<Picked, NoAnswer>,
    ) -> Result<Self, Stopped> {
        let mut offered = match (&candidate.answer, candidate.answer.code_language()) {
            (Answer::Reply(reply), _) => {
                let Picked { source, reading, continues_prompt } = pick(reply)?;
                Self { source, reading: Some(reading), continues_prompt }
            }
            (answer, Some(language)) => Self {
                source: Source::new(language, answer.text()),
                reading: None,
                continues_prompt: matches!(answer, Answer::Completion(_)),
            },
            (answer, None) => {
                let cause =
                    format!("A candidate of the kind `{}` holds no code to run.", answer.kind());
                return Err(Judgement::error(cause).into());
            }
        };
        offered.source.support.extend(candidate.support_files());
        Ok(offered)
    }

    /// Says of a judgement what was read, and where it ran.
    pub fn sign(&self, bench: &Bench, judged: Result<Judgement, Stopped>) -> Judgement {
        let judgement = judged.unwrap_or_else(|stopped| *stopped.0);
        let isolation = Some(bench.runner.isolation());
        Judgement { reading: self.reading.clone(), isolation, ..judgement }
    }

    /// Searches with `probe`, which is this code made ready.
    pub fn fuzz(
        &self,
        bench: &Bench,
        probe: Result<impl Probe, Stopped>,
        passes: &'static [Pass],
        campaign: Campaign,
        budget: Budget,
    ) -> Fuzzed {
        let mut input = None;
        let judged = probe.and_then(|probe| {
            let judgement;
            (judgement, input) =
                Search { budget, ..bench.search(&probe, passes) }.fuzz(campaign)?;
            Ok(judgement)
        });
        (self.sign(bench, judged), input)
    }
}

pub fn not_built(source: &Source, error: BuildError) -> Stopped {
    match error {
        BuildError::Fault(fault) => fault.into(),
        BuildError::Rejected(message) => {
            let findings = code::why_rejected(source).into_iter().collect();
            let judgement = Judgement { findings, ..Judgement::new(Verdict::CompileError) };
            judgement.finding(format!("The program does not build:\n{}", message.trim_end())).into()
        }
    }
}

impl Bench {
    /// A reply with no code in it may have been meant for one of the questions.
    pub(super) fn offered(
        &self,
        candidate: &Candidate,
        pick: impl FnOnce(&str) -> Result<Picked, NoAnswer>,
    ) -> Result<Offered, Stopped> {
        Offered::by(candidate, pick).map_err(|stopped| match self.problem.questions.first() {
            Some(question) if stopped.0.verdict == Verdict::NoAnswer && candidate.case.is_none() => {
                Stopped::from(stopped.0.finding(format!(
                    "It names no case, so it was read for a program. To answer a question, give its \
                     id, as in `case: {}`.",
                    question.id
                )))
            }
            _ => stopped,
        })
    }

    pub(super) fn build(&self, source: &Source) -> Result<Program, Stopped> {
        self.workers.one(|| self.runner.build(source)).map_err(|error| not_built(source, error))
    }

    /// The cases to run, of `count`: all, or the one that `index` finds for the id `only`.
    pub(super) fn scope(
        &self,
        only: Option<&str>,
        count: usize,
        index: impl Fn(&str) -> Option<usize>,
    ) -> Result<Range<usize>, Fault> {
        let Some(id) = only else { return Ok(0..count) };
        index(id).map(|index| index..index + 1).ok_or_else(|| self.problem.unknown_case(id))
    }

    fn search<'a>(&'a self, probe: &'a dyn Probe, passes: &'static [Pass]) -> Search<'a> {
        Search { probe, oracle: &self.oracle, workers: &self.workers, passes, budget: self.shrink }
    }

    /// A miss on one of the problem's cases, on the smallest input that can be found for it.
    pub(super) fn shrunk(&self, probe: &dyn Probe, passes: &'static [Pass], miss: Miss) -> Miss {
        let case = miss.failure.case.clone();
        // A smaller input would not be judged as a case with a comparison of its own is.
        let plain = |index: usize| self.problem.cases[index].setting.compare.is_none();
        // Each try at shrinking a timeout would take the whole limit.
        if miss.verdict == Verdict::Timeout || !self.problem.case_index(&case).is_some_and(plain) {
            return miss;
        }
        let miss = self.search(probe, passes).shrink(miss);
        Miss { failure: Failure { case, ..miss.failure }, ..miss }
    }
}
