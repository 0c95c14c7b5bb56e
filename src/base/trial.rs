//! One answer with its judgement under one suite: what the ledger keeps and reports render.

use serde::{Deserialize, Serialize};

use crate::base::{Answer, Candidate, Conditions, Fault, Fingerprint, Judgement, Verdict};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trial {
    /// The answer's permanent identity.
    pub key: Fingerprint,
    /// Its place in the input of this run, from 0.
    pub position: u64,
    pub candidate: Candidate,
    /// The problem's id as the suite spells it.
    pub problem: String,
    /// `HumanEval`, `HumanEval+`, `MBPP`, `MBPP+`, or empty.
    pub benchmark: String,
    /// The case that was answered, or `None` for the problem's program.
    pub task: Option<String>,
    /// Of all in the suite that bears on this task.
    pub suite: Fingerprint,
    /// All else that could change the judgement.
    pub conditions: Conditions,
    pub judgement: Judgement,
    pub standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Standing {
    /// Judged just now.
    Judged,
    /// The ledger already held this judgement.
    Known,
    /// Bad input that names no task of the suite. It is reported as an `error`, and not recorded.
    Unplaced,
}

impl Trial {
    /// The `error` that stands for bad input, with as much of its candidate as could be read.
    pub fn unplaced(position: u64, candidate: Option<Candidate>, mut fault: Fault) -> Self {
        let candidate = candidate.unwrap_or_else(|| {
            Candidate::new(
                fault.place().unwrap_or_default(),
                "",
                Answer::Unavailable(fault.cause.clone()),
            )
        });
        if fault.file.is_none() && !candidate.origin.is_empty() {
            fault.file = Some(candidate.origin.clone());
        }
        Self {
            key: Fingerprint::default(),
            position,
            problem: candidate.problem.clone(),
            benchmark: String::new(),
            task: candidate.case.clone(),
            candidate,
            suite: Fingerprint::default(),
            conditions: Conditions::default(),
            judgement: Judgement::error(fault),
            standing: Standing::Unplaced,
        }
    }

    /// Whether the candidate has an `expect` that its verdict does not meet.
    pub fn missed_expectation(&self) -> bool {
        let verdict = self.judgement.verdict;
        let expect = self.candidate.expect.as_ref();
        self.standing != Standing::Unplaced && expect.is_some_and(|e| !e.is_met_by(verdict))
    }

    pub fn is_error(&self) -> bool {
        self.judgement.verdict == Verdict::Error
    }
}
