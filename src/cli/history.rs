//! `refgrade history`.

use super::Exit;
use super::options::LedgerArgs;
use crate::base::Fault;
use crate::results::history::listing::{self, Source};
use crate::results::history::{self, History};
use crate::results::ledger::{FilterArgs, Ledger};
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
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    ledger: LedgerArgs,
    #[command(flatten)]
    filter: FilterArgs,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Jsonl,
}

pub fn run(args: Args) -> Result<Exit, Fault> {
    let filter = args.filter.filter(args.problem.as_deref())?;
    let ledger = Ledger::open(&args.ledger.ledger)?;
    let history = History::read(&ledger, &filter)?;
    let source = Source { ledger: &ledger, label: filter.label.as_deref() };
    let mut out = Stdout::open();
    if history.problems.is_empty() {
        note("no trial matches");
    } else if args.trials {
        source.print_all(&history, args.format == Format::Jsonl, &mut out)?;
    } else if args.format == Format::Jsonl {
        history::jsonl::print(&history, &mut out)?;
    } else {
        let total = history.trials();
        let heading = if total > LATEST {
            paint(BOLD, "Latest trials") + &paint(DIM, format!("  --trials lists all {total}"))
        } else {
            paint(BOLD, "Trials")
        };
        let latest = source.table(&listing::latest(&history, LATEST))?;
        out.text(&format!("{}\n{heading}\n{latest}", history::text::render(&history)))?;
    }
    out.flush()?;
    Ok(Exit::Done)
}
