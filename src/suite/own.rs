//! Tasks that come with their answers, in place of a suite's problems.

use std::sync::Arc;
use std::time::Duration;

use super::dataset::Dataset;
use super::formats::Rows;
use super::table::Table;
use super::{Problem, Suite};
use crate::base::{Candidate, Fault, Fingerprint, Fingerprinter, OwnTask};
use crate::input::json::Members;

/// Where a row may say which benchmark it is from.
const BENCHMARK_FIELDS: [&str; 3] = ["benchmark", "data_source", "dataset"];

/// The hex digits of a task's key that end its problem's id.
const DIGITS: usize = 16;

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
                let weight = met.row.len() + 256;
                self.met.put(&spelling, Arc::new(met), weight)
            }
        };
        let benchmark = met.benchmark.as_deref().unwrap_or(benchmark).to_owned();
        let task = OwnTask { key: met.key, benchmark, row: Arc::clone(&met.row) };
        self.own(&task).map(|problem| (task, problem))
    }

    fn meet(&self, row: &str) -> Result<Met, Fault> {
        let members = Members::parse(row).map_err(|error| fault!("it is not JSON ({error})"))?;
        let benchmark = stated_benchmark(&members);
        // What is stored must read the same without --columns.
        let mapped = Table::applicable(&self.columns, row);
        if mapped.is_empty() || is_published(row) {
            return Ok(Met { key: members.fingerprint(), row: row.into(), benchmark });
        }
        let Embedded { row: ours, used } = lone_table(row, &mapped)?.task(row)?;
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
        let mut problem = Rows::new(Dataset::of_row(&task.row), &[])
            .and_then(|rows| rows.unnumbered(0))
            .map_err(unplaced)?;
        let hash = &task.key.to_string()[..DIGITS];
        let stated = std::mem::take(&mut problem.id);
        problem.name(if stated.is_empty() { hash.to_owned() } else { format!("{stated}@{hash}") });
        if !problem.questions.is_empty() || problem.benchmark.is_empty() {
            problem.benchmark.clone_from(&task.benchmark);
        }
        let (limits, Overrides { time, memory }) = (&mut problem.limits, self.own_limits);
        (limits.time, limits.memory) =
            (time.unwrap_or(limits.time), memory.unwrap_or(limits.memory));
        let weight = problem.weight;
        Ok(self.decoded.put(&name, Arc::new(problem), weight))
    }

    /// Whether a table of questions may have a column of this name.
    pub fn is_column(&self, name: &str) -> bool {
        super::table::is_column(name, &self.columns)
    }

    /// Takes the task out of a flat row, so that all answers to it share it.
    pub fn task_in(&self, row: &Members<'_>) -> Result<Embedded, Fault> {
        let row_text = row.to_string();
        if is_published(&row_text) {
            let used = row.0.iter().map(|(name, _)| name.to_string()).collect();
            return Ok(Embedded { row: row_text, used });
        }
        lone_table(&row_text, &self.columns)?.task(&row_text).map_err(unplaced)
    }
}

pub fn is_published(row: &str) -> bool {
    super::benchmark::Benchmark::of(row).is_some()
}

fn lone_table(row: &str, columns: &[(String, String)]) -> Result<Table, Fault> {
    Table::new(&Dataset::of_row(row), columns).map_err(unplaced)
}

/// A row by itself has no place: that of its record is added later.
fn unplaced(fault: Fault) -> Fault {
    Fault { file: None, line: None, ..fault }
}
