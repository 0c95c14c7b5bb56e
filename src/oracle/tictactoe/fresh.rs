//! Makes inputs and questions from a seed, and simpler inputs from a failing one.

use super::query::Query;
use super::shape::{Shape, letters};
use crate::base::Rng;
use crate::oracle::FreshQuestion;
use crate::oracle::target::Sense;

/// The most queries in one input to a program.
pub const MOST_QUERIES: usize = 8;

fn shuffled(rng: &mut Rng, cells: usize, crosses: usize) -> Vec<bool> {
    let mut board: Vec<bool> = (0..cells).map(|cell| cell < crosses).collect();
    rng.shuffle(&mut board);
    board
}

fn any_sense(rng: &mut Rng) -> Sense {
    [Sense::Min, Sense::Max][rng.below(2)]
}

fn text(queries: &[Query]) -> String {
    queries.iter().map(|query| format!("{query}\n")).collect()
}

pub fn input(seed: u64, size: u32) -> String {
    let size = size.clamp(1, 100) as usize;
    let mut rng = Rng::new(seed);
    let mut queries = Vec::new();
    while queries.len() < 1 + size * (MOST_QUERIES - 1) / 100 {
        let kind = rng.below(3);
        let side = 2 + rng.below(if kind == 0 { 2 + size / 14 } else { 2 + size / 40 });
        let shape = Shape { side, dimensions: 1 + rng.below(3 + size / 60) as u32 };
        let cells = shape.cells();
        let crosses = rng.below(cells + 1);
        let query = match kind {
            0 => Query::Lines(shape),
            1 => Query::Score(shape, shuffled(&mut rng, cells, crosses)),
            _ => Query::Best(shape, crosses, any_sense(&mut rng)),
        };
        if query.within_statement().is_ok() {
            queries.push(query);
        }
    }
    text(&queries)
}

pub fn simpler(queries: &[Query]) -> Vec<String> {
    match queries {
        [only] => {
            let legal = reduced(only).into_iter().filter(|q| q.within_statement().is_ok());
            legal.map(|query| text(&[query])).collect()
        }
        _ => {
            let without = |gone: usize| text(&[&queries[..gone], &queries[gone + 1..]].concat());
            queries.chunks(1).map(text).chain((0..queries.len()).map(without)).collect()
        }
    }
}

fn reduced(query: &Query) -> Vec<Query> {
    let smaller = |shape: Shape| {
        let flatter = Shape { dimensions: shape.dimensions - 1, ..shape };
        let narrower = Shape { side: shape.side - 1, ..shape };
        [flatter, narrower].into_iter().filter(|shape| shape.dimensions > 0 && shape.side > 1)
    };
    match query {
        Query::Lines(shape) => smaller(*shape).map(Query::Lines).collect(),
        Query::Score(shape, board) => {
            let cut = smaller(*shape).map(|less| Query::Score(less, board[..less.cells()].into()));
            let erased = (0..board.len()).filter(|&cell| board[cell]).map(|cell| {
                let mut board = board.clone();
                board[cell] = false;
                Query::Score(*shape, board)
            });
            cut.chain(erased).collect()
        }
        &Query::Best(shape, crosses, sense) => {
            let cut =
                smaller(shape).map(|less| Query::Best(less, crosses.min(less.cells()), sense));
            cut.chain(crosses.checked_sub(1).map(|fewer| Query::Best(shape, fewer, sense)))
                .collect()
        }
    }
}

/// Never the 3x3x3 board's count of lines, or its optimum with 13 or 14 crosses: those are known.
pub fn question(seed: u64, size: u32) -> FreshQuestion {
    let size = size.clamp(1, 100) as usize;
    let mut rng = Rng::new(seed);
    let shapes = [(3, 3), (4, 2), (3, 3), (5, 2)];
    let (side, dimensions) = shapes[rng.below(2 + size / 50)];
    let shape = Shape { side, dimensions };
    let cells = shape.cells();
    let (query, asked, answer) = match rng.below(4) {
        0 => {
            let dimensions = 2 + rng.below(2 + size / 30) as u32;
            let shape = Shape { side: 4 + rng.below(2 + size / 10), dimensions };
            (Query::Lines(shape), "How many lines does the board have?".to_owned(), "integer")
        }
        1 => {
            let crosses = cells / 3 + rng.below(cells / 3 + 1);
            let board = shuffled(&mut rng, cells, crosses);
            let asked = format!(
                "In row-major order its cells hold {}. How many lines are complete, for X and O \
                 together?",
                letters(&board)
            );
            (Query::Score(shape, board), asked, "integer")
        }
        kind => {
            let fewer = 2 + rng.below(cells / 2 - 2);
            let crosses = [fewer, cells - fewer][rng.below(2)];
            let sense = any_sense(&mut rng);
            let extreme = if sense == Sense::Min { "smallest" } else { "largest" };
            let goal = format!("the {extreme} possible number of complete lines");
            let (task, answer) = match kind {
                2 => (format!("What is {goal}, for X and O together?"), "integer"),
                _ => (format!("Give a board with {goal}, for X and O together."), "board"),
            };
            let asked = format!("It is filled with {crosses} X and {} O. {task}", cells - crosses);
            (Query::Best(shape, crosses, sense), asked, answer)
        }
    };
    let (Query::Lines(shape) | Query::Score(shape, _) | Query::Best(shape, ..)) = query;
    let sides = vec![shape.side.to_string(); shape.dimensions as usize].join("x");
    FreshQuestion {
        question: format!(
            "On a {sides} tic-tac-toe board, a line is {} cells in a straight row, along an axis \
             or any diagonal, and is complete if they hold the same mark. {asked}",
            shape.side
        ),
        input: text(&[query]),
        answer: Some(answer.to_owned()),
    }
}
