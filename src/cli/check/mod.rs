//! `refgrade check`.

mod strength;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;

use self::strength::{Measured, StrengthArgs};
use super::options::{EngineArgs, report_suite_faults};
use super::{Exit, Listing};
use crate::base::text::count;
use crate::base::{Fault, Standing, Trial};
use crate::candidate::Flags;
use crate::grade::{Engine, Event, Item, Order};
use crate::results::report::terminal::{BOLD, GREEN, RED, harmless, one_line, paint};
use crate::results::report::{self, Coverage, Stdout};
use crate::suite::Problem;
use crate::task::Tasks;

/// Check the suite itself: expected outputs, legal inputs, a steady oracle, and each `expect`
#[derive(clap::Args, Debug)]
#[command(after_help = "\
Exits with 1 if the suite has a fault. Nothing is recorded in the ledger.

Examples:
  refgrade check
  refgrade check uva-227
  refgrade check my-problem --strength --save
  refgrade check --cases HumanEvalPlus.jsonl.gz")]
pub struct Args {
    /// Problems to check [default: all], and candidates with an `expect` [default: candidates]
    #[arg(value_name = "PROBLEM|PATH")]
    what: Vec<String>,
    /// A problem to check; also that of candidates that name none
    #[arg(long, value_name = "ID")]
    problem: Option<String>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Listing,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    strength: StrengthArgs,
}

struct Examined {
    id: String,
    cases: usize,
    questions: usize,
    /// Only a contest package is kept: a benchmark's tests may take gigabytes.
    package: Option<Arc<Problem>>,
    faults: Vec<Fault>,
    /// Whether the faults so far lie in the cases, and so explain any `error`.
    broken: bool,
    expectations: usize,
    coverage: Coverage,
    /// With `--strength`.
    measured: Option<Measured>,
}

pub fn run(mut args: Args) -> Result<Exit, Fault> {
    let effort = args.strength.effort(args.engine.shrink);
    args.engine.shrink.get_or_insert(0);
    let engine = args.engine.open_afresh(true)?;
    let mut exit = report_suite_faults(&engine);
    let is_problem = |name: &String| engine.suite.knows(name) || !Path::new(name).exists();
    let (mut names, paths): (Vec<String>, Vec<String>) =
        args.what.iter().cloned().partition(is_problem);
    names.extend(args.problem.clone());
    let mut checked = Vec::new();
    for problem in engine.suite.chosen(&names)? {
        match problem {
            Ok(problem) => {
                let mut one = Examined::of(Arc::clone(&problem), &engine);
                if let Some(effort) = effort {
                    let (measured, trouble) = args.strength.measure(
                        &engine,
                        &args.engine.cases,
                        &problem,
                        one.broken,
                        effort,
                    );
                    if let Some(fault) = trouble {
                        report::complain(&fault);
                        exit = Exit::Trouble;
                    }
                    one.measured = Some(measured);
                }
                checked.push(one);
            }
            Err(fault) => {
                report::complain(&fault);
                exit = Exit::Trouble;
            }
        }
    }

    let paths: Vec<PathBuf> = paths.into_iter().map(PathBuf::from).collect();
    let flags = Flags { problem: args.problem.clone(), ..Flags::default() };
    // The default folder may well hold answers to problems other than those asked about.
    let narrowed = paths.is_empty()
        && (!names.is_empty() || args.engine.cases.iter().any(|path| path != Path::new("cases")));
    if !paths.is_empty() || engine.has_default_candidates() {
        exit = exit.max(expectations(&engine, &paths, &flags, narrowed, &mut checked)?);
    }

    let mut stdout = Stdout::default();
    match args.format {
        Listing::Text => stdout.text(&render(&checked, exit == Exit::Trouble))?,
        Listing::Jsonl => checked.iter().try_for_each(|one| stdout.line(&row(one)))?,
    }
    stdout.flush()?;
    let sound = checked.iter().all(|one| one.faults.is_empty());
    let unmeasured = |one: &Examined| matches!(one.measured, Some(Measured::Not(_)));
    if effort.is_some() && sound && exit == Exit::Done && checked.iter().all(unmeasured) {
        return Err(Fault::new("no problem has code to mutate, so no strength was measured"));
    }
    Ok(exit.max(if sound { Exit::Done } else { Exit::GateFailed }))
}

/// Grades every candidate that has an `expect`.
fn expectations(
    engine: &Engine,
    paths: &[PathBuf],
    flags: &Flags,
    narrowed: bool,
    checked: &mut [Examined],
) -> Result<Exit, Fault> {
    let index: HashMap<String, usize> =
        checked.iter().enumerate().map(|(at, one)| (one.id.clone(), at)).collect();
    let read = |each: &mut dyn FnMut(Item) -> bool| {
        engine.read_candidates(paths, flags, &mut |item| {
            let Item::Read(read) = item else { return each(item) };
            let wanted = read.as_ref().map_or(true, |candidate| {
                let problem = engine.suite.find(&candidate.problem);
                candidate.expect.is_some()
                    && problem.map_or(!narrowed, |problem| index.contains_key(&*problem.id))
            });
            let of_another_problem = narrowed
                && read.as_ref().is_err_and(|fault| fault.cause.starts_with("unknown problem"));
            !wanted || of_another_problem || each(Item::Read(read))
        });
    };
    let mut exit = Exit::Done;
    engine.run(Order::default(), read, &mut |event| {
        if let Event::Note(note) = &event {
            report::note(note);
        }
        if let Event::Trial(trial) = event {
            let placed =
                index.get(&*trial.problem).filter(|_| trial.standing != Standing::Unplaced);
            match placed.map(|&at| &mut checked[at]) {
                Some(one) if one.broken && trial.is_error() => {}
                Some(one)
                    if !trial.is_error()
                        || trial.candidate.expect.is_some() && !trial.missed_expectation() =>
                {
                    one.add(trial)
                }
                placed => {
                    let cause = trial.judgement.findings.join(" ");
                    report::complain(&match placed {
                        Some(_) => Fault::in_file(&trial.candidate.origin, cause),
                        None => Fault::new(cause),
                    });
                    exit = Exit::Trouble;
                }
            }
        }
        Ok(())
    })?;
    Ok(exit)
}

impl Examined {
    fn of(problem: Arc<Problem>, engine: &Engine) -> Self {
        let faults = engine.with_tasks(&problem, Tasks::check);
        Self {
            id: problem.id.clone(),
            cases: problem.input_ids().len(),
            questions: problem.questions.len(),
            package: problem.package().is_some().then_some(problem),
            broken: !faults.is_empty(),
            faults,
            expectations: 0,
            coverage: Coverage::default(),
            measured: None,
        }
    }

    fn add(&mut self, trial: &Trial) {
        self.expectations += 1;
        self.coverage.add(trial);
        let Some(expect) = trial.candidate.expect.as_ref().filter(|_| trial.missed_expectation())
        else {
            let breaches = self.package.iter().filter_map(|problem| {
                let (origin, results) = (&trial.candidate.origin, &trial.judgement.cases);
                Some(problem.package()?.breaches(origin, results, &problem.cases))
            });
            return self.faults.extend(breaches.flatten());
        };
        let (name, judgement) = (trial.candidate.name(), &trial.judgement);
        let fault = fault!("{name} should get `{expect}` but gets `{}`", judgement.verdict);
        self.faults.push(match judgement.findings.first() {
            Some(finding) => fault.remedy(finding),
            None if trial.task.is_none() => {
                fault.remedy("`refgrade fuzz --save` can find the case that is missing")
            }
            None => fault,
        });
    }
}

fn row(one: &Examined) -> String {
    let caught = one.coverage.caught.iter().map(|(id, cases)| json!({"id": id, "cases": cases}));
    let mut row = json!({
        "problem": one.id,
        "cases": one.cases,
        "questions": one.questions,
        "expectations": one.expectations,
        "faults": one.faults.iter().map(Fault::to_string).collect::<Vec<_>>(),
        "caught": caught.collect::<Vec<_>>(),
    });
    one.measured.iter().for_each(|measured| measured.add_to(&mut row));
    row.to_string()
}

/// `incomplete`: something could not be read or judged, so to find no fault proves nothing.
fn render(checked: &[Examined], incomplete: bool) -> String {
    /// In a benchmark of more problems than this, only those at fault or weak are listed.
    const LISTED: usize = 30;
    let mut text = String::new();
    let is_weak = |one: &Examined| one.measured.as_ref().is_some_and(Measured::is_weak);
    let is_listed =
        |one: &&Examined| checked.len() <= LISTED || !one.faults.is_empty() || is_weak(one);
    for one in checked.iter().filter(is_listed) {
        let cases = one.cases;
        text += &format!(
            "{}: {}, {}, {} with an `expect`\n",
            paint(BOLD, one_line(&one.id)),
            count(cases, "input case"),
            count(one.questions, "question"),
            count(one.expectations, "candidate"),
        );
        text.extend(one.coverage.render(cases).lines().map(|line| format!("  {line}\n")));
        let measured = one.measured.as_ref().map(Measured::render).unwrap_or_default();
        text.extend(measured.lines().map(|line| format!("  {line}\n")));
        for fault in &one.faults {
            text += &format!(
                "  {} {}\n",
                paint(RED, "fault:"),
                harmless(&fault.to_string()).replace('\n', "\n    ")
            );
        }
        text.push('\n');
    }
    text += &strength::total(&checked.iter().flat_map(|one| &one.measured).collect::<Vec<_>>());
    let faults: usize = checked.iter().map(|one| one.faults.len()).sum();
    let verdict = match faults {
        0 if incomplete => paint(RED, "incomplete, because of the errors above"),
        0 => paint(GREEN, "no fault"),
        _ => paint(RED, count(faults, "fault")),
    };
    text + &format!("{} checked: {verdict}\n", count(checked.len(), "problem"))
}
