//! A benchmark's function in a language with braces: MultiPL-E, HumanEvalPack and HumanEval-X.

mod equality;
mod explore;

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, OnceLock};

use super::harness::{self, Blueprint, Calling, Harness, marshalled};
use super::process::Mishap;
use super::wire::Datum;
use super::{in_sentences, miss, not_taken, show};
use crate::base::text::clip;
use crate::base::{Answer, Candidate, Conditions, Failure, Fault, Fingerprint, Judgement, Verdict};
use crate::reply::code::{self, braces};
use crate::run::program::Source;
use crate::search::{Budget, Campaign, Fuzzed, Miss};
use crate::suite::assertions::{Assertions, Check, Literal};
use crate::suite::function::Function;
use crate::task::code::Offered;
use crate::task::tally::{Ranked, Tally, Wording, with_miss};
use crate::task::{Bench, Entrant, Stopped, Task};

const WEAKER: &str = "this is the weaker kind of check: the tests are more than calls on \
    literals, so they ran in the answer's own process";

pub struct AssertedTask {
    bench: Arc<Bench>,
    function: Arc<Function>,
    tests: Arc<Assertions>,
    /// What became of the row's own solution, and of a function that does nothing.
    canonical: OnceLock<Option<Judgement>>,
    stub: OnceLock<Result<(), Fault>>,
}

impl AssertedTask {
    pub fn new(bench: Arc<Bench>, function: Arc<Function>, tests: Arc<Assertions>) -> Self {
        Self { bench, function, tests, canonical: OnceLock::new(), stub: OnceLock::new() }
    }

    fn sought(&self) -> braces::Sought<'_> {
        braces::Sought { name: &self.function.entry_point, language: Some(self.tests.language) }
    }

    fn offered(&self, candidate: &Candidate) -> Result<Offered, Stopped> {
        let (language, languages) = (self.tests.language, self.bench.runner.languages());
        let pick = |reply: &str| code::function_in_braces(reply, self.sought(), languages);
        let mut offered = Offered::by(candidate, pick)?;
        if let Answer::Completion(text) | Answer::Solution(text) = &candidate.answer {
            // A model that was started within a fence closes it.
            let text = text.split_once("\n```").map_or(&text[..], |(code, _)| code);
            (offered.source.language, offered.source.text) = (language.into(), text.into());
        }
        Ok(offered)
    }

    fn build(&self, answer: &Source, is_completion: bool) -> Result<Harness, Stopped> {
        let Assertions { tests, checks, .. } = &*self.tests;
        let calling =
            if checks.is_empty() { Calling::Shared(tests) } else { Calling::Written(checks) };
        self.bench.workers.one(|| self.harness(answer, is_completion, calling))
    }

    fn harness(
        &self,
        answer: &Source,
        is_completion: bool,
        calling: Calling<'_>,
    ) -> Result<Harness, Stopped> {
        let Assertions { assumed, libraries, .. } = &*self.tests;
        let (sought, prompt) = (self.sought(), &self.function.prompt);
        let blueprint =
            Blueprint { answer, is_completion, sought, prompt, assumed, libraries, calling };
        Harness::build(&self.bench.runner, &blueprint)
    }

    fn completed(&self, body: &str) -> Source {
        Source::new(self.tests.language, [&self.function.prompt[..], body].concat())
    }

    fn takes(&self, answer: &Source) -> Result<(), Stopped> {
        match answer.language == self.tests.language {
            true => Ok(()),
            false => Err(not_taken([self.tests.language], &answer.language).into()),
        }
    }

    fn run(
        &self,
        answer: &Source,
        is_completion: bool,
        only: Option<&str>,
    ) -> Result<Judgement, Stopped> {
        let (bench, tests) = (&*self.bench, &*self.tests);
        let index = |id: &str| self.function.published.as_ref()?.index(id);
        let scope = bench.scope(only, tests.cases(), index)?;
        let harness = self.build(answer, is_completion)?;
        // Only a program that has come to the end of the tests returns it.
        let token = format!("{:016x}", RandomState::new().hash_one(()));
        let given = Datum::List([Datum::Str(token.as_bytes())].into());
        let calls: Vec<_> = scope.clone().map(|index| (index, &given)).collect();
        let outcomes =
            bench.workers.one(|| harness.call(&bench.runner, &calls, bench.problem.limits))?;
        let mut tally = Tally::new(scope.clone());
        // Whether the tests as they are written would pass it, and why they differ on some call.
        let (mut passes_as_written, mut dissent) = (true, None);
        for (index, outcome) in scope.zip(outcomes) {
            let Some(check) = tests.checks.get(index) else {
                tally.record(index, unfinished(outcome.map(|returned| returned.value), &token));
                continue;
            };
            let is_met = outcome.as_ref().is_ok_and(|got| equality::meets(check, &got.value));
            let differs =
                outcome.as_ref().ok().and_then(|got| equality::dissent(check, got, is_met));
            passes_as_written &= is_met != differs.is_some();
            dissent = dissent.or(differs);
            tally.record(index, (!is_met).then(|| self.miss(check, outcome.map(|got| got.value))));
        }
        let mut judgement = with_miss(tally.finish(|index| tests.id(index), Wording::ManyCalls));
        let dissent = dissent.filter(|_| passes_as_written != (judgement.verdict == Verdict::Pass));
        judgement
            .findings
            .extend(dissent.or(tests.checks.is_empty().then_some(WEAKER)).map(String::from));
        Ok(judgement)
    }

    fn miss(&self, check: &Check, got: Result<Literal, Mishap>) -> Ranked {
        let name = &self.function.entry_point;
        let values = check.values.clone().map(Literal::List);
        let call = Literal::List([Literal::Text(name.clone())].into_iter().chain(values).collect());
        let (expected, got) = (marshalled(&check.expected), got.map(|got| marshalled(&got)));
        let got = got.as_deref().map(Datum::read).map_err(Mishap::clone);
        let (rank, mut miss) = miss::against(&marshalled(&call), &Datum::read(&expected), &got);
        if check.values.is_none() {
            miss.failure.input = clip(&format!("{name}({})", check.arguments), show::CALL_WIDTH);
        }
        ((miss.failure.input.len(), rank.1), miss)
    }

    /// Blaming an answer takes a task that can be met: the row's own solution passes, or else,
    /// before an answer is blamed for not building, a function that does nothing builds.
    fn vouch(&self, for_building: bool) -> Result<(), Fault> {
        let canonical = self.canonical.get_or_init(|| {
            let judged = self.run(&self.completed(self.tests.canonical.as_ref()?), true, None);
            Some(in_sentences(judged)).filter(|judged| judged.verdict != Verdict::Error)
        });
        let fault = |what: String, findings: &[String]| {
            let cause = self.bench.problem.fault(format!("{what}: {}", findings.join(" ")));
            cause.remedy("mend the row; the benchmark's own grader counts this against the model")
        };
        match canonical {
            Some(Judgement { verdict: Verdict::Pass, .. }) => Ok(()),
            Some(Judgement { verdict, findings, failure, .. }) => {
                let on = failure.as_ref().map(|it| format!(" on {}", it.input)).unwrap_or_default();
                Err(fault(format!("its own solution gets `{verdict}`{on}"), findings))
            }
            None if !for_building => Ok(()),
            None => (self.stub)
                .get_or_init(|| {
                    let built =
                        self.build(&self.completed(harness::stub(self.tests.language)?), true);
                    built.map(drop).map_err(|Stopped(stopped)| {
                        fault("no answer can be built with its tests".into(), &stopped.findings)
                    })
                })
                .clone(),
        }
    }
}

/// How tests that ran beside the answer failed, unless they came to their end.
fn unfinished(outcome: Result<Literal, Mishap>, token: &str) -> Option<Ranked> {
    let Mishap { verdict, what } = match outcome {
        Ok(Literal::Text(returned)) if returned == token => return None,
        Ok(_) => Mishap { verdict: Verdict::Crash, what: "left the tests before their end".into() },
        Err(mishap) => mishap,
    };
    let (input, expected) = ("the row's tests".into(), "that every assertion holds".into());
    let findings = vec![format!("the program {what}")];
    let failure = Failure { input, expected, got: what, ..Failure::default() };
    Some(((0, 0), Miss { verdict, input: Vec::new(), failure, findings }))
}

impl Task for AssertedTask {
    fn fingerprint(&self) -> Fingerprint {
        self.bench.code_fingerprint()
    }

    fn conditions(&self, _: &Candidate) -> Conditions {
        self.bench.conditions(Some(self.tests.language))
    }

    fn instruction(&self, _: &str) -> String {
        super::instruction(self.tests.language, &self.function.entry_point)
    }

    fn takes_code(&self) -> bool {
        true
    }

    fn judge(&self, candidate: &Candidate, only: Option<&str>) -> Result<Judgement, Stopped> {
        let offered = self.offered(candidate)?;
        if let Err(Stopped(refusal)) = self.takes(&offered.source) {
            return Ok(Judgement { reading: offered.reading, ..*refusal });
        }
        let judged = in_sentences(self.run(&offered.source, offered.continues_prompt, only));
        if ![Verdict::Pass, Verdict::Error].contains(&judged.verdict) {
            self.vouch(judged.verdict == Verdict::CompileError)?;
        }
        Ok(offered.sign(&self.bench, Ok(judged)))
    }

    fn check(&self) -> Vec<Fault> {
        self.vouch(true).err().into_iter().collect()
    }

    fn fuzz(
        &self,
        entrants: &[Entrant<'_>],
        campaign: Campaign,
        budget: Budget,
    ) -> Result<Vec<Fuzzed>, Fault> {
        self.explore(entrants, campaign, budget)
    }
}
