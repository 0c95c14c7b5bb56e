//! Compares answers with the oracle's, and decides.

mod compare;
mod ending;
mod plan;
mod program;
mod question;
mod subject;
mod tolerance;
mod written;

pub use compare::{Compare, ContestRules, output};
pub use ending::abnormal;
pub use plan::Plan;
pub use subject::{Miss, Subject};
pub use tolerance::Tolerance;

use crate::base::Judgement;
use crate::candidate::{Answer, Candidate};
use crate::grade::Workers;
use crate::program::Runner;
use crate::sandbox::Limits;
use crate::search::Budget;
use crate::suite::Problem;

/// The finding on every reply that its provider says it stopped.
pub const CUT_OFF: &str = "The reply was cut off by the token limit.";

/// One problem, with all that it takes to judge answers to it.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub problem: &'a Problem,
    pub runner: &'a Runner,
    pub workers: &'a Workers,
    /// For shrinking the input on which a program fails.
    pub shrink: Budget,
    /// The problem's, with the time limit filled in where that has to be inferred.
    pub limits: Limits,
}

impl Judge<'_> {
    pub fn judge(self, candidate: &Candidate, plan: Plan<'_>) -> Judgement {
        if let Answer::Unavailable(why) = &candidate.answer {
            return Judgement::error(format!("No answer came from the model: {why}"));
        }
        let judged = match plan {
            Plan::Program { only } => self.program(candidate, only),
            Plan::Output(case) => self.recorded_output(candidate, case),
            Plan::Question(question) => self.question(candidate, question),
        };
        let mut judgement = judged.unwrap_or_else(Judgement::error);
        judgement.partial = matches!(plan, Plan::Program { only: Some(_) });
        if candidate.generation.was_cut_off() {
            judgement = judgement.finding(CUT_OFF);
        } else if candidate.generation.was_blocked() {
            judgement = judgement.finding("The provider's content filter stopped the reply.");
        }
        judgement
    }
}
