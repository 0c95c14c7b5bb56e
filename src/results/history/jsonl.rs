//! `history --format jsonl`: a row for each problem and model.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::{History, Series, Status, Summary};
use crate::base::{Drift, Fault, Fields};
use crate::results::report::{Reviewed, Stdout};

#[derive(Serialize)]
struct ProblemRow<'a> {
    problem: &'a str,
    benchmark: Option<&'a str>,
    model: &'a str,
    #[serde(flatten)]
    figures: Figures<'a>,
    /// Of its task, if it has only one.
    fields: Option<&'a Fields>,
    reviews: Vec<Reviewed>,
    tasks: Vec<TaskRow<'a>>,
}

#[derive(Serialize)]
struct TaskRow<'a> {
    case: Option<&'a str>,
    #[serde(flatten)]
    figures: Figures<'a>,
    fields: Option<&'a Fields>,
}

struct Figures<'a>(&'a Summary);

impl Serialize for Figures<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Summary { tally, first_solved, status, drift, cited, .. } = self.0;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("trials", &tally.trials())?;
        map.serialize_entry("passed", &tally.counts.passed)?;
        map.serialize_entry("failed", &tally.counts.failed())?;
        map.serialize_entry("errors", &tally.errors)?;
        map.serialize_entry("partial", &tally.partial)?;
        map.serialize_entry("repairs", &tally.repairs)?;
        map.serialize_entry("repaired", &tally.repaired)?;
        map.serialize_entry("repair_rounds", &tally.mean_rounds())?;
        map.serialize_entry("first_solved", &first_solved.map(|first| first.when.0.to_string()))?;
        map.serialize_entry("failures_before", &first_solved.map(|first| first.failures))?;
        map.serialize_entry("status", &status.unwrap_or(Status::Unsolved))?;
        map.serialize_entry("suite_changed", &self.0.suite_changed())?;
        map.serialize_entry("machine_changed", &drift.contains(Drift::MACHINE))?;
        map.serialize_entry("refgrade_changed", &drift.contains(Drift::RULES))?;
        map.serialize_entry("cited", cited)?;
        map.serialize_entry("undated", &tally.undated)?;
        map.serialize_entry("first_solved_undated", &first_solved.map(|first| first.undated))?;
        map.serialize_entry("reviewed", &tally.reviewed)?;
        map.end()
    }
}

pub fn print(history: &History, out: &mut Stdout) -> Result<(), Fault> {
    let fields = history.ledger.task_fields()?;
    let fields = |series: &Series| fields.get(&series.attempts.last()?.suite);
    for problem in &history.problems {
        for row in problem.rows() {
            let tasks = row.tasks.iter().map(|(task, series)| TaskRow {
                case: task.name.as_deref(),
                figures: Figures(&series.summary),
                fields: fields(series),
            });
            let row = ProblemRow {
                problem: &problem.id,
                benchmark: Some(problem.benchmark.as_str()).filter(|name| !name.is_empty()),
                model: &history.models[row.model],
                figures: Figures(&row.summary),
                fields: fields(row.tasks[0].1).filter(|_| problem.tasks.len() == 1),
                reviews: history.reviews(&problem.benchmark, row.tasks.iter().map(|it| it.1))?,
                tasks: tasks.collect(),
            };
            out.line(&serde_json::to_string(&row).map_err(Fault::new)?)?;
        }
    }
    Ok(())
}
