//! `refgrade schema`.

use super::Exit;
use crate::base::Fault;
use crate::results::report::Stdout;
use crate::suite::schema::{CasesFile, ProblemFile, json_schema};

/// Print the JSON Schema of a case file, for editors to complete it from
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:\n  refgrade schema problem > problem.schema.json")]
pub struct Args {
    #[arg(value_enum, default_value_t)]
    file: File,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug, Default)]
enum File {
    /// problem.yaml
    #[default]
    Problem,
    /// Any other YAML file in a problem's folder
    Cases,
}

pub fn run(args: Args) -> Result<Exit, Fault> {
    let schema = match args.file {
        File::Problem => json_schema::<ProblemFile>(),
        File::Cases => json_schema::<CasesFile>(),
    };
    Stdout::print(schema.as_bytes())?;
    Ok(Exit::Done)
}
