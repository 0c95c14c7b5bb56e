//! `refgrade show`.

use super::Exit;
use super::options::LedgerArgs;
use crate::base::Fault;
use crate::base::text::count;
use crate::results::history::dossier;
use crate::results::ledger::{Filed, Ledger, short_key};
use crate::results::report::Stdout;

/// A name that fits more trials than this is refused, with this many of them.
const MOST: usize = 8;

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
    let found = ledger.find(&args.trial)?;
    let records = ledger.records(&found[..found.len().min(MOST)]);
    match &records.collect::<Result<Vec<Filed>, Fault>>()?[..] {
        [] => Err(fault!("the ledger has no trial `{}`", args.trial)
            .remedy("`refgrade history --trials` lists them")),
        [record] => {
            let mut out = Stdout::default();
            out.text(&dossier::render(record))?;
            out.flush()?;
            Ok(Exit::Done)
        }
        several => {
            let describe = |record: &Filed| {
                let (key, candidate) = (short_key(record.key), &record.candidate);
                format!("\n  {key}  {}  {}  {}", record.date(), candidate.problem, record.model())
            };
            let listed: String = several.iter().map(describe).collect();
            Err(fault!("`{}` fits {}", args.trial, count(found.len(), "trial"))
                .remedy(format!("name one by its id, such as:{listed}")))
        }
    }
}
