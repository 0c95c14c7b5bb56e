//! Fresh questions from a seed, so that a memorised answer earns nothing. None needs the 4x4 tables.

use super::board::{Board, Metric, Tray};
use super::generate::{pick, scrambled, shuffled};
use super::moves::MoveNotation;
use super::query::{self, SlidingQuery, Verb};
use crate::base::Rng;
use crate::oracle::FreshQuestion;

pub fn fresh(seed: u64, size: u32) -> FreshQuestion {
    use Verb::{Antipodes, Diameter, Distance, Hint, Inversions, Reachable, Solvable, Solve};
    let rng = &mut Rng::new(seed);
    let size = size.clamp(1, 100) as usize;
    let verbs = [
        Solvable, Solvable, Inversions, Distance, Distance, Solve, Solve, Solve, Hint, Reachable,
        Diameter, Antipodes,
    ];
    let verb = pick(rng, &verbs);
    let mut side = || 2 + rng.below(2 + size / 25);
    let any_shape = Tray::new(side(), side() + 1);
    let (rows, columns) =
        pick(rng, &[(2, 3), (3, 2), (2, 4), (4, 2), (3, 3), (3, 3), (3, 4), (4, 4)]);
    let searched = Tray::new(rows, columns);
    let board = match verb {
        Solvable | Inversions => shuffled(rng, any_shape),
        Reachable => Board::goal(any_shape),
        Diameter | Antipodes => {
            Board::goal(if searched.cells() > 8 { Tray::new(2, 4) } else { searched })
        }
        _ => position(rng, searched, size, verb == Solve),
    };
    let counts_moves = matches!(verb, Distance | Diameter | Antipodes) && board.shape.cells() <= 9;
    let metric = if counts_moves && rng.below(3) == 0 { Metric::Multi } else { Metric::Single };
    let query = SlidingQuery::new(verb, board, metric);
    let notation = pick(rng, &MoveNotation::ALL);
    let answer = match verb {
        Solvable => "boolean",
        Solve | Hint => notation.name(),
        _ => "integer",
    };
    let question = wording(&query, notation);
    FreshQuestion { question, input: query::write(&[query]), answer: Some(answer.to_owned()) }
}

/// An unsolved position, near the goal on boards too large to search whole.
fn position(rng: &mut Rng, shape: Tray, size: usize, may_be_unsolvable: bool) -> Board {
    let longest = if shape.cells() > 9 { 10 } else { 40 };
    let moves = 3 + size * longest / 100 + rng.below(3);
    let mut board = scrambled(rng, shape, moves);
    while board.is_goal() {
        board = scrambled(rng, shape, moves);
    }
    if may_be_unsolvable && rng.below(6) == 0 {
        let first = if board.gap < 2 { 2 } else { 0 };
        board.tiles.swap(first, first + 1);
    }
    board
}

fn wording(
    SlidingQuery { verb, board, metric, .. }: &SlidingQuery,
    notation: MoveNotation,
) -> String {
    let Tray { rows, columns } = board.shape;
    let last = board.shape.cells() - 1;
    let rule = match metric {
        Metric::Single => "A move slides one tile into the gap.",
        Metric::Multi => {
            "A move slides one or more tiles of the gap's row or column towards the gap."
        }
    };
    let written = notation.description();
    let asked = match verb {
        Verb::Solvable => {
            "Can the goal be reached from this position? Answer yes or no.".to_owned()
        }
        Verb::Inversions => {
            "Read the tiles row by row, skipping the gap. In how many pairs does the \
                             larger tile come before the smaller?"
                .to_owned()
        }
        Verb::Distance | Verb::Effort => {
            "What is the fewest number of moves that reach the goal?".to_owned()
        }
        Verb::Solve => format!(
            "Give a shortest solution as {written}, in order, on a last line that starts with \
             \"Answer:\". If there is none, write \"Answer: unsolvable\"."
        ),
        Verb::Hint => format!(
            "Moves are written as {written}. Give the first move of a shortest solution, on a last \
             line that starts with \"Answer:\"."
        ),
        Verb::Reachable => {
            "How many positions can be reached from the goal, itself included?".to_owned()
        }
        Verb::Diameter => "How many moves does the hardest solvable position need?".to_owned(),
        Verb::Antipodes => {
            "How many solvable positions are at the greatest distance from the goal?".to_owned()
        }
    };
    let shown = match verb.takes_tiles() {
        true => format!(" The gap is shown as _.\n\n{}\n\n", board.drawing()),
        false => " ".to_owned(),
    };
    format!(
        "A sliding puzzle has {rows} rows and {columns} columns, with tiles 1 to {last} and one gap. {rule} \
         In the goal the tiles are in order, row by row, and the gap is at the bottom right.{shown}{asked}"
    )
}
