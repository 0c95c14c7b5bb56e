//! `refgrade generate`.

use super::Exit;
use super::options::EngineArgs;
use crate::base::Fault;
use crate::base::text::count;
use crate::cli::workspace::{self, Fresh};
use crate::results::report::{self, Stdout};

/// Make fresh cases or questions from a seed, so that a memorised answer earns nothing
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:\n  refgrade generate tictactoe-3d --questions --seed 7 --save")]
pub struct Args {
    problem: String,
    /// Make questions, not inputs for programs
    #[arg(long)]
    questions: bool,
    /// How many to make
    #[arg(long, short = 'n', value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    count: u32,
    /// The same seed gives the same cases
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The size of them all, from 1 to 100 [default: rising]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=100))]
    size: Option<u32>,
    /// Write them into the problem's folder instead of printing them
    #[arg(long)]
    save: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args) -> Result<Exit, Fault> {
    let engine = args.engine.open()?;
    let problem = engine.suite.find(&args.problem)?;
    let fresh =
        Fresh { seed: args.seed, count: args.count, size: args.size, questions: args.questions };
    let yaml =
        engine.with_tasks(&problem, |tasks| workspace::fresh_cases(&tasks.bench.oracle, fresh))?;
    if args.save {
        let path = workspace::folder_of(&problem)?.join(format!("{}.yaml", fresh.name()));
        if !workspace::create(&path, yaml.as_bytes())? {
            return Err(Fault::in_file(path, "it exists already")
                .remedy("use another --seed, or remove it"));
        }
        report::note(&format!("{} saved in {}", count(args.count, "case"), path.display()));
    } else {
        Stdout::print(yaml.as_bytes())?;
    }
    Ok(Exit::Done)
}
