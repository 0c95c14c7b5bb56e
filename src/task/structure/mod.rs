//! A question whose answer is JSON, which is compared field by field.

use std::sync::OnceLock;

use super::question::Asked;
use super::{Stopped, Task};
use crate::base::text::{clip, count};
use crate::base::{Candidate, Conditions, Failure, Fault, Fingerprint, Judgement, Verdict};
use crate::oracle::Checked;
use crate::reply::structure::{Compared, Structure};

pub struct StructureTask {
    asked: Asked,
    /// The right answer, as it is written and as it is compared.
    right: OnceLock<Result<(String, Structure), Fault>>,
}

impl StructureTask {
    pub fn new(asked: Asked) -> Self {
        Self { asked, right: OnceLock::new() }
    }

    fn right(&self) -> Result<&(String, Structure), Fault> {
        let work_out = || self.work_out().map_err(|why| self.asked.question().fault(why));
        self.right.get_or_init(work_out).as_ref().map_err(Fault::clone)
    }

    fn work_out(&self) -> Result<(String, Structure), Fault> {
        let (question, expected) = (self.asked.question(), self.asked.expected()?);
        let structure = Structure::new(&question.text, &expected, &question.rules)?;
        self.asked.agrees(&expected, |stored| {
            structure.judge(stored).is_ok_and(|stored| stored.comparison.is_equal())
        })?;
        Ok((expected, structure))
    }

    fn weigh(
        &self,
        reply: &str,
        (expected, right): &(String, Structure),
    ) -> Result<Judgement, Stopped> {
        let question = self.asked.question();
        let Compared { stated, reading, comparison } = right.judge(reply)?;
        let checked =
            self.asked.put_to_checker(expected, &stated).map_err(|why| question.fault(why))?;
        let wrong = |score, findings| {
            let (input, expected) = (question.text.clone(), expected.clone());
            let failure = Failure { input, expected, got: stated.clone(), ..Failure::default() };
            Judgement { score, findings, failure: Some(failure), ..Judgement::new(Verdict::Wrong) }
        };
        let judgement = match checked {
            Some(Checked::Wrong(why)) => {
                let finding =
                    format!("It states {}, which the checker rejects. {why}", clip(&stated, 80));
                wrong(0.0, vec![finding.trim_end().to_owned()])
            }
            None if !comparison.is_equal() => {
                let (score, fields) = (comparison.score(), count(comparison.fields, "field"));
                wrong(score, comparison.differences)
                    .finding(format!("{} of {fields} right.", comparison.right))
            }
            _ => Judgement::new(Verdict::Pass),
        };
        Ok(Judgement { stated: Some(stated), reading: Some(reading), ..judgement })
    }
}

impl Task for StructureTask {
    fn fingerprint(&self) -> Fingerprint {
        self.asked.fingerprint()
    }

    fn conditions(&self, _: &Candidate) -> Conditions {
        self.asked.conditions()
    }

    fn instruction(&self, _: &str) -> String {
        match self.asked.question().rules.pattern {
            Some(_) => String::new(),
            None => "Give your answer as JSON, in one fenced code block.".into(),
        }
    }

    fn takes_code(&self) -> bool {
        false
    }

    fn judge(&self, candidate: &Candidate, _: Option<&str>) -> Result<Judgement, Stopped> {
        Ok(self.asked.sign(self.weigh(candidate.answer.text(), self.right()?)))
    }

    fn check(&self) -> Vec<Fault> {
        self.asked.check(|| self.asked.is_steady(&self.right()?.0))
    }
}
