//! One puzzle: a frame, the moves made in it, and the rule that applies them.

pub const SIDE: usize = 5;
pub const CELLS: usize = SIDE * SIDE;
pub const MOVES: [char; 4] = ['A', 'B', 'L', 'R'];

/// The cell that a move takes the gap to; `None` off the frame or for an unknown letter.
pub fn step(gap: usize, letter: char) -> Option<usize> {
    let (row, column) = (gap / SIDE, gap % SIDE);
    match letter {
        'A' if row > 0 => Some(gap - SIDE),
        'B' if row < SIDE - 1 => Some(gap + SIDE),
        'L' if column > 0 => Some(gap - 1),
        'R' if column < SIDE - 1 => Some(gap + 1),
        _ => None,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    /// In reading order, with a space at `gap`.
    pub cells: [char; CELLS],
    pub gap: usize,
}

impl Frame {
    /// The first 24 of `letters` in reading order, around a gap.
    pub fn filled(gap: usize, letters: impl IntoIterator<Item = char>) -> Self {
        let mut cells = [' '; CELLS];
        for (cell, letter) in (0..CELLS).filter(|&cell| cell != gap).zip(letters) {
            cells[cell] = letter;
        }
        Self { cells, gap }
    }

    pub fn alphabetical(gap: usize) -> Self {
        Self::filled(gap, 'A'..='X')
    }

    /// With the last unused letter in place of a Z.
    pub fn without_z(self) -> Self {
        let spare = ('A'..='Y').rfind(|letter| !self.cells.contains(letter)).unwrap_or('Y');
        Self { cells: self.cells.map(|tile| if tile == 'Z' { spare } else { tile }), ..self }
    }

    /// `None` if any move is illegal.
    pub fn after(mut self, moves: impl IntoIterator<Item = char>) -> Option<Self> {
        for letter in moves {
            let next = step(self.gap, letter)?;
            self.cells.swap(self.gap, next);
            self.gap = next;
        }
        Some(self)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    pub frame: Frame,
    /// The text before the closing 0, line breaks included: programs go wrong on those too.
    pub sequence: String,
}

impl Puzzle {
    pub fn moves(&self) -> impl Iterator<Item = char> {
        self.sequence.chars().filter(|letter| !letter.is_whitespace())
    }
}
