//! Random legal puzzles. Moves drawn blindly soon leave the frame, so the walk is steered.

use super::puzzle::{CELLS, Frame, MOVES, Puzzle, step};
use crate::base::Rng;

pub fn puzzles(seed: u64, size: u32) -> Vec<Puzzle> {
    let mut rng = Rng::new(seed);
    let size = size.clamp(1, 100) as usize;
    let count = 1 + size / 20 + rng.below(2 + size / 10);
    (0..count).map(|_| puzzle(&mut rng, size)).collect()
}

fn puzzle(rng: &mut Rng, size: usize) -> Puzzle {
    let mut letters: Vec<char> = ('A'..='Z').collect();
    rng.shuffle(&mut letters);
    // Saved baselines hold results on generated cases, so a seed keeps its other tiles and its moves.
    if letters[0] == 'Z' {
        letters.swap(0, 1);
    }
    let frame = Frame::filled(rng.below(CELLS), letters).without_z();
    let longest = if rng.below(3) == 0 { 4 * size } else { size / 4 };
    let length = rng.below(longest + 4);
    let moves = walk(rng, frame.gap, length);
    Puzzle { frame, sequence: wrap(rng, &moves) }
}

/// A third of the walks try to leave the frame, once: a second try would hide a missed first.
fn walk(rng: &mut Rng, mut gap: usize, length: usize) -> Vec<char> {
    let mut stray_from = if rng.below(3) == 0 { rng.below(length) } else { usize::MAX };
    let mut moves = Vec::new();
    while moves.len() < length {
        let (legal, illegal): (Vec<char>, Vec<char>) =
            MOVES.iter().partition(|&&letter| step(gap, letter).is_some());
        let strays = moves.len() >= stray_from && !illegal.is_empty();
        let choices = if strays { illegal } else { legal };
        let letter = choices[rng.below(choices.len())];
        moves.push(letter);
        gap = step(gap, letter).unwrap_or(gap);
        if strays {
            stray_from = usize::MAX;
            match rng.below(3) {
                0 => break,
                1 => moves.push(opposite(letter)),
                _ => {}
            }
        }
    }
    moves
}

fn opposite(letter: char) -> char {
    match letter {
        'A' => 'B',
        'B' => 'A',
        'L' => 'R',
        _ => 'L',
    }
}

/// Breaks the moves into lines, now and then leaving the closing 0 a line of its own.
fn wrap(rng: &mut Rng, moves: &[char]) -> String {
    let width = [2, 5, 20, 70, 70][rng.below(5)];
    let ragged = rng.below(2) == 0;
    let mut lines = Vec::new();
    let mut rest = moves;
    while !rest.is_empty() {
        let length = if ragged { 1 + rng.below(width) } else { width };
        let (line, after) = rest.split_at(length.min(rest.len()));
        lines.push(String::from_iter(line));
        rest = after;
    }
    if rng.below(5) == 0 {
        lines.push(String::new());
    }
    lines.join("\n")
}
