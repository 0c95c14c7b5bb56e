//! Boards of any size, their moves, and the parity test.

use std::fmt;

use crate::base::Fault;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tray {
    pub rows: usize,
    pub columns: usize,
}

/// How moves are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    Single,
    /// A slide of several tiles in one row or column is one move.
    Multi,
}

named! {
    pub enum Direction {
        Up = "up",
        Left = "left",
        Right = "right",
        Down = "down",
    }
}

impl Direction {
    pub fn opposite(self) -> Self {
        Self::ALL[3 - self as usize]
    }

    pub fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }

    pub fn letter(self) -> char {
        ['U', 'L', 'R', 'D'][self as usize]
    }
}

impl Tray {
    pub const fn new(rows: usize, columns: usize) -> Self {
        Self { rows, columns }
    }

    pub fn cells(self) -> usize {
        self.rows * self.columns
    }

    /// One row or one column, where tiles cannot pass each other.
    pub fn is_line(self) -> bool {
        self.rows == 1 || self.columns == 1
    }

    /// A cell's row and column.
    pub fn place(self, cell: usize) -> [usize; 2] {
        [cell / self.columns, cell % self.columns]
    }

    pub fn step(self, cell: usize, direction: Direction) -> Option<usize> {
        let [row, column] = self.place(cell);
        match direction {
            Direction::Up => (row > 0).then(|| cell - self.columns),
            Direction::Left => (column > 0).then(|| cell - 1),
            Direction::Right => (column + 1 < self.columns).then(|| cell + 1),
            Direction::Down => (row + 1 < self.rows).then(|| cell + self.columns),
        }
    }

    /// The cells that one move in a direction can take the gap to, nearest first.
    pub fn ray(
        self,
        gap: usize,
        direction: Direction,
        metric: Metric,
    ) -> impl Iterator<Item = usize> {
        let cells =
            std::iter::successors(self.step(gap, direction), move |&c| self.step(c, direction));
        cells.take(if metric == Metric::Multi { usize::MAX } else { 1 })
    }

    /// Every cell that one move can take the gap to.
    pub fn moves(self, gap: usize, metric: Metric) -> impl Iterator<Item = usize> {
        Direction::ALL.into_iter().flat_map(move |direction| self.ray(gap, direction, metric))
    }

    /// The way from one cell to another, if they share a row or a column.
    pub fn direction(self, from: usize, to: usize) -> Option<Direction> {
        let ([row, column], [to_row, to_column]) = (self.place(from), self.place(to));
        match (row == to_row, column == to_column) {
            (true, false) => Some(if to < from { Direction::Left } else { Direction::Right }),
            (false, true) => Some(if to < from { Direction::Up } else { Direction::Down }),
            _ => None,
        }
    }
}

impl fmt::Display for Tray {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.columns)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    pub shape: Tray,
    /// In reading order, with 0 at `gap`. Tile `t` belongs in cell `t - 1`.
    pub tiles: Vec<usize>,
    pub gap: usize,
}

impl Board {
    pub fn new(shape: Tray, tiles: Vec<usize>) -> Result<Self, Fault> {
        let cells = shape.cells();
        let rule = format!("give each of 0 to {} once, with 0 for the gap", cells - 1);
        if tiles.len() != cells {
            return Err(fault!("a {shape} board has {cells} cells, not {}; {rule}", tiles.len()));
        }
        let mut places = vec![None; cells];
        for (cell, &tile) in tiles.iter().enumerate() {
            match places.get_mut(tile).map(|place| place.replace(cell)) {
                None => return Err(fault!("a {shape} board has no tile {tile}; {rule}")),
                Some(Some(_)) => return Err(fault!("{tile} appears twice; {rule}")),
                Some(None) => {}
            }
        }
        Ok(Self { shape, gap: places[0].unwrap_or(0), tiles })
    }

    pub fn goal(shape: Tray) -> Self {
        Self { shape, tiles: (1..shape.cells()).chain([0]).collect(), gap: shape.cells() - 1 }
    }

    pub fn is_goal(&self) -> bool {
        *self == Self::goal(self.shape)
    }

    pub fn cell_of(&self, tile: usize) -> Option<usize> {
        self.tiles.iter().position(|&other| other == tile)
    }

    /// Takes the gap to a cell in its row or column, shifting the tiles between.
    pub fn slide(&mut self, cell: usize) {
        while let Some(next) =
            self.shape.direction(self.gap, cell).and_then(|way| self.shape.step(self.gap, way))
        {
            self.tiles.swap(self.gap, next);
            self.gap = next;
        }
    }

    /// Plays a path of the gap, and gives the tile pushed in each move.
    pub fn play(&mut self, path: &[usize]) -> Vec<usize> {
        let push = |&cell: &usize| {
            let tile = self.tiles[cell];
            self.slide(cell);
            tile
        };
        path.iter().map(push).collect()
    }

    /// The tiles in reading order, without the gap.
    pub fn reading(&self) -> impl Iterator<Item = usize> {
        self.tiles.iter().copied().filter(|&tile| tile != 0)
    }

    /// For each tile in reading order, how many smaller ones follow it.
    pub fn inversions_by_tile(&self) -> impl Iterator<Item = usize> {
        // A Fenwick tree of the tiles read so far keeps large boards quick.
        let mut read = vec![0; self.tiles.len()];
        self.reading().map(move |tile| {
            let (mut smaller, mut below, mut above) = (tile - 1, tile, tile);
            while below > 0 {
                smaller -= read[below];
                below &= below - 1;
            }
            while above < read.len() {
                read[above] += 1;
                above += 1 << above.trailing_zeros();
            }
            smaller
        })
    }

    pub fn inversions(&self) -> u64 {
        self.inversions_by_tile().map(|count| count as u64).sum()
    }

    /// How many rows the gap is above the bottom one.
    pub fn gap_height(&self) -> usize {
        self.shape.rows - 1 - self.gap / self.shape.columns
    }

    /// Johnson and Story (1879): with two rows and two columns or more, parity is the only obstacle.
    pub fn is_solvable(&self) -> bool {
        if self.shape.is_line() {
            return self.reading().is_sorted();
        }
        let jumped = (self.shape.columns - 1) * self.gap_height();
        (self.inversions() + jumped as u64).is_multiple_of(2)
    }

    /// The rows, and the columns, between the tiles and their homes, summed.
    pub fn manhattan(&self) -> [usize; 2] {
        [0, 1].map(|axis| {
            let tiles = self.tiles.iter().enumerate().filter(|&(_, &tile)| tile != 0);
            let line = |cell| self.shape.place(cell)[axis];
            tiles.map(|(cell, &tile)| line(cell).abs_diff(line(tile - 1))).sum()
        })
    }

    /// A line for each row, with `_` for the gap.
    pub fn drawing(&self) -> String {
        let width = (self.tiles.len() - 1).to_string().len();
        let cell = |&tile: &usize| match tile {
            0 => format!("{:>width$}", "_"),
            _ => format!("{tile:>width$}"),
        };
        let row = |row: &[usize]| joined(row.iter().map(cell));
        self.tiles.chunks(self.shape.columns).map(row).collect::<Vec<_>>().join("\n")
    }
}

/// With a space between each two.
pub fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}
