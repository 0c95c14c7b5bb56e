//! Shows how an output differs from the expected one.

use std::fmt::Write;
use std::ops::Range;
use std::time::{Duration, Instant};

use anstyle::Style;
use similar::{Algorithm, DiffOp, DiffTag};

use super::line::{WIDTH, changed, visible};
use super::terminal::{DIM, GREEN, RED, one_line, paint};
use crate::base::text::{clip, count};
use crate::base::{Cut, Failure};

/// The most lines shown of an input, of a whole diff, and of each side of one change.
const INPUT_LINES: usize = 14;
const DIFF_LINES: usize = 24;
const CHANGED_LINES: usize = 8;
/// Equal lines around a change.
const CONTEXT: usize = 2;
/// Lines compared from the first difference on, and for how long: far more than can be shown.
const COMPARED_LINES: usize = 2000;
const DEADLINE: Duration = Duration::from_millis(200);

/// The input and a diff with white space made visible, cut to what matters, with ANSI colours
/// (print it through `Stdout::text`, which drops them for pipes and NO_COLOR).
pub fn failure(failure: &Failure) -> String {
    excerpt("case", &failure.case) + &without_case(failure)
}

/// As much of a text as a failure keeps, and where that lies in the whole.
#[derive(Clone, Copy)]
struct Piece<'a> {
    text: &'a str,
    lines_before: usize,
    columns_before: usize,
    /// Of the whole text.
    lines: usize,
    reaches_end: bool,
}

impl<'a> Piece<'a> {
    fn new(text: &'a str, cut: Option<&Cut>) -> Self {
        match cut.and_then(|cut| Some((cut, text.get(cut.kept.clone())?))) {
            Some((cut, kept)) => Self {
                text: kept,
                lines_before: cut.line.saturating_sub(1),
                columns_before: cut.column.saturating_sub(1),
                lines: cut.lines,
                reaches_end: cut.kept.end == text.len(),
            },
            None => {
                let lines = text.split_terminator('\n').count();
                Self { text, lines_before: 0, columns_before: 0, lines, reaches_end: true }
            }
        }
    }

    fn is_whole(self) -> bool {
        self.lines_before + self.columns_before == 0 && self.reaches_end
    }
}

pub(super) fn without_case(failure: &Failure) -> String {
    let cut = failure.cut.as_deref();
    let mut shown = start("input", Piece::new(&failure.input, cut.map(|cut| &cut.input)));
    let old = Piece::new(&failure.expected, cut.map(|cut| &cut.expected));
    let new = Piece::new(&failure.got, cut.map(|cut| &cut.got));
    if old.lines == 0 && new.lines == 0 {
        return shown;
    }
    let (expected, got) = without_common_ending(old.text, new.text);
    if expected.contains('\n') || got.contains('\n') || !old.is_whole() || !new.is_whole() {
        if new.lines == 0 {
            shown += &start("expected", old);
            return shown + &labelled("got", &paint(DIM, "(nothing)"));
        }
        let legend = format!("{}  {}", paint(GREEN, "- expected"), paint(RED, "+ got"));
        return shown + &labelled("output", &legend) + &lines(old, new);
    }
    // A value in words reads better with its spaces, unless they are what differs.
    let unspaced = |text: &str| text.split_whitespace().collect::<String>();
    let dots = unspaced(expected) == unspaced(got);
    let side = |text: &str, other, style| match text {
        "" => paint(DIM, "(nothing)"),
        _ => changed(text, Some(other), style, dots || text.trim() != text, 0),
    };
    shown += &labelled("expected", &side(expected, got, GREEN));
    shown + &labelled("got", &side(got, expected, RED))
}

/// A last line end is worth showing only where it is the whole difference.
fn without_common_ending<'a>(expected: &'a str, got: &'a str) -> (&'a str, &'a str) {
    let bare = |text: &'a str| text.strip_suffix('\n').filter(|t| !t.is_empty()).unwrap_or(text);
    if bare(expected) == bare(got) && expected != got {
        (expected, got)
    } else {
        (bare(expected), bare(got))
    }
}

/// A line that starts with a word in the margin.
pub(super) fn labelled(label: &str, text: &str) -> String {
    format!("{} {text}\n", paint(DIM, format!("{label:<8}")))
}

/// The start of a text, beside its label if it is one line and behind a rule if it is several.
pub(super) fn excerpt(label: &str, text: &str) -> String {
    start(label, Piece::new(text, None))
}

fn start(label: &str, piece: Piece<'_>) -> String {
    let all: Vec<&str> = piece.text.split_terminator('\n').take(INPUT_LINES).collect();
    let show = |line: &str, most| {
        let line = clip(line, most);
        let kept = line.trim_end_matches(' ');
        let trailing = "·".repeat(line.len() - kept.len());
        format!("{}{trailing}", one_line(&kept.replace('\t', "→")))
    };
    match all[..] {
        [] => String::new(),
        [only] if piece.lines == 1 => labelled(label, &show(only, 4 * WIDTH)),
        _ => {
            let mut shown = String::new();
            for (at, line) in all.iter().enumerate() {
                let line = format!("{} {}", paint(DIM, "│"), show(line, WIDTH));
                shown += &labelled(if at == 0 { label } else { "" }, line.trim_end());
            }
            if piece.lines > all.len() {
                shown += &more(piece.lines - all.len(), "more line");
            }
            shown
        }
    }
}

fn more(lines: usize, noun: &str) -> String {
    labelled("", &paint(DIM, format!("… {}", count(lines, noun))))
}

/// A unified diff, numbered by the lines of each side.
fn lines(expected: Piece<'_>, got: Piece<'_>) -> String {
    let pairs = expected.text.split_inclusive('\n').zip(got.text.split_inclusive('\n'));
    let skipped = pairs.take_while(|(a, b)| a == b).count().saturating_sub(CONTEXT);
    let (old, new) = (Window::new(expected, skipped), Window::new(got, skipped));
    let deadline = Some(Instant::now() + DEADLINE);
    let mut ops =
        similar::capture_diff_slices_deadline(Algorithm::Myers, &old.lines, &new.lines, deadline);
    let mut cut = !old.reaches_end || !new.reaches_end;
    // A last change may show no more than that the two windows end at different places.
    let is_change = |op: &DiffOp| op.tag() != DiffTag::Equal;
    if cut && ops.iter().filter(|op| is_change(op)).count() > 1 {
        ops.pop_if(|op| is_change(op));
    }
    let hunks = similar::group_diff_ops(ops, CONTEXT);
    if hunks.is_empty() {
        return excerpt("", got.text);
    }
    let mut rows = Rows { old: &old, new: &new, shown: String::new(), count: 0 };
    'hunks: for (at, hunk) in hunks.iter().enumerate() {
        for (step, op) in hunk.iter().enumerate() {
            if rows.count >= DIFF_LINES && op.tag() != DiffTag::Equal {
                cut = true;
                break 'hunks;
            }
            if at > 0 && step == 0 {
                rows.shown += &labelled("", &paint(DIM, "┆"));
            }
            rows.add(op);
        }
    }
    if cut {
        let sizes =
            format!("… cut short; expected {}, got {}", count(expected.lines, "line"), got.lines);
        rows.shown += &labelled("", &paint(DIM, sizes));
    }
    rows.shown
}

/// The lines of one side that are compared.
struct Window<'a> {
    lines: Vec<&'a str>,
    lines_before: usize,
    /// Of its first line.
    columns_before: usize,
    lines_after: usize,
    reaches_end: bool,
}

impl<'a> Window<'a> {
    fn new(piece: Piece<'a>, skipped: usize) -> Self {
        let lines: Vec<_> =
            piece.text.split_inclusive('\n').skip(skipped).take(COMPARED_LINES).collect();
        let lines_before = piece.lines_before.saturating_add(skipped);
        let lines_after = piece.lines.saturating_sub(lines_before).saturating_sub(lines.len());
        let columns_before = if skipped == 0 { piece.columns_before } else { 0 };
        let reaches_end = piece.reaches_end && lines_after == 0;
        Self { lines, lines_before, columns_before, lines_after, reaches_end }
    }
}

struct Rows<'a> {
    old: &'a Window<'a>,
    new: &'a Window<'a>,
    shown: String,
    count: usize,
}

impl Rows<'_> {
    fn add(&mut self, op: &DiffOp) {
        let (tag, old, new) = op.as_tag_tuple();
        if tag == DiffTag::Equal {
            for at in old {
                let line = clip(self.old.lines[at].trim_end_matches('\n'), WIDTH);
                let start = if at == 0 && self.old.columns_before > 0 { "…" } else { "" };
                self.row(self.old, at, &paint(DIM, format!("│ {start}{}", visible(&line, true))));
            }
        } else {
            self.side((self.old, old.clone()), (self.new, new.clone()), ('-', GREEN));
            self.side((self.new, new), (self.old, old), ('+', RED));
        }
    }

    fn side(
        &mut self,
        (own, range): (&Window<'_>, Range<usize>),
        (theirs, others): (&Window<'_>, Range<usize>),
        (sign, style): (char, Style),
    ) {
        let others = &theirs.lines[others];
        for (nth, at) in range.clone().take(CHANGED_LINES).enumerate() {
            let bare = |line| str::strip_suffix(line, '\n').unwrap_or(line);
            let (line, other) = (bare(own.lines[at]), others.get(nth).map(|other| bare(other)));
            let before = if at == 0 { own.columns_before } else { 0 };
            let mut text = changed(line, other, style, true, before);
            if !own.lines[at].ends_with('\n') && other == Some(line) && own.reaches_end {
                text += &paint(DIM, " (no line end)");
            } else if line.is_empty() {
                text += &paint(DIM, "(empty line)");
            }
            self.row(own, at, &format!("{} {text}", paint(style, sign)));
        }
        let unshown = range.len().saturating_sub(CHANGED_LINES);
        let beyond = if range.end == own.lines.len() { own.lines_after } else { 0 };
        // While the other side goes on too, nothing tells where this change ends.
        if beyond > 0 && !theirs.reaches_end {
            self.shown += &labelled("", &paint(DIM, "…"));
        } else if unshown + beyond > 0 {
            self.shown += &more(unshown + beyond, "more line");
        }
    }

    fn row(&mut self, window: &Window<'_>, at: usize, text: &str) {
        let number = paint(DIM, format!("{:>8}", window.lines_before.saturating_add(at + 1)));
        let _ = writeln!(self.shown, "{number} {text}");
        self.count += 1;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::results::report::terminal::plain;

    fn shown(expected: &str, got: &str) -> String {
        let (expected, got) = (expected.to_owned(), got.to_owned());
        plain(&failure(&Failure { expected, got, ..Failure::default() }))
    }

    #[test]
    fn single_values_stand_one_above_the_other() {
        assert_eq!(shown("3\n", "4\n"), "expected 3\ngot      4\n");
        assert_eq!(shown("a b\n", "a b \r\n"), "expected a·b\ngot      a·b·\\r\n");
        assert_eq!(shown("3\n", ""), "expected 3\ngot      (nothing)\n");
    }

    #[test]
    fn missing_line_ends_and_extra_empty_lines_are_spelt_out() {
        assert!(shown("3\n", "3").contains("1 + 3 (no line end)"));
        assert!(shown("3\n", "3\n\n").contains("2 + (empty line)"));
    }

    #[test]
    fn a_long_line_is_cut_around_its_first_difference() {
        let line = |middle| format!("{0}{middle}{0}", "é".repeat(5000));
        let text = shown(&line("A"), &line("B"));
        assert!(text.contains("éAé") && text.contains("éBé") && text.contains("(column 4968)"));
        assert!(text.chars().count() < 300, "{text}");
    }

    #[test]
    fn a_late_difference_in_a_long_output_is_found_and_numbered() {
        let expected: String = (1..=50_000).map(|n| format!("{n}\n")).collect();
        let text = shown(&expected, &expected.replace("\n49000\n", "\nx\n"));
        assert!(text.contains("49000 - 49000\n   49000 + x\n"), "{text}");
        assert_eq!(text.lines().count(), 7);
        assert!(shown(&expected, &expected.replace('7', "x")).lines().count() < 50);
    }

    proptest! {
        #[test]
        fn any_two_texts_give_a_diff_without_controls(
            expected in "[aé \t\r\n\u{1b}\u{9b}]{0,300}",
            got in "[aé \t\r\n\u{1b}\u{9b}]{0,300}",
        ) {
            let coloured = failure(&Failure { expected, got, ..Failure::default() });
            let ours = regex::Regex::new("\x1b\\[[0-9]+m|\n").unwrap();
            prop_assert!(!ours.replace_all(&coloured, "").contains(char::is_control));
        }
    }
}
