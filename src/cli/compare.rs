//! `refgrade compare`.

use super::Exit;
use super::options::LedgerArgs;
use crate::base::Fault;
use crate::results::history::compare;
use crate::results::ledger::{Filter, Ledger};
use crate::results::report::SheetFormat;
use crate::results::report::comparison::Named;
use crate::results::stats::Shift;

const EXAMPLES: &str = "\
Examples:
  refgrade compare before after                  two labels
  refgrade compare model-a model-b               two models
  refgrade compare 2024-06 2025 --model model-a  one model, then and now
  refgrade compare a b --benchmark MBPP+ --by category --format latex
  refgrade compare label:v2 model:v2             a prefix, where a name could mean either";

/// List what was fixed and what broke between two labels, models or dates
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What to compare against: a label, a model, or a day, month or year
    a: String,
    /// What to compare with it
    b: String,
    /// Only this problem
    #[arg(long, value_name = "ID")]
    problem: Option<String>,
    /// Compare each value of a field of the tasks or records by itself, such as difficulty
    #[arg(long, value_name = "FIELD")]
    by: Option<String>,
    /// How to print the comparison
    #[arg(long, value_enum, default_value_t)]
    format: SheetFormat,
    /// List every task, changed or not
    #[arg(long)]
    show_all: bool,
    #[command(flatten)]
    ledger: LedgerArgs,
    #[command(flatten)]
    filter: Filter,
}

pub fn run(args: Args) -> Result<Exit, Fault> {
    let ledger = Ledger::open(&args.ledger.ledger)?;
    let filter = args.filter.on(args.problem.as_deref())?;
    let mut all = compare::between(&ledger, &filter, [&args.a, &args.b], args.by.as_deref())?;
    let has_pairs = |Named { comparison, .. }: &Named| {
        comparison.test.is_some() || comparison.count(Shift::SuiteChanged) > 0
    };
    let is_empty = !all.iter().any(has_pairs);
    all.retain(|named| is_empty || has_pairs(named));
    // A paper wants the figures, and not every task behind them.
    let lists = args.show_all || args.format != SheetFormat::Latex;
    args.format.print(
        || all.iter().flat_map(Named::rows).collect(),
        || all.iter().flat_map(|named| named.sheets(lists, args.show_all)).collect(),
    )?;
    if is_empty {
        let cause = format!("`{}` and `{}` have no task in common", args.a, args.b);
        return Err(Fault::new(cause).remedy("grade answers to the same problems for both"));
    }
    Ok(Exit::Done)
}
