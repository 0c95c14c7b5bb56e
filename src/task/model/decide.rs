//! Turns what a script solved and printed into a verdict.

use super::capture::{Capture, Solve, Status};
use super::examine::{Report, examine, without_board};
use super::form::{close, shown};
use super::printed::Printed;
use super::refutation::as_optimisation;
use super::scale::Scale;
use crate::base::text::{clip, sentence};
use crate::base::{Audit, Failure, Judgement, Verdict};
use crate::oracle::target::{Goal, Sense, Target};

/// Each audit takes a moment, and a script may solve in a loop.
const MOST_AUDITS: usize = 4;

pub fn decide(capture: &Capture, target: &dyn Target) -> Judgement {
    let goal = target.goal();
    let printed = Printed::read(&capture.printed, goal);
    let optimises =
        |s: &&Solve| s.model.as_ref().is_none_or(|m| m.objective.variables().count() > 0);
    let mut solves: Vec<&Solve> = capture.solves.iter().filter(optimises).collect();
    let searched =
        solves.is_empty().then(|| as_optimisation(&capture.solves, goal.sense)).flatten();
    solves.extend(&searched);
    let all = solves.clone();
    // A script may solve both senses, a relaxation first, or its own solution again afterwards.
    solves.sort_by_key(|solve| {
        let same_sense = solve.model.as_ref().map(|m| Scale::SAME.sense(m.maximise) == goal.sense);
        (fitting_scale(solve, goal).is_none(), std::cmp::Reverse(same_sense), solve.value.is_none())
    });
    let mut judgements = Vec::new();
    for solve in solves.into_iter().take(MOST_AUDITS) {
        let others = all.iter().filter(|other| !std::ptr::eq(**other, solve));
        let others = others.filter_map(|other| other.value);
        let others: Vec<f64> =
            others.flat_map(|v| Scale::usual(goal).map(|s| s.score(v))).collect();
        let judgement = judge_solve(solve, &printed, &others, target);
        if judgement.verdict == Verdict::Pass && judgement.audit != Some(Audit::Inconclusive) {
            return judgement;
        }
        judgements.push(judgement);
    }
    if judgements.is_empty() || capture.uncaptured.is_some() {
        let value = printed.result().map(|claim| claim.value);
        judgements.push(conclude(unseen(capture, target), value, goal));
    }
    // A defect that was shown outranks a model that could not be checked.
    let order = [Verdict::Unsound, Verdict::Pass, Verdict::Error];
    let rank = |judged: &Judgement| order.map(|verdict| judged.verdict != verdict);
    judgements.sort_by_key(rank);
    judgements.swap_remove(0)
}

/// What can be said without an optimisation to audit.
fn unseen(capture: &Capture, target: &dyn Target) -> Report {
    let refuted = capture.solves.iter().find(|solve| solve.status == Status::Infeasible);
    if let Some(route) = &capture.uncaptured {
        Report::unchecked(format!("it is solved by {}, which is not captured", clip(route, 80)))
    } else if capture.solves.is_empty() {
        Report::bare(Audit::NoModel, "the script hands no model to a solver")
    } else if let Some(refuted) = refuted.filter(|_| capture.solves.len() > 1) {
        let hollow = refuted.model.as_ref().and_then(|model| without_board(model, target, &[]));
        hollow.unwrap_or_else(|| {
            Report::unchecked("it has no objective, and what its solves bound could not be told")
        })
    } else {
        Report::bare(Audit::Wrong, "the model has no objective, so it proves no optimum")
    }
}

/// The usual scale on which a solve's value is the optimum.
fn fitting_scale(solve: &Solve, goal: &Goal) -> Option<Scale> {
    Scale::usual(goal).into_iter().find(|scale| {
        solve.value.is_some_and(|value| scale.gives(value, goal.optimum))
            && solve.model.as_ref().is_none_or(|model| scale.sense(model.maximise) == goal.sense)
    })
}

fn judge_solve(solve: &Solve, printed: &Printed, others: &[f64], target: &dyn Target) -> Judgement {
    let goal = target.goal();
    let undone = |scale: Scale| solve.value.is_some_and(|value| printed.says(scale.score(value)));
    let mut report = match &solve.model {
        Some(model) => examine(model, &solve.solution, target, undone),
        None => Report::unchecked(solve.unread.as_deref().unwrap_or("it was not captured")),
    };
    let Some(objective) = solve.value else {
        let infeasible = solve.status == Status::Infeasible;
        let why = if infeasible { "finds the model infeasible" } else { "ends without a solution" };
        report.findings.insert(0, format!("the solver {why}"));
        if infeasible && report.audit == Audit::Inconclusive {
            report.audit = Audit::Wrong;
        }
        return conclude(report, None, goal);
    };
    let guessed = || fitting_scale(solve, goal).filter(|&scale| undone(scale));
    let scale = report.scale.or_else(guessed).unwrap_or(Scale::SAME);
    let score = scale.score(objective);
    if scale != Scale::SAME {
        report.findings.push(format!(
            "the objective, {}, is read as {}",
            shown(objective),
            scale.formula()
        ));
    }
    if solve.status == Status::Feasible {
        report
            .findings
            .push("the solver stopped before it had proved its value optimal".to_owned());
    } else if report.audit == Audit::Inconclusive && !close(score, goal.optimum as f64) {
        report = Report::bare(Audit::Wrong, "the model's own optimum is not the true one");
    }
    let mut judgement = conclude(report, Some(score), goal);
    if let Some(claim) = printed.contradiction(objective, score, others) {
        let finding =
            format!("the script prints `{}`, but its solver finds {}", claim.line, shown(score));
        judgement.findings.insert(0, sentence(finding));
        if judgement.verdict != Verdict::Wrong {
            (judgement.verdict, judgement.score) = (Verdict::Wrong, 0.0);
            judgement.failure = Some(failure(goal, Some(claim.value)));
        }
    }
    judgement
}

fn failure(goal: &Goal, got: Option<f64>) -> Failure {
    let got = got.map(shown).unwrap_or_default();
    Failure { expected: goal.optimum.to_string(), got, ..Failure::default() }
}

fn conclude(report: Report, value: Option<f64>, goal: &Goal) -> Judgement {
    let extreme = if goal.sense == Sense::Min { "minimum" } else { "maximum" };
    let optimum = goal.optimum;
    let (verdict, headline) = match value {
        None => {
            (Verdict::Wrong, Some(format!("the script gives no value; the {extreme} is {optimum}")))
        }
        Some(value) if !close(value, optimum as f64) => {
            let finding =
                format!("the script's value is {}, but the {extreme} is {optimum}", shown(value));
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
                "the value {optimum} is right, but the audit cannot judge its model; ask for a plain model with one objective, in gurobipy, PuLP, highspy, OR-Tools or SciPy"
            )),
        ),
        Some(_) => (Verdict::Pass, None),
    };
    Judgement {
        stated: value.map(shown),
        failure: (!matches!(verdict, Verdict::Pass | Verdict::Error)).then(|| failure(goal, value)),
        findings: headline.into_iter().chain(report.findings).map(sentence).collect(),
        audit: Some(report.audit),
        ..Judgement::new(verdict)
    }
}
