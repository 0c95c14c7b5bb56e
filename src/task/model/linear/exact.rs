//! Checks a solver's plan against a model as it was written, in rational arithmetic.

use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

use super::frame::Side;
use super::lp::{Row, Sum, System};
use super::solver::{Decided, Solved, Solver, Undecided};

/// The value of a sum, without rounding on the way.
pub fn value(sum: &Sum, values: &[f64]) -> f64 {
    let terms = sum.terms.iter().map(|&(v, c)| (c, values[v])).chain([(sum.constant, 1.0)]);
    let mut products =
        terms.map(|(a, b)| Some(BigRational::from_float(a)? * BigRational::from_float(b)?));
    let total = products.try_fold(BigRational::zero(), |total, product| Some(total + product?));
    total.and_then(|total| total.to_f64()).unwrap_or(f64::NAN)
}

/// The value as a share of the terms' sizes. A model's numbers are doubles, in which three tenths
/// are not 0.3, so a share that their last digits explain is no breach.
fn share(sum: &Sum, values: &[f64]) -> f64 {
    let sizes: f64 = sum.terms.iter().map(|&(v, c)| (c * values[v]).abs()).sum();
    value(sum, values) / (sizes + sum.constant.abs() + sum.unit())
}

pub fn holds(row: &Row, values: &[f64]) -> bool {
    row.halves().all(|half| share(&half, values) <= 1e-10)
}

pub fn exceeds(half: &Sum, values: &[f64]) -> bool {
    share(half, values) > 1e-8
}

/// What a model makes of a plan, in its own variables.
pub enum Reply {
    /// With the best values of its helpers.
    Accepts(Vec<f64>),
    /// `None` stands for a helper.
    Refuses(Vec<Option<f64>>),
}

pub fn reply(side: &Side, plan: &[f64], solver: &Solver) -> Decided<Reply> {
    let known = side.own.iter().map(|own| (!side.has_helper(own)).then(|| own.value(plan) + 0.0));
    let known: Vec<Option<f64>> = known.collect();
    let integer: Vec<bool> =
        side.own.iter().map(|own| own.variables().all(|v| side.integer[v])).collect();
    let mut values: Vec<f64> = known.iter().map(|value| value.unwrap_or(0.0)).collect();
    let (plain, helped): (Vec<&Row>, Vec<&Row>) =
        side.lp.system.rows.iter().partition(|row| row.sum.variables().all(|v| known[v].is_some()));
    if values.iter().zip(&integer).any(|(value, &whole)| whole && value.fract() != 0.0)
        || plain.iter().flat_map(|row| row.halves()).any(|half| exceeds(&half, &values))
    {
        return Ok(Reply::Refuses(known));
    }
    if !helped.is_empty() {
        let fixed = |v: usize| known[v].map(Sum::number);
        let rest = System { integer, rows: helped.iter().map(|r| r.substituted(fixed)).collect() };
        let found = match solver.minimise(&rest, &side.lp.cost.substituted(fixed))? {
            Solved::At(found) => Some(found),
            Solved::Unbounded => solver.find(&rest, &Sum::default())?,
            Solved::Infeasible => None,
        };
        let Some(found) = found else { return Ok(Reply::Refuses(known)) };
        values =
            known.iter().zip(found).map(|(known, found)| known.unwrap_or(found + 0.0)).collect();
    }
    match side.lp.system.rows.iter().all(|row| holds(row, &values)) {
        true => Ok(Reply::Accepts(values)),
        false => Err(Undecided::Numerics),
    }
}

/// The plan to ever more decimals, and at last as it is.
pub fn roundings(plan: &[f64]) -> impl Iterator<Item = Vec<f64>> {
    let rounded = [1.0, 1e1, 1e2, 1e4, 1e6, 1e10]
        .into_iter()
        .map(|steps: f64| plan.iter().map(|value| (value * steps).round() / steps + 0.0).collect());
    rounded.chain([plan.to_vec()])
}
