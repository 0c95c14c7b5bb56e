//! Turns a reply into plain lines, without its markup and without the boards that it draws.

use std::sync::LazyLock;

use regex::Regex;

use super::super::board::Tray;
use crate::reply::{mark, reasoning};

/// A pattern of ours, compiled on first use. The tests see every one of them match.
pub struct Pattern(LazyLock<Option<Regex>>);

macro_rules! pattern {
    ($text:expr) => {
        $crate::oracle::sliding::reply::prepare::Pattern::new(|| regex::Regex::new($text).ok())
    };
}
pub(super) use pattern;

impl Pattern {
    pub const fn new(compile: fn() -> Option<Regex>) -> Self {
        Self(LazyLock::new(compile))
    }

    pub fn captures<'a>(&self, text: &'a str) -> Option<regex::Captures<'a>> {
        self.0.as_ref()?.captures(text)
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.0.as_ref().is_some_and(|regex| regex.is_match(text))
    }

    pub fn find_all<'a>(&self, text: &'a str) -> Vec<regex::Match<'a>> {
        self.0.iter().flat_map(|regex| regex.find_iter(text)).collect()
    }

    pub fn replace(&self, text: &str, with: &str) -> String {
        self.0.as_ref().map_or(text.into(), |regex| regex.replace_all(text, with)).into_owned()
    }
}

static MARKUP: Pattern = pattern!(
    r"(?m)^\s*(```|~~~)[a-z]*\s*$|\\(text|math|operator)[a-z]*|\\[,;! ()\[\]]|</[a-z_]+>|\[/[A-Za-z]+\]|\*\*|[`$\\]|^\s*(#+|>) "
);
static CELL: Pattern = pattern!(r"\d+|_+|[□·]|\b[xX]\b|(?i:\b(blank|gap|empty)\b)");

/// So that memory does not follow the reply, lines are taken in batches and long ones in pieces.
const BATCH: usize = 10_000;
const LONGEST_LINE: usize = 200_000;

pub fn each_line(reply: &str, shape: Tray, mut take: impl FnMut(&str)) {
    let text = MARKUP.replace(&mark::labelled(&reasoning::visible(reply)), " ");
    let mut lines = text.lines().flat_map(pieces).map(|line| without_flat_boards(line, shape));
    loop {
        let mut batch: Vec<String> = lines.by_ref().take(BATCH).collect();
        erase_drawn_boards(&mut batch, shape);
        batch.iter().for_each(|line| take(line.trim()));
        if batch.len() < BATCH {
            return;
        }
    }
}

/// Cuts a long line at the end of a sentence, if there is one.
fn pieces(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let line = rest.take()?;
        let Some((most, _)) = line.char_indices().nth(LONGEST_LINE) else { return Some(line) };
        let stop = line[..most].rfind(". ").filter(|stop| 2 * stop > most);
        let (piece, more) = line.split_at(stop.map_or(most, |stop| stop + 1));
        rest = Some(more);
        Some(piece)
    })
}

/// A cell's tile, with 0 for any mark of the gap.
fn tile(cell: &regex::Match<'_>) -> usize {
    cell.as_str().parse().unwrap_or(0)
}

/// Whether these are all the tiles, each once, with or without the gap.
fn is_board(tiles: impl Iterator<Item = usize>, shape: Tray) -> bool {
    let mut tiles: Vec<usize> = tiles.filter(|&tile| tile != 0).collect();
    tiles.sort_unstable();
    tiles.into_iter().eq(1..shape.cells())
}

/// Takes out boards written on one line, such as `1 2 3 / 4 _ 6 / 7 5 8`.
fn without_flat_boards(line: &str, shape: Tray) -> String {
    let cells = CELL.find_all(line);
    let apart = |a: &regex::Match<'_>, b: &regex::Match<'_>| {
        let between = &line[a.end()..b.start()];
        between.chars().all(|c| " ,;/|[]()".contains(c))
            && !between.contains(" (")
            && !between.contains(" [")
            || between.replace(' ', "") == "],["
    };
    let (mut kept, mut from) = (String::new(), 0);
    for group in cells.chunk_by(apart).filter(|group| group.len() == shape.cells()) {
        if let ([first, .., last], true) = (group, is_board(group.iter().map(tile), shape)) {
            kept.push_str(&line[from..first.start()]);
            from = last.end();
        }
    }
    kept + &line[from..]
}

/// Empties lines that together draw a board, or several side by side, with any rules between the rows.
fn erase_drawn_boards(lines: &mut [String], shape: Tray) {
    if shape.is_line() {
        return;
    }
    let rows: Vec<(usize, Vec<usize>)> = (0..lines.len())
        .filter(|&at| lines[at].chars().any(char::is_alphanumeric))
        .map(|at| (at, CELL.find_all(&lines[at]).iter().map(tile).collect()))
        .collect();
    let mut next = 0;
    while let Some(window) = rows.get(next..next + shape.rows) {
        let alone =
            window.iter().all(|(_, row)| (shape.columns - 1..=shape.columns).contains(&row.len()))
                && is_board(window.iter().flat_map(|(_, row)| row.iter().copied()), shape);
        let leftmost = window.iter().flat_map(|(_, row)| row.iter().copied().take(shape.columns));
        let abreast =
            window.iter().all(|(_, row)| row.len() >= shape.columns) && is_board(leftmost, shape);
        if alone || abreast {
            window.iter().for_each(|&(at, _)| lines[at].clear());
        }
        next += if alone || abreast { shape.rows } else { 1 };
    }
}
