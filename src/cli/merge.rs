//! `refgrade merge`.

use std::path::PathBuf;

use super::Exit;
use super::options::LedgerArgs;
use crate::base::Fault;
use crate::base::text::count;
use crate::results::ledger;
use crate::results::report::{Stdout, complain};

/// Add the trials of other ledgers or exports to the ledger, nothing twice
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  refgrade merge shards/*.db last-year.jsonl.gz
  refgrade export --ledger other.db --label nightly | refgrade merge -")]
pub struct Args {
    /// Ledgers, or what `refgrade export` printed, gzipped or not; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    ledger: LedgerArgs,
}

pub fn run(args: Args) -> Result<Exit, Fault> {
    let merged = ledger::merge(&args.ledger.ledger, &args.files, &mut complain)?;
    let mut said =
        format!("{} added, {} already there", count(merged.added, "trial"), merged.known);
    if merged.judgements > 0 {
        said += &format!(", which gained {}", count(merged.judgements, "judgement"));
    }
    let mut out = Stdout::open();
    out.line(&said)?;
    out.flush()?;
    Ok(if merged.faults > 0 { Exit::Trouble } else { Exit::Done })
}
