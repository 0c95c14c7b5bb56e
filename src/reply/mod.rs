//! Reads what a chat reply finally commits to.

pub mod claim;
pub mod code;
pub mod mark;
pub mod reasoning;
pub mod structure;
mod value;

/// Why a reply gives no answer, as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NoAnswer(pub String);

/// The first group of the last match of a problem's pattern.
fn capture<'a>(pattern: &regex::Regex, text: &'a str) -> Result<regex::Match<'a>, NoAnswer> {
    let last = pattern.captures_iter(text).last();
    let found = last.and_then(|last| last.iter().skip(1).flatten().next().or(last.get(0)));
    found.ok_or_else(|| NoAnswer("The reply does not match the problem's pattern.".into()))
}

/// Adds to what was found in a reply. Of hundreds, which only a loop gives, the middle is dropped.
pub fn keep<T>(found: &mut Vec<T>, item: T) {
    const AT_EACH_END: usize = 200;
    if found.len() == 3 * AT_EACH_END {
        found.drain(AT_EACH_END..2 * AT_EACH_END);
    }
    found.push(item);
}
