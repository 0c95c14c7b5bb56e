//! `refgrade grade`: here, as one shard, or on a cluster.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Exit;
use super::options::{CandidateArgs, EngineArgs, RecordArgs};
use super::results::Results;
use crate::base::{Fault, Standing};
use crate::grade::cluster::{self, shard_file};
use crate::grade::{Counted, Engine, Event, Memory, Order, Shard};
use crate::results::gate::GateArgs;
use crate::results::ledger::Recorder;
use crate::results::report::{self, OutputArgs};

/// Grade answers, show why the wrong ones are wrong, and record the trials
#[derive(clap::Args, Debug)]
#[command(after_help = "\
Examples:
  refgrade grade
  refgrade grade solution.py --problem uva-227
  pbpaste | refgrade grade - --problem uva-227 --model example-a --date 2025-03-14
  refgrade grade samples.jsonl --cases HumanEval.jsonl.gz --format jsonl
  refgrade grade samples.jsonl --slurm 16 --sbatch=--cpus-per-task=8")]
pub struct Args {
    /// Files and folders of candidates, or - for records or one reply on standard input [default: candidates]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    candidates: CandidateArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten, next_help_heading = "Output")]
    output: OutputArgs,
    #[command(flatten, next_help_heading = "Ledger")]
    record: RecordArgs,
    #[command(flatten, next_help_heading = "Gates")]
    gates: GateArgs,
    #[command(flatten, next_help_heading = "Clusters")]
    cluster: ClusterArgs,
}

#[derive(clap::Args, Debug)]
struct ClusterArgs {
    /// Grade only part I of N, such as 2/4
    #[arg(long, value_name = "I/N", conflicts_with_all = ["baseline", "save_baseline"])]
    shard: Option<Shard>,
    /// Grade in N shards as a Slurm job array, and merge the results here
    #[arg(long, value_name = "N", conflicts_with = "shard", value_parser = clap::value_parser!(u64).range(1..=100_000))]
    slurm: Option<u64>,
    /// Pass an option on to sbatch, as in --sbatch=--partition=cpu; may be given several times
    #[arg(long, value_name = "OPTION", requires = "slurm", allow_hyphen_values = true)]
    sbatch: Vec<String>,
    /// How often to submit a shard again if it does not finish
    #[arg(long, value_name = "N", requires = "slurm", default_value_t = 2)]
    slurm_retries: u32,
    /// How a Slurm job hands its trials back.
    #[arg(long, hide = true, requires = "shard")]
    shard_file: Option<PathBuf>,
}

pub fn run(mut args: Args) -> Result<Exit, Fault> {
    if !args.paths.is_empty() {
        args.engine.allow_no_cases();
    }
    let engine = args.engine.open()?;
    if let Some(problem) = &args.candidates.problem {
        engine.suite.find(problem)?;
    }
    if let Some(path) = &args.cluster.shard_file {
        return as_slurm_job(&args, &engine, path);
    }
    let recorder = args.record.open()?;
    args.record.ledger.hide_from(&engine);
    let mut results = Results::open(&engine, &args.output, &args.gates)?;
    let graded = match args.cluster.slurm {
        Some(shards) => on_slurm(&args, shards, recorder.as_ref(), &mut results),
        None => here(&args, &engine, recorder.as_ref(), 0, &mut |event| results.take(event)),
    };
    let recorded = recorder.map_or(Ok(()), Recorder::finish_run);
    graded.and(recorded)?;
    results.finish()
}

fn here(
    args: &Args,
    engine: &Engine,
    recorder: Option<&Recorder>,
    skip: u64,
    sink: &mut dyn FnMut(Event<'_>) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let flags = args.candidates.flags();
    let memory = recorder.map(|recorder| recorder as _);
    let job = Order { narrow: flags.case.as_deref(), shard: args.cluster.shard, skip, memory };
    engine.run(job, |each| engine.read_candidates(&args.paths, &flags, each), sink)
}

/// Verdicts are in the file, so the job's exit code says only whether it finished.
fn as_slurm_job(args: &Args, engine: &Engine, path: &Path) -> Result<Exit, Fault> {
    let mut file = shard_file::ShardWriter::open(path)?;
    if file.earlier.is_finished() {
        return Ok(Exit::Done);
    }
    let mut total = 0;
    here(args, engine, None, file.earlier.trials, &mut |event| match event {
        Event::Trial(trial) => file.trial(trial),
        Event::Waiting | Event::Note(_) => file.flush(),
        Event::Counted(Counted { trials, in_other_shards, .. }) => {
            total = trials + in_other_shards;
            Ok(())
        }
    })?;
    file.finish(total).map(|()| Exit::Done)
}

fn on_slurm(
    args: &Args,
    shards: u64,
    recorder: Option<&Recorder>,
    results: &mut Results,
) -> Result<(), Fault> {
    if args.paths.iter().any(|path| path == Path::new("-")) {
        return Err(
            Fault::new("Slurm jobs cannot read this standard input").remedy("save it in a file")
        );
    }
    let mut grade_args: Vec<OsString> = [args.candidates.words(), args.engine.words()].concat();
    grade_args.push("--".into());
    grade_args.extend(args.paths.iter().map(OsString::from));
    let outcome = cluster::run(
        &cluster::Array {
            shards,
            retries: args.cluster.slurm_retries,
            sbatch_options: &args.cluster.sbatch,
            grade_args,
            parent: Path::new(".refgrade"),
        },
        &report::note,
    )?;

    let mut trials = 0;
    let whole = shard_file::merge(&outcome.files, &mut |trial| {
        trials += 1;
        results.take(Event::Trial(&trial))?;
        let recorder = recorder.filter(|_| trial.standing != Standing::Unplaced);
        recorder.map_or(Ok(()), |recorder| recorder.record(Arc::new(trial)))
    })?;
    results.take(Event::Counted(Counted { trials, ..Counted::default() }))?;
    results.take(Event::Waiting)?;
    if let Some(fault) = outcome.unfinished {
        return Err(fault);
    }
    if !whole {
        return Err(Fault::in_file(
            &outcome.folder,
            "the shards did not all read the same candidates",
        )
        .remedy("run it again while the files stay as they are"));
    }
    std::fs::remove_dir_all(&outcome.folder).ok();
    Ok(())
}
