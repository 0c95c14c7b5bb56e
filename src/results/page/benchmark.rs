//! One benchmark's part of the page: its tasks, its columns, and the texts behind them.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use serde::Serialize;

use super::cases::{FailedCase, FailedCases};
use super::columns::{Columns, Field, FieldColumns, Numbering, parts_of};
use super::detail::Detail;
use super::packer::{CHUNK, Packer};
use super::paths::{file_name, without_folders};
use crate::base::text::clip;
use crate::base::{Conditions, Fault, Judgement, Verdict};
use crate::results::history::listing::Listed;
use crate::results::history::{Attempt, History, ProblemLog, TaskLog, dossier};
use crate::results::ledger::{Filed, Ruling, short_key};
use crate::results::report::terminal::{harmless, one_line};

#[derive(Serialize)]
struct BenchmarkView<'a> {
    models: Vec<&'a str>,
    dates: Vec<String>,
    tasks: Vec<TaskView>,
    /// The task and the fingerprint of each. A suite's number is also that of its question.
    suites: Vec<(usize, String)>,
    conditions: Vec<BTreeMap<&'a str, usize>>,
    fields: Vec<Field>,
    trials: Columns,
}

#[derive(Serialize)]
struct TaskView {
    problem: String,
    name: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    cited: bool,
    /// Of a program. A question is its own only case.
    #[serde(skip_serializing_if = "Option::is_none")]
    cases: Option<Vec<FailedCase>>,
}

/// Gathers the columns, and writes the answers out as it meets them.
#[derive(Default)]
struct Gatherer {
    /// The benchmark's place in the page.
    at: usize,
    /// These three are sorted, and a trial has its place in each.
    models: Vec<usize>,
    dates: Vec<Date>,
    runs: Vec<i64>,
    tasks: Vec<TaskView>,
    suite_numbers: Numbering<u32>,
    suites: Vec<(usize, String)>,
    questions: Vec<String>,
    conditions: Numbering<Conditions>,
    fields: FieldColumns,
    trials: Columns,
    names: Vec<String>,
    pending: Vec<Detail>,
}

/// `models` are the history's, as the page shows them.
pub fn write(
    at: usize,
    problems: &[ProblemLog],
    history: &History,
    models: &[String],
    packer: &mut Packer<'_>,
) -> Result<(), Fault> {
    let series = || problems.iter().flat_map(ProblemLog::series);
    let attempts = || series().flat_map(|series| &series.attempts);
    let mut all = Gatherer {
        at,
        models: sorted(series().map(|series| series.model)),
        dates: sorted(attempts().map(|attempt| attempt.date)),
        runs: sorted(attempts().map(|attempt| attempt.when().1)),
        ..Gatherer::default()
    };
    for problem in problems {
        problem.tasks.iter().try_for_each(|task| all.add_task(history, problem, task, packer))?;
    }
    all.flush(packer)?;
    for (chunk, questions) in all.questions.chunks(CHUNK).enumerate() {
        packer.pack(&format!("questions-{at}-{chunk}"), &questions)?;
    }
    packer.pack(&format!("names-{at}"), &all.names)?;
    let view = BenchmarkView {
        models: all.models.iter().map(|&model| &*models[model]).collect(),
        dates: all.dates.iter().map(Date::to_string).collect(),
        tasks: all.tasks,
        suites: all.suites,
        conditions: parts_of(&all.conditions),
        fields: all.fields.finish(all.names.len()),
        trials: all.trials,
    };
    packer.pack(&format!("benchmark-{at}"), &view)
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.collect::<BTreeSet<T>>().into_iter().collect()
}

fn place<T: Ord>(sorted: &[T], item: T) -> usize {
    sorted.partition_point(|other| *other < item)
}

impl Gatherer {
    fn add_task(
        &mut self,
        history: &History,
        problem: &ProblemLog,
        task: &TaskLog,
        packer: &mut Packer<'_>,
    ) -> Result<(), Fault> {
        let mut cases = FailedCases::default();
        for series in &task.series {
            let mut listed: Vec<Listed<'_>> =
                series.attempts.iter().map(|attempt| (problem, attempt)).collect();
            listed.sort_unstable_by_key(|(_, attempt)| attempt.when());
            history.visit(&listed, |(_, attempt), record, ruling| {
                if task.name.is_none() && attempt.counts() && attempt.verdict != Verdict::Pass {
                    cases.add(self.names.len(), &ruling.result);
                }
                self.add_trial(series.model, attempt, record, ruling);
                if self.pending.len() == CHUNK { self.flush(packer) } else { Ok(()) }
            })?;
        }
        self.tasks.push(TaskView {
            problem: one_line(&problem.id).into_owned(),
            name: task.name.as_deref().map(|name| one_line(name).into_owned()),
            cited: task.summary.cited,
            cases: task.name.is_none().then(|| cases.worst()),
        });
        Ok(())
    }

    fn add_trial(&mut self, model: usize, attempt: &Attempt, record: &Filed, ruling: &Ruling) {
        let (trial, task, candidate) = (self.names.len(), self.tasks.len(), &record.candidate);
        let suite = self.suite_numbers.of(attempt.suite);
        if suite == self.suites.len() {
            self.suites.push((task, short_key(ruling.suite)));
            self.questions.push(String::new());
        }
        // An old ledger has the question only in the failures.
        if self.questions[suite].is_empty() {
            self.questions[suite] = harmless(dossier::question(record, ruling)).into_owned();
        }
        let inferred = ruling.result.is_inferred() && !attempt.reviewed;
        let marks = [attempt.undated, attempt.reviewed, inferred, was_overturned(record, ruling)];
        let columns = &mut self.trials;
        columns.task.push(task);
        columns.model.push(place(&self.models, model));
        columns.date.push(place(&self.dates, attempt.date));
        columns.run.push(place(&self.runs, attempt.when().1));
        columns.verdict.push(place(&Verdict::ALL, attempt.verdict));
        columns.round.push(if attempt.partial { -1 } else { attempt.round.into() });
        columns.suite.push(suite);
        columns.conditions.push(self.conditions.of(ruling.conditions.clone()));
        columns.marks.push(marks.into_iter().rfold(0, |bits, set| bits << 1 | u8::from(set)));
        columns.keys += &short_key(record.key);
        columns.add_usage(trial, &candidate.generation);
        if !candidate.extra.is_empty()
            || record.about(ruling).is_some_and(|it| !it.fields.is_empty())
        {
            self.fields.add(trial, record.trial(ruling).fields());
        }
        let name = candidate.id.as_deref().unwrap_or_else(|| file_name(&candidate.origin));
        self.names.push(one_line(&clip(&without_folders(name), 200)).into_owned());
        self.pending.push(Detail::of(record, ruling));
    }

    fn flush(&mut self, packer: &mut Packer<'_>) -> Result<(), Fault> {
        let chunk = (self.names.len() - self.pending.len()) / CHUNK;
        match std::mem::take(&mut self.pending) {
            pending if pending.is_empty() => Ok(()),
            pending => packer.pack(&format!("answers-{}-{chunk}", self.at), &pending),
        }
    }
}

/// Whether another whole judgement of the same answer decided pass or fail otherwise.
fn was_overturned(record: &Filed, ruling: &Ruling) -> bool {
    let decision = |result: &Judgement| {
        let is_whole = !result.partial && result.verdict != Verdict::Error;
        is_whole.then_some(result.verdict == Verdict::Pass)
    };
    let mut others = record.rulings.iter().filter(|other| other.benchmark == ruling.benchmark);
    let opposite = decision(&ruling.result).map(|passed| !passed);
    opposite.is_some() && others.any(|other| decision(&other.result) == opposite)
}
