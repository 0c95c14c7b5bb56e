//! The command line: a file for each command, which holds its flags and its help.

mod ask;
mod check;
mod compare;
mod completions;
mod doctor;
mod export;
mod forget;
mod fuzz;
mod generate;
mod grade;
mod history;
mod init;
mod leaderboard;
mod merge;
mod new;
mod options;
mod oracle;
mod regrade;
mod rename;
mod report;
mod results;
mod review;
mod schema;
mod serve;
mod show;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

/// How a command ended. A later variant outranks an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    /// The job was done. Wrong answers are results.
    Done = 0,
    /// A gate failed, or a candidate missed its `expect`.
    GateFailed = 1,
    /// Bad usage, bad input, or an `error` verdict.
    Trouble = 2,
}

/// The `--format` of the commands that print something other than a run's trials.
#[derive(clap::ValueEnum, Clone, Copy, Debug, Default, PartialEq)]
enum Listing {
    #[default]
    Text,
    Jsonl,
}

/// Grades what language models answer against reference implementations
#[derive(Parser)]
#[command(name = "refgrade", version, max_term_width = 100)]
enum Command {
    Init(init::Args),
    New(new::Args),
    Grade(grade::Args),
    Serve(serve::Args),
    Ask(Box<ask::Args>),
    Fuzz(fuzz::Args),
    Check(check::Args),
    Generate(generate::Args),
    Oracle(oracle::Args),
    History(history::Args),
    Leaderboard(leaderboard::Args),
    Show(show::Args),
    Compare(compare::Args),
    Report(report::Args),
    Regrade(regrade::Args),
    Forget(forget::Args),
    Rename(rename::Args),
    Review(review::Args),
    Export(export::Args),
    Merge(merge::Args),
    Doctor(doctor::Args),
    Schema(schema::Args),
    Completions(completions::Args),
}

/// Runs the `refgrade` command. Not part of the library's stable surface.
pub fn main() -> ExitCode {
    crate::input::encoding::send_warnings_to(crate::results::report::warn);
    crate::run::sandbox::keep_lookups_built_in();
    let ended = match Command::parse() {
        Command::Init(args) => init::run(args),
        Command::New(args) => new::run(args),
        Command::Grade(args) => grade::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Ask(args) => ask::run(*args),
        Command::Fuzz(args) => fuzz::run(args),
        Command::Check(args) => check::run(args),
        Command::Generate(args) => generate::run(args),
        Command::Oracle(args) => oracle::run(args),
        Command::History(args) => history::run(args),
        Command::Leaderboard(args) => leaderboard::run(args),
        Command::Show(args) => show::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Report(args) => report::run(args),
        Command::Regrade(args) => regrade::run(args),
        Command::Forget(args) => forget::run(args),
        Command::Rename(args) => rename::run(args),
        Command::Review(args) => review::run(args),
        Command::Export(args) => export::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Schema(args) => schema::run(args),
        Command::Completions(args) => completions::run(args),
    };
    let exit = ended.unwrap_or_else(|fault| {
        crate::results::report::complain(&fault);
        Exit::Trouble
    });
    ExitCode::from(exit as u8)
}
