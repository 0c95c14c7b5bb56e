//! The output line for each kind of query.

use std::ops::Range;

use num_bigint::BigUint;

use super::board::{Metric, Tray, joined};
use super::census::{self, Census};
use super::construct;
use super::query::{SlidingQuery, Verb};
use super::solver::{self, Searched};
use crate::base::Fault;
use crate::base::text::count;

pub const UNSOLVABLE: &str = "unsolvable";
pub const UNPROVEN: &str = "(not proven shortest)";
/// At this many cells the count of positions has half a million digits.
const MOST_COUNTED: usize = 100_000;

pub fn line(query: &SlidingQuery) -> Result<String, Fault> {
    let SlidingQuery { board, metric, .. } = query;
    Ok(match query.verb {
        Verb::Solvable => if board.is_solvable() { "yes" } else { "no" }.to_owned(),
        Verb::Inversions => board.inversions().to_string(),
        Verb::Distance | Verb::Solve | Verb::Hint | Verb::Effort => searched(query)?,
        Verb::Reachable if board.shape.cells() > MOST_COUNTED && !board.shape.is_line() => {
            let cells = board.shape.cells();
            return Err(fault!(
                "the count is {cells}!/2, which is written out only up to {MOST_COUNTED} cells"
            ));
        }
        Verb::Reachable => reachable(board.shape).to_string(),
        Verb::Diameter => (depth_counts(board.shape, *metric)?.len() - 1).to_string(),
        Verb::Antipodes => depth_counts(board.shape, *metric)?.pop().unwrap_or(1).to_string(),
    })
}

fn searched(query: &SlidingQuery) -> Result<String, Fault> {
    let shown = if query.verb == Verb::Hint { 1 } else { usize::MAX };
    let tiles = |path: &[usize]| joined(query.board.clone().play(path).iter().take(shown));
    match (solver::shortest(query), query.verb) {
        (Searched::Unsolvable, _) => Ok(UNSOLVABLE.to_owned()),
        (Searched::Shortest { path, .. }, Verb::Distance) => Ok(path.len().to_string()),
        (Searched::Shortest { path, nodes }, Verb::Effort) => {
            Ok(format!("{}, {}", count(path.len(), "move"), count(nodes, "node")))
        }
        (Searched::Shortest { path, .. }, _) => Ok(tiles(&path)),
        (Searched::Unproven { .. }, Verb::Solve | Verb::Hint) => {
            Ok(format!("{} {UNPROVEN}", tiles(&any_solution(query)?)))
        }
        (Searched::Unproven { at_least }, _) => Err(solver::out_of_budget(query, at_least)),
    }
}

fn any_solution(SlidingQuery { board, metric, .. }: &SlidingQuery) -> Result<Vec<usize>, Fault> {
    let (shape, most) = (board.shape, construct::MOST_CELLS);
    if shape.cells() > most {
        return Err(fault!("a {shape} board is too large to solve; the limit is {most} cells"));
    }
    construct::path(board, *metric)
        .ok_or_else(|| fault!("no solution of this {shape} board was found"))
}

/// By search where that is possible, and by the parity theorem elsewhere.
pub fn reachable(shape: Tray) -> BigUint {
    match depth_counts(shape, Metric::Single) {
        Ok(counts) => counts.iter().sum::<usize>().into(),
        Err(_) => factorial(shape.cells()) / 2u8,
    }
}

pub fn factorial(number: usize) -> BigUint {
    // Halving the range keeps the factors alike in size, which big integers multiply fastest.
    fn product(Range { start, end }: Range<usize>) -> BigUint {
        let middle = start.midpoint(end);
        if end - start < 16 {
            (start..end).product()
        } else {
            product(start..middle) * product(middle..end)
        }
    }
    product(1..number + 1)
}

/// How many positions there are at each distance from the goal.
pub fn depth_counts(shape: Tray, metric: Metric) -> Result<Vec<usize>, Fault> {
    let cells = shape.cells();
    if shape.is_line() {
        return Ok(if metric == Metric::Multi && cells > 1 {
            vec![1, cells - 1]
        } else {
            vec![1; cells]
        });
    }
    Census::of(shape, metric).map(|census| census.counts.clone()).ok_or_else(|| fault!(
        "this needs a search of every position, which stops at {} cells, and {shape} has {cells}; \
         give a published figure as `expected`, with its `source`",
        census::MOST_CELLS
    ))
}
