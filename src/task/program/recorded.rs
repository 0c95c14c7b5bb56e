//! What a program printed for one case, or what a reply says that it would print.

use std::sync::Arc;

use super::miss;
use crate::base::{Answer, Candidate, Conditions, Fault, Fingerprint, Judgement};
use crate::reply::code;
use crate::task::tally::{Tally, Wording, with_miss};
use crate::task::{Bench, Stopped, Task};

pub struct Recorded {
    pub bench: Arc<Bench>,
    pub case: usize,
}

impl Task for Recorded {
    fn fingerprint(&self) -> Fingerprint {
        self.bench.code_fingerprint()
    }

    fn conditions(&self, _: &Candidate) -> Conditions {
        self.bench.conditions(None)
    }

    fn instruction(&self, _: &str) -> String {
        "Give the whole output in one fenced block.".to_owned()
    }

    fn takes_code(&self) -> bool {
        false
    }

    fn judge(&self, candidate: &Candidate, _: Option<&str>) -> Result<Judgement, Stopped> {
        let Bench { problem, oracle, .. } = &*self.bench;
        let case = &problem.cases[self.case];
        if problem.function().is_some() {
            return Err(case.fault("a function problem takes code, not a recorded output").into());
        }
        let reading = match &candidate.answer {
            Answer::Reply(reply) => Some(code::output(reply)?),
            _ => None,
        };
        let mut got =
            reading.as_ref().map_or(candidate.answer.text(), |read| &read.span).to_owned();
        // A chat cannot show whether its last line ends.
        if reading.is_some() && !got.ends_with('\n') {
            got.push('\n');
        }
        let scope = self.case..self.case + 1;
        let mut tally = Tally::new(scope.clone());
        tally.run(&self.bench, scope, 1, |_| {
            let (resolved, got) = (oracle.resolve(self.case)?, got.as_bytes());
            let objection = oracle.objection(resolved, &case.setting, got);
            let objection = objection.map_err(|why| case.fault(why))?;
            Ok(vec![objection.map(|objection| ((0, 0), miss::of(resolved, got, objection)))])
        })?;
        Ok(Judgement { reading, ..with_miss(tally.finish(|_| case.id.clone(), Wording::Cases)) })
    }

    /// Its case is checked with the problem's code.
    fn check(&self) -> Vec<Fault> {
        Vec::new()
    }
}
