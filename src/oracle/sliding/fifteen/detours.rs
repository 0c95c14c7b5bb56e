//! Prunes move sequences that an earlier one already covers (Taylor and Korf, 1993).
//!
//! A depth-first search does not know that it has seen a position. But short sequences with the same
//! effect can be listed once, on an endless board, and an automaton can then refuse all but the first.

use std::collections::{BTreeMap, HashMap, HashSet};

/// The gap's moves, as steps in row and column: up, left, right, down.
const STEPS: [(i8, i8); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];
/// Longer sequences take more time to list than they save on most positions.
const LONGEST: usize = 10;

pub const START: u16 = 0;
pub const REFUSED: u16 = u16::MAX;

/// The next state, by state and move.
pub type Automaton = Vec<[u16; 4]>;

type Offset = (i8, i8);

/// Where each displaced tile (or the gap) came from, and how far the gap strayed in each direction.
fn effect(moves: &[u8]) -> (Vec<(Offset, Offset)>, [i8; 4]) {
    let (mut came_from, mut gap, mut reach) = (BTreeMap::new(), (0, 0), [0; 4]);
    for &direction in moves {
        let (down, right) = STEPS[usize::from(direction)];
        let next = (gap.0 + down, gap.1 + right);
        let tile = came_from.insert(next, (0, 0)).unwrap_or(next);
        came_from.insert(gap, tile);
        gap = next;
        for (reach, (down, right)) in reach.iter_mut().zip(STEPS) {
            *reach = (gap.0 * down + gap.1 * right).max(*reach);
        }
    }
    (came_from.into_iter().filter(|(cell, origin)| cell != origin).collect(), reach)
}

/// Sequences whose effect a shorter or alphabetically earlier one has, in no more room.
fn detours() -> Vec<Vec<u8>> {
    let mut reaches = HashMap::from([(Vec::new(), vec![[0; 4]])]);
    let mut detours = Vec::new();
    let mut level = vec![Vec::new()];
    for _ in 0..LONGEST {
        let kept: HashSet<&[u8]> = level.iter().map(Vec::as_slice).collect();
        let longer =
            level.iter().flat_map(|moves| (0..4).map(|last| [&moves[..], &[last]].concat()));
        let mut next = Vec::new();
        for moves in longer.filter(|moves| kept.contains(&moves[1..])) {
            let (change, reach) = effect(&moves);
            if reach[0] + reach[3] > 3 || reach[1] + reach[2] > 3 {
                continue;
            }
            let earlier = reaches.entry(change).or_default();
            if earlier.iter().any(|other| (0..4).all(|side| other[side] <= reach[side])) {
                detours.push(moves);
            } else {
                earlier.push(reach);
                next.push(moves);
            }
        }
        level = next;
    }
    detours
}

/// A state is the longest ending of the moves so far that starts a detour.
pub fn automaton() -> Automaton {
    let detours = detours();
    let mut states: HashMap<&[u8], u16> = HashMap::new();
    let mut prefixes = Vec::new();
    for detour in &detours {
        for prefix in (0..detour.len()).map(|length| &detour[..length]) {
            states.entry(prefix).or_insert_with(|| {
                prefixes.push(prefix);
                (prefixes.len() - 1) as u16
            });
        }
        states.insert(detour, REFUSED);
    }
    let after = |prefix: &[u8], last: u8| {
        let moves = [prefix, &[last]].concat();
        (0..moves.len()).find_map(|start| states.get(&moves[start..]).copied()).unwrap_or(START)
    };
    prefixes.iter().map(|prefix| [0, 1, 2, 3].map(|last| after(prefix, last))).collect()
}
