//! A task is one thing that a model is asked. Each kind has a folder, and stands behind [`Task`].

mod assumed;
mod carried;
mod check;
mod claim;
mod code;
mod function;
mod model;
mod plan;
mod program;
mod question;
pub mod strength;
mod structure;
mod tally;
mod witness;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

pub use plan::Plan;

use self::question::Asked;
use crate::base::{
    Candidate, Conditions, Fault, Fingerprint, Fingerprinter, Judgement, Verdict, lock,
};
use crate::oracle::{Keep, Oracle};
use crate::reply::NoAnswer;
use crate::run::Workers;
use crate::run::program::{Runner, Source};
use crate::search::{Budget, Campaign, Fuzzed, Probe};
use crate::suite::{Code, Problem, Wanted};

pub trait Task: Send + Sync {
    /// Of all in the suite that bears on its verdicts.
    fn fingerprint(&self) -> Fingerprint;

    /// Of all that judging this answer may run.
    fn conditions(&self, candidate: &Candidate) -> Conditions;

    /// The form that an answer should take, where programs are wanted in `language`.
    fn instruction(&self, language: &str) -> String;

    /// Whether its answers are code, whose failing input can be shown without giving it away.
    fn takes_code(&self) -> bool;

    /// `only` narrows a task of many cases to one.
    fn judge(&self, candidate: &Candidate, only: Option<&str>) -> Result<Judgement, Stopped>;

    /// Everything that is wrong with the task itself.
    fn check(&self) -> Vec<Fault>;

    /// Looks for a small input on which each entrant differs from the oracle.
    fn fuzz(&self, _: &[Entrant<'_>], _: Campaign, _: Budget) -> Result<Vec<Fuzzed>, Fault> {
        Err(Fault::new("this kind of task cannot be fuzzed"))
    }

    /// A whole program or module, ready to be tried on inputs as a case would hold them.
    fn probe(&self, _: &Source) -> Option<Box<dyn Probe + '_>> {
        None
    }
}

/// Code to compare with the oracle.
#[derive(Clone, Copy)]
pub enum Entrant<'a> {
    Answer(&'a Candidate),
    /// A whole program or module.
    Code(&'a Source),
}

/// The judgement that ends the judging early: there is nothing to read or to run, or we are at fault.
pub struct Stopped(pub Box<Judgement>);

impl From<Judgement> for Stopped {
    fn from(judgement: Judgement) -> Self {
        Self(Box::new(judgement))
    }
}

impl From<Fault> for Stopped {
    fn from(fault: Fault) -> Self {
        Judgement::error(fault).into()
    }
}

impl From<NoAnswer> for Stopped {
    fn from(NoAnswer(why): NoAnswer) -> Self {
        Judgement::new(Verdict::NoAnswer).finding(why).into()
    }
}

/// What the tasks of every problem share.
#[derive(Clone)]
pub struct Means {
    pub runner: Arc<Runner>,
    pub workers: Arc<Workers>,
    /// For shrinking the input on which code fails.
    pub shrink: Budget,
    /// Code is run on no further case once it has failed one.
    pub first_failure: bool,
}

/// What the tasks of one problem share.
pub struct Bench {
    pub problem: Arc<Problem>,
    pub oracle: Oracle,
    runner: Arc<Runner>,
    workers: Arc<Workers>,
    shrink: Budget,
    first_failure: bool,
    fingerprint: OnceLock<Fingerprint>,
}

impl Bench {
    fn code_fingerprint(&self) -> Fingerprint {
        *self.fingerprint.get_or_init(|| self.problem.code_fingerprint())
    }

    /// The conditions of asking the problem's own programs, and of running code in `language` on
    /// its cases.
    fn conditions(&self, language: Option<&str>) -> Conditions {
        let languages = self.oracle.programs().map(|(language, _)| language);
        let mut conditions = self.runner.conditions(languages.chain(language));
        if !conditions.machine.is_empty() {
            let shrink = language.map(|_| format!("{:?}", self.shrink));
            let start = Fingerprinter::new("settings").optional(shrink);
            let all = self.oracle.programs().fold(start, |all, (_, tool)| all.field(tool));
            conditions.settings = Some(all.finish());
        }
        conditions
    }

    /// The right output for an input; for a function, the value that the reference returns.
    pub fn answer(&self, input: &[u8], keep: Keep) -> Result<Vec<u8>, Fault> {
        match self.problem.function() {
            Some(function) => function::answer(self, function, input),
            None => self.oracle.answer(input, keep),
        }
    }
}

/// One problem's tasks, each made when it is first needed.
pub struct Tasks {
    pub bench: Arc<Bench>,
    made: Mutex<HashMap<Plan, Arc<dyn Task>>>,
}

impl Tasks {
    pub fn new(problem: Arc<Problem>, means: Means) -> Self {
        let Means { runner, workers, shrink, first_failure } = means;
        let oracle = Oracle::new(Arc::clone(&problem), &runner);
        let fingerprint = OnceLock::new();
        let bench = Bench { problem, oracle, runner, workers, shrink, first_failure, fingerprint };
        Self { bench: Arc::new(bench), made: Mutex::default() }
    }

    pub fn get(&self, plan: Plan) -> Arc<dyn Task> {
        /// Roughly what a task takes, with its answer key.
        const WEIGHT: usize = 2048;

        let mut made = lock(&self.made);
        Arc::clone(made.entry(plan).or_insert_with(|| {
            self.bench.oracle.hold(WEIGHT);
            self.make(plan)
        }))
    }

    /// The one place that knows every kind of task.
    fn make(&self, plan: Plan) -> Arc<dyn Task> {
        let (bench, problem) = (Arc::clone(&self.bench), &self.bench.problem);
        match plan {
            Plan::Output(case) => Arc::new(program::Recorded { bench, case }),
            Plan::Question(index) => match problem.questions[index].wanted {
                Wanted::Value if !problem.questions[index].wants_json() => {
                    Arc::new(claim::ClaimTask::new(Asked::new(bench, index)))
                }
                Wanted::Value | Wanted::Json => {
                    Arc::new(structure::StructureTask::new(Asked::new(bench, index)))
                }
                Wanted::Witness(kind) => {
                    Arc::new(witness::WitnessTask(Asked::new(bench, index), kind))
                }
                Wanted::Model => Arc::new(model::ModelTask::new(Asked::new(bench, index))),
            },
            Plan::Code => match &problem.code {
                Code::Program | Code::Contest(_) => Arc::new(program::ProgramTask::new(bench)),
                Code::Function(function) => function::task(bench, Arc::clone(function)),
            },
        }
    }
}
