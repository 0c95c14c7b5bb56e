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

/// Adds to what was found in a reply. Of hundreds, which only a loop gives, the middle is dropped.
pub fn keep<T>(found: &mut Vec<T>, item: T) {
    const AT_EACH_END: usize = 200;
    if found.len() == 3 * AT_EACH_END {
        found.drain(AT_EACH_END..2 * AT_EACH_END);
    }
    found.push(item);
}
