//! One line of the oracle's input.

use std::fmt;

use super::search::{ALWAYS_SOLVED, optimum};
use super::shape::{Shape, letters};
use crate::base::did_you_mean;
use crate::base::text::clip;
use crate::oracle::target::Sense;

const MOST_DIMENSIONS: u32 = 1000;
const FORMS: [(&str, &str); 4] = [
    ("lines", "lines N D"),
    ("score", "score N D BOARD"),
    ("min", "min N D XS"),
    ("max", "max N D XS"),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Query {
    Lines(Shape),
    Score(Shape, Vec<bool>),
    /// With this many crosses.
    Best(Shape, usize, Sense),
}

impl Query {
    pub fn parse(line: &str) -> Result<Self, String> {
        let mut words = line.split_whitespace();
        let verb = words.next().unwrap_or_default().to_lowercase();
        let Some((_, form)) = FORMS.iter().find(|(name, _)| *name == verb) else {
            let remedy = did_you_mean(&verb, FORMS.map(|(name, _)| name));
            return Err(format!("unknown query `{}`; {remedy}", clip(&verb, 30)));
        };
        let mut number = |name: &str| {
            let word = words.next().ok_or_else(|| format!("{name} is missing; write `{form}`"))?;
            word.parse::<usize>().map_err(|_| {
                format!("{name} cannot be `{}`; write `{form}` with whole numbers", clip(word, 30))
            })
        };
        let (side, dimensions) = (number("N")?, number("D")?);
        if side == 0 || !(1..=MOST_DIMENSIONS as usize).contains(&dimensions) {
            return Err(format!("N must be at least 1, and D from 1 to {MOST_DIMENSIONS}"));
        }
        let shape = Shape { side, dimensions: dimensions as u32 };
        let query = match verb.as_str() {
            "lines" => Self::Lines(shape),
            "score" => Self::Score(shape, board(shape, words.by_ref().flat_map(str::chars))?),
            _ => {
                let (crosses, cells) = (number("XS")?, shape.cells());
                if crosses > cells {
                    return Err(format!("{crosses} crosses do not fit in {cells} cells"));
                }
                Self::Best(shape, crosses, if verb == "min" { Sense::Min } else { Sense::Max })
            }
        };
        match words.next() {
            Some(extra) => Err(format!("unexpected `{}`; write `{form}`", clip(extra, 30))),
            None => Ok(query),
        }
    }

    /// Every query of an input; blank lines are skipped.
    pub fn all(input: &str) -> Result<Vec<Self>, String> {
        each(input, Ok)
    }

    /// The query of a question's input.
    pub fn only(input: &str) -> Result<Self, String> {
        let queries: Result<[Self; 1], _> = Self::all(input)?.try_into();
        queries.map(|[only]| only).map_err(|_| "the input must hold exactly one query".to_owned())
    }

    pub fn answer(&self) -> Result<String, String> {
        Ok(match self {
            Self::Lines(shape) => shape.line_count().to_string(),
            Self::Score(shape, board) => shape.score(board)?.to_string(),
            Self::Best(shape, count, sense) => optimum(*shape, *count, *sense)?.score.to_string(),
        })
    }

    /// Whether it is inside the bounds that the statement promises to programs.
    pub fn within_statement(&self) -> Result<(), String> {
        let (shape, most_cells) = match self {
            Self::Lines(shape) => (shape, 10_000),
            Self::Score(shape, _) => (shape, 256),
            Self::Best(shape, crosses, _) => {
                let cells = shape.cells();
                if cells <= ALWAYS_SOLVED && num_integer::binomial(cells, *crosses) > 20_000 {
                    return Err("the crosses can be placed in more than 20,000 ways".to_owned());
                }
                (shape, ALWAYS_SOLVED)
            }
        };
        if !(2..=10).contains(&shape.side) || shape.dimensions > 4 {
            Err("N must be from 2 to 10, and D at most 4".to_owned())
        } else if shape.cells() > most_cells {
            Err(format!("the board has more than {most_cells} cells"))
        } else {
            Ok(())
        }
    }
}

/// Applies `work` to every query, and names the line of any error.
pub fn each<T>(input: &str, work: impl Fn(Query) -> Result<T, String>) -> Result<Vec<T>, String> {
    let lines = input.trim_start_matches('\u{feff}').lines().zip(1..);
    lines
        .filter(|(line, _)| !line.trim().is_empty())
        .map(|(line, number)| {
            Query::parse(line).and_then(&work).map_err(|why| format!("line {number}: {why}"))
        })
        .collect()
}

fn board(shape: Shape, marks: impl Iterator<Item = char>) -> Result<Vec<bool>, String> {
    let read = |mark: char| match mark {
        'X' | 'x' => Ok(true),
        'O' | 'o' => Ok(false),
        _ => Err(format!("the board holds `{mark}`; use only the letters X and O")),
    };
    let board: Vec<bool> = marks.map(read).collect::<Result<_, _>>()?;
    if board.len() == shape.cells() {
        return Ok(board);
    }
    let needed = num_bigint::BigUint::from(shape.side).pow(shape.dimensions).to_string();
    Err(format!("the {shape} board needs {} letters, not {}", clip(&needed, 30), board.len()))
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (verb, shape, last) = match self {
            Self::Lines(shape) => ("lines", shape, String::new()),
            Self::Score(shape, board) => ("score", shape, format!(" {}", letters(board))),
            Self::Best(shape, crosses, Sense::Min) => ("min", shape, format!(" {crosses}")),
            Self::Best(shape, crosses, Sense::Max) => ("max", shape, format!(" {crosses}")),
        };
        write!(f, "{verb} {} {}{last}", shape.side, shape.dimensions)
    }
}
