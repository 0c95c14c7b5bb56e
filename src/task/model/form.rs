//! The neutral form of an optimisation model, whichever library it was built with.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use crate::base::Fault;
use crate::base::text::pattern;

/// Two values this close are equal.
pub const EPSILON: f64 = 1e-7;
/// Stands in for an infinite bound on a variable, so that every range can be searched.
pub const FAR: f64 = 1e9;
const MOST_VARIABLES: usize = 5_000;
const MOST_TERMS: usize = 200_000;

/// The names that libraries give to constraints that have none.
static NUMBERED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^((_C|R|auto_c_)\d+|__c__)$"));

/// From a least to a greatest value.
pub type Ends = (f64, f64);

#[derive(Clone, Debug, Deserialize)]
pub struct Variable {
    pub name: String,
    pub low: f64,
    pub high: f64,
    pub integer: bool,
}

/// A coefficient, and the variables that it multiplies.
pub type Term = (f64, Vec<usize>);

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Polynomial(pub Vec<Term>);

impl Polynomial {
    /// With like terms collected, in order of their variables.
    pub fn new(terms: impl IntoIterator<Item = Term>) -> Self {
        let mut sums = BTreeMap::new();
        for (coefficient, mut variables) in terms {
            variables.sort_unstable();
            *sums.entry(variables).or_insert(0.0) += coefficient;
        }
        Self(sums.into_iter().filter(|(_, sum)| sum.abs() > 1e-12).map(|(v, c)| (c, v)).collect())
    }

    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(|(_, variables)| variables.iter().copied())
    }

    pub fn is_linear(&self) -> bool {
        self.0.iter().all(|(_, variables)| variables.len() <= 1)
    }

    pub fn value(&self, of: impl Fn(usize) -> f64) -> f64 {
        self.0.iter().map(|(c, vs)| vs.iter().fold(*c, |product, &v| product * of(v))).sum()
    }

    /// Each variable for which `known` has a value is replaced by it.
    pub fn substituted(&self, known: impl Fn(usize) -> Option<f64>) -> Self {
        Self::new(self.0.iter().map(|(coefficient, variables)| {
            let factor: f64 = variables.iter().filter_map(|&v| known(v)).product();
            let left = variables.iter().copied().filter(|&v| known(v).is_none());
            (coefficient * factor, left.collect())
        }))
    }

    pub fn renumbered(&self, new: impl Fn(usize) -> usize) -> Self {
        Self::new(self.0.iter().map(|(c, vs)| (*c, vs.iter().map(|&v| new(v)).collect())))
    }
}

/// What a constraint demands of its operands. The first operand of a function is its result.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Law {
    /// The only operand lies in one of these spans.
    Within(Vec<Ends>),
    Allowed(Vec<Vec<f64>>),
    Forbidden(Vec<Vec<f64>>),
    Distinct,
    /// At most one operand is not zero.
    OneNonzero,
    Min,
    Max,
    /// Rounded towards zero.
    Quotient,
    Remainder,
    /// The second operand picks one of those after it, counting from 0.
    Element,
    /// Straight lines through these points, continued beyond the ends.
    Piecewise(Vec<(f64, f64)>),
}

impl Law {
    pub fn is_function(&self) -> bool {
        use Law::{Element, Max, Min, Piecewise, Quotient, Remainder};
        matches!(self, Min | Max | Quotient | Remainder | Element | Piecewise(_))
    }

    /// A function's result; `None` where it has none.
    pub fn apply(&self, arguments: &[f64]) -> Option<f64> {
        match (self, arguments) {
            (Self::Min, _) => arguments.iter().copied().reduce(f64::min),
            (Self::Max, _) => arguments.iter().copied().reduce(f64::max),
            (Self::Quotient, &[a, b]) if b != 0.0 => Some((a / b).trunc()),
            (Self::Remainder, &[a, b]) if b != 0.0 => Some(a % b),
            (Self::Element, [at, items @ ..]) if *at >= 0.0 => items.get(*at as usize).copied(),
            (Self::Piecewise(points), &[x]) => {
                let mut pieces = points.windows(2);
                let piece = pieces.clone().find(|p| x <= p[1].0).or_else(|| pieces.next_back())?;
                let ((x0, y0), (x1, y1)) = (piece[0], piece[1]);
                Some(y0 + (x - x0) * (y1 - y0) / (x1 - x0)).filter(|y| y.is_finite())
            }
            _ => None,
        }
    }

    pub fn holds(&self, values: &[f64]) -> bool {
        let same = |a: &f64, b: &f64| (a - b).abs() <= EPSILON;
        let listed = |rows: &[Vec<f64>]| {
            rows.iter().any(|row| row.iter().zip(values).all(|(a, b)| same(a, b)))
        };
        match (self, values) {
            (Self::Within(spans), &[value]) => {
                spans.iter().any(|&(low, high)| low - EPSILON <= value && value <= high + EPSILON)
            }
            (Self::Allowed(rows), _) => listed(rows),
            (Self::Forbidden(rows), _) => !listed(rows),
            (Self::Distinct, _) => {
                values.iter().enumerate().all(|(at, a)| !values[..at].iter().any(|b| same(a, b)))
            }
            (Self::OneNonzero, _) => values.iter().filter(|v| !same(v, &0.0)).count() <= 1,
            (_, [result, arguments @ ..]) => {
                self.apply(arguments).is_some_and(|v| same(&v, result))
            }
            _ => false,
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
pub struct Constraint {
    /// Empty if it was given none.
    #[serde(default)]
    pub name: String,
    pub rule: Law,
    pub of: Vec<Polynomial>,
    /// It is in force only when each of these variables has this value.
    pub when: Vec<(usize, f64)>,
}

/// Whatever their names.
impl PartialEq for Constraint {
    fn eq(&self, other: &Self) -> bool {
        (&self.rule, &self.of, &self.when) == (&other.rule, &other.of, &other.when)
    }
}

impl Constraint {
    /// In rising order, each once.
    pub fn variables(&self) -> Vec<usize> {
        let switches = self.when.iter().map(|&(variable, _)| variable);
        distinct(self.of.iter().flat_map(Polynomial::variables).chain(switches))
    }

    pub fn holds(&self, value: impl Fn(usize) -> f64) -> bool {
        self.when.iter().any(|&(switch, on)| value(switch) != on)
            || self.rule.holds(&self.of.iter().map(|p| p.value(&value)).collect::<Vec<_>>())
    }

    /// The operand, if this is an unconditional bound on a linear one.
    pub fn as_linear(&self) -> Option<&Polynomial> {
        let plain = self.when.is_empty() && matches!(self.rule, Law::Within(_));
        self.of.first().filter(|operand| plain && operand.is_linear())
    }

    pub fn renumbered(&self, new: impl Fn(usize) -> usize) -> Self {
        Self {
            name: self.name.clone(),
            rule: self.rule.clone(),
            of: self.of.iter().map(|operand| operand.renumbered(&new)).collect(),
            when: self.when.iter().map(|&(switch, on)| (new(switch), on)).collect(),
        }
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Model {
    pub variables: Vec<Variable>,
    pub constraints: Vec<Constraint>,
    pub objective: Polynomial,
    pub maximise: bool,
}

impl Model {
    /// Refuses what the audit could not safely work on, and tidies the rest.
    pub fn check(&mut self) -> Result<(), Fault> {
        let count = self.variables.len();

        let terms: usize = self.operands().map(|operand| 1 + operand.variables().count()).sum();
        if count > MOST_VARIABLES || terms > MOST_TERMS {
            return Err(Fault::new("it is too large"));
        }
        let sound = |c: &Constraint| {
            let operands = c.of.len() == 1 || !matches!(c.rule, Law::Within(_));
            operands && !c.of.is_empty() && c.variables().iter().all(|&v| v < count)
        };
        if !self.constraints.iter().all(sound) || self.objective.variables().any(|v| v >= count) {
            return Err(Fault::new("its capture is malformed"));
        }
        for variable in &mut self.variables {
            variable.low = variable.low.clamp(-FAR, FAR);
            variable.high = variable.high.clamp(-FAR, FAR);
            if variable.integer {
                variable.low = (variable.low - EPSILON).ceil();
                variable.high = (variable.high + EPSILON).floor();
            }
        }
        for constraint in self.constraints.iter_mut().filter(|it| NUMBERED.is_match(&it.name)) {
            constraint.name.clear();
        }
        *self = self.substituted(|_| None);
        Ok(())
    }

    /// Each variable for which `known` has a value is replaced by it, and is left unused.
    pub fn substituted(&self, known: impl Fn(usize) -> Option<f64>) -> Self {
        let is_off = |&(switch, on): &(usize, f64)| known(switch).is_some_and(|value| value != on);
        let in_force = self.constraints.iter().filter(|c| !c.when.iter().any(is_off));
        let constraints = in_force.map(|c| Constraint {
            name: c.name.clone(),
            rule: c.rule.clone(),
            of: c.of.iter().map(|operand| operand.substituted(&known)).collect(),
            when: c.when.iter().copied().filter(|&(switch, _)| known(switch).is_none()).collect(),
        });
        Self {
            variables: self.variables.clone(),
            constraints: constraints.collect(),
            objective: self.objective.substituted(&known),
            maximise: self.maximise,
        }
    }

    /// Those of the constraints, and the objective.
    pub fn operands(&self) -> impl Iterator<Item = &Polynomial> {
        self.constraints.iter().flat_map(|c| &c.of).chain([&self.objective])
    }

    pub fn bounds(&self) -> Vec<Ends> {
        self.variables.iter().map(|variable| (variable.low, variable.high)).collect()
    }
}

/// In rising order, each once.
pub fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort_unstable();
    items.dedup();
    items
}

/// Equal within a solver's tolerance: 3.9999999999999982 is 4.
pub fn close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-3
}

/// A solver's number as a person would write it.
pub fn shown(value: f64) -> String {
    let value = if close(value, value.round()) { value.round() } else { value };
    ((value * 1e4).round() / 1e4 + 0.0).to_string()
}
