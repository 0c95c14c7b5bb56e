//! Something that a reply must exhibit, such as a board or a sequence of moves, which a built-in
//! oracle judges itself.

use super::question::Asked;
use super::{Stopped, Task};
use crate::base::{Candidate, Conditions, Fault, Fingerprint, Judgement, Verdict};

/// With the oracle's name for what is wanted.
pub struct WitnessTask(pub Asked, pub &'static str);

impl WitnessTask {
    fn rule_on(&self, reply: &str) -> Result<Judgement, Fault> {
        self.0.builtin().map(|(builtin, input)| builtin.witness(self.1, input, reply))
    }
}

impl Task for WitnessTask {
    fn fingerprint(&self) -> Fingerprint {
        self.0.fingerprint()
    }

    fn conditions(&self, _: &Candidate) -> Conditions {
        Conditions::of_this_build()
    }

    fn instruction(&self, _: &str) -> String {
        "End your reply with your final answer.".to_owned()
    }

    fn takes_code(&self) -> bool {
        false
    }

    fn judge(&self, candidate: &Candidate, _: Option<&str>) -> Result<Judgement, Stopped> {
        Ok(self.0.sign(Ok(self.rule_on(candidate.answer.text())?)))
    }

    fn check(&self) -> Vec<Fault> {
        self.0.check(|| match self.rule_on("")? {
            Judgement { verdict: Verdict::Error, findings, .. } => {
                Err(self.0.question().fault(findings.join(" ")))
            }
            _ => Ok(()),
        })
    }
}
