//! What the tasks that are one question have in common.

use std::sync::{Arc, OnceLock};

use super::{Bench, Stopped};
use crate::base::{CaseResult, Fault, Fingerprint, Judgement};
use crate::oracle::{Builtin, Keep};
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
        legal
            .map_err(|why| self.question().fault(why))
            .and_then(|()| more())
            .err()
            .into_iter()
            .collect()
    }
}
