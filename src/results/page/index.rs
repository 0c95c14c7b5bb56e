//! What the page loads at once: history's conclusions, and a few numbers for each trial.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use jiff::civil::Date;
use serde::Serialize;

use super::details::{CHUNK, Details};
use crate::base::{Fault, Generation, Judgement, Verdict};
use crate::results::history::listing::Listed;
use crate::results::history::{History, ProblemLog, Status, TaskLog};
use crate::results::report::terminal::one_line;

/// The most failing cases kept of one task.
const CASES: usize = 12;

#[derive(Serialize)]
pub struct PageIndex {
    version: &'static str,
    label: Option<String>,
    chunk: usize,
    models: Vec<String>,
    dates: Vec<String>,
    verdicts: [Verdict; Verdict::ALL.len()],
    problems: Vec<ProblemView>,
    trials: PerTrial,
    /// How many verdicts rest on an inferred reading.
    inferred: usize,
}

/// A value for each trial. The trials of one series are neighbours, oldest first.
#[derive(Default, Serialize)]
struct PerTrial {
    date: Vec<usize>,
    verdict: Vec<usize>,
    /// The round of repair, or -1 for a partial run.
    round: Vec<i64>,
    suite: Vec<u32>,
}

#[derive(Serialize)]
struct ProblemView {
    name: String,
    /// Each model's status over several tasks.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    statuses: Vec<(usize, Option<Status>)>,
    tasks: Vec<TaskView>,
}

#[derive(Serialize)]
struct TaskView {
    name: Option<String>,
    cited: bool,
    /// Date, model, and the failures before it.
    first: Option<(String, usize, u64)>,
    /// A case, with how often each model failed it.
    cases: Vec<(String, BTreeMap<usize, u64>)>,
    series: Vec<SeriesView>,
}

#[derive(Serialize)]
struct SeriesView {
    model: usize,
    trials: usize,
    status: Option<Status>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    changed: bool,
    /// The sum and the number of what was stated: tokens in, tokens out, latency.
    #[serde(skip_serializing_if = "Option::is_none")]
    usage: Option<[(u64, u64); 3]>,
}

struct Indexer<'a, 'b> {
    history: &'a History,
    details: &'a mut Details<'b>,
    dates: Vec<Date>,
    trials: PerTrial,
    inferred: usize,
}

/// Also hands every trial to `details`, in the order of the columns.
pub fn build(history: &History, details: &mut Details<'_>) -> Result<PageIndex, Fault> {
    let dates: BTreeSet<Date> =
        history.series().flat_map(|s| &s.attempts).map(|a| a.date).collect();
    let dates = dates.into_iter().collect();
    let mut builder = Indexer { history, details, dates, trials: PerTrial::default(), inferred: 0 };
    let problems = history.problems.iter().map(|problem| builder.problem(problem));
    Ok(PageIndex {
        problems: problems.collect::<Result<_, _>>()?,
        version: env!("CARGO_PKG_VERSION"),
        label: history.label.as_deref().map(shown),
        chunk: CHUNK,
        models: history.models.iter().map(|model| shown(model)).collect(),
        dates: builder.dates.iter().map(Date::to_string).collect(),
        verdicts: Verdict::ALL,
        trials: builder.trials,
        inferred: builder.inferred,
    })
}

fn shown(name: &str) -> String {
    one_line(name).into_owned()
}

impl Indexer<'_, '_> {
    fn problem(&mut self, problem: &ProblemLog) -> Result<ProblemView, Fault> {
        let rows = if problem.tasks.len() > 1 { problem.rows() } else { Vec::new() };
        let tasks = problem.tasks.iter().map(|task| self.task(problem, task));
        Ok(ProblemView {
            name: shown(&problem.title()),
            statuses: rows.iter().map(|row| (row.model, row.summary.status)).collect(),
            tasks: tasks.collect::<Result<_, _>>()?,
        })
    }

    fn task(&mut self, problem: &ProblemLog, task: &TaskLog) -> Result<TaskView, Fault> {
        let mut failures: HashMap<String, BTreeMap<usize, u64>> = HashMap::new();
        let mut views = Vec::new();
        for series in &task.series {
            let mut listed: Vec<Listed<'_>> =
                series.attempts.iter().map(|a| (problem, a)).collect();
            listed.sort_unstable_by_key(|(_, attempt)| attempt.when());
            let mut usage = None;
            self.history.visit(&listed, |(_, attempt), record, ruling| {
                let PerTrial { date, verdict, round, suite } = &mut self.trials;
                date.push(self.dates.partition_point(|date| *date < attempt.date));
                verdict.push(Verdict::ALL.iter().take_while(|v| **v != attempt.verdict).count());
                round.push(if attempt.partial { -1 } else { attempt.round.into() });
                suite.push(attempt.suite);
                self.inferred += usize::from(ruling.result.is_inferred());
                add_usage(&mut usage, &record.candidate.generation);
                if attempt.counts() {
                    for case in failed_cases(task, &ruling.result) {
                        let by_model = failures.entry(shown(case)).or_default();
                        *by_model.entry(series.model).or_default() += 1;
                    }
                }
                self.details.add(record, ruling)
            })?;
            let (model, trials, summary) = (series.model, listed.len(), &series.summary);
            let (status, changed) = (summary.status, summary.suite_changed());
            views.push(SeriesView { model, trials, status, changed, usage });
        }
        let mut cases: Vec<_> = failures.into_iter().collect();
        cases.sort_by_cached_key(|(name, by)| (u64::MAX - by.values().sum::<u64>(), name.clone()));
        cases.truncate(CASES);
        let first = task.summary.first_solved;
        Ok(TaskView {
            name: task.name.as_deref().map(shown),
            cited: task.summary.cited,
            first: first.map(|first| (first.when.0.to_string(), first.model, first.failures)),
            cases,
            series: views,
        })
    }
}

fn add_usage(usage: &mut Option<[(u64, u64); 3]>, generation: &Generation) {
    let stated = [generation.input_tokens, generation.output_tokens, generation.latency_ms];
    for (at, value) in stated.into_iter().enumerate() {
        if let Some(value) = value {
            let (sum, count) = &mut usage.get_or_insert_default()[at];
            (*sum, *count) = (sum.saturating_add(value), *count + 1);
        }
    }
}

/// A question is its own only case.
fn failed_cases<'a>(task: &'a TaskLog, result: &'a Judgement) -> Vec<&'a str> {
    match &task.name {
        _ if result.verdict == Verdict::Pass => Vec::new(),
        Some(question) => vec![question],
        None if result.cases.is_empty() => result.failure.iter().map(|f| f.case.as_str()).collect(),
        None => {
            let failed = result.cases.iter().filter(|case| case.verdict != Verdict::Pass);
            failed.map(|case| case.case.as_str()).collect()
        }
    }
}
