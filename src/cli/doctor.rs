//! `refgrade doctor`.

use std::io::{self, Write};

use super::Exit;
use super::options::RunnerArgs;
use crate::base::{Fault, cache};
use crate::run::program::{Languages, Runner};
use crate::run::sandbox::Isolation;

/// Report the isolation and the toolchains that work on this machine
#[derive(clap::Args, Debug)]
#[command(
    after_help = "Exits with 2 if no program could run. A missing language is only reported.\n\nExample:\n  refgrade doctor"
)]
pub struct Args {
    #[command(flatten)]
    runner: RunnerArgs,
}

pub fn run(args: Args) -> Result<Exit, Fault> {
    let languages = Languages::load(args.runner.language_file().as_deref())?;
    let runner = Runner::new(languages, !args.runner.no_sandbox);
    let chosen = runner.chosen_isolation();
    // A reader that has gone away is no reason to stop.
    let say = |line: String| drop(writeln!(io::stdout(), "{line}"));
    let row = |name: &str, found: Result<String, Fault>| {
        let (state, detail) =
            found.map_or_else(|fault| ("no", fault.to_string()), |detail| ("ok", detail));
        say(format!("  {name:<12}{state}  {detail}").trim_end().into());
    };

    say(format!("Isolation: {}", runner.isolation()));
    for kind in Isolation::KINDS {
        row(&kind.to_string(), kind.probe().map(|()| String::new()));
    }
    say("Languages".into());
    // The samples are our own, so the toolchains can be examined even where nothing isolates them.
    let runner = match chosen {
        Ok(_) => runner,
        Err(_) => Runner::new(Languages::load(args.runner.language_file().as_deref())?, false),
    };
    for name in runner.languages().names() {
        row(name, runner.examine(name));
    }
    say(format!(
        "Cache: {}",
        cache::folder().map_or("none".into(), |folder| folder.display().to_string())
    ));
    chosen.map(|_| Exit::Done)
}
