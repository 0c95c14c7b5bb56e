//! Optimises over continuous variables by Fourier-Motzkin elimination.

use super::solve::TooHard;
use crate::task::model::form::{EPSILON, Ends, Law, Model, Polynomial, distinct};

const MOST_ROWS: usize = 2_000;

/// The least value of `goal` where only continuous variables are still free; `None` if infeasible.
pub fn least(model: &Model, goal: &Polynomial, bounds: &[Ends]) -> Result<Option<f64>, TooHard> {
    let known = |v: usize| (bounds[v].1 - bounds[v].0 <= EPSILON).then_some(bounds[v].0);
    // Each row is at most 0. One more variable stands above the goal.
    let value = bounds.len();
    let mut rows = Vec::new();
    for constraint in &model.constraints {
        if constraint.when.iter().any(|&(switch, _)| known(switch).is_none()) {
            return Err(TooHard);
        }
        if constraint.when.iter().any(|&(switch, on)| bounds[switch].0 != on) {
            continue;
        }
        if constraint.of.iter().flat_map(Polynomial::variables).all(|v| known(v).is_some()) {
            if !constraint.holds(|variable| bounds[variable].0) {
                return Ok(None);
            }
            continue;
        }
        match &constraint.rule {
            Law::Within(spans) if spans.len() == 1 => {
                rows.extend(confined(&constraint.of[0].substituted(known), spans[0]));
            }
            _ => return Err(TooHard),
        }
    }
    rows.push(combined(&goal.substituted(known), 1.0, &Polynomial(vec![(1.0, vec![value])]), -1.0));
    if !rows.iter().all(Polynomial::is_linear) {
        return Err(TooHard);
    }
    let free = distinct(rows.iter().flat_map(Polynomial::variables).filter(|&v| v != value));
    for variable in free {
        rows.extend(confined(&Polynomial(vec![(1.0, vec![variable])]), bounds[variable]));
        rows = without(rows, variable)?;
    }
    let mut least = f64::NEG_INFINITY;
    for row in rows {
        let (slope, constant) = (coefficient(&row, value), row.value(|_| 0.0));
        if slope < 0.0 {
            least = least.max(-constant / slope);
        } else if constant > EPSILON {
            return Ok(None);
        }
    }
    Ok(Some(least))
}

fn coefficient(row: &Polynomial, variable: usize) -> f64 {
    row.0.iter().find(|(_, variables)| variables[..] == [variable]).map_or(0.0, |term| term.0)
}

fn combined(a: &Polynomial, times_a: f64, b: &Polynomial, times_b: f64) -> Polynomial {
    let scaled = [(a, times_a), (b, times_b)].into_iter().flat_map(|(row, times)| {
        row.0.iter().map(move |(coefficient, variables)| (coefficient * times, variables.clone()))
    });
    Polynomial::new(scaled)
}

fn confined(sum: &Polynomial, (low, high): Ends) -> impl Iterator<Item = Polynomial> {
    let one = Polynomial(vec![(1.0, Vec::new())]);
    let ends = [(-1.0, low), (1.0, high)].into_iter().filter(|(_, end)| end.abs() < 1e18);
    ends.map(move |(sign, end)| combined(sum, sign, &one, -sign * end))
}

fn without(rows: Vec<Polynomial>, variable: usize) -> Result<Vec<Polynomial>, TooHard> {
    let (with, mut kept): (Vec<_>, Vec<_>) =
        rows.into_iter().partition(|row| coefficient(row, variable) != 0.0);
    let (above, below): (Vec<_>, Vec<_>) =
        with.iter().partition(|row| coefficient(row, variable) > 0.0);
    if kept.len() + above.len() * below.len() > MOST_ROWS {
        return Err(TooHard);
    }
    for a in &above {
        for b in &below {
            let row =
                combined(a, 1.0 / coefficient(a, variable), b, -1.0 / coefficient(b, variable));
            if row.variables().next().is_some() || row.value(|_| 0.0) > EPSILON {
                kept.push(row);
            }
        }
    }
    Ok(kept)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::task::model::form::Constraint;

    #[test]
    fn finds_a_vertex_that_bounds_alone_would_miss() {
        let sum = |a, b| Polynomial(vec![(a, vec![0]), (b, vec![1])]);
        let row = |of, span| Constraint {
            name: String::new(),
            rule: Law::Within(vec![span]),
            of: vec![of],
            when: vec![],
        };
        let constraints = vec![row(sum(2.0, 1.0), (3.0, 1e30)), row(sum(1.0, 2.0), (3.0, 1e30))];
        let mut model = Model { constraints, ..Model::default() };
        assert_eq!(least(&model, &sum(1.0, 1.0), &[(0.0, 9.0); 2]), Ok(Some(2.0)));
        model.constraints.push(row(sum(1.0, 1.0), (-1e30, 1.5)));
        assert_eq!(least(&model, &sum(1.0, 1.0), &[(0.0, 9.0); 2]), Ok(None));
    }
}
