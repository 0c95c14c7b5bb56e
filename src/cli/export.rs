//! `refgrade export`.

use super::Exit;
use super::options::LedgerArgs;
use crate::base::Fault;
use crate::results::ledger::{FilterArgs, Ledger, export_line};
use crate::results::report::{Stdout, complain};

/// Print every trial as JSON Lines, with its answer, judgements and labels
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
    filter: FilterArgs,
}

pub fn run(args: Args) -> Result<Exit, Fault> {
    let filter = args.filter.filter(args.problem.as_deref())?;
    let ledger = Ledger::open(&args.ledger.ledger)?;
    let trials = ledger.trials(&filter)?;
    let (mut out, mut exit) = (Stdout::open(), Exit::Done);
    for record in ledger.records(&trials) {
        match record.and_then(|record| export_line(&record, filter.label.as_deref())) {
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
    out.flush()?;
    Ok(exit)
}
