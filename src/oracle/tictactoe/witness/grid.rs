//! Reads boards that are drawn: as layers, tables, nested lists or one string of marks.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::super::shape::Shape;
use super::FoundBoard;
use crate::base::text::pattern;
use crate::reply::keep;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\b(?:(?:layer|level|slice|plane|floor)s?[ _#]*|z ?= ?)(?<layer>\d+)(?: (?:and|&) (?<also>\d+)\b)?",
        r"|(?<label>\b(?:row|col|column|[rc]) ?\d+|\b[xyijk] ?= ?\d+|\b(?:top|middle|bottom) row|[:=])",
        r"|(?<word>[\p{L}\d]+(?:['’]s\b)?)"
    ))
});
static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"([xo01][^\p{L}\d]*?)(?:(?: #|//|<-|←|→|->|%).*|\([^()]*[a-np-wyz][^()]*\)\W*)$")
});
static COORDINATE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[^(\[]*\( ?\d ?, ?\d"));
static ONE_IS_NOUGHT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b1 ?(?:=|for|means|denotes|represents|is|→) ?(?:an )?'?o\b|\bo'? ?(?:=|as|is|→) ?1\b",
    )
});
static CORRECTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\b(?:final|correct(?:ed|ion)|instead|actually|wait|oops|revised|should be|replace)\b")
});
static CROSS_SECTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:diagonal|vertical) (?:plane|slice|section)|cross-section"));

/// Marks with no text between them.
#[derive(Clone, Default)]
struct RowBlock {
    marks: Vec<bool>,
    rows: usize,
    /// The layers that its heading names.
    layers: Vec<usize>,
    /// The text since the block before.
    introduction: Range<usize>,
    end: usize,
}

/// What one line of text holds, in order.
enum Piece {
    Marks(Vec<bool>),
    Layer(usize),
}

struct GridReader {
    shape: Shape,
    /// The characters for a cross and a nought.
    symbols: [char; 2],
}

/// The last board drawn in letters, and the last drawn in ones and zeros.
pub fn boards(text: &str, shape: Shape) -> impl Iterator<Item = FoundBoard> {
    let digits = if ONE_IS_NOUGHT.is_match(text) { ['0', '1'] } else { ['1', '0'] };
    [['x', 'o'], digits]
        .into_iter()
        .filter_map(move |symbols| GridReader { shape, symbols }.last(text))
}

impl GridReader {
    fn in_digits(&self) -> bool {
        self.symbols[0].is_ascii_digit()
    }

    fn layer_size(&self) -> usize {
        self.shape.side.pow(self.shape.dimensions.min(2))
    }

    /// A row counts only on a line of its own; a layer or more may stand in a sentence.
    fn pieces(&self, line: &str) -> Vec<Piece> {
        let side = self.shape.side;
        let is_coordinate = self.in_digits() && COORDINATE.is_match(line);
        let line = COMMENT.replace(line, "$1");
        let mut pieces = vec![Piece::Marks(Vec::new())];
        let (mut words, mut numbers, mut marks, mut numbers_after) = (0, 0, 0, 0);
        for token in TOKEN.captures_iter(&line) {
            let word = token.name("word").map_or("", |word| word.as_str());
            let is_marks = !word.is_empty() && word.chars().all(|c| self.symbols.contains(&c));
            if let (true, Some(Piece::Marks(run))) = (is_marks, pieces.last_mut()) {
                run.extend(word.chars().map(|c| c == self.symbols[0]));
                marks += word.len();
                continue;
            }
            if word.parse::<u64>().is_ok() {
                numbers += 1;
                numbers_after += usize::from(marks > 0 && matches!(word, "2" | "3"));
                continue;
            }
            let named = ["layer", "also"].map(|name| token.name(name)?.as_str().parse().ok());
            let placed = match word {
                "top" | "front" | "upper" => Some(101),
                "middle" | "centre" | "center" => Some(102),
                "bottom" | "back" | "lower" => Some(103),
                _ => None,
            };
            let layers = named.into_iter().chain([placed]).flatten();
            layers.for_each(|layer| keep(&mut pieces, Piece::Layer(layer)));
            let is_label =
                placed.is_some() || ["", "board", "layer", "row", "answer"].contains(&word);
            words += usize::from(!is_label);
            if !matches!(pieces.last(), Some(Piece::Marks(run)) if run.is_empty()) {
                keep(&mut pieces, Piece::Marks(Vec::new()));
            }
        }
        let are_coordinates = is_coordinate
            || numbers > marks / side + 1 && marks < self.shape.cells()
            || self.in_digits() && numbers_after > 0 && marks < self.shape.cells();
        let least = if words == 0 { side } else { self.layer_size() };
        pieces.retain_mut(|piece| {
            let Piece::Marks(run) = piece else { return true };
            // A row's own number, in a table.
            if self.in_digits() && run.len() == side + 1 && line.contains('|') {
                run.remove(0);
            }
            run.len() >= least && !are_coordinates
        });
        pieces
    }

    fn blocks(&self, text: &str) -> Vec<RowBlock> {
        let mut blocks: Vec<RowBlock> = Vec::new();
        let (mut layers, mut start, mut interrupted) = (Vec::new(), 0, true);
        for line in text.split_inclusive('\n') {
            let pieces = self.pieces(line.trim_end());
            let has_marks = pieces.iter().any(|piece| matches!(piece, Piece::Marks(_)));
            interrupted |= !has_marks && line.contains(char::is_alphanumeric);
            let mut first_label = true;
            for piece in pieces {
                match piece {
                    Piece::Layer(layer) => {
                        if std::mem::take(&mut first_label) {
                            layers.clear();
                        }
                        layers.push(layer);
                    }
                    Piece::Marks(marks) => {
                        let end = blocks.last().map_or(0, |block| block.end).min(start);
                        let is_board = 3 * marks.len() > 2 * self.shape.cells();
                        if std::mem::take(&mut interrupted) || !layers.is_empty() || is_board {
                            let layers = numbers_first(std::mem::take(&mut layers));
                            let block = RowBlock {
                                layers,
                                introduction: end..start,
                                ..RowBlock::default()
                            };
                            keep(&mut blocks, block);
                        }
                        if let Some(block) = blocks.last_mut() {
                            block.marks.extend(marks);
                            (block.rows, block.end) = (block.rows + 1, start + line.len());
                        }
                    }
                }
            }
            start += line.len();
        }
        blocks
    }

    /// Consecutive blocks, gathered until they make a board or a layer comes round again.
    fn groups(&self, text: &str) -> Vec<Vec<RowBlock>> {
        let (cells, layer) = (self.shape.cells(), self.layer_size());
        let mut groups: Vec<Vec<RowBlock>> = Vec::new();
        for block in self.blocks(text) {
            let heading = text[block.introduction.clone()].trim_end().lines().next_back();
            let is_check =
                !groups.is_empty() && CROSS_SECTION.is_match(heading.unwrap_or_default());
            if 2 * block.marks.len() <= layer || is_check {
                continue;
            }
            let goes_on = |group: &Vec<RowBlock>| {
                let again = |b: &RowBlock| !b.layers.is_empty() && b.layers == block.layers;
                self.joined(group).len() < cells
                    && block.marks.len() < cells
                    && !group.iter().any(again)
            };
            match groups.last_mut().filter(|group| goes_on(group)) {
                Some(group) => group.push(block),
                None => groups.push(vec![block]),
            }
        }
        groups
    }

    /// The marks of a group in row-major order.
    fn joined(&self, group: &[RowBlock]) -> Vec<bool> {
        let (side, cells, layer) = (self.shape.side, self.shape.cells(), self.layer_size());
        let as_written: Vec<bool> = group.iter().flat_map(|block| block.marks.clone()).collect();
        if let [RowBlock { marks, rows, layers, .. }] = group {
            if marks.len() == cells
                && *rows == side
                && layers.len() * layer == cells
                && cells > layer
            {
                let source =
                    |at: usize| (at % layer / side * layers.len() + at / layer) * side + at % side;
                return (0..cells).map(|at| marks[source(at)]).collect();
            }
            if marks.len() % cells == 0 {
                return marks[marks.len() - cells..].to_vec();
            }
        }
        // Layers go where their headings say, if the headings name each exactly once.
        let mut named: Vec<(usize, &[bool])> =
            group.iter().flat_map(|b| b.layers.iter().map(|&at| (at, &b.marks[..]))).collect();
        named.sort_by_key(|&(at, _)| at);
        let is_whole =
            group.iter().all(|block| !block.layers.is_empty() && block.marks.len() == layer)
                && named.len() * layer == cells
                && named.windows(2).all(|pair| pair[0].0 + 1 == pair[1].0);
        if is_whole {
            named.into_iter().flat_map(|(_, marks)| marks.to_vec()).collect()
        } else {
            as_written
        }
    }

    /// The last group that is meant as a board, even if it has too few or too many cells.
    fn last(&self, text: &str) -> Option<FoundBoard> {
        let (cells, layer) = (self.shape.cells(), self.layer_size());
        let mut last: Option<(Vec<bool>, Range<usize>)> = None;
        for group in self.groups(text) {
            let (first, marks) = (group.first()?, self.joined(&group));
            let place = first.introduction.end..group.last()?.end;
            let earlier = last.as_ref().map_or(&[][..], |(marks, _)| marks);
            let is_excerpt =
                || marks.chunks(layer).all(|part| earlier.chunks(layer).any(|e| e == part));
            let corrects = CORRECTION.is_match(&text[first.introduction.clone()]);
            let is_meant = match earlier.len() == cells {
                true => {
                    !is_excerpt() && (3 * marks.len() > 2 * cells || corrects && !self.in_digits())
                }
                false => 3 * marks.len() > 2 * cells || !self.in_digits(),
            };
            if marks.len() == cells || is_meant {
                last = Some((marks, place));
            }
        }
        last.map(|(marks, place)| {
            let board = match marks.len() {
                found if found == cells => Ok(marks),
                found => Err(format!("the last board has {found} cells, not {cells}")),
            };
            FoundBoard { board, place, form: "the last board drawn" }
        })
    }
}

/// A heading such as "layer 1 (top)" names its layer twice: its numbers are kept, if it has any.
fn numbers_first(mut layers: Vec<usize>) -> Vec<usize> {
    if layers.iter().any(|&layer| layer < 100) {
        layers.retain(|&layer| layer < 100);
    }
    // "Layer 1 (z = 0)" does so too, but "layers 1 and 3" names two.
    if let [a, b] = layers[..]
        && a.abs_diff(b) < 2
    {
        layers.pop();
    }
    layers
}
