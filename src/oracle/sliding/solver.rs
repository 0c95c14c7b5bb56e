//! Chooses how to find a shortest solution, and says whether one was proven.

use super::board::{Board, Metric, Tray};
use super::census::Census;
use super::query::SlidingQuery;
use super::{fifteen, plain};
use crate::base::Fault;

/// A 4x4 position that falls to this many nodes without the tables does not wait for them.
const QUICK_TRY: u64 = 10_000;

#[derive(Debug, PartialEq, Eq)]
pub enum Searched {
    Unsolvable,
    /// `path` holds the gap's cell after each move.
    Shortest {
        path: Vec<usize>,
        nodes: u64,
    },
    /// The budget ran out.
    Unproven {
        at_least: usize,
    },
}

pub fn shortest(query: &SlidingQuery) -> Searched {
    let SlidingQuery { board, metric, budget, .. } = query;
    if !board.is_solvable() {
        return Searched::Unsolvable;
    }
    let (found, nodes) = if board.shape.is_line() {
        (Ok(along_a_line(board, *metric)), 0)
    } else if let Some(census) = Census::of(board.shape, *metric) {
        (census.path(board).ok_or(0), 0)
    } else if (board.shape, *metric) == (Tray::new(4, 4), Metric::Single) {
        with_tables(board, *budget)
    } else {
        // These nodes are slower and prove less, so each is charged as one for every cell.
        let price = board.shape.cells() as u64;
        let mut search = plain::PlainSearch::new(board, *metric, budget / price);
        (search.run(), search.nodes.saturating_mul(price))
    };
    match found {
        Ok(path) => Searched::Shortest { path, nodes },
        Err(at_least) => Searched::Unproven { at_least },
    }
}

fn along_a_line(board: &Board, metric: Metric) -> Vec<usize> {
    let cells = board.gap + 1..board.shape.cells();
    match metric {
        Metric::Single => cells.collect(),
        Metric::Multi => cells.rev().take(1).collect(),
    }
}

fn with_tables(board: &Board, budget: u64) -> (Result<Vec<usize>, usize>, u64) {
    let mut quick = plain::PlainSearch::new(board, Metric::Single, budget.min(QUICK_TRY));
    let found = quick.run();
    if found.is_ok() || budget <= QUICK_TRY {
        return (found, quick.nodes);
    }
    let tiles = std::array::from_fn(|cell| board.tiles[cell] as u8);
    let mut search = fifteen::TableSearch::new(fifteen::tables(), tiles, budget - QUICK_TRY);
    (search.run(), QUICK_TRY + search.nodes)
}

/// Why nothing that rests on the optimum can be said.
pub fn out_of_budget(query: &SlidingQuery, at_least: usize) -> Fault {
    fault!(
        "no solution of this {} board was proven shortest within {} nodes, only that it takes at \
         least {at_least} moves; add a larger `nodes=N` to the query",
        query.board.shape,
        query.budget
    )
}
