//! Every trial ever graded, in SQLite. docs/ledger.md describes the format.

mod blocks;
mod checkpoint;
mod corrections;
mod descriptions;
mod election;
mod exchange;
mod filter;
mod format;
mod ids;
mod keys;
mod lookup;
mod reader;
mod record;
mod recorder;
mod store;
mod time;

pub use blocks::Facts;
pub use corrections::{Action, Correction, Corrector, Rename};
pub use exchange::{Exporter, merge};
pub use filter::{Filter, Forgotten, benchmark_title, unknown};
pub use reader::{Brief, Ledger};
pub use record::{Filed, Ruling};
pub use recorder::Recorder;
pub use time::Time;

pub use crate::base::short_key;
