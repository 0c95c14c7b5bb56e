//! Reads cells that are given by their coordinates, and boards that are given as lists of them.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::super::draw;
use super::super::shape::Shape;
use super::FoundBoard;
use crate::base::text::pattern;
use crate::reply::keep;

static TUPLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"[(\[] ?(?:[a-z]+ ?=? ?)?\d{1,3}(?: ?, ?(?:[a-z]+ ?=? ?)?\d{1,3})+ ?[)\]]",
        r"|(?:\[\d{1,3}\]){2,}|(?m:^ ?(?:\| ?\d{1,3} ?){2,})"
    ))
});
static LAYER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:(?:layer|level|slice|plane) ?|z ?= ?)(\d{1,3})\b"));
static MARK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:\b|_)(?:(xs?|cross(?:es)?)|os?|n[oa]ughts?)(?:\b|_)( ?, ?y| ?= ?\d)?")
});
static OWN_MARK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^ ?(?:[:=|→-]|->|is) ?['"]?([xo])['"]? ?(?:$|[\n,;|.(])"#));
static OF_LINES: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(?:lines?|diagonals?)\b"));
static REST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:rest|remaining|other|others|elsewhere)\b"));

/// Coordinates as written, before it is known whether they count from 0 or from 1.
pub struct Tuple {
    pub numbers: Vec<usize>,
    /// Its first number is that of the heading above it.
    under_heading: bool,
    pub place: Range<usize>,
}

pub fn tuples(text: &str, shape: Shape) -> Vec<Tuple> {
    let (mut found, mut layer, mut end) = (Vec::new(), None, 0);
    for tuple in TUPLE.find_iter(text) {
        let heading = LAYER.captures_iter(&text[end..tuple.start()]).last();
        layer = heading.and_then(|heading| heading[1].parse().ok()).or(layer);
        end = tuple.end();
        let digits = tuple.as_str().split(|c: char| !c.is_ascii_digit());
        let mut numbers: Vec<usize> = digits.filter_map(|number| number.parse().ok()).collect();
        let under_heading = numbers.len() + 1 == shape.dimensions as usize;
        if let Some(layer) = layer.filter(|_| under_heading) {
            numbers.insert(0, layer);
        }
        if numbers.len() == shape.dimensions as usize {
            found.push(Tuple { numbers, under_heading, place: tuple.range() });
        }
    }
    found
}

/// The cell of each tuple; `None` for one off the board. They count from 0 if a 0 is more common
/// than the board's side. Headings may count differently from what stands under them.
pub fn cells(tuples: &[&Tuple], shape: Shape) -> Vec<Option<usize>> {
    let base = |of_headings: bool| {
        let numbers = tuples.iter().flat_map(|tuple| {
            let split = tuple.numbers.split_at(usize::from(tuple.under_heading));
            if of_headings { split.0 } else { split.1 }
        });
        let times = |value: usize| numbers.clone().filter(|&&number| number == value).count();
        usize::from(times(0) <= times(shape.side))
    };
    let bases = [base(false), base(true)];
    let cell = |tuple: &&Tuple| {
        tuple.numbers.iter().enumerate().try_fold(0, |cell, (axis, number)| {
            let at = number.checked_sub(bases[usize::from(axis == 0 && tuple.under_heading)])?;
            (at < shape.side).then_some(cell * shape.side + at)
        })
    };
    tuples.iter().map(cell).collect()
}

/// Tuples with no discussion between them, each with whether it holds a cross.
type Placing<'a> = Vec<(&'a Tuple, bool)>;

/// The mark that a text names last, other than for "the rest" or as an axis.
fn named_mark(text: &str) -> Option<bool> {
    let clauses = text
        .split(['.', ';', '\n'])
        .filter(|clause| !REST.is_match(clause) || text.trim_end().ends_with(clause.trim_end()));
    let marks = clauses.flat_map(|clause| MARK.captures_iter(clause));
    marks.filter(|mark| mark.get(2).is_none()).last().map(|mark| mark.get(1).is_some())
}

fn placings<'a>(text: &str, tuples: &'a [Tuple], shape: Shape) -> Vec<Placing<'a>> {
    let mut lists: Vec<(bool, Placing<'a>)> = Vec::new();
    let (mut end, mut mark) = (0, true);
    // The marks and the cells of the list so far.
    let (mut seen, mut placed) = (HashSet::new(), HashSet::new());
    for tuple in tuples {
        let gap = &text[end..tuple.place.start];
        let own = OWN_MARK.captures(&text[tuple.place.end..]).and_then(|own| own.get(1));
        end = tuple.place.end + own.map_or(0, |own| own.end());
        let named = named_mark(gap);
        mark = named.unwrap_or(mark);
        let of_lines = OF_LINES.is_match(gap);
        let is_other_mark = named.is_some() && !seen.contains(&mark);
        let is_discussion =
            gap.split(|c: char| !c.is_alphabetic()).filter(|w| w.len() > 1).count() > 6;
        let starts_again = named.is_some()
            && !is_other_mark
            && lists.last().is_some_and(|(_, list)| list.len() > shape.cells() / 3)
            && placed.contains(&tuple.numbers);
        if lists.is_empty() || of_lines || starts_again || is_discussion && !is_other_mark {
            keep(&mut lists, (of_lines, Vec::new()));
            (seen, placed) = Default::default();
        }
        seen.insert(mark);
        placed.insert(&tuple.numbers);
        if let Some((_, list)) = lists.last_mut() {
            list.push((tuple, own.map_or(mark, |own| own.as_str() == "x")));
        }
    }
    // Completed lines are often listed after a board. They cross, or at least come in whole lines.
    let is_of_lines = |list: &Placing<'_>| {
        let cells = cells(&list.iter().map(|&(tuple, _)| tuple).collect::<Vec<_>>(), shape);
        let even = |line: &[Option<usize>]| {
            let mut line: Vec<usize> = line.iter().flatten().copied().collect();
            line.sort_unstable();
            line.len() == shape.side && line.windows(3).all(|w| w[1] - w[0] == w[2] - w[1])
        };
        let whole = cells.chunks(shape.side).filter(|line| even(line)).count();
        cells.len().is_multiple_of(shape.side)
            && cells.len() != shape.cells()
            && 2 * whole * shape.side >= cells.len()
    };
    lists.retain(|(of_lines, list)| !(*of_lines && is_of_lines(list)));
    lists.into_iter().map(|(_, list)| list).collect()
}

/// The last list that is long enough to be a board with `crosses` crosses.
pub fn board(text: &str, shape: Shape, crosses: usize) -> Option<FoundBoard> {
    let tuples = tuples(text, shape);
    let first_mark = MARK.captures_iter(text).find(|mark| mark.get(2).is_none());
    let first_mark = first_mark.and_then(|mark| mark.get(0));
    let is_board = |list: &Placing<'_>| {
        let wanted = if list[0].1 { crosses } else { shape.cells() - crosses };
        let introduced = first_mark.is_some_and(|mark| mark.start() < list[0].0.place.start);
        let labelled = OWN_MARK.is_match(&text[list[0].0.place.end..]);
        (introduced || labelled) && 4 * list.len() >= 3 * wanted
    };
    let list = placings(text, &tuples, shape).into_iter().rfind(is_board)?;
    let place = list.first()?.0.place.start..list.last()?.0.place.end;
    Some(FoundBoard {
        board: fill(&list, text, shape),
        place,
        form: "the last list of coordinates",
    })
}

/// If only one mark is listed, the other takes the remaining cells.
fn fill(list: &Placing<'_>, text: &str, shape: Shape) -> Result<Vec<bool>, String> {
    let mut board = vec![None; shape.cells()];
    let cells = cells(&list.iter().map(|&(tuple, _)| tuple).collect::<Vec<_>>(), shape);
    for (&(tuple, cross), cell) in list.iter().zip(cells) {
        let written = &text[tuple.place.clone()];
        let cell = cell.ok_or_else(|| format!("the cell {written} is not on the board"))?;
        if board[cell].replace(cross) == Some(!cross) {
            return Err(format!("the cell {written} is given to both X and O"));
        }
    }
    let unlisted = [true, false].into_iter().find(|&mark| !board.contains(&Some(mark)));
    let marks = board.into_iter().enumerate().map(|(cell, mark)| {
        let empty =
            || format!("the cell {}, counting from 1, has no mark", draw::cell(shape, cell));
        mark.or(unlisted).ok_or_else(empty)
    });
    marks.collect()
}
