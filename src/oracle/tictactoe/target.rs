//! Tells the audit what an optimisation model of a board has to express.

use std::sync::LazyLock;

use regex::Regex;

use super::draw;
use super::search::optimum;
use super::shape::{Line, Shape, letter};
use crate::base::Fault;
use crate::base::text::pattern;
use crate::oracle::target::{Goal, MOST_CELLS, Mask, Sense, Target, members, set_of};

/// The words of a name in camel case, snake case or brackets.
static WORD: LazyLock<Regex> = LazyLock::new(|| pattern("[A-Z]?[a-z]+|[A-Z]+"));

pub struct Grid {
    shape: Shape,
    lines: Vec<Line>,
    goal: Goal,
}

impl Grid {
    pub fn new(shape: Shape, crosses: usize, sense: Sense) -> Result<Self, Fault> {
        let cells = shape.cells();
        if cells > MOST_CELLS || shape.side < 3 || shape.dimensions < 2 {
            return Err(fault!(
                "models are audited on the 3x3, 4x4, 5x5 and 3x3x3 boards, not on {shape}"
            ));
        }
        let (lines, best) = (shape.lines()?, optimum(shape, crosses, sense)?);
        // Axes are permuted and flipped, and pairs of opposite layers are too. The marks swap.
        let signed_orders = |things: u64| (1..=things).map(|thing| 2 * thing).product::<u64>();
        let goal = Goal {
            cells,
            lines: lines.iter().map(|line| set_of(line.cells())).collect(),
            firsts: crosses,
            marks: ["X", "O"],
            symmetries: signed_orders(shape.dimensions.into())
                * signed_orders(shape.side as u64 / 2),
            sense,
            optimum: best.score,
            best: set_of((0..cells).filter(|&cell| best.board[cell])),
        };
        Ok(Self { shape, lines, goal })
    }
}

impl Target for Grid {
    fn goal(&self) -> &Goal {
        &self.goal
    }

    /// A lone `x` says nothing: it is everybody's name for a variable.
    fn is_first_mark(&self, variable: &str) -> Option<bool> {
        let words: Vec<String> =
            WORD.find_iter(variable).map(|w| w.as_str().to_lowercase()).collect();
        let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
        let is_x = has(&["cross", "crosses", "isx", "xs"]) || has(&["x"]) && has(&["is", "has"]);
        let is_o = has(&["o", "os", "iso", "nought", "noughts", "naught", "circle"]);
        (is_x != is_o).then_some(is_x)
    }

    fn describe(&self, sets: &[Mask]) -> String {
        let line = |set| self.goal.lines.iter().position(|l| l == set).map(|at| self.lines[at]);
        match sets.iter().map(line).collect::<Option<Vec<Line>>>() {
            Some(lines) => draw::lines(self.shape, &lines),
            None => draw::listed(sets.iter().map(|&set| draw::cells(self.shape, members(set)))),
        }
    }

    fn draw(&self, board: Mask, odd: Mask) -> String {
        let marks: Vec<bool> = (0..self.goal.cells).map(|cell| board >> cell & 1 == 1).collect();
        if odd == 0 {
            return draw::board(self.shape, &self.lines, &marks);
        }
        draw::layers(
            self.shape,
            |cell| if odd >> cell & 1 == 1 { '?' } else { letter(marks[cell]) },
        )
    }
}
