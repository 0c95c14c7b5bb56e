//! Ken'ichiro Takahashi's walking distance, which beats the pattern tables far from the goal.
//!
//! Forget the columns: a state says how many tiles in each row belong in each row, and a move takes
//! any one tile from a neighbouring row into the gap's. That bounds the vertical moves. The mirrored
//! board bounds the horizontal ones by the same table, and the two add up.

use std::collections::HashMap;

/// By the row that tiles are in, then the row that they belong in.
type Homes = [[u8; 4]; 4];

pub struct Walking {
    numbers: HashMap<Homes, u16>,
    pub distance: Vec<u8>,
    /// By state, then by whether the gap goes down, then by the home row of the tile that moves.
    pub next: Vec<[[u16; 4]; 2]>,
}

fn counts(tiles: impl IntoIterator<Item = u8>) -> Homes {
    let mut counts = Homes::default();
    for (cell, tile) in tiles.into_iter().enumerate().filter(|&(_, tile)| tile != 0) {
        counts[cell / 4][usize::from(tile - 1) / 4] += 1;
    }
    counts
}

impl Walking {
    /// There are only 24,964 states, so this takes milliseconds and is not cached.
    pub fn build() -> Self {
        let goal = counts(1..16);
        let mut queue = vec![(goal, 3usize)];
        let (mut numbers, mut distance) = (HashMap::from([(goal, 0)]), vec![0]);
        let mut next = Vec::new();
        while let Some(&(state, gap)) = queue.get(next.len()) {
            let mut links = [[0; 4]; 2];
            for (links, row) in links.iter_mut().zip([gap.wrapping_sub(1), gap + 1]) {
                for home in (0..4).filter(|&home| row < 4 && state[row][home] > 0) {
                    let mut after = state;
                    after[row][home] -= 1;
                    after[gap][home] += 1;
                    links[home] = *numbers.entry(after).or_insert_with(|| {
                        queue.push((after, row));
                        distance.push(distance[next.len()] + 1);
                        (queue.len() - 1) as u16
                    });
                }
            }
            next.push(links);
        }
        Self { numbers, distance, next }
    }

    /// Every arrangement has a state, solvable or not.
    pub fn state(&self, tiles: [u8; 16]) -> u16 {
        self.numbers[&counts(tiles)]
    }
}
