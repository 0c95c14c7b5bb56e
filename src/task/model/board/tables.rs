//! Tabulates each part of a model, and from the tables finds the model's value on any board.

use super::cells::{CellMap, fix};
use super::parts::{Factor, Factored, weights};
use super::solve::{Solver, TooHard};
use crate::oracle::target::{Mask, fillings, place_in};
use crate::task::model::form::{Ends, Law, Polynomial, close};

const MOST_SUMS: usize = 40;
const MOST_FILTERS: usize = 64;
/// Solver steps for all the tables together, and for the top of the model on all boards together.
const STEPS: u64 = 4_000_000;

pub struct Lookup {
    pub scope: Mask,
    /// The numbers of the sums that the part has a share in.
    pub sums: Vec<usize>,
    /// For each filling of the scope, the range of each share; `None` if the part refuses it.
    pub rows: Vec<Option<Vec<Ends>>>,
}

/// A constraint on `base` plus the weights of the cells that hold the first mark.
pub struct Screen {
    pub base: f64,
    pub weights: Vec<f64>,
    pub rule: Law,
}

impl Screen {
    pub fn weight(&self, board: Mask) -> f64 {
        crate::oracle::target::members(board).map(|cell| self.weights[cell]).sum()
    }
}

pub struct Tables<'a> {
    split: &'a Factored,
    pub tables: Vec<Lookup>,
    pub filters: Vec<Screen>,
    pub slopes: Vec<f64>,
    /// For each sum, whether the objective pushes it up.
    pub rising: Vec<bool>,
    /// Some part's freedom shows in two sums at once, so their ranges are not independent.
    entangled: bool,
    top: Solver<'a>,
}

impl<'a> Tables<'a> {
    pub fn new(split: &'a Factored, cells: &CellMap) -> Result<Self, TooHard> {
        if split.sums > MOST_SUMS || split.filters.len() > MOST_FILTERS {
            return Err(TooHard);
        }
        let slopes = split.slopes();
        let usual = slopes.iter().copied().find(|&slope| slope != 0.0).unwrap_or(1.0);
        let rises =
            |&slope: &f64| (if slope == 0.0 { usual } else { slope } > 0.0) == split.top.maximise;
        let filters = split.filters.iter().map(|constraint| {
            let (base, weights) = weights(&constraint.of[0], cells);
            Screen { base, weights, rule: constraint.rule.clone() }
        });
        let mut all = Self {
            split,
            tables: Vec::new(),
            filters: filters.collect(),
            rising: slopes.iter().map(rises).collect(),
            slopes,
            entangled: false,
            top: Solver::new(&split.top, STEPS),
        };
        let mut steps = STEPS;
        for part in &split.parts {
            let mut solver = Solver::new(&part.piece.model, steps);
            let rows = fillings(part.scope).map(|board| all.row(part, &mut solver, cells, board));
            let rows = rows.collect::<Result<_, _>>()?;
            let sums = part.shares.iter().map(|&(sum, _)| sum).collect();
            all.tables.push(Lookup { scope: part.scope, sums, rows });
            steps = solver.steps;
        }
        Ok(all)
    }

    fn row(
        &mut self,
        part: &Factor,
        solver: &mut Solver<'_>,
        cells: &CellMap,
        board: Mask,
    ) -> Result<Option<Vec<Ends>>, TooHard> {
        let mut bounds = part.piece.model.bounds();
        for (variable, value) in cells.values(part.scope, board) {
            fix(&mut bounds[part.piece.place(variable).ok_or(TooHard)?], value);
        }
        // All shares together, each turned so that the objective pushes it down.
        let sign = |sum: usize| if self.rising[sum] { -1.0 } else { 1.0 };
        let joint = Polynomial::new(part.shares.iter().flat_map(|(sum, share)| {
            share.0.iter().map(|(coefficient, vs)| (coefficient * sign(*sum), vs.clone()))
        }));
        let Some(together) = solver.extreme(&joint, false, &bounds)? else { return Ok(None) };
        let (mut row, mut apart) = (Vec::new(), 0.0);
        for (sum, share) in &part.shares {
            let range = solver.range(share, &bounds)?.ok_or(TooHard)?;
            apart += sign(*sum) * self.favoured(*sum, range);
            row.push(range);
        }
        self.entangled |= row.iter().filter(|(low, high)| low < high).count() > 1;
        if close(together, apart) { Ok(Some(row)) } else { Err(TooHard) }
    }

    /// The end of a sum's range that the objective pushes it to.
    pub fn favoured(&self, sum: usize, (low, high): Ends) -> f64 {
        if self.rising[sum] { high } else { low }
    }

    /// The least and greatest objective that the model allows on a board; `None` if it refuses it.
    pub fn value(&mut self, board: Mask) -> Result<Option<Ends>, TooHard> {
        if !self.filters.iter().all(|f| f.rule.holds(&[f.base + f.weight(board)])) {
            return Ok(None);
        }
        let mut sums = vec![(0.0, 0.0); self.split.sums];
        for table in &self.tables {
            let Some(row) = &table.rows[place_in(table.scope, board)] else { return Ok(None) };
            for (&sum, (low, high)) in table.sums.iter().zip(row) {
                sums[sum] = (sums[sum].0 + low, sums[sum].1 + high);
            }
        }
        let range = self.objective_within(&sums)?;
        if let Some(range) = range.filter(|_| self.entangled) {
            // Only the corner that the objective favours is known to be reachable.
            let ends = sums.iter().enumerate().map(|(sum, &span)| self.favoured(sum, span));
            let corner: Vec<Ends> = ends.map(|end| (end, end)).collect();
            let best = |(low, high): Ends| if self.split.top.maximise { high } else { low };
            if !self.objective_within(&corner)?.is_some_and(|at| close(best(at), best(range))) {
                return Err(TooHard);
            }
        }
        Ok(range)
    }

    /// Bounds on the objective over all boards with `firsts` first marks, from the top of the
    /// model alone; `None` if it refuses them all.
    pub fn outlook(&mut self, firsts: usize) -> Result<Option<Ends>, TooHard> {
        let mut sums = Vec::new();
        for sum in 0..self.split.sums {
            let (mut low, mut high) = (0.0, 0.0);
            let mut gains = Vec::new();
            for table in &self.tables {
                let Some(at) = table.sums.iter().position(|&own| own == sum) else { continue };
                let spans: Vec<Ends> = table.rows.iter().flatten().map(|row| row[at]).collect();
                let (least, most) = match spans[..] {
                    [(second, a), (first, b)]
                        if table.rows.len() == 2 && (a, b) == (second, first) =>
                    {
                        gains.push((table.scope, first - second));
                        (second, second)
                    }
                    _ => {
                        spans.iter().fold((f64::MAX, f64::MIN), |a, b| (a.0.min(b.0), a.1.max(b.1)))
                    }
                };
                (low, high) = (low + least, high + most);
            }
            // What each cell adds by itself: `firsts` of these count, and no more.
            let mut by_cell = vec![0.0; self.split.cells];
            gains.iter().for_each(|(cell, gain)| by_cell[cell.trailing_zeros() as usize] += gain);
            by_cell.sort_by(f64::total_cmp);
            low += by_cell.iter().take(firsts).sum::<f64>();
            high += by_cell.iter().rev().take(firsts).sum::<f64>();
            sums.push((low, high));
        }
        self.objective_within(&sums)
    }

    fn objective_within(&mut self, sums: &[Ends]) -> Result<Option<Ends>, TooHard> {
        let top = &self.split.top;
        let mut bounds = top.bounds();
        bounds.truncate(bounds.len() - sums.len());
        bounds.extend(sums);
        self.top.range(&top.objective, &bounds)
    }
}
