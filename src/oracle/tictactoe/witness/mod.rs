//! Judges replies that exhibit something: a board, or a list of lines.

mod claimed;
mod coordinates;
mod grid;
mod lines;
mod plain;
#[cfg(test)]
mod tests;

use std::ops::Range;

use super::draw;
use super::query::Query;
use super::search::optimum;
use super::shape::{Shape, crosses, letters};
use crate::base::text::{clip, count, sentence};
use crate::base::{Basis, Failure, Fault, Judgement, Reading, Verdict};
use crate::oracle::target::Sense;

/// A board in a reply.
struct FoundBoard {
    /// Or why what was written is no board.
    board: Result<Vec<bool>, String>,
    place: Range<usize>,
    form: &'static str,
}

pub fn judge(kind: &str, input: &str, reply: &str) -> Result<Judgement, Fault> {
    let text = plain::plain(reply);
    match (kind, Query::only(input)?) {
        ("board", Query::Best(shape, crosses, sense)) => board(shape, crosses, sense, &text),
        ("lines", Query::Lines(shape)) => lines::judge(shape, &text),
        _ => Err(Fault::new(
            "`answer: board` needs a `min` or `max` query, and `lines` a `lines` query",
        )),
    }
}

/// A pass if there are no findings.
fn ruling(findings: Vec<String>, expected: String, got: String) -> Judgement {
    if findings.is_empty() {
        return Judgement::new(Verdict::Pass);
    }
    let failure = Some(Failure { expected, got, ..Failure::default() });
    Judgement { findings, failure, ..Judgement::new(Verdict::Wrong) }
}

fn final_board(text: &str, shape: Shape, crosses: usize) -> Option<FoundBoard> {
    let drawn = grid::boards(text, shape).max_by_key(|found| found.place.end);
    // Rows of ones and zeros look like coordinates too.
    let is_apart = |listed: &FoundBoard| {
        drawn
            .as_ref()
            .is_none_or(|d| d.board.is_err() || !d.place.contains(&(listed.place.end - 1)))
    };
    let listed = coordinates::board(text, shape, crosses).filter(is_apart);
    drawn.into_iter().chain(listed).max_by_key(|found| found.place.end)
}

fn board(shape: Shape, wanted: usize, sense: Sense, text: &str) -> Result<Judgement, Fault> {
    let (lines, best) = (shape.lines()?, optimum(shape, wanted, sense)?.score);
    let Some(found) = final_board(text, shape, wanted) else {
        return Ok(Judgement::new(Verdict::NoAnswer).finding("The reply shows no board."));
    };
    let span = clip(text[found.place.clone()].trim(), 2000);
    let earlier = final_board(&text[..found.place.start], shape, wanted);
    let is_first = earlier.as_ref().is_none_or(|other| other.board == found.board);
    let since_earlier = &text[earlier.map_or(0, |other| other.place.end)..found.place.end];
    let basis = match is_first {
        _ if since_earlier.contains("answer:") => Basis::Marked,
        true => Basis::Plain,
        false => Basis::Inferred,
    };
    let reading = Some(Reading { span, rule: found.form.to_owned(), basis: Some(basis) });
    let cells = shape.cells();
    let described = |xs: usize, score: usize| {
        format!("{xs} X and {} O with {}", cells - xs, count(score, "completed line"))
    };
    let board = match &found.board {
        Ok(board) => board,
        Err(why) => {
            let ruling = ruling(vec![sentence(why)], described(wanted, best), why.clone());
            return Ok(Judgement { reading, ..ruling });
        }
    };

    let (xs, score) = (crosses(board), shape.score(board)?);
    let mut findings = Vec::new();
    if xs != wanted {
        let (os, wanted_os) = (cells - xs, cells - wanted);
        findings.push(format!("The board has {xs} X and {os} O, not {wanted} and {wanted_os}."));
    } else if score != best {
        let extreme = if sense == Sense::Min { "minimum" } else { "maximum" };
        findings.push(format!(
            "The board completes {}, but the {extreme} is {best}.",
            count(score, "line")
        ));
    }
    // What is said before a board is about it only if no other board came first.
    let from = if is_first { 0 } else { paragraph_before(text, found.place.start) };
    let claims = claimed::claims(&text[from..], lines.len());
    // A reply may end with one subtotal for each player.
    let are_subtotals =
        matches!(claims[..], [.., a, b] if a.checked_add(b) == Some(score) && a != score);
    if let Some(claim) = claims.last().filter(|&&claim| claim != score && !are_subtotals) {
        findings.push(format!(
            "The reply claims {}, but its board has {score}.",
            count(*claim, "line")
        ));
    }
    if !findings.is_empty() {
        findings.push(format!("The board as it was read:\n{}", draw::board(shape, &lines, board)));
    }
    let ruling = ruling(findings, described(wanted, best), described(xs, score));
    Ok(Judgement { stated: Some(letters(board)), reading, ..ruling })
}

/// Where the sentence that introduces a board starts, skipping the heading of its first layer.
fn paragraph_before(text: &str, board: usize) -> usize {
    let is_heading = |line: &str| line.split_whitespace().count() < 4;
    let mut end = board;
    for line in text[..board].split_inclusive('\n').rev() {
        end -= line.len();
        if !is_heading(line) {
            let introduces = line.trim_end().ends_with(':');
            let last_sentence = line.rfind(". ").map_or(0, |stop| stop + 1);
            return if introduces { end + last_sentence } else { board };
        }
    }
    board
}
