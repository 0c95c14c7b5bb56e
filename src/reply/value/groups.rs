//! Digit groups that name something and are no quantity: dates, scores, versions and codes.

use std::sync::LazyLock;

use jiff::civil::Date;
use regex::Regex;

use super::token::{Peek, Token, among};
use crate::base::text::pattern;

pub fn is_dash(token: &Token) -> bool {
    token.is("- – —")
}

/// The length of the `+` or the `(555)` that opens a telephone number.
pub fn prefix(tokens: &[Token], at: usize) -> usize {
    let is_area = tokens.at(at + 2).text == ")" && tokens.at(at + 3).is_numeral();
    match tokens.at(at).text {
        _ if !tokens.at(at + 1).is_numeral() => 0,
        "+" => 1,
        "(" if is_area => 3,
        _ => 0,
    }
}

/// The end of the numerals from `start` on, with the marks between them.
pub fn end(tokens: &[Token], start: usize) -> usize {
    let (mut end, mut gap) = (start, prefix(tokens, start));
    while tokens.at(end + gap).is_numeral() {
        end += gap + 1;
        let mark = tokens.at(end);
        let is_tight = mark.is_attached() && tokens.at(end + 1).is_attached();
        gap = match mark.text {
            "(" => prefix(tokens, end),
            text => usize::from(is_dash(mark) || is_tight && among(text, "/ . :")),
        };
    }
    end
}

/// Whether a run that [`end`] found would lose its meaning if it were worked out.
pub fn is_code(run: &[Token]) -> bool {
    let count = |mark: &str| run.iter().filter(|token| token.text == mark).count();
    let is_padded = |token: &Token| matches!(token.text.as_bytes(), [b'0', b'0'..=b'9', ..]);
    // `192.168.100.200` is one token, as `1.814.400` is.
    let is_address = |token: &Token| {
        token.text.split('.').count() == 4 && token.text.split('.').all(|n| n.parse::<u8>().is_ok())
    };
    run.iter().any(|token| is_padded(token) || is_address(token))
        || run.iter().any(is_dash) && count("/") == 0
        || count("/") > 1 && !run.iter().any(is_dash)
        || count(".") + count("(") > 0
        || count("+") > 0 && run.len() > 2 && count("/") == 0
}

/// The date in digits that starts at `at`, and where it ends: `1969-07-20`, `1969年7月20日`,
/// `20.07.1969`, `7/20/1969`. `3/4/1969` could be either of two days, and is none.
pub fn date(tokens: &[Token], at: usize) -> Option<(Date, usize)> {
    static FORMS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^([0-9]{4})[-/.年년]([0-9]{1,2})[-/.月월]([0-9]{1,2})[日일]?$|^([0-9]{1,2})([-/.])([0-9]{1,2})[-/.]([0-9]{4})$",
        )
    });
    if !tokens.at(at).is_numeral() {
        return None;
    }
    let is_worded = tokens.at(at + 1).is("年 년") && tokens.at(at + 5).is("日 일");
    let end = if is_worded { at + 6 } else { end(tokens, at) };
    let run = tokens.get(at..end).filter(|run| (3..=6).contains(&run.len()))?;
    let written: String = run.iter().map(|token| token.text).collect();
    let found = FORMS.captures(&written)?;
    let day = |[year, month, day]: [usize; 3]| {
        let part = |group: usize| found.get(group)?.as_str().parse::<i8>().ok();
        Date::new(found.get(year)?.as_str().parse().ok()?, part(month)?, part(day)?).ok()
    };
    let date = match (day([7, 6, 4]), day([7, 4, 6])) {
        (Some(one), Some(other)) if one != other && &found[5] != "." => None,
        (day_first, month_first) => day_first.or(month_first).or_else(|| day([1, 2, 3])),
    };
    Some((date?, end))
}
