//! The vocabulary that every stage shares.

pub mod cache;
mod candidate;
mod compare;
mod conditions;
pub mod draft;
#[macro_use]
mod fault;
mod fingerprint;
pub mod marshal;
#[macro_use]
mod named;
mod presence;
mod rng;
mod shelf;
mod sieve;
pub mod text;
mod tolerance;
mod trial;
mod verdict;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use candidate::{Answer, Candidate, Choices, Generation, OwnTask, UNKNOWN_MODEL};
pub use compare::{Compare, ContestRules, Leeway};
pub use conditions::{Conditions, Drift};
pub use fault::{Fault, did_you_mean};
pub use fingerprint::{Fingerprint, Fingerprinter, short_key};
pub use presence::Presence;
pub use rng::Rng;
pub use shelf::Shelf;
pub use sieve::Sieve;
pub use tolerance::Tolerance;
pub use trial::{About, Review, Standing, Trial, field_text};
pub use verdict::{
    Acceptor, Audit, Basis, CaseResult, Cut, Cuts, Expect, Failure, Judgement, Part, Plan, Reading,
    Verdict,
};

/// What a suite says about a task, by name. No verdict or fingerprint depends on it.
pub type Fields = std::collections::BTreeMap<String, String>;

/// A panic in one thread is one `error` trial, and must not stop the others.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
