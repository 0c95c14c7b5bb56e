//! Guesses at a smaller input of unknown format. The validator throws out the illegal ones.

use std::collections::BTreeMap;
use std::ops::Range;

type Span = Range<usize>;

/// Replacements of parts of a text that do not overlap.
#[derive(Clone, Default)]
pub struct Edit(Vec<(Span, String)>);

impl Edit {
    fn replacing(spans: impl IntoIterator<Item = Span>, with: &str) -> Self {
        Self(spans.into_iter().map(|span| (span, with.to_owned())).collect())
    }

    pub fn apply(&self, text: &str) -> String {
        let mut parts: Vec<_> = self.0.iter().collect();
        parts.sort_by_key(|(span, _)| span.start);
        let (mut edited, mut at) = (String::new(), 0);
        for (span, with) in parts {
            edited.push_str(text.get(at..span.start).unwrap_or_default());
            edited.push_str(with);
            at = span.end;
        }
        edited + text.get(at..).unwrap_or_default()
    }
}

pub type Pass = fn(&str) -> Vec<Edit>;

pub const FOR_TEXT: &[Pass] = &[drop_lines, drop_columns, drop_tokens, drop_letters, lower_numbers];
pub const FOR_ARGUMENTS: &[Pass] = &[drop_elements, drop_letters, lower_numbers];

/// How many lines, words or numbers a pass looks at. The rest get their turn as the input shrinks.
const MOST: usize = 64;

/// Runs of a sequence to leave out: halves, quarters and so on, and in a short one every pair.
pub(super) fn cuts(len: usize) -> Vec<Span> {
    let sizes =
        std::iter::successors(Some(len.div_ceil(2)), |&size| (size > 1).then(|| size.div_ceil(2)));
    let sizes = sizes.take_while(|&size| size > 0 && len / size <= MOST);
    let runs = sizes.flat_map(|size| (0..len).step_by(size).map(move |at| at..len.min(at + size)));
    let pairs = (1..len.saturating_sub(1)).filter(|_| len <= 16).map(|at| at..at + 2);
    runs.chain(pairs).collect()
}

/// The maximal runs of characters of one kind, within a part of the text.
fn runs(text: &str, within: Span, kind: impl Fn(char) -> bool) -> Vec<Span> {
    let mut runs: Vec<Span> = Vec::new();
    for (at, c) in text[within.clone()].char_indices().filter(|(_, c)| kind(*c)) {
        let (start, end) = (within.start + at, within.start + at + c.len_utf8());
        match runs.last_mut() {
            Some(run) if run.end == start => run.end = end,
            _ => runs.push(start..end),
        }
    }
    runs
}

fn lines(text: &str) -> Vec<Span> {
    let ends = text.split_inclusive('\n').scan(0, |at, line| {
        *at += line.len();
        Some(*at - line.len()..*at)
    });
    ends.collect()
}

fn tokens(text: &str, within: Span) -> Vec<Span> {
    runs(text, within, |c| !c.is_whitespace())
}

/// Some of a row of items, with the separators on one side of them.
fn with_separators(items: &[Span], cut: &Span) -> Span {
    match (items.get(cut.end), cut.start.checked_sub(1)) {
        (Some(next), _) => items[cut.start].start..next.start,
        (None, Some(before)) => items[before].end..items[cut.end - 1].end,
        (None, None) => items[cut.start].start..items[cut.end - 1].end,
    }
}

/// The numbers before `end` that may say how many items follow: the first few, and the nearest.
fn counters(text: &str, end: usize) -> Vec<(Span, usize)> {
    const REACH: usize = 48;
    let boundary = |at: usize| (at..end).find(|&at| text.is_char_boundary(at)).unwrap_or(end);
    let whole = |span: &Span| {
        !text[..span.start].ends_with(|c: char| !c.is_whitespace())
            && !text[span.end..].starts_with(|c: char| !c.is_whitespace())
    };
    let mut spans = tokens(text, 0..boundary(REACH.min(end)));
    spans.truncate(4);
    spans.extend(tokens(text, boundary(end.saturating_sub(REACH))..end).into_iter().rev().take(4));
    spans.sort_by_key(|span| span.start);
    spans.dedup();
    spans
        .into_iter()
        .filter(whole)
        .filter_map(|span| Some((span.clone(), text[span].parse().ok()?)))
        .collect()
}

/// A cut, once for each counter that `fits` with that counter lowered, and once as it is.
fn recounted(
    cut: Edit,
    counters: &[(Span, usize)],
    fits: impl Fn(usize) -> Option<usize>,
) -> Vec<Edit> {
    let lowered = counters.iter().filter_map(|(span, value)| {
        let mut edit = cut.clone();
        edit.0.push((span.clone(), fits(*value)?.to_string()));
        Some(edit)
    });
    let mut edits: Vec<Edit> = lowered.collect();
    edits.push(cut);
    edits
}

/// Cuts from a row of `len` items that a number before `start` may count.
fn cut_row(text: &str, start: usize, len: usize, cut: impl Fn(&Span) -> Edit) -> Vec<Edit> {
    let counters = counters(text, start);
    let edits = cuts(len).into_iter().flat_map(|run| {
        // A row often lists one item fewer than its count (a tree's parents), or pairs of them.
        recounted(cut(&run), &counters, |value| match value {
            _ if value == len || value == len + 1 => Some(value - run.len()),
            _ if value.checked_mul(2) == Some(len) && run.len() % 2 == 0 => {
                Some(value - run.len() / 2)
            }
            _ => None,
        })
    });
    edits.collect()
}

fn drop_lines(text: &str) -> Vec<Edit> {
    let lines = lines(text);
    let mut edits = Vec::new();
    // The first line is most often a header, so the halves that keep it come first.
    let below_header =
        cuts(lines.len().saturating_sub(1)).into_iter().map(|run| run.start + 1..run.end + 1);
    for run in below_header.chain(cuts(lines.len())).chain(blocks(text, &lines)) {
        let span = lines[run.start].start..lines[run.end - 1].end;
        let counters = counters(text, span.start);
        let cut = Edit::replacing([span], "");
        // An item may take one line, two, or the whole run, as one test of several does.
        let mut removed = vec![run.len(), run.len() / (2 - run.len() % 2), 1];
        removed.dedup();
        for items in removed {
            let fits = |value: usize| {
                value.checked_sub(items).filter(|_| value * run.len() / items <= lines.len())
            };
            edits.extend(recounted(cut.clone(), &counters, |value| {
                fits(value.min(lines.len() + 1))
            }));
        }
    }
    edits
}

/// Runs of lines whose first line counts the others.
fn blocks(text: &str, lines: &[Span]) -> Vec<Span> {
    let counted = lines.iter().enumerate().take(MOST).filter_map(|(at, line)| {
        let count: usize = text[line.clone()].split_whitespace().next()?.parse().ok()?;
        (count >= 2 && count < lines.len() - at).then(|| at..at + count + 1)
    });
    counted.collect()
}

/// Cuts the same places from all rows of one width: parallel lists, a matrix, or a grid of letters.
fn drop_columns(text: &str) -> Vec<Edit> {
    let mut tables: BTreeMap<(bool, usize), Vec<Vec<Span>>> = BTreeMap::new();
    for line in lines(text).into_iter().skip(1).take(MOST) {
        let row = tokens(text, line);
        let (letters, row) = match row.as_slice() {
            [word] => (true, letters(text, word.clone())),
            _ => (false, row),
        };
        tables.entry((letters, row.len())).or_default().push(row);
    }
    let tables = tables.iter().rev().filter(|((_, width), rows)| *width > 1 && rows.len() > 1);
    let edits = tables.flat_map(|((_, width), rows)| {
        let columns =
            |run: &Span| Edit::replacing(rows.iter().map(|row| with_separators(row, run)), "");
        let mut edits = cut_row(text, rows[0][0].start, *width, columns);
        if rows.len() == *width {
            // A square loses the same rows as columns.
            edits.extend(cut_row(text, rows[0][0].start, *width, |run| {
                let parts = rows.iter().enumerate().map(|(at, row)| match run.contains(&at) {
                    true => {
                        row[0].start
                            ..text[row[0].start..]
                                .find('\n')
                                .map_or(text.len(), |end| row[0].start + end + 1)
                    }
                    false => with_separators(row, run),
                });
                Edit::replacing(parts, "")
            }));
        }
        edits
    });
    edits.collect()
}

fn drop_tokens(text: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    for line in lines(text).into_iter().take(MOST) {
        let row = tokens(text, line);
        let counts_itself =
            row.first().is_some_and(|first| text[first.clone()].parse() == Ok(row.len() - 1));
        let row = &row[usize::from(counts_itself)..];
        if let Some(first) = row.first() {
            let cut = |run: &Span| Edit::replacing([with_separators(row, run)], "");
            edits.extend(cut_row(text, first.start, row.len(), cut));
        }
    }
    edits
}

fn letters(text: &str, word: Span) -> Vec<Span> {
    text[word.clone()]
        .char_indices()
        .map(|(at, c)| word.start + at..word.start + at + c.len_utf8())
        .collect()
}

fn drop_letters(text: &str) -> Vec<Edit> {
    let words = runs(text, 0..text.len(), |c| !c.is_whitespace() && !"\"',".contains(c));
    // Short numbers are lowered instead; long ones may be strings of digits.
    let is_number = |word: &Span| {
        word.len() < 12 && text[word.clone()].trim_matches(['[', ']']).parse::<f64>().is_ok()
    };
    let words = words.into_iter().filter(|word| word.len() > 1 && !is_number(word)).take(MOST);
    let edits = words.flat_map(|word| {
        let letters = letters(text, word.clone());
        let cut = |run: &Span| Edit::replacing([with_separators(&letters, run)], "");
        cut_row(text, word.start, letters.len(), cut)
    });
    edits.collect()
}

/// Cuts elements from each bracketed list inside an argument list.
fn drop_elements(text: &str) -> Vec<Edit> {
    let mut lists: Vec<Vec<Span>> = Vec::new();
    let mut open: Vec<(usize, Vec<Span>)> = Vec::new();
    let (mut quote, mut escaped) = (None, false);
    for (at, c) in text.char_indices() {
        match (quote, c) {
            (Some(_), _) if escaped => escaped = false,
            (Some(_), '\\') => escaped = true,
            (Some(opened), _) if c == opened => quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'') => quote = Some(c),
            (None, '[' | '(' | '{') => open.push((at + 1, Vec::new())),
            (None, ',' | ']' | ')' | '}') => {
                let Some((start, mut elements)) = open.pop() else { continue };
                let element = text[start..at].trim_start();
                if !element.is_empty() {
                    elements.push(at - element.len()..at);
                }
                match c {
                    ',' => open.push((at + 1, elements)),
                    // The outermost list is the arguments themselves.
                    _ if !open.is_empty() => lists.push(elements),
                    _ => {}
                }
            }
            _ => {}
        }
    }
    lists.sort_by_key(|list| std::cmp::Reverse(list.len()));
    let mut edits = Vec::new();
    for alike in lists.chunk_by(|a, b| a.len() == b.len()) {
        let together = (alike.len() > 1).then_some(alike);
        for group in together.into_iter().chain(alike.chunks(1).take(MOST)) {
            let cut = |run: Span| {
                Edit::replacing(group.iter().map(|list| with_separators(list, &run)), "")
            };
            edits.extend(cuts(group[0].len()).into_iter().map(cut));
        }
    }
    edits
}

/// Lowers equal numbers together, since a bug may lie in their being equal, and then one by one.
fn lower_numbers(text: &str) -> Vec<Edit> {
    let words = runs(text, 0..text.len(), |c| c.is_alphanumeric() || "-._".contains(c));
    let numbers = words
        .into_iter()
        .filter(|word| text[word.clone()].parse::<f64>().is_ok_and(f64::is_finite));
    let mut equal: Vec<Vec<Span>> = Vec::new();
    for number in numbers.take(4 * MOST) {
        match equal.iter_mut().find(|spans| text[spans[0].clone()] == text[number.clone()]) {
            Some(spans) => spans.push(number),
            None => equal.push(vec![number]),
        }
    }
    let mut edits = Vec::new();
    for spans in &equal {
        // The first of them may be a count that only happens to be equal.
        let together = [&spans[..], &spans[1..]].into_iter().filter(|group| group.len() > 1);
        for group in together.chain(spans.chunks(1)) {
            let lower = lower_than(&text[spans[0].clone()]);
            edits.extend(lower.iter().map(|number| Edit::replacing(group.iter().cloned(), number)));
        }
    }
    edits
}

fn lower_than(number: &str) -> Vec<String> {
    let mut lower = ["0", "1", "2"].map(String::from).to_vec();
    lower.extend(number.strip_prefix('-').map(String::from));
    match number.parse::<i128>() {
        // Ever smaller steps, which close in on a threshold as a bisection does.
        Ok(value) => {
            let steps = std::iter::successors(Some(value / 2), |step| Some(step / 4));
            lower
                .extend(steps.take_while(|step| *step != 0).map(|step| (value - step).to_string()));
            lower.push((value - value.signum()).to_string());
        }
        Err(_) => {
            lower.extend(["0.0", "1.0"].map(String::from));
            lower.extend([number.len() / 2, number.len() - 1].map(|end| number[..end].to_owned()));
            lower.retain(|number| !number.ends_with('.') && number.parse::<f64>().is_ok());
        }
    }
    lower
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn reaches(passes: &[Pass], text: &str, wanted: &str) -> bool {
        passes.iter().flat_map(|pass| pass(text)).any(|edit| edit.apply(text) == wanted)
    }

    #[test]
    fn counts_follow_what_they_count() {
        for (text, wanted) in [
            ("4\n7 8 9 9\n", "2\n9 9\n"),
            ("3 50\n7 8 9\n", "2 50\n7 9\n"),
            ("3 7 8 9\n", "2 7 9\n"),
            ("3\n1 2\n3 4\n5 6\n", "2\n1 2\n5 6\n"),
            ("2\n1\n5\n3\n7 8 9\n", "1\n3\n7 8 9\n"),
            ("3\n1 2 3\n4 5 6\n", "2\n1 3\n4 6\n"),
            ("2\n1 2\n3 4\n", "1\n4\n"),
            ("2 3\n#.#\n..#\n", "2 2\n##\n.#\n"),
            ("4\nabcd\n", "2\ncd\n"),
            ("2\n58 58\n", "2\n0 0\n"),
            ("2\n2 2\n", "2\n1 1\n"),
        ] {
            assert!(reaches(FOR_TEXT, text, wanted), "{text:?} to {wanted:?}");
        }
    }

    #[test]
    fn argument_lists_lose_elements_but_no_argument() {
        assert!(reaches(FOR_ARGUMENTS, "[[1, 2, 3], \"a,]\"]", "[[1, 3], \"a,]\"]"));
        assert!(reaches(FOR_ARGUMENTS, "[[1, 2], [3, 4]]", "[[2], [4]]"));
        assert!(!reaches(&[drop_elements], "[1, 2]", "[1]"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn deleting_never_lengthens(text in "[0-9 \n\\[\\],\"é.a-]{0,60}") {
            for pass in [drop_lines, drop_columns, drop_tokens, drop_letters, drop_elements] {
                for edit in pass(&text) {
                    prop_assert!(edit.apply(&text).len() < text.len());
                }
            }
            for edit in lower_numbers(&text) {
                prop_assert_eq!(edit.apply(&text).lines().count(), text.lines().count());
            }
        }
    }
}
