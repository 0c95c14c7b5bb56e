//! Conditions that fail a run: missed expectations, baselines and pass rates.

mod baseline;
mod regression;
mod state;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use self::state::Snapshot;
use crate::base::text::{count, some_of};
use crate::base::{Fault, Trial, did_you_mean};
use crate::results::report::{note, warn};
use crate::results::stats::{Counts, percent};

/// Missed expectations that are named; the rest are counted.
const MISSES_NAMED: usize = 50;

#[derive(clap::Args, Clone, Debug, Default)]
pub struct GateArgs {
    /// Exit 1 if something that passed in this baseline no longer does, or is missing
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Hold every model of this run to what this model did in the baseline
    #[arg(long, value_name = "NAME", requires = "baseline")]
    pub baseline_model: Option<String>,
    /// Write what passes now to a small file that is made to be committed
    #[arg(long, value_name = "FILE")]
    pub save_baseline: Option<PathBuf>,
    /// Exit 1 if fewer of the trials pass: 0 to 1, or a percentage such as 80%
    #[arg(long, value_name = "RATE", value_parser = parse_rate)]
    pub min_pass_rate: Option<f64>,
}

fn parse_rate(text: &str) -> Result<f64, Fault> {
    // An exponent moves the point exactly, where dividing by 100 would round twice.
    let number = text.trim().strip_suffix('%').map(|number| format!("{}e-2", number.trim()));
    let rate = number.as_deref().unwrap_or(text.trim()).parse();
    rate.ok().filter(|rate| (0.0..=1.0).contains(rate)).ok_or_else(|| {
        Fault::new("give a share from 0 to 1, such as 0.8, or a percentage, such as 80%")
    })
}

#[derive(Default)]
pub struct Gates {
    args: GateArgs,
    baseline: Option<Snapshot>,
    /// `--baseline` and `--save-baseline` name one file.
    is_ratchet: bool,
    now: Snapshot,
    first_attempts: Counts,
    /// Those of `first_attempts`.
    benchmarks: BTreeSet<String>,
    trials: u64,
    /// Errors and bad input: the run says less than it should.
    is_damaged: bool,
    has_partial: bool,
    misses: Vec<String>,
    missed: usize,
}

impl Gates {
    /// Reads the baseline now, so that a bad one is reported before any grading.
    pub fn open(args: &GateArgs) -> Result<Self, Fault> {
        let paths = args.baseline.as_deref().zip(args.save_baseline.as_deref());
        let is_ratchet = paths.is_some_and(|(old, new)| is_same_file(old, new));
        if let Some(path) = &args.save_baseline {
            baseline::check_replaceable(path)?;
        }
        let baseline = match &args.baseline {
            Some(path) if is_ratchet && !path.exists() => {
                note(&format!("{} does not exist yet, so this run starts it", path.display()));
                None
            }
            Some(path) => Some(baseline::read(path)?),
            None => None,
        };
        if let Some((baseline, old)) = baseline.as_ref().zip(args.baseline_model.as_deref())
            && !baseline.models().contains(old)
        {
            return Err(fault!("the baseline has no model `{old}`")
                .remedy(did_you_mean(old, baseline.models())));
        }
        Ok(Self { args: args.clone(), baseline, is_ratchet, ..Self::default() })
    }

    pub fn trial(&mut self, trial: &Trial) {
        let (candidate, judgement) = (&trial.candidate, &trial.judgement);
        self.trials += 1;
        self.is_damaged |= trial.is_error();
        self.has_partial |= judgement.partial;
        if let Some(expect) = candidate.expect.as_ref().filter(|_| trial.missed_expectation()) {
            self.missed += 1;
            if self.missed <= MISSES_NAMED {
                let task = state::TaskId::of(trial);
                let (name, verdict) = (candidate.name(), judgement.verdict);
                self.misses.push(format!("{name} ({task}): expected {expect}, got {verdict}"));
            }
        }
        if candidate.generation.repair_round > 0 {
            return;
        }
        if !judgement.partial {
            self.first_attempts.add(judgement.verdict);
            if !trial.is_error() && !self.benchmarks.contains(&trial.benchmark) {
                self.benchmarks.insert(trial.benchmark.clone());
            }
        }
        if self.baseline.is_some() || self.args.save_baseline.is_some() {
            self.now.add(trial);
        }
    }

    /// Saves a baseline if asked to, and gives a sentence for each thing that failed.
    pub fn finish(mut self) -> Result<Vec<String>, Fault> {
        let mut failed = std::mem::take(&mut self.misses);
        if self.missed > MISSES_NAMED {
            let rest = count(self.missed - MISSES_NAMED, "more candidate");
            failed.push(format!("{rest} missed their `expect`"));
        }
        failed.extend(self.low_pass_rate());
        match (&mut self.baseline, &self.args.baseline_model) {
            (Some(baseline), Some(old)) => {
                baseline.hand_down(old, &self.now.models());
                let sentences = regression::between(baseline, &self.now).into_iter();
                failed.extend(sentences.map(|it| format!("{it}; the baseline is that of {old}")));
            }
            (Some(baseline), None) => failed.extend(regression::between(baseline, &self.now)),
            (None, _) => {}
        }
        if let Some(path) = &self.args.save_baseline {
            self.save(path, !failed.is_empty())?;
        }
        Ok(failed)
    }

    fn low_pass_rate(&self) -> Option<String> {
        let (least, counts) = (self.args.min_pass_rate?, self.first_attempts);
        if counts.samples == 0 {
            let cause = "--min-pass-rate has nothing to count: no whole first attempt was judged";
            return (self.trials > 0 && least > 0.0).then(|| cause.to_owned());
        }
        (counts.share() < least).then(|| {
            let (rate, least) = (percent(counts.share()), percent(least));
            let names = self.benchmarks.iter().map(|it| if it.is_empty() { "folders" } else { it });
            let names: Vec<&str> = names.collect();
            let span = match names.len() {
                ..2 => String::new(),
                _ => format!(" over {} together", some_of(&names, 8)),
            };
            format!(
                "the pass rate is {rate} ({counts}){span}, below the --min-pass-rate of {least}"
            )
        })
    }

    fn save(&self, path: &Path, gate_failed: bool) -> Result<(), Fault> {
        let flaws = [
            (self.is_damaged, "this run had errors"),
            (self.has_partial, "this run was narrowed to some cases"),
            (self.trials == 0, "this run graded nothing"),
            (self.is_ratchet && gate_failed, "a gate failed"),
        ];
        let (name, flaw) = (path.display(), flaws.into_iter().find(|(applies, _)| *applies));
        match flaw {
            Some((_, flaw)) if path.exists() => {
                warn(&format!("the baseline {name} was left as it was, because {flaw}"));
                return Ok(());
            }
            Some((_, flaw)) => warn(&format!("the baseline {name} is new, and {flaw}")),
            None => {}
        }
        baseline::write(path, &self.now)
    }
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    let resolved = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    resolved(a) == resolved(b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rates_are_shares_or_percentages() {
        assert_eq!(parse_rate("0.8"), Ok(0.8));
        assert_eq!(parse_rate("57.7%"), Ok(577.0 / 1000.0));
        for bad in ["80", "-0.1", "101%", "NaN", "%", ""] {
            assert!(parse_rate(bad).is_err(), "{bad}");
        }
    }
}
