//! What an oracle compiled into refgrade provides.

use super::target::Target;
use crate::base::{Fault, Judgement};
use crate::suite::Offer;

static BUILTINS: [&dyn Builtin; 3] =
    [&super::uva227::Uva227, &super::sliding::Sliding, &super::tictactoe::TicTacToe];

pub fn builtin(name: &str) -> Option<&'static dyn Builtin> {
    BUILTINS.into_iter().find(|builtin| builtin.offer().name == name)
}

pub fn offers() -> [Offer; 3] {
    BUILTINS.map(|builtin| builtin.offer())
}

/// A question made from a seed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FreshQuestion {
    pub question: String,
    pub input: String,
    /// As `answer:` in a case file.
    pub answer: Option<String>,
}

/// The ruling on an output where many are right.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Checked {
    Right,
    Wrong(String),
}

/// Every `Err` says why the oracle will not answer. None is ever a guess.
/// Callers run on a shared thread pool, so an oracle that wants threads starts its own.
pub trait Builtin: Sync {
    fn offer(&self) -> Offer;

    fn answer(&self, input: &str) -> Result<String, Fault>;

    /// Whether every right program must handle `input`. Stricter than what `answer` reads.
    fn validate(&self, input: &str) -> Result<(), Fault>;

    /// A legal input that grows with `size`, 1 to 100, and is quick to answer.
    fn generate(&self, seed: u64, size: u32) -> String;

    /// Legal inputs that are one step simpler than `input`, boldest first.
    fn simpler(&self, input: &str) -> Vec<String>;

    /// Rules on an output that differs from the oracle's; `None` if only one output is right.
    fn check(&self, _input: &str, _output: &str) -> Option<Result<Checked, Fault>> {
        None
    }

    fn question(&self, _seed: u64, _size: u32) -> Option<FreshQuestion> {
        None
    }

    /// Judges a reply that must exhibit something. Fills in all but `failure.case` and `cases`.
    fn witness(&self, kind: &str, _input: &str, _reply: &str) -> Judgement {
        Judgement::error(format!("the oracle `{}` judges no `{kind}`", self.offer().name))
    }

    /// Findings on a wrong claim: the working behind the right value, or a slip that gives `stated`.
    fn explain(&self, _input: &str, _stated: &str) -> Vec<String> {
        Vec::new()
    }

    /// What an optimisation model of `input` has to express.
    fn model_target(&self, _input: &str) -> Result<Box<dyn Target>, Fault> {
        Err(fault!("the oracle `{}` cannot audit optimisation models", self.offer().name))
    }
}

/// Applies `work` to each line of an input that is not empty. A fault gets its line's number.
pub fn each_line<T>(input: &str, work: impl Fn(&str) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
    let lines = input.trim_start_matches('\u{feff}').lines().zip(1..);
    let lines = lines.filter(|(line, _)| !line.trim().is_empty());
    lines.map(|(line, number)| work(line).map_err(|why| fault!("line {number}: {why}"))).collect()
}
