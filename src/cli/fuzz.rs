//! `refgrade fuzz`.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use super::Exit;
use super::options::{EngineArgs, report_suite_faults};
use crate::base::{Candidate, Conditions, Fault, Fingerprinter, Standing, Trial, Verdict, lock};
use crate::candidate::Flags;
use crate::cli::workspace::save_cases;
use crate::grade::{Engine, Item, first_key};
use crate::results::report::{self, Output, OutputArgs};
use crate::run::STACK;
use crate::search::{Budget, Campaign};
use crate::suite::{Problem, parse_duration};
use crate::task::{Entrant, Plan};

/// A call costs far less than a process.
const GROWN_CALLS: u64 = 3000;

/// Look for an input on which code and the oracle differ, and shrink it
#[derive(clap::Args, Debug)]
#[command(after_help = "\
Exits with 1 if a candidate fails. Nothing is recorded in the ledger.

Examples:
  refgrade fuzz solution.py --problem uva-227
  refgrade fuzz candidates/uva-227 --time 30s --seed 7 --save
  refgrade fuzz samples.jsonl --cases HumanEvalPlus.jsonl.gz")]
pub struct Args {
    /// Files and folders of candidates
    #[arg(value_name = "CANDIDATE", required = true)]
    paths: Vec<PathBuf>,
    /// The problem of candidates that name none; in a folder of problems, the one to take
    #[arg(long, value_name = "ID")]
    problem: Option<String>,
    /// The model of candidates that name none; in a folder of models, the one to take
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// How many inputs to try on each candidate [default: 1000; 3000 for a function with no generator; with --time, no limit]
    #[arg(long, short = 'n', value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    count: Option<u64>,
    /// How long to search on each candidate, or with no generator on each problem, such as 30s
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time: Option<Duration>,
    /// The same seed gives the same inputs
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Add each counterexample to the problem's cases; for HumanEval or MBPP, to NAME.found.jsonl beside it
    #[arg(long)]
    save: bool,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args) -> Result<Exit, Fault> {
    let engine = args.engine.open()?;
    let mut exit = report_suite_faults(&engine);
    let flags =
        Flags { problem: args.problem.clone(), model: args.model.clone(), ..Flags::default() };
    let mut read = Vec::new();
    engine.read_candidates(&args.paths, &flags, &mut |item| {
        match item {
            Item::Read(candidate) => read.push(candidate),
            Item::Note(note) => report::note(&note),
            Item::Stored(..) => {}
        }
        true
    });

    let (mut trials, groups) = by_problem(&engine, read);
    if trials.is_empty() && groups.is_empty() {
        return Err(Fault::new("there is no program to fuzz")
            .remedy("name a source file, or a reply that holds one"));
    }
    let mut output = Output::open(&OutputArgs { every_row: true, ..args.output.clone() })?;
    let sizes = groups.iter().map(|group| group.candidates.len());
    output.expect_total((trials.len() + sizes.sum::<usize>()) as u64);
    let (mut printed, mut unsaved) = (0, None);
    // Rows come in the order of the candidates, whichever problem is done first.
    let mut print = |trials: &mut BTreeMap<u64, Trial>| {
        while let Some(trial) = trials.remove(&printed) {
            if trial.standing == Standing::Unplaced {
                report::complain(&Fault::new(trial.judgement.findings.join(" ")));
            }
            exit = exit.max(match trial.judgement.verdict {
                Verdict::Pass => Exit::Done,
                Verdict::Error => Exit::Trouble,
                _ => Exit::GateFailed,
            });
            output.trial(&trial)?;
            printed += 1;
        }
        output.flush()
    };
    print(&mut trials)?;
    let threads = engine.jobs().min(groups.len());
    let groups = Mutex::new(groups.into_iter());
    std::thread::scope(|scope| {
        let (done, searched) = mpsc::channel();
        for done in vec![done; threads] {
            let next = || lock(&groups).next();
            let mut searches = std::iter::from_fn(next).map(|group| group.search(&args, &engine));
            let work = move || searches.try_for_each(|it| done.send(it).ok());
            (std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work))
                .map_err(|error| fault!("cannot start a thread: {error}").remedy("lower --jobs"))?;
        }
        for (problem, found) in searched {
            for (mut trial, input) in found {
                if let Some(input) = input.filter(|_| args.save) {
                    match save_cases(&engine, &args.engine.cases, &problem, &[input]) {
                        Ok(paths) => trial.judgement.findings.extend(
                            paths
                                .iter()
                                .map(|it| format!("The input is saved in {}.", it.display())),
                        ),
                        Err(fault) => unsaved = Some(fault),
                    }
                }
                trials.insert(trial.position, trial);
            }
            print(&mut trials)?;
        }
        Ok::<(), Fault>(())
    })?;
    output.finish(&[])?;
    unsaved.map_or(Ok(exit), Err)
}

/// The candidates that answer one problem, each with its position. They share inputs.
struct Group {
    problem: Arc<Problem>,
    candidates: Vec<(u64, Candidate)>,
}

/// A trial, and the input that it fails on.
type Found = (Trial, Option<Vec<u8>>);

/// Also the trials of those that have no problem, by position. Answers that are no code are left out.
fn by_problem(
    engine: &Engine,
    read: Vec<Result<Candidate, Fault>>,
) -> (BTreeMap<u64, Trial>, Vec<Group>) {
    let (mut unplaced, mut groups, mut places) = (BTreeMap::new(), Vec::new(), HashMap::new());
    let mut position = 0;
    for read in read {
        match read.map(|candidate| (searchable(engine, &candidate), candidate)) {
            Ok((Ok(None), _)) => continue,
            Ok((Ok(Some(problem)), candidate)) => {
                let place = *places.entry(problem.id.clone()).or_insert_with(|| {
                    groups.push(Group { problem, candidates: Vec::new() });
                    groups.len() - 1
                });
                groups[place].candidates.push((position, candidate));
            }
            Ok((Err(fault), candidate)) => {
                unplaced.insert(position, Trial::unplaced(position, Some(candidate), fault));
            }
            Err(fault) => _ = unplaced.insert(position, Trial::unplaced(position, None, fault)),
        }
        position += 1;
    }
    (unplaced, groups)
}

impl Group {
    fn search(self, args: &Args, engine: &Engine) -> (Arc<Problem>, Vec<Found>) {
        let Self { problem, candidates } = self;
        let is_grown = problem.function().is_some() && !problem.tools.can_generate();
        let usual = if is_grown { GROWN_CALLS } else { 1000 };
        let count = args.count.unwrap_or(if args.time.is_some() { u64::MAX } else { usual });
        let campaign = Campaign { seed: args.seed, count, time: args.time };
        let shrink = args.engine.shrink.map_or(Budget::FUZZ, Budget::of);
        let entrants: Vec<_> = candidates.iter().map(|(_, it)| Entrant::Answer(it)).collect();
        let (fingerprint, fuzzed) = engine.with_tasks(&problem, |tasks| {
            let task = tasks.get(Plan::Code);
            (task.fingerprint(), task.fuzz(&entrants, campaign, shrink))
        });
        let trial = |position, candidate, judgement| Trial {
            key: first_key(&problem.id, None, &candidate),
            position,
            // It speaks of the problem's cases, which are not run here.
            candidate: Candidate { expect: None, ..candidate },
            problem: problem.id.clone(),
            // These are not the benchmark's own verdicts.
            benchmark: match &problem.benchmark[..] {
                "" => String::new(),
                name => format!("{name} fuzzed"),
            },
            task: None,
            suite: Fingerprinter::new("fuzz").field(fingerprint).number(args.seed).finish(),
            conditions: Conditions::default(),
            judgement,
            standing: Standing::Judged,
            about: Plan::Code.about(&problem),
            review: None,
        };
        let candidates = candidates.into_iter();
        let found = match fuzzed {
            Ok(all) => (candidates.zip(all))
                .map(|((at, candidate), it)| (trial(at, candidate, it.judgement), it.input))
                .collect(),
            Err(fault) => candidates
                .map(|(at, candidate)| (Trial::unplaced(at, Some(candidate), fault.clone()), None))
                .collect(),
        };
        (problem, found)
    }
}

/// `None` for an answer that is no code.
fn searchable(engine: &Engine, candidate: &Candidate) -> Result<Option<Arc<Problem>>, Fault> {
    let problem = engine.suite.of(candidate)?;
    // A problem with no input case yet has no plan for a program, and can be fuzzed all the same.
    match Plan::of(&problem, candidate, None, engine.runner.languages()) {
        Ok(Some(Plan::Question(_) | Plan::Output(_))) => Ok(None),
        Err(fault) if problem.takes_programs() => Err(fault),
        _ => Ok(Some(problem)),
    }
}
