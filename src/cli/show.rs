//! `refgrade show`.

use super::Exit;
use super::options::LedgerArgs;
use crate::base::Fault;
use crate::base::text::count;
use crate::results::history::dossier;
use crate::results::ledger::{Ledger, Record, short_key};
use crate::results::report::Stdout;

/// A name that fits more trials than this is refused, with this many of them.
const MOST: usize = 8;

/// Print one trial: the answer, what was read from it, and the diff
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
    let found = ledger.find(&args.trial)?;
    let records = ledger.records(&found[..found.len().min(MOST)]);
    match &records.collect::<Result<Vec<Record>, Fault>>()?[..] {
        [] => Err(Fault::new(format!("the ledger has no trial `{}`", args.trial))
            .remedy("`refgrade history --trials` lists them")),
        [record] => {
            let mut out = Stdout::open();
            out.text(&dossier::render(record))?;
            out.flush()?;
            Ok(Exit::Done)
        }
        several => {
            let describe = |record: &Record| {
                let (key, candidate) = (short_key(record.key), &record.candidate);
                format!("\n  {key}  {}  {}  {}", record.date(), candidate.problem, candidate.model)
            };
            let listed: String = several.iter().map(describe).collect();
            Err(Fault::new(format!("`{}` fits {}", args.trial, count(found.len(), "trial")))
                .remedy(format!("name one by its id, such as:{listed}")))
        }
    }
}
