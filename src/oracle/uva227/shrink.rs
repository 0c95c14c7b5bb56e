//! Inputs one step simpler than a given one. Each try runs a program, so bold steps come first.

use std::collections::HashSet;
use std::ops::Range;

use super::puzzle::{CELLS, Frame, Puzzle};
use super::text;

/// With more puzzles than this, none is simplified by itself: there would be too many tries.
const FEW: usize = 12;

pub fn simpler(puzzles: &[Puzzle]) -> Vec<String> {
    let legal = |puzzle: &Puzzle| Puzzle { frame: puzzle.frame.without_z(), ..puzzle.clone() };
    let puzzles = &puzzles.iter().map(legal).collect::<Vec<_>>()[..];
    let mut steps: Vec<Vec<Puzzle>> = Vec::new();
    if puzzles.len() <= FEW {
        steps.extend(puzzles.chunks(1).map(<[Puzzle]>::to_vec));
    }
    steps.extend(
        spans(puzzles.len()).map(|cut| [&puzzles[..cut.start], &puzzles[cut.end..]].concat()),
    );
    steps.push(puzzles.iter().map(|puzzle| keep(puzzle, |_| false)).collect());
    steps.push(puzzles.iter().map(relettered).collect());
    if puzzles.len() <= FEW {
        for (index, puzzle) in puzzles.iter().enumerate() {
            let around = |simpler| [&puzzles[..index], &[simpler], &puzzles[index + 1..]].concat();
            steps.extend(simpler_puzzles(puzzle).into_iter().map(around));
        }
    }
    let before = weight(puzzles);
    let mut seen = HashSet::new();
    steps.retain(|step| !step.is_empty() && weight(step) < before);
    steps.retain(|step| step.iter().all(|puzzle| text::unsettled(puzzle).is_none()));
    let inputs = steps.iter().map(|step| text::write(step));
    inputs.filter(|input| seen.insert(input.clone())).collect()
}

/// Every step lowers this, so shrinking ends.
fn weight(puzzles: &[Puzzle]) -> [usize; 5] {
    let sum = |of: fn(&Puzzle) -> usize| puzzles.iter().map(of).sum();
    [
        puzzles.len(),
        sum(|puzzle| puzzle.moves().count()),
        sum(|puzzle| puzzle.sequence.len()),
        sum(|puzzle| usize::from(puzzle.frame != Frame::alphabetical(puzzle.frame.gap))),
        sum(|puzzle| usize::from(puzzle.frame.gap != CELLS / 2)),
    ]
}

/// Parts of `0..length` to cut out: halves, then quarters and so on, a few of each size.
fn spans(length: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = std::iter::successors(Some(length.div_ceil(2).max(1)), |&size| {
        (size > 1).then(|| size.div_ceil(2))
    });
    sizes.flat_map(move |size| {
        let starts = (0..length).step_by(size).rev().take(if length <= FEW { FEW } else { 4 });
        starts.map(move |start| start..length.min(start + size))
    })
}

fn simpler_puzzles(puzzle: &Puzzle) -> Vec<Puzzle> {
    let moves: Vec<char> = puzzle.moves().collect();
    let length = moves.len();
    let legal = (0..length).scan(puzzle.frame, |frame, index| {
        *frame = frame.after([moves[index]])?;
        Some(())
    });
    let legal = legal.count();
    // The moves in `span`, played from where the earlier ones lead.
    let only = |span: Range<usize>| {
        let frame = puzzle.frame.after(moves.iter().copied().take(span.start.min(legal)));
        Puzzle { frame: frame.unwrap_or(puzzle.frame), ..keep(puzzle, |at| span.contains(&at)) }
    };
    let mut steps = vec![only(0..0), only(legal..legal)];
    steps.extend((1..=3).map(|few| only(legal..legal + few)));
    steps.extend((1..=3).map(|few| wrapped(&only(0..few), 1)));
    for cut in spans(length) {
        steps.push(if cut.start == 0 {
            only(cut.end..length)
        } else {
            keep(puzzle, |at| !cut.contains(&at))
        });
    }
    // Without a there-and-back pair, the gap still follows the rest of its path.
    let returns = |&at: &usize| {
        matches!(moves[at - 1..=at], ['A', 'B'] | ['B', 'A'] | ['L', 'R'] | ['R', 'L'])
    };
    let pairs = (1..length).filter(returns).take(FEW);
    steps.extend(pairs.map(|second| keep(puzzle, |at| at != second && at + 1 != second)));
    steps.extend([usize::MAX, 70].map(|width| wrapped(puzzle, width)));
    steps.extend(puzzle.sequence.match_indices('\n').take(FEW).map(|(at, _)| {
        let mut joined = puzzle.clone();
        joined.sequence.remove(at);
        joined
    }));
    steps.push(relettered(puzzle));
    steps.push(Puzzle { frame: Frame::alphabetical(CELLS / 2), ..puzzle.clone() });
    steps
}

/// The puzzle with only some of its moves, each still on its own line.
fn keep(puzzle: &Puzzle, wanted: impl Fn(usize) -> bool) -> Puzzle {
    let mut sequence = String::new();
    let mut at = 0;
    for letter in puzzle.sequence.chars() {
        if letter == '\n' && !sequence.is_empty() && !sequence.ends_with('\n') {
            sequence.push(letter);
        } else if !letter.is_whitespace() {
            sequence.extend(wanted(at).then_some(letter));
            at += 1;
        }
    }
    Puzzle { frame: puzzle.frame, sequence }
}

/// The same moves, with a line break after every `width` of them.
fn wrapped(puzzle: &Puzzle, width: usize) -> Puzzle {
    let letters = puzzle.moves().zip(1..);
    let text =
        letters.flat_map(|(letter, done)| [Some(letter), (done % width == 0).then_some('\n')]);
    Puzzle { frame: puzzle.frame, sequence: text.flatten().collect() }
}

fn relettered(puzzle: &Puzzle) -> Puzzle {
    Puzzle { frame: Frame::alphabetical(puzzle.frame.gap), ..puzzle.clone() }
}
