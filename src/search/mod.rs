//! Looks for inputs on which an answer is wrong, and makes them small. Of the answer it knows only
//! a [`Probe`], or an [`Arena`].

mod chase;
mod edits;
mod fuzz;
mod hunt;
pub mod mutants;
mod shape;
mod shrink;
pub mod values;

use std::time::Duration;

pub use edits::{FOR_ARGUMENTS, FOR_TEXT, Pass};
pub use fuzz::Campaign;
pub use hunt::{Arena, Consulted, Hunt, Lesson, Right, Screened, Supply};
pub use shape::{Clues, Shape};
pub use shrink::Budget;

use crate::base::{Failure, Fault, Judgement, Verdict};
use crate::oracle::Oracle;
use crate::run::Workers;

/// An answer that is ready to be tried on inputs.
pub trait Probe: Sync {
    /// How it fails on a legal input, if it does, and the CPU time that it took.
    fn try_input(&self, input: Vec<u8>) -> Result<(Option<Miss>, Duration), Fault>;
}

/// How an answer fails on one input.
#[derive(Clone)]
pub struct Miss {
    pub verdict: Verdict,
    /// Whole, where `failure.input` is made to be read.
    pub input: Vec<u8>,
    pub failure: Failure,
    pub findings: Vec<String>,
}

/// What a search made of an answer.
#[derive(Clone)]
pub struct Fuzzed {
    pub judgement: Judgement,
    /// The whole of the smallest input on which it fails, as a case holds it.
    pub input: Option<Vec<u8>>,
}

impl From<Judgement> for Fuzzed {
    fn from(judgement: Judgement) -> Self {
        Self { judgement, input: None }
    }
}

#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub probe: &'a dyn Probe,
    /// Makes inputs, and says which are legal.
    pub oracle: &'a Oracle,
    pub workers: &'a Workers,
    /// The edits that suit the way its inputs are written.
    pub passes: &'static [Pass],
    pub budget: Budget,
}
