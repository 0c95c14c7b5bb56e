//! The reference of a built-in oracle: a board whose lines are to be completed, or not.
//!
//! `examine` compares a model with a [`Target`] on every board. `solve` optimises small pieces of a
//! model, and knows no problem.

mod assess;
mod cells;
mod diagnose;
mod eliminate;
mod examine;
mod geometry;
mod parts;
mod printed;
mod scale;
mod solve;
mod survey;
mod sweep;
mod tables;
#[cfg(test)]
mod tests;

use self::examine::{examine, without_board};
use self::printed::Printed;
use super::capture::{Solve, Solved};
use super::decide::{Exam, Reference, conclude, contradicted, without_value};
use super::form::{Model, close, shown};
use super::scale::Scale;
use crate::base::{Audit, Judgement};
use crate::oracle::target::{Sense, Target};

pub struct Board<'a>(pub &'a dyn Target);

impl Board<'_> {
    /// The usual scale on which a solve's value is the optimum.
    fn fitting_scale(&self, solve: &Solve) -> Option<Scale> {
        let goal = self.0.goal();
        Scale::usual(goal).into_iter().find(|scale| {
            solve.value.is_some_and(|value| scale.gives(value, goal.optimum))
                && solve.model.as_ref().is_none_or(|it| scale.sense(it.maximise) == goal.sense)
        })
    }
}

impl Reference for Board<'_> {
    fn optimum(&self) -> (Sense, f64) {
        (self.0.goal().sense, self.0.goal().optimum as f64)
    }

    fn is_optimum(&self, value: f64) -> bool {
        close(value, self.optimum().1)
    }

    fn shown(&self, value: f64) -> String {
        shown(value)
    }

    fn is_reached_by(&self, solve: &Solve) -> bool {
        self.fitting_scale(solve).is_some()
    }

    fn result_in(&self, printed: &str) -> Option<f64> {
        Printed::read(printed, self.0.goal()).result().map(|claim| claim.value)
    }

    fn hollow(&self, model: &Model) -> Option<Exam> {
        without_board(model, self.0, &[])
    }

    fn judge(&self, solve: &Solve, printed: &str, others: &[f64]) -> Judgement {
        let goal = self.0.goal();
        let printed = Printed::read(printed, goal);
        let undone = |scale: Scale| solve.value.is_some_and(|it| printed.says(scale.score(it)));
        let mut report = match &solve.model {
            Some(model) => examine(model, &solve.solution, self.0, undone),
            None => Exam::unread(solve),
        };
        let Some(objective) = solve.value else {
            if solve.status == Solved::Infeasible && report.audit == Audit::Inconclusive {
                report.audit = Audit::Wrong;
            }
            return without_value(report, solve, self);
        };
        let guessed = || self.fitting_scale(solve).filter(|&scale| undone(scale));
        let scale = report.scale.or_else(guessed).unwrap_or(Scale::SAME);
        let score = scale.score(objective);
        if scale != Scale::SAME {
            let (objective, formula) = (shown(objective), scale.formula());
            report.findings.push(format!("the objective, {objective}, is read as {formula}"));
        }
        if solve.status == Solved::Feasible {
            report.findings.push(Exam::UNPROVED.to_owned());
        } else if report.audit == Audit::Inconclusive && !self.is_optimum(score) {
            report = Exam::bare(Audit::Wrong, "the model's own optimum is not the true one");
        }
        let others = others.iter().flat_map(|&value| Scale::usual(goal).map(|it| it.score(value)));
        let judgement = conclude(report, Some(score), self);
        match printed.contradiction(objective, score, &others.collect::<Vec<_>>()) {
            Some(claim) => contradicted(judgement, (&claim.line, claim.value), score, self),
            None => judgement,
        }
    }
}
