//! Problems that ask for a Python function: HumanEval, MBPP, their plus sets, and a user's own.
//!
//! A candidate's process is given arguments and gives back plain data. Expected values, the
//! reference and the tests stay outside it, so nothing that it does can forge a pass.

mod compare;
mod drivers;
mod evalplus;
mod process;
mod script;
mod show;
mod table;
mod tally;
mod wire;

use std::borrow::Cow;
use std::sync::OnceLock;

use self::compare::Rule;
use self::process::Solution;
use self::script::Script;
use self::table::{Inputs, Table};
use crate::base::text::sentence;
use crate::base::{Fault, Fingerprint, Fingerprinter, Judgement, Verdict, did_you_mean};
use crate::judge::Tolerance;
use crate::program::{Runner, Source};
use crate::sandbox::Limits;

pub struct Task {
    entry_point: String,
    /// The Python that a completion continues.
    prompt: String,
    tests: Tests,
}

enum Tests {
    Script(Script),
    /// With the tests that a published reference has to pass.
    Table(Table, Option<Script>),
}

/// One case of a user's own function problem.
#[derive(Clone, Debug)]
pub struct Call {
    pub id: String,
    /// The argument list as JSON or as a Python literal: `[[3, 1], 2]`.
    pub arguments: String,
    /// The value, likewise. Beside a reference it is checked against it.
    pub expected: Option<String>,
}

#[derive(Clone, Copy)]
pub enum Code<'a> {
    Completion(&'a str),
    Solution(&'a str),
}

/// The inputs of a task of HumanEval+ or MBPP+.
pub struct PlusInputs {
    /// The task's number, if it is one of MBPP's.
    pub mbpp: Option<u64>,
    /// A JSON array of argument lists, and its length.
    pub base: (String, usize),
    pub plus: (String, usize),
    pub atol: f64,
}

impl Task {
    /// A user's own problem: the function `entry_point`, with `reference` as its oracle.
    pub fn own(
        entry_point: &str,
        reference: Option<Source>,
        calls: Vec<Call>,
        tolerance: Tolerance,
    ) -> Self {
        let table =
            Table::new(entry_point, reference, Inputs::Written(calls), Rule::Within(tolerance));
        Self {
            entry_point: entry_point.into(),
            prompt: String::new(),
            tests: Tests::Table(table, None),
        }
    }

    /// A task like HumanEval's: `tests` define `check(candidate)`, and `canonical` ends `prompt`.
    pub fn with_check(entry_point: &str, prompt: &str, canonical: &str, tests: String) -> Self {
        let script = Script {
            prompt: prompt.into(),
            reference: [prompt, canonical].concat(),
            tests,
            functions: vec![entry_point.into()],
            has_check: true,
            recording: OnceLock::new(),
        };
        Self {
            entry_point: entry_point.into(),
            prompt: prompt.into(),
            tests: Tests::Script(script),
        }
    }

    /// A task like MBPP's: `tests` are assertions that call `functions`, the entry point first.
    pub fn with_assertions(
        functions: Vec<String>,
        imports: String,
        reference: &str,
        tests: String,
    ) -> Self {
        let entry_point = functions.first().cloned().unwrap_or_default();
        let script = Script {
            prompt: String::new(),
            reference: [&imports, reference].concat(),
            tests: [&imports[..], &tests].concat(),
            functions,
            has_check: false,
            recording: OnceLock::new(),
        };
        Self { entry_point, prompt: imports, tests: Tests::Script(script) }
    }

    /// A task of HumanEval+ or MBPP+, whose oracle is `prompt` followed by `canonical`.
    /// `original` is the task that it extends, whose tests that oracle has to pass.
    pub fn plus(
        entry_point: &str,
        prompt: &str,
        canonical: &str,
        inputs: PlusInputs,
        original: Option<Self>,
    ) -> Self {
        let original = original.and_then(|task| match task.tests {
            Tests::Script(script) => Some(script),
            Tests::Table(..) => None,
        });
        let PlusInputs { mbpp, base, plus, atol } = inputs;
        let (counts, shapes) = ([base.1, plus.1], evalplus::shapes(mbpp));
        let table = Table::new(
            entry_point,
            Some(Source::new("python", [prompt, canonical].concat())),
            Inputs::Published { base: base.0, plus: plus.0, counts, shapes },
            evalplus::rule(mbpp, entry_point, atol),
        );
        Self {
            entry_point: entry_point.into(),
            prompt: prompt.into(),
            tests: Tests::Table(table, original),
        }
    }

    pub fn entry_point(&self) -> &str {
        &self.entry_point
    }

    /// Changes whenever a verdict could.
    pub fn fingerprint(&self) -> Fingerprint {
        let tests = match &self.tests {
            Tests::Script(script) => script.fingerprint(),
            Tests::Table(table, _) => table.fingerprint(),
        };
        Fingerprinter::new("function task").field(&self.prompt).field(tests).finish()
    }

    /// The ids of its cases. How many calls Python tests make is known only once they have run,
    /// so for them this is just the first.
    pub fn case_ids(&self) -> Vec<String> {
        match &self.tests {
            Tests::Script(_) => vec![script::case_id(0)],
            Tests::Table(table, _) => (0..table.len()).map(|index| table.case_id(index)).collect(),
        }
    }

    /// Whether `id` may be given to `judge`.
    pub fn has_case(&self, id: &str) -> bool {
        self.case_index(id).is_some()
    }

    fn case_index(&self, id: &str) -> Option<usize> {
        match &self.tests {
            Tests::Script(_) => script::case_index(id),
            Tests::Table(table, _) => (0..table.len()).find(|&index| table.case_id(index) == id),
        }
    }

    /// The task's own solution, which must pass.
    pub fn reference(&self) -> Option<String> {
        match &self.tests {
            Tests::Script(script) => script.has_solution().then(|| script.reference.clone()),
            Tests::Table(table, _) => table.reference.as_ref().map(|source| source.text.clone()),
        }
    }

    /// What runs first, and what runs then.
    fn assemble<'a>(&'a self, code: Code<'a>) -> (&'a str, Cow<'a, str>) {
        match code {
            Code::Solution(text) if !is_body(text) => (&self.prompt, text.into()),
            Code::Solution(text) | Code::Completion(text) => {
                ("", [&self.prompt, text].concat().into())
            }
        }
    }

    /// Runs every case, or `only` one. Fills in all but `partial` and `isolation`.
    pub fn judge(
        &self,
        runner: &Runner,
        code: Code<'_>,
        limits: Limits,
        only: Option<&str>,
    ) -> Judgement {
        let index = only.and_then(|id| self.case_index(id));
        if let (Some(id), None) = (only, index) {
            let remedy = did_you_mean(id, self.case_ids().iter().map(String::as_str));
            return Judgement::error(Fault::new(format!("there is no case `{id}`")).remedy(remedy));
        }
        let (prompt, source) = self.assemble(code);
        let solution = Solution { prompt, source: &source, entry_point: &self.entry_point };
        let judged = match &self.tests {
            // The tests can pass an answer by themselves. Blaming one takes tests that can be met.
            Tests::Script(script) => {
                script.judge(runner, solution, limits, index).and_then(|judged| {
                    match judged.verdict {
                        Verdict::Pass => Ok(judged),
                        _ => script.own_failure(runner).map_or(Ok(judged), Err),
                    }
                })
            }
            Tests::Table(table, _) if table.len() == 0 => {
                Err(Fault::new("the problem has no cases"))
            }
            Tests::Table(table, original) => {
                let scope = index.map_or(0..table.len(), |i| i..i + 1);
                // Where any order is right, the original tests may still hold one.
                let original =
                    original.as_ref().filter(|_| !matches!(table.rule, Rule::SameMembers));
                let failure = original.and_then(|tests| tests.own_failure(runner));
                failure.map_or_else(|| table.judge(runner, solution, limits, scope), Err)
            }
        };
        in_sentences(judged)
    }

    /// A table of one call that is not a case.
    fn trial_of(&self, arguments: &str) -> Result<Table, Fault> {
        let (reference, rule) = match &self.tests {
            Tests::Table(table, _) => (table.reference.clone(), table.rule),
            Tests::Script(_) => (
                self.reference().map(|text| Source::new("python", text)),
                evalplus::rule(None, &self.entry_point, 0.0),
            ),
        };
        let reference = reference.ok_or_else(|| {
            Fault::new("the problem has no reference function").remedy("give it an `oracle`")
        })?;
        let call = Call { id: "generated".into(), arguments: arguments.into(), expected: None };
        Ok(Table::new(&self.entry_point, Some(reference), Inputs::Written(vec![call]), rule))
    }

    /// Judges on one argument list that is not a case, for fuzzing and shrinking.
    pub fn judge_arguments(
        &self,
        runner: &Runner,
        code: Code<'_>,
        limits: Limits,
        arguments: &str,
    ) -> Judgement {
        let (prompt, source) = self.assemble(code);
        let solution = Solution { prompt, source: &source, entry_point: &self.entry_point };
        let judged = self.trial_of(arguments).and_then(|table| {
            table.record_once(runner, limits)?;
            table.judge(runner, solution, limits, 0..1)
        });
        in_sentences(judged)
    }

    /// The `repr` of what the reference returns for an argument list.
    pub fn answer(&self, runner: &Runner, arguments: &str) -> Result<String, Fault> {
        Ok(show::in_full(&self.trial_of(arguments)?.record_once(runner, Limits::default())?))
    }
}

fn in_sentences(judged: Result<Judgement, Fault>) -> Judgement {
    judged.map_or_else(Judgement::error, |mut judgement| {
        judgement.findings.iter_mut().for_each(|finding| *finding = sentence(&*finding));
        judgement
    })
}

/// Whether the first line of code is indented, as in the body of a function.
fn is_body(python: &str) -> bool {
    let is_code = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    python.lines().find(is_code).is_some_and(|line| line.starts_with([' ', '\t']))
}
