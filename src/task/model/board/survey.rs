//! Gathers the facts on how a model treats boards: on all of them if it can, else on a sample.

use super::cells::{CellMap, CellState, fix};
use super::solve::{Solver, TooHard};
use super::sweep::Sweep;
use super::tables::Tables;
use crate::base::Rng;
use crate::oracle::target::{Goal, Mask, members, set_of};
use crate::task::model::form::{Constraint, Ends, Model, Polynomial, distinct};

const SAMPLE: usize = 150;
/// Solver steps for all the boards that are put to the whole model.
const STEPS: u64 = 10_000_000;

/// Boards that score the same and that the model treats alike.
#[derive(Clone, Copy)]
pub struct Seen {
    pub board: Mask,
    pub boards: u64,
    pub score: usize,
    /// The best and the worst objective that the model allows; `None` if it refuses them.
    pub value: Option<(f64, f64)>,
}

pub struct Survey {
    pub legal: Vec<Seen>,
    /// An accepted board with the wrong counts.
    pub miscounted: Option<Mask>,
    /// The best and worst objective that the model allows before it looks at any line. Known only
    /// if every board was seen.
    pub outlook: Option<(f64, f64)>,
}

fn best_first(model: &Model, (low, high): Ends) -> (f64, f64) {
    if model.maximise { (high, low) } else { (low, high) }
}

/// The counts of the first mark that are not legal, nearest first.
fn other_counts(goal: &Goal) -> Vec<usize> {
    let mut counts: Vec<usize> = (0..=goal.cells).filter(|&count| count != goal.firsts).collect();
    counts.sort_by_key(|count| count.abs_diff(goal.firsts));
    counts
}

pub fn every_board(model: &Model, tables: &mut Tables<'_>, goal: &Goal) -> Result<Survey, TooHard> {
    let sweep = Sweep::new(tables, goal);
    let mut legal = Vec::new();
    for class in sweep.classes(goal.firsts, &tables.filters)? {
        let (board, boards) = (class.board, class.boards.into());
        let value = tables.value(board)?.map(|range| best_first(model, range));
        legal.push(Seen { board, boards, score: goal.score(board), value });
    }
    let mut miscounted = None;
    'counts: for count in other_counts(goal) {
        if tables.outlook(count) == Ok(None) {
            continue;
        }
        for class in sweep.classes(count, &tables.filters)? {
            if tables.value(class.board)?.is_some() {
                miscounted = Some(class.board);
                break 'counts;
            }
        }
    }
    let outlook = tables.outlook(goal.firsts).ok().flatten().map(|range| best_first(model, range));
    Ok(Survey { legal, miscounted, outlook })
}

/// An accepted board on which the cells in `odd` hold neither mark.
pub struct OddBoard {
    pub board: Mask,
    pub odd: Mask,
    pub state: CellState,
}

/// Puts single boards to the whole model.
pub struct Prober<'a> {
    model: &'a Model,
    cells: &'a CellMap,
    /// These refuse most illegal boards, far more cheaply than the solver.
    on_cells_alone: Vec<&'a Constraint>,
    solver: Solver<'a>,
    rng: Rng,
}

impl<'a> Prober<'a> {
    pub fn new(model: &'a Model, cells: &'a CellMap) -> Self {
        let owners = cells.owners(model.variables.len());
        let only_cells = |c: &&Constraint| c.variables().iter().all(|&v| owners[v].is_some());
        let on_cells_alone = model.constraints.iter().filter(only_cells).collect();
        Self { model, cells, on_cells_alone, solver: Solver::new(model, STEPS), rng: Rng::new(1) }
    }

    fn best(
        &mut self,
        objective: &Polynomial,
        values: impl Iterator<Item = (usize, f64)>,
    ) -> Result<Option<f64>, TooHard> {
        let mut bounds = self.model.bounds();
        for (variable, value) in values {
            fix(&mut bounds[variable], value);
            if self.model.variables[variable].integer && value.fract() != 0.0 {
                return Ok(None);
            }
        }
        if !self.on_cells_alone.iter().all(|constraint| constraint.holds(|v| bounds[v].0)) {
            return Ok(None);
        }
        self.solver.extreme(objective, self.model.maximise, &bounds)
    }

    /// `count` of the cells in `among`.
    fn random(&mut self, among: Mask, count: usize) -> Mask {
        let mut cells: Vec<usize> = members(among).collect();
        self.rng.shuffle(&mut cells);
        set_of(cells.into_iter().take(count))
    }

    /// The boards in `known`, then random ones for as long as the steps last.
    pub fn sample(&mut self, goal: &Goal, known: &[Mask]) -> Survey {
        let (model, cells, all) = (self.model, self.cells, self.cells.all());
        let mut wrong: Vec<Mask> = known.into();
        wrong.extend(other_counts(goal).into_iter().map(|count| self.random(all, count)));
        let (mut boards, wrong): (Vec<Mask>, Vec<Mask>) =
            wrong.into_iter().partition(|board| board.count_ones() as usize == goal.firsts);
        let miscounted = wrong.into_iter().find(|&board| {
            matches!(self.best(&Polynomial::default(), cells.values(all, board)), Ok(Some(_)))
        });
        boards.extend(distinct((0..SAMPLE).map(|_| self.random(all, goal.firsts))));
        let legal = boards.into_iter().map_while(|board| {
            let value = self.best(&model.objective, cells.values(all, board)).ok()?;
            Some(Seen { board, boards: 1, score: goal.score(board), value: value.map(|v| (v, v)) })
        });
        Survey { legal: legal.collect(), miscounted, outlook: None }
    }

    /// Looks for an accepted board with odd cells. It is counts that forbid them, so every split
    /// of the cells into odd, first and second is tried, and each single cell as the odd one.
    pub fn odd_board(&mut self) -> Result<Option<OddBoard>, TooHard> {
        let (cells, all) = (self.cells, self.cells.all());
        for state in &cells.odd_states {
            let mut odd_sets: Vec<Mask> = members(all).map(|cell| 1 << cell).collect();
            for count in 2..=cells.variables.len() {
                odd_sets.extend([(); 3].map(|()| self.random(all, count)));
            }
            for odd in odd_sets {
                for firsts in 0..=(all ^ odd).count_ones() as usize {
                    let board = self.random(all ^ odd, firsts);
                    let own = members(odd).flat_map(|cell| cells.variables[cell].iter().zip(state));
                    let values = cells.values(all ^ odd, board).chain(own.map(|(&v, &x)| (v, x)));
                    if self.best(&Polynomial::default(), values)?.is_some() {
                        return Ok(Some(OddBoard { board, odd, state: state.clone() }));
                    }
                }
            }
        }
        // Fractions come in more sizes than were tried.
        let is_relaxed = cells.odd_states.iter().flatten().any(|value| value.fract() != 0.0);
        if is_relaxed { Err(TooHard) } else { Ok(None) }
    }
}
