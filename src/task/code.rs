//! What the tasks that take code have in common: getting it from a candidate, building it, and
//! searching with it.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::{Bench, Entrant, Stopped};
use crate::base::{Answer, Candidate, Failure, Fault, Judgement, Reading, Verdict};
use crate::reply::NoAnswer;
use crate::reply::code::{self, Picked};
use crate::run::program::{BuildError, Program, Source};
use crate::search::{Budget, Campaign, Fuzzed, Miss, Pass, Probe, Search};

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

    /// Gets each entrant's code with `offer`, makes it `ready`, and has `search` judge all that got
    /// so far. The same code is searched once.
    pub(super) fn fuzz_each<R: Send>(
        &self,
        entrants: &[Entrant<'_>],
        offer: impl Fn(&Candidate) -> Result<Offered, Stopped>,
        ready: impl Fn(&Offered) -> Result<R, Stopped> + Sync,
        search: impl FnOnce(&[&R]) -> Result<Vec<Fuzzed>, Fault>,
    ) -> Result<Vec<Fuzzed>, Fault> {
        let offer = |entrant: &Entrant<'_>| match *entrant {
            Entrant::Answer(candidate) => offer(candidate),
            Entrant::Code(source) => {
                Ok(Offered { source: source.clone(), reading: None, continues_prompt: false })
            }
        };
        let offers: Vec<_> = entrants.iter().map(offer).collect();
        let key = |offered: &Offered| (offered.source.fingerprint(), offered.continues_prompt);
        let mut keys = HashSet::new();
        let distinct: Vec<_> = offers.iter().flatten().filter(|it| keys.insert(key(it))).collect();
        let made = self.workers.each(distinct.len(), |index| (ready(distinct[index]), true));
        let runnable: Vec<&R> = made.iter().flatten().collect();
        let mut found =
            if runnable.is_empty() { Vec::new() } else { search(&runnable)? }.into_iter();
        let results = made.into_iter().filter_map(|made| match made {
            Ok(_) => found.next(),
            Err(stopped) => Some(Fuzzed::from(*stopped.0)),
        });
        let results: HashMap<_, _> = distinct.into_iter().map(key).zip(results).collect();
        let conclude = |offered: Result<Offered, Stopped>| match offered {
            Ok(offered) => {
                let Fuzzed { judgement, input } = results.get(&key(&offered))?.clone();
                Some(Fuzzed { judgement: offered.sign(self, Ok(judgement)), input })
            }
            Err(stopped) => Some(Fuzzed::from(*stopped.0)),
        };
        let all: Option<_> = offers.into_iter().map(conclude).collect();
        all.ok_or_else(|| Fault::new("the search left out an answer"))
    }

    /// Tries each on what the problem's generator makes.
    pub(super) fn fuzz_generated(
        &self,
        probes: &[&impl Probe],
        passes: &'static [Pass],
        campaign: Campaign,
        budget: Budget,
    ) -> Vec<Fuzzed> {
        let searches = probes.iter().map(|&probe| Search { budget, ..self.search(probe, passes) });
        let fuzzed = searches.map(|search| search.fuzz(campaign));
        fuzzed.map(|it| it.unwrap_or_else(|fault| Judgement::error(fault).into())).collect()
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
