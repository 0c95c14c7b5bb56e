//! Judges a list of a board's lines.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::super::shape::{Line, Shape};
use super::super::{draw, explain};
use super::coordinates::{self, Tuple};
use super::{claimed, ruling};
use crate::base::text::{clip, count, pattern};
use crate::base::{Judgement, Verdict};

static FRESH_START: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:final|corrected|revised|complete list|full list|again)\b"));
static EXAMPLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"e\.g\.|\bexample\b|\bsuch as\b|\bcoordinates?\b|\brange"));

/// The tuples of each listed line. A line of text holds whole lines, or one line by its two ends.
fn entries<'a>(text: &str, tuples: &'a [Tuple], side: usize) -> Vec<&'a [Tuple]> {
    let gap = |a: &Tuple, b: &Tuple| &text[a.place.end..b.place.start];
    let restart = tuples.windows(2).enumerate().rposition(|(at, pair)| {
        FRESH_START.is_match(gap(&pair[0], &pair[1])) && 3 * (tuples.len() - at) > tuples.len()
    });
    let tuples = &tuples[restart.map_or(0, |at| at + 1)..];
    let rows: Vec<&[Tuple]> = tuples.chunk_by(|a, b| !gap(a, b).contains('\n')).collect();
    if rows.iter().all(|row| row.len() == 1) {
        return tuples.chunks(side).collect();
    }
    let is_example = |row: &[Tuple]| {
        EXAMPLE.is_match(text[..row[0].place.start].rsplit('\n').next().unwrap_or_default())
    };
    let listed =
        rows.into_iter().filter(|row| row.len() > 1 && (row.len() > side || !is_example(row)));
    listed.flat_map(|row| row.chunks(side)).collect()
}

pub fn judge(shape: Shape, text: &str) -> Result<Judgement, String> {
    let lines = shape.lines()?;
    let tuples = coordinates::tuples(text, shape);
    let entries = entries(text, &tuples, shape.side);
    if entries.is_empty() {
        let why = "The reply lists no lines by the coordinates of their cells.";
        return Ok(Judgement::new(Verdict::NoAnswer).finding(why));
    }
    let mut known = BTreeMap::new();
    for (index, line) in lines.iter().enumerate() {
        let cells: Vec<Option<usize>> = line.cells().map(Some).collect();
        known.insert(vec![cells[0], cells[cells.len() - 1]], index);
        known.insert(cells, index);
    }
    let all: Vec<&Tuple> = entries.iter().copied().flatten().collect();
    let mut cells = coordinates::cells(&all, shape).into_iter();
    let (mut times, mut strays) = (vec![0; lines.len()], Vec::new());
    for entry in &entries {
        let mut own: Vec<Option<usize>> = cells.by_ref().take(entry.len()).collect();
        own.sort_unstable();
        match known.get(&own) {
            Some(&index) => times[index] += 1,
            None => {
                strays.push(clip(&text[entry[0].place.start..entry[entry.len() - 1].place.end], 80))
            }
        }
    }

    let mut findings = Vec::new();
    for (what, often) in [("leaves out", 0..1), ("repeats", 2..usize::MAX)] {
        let found: Vec<Line> =
            lines.iter().zip(&times).filter(|(_, n)| often.contains(*n)).map(|(l, _)| *l).collect();
        if !found.is_empty() {
            findings.push(format!(
                "Counting cells from 1, the list {what} {}",
                draw::lines(shape, &found)
            ));
        }
    }
    if !strays.is_empty() {
        findings.push(format!("These are not lines:{}", draw::listed(strays.into_iter())));
    }
    let after = all.last().map_or("", |tuple| &text[tuple.place.end..]);
    // Anything up to the largest family may be a subtotal.
    let claim =
        claimed::claims(after, usize::MAX).pop().filter(|&claim| 3 * claim > 2 * lines.len());
    if let Some(claim) = claim.filter(|&claim| claim != entries.len()) {
        findings.push(format!("The reply claims {claim} lines, but lists {}.", entries.len()));
    }
    if !findings.is_empty() {
        findings.push(explain::line_families(shape));
    }
    let (expected, got) = (count(lines.len(), "line"), count(entries.len(), "line"));
    Ok(Judgement { stated: Some(entries.len().to_string()), ..ruling(findings, expected, got) })
}
