//! `refgrade completions`.

use clap::CommandFactory;

use super::{Command, Exit};
use crate::base::Fault;
use crate::results::report::Stdout;

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:\n  source <(refgrade completions bash)")]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> Result<Exit, Fault> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Command::command(), "refgrade", &mut script);
    Stdout::print(&script)?;
    Ok(Exit::Done)
}
