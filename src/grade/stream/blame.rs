//! For training: tells an `error` that a reply brought about from a fault of ours.
//!
//! A reply can choose a language that cannot run here, print what makes a checker crash, or spoil
//! the channel that its calls are reported on. A policy must not stop its training so, nor have its
//! failures skipped. The causes are not listed: the reply is blamed when all else is shown to work.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::base::{Answer, Candidate, Judgement, Trial, Verdict};
use crate::grade::{BUG, Engine, Placed};
use crate::run::sandbox::shortages;

impl Engine {
    /// Judges an answer that got `error` once more, since a shortage may have passed.
    pub(super) fn reconsider(
        &self,
        candidate: Candidate,
        placed: &Placed<'_>,
        blamed: impl Fn(&str),
    ) -> Trial {
        let earlier = shortages();
        let mut trial = self.trial_alone(candidate, placed, 0, None);
        let findings = &trial.judgement.findings;
        let all_else_works = || self.all_else_works(&trial.candidate, placed);
        if trial.is_error()
            && !matches!(trial.candidate.answer, Answer::Unavailable(_))
            && !findings.iter().any(|finding| finding == BUG)
            && shortages() == earlier
            && catch_unwind(AssertUnwindSafe(all_else_works)).unwrap_or(false)
        {
            blamed(&findings.join(" "));
            trial.judgement =
                Judgement { verdict: Verdict::NoAnswer, score: 0.0, ..trial.judgement }.finding(
                    "The task and the machine are sound, so this counts against the reply.",
                );
        }
        trial
    }

    /// The task passes its own check, and code that does nothing gets a verdict.
    fn all_else_works(&self, candidate: &Candidate, placed: &Placed<'_>) -> bool {
        let task = self.with_tasks(&placed.problem, |tasks| tasks.get(placed.plan));
        let idle = Candidate { answer: Answer::Completion(String::new()), ..candidate.clone() };
        // A checker has shown that programs run, and need not cope with no output.
        let needs_control = task.takes_code() && placed.problem.tools.checkers.is_empty();
        task.check().is_empty()
            && !(needs_control && self.trial_alone(idle, placed, 0, None).is_error())
    }
}
