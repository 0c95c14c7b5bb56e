//! `refgrade review`.

use super::Exit;
use super::options::{LedgerArgs, PreviewArgs};
use crate::base::{Fault, Verdict};
use crate::results::history::History;
use crate::results::ledger::{Action, Corrector, Filter, Forgotten, Ledger, short_key};
use crate::results::report::Stdout;
use crate::results::report::terminal::painted;

/// Overrule one trial's verdict; the computed one is kept beside yours
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  refgrade review 3fa85f64 --verdict pass --why 'the key is wrong: 7/2 is 3.5'
  refgrade review 3fa85f64 --undo")]
pub struct Args {
    /// The start of a trial's id (4 digits or more), or a candidate's own id or path
    trial: String,
    /// The verdict that counts from now on, such as pass or wrong; error takes it out of the rates
    #[arg(long, required_unless_present = "undo", requires = "why")]
    verdict: Option<Verdict>,
    /// Your reason, which is shown wherever the verdict counts
    #[arg(long, value_name = "TEXT")]
    why: Option<String>,
    /// The benchmark, if the trial was judged in several
    #[arg(long, value_name = "NAME")]
    benchmark: Option<String>,
    /// Let the computed verdict count again
    #[arg(long, conflicts_with = "verdict")]
    undo: bool,
    #[command(flatten)]
    preview: PreviewArgs,
    #[command(flatten)]
    ledger: LedgerArgs,
}

pub fn run(args: Args) -> Result<Exit, Fault> {
    let (path, why) = (&args.ledger.ledger, args.why.as_deref().unwrap_or_default().trim());
    if why.is_empty() && !args.undo {
        return Err(Fault::new("a review needs its reason").remedy("give it with --why"));
    }
    let ledger = Ledger::open(path)?;
    let mut filter = Filter::default().with(Forgotten::Included);
    filter.benchmarks.extend(args.benchmark);
    let trial = ledger.find(&args.trial, &filter)?;
    filter.trials.insert(trial);
    let record = ledger.records(&[trial]).next().transpose()?;
    let history = History::read(ledger, &filter)?;
    let counted =
        |benchmark| record.as_ref().and_then(|it| Some((it, it.counted(benchmark, None)?)));
    let mut judged: Vec<_> =
        history.problems.iter().filter_map(|it| counted(&it.benchmark)).collect();
    judged.retain(|(record, ruling)| !args.undo || record.review(ruling).is_some());
    let (record, ruling) = match judged[..] {
        [one] => one,
        [] if args.undo => return Err(fault!("`{}` has no review to undo", args.trial)),
        [] => return Err(fault!("`{}` was not judged in that benchmark", args.trial)),
        _ => {
            let flags = judged.iter().map(|(_, it)| format!("--benchmark '{}'", it.benchmark));
            return Err(fault!("`{}` has a verdict in several benchmarks", args.trial)
                .remedy(format!("pass {}", flags.collect::<Vec<_>>().join(" or "))));
        }
    };
    // Its verdict is from before the correction, so its reason must be too.
    let preview = history.preview()?;
    if !args.preview.dry_run {
        let action = if args.undo { Action::Withdraw } else { Action::Review };
        Corrector::open(path)?.correct([(trial, &*ruling.benchmark)], action, args.verdict, why)?;
    }
    let before = painted(record.trial(ruling).judgement.verdict);
    let change = format!("{before} → {}", painted(args.verdict.unwrap_or(ruling.result.verdict)));
    let mut outcome = match (args.preview.dry_run, args.undo) {
        (true, _) => format!("This would be {change}. Nothing has changed."),
        (false, true) => format!("The computed verdict counts again: {change}."),
        (false, false) => {
            format!(
                "Reviewed: {change}. `refgrade review {} --undo` reverses that.",
                short_key(record.key)
            )
        }
    };
    if record.is_forgotten(&ruling.benchmark) {
        outcome += " The trial is forgotten, so it counts nowhere.";
    }
    Stdout::show(&format!("{preview}\n{outcome}\n"))?;
    Ok(Exit::Done)
}
