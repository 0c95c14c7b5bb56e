//! The optimal 4x4 solver, and the loading of its tables.

mod detours;
mod patterns;
mod search;
mod walking;

use std::sync::OnceLock;

use indicatif::{ProgressBar, ProgressStyle};

use crate::base::{Fingerprinter, cache};
use search::Bounds;
pub use search::TableSearch;

const CACHE_AREA: &str = "sliding";
/// Raised when the meaning or the order of the entries changes.
const LAYOUT: u64 = 1;

/// Loaded once a process. Processes that build at the same time store the same bytes, each in one step.
pub fn tables() -> &'static Bounds {
    static TABLES: OnceLock<Bounds> = OnceLock::new();
    TABLES.get_or_init(|| Bounds {
        patterns: cached_patterns(),
        walking: walking::Walking::build(),
        detours: detours::automaton(),
    })
}

fn cached_patterns() -> Vec<u8> {
    let recipe = Fingerprinter::new("pattern databases").number(LAYOUT);
    let key = patterns::GROUPS.iter().fold(recipe, Fingerprinter::field).finish();
    let whole = |entries: &Vec<u8>| Some(&entries.len()) == patterns::STARTS.last();
    cache::get(CACHE_AREA, key).filter(whole).unwrap_or_else(|| {
        // The bar hides itself unless standard error is a terminal.
        let bar = ProgressBar::new(patterns::placings());
        if let Ok(style) =
            ProgressStyle::with_template("building the 4x4 tables {wide_bar} {percent}%")
        {
            bar.set_style(style);
        }
        let entries = patterns::build(&|settled| bar.inc(settled));
        bar.finish_and_clear();
        cache::put(CACHE_AREA, key, &entries);
        entries
    })
}
