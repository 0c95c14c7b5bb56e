//! `refgrade report`.

use std::path::PathBuf;

use super::Exit;
use super::options::LedgerArgs;
use crate::base::Fault;
use crate::base::draft::Draft;
use crate::base::text::count;
use crate::results::history::History;
use crate::results::history::listing::Source;
use crate::results::ledger::{FilterArgs, Ledger};
use crate::results::page::{self, Page};
use crate::results::report::note;

/// Write the history as one self-contained web page
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  refgrade report --out report.html
  refgrade report --label nightly --since 2025-03 --title 'Nightly runs' --out nightly.html")]
pub struct Args {
    /// Only this problem
    problem: Option<String>,
    /// The page to write
    #[arg(long, short, value_name = "FILE", default_value = "report.html")]
    out: PathBuf,
    /// The page's heading
    #[arg(long, value_name = "TEXT", default_value = "Trial history")]
    title: String,
    #[command(flatten)]
    ledger: LedgerArgs,
    #[command(flatten)]
    filter: FilterArgs,
}

pub fn run(args: Args) -> Result<Exit, Fault> {
    let filter = args.filter.filter(args.problem.as_deref())?;
    let ledger = Ledger::open(&args.ledger.ledger)?;
    let history = History::read(&ledger, &filter)?;
    if history.problems.is_empty() {
        return Err(Fault::new("no trial matches, so there is nothing to report")
            .remedy("grade some answers, or widen the filters"));
    }
    if args.out.canonicalize().is_ok_and(|out| Some(out) == args.ledger.ledger.canonicalize().ok())
    {
        return Err(Fault::in_file(&args.out, "this is the ledger").remedy(page::ELSEWHERE));
    }
    let unwritable = |error| page::unwritable(&args.out, &error);
    let mut file = Draft::replacing(&args.out).map_err(unwritable)?;
    let source = Source { ledger: &ledger, label: filter.label.as_deref() };
    let page = Page { title: &args.title, history: &history, source };
    page.write(&args.out, &mut file)?;
    file.finish().map_err(unwritable)?;
    note(&format!("wrote {}, with {}", args.out.display(), count(history.trials(), "trial")));
    Ok(Exit::Done)
}
