//! What the ledger says over time: every attempt, grouped by problem, task and model.

pub mod compare;
pub mod dossier;
mod grouping;
pub mod jsonl;
pub mod leaderboard;
pub mod listing;
mod preview;
pub mod regrade;
mod slices;
mod summary;
pub mod text;

use std::collections::{BTreeMap, HashMap};

use jiff::civil::Date;
pub use summary::{Milestone, Status, Summary, Totals};

use crate::base::text::natural;
use crate::base::{Conditions, Drift, Fault, Verdict};
use crate::results::ledger::{Brief, Facts, Filter, Ledger};
use crate::results::report::Reviewed;

pub struct History {
    /// Has the texts of the trials.
    ledger: Ledger,
    /// The label that they were filtered by.
    pub label: Option<String>,
    /// In alphabetical order. Everything else names a model by its index here.
    pub models: Vec<String>,
    pub problems: Vec<ProblemLog>,
}

/// A problem in one benchmark: HumanEval/0 has one history in HumanEval and another in HumanEval+.
pub struct ProblemLog {
    pub id: String,
    pub benchmark: String,
    pub tasks: Vec<TaskLog>,
}

pub struct TaskLog {
    /// A case's id, or `None` for the problem's program.
    pub name: Option<String>,
    /// In the order of the models.
    pub series: Vec<Series>,
    /// Over all models.
    pub summary: Summary,
}

/// One model's attempts at one task.
pub struct Series {
    pub model: usize,
    /// By date.
    pub attempts: Vec<Attempt>,
    pub summary: Summary,
}

/// The numbers are those of `Facts`. There may be millions of these.
#[derive(Clone, Copy, Debug)]
pub struct Attempt {
    pub date: Date,
    pub undated: bool,
    graded: i64,
    position: u32,
    pub trial: u32,
    pub suite: u32,
    pub round: u16,
    pub verdict: Verdict,
    pub reviewed: bool,
    pub partial: bool,
    flipped: bool,
    cited: bool,
}

/// Orders attempts: by date, then by run, then by place in the run's input.
pub type When = (Date, i64, u32);

impl Attempt {
    fn of(facts: &Facts) -> Self {
        let &Facts { date, graded, position, trial, suite, round, verdict, .. } = facts;
        let &Facts { undated, reviewed, partial, flipped, cited, .. } = facts;
        Self {
            date,
            undated,
            graded,
            position,
            trial,
            suite,
            round,
            verdict,
            reviewed,
            partial,
            flipped,
            cited,
        }
    }

    pub fn when(&self) -> When {
        (self.date, self.graded, self.position)
    }

    /// Whether it bears on rates and statuses: a first attempt, run in full, and really judged.
    pub fn counts(&self) -> bool {
        self.round == 0 && !self.partial && self.verdict != Verdict::Error
    }
}

/// A series as it is being read.
#[derive(Default)]
struct Gathered {
    attempts: Vec<Attempt>,
    /// The conditions of those that count, as `Facts` numbers them. There are few.
    conditions: Vec<u32>,
    /// What changed between two judgements of one attempt that disagree.
    drift: Drift,
}

impl Gathered {
    fn add(&mut self, facts: &Facts) {
        let attempt = Attempt::of(facts);
        if attempt.counts() && !self.conditions.contains(&facts.conditions) {
            self.conditions.push(facts.conditions);
        }
        self.drift |= facts.drift;
        self.attempts.push(attempt);
    }
}

/// Problem, benchmark and task.
type TaskName = (String, String, Option<String>);

impl History {
    pub fn read(ledger: Ledger, filter: &Filter) -> Result<Self, Fault> {
        let mut tasks: HashMap<TaskName, usize> = HashMap::new();
        let mut task_of_suite: Vec<Option<usize>> = Vec::new();
        let mut names: Vec<Option<String>> = Vec::new();
        let mut attempts: Vec<BTreeMap<u32, Gathered>> = Vec::new();
        ledger.entries(filter, |&Brief { facts, suite, model }| {
            let task = *slot(&mut task_of_suite, facts.suite as usize).get_or_insert_with(|| {
                let name = (suite.problem.clone(), suite.benchmark.clone(), suite.task.clone());
                let next = tasks.len();
                *tasks.entry(name).or_insert(next)
            });
            slot(&mut names, facts.model as usize).get_or_insert_with(|| model.to_owned());
            slot(&mut attempts, task).entry(facts.model).or_default().add(facts);
        })?;
        let conditions = ledger.conditions()?;

        let mut models: Vec<String> = names.iter().flatten().cloned().collect();
        models.sort_unstable();
        let index = |name: &Option<String>| models.partition_point(|m| Some(m) < name.as_ref());
        let indexes: Vec<usize> = names.iter().map(index).collect();
        let mut tasks: Vec<(TaskName, usize)> = tasks.into_iter().collect();
        tasks.sort_by_cached_key(|((problem, benchmark, task), _)| {
            (benchmark.clone(), natural(problem), task.as_deref().map(natural))
        });
        let mut problems: Vec<ProblemLog> = Vec::new();
        for ((id, benchmark, name), at) in tasks {
            let series = std::mem::take(&mut attempts[at]).into_iter();
            let series = series.map(|(id, all)| (indexes[id as usize], all));
            let task = TaskLog::new(name, series, &conditions);
            match problems.last_mut() {
                Some(last) if last.id == id && last.benchmark == benchmark => last.tasks.push(task),
                _ => problems.push(ProblemLog { id, benchmark, tasks: vec![task] }),
            }
        }
        Ok(Self { ledger, label: filter.label.clone(), models, problems })
    }

    pub fn series(&self) -> impl Iterator<Item = &Series> {
        self.problems.iter().flat_map(ProblemLog::series)
    }

    pub fn trials(&self) -> usize {
        self.series().map(|series| series.attempts.len()).sum()
    }

    /// The reviews behind the verdicts of some series of one benchmark.
    fn reviews<'a>(
        &self,
        benchmark: &str,
        series: impl Iterator<Item = &'a Series>,
    ) -> Result<Vec<Reviewed>, Fault> {
        let attempts =
            series.filter(|it| it.summary.tally.reviewed > 0).flat_map(|it| &it.attempts);
        let trials: Vec<u32> = attempts.filter(|it| it.reviewed).map(|it| it.trial).collect();
        self.ledger.reviews(&trials, benchmark, self.label.as_deref())
    }

    /// The problems of each benchmark. No rate may span two of them.
    pub fn benchmarks(&self) -> impl Iterator<Item = &[ProblemLog]> {
        self.problems.chunk_by(|a, b| a.benchmark == b.benchmark)
    }
}

impl TaskLog {
    fn new(
        name: Option<String>,
        gathered: impl Iterator<Item = (usize, Gathered)>,
        known: &[Conditions],
    ) -> Self {
        let drift_among = |ids: &[u32]| match ids {
            [] | [_] => Drift::default(),
            _ => Drift::among(ids.iter().filter_map(|&id| known.get(id as usize))),
        };
        let mut of_all = Vec::new();
        let series = gathered.map(|(model, Gathered { mut attempts, conditions, mut drift })| {
            attempts.sort_unstable_by_key(|attempt| attempt.date);
            drift |= drift_among(&conditions);
            of_all.extend(conditions);
            let summary = Summary { drift, ..Summary::of_attempts(model, &attempts) };
            Series { model, summary, attempts }
        });
        let mut series: Vec<Series> = series.collect();
        series.sort_unstable_by_key(|series| series.model);
        of_all.dedup();
        let mut summary = Summary::over_models(&series);
        summary.drift |= drift_among(&of_all);
        Self { name, summary, series }
    }

    pub fn title(&self) -> &str {
        self.name.as_deref().unwrap_or("(program)")
    }
}

impl ProblemLog {
    /// Its id, and its benchmark if the id does not already say that.
    pub fn title(&self) -> String {
        if self.id.to_lowercase().starts_with(&self.benchmark.to_lowercase()) {
            self.id.clone()
        } else {
            format!("{} ({})", self.id, self.benchmark)
        }
    }

    pub fn series(&self) -> impl Iterator<Item = &Series> {
        self.tasks.iter().flat_map(|task| &task.series)
    }

    /// Over all models.
    pub fn summary(&self) -> Summary {
        Summary::over_tasks(self.tasks.iter().map(|task| &task.summary))
    }

    /// Each model that tried it, with the tasks that it tried.
    pub fn rows(&self) -> Vec<ModelRow<'_>> {
        rows(self.tasks.iter())
    }
}

/// One model's results on some tasks.
pub struct ModelRow<'a> {
    pub model: usize,
    pub tasks: Vec<(&'a TaskLog, &'a Series)>,
    pub summary: Summary,
}

/// Each model over the problems of one benchmark.
pub fn rows_of(problems: &[ProblemLog]) -> Vec<ModelRow<'_>> {
    rows(problems.iter().flat_map(|problem| &problem.tasks))
}

fn rows<'a>(tasks: impl Iterator<Item = &'a TaskLog>) -> Vec<ModelRow<'a>> {
    let mut by_model: BTreeMap<usize, Vec<(&TaskLog, &Series)>> = BTreeMap::new();
    for task in tasks {
        for series in &task.series {
            by_model.entry(series.model).or_default().push((task, series));
        }
    }
    let row = |(model, tasks): (usize, Vec<(&'a TaskLog, &'a Series)>)| {
        let summary = Summary::over_tasks(tasks.iter().map(|(_, series)| &series.summary));
        ModelRow { model, tasks, summary }
    };
    by_model.into_iter().map(row).collect()
}

impl ModelRow<'_> {
    /// The share of first attempts that passed, with each task weighing the same.
    pub fn rate(&self) -> Option<crate::results::stats::Rate> {
        crate::results::stats::pass_at_k(self.tasks.iter().map(|(_, s)| s.summary.tally.counts), 1)
    }
}

fn slot<T: Default>(slots: &mut Vec<T>, at: usize) -> &mut T {
    if slots.len() <= at {
        slots.resize_with(at + 1, T::default);
    }
    &mut slots[at]
}
