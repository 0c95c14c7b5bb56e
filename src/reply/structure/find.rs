//! Finds the one structure that a reply gives, bare or fenced.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::node::Node;
use crate::base::Basis;
use crate::base::text::pattern;
use crate::reply::mark::marks;
use crate::reply::{NoAnswer, keep};

/// In bytes. The tree of a structure takes up to fifty times the room of its text.
const LONGEST: usize = 4 << 20;

/// How JSON starts, or an attempt at it, and neither a formula nor a link does.
static OPENING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"\{\s*(?:["'}]|//|[A-Za-z_]+: )|\[\s*(?:["'{\[\]\-0-9]|true|false|null)"#)
});

/// From each opening to the bracket that closes it, or else to the next fence.
fn spans(text: &str, wants_list: bool) -> Vec<Range<usize>> {
    let (bytes, mut spans, mut at) = (text.as_bytes(), Vec::new(), 0);
    while let Some(start) = OPENING.find_at(text, at).map(|opening| opening.start()) {
        let (mut depth, mut in_string) = (0, false);
        at = start;
        while let Some(&byte) = bytes.get(at).filter(|_| depth > 0 || at == start) {
            match byte {
                b'\\' if in_string && bytes.get(at + 1).is_some_and(u8::is_ascii) => at += 1,
                b'"' => in_string = !in_string,
                b'\n' if bytes[at..].starts_with(b"\n```") => break,
                b'{' | b'[' if !in_string => depth += 1,
                b'}' | b']' if !in_string => depth -= 1,
                b')' if !in_string && depth == 1 && bytes[start] == b'[' => depth = 0,
                _ => {}
            }
            at += 1;
        }
        // `[1]` and `[0, 1)` are prose, but a list of objects is an answer of the wrong shape.
        if wants_list || text[start..at].contains('{') {
            keep(&mut spans, start..at);
        }
    }
    spans
}

fn parsed(text: &str) -> Result<Node, NoAnswer> {
    if text.len() > LONGEST {
        return Err(NoAnswer("The reply's JSON is too long to read.".into()));
    }
    Node::parse(text).map_err(|why| NoAnswer(format!("The reply's JSON is not valid: {why}.")))
}

/// `given` is the question without its spaces: what is repeated from it is no rival.
pub fn structure<'a>(
    text: &'a str,
    given: &str,
    wants_list: bool,
) -> Result<(Node, &'a str, Basis), NoAnswer> {
    let mut spans = spans(text, wants_list);
    // `"answer":` inside a structure is a key.
    let is_outside = |at: usize| !spans.iter().any(|span| span.contains(&at));
    let introduces = |from: usize, span: &Range<usize>| {
        let between = text.get(from..span.start).filter(|between| between.len() < 20);
        between.is_some_and(|between| !between.replace("json", "").contains(char::is_alphanumeric))
    };
    let marked = marks(text).into_iter().rev().take(200).find_map(|mark| {
        let first = spans.iter().position(|span| introduces(mark.inside.start, span));
        first.filter(|_| is_outside(mark.whole.start))
    });
    spans.drain(..marked.unwrap_or(0));
    let squeezed = |span: &Range<usize>| text[span.clone()].split_whitespace().collect::<String>();
    let is_citation = |span: &Range<usize>| {
        text[span.clone()].trim_matches(['[', ']']).parse::<u8>().is_ok()
            && text[..span.start]
                .trim_end_matches(' ')
                .ends_with(|c: char| c.is_alphanumeric() || c == '.')
    };
    let own: Vec<_> = spans
        .iter()
        .filter(|span| !given.contains(&squeezed(span)) && !is_citation(span))
        .cloned()
        .collect();
    let spans = if own.is_empty() || marked.is_some() && own.first() != spans.first() {
        spans
    } else {
        own
    };
    let span = spans.iter().max_by_key(|span| squeezed(span).len());
    let span = span.ok_or_else(|| NoAnswer("The reply holds no JSON.".into()))?;
    let node = parsed(&text[span.clone()])?;
    let whole = node.to_string();
    // An explanation may quote a part of it within a sentence.
    let is_rival = |other: &Range<usize>| {
        let is_inline =
            || !text[..other.start].trim_end_matches(' ').ends_with('\n') && other.start > 0;
        let agrees = |other: String| other == whole || is_inline() && whole.contains(&other);
        other != span && !parsed(&text[other.clone()]).is_ok_and(|other| agrees(other.to_string()))
    };
    if spans.iter().any(is_rival) {
        return Err(NoAnswer("The reply gives several structures that differ.".into()));
    }
    let is_fenced = text[..span.start].matches("```").count() % 2 == 1;
    let basis = match span.len() == text.trim().len() {
        _ if is_fenced || marked.is_some() => Basis::Marked,
        true => Basis::Plain,
        false => Basis::Inferred,
    };
    Ok((node, &text[span.clone()], basis))
}
