//! Pass rates with honest intervals, and tests of whether two sets of results differ.
//!
//! Everything starts from [`Counts`], the samples of one model on one task. Samples of one task
//! are alike, so the task is the unit: repeating it does not pass for more evidence.

mod comparison;
mod league;
mod rate;
mod significance;

use std::fmt;
use std::iter::Sum;
use std::ops::AddAssign;

pub use comparison::{Comparison, Pairing, Shift, Side};
pub use league::{League, OnTasks, Place};
pub use rate::{Rate, ks_to_show, pass_all_k, pass_at_k, percent};
pub use significance::{Change, beyond_noise, drop_p, p_value, paired_p, stratified_drop_p};

use crate::base::Verdict;

/// A difference is beyond noise if its p is below this.
pub const SIGNIFICANT: f64 = 0.05;

/// How many samples passed, of those that were judged. An `error` is not a sample.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Counts {
    pub passed: u64,
    pub samples: u64,
}

impl Counts {
    pub fn new(passed: u64, samples: u64) -> Self {
        Self { passed: passed.min(samples), samples }
    }

    pub fn add(&mut self, verdict: Verdict) {
        self.passed += u64::from(verdict == Verdict::Pass);
        self.samples += u64::from(verdict != Verdict::Error);
    }

    pub fn failed(self) -> u64 {
        self.samples - self.passed
    }

    /// The share that passed, or 0 of none.
    pub fn share(self) -> f64 {
        self.passed as f64 / self.samples.max(1) as f64
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.passed += other.passed;
        self.samples += other.samples;
    }
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self::new(a.passed + b.passed, a.samples + b.samples))
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.passed, self.samples)
    }
}
