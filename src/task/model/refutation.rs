//! Reads a search by feasibility solves as the optimisation that it stands for.

use super::capture::{Solve, Status};
use super::form::{Constraint, Model, Polynomial};
use crate::oracle::target::Sense;

/// A script may bound a sum ever more tightly until the model is infeasible. This is that model
/// with the sum as its objective, and the best solution that was found.
pub fn as_optimisation(solves: &[Solve], sense: Sense) -> Option<Solve> {
    let refuted =
        solves.iter().rfind(|solve| solve.status == Status::Infeasible)?.model.as_ref()?;
    let sign = if sense == Sense::Min { 1.0 } else { -1.0 };
    let optimised = solves.iter().filter(|solve| !solve.solution.is_empty()).filter_map(|solve| {
        let model = without_bound(solve.model.as_ref()?, refuted, sense)?;
        Some((model.objective.value(|variable| solve.solution[variable]), model, solve))
    });
    let (value, model, best) = optimised.min_by(|a, b| (sign * a.0).total_cmp(&(sign * b.0)))?;
    Some(Solve {
        status: Status::Optimal,
        value: Some(value),
        solution: best.solution.clone(),
        model: Some(model),
        unread: None,
    })
}

/// `met`, optimising the one sum that `refuted` bounds differently.
fn without_bound(met: &Model, refuted: &Model, sense: Sense) -> Option<Model> {
    let sum = |constraint: &Constraint| {
        let terms = constraint.as_linear()?.0.iter().filter(|(_, variables)| !variables.is_empty());
        Some(Polynomial::new(terms.cloned()))
    };
    let is_new = |constraint: &&Constraint| !met.constraints.contains(constraint);
    let objective = sum(refuted.constraints.iter().find(is_new)?)?;
    let [rest, others] = [met, refuted].map(|model| {
        let is_other = |constraint: &&Constraint| sum(constraint).as_ref() != Some(&objective);
        model.constraints.iter().filter(is_other).cloned().collect::<Vec<_>>()
    });
    (rest == others && met.bounds() == refuted.bounds()).then(|| Model {
        variables: met.variables.clone(),
        constraints: rest,
        objective,
        maximise: sense == Sense::Max,
    })
}
