//! `history --format jsonl`: a row for each problem and model.

use serde::Serialize;

use super::{History, Status, Summary};
use crate::base::Fault;
use crate::results::report::Stdout;

#[derive(Serialize)]
struct ProblemRow<'a> {
    problem: &'a str,
    benchmark: Option<&'a str>,
    model: &'a str,
    #[serde(flatten)]
    figures: Figures,
    tasks: Vec<TaskRow<'a>>,
}

#[derive(Serialize)]
struct TaskRow<'a> {
    case: Option<&'a str>,
    #[serde(flatten)]
    figures: Figures,
}

#[derive(Serialize)]
struct Figures {
    trials: u64,
    passed: u64,
    failed: u64,
    errors: u64,
    partial: u64,
    repairs: u64,
    repaired: u64,
    repair_rounds: Option<f64>,
    first_solved: Option<String>,
    failures_before: Option<u64>,
    status: Status,
    suite_changed: bool,
    machine_changed: bool,
    refgrade_changed: bool,
    cited: bool,
}

impl From<&Summary> for Figures {
    fn from(summary: &Summary) -> Self {
        let tally = &summary.tally;
        Self {
            trials: tally.trials(),
            passed: tally.counts.passed,
            failed: tally.counts.failed(),
            errors: tally.errors,
            partial: tally.partial,
            repairs: tally.repairs,
            repaired: tally.repaired,
            repair_rounds: tally.mean_rounds(),
            first_solved: summary.first_solved.map(|first| first.when.0.to_string()),
            failures_before: summary.first_solved.map(|first| first.failures),
            status: summary.status.unwrap_or(Status::Unsolved),
            suite_changed: summary.suite_changed(),
            machine_changed: summary.drift.machine,
            refgrade_changed: summary.drift.rules,
            cited: summary.cited,
        }
    }
}

pub fn print(history: &History, out: &mut Stdout) -> Result<(), Fault> {
    for problem in &history.problems {
        for row in problem.rows() {
            let tasks = row.tasks.iter().map(|(task, series)| TaskRow {
                case: task.name.as_deref(),
                figures: (&series.summary).into(),
            });
            let row = ProblemRow {
                problem: &problem.id,
                benchmark: Some(problem.benchmark.as_str()).filter(|name| !name.is_empty()),
                model: &history.models[row.model],
                figures: (&row.summary).into(),
                tasks: tasks.collect(),
            };
            out.line(&serde_json::to_string(&row).map_err(Fault::new)?)?;
        }
    }
    Ok(())
}
