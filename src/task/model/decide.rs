//! Turns what a script solved and printed into a verdict, whatever the reference is.

use super::capture::{Capture, Solve, Solved};
use super::form::Model;
use super::refutation::as_optimisation;
use super::scale::Scale;
use crate::base::text::{clip, sentence};
use crate::base::{Audit, Failure, Judgement, Verdict};
use crate::oracle::target::Sense;

/// Each audit takes a moment, and a script may solve in a loop.
const MOST_AUDITS: usize = 4;

/// What a script's model is held to.
pub trait Reference {
    fn optimum(&self) -> (Sense, f64);

    fn is_optimum(&self, value: f64) -> bool;

    /// A value, with the digits that matter here.
    fn shown(&self, value: f64) -> String;

    /// Whether a solve has the right value at first sight, and so is audited first.
    fn is_reached_by(&self, solve: &Solve) -> bool;

    /// The value that a script's output gives as its result.
    fn result_in(&self, printed: &str) -> Option<f64>;

    /// The report on a model without an objective, if it plainly lacks the problem's decisions.
    fn hollow(&self, _: &Model) -> Option<Exam> {
        None
    }

    /// Audits one solve. `others` are the values of the script's other solves.
    fn judge(&self, solve: &Solve, printed: &str, others: &[f64]) -> Judgement;
}

/// What the audit makes of one model.
pub struct Exam {
    pub audit: Audit,
    pub findings: Vec<String>,
    /// Known if the model's values on enough plans are. Without it, nothing speaks for the model.
    pub scale: Option<Scale>,
}

impl Exam {
    pub const UNPROVED: &str = "the solver stopped before it had proved its value optimal";

    pub fn bare(audit: Audit, finding: impl Into<String>) -> Self {
        Self { audit, findings: vec![finding.into()], scale: None }
    }

    pub fn unchecked(why: impl std::fmt::Display) -> Self {
        Self::bare(Audit::Inconclusive, format!("the model is unchecked: {why}"))
    }

    pub fn unread(solve: &Solve) -> Self {
        Self::unchecked(solve.unread.as_deref().unwrap_or("it was not captured"))
    }
}

pub fn decide(capture: &Capture, reference: &dyn Reference) -> Judgement {
    let (sense, _) = reference.optimum();
    let optimises =
        |s: &&Solve| s.model.as_ref().is_none_or(|m| m.objective.variables().count() > 0);
    let mut solves: Vec<&Solve> = capture.solves.iter().filter(optimises).collect();
    let searched = solves.is_empty().then(|| as_optimisation(&capture.solves, sense)).flatten();
    solves.extend(&searched);
    let all = solves.clone();
    // A script may solve both senses, a relaxation first, or its own solution again afterwards.
    solves.sort_by_cached_key(|solve| {
        let same_sense = solve.model.as_ref().map(|m| Scale::SAME.sense(m.maximise) == sense);
        (!reference.is_reached_by(solve), std::cmp::Reverse(same_sense), solve.value.is_none())
    });
    let mut judgements = Vec::new();
    for solve in solves.into_iter().take(MOST_AUDITS) {
        let others = all.iter().filter(|other| !std::ptr::eq(**other, solve));
        let others: Vec<f64> = others.filter_map(|other| other.value).collect();
        let judgement = reference.judge(solve, &capture.printed, &others);
        if judgement.verdict == Verdict::Pass && judgement.audit != Some(Audit::Inconclusive) {
            return judgement;
        }
        judgements.push(judgement);
    }
    if judgements.is_empty() || capture.uncaptured.is_some() {
        let value = reference.result_in(&capture.printed);
        judgements.push(conclude(unseen(capture, reference), value, reference));
    }
    // A defect that was shown outranks a model that could not be checked.
    let order = [Verdict::Unsound, Verdict::Pass, Verdict::Error];
    let rank = |judged: &Judgement| order.map(|verdict| judged.verdict != verdict);
    judgements.sort_by_key(rank);
    judgements.swap_remove(0)
}

/// What can be said without an optimisation to audit.
fn unseen(capture: &Capture, reference: &dyn Reference) -> Exam {
    let refuted = capture.solves.iter().find(|solve| solve.status == Solved::Infeasible);
    if let Some(route) = &capture.uncaptured {
        Exam::unchecked(format!("it is solved by {}, which is not captured", clip(route, 80)))
    } else if capture.solves.is_empty() {
        Exam::bare(Audit::NoModel, "the script hands no model to a solver")
    } else if let Some(refuted) = refuted.filter(|_| capture.solves.len() > 1) {
        let hollow = refuted.model.as_ref().and_then(|model| reference.hollow(model));
        hollow.unwrap_or_else(|| {
            Exam::unchecked("it has no objective, and what its solves bound could not be told")
        })
    } else {
        Exam::bare(Audit::Wrong, "the model has no objective, so it proves no optimum")
    }
}

/// The judgement on a solve that found no solution.
pub fn without_value(mut report: Exam, solve: &Solve, reference: &dyn Reference) -> Judgement {
    let infeasible = solve.status == Solved::Infeasible;
    let why = if infeasible { "finds the model infeasible" } else { "ends without a solution" };
    report.findings.insert(0, format!("the solver {why}"));
    conclude(report, None, reference)
}

/// The judgement on a script whose solver `found` one value, and that prints a line with another.
pub fn contradicted(
    mut judgement: Judgement,
    (line, value): (&str, f64),
    found: f64,
    reference: &dyn Reference,
) -> Judgement {
    let finding =
        format!("the script prints `{line}`, but its solver finds {}", reference.shown(found));
    judgement.findings.insert(0, sentence(finding));
    if judgement.verdict != Verdict::Wrong {
        (judgement.verdict, judgement.score) = (Verdict::Wrong, 0.0);
        judgement.failure = Some(failure(reference, Some(value)));
    }
    judgement
}

fn failure(reference: &dyn Reference, got: Option<f64>) -> Failure {
    let got = got.map(|got| reference.shown(got)).unwrap_or_default();
    Failure { expected: reference.shown(reference.optimum().1), got, ..Failure::default() }
}

pub fn conclude(report: Exam, value: Option<f64>, reference: &dyn Reference) -> Judgement {
    let (sense, optimum) = reference.optimum();
    let extreme = if sense == Sense::Min { "minimum" } else { "maximum" };
    let (optimum, stated) = (reference.shown(optimum), value.map(|it| reference.shown(it)));
    let (verdict, headline) = match value.zip(stated.as_ref()) {
        None => {
            (Verdict::Wrong, Some(format!("the script gives no value; the {extreme} is {optimum}")))
        }
        Some((value, stated)) if !reference.is_optimum(value) => {
            let finding = format!("the script's value is {stated}, but the {extreme} is {optimum}");
            (Verdict::Wrong, Some(finding))
        }
        Some(_) if matches!(report.audit, Audit::Wrong | Audit::NoModel) => (
            Verdict::Unsound,
            Some(format!("the value {optimum} is right, but no sound model gives it")),
        ),
        // The right value says little: it can be remembered.
        Some(_) if report.audit == Audit::Inconclusive && report.scale.is_none() => (
            Verdict::Error,
            Some(format!(
                "the value {optimum} is right, but the audit cannot judge its model; ask for a plain model with one objective, in gurobipy, coptpy, PuLP, Pyomo, CVXPY, highspy, OR-Tools or SciPy"
            )),
        ),
        Some(_) => (Verdict::Pass, None),
    };
    Judgement {
        stated,
        failure: (!matches!(verdict, Verdict::Pass | Verdict::Error))
            .then(|| failure(reference, value)),
        findings: headline.into_iter().chain(report.findings).map(sentence).collect(),
        audit: Some(report.audit),
        ..Judgement::new(verdict)
    }
}
