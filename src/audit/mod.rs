//! Tests the optimisation model that a script builds, not just the number it reaches.
//!
//! `capture` brings back each model in the neutral `form`, and `solve` optimises small pieces of
//! one; these know no problem. `examine` compares a model with a [`Target`] on every board, and
//! `decide` weighs that with what the script printed.

mod assess;
mod capture;
mod cells;
mod decide;
mod diagnose;
mod eliminate;
mod examine;
mod form;
mod geometry;
mod parts;
mod printed;
mod refutation;
mod scale;
mod solve;
mod survey;
mod sweep;
mod tables;
mod target;
#[cfg(test)]
mod tests;

pub use target::{Board, Goal, MOST_CELLS, Sense, Target, members, set_of};

use self::capture::{Capture, limits};
use crate::base::text::clip;
use crate::base::{Fault, Judgement, Verdict};
use crate::judge::abnormal;
use crate::program::{BuildError, Invocation, Runner, Source};

/// Runs a solver script and audits its model. Fills in all but `failure.case`, `failure.input`,
/// `cases` and `isolation`.
pub fn judge(runner: &Runner, script: &Source, target: &dyn Target) -> Judgement {
    run_and_decide(runner, script, target).unwrap_or_else(Judgement::error)
}

fn run_and_decide(
    runner: &Runner,
    script: &Source,
    target: &dyn Target,
) -> Result<Judgement, Fault> {
    let program = match runner.build(script) {
        Ok(program) => program,
        Err(BuildError::Fault(fault)) => return Err(fault),
        Err(BuildError::Rejected(message)) => {
            let mut judgement = Judgement::new(Verdict::CompileError).finding(message);
            judgement.findings.extend(crate::reply::code::lost_indentation(&script.text));
            return Ok(judgement);
        }
    };
    let (run, capture) = if script.language == "python" {
        capture::run(runner, script)?
    } else {
        let run = runner.run(&program, Invocation::default(), limits())?;
        let printed = String::from_utf8_lossy(&run.stdout).into_owned();
        (run, Capture { printed, ..Capture::default() })
    };
    blame_the_machine(&capture)?;
    Ok(match abnormal(&run, limits()) {
        Some((verdict, what)) => Judgement::new(verdict)
            .finding(crate::base::text::sentence(format!("the script {what}"))),
        None => decide::decide(&capture, target),
    })
}

/// Fails if the script was held back by what is installed here, which is no fault of its own.
fn blame_the_machine(capture: &Capture) -> Result<(), Fault> {
    if !capture.fatal && capture.solves.iter().any(|solve| solve.value.is_some()) {
        return Ok(());
    }
    if let Some(needs) = &capture.needs {
        let cause = format!("the script is written for {needs}, and another version is installed");
        return Err(Fault::new(cause).remedy(format!("run `python3 -m pip install '{needs}'`")));
    }
    if let Some(refusal) = &capture.refusal {
        let fault = Fault::new(format!("the solver does not work here: {}", clip(refusal, 300)));
        return Err(fault.remedy("install it, with any licence that this model needs"));
    }
    if capture.missing.is_empty() {
        return Ok(());
    }
    let packages = capture.missing.join(" ");
    let fault =
        Fault::new(format!("the script needs packages that are not installed ({packages})"));
    Err(fault.remedy(format!("run `python3 -m pip install {packages}`")))
}
