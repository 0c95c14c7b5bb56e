//! Dates in every spelling that can mean only one day. This finds the words, and jiff reads them.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::fmt::strtime;

use crate::base::Fault;
use crate::base::text::clip;

pub enum NoDate {
    /// It does not have the shape of a date.
    Unrecognised,
    /// It has the shape, but the calendar has no such day.
    Impossible,
    Ambiguous(Date, Date),
    ShortYear,
}

impl NoDate {
    pub fn fault(&self, text: &str) -> Fault {
        let text = clip(text, 60);
        let cause = match self {
            Self::Unrecognised => format!("`{text}` is not a date"),
            Self::Impossible => format!("there is no date `{text}`"),
            Self::ShortYear => format!("the date `{text}` is ambiguous without a four-digit year"),
            Self::Ambiguous(one, other) => {
                let fault = Fault::new(format!("the date `{text}` is ambiguous"));
                return fault.remedy(format!("write {one} or {other}"));
            }
        };
        Fault::new(cause).remedy("write it as YYYY-MM-DD")
    }
}

/// The day as written, as `YYYY-MM-DD`. A time of day and its zone are dropped, not converted.
pub fn parse_date(text: &str) -> Result<String, Fault> {
    let text = text.trim();
    if let Some(date) = text.parse::<Date>().ok().filter(|_| text.len() == 10) {
        return Ok(date.to_string());
    } else if let Some(moment) = unix_time(text) {
        return Ok(moment.strftime("%F").to_string());
    }
    let (date, rest) = leading(text).map_err(|why| why.fault(text))?;
    let rest = rest.trim_start_matches([',', ' ', '_', '.', '日']).to_ascii_lowercase();
    let time = rest.trim_start_matches("at ").trim_start_matches('t');
    let is_time = time.starts_with(|c: char| c.is_ascii_digit() || c == '+') || time == "z";
    if rest.is_empty() || is_time { Ok(date) } else { Err(NoDate::Unrecognised.fault(text)) }
}

/// The date that `text` starts with, and what follows it.
pub fn leading(mut text: &str) -> Result<(String, &str), NoDate> {
    let mut first = word(&mut text)?;
    if is_name(first, "%a", "%A") {
        first = word(&mut text)?;
    }
    if first.len() == 8 && is_year(&first[..4]) {
        return Ok((first.parse::<Date>().or(Err(NoDate::Unrecognised))?.to_string(), text));
    }
    let (second, third) = (word(&mut text)?, word(&mut text)?);
    let is_part = |word: &str| (is_number(word) && word.len() <= 2) || is_name(word, "%b", "%B");
    let read = |order: &str| {
        let words =
            [first, second, third].map(|w| if w.len() > 3 && !is_year(w) { &w[..3] } else { w });
        let words = words.join(" ");
        Date::strptime(order, &words)
            .or_else(|_| Date::strptime(order.replace('m', "b"), &words))
            .ok()
    };
    let date = if is_year(first) && is_part(second) && is_part(third) {
        read("%Y %m %d")
    } else if !is_part(first) || !is_part(second) {
        return Err(NoDate::Unrecognised);
    } else if is_year(third) {
        match (read("%d %m %Y"), read("%m %d %Y")) {
            (Some(one), Some(other)) if one != other => return Err(NoDate::Ambiguous(one, other)),
            (one, other) => one.or(other),
        }
    } else {
        return Err(if is_part(third) { NoDate::ShortYear } else { NoDate::Unrecognised });
    };
    Ok((date.ok_or(NoDate::Impossible)?.to_string(), text))
}

/// Seconds or milliseconds since 1970.
fn unix_time(text: &str) -> Option<Timestamp> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let fits = is_number(whole) && is_number(fraction) && matches!(whole.len(), 10 | 13);
    (fits && whole.starts_with('1')).then(|| Timestamp::strptime("%s", &whole[..10]).ok())?
}

/// Whether `word` is a month's or a weekday's name, from its `short` form up to its `full` one.
fn is_name(word: &str, short: &str, full: &str) -> bool {
    let name =
        word.get(..3).and_then(|start| strtime::parse(short, start).ok()?.to_string(full).ok());
    name.is_some_and(|name| name.to_lowercase().starts_with(&word.to_lowercase()))
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_year(word: &str) -> bool {
    word.len() == 4 && is_number(word) && (word.starts_with("19") || word.starts_with("20"))
}

/// Takes the next run of digits or of letters, passing over the `rd` and `of` in "3rd of May".
fn word<'a>(text: &mut &'a str) -> Result<&'a str, NoDate> {
    let separator = |c: char| c.is_whitespace() || "-/._,\u{2010}\u{2011}–年月".contains(c);
    loop {
        let start = text.trim_start_matches(separator);
        let digits = start.starts_with(|c: char| c.is_ascii_digit());
        let belongs = |c: char| c.is_ascii_alphanumeric() && c.is_ascii_digit() == digits;
        *text = start.trim_start_matches(belongs);
        let word = &start[..start.len() - text.len()];
        if !["st", "nd", "rd", "th", "of"].iter().any(|f| word.eq_ignore_ascii_case(f)) {
            return if word.is_empty() { Err(NoDate::Unrecognised) } else { Ok(word) };
        }
    }
}
