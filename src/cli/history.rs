//! `refgrade history`.

use super::options::LedgerArgs;
use super::{Exit, Listing};
use crate::base::Fault;
use crate::results::history::listing;
use crate::results::history::{self, History};
use crate::results::ledger::{Filter, Ledger};
use crate::results::report::terminal::{BOLD, DIM, paint};
use crate::results::report::{Stdout, note};

/// The trials listed under the tables.
const LATEST: usize = 12;

/// Show models against dates: passes, first solved, and what has regressed
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  refgrade history
  refgrade history uva-227 --since 2024 --trials
  refgrade history --label nightly --format jsonl")]
pub struct Args {
    /// Only this problem, task by task
    problem: Option<String>,
    /// List every trial instead, with the id that `refgrade show` takes
    #[arg(long)]
    trials: bool,
    /// jsonl has a row for each problem and model, or with --trials for each trial
    #[arg(long, value_enum, default_value_t = Listing::Text)]
    format: Listing,
    #[command(flatten)]
    ledger: LedgerArgs,
    #[command(flatten)]
    filter: Filter,
}

pub fn run(args: Args) -> Result<Exit, Fault> {
    let filter = args.filter.on(args.problem.as_deref())?;
    let history = History::read(Ledger::open(&args.ledger.ledger)?, &filter)?;
    let mut out = Stdout::default();
    if history.problems.is_empty() {
        note("no trial matches");
    } else if args.trials {
        history.print_all(args.format == Listing::Jsonl, &mut out)?;
    } else if args.format == Listing::Jsonl {
        history::jsonl::print(&history, &mut out)?;
    } else {
        let total = history.trials();
        let heading = if total > LATEST {
            paint(BOLD, "Latest trials") + &paint(DIM, format!("  --trials lists all {total}"))
        } else {
            paint(BOLD, "Trials")
        };
        let latest = history.table(&listing::latest(&history, LATEST))?;
        out.text(&format!("{}\n{heading}\n{latest}", history::text::render(&history)?))?;
    }
    out.flush()?;
    Ok(Exit::Done)
}
