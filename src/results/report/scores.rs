//! A run's totals for each model: its verdicts, and its pass rates over tasks.

use std::collections::{BTreeMap, BTreeSet};

use super::TextTable;
use super::terminal::{one_line, painted};
use crate::base::text::{clip, count};
use crate::base::{Standing, Trial, Verdict};
use crate::results::stats::{Counts, Rate, ks_to_show, pass_all_k, pass_at_k};

/// Grows with tasks and models, not with trials.
#[derive(Default)]
pub struct Scores {
    models: BTreeMap<String, ModelScores>,
    pub verdicts: BTreeMap<Verdict, u64>,
    /// Repairs and partial runs, which are no fair samples.
    left_out: u64,
    benchmarks: BTreeSet<String>,
    is_published: bool,
    key: String,
}

#[derive(Default)]
struct ModelScores {
    verdicts: BTreeMap<Verdict, u64>,
    /// By benchmark.
    errors: BTreeMap<String, u64>,
    /// By benchmark, problem and task.
    tasks: BTreeMap<String, TaskScores>,
}

impl ModelScores {
    fn tasks_of(&self, benchmark: &str) -> Vec<&TaskScores> {
        let range = format!("{benchmark}\0")..format!("{benchmark}\u{1}");
        self.tasks.range(range).map(|(_, task)| task).collect()
    }
}

#[derive(Default)]
struct TaskScores {
    whole: Counts,
    base: Counts,
    has_base: bool,
}

/// The value under `key`, without allocating a key that is already there.
fn update<T: Default>(map: &mut BTreeMap<String, T>, key: &str, change: impl FnOnce(&mut T)) {
    match map.get_mut(key) {
        Some(value) => change(value),
        None => change(map.entry(key.to_owned()).or_default()),
    }
}

impl Scores {
    pub fn add(&mut self, trial: &Trial) {
        let (judgement, verdict) = (&trial.judgement, trial.judgement.verdict);
        *self.verdicts.entry(verdict).or_default() += 1;
        let is_fair = !judgement.partial && trial.candidate.generation.repair_round == 0;
        self.left_out += u64::from(!is_fair && !trial.is_error());
        if trial.standing != Standing::Unplaced && !self.benchmarks.contains(&trial.benchmark) {
            self.benchmarks.insert(trial.benchmark.clone());
        }
        self.is_published |= !trial.benchmark.is_empty() && trial.task.is_none();
        let base = trial.part("base");
        self.key.clear();
        let task = trial.task.as_deref().unwrap_or_default();
        self.key.extend([&trial.benchmark, "\0", &trial.problem, "\0", task]);
        update(&mut self.models, &trial.candidate.model, |model| {
            *model.verdicts.entry(verdict).or_default() += 1;
            if trial.is_error() {
                update(&mut model.errors, &trial.benchmark, |errors| *errors += 1);
            } else if is_fair {
                update(&mut model.tasks, &self.key, |task| {
                    task.whole.add(verdict);
                    task.has_base |= base.is_some();
                    // An answer that was never run has no parts, and fails them all.
                    task.base.add(base.unwrap_or(verdict));
                });
            }
        });
    }

    pub fn trials(&self) -> u64 {
        self.verdicts.values().sum()
    }

    /// Whether rates say more than a list of verdicts does.
    pub fn are_worth_rating(&self) -> bool {
        self.is_published || self.samples().any(|samples| samples > 1)
    }

    fn samples(&self) -> impl Iterator<Item = u64> {
        self.models.values().flat_map(|model| model.tasks.values().map(|task| task.whole.samples))
    }

    pub fn verdict_table(&self) -> TextTable {
        let verdicts = self.verdicts.keys().map(|&verdict| format!(">{}", painted(verdict)));
        let mut table =
            TextTable::new(["model".into(), ">trials".into()].into_iter().chain(verdicts));
        for (name, model) in &self.models {
            let start = [cell(name), model.verdicts.values().sum::<u64>().to_string()];
            let counts = self.verdicts.keys().map(|v| model.verdicts.get(v).unwrap_or(&0));
            table.row(start.into_iter().chain(counts.map(u64::to_string)));
        }
        table
    }

    /// The most samples that some model has of each of its tasks in a benchmark.
    fn depth(&self, benchmark: &str) -> u64 {
        let fewest = |model: &ModelScores| {
            model.tasks_of(benchmark).iter().map(|task| task.whole.samples).min()
        };
        self.models.values().filter_map(fewest).max().unwrap_or(1)
    }

    /// A title, the table of rates, and what a reader must know about it.
    pub fn rates(&self, asked: &[u64]) -> (String, TextTable, String) {
        type Estimator = fn(Vec<Counts>, u64) -> Option<Rate>;
        let ks = self.benchmarks.iter().flat_map(|it| ks_to_show(asked, self.depth(it)));
        let ks = ks_to_show(&ks.collect::<Vec<_>>(), 1);
        let any = ks.iter().map(|&k| ('@', k, pass_at_k as Estimator));
        let all = ks.iter().filter(|&&k| k > 1).map(|&k| ('^', k, pass_all_k as Estimator));
        let columns: Vec<_> = any.chain(all).collect();
        let headings =
            ["benchmark", "model", "tests", ">tasks", ">samples", ">errors"].map(String::from);
        let rated = columns.iter().map(|(sign, k, _)| format!(">pass{sign}{k}"));
        let mut table = TextTable::new(headings.into_iter().chain(rated));
        let mut too_few = false;
        let is_mixed = self.benchmarks.len() > 1;
        let rows = self.benchmarks.iter().flat_map(|it| self.models.iter().map(move |m| (it, m)));
        for (benchmark, (name, model)) in rows {
            let own = model.tasks_of(benchmark);
            let errors = match is_mixed {
                true => model.errors.get(benchmark),
                false => model.verdicts.get(&Verdict::Error),
            };
            if is_mixed && own.is_empty() && errors.is_none() {
                continue;
            }
            let of =
                |part: fn(&TaskScores) -> Counts| own.iter().copied().map(part).collect::<Vec<_>>();
            let parts = if own.iter().any(|task| task.has_base) {
                vec![("base", of(|task| task.base)), ("base+plus", of(|task| task.whole))]
            } else {
                vec![("", of(|task| task.whole))]
            };
            for (part, tasks) in parts {
                let samples: u64 = tasks.iter().map(|task| task.samples).sum();
                let benchmark = if is_mixed { cell(benchmark) } else { String::new() };
                let mut row = vec![benchmark, cell(name), part.to_owned(), tasks.len().to_string()];
                row.extend([samples.to_string(), errors.map(u64::to_string).unwrap_or_default()]);
                for (_, k, estimate) in &columns {
                    let rate = estimate(tasks.clone(), *k);
                    too_few |= rate.is_none();
                    row.push(rate.map_or_else(|| "–".to_owned(), |rate| rate.to_string()));
                }
                table.row(row);
            }
        }
        let title = match self.benchmarks.first().filter(|name| !is_mixed && !name.is_empty()) {
            None => "Pass rates".to_owned(),
            Some(benchmark) => format!("Pass rates on {}", one_line(benchmark)),
        };
        (title, table, self.caveats(too_few))
    }

    fn caveats(&self, too_few: bool) -> String {
        let mut notes = "Means over tasks, with 95% intervals.".to_owned();
        if too_few {
            notes += " A dash: some task has fewer than k samples.";
        }
        if self.verdicts.contains_key(&Verdict::Error) {
            notes += " Errors are not samples.";
        }
        if self.left_out > 0 {
            let left_out = count(self.left_out, "trial");
            notes += &format!(" Left out as repairs or partial runs: {left_out}.");
        }
        notes
    }
}

/// A name from outside, fit for a table.
pub fn cell(name: &str) -> String {
    one_line(&clip(name, 60)).into_owned()
}
