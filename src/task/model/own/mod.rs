//! A question's own reference: a linear model, from a script or a file.

mod file;
mod load;
mod printed;

use std::sync::OnceLock;

use self::printed::Printed;
use super::capture::{Solve, Solved};
use super::decide::{Exam, Reference, conclude, contradicted, without_value};
use super::form::Model;
use super::linear::{self, Options};
use super::scale::Scale;
use crate::base::text::sentence;
use crate::base::{Audit, Fault, Judgement, Tolerance, Verdict};
use crate::oracle::target::Sense;

/// Solvers stop when they are this close to the optimum, unless they are told otherwise.
const GAP: Tolerance = Tolerance { absolute: Some(1e-6), relative: Some(1e-4) };

pub struct Own {
    model: Model,
    optimum: f64,
    options: Options,
    /// The question's, beside [`GAP`].
    tolerance: Tolerance,
    /// Where integrality is free: the optimum with every variable integer, and with none.
    readings: [OnceLock<Option<f64>>; 2],
}

/// The reference as one script reads it: where integrality is free, there are several optima.
struct Reading<'a> {
    own: &'a Own,
    optimum: f64,
}

impl Own {
    fn is_near(&self, right: f64, value: f64) -> bool {
        GAP.allows(right, value) || self.tolerance.allows(right, value)
    }

    /// The optimum if every variable is integer, or if none is.
    fn optimum_if(&self, integer: bool) -> Option<f64> {
        *self.readings[usize::from(integer)].get_or_init(|| {
            let mut model = self.model.clone();
            if model.variables.iter().all(|variable| variable.integer == integer) {
                return Some(self.optimum);
            }
            model.variables.iter_mut().for_each(|variable| variable.integer = integer);
            model.check().ok()?;
            linear::optimum(&model, false).ok()
        })
    }

    /// The optimum that `value` is, under any reading that is allowed.
    fn reached(&self, value: f64) -> Option<f64> {
        let others = [true, false].into_iter().filter(|_| self.options.free_integrality);
        let mut all = [self.optimum].into_iter().chain(others.filter_map(|it| self.optimum_if(it)));
        all.find(|&optimum| self.is_near(optimum, value))
    }

    /// The optimum that a model is held to, whose objective stands on `scale` to the score.
    /// `None` where that depends on which of its variables are which.
    fn due(&self, model: &Model, report: &Exam, scale: Scale, score: f64) -> Option<f64> {
        let integers = model.variables.iter().filter(|variable| variable.integer).count();
        if !self.options.free_integrality {
            return Some(self.optimum);
        }
        self.reached(score).or_else(|| match report.audit {
            Audit::Exact | Audit::OneSided | Audit::Restricts => {
                let scale = report.scale.unwrap_or(scale);
                linear::optimum(model, false).ok().map(|objective| scale.score(objective))
            }
            Audit::Inconclusive if (1..model.variables.len()).contains(&integers) => None,
            _ => Some(self.optimum_if(integers > 0).unwrap_or(self.optimum)),
        })
    }

    /// Fails if the audit could not even tell that the reference is itself.
    pub fn is_auditable(&self) -> Result<(), Fault> {
        let found = linear::compare(&self.model, &self.model, self.options);
        if found.audit == Audit::Exact {
            return Ok(());
        }
        Err(fault!("no model can be compared with its reference: {}", found.findings.join("; ")))
    }

    pub fn reference(&self) -> impl Reference {
        Reading { own: self, optimum: self.optimum }
    }
}

impl Reading<'_> {
    /// The objective may be the score or its negative. Any other multiple or offset counts only if
    /// the script prints the score that it stands for.
    fn scale(&self, solve: &Solve, matched: Option<Scale>, printed: &Printed) -> Scale {
        let objective = solve.value.unwrap_or_default();
        let is_usual = |scale: Scale| {
            (scale.times.abs() - 1.0).abs() <= 1e-9 && GAP.allows(objective, objective - scale.plus)
        };
        let counts = |&scale: &Scale| is_usual(scale) || printed.says(scale.score(objective));
        let is_opposed =
            solve.model.as_ref().is_some_and(|it| it.maximise != self.own.model.maximise);
        let is_negated = match matched {
            Some(scale) => scale.times < 0.0,
            None => is_opposed && self.own.reached(-objective).is_some(),
        };
        matched.filter(counts).unwrap_or(if is_negated { Scale::NEGATED } else { Scale::SAME })
    }
}

impl Reference for Reading<'_> {
    fn optimum(&self) -> (Sense, f64) {
        (Scale::SAME.sense(self.own.model.maximise), self.optimum)
    }

    fn is_optimum(&self, value: f64) -> bool {
        self.own.is_near(self.optimum, value)
    }

    fn shown(&self, value: f64) -> String {
        shown(value)
    }

    fn is_reached_by(&self, solve: &Solve) -> bool {
        solve.value.is_some_and(|value| self.is_optimum(value) || self.is_optimum(-value))
    }

    fn result_in(&self, printed: &str) -> Option<f64> {
        let printed = Printed::read(printed);
        let result = printed.result(|figure| self.own.reached(figure).is_some())?;
        let is_right = result.is(self.optimum) || self.own.reached(result.value).is_some();
        Some(if is_right { self.optimum } else { result.value })
    }

    fn judge(&self, solve: &Solve, printed: &str, others: &[f64]) -> Judgement {
        let (own, printed) = (self.own, Printed::read(printed));
        let (mut report, plan) = match &solve.model {
            None => (Exam::unread(solve), None),
            Some(model) => {
                let found = linear::compare(&own.model, model, own.options);
                let scale = found.scale.filter(|_| found.audit != Audit::Inconclusive);
                let scale = scale.map(|(by, plus)| Scale { times: 1.0 / by, plus: -plus / by });
                let scale = scale.filter(|it| it.times.is_normal() && it.plus.is_finite());
                (Exam { audit: found.audit, findings: found.findings, scale }, found.plan)
            }
        };
        let Some(objective) = solve.value else {
            return Judgement { plan, ..without_value(report, solve, self) };
        };
        let scale = self.scale(solve, report.scale, &printed);
        let score = scale.score(objective);
        let due = match &solve.model {
            Some(model) => own.due(model, &report, scale, score),
            None => Some(own.reached(score).unwrap_or(self.optimum)),
        };
        // An objective that could not be matched may be in other units than the value printed.
        let is_unmatched = report.audit == Audit::Inconclusive;
        let Some(optimum) =
            due.filter(|&due| !is_unmatched || own.is_near(due, score) || !printed.says(due))
        else {
            report
                .findings
                .insert(0, "the audit cannot tell what this model's value should be".into());
            let findings = report.findings.into_iter().map(sentence).collect();
            return Judgement {
                findings,
                audit: Some(Audit::Inconclusive),
                ..Judgement::new(Verdict::Error)
            };
        };
        let reading = Reading { own, optimum };
        let meant = report.scale.map_or(score, |scale| scale.score(objective));
        if report.audit != Audit::Wrong && !own.is_near(meant, score) {
            let (objective, meant) = (shown(objective), shown(meant));
            let finding = format!(
                "the objective, {objective}, stands for {meant}, which the script does not print"
            );
            report.findings.push(finding);
        } else if !own.is_near(score, objective) {
            report.findings.push(format!(
                "the objective, {}, is read as {}",
                shown(objective),
                shown(score)
            ));
        }
        if solve.status == Solved::Feasible {
            report.findings.push(Exam::UNPROVED.to_owned());
        }
        let judgement = Judgement { plan, ..conclude(report, Some(score), &reading) };
        let known = others.iter().chain(&solve.solution).copied();
        match printed.contradiction([objective, score], known) {
            Some(claim) => contradicted(judgement, (&claim.line, claim.value), score, &reading),
            None => judgement,
        }
    }
}

/// Without a solver's noise in the last digits.
fn shown(value: f64) -> String {
    let rounded = if (value - value.round()).abs() <= 1e-6 {
        value.round()
    } else {
        format!("{value:.8e}").parse().unwrap_or(value)
    };
    (rounded + 0.0).to_string()
}
