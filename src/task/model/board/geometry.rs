//! Works out which cell of the board each of a model's cells is.

use std::cmp::Reverse;

use super::cells::CellMap;
use crate::oracle::target::{Goal, Mask, members, set_of};
use crate::task::model::form::Model;

/// The most sets that may be no line at all, for the structure still to be recognised.
const MOST_STRAYS: usize = 4;
const STEPS: u32 = 5_000;

/// Puts the cells in the board's order: the one in which most of `scopes` lie on lines. The
/// numbers in their names are tried first, then the order they were made in, then any order.
pub fn arrange(model: &Model, mut cells: CellMap, scopes: &[Mask], goal: &Goal) -> CellMap {
    let as_made: Vec<usize> = (0..goal.cells).collect();
    let mut sorted = as_made.clone();
    sorted.sort_by_cached_key(|&cell| numbers_in(&model.variables[cells.variables[cell][0]].name));
    let mut as_named = as_made.clone();
    sorted.iter().enumerate().for_each(|(place, &cell)| as_named[cell] = place);

    let strays = |places: &[usize]| {
        let moved = scopes.iter().map(|&scope| set_of(members(scope).map(|cell| places[cell])));
        moved.filter(|&set| !on_a_line(set, &goal.lines)).count()
    };
    let plain = if strays(&as_named) <= strays(&as_made) { as_named } else { as_made };
    let mut search = Placer::new(scopes, goal);
    let found = (0..strays(&plain).min(MOST_STRAYS + 1)).find_map(|allowed| search.run(allowed));
    let places = found.unwrap_or(plain);
    for (own, place) in cells.variables.clone().into_iter().zip(places) {
        cells.variables[place] = own;
    }
    cells
}

pub fn on_a_line(set: Mask, lines: &[Mask]) -> bool {
    lines.iter().any(|line| line & set == set)
}

fn numbers_in(name: &str) -> Vec<u64> {
    name.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

/// For each cell, the sets that hold it.
fn through(sets: &[Mask], cells: usize) -> Vec<Vec<Mask>> {
    (0..cells).map(|cell| sets.iter().copied().filter(|s| s >> cell & 1 == 1).collect()).collect()
}

fn union(sets: &[Mask]) -> Mask {
    sets.iter().fold(0, |all, set| all | set)
}

/// Backtracking over the place of each of the model's cells.
struct Placer {
    scopes: Vec<Vec<Mask>>,
    lines: Vec<Vec<Mask>>,
    /// The model's cells, each as tightly bound to the earlier ones as can be.
    order: Vec<usize>,
    /// The board's cells, those on most lines first.
    busiest: Vec<usize>,
    places: Vec<usize>,
    steps: u32,
}

impl Placer {
    fn new(scopes: &[Mask], goal: &Goal) -> Self {
        let (scopes, lines) = (through(scopes, goal.cells), through(&goal.lines, goal.cells));
        let (mut order, mut placed) = (Vec::new(), 0);
        while let Some(next) = members(set_of(0..goal.cells) & !placed).max_by_key(|&cell| {
            let ties: u32 = scopes[cell].iter().map(|s| (s & placed).count_ones().pow(2)).sum();
            (ties, union(&scopes[cell]).count_ones())
        }) {
            order.push(next);
            placed |= 1 << next;
        }
        let mut busiest: Vec<usize> = (0..goal.cells).collect();
        busiest.sort_by_key(|&cell| Reverse(lines[cell].len()));
        Self { scopes, lines, order, busiest, places: vec![0; goal.cells], steps: 0 }
    }

    fn run(&mut self, strays: usize) -> Option<Vec<usize>> {
        self.steps = STEPS;
        self.extend(0, 0, &[], strays).then(|| self.places.clone())
    }

    fn extend(&mut self, placed: Mask, taken: Mask, strays: &[Mask], allowed: usize) -> bool {
        let Some(&cell) = self.order.get(placed.count_ones() as usize) else { return true };
        if self.steps == 0 {
            return false;
        }
        self.steps -= 1;
        let placed = placed | 1 << cell;
        let neighbours = union(&self.scopes[cell]).count_ones() as usize;
        let mut options = Vec::new();
        for &place in self.busiest.iter().filter(|&&place| taken >> place & 1 == 0) {
            self.places[cell] = place;
            let is_astray = |scope: &&Mask| {
                let image = set_of(members(*scope & placed).map(|cell| self.places[cell]));
                !strays.contains(scope) && !on_a_line(image, &self.lines[place])
            };
            let now: Vec<Mask> =
                self.scopes[cell].iter().filter(is_astray).chain(strays).copied().collect();
            let room = union(&self.lines[place]).count_ones() as usize;
            if now.len() <= allowed && neighbours <= room + 2 * allowed {
                options.push((now, room.abs_diff(neighbours), place));
            }
        }
        options.sort_by_key(|(strays, unlike, _)| (strays.len(), *unlike));
        options.into_iter().any(|(strays, _, place)| {
            self.places[cell] = place;
            self.extend(placed, taken | 1 << place, &strays, allowed)
        })
    }
}
