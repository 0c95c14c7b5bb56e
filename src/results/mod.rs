//! What is kept of trials, and what is said about them.

pub mod gate;
pub mod history;
pub mod ledger;
pub mod page;
pub mod report;
pub mod stats;
