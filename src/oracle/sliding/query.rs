//! The query language: one line such as `distance 3x3 8 6 7 2 5 4 3 0 1 multi`.

use std::fmt;

use super::board::{Board, Metric, Tray, joined};
use crate::base::text::clip;
use crate::base::{Fault, did_you_mean};
use crate::oracle::builtin::each_line;

/// About ten seconds of search. Counting nodes keeps answers the same on any machine under any load.
pub const DEFAULT_BUDGET: u64 = 300_000_000;
const MOST_CELLS: usize = 1_000_000;

named! {
    pub enum Verb {
        Solvable = "solvable",
        Inversions = "inversions",
        Distance = "distance",
        Solve = "solve",
        Hint = "hint",
        Effort = "effort",
        Reachable = "reachable",
        Diameter = "diameter",
        Antipodes = "antipodes",
    }
}

impl Verb {
    /// Whether it asks about one position, rather than all those of a size.
    pub fn takes_tiles(self) -> bool {
        !matches!(self, Self::Reachable | Self::Diameter | Self::Antipodes)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SlidingQuery {
    pub verb: Verb,
    /// The goal, if the verb takes no tiles.
    pub board: Board,
    pub metric: Metric,
    /// The most nodes that a search may visit.
    pub budget: u64,
}

impl SlidingQuery {
    pub fn new(verb: Verb, board: Board, metric: Metric) -> Self {
        Self { verb, board, metric, budget: DEFAULT_BUDGET }
    }

    pub fn parse(line: &str) -> Result<Self, Fault> {
        let line = line.to_lowercase();
        let mut words =
            line.split(|c: char| c.is_whitespace() || c == ',').filter(|w| !w.is_empty());
        let name = words.next().unwrap_or_default();
        let Some(verb) = Verb::named(name) else {
            let remedy = did_you_mean(name, Verb::NAMES);
            return Err(fault!("unknown query `{}`; {remedy}", clip(name, 40)));
        };
        let shape =
            parse_shape(words.next().ok_or_else(|| fault!("`{name}` needs a size, such as 3x3"))?)?;
        let (mut tiles, mut metric, mut budget) = (Vec::new(), Metric::Single, DEFAULT_BUDGET);
        for word in words {
            let unreadable = |what| fault!("`{}` is not {what}", clip(word, 40));
            if word == "multi" {
                metric = Metric::Multi;
            } else if let Some(nodes) = word.strip_prefix("nodes=") {
                let nodes = nodes.replace('_', "").parse();
                budget = nodes.map_err(|_| unreadable("a budget such as nodes=1000000"))?;
            } else {
                tiles.push(word.parse().map_err(|_| unreadable("a tile, `multi` or `nodes=N`"))?);
            }
        }
        let board = match verb.takes_tiles() {
            true => Board::new(shape, tiles)?,
            false if tiles.is_empty() => Board::goal(shape),
            false => return Err(fault!("`{name}` takes a size but no tiles")),
        };
        Ok(Self { verb, board, metric, budget })
    }
}

fn parse_shape(word: &str) -> Result<Tray, Fault> {
    let sides = word.split_once(['x', '×']);
    match sides.and_then(|(rows, columns)| rows.parse::<usize>().ok().zip(columns.parse().ok())) {
        Some((rows, columns)) if (1..=MOST_CELLS).contains(&rows.saturating_mul(columns)) => {
            Ok(Tray::new(rows, columns))
        }
        Some(_) => Err(fault!("a board has 1 to {MOST_CELLS} cells, and {word} does not")),
        None => Err(fault!("`{}` is not a size; write rows x columns, as in 3x4", clip(word, 40))),
    }
}

impl fmt::Display for SlidingQuery {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.verb.name(), self.board.shape)?;
        if self.verb.takes_tiles() {
            write!(f, " {}", joined(&self.board.tiles))?;
        }
        if self.budget != DEFAULT_BUDGET {
            write!(f, " nodes={}", self.budget)?;
        }
        f.write_str(if self.metric == Metric::Multi { " multi" } else { "" })
    }
}

pub fn map<T>(
    input: &str,
    work: impl Fn(SlidingQuery) -> Result<T, Fault>,
) -> Result<Vec<T>, Fault> {
    each_line(input, |line| work(SlidingQuery::parse(line)?))
}

/// The query of a question, whose input holds just one.
pub fn only(input: &str) -> Result<SlidingQuery, Fault> {
    let queries = <[SlidingQuery; 1]>::try_from(map(input, Ok)?);
    let [query] = queries.map_err(|all| fault!("a question has one query, not {}", all.len()))?;
    Ok(query)
}

pub fn write(queries: &[SlidingQuery]) -> String {
    queries.iter().map(|query| query.to_string() + "\n").collect()
}
