//! Finds the fewest or most completed lines by branch and bound over the cells.

use std::sync::{Mutex, PoisonError};

use super::shape::{Line, Shape, score_of_side_two};
use crate::oracle::target::Sense;

/// Up to this many cells the search always runs to its end.
pub const ALWAYS_SOLVED: usize = 27;
/// A larger board is answered only if this many steps prove the answer.
const STEPS: u64 = 4_000_000;

#[derive(Clone)]
pub struct Optimum {
    pub score: usize,
    pub board: Vec<bool>,
}

/// Recent answers are kept, since every reply to a question asks for the same one.
pub fn optimum(shape: Shape, crosses: usize, sense: Sense) -> Result<Optimum, String> {
    const KEPT: usize = 64;
    static RECENT: Mutex<Vec<(Shape, usize, Sense, Optimum)>> = Mutex::new(Vec::new());
    let recent = || RECENT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = recent().iter().find(|k| (k.0, k.1, k.2) == (shape, crosses, sense)) {
        return Ok(known.3.clone());
    }
    let found = prove(shape, crosses, sense)?;
    let mut kept = recent();
    kept.truncate(KEPT - 1);
    kept.insert(0, (shape, crosses, sense, found.clone()));
    Ok(found)
}

fn prove(shape: Shape, crosses: usize, sense: Sense) -> Result<Optimum, String> {
    let cells = shape.cells();
    if shape.side == 2 && shape.dimensions <= 15 {
        let board = (0..cells).map(|cell| cell < crosses).collect();
        return Ok(Optimum { score: score_of_side_two(cells, crosses), board });
    }
    let found = (cells <= 64).then(|| over_lines(&shape.lines().ok()?, cells, crosses, sense));
    found.flatten().ok_or_else(|| {
        format!(
            "the {shape} board with {crosses} crosses is beyond reach: an optimum is always \
             proved up to {ALWAYS_SOLVED} cells, and on larger boards only if a short search \
             settles it"
        )
    })
}

/// The optimum when only `lines` count; `None` if it is out of reach.
pub fn over_lines(lines: &[Line], cells: usize, crosses: usize, sense: Sense) -> Option<Optimum> {
    if lines.len() > 128 || cells > 64 {
        return None;
    }
    let mut through = vec![0u128; cells];
    for (index, line) in lines.iter().enumerate() {
        line.cells().for_each(|cell| through[cell] |= 1 << index);
    }
    let mut open = vec![0u128; cells + 1];
    for cell in (0..cells).rev() {
        open[cell] = open[cell + 1] | through[cell];
    }
    let steps = if cells <= ALWAYS_SOLVED { u64::MAX } else { STEPS };
    let mut search = Search { through, open, sense, steps, least: u32::MAX, board: 0 };
    search.place(0, crosses, 0, [0, 0])?;
    let least = search.least as usize;
    Some(Optimum {
        score: if sense == Sense::Min { least } else { lines.len() - least },
        board: (0..cells).map(|cell| search.board >> cell & 1 == 1).collect(),
    })
}

/// Minimises a cost that only grows as cells are filled: the completed lines, or for a maximum
/// the lines that hold both marks. Sets of lines are bit masks.
struct Search {
    through: Vec<u128>,
    /// The lines that have a cell at or after this one.
    open: Vec<u128>,
    sense: Sense,
    steps: u64,
    least: u32,
    board: u64,
}

impl Search {
    /// `held`: the lines with a nought, and those with a cross. `None` when the steps run out.
    fn place(&mut self, cell: usize, crosses: usize, board: u64, held: [u128; 2]) -> Option<()> {
        self.steps = self.steps.checked_sub(1)?;
        let [with_o, with_x] = held;
        let cost = match self.sense {
            Sense::Min => ((with_o ^ with_x) & !self.open[cell]).count_ones(),
            Sense::Max => (with_o & with_x).count_ones(),
        };
        let left = self.through.len() - cell;
        if cost >= self.least {
            return Some(());
        }
        if left == 0 {
            (self.least, self.board) = (cost, board);
            return Some(());
        }
        let lines = self.through[cell];
        // Spending the marks evenly reaches a board with few lines sooner.
        let first = self.sense == Sense::Max || 2 * crosses > left;
        for cross in [first, !first] {
            if cross && crosses > 0 {
                self.place(cell + 1, crosses - 1, board | 1 << cell, [with_o, with_x | lines])?;
            } else if !cross && crosses < left {
                self.place(cell + 1, crosses, board, [with_o | lines, with_x])?;
            }
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::shape::crosses;
    use super::*;

    #[test]
    fn agrees_with_scoring_every_board() {
        for (side, dimensions) in [(1, 2), (6, 1), (2, 3), (3, 2), (4, 2)] {
            let shape = Shape { side, dimensions };
            let (cells, lines) = (shape.cells(), shape.lines().unwrap());
            let mut range = vec![(usize::MAX, 0); cells + 1];
            for bits in 0..1u32 << cells {
                let board: Vec<bool> = (0..cells).map(|cell| bits >> cell & 1 == 1).collect();
                let score = lines.iter().filter(|line| line.owner(&board).is_some()).count();
                let (least, most) = &mut range[crosses(&board)];
                (*least, *most) = (score.min(*least), score.max(*most));
            }
            for (count, (least, most)) in range.into_iter().enumerate() {
                for (sense, score) in [(Sense::Min, least), (Sense::Max, most)] {
                    let found = optimum(shape, count, sense).unwrap();
                    assert_eq!(found.score, score, "{shape} {count} {sense:?}");
                    assert_eq!(shape.score(&found.board), Ok(score));
                    assert_eq!(crosses(&found.board), count);
                }
            }
        }
    }
}
