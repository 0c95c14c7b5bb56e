//! `refgrade fuzz`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::Exit;
use super::options::{EngineArgs, report_suite_faults};
use crate::base::{Candidate, Conditions, Fault, Fingerprinter, Standing, Trial, Verdict};
use crate::candidate::Flags;
use crate::cli::workspace;
use crate::grade::{Engine, Item, first_key};
use crate::results::report::{self, Output, OutputArgs};
use crate::search::{Budget, Campaign};
use crate::suite::{Problem, parse_duration};
use crate::task::Plan;

/// Look for an input on which a program and the oracle differ, and shrink it
#[derive(clap::Args, Debug)]
#[command(after_help = "\
Exits with 1 if a candidate fails. Nothing is recorded in the ledger.

Examples:
  refgrade fuzz solution.py --problem uva-227
  refgrade fuzz candidates/uva-227 --time 30s --seed 7 --save")]
pub struct Args {
    /// Files and folders of candidates
    #[arg(value_name = "CANDIDATE", required = true)]
    paths: Vec<PathBuf>,
    /// The problem of candidates that name none; in a folder of problems, the one to take
    #[arg(long, value_name = "ID")]
    problem: Option<String>,
    /// The model of candidates that name none; in a folder of models, the one to take
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// How many inputs to try on each candidate [default: 1000, or with --time, no limit]
    #[arg(long, short = 'n', value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    count: Option<u64>,
    /// How long to search on each candidate, such as 30s or 5m
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time: Option<Duration>,
    /// The same seed gives the same inputs
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Add each counterexample to the problem's cases
    #[arg(long)]
    save: bool,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args) -> Result<Exit, Fault> {
    let engine = args.engine.open()?;
    let mut exit = report_suite_faults(&engine);
    let flags =
        Flags { problem: args.problem.clone(), model: args.model.clone(), ..Flags::default() };
    let mut read = Vec::new();
    engine.read_candidates(&args.paths, &flags, &mut |item| {
        match item {
            Item::Read(candidate) => read.push(candidate),
            Item::Note(note) => report::note(&note),
            Item::Stored(..) => {}
        }
        true
    });

    let mut output = Output::open(&args.output)?;
    let mut tried = 0;
    for candidate in read {
        let trial = match candidate {
            Ok(candidate) => fuzz_one(&args, &engine, candidate, tried)?,
            Err(fault) => Some(Trial::unplaced(tried, None, fault)),
        };
        let Some(trial) = trial else { continue };
        if trial.standing == Standing::Unplaced {
            report::complain(&Fault::new(trial.judgement.findings.join(" ")));
        }
        exit = exit.max(match trial.judgement.verdict {
            Verdict::Pass => Exit::Done,
            Verdict::Error => Exit::Trouble,
            _ => Exit::GateFailed,
        });
        output.trial(&trial)?;
        output.flush()?;
        tried += 1;
    }
    if tried == 0 {
        return Err(Fault::new("there is no program to fuzz")
            .remedy("name a source file, or a reply that holds one"));
    }
    output.finish(&[])?;
    Ok(exit)
}

/// `None` for an answer that is no program.
fn fuzz_one(
    args: &Args,
    engine: &Engine,
    mut candidate: Candidate,
    position: u64,
) -> Result<Option<Trial>, Fault> {
    let problem = match searchable(engine, &candidate) {
        Ok(Some(problem)) => problem,
        Ok(None) => return Ok(None),
        Err(fault) => return Ok(Some(Trial::unplaced(position, Some(candidate), fault))),
    };
    let count = args.count.unwrap_or(if args.time.is_some() { u64::MAX } else { 1000 });
    let campaign = Campaign { seed: args.seed, count, time: args.time };
    let shrink = args.engine.shrink.map_or(Budget::FUZZ, Budget::of);
    let (fingerprint, fuzzed) = engine.with_tasks(&problem, |tasks| {
        let task = tasks.get(Plan::Code);
        (task.fingerprint(), task.fuzz(&candidate, campaign, shrink))
    });
    let (mut judgement, input) = fuzzed.unwrap_or_else(|stopped| (*stopped.0, None));
    if let Some(input) = input.filter(|_| args.save) {
        let path = workspace::save_counterexample(&problem, &input)?;
        judgement = judgement.finding(format!("The input is saved as {}.", path.display()));
    }
    // It speaks of the problem's cases, which are not run here.
    candidate.expect = None;
    Ok(Some(Trial {
        key: first_key(&problem.id, None, &candidate),
        position,
        candidate,
        problem: problem.id.clone(),
        benchmark: problem.benchmark.clone(),
        task: None,
        suite: Fingerprinter::new("fuzz").field(fingerprint).number(args.seed).finish(),
        conditions: Conditions::default(),
        judgement,
        standing: Standing::Judged,
        about: Plan::Code.about(&problem),
        review: None,
    }))
}

fn searchable(engine: &Engine, candidate: &Candidate) -> Result<Option<Arc<Problem>>, Fault> {
    let problem = engine.suite.of(candidate)?;
    // A problem with no input case yet has no plan for a program, and can be fuzzed all the same.
    match Plan::of(&problem, candidate, None, engine.runner.languages()) {
        Ok(Some(Plan::Question(_) | Plan::Output(_))) => Ok(None),
        Err(fault) if problem.takes_programs() => Err(fault),
        _ if problem.tools.can_generate() => Ok(Some(problem)),
        _ => Err(fault!("the problem `{}` cannot be fuzzed", problem.id)
            .remedy("give it an `oracle` and a `generator` in its problem.yaml")),
    }
}
