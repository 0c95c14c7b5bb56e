//! Takes helper variables out of a model without changing which plans the others can make.

use super::lp::{Lp, Row, Sum, System, same};
use crate::base::text::clip;

/// How many more rows the removal of one variable may leave than it takes.
const GROWTH: usize = 8;
/// How many terms the replacement of one variable may write.
const MOST_FILL: usize = 50_000;

pub struct Projection<'a> {
    integer: &'a [bool],
    rows: Vec<Option<Row>>,
    /// The rows in which each variable stands or has stood.
    uses: Vec<Vec<usize>>,
    cost: Sum,
}

impl<'a> Projection<'a> {
    pub fn of(integer: &'a [bool], rows: &[Row], cost: &Sum) -> Self {
        let uses = vec![Vec::new(); integer.len()];
        let mut projection = Self { integer, rows: Vec::new(), uses, cost: cost.clone() };
        rows.iter().for_each(|row| projection.push(row.clone()));
        projection
    }

    pub fn finish(self) -> (Vec<Row>, Sum) {
        (self.rows.into_iter().flatten().collect(), self.cost)
    }

    fn push(&mut self, row: Row) {
        let holds = row.sum.constant == 0.0 || row.sum.constant < 0.0 && !row.equal;
        if !(row.sum.terms.is_empty() && holds) {
            row.sum.variables().for_each(|variable| self.uses[variable].push(self.rows.len()));
            self.rows.push(Some(row));
        }
    }

    fn rows_of(&self, variable: usize) -> impl Iterator<Item = &Row> {
        self.uses[variable].iter().filter_map(|&at| self.rows[at].as_ref())
    }

    fn take(&mut self, variable: usize) -> Vec<Row> {
        let uses = std::mem::take(&mut self.uses[variable]);
        uses.into_iter().filter_map(|at| self.rows[at].take()).collect()
    }

    /// Removes those that an equation defines, and returns the others.
    pub fn substitute(&mut self, variables: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut left: Vec<usize> = variables.into_iter().collect();
        // An equation is for its slack variable before any other.
        left.sort_by_key(|&variable| self.rows_of(variable).filter(|row| row.ties()).count());
        loop {
            let before = left.len();
            left.retain(|&variable| !self.define(variable));
            if left.len() == before {
                return left;
            }
        }
    }

    fn define(&mut self, variable: usize) -> bool {
        let fits = |row: &&Row| {
            !self.integer[variable] || row.sum.solved_for(variable).is_integral(self.integer)
        };
        let equations = self.rows_of(variable).filter(|row| row.equal).filter(fits);
        let Some(equation) = equations.min_by_key(|row| row.sum.terms.len()).cloned() else {
            return false;
        };
        if equation.sum.terms.len() * self.rows_of(variable).count() > MOST_FILL {
            return false;
        }
        let value = equation.sum.solved_for(variable);
        let known = |v: usize| (v == variable).then(|| value.clone());
        for row in self.take(variable).into_iter().filter(|row| *row != equation) {
            let mut row = row.substituted(known);
            if row.name.is_empty() {
                row.name.clone_from(&equation.name);
            }
            self.push(row);
        }
        self.cost = self.cost.substituted(known);
        true
    }

    /// Fourier-Motzkin elimination, of those for which it is exact and short.
    pub fn eliminate(&mut self, variables: &[usize]) {
        let most = self.rows.len() * 4 + 1000;
        for &variable in variables {
            let side = |sign: f64| {
                let halves = self.rows_of(variable).flat_map(|r| r.halves().map(move |h| (r, h)));
                let halves = halves.filter(|(_, half)| sign * half.coefficient(variable) > 0.0);
                halves.map(|(row, half)| (row.name.clone(), half.solved_for(variable))).collect()
            };
            let (lows, highs): (Vec<_>, Vec<_>) = (side(-1.0), side(1.0));
            let whole = |ends: &[(String, Sum)]| ends.iter().all(|e| e.1.is_integral(self.integer));
            if self.cost.coefficient(variable) != 0.0
                || self.integer[variable] && !whole(&lows) && !whole(&highs)
                || lows.len() * highs.len() > lows.len() + highs.len() + GROWTH
                || self.rows.len() > most
            {
                continue;
            }
            self.take(variable);
            for ((a, low), (b, high)) in lows.iter().flat_map(|l| highs.iter().map(move |h| (l, h)))
            {
                let name = match (a.is_empty(), b.is_empty() || a == b) {
                    (true, _) => b.clone(),
                    (_, true) => a.clone(),
                    _ => clip(&format!("{a} with {b}"), 80),
                };
                self.push(Row { name, sum: low.plus(-1.0, high), equal: false });
            }
        }
    }
}

/// For matching only: the model less one variable of each equation, that of the highest rank.
fn without(lp: &Lp, rank: impl Fn(&Row, usize) -> Option<u8>, ties_count: bool) -> Lp {
    let chosen = lp.system.rows.iter().filter(|row| row.equal && row.ties()).filter_map(|row| {
        let mut ranks: Vec<_> =
            row.sum.variables().filter_map(|v| Some((rank(row, v)?, v))).collect();
        ranks.sort_unstable();
        let (best, variable) = ranks.pop()?;
        (ties_count || ranks.last().is_none_or(|next| next.0 < best)).then_some(variable)
    });
    let continuous = vec![false; lp.width()];
    let mut projection = Projection::of(&continuous, &lp.system.rows, &lp.cost);
    projection.substitute(chosen);
    let (rows, cost) = projection.finish();
    Lp { system: System { rows, integer: lp.system.integer.clone() }, cost, ..lp.clone() }
}

/// With an inequality for each equation that has a slack variable.
pub fn without_slack(lp: &Lp) -> Lp {
    let (ties, bounds, binaries) = (lp.system.ties(), lp.system.bounds(), lp.system.binaries());
    let rank = |_: &Row, v: usize| {
        let is_slack = ties[v].len() == 1 && lp.cost.coefficient(v) == 0.0 && !binaries[v];
        let is_open = (bounds[v].1 - bounds[v].0).is_infinite();
        is_slack.then(|| 2 * u8::from(is_open) + u8::from(!lp.system.integer[v]))
    };
    without(lp, rank, true)
}

/// Without the variables that only name a sum, such as a total cost.
pub fn without_totals(lp: &Lp) -> Lp {
    let once = |lp: &Lp| {
        let (ties, bounds) = (lp.system.ties(), lp.system.bounds());
        let rank = |row: &Row, v: usize| {
            let value = row.sum.solved_for(v);
            let within = |most: f64, end: f64| most <= end || same(most, end);
            let is_free = within(value.most(&bounds), bounds[v].1)
                && within(value.times(-1.0).most(&bounds), -bounds[v].0);
            Some(2 * u8::from(is_free) + u8::from(ties[v].len() == 1)).filter(|&rank| rank > 0)
        };
        without(lp, rank, false)
    };
    once(&once(lp))
}
