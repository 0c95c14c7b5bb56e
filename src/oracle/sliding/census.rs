//! The distance of every position of a small board, by breadth-first search from the goal.

use std::sync::OnceLock;

use super::board::{Board, Direction, Metric, Tray};

pub const MOST_CELLS: usize = 10;
const UNREACHED: u8 = u8::MAX;

/// Tiles in reading order, then zeros.
type Tiles = [u8; MOST_CELLS];

pub struct Census {
    shape: Tray,
    metric: Metric,
    /// By the rank of an arrangement.
    distances: Vec<u8>,
    /// How many positions there are at each distance.
    pub counts: Vec<usize>,
}

impl Census {
    /// Searched once a process. `None` for a board that is too large.
    pub fn of(shape: Tray, metric: Metric) -> Option<&'static Self> {
        static TAKEN: [[[OnceLock<Census>; 2]; MOST_CELLS]; MOST_CELLS] =
            [const { [const { [const { OnceLock::new() }; 2] }; MOST_CELLS] }; MOST_CELLS];
        (shape.cells() <= MOST_CELLS).then(|| {
            let taken = &TAKEN[shape.rows - 1][shape.columns - 1][metric as usize];
            taken.get_or_init(|| Self::take(shape, metric))
        })
    }

    fn take(shape: Tray, metric: Metric) -> Self {
        let cells = shape.cells();
        let rays = |gap| Direction::ALL.map(|way| shape.ray(gap, way, metric).collect());
        let rays: Vec<[Vec<usize>; 4]> = (0..cells).map(rays).collect();
        let mut distances = vec![UNREACHED; (1..=cells).product()];
        let goal = packed(&Board::goal(shape));
        distances[rank(&goal, cells)] = 0;
        let (mut level, mut counts) = (vec![(goal, cells - 1)], Vec::new());
        while !level.is_empty() {
            counts.push(level.len());
            for (start, start_gap) in std::mem::take(&mut level) {
                for ray in &rays[start_gap] {
                    let (mut tiles, mut gap) = (start, start_gap);
                    for &cell in ray {
                        (tiles[gap], tiles[cell], gap) = (tiles[cell], 0, cell);
                        let distance = &mut distances[rank(&tiles, cells)];
                        if *distance == UNREACHED {
                            *distance = counts.len() as u8;
                            level.push((tiles, gap));
                        }
                    }
                }
            }
        }
        Self { shape, metric, distances, counts }
    }

    /// `None` if the goal cannot be reached.
    pub fn distance(&self, board: &Board) -> Option<usize> {
        let distance = self.distances[rank(&packed(board), self.shape.cells())];
        (distance != UNREACHED).then_some(distance.into())
    }

    /// The gap's cells along a shortest solution.
    pub fn path(&self, board: &Board) -> Option<Vec<usize>> {
        let distance = self.distance(board)?;
        let mut board = board.clone();
        let closer = |left| {
            board = self.shape.moves(board.gap, self.metric).find_map(|cell| {
                let mut next = board.clone();
                next.slide(cell);
                (self.distance(&next) == Some(left)).then_some(next)
            })?;
            Some(board.gap)
        };
        (0..distance).rev().map(closer).collect()
    }
}

fn packed(board: &Board) -> Tiles {
    std::array::from_fn(|cell| board.tiles.get(cell).map_or(0, |&tile| tile as u8))
}

/// How many of the low bits are set; a table, because not every processor has the instruction.
static ONES: [u8; 1 << MOST_CELLS] = {
    let mut ones = [0; 1 << MOST_CELLS];
    let mut bits = 0;
    while bits < ones.len() {
        ones[bits] = bits.count_ones() as u8;
        bits += 1;
    }
    ones
};

/// An arrangement's place in dictionary order (its Lehmer code).
fn rank(tiles: &Tiles, cells: usize) -> usize {
    let (mut rank, mut unused) = (0, (1 << cells) - 1);
    for (&tile, left) in tiles.iter().zip((1..cells + 1).rev()) {
        rank = rank * left + usize::from(ONES[unused & ((1 << tile) - 1)]);
        unused ^= 1 << tile;
    }
    rank
}
