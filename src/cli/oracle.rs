//! `refgrade oracle`.

use std::io::{IsTerminal, Read};

use super::Exit;
use super::options::EngineArgs;
use crate::base::Fault;
use crate::cli::workspace;
use crate::input;
use crate::oracle::Keep;
use crate::results::report::{self, Stdout};

/// Print what a problem's oracle answers to standard input
#[derive(clap::Args, Debug)]
#[command(after_help = "\
The built-in problems are known in any folder.

Example:
  echo 'min 3 3 14' | refgrade oracle tictactoe-3d")]
pub struct Args {
    problem: String,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args) -> Result<Exit, Fault> {
    let engine = args.engine.open();
    let known = engine.as_ref().is_ok_and(|engine| engine.suite.knows(&args.problem));
    let output = match workspace::shipped_oracle(&args.problem).filter(|_| !known) {
        Some(builtin) => builtin
            .answer(&String::from_utf8_lossy(&read_input()?))
            .map(String::into_bytes)
            .map_err(Fault::new),
        None => {
            let engine = engine?;
            let problem = engine.suite.find(&args.problem)?;
            let input = read_input()?;
            engine.with_tasks(&problem, |tasks| tasks.bench.answer(&input, Keep::IfSlow))
        }
    };
    Stdout::print(&output?)?;
    Ok(Exit::Done)
}

fn read_input() -> Result<Vec<u8>, Fault> {
    let mut stdin = std::io::stdin();
    if stdin.is_terminal() {
        report::note("type the input, then Ctrl-D");
    }
    let mut bytes = Vec::new();
    stdin.read_to_end(&mut bytes).map_err(|error| Fault::in_file("standard input", error))?;
    Ok(input::clean_bytes(bytes))
}
