//! The geometry of an N^D board: its cells, its lines and their families.

use std::fmt;

use num_bigint::BigUint;

use crate::base::Fault;

/// Listing more lines than this would not be quick.
const MOST_LINES: u64 = 5_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub side: usize,
    pub dimensions: u32,
}

/// In row-major order the cells of a line are evenly spaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    first: usize,
    step: usize,
    length: usize,
    /// How many coordinates change along it: 1 for a row, 2 for a diagonal of a plane.
    pub family: u32,
}

impl Line {
    /// In rising order.
    pub fn cells(self) -> impl Iterator<Item = usize> {
        (0..self.length).map(move |place| self.first + place * self.step)
    }

    /// `Some(true)` if crosses fill it, `Some(false)` if noughts do.
    pub fn owner(self, board: &[bool]) -> Option<bool> {
        let first = board[self.first];
        self.cells().all(|cell| board[cell] == first).then_some(first)
    }
}

impl Shape {
    /// Saturates, so a board too large to hold matches no real length.
    pub fn cells(self) -> usize {
        self.side.saturating_pow(self.dimensions)
    }

    /// Each coordinate is constant, rises or falls; all constant is no line, and each line is
    /// met from both ends.
    pub fn line_count(self) -> BigUint {
        if self.side == 1 {
            return 1u8.into();
        }
        let side = BigUint::from(self.side);
        ((&side + 2u8).pow(self.dimensions) - side.pow(self.dimensions)) / 2u8
    }

    /// The number of lines in each family, from family 1.
    pub fn family_sizes(self) -> Vec<BigUint> {
        let all = self.dimensions;
        let size = |moving: u32| {
            let axes = num_integer::binomial(BigUint::from(all), BigUint::from(moving));
            (axes * BigUint::from(self.side).pow(all - moving)) << (moving - 1)
        };
        if self.side == 1 { vec![1u8.into()] } else { (1..=all).map(size).collect() }
    }

    /// "18 plane diagonals".
    pub fn in_family(self, number: impl fmt::Display, family: u32) -> String {
        let number = number.to_string();
        let s = if number == "1" { "" } else { "s" };
        match (family, self.dimensions) {
            (1, _) => format!("{number} line{s} along an axis"),
            (2, 2) => format!("{number} diagonal{s}"),
            (2, _) => format!("{number} plane diagonal{s}"),
            (3, _) => format!("{number} space diagonal{s}"),
            _ => format!("{number} diagonal{s} across {family} dimensions"),
        }
    }

    pub fn lines(self) -> Result<Vec<Line>, Fault> {
        if self.line_count() > MOST_LINES.into() {
            return Err(fault!("the {self} board is beyond reach: it has too many lines to list"));
        }
        let length = self.side;
        if length == 1 {
            return Ok(vec![Line { first: 0, step: 0, length, family: 1 }]);
        }
        let mut lines = vec![Line { first: 0, step: 0, length, family: 0 }];
        for _ in 0..self.dimensions {
            let mut longer = Vec::new();
            for line in lines {
                let (first, step) = (line.first * length, line.step * length);
                longer.extend((0..length).map(|at| Line { first: first + at, step, ..line }));
                let family = line.family + 1;
                longer.push(Line { first, step: step + 1, length, family });
                // The first coordinate that moves always rises, so each line is made once.
                if step > 0 {
                    longer.push(Line { first: first + length - 1, step: step - 1, length, family });
                }
            }
            lines = longer;
        }
        lines.retain(|line| line.family > 0);
        lines.sort_by_key(|line| line.family);
        Ok(lines)
    }

    /// The completed lines of both players.
    pub fn score(self, board: &[bool]) -> Result<usize, Fault> {
        if self.side == 2 {
            return Ok(score_of_side_two(board.len(), crosses(board)));
        }
        Ok(self.lines()?.iter().filter(|line| line.owner(board).is_some()).count())
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.dimensions {
            2..=4 => f.write_str(&vec![self.side.to_string(); self.dimensions as usize].join("x")),
            _ => write!(f, "{}^{}", self.side, self.dimensions),
        }
    }
}

/// On a board of side 2 any two cells make a line, so only the counts matter.
pub fn score_of_side_two(cells: usize, crosses: usize) -> usize {
    let pairs = |marks: usize| marks * marks.saturating_sub(1) / 2;
    pairs(crosses) + pairs(cells - crosses)
}

pub fn crosses(board: &[bool]) -> usize {
    board.iter().filter(|&&cross| cross).count()
}

pub fn letter(cross: bool) -> char {
    if cross { 'X' } else { 'O' }
}

pub fn letters(board: &[bool]) -> String {
    board.iter().map(|&cross| letter(cross)).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// Walks from every cell in every direction.
    fn walked(shape: Shape) -> BTreeSet<Vec<usize>> {
        let (side, axes) = (shape.side as i64, shape.dimensions);
        let mut found = BTreeSet::new();
        for start in 0..shape.cells() as i64 {
            for direction in 0..3i64.pow(axes) {
                let cell_at = |place: i64| {
                    (0..axes).try_fold(0, |cell, axis| {
                        let step = direction / 3i64.pow(axis) % 3 - 1;
                        let at = start / side.pow(axis) % side + place * step;
                        (0..side).contains(&at).then_some(cell + (at * side.pow(axis)) as usize)
                    })
                };
                let cells: Option<BTreeSet<usize>> = (0..side).map(cell_at).collect();
                found.extend(cells.filter(|c| c.len() == shape.side).map(Vec::from_iter));
            }
        }
        found
    }

    #[test]
    fn lines_formula_and_families_agree_with_a_walk() {
        for (side, dimensions) in [(1, 3), (5, 1), (2, 4), (3, 2), (3, 3), (4, 3), (3, 4), (5, 3)] {
            let shape = Shape { side, dimensions };
            let lines = shape.lines().unwrap();
            let listed: BTreeSet<Vec<usize>> = lines.iter().map(|l| l.cells().collect()).collect();
            assert_eq!(listed, walked(shape), "{shape}");
            assert_eq!(shape.line_count(), lines.len().into());
            for (size, family) in shape.family_sizes().into_iter().zip(1..) {
                assert_eq!(size, lines.iter().filter(|l| l.family == family).count().into());
            }
        }
    }
}
