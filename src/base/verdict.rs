//! What the judge decides about one answer. The serialised names are part of the stored formats.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::did_you_mean;

/// How an answer fared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// Right on every case.
    Pass,
    /// A wrong output or value.
    Wrong,
    /// Right but for white space.
    Format,
    /// The reply commits to nothing.
    NoAnswer,
    /// The program does not build.
    CompileError,
    /// The program raised an error or ended abnormally.
    Crash,
    /// The program ran out of time.
    Timeout,
    /// The program ran out of memory.
    Memory,
    /// The program wrote too much.
    OutputLimit,
    /// The right value from a wrong optimisation model.
    Unsound,
    /// A fault of refgrade or the oracle. It says nothing about the answer.
    Error,
}

impl Verdict {
    pub(crate) const ALL: [Self; 11] = [
        Self::Pass,
        Self::Wrong,
        Self::Format,
        Self::NoAnswer,
        Self::CompileError,
        Self::Crash,
        Self::Timeout,
        Self::Memory,
        Self::OutputLimit,
        Self::Unsound,
        Self::Error,
    ];

    /// The name used in every output and file, such as `no_answer`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Wrong => "wrong",
            Self::Format => "format",
            Self::NoAnswer => "no_answer",
            Self::CompileError => "compile_error",
            Self::Crash => "crash",
            Self::Timeout => "timeout",
            Self::Memory => "memory",
            Self::OutputLimit => "output_limit",
            Self::Unsound => "unsound",
            Self::Error => "error",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Verdict {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|verdict| verdict.name() == name).ok_or_else(|| {
            format!("unknown verdict `{name}`; {}", did_you_mean(name, Self::ALL.map(Self::name)))
        })
    }
}

/// The verdict that a candidate is meant to get.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Expect {
    /// `fail`: any verdict but `pass`, `no_answer` and `error`.
    Fail,
    /// One verdict, or several written as `wrong|format`.
    OneOf(Vec<Verdict>),
}

impl Expect {
    pub fn is_met_by(&self, verdict: Verdict) -> bool {
        match self {
            Self::Fail => !matches!(verdict, Verdict::Pass | Verdict::NoAnswer | Verdict::Error),
            Self::OneOf(verdicts) => verdicts.contains(&verdict),
        }
    }
}

impl fmt::Display for Expect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fail => f.pad("fail"),
            Self::OneOf(all) => f.pad(&all.iter().map(|v| v.name()).collect::<Vec<_>>().join("|")),
        }
    }
}

impl FromStr for Expect {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().to_lowercase().replace('-', "_");
        if text == "fail" {
            return Ok(Self::Fail);
        }
        let verdicts = text.split('|').map(|name| name.trim().parse());
        verdicts.collect::<Result<_, _>>().map(Self::OneOf).map_err(|_| {
            let names = Verdict::ALL.map(Verdict::name).into_iter().chain(["fail"]);
            format!("`expect` cannot be `{text}`; {}", did_you_mean(&text, names))
        })
    }
}

impl From<Expect> for String {
    fn from(expect: Expect) -> Self {
        expect.to_string()
    }
}

impl TryFrom<String> for Expect {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// What the audit found an optimisation model to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Audit {
    Exact,
    OneSided,
    Restricts,
    Wrong,
    NoModel,
    Inconclusive,
}

impl Audit {
    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::OneSided => "one_sided",
            Self::Restricts => "restricts",
            Self::Wrong => "wrong",
            Self::NoModel => "no_model",
            Self::Inconclusive => "inconclusive",
        }
    }
}

/// Values of the decisions on which an optimisation model and its reference differ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub accepted_by: Acceptor,
    /// By the names of each model's variables. One that refuses has no values for its helpers.
    pub reference: BTreeMap<String, f64>,
    pub candidate: BTreeMap<String, f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Acceptor {
    Candidate,
    Reference,
    /// And they value it differently.
    Both,
}

/// The smallest input known on which an answer fails.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Failure {
    /// The case that the input is, or was shrunk from.
    pub case: String,
    /// A program's input, a function's call, or a question.
    pub input: String,
    /// What the oracle answers.
    pub expected: String,
    /// What the candidate answered.
    pub got: String,
    /// For an input that was grown from the cases: whether a validator or a contract passed it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub known_legal: Option<bool>,
    /// Where the three texts lie in the whole ones, if any was too long to keep.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) cut: Option<Box<Cuts>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cuts {
    pub input: Cut,
    pub expected: Cut,
    pub got: Cut,
}

/// The part that is kept of a text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cut {
    /// The line and the column at which it starts, from 1.
    pub line: usize,
    pub column: usize,
    /// The number of lines in the whole text.
    pub lines: usize,
    /// Its bytes in the failure's field, between the notes on what is left out.
    pub kept: std::ops::Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CaseResult {
    pub case: String,
    pub verdict: Verdict,
}

/// The verdict on a part of a suite that is reported by itself, such as `base` and `plus`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    pub name: String,
    pub verdict: Verdict,
}

/// What was taken from a reply, and why that.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    /// The words or the program that were read.
    pub span: String,
    /// The name of the rule that chose them.
    pub rule: String,
    /// How far the reading can be trusted. Readings that earlier releases stored have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basis: Option<Basis>,
}

/// What a reading rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// The reply marks its answer: by the case's pattern, a box, a tag, a label or a JSON field.
    Marked,
    /// The reply says one thing, in words that are all understood.
    Plain,
    /// The answer was picked out of other prose.
    Inferred,
}

impl Basis {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Marked => "marked",
            Self::Plain => "plain",
            Self::Inferred => "inferred",
        }
    }
}

/// Everything decided about one answer under one suite.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    pub verdict: Verdict,
    /// The share of cases passed.
    pub score: f64,
    /// For prose, the value that was read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stated: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reading: Option<Reading>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Failure>,
    /// Sentences that say what is wrong. One may go on over several lines, to hold a drawing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub audit: Option<Audit>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan: Option<Box<Plan>>,
    /// The cases that were tried, in the suite's order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cases: Vec<CaseResult>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
    /// The run was narrowed to some of the cases, so it solves nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// The source of an expected value that no oracle computed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cited: Option<String>,
    /// The isolation in force, if code was run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub isolation: Option<String>,
}

impl Judgement {
    /// A bare verdict, which scores 1 for a pass and 0 otherwise.
    pub fn new(verdict: Verdict) -> Self {
        Self {
            verdict,
            score: if verdict == Verdict::Pass { 1.0 } else { 0.0 },
            stated: None,
            reading: None,
            failure: None,
            findings: Vec::new(),
            audit: None,
            plan: None,
            cases: Vec::new(),
            parts: Vec::new(),
            partial: false,
            cited: None,
            isolation: None,
        }
    }

    /// Whether the verdict rests on an answer that was picked out of prose.
    pub fn is_inferred(&self) -> bool {
        let basis = self.reading.as_ref().and_then(|reading| reading.basis);
        basis == Some(Basis::Inferred) && self.verdict != Verdict::Error
    }

    /// As a reward needs it: what was only inferred, or could not be checked, is no answer.
    #[must_use]
    pub fn strictly(self) -> Self {
        let is_unchecked = self.audit == Some(Audit::Inconclusive)
            && matches!(self.verdict, Verdict::Pass | Verdict::Error);
        let findings = match () {
            () if self.is_inferred() => vec![
                "Strict grading takes only an answer that is marked or stands alone, and this one \
                 had to be inferred."
                    .to_owned(),
            ],
            () if is_unchecked => {
                let why = "Strict grading takes no model that the audit could not check.";
                [self.findings, vec![why.to_owned()]].concat()
            }
            () => return self,
        };
        let Self { reading, audit, partial, cited, isolation, .. } = self;
        Self { findings, reading, audit, partial, cited, isolation, ..Self::new(Verdict::NoAnswer) }
    }

    pub fn error(cause: impl fmt::Display) -> Self {
        Self::new(Verdict::Error).finding(cause)
    }

    #[must_use]
    pub fn finding(mut self, finding: impl fmt::Display) -> Self {
        self.findings.push(finding.to_string());
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strictly_an_unchecked_model_is_no_answer_unless_it_is_wrong() {
        let strictly = |verdict, audit| {
            Judgement { audit: Some(audit), ..Judgement::new(verdict) }.strictly().verdict
        };
        assert_eq!(strictly(Verdict::Error, Audit::Inconclusive), Verdict::NoAnswer);
        assert_eq!(strictly(Verdict::Pass, Audit::Inconclusive), Verdict::NoAnswer);
        assert_eq!(strictly(Verdict::Wrong, Audit::Inconclusive), Verdict::Wrong);
        assert_eq!(strictly(Verdict::Pass, Audit::Exact), Verdict::Pass);
    }
}
