//! Tasks that come with their answers, in place of a suite's problems.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::benchmark::Benchmark;
use super::dataset::{self, Dataset};
use super::rows::lone_problem;
use super::table::Table;
use super::{Problem, Suite};
use crate::base::{Candidate, Fault, Fingerprint, Fingerprinter, OwnTask};
use crate::input::json::Members;

/// Where a row may say which benchmark it is from.
const BENCHMARK_FIELDS: [&str; 3] = ["benchmark", "data_source", "dataset"];

/// The hex digits of a task's hash that end its problem's id.
const DIGITS: usize = 16;

/// Answers to such a task come close together, and new tasks may never end, so few are worth keeping.
const LEAST_WEIGHT: usize = 16 << 10;

/// What is kept of a row that was met lately, under the hash of its very text.
pub struct Met {
    key: Fingerprint,
    row: Arc<str>,
    benchmark: Option<String>,
}

/// Limits that hold in place of those that such a task states or implies.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overrides {
    pub time: Option<Duration>,
    pub memory: Option<u64>,
}

/// The task in a row that also holds other things.
pub struct Embedded {
    pub row: String,
    /// The members that it was made of.
    pub used: Vec<String>,
}

pub fn stated_benchmark(row: &Members<'_>) -> Option<String> {
    BENCHMARK_FIELDS.into_iter().find_map(|name| row.text(name))
}

/// A training row's ground truth, if that is itself a benchmark's row, with an id of its own.
fn whole_row_in(row: &Members<'_>) -> Option<String> {
    let reward = Members::parse(row.get("reward_model")?).ok()?;
    let truth = reward.get("ground_truth")?;
    let truth = reward.text("ground_truth").unwrap_or_else(|| truth.to_owned());
    let head = Benchmark::of(&truth)?.head(&truth);
    (!head.is_ok_and(|head| head.id.is_empty())).then_some(truth)
}

impl Problem {
    /// The id as its row has it: that of a record's own task ends in a hash, to keep it apart.
    pub fn stated_id(&self) -> &str {
        self.id.rsplit_once('@').map_or(&self.id, |(stated, _)| stated)
    }
}

impl Suite {
    /// The problem that a candidate answers.
    pub fn of(&self, candidate: &Candidate) -> Result<Arc<Problem>, Fault> {
        candidate.task.as_ref().map_or_else(|| self.find(&candidate.problem), |task| self.own(task))
    }

    /// Reads a row as a task. It counts for `benchmark` unless it names one.
    pub fn own_task(&self, row: &str, benchmark: &str) -> Result<(OwnTask, Arc<Problem>), Fault> {
        let spelling = Fingerprinter::new("spelling").field(row).finish().to_string();
        let met = match self.met.get(&spelling) {
            Some(met) => met,
            None => {
                let met = self.meet(row)?;
                let weight = met.row.len().max(LEAST_WEIGHT);
                self.met.put(&spelling, Arc::new(met), weight)
            }
        };
        let benchmark = met.benchmark.as_deref().unwrap_or(benchmark).to_owned();
        let task = OwnTask { key: met.key, benchmark, row: Arc::clone(&met.row) };
        self.own(&task).map(|problem| (task, problem))
    }

    fn meet(&self, row: &str) -> Result<Met, Fault> {
        let mut members =
            Members::parse(row).map_err(|error| fault!("it is not JSON ({error})"))?;
        if let Some(whole) = whole_row_in(&members) {
            return self.meet(&whole);
        }
        // In Parquet, each task has the columns of all the others too.
        members.0.retain(|(_, value)| *value != "null");
        let row = &members.to_string();
        let benchmark = stated_benchmark(&members);
        // What is stored must read the same without --columns.
        let mapped = Table::applicable(&self.columns, row);
        if mapped.is_empty() || is_published(row) {
            return Ok(Met { key: members.fingerprint(), row: row.as_str().into(), benchmark });
        }
        let Embedded { row: ours, used } =
            Table::of_row(row, &mapped).and_then(|table| table.task(row)).map_err(unplaced)?;
        let mut ours = Members::parse(&ours).map_err(Fault::new)?;
        let is_field = |name: &str| !used.iter().any(|u| u == name) && !Table::is_role(name);
        ours.0.extend(members.0.into_iter().filter(|(name, _)| is_field(name)));
        Ok(Met { key: ours.fingerprint(), row: ours.to_string().into(), benchmark })
    }

    fn own(&self, task: &OwnTask) -> Result<Arc<Problem>, Fault> {
        let name = format!("{}\0{}", task.key, task.benchmark);
        if let Some(problem) = self.decoded.get(&name) {
            return Ok(problem);
        }
        let mut problem = lone_problem(&task.row).map_err(unplaced)?;
        let hash = &identity(task, &problem).to_string()[..DIGITS];
        let stated = std::mem::take(&mut problem.id);
        problem.name(if stated.is_empty() { "answer".to_owned() } else { stated.clone() });
        problem.id = if stated.is_empty() { hash.to_owned() } else { format!("{stated}@{hash}") };
        if !problem.questions.is_empty() || problem.benchmark.is_empty() {
            problem.benchmark.clone_from(&task.benchmark);
        }
        let (limits, Overrides { time, memory }) = (&mut problem.limits, self.own_limits);
        (limits.time, limits.memory) =
            (time.unwrap_or(limits.time), memory.unwrap_or(limits.memory));
        let weight = problem.weight.max(LEAST_WEIGHT);
        problem.weight = weight;
        Ok(self.decoded.put(&name, Arc::new(problem), weight))
    }

    /// Whether a table of questions may have a column of this name.
    pub fn is_column(&self, name: &str) -> bool {
        super::table::is_column(name, &self.columns)
    }

    /// Takes the task out of a flat row of `file`, so that all answers to it share it.
    pub fn task_in(&self, row: &Members<'_>, file: &Path) -> Result<Embedded, Fault> {
        let text = row.to_string();
        if let Some(benchmark) = Benchmark::of(&text) {
            let used = self.asked_of(benchmark, row, &text)?;
            let mut task = row.clone();
            task.0.retain(|(name, _)| used.iter().any(|used| used == name));
            return Ok(Embedded { row: task.to_string(), used: used.to_vec() });
        }
        let mut table = Table::of_row(&text, &self.columns).map_err(unplaced)?;
        if table.needs_the_rest(&text)
            && let Some(whole) = &*self.table_in(file)
        {
            table = table.settled_by(whole);
        }
        table.task(&text).map_err(unplaced)
    }

    /// The members that a benchmark's reader looks at. Scores and counters differ among the samples
    /// of a task, and are no reason to read it again.
    fn asked_of(
        &self,
        benchmark: &Benchmark,
        row: &Members<'_>,
        text: &str,
    ) -> Result<Arc<Vec<String>>, Fault> {
        let shape = row.0.iter().fold(Fingerprinter::new("shape"), |all, (name, value)| {
            all.field(&**name).optional(value.starts_with(['"', '[', '{']).then_some(value))
        });
        let shape = shape.finish().to_string();
        match self.asked.get(&shape) {
            Some(asked) => Ok(asked),
            None => Ok(self.asked.put(&shape, Arc::new(benchmark.asked(text)?), 1)),
        }
    }

    /// A file of flat rows as a whole. A stream has no whole.
    fn table_in(&self, file: &Path) -> Arc<Option<Table>> {
        let name = file.to_string_lossy();
        self.tables.get(&name).unwrap_or_else(|| {
            let read = || {
                let rows =
                    Dataset::open(file, &mut { dataset::ROOM }, &|name| self.is_column(name));
                Table::new(&[rows.ok()?], &self.columns, None).ok()
            };
            self.tables.put(&name, Arc::new(file.is_file().then(read).flatten()), 1)
        })
    }
}

/// A question that gains a field is the same one. Without an id and a text, fields may be all that
/// tells it from another.
fn identity(task: &OwnTask, problem: &Problem) -> Fingerprint {
    match &problem.questions[..] {
        [question] if !problem.id.is_empty() && !question.text.is_empty() => {
            problem.question_fingerprint(question)
        }
        _ => task.key,
    }
}

pub fn is_published(row: &str) -> bool {
    Benchmark::of(row).is_some()
}

/// A row by itself has no place: that of its record is added later.
fn unplaced(fault: Fault) -> Fault {
    Fault { file: None, line: None, ..fault }
}
