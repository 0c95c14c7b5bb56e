//! What an oracle compiled into refgrade provides.

use super::target::Target;
use crate::base::Judgement;
use crate::suite::Offer;

static BUILTINS: [&dyn Builtin; 3] =
    [&super::uva227::Uva227, &super::sliding::Sliding, &super::tictactoe::TicTacToe];

pub fn builtin(name: &str) -> Option<&'static dyn Builtin> {
    BUILTINS.into_iter().find(|builtin| builtin.name() == name)
}

pub fn offers() -> [Offer; 3] {
    BUILTINS.map(|it| Offer {
        name: it.name(),
        revision: it.revision(),
        witnesses: it.witness_kinds(),
    })
}

/// A question made from a seed.
#[derive(Clone, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FreshQuestion {
    pub question: String,
    pub input: String,
    /// As `answer:` in a case file.
    #[serde(default)]
    pub answer: Option<String>,
}

/// The ruling on an output where many are right.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Checked {
    Right,
    Wrong(String),
}

/// Every `Err` is a sentence that says why the oracle will not answer. None is ever a guess.
/// Callers run on a shared thread pool, so an oracle that wants threads starts its own.
pub trait Builtin: Sync {
    /// As after `builtin:` in a case file.
    fn name(&self) -> &'static str;

    /// Raised whenever an answer or a generated input changes, so that trials are judged again.
    fn revision(&self) -> u32 {
        1
    }

    fn answer(&self, input: &str) -> Result<String, String>;

    /// Whether every right program must handle `input`. Stricter than what `answer` reads.
    fn validate(&self, input: &str) -> Result<(), String>;

    /// A legal input that grows with `size`, 1 to 100, and is quick to answer.
    fn generate(&self, seed: u64, size: u32) -> String;

    /// Legal inputs that are one step simpler than `input`, boldest first.
    fn simpler(&self, input: &str) -> Vec<String>;

    /// Rules on an output that differs from the oracle's; `None` if only one output is right.
    fn check(&self, _input: &str, _output: &str) -> Option<Result<Checked, String>> {
        None
    }

    fn question(&self, _seed: u64, _size: u32) -> Option<FreshQuestion> {
        None
    }

    /// The values of `answer:` that this oracle judges itself, such as `board`.
    fn witness_kinds(&self) -> &'static [&'static str] {
        &[]
    }

    /// Judges a reply that must exhibit something. Fills in all but `failure.case` and `cases`.
    fn witness(&self, kind: &str, _input: &str, _reply: &str) -> Judgement {
        Judgement::error(format!("the oracle `{}` judges no `{kind}`", self.name()))
    }

    /// Findings on a wrong claim: the working behind the right value, or a slip that gives `stated`.
    fn explain(&self, _input: &str, _stated: &str) -> Vec<String> {
        Vec::new()
    }

    /// What an optimisation model of `input` has to express.
    fn model_target(&self, _input: &str) -> Result<Box<dyn Target>, String> {
        Err(format!("the oracle `{}` cannot audit optimisation models", self.name()))
    }
}
