//! `refgrade regrade`.

use std::collections::BTreeMap;

use super::options::{EngineArgs, LedgerArgs, report_suite_faults};
use super::{Exit, Listing};
use crate::base::text::{clip, count};
use crate::base::{Fault, Trial, Verdict};
use crate::results::history::regrade::{Cause, Regrade, Regraded};
use crate::results::ledger::{Filter, Ledger, Recorder, short_key};
use crate::results::report::progress::{self, aside};
use crate::results::report::terminal::{DIM, one_line, paint, painted};
use crate::results::report::{Stdout, TextTable, complain, json_line, note};

/// Flips in one table, which is laid out in memory.
const PAGE: u64 = 1000;
/// Errors that are spelt out; the rest are only counted.
const ERRORS_SHOWN: u64 = 20;

/// Judge the stored answers again under today's cases and conditions, and list the verdicts that flip
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  refgrade regrade
  refgrade regrade uva-227 --no-record
  refgrade regrade --label march --as-label march-regraded")]
pub struct Args {
    /// Only this problem
    problem: Option<String>,
    /// Tag the new judgements with this label; other labels keep the ones that they tagged
    #[arg(long, value_name = "NAME")]
    as_label: Vec<String>,
    /// Run every answer and oracle again, though nothing seems to have changed: to retry a timeout, say
    #[arg(long)]
    force: bool,
    /// Only show what would flip
    #[arg(long, conflicts_with = "as_label")]
    no_record: bool,
    /// How to print the flips
    #[arg(long, value_enum, default_value_t = Listing::Text)]
    format: Listing,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    ledger: LedgerArgs,
    #[command(flatten)]
    filter: Filter,
}

pub fn run(mut args: Args) -> Result<Exit, Fault> {
    args.engine.allow_no_cases();
    let path = &args.ledger.ledger;
    let ledger = Ledger::open(path)?;
    let trials = ledger.trials(&args.filter.on(args.problem.as_deref())?)?;
    let engine = args.engine.open_afresh(args.force)?;
    args.ledger.hide_from(&engine);
    let exit = report_suite_faults(&engine);
    let recorder = if args.no_record {
        Recorder::preview(path)?
    } else {
        Recorder::open(path, &args.as_label)?
    };
    let mut printer = Printer { format: args.format, ..Printer::default() };
    let progress = progress::start(true);
    progress::expect_total(&progress, trials.len() as u64);
    let across_tables = !args.filter.benchmarks.is_empty();
    let regrade =
        Regrade { engine: &engine, recorder: &recorder, force: args.force, across_tables };
    regrade.run(ledger, &trials, |outcome| {
        progress.inc(1);
        printer.add(outcome)
    })?;
    drop(progress);
    recorder.finish()?;
    Ok(exit.max(printer.finish()?))
}

#[derive(Default)]
struct Printer {
    format: Listing,
    out: Stdout,
    /// The flips that are not printed yet.
    rows: Vec<[String; 7]>,
    same: u64,
    flipped: u64,
    now_pass: u64,
    now_fail: u64,
    errors: u64,
    left_alone: BTreeMap<&'static str, u64>,
}

impl Printer {
    fn add(&mut self, outcome: Regraded<'_>) -> Result<(), Fault> {
        match outcome {
            Regraded::LeftAlone(why, trials) => *self.left_alone.entry(why).or_default() += trials,
            Regraded::Same => self.same += 1,
            Regraded::Flipped(before, cause, trial) => return self.flip(before, &cause, trial),
            Regraded::Failed(key, trial) => {
                self.errors += 1;
                if self.errors <= ERRORS_SHOWN {
                    let why = trial.judgement.findings.join("; ");
                    complain(&fault!("trial {}: {why}", short_key(key)));
                }
            }
        }
        Ok(())
    }

    fn flip(&mut self, before: Verdict, (cause, why): &Cause, trial: &Trial) -> Result<(), Fault> {
        let after = trial.judgement.verdict;
        self.flipped += 1;
        self.now_pass += u64::from(after == Verdict::Pass);
        self.now_fail += u64::from(before == Verdict::Pass);
        if self.format == Listing::Jsonl {
            let mut trial = trial.clone();
            trial.candidate.extra.retain(|name, _| name != "before" && name != "cause");
            let mut line = json_line(&trial);
            line.pop();
            return self.out.line(&format!(r#"{line},"before":"{before}","cause":"{cause}"}}"#));
        }
        let review = trial.review.iter().map(|it| format!("; the review as {} stands", it.verdict));
        self.rows.push([
            short_key(trial.key),
            one_line(&trial.problem).into_owned(),
            one_line(trial.task.as_deref().unwrap_or_default()).into_owned(),
            one_line(&trial.candidate.model).into_owned(),
            one_line(&clip(trial.candidate.name(), 80)).into_owned(),
            format!("{} → {}", painted(before), painted(after)),
            paint(DIM, one_line(&(why.clone() + &String::from_iter(review)))),
        ]);
        if self.flipped.is_multiple_of(PAGE) { self.print_table() } else { Ok(()) }
    }

    fn print_table(&mut self) -> Result<(), Fault> {
        let mut table =
            TextTable::new(["trial", "problem", "case", "model", "id", "verdict", "why"]);
        self.rows.drain(..).for_each(|row| table.row(row));
        let text = table.render();
        aside(|| self.out.text(&text).and_then(|()| self.out.flush()))
    }

    fn finish(mut self) -> Result<Exit, Fault> {
        self.print_table()?;
        let judged = self.same + self.flipped;
        let mut said = format!("{} regraded: {} flipped", count(judged, "trial"), self.flipped);
        if self.flipped > 0 {
            said += &format!(" ({} now pass, {} no longer)", self.now_pass, self.now_fail);
        }
        if self.errors > 0 {
            said += &format!("; {}, where earlier verdicts stand", count(self.errors, "error"));
        }
        for (reason, trials) in &self.left_alone {
            said += &format!("; {trials} {reason} left alone");
        }
        match self.format {
            Listing::Text => self.out.line(&said)?,
            Listing::Jsonl => note(&said),
        }
        self.out.flush()?;
        if judged + self.errors == 0 {
            return Err(Fault::new("nothing was regraded")
                .remedy("check the filters, and name the cases of these trials with --cases"));
        }
        Ok(if self.errors > 0 { Exit::Trouble } else { Exit::Done })
    }
}
