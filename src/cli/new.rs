//! `refgrade new`.

use std::path::PathBuf;

use super::Exit;
use super::options::RunnerArgs;
use crate::base::Fault;
use crate::cli::workspace::{self, NewProblem};
use crate::results::report::Stdout;
use crate::run::program::Languages;
use crate::suite::Role;

/// Start a problem from a reference solution
#[derive(clap::Args, Debug)]
#[command(
    after_help = "Example:\n  refgrade new two-sum --oracle reference.py --generator generate.py"
)]
pub struct Args {
    /// The problem's id, and the name of its folder
    name: String,
    /// The reference solution, in any language of the table, or builtin:NAME
    #[arg(long, value_name = "FILE")]
    oracle: PathBuf,
    /// A program that gets SEED SIZE (1 to 100) as arguments and prints one input
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// A program that reads an input and exits 0 if it is legal
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,
    /// A program that rules on an output, where many are right
    #[arg(long, value_name = "FILE")]
    checker: Option<PathBuf>,
    /// Ask for this Python function, which the oracle defines, instead of a whole program
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// The folder of problems
    #[arg(long, value_name = "PATH", default_value = "cases")]
    cases: PathBuf,
    #[command(flatten)]
    runner: RunnerArgs,
}

pub fn run(args: Args) -> Result<Exit, Fault> {
    let languages = Languages::load(args.runner.language_file().as_deref())?;
    let new = NewProblem {
        name: &args.name,
        tools: [
            (Role::Oracle, Some(&args.oracle)),
            (Role::Generator, args.generator.as_deref()),
            (Role::Validator, args.validator.as_deref()),
            (Role::Checker, args.checker.as_deref()),
        ],
        function: args.function.as_deref(),
    };
    let folder = workspace::start_problem(&args.cases, &new, &languages)?;
    let (folder, name) = (folder.display(), &args.name);
    let text = format!(
        "Started {folder}. Write its statement.md, and add cases to its problem.yaml or as NAME.in files. Then:\n\n  \
         refgrade check {name}\n  refgrade grade FILE --problem {name}\n"
    );
    Stdout::print(text.as_bytes())?;
    Ok(Exit::Done)
}
