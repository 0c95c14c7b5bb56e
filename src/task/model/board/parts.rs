//! Splits a model into small parts that each depend on a few cells, and the sums that join them.

use std::collections::BTreeMap;

use super::cells::CellMap;
use crate::oracle::target::{Mask, set_of};
use crate::task::model::form::{Constraint, FAR, Model, Polynomial, Term, Variable, distinct};

/// The most cells that one part may depend on: its table has a row for each way to fill them.
const MOST_SCOPE: u32 = 8;
const MOST_VARIABLES: usize = 24;

/// A model over some of another's variables.
pub struct Submodel {
    pub model: Model,
    /// What each variable was numbered before, in rising order.
    pub originals: Vec<usize>,
}

impl Submodel {
    fn new(
        variables: &[Variable],
        constraints: &[Constraint],
        objective: &Polynomial,
        also: impl Iterator<Item = usize>,
    ) -> Self {
        let used = constraints.iter().flat_map(Constraint::variables).chain(objective.variables());
        let originals = distinct(used.chain(also));
        let new = |old: usize| originals.partition_point(|&other| other < old);
        let model = Model {
            variables: originals.iter().map(|&old| variables[old].clone()).collect(),
            constraints: constraints.iter().map(|constraint| constraint.renumbered(new)).collect(),
            objective: objective.renumbered(new),
            maximise: false,
        };
        Self { model, originals }
    }

    pub fn place(&self, original: usize) -> Option<usize> {
        self.originals.binary_search(&original).ok()
    }
}

pub struct Factor {
    pub scope: Mask,
    pub piece: Submodel,
    /// What it adds to each sum that it has a share in, by the sum's number.
    pub shares: Vec<(usize, Polynomial)>,
}

pub struct Factored {
    pub parts: Vec<Factor>,
    /// The objective, the totals and the constraints across parts. Its last variables stand for
    /// the sums.
    pub top: Model,
    pub sums: usize,
    pub cells: usize,
    /// Linear constraints on many cells that weigh them unequally, as symmetry breaking does.
    pub filters: Vec<Constraint>,
}

/// Sets of the variables that are not cells, with the cells that each set depends on.
struct Forest {
    owners: Vec<Option<usize>>,
    parents: Vec<usize>,
    scopes: Vec<Mask>,
}

/// Where a constraint or a term belongs: with a set of variables, or with cells alone.
type Home = (Mask, Option<usize>);

impl Forest {
    fn root(&self, mut variable: usize) -> usize {
        while self.parents[variable] != variable {
            variable = self.parents[variable];
        }
        variable
    }

    fn roots(&self, variables: &[usize]) -> Vec<usize> {
        distinct(variables.iter().filter(|&&v| self.owners[v].is_none()).map(|&v| self.root(v)))
    }

    fn cells(&self, variables: &[usize]) -> Mask {
        set_of(variables.iter().filter_map(|&variable| self.owners[variable]))
    }

    fn home(&self, variables: &[usize]) -> Home {
        let roots = self.roots(variables);
        let scope = roots.iter().fold(self.cells(variables), |all, &root| all | self.scopes[root]);
        (scope, roots.first().copied())
    }

    /// Joins the variables' sets, unless they would then depend on more than `most` cells.
    fn join(&mut self, variables: &[usize], most: u32) -> bool {
        let (scope, first) = self.home(variables);
        let fits = scope.count_ones() <= most && variables.len() <= MOST_VARIABLES;
        if let Some(first) = first.filter(|_| fits) {
            self.roots(variables).into_iter().for_each(|root| self.parents[root] = first);
            self.scopes[first] = scope;
        }
        fits
    }
}

/// The sums over parts that the top of the model refers to.
struct Sums<'a> {
    forest: &'a Forest,
    /// The model's variables, then one for each sum.
    variables: Vec<Variable>,
    sums: Vec<Polynomial>,
}

impl Sums<'_> {
    /// Replaces the terms that depend on cells by a multiple of one variable.
    fn lift(&mut self, polynomial: &Polynomial) -> Polynomial {
        let (mut top, below): (Vec<Term>, Vec<Term>) =
            polynomial.0.iter().cloned().partition(|(_, vs)| self.forest.home(vs).0 == 0);
        if let Some((first, _)) = below.first() {
            // Scaled so that a sum and its multiples are one variable.
            let unit =
                below.iter().map(|term| term.0.abs()).fold(f64::MAX, f64::min).copysign(*first);
            let sum = Polynomial(below.into_iter().map(|(c, vs)| (c / unit, vs)).collect());
            let number =
                self.sums.iter().position(|other| *other == sum).unwrap_or(self.sums.len());
            if number == self.sums.len() {
                let integer = sum.0.iter().all(|(coefficient, _)| coefficient.fract() == 0.0)
                    && sum.variables().all(|variable| self.variables[variable].integer);
                self.variables.push(Variable {
                    name: String::new(),
                    low: -FAR,
                    high: FAR,
                    integer,
                });
                self.sums.push(sum);
            }
            top.push((unit, vec![self.forest.owners.len() + number]));
        }
        Polynomial(top)
    }

    fn lift_constraint(&mut self, constraint: &Constraint) -> Constraint {
        let of = constraint.of.iter().map(|operand| self.lift(operand)).collect();
        let when = constraint.when.iter().map(|&(switch, on)| {
            let lifted = self.lift(&Polynomial(vec![(1.0, vec![switch])]));
            (lifted.variables().next().unwrap_or(switch), on)
        });
        Constraint { name: String::new(), rule: constraint.rule.clone(), of, when: when.collect() }
    }
}

/// What a linear sum of cells is on the empty board, and what each cell's first mark adds.
pub fn weights(sum: &Polynomial, cells: &CellMap) -> (f64, Vec<f64>) {
    let value = |board: Mask| {
        let values: BTreeMap<usize, f64> = cells.values(cells.all(), board).collect();
        sum.value(|variable| values.get(&variable).copied().unwrap_or(0.0))
    };
    let base = value(0);
    (base, (0..cells.variables.len()).map(|cell| value(1 << cell) - base).collect())
}

impl Factored {
    /// `None` if a single product depends on too many cells.
    pub fn new(model: &Model, cells: &CellMap, line_length: u32) -> Option<Self> {
        let count = model.variables.len();
        let owners = cells.owners(count);
        let model = &model.substituted(|index| {
            let Variable { low, high, .. } = model.variables[index];
            (owners[index].is_none() && low == high).then_some(low)
        });
        let mut forest = Forest { owners, parents: (0..count).collect(), scopes: vec![0; count] };
        let local = find_local(model, &mut forest, line_length)?;

        let mut sums = Sums { forest: &forest, variables: model.variables.clone(), sums: vec![] };
        let objective = sums.lift(&model.objective);
        let mut homes: BTreeMap<Home, (Vec<Constraint>, BTreeMap<usize, Polynomial>)> =
            (0..cells.variables.len())
                .map(|cell| ((1 << cell, None), Default::default()))
                .collect();
        let (mut top, mut filters) = (Vec::new(), Vec::new());
        for (constraint, is_local) in model.constraints.iter().zip(local) {
            let variables = constraint.variables();
            let home = forest.home(&variables);
            let is_uneven = |sum| weights(sum, cells).1.windows(2).any(|pair| pair[0] != pair[1]);
            if is_local && home.0 != 0 {
                homes.entry(home).or_default().0.push(constraint.clone());
            } else if home.1.is_none() && constraint.as_linear().is_some_and(is_uneven) {
                filters.push(constraint.clone());
            } else {
                top.push(sums.lift_constraint(constraint));
            }
        }
        for (number, sum) in sums.sums.iter().enumerate() {
            for term in &sum.0 {
                let shares = &mut homes.entry(forest.home(&term.1)).or_default().1;
                shares.entry(number).or_default().0.push(term.clone());
            }
        }

        let parts = homes.into_iter().map(|((scope, _), (constraints, shares))| {
            let shared = shares.values().flat_map(Polynomial::variables);
            let also = shared.chain(cells.values(scope, 0).map(|(variable, _)| variable));
            let piece = Submodel::new(&model.variables, &constraints, &Polynomial::default(), also);
            let place = |old| piece.place(old).unwrap_or_default();
            let shares =
                shares.iter().map(|(&sum, share)| (sum, share.renumbered(place))).collect();
            Factor { scope, piece, shares }
        });
        let top =
            Submodel::new(&sums.variables, &top, &objective, count..sums.variables.len()).model;
        let top = Model { maximise: model.maximise, ..top };
        Some(Self {
            parts: parts.collect(),
            top,
            sums: sums.sums.len(),
            cells: cells.variables.len(),
            filters,
        })
    }

    /// The sets of cells whose marks, taken together, feed a sum: the model's idea of the lines.
    pub fn scopes(&self) -> Vec<Mask> {
        let feeding = self.parts.iter().filter(|part| !part.shares.is_empty());
        distinct(feeding.map(|part| part.scope).filter(|scope| scope.count_ones() > 1))
    }

    /// How far the objective moves with each sum, once totals are replaced by what they total.
    pub fn slopes(&self) -> Vec<f64> {
        let totals = self.top.variables.len() - self.sums;
        let mut slopes = vec![0.0; self.top.variables.len()];
        let add = |slopes: &mut [f64], polynomial: &Polynomial, factor: f64| {
            for (coefficient, variables) in polynomial.0.iter().filter(|term| term.1.len() == 1) {
                slopes[variables[0]] += factor * coefficient;
            }
        };
        add(&mut slopes, &self.top.objective, 1.0);
        let linear = self.top.constraints.iter().filter_map(Constraint::as_linear);
        let mut unused: Vec<&Polynomial> = linear.filter(|p| p.variables().count() > 1).collect();
        while let Some((at, factor)) = unused.iter().enumerate().find_map(|(at, row)| {
            let is_total = |v: &usize| *v < totals && slopes[*v] != 0.0;
            let (coefficient, total) = row.0.iter().find(|(_, vs)| vs.iter().any(is_total))?;
            Some((at, -slopes[total[0]] / coefficient))
        }) {
            add(&mut slopes, unused.remove(at), factor);
        }
        slopes.split_off(totals)
    }
}

/// Grows the parts, and says for each constraint whether it lies inside one.
fn find_local(model: &Model, forest: &mut Forest, line_length: u32) -> Option<Vec<bool>> {
    for (_, product) in
        model.operands().flat_map(|operand| &operand.0).filter(|term| term.1.len() > 1)
    {
        forest.join(product, MOST_SCOPE).then_some(())?;
    }
    let used: Vec<Vec<usize>> = model.constraints.iter().map(Constraint::variables).collect();
    let mut order: Vec<usize> = (0..used.len()).collect();
    order.sort_by_cached_key(|&index| (forest.cells(&used[index]) == 0, used[index].len()));
    let mut local = vec![false; used.len()];
    for index in order {
        let variables = &used[index];
        // Without a cell of its own, a constraint that outgrows a line is adding lines up.
        let scopes = forest.roots(variables).into_iter().map(|root| forest.scopes[root]);
        let widest = scopes.map(Mask::count_ones).fold(line_length, u32::max);
        let most = if forest.cells(variables) == 0 { widest } else { MOST_SCOPE };
        local[index] = forest.join(variables, most);
    }
    Some(local)
}
