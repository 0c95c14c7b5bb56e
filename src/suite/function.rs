//! A function that a problem asks for, and the tests that a benchmark brings for it.

use std::sync::Arc;

use super::assertions::Assertions;
use crate::base::Tolerance;
use crate::run::program::Source;

#[derive(Default)]
pub struct Function {
    pub entry_point: String,
    /// The code that a completion continues.
    pub prompt: String,
    /// For the problem's own cases.
    pub tolerance: Tolerance,
    /// A benchmark's tests, in place of cases.
    pub published: Option<Published>,
}

pub enum Published {
    Script(Arc<Script>),
    Inputs(Arc<Inputs>),
    Assertions(Arc<Assertions>),
}

/// Tests that are code: HumanEval's `check`, or MBPP's assertions.
pub struct Script {
    /// Defines the helpers that `check` may use.
    pub prompt: String,
    /// A whole module.
    pub reference: String,
    pub tests: String,
    /// The solution's functions that the tests call, the entry point first.
    pub functions: Vec<String>,
    /// The tests define `check(candidate)`. Otherwise they run among the reference's names.
    pub has_check: bool,
}

/// Argument lists on which a solution must agree with a reference.
pub struct Inputs {
    pub reference: Source,
    /// Each a JSON array of argument lists.
    pub base: String,
    pub plus: String,
    pub counts: [usize; 2],
    /// The types of the arguments, where JSON cannot hold them.
    pub shapes: &'static [&'static str],
    pub rule: Rule,
    /// Python that opens the function's body, and raises on an illegal input. It may be empty.
    pub contract: String,
    /// They were saved for a benchmark, each as the text of a case, and are all in `base`.
    pub is_found: bool,
    /// The tests of the task that this extends, which the reference has to pass.
    pub original: Option<Arc<Script>>,
}

impl Script {
    /// HumanEval's: `tests` define `check(candidate)`, and `canonical` ends `prompt`.
    pub fn checking(entry_point: &str, prompt: &str, canonical: &str, tests: String) -> Arc<Self> {
        let (reference, functions) = ([prompt, canonical].concat(), vec![entry_point.into()]);
        Arc::new(Self { prompt: prompt.into(), reference, tests, functions, has_check: true })
    }

    /// MBPP's: `tests` are assertions that call `functions`.
    pub fn asserting(functions: Vec<String>, reference: String, tests: String) -> Arc<Self> {
        Arc::new(Self { prompt: String::new(), reference, tests, functions, has_check: false })
    }

    pub fn id(index: usize) -> String {
        format!("call-{}", index + 1)
    }

    /// The task's own solution, if it has one.
    pub fn solution(&self) -> Option<&str> {
        (self.reference.trim_end() != self.prompt.trim_end()).then_some(&self.reference)
    }
}

impl Inputs {
    pub fn id(&self, index: usize) -> String {
        match index.checked_sub(self.counts[0]) {
            None if self.is_found => format!("found-{}", index + 1),
            None => format!("base-{}", index + 1),
            Some(index) => format!("plus-{}", index + 1),
        }
    }
}

impl Published {
    /// How many calls a script makes is known only once it has run, so of those just the first is.
    pub fn known(&self) -> usize {
        match self {
            Self::Script(_) => 1,
            Self::Inputs(inputs) => inputs.counts.iter().sum(),
            Self::Assertions(tests) => tests.cases(),
        }
    }

    pub fn id(&self, index: usize) -> String {
        match self {
            Self::Script(_) => Script::id(index),
            Self::Inputs(inputs) => inputs.id(index),
            Self::Assertions(tests) => tests.id(index),
        }
    }

    pub fn index(&self, id: &str) -> Option<usize> {
        match self {
            Self::Script(_) => id.strip_prefix("call-")?.parse::<usize>().ok()?.checked_sub(1),
            _ => (0..self.known()).find(|&index| self.id(index) == id),
        }
        .filter(|&index| self.id(index) == id)
    }
}

/// When a value that differs from the reference's is right all the same.
#[derive(Clone, Copy, Debug)]
pub enum Rule {
    /// Two numbers may differ by this much, unless both are integers.
    Within(Tolerance),
    /// EvalPlus's rule: where a float is expected it may be off by `atol`, plus one part in 10^7.
    Close { atol: f64 },
    /// The same members, in any order and any kind of collection.
    SameMembers,
    /// The reference returns a match or `None`; the answer may also be the bool that says which.
    Matched,
    /// Any root of the polynomial whose coefficients are the argument.
    Root { atol: f64 },
    /// Also the surface of a square pyramid with the height taken as perpendicular, rounded.
    Pyramid,
    /// Also the sum of the differences of digits with the shorter number padded by zeros.
    PaddedDigits,
}

impl Rule {
    /// A permanent spelling, for fingerprints.
    pub fn describe(self) -> String {
        match self {
            Self::Within(Tolerance { absolute, relative }) => {
                format!("within {} {}", absolute.unwrap_or(0.0), relative.unwrap_or(0.0))
            }
            Self::Close { atol } => format!("close {atol}"),
            Self::SameMembers => "members".into(),
            Self::Matched => "matched".into(),
            Self::Root { atol } => format!("root {atol}"),
            Self::Pyramid => "also 0".into(),
            Self::PaddedDigits => "also 1".into(),
        }
    }
}
