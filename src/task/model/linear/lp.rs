//! A mixed-integer linear model as plain rows. Bounds are rows too, so that one rule serves both.

use std::collections::HashMap;

use crate::task::model::form::Ends;

/// Numbers that differ by less than this share are one number, written twice.
const ROUNDING: f64 = 1e-9;

pub fn same(a: f64, b: f64) -> bool {
    a == b || (a - b).abs() <= ROUNDING * a.abs().min(b.abs())
}

pub fn is_whole(value: f64) -> bool {
    (value - value.round()).abs() <= ROUNDING * value.abs().max(1.0)
}

/// `a + b`, and 0 if only rounding keeps them from cancelling.
fn add(a: f64, b: f64) -> f64 {
    if same(a, -b) { 0.0 } else { a + b }
}

/// A linear expression. Its terms are in order of their variables, and none is zero.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sum {
    pub terms: Vec<(usize, f64)>,
    pub constant: f64,
}

impl Sum {
    pub fn new(terms: impl IntoIterator<Item = (usize, f64)>, constant: f64) -> Self {
        let mut terms: Vec<_> = terms.into_iter().collect();
        terms.sort_by_key(|term| term.0);
        let alike = terms.chunk_by(|a, b| a.0 == b.0);
        let sums = alike.map(|run| (run[0].0, run.iter().map(|term| term.1).fold(0.0, add)));
        Self { terms: sums.filter(|term| term.1 != 0.0).collect(), constant }
    }

    pub fn of(variable: usize) -> Self {
        Self::new([(variable, 1.0)], 0.0)
    }

    pub fn number(constant: f64) -> Self {
        Self::new([], constant)
    }

    pub fn variables(&self) -> impl Iterator<Item = usize> + Clone {
        self.terms.iter().map(|term| term.0)
    }

    pub fn coefficient(&self, variable: usize) -> f64 {
        self.terms.binary_search_by_key(&variable, |term| term.0).map_or(0.0, |at| self.terms[at].1)
    }

    pub fn value(&self, values: &[f64]) -> f64 {
        self.terms.iter().map(|&(v, c)| c * values[v]).sum::<f64>() + self.constant
    }

    pub fn times(&self, factor: f64) -> Self {
        Self::new(self.terms.iter().map(|&(v, c)| (v, c * factor)), self.constant * factor)
    }

    /// `self + factor * other`.
    pub fn plus(&self, factor: f64, other: &Self) -> Self {
        let more = other.terms.iter().map(|&(v, c)| (v, c * factor));
        let constant = add(self.constant, factor * other.constant);
        Self::new(self.terms.iter().copied().chain(more), constant)
    }

    pub fn shifted(&self, by: f64) -> Self {
        self.plus(by, &Self::number(1.0))
    }

    /// Each variable for which `known` has an expression is replaced by it.
    pub fn substituted(&self, known: impl Fn(usize) -> Option<Self>) -> Self {
        let (mut terms, mut constant) = (Vec::new(), self.constant);
        for &(variable, coefficient) in &self.terms {
            match known(variable) {
                Some(sum) => {
                    terms.extend(sum.terms.iter().map(|&(v, c)| (v, c * coefficient)));
                    constant = add(constant, coefficient * sum.constant);
                }
                None => terms.push((variable, coefficient)),
            }
        }
        Self::new(terms, constant)
    }

    /// What `variable` is where the sum is 0.
    pub fn solved_for(&self, variable: usize) -> Self {
        let rest = self.terms.iter().copied().filter(|term| term.0 != variable);
        Self::new(rest, self.constant).times(-1.0 / self.coefficient(variable))
    }

    /// Whether it is a whole number whenever the `integer` variables are.
    pub fn is_integral(&self, integer: &[bool]) -> bool {
        is_whole(self.constant) && self.terms.iter().all(|&(v, c)| integer[v] && is_whole(c))
    }

    pub fn largest(&self) -> f64 {
        self.terms.iter().map(|term| term.1.abs()).fold(0.0, f64::max)
    }

    /// The step in which its value is measured: the least coefficient that is not negligible.
    pub fn unit(&self) -> f64 {
        let least = self.terms.iter().map(|term| term.1.abs()).reduce(f64::min);
        least.map_or(1.0, |least| least.max(1e-6 * self.largest()))
    }

    /// Its greatest value within these bounds.
    pub fn most(&self, bounds: &[Ends]) -> f64 {
        let ends = self.terms.iter().map(|&(v, c)| (c * bounds[v].0).max(c * bounds[v].1));
        add(ends.sum(), self.constant)
    }
}

/// `sum <= 0`, or `sum = 0`.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub name: String,
    pub sum: Sum,
    pub equal: bool,
}

impl Row {
    pub fn at_most_zero(sum: Sum) -> Self {
        Self { name: String::new(), sum, equal: false }
    }

    /// The rows that keep `sum` between two ends, of which either may be infinite.
    pub fn between(sum: &Sum, (low, high): Ends) -> Vec<Self> {
        if low == high {
            return vec![Self { equal: true, ..Self::at_most_zero(sum.shifted(-low)) }];
        }
        let sides = [(-1.0, low), (1.0, high)].into_iter().filter(|side| side.1.is_finite());
        sides.map(|(sign, end)| Self::at_most_zero(sum.shifted(-end).times(sign))).collect()
    }

    /// One or two sums that must be at most 0.
    pub fn halves(&self) -> impl Iterator<Item = Sum> + use<> {
        [self.sum.clone()].into_iter().chain(self.equal.then(|| self.sum.times(-1.0)))
    }

    /// Whether it ties variables together, as a bound does not.
    pub fn ties(&self) -> bool {
        self.sum.terms.len() > 1
    }

    pub fn substituted(&self, known: impl Fn(usize) -> Option<Sum>) -> Self {
        Self { name: self.name.clone(), sum: self.sum.substituted(known), equal: self.equal }
    }
}

/// A set of plans.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct System {
    /// For each variable.
    pub integer: Vec<bool>,
    pub rows: Vec<Row>,
}

impl System {
    pub fn add_variable(&mut self, ends: Ends, integer: bool) -> usize {
        let variable = self.integer.len();
        self.integer.push(integer);
        self.rows.extend(Row::between(&Sum::of(variable), ends));
        variable
    }

    /// What the rows of one variable say.
    pub fn bounds(&self) -> Vec<Ends> {
        let mut bounds = vec![(f64::NEG_INFINITY, f64::INFINITY); self.integer.len()];
        for half in self.rows.iter().filter(|row| !row.ties()).flat_map(Row::halves) {
            let [(variable, coefficient)] = half.terms[..] else { continue };
            let end = -half.constant / coefficient;
            let end = match self.integer[variable] {
                true if is_whole(end) => end.round(),
                true if coefficient > 0.0 => end.floor(),
                true => end.ceil(),
                false => end,
            };
            let (low, high) = &mut bounds[variable];
            if coefficient > 0.0 { *high = high.min(end) } else { *low = low.max(end) }
        }
        bounds
    }

    /// Which variables have two values.
    pub fn binaries(&self) -> Vec<bool> {
        let ends = self.bounds().into_iter().zip(&self.integer);
        ends.map(|((low, high), &integer)| integer && high - low <= 1.0).collect()
    }

    /// For each variable, the rows that tie it to others.
    pub fn ties(&self) -> Vec<Vec<&Row>> {
        let mut ties = vec![Vec::new(); self.integer.len()];
        for row in self.rows.iter().filter(|row| row.ties()) {
            row.sum.variables().for_each(|variable| ties[variable].push(row));
        }
        ties
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Lp {
    /// Of the model's own variables. Those after them were added to make it linear.
    pub names: Vec<String>,
    pub system: System,
    /// To be made least: the objective times `sense`.
    pub cost: Sum,
    /// 1 to minimise, -1 to maximise.
    pub sense: f64,
}

impl Lp {
    pub fn width(&self) -> usize {
        self.system.integer.len()
    }

    /// The variables that take part: in the objective, or in a row with others.
    pub fn live(&self) -> Vec<usize> {
        let ties = self.system.ties();
        let is_live = |&v: &usize| !ties[v].is_empty() || self.cost.coefficient(v) != 0.0;
        (0..self.width()).filter(is_live).collect()
    }

    pub fn name(&self, variable: usize) -> String {
        let name = self.names.get(variable).filter(|name| !name.is_empty());
        name.cloned().unwrap_or_else(|| format!("#{variable}"))
    }
}

/// What a system says in so many words, so that no solver need be asked.
pub struct Stated {
    pub bounds: Vec<Ends>,
    by_variables: HashMap<Vec<usize>, Vec<Sum>>,
}

impl Stated {
    pub fn by(system: &System) -> Self {
        let mut by_variables: HashMap<_, Vec<_>> = HashMap::new();
        for half in system.rows.iter().flat_map(Row::halves) {
            by_variables.entry(half.variables().collect()).or_default().push(half);
        }
        Self { bounds: system.bounds(), by_variables }
    }

    /// Whether a multiple of `half <= 0`, or of a tighter row, is among the rows.
    pub fn has(&self, half: &Sum) -> bool {
        let alike = self.by_variables.get(&half.variables().collect::<Vec<_>>());
        !half.terms.is_empty()
            && alike.into_iter().flatten().any(|stated| {
                let rest = half.plus(-half.largest() / stated.largest(), stated);
                rest.terms.is_empty() && rest.constant <= ROUNDING * half.unit()
            })
    }

    pub fn implies(&self, half: &Sum) -> bool {
        half.most(&self.bounds) <= ROUNDING * half.unit() || self.has(half)
    }

    /// The halves of these rows that it does not imply, each with its row.
    pub fn doubts<'a>(&self, rows: &'a [Row]) -> Vec<(&'a Row, Sum)> {
        let halves = rows.iter().flat_map(|row| row.halves().map(move |half| (row, half)));
        halves.filter(|(_, half)| !self.implies(half)).collect()
    }
}

/// The value with the most weight behind it, and that weight. Of equals, the first.
pub fn commonest(votes: &[(f64, f64)]) -> Option<(f64, f64)> {
    let mut order: Vec<usize> = (0..votes.len()).collect();
    order.sort_by(|&a, &b| votes[a].0.total_cmp(&votes[b].0));
    let runs = order.chunk_by(|&a, &b| same(votes[a].0, votes[b].0));
    let tallies = runs.filter_map(|run| {
        Some((*run.iter().min()?, run.iter().map(|&at| votes[at].1).sum::<f64>()))
    });
    let (first, weight) = tallies.max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0)))?;
    Some((votes[first].0, weight))
}
