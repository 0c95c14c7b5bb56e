//! The vocabulary that every stage shares.

pub mod cache;
mod conditions;
pub mod draft;
mod fault;
mod fingerprint;
mod rng;
pub mod text;
mod verdict;

pub use conditions::{Conditions, Drift};
pub use fault::{Fault, did_you_mean};
pub use fingerprint::{Fingerprint, Fingerprinter};
pub use rng::Rng;
pub use verdict::{
    Audit, Basis, CaseResult, Cut, Cuts, Expect, Failure, Judgement, Part, Reading, Verdict,
};
