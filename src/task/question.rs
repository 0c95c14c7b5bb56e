//! What the tasks that are one question have in common.

use std::sync::{Arc, OnceLock};

use super::{Bench, Stopped};
use crate::base::text::clip;
use crate::base::{CaseResult, Conditions, Fault, Fingerprint, Judgement};
use crate::oracle::{Builtin, Checked, Keep, Resolved};
use crate::suite::{Question, Setting};

pub struct Asked {
    pub bench: Arc<Bench>,
    index: usize,
    fingerprint: OnceLock<Fingerprint>,
}

impl Asked {
    pub fn new(bench: Arc<Bench>, index: usize) -> Self {
        Self { bench, index, fingerprint: OnceLock::new() }
    }

    pub fn question(&self) -> &Question {
        &self.bench.problem.questions[self.index]
    }

    pub fn fingerprint(&self) -> Fingerprint {
        *self.fingerprint.get_or_init(|| self.bench.problem.question_fingerprint(self.question()))
    }

    /// The question's input, if there is an oracle to put it to.
    pub fn input(&self) -> Option<&str> {
        self.question().input.as_deref().filter(|_| self.bench.problem.tools.oracle.is_some())
    }

    pub fn builtin(&self) -> Result<(&dyn Builtin, &str), Fault> {
        let both = self.bench.oracle.builtin.zip(self.input());
        both.ok_or_else(|| self.question().fault("it needs a built-in oracle"))
    }

    /// The oracle's answer, or else the stored one.
    pub fn expected(&self) -> Result<String, Fault> {
        let answer = |input: &str| self.bench.answer(input.as_bytes(), Keep::Always);
        let computed = self.input().map(answer).transpose()?;
        let computed = computed.as_deref().map(String::from_utf8_lossy);
        let expected = computed.as_deref().or(self.question().expected.as_deref());
        Ok(expected.ok_or_else(|| Fault::new("it has no `expected` and no oracle"))?.trim().into())
    }

    /// Fails if the stored answer is another than the oracle's.
    pub fn agrees(&self, expected: &str, passes: impl Fn(&str) -> bool) -> Result<(), Fault> {
        let stored = self.question().expected.as_deref().map(str::trim);
        let Some(stored) = stored.filter(|&stored| stored != expected && !passes(stored)) else {
            return Ok(());
        };
        let (stored, expected) = (clip(stored, 80), clip(expected, 80));
        let cause = format!("its `expected` is `{stored}`, but the oracle answers `{expected}`");
        Err(Fault::new(cause).remedy("correct one of them"))
    }

    /// Fails if the oracle does not give the same answer again.
    pub fn is_steady(&self, expected: &str) -> Result<(), Fault> {
        let steady = |input: &str| self.bench.steady(input.as_bytes(), expected.as_bytes());
        self.input().map_or(Ok(()), steady).map_err(|why| self.question().fault(why))
    }

    /// A checker that is written for inputs knows nothing of a question without one.
    pub fn has_checker(&self) -> bool {
        let problem = &self.bench.problem;
        !problem.tools.checkers.is_empty()
            && (self.question().input.is_some() || !problem.has_inputs())
    }

    /// What the question's checker, if it has one, makes of a line of output.
    pub fn put_to_checker(&self, expected: &str, output: &str) -> Result<Option<Checked>, Fault> {
        if !self.has_checker() {
            return Ok(None);
        }
        let input = self.question().input.clone().unwrap_or_default().into();
        let case = Resolved { input, expected: format!("{expected}\n").into() };
        let (Bench { oracle, workers, .. }, line) = (&*self.bench, format!("{output}\n"));
        workers.one(|| oracle.check(&case, &Setting::default(), line.as_bytes()))
    }

    /// For a judgement in which only the problem's own programs run, if any do.
    pub fn conditions(&self) -> Conditions {
        if self.question().input.is_some() || self.has_checker() {
            return self.bench.conditions(None);
        }
        Conditions::of_this_build()
    }

    /// Names the question in a judgement on it.
    pub fn sign(&self, judged: Result<Judgement, Stopped>) -> Judgement {
        let (question, mut judgement) = (self.question(), judged.unwrap_or_else(|it| *it.0));
        if let Some(failure) = &mut judgement.failure {
            failure.case.clone_from(&question.id);
        }
        let cases = vec![CaseResult { case: question.id.clone(), verdict: judgement.verdict }];
        Judgement { cases, cited: question.source.clone(), ..judgement }
    }

    /// The input must be legal, and then `more` must hold.
    pub fn check(&self, more: impl FnOnce() -> Result<(), Fault>) -> Vec<Fault> {
        let legal = self.input().map_or(Ok(()), |input| {
            self.bench.oracle.validate(input.as_bytes(), &Setting::default(), Keep::Always)
        });
        Vec::from_iter(legal.map_err(|why| self.question().fault(why)).and_then(|()| more()).err())
    }
}
