//! How a call fails: what it should have given, and what it gave.

use super::process::Mishap;
use super::show;
use super::wire::Value;
use crate::base::{Failure, Verdict};
use crate::search::Miss;
use crate::task::tally::Ranked;

/// `expected` is in words. The call that is shortest to read ranks first.
pub fn against_words(call: &[u8], expected: String, got: &Result<Value<'_>, Mishap>) -> Ranked {
    let (verdict, got, findings) = match got {
        Ok(value) => (Verdict::Wrong, show::value(value), Vec::new()),
        Err(Mishap { verdict, what }) => (*verdict, what.clone(), vec![format!("the call {what}")]),
    };
    let failure = Failure { input: show::call(call), expected, got, ..Failure::default() };
    ((failure.input.len(), call.len()), Miss { verdict, input: Vec::new(), failure, findings })
}

pub fn against(call: &[u8], expected: &Value<'_>, got: &Result<Value<'_>, Mishap>) -> Ranked {
    let (rank, mut miss) = against_words(call, show::value(expected), got);
    miss.findings.extend(got.as_ref().ok().and_then(|got| show::difference(expected, got)));
    (rank, miss)
}
