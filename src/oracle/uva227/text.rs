//! The contest's formats: a forgiving reader, the writers, and the strict test of a legal input.

use std::collections::HashSet;

use super::puzzle::{CELLS, Frame, MOVES, Puzzle, SIDE};
use crate::base::Fault;

// The bounds that cases/uva-227/statement.md promises.
const MOST_PUZZLES: usize = 300;
const MOST_MOVES: usize = 3000;
const LONGEST_LINE: usize = 200;

/// Reads every input that has one natural meaning.
pub fn read(input: &str) -> Result<Vec<Puzzle>, Fault> {
    let mut lines = (1..).zip(input.trim_start_matches('\u{feff}').lines());
    let mut puzzles = Vec::new();
    while let Some((start, first)) = lines.find(|(_, line)| !line.trim().is_empty()) {
        if first.trim_end() == "Z" {
            break;
        }
        let rows: Vec<_> =
            [(start, first)].into_iter().chain(lines.by_ref().take(SIDE - 1)).collect();
        let frame = read_frame(start, &rows)?;
        let mut sequence = String::new();
        loop {
            let Some((_, line)) = lines.next() else {
                let line = start + SIDE;
                return Err(fault!(
                    "line {line}: the moves that start here never end; close them with 0"
                ));
            };
            if let Some((last, _)) = line.split_once('0') {
                sequence.push_str(last);
                break;
            }
            sequence.extend([line, "\n"]);
        }
        puzzles.push(Puzzle { frame, sequence });
    }
    Ok(puzzles)
}

fn read_frame(start: usize, rows: &[(usize, &str)]) -> Result<Frame, Fault> {
    let frame = format!("line {start}: the frame that starts here");
    if rows.len() < SIDE {
        return Err(fault!("{frame} has only {} rows of {SIDE}", rows.len()));
    }
    let mut cells = [' '; CELLS];
    for (cells, (line, row)) in cells.chunks_mut(SIDE).zip(rows) {
        let row: Vec<char> = row.trim_end().chars().collect();
        let too_long = || fault!("line {line}: a row has {SIDE} characters, not {}", row.len());
        cells.get_mut(..row.len()).ok_or_else(too_long)?.copy_from_slice(&row);
    }
    match (0..CELLS).filter(|&cell| cells[cell] == ' ').collect::<Vec<_>>()[..] {
        [gap] => Ok(Frame { cells, gap }),
        ref gaps => Err(fault!("{frame} has {} blanks; it needs exactly one", gaps.len())),
    }
}

/// The input that holds these puzzles.
pub fn write(puzzles: &[Puzzle]) -> String {
    let mut text = String::new();
    for puzzle in puzzles {
        for row in puzzle.frame.cells.chunks(SIDE) {
            text.extend(row.iter().chain(&['\n']));
        }
        text.extend([&puzzle.sequence, "0\n"]);
    }
    text + "Z\n"
}

/// The right output for these puzzles.
pub fn output(puzzles: &[Puzzle]) -> String {
    let record = |(puzzle, number): (&Puzzle, usize)| {
        let mut text = format!("Puzzle #{number}:\n");
        match puzzle.frame.after(puzzle.moves()) {
            Some(frame) => {
                for (cell, letter) in (1..).zip(frame.cells) {
                    text.extend([letter, if cell % SIDE == 0 { '\n' } else { ' ' }]);
                }
            }
            None => text.push_str("This puzzle has no final configuration.\n"),
        }
        text
    };
    puzzles.iter().zip(1..).map(record).collect::<Vec<_>>().join("\n")
}

/// Accepts only what the statement settles, so that no right program can fail on it.
pub fn validate(input: &str) -> Result<(), Fault> {
    let puzzles = read(input)?;
    if !(1..=MOST_PUZZLES).contains(&puzzles.len()) {
        return Err(fault!("an input holds 1 to {MOST_PUZZLES} puzzles, not {}", puzzles.len()));
    }
    for (puzzle, number) in puzzles.iter().zip(1..) {
        if let Some(fault) = unsettled(puzzle) {
            return Err(fault!("puzzle {number}: {fault}"));
        }
    }
    let strict = write(&puzzles);
    if strict == input {
        return Ok(());
    }
    let pairs = input.split_inclusive('\n').zip(strict.split_inclusive('\n'));
    let line = pairs.take_while(|(given, strict)| given == strict).count();
    Err(match strict.split_inclusive('\n').nth(line) {
        Some(expected) => fault!("line {}: it must be exactly {expected:?}", line + 1),
        None => fault!("line {}: nothing may follow the closing Z", line + 1),
    })
}

/// Why the statement does not cover this puzzle, if it does not.
pub fn unsettled(puzzle: &Puzzle) -> Option<String> {
    let cells = puzzle.frame.cells;
    let letters: HashSet<char> = cells.into_iter().filter(char::is_ascii_uppercase).collect();
    let sequence = format!("{}0", puzzle.sequence);
    if letters.len() != CELLS - 1 {
        Some("the tiles must be 24 different capital letters".into())
    } else if cells[0] == 'Z' {
        Some("a first row that starts with Z can be taken for the end of the data".into())
    } else if let Some(other) = puzzle.sequence.chars().find(|c| *c != '\n' && !MOVES.contains(c)) {
        Some(format!("{other:?} is not one of the moves A, B, L and R"))
    } else if sequence.lines().any(|line| !(1..=LONGEST_LINE).contains(&line.len())) {
        Some(format!("a line of moves holds 1 to {LONGEST_LINE} characters"))
    } else if puzzle.moves().count() > MOST_MOVES {
        Some(format!("a puzzle has at most {MOST_MOVES} moves"))
    } else {
        None
    }
}
