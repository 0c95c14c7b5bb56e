//! `refgrade new`.

use std::path::PathBuf;

use super::Exit;
use super::options::RunnerArgs;
use crate::base::Fault;
use crate::cli::workspace::{self, NewProblem};
use crate::results::report::Stdout;
use crate::run::program::Languages;

/// Start a problem from a reference solution
#[derive(clap::Args, Debug)]
#[command(
    after_help = "Example:\n  refgrade new two-sum --oracle reference.py --generator generate.py"
)]
pub struct Args {
    #[command(flatten)]
    new: NewProblem,
    /// The folder of problems
    #[arg(long, value_name = "PATH", default_value = "cases")]
    cases: PathBuf,
    #[command(flatten)]
    runner: RunnerArgs,
}

pub fn run(args: Args) -> Result<Exit, Fault> {
    let languages = Languages::load(args.runner.language_file().as_deref())?;

    let folder = workspace::start_problem(&args.cases, &args.new, &languages)?;
    let (folder, name) = (folder.display(), &args.new.name);
    let text = format!(
        "Started {folder}. Write its statement.md, and add cases to its problem.yaml or as NAME.in files. Then:\n\n  \
         refgrade check {name}\n  refgrade grade FILE --problem {name}\n"
    );
    Stdout::print(text.as_bytes())?;
    Ok(Exit::Done)
}
