//! Numbers written in digits or in English words.

use num_bigint::BigInt;
use num_rational::BigRational;
use unicode_normalization::UnicodeNormalization;

use super::token::{Peek, Token};

/// Reading digits takes quadratic time, so their count is bounded.
pub const MOST_DIGITS: usize = 20_000;

/// What a comma or a plain space between digits means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Commas {
    /// `1,000` is a thousand.
    Group,
    /// Also, `0,5` is a half.
    GroupOrPoint,
    /// As `Group`, but `(1,100)` is a pair.
    OutsideBrackets,
    /// `1,100` is two items.
    Separate,
}

const SEPARATORS: [&str; 14] = [
    ",\\!", ",\\! ", "{,}", "\\,", "\\ ", "_", "'", "’", "\u{a0}", "\u{2009}", "\u{202f}", ".",
    ",", " ",
];

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// The length of the numeral that `text` starts with.
pub fn length(text: &str, commas: Commas) -> usize {
    let first = digits(text);
    let mut end = first;
    let mut point = ".";
    let may_group = (1..=3).contains(&first) && !text.starts_with('0');
    let goes_on =
        text.as_bytes()[first..].windows(2).take(6).any(|pair| pair.iter().all(u8::is_ascii_digit));
    if may_group && goes_on {
        let allowed = SEPARATORS.len() - if commas == Commas::Separate { 2 } else { 0 };
        let grouped = |mark: &&'static str| Some((*mark, groups(&text[first..], mark)?));
        if let Some((mark, length)) = SEPARATORS[..allowed].iter().find_map(grouped) {
            end += length;
            point = if mark == "." { "," } else { "." };
        }
    }
    let decimals = |mark: &str| text[end..].strip_prefix(mark).map(digits).filter(|&n| n > 0);
    let is_lone = |count: &usize| {
        let beyond = text[end + 1 + count..].strip_prefix(',');
        commas == Commas::GroupOrPoint && beyond.is_none_or(|beyond| digits(beyond) == 0)
    };
    if let Some(count) = decimals(point).or_else(|| decimals(",").filter(is_lone)) {
        end += 1 + count;
    } else if let Some(count) = decimals("{,}") {
        end += 3 + count;
    }
    let exponent = text[end..].strip_prefix('e').map(|e| e.strip_prefix(['+', '-']).unwrap_or(e));
    match exponent {
        Some(exponent) if digits(exponent) > 0 => text.len() - exponent.len() + digits(exponent),
        _ => end,
    }
}

/// The length of the groups of three digits that follow, each after `mark`.
fn groups(text: &str, mark: &str) -> Option<usize> {
    let (mut rest, mut length, mut count, mut pairs) = (text, 0, 0, 0);
    while let Some(group) = rest.strip_prefix(mark) {
        match digits(group) {
            3 if pairs > 0 && count > 0 => return None,
            3 => {
                count += 1;
                length = text.len() - group.len() + 3;
            }
            // Lakhs and crores: 1,81,440.
            2 if mark == "," && count == 0 && pairs < 8 => pairs += 1,
            _ => break,
        }
        rest = &group[digits(group)..];
    }
    // One full stop is a decimal point, unless a decimal comma follows: 1.250,50.
    let cents = text[length..].strip_prefix(',').map(|after| after.split_at(digits(after)));
    let has_cents = cents.is_some_and(|(cents, after)| {
        (1..=2).contains(&cents.len())
            && after.strip_prefix(['.', ',']).is_none_or(|more| digits(more) == 0)
    });
    (count > usize::from(mark == "." && !has_cents)).then_some(length)
}

/// The value of a numeral token, unless it is too large.
pub fn value(text: &str) -> Option<BigRational> {
    if let Ok(small) = text.parse::<u64>() {
        return Some(BigInt::from(small).into());
    }
    if text.starts_with(|c| foreign_digit(c).is_some()) {
        let ascii = |c| foreign_digit(c).unwrap_or(if "．٫".contains(c) { '.' } else { c });
        return value(&text.chars().map(ascii).collect::<String>());
    }
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let last = mantissa.bytes().rev().take_while(u8::is_ascii_digit).count();
    let head = &mantissa[..mantissa.len() - last];
    let has_point = if head.ends_with('.') {
        head.matches('.').count() == 1
    } else {
        let is_grouped = last == 3 && (1..=3).contains(&digits(head)) && !head.starts_with('0');
        (head.ends_with(',') || head.ends_with("{,}")) && (!is_grouped || head.contains('.'))
    };
    let all: String = mantissa.chars().filter(char::is_ascii_digit).collect();
    let shift = i64::from(exponent.parse::<i32>().ok()?) - if has_point { last as i64 } else { 0 };
    if all.len().max(usize::try_from(shift.unsigned_abs()).ok()?) > MOST_DIGITS {
        return None;
    }
    let whole: BigInt = all.parse().ok()?;
    let power = BigInt::from(10).pow(u32::try_from(shift.unsigned_abs()).ok()?);
    Some(if shift < 0 { BigRational::new(whole, power) } else { (whole * power).into() })
}

/// The ASCII digit for one of another script, or one of full width.
pub fn foreign_digit(c: char) -> Option<char> {
    let mut zeros = "٠۰०০੦૦୦௦౦೦൦๐໐༠၀០０".chars();
    zeros.find_map(|zero| char::from_digit(u32::from(c).checked_sub(zero.into())?, 10))
}

/// The length of the numeral in such digits that `text` starts with.
pub fn foreign_length(text: &str) -> usize {
    let is_digit = |c| foreign_digit(c).is_some();
    let ends = |&(at, c): &(usize, char)| {
        !(is_digit(c) || ".,．٫٬".contains(c) && text[at + c.len_utf8()..].starts_with(is_digit))
    };
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
}

pub fn is_raised(c: char) -> bool {
    matches!(c, '⁰' | '¹' | '²' | '³' | '⁴'..='⁹' | '⁻')
}

/// The value of `¹³` or `½`.
pub fn special(text: &str) -> Option<BigRational> {
    let plain = text.nfkd().take(12).map(|c| match c {
        '⁄' => '/',
        '−' => '-',
        c => c,
    });
    plain.collect::<String>().parse().ok()
}

fn small(word: &str) -> Option<u64> {
    const UNITS: [&str; 20] = [
        "zero",
        "one",
        "two",
        "three",
        "four",
        "five",
        "six",
        "seven",
        "eight",
        "nine",
        "ten",
        "eleven",
        "twelve",
        "thirteen",
        "fourteen",
        "fifteen",
        "sixteen",
        "seventeen",
        "eighteen",
        "nineteen",
    ];
    const TENS: [&str; 8] =
        ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
    let place = |list: &[&str]| list.iter().position(|listed| *listed == word).map(|at| at as u64);
    place(&UNITS).or_else(|| place(&TENS).map(|at| 20 + 10 * at))
}

pub fn scale(word: &str) -> Option<u64> {
    Some(match word {
        "dozen" => 12,
        "hundred" => 100,
        "thousand" => 1_000,
        "万" | "萬" | "만" => 10_000,
        "亿" | "億" | "억" => 100_000_000,
        "million" => 1_000_000,
        "billion" => 1_000_000_000,
        "trillion" => 1_000_000_000_000,
        "quadrillion" => 1_000_000_000_000_000,
        _ => return None,
    })
}

fn denominator(word: &str) -> Option<u64> {
    const PARTS: &str = "half third quarter fifth sixth seventh eighth ninth tenth";
    let word = word.strip_suffix('s').unwrap_or(word);
    match word {
        "fourth" => Some(4),
        "twelfth" => Some(12),
        "hundredth" => Some(100),
        _ => PARTS.split(' ').position(|part| part == word).map(|at| at as u64 + 2),
    }
}

/// A whole number in words, and where it ends.
fn cardinal(tokens: &[Token], start: usize) -> Option<(u64, usize)> {
    let is_article = tokens.get(start)?.text == "a" && scale(tokens.at(start + 1).text).is_some();
    let mut group = if is_article { 1 } else { small(tokens.at(start).text)? };
    let (mut total, mut end, mut last_scale) = (0u64, start + 1, u64::MAX);
    loop {
        let after_scale = scale(tokens.at(end - 1).text).is_some();
        let joint = tokens.at(end);
        let is_joint = joint.text == "-" && joint.is_attached()
            || after_scale && matches!(joint.text, "," | "and");
        let at = end + usize::from(is_joint);
        let word = tokens.at(at).text;
        match (small(word), scale(word)) {
            (Some(more), _) if after_scale || group % 100 >= 20 && group % 10 == 0 && more < 10 => {
                group += more;
            }
            (_, Some(by @ ..=100)) if (1..100).contains(&group) && !is_joint => group *= by,
            (_, Some(by)) if by > 100 && by < last_scale && !is_joint => {
                total = total.checked_add(group.checked_mul(by)?)?;
                (group, last_scale) = (0, by);
            }
            _ => return Some((total.checked_add(group)?, end)),
        }
        end = at + 1;
    }
}

/// A number in words, such as `forty-nine`, `two thirds` or `one and a half`, and where it ends.
pub fn in_words(tokens: &[Token], start: usize) -> Option<(BigRational, usize)> {
    let ratio = |top: u64, bottom: u64| BigRational::new(top.into(), bottom.into());
    let text = |at| tokens.at(at).text;
    let fraction = |at: usize| {
        let (top, end) = if text(at) == "a" { (1, at + 1) } else { cardinal(tokens, at)? };
        let end = end + usize::from(text(end) == "-");
        let bottom = denominator(text(end))?;
        // `a third line` counts, and `four quarters` are coins.
        let counts = text(at) == "a" && bottom != 2 && tokens.at(end + 1).is_word();
        (top < bottom && (!counts || text(end + 1) == "of")).then(|| (ratio(top, bottom), end + 1))
    };
    if text(start) == "half" {
        return Some((ratio(1, 2), start + 1));
    }
    if let Some(found) = fraction(start) {
        return Some(found);
    }
    let (whole, mut end) = cardinal(tokens, start)?;
    let mut number = ratio(whole, 1);
    if let Some((part, end)) = (text(end) == "and").then(|| fraction(end + 1)).flatten() {
        return Some((number + part, end));
    }
    if text(end) == "point" && small(text(end + 1)).is_some_and(|digit| digit < 10) {
        end += 1;
        for place in 1..=18 {
            let Some(digit) = small(text(end)).filter(|&digit| digit < 10) else { break };
            number += ratio(digit, 10u64.pow(place));
            end += 1;
        }
    }
    Some((number, end))
}
