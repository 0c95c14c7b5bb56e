//! How a model's objective relates to the score that the problem asks for.

use crate::oracle::target::Sense;

/// The objective is `times` the score, `plus` a constant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub times: f64,
    pub plus: f64,
}

impl Scale {
    pub const SAME: Self = Self { times: 1.0, plus: 0.0 };
    pub const NEGATED: Self = Self { times: -1.0, plus: 0.0 };

    pub fn score(self, objective: f64) -> f64 {
        (objective - self.plus) / self.times
    }

    /// Which way optimising the objective moves the score.
    pub fn sense(self, maximise: bool) -> Sense {
        if (self.times > 0.0) == maximise { Sense::Max } else { Sense::Min }
    }
}
