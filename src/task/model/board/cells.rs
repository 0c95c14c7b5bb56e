//! Finds the variables that stand for cells, and the values that mean each mark.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::oracle::target::{Mask, Target, members, set_of};
use crate::task::model::form::{Constraint, Ends, Model, close, distinct};

/// A constraint on more variables than this says nothing about which of them belong together.
pub const NARROW: usize = 12;
const MOST_FAMILIES: usize = 16;
const MOST_PER_CELL: usize = 5;

/// A value for each variable of a cell.
pub type CellState = Vec<f64>;

#[derive(Clone, Debug)]
pub struct CellMap {
    /// For each cell its variables, such as `x` and `o`, in the same order throughout.
    pub variables: Vec<Vec<usize>>,
    /// The second mark and the first, so that a board's bit is the index.
    pub states: [CellState; 2],
    /// What else a cell's own constraints allow: empty, both marks, or half of each.
    pub odd_states: Vec<CellState>,
    /// Only the counts suggest that the variables mean the second mark.
    pub inverted: bool,
}

impl CellMap {
    /// Every set of variables that might be the cells. `solution` may be empty.
    pub fn candidates(model: &Model, target: &dyn Target, solution: &[f64]) -> Vec<Self> {
        let narrow: Vec<(&Constraint, Vec<usize>)> = (model.constraints.iter())
            .map(|constraint| (constraint, constraint.variables()))
            .filter(|(_, variables)| (2..=NARROW).contains(&variables.len()))
            .collect();
        let families = families(model, &narrow, target.goal().cells).into_iter();
        let grouped = families.map(|family| with_companions(model, &narrow, &family));
        let found =
            grouped.filter_map(|groups| Self::with_states(model, &narrow, groups, solution));
        found.map(|cells| cells.oriented(model, target, solution)).collect()
    }

    fn with_states(
        model: &Model,
        narrow: &[(&Constraint, Vec<usize>)],
        variables: Vec<Vec<usize>>,
        solution: &[f64],
    ) -> Option<Self> {
        let mut states: Vec<CellState> = vec![Vec::new()];
        for slot in 0..variables.first()?.len() {
            let column = variables.iter().map(|cell| &model.variables[cell[slot]]);
            let low = column.clone().map(|v| v.low).fold(f64::MAX, f64::min).ceil().max(-3.0);
            let high = column.map(|v| v.high).fold(f64::MIN, f64::max).floor().min(3.0);
            let values = (low as i32..=high as i32).map(f64::from);
            states =
                values.flat_map(|v| states.iter().map(move |s| [s, &[v][..]].concat())).collect();
        }
        let own: Vec<Vec<&Constraint>> = (variables.iter())
            .map(|cell| {
                let inside =
                    narrow.iter().filter(|(_, used)| used.iter().all(|v| cell.contains(v)));
                inside.map(|&(constraint, _)| constraint).collect()
            })
            .collect();
        states.retain(|state| {
            variables.iter().zip(&own).any(|(cell, constraints)| {
                let value = |v| cell.iter().position(|&own| own == v).map_or(0.0, |at| state[at]);
                constraints.iter().all(|constraint| constraint.holds(value))
            })
        });
        let binary = states.iter().flatten().all(|&value| value == 0.0 || value == 1.0);
        let may_be_empty = binary && states.len() > 2;
        states.sort_by_cached_key(|state| {
            let size: f64 = state.iter().map(|value| value.abs()).sum();
            let used = holding(&variables, state, solution).count_ones();
            (may_be_empty && size == 0.0, Reverse(used), size as u32, state[0] < 0.0)
        });
        let mut odd_states = states.split_off(states.len().min(2));
        odd_states.truncate(6);
        let mut states: [CellState; 2] = states.try_into().ok()?;
        if states[0] > states[1] {
            states.reverse();
        }
        if variables.iter().any(|cell| cell.iter().all(|&v| !model.variables[v].integer)) {
            odd_states.push(states[0].iter().zip(&states[1]).map(|(a, b)| (a + b) / 2.0).collect());
        }
        Some(Self { variables, states, odd_states, inverted: false })
    }

    /// Names say which state is which mark. Failing that, the reading that fits the counts is taken.
    fn oriented(mut self, model: &Model, target: &dyn Target, solution: &[f64]) -> Self {
        let by_name = self.variables[0].iter().enumerate().find_map(|(slot, &variable)| {
            let is_first = target.is_first_mark(&model.variables[variable].name)?;
            let (second, first) = (self.states[0][slot], self.states[1][slot]);
            (first + second == 1.0).then_some(is_first != (first == 1.0))
        });
        let goal = target.goal();
        let firsts = self.board_of(solution).map(|board| board.count_ones() as usize);
        let by_count = firsts.is_some_and(|n| n != goal.firsts && n == goal.cells - goal.firsts);
        if by_name.unwrap_or(by_count) {
            self.states.reverse();
        }
        let plain = self.states == [[1.0], [0.0]];
        Self { inverted: plain && by_name.is_none(), ..self }
    }

    /// The board in a solver's solution, if every cell holds a mark.
    pub fn board_of(&self, solution: &[f64]) -> Option<Mask> {
        let [seconds, firsts] =
            self.states.each_ref().map(|s| holding(&self.variables, s, solution));
        ((seconds | firsts).count_ones() as usize == self.variables.len()).then_some(firsts)
    }

    /// For each of the model's variables, the cell that it belongs to.
    pub fn owners(&self, variables: usize) -> Vec<Option<usize>> {
        owners(&self.variables, variables)
    }

    /// The variables of the cells in `scope`, with their values on `board`.
    pub fn values(&self, scope: Mask, board: Mask) -> impl Iterator<Item = (usize, f64)> {
        members(scope).flat_map(move |cell| {
            let state = &self.states[board as usize >> cell & 1];
            self.variables[cell].iter().copied().zip(state.iter().copied())
        })
    }

    pub fn all(&self) -> Mask {
        set_of(0..self.variables.len())
    }
}

/// Narrows a variable's bounds to one value; they cross if it lies outside them.
pub fn fix(bounds: &mut Ends, value: f64) {
    *bounds = (bounds.0.max(value), bounds.1.min(value));
}

fn holding(cells: &[Vec<usize>], state: &CellState, solution: &[f64]) -> Mask {
    let has = |(&variable, &value)| solution.get(variable).is_some_and(|&v: &f64| close(v, value));
    set_of((0..cells.len()).filter(|&cell| cells[cell].iter().zip(state).all(has)))
}

fn owners(cells: &[Vec<usize>], variables: usize) -> Vec<Option<usize>> {
    let mut owners = vec![None; variables];
    for (cell, own) in cells.iter().enumerate() {
        own.iter().for_each(|&variable| owners[variable] = Some(cell));
    }
    owners
}

/// Sets of one variable for each cell: those counted together, named alike, or most connected.
fn families(model: &Model, narrow: &[(&Constraint, Vec<usize>)], size: usize) -> Vec<Vec<usize>> {
    let mut pools: Vec<Vec<usize>> = Vec::new();
    for operand in model.constraints.iter().filter_map(Constraint::as_linear) {
        let terms = operand.0.iter().filter_map(|(c, vs)| Some((c.to_bits(), *vs.first()?)));
        pools.extend(grouped(terms).into_iter().filter(|pool| pool.len() == size));
    }
    // An assignment model has a row of that size for every cell, and they must not crowd out the rest.
    pools.truncate(MOST_FAMILIES / 4);
    let stem = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    pools.extend(grouped(model.variables.iter().map(|v| stem(&v.name)).zip(0..)));

    let mut neighbours = vec![BTreeSet::<usize>::new(); model.variables.len()];
    let products = model.operands().flat_map(|operand| &operand.0).map(|(_, variables)| variables);
    let together = narrow.iter().map(|(_, variables)| variables).chain(products);
    for variables in together.filter(|variables| variables.len() <= NARROW) {
        variables.iter().for_each(|&variable| neighbours[variable].extend(variables));
    }
    let mut busiest: Vec<usize> = (0..model.variables.len()).collect();
    busiest.sort_by_key(|&variable| Reverse(neighbours[variable].len()));
    pools.extend((1..=3).filter_map(|each| Some(distinct(busiest.get(..each * size)?.to_vec()))));
    // Scripts mostly make the cells first.
    pools.extend((1..=2).map(|each| (0..model.variables.len().min(each * size)).collect()));

    let mut families: Vec<Vec<usize>> = Vec::new();
    for pool in pools.iter().filter(|pool| [size, 2 * size, 3 * size].contains(&pool.len())) {
        let interleaved = pool.iter().copied().step_by(pool.len() / size).collect();
        for family in [pool[..size].to_vec(), interleaved] {
            if !families.contains(&family) && families.len() < MOST_FAMILIES {
                families.push(family);
            }
        }
    }
    families
}

fn grouped<K: Ord>(items: impl Iterator<Item = (K, usize)>) -> Vec<Vec<usize>> {
    let mut groups: BTreeMap<K, Vec<usize>> = BTreeMap::new();
    items.for_each(|(key, item)| groups.entry(key).or_default().push(item));
    groups.into_values().collect()
}

/// Adds the variables that are tied to one cell and to no other, if every cell has as many.
fn with_companions(
    model: &Model,
    narrow: &[(&Constraint, Vec<usize>)],
    family: &[usize],
) -> Vec<Vec<usize>> {
    let mut cells: Vec<Vec<usize>> = family.iter().map(|&variable| vec![variable]).collect();
    let linear = model
        .objective
        .0
        .iter()
        .filter(|(_, variables)| variables.len() == 1 && model.objective.is_linear());
    let scored = distinct(linear.map(|(_, variables)| variables[0]));
    loop {
        let owner = owners(&cells, model.variables.len());
        let mut ties: BTreeMap<usize, Mask> = BTreeMap::new();
        for (_, variables) in narrow {
            let touched = set_of(variables.iter().filter_map(|&variable| owner[variable]));
            if touched.count_ones() == 1 && variables.len() <= MOST_PER_CELL {
                for &free in variables.iter().filter(|&&v| owner[v].is_none()) {
                    *ties.entry(free).or_default() |= touched;
                }
            }
        }
        let mut grown = cells.clone();
        for (variable, tied) in ties {
            if tied.count_ones() == 1 && scored.binary_search(&variable).is_err() {
                grown[tied.trailing_zeros() as usize].push(variable);
            }
        }
        let each = grown[0].len();
        if each == cells[0].len() || each > MOST_PER_CELL || grown.iter().any(|c| c.len() != each) {
            return cells;
        }
        cells = grown;
    }
}
