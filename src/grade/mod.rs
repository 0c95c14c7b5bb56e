//! Takes candidates to trials: identity, judging in parallel, and results in input order. It emits
//! events, and prints nothing.

pub mod cluster;
mod identity;
mod pipeline;
mod sources;
mod stream;
mod twins;
mod window;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;

pub use identity::first_key;
pub use pipeline::{Counted, Event, Item, Order, Shard};
pub use stream::Listener;

use crate::base::{
    Answer, Candidate, Conditions, Fault, Fingerprint, Fingerprinter, Generation, Judgement,
    Review, Shelf, Standing, Trial, Verdict,
};
use crate::candidate::{Flags, Surroundings};
use crate::input::{self, MIB};
use crate::oracle;
use crate::run::Workers;
use crate::run::program::{Languages, Runner};
use crate::search::Budget;
use crate::suite::{Loader, Overrides, Problem, Suite, Window};
use crate::task::{Means, Plan, Task, Tasks};

const BUG: &str = "refgrade failed on this answer; please report it.";

type Stop = fn(&Generation) -> bool;

/// The ways in which a provider stops a reply, each with the finding that such a reply gets.
const STOPS: [(Stop, &str); 2] = [
    (Generation::was_cut_off, "The reply was cut off by the token limit."),
    (Generation::was_blocked, "The provider's content filter stopped the reply."),
];

#[derive(Clone, Debug)]
pub struct Settings {
    /// The default is one for each core.
    pub jobs: Option<usize>,
    pub sandboxed: bool,
    /// The user's changes to the language table.
    pub languages: Option<PathBuf>,
    /// Our names for a question table's columns, each with the file's.
    pub columns: Vec<(String, String)>,
    /// The contest dates that problems must lie within.
    pub window: Window,
    pub shrink: Budget,
    /// A problem's own programs are run again, whatever the cache holds of them.
    pub afresh: bool,
    /// An inferred reading, or a model that could not be checked, is no answer.
    pub strict: bool,
    /// Code is run on no further case once it has failed one. Such trials must not be recorded.
    pub first_failure: bool,
    /// For records' own tasks. Such trials must not be recorded either.
    pub limits: Overrides,
    /// The engine is for [`Engine::serve`], which itself bounds how many programs run.
    pub streamed: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            jobs: None,
            sandboxed: true,
            languages: None,
            columns: Vec::new(),
            window: Window::default(),
            shrink: Budget::GRADE,
            afresh: false,
            strict: false,
            first_failure: false,
            limits: Overrides::default(),
            streamed: false,
        }
    }
}

/// Where trials are kept from run to run.
pub trait Memory: Sync {
    /// This answer's judgement under this suite and these conditions, unless it is an `error`.
    fn known(
        &self,
        key: Fingerprint,
        suite: Fingerprint,
        conditions: &Conditions,
    ) -> Option<Judgement>;

    /// A person's ruling on this answer, which got the verdict `computed`.
    fn review(&self, key: Fingerprint, benchmark: &str, computed: Verdict) -> Option<Review>;

    /// The other names under which answers count for this model.
    fn former_names(&self, model: &str) -> &[String];

    /// Where the answer with this key was read, if it is known.
    fn origin(&self, key: Fingerprint) -> Option<String>;

    fn record(&self, trial: Arc<Trial>) -> Result<(), Fault>;
}

/// A suite with the means to run programs. Shared by all threads.
pub struct Engine {
    pub suite: Suite,
    pub runner: Arc<Runner>,
    pub strict: bool,
    means: Means,
    /// Of the problems that were answered lately.
    tasks: Shelf<Tasks, { 48 * MIB }>,
    /// The text of the user's language file: another compiler flag can change a verdict.
    own_languages: Option<String>,
}

/// The task of the suite that a candidate answers.
struct Placed<'a> {
    problem: Arc<Problem>,
    plan: Plan,
    /// The one case that code is to run on.
    only: Option<&'a str>,
}

impl Engine {
    /// Without `cases`, each record must bring its task.
    pub fn open(cases: &[PathBuf], settings: &Settings) -> Result<Self, Fault> {
        let languages = Languages::load(settings.languages.as_deref())?;
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let (builtins, columns) = (&oracle::offers(), &settings.columns);
        let loader = Loader { languages: &languages, builtins, columns };
        let mut suite =
            if cases.is_empty() { loader.without_cases() } else { loader.load(cases)? };
        suite.own_limits = settings.limits;
        let suite = suite.within(&settings.window)?;
        let mut runner = Runner::new(languages, settings.sandboxed);
        runner.afresh = settings.afresh;
        // A problem's file stands for its folder, which holds the expected answers.
        let folders = suite.folders().filter_map(|problem| problem.folder.as_deref());
        let folders = folders.filter(|_| cases.iter().any(|path| path.is_file()));
        cases.iter().map(PathBuf::as_path).chain(folders).for_each(|path| runner.hide(path));
        let runner = Arc::new(runner);
        let jobs = settings.jobs.unwrap_or_else(cores);
        let workers = Arc::new(if settings.streamed {
            Workers::of_callers(jobs)
        } else {
            Workers::new(jobs)?
        });
        let Settings { shrink, first_failure, .. } = *settings;
        Ok(Self {
            suite,
            means: Means { runner: Arc::clone(&runner), workers, shrink, first_failure },
            runner,
            strict: settings.strict,
            tasks: Shelf::default(),
            own_languages: settings.languages.as_deref().map(input::read_text).transpose()?,
        })
    }

    pub fn jobs(&self) -> usize {
        self.means.workers.jobs()
    }

    pub fn surroundings<'a>(&'a self, flags: &'a Flags) -> Surroundings<'a> {
        Surroundings { suite: &self.suite, languages: self.runner.languages(), flags }
    }

    /// Lends a problem's tasks, and then keeps them for as long as there is room.
    pub fn with_tasks<T>(&self, problem: &Arc<Problem>, work: impl FnOnce(&Tasks) -> T) -> T {
        let tasks = self.tasks.get(&problem.id).unwrap_or_else(|| {
            let tasks = Tasks::new(Arc::clone(problem), self.means.clone());
            self.tasks.put(&problem.id, Arc::new(tasks), 0)
        });
        let done = work(&tasks);
        self.tasks.put(&problem.id, Arc::clone(&tasks), tasks.bench.oracle.held());
        done
    }

    /// Grades one answer by itself, as if it had no twin. It does not record the trial.
    pub fn grade(
        &self,
        read: Result<Candidate, Fault>,
        position: u64,
        memory: Option<&dyn Memory>,
    ) -> Trial {
        match self.place_alone(read, position) {
            Ok((candidate, placed)) => self.trial_alone(candidate, &placed, position, memory),
            Err(unplaced) => *unplaced,
        }
    }

    fn place_alone(
        &self,
        read: Result<Candidate, Fault>,
        position: u64,
    ) -> Result<(Candidate, Placed<'static>), Box<Trial>> {
        let candidate = read.map_err(|fault| Trial::unplaced(position, None, fault))?;
        let placed = self.suite.of(&candidate).and_then(|problem| {
            self.place(problem, &candidate, None)?.ok_or_else(|| Fault::new("it answers no task"))
        });
        match placed {
            Ok(placed) => Ok((candidate, placed)),
            Err(fault) => Err(Trial::unplaced(position, Some(candidate), fault).into()),
        }
    }

    fn trial_alone(
        &self,
        candidate: Candidate,
        placed: &Placed<'_>,
        position: u64,
        memory: Option<&dyn Memory>,
    ) -> Trial {
        let key = first_key(&placed.problem.id, placed.plan.case(&placed.problem), &candidate);
        self.trial(candidate, placed, key, position, memory)
    }

    /// `narrow` is the `--case` flag. `None`: the candidate is not one that the flag picks.
    fn place<'a>(
        &self,
        problem: Arc<Problem>,
        candidate: &Candidate,
        narrow: Option<&'a str>,
    ) -> Result<Option<Placed<'a>>, Fault> {
        let plan = Plan::of(&problem, candidate, narrow, self.runner.languages())?;
        let is_a_case = |id: &&str| *id != Problem::PROGRAM || problem.has_case(id);
        let only = narrow.filter(is_a_case).filter(|_| plan == Some(Plan::Code));
        Ok(plan.map(|plan| Placed { problem, plan, only }))
    }

    /// Judges an answer, unless its judgement under this suite and these conditions is known.
    fn trial(
        &self,
        mut candidate: Candidate,
        Placed { problem, plan, only }: &Placed<'_>,
        key: Fingerprint,
        position: u64,
        memory: Option<&dyn Memory>,
    ) -> Trial {
        let mut suite = Fingerprint::default();
        let decide = |tasks: &Tasks| {
            let task = tasks.get(*plan);
            suite = self.narrowed(task.fingerprint(), *plan, *only);
            let mut conditions = task.conditions(&candidate);
            if self.strict {
                let strict = Fingerprinter::new("strict").optional(conditions.settings);
                conditions.settings = Some(strict.finish());
            }
            // Being stopped is no part of an answer's identity, and can change how it is read.
            let read_alike = |known: &Judgement| {
                let says = |finding: &str| known.findings.iter().any(|said| said == finding);
                STOPS.iter().all(|(was, finding)| says(finding) == was(&candidate.generation))
            };
            match memory.and_then(|memory| memory.known(key, suite, &conditions)).filter(read_alike)
            {
                Some(known) => (known, conditions, Standing::Known),
                None => {
                    (judge(&*task, &candidate, *only, self.strict), conditions, Standing::Judged)
                }
            }
        };
        // A bug of ours on one answer must not cost the others their trials.
        let decided = catch_unwind(AssertUnwindSafe(|| self.with_tasks(problem, decide)));
        let (judgement, conditions, standing) = decided.unwrap_or_else(|_| {
            let error = Judgement::error(BUG);
            (error, Conditions::of_this_build(), Standing::Judged)
        });
        let task = plan.case(problem).map(String::from);
        // Stored with the answer, so that regrading finds the same task whatever chose it now.
        candidate.case = task.clone().or(candidate.case);
        let about = plan.about(problem);
        let (problem, benchmark) = (problem.id.clone(), problem.benchmark.clone());
        let review = memory.and_then(|memory| memory.review(key, &benchmark, judgement.verdict));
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
            about,
            review,
        }
    }

    /// A task's fingerprint, with what this run changes about it.
    fn narrowed(&self, mut suite: Fingerprint, plan: Plan, only: Option<&str>) -> Fingerprint {
        if let Some(id) = only {
            suite = Fingerprinter::new("narrowed").field(suite).field(id).finish();
        }
        if let (Plan::Code, Some(table)) = (plan, &self.own_languages) {
            suite = Fingerprinter::new("with languages").field(suite).field(table).finish();
        }
        suite
    }
}

fn judge(task: &dyn Task, candidate: &Candidate, only: Option<&str>, strict: bool) -> Judgement {
    if let Answer::Unavailable(why) = &candidate.answer {
        return Judgement::error(format!("No answer came from the model: {why}"));
    }
    let mut judgement = task.judge(candidate, only).unwrap_or_else(|stopped| *stopped.0);
    if strict {
        judgement = judgement.strictly();
    }
    judgement.partial = only.is_some();
    let stops = STOPS.iter().filter(|(was, _)| was(&candidate.generation));
    judgement.findings.extend(stops.map(|(_, finding)| finding.to_string()));
    judgement
}
