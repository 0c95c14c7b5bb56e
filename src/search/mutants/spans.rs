//! Mutants that drop or replace a run of tokens: a statement, a condition, a call or a bound.

use super::code::Code;
use super::{Change, Mutant};
use crate::reply::code::braces::{Class, Syntax};

const JUNCTIONS: [&str; 4] = ["and", "or", "&&", "||"];

/// What binds more loosely than `and` and `or`.
const LOOSER: [&str; 17] = [
    ",", ":", ";", "?", "=", ":=", "+=", "=>", "->", "if", "elif", "else", "while", "for",
    "return", "yield", "lambda",
];

/// Python's statements that have a body.
const COMPOUND: [&str; 11] =
    ["if", "elif", "else", "for", "while", "try", "except", "finally", "with", "async", "pass"];

/// Words that start something other than an assignment or a call, in a language with braces.
const NOT_SIMPLE: [&str; 13] = [
    "if", "else", "for", "while", "do", "switch", "case", "default", "return", "match", "func",
    "function", "catch",
];

/// Functions of one argument, and methods of none, whose value can stand where the argument does.
const TRANSPARENT: [&str; 29] = [
    "abs",
    "fabs",
    "llabs",
    "Abs",
    "sorted",
    "reversed",
    "set",
    "round",
    "Round",
    "floor",
    "ceil",
    "int",
    "float",
    "strip",
    "lstrip",
    "rstrip",
    "trim",
    "TrimSpace",
    "lower",
    "upper",
    "tolower",
    "toupper",
    "toLowerCase",
    "toUpperCase",
    "ToLower",
    "ToUpper",
    "to_lowercase",
    "rev",
    "copy",
];

const LENGTHS: [&str; 4] = ["len", "strlen", "size", "length"];

pub fn of(code: &Code<'_>, at: usize) -> Vec<Mutant> {
    let mut all = Vec::new();
    all.extend(statement(code, at));
    all.extend(conditions(code, at).into_iter().flatten());
    all.extend(junction(code, at).into_iter().flatten());
    all.extend(call(code, at));
    all.extend(bounds(code, at));
    if code.is(at, "not") {
        all.extend(code.mutant(Change::Operator, at..at + 2, code.text(at + 1)));
    }
    all
}

/// Drops the simple statement that starts here.
fn statement(code: &Code<'_>, at: usize) -> Option<Mutant> {
    let (token, before) = (code.tokens[at], code.before(at));
    let Some(syntax) = code.syntax else {
        let line = (0..=at).rev().find(|&at| code.tokens[at].opens_line)?;
        let is_body = COMPOUND.contains(&code.text(line))
            && code.reach(line, |at| code.is(at, ":")) + 1 == at;
        let starts = token.opens_line || before == ";" || is_body;
        let end = starts.then(|| code.reach(at, |end| end > at && is_break(code, end)))?;
        let is_simple = !COMPOUND.contains(&token.text) && !code.is(end.checked_sub(1)?, ":");
        return code.mutant(Change::Statement, at..end, "pass").filter(|_| is_simple);
    };
    let in_block = code.within[at].map_or(syntax == Syntax::JavaScript, |open| code.is(open, "{"));
    let starts = [";", "{", "}", "else"].contains(&before)
        || before == ")" && token.class == Class::Word && syntax != Syntax::Go
        || is_break(code, at);
    let may_start = token.class == Class::Word || ["++", "--", "*"].contains(&token.text);
    if !in_block || !starts || !may_start || NOT_SIMPLE.contains(&token.text) {
        return None;
    }
    let end = code.reach(at, |end| end > at && (is_break(code, end) || code.is(end, "{")));
    let is_whole = code.is(end, ";") || is_break(code, end) && !code.is(end, "{");
    // Two names in a row declare something, which the rest cannot do without.
    let head = code.reach(at, |at| at == end || ["=", "(", "<<"].contains(&code.text(at)));
    let block = code.within[at];
    let declares = (at + 1..head).any(|at| {
        let after_type = code.follows_value(at) || [">", "*", "&"].contains(&code.before(at));
        code.is(at, ":=")
            || code.class(at) == Some(Class::Word) && after_type && code.within[at] == block
    });
    code.mutant(Change::Statement, at..end, "").filter(|_| is_whole && !declares)
}

/// Whether a statement ends before this token.
fn is_break(code: &Code<'_>, at: usize) -> bool {
    let Some(token) = code.tokens.get(at) else { return true };
    let by_line = match code.syntax {
        None => true,
        Some(Syntax::Go | Syntax::JavaScript) => {
            (code.follows_value(at) || ["++", "--"].contains(&code.before(at)))
                && (token.class != Class::Mark || token.text == "}")
        }
        Some(_) => false,
    };
    token.text == ";" || token.opens_line && by_line
}

/// A branch that is always taken, and one that never is.
fn conditions(code: &Code<'_>, at: usize) -> Option<Vec<Mutant>> {
    if !["if", "elif"].contains(&code.text(at)) {
        return None;
    }
    let until = |stops: &[&str]| code.reach(at + 1, |end| stops.contains(&code.text(end)));
    let tokens = match code.syntax {
        None => at + 1..until(&[":", "else", "for", "if"]),
        Some(Syntax::Go | Syntax::Rust) => {
            let end = until(&["{", ";", "let", "=>"]);
            code.is(end, "{").then_some(at + 1..end)?
        }
        Some(_) => at + 2..code.closing(at + 1)?,
    };
    let values = match code.language {
        "python" => ["True", "False"],
        "c" => ["1", "0"],
        _ => ["true", "false"],
    };
    let fixed = |value| code.mutant(Change::Condition, tokens.clone(), value);
    values.into_iter().map(fixed).collect()
}

/// `a and b` with only one of its sides.
fn junction(code: &Code<'_>, at: usize) -> Option<[Mutant; 2]> {
    if !JUNCTIONS.contains(&code.text(at)) || !code.follows_value(at) {
        return None;
    }
    let parts = |at: usize| {
        let text = code.text(at);
        JUNCTIONS.contains(&text)
            || LOOSER.contains(&text)
            || code.syntax.is_some() && ["{", "}"].contains(&text)
    };
    let end = code.reach(at + 1, |end| parts(end) || is_break(code, end));
    let start = (1..at).rev().find(|&start| {
        let is_beside = |other: usize| code.within[other] == code.within[at];
        let is_first = code.within[at] == Some(start - 1) || is_break(code, start);
        is_beside(start) && (is_first || is_beside(start - 1) && parts(start - 1))
    })?;
    let only = |side| code.mutant(Change::Condition, start..end, &code.text[code.bytes(side)?]);
    Some([only(start..at)?, only(at + 1..end)?])
}

/// `abs(x)` or `x.strip()` without the call.
fn call(code: &Code<'_>, at: usize) -> Option<Mutant> {
    let close = code.closing(at + 1).filter(|_| TRANSPARENT.contains(&code.text(at)))?;
    if close == at + 2 {
        return code
            .mutant(Change::Call, at.checked_sub(1)?..close + 1, "")
            .filter(|_| code.before(at) == ".");
    }
    let mut start = at;
    while start >= 2 && [".", "::"].contains(&code.before(start)) {
        // The method of a value is not a function of its argument.
        ["math", "Math", "std", "strings"].contains(&code.text(start - 2)).then_some(())?;
        start -= 2;
    }
    let first = code.bytes(at + 2..code.reach(at + 2, |at| code.is(at, ",")))?;
    code.mutant(Change::Call, start..close + 1, &format!("({})", &code.text[first]))
}

/// A length, or an end of a range or a slice, that is off by one. Numbers have their own mutants.
fn bounds(code: &Code<'_>, at: usize) -> Vec<Mutant> {
    let mut ends = Vec::new();
    let next = |from, mark| code.reach(from, |at| code.is(at, mark));
    if LENGTHS.contains(&code.text(at)) {
        let is_field = code.before(at) == "." && !code.text(at + 1).ends_with('=');
        ends.extend(code.closing(at + 1).or(is_field.then_some(at)));
    } else if code.is(at, "range") && code.syntax.is_none() && code.is(at + 1, "(") {
        let first = next(at + 2, ",");
        ends.push(first - 1);
        ends.extend(code.is(first, ",").then(|| next(first + 1, ",") - 1));
    } else if code.is(at, ":") && code.within[at].is_some_and(|open| code.is(open, "[")) {
        ends.extend([at - 1, next(at + 1, ":") - 1]);
    }
    ends.retain(|&end| code.follows_value(end + 1) && code.class(end) != Some(Class::Number));
    let off =
        |end: usize, by| code.mutant(Change::Bound, end..end + 1, &[code.text(end), by].concat());
    ends.into_iter().flat_map(|end| [off(end, " + 1"), off(end, " - 1")]).flatten().collect()
}
