//! A question whose answer is a value, which a reply claims in prose.

mod written;

use std::sync::OnceLock;

use super::question::Asked;
use super::{Stopped, Task};
use crate::base::text::clip;
use crate::base::{Answer, Candidate, Conditions, Failure, Fault, Fingerprint, Judgement, Verdict};
use crate::oracle::Checked;
use crate::reply::claim::{Claim, Key, Kind};

pub struct ClaimTask {
    asked: Asked,
    right: OnceLock<Result<Right, Fault>>,
}

/// The right answer, as it is written and as it is compared.
struct Right {
    expected: String,
    key: Key,
}

impl Right {
    fn passes(&self, reply: &str) -> bool {
        self.key.read(reply, false).is_ok_and(|claim| self.key.accepts(&claim))
    }
}

impl ClaimTask {
    pub fn new(asked: Asked) -> Self {
        Self { asked, right: OnceLock::new() }
    }

    fn right(&self) -> Result<&Right, Fault> {
        let work_out = || self.work_out().map_err(|why| self.asked.question().fault(why));
        self.right.get_or_init(work_out).as_ref().map_err(Fault::clone)
    }

    fn work_out(&self) -> Result<Right, Fault> {
        let question = self.asked.question();
        let expected = &self.asked.expected()?;
        let key = Key::new(&question.text, expected, &question.rules)?;
        let right = Right { expected: expected.to_owned(), key };
        self.asked.agrees(expected, |stored| right.passes(stored)).map(|()| right)
    }

    /// For a model that was shown a multiple choice in another order than the suite's.
    fn right_as_shown(&self, candidate: &Candidate) -> Result<Option<Right>, Fault> {
        let Some(choices) = &candidate.choices else { return Ok(None) };
        let (question, usual) = (self.asked.question(), &self.right()?.expected);
        let offered = question.rules.as_offered(&question.text, usual, &choices.texts)?;
        let Some((expected, rules)) = offered else { return Ok(None) };
        let key = Key::new(&question.text, &expected, &rules)?;
        Ok(Some(Right { expected, key }))
    }

    fn weigh(&self, candidate: &Candidate, right: &Right) -> Result<Judgement, Stopped> {
        let (question, text) = (self.asked.question(), candidate.answer.text());
        let wrong = |got: &str| Judgement {
            failure: Some(Failure {
                input: question.text.clone(),
                expected: right.expected.clone(),
                got: got.to_owned(),
                ..Failure::default()
            }),
            ..Judgement::new(Verdict::Wrong)
        };
        // A recorded output is taken as it is: there is no prose in which to pick a final line.
        let lines = |text: &str| text.trim().lines().count();
        if matches!(candidate.answer, Answer::Output(_))
            && lines(text) > lines(&right.expected).max(1)
        {
            return Ok(
                wrong(&clip(text, 2000)).finding("The output has more lines than the answer.")
            );
        }
        let is_unfinished =
            candidate.generation.was_cut_off() || candidate.generation.was_blocked();
        let claim = right.key.read(text, is_unfinished)?;
        let judgement = match self.ruling(right, text, &claim).map_err(|why| question.fault(why))? {
            Some((output, Checked::Wrong(why))) => {
                let finding =
                    format!("It states {}, which the checker rejects. {why}", clip(&output, 80));
                wrong(&output).finding(finding.trim_end())
            }
            None if right.key.is_in_wrong_form(&claim) => {
                let (written, expected) = (clip(&claim.words, 80), clip(&right.expected, 80));
                wrong(&claim.words).finding(format!(
                    "It writes {written}, which equals {expected} but is not in the form that was asked for."
                ))
            }
            None if !right.key.accepts(&claim) => {
                let (stated, expected) = (clip(&claim.stated, 80), clip(&right.expected, 80));
                let stated = match (stated.as_str(), expected.to_lowercase().as_str()) {
                    ("true", "no") => "yes",
                    ("false", "yes") => "no",
                    _ => &stated,
                };
                let mut judgement = wrong(&claim.stated)
                    .finding(format!("It states {stated}, but the answer is {expected}."));
                if let Some((builtin, input)) =
                    self.asked.bench.oracle.builtin.zip(self.asked.input())
                {
                    judgement.findings.extend(builtin.explain(input, &claim.stated));
                }
                judgement
            }
            _ => Judgement::new(Verdict::Pass),
        };
        Ok(Judgement { stated: Some(claim.stated), reading: Some(claim.reading), ..judgement })
    }

    /// What the checker was given and what it made of that, if the question has one.
    fn ruling(
        &self,
        Right { expected, key }: &Right,
        reply: &str,
        claim: &Claim,
    ) -> Result<Option<(String, Checked)>, Fault> {
        if !self.asked.has_checker() {
            return Ok(None);
        }
        let check = |output: String| {
            let checked = self.asked.put_to_checker(expected, &output)?;
            Ok(checked.map(|checked| (output, checked)))
        };
        let ruling = check(written::output(key, expected, claim));
        match &ruling {
            // To refuse the right value is to ask how it was reached.
            Ok(Some((output, Checked::Wrong(_)))) if key.accepts(claim) => {
                let working = written::working(key, reply, claim);
                working.filter(|working| working != output).map_or(ruling, check)
            }
            _ => ruling,
        }
    }
}

impl Task for ClaimTask {
    fn fingerprint(&self) -> Fingerprint {
        self.asked.fingerprint()
    }

    fn conditions(&self, _: &Candidate) -> Conditions {
        self.asked.conditions()
    }

    /// Only a kind that the case declares is told: one that follows from the answer would hint at it.
    /// But a model that was asked for one option would rightly give only one of several.
    fn instruction(&self, _: &str) -> String {
        let rules = &self.asked.question().rules;
        let what = match rules.kind {
            // The problem has its own form, which its question describes.
            _ if rules.pattern.is_some() => return String::new(),
            _ if self.right().is_ok_and(|right| right.key.has_several_options()) => {
                "the letters of all the right options, with commas between them"
            }
            Some(Kind::Choice) => "the letter of one option",
            None if !rules.choices.is_empty() => "the letter of one option",
            Some(Kind::Integer) => "one integer",
            Some(Kind::Number) => "one number",
            Some(Kind::Expression) => "one expression",
            Some(Kind::Boolean) => "yes or no",
            Some(Kind::List | Kind::Set) => "the items, with commas between them",
            _ => "your final answer and nothing else",
        };
        format!("End your reply with a line that starts with \"Answer:\" and gives {what}.")
    }

    fn takes_code(&self) -> bool {
        false
    }

    fn judge(&self, candidate: &Candidate, _: Option<&str>) -> Result<Judgement, Stopped> {
        let (usual, as_shown) = (self.right()?, self.right_as_shown(candidate)?);
        Ok(self.asked.sign(self.weigh(candidate, as_shown.as_ref().unwrap_or(usual))))
    }

    fn check(&self) -> Vec<Fault> {
        self.asked.check(|| {
            let (question, right) = (self.asked.question(), self.right()?);
            self.asked.is_steady(&right.expected)?;
            let said = format!("The answer is \\boxed{{{}}}.", right.expected);
            if right.passes(&right.expected) || right.passes(&said) {
                return Ok(());
            }
            let expected = clip(&right.expected, 60);
            Err(question.fault(format!("a reply that says `{expected}` would not pass")))
        })
    }
}
