//! `refgrade forget`.

use super::Exit;
use super::options::LedgerArgs;
use crate::base::Fault;
use crate::base::text::count;
use crate::results::history::{History, listing};
use crate::results::ledger::{Action, Corrector, Filter, Forgotten, Ledger};
use crate::results::report::{Stdout, note};

/// Take trials out of history, such as a bad paste; without --yes, only show which
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  refgrade forget 3fa85f64 --yes
  refgrade forget --model example-a --date 2025-03-01
  refgrade forget --undo                 list all that is forgotten
  refgrade forget --undo 3fa85f64 --yes")]
pub struct Args {
    /// The starts of trials' ids, or candidates' own ids or paths [default: all that pass the filters]
    #[arg(value_name = "TRIAL")]
    names: Vec<String>,
    /// Only this problem
    #[arg(long, value_name = "ID")]
    problem: Option<String>,
    /// A reason to keep with it
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    why: String,
    /// Bring forgotten trials back instead
    #[arg(long)]
    undo: bool,
    /// Do it
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    ledger: LedgerArgs,
    #[command(flatten)]
    filter: Filter,
}

pub fn run(args: Args) -> Result<Exit, Fault> {
    let (path, forgotten) = (&args.ledger.ledger, args.undo.then_some(Forgotten::Only));
    let ledger = Ledger::open(path)?;
    let mut filter = args.filter.on(args.problem.as_deref())?.with(forgotten.unwrap_or_default());
    let named = args.names.iter().map(|name| ledger.find(name, &filter));
    filter.trials = named.collect::<Result<_, _>>()?;
    if filter.is_open() && !args.undo {
        return Err(Fault::new("nothing says which trials to forget")
            .remedy("name them, or pick them with filters such as --model and --date"));
    }
    let earlier =
        if args.undo { vec![] } else { ledger.trials(&filter.clone().with(Forgotten::Only))? };
    let history = History::read(ledger, &filter)?;
    if history.problems.is_empty() {
        note(if args.undo { "no forgotten trial matches" } else { "no trial in history matches" });
        return Ok(Exit::Done);
    }
    if args.yes {
        // Without these filters all of a trial's benchmarks were listed, and later ones follow suit.
        // Not so for tables: `B` to another table's question 7 has the same id, and is another answer.
        let is_narrow = !filter.benchmarks.is_empty() || filter.label.is_some();
        let trials = listing::all(&history).map(|(problem, attempt)| {
            let is_of_a_table = problem.tasks[0].name.as_ref() == Some(&problem.id);
            (attempt.trial, if is_narrow || is_of_a_table { &*problem.benchmark } else { "" })
        });
        let action = if args.undo { Action::Restore } else { Action::Forget };
        Corrector::open(path)?.correct(trials, action, None, &args.why)?;
    }
    let trials = count(history.distinct_trials().len(), "trial");
    let outcome = match (args.yes, args.undo) {
        (true, false) if !earlier.is_empty() => format!(
            "Forgot {trials}. The same command with --undo brings them back, and {} forgotten before.",
            count(earlier.len(), "trial")
        ),
        (true, false) => format!("Forgot {trials}. The same command with --undo reverses that."),
        (true, true) => format!("Brought back {trials}."),
        (false, false) => format!("This would forget {trials}. Nothing has changed: add --yes."),
        (false, true) => format!("This would bring back {trials}. Nothing has changed: add --yes."),
    };
    Stdout::show(&format!("{}\n{outcome}\n", history.preview()?))?;
    Ok(Exit::Done)
}
