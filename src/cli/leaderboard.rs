//! `refgrade leaderboard`.

use super::Exit;
use super::options::LedgerArgs;
use crate::base::Fault;
use crate::results::history::leaderboard::Leaderboard;
use crate::results::ledger::{Filter, Ledger};
use crate::results::report::{SheetFormat, note};

/// Rank the models of each benchmark, and say which differences are beyond noise
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  refgrade leaderboard
  refgrade leaderboard --benchmark HumanEval+ --k 1,10 --format latex
  refgrade leaderboard --by difficulty --since 2025 --format csv")]
pub struct Args {
    /// Only this problem
    problem: Option<String>,
    /// Rank on each value of a field of the tasks or records, such as difficulty or contest_month;
    /// or by problem, case, date, month or year
    #[arg(long, value_name = "FIELD")]
    by: Option<String>,
    /// Print pass@K for each K, such as 1,10 [default: as far as the samples allow]
    #[arg(long, value_name = "K", value_delimiter = ',', value_parser = clap::value_parser!(u64).range(1..))]
    k: Vec<u64>,
    /// How to print the tables
    #[arg(long, value_enum, default_value_t)]
    format: SheetFormat,
    #[command(flatten)]
    ledger: LedgerArgs,
    #[command(flatten)]
    filter: Filter,
}

pub fn run(args: Args) -> Result<Exit, Fault> {
    let filter = args.filter.on(args.problem.as_deref())?;
    let ledger = Ledger::open(&args.ledger.ledger)?;
    let board = Leaderboard::read(&ledger, &filter, args.by.as_deref(), &args.k)?;
    if board.standings.is_empty() {
        note("no trial matches");
    }
    args.format.print(|| board.rows(), || board.sheets())?;
    Ok(Exit::Done)
}
