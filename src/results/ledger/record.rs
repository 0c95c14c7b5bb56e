//! A trial as the ledger keeps it. The serialised names are the export format.

use std::collections::BTreeMap;
use std::mem::{replace, take};

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::descriptions::Description;
use super::{Correction, Rename, Time, corrections};
use crate::base::{
    About, Candidate, Conditions, Fingerprint, Judgement, Review, Standing, Trial, Verdict,
};

/// One answer, with every judgement that it has had.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Filed {
    pub key: Fingerprint,
    /// When the run that first graded it began.
    pub graded: Time,
    /// Its place in the input of that run.
    pub position: u64,
    /// With its model as it was graded: see [`Self::model`].
    pub candidate: Candidate,
    /// Oldest first.
    #[serde(rename = "judgements")]
    pub rulings: Vec<Ruling>,
    /// When its record's other fields last changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub amended: Option<Time>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub descriptions: Vec<Description>,
    /// Oldest first, like the renames of its model.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub corrections: Vec<Correction>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub renames: Vec<Rename>,
}

/// A judgement, with what made it and when.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ruling {
    pub problem: String,
    pub benchmark: String,
    pub task: Option<String>,
    pub suite: Fingerprint,
    #[serde(default, skip_serializing_if = "Conditions::is_unknown")]
    pub conditions: Conditions,
    /// The release of refgrade.
    pub judge: String,
    pub judged: Time,
    /// The labels that tag this judgement, each with the time when it came to.
    pub labels: BTreeMap<String, Time>,
    pub result: Judgement,
}

/// Judgements compete by weight before time: neither a narrowed run nor a fault of ours may hide
/// what a whole run decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    Partial,
    Error,
    Full,
}

impl Weight {
    pub fn of(verdict: Verdict, partial: bool) -> Self {
        match verdict {
            _ if partial => Self::Partial,
            Verdict::Error => Self::Error,
            _ => Self::Full,
        }
    }
}

impl Ruling {
    /// Takes these parts out of the trial.
    pub(super) fn out_of(trial: &mut Trial, labels: &[String], now: Time) -> Self {
        Self {
            problem: take(&mut trial.problem),
            benchmark: take(&mut trial.benchmark),
            task: trial.task.take(),
            suite: trial.suite,
            conditions: take(&mut trial.conditions),
            judge: env!("CARGO_PKG_VERSION").to_owned(),
            judged: now,
            labels: labels.iter().map(|label| (label.clone(), now)).collect(),
            result: replace(&mut trial.judgement, Judgement::new(Verdict::Error)),
        }
    }

    /// A table's row is a problem with one question, and both have the row's id.
    pub fn is_of_a_table(&self) -> bool {
        self.task.as_ref() == Some(&self.problem)
    }
}

impl Filed {
    /// The judgement that counts among those that `wanted` accepts.
    pub fn latest(&self, wanted: impl Fn(&Ruling) -> bool) -> Option<&Ruling> {
        let rulings = self.rulings.iter().filter(|ruling| wanted(ruling));
        rulings.max_by_key(|ruling| Weight::of(ruling.result.verdict, ruling.result.partial))
    }

    /// The judgement behind an entry of this benchmark, read with or without a label.
    pub fn counted(&self, benchmark: &str, label: Option<&str>) -> Option<&Ruling> {
        self.latest(|ruling| {
            ruling.benchmark == benchmark && label.is_none_or(|l| ruling.labels.contains_key(l))
        })
    }

    /// The model that it counts for.
    pub fn model(&self) -> &str {
        Rename::apply(&self.renames, &self.candidate.model)
    }

    pub(super) fn description(&self, ruling: &Ruling) -> Option<&Description> {
        let mut all = self.descriptions.iter();
        all.find(|it| it.suite == ruling.suite && it.benchmark == ruling.benchmark)
    }

    /// The question and the fields of the task that was judged.
    pub fn about(&self, ruling: &Ruling) -> Option<&About> {
        self.description(ruling).map(|description| &description.about)
    }

    pub fn review(&self, ruling: &Ruling) -> Option<Review> {
        corrections::review(&self.corrections, &ruling.benchmark, ruling.result.verdict)
    }

    pub fn is_forgotten(&self, benchmark: &str) -> bool {
        corrections::is_forgotten(&self.corrections, benchmark)
    }

    /// The trial as it counts under one of its judgements, with its corrections.
    pub fn trial(&self, ruling: &Ruling) -> Trial {
        let (mut candidate, mut judgement) = (self.candidate.clone(), ruling.result.clone());
        self.model().clone_into(&mut candidate.model);
        let review = self.review(ruling);
        if let Some(review) = review.as_ref().filter(|review| review.verdict != review.computed) {
            judgement.verdict = review.verdict;
            judgement.score = Judgement::new(review.verdict).score;
        }
        Trial {
            key: self.key,
            position: self.position,
            candidate,
            problem: ruling.problem.clone(),
            benchmark: ruling.benchmark.clone(),
            task: ruling.task.clone(),
            suite: ruling.suite,
            conditions: ruling.conditions.clone(),
            judgement,
            standing: Standing::Known,
            about: self.about(ruling).cloned().unwrap_or_default(),
            review,
        }
    }

    /// The date that history uses.
    pub fn date(&self) -> Date {
        effective_date(self.candidate.date.as_deref(), self.graded)
    }
}

/// The stated date, or else the day of first grading.
pub fn effective_date(stated: Option<&str>, graded: Time) -> Date {
    let stated = stated.and_then(|date| date.parse().ok());
    stated.unwrap_or_else(|| graded.date())
}
