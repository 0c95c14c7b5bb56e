//! A solver script, of which the optimisation model is tested and not just the number it reaches.
//!
//! `capture` brings back each model in the neutral `form`, and `decide` holds it to a
//! [`Reference`]: a built-in oracle's `board`, or the question's `own` model, with which `linear`
//! compares it.

mod board;
mod capture;
mod decide;
mod form;
mod linear;
mod own;
mod refutation;
mod scale;

use std::sync::OnceLock;

use self::board::Board;
use self::capture::{Capture, limits};
use self::decide::Reference;
use self::own::Own;
use super::code::Offered;
use super::question::Asked;
use super::{Stopped, Task};
use crate::base::{Candidate, Conditions, Fault, Fingerprint, Judgement, Verdict};
use crate::oracle::Keep;
use crate::oracle::target::Target;
use crate::reply::code;
use crate::run::program::{BuildError, Invocation, Runner, Source, abnormal};
use crate::suite::Written;

pub struct ModelTask {
    asked: Asked,
    own: OnceLock<Result<Option<Own>, Fault>>,
}

impl ModelTask {
    pub fn new(asked: Asked) -> Self {
        Self { asked, own: OnceLock::new() }
    }

    fn load(&self, keep: Keep) -> Result<Option<Own>, Fault> {
        let (question, runner) = (self.asked.question(), &self.asked.bench.runner);
        question.reference.as_ref().map(|it| Own::load(question, it, runner, keep)).transpose()
    }

    /// The question's own reference, if it has one.
    fn own(&self) -> Result<Option<&Own>, Fault> {
        let own = self.own.get_or_init(|| self.load(Keep::Always));
        own.as_ref().map(Option::as_ref).map_err(Fault::clone)
    }

    fn reference_is_script(&self) -> bool {
        let reference = self.asked.question().reference.as_ref();
        reference.is_some_and(|it| matches!(it.written, Written::Script(_)))
    }

    fn audit(&self, candidate: &Candidate, reference: &dyn Reference) -> Judgement {
        let bench = &self.asked.bench;
        self.asked.sign(self.script(candidate).map(|script| {
            let audited = run_and_decide(&bench.runner, &script.source, reference);
            script.sign(bench, audited.map_err(Stopped::from))
        }))
    }

    fn target(&self) -> Result<Box<dyn Target>, Fault> {
        let (builtin, input) = self.asked.builtin()?;
        builtin.model_target(input).map_err(|why| self.asked.question().fault(why))
    }

    fn script(&self, candidate: &Candidate) -> Result<Offered, Stopped> {
        Offered::by(candidate, |reply| code::program(reply, self.asked.bench.runner.languages()))
    }
}

impl Task for ModelTask {
    fn fingerprint(&self) -> Fingerprint {
        self.asked.fingerprint()
    }

    fn conditions(&self, candidate: &Candidate) -> Conditions {
        let script = self.script(candidate).ok();
        let languages = script.iter().map(|it| it.source.language.as_str());
        self.asked
            .bench
            .runner
            .conditions(languages.chain(self.reference_is_script().then_some("python")))
    }

    fn instruction(&self, _: &str) -> String {
        "Give the whole script in one fenced code block.".to_owned()
    }

    fn takes_code(&self) -> bool {
        true
    }

    fn judge(&self, candidate: &Candidate, _: Option<&str>) -> Result<Judgement, Stopped> {
        Ok(match self.own()? {
            Some(own) => self.audit(candidate, &own.reference()),
            None => self.audit(candidate, &Board(&*self.target()?)),
        })
    }

    fn check(&self) -> Vec<Fault> {
        self.asked.check(|| {
            let Some(own) = self.own()? else { return self.target().map(drop) };
            let again = if self.reference_is_script() { self.load(Keep::Never)? } else { None };
            if again.is_some_and(|again| !again.is_same(own)) {
                let fault =
                    self.asked.question().fault("its reference builds another model each time");
                return Err(fault.remedy("seed what is random in it"));
            }
            own.is_auditable().map_err(|why| self.asked.question().fault(why))
        })
    }
}

fn run_and_decide(
    runner: &Runner,
    script: &Source,
    reference: &dyn Reference,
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
        None => decide::decide(&capture, reference),
    })
}
