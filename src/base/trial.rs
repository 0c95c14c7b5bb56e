//! One answer with its judgement under one suite: what the ledger keeps and reports render.

use serde::{Deserialize, Serialize};

use crate::base::{Answer, Candidate, Conditions, Fault, Fields, Fingerprint, Judgement, Verdict};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trial {
    /// The answer's permanent identity.
    pub key: Fingerprint,
    /// Its place in the input of this run, from 0.
    pub position: u64,
    pub candidate: Candidate,
    /// The problem's id as the suite spells it.
    pub problem: String,
    /// Such as `HumanEval+`, or the name of a table's file. Empty for case files.
    pub benchmark: String,
    /// The case that was answered, or `None` for the problem's program.
    pub task: Option<String>,
    /// Of all in the suite that bears on this task.
    pub suite: Fingerprint,
    /// All else that could change the judgement.
    pub conditions: Conditions,
    pub judgement: Judgement,
    pub standing: Standing,
    #[serde(default)]
    pub about: About,
    /// A person's ruling on it, if the ledger holds one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub review: Option<Review>,
}

/// What the cases say about a task, beyond what bears on a verdict.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct About {
    /// The question with its choices, or the statement of what code is to do.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub question: String,
    #[serde(skip_serializing_if = "Fields::is_empty")]
    pub fields: Fields,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Review {
    pub verdict: Verdict,
    /// What refgrade decided.
    pub computed: Verdict,
    pub why: String,
}

/// A JSON value as a field to group by: a text without its quotes, and nothing for null.
pub fn field_text(json: &str) -> Option<String> {
    let text = serde_json::from_str(json).unwrap_or_else(|_| Some(json.to_owned()));
    text.filter(|text| !text.trim().is_empty())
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
            about: About::default(),
            review: None,
        }
    }

    /// Its record's fields and its task's. The task's win, since they are the same for all answers.
    pub fn fields(&self) -> Fields {
        let own = self.candidate.extra.iter();
        let own = own.filter_map(|(name, value)| Some((name.clone(), field_text(value.get())?)));
        own.chain(self.about.fields.clone()).collect()
    }

    /// Whether the candidate has an `expect` that its verdict does not meet.
    pub fn missed_expectation(&self) -> bool {
        let verdict = self.judgement.verdict;
        let expect = self.candidate.expect.as_ref();
        self.standing != Standing::Unplaced && expect.is_some_and(|e| !e.is_met_by(verdict))
    }

    /// The verdict on a part of the suite, such as `base`.
    pub fn part(&self, name: &str) -> Option<Verdict> {
        self.judgement.parts.iter().find(|part| part.name == name).map(|part| part.verdict)
    }

    pub fn is_error(&self) -> bool {
        self.judgement.verdict == Verdict::Error
    }
}
