//! `refgrade export`.

use super::Exit;
use super::options::LedgerArgs;
use crate::base::Fault;
use crate::results::ledger::{Exporter, Filter, Forgotten, Ledger};
use crate::results::report::{Stdout, complain};

/// Print every trial as JSON Lines, with its answer, judgements, labels and corrections
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  refgrade export | gzip > trials.jsonl.gz
  refgrade export uva-227 --since 2025")]
pub struct Args {
    /// Only this problem
    problem: Option<String>,
    #[command(flatten)]
    ledger: LedgerArgs,
    #[command(flatten)]
    filter: Filter,
}

pub fn run(args: Args) -> Result<Exit, Fault> {
    let filter = args.filter.on(args.problem.as_deref())?.with(Forgotten::Included);
    let ledger = Ledger::open(&args.ledger.ledger)?;
    let trials = ledger.trials(&filter)?;
    let (mut out, mut exit) = (Stdout::default(), Exit::Done);
    let mut exporter = Exporter::new(ledger.benchmarks_meant(&filter)?);
    std::thread::scope(|scope| {
        // Reading records takes about as long as writing them.
        let (read, batches) = crossbeam_channel::bounded(2);
        let reader = move || {
            trials.chunks(32).try_for_each(|some| read.send(Vec::from_iter(ledger.records(some))))
        };
        std::thread::Builder::new().spawn_scoped(scope, reader).map_err(Fault::new)?;
        for record in batches.into_iter().flatten() {
            match record.and_then(|record| exporter.line(record, &filter)) {
                Ok(line) => out.line(&line)?,
                // Exporting is how the rest of a damaged ledger is saved.
                Err(fault) => {
                    complain(&fault);
                    exit = Exit::Trouble;
                }
            }
            if out.is_closed() {
                break;
            }
        }
        out.flush()
    })?;
    Ok(exit)
}
