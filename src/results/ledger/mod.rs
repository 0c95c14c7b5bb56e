//! Every trial ever graded, in SQLite. docs/ledger.md describes the format.

mod blocks;
mod exchange;
mod filter;
mod format;
mod ids;
mod keys;
mod reader;
mod record;
mod recorder;
mod store;
mod time;

pub use exchange::{export_line, merge};
pub use filter::{Filter, FilterArgs};
pub use reader::{Entry, Ledger};
pub use record::{Record, Ruling, short_key};
pub use recorder::Recorder;
pub use time::Time;
