//! Runs code: `sandbox` isolates a process, and `program` makes one of source text.

pub mod program;
pub mod sandbox;
mod workers;

pub use workers::{STACK, Workers};
