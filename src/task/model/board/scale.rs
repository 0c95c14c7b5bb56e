//! How a model's objective relates to the number of completed lines.

use crate::oracle::target::Goal;
use crate::task::model::form::{close, shown};
use crate::task::model::scale::Scale;

impl Scale {
    /// The score, its negative, the count of the other lines, and the negative of that.
    pub fn usual(goal: &Goal) -> [Self; 4] {
        let lines = goal.lines.len() as f64;
        [(1.0, 0.0), (-1.0, 0.0), (-1.0, lines), (1.0, -lines)]
            .map(|(times, plus)| Self { times, plus })
    }

    /// The scale through two scores and their objectives, if there is one.
    pub fn through(a: (usize, f64), b: (usize, f64)) -> Option<Self> {
        let times = (b.1 - a.1) / (b.0 as f64 - a.0 as f64);
        (times.is_finite() && !close(times, 0.0))
            .then_some(Self { times, plus: a.1 - times * a.0 as f64 })
    }

    pub fn gives(self, objective: f64, score: usize) -> bool {
        close(self.score(objective), score as f64)
    }

    /// "2 × lines − 49".
    pub fn formula(self) -> String {
        let sign = if self.plus < 0.0 { '-' } else { '+' };
        let plus = format!(" {sign} {}", shown(self.plus.abs()));
        format!("{} × lines{}", shown(self.times), if close(self.plus, 0.0) { "" } else { &plus })
    }
}
