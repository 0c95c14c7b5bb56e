//! The working behind a right count, and the known slips that would give a wrong one.

use num_bigint::BigUint;

use super::draw;
use super::query::Query;
use super::search::{optimum, over_lines};
use super::shape::{Line, Shape};
use crate::base::text::clip;
use crate::oracle::target::Sense;

/// A value that a mistake leads to, and the mistake.
type Slip = (BigUint, String);

pub fn explain(query: &Query, stated: &str) -> Result<Vec<String>, String> {
    let (working, slips) = match query {
        Query::Lines(shape) if shape.dimensions > 8 => return Ok(Vec::new()),
        Query::Lines(shape) => (line_families(*shape), line_slips(*shape)),
        Query::Score(shape, board) => {
            let lines = shape.lines()?;
            let owned = |lines: &[Line], mark: Option<bool>| {
                let owners = lines.iter().filter_map(|line| line.owner(board));
                owners.filter(|&owner| mark.is_none_or(|mark| mark == owner)).count()
            };
            let mut slips = without_diagonals(*shape, &lines, |fewer| Some(owned(fewer, None)));
            slips.push((owned(&lines, Some(true)).into(), "counting only the lines of X".into()));
            slips.push((owned(&lines, Some(false)).into(), "counting only the lines of O".into()));
            (format!("The board is:\n{}", draw::board(*shape, &lines, board)), slips)
        }
        Query::Best(shape, crosses, sense) => best(*shape, *crosses, *sense, stated)?,
    };
    let slip = slips.into_iter().find(|(value, _)| value.to_string() == stated);
    let slip = slip.map(|(_, slip)| format!("Possibly a known slip: {slip} gives {stated}."));
    Ok([working].into_iter().chain(slip).collect())
}

/// "The 3x3x3 board has 49 lines: 27 lines along an axis, …".
pub fn line_families(shape: Shape) -> String {
    let sizes = shape.family_sizes().into_iter().zip(1..);
    let families: Vec<String> = sizes.map(|(size, family)| shape.in_family(size, family)).collect();
    let total = clip(&shape.line_count().to_string(), 80);
    format!("The {shape} board has {total} lines: {}.", draw::joined(&families))
}

fn line_slips(shape: Shape) -> Vec<Slip> {
    let (total, sizes) = (shape.line_count(), shape.family_sizes());
    let side = BigUint::from(shape.side);
    let mut slips = Vec::new();
    for (size, family) in sizes.iter().zip(1..).skip(1) {
        let name = shape.in_family(size, family);
        slips.push((&total - size, format!("leaving out the {name}")));
        slips.push((&total + size, format!("counting the {name} twice")));
        slips.push((&total - size / 2u8, format!("finding only half of the {name}")));
    }
    slips.push((sizes[0].clone(), "leaving out every diagonal".into()));
    slips.push((&total * 2u8, "counting each line from both ends, or once for each player".into()));
    let flat = Shape { dimensions: 2, ..shape }.line_count();
    if let [_, _, space] = &sizes[..] {
        let (layers, pillars) = (&flat * &side, &side * &side);
        let planes = &layers * 3u8;
        let twice =
            "adding up the planes in all three directions, which counts each axis line twice,";
        slips.extend([
            (&layers + &pillars + space, "leaving out the diagonals of the upright planes".into()),
            (&layers + &pillars, "counting only the layers and the pillars".into()),
            (&total - &side * 2u8, "leaving out the diagonals of one set of planes".into()),
            (&total + 12u8 - &side * 6u8, "taking plane diagonals only on the six faces".into()),
            (&planes + space, twice.into()),
            (planes, format!("{twice} and leaving out the space diagonals,")),
            (layers, "counting only the lines inside each layer".into()),
        ]);
    }
    slips.push((flat, "counting the lines of the flat board".into()));
    for side in [shape.side.saturating_add(1), shape.side.max(3) - 1] {
        let other = Shape { side, ..shape };
        slips.push((other.line_count(), format!("recalling the count for the {other} board")));
    }
    slips
}

/// What `value` comes to without the longest diagonals, and without any.
fn without_diagonals(
    shape: Shape,
    lines: &[Line],
    value: impl Fn(&[Line]) -> Option<usize>,
) -> Vec<Slip> {
    let slips = (2..=shape.dimensions).rev().filter_map(|family| {
        let (kept, left_out): (Vec<Line>, Vec<Line>) =
            lines.iter().partition(|l| l.family < family);
        Some((
            value(&kept)?.into(),
            format!("leaving out the {}", draw::families(shape, &left_out)),
        ))
    });
    slips.collect()
}

fn best(
    shape: Shape,
    crosses: usize,
    sense: Sense,
    stated: &str,
) -> Result<(String, Vec<Slip>), String> {
    let (lines, found) = (shape.lines()?, optimum(shape, crosses, sense)?);
    let cells = shape.cells();
    let mut slips = without_diagonals(shape, &lines, |fewer| {
        over_lines(fewer, cells, crosses, sense).map(|found| found.score)
    });
    let other = if sense == Sense::Min { Sense::Max } else { Sense::Min };
    let reversed = optimum(shape, crosses, other).ok();
    slips.extend(reversed.map(|found| (found.score.into(), "optimising the other way".into())));
    slips.push(((2 * found.score).into(), "counting each line from both ends".into()));
    slips.push((lines.len().into(), "counting every line of the board, complete or not,".into()));
    let free = "maximising one indicator for each line and player, with nothing to hold it at 0,";
    slips.push(((2 * lines.len()).into(), free.into()));
    let is_beyond = |value: usize| (value < found.score) == (sense == Sense::Min);
    let beyond = match stated.parse() {
        Ok(value) if is_beyond(value) => format!("No board with {crosses} crosses has {value}. "),
        _ => String::new(),
    };
    let drawing = draw::board(shape, &lines, &found.board);
    Ok((format!("{beyond}This board reaches {}:\n{drawing}", found.score), slips))
}
