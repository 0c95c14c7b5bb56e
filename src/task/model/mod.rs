//! A solver script, of which the optimisation model is tested and not just the number it reaches.
//!
//! `capture` brings back each model in the neutral `form`, and `decide` holds it to a reference.

mod board;
mod capture;
mod decide;
mod form;
#[allow(dead_code)]
mod linear;
mod refutation;
mod scale;

use self::capture::{Capture, limits};
use super::code::Offered;
use super::question::Asked;
use super::{Stopped, Task};
use crate::base::{Candidate, Conditions, Fault, Fingerprint, Judgement, Verdict};
use crate::oracle::target::Target;
use crate::reply::code;
use crate::run::program::{BuildError, Invocation, Runner, Source, abnormal};

pub struct ModelTask(pub Asked);

impl ModelTask {
    fn target(&self) -> Result<Box<dyn Target>, Fault> {
        let (builtin, input) = self.0.builtin()?;
        builtin.model_target(input).map_err(|why| self.0.question().fault(why))
    }

    fn script(&self, candidate: &Candidate) -> Result<Offered, Stopped> {
        Offered::by(candidate, |reply| code::program(reply, self.0.bench.runner.languages()))
    }
}

impl Task for ModelTask {
    fn fingerprint(&self) -> Fingerprint {
        self.0.fingerprint()
    }

    fn conditions(&self, candidate: &Candidate) -> Conditions {
        let script = self.script(candidate).ok();
        self.0.bench.runner.conditions(script.as_ref().map(|it| it.source.language.as_str()))
    }

    fn instruction(&self, _: &str) -> String {
        "Give the whole script in one fenced code block.".to_owned()
    }

    fn takes_code(&self) -> bool {
        true
    }

    fn judge(&self, candidate: &Candidate, _: Option<&str>) -> Result<Judgement, Stopped> {
        let (bench, target) = (&self.0.bench, self.target()?);
        Ok(self.0.sign(self.script(candidate).map(|script| {
            let audited = run_and_decide(&bench.runner, &script.source, &*target);
            script.sign(bench, audited.map_err(Stopped::from))
        })))
    }

    fn check(&self) -> Vec<Fault> {
        self.0.check(|| self.target().map(drop))
    }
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
            judgement.findings.extend(code::why_rejected(script));
            return Ok(judgement);
        }
    };
    let (run, capture) = if script.language == "python" {
        capture::run(runner, script, &[])?
    } else {
        let run = runner.run(&program, Invocation::default(), limits())?;
        let printed = String::from_utf8_lossy(&run.stdout).into_owned();
        (run, Capture { printed, ..Capture::default() })
    };
    capture.blame_the_machine()?;
    Ok(match abnormal(&run, limits()) {
        Some((verdict, what)) => Judgement::new(verdict)
            .finding(crate::base::text::sentence(format!("the script {what}"))),
        None => decide::decide(&capture, &board::Board(target)),
    })
}
