//! The imports that a benchmark lets Python answers assume. Importing them all would take longer
//! than most tests do, so an answer gets those whose names it uses.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, LazyLock};

use serde::Deserialize;

use crate::base::{Fault, Fingerprinter, Shelf, cache};
use crate::input::MIB;
use crate::run::program::{Driver, Runner};
use crate::run::sandbox::Limits;
use crate::suite::carried::Custom;

static LISTER: Driver = Driver { name: "assumed_names", source: include_str!("assumed.py") };
const CACHE_AREA: &str = "preludes";

#[derive(Deserialize)]
pub struct Assumed {
    /// Each name's place in the prelude, and the code that defines it.
    names: HashMap<String, (usize, String)>,
    /// Names and modules that this machine lacks, each with its package.
    absent: HashMap<String, String>,
}

impl Assumed {
    pub fn of(runner: &Runner, prelude: &str, custom: &Custom) -> Result<Arc<Self>, Fault> {
        static LISTED: LazyLock<Shelf<Assumed, { 4 * MIB }>> = LazyLock::new(Shelf::default);
        let request = serde_json::json!([prelude, custom.packages]).to_string();
        let key = Fingerprinter::new("assumed names").field(runner.toolchain("python")?);
        let key = key.field(&request).finish();
        if let Some(known) = LISTED.get(&key.to_string()) {
            return Ok(known);
        }
        let listed = match cache::get(CACHE_AREA, key) {
            Some(listed) => listed,
            None => runner
                .serve(&LISTER, request.as_bytes(), Limits::default())
                .inspect(|listed| cache::put(CACHE_AREA, key, listed))
                .map_err(|why| fault!("the row's imports cannot be read: {why}"))?,
        };
        let assumed = serde_json::from_slice(&listed).map_err(Fault::new)?;
        Ok(LISTED.put(&key.to_string(), Arc::new(assumed), 3 * listed.len()))
    }

    /// The lines of Python that define the names that `code` uses.
    pub fn imports(&self, code: &str) -> String {
        let (mut needed, mut unread) = (BTreeSet::new(), vec![code]);
        while let Some(code) = unread.pop() {
            for (place, definition) in names(code).filter_map(|name| self.names.get(name)) {
                let is_import =
                    definition.starts_with("from ") || definition.starts_with("import ");
                if needed.insert((place, definition)) && !is_import {
                    unread.push(definition);
                }
            }
        }
        needed.into_iter().flat_map(|(_, code)| [code, "\n"]).collect()
    }

    /// The same for an answer, with the benchmark's limits on recursion and on digits.
    pub fn before(&self, code: &str, custom: &Custom) -> String {
        let mut lines = self.imports(code);
        if custom.recursion_limit > 0 {
            lines += &format!(
                "import sys; sys.setrecursionlimit({}); \
                 getattr(sys, 'set_int_max_str_digits', int)(0)\n",
                custom.recursion_limit
            );
        }
        lines
    }

    /// The package for want of which Python raised the error in `finding`.
    pub fn lacking(&self, finding: &str) -> Option<&str> {
        let quoted = |opening: &str| finding.split_once(opening)?.1.split(['\'', '.']).next();
        let name = quoted("No module named '").or_else(|| quoted("NameError: name '"))?;
        self.absent.get(name).map(String::as_str)
    }
}

/// The words of Python that may be global names: all but attributes and plain comments.
fn names(code: &str) -> impl Iterator<Item = &str> {
    let lines = code.lines().map(|line| match line.split_once('#') {
        Some((before, after)) if !before.contains(['"', '\'']) && !after.contains('{') => before,
        _ => line,
    });
    let words =
        lines.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c)));
    words.filter_map(|word| word.split('.').next())
}
