//! Findings on a wrong claim: the working behind the right value, and slips that give the claimed one.

use super::answer::{self, depth_counts, factorial};
use super::board::{Board, Metric, joined};
use super::query::{SlidingQuery, Verb};
use super::solver::{self, Searched};
use crate::base::text::{clip, count};

/// The most characters of a list that a finding shows.
pub const LISTED: usize = 240;

/// The parity argument, with this board's numbers.
pub fn parity(board: &Board) -> String {
    let (inversions, shape) = (board.inversions(), board.shape);
    let has = format!("the board has {}", count(inversions, "inversion"));
    let so = if board.is_solvable() { "so it can be solved" } else { "so it cannot be solved" };
    let parity = if board.is_solvable() { "even" } else { "odd" };
    let jumped = count(shape.columns - 1, "tile");
    if shape.is_line() {
        format!("tiles in one line cannot pass each other, and {has}, {so}")
    } else if shape.columns % 2 == 1 {
        format!(
            "{has}, an {parity} number, {so}: a vertical move jumps {jumped} in reading order and a \
             sideways one none, so the parity never changes, and the goal has 0"
        )
    } else {
        let height = board.gap_height();
        format!(
            "{has} and its gap is {} above the bottom; {inversions} + {height} = {} is {parity}, {so}: \
             a vertical move jumps {jumped} in reading order and changes the gap's row by one, so \
             the parity of this sum never changes, and the goal has 0",
            count(height, "row"),
            inversions + height as u64
        )
    }
}

pub fn findings(query: &SlidingQuery, stated: &str) -> Vec<String> {
    let slips = slips(query).into_iter().filter(|(value, _)| value == stated.trim());
    let slips = slips.map(|(_, how)| format!("the answer given may come from {how}"));
    working(query).into_iter().chain(slips.take(1)).map(|text| sentence(&text)).collect()
}

/// A finding with its capital and its stop, or a colon if a drawing follows.
pub fn sentence(text: &str) -> String {
    let mut text = text.split_once('\n').map_or(format!("{text}."), |(a, b)| format!("{a}:\n{b}"));
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

fn working(query: &SlidingQuery) -> Option<String> {
    let SlidingQuery { board, metric, .. } = query;
    let cells = board.shape.cells();
    Some(match query.verb {
        Verb::Solvable => parity(board),
        Verb::Inversions => {
            let tiles = board.reading().zip(board.inversions_by_tile()).filter(|&(_, n)| n > 0);
            let terms: Vec<String> =
                tiles.map(|(tile, n)| format!("{n} after tile {tile}")).collect();
            let terms = if terms.is_empty() { "none".to_owned() } else { terms.join(", ") };
            format!("smaller tiles that follow a larger one: {}", clip(&terms, LISTED))
        }
        Verb::Distance | Verb::Solve | Verb::Hint | Verb::Effort => match solver::shortest(query) {
            Searched::Unsolvable => parity(board),
            Searched::Shortest { path, .. } if path.is_empty() => {
                "the board is already solved".into()
            }
            Searched::Shortest { path, .. } => {
                let tiles = clip(&joined(board.clone().play(&path)), LISTED);
                format!(
                    "a shortest solution has {}, of the tiles {tiles}",
                    count(path.len(), "move")
                )
            }
            Searched::Unproven { .. } => return None,
        },
        Verb::Reachable if board.shape.is_line() => {
            format!(
                "tiles in one line keep their order, so only the gap's {} differ",
                count(cells, "place")
            )
        }
        Verb::Reachable => {
            format!(
                "no move changes the parity, so exactly half of the {cells}! arrangements are reachable"
            )
        }
        Verb::Diameter | Verb::Antipodes => {
            let counts = depth_counts(board.shape, *metric).ok()?;
            let (all, farthest) = (counts.iter().sum::<usize>(), *counts.last()?);
            let depth = count(counts.len() - 1, "move");
            format!(
                "a search of all {all} reachable positions ends with {farthest} at {depth} from the goal"
            )
        }
    })
}

/// Values that known mistakes lead to, each with its mistake.
fn slips(query: &SlidingQuery) -> Vec<(String, &'static str)> {
    let SlidingQuery { board, verb, .. } = query;
    let cells = board.shape.cells();
    let (metric, miscounted) = match query.metric {
        Metric::Single => (Metric::Multi, "counting a slide of several tiles as one move"),
        Metric::Multi => (Metric::Single, "counting every tile of a slide as a move"),
    };
    // A slip is not worth a long search.
    let changed = |verb, metric| {
        answer::line(&SlidingQuery { verb, metric, budget: 10_000, board: board.clone() }).ok()
    };
    let plus = |extra: usize| Some((board.inversions() + extra as u64).to_string());
    let slips = match verb {
        Verb::Solvable if board.shape.is_line() => vec![],
        Verb::Solvable => {
            let how =
                "testing the inversions alone, which works only with an odd number of columns";
            vec![(Some(board.inversions().is_multiple_of(2).to_string()), how)]
        }
        Verb::Inversions => vec![
            (plus(board.gap), "counting the gap as a tile 0"),
            (plus(cells - 1 - board.gap), "counting the gap as the highest tile"),
        ],
        Verb::Distance => vec![
            (
                Some(board.manhattan().iter().sum::<usize>().to_string()),
                "the Manhattan distance, which lets tiles pass through each other",
            ),
            (changed(*verb, metric), miscounted),
        ],
        Verb::Reachable => vec![
            (Some(factorial(cells).to_string()), "counting every arrangement"),
            (Some(factorial(cells - 1).to_string()), "arranging the tiles but not the gap"),
            (Some((factorial(cells - 1) / 2u8).to_string()), "keeping the gap in its corner"),
            (
                Some((answer::reachable(board.shape) - 1u8).to_string()),
                "leaving out the goal itself",
            ),
        ],
        Verb::Diameter => {
            let levels =
                depth_counts(board.shape, query.metric).ok().map(|all| all.len().to_string());
            vec![
                (changed(*verb, metric), miscounted),
                (levels, "counting positions rather than moves"),
            ]
        }
        Verb::Antipodes => vec![(changed(*verb, metric), miscounted)],
        Verb::Solve | Verb::Hint | Verb::Effort => vec![],
    };
    slips.into_iter().filter_map(|(value, how)| Some((value?, how))).collect()
}
