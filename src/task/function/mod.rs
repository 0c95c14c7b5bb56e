//! A function: a benchmark's, or a user's own in any language.
//!
//! A candidate's process is given arguments and gives back plain data. Expected values, the
//! reference and the tests stay outside it, so nothing that it does can forge a pass.

mod asserted;
mod carried;
mod compare;
mod drivers;
mod explore;
mod harness;
mod miss;
mod process;
mod script;
mod show;
mod table;
mod wire;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use self::asserted::AssertedTask;
use self::carried::CarriedTask;
use self::harness::Harness;
use self::process::Solution;
use self::script::ScriptTests;
use self::table::{Call, CallTable, Calls};
use super::code::Offered;
use super::tally::with_miss;
use super::{Bench, Entrant, Stopped, Task};
use crate::base::text::sentence;
use crate::base::{Answer, Candidate, Conditions, Fault, Fingerprint, Judgement, Verdict};
use crate::reply::code::{self, braces};
use crate::run::program::Source;
use crate::run::sandbox::Limits;
use crate::search::{Budget, Campaign, FOR_ARGUMENTS, Fuzzed, Miss, Probe};
use crate::suite::function::{Function, Published};

const LANGUAGE: &str = "python";

struct FunctionTask {
    bench: Arc<Bench>,
    function: Arc<Function>,
    /// Made on first use, since a user's cases may have to be generated.
    tests: OnceLock<Result<Tests, Fault>>,
}

enum Tests {
    Script(ScriptTests),
    /// With the tests that a published reference has to pass.
    Table(Box<CallTable>, Option<ScriptTests>),
}

/// A solution that is ready to be called.
struct Callable<'a> {
    task: &'a FunctionTask,
    solution: Solution<'a>,
}

pub fn task(bench: Arc<Bench>, function: Arc<Function>) -> Arc<dyn Task> {
    if let Some(row) = bench.problem.carried.clone() {
        return Arc::new(CarriedTask::new(bench, function, row));
    }
    match &function.published {
        Some(Published::Assertions(tests)) => {
            Arc::new(AssertedTask::new(bench, Arc::clone(&function), Arc::clone(tests)))
        }
        _ => Arc::new(FunctionTask { bench, function, tests: OnceLock::new() }),
    }
}

impl FunctionTask {
    fn tests(&self) -> Result<&Tests, Fault> {
        let (bench, function) = (&*self.bench, &*self.function);
        let table = |calls| Box::new(CallTable::new(bench, function, calls));
        let tests = self.tests.get_or_init(|| {
            Ok(match &function.published {
                Some(Published::Script(script)) => Tests::Script(ScriptTests::new(script)),
                Some(Published::Inputs(inputs)) => Tests::Table(
                    table(Calls::Published(Arc::clone(inputs))),
                    inputs.original.as_ref().map(ScriptTests::new),
                ),
                _ => Tests::Table(table(Calls::of_cases(&bench.oracle)?), None),
            })
        });
        tests.as_ref().map_err(Fault::clone)
    }

    /// A benchmark's function is in Python; a problem's own may be in any language.
    fn languages(&self) -> impl Iterator<Item = &'static str> {
        braces::callable().filter(|&it| it == LANGUAGE || self.function.published.is_none())
    }

    fn offered(&self, candidate: &Candidate) -> Result<Offered, Stopped> {
        let Function { entry_point: name, published, .. } = &*self.function;
        let pick = |reply: &str| match published {
            Some(_) => code::function(reply, name),
            None => code::function_in_any(reply, name, self.bench.runner.languages()),
        };
        let mut offered = self.bench.offered(candidate, pick)?;
        if let (Answer::Solution(text), None) = (&candidate.answer, published) {
            let shown = braces::signature_language(text, braces::Sought { name, language: None });
            offered.source.language = shown.unwrap_or(LANGUAGE).into();
        }
        if self.languages().any(|language| language == offered.source.language) {
            return Ok(offered);
        }
        Err(not_taken(self.languages(), &offered.source.language).into())
    }

    fn callable(&self, source: &Source, continues_prompt: bool) -> Result<Callable<'_>, Stopped> {
        let Function { entry_point, prompt, .. } = &*self.function;
        if source.language != LANGUAGE {
            let build = || Solution::new(&self.bench.runner, source.clone(), entry_point);
            return Ok(Callable { task: self, solution: self.bench.workers.one(build)? });
        }
        let text = &source.text[..];
        let (prompt, text) = if continues_prompt || is_body(text) {
            ("", [prompt, text].concat())
        } else {
            (prompt.as_str(), text.to_owned())
        };
        let source = Source { support: source.support.clone(), ..Source::new(LANGUAGE, text) };
        Ok(Callable { task: self, solution: Solution::in_python(prompt, source, entry_point) })
    }

    /// The task's own solution has to pass it, which also shows a stored value that disagrees with
    /// it and a result that changes from run to run.
    fn check_reference(&self) -> Result<(), Fault> {
        self.tests()?;
        let Some(reference) = reference(&self.bench, &self.function) else { return Ok(()) };
        let repeats = if self.function.published.is_none() { 4 } else { 1 };
        for _ in 0..repeats {
            let judged = self.callable(&reference, false).and_then(|it| it.run_cases(None));
            let Judgement { verdict, findings, .. } = in_sentences(judged.map(with_miss));
            if verdict != Verdict::Pass {
                let why = findings.join(" ");
                return Err(self
                    .bench
                    .problem
                    .fault(format!("its own solution gets `{verdict}`: {why}")));
            }
        }
        Ok(())
    }
}

impl Task for FunctionTask {
    fn fingerprint(&self) -> Fingerprint {
        self.bench.code_fingerprint()
    }

    fn conditions(&self, candidate: &Candidate) -> Conditions {
        let own = self.function.published.is_none().then(|| self.offered(candidate).ok());
        let language = own.flatten().map(|offered| offered.source.language);
        self.bench.conditions(Some(language.as_deref().unwrap_or(LANGUAGE)))
    }

    fn instruction(&self, language: &str) -> String {
        let wanted = self.bench.runner.languages().named(language);
        let language = self.languages().find(|&it| Some(it) == wanted);
        instruction(language.unwrap_or(LANGUAGE), &self.function.entry_point)
    }

    fn takes_code(&self) -> bool {
        true
    }

    fn judge(&self, candidate: &Candidate, only: Option<&str>) -> Result<Judgement, Stopped> {
        let offered = self.offered(candidate)?;
        self.tests()?;
        let callable = self.callable(&offered.source, offered.continues_prompt);
        let judged = callable.and_then(|it| Ok(it.shrunk(it.run_cases(only)?)));
        Ok(offered.sign(&self.bench, Ok(in_sentences(judged))))
    }

    fn check(&self) -> Vec<Fault> {
        let Bench { problem, workers, .. } = &*self.bench;
        let legal = |index: usize| (self.bench.check_input(&problem.cases[index]).err(), true);
        let faults: Vec<_> =
            workers.each(problem.cases.len(), legal).into_iter().flatten().collect();
        if faults.is_empty() { self.check_reference().err().into_iter().collect() } else { faults }
    }

    fn probe(&self, source: &Source) -> Option<Box<dyn Probe + '_>> {
        Some(Box::new(self.callable(source, false).ok()?))
    }

    fn fuzz(
        &self,
        entrants: &[Entrant<'_>],
        campaign: Campaign,
        budget: Budget,
    ) -> Result<Vec<Fuzzed>, Fault> {
        let bench = &*self.bench;
        bench.fuzz_each(
            entrants,
            |candidate| self.offered(candidate),
            |offered| self.callable(&offered.source, offered.continues_prompt),
            |callables| match bench.problem.tools.can_generate() {
                true => Ok(bench.fuzz_generated(callables, FOR_ARGUMENTS, campaign, budget)),
                false => self.explore(callables, campaign, budget),
            },
        )
    }
}

impl Callable<'_> {
    fn run_cases(&self, only: Option<&str>) -> Result<(Judgement, Option<Miss>), Stopped> {
        let (bench, published) = (&*self.task.bench, self.task.function.published.as_ref());
        let index = |id: &str| published.map_or(bench.problem.case_index(id), |it| it.index(id));
        let own_failure =
            |tests: &ScriptTests| tests.own_failure(&bench.runner).map_or(Ok(()), Err);
        match self.task.tests()? {
            Tests::Script(tests) => bench.workers.one(|| {
                let only = only.map(|_| bench.scope(only, 0, index)).transpose()?;
                let judged = tests.judge(&bench.runner, &self.solution, bench.problem.limits, only);
                // The tests can pass an answer by themselves. Blaming one takes tests that can be met.
                if !judged.as_ref().is_ok_and(|(judged, _)| judged.verdict == Verdict::Pass) {
                    own_failure(tests)?;
                }
                judged
            }),
            Tests::Table(table, original) => {
                original.iter().try_for_each(|tests| bench.workers.one(|| own_failure(tests)))?;
                table.judge(bench, &self.solution, bench.scope(only, table.len(), index)?)
            }
        }
    }

    /// Only a user's own cases can be shrunk from. The count of failed calls goes with their miss.
    fn shrunk(&self, (mut judgement, miss): (Judgement, Option<Miss>)) -> Judgement {
        let bench = &*self.task.bench;
        let miss = miss.map(|mut miss| {
            let case = bench.problem.case_index(&miss.failure.case);
            let input = case.and_then(|case| bench.oracle.input(&bench.problem.cases[case]).ok());
            let Some(input) = input else { return miss };
            miss.findings.append(&mut judgement.findings);
            bench.shrunk(self, FOR_ARGUMENTS, Miss { input, ..miss })
        });
        with_miss((judgement, miss))
    }
}

impl Probe for Callable<'_> {
    fn try_input(&self, input: Vec<u8>) -> Result<(Option<Miss>, Duration), Fault> {
        let bench = &*self.task.bench;
        let table = one_call(bench, &self.task.function, &input)?;
        table.record_once(&bench.runner, bench.problem.limits)?;
        let Judgement { verdict, failure, findings, .. } =
            in_sentences(table.judge(bench, &self.solution, 0..1).map(with_miss));
        if verdict == Verdict::Error {
            return Err(Fault::new(findings.join(" ")));
        }
        let miss = Miss { verdict, input, failure: failure.unwrap_or_default(), findings };
        let spent = self.solution.built.as_ref().map_or(Duration::ZERO, Harness::take_spent);
        Ok(((verdict != Verdict::Pass).then_some(miss), spent))
    }
}

/// The `repr` of what the reference returns for an argument list, on a line.
pub fn answer(bench: &Bench, function: &Function, input: &[u8]) -> Result<Vec<u8>, Fault> {
    let table = one_call(bench, function, input)?;
    let value = table.record_once(&bench.runner, Limits::default())?;
    Ok(format!("{}\n", show::in_full(&value)).into_bytes())
}

pub fn is_defined_in(function: &Function, reply: &str) -> bool {
    let sought = braces::Sought { name: &function.entry_point, language: None };
    reply.contains(&format!("def {}(", sought.name))
        || braces::signature_language(reply, sought).is_some()
}

fn instruction(language: &str, name: &str) -> String {
    format!(
        "Write the whole {} function `{name}`, with the imports that it needs, in one fenced code \
         block.",
        braces::title(language)
    )
}

fn not_taken<'a>(taken: impl IntoIterator<Item = &'a str>, language: &str) -> Judgement {
    let taken = braces::any_of(taken);
    Judgement::new(Verdict::CompileError)
        .finding(format!("The problem asks for a {taken} function, and this is {language}."))
}

fn reference(bench: &Bench, function: &Function) -> Option<Source> {
    match &function.published {
        Some(Published::Script(script)) => Some(Source::new(LANGUAGE, script.solution()?)),
        Some(Published::Inputs(inputs)) => Some(inputs.reference.clone()),
        _ => Some(bench.problem.tools.oracle_program()?.source.clone()),
    }
}

/// A table of one call that is not a case.
fn one_call(bench: &Bench, function: &Function, arguments: &[u8]) -> Result<CallTable, Fault> {
    let calls = Calls::Written(vec![Call::new("generated", arguments, None)]);
    let table = CallTable::new(bench, function, calls);
    match table.reference {
        Some(_) => Ok(table),
        None => {
            Err(Fault::new("the problem has no reference function").remedy("give it an `oracle`"))
        }
    }
}

fn in_sentences(judged: Result<Judgement, Stopped>) -> Judgement {
    let mut judgement = judged.unwrap_or_else(|stopped| *stopped.0);
    if judgement.verdict != Verdict::Error {
        judgement.findings.iter_mut().for_each(|finding| *finding = sentence(&*finding));
    }
    judgement
}

/// Whether the first line of code is indented, as in the body of a function.
fn is_body(python: &str) -> bool {
    let is_code = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    python.lines().find(is_code).is_some_and(|line| line.starts_with([' ', '\t']))
}
