//! IDA* for any board and either metric, without tables: Manhattan distance and linear conflicts.

use super::board::{Board, Direction, Metric};

/// Nothing longer can be proven in practice, and the search recurses once a move.
const LONGEST: usize = 500;

pub struct PlainSearch {
    board: Board,
    metric: Metric,
    /// Each cell's row and column.
    places: Vec<[usize; 2]>,
    /// Scratch space for `conflicts`.
    tails: Vec<usize>,
    /// The cells that the gap visits, last first; filled in on the way back from the goal.
    path: Vec<usize>,
    pub nodes: u64,
    budget: u64,
}

/// The fewest vertical, and horizontal, steps of single tiles that any solution has.
type Steps = [usize; 2];

impl PlainSearch {
    /// `board` must be solvable, with at least two rows and two columns.
    pub fn new(board: &Board, metric: Metric, budget: u64) -> Self {
        let places = (0..board.shape.cells()).map(|cell| board.shape.place(cell)).collect();
        let (tails, path) = (Vec::new(), Vec::new());
        Self { board: board.clone(), metric, places, tails, path, nodes: 0, budget }
    }

    /// The gap's cells along a shortest solution; or, out of budget, a length that none is below.
    pub fn run(&mut self) -> Result<Vec<usize>, usize> {
        let mut steps = self.board.manhattan();
        for (axis, lines) in
            [self.board.shape.rows, self.board.shape.columns].into_iter().enumerate()
        {
            steps[axis] += (0..lines).map(|line| self.conflicts(axis, line)).sum::<usize>();
        }
        let mut bound = self.estimate(steps);
        while bound <= LONGEST {
            if self.descend(steps, bound, None) {
                return Ok(self.path.iter().rev().copied().collect());
            } else if self.nodes > self.budget {
                break;
            }
            // Counting single tiles, the estimate has the parity of the true distance.
            bound += if self.metric == Metric::Single { 2 } else { 1 };
        }
        Err(bound)
    }

    fn estimate(&self, [vertical, horizontal]: Steps) -> usize {
        if self.metric == Metric::Single {
            return vertical + horizontal;
        }
        // A slide moves at most all but one of a line's cells, and slides alternate between the axes.
        let vertical = vertical.div_ceil(self.board.shape.rows - 1);
        let horizontal = horizontal.div_ceil(self.board.shape.columns - 1);
        (vertical + horizontal).max((2 * vertical.max(horizontal)).saturating_sub(1))
    }

    /// Of the tiles that are in their home row (axis 0) or column (axis 1), all but a longest
    /// ascending run must step out of it and back (Hansson, Mayer and Yung, 1992).
    fn conflicts(&mut self, axis: usize, line: usize) -> usize {
        let (rows, columns) = (self.board.shape.rows, self.board.shape.columns);
        let (first, stride, length) =
            if axis == 0 { (line * columns, 1, columns) } else { (line, columns, rows) };
        let mut extra = 0;
        self.tails.clear();
        for along in 0..length {
            let tile = self.board.tiles[first + along * stride];
            if tile != 0 && self.places[tile - 1][axis] == line {
                match self.tails.iter_mut().find(|tail| **tail > tile) {
                    Some(tail) => (*tail, extra) = (tile, extra + 2),
                    None => self.tails.push(tile),
                }
            }
        }
        extra
    }

    fn swap(&mut self, cell: usize) {
        self.board.tiles.swap(self.board.gap, cell);
        self.board.gap = cell;
    }

    /// Moves the tile in `cell`, which is next to the gap along `axis`, and updates its `steps`.
    fn shift(&mut self, cell: usize, axis: usize, steps: &mut usize) {
        let home = self.places[self.board.tiles[cell] - 1][axis];
        let (from, to) = (self.places[cell][axis], self.places[self.board.gap][axis]);
        let crosses_home = home == from || home == to;
        *steps -= from.abs_diff(home) + if crosses_home { self.conflicts(axis, home) } else { 0 };
        self.swap(cell);
        *steps += to.abs_diff(home) + if crosses_home { self.conflicts(axis, home) } else { 0 };
    }

    fn descend(&mut self, steps: Steps, left: usize, last: Option<Direction>) -> bool {
        if steps == [0, 0] {
            return true;
        }
        let (shape, gap) = (self.board.shape, self.board.gap);
        for direction in Direction::ALL {
            let repeats = self.metric == Metric::Multi && last == Some(direction);
            if repeats || last == Some(direction.opposite()) {
                continue;
            }
            let axis = usize::from(!direction.is_vertical());
            let mut steps = steps;
            for cell in shape.ray(gap, direction, self.metric) {
                self.nodes += 1;
                if self.nodes > self.budget {
                    return false;
                }
                self.shift(cell, axis, &mut steps[axis]);
                if self.estimate(steps) < left && self.descend(steps, left - 1, Some(direction)) {
                    self.path.push(cell);
                    return true;
                } else if self.nodes > self.budget {
                    return false;
                }
            }
            self.board.slide(gap);
        }
        false
    }
}
