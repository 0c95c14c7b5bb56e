//! A valid solution of any solvable board, found as a person would: a row or a column at a time.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

use super::board::{Board, Metric, Tray};

/// Solutions grow faster than the board: at this size one has about 300,000 moves.
pub const MOST_CELLS: usize = 2500;

/// The gap's cells along a solution. `board` has at least two rows and two columns.
pub fn path(board: &Board, metric: Metric) -> Option<Vec<usize>> {
    let Tray { rows, columns } = board.shape;
    let locked = vec![false; board.shape.cells()];
    let mut builder = Construction { board: board.clone(), locked, trail: vec![board.gap] };
    let (mut top, mut left) = (0, 0);
    while rows - top > 2 || columns - left > 2 {
        let corner = top * columns + left;
        if rows - top >= columns - left {
            builder.finish_line(corner, columns - left, 1, columns)?;
            top += 1;
        } else {
            builder.finish_line(corner, rows - top, columns, 1)?;
            left += 1;
        }
    }
    let corner = top * columns + left;
    let window = [corner, corner + 1, corner + columns, corner + columns + 1];
    builder.arrange(&window, 3)?;
    Some(tidied(board.shape, &builder.trail, metric))
}

/// Drops moves that are undone at once and, if slides count as one, joins those along one line.
fn tidied(shape: Tray, trail: &[usize], metric: Metric) -> Vec<usize> {
    let mut kept: Vec<usize> = Vec::new();
    for &cell in trail {
        match kept[..] {
            [.., before, _] if before == cell => _ = kept.pop(),
            [.., before, ref mut last]
                if metric == Metric::Multi && shape.direction(before, cell).is_some() =>
            {
                *last = cell;
            }
            _ => kept.push(cell),
        }
    }
    kept.split_off(1)
}

struct Construction {
    board: Board,
    /// Cells whose tiles must not move.
    locked: Vec<bool>,
    /// Every cell that the gap has been in.
    trail: Vec<usize>,
}

impl Construction {
    /// Solves `length` cells from `first`, `along` apart. Two more lines, `across` apart, are free.
    fn finish_line(
        &mut self,
        first: usize,
        length: usize,
        along: usize,
        across: usize,
    ) -> Option<()> {
        for home in (0..length - 2).map(|place| first + place * along) {
            let cell = self.bring(home + 1, &[home])?;
            self.locked[cell] = true;
        }
        // The last two cannot go in one at a time, so they are gathered in a window of six cells.
        let (near, far) = (first + (length - 2) * along, first + (length - 1) * along);
        let window = [near, far, near + across, far + across, near + 2 * across, far + 2 * across];
        self.bring(near + 1, &[far])?;
        self.locked[far] = true;
        let second = self.bring(far + 1, &window)?;
        self.locked[second] = true;
        self.move_gap(&window)?;
        self.locked[second] = false;
        self.arrange(&window, 2)?;
        self.locked[near] = true;
        Some(())
    }

    /// A shortest way through unlocked cells to any of `targets`.
    fn route(&self, from: usize, targets: &[usize]) -> Option<Vec<usize>> {
        let free = |&cell: &usize| {
            self.board.shape.moves(cell, Metric::Single).filter(|&c| !self.locked[c])
        };
        breadth_first(from, free, |cell| targets.contains(cell))
    }

    fn slide(&mut self, cell: usize) {
        self.board.slide(cell);
        self.trail.push(cell);
    }

    fn move_gap(&mut self, targets: &[usize]) -> Option<()> {
        self.route(self.board.gap, targets)?.into_iter().for_each(|cell| self.slide(cell));
        Some(())
    }

    /// Walks a tile to any of `targets`, and gives the cell that it stops in.
    fn bring(&mut self, tile: usize, targets: &[usize]) -> Option<usize> {
        let mut cell = self.board.cell_of(tile)?;
        for next in self.route(cell, targets)? {
            self.locked[cell] = true;
            self.move_gap(&[next])?;
            self.locked[cell] = false;
            self.slide(cell);
            cell = next;
        }
        Some(cell)
    }

    /// Fills the first `homes` cells of a window that holds their tiles and the gap, by search inside it.
    fn arrange(&mut self, window: &[usize], homes: usize) -> Option<()> {
        let (shape, homes) = (self.board.shape, &window[..homes]);
        let cells: Option<Vec<usize>> =
            homes.iter().map(|home| self.board.cell_of(home + 1)).collect();
        let moves = |(gap, cells): &(usize, Vec<usize>)| {
            let inside = shape.moves(*gap, Metric::Single).filter(|next| window.contains(next));
            let after =
                |next| cells.iter().map(|&cell| if cell == next { *gap } else { cell }).collect();
            inside.map(|next| (next, after(next))).collect::<Vec<_>>()
        };
        for (gap, _) in breadth_first((self.board.gap, cells?), moves, |state| state.1 == homes)? {
            self.slide(gap);
        }
        Some(())
    }
}

/// The states after `start` on a shortest way to one that is `wanted`.
fn breadth_first<State: Clone + Eq + Hash, Next: IntoIterator<Item = State>>(
    start: State,
    next: impl Fn(&State) -> Next,
    wanted: impl Fn(&State) -> bool,
) -> Option<Vec<State>> {
    let mut parents = HashMap::from([(start.clone(), None)]);
    let mut queue = VecDeque::from([start]);
    while let Some(mut state) = queue.pop_front() {
        if wanted(&state) {
            let mut way = Vec::new();
            while let Some(parent) = parents.remove(&state).flatten() {
                way.push(std::mem::replace(&mut state, parent));
            }
            way.reverse();
            return Some(way);
        }
        for child in next(&state) {
            parents.entry(child.clone()).or_insert_with(|| {
                queue.push_back(child);
                Some(state.clone())
            });
        }
    }
    None
}
