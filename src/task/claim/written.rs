//! Puts a claim to a checker: as it was written, in the signs that a program would print.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::base::text::pattern;
use crate::reply::claim::{Claim, Key};
use crate::reply::reasoning;

static SIGNS: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let signs = [
        (r"\\(left|right|boxed|displaystyle|[bB]igg?[lr]?)\b|\\[(\[\]),;! ]|[$`]", ""),
        (r"\\times|\\cdot|[×·⋅∗]|\btimes\b|\bmultiplied by\b", "*"),
        (r"([\d)] ?)x( ?[\d(])", "$1*$2"),
        (r"\\div|÷|\bdivided by\b", "/"),
        (r"[−–]|\bminus\b", "-"),
        (r"\bplus\b", "+"),
        ("²", "^2"),
        ("³", "^3"),
        (r"√(\w+)", "sqrt($1)"),
        ("√", "sqrt"),
        (r"\^\{(\w+)\}", "^$1"),
        (r"\\[dt]frac", r"\frac"),
        (r"\\frac *(\d) *(\d)", r"\frac{$1}{$2}"),
    ];
    signs.map(|(from, to)| (pattern(from), to)).into()
});
/// A fraction or a root with no braces inside it.
static INNERMOST: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"([/^] *|\d)?\\frac\{([^{}]*)\}\{([^{}]*)\}( *\^)?|(\\sqrt|\^)\{([^{}]*)\}")
});
const DEEPEST: usize = 16;
static OPERATION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[\d)\]] *(\*\*|[-+*/^]) *(-?[\d(\[]|sqrt)|[\d)][!(]|sqrt\("));
static BETWEEN_ITEMS: LazyLock<Regex> = LazyLock::new(|| pattern(r"\s*,\s*(and\s+)?|\s+and\s+"));
static ARITHMETIC: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"-?[\d(\[](\.\d|sqrt|[-+*/^!\d()\[\] ])*"));

/// What the checker reads. A calculation is never worked out for it. A plain value is spelt as the
/// oracle spells it, or else in digits, and a list as its items with spaces between them.
pub fn output(key: &Key, expected: &str, claim: &Claim) -> String {
    let is_same = |own: Claim| own.stated == claim.stated && formula(&own).is_none();
    let text = match formula(claim) {
        None if key.read(expected, false).is_ok_and(is_same) => return expected.to_owned(),
        None => claim.stated.replace(", ", " "),
        Some(items) if claim.stated.contains(", ") => BETWEEN_ITEMS.replace_all(&items, " ").into(),
        Some(formula) => return formula,
    };
    text.trim_matches(['[', ']', '{', '}']).to_owned()
}

/// The calculation that the reply equates with its right value: `7 + 3` of `7 + 3 = 10`.
pub fn working(key: &Key, reply: &str, claim: &Claim) -> Option<String> {
    let shown = reasoning::visible(reply);
    let line = shown.lines().rfind(|line| line.contains('=') && line.contains(&claim.words))?;
    let line = in_ascii(line).replace(['{', '}'], "");
    let sides = ARITHMETIC.find_iter(&line).filter(|side| {
        line[side.end()..].starts_with('=') || line[..side.start()].trim_end().ends_with('=')
    });
    let is_right = |side: &&str| {
        OPERATION.is_match(side) && key.read(side, false).is_ok_and(|own| key.accepts(&own))
    };
    sides.map(|side| side.as_str().trim_end_matches([' ', '*'])).find(is_right).map(Into::into)
}

/// The claim's own words, if they calculate something.
fn formula(claim: &Claim) -> Option<String> {
    let is_choice = matches!(claim.stated.as_bytes(), b"true" | b"false" | [b'A'..=b'Z']);
    // Text is stated as it was written.
    if is_choice || claim.stated == claim.words && !OPERATION.is_match(&claim.words) {
        return None;
    }
    let mut text = in_ascii(&claim.words);
    if !claim.stated.starts_with('{') {
        text = text.replace('{', "(").replace('}', ")");
    }
    let is_algebra =
        claim.stated.contains(char::is_lowercase) && text.contains(['+', '-', '*', '/', '^']);
    (is_algebra || OPERATION.is_match(&text)).then_some(text)
}

fn in_ascii(words: &str) -> String {
    let mut text = words.to_owned();
    for (sign, plain) in SIGNS.iter() {
        text = sign.replace_all(&text, *plain).into();
    }
    for _ in 0..DEEPEST {
        text = INNERMOST.replace_all(&text, without_braces).into();
    }
    text.replace('\\', "").trim().to_owned()
}

fn without_braces(found: &Captures<'_>) -> String {
    let [before, top, bottom, after, sign, inside] =
        [1, 2, 3, 4, 5, 6].map(|group| found.get(group).map_or("", |part| part.as_str()));
    if !sign.is_empty() {
        return format!("{sign}({inside})");
    }
    let [top, bottom] = [top, bottom].map(|part| match part.trim() {
        part if part.chars().all(|c| c.is_ascii_digit()) || part.len() == 1 => part.to_owned(),
        part => format!("({part})"),
    });
    match (before, after) {
        ("", "") => format!("{top}/{bottom}"),
        (whole, "") if whole.starts_with(char::is_numeric) => format!("{whole} {top}/{bottom}"),
        _ => format!("{before}({top}/{bottom}){after}"),
    }
}
