//! A small exact solver, for the pieces that a model falls into once its cells are fixed.
//!
//! It narrows bounds, branches on integers, and hands what is left to Fourier-Motzkin elimination.

use super::eliminate;
use crate::task::model::form::{Constraint, EPSILON, Ends, Law, Model, Polynomial};

/// The search used up its steps, or met continuous variables that are not linear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooHard;

pub struct Solver<'a> {
    model: &'a Model,
    /// For each variable, the constraints that mention it.
    watchers: Vec<Vec<usize>>,
    /// How many more times a constraint may be looked at, over all calls.
    pub steps: u64,
}

fn is_fixed((low, high): Ends) -> bool {
    high - low <= EPSILON
}

fn span_of_term(coefficient: f64, variables: &[usize], bounds: &[Ends]) -> Ends {
    variables.iter().fold((coefficient, coefficient), |(a, b), &variable| {
        let (c, d) = bounds[variable];
        let (w, x, y, z) = (a * c, a * d, b * c, b * d);
        (w.min(x).min(y).min(z), w.max(x).max(y).max(z))
    })
}

fn plus(a: Ends, b: Ends) -> Ends {
    (a.0 + b.0, a.1 + b.1)
}

pub fn span_of(polynomial: &Polynomial, bounds: &[Ends]) -> Ends {
    polynomial.0.iter().map(|(c, vs)| span_of_term(*c, vs, bounds)).fold((0.0, 0.0), plus)
}

impl<'a> Solver<'a> {
    pub fn new(model: &'a Model, steps: u64) -> Self {
        let mut watchers = vec![Vec::new(); model.variables.len()];
        for (index, constraint) in model.constraints.iter().enumerate() {
            constraint.variables().into_iter().for_each(|variable| watchers[variable].push(index));
        }
        Self { model, watchers, steps }
    }

    /// The least and greatest value of `goal` within `bounds`; `None` if nothing is feasible.
    pub fn range(&mut self, goal: &Polynomial, bounds: &[Ends]) -> Result<Option<Ends>, TooHard> {
        let Some(least) = self.extreme(goal, false, bounds)? else { return Ok(None) };
        Ok(self.extreme(goal, true, bounds)?.map(|greatest| (least, greatest)))
    }

    pub fn extreme(
        &mut self,
        goal: &Polynomial,
        greatest: bool,
        bounds: &[Ends],
    ) -> Result<Option<f64>, TooHard> {
        let sign = if greatest { -1.0 } else { 1.0 };
        let goal = Polynomial(goal.0.iter().map(|(c, vs)| (c * sign, vs.clone())).collect());
        let mut root = bounds.to_vec();
        let everything = (0..self.model.constraints.len()).collect();
        if root.iter().any(|(low, high)| low > high)
            || !self.narrow(&mut root, everything)?
            || !self.probe(&mut root)?
        {
            return Ok(None);
        }
        let mut least: Option<f64> = None;
        let mut open = vec![(root, Vec::new())];
        while let Some((mut bounds, changed)) = open.pop() {
            self.steps = self.steps.checked_sub(1 + bounds.len() as u64 / 8).ok_or(TooHard)?;
            let beaten = |b: &[Ends]| least.is_some_and(|v| span_of(&goal, b).0 >= v - EPSILON);
            if beaten(&bounds) || !self.narrow(&mut bounds, changed)? || beaten(&bounds) {
                continue;
            }
            let is_open = |&v: &usize| self.model.variables[v].integer && !is_fixed(bounds[v]);
            let Some(variable) = goal.variables().chain(0..bounds.len()).find(is_open) else {
                let found = eliminate::least(self.model, &goal, &bounds)?;
                least = least.into_iter().chain(found).reduce(f64::min);
                continue;
            };
            let (low, high) = bounds[variable];
            let middle = ((low + high) / 2.0).floor();
            let mut halves = [(middle + 1.0, high), (low, middle)];
            if goal.0.iter().any(|(c, variables)| *c < 0.0 && variables.contains(&variable)) {
                halves.reverse();
            }
            for half in halves {
                bounds[variable] = half;
                open.push((bounds.clone(), self.watchers[variable].clone()));
            }
        }
        Ok(least.map(|value| value * sign))
    }

    /// Fixes each two-valued variable of which one value fails at once. In a whole model this
    /// settles most indicators, which branching alone would try in every combination.
    fn probe(&mut self, bounds: &mut [Ends]) -> Result<bool, TooHard> {
        for variable in 0..bounds.len() {
            let (low, high) = bounds[variable];
            if !self.model.variables[variable].integer || high - low != 1.0 {
                continue;
            }
            for (tried, other) in [(low, high), (high, low)] {
                let mut trial = bounds.to_vec();
                trial[variable] = (tried, tried);
                if !self.narrow(&mut trial, self.watchers[variable].clone())? {
                    bounds[variable] = (other, other);
                    if !self.narrow(bounds, self.watchers[variable].clone())? {
                        return Ok(false);
                    }
                    break;
                }
            }
        }
        Ok(true)
    }

    /// Tightens `bounds` by the constraints in `queue` and those they disturb; `false` if infeasible.
    fn narrow(&mut self, bounds: &mut [Ends], queue: Vec<usize>) -> Result<bool, TooHard> {
        let mut queued = vec![false; self.model.constraints.len()];
        queue.iter().for_each(|&index| queued[index] = true);
        let mut queue = std::collections::VecDeque::from(queue);
        // Bounds can creep towards each other for ever; stopping early loses only speed.
        let mut rounds = 50 * queued.len();
        while let Some(index) = queue.pop_front().filter(|_| rounds > 0) {
            rounds -= 1;
            let constraint = &self.model.constraints[index];
            let cost = 1 + constraint.of[0].0.len() as u64 / 4;
            self.steps = self.steps.checked_sub(cost).ok_or(TooHard)?;
            queued[index] = false;
            let Some(narrower) = implied(constraint, bounds) else { return Ok(false) };
            for (variable, (mut low, mut high)) in narrower {
                if self.model.variables[variable].integer {
                    (low, high) = ((low - EPSILON).ceil(), (high + EPSILON).floor());
                }
                let old = bounds[variable];
                let (low, high) = (low.max(old.0), high.min(old.1));
                if low > high + EPSILON {
                    return Ok(false);
                }
                if low > old.0 + EPSILON || high < old.1 - EPSILON {
                    bounds[variable] = (low.min(high), high);
                    for &watcher in &self.watchers[variable] {
                        if !std::mem::replace(&mut queued[watcher], true) {
                            queue.push_back(watcher);
                        }
                    }
                }
            }
        }
        Ok(true)
    }
}

/// Bounds that follow from one constraint; `None` if it cannot hold.
fn implied(constraint: &Constraint, bounds: &[Ends]) -> Option<Vec<(usize, Ends)>> {
    if constraint.when.iter().any(|&(v, on)| on < bounds[v].0 || bounds[v].1 < on) {
        return Some(Vec::new());
    }
    let in_force = implied_in_force(constraint, bounds);
    let mut undecided = constraint.when.iter().filter(|&&(switch, _)| !is_fixed(bounds[switch]));
    match (undecided.next(), undecided.next()) {
        (None, _) => in_force,
        (Some(&(switch, on)), None) if in_force.is_none() && bounds[switch] == (0.0, 1.0) => {
            Some(vec![(switch, (1.0 - on, 1.0 - on))])
        }
        _ => Some(Vec::new()),
    }
}

fn implied_in_force(constraint: &Constraint, bounds: &[Ends]) -> Option<Vec<(usize, Ends)>> {
    let (rule, first) = (&constraint.rule, &constraint.of[0]);
    if let Law::Within(spans) = rule {
        return confine(first, spans, bounds);
    }
    let spans: Vec<Ends> = constraint.of.iter().map(|operand| span_of(operand, bounds)).collect();
    let (lows, highs): (Vec<f64>, Vec<f64>) = spans.iter().copied().unzip();
    let settled = |from: usize| spans[from..].iter().all(|&span| is_fixed(span));
    if matches!(rule, Law::Min | Law::Max) || rule.is_function() && settled(1) {
        confine(first, &[(rule.apply(&lows[1..])?, rule.apply(&highs[1..])?)], bounds)
    } else {
        (!settled(0) || rule.holds(&lows)).then(Vec::new)
    }
}

/// Bounds on the linear terms of a polynomial that must lie in one of `allowed`.
fn confine(sum: &Polynomial, allowed: &[Ends], bounds: &[Ends]) -> Option<Vec<(usize, Ends)>> {
    // Sums before and after each term: taking a huge term back out of a total would lose digits.
    let mut after = vec![(0.0, 0.0); sum.0.len() + 1];
    for (at, (coefficient, variables)) in sum.0.iter().enumerate().rev() {
        after[at] = plus(after[at + 1], span_of_term(*coefficient, variables, bounds));
    }
    let reach = after[0];
    let met = allowed.iter().filter(|s| s.0 <= reach.1 + EPSILON && reach.0 <= s.1 + EPSILON);
    let (low, high) = met.copied().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    let mut narrower = Vec::new();
    if low <= reach.0 && reach.1 <= high {
        return Some(narrower);
    }
    let mut before = (0.0, 0.0);
    for (at, (coefficient, variables)) in sum.0.iter().enumerate() {
        if let [variable] = variables[..]
            && !is_fixed(bounds[variable])
        {
            let rest = plus(before, after[at + 1]);
            let (a, b) = ((low - rest.1) / coefficient, (high - rest.0) / coefficient);
            narrower.push((variable, (a.min(b), a.max(b))));
        }
        before = plus(before, span_of_term(*coefficient, variables, bounds));
    }
    Some(narrower)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Rng;
    use crate::task::model::form::Variable;

    fn random_sum(rng: &mut Rng, degree: usize) -> Polynomial {
        Polynomial::new((0..3).map(|_| {
            let variables = (0..rng.below(degree + 1)).map(|_| rng.below(4)).collect();
            (rng.below(7) as f64 - 3.0, variables)
        }))
    }

    #[test]
    fn agrees_with_trying_every_point_of_random_integer_models() {
        let mut rng = Rng::new(7);
        let mut feasible = 0;
        for _ in 0..1500 {
            let variable = |high| Variable { name: String::new(), low: 0.0, high, integer: true };
            let variables = [1.0, 1.0, 3.0, 3.0].map(variable).into();
            let mut model = Model { variables, ..Model::default() };
            for _ in 0..3 {
                let split = Law::Within(vec![(-9.0, -1.0), (2.0, 4.0)]);
                let rules = [split, Law::Within(vec![(0.0, 9.0)]), Law::Max, Law::Remainder];
                let kind = rng.below(4);
                let of = (0..[1, 1, 3, 3][kind]).map(|_| random_sum(&mut rng, 2)).collect();
                let when = (0..rng.below(3)).map(|v| (v, rng.below(2) as f64)).collect();
                model.constraints.push(Constraint {
                    name: String::new(),
                    rule: rules[kind].clone(),
                    of,
                    when,
                });
            }
            let goal = random_sum(&mut rng, 2);
            let points = (0..64).map(|n| [n & 1, n >> 1 & 1, n >> 2 & 3, n >> 4].map(f64::from));
            let values = points
                .filter(|point| model.constraints.iter().all(|c| c.holds(|v| point[v])))
                .map(|point| goal.value(|v| point[v]));
            let truth = values.map(|v| (v, v)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
            feasible += usize::from(truth.is_some());
            let found = Solver::new(&model, 100_000).range(&goal, &model.bounds());
            assert_eq!(found, Ok(truth), "{model:?} {goal:?}");
        }
        assert!(feasible > 500);
    }
}
