//! The ways of writing a move, and the replay of a written sequence.

use super::board::{Board, Direction, Metric, joined};
use crate::base::Fault;

named! {
    /// How a question asks for moves to be written.
    pub enum MoveNotation {
        Tiles = "tiles",
        GapMoves = "gap-moves",
        TileMoves = "tile-moves",
    }
}

/// A move as it was meant, whatever the notation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Tile(usize),
    /// The way that the gap goes.
    Gap(Direction),
}

impl MoveNotation {
    pub fn description(self) -> &'static str {
        match self {
            Self::Tiles => "the numbers of the tiles that are moved",
            Self::GapMoves => "the directions (U, D, L, R) in which the gap moves",
            Self::TileMoves => "the directions (U, D, L, R) in which the tiles move",
        }
    }

    /// Turns a written direction into the gap's, and the gap's into a written one.
    pub fn turn(self, direction: Direction) -> Direction {
        if self == Self::TileMoves { direction.opposite() } else { direction }
    }

    pub fn write(self, moves: &[Move]) -> String {
        joined(moves.iter().map(|&step| match step {
            Move::Tile(tile) => tile.to_string(),
            Move::Gap(direction) => self.turn(direction).letter().to_string(),
        }))
    }

    /// The moves that take the gap along `path`. A direction is repeated for each tile of a slide.
    pub fn moves(self, board: &Board, path: &[usize]) -> Vec<Move> {
        if self == Self::Tiles {
            return board.clone().play(path).into_iter().map(Move::Tile).collect();
        }
        let shape = board.shape;
        let slides = [board.gap].into_iter().chain(path.iter().copied()).zip(path);
        let steps = slides.filter_map(|(from, &to)| {
            let way = shape.direction(from, to)?;
            let tiles = shape.ray(from, way, Metric::Multi).position(|cell| cell == to)? + 1;
            Some(vec![Move::Gap(way); tiles])
        });
        steps.flatten().collect()
    }
}

/// Where a sequence leads, and how many moves the metric counts in it.
pub struct Played {
    pub board: Board,
    pub length: usize,
}

/// Fails with a sentence that names the first illegal move and draws the position before it.
pub fn replay(
    board: &Board,
    moves: &[Move],
    metric: Metric,
    notation: MoveNotation,
) -> Result<Played, Fault> {
    let (mut board, mut length, mut last) = (board.clone(), 0, None);
    for (&step, number) in moves.iter().zip(1..) {
        let cell = target(&board, step, metric, notation).map_err(|why| {
            let (step, drawing) = (notation.write(&[step]), board.drawing());
            fault!("move {number} ({step}) is illegal: {why}\n{drawing}")
        })?;
        // Steps the same way make up one slide, however they are written.
        let way = board.shape.direction(board.gap, cell);
        length += usize::from(metric == Metric::Single || way != last);
        last = way;
        board.slide(cell);
    }
    Ok(Played { board, length })
}

/// The cell that a move takes the gap to.
fn target(
    board: &Board,
    step: Move,
    metric: Metric,
    notation: MoveNotation,
) -> Result<usize, Fault> {
    match step {
        Move::Tile(tile) => {
            let cell = board.shape.moves(board.gap, metric).find(|&cell| board.tiles[cell] == tile);
            cell.ok_or_else(|| match metric {
                _ if tile == 0 || tile >= board.tiles.len() => fault!("there is no tile {tile}"),
                Metric::Single => fault!("tile {tile} is not next to the gap"),
                Metric::Multi => fault!("tile {tile} is not in the gap's row or column"),
            })
        }
        Move::Gap(way) => board.shape.step(board.gap, way).ok_or_else(|| match notation {
            MoveNotation::TileMoves => {
                fault!("no tile can move {} into the gap", way.opposite().name())
            }
            _ => fault!("the gap cannot move {}", way.name()),
        }),
    }
}
