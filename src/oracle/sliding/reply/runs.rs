//! Finds the runs of moves in one line of a reply: `5, 8, 6`, `ULDR`, `slide 5 up, then 8 left`.

use std::ops::Range;

use super::super::board::Direction;
use super::super::moves::{Move, MoveNotation};
use crate::reply::keep;

/// Words that may stand between the moves of a run.
const FILLERS: [&str; 30] = [
    "then",
    "and",
    "next",
    "finally",
    "first",
    "now",
    "again",
    "the",
    "to",
    "into",
    "with",
    "tile",
    "tiles",
    "move",
    "moves",
    "slide",
    "slides",
    "push",
    "swap",
    "go",
    "goes",
    "gap",
    "blank",
    "empty",
    "space",
    "square",
    "back",
    "it",
    "rightarrow",
    "quad",
];
const GAP_WORDS: [&str; 3] = ["gap", "blank", "empty"];
/// After one of these, a number is a count and not a tile.
const UNITS: [&str; 8] =
    ["moves", "move", "steps", "step", "slides", "inversions", "inversion", "times"];
/// The most times that `R3` or `R×3` may repeat a move.
const MOST_REPEATS: usize = 99;
/// A sequence stops growing once it is longer than this, and is no answer.
pub const MOST_MOVES: usize = 50_000;

#[derive(Clone, Debug, Default)]
pub struct MoveRun {
    pub moves: Vec<Move>,
    /// From its first move to its last, in the line.
    pub span: Range<usize>,
    /// Nothing but fillers comes before it in the line, or after it.
    pub opens: bool,
    pub closes: bool,
    /// It has words such as "slide" or "tile", which a stray number lacks.
    pub worded: bool,
    /// It is one side of an "or".
    pub alternative: bool,
}

/// Words, numbers and single signs, each with its offset.
fn tokens(line: &str) -> Vec<(usize, &str)> {
    let class = |c: char| if c.is_ascii_digit() { 1 } else { 2 * u8::from(c.is_alphabetic()) };
    let mut spans: Vec<(Range<usize>, u8)> = Vec::new();
    for (at, c) in line.char_indices().filter(|(_, c)| !c.is_whitespace()) {
        match spans.last_mut() {
            Some((span, last)) if span.end == at && *last == class(c) && *last != 0 => {
                span.end += c.len_utf8()
            }
            _ => spans.push((at..at + c.len_utf8(), class(c))),
        }
    }
    spans.into_iter().map(|(span, _)| (span.start, &line[span])).collect()
}

/// The directions that a token spells. `arrows`: whether → is one here, and not a separator.
fn directions(token: &str, arrows: bool) -> Option<Vec<Direction>> {
    let lower = token.to_lowercase();
    let word = lower.trim_end_matches("wards").trim_end_matches("ward");
    if let Some(way) = Direction::ALL.into_iter().find(|way| way.name() == word) {
        return Some(vec![way]);
    }
    let is_word = matches!(&lower[..], "dull" | "lull" | "url") && token != token.to_uppercase();
    let letter = |c: char| match c {
        '↑' => Some(Direction::Up),
        '←' => Some(Direction::Left),
        '↓' => Some(Direction::Down),
        '→' if arrows => Some(Direction::Right),
        _ => Direction::ALL.into_iter().find(|way| way.letter() == c.to_ascii_uppercase()),
    };
    if is_word { None } else { token.chars().map(letter).collect() }
}

pub fn runs(line: &str, notation: MoveNotation) -> Vec<MoveRun> {
    let tokens = tokens(line);
    let spelt = |(_, token): &(usize, &str)| token.is_ascii() && directions(token, false).is_some();
    let arrows = !tokens.iter().any(spelt);
    let mut reader = RunReader {
        notation,
        arrows,
        runs: Vec::new(),
        run: MoveRun::default(),
        subject: notation,
    };
    reader.run.opens = true;
    for index in 0..tokens.len() {
        if !reader.take(&tokens, index) {
            reader.finish(tokens[index].1.eq_ignore_ascii_case("or"));
        }
    }
    reader.run.closes = true;
    reader.finish(false);
    reader.runs
}

struct RunReader {
    notation: MoveNotation,
    arrows: bool,
    runs: Vec<MoveRun>,
    run: MoveRun,
    /// Whose the next direction is: "5 up" and "gap up" say so themselves.
    subject: MoveNotation,
}

impl RunReader {
    /// Whether a token belongs to the run that is being read.
    fn take(&mut self, tokens: &[(usize, &str)], index: usize) -> bool {
        let (at, token) = tokens[index];
        let word = |index: usize| tokens.get(index).map_or(String::new(), |t| t.1.to_lowercase());
        let (previous, lower, next) = (word(index.wrapping_sub(1)), word(index), word(index + 1));
        let end = at + token.len();
        let touches_previous = index > 0 && tokens[index - 1].0 + tokens[index - 1].1.len() == at;
        let touches_next = tokens.get(index + 1).is_some_and(|next| next.0 == end);
        let by_tile = self.notation == MoveNotation::Tiles;
        if token.starts_with(|c: char| c.is_ascii_digit()) {
            let number = token.parse().unwrap_or(usize::MAX);
            if by_tile {
                let unit = if next == "-" { word(index + 2) } else { next.clone() };
                let counts = UNITS.contains(&&unit[..])
                    && previous != "tile"
                    && !unit_is_verb(tokens, index);
                let is_size = [&previous, &next].iter().any(|word| matches!(&word[..], "x" | "×"));
                return !counts && !is_size && self.push(&[Move::Tile(number)], at..end);
            } else if next == "times"
                || matches!(&previous[..], "x" | "×")
                || touches_previous && self.run.span.end == at
            {
                return self.repeat(number, end);
            } else if touches_next && directions(&next, false).is_some() {
                // "2R" is twice right to some and tile 2 to others.
                return false;
            }
            self.subject = MoveNotation::TileMoves;
            return !UNITS.contains(&&next[..]) || unit_is_verb(tokens, index);
        }
        let contraction = touches_previous && matches!(&previous[..], "'" | "’");
        if let Some(ways) = directions(token, self.arrows).filter(|_| !contraction) {
            if by_tile {
                return true;
            }
            let subject = std::mem::replace(&mut self.subject, self.notation);
            let moves: Vec<Move> =
                ways.into_iter().map(|way| Move::Gap(subject.turn(way))).collect();
            return self.push(&moves, at..end);
        }
        if GAP_WORDS.contains(&&lower[..])
            && !matches!(&word(index.wrapping_sub(2))[..], "into" | "to")
        {
            self.subject = MoveNotation::GapMoves;
        }
        match &lower[..] {
            "twice" if !by_tile => self.repeat(2, end),
            "x" | "×" | "times" => !by_tile,
            "," | ";" | "then" | "and" => {
                self.subject = self.notation;
                true
            }
            "." => {
                !touches_next
                    && matches!(
                        &next[..],
                        "" | "then" | "next" | "finally" | "now" | "move" | "slide"
                    )
            }
            "-" | "–" | ">" | "→" | "⇒" | "[" | "]" | "(" | ")" | "{" | "}" | "\"" | "'" | "|" => {
                true
            }
            _ => {
                let filler = FILLERS.contains(&&lower[..]);
                self.run.worded |=
                    matches!(&lower[..], "tile" | "move" | "slide" | "push" | "swap");
                filler
            }
        }
    }

    fn push(&mut self, moves: &[Move], span: Range<usize>) -> bool {
        let start = if self.run.moves.is_empty() { span.start } else { self.run.span.start };
        self.run.span = start..span.end;
        if self.run.moves.len() <= MOST_MOVES {
            self.run.moves.extend(moves);
        }
        true
    }

    fn repeat(&mut self, times: usize, end: usize) -> bool {
        let last = self.run.moves.last().copied().filter(|_| (1..=MOST_REPEATS).contains(&times));
        last.is_some_and(|last| self.push(&vec![last; times - 1], end..end))
    }

    /// Ends the run at a token that is no part of one.
    fn finish(&mut self, at_or: bool) {
        let mut run = std::mem::take(&mut self.run);
        self.subject = self.notation;
        self.run.alternative = at_or;
        if !run.moves.is_empty() {
            run.alternative |= at_or;
            keep(&mut self.runs, run);
        }
    }
}

/// In "5 moves up" the number is a tile, and in "5 moves" a count.
fn unit_is_verb(tokens: &[(usize, &str)], number: usize) -> bool {
    tokens.get(number + 2).is_some_and(|(_, word)| {
        word.len() > 1
            && directions(word, false).is_some_and(|ways| ways.len() == 1)
            && word.is_ascii()
    })
}
