//! Calls a function in a language with braces.
//!
//! The answer is built into one program with its language's driver. That program holds arguments or
//! is given them, and sends back plain data; no expected value is in its source or its process.

mod assemble;
mod exchange;
mod go;
mod recipe;

use std::sync::Mutex;
use std::time::Duration;

pub use exchange::{Returned, marshalled};

use self::exchange::Report;
use self::recipe::Recipe;
use super::process::{CallJob, Mishap, Reported, Transcript, undefined};
use super::show;
use super::wire::Datum;
use crate::base::text::clip;
use crate::base::{Fault, Verdict, lock};
use crate::reply::code::braces::{Sought, Syntax};
use crate::run::program::{BuildError, Invocation, Program, Runner, Source, abnormal};
use crate::run::sandbox::Limits;
use crate::suite::assertions::Check;
use crate::task::Stopped;
use crate::task::code::not_built;

/// The file that a driver writes, so that what the answer prints is no matter.
const REPORTS: &str = "refgrade.reports";

pub struct Blueprint<'a> {
    pub answer: &'a Source,
    /// Stop tokens may have taken its closing braces, even if it repeats the prompt.
    pub is_completion: bool,
    pub sought: Sought<'a>,
    /// What the answer may continue, and take imports and helpers from.
    pub prompt: &'a str,
    pub assumed: &'a str,
    pub libraries: &'a [&'a str],
    pub calling: Calling<'a>,
}

/// The calls that a program can make.
#[derive(Clone, Copy)]
pub enum Calling<'a> {
    /// One, on any arguments that it is given.
    Given,
    /// The same, of a benchmark's function. A reference is built to stop where its behaviour is
    /// undefined, so that no answer is held to that.
    Grown { is_reference: bool },
    /// Each of these, on the arguments as they are written.
    Written(&'a [Check]),
    /// One, which runs these tests and then returns its first argument.
    Shared(&'a str),
}

pub struct Harness {
    program: Program,
    source: String,
    /// An assertion that fails is a test's.
    holds_tests: bool,
    spent: Mutex<Duration>,
}

/// A body that builds after any prompt in the language.
pub fn stub(language: &str) -> Result<&'static str, Fault> {
    Ok(&Recipe::of(language)?.stub)
}

impl Harness {
    pub fn build(runner: &Runner, blueprint: &Blueprint<'_>) -> Result<Self, Stopped> {
        let Source { language, text, .. } = blueprint.answer;
        let recipe = Recipe::of(language)?;
        let syntax = Syntax::of(language).ok_or_else(|| fault!("{language} has no syntax"))?;
        let answer = assemble::assemble(blueprint, &recipe.prepared(text), syntax)
            .map_err(|defined| undefined(blueprint.sought.name, &defined))?;
        let source = recipe.source(blueprint, answer);
        // A benchmark's own grader does not optimise, and in Rust an overflow then panics.
        let built = match blueprint.calling {
            Calling::Given => runner.build(&source),
            _ => runner.build_for_tests(&source),
        };
        let program = built.map_err(|error| {
            let BuildError::Rejected(said) = &error else { return not_built(&source, error) };
            let Some(library) = recipe.lacking(blueprint.libraries, said) else {
                return not_built(&source, error);
            };
            let cause = fault!("the code needs `{library}`, which the benchmark's own grader has");
            cause.remedy(format!("add it to the `build` of {language} in languages.yaml")).into()
        })?;
        let holds_tests = matches!(blueprint.calling, Calling::Shared(_));
        Ok(Self { program, source: source.text, holds_tests, spent: Mutex::default() })
    }

    /// For a problem's own function, whose name may be spelled in the language's style.
    pub fn for_any_arguments(
        runner: &Runner,
        answer: &Source,
        name: &str,
    ) -> Result<Self, Stopped> {
        let (sought, calling) = (Sought { name, language: None }, Calling::Given);
        let (is_completion, prompt, assumed, libraries) = Default::default();
        Self::build(
            runner,
            &Blueprint { answer, is_completion, sought, prompt, assumed, libraries, calling },
        )
    }

    /// Makes calls in one fresh process, each by its number and with its arguments. Says what each
    /// did, up to and including the one that ended the process.
    pub fn call(
        &self,
        runner: &Runner,
        calls: &[(usize, &Datum<'_>)],
        limits: Limits,
    ) -> Result<Vec<Result<Returned, Mishap>>, Fault> {
        let mut request = String::from("[;");
        for (index, arguments) in calls {
            request += &format!("[;i{index};");
            exchange::write(arguments, &mut request).ok_or_else(|| {
                fault!("only Python can take the arguments {}", show::value(arguments))
            })?;
            request += "];";
        }
        request += "];";
        let (stdin, collect) = (request.as_bytes(), &[REPORTS][..]);
        let call = Invocation { stdin, collect, ..Invocation::default() };
        let run = runner.run(&self.program, call, limits)?;
        *lock(&self.spent) += run.cpu;
        let (mut outcomes, mut ended) = (Vec::new(), false);
        let written = run.collected.first().map_or(&[][..], |(_, bytes)| bytes);
        for report in exchange::reports(written).take(calls.len() + 1) {
            match report {
                Report::Value(returned) => outcomes.push(Ok(returned)),
                Report::Raised { name, message, line } => {
                    outcomes.push(Err(self.raised(&name, &message, line)));
                }
                Report::End => ended = outcomes.len() == calls.len(),
            }
        }
        outcomes.truncate(calls.len());
        let early = (Verdict::Crash, "ended the process instead of returning".into());
        if let Some((verdict, what)) = abnormal(&run, limits).or((!ended).then_some(early)) {
            // A process that ends badly after its last value is not believed on that one.
            if outcomes.len() == calls.len() {
                outcomes.pop_if(|last| last.is_ok());
            }
            outcomes.push(Err(Mishap { verdict, what }));
            outcomes.truncate(calls.len());
        }
        Ok(outcomes)
    }

    /// As a Python process would have done the job, up to the first call that gives no value.
    pub fn perform(&self, runner: &Runner, job: &CallJob<'_>) -> Result<Transcript, Fault> {
        let calls: Vec<_> = job.calls.iter().map(|call| Datum::read(call)).collect();
        let calls: Vec<_> = calls.iter().map(|call| (0, call.at(1))).collect();
        let seconds = job.total.min(job.allowances.iter().sum());
        let time = Duration::try_from_secs_f64(seconds).unwrap_or(job.limits.time);
        let mut transcript = Transcript { bytes: Vec::new(), cut_short: None, cpu: 0.0 };
        for outcome in self.call(runner, &calls, Limits { time, ..job.limits })? {
            match outcome.map(|returned| marshalled(&returned.value)) {
                Ok(ref payload) => Reported { kind: b'v', payload }.write(&mut transcript.bytes),
                Err(mishap) => return Ok(Transcript { cut_short: Some(mishap), ..transcript }),
            }
        }
        Ok(transcript)
    }

    /// The CPU time of its runs since this was last asked.
    pub fn take_spent(&self) -> Duration {
        std::mem::take(&mut lock(&self.spent))
    }

    fn raised(&self, name: &str, message: &str, line: usize) -> Mishap {
        let (verdict, mut what) = match name {
            "AssertionError" if self.holds_tests => (Verdict::Wrong, "failed an assertion".into()),
            "OutOfMemoryError" | "std::bad_alloc" => (Verdict::Memory, format!("raised {name}")),
            _ => (Verdict::Crash, format!("raised {}", clip(name, 80))),
        };
        // Rust's own message for `assert!` only repeats the line.
        if !message.is_empty() && !message.starts_with("assertion failed") {
            what += &format!(
                ": {}",
                clip(&message.split_whitespace().collect::<Vec<_>>().join(" "), 300)
            );
        }
        let line = line.checked_sub(1).and_then(|line| self.source.lines().nth(line));
        let line = line.map(|line| line.trim().replace("REFGRADE_ASSERT", "assert"));
        if let Some(line) = line.filter(|it| !it.contains("refgrade") && !it.contains("exactly(")) {
            what += &format!(", at `{}`", clip(&line, 200));
        }
        Mishap { verdict, what }
    }
}
