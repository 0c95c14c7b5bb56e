//! Shows one line of a diff, with its blanks visible and its difference picked out.

use anstyle::Style;

use super::terminal::{DIM, one_line, paint};
use crate::base::text::clip;

/// The most characters shown of one line.
pub(super) const WIDTH: usize = 100;

/// A line with the part that differs from `other` picked out, cut around the start of that part.
/// `before` characters of it are left out already.
pub(super) fn changed(
    line: &str,
    other: Option<&str>,
    style: Style,
    dots: bool,
    before: usize,
) -> String {
    let Some(other) = other else { return paint(style, visible(&clip(line, WIDTH), dots)) };
    fn shared(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
        a.zip(b).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
    }
    let start = shared(line.chars(), other.chars());
    let end = line.len() - shared(line[start..].chars().rev(), other[start..].chars().rev());
    let (mut head, middle, tail) = (&line[..start], &line[start..end], &line[end..]);
    let mut shown = String::new();
    let column = head.chars().count();
    let is_long = |text: &str| text.chars().nth(WIDTH).is_some();
    if (is_long(line) || is_long(other)) && column > WIDTH / 2 {
        let kept = WIDTH / 3;
        head = head.char_indices().nth(column - kept).map_or(head, |(at, _)| &head[at..]);
        shown += &paint(DIM, format!("(column {}) …", before.saturating_add(column - kept + 1)));
    }
    // Picking out a whole line would say nothing.
    let is_whole = start == 0 && tail.is_empty() && !middle.trim().is_empty();
    let emphasis = if is_whole { style } else { style.bold().underline() };
    let mut room = WIDTH;
    for (part, style) in [(head, style), (middle, emphasis), (tail, style)] {
        if !part.is_empty() {
            shown += &paint(style, visible(&clip(part, room), dots));
        }
        match room.checked_sub(part.chars().take(WIDTH + 1).count()) {
            Some(left) => room = left,
            None => break,
        }
    }
    shown
}

/// A space is `·` if `dots`, a tab `→`, and any other blank or control an escape.
pub(super) fn visible(text: &str, dots: bool) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        match c {
            ' ' => shown.push(if dots { '·' } else { ' ' }),
            '\t' => shown.push('→'),
            _ if c.is_whitespace() && !c.is_ascii() => shown.extend(c.escape_unicode()),
            _ => shown.push(c),
        }
    }
    one_line(&shown).into_owned()
}
