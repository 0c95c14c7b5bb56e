//! `refgrade rename`.

use super::Exit;
use super::options::{LedgerArgs, PreviewArgs};
use crate::base::Fault;
use crate::base::text::count;
use crate::results::history::History;
use crate::results::ledger::{Corrector, Filter, Ledger, Rename};
use crate::results::report::terminal::one_line;
use crate::results::report::{Stdout, warn};

/// Give a model another name; answers graded later under the old one count for the new
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  refgrade rename unknown example-a
  refgrade rename unknown example-a --undo")]
pub struct Args {
    /// The model's name now
    old: String,
    /// Its new name; if a model has that already, the two become one
    #[arg(required_unless_present = "undo")]
    new: Option<String>,
    /// Take back the latest renaming of OLD
    #[arg(long)]
    undo: bool,
    #[command(flatten)]
    preview: PreviewArgs,
    #[command(flatten)]
    ledger: LedgerArgs,
}

pub fn run(args: Args) -> Result<Exit, Fault> {
    let (path, old, new) = (&args.ledger.ledger, &args.old, args.new.as_deref().map(str::trim));
    let ledger = Ledger::open(path)?;
    let mut renames = ledger.renames.clone();
    let is_meant =
        |it: &Rename| !it.undone && it.old == *old && new.is_none_or(|new| it.new == new);
    let undone = renames.iter().rposition(is_meant).filter(|_| args.undo);
    let (mut filter, mut joins) = (Filter::default(), false);
    let new = match (undone, new) {
        (Some(at), _) => {
            renames[at].undone = true;
            filter.trials = ledger.renamed_otherwise(&renames)?;
            renames[at].new.clone()
        }
        _ if args.undo => {
            let known = renames.iter().filter(|it| !it.undone);
            let known: Vec<_> = known.map(|it| format!("`{}` to `{}`", it.old, it.new)).collect();
            let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
            return Err(
                fault!("there is no such renaming of `{old}`").remedy(format!("there is {known}"))
            );
        }
        (None, Some(new)) if !new.is_empty() && new != old => {
            (filter.models, joins) =
                (vec![old.clone()], ledger.models()?.iter().any(|it| it == new));
            new.to_owned()
        }
        _ => return Err(Fault::new("that is no new name").remedy("give another")),
    };
    let doubled = if joins { ledger.graded_under_both([old, &new])? } else { 0 };
    if doubled > 0 {
        warn(&format!(
            "{} graded under both names will count twice; to keep one of each, do not rename but \
             `refgrade forget --model '{old}'`",
            count(doubled, "answer")
        ));
    }
    let history = (!filter.is_open()).then(|| History::read(ledger, &filter)).transpose()?;
    let preview = history.as_ref().map(History::preview).transpose()?.unwrap_or_default();
    let trials = count(history.map_or(0, |history| history.distinct_trials().len()), "trial");
    match undone {
        _ if args.preview.dry_run => {}
        Some(at) => Corrector::open(path)?.undo_rename(&renames[at])?,
        None => Corrector::open(path)?.rename(old, &new)?,
    }
    let joins = if joins { ", which has trials of its own" } else { "" };
    let outcome = match (args.preview.dry_run, args.undo) {
        (true, false) => {
            format!("This would rename `{old}` to `{new}`{joins}: {trials}. Nothing has changed.")
        }
        (true, true) => format!("This would give `{old}` back {trials}. Nothing has changed."),
        (false, false) => format!(
            "Renamed `{old}` to `{new}`{joins}: {trials}. The same command with --undo reverses that."
        ),
        (false, true) => format!("Gave `{old}` back {trials}."),
    };
    Stdout::show(&format!("{preview}\n{}\n", one_line(&outcome)))?;
    Ok(Exit::Done)
}
