//! What the ledger says over time: every attempt, grouped by problem, task and model.

pub mod dossier;
pub mod jsonl;
pub mod listing;
pub mod regrade;
mod summary;
pub mod text;

use std::collections::{BTreeMap, HashMap};

use jiff::civil::Date;
pub use summary::{Milestone, Status, Summary, Tally};

use crate::base::{Conditions, Drift, Fault, Verdict};
use crate::results::ledger::{Entry, Filter, Ledger};

pub struct History {
    /// In alphabetical order. Everything else names a model by its index here.
    pub models: Vec<String>,
    pub problems: Vec<Problem>,
}

/// A problem in one benchmark: HumanEval/0 has one history in HumanEval and another in HumanEval+.
pub struct Problem {
    pub id: String,
    pub benchmark: String,
    pub tasks: Vec<Task>,
}

pub struct Task {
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

/// The numbers are those of `Entry`. There may be millions of these.
#[derive(Clone, Copy, Debug)]
pub struct Attempt {
    pub date: Date,
    run: i64,
    position: u32,
    pub trial: u32,
    pub suite: u32,
    pub round: u32,
    pub verdict: Verdict,
    pub partial: bool,
    flipped: bool,
    cited: bool,
}

/// Orders attempts: by date, then by run, then by place in the run's input.
pub type When = (Date, i64, u32);

impl Attempt {
    fn of(entry: &Entry<'_>) -> Self {
        let &Entry { date, sequence: (run, position), trial, verdict, partial, .. } = entry;
        let (suite, round) = (entry.suite_id, entry.repair_round);
        let (flipped, cited) = (entry.flipped, entry.cited);
        Self { date, run, position, trial, suite, round, verdict, partial, flipped, cited }
    }

    pub fn when(&self) -> When {
        (self.date, self.run, self.position)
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
    /// The conditions of those that count, as `Entry` numbers them. There are few.
    conditions: Vec<u32>,
    /// What changed between two judgements of one attempt that disagree.
    drift: Drift,
}

impl Gathered {
    fn add(&mut self, entry: &Entry<'_>) {
        let attempt = Attempt::of(entry);
        if attempt.counts() && !self.conditions.contains(&entry.conditions) {
            self.conditions.push(entry.conditions);
        }
        self.drift |= entry.drift;
        self.attempts.push(attempt);
    }
}

/// Problem, benchmark and task.
type TaskName = (String, String, Option<String>);

impl History {
    pub fn read(ledger: &Ledger, filter: &Filter) -> Result<Self, Fault> {
        let mut tasks: HashMap<TaskName, usize> = HashMap::new();
        let mut task_of_suite: Vec<Option<usize>> = Vec::new();
        let mut names: Vec<Option<String>> = Vec::new();
        let mut attempts: Vec<BTreeMap<u32, Gathered>> = Vec::new();
        ledger.entries(filter, |entry| {
            let task =
                *slot(&mut task_of_suite, entry.suite_id as usize).get_or_insert_with(|| {
                    let name =
                        (entry.problem.into(), entry.benchmark.into(), entry.task.map(Into::into));
                    let next = tasks.len();
                    *tasks.entry(name).or_insert(next)
                });
            slot(&mut names, entry.model_id as usize).get_or_insert_with(|| entry.model.to_owned());
            slot(&mut attempts, task).entry(entry.model_id).or_default().add(entry);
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
        let mut problems: Vec<Problem> = Vec::new();
        for ((id, benchmark, name), at) in tasks {
            let series = std::mem::take(&mut attempts[at]).into_iter();
            let series = series.map(|(id, all)| (indexes[id as usize], all));
            let task = Task::new(name, series, &conditions);
            match problems.last_mut() {
                Some(last) if last.id == id && last.benchmark == benchmark => last.tasks.push(task),
                _ => problems.push(Problem { id, benchmark, tasks: vec![task] }),
            }
        }
        Ok(Self { models, problems })
    }

    pub fn series(&self) -> impl Iterator<Item = &Series> {
        self.problems.iter().flat_map(Problem::series)
    }

    pub fn trials(&self) -> usize {
        self.series().map(|series| series.attempts.len()).sum()
    }

    /// Each model over all problems.
    pub fn rows(&self) -> Vec<Row<'_>> {
        rows(self.problems.iter().flat_map(|problem| &problem.tasks))
    }
}

impl Task {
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

impl Problem {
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
    pub fn rows(&self) -> Vec<Row<'_>> {
        rows(self.tasks.iter())
    }
}

/// One model's results on some tasks.
pub struct Row<'a> {
    pub model: usize,
    pub tasks: Vec<(&'a Task, &'a Series)>,
    pub summary: Summary,
}

fn rows<'a>(tasks: impl Iterator<Item = &'a Task>) -> Vec<Row<'a>> {
    let mut by_model: BTreeMap<usize, Vec<(&Task, &Series)>> = BTreeMap::new();
    for task in tasks {
        for series in &task.series {
            by_model.entry(series.model).or_default().push((task, series));
        }
    }
    let row = |(model, tasks): (usize, Vec<(&'a Task, &'a Series)>)| {
        let summary = Summary::over_tasks(tasks.iter().map(|(_, series)| &series.summary));
        Row { model, tasks, summary }
    };
    by_model.into_iter().map(row).collect()
}

impl Row<'_> {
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

/// A sort key under which `Task/2` comes before `Task/10`.
fn natural(name: &str) -> (String, usize, String) {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem.to_owned(), name.len(), name.to_owned())
}
