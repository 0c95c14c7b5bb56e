//! Finds the number of completed lines that a reply claims for its board.
//!
//! Such replies are full of other counts, so only a phrase about the whole board is taken.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::pattern;

/// Characters on each side of a claim that can narrow it.
const LONGEST_CLAUSE: usize = 150;

const NUMBERS: [&str; 13] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve",
];

static CLAIM: LazyLock<Regex> = LazyLock::new(|| {
    let number = format!(r"\d+|{}", NUMBERS.join("|"));
    pattern(&format!(
        concat!(
            r"\b(?<before>{0}) (?:of the \d+ )?(?:(?:completed?|monochromatic|winning|full|total) )*lines?\b",
            r"|(?:\b(?:lines|lines completed?|score|total|minimum|maximum|optimum|answer)",
            r"(?: ?[:=]| is| of| are)+)\s*(?:exactly )?(?:\d+(?: ?\+ ?\d+)+ ?= ?)?(?<after>{0})\b",
            r"(?: (?:completed? )?lines?\b)?"
        ),
        number
    ))
});
static BOTH_MARKS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\b\d+ [xo](?:'?s)? and \d+ [xo](?:'?s)?\b|\bx (?:and|or|\+) o\b|\d(?: ?x ?\d)+")
});
/// In the same clause, these make it about a part of the board, or about other boards.
static ASIDE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\b(?:[xo]s?|crosses|noughts|layers?|levels?|planes?|faces?|rows?|columns?|pillars?|axis|",
        r"axes|diagonals?|verticals?|horizontals?|through|each|per|cells?|corners?|cent(?:re|er)|",
        r"no|not|cannot|never|impossible|than|least|most|if|would|other|more|remaining|random|",
        r"average|among|marks)\b|n't|\bout of ?$|\bof (?:the|all) ?$|\ball ?$"
    ))
});

/// The claims in `text`, in order. A marked answer stands alone.
pub fn claims(text: &str, all_lines: usize) -> Vec<usize> {
    let mut found = Vec::new();
    let mut answer = None;
    for claim in CLAIM.captures_iter(text) {
        let (Some(whole), Some(number)) =
            (claim.get(0), claim.name("before").or(claim.name("after")))
        else {
            continue;
        };
        let goes_on = |(_, c): &(usize, char)| !".;,\n()".contains(*c);
        let (before, rest) = (&text[..whole.start()], &text[whole.end()..]);
        let start = before.char_indices().rev().take(LONGEST_CLAUSE).take_while(goes_on).last();
        let before = start.map_or("", |(at, _)| &before[at..]);
        let end = rest.char_indices().take(LONGEST_CLAUSE).take_while(goes_on).last();
        let after = end.map_or("", |(at, c)| &rest[..at + c.len_utf8()]);
        // What follows a colon or a conjunction spells the claim out, and does not narrow it.
        let after = [":", " and ", " which ", " with ", "—", " - "]
            .iter()
            .fold(after, |after, stop| after.split(stop).next().unwrap_or_default());
        let is_aside =
            [before, after].iter().any(|s| ASIDE.is_match(&BOTH_MARKS.replace_all(s, "")));
        let starts_a_list = whole.as_str().contains('\n') && rest.starts_with(['.', ')'])
            || rest.starts_with(',') && rest[1..].starts_with(|c: char| c.is_ascii_digit());
        let value = number.as_str().parse().ok();
        let value = value.or_else(|| NUMBERS.iter().position(|&word| word == number.as_str()));
        if let Some(value) =
            value.filter(|&value| value != all_lines && !is_aside && !starts_a_list)
        {
            found.push(value);
            if whole.as_str().starts_with('a') {
                answer = Some(value);
            }
        }
    }
    answer.map_or(found, |answer| vec![answer])
}
