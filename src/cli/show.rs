//! `refgrade show`.

use super::Exit;
use super::options::LedgerArgs;
use crate::base::Fault;
use crate::results::history::dossier;
use crate::results::ledger::{Filter, Forgotten, Ledger};
use crate::results::report::Stdout;

/// Print one trial: the question, the answer, what was read from it, and the diff
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  refgrade history uva-227 --trials
  refgrade show 3fa85f64")]
pub struct Args {
    /// The start of a trial's id (4 digits or more), or a candidate's own id or path
    trial: String,
    #[command(flatten)]
    ledger: LedgerArgs,
}

pub fn run(args: Args) -> Result<Exit, Fault> {
    let ledger = Ledger::open(&args.ledger.ledger)?;
    let trial = [ledger.find(&args.trial, &Filter::default().with(Forgotten::Included))?];
    ledger.records(&trial).try_for_each(|record| Stdout::show(&dossier::render(&record?)))?;
    Ok(Exit::Done)
}
