//! The problem that a model is meant to express.

/// One bit for each cell, set where the cell holds the first mark. Also a set of cells.
pub type Mask = u32;

/// The audit visits every board, which is quick up to this many cells.
pub const MOST_CELLS: usize = 27;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    Min,
    Max,
}

/// Give each cell one of two marks, so that the fewest or most lines hold a single mark.
pub struct Goal {
    /// At most [`MOST_CELLS`].
    pub cells: usize,
    /// The sets of cells that score.
    pub lines: Vec<Mask>,
    /// How many cells get the first mark.
    pub firsts: usize,
    /// The names of the first and the second mark.
    pub marks: [&'static str; 2],
    /// How many ways there are to turn, mirror or recolour a board and keep its score.
    pub symmetries: u64,
    pub sense: Sense,
    pub optimum: usize,
    /// A board that reaches the optimum.
    pub best: Mask,
}

impl Goal {
    pub fn score(&self, board: Mask) -> usize {
        self.lines.iter().filter(|&&line| board & line == line || board & line == 0).count()
    }

    pub fn line_length(&self) -> u32 {
        self.lines.iter().map(|line| line.count_ones()).max().unwrap_or(0)
    }

    /// "14 X and 13 O".
    pub fn counts(&self, firsts: usize) -> String {
        format!("{firsts} {} and {} {}", self.marks[0], self.cells - firsts, self.marks[1])
    }
}

/// A goal, with the words and drawings that explain a defect to a person.
pub trait Target {
    fn goal(&self) -> &Goal;

    /// Whether a variable's name says that it stands for the first mark, or for the second.
    fn is_first_mark(&self, variable: &str) -> Option<bool>;

    /// Sets of cells by their coordinates; lines also by their kind.
    fn describe(&self, sets: &[Mask]) -> String;

    /// The board with its completed lines. The cells in `odd` hold neither mark.
    fn draw(&self, board: Mask, odd: Mask) -> String;
}

/// The cells of a set, in rising order.
pub fn members(set: Mask) -> impl Iterator<Item = usize> + Clone {
    let rests = std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

pub fn set_of(cells: impl IntoIterator<Item = usize>) -> Mask {
    cells.into_iter().fold(0, |set, cell| set | 1 << cell)
}

/// Every way to fill `scope`, in the order of [`place_in`].
pub fn fillings(scope: Mask) -> impl Iterator<Item = Mask> {
    std::iter::successors(Some(0), move |&last: &Mask| {
        (last != scope).then(|| last.wrapping_sub(scope) & scope)
    })
}

/// Which of the [`fillings`] of `scope` a board has.
pub fn place_in(scope: Mask, board: Mask) -> usize {
    members(scope).enumerate().map(|(bit, cell)| (board as usize >> cell & 1) << bit).sum()
}
