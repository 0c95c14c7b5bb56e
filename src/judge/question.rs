//! Judges an answer to one question: a claimed value, a witness, or an optimisation model.

use super::subject::no_answer;
use super::{Judge, written};
use crate::audit;
use crate::base::text::clip;
use crate::base::{CaseResult, Failure, Fault, Judgement, Verdict};
use crate::candidate::{Answer, Candidate};
use crate::oracle::Checked;
use crate::reply::claim::{Claim, Key};
use crate::suite::{AnswerKey, Question, Resolved, Setting, Wanted};

impl Judge<'_> {
    pub(super) fn question(
        self,
        candidate: &Candidate,
        question: &Question,
    ) -> Result<Judgement, Fault> {
        let subject = self.problem.builtin().zip(question.input.as_deref());
        let mut judgement = match (question.wanted, subject) {
            (Wanted::Value, _) => self.claim(candidate, question)?,
            (Wanted::Witness(kind), Some((builtin, input))) => {
                builtin.witness(kind, input, candidate.answer.text())
            }
            (Wanted::Model, Some((builtin, input))) => {
                let target =
                    builtin.model_target(input).map_err(|why| question.fault(self.problem, why))?;
                self.model(candidate, &*target)
            }
            (_, None) => return Err(question.fault(self.problem, "it needs a built-in oracle")),
        };
        if let Some(failure) = &mut judgement.failure {
            failure.case.clone_from(&question.id);
        }
        judgement.cases =
            vec![CaseResult { case: question.id.clone(), verdict: judgement.verdict }];
        Ok(Judgement { cited: question.source.clone(), ..judgement })
    }

    fn claim(self, candidate: &Candidate, question: &Question) -> Result<Judgement, Fault> {
        let answer = question.key(self.problem, self.runner)?;
        let as_shown = key_as_shown(candidate, question, answer)?;
        let answer = as_shown.as_ref().unwrap_or(answer);
        let text = candidate.answer.text();
        let wrong = |got: &str| Judgement {
            failure: Some(Failure {
                input: question.text.clone(),
                expected: answer.expected.clone(),
                got: got.to_owned(),
                ..Failure::default()
            }),
            ..Judgement::new(Verdict::Wrong)
        };
        // A recorded output is taken as it is: there is no prose in which to pick a final line.
        let lines = |text: &str| text.trim().lines().count();
        if matches!(candidate.answer, Answer::Output(_))
            && lines(text) > lines(&answer.expected).max(1)
        {
            return Ok(
                wrong(&clip(text, 2000)).finding("The output has more lines than the answer.")
            );
        }
        let is_unfinished =
            candidate.generation.was_cut_off() || candidate.generation.was_blocked();
        let claim = match answer.key.read(text, is_unfinished) {
            Ok(claim) => claim,
            Err(nothing) => return Ok(no_answer(nothing)),
        };
        let ruling = self.ruling(question, answer, text, &claim);
        let ruling = ruling.map_err(|why| question.fault(self.problem, why))?;
        let judgement = if let Some((output, Checked::Wrong(why))) = ruling {
            let finding =
                format!("It states {}, which the checker rejects. {why}", clip(&output, 80));
            wrong(&output).finding(finding.trim_end())
        } else if ruling.is_some() || answer.key.accepts(&claim) {
            Judgement::new(Verdict::Pass)
        } else {
            let (stated, expected) = (clip(&claim.stated, 80), clip(&answer.expected, 80));
            let stated = match (stated.as_str(), expected.to_lowercase().as_str()) {
                ("true", "no") => "yes",
                ("false", "yes") => "no",
                _ => &stated,
            };
            let mut judgement = wrong(&claim.stated)
                .finding(format!("It states {stated}, but the answer is {expected}."));
            if let Some((builtin, input)) = self.problem.builtin().zip(question.input.as_deref()) {
                judgement.findings.extend(builtin.explain(input, &claim.stated));
            }
            judgement
        };
        Ok(Judgement { stated: Some(claim.stated), reading: Some(claim.reading), ..judgement })
    }

    /// What the checker was given and what it made of that, if the question has one.
    fn ruling(
        self,
        question: &Question,
        AnswerKey { expected, key }: &AnswerKey,
        reply: &str,
        claim: &Claim,
    ) -> Result<Option<(String, Checked)>, String> {
        let Self { problem, runner, .. } = self;
        // A checker that is written for inputs knows nothing of a question without one.
        let has_inputs =
            || problem.takes_programs() || problem.questions.iter().any(|q| q.input.is_some());
        if problem.checkers.is_empty() || question.input.is_none() && has_inputs() {
            return Ok(None);
        }
        let input = question.input.clone().unwrap_or_default().into();
        let case = Resolved { input, expected: format!("{expected}\n").into() };
        let check = |output: String| {
            let line = format!("{output}\n");
            let check = || problem.check(runner, &case, &Setting::default(), line.as_bytes());
            Ok(self.workers.one(check)?.map(|checked| (output, checked)))
        };
        let ruling: Result<_, String> = check(written::output(key, expected, claim));
        match &ruling {
            // To refuse the right value is to ask how it was reached.
            Ok(Some((output, Checked::Wrong(_)))) if key.accepts(claim) => {
                let working = written::working(key, reply, claim);
                working.filter(|working| working != output).map_or(ruling, check)
            }
            _ => ruling,
        }
    }

    fn model(self, candidate: &Candidate, target: &dyn audit::Target) -> Judgement {
        match self.offered(candidate, None) {
            Ok(script) => Judgement {
                reading: script.reading,
                isolation: Some(self.runner.isolation()),
                ..audit::judge(self.runner, &script.source, target)
            },
            Err(stopped) => *stopped,
        }
    }
}

/// The key for a model that was shown a multiple choice in another order than the suite's.
fn key_as_shown(
    candidate: &Candidate,
    question: &Question,
    usual: &AnswerKey,
) -> Result<Option<AnswerKey>, Fault> {
    let Some(choices) = &candidate.choices else { return Ok(None) };
    let offered = question.rules.as_offered(&question.text, &usual.expected, &choices.texts)?;
    let Some((expected, rules)) = offered else { return Ok(None) };
    let key = Key::new(&question.text, &expected, &rules).map_err(Fault::new)?;
    Ok(Some(AnswerKey { expected, key }))
}
