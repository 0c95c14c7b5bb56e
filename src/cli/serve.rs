//! `refgrade serve`: the warm process behind the Python package.

use std::collections::HashSet;
use std::io::{self, BufReader};
use std::sync::Mutex;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::Exit;
use super::options::{EngineArgs, report_suite_faults};
use crate::base::text::clip;
use crate::base::{Fault, Trial, lock};
use crate::grade::{Listener, Settings};
use crate::results::report::{self, Stdout};
use crate::suite::{Overrides, parse_duration, parse_size};

/// Grade records as they come, and print each result as soon as it is ready
///
/// A line of standard input is a tag of your choice, a space and a JSON record. The answer is the
/// same tag, a space and a line of `--format jsonl`. Nothing is recorded.
#[derive(clap::Args, Debug)]
#[command(after_help = r#"Example:
  echo 'a {"task": {"expected": "42"}, "reply": "42"}' | refgrade serve --strict --training"#)]
pub struct Args {
    #[command(flatten)]
    engine: EngineArgs,
    /// Run code on no further case once it has failed one
    #[arg(long)]
    first_failure: bool,
    /// Give no_answer for an error that only the reply brought about, as by its choice of language
    #[arg(long)]
    training: bool,
    /// CPU time for each case of a record's own task, such as 2s
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time: Option<Duration>,
    /// Memory for each case of a record's own task, such as 512MiB
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
}

pub fn run(mut args: Args) -> Result<Exit, Fault> {
    crate::run::sandbox::give_back_large_blocks();
    args.engine.allow_no_cases();
    let engine = args.engine.open_with(Settings {
        streamed: true,
        first_failure: args.first_failure,
        limits: Overrides { time: args.time, memory: args.memory },
        ..args.engine.settings()
    })?;
    report_suite_faults(&engine);
    // Each sleeping program holds descriptors of ours, and the usual soft limit is low.
    let maximum = getrlimit(Resource::Nofile).maximum;
    setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum }).ok();
    std::thread::Builder::new().spawn(end_with_the_reader).map_err(Fault::new)?;
    let input = BufReader::with_capacity(1 << 16, io::stdin());
    engine.serve(input, args.training, &Printer::default()).map(|()| Exit::Done)
}

/// Once nobody reads the results, running programs are not waited for: their wardens end them.
fn end_with_the_reader() {
    let stdout = io::stdout();
    // Errors and hang-ups are reported without being asked for.
    let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
    if rustix::io::retry_on_intr(|| poll(&mut watched, None)).is_ok()
        && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
    {
        std::process::exit(Exit::Done as i32);
    }
}

#[derive(Default)]
struct Printer {
    stdout: Mutex<Stdout>,
    warned: Mutex<HashSet<String>>,
}

impl Listener for Printer {
    fn trial(&self, tag: &str, trial: &Trial) {
        let line = format!("{tag} {}", report::json_line(trial));
        let mut stdout = lock(&self.stdout);
        if let Err(fault) = stdout.line(&line).and_then(|()| stdout.flush()) {
            report::complain(&fault);
            std::process::exit(Exit::Trouble as i32);
        }
    }

    fn blamed(&self, why: &str) {
        /// Reasons can quote replies, of which there is no end.
        const MOST: usize = 1000;
        let (why, mut warned) = (clip(why, 400), lock(&self.warned));
        if warned.len() < MOST && warned.insert(why.clone()) {
            report::warn(&format!("a reply that could not be judged counts as no answer: {why}"));
        }
    }
}
