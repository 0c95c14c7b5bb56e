//! Takes candidates to trials: identity, judging in parallel, and results in input order.

mod conditions;
mod identity;
mod pipeline;
mod sources;
mod tally;
mod trial;
mod workers;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use identity::Identities;
pub use identity::first_key;
pub use pipeline::{Event, Item, Job, Shard};
pub use trial::{Standing, Trial};
pub use workers::Workers;

use crate::base::{Conditions, Fault, Fingerprint, Fingerprinter, Judgement};
use crate::candidate::{Answer, Candidate, Flags, Surroundings};
use crate::judge::{CUT_OFF, Judge, Plan};
use crate::ledger::Recorder;
use crate::program::{Languages, Runner};
use crate::search::Budget;
use crate::suite::{Problem, Suite};

#[derive(Clone, Debug)]
pub struct Settings {
    /// The default is one for each core.
    pub jobs: Option<usize>,
    pub sandboxed: bool,
    /// The user's changes to the language table.
    pub languages: Option<PathBuf>,
    /// Our names for a question table's columns, each with the file's.
    pub columns: Vec<(String, String)>,
    pub shrink: Budget,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            jobs: None,
            sandboxed: true,
            languages: None,
            columns: Vec::new(),
            shrink: Budget::GRADE,
        }
    }
}

/// A suite with the means to run programs. Shared by all threads.
pub struct Engine {
    pub suite: Suite,
    pub runner: Runner,
    workers: Workers,
    shrink: Budget,
    /// The text of the user's language file: another compiler flag can change a verdict.
    own_languages: Option<String>,
}

/// A candidate that has been matched with a task of the suite.
pub struct Placed<'a> {
    pub candidate: Candidate,
    pub problem: &'a Problem,
    pub plan: Plan<'a>,
}

impl Engine {
    pub fn open(cases: &Path, settings: &Settings) -> Result<Self, Fault> {
        let languages = Languages::load(settings.languages.as_deref())?;
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let suite = Suite::load(cases, &languages, &settings.columns)?;
        let runner = Runner::new(languages, settings.sandboxed);
        // A problem's file stands for its folder, which holds the expected answers.
        let folder = suite.problems().first().and_then(|problem| problem.folder.as_deref());
        runner.hide(folder.filter(|_| cases.is_file()).unwrap_or(cases));
        Ok(Self {
            suite,
            runner,
            workers: Workers::new(settings.jobs.unwrap_or_else(cores))?,
            shrink: settings.shrink,
            own_languages: settings
                .languages
                .as_deref()
                .map(crate::input::read_text)
                .transpose()?,
        })
    }

    pub fn surroundings<'a>(&'a self, flags: &'a Flags) -> Surroundings<'a> {
        Surroundings { suite: &self.suite, languages: self.runner.languages(), flags }
    }

    pub fn judge_of<'a>(&'a self, problem: &'a Problem) -> Judge<'a> {
        Judge {
            problem,
            runner: &self.runner,
            workers: &self.workers,
            shrink: self.shrink,
            limits: problem.limits,
        }
    }

    /// `narrow` is the `--case` flag. `None`: the candidate is not one that the flag picks.
    pub fn place<'a>(
        &'a self,
        candidate: &Candidate,
        narrow: Option<&'a str>,
    ) -> Result<Option<(&'a Problem, Plan<'a>)>, Fault> {
        let problem = self.suite.find(&candidate.problem)?;
        let of_another_problem = |id: &str| {
            !problem.has_case(id) && self.suite.problems().iter().any(|other| other.has_case(id))
        };
        if narrow.is_some_and(|id| {
            candidate.case.as_ref().is_none_or(|own| own == id) && of_another_problem(id)
        }) {
            return Ok(None);
        }
        let plan = Plan::of(problem, candidate, narrow, self.runner.languages())?;
        Ok(plan.map(|plan| (problem, plan)))
    }

    /// Judges an answer, unless the recorder knows its judgement under this suite and these conditions.
    pub fn trial(
        &self,
        placed: Placed<'_>,
        key: Fingerprint,
        position: u64,
        recorder: Option<&Recorder>,
    ) -> Trial {
        let Placed { mut candidate, problem, plan } = placed;
        let mut suite = plan.fingerprint(problem);
        if let (Plan::Program { .. }, Some(table)) = (plan, &self.own_languages) {
            suite = Fingerprinter::new("with languages").field(suite).field(table).finish();
        }
        // Being cut off is no part of an answer's identity, and can change how it is read.
        let read_alike = |known: &Judgement| {
            known.findings.iter().any(|finding| finding == CUT_OFF)
                == candidate.generation.was_cut_off()
        };
        let decide = || {
            let conditions = self.conditions(problem, plan, &candidate);
            let known = recorder.and_then(|recorder| recorder.known(key, suite, &conditions));
            match known.filter(read_alike) {
                Some(known) => (known, conditions, Standing::Known),
                None => {
                    (self.judge_of(problem).judge(&candidate, plan), conditions, Standing::Judged)
                }
            }
        };
        // A bug of ours on one answer must not cost the others their trials.
        let (judgement, conditions, standing) = catch_unwind(AssertUnwindSafe(decide))
            .unwrap_or_else(|_| {
                let error = Judgement::error("refgrade failed on this answer; please report it.");
                (error, Conditions::of_this_build(), Standing::Judged)
            });
        let task = plan.task().map(String::from);
        // Stored with the answer, so that regrading finds the same task whatever chose it now.
        candidate.case = task.clone().or(candidate.case);
        let (problem, benchmark) = (problem.id.clone(), problem.benchmark.clone());
        Trial {
            key,
            position,
            candidate,
            problem,
            benchmark,
            task,
            suite,
            conditions,
            judgement,
            standing,
        }
    }
}

impl Trial {
    /// The `error` that stands for bad input, with as much of its candidate as could be read.
    pub fn unplaced(position: u64, candidate: Option<Candidate>, mut fault: Fault) -> Self {
        let candidate = candidate.unwrap_or_else(|| {
            Candidate::new(
                fault.place().unwrap_or_default(),
                "",
                Answer::Unavailable(fault.cause.clone()),
            )
        });
        if fault.file.is_none() && !candidate.origin.is_empty() {
            fault.file = Some(candidate.origin.clone());
        }
        Self {
            key: Fingerprint::default(),
            position,
            problem: candidate.problem.clone(),
            benchmark: String::new(),
            task: candidate.case.clone(),
            candidate,
            suite: Fingerprint::default(),
            conditions: Conditions::default(),
            judgement: Judgement::error(fault),
            standing: Standing::Unplaced,
        }
    }
}
