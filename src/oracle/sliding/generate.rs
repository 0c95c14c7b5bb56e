//! Random inputs for programs, and simpler versions of an input.
//!
//! Both keep to cases/sliding-puzzle/statement.md, and to searches that take Python milliseconds.

use super::board::{Board, Metric, Tray};
use super::census::Census;
use super::query::{self, SlidingQuery, Verb};
use crate::base::Rng;

/// Any arrangement, solvable or not.
pub fn shuffled(rng: &mut Rng, shape: Tray) -> Board {
    let mut board = Board::goal(shape);
    rng.shuffle(&mut board.tiles);
    board.gap = board.cell_of(0).unwrap_or(0);
    board
}

/// The end of a walk from the goal that turns back only where it must.
pub fn scrambled(rng: &mut Rng, shape: Tray, moves: usize) -> Board {
    let mut board = Board::goal(shape);
    let mut back = board.gap;
    for _ in 0..moves {
        let onward: Vec<usize> =
            shape.moves(board.gap, Metric::Single).filter(|&c| c != back).collect();
        let next = onward.get(rng.below(onward.len())).copied().unwrap_or(back);
        back = board.gap;
        board.slide(next);
    }
    board
}

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.below(choices.len())]
}

pub fn input(seed: u64, size: u32) -> String {
    let mut rng = Rng::new(seed);
    let size = size.clamp(1, 100) as usize;
    let count = 1 + size / 8 + rng.below(3);
    query::write(&(0..count).map(|_| random_query(&mut rng, size)).collect::<Vec<_>>())
}

fn random_query(rng: &mut Rng, size: usize) -> SlidingQuery {
    use Verb::{Antipodes, Diameter, Distance, Inversions, Reachable, Solvable};
    let verb = pick(
        rng,
        &[
            Solvable, Solvable, Solvable, Inversions, Distance, Distance, Reachable, Diameter,
            Antipodes,
        ],
    );
    let (shape, metric) = if matches!(verb, Distance | Diameter | Antipodes) {
        let (rows, columns) = pick(rng, &[(2, 3), (3, 2), (2, 3), (3, 2), (2, 2), (1, 4), (5, 1)]);
        (Tray::new(rows, columns), pick(rng, &[Metric::Single, Metric::Multi]))
    } else {
        let mut side = || 1 + rng.below(3 + size / 14);
        (Tray::new(side(), side().max(2)), Metric::Single)
    };
    let searches_long = verb == Reachable && (8..=10).contains(&shape.cells());
    let shape = if searches_long { Tray::new(3, 4) } else { shape };
    let board = match rng.below(3) {
        _ if !verb.takes_tiles() => Board::goal(shape),
        0 => shuffled(rng, shape),
        _ if verb != Distance && !shape.is_line() => shuffled(rng, shape),
        _ => {
            let moves = rng.below(5 + size);
            scrambled(rng, shape, moves)
        }
    };
    SlidingQuery::new(verb, board, metric)
}

pub fn simpler(input: &str) -> Vec<String> {
    let queries = query::map(input, Ok).unwrap_or_default();
    let count = queries.len();
    let mut steps: Vec<Vec<SlidingQuery>> = Vec::new();
    if count > 2 {
        steps.extend(queries.chunks(count.div_ceil(2)).map(<[SlidingQuery]>::to_vec));
    }
    if count > 1 {
        steps.extend((0..count).map(|cut| [&queries[..cut], &queries[cut + 1..]].concat()));
    }
    if count <= 3 {
        for (index, query) in queries.iter().enumerate() {
            let around = |simpler| [&queries[..index], &[simpler], &queries[index + 1..]].concat();
            steps.extend(simpler_queries(query).into_iter().map(around));
        }
    }
    steps.iter().map(|step| query::write(step)).collect()
}

fn simpler_queries(query: &SlidingQuery) -> Vec<SlidingQuery> {
    let SlidingQuery { board, metric, verb, .. } = query;
    let Tray { rows, columns } = board.shape;
    let sizes =
        [(2, 2), (2, 3), (3, 2), (rows / 2, columns / 2), (rows - 1, columns), (rows, columns - 1)];
    let sizes = sizes
        .into_iter()
        .filter(|&(r, c)| r <= rows && c <= columns && (2..rows * columns).contains(&(r * c)));
    let mut boards: Vec<Board> =
        sizes.filter_map(|(r, c)| cropped(board, Tray::new(r, c))).collect();
    if !verb.takes_tiles() {
        boards = boards.iter().map(|board| Board::goal(board.shape)).collect();
    } else if matches!(verb, Verb::Solvable | Verb::Inversions) || !board.is_solvable() {
        boards.extend(tidier(board));
    } else if let Some(path) =
        Census::of(board.shape, *metric).and_then(|census| census.path(board))
    {
        // Positions on the way to the goal, nearest to it first.
        boards.extend((1..=path.len()).rev().map(|played| {
            let mut later = board.clone();
            later.play(&path[..played]);
            later
        }));
    }
    let mut steps: Vec<SlidingQuery> =
        boards.into_iter().map(|board| SlidingQuery { board, ..query.clone() }).collect();
    if *metric == Metric::Multi {
        steps.push(SlidingQuery { metric: Metric::Single, ..query.clone() });
    }
    steps.dedup();
    steps
}

/// A smaller board that keeps the gap and the lowest tiles in their order.
fn cropped(board: &Board, shape: Tray) -> Option<Board> {
    Board::new(shape, board.tiles.iter().copied().filter(|&tile| tile < shape.cells()).collect())
        .ok()
}

/// Boards with fewer inversions, or with the same order and the gap further on.
fn tidier(board: &Board) -> Vec<Board> {
    const MOST_SWAPS: usize = 12;
    let order: Vec<usize> = board.reading().collect();
    let mut orders = Vec::new();
    for sorted in [order.len(), order.len() / 2] {
        let mut order = order.clone();
        order[..sorted].sort_unstable();
        orders.push(order);
    }
    // Two swaps at once keep the parity, on which most failures depend.
    for swaps in [2, 1] {
        orders.extend((0..order.len().min(MOST_SWAPS)).map(|from| {
            let mut order = order.clone();
            for _ in 0..swaps {
                if let Some(at) = (from + 1..order.len()).find(|&at| order[at - 1] > order[at]) {
                    order.swap(at - 1, at);
                }
            }
            order
        }));
    }
    let gaps = [order.len(), order.len().min(board.gap + 1)].map(|gap| (order.clone(), gap));
    let placed = orders.into_iter().map(|order| (order, board.gap)).chain(gaps);
    let boards = placed.map(|(mut tiles, gap)| {
        tiles.insert(gap, 0);
        Board { shape: board.shape, tiles, gap }
    });
    boards.filter(|other| other != board).collect()
}
