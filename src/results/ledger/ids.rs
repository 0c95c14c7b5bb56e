//! The ids of the rows that many judgements share, which are added on first use.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::hash::Hash;

use rusqlite::{Connection, OptionalExtension, Result, ToSql, params};

use super::record::Ruling;
use super::store::json;
use super::{Time, descriptions};
use crate::base::{About, Conditions};

/// Of each table.
const REMEMBERED: usize = 65_536;

#[derive(Default)]
pub struct Ids {
    models: HashMap<String, i64>,
    labels: HashMap<String, i64>,
    suites: HashMap<Vec<u8>, i64>,
    /// The rows of `suites` that were described, with the time of that description.
    described: HashMap<i64, Time>,
    conditions: HashMap<Conditions, i64>,
}

impl Ids {
    pub fn model(&mut self, db: &Connection, name: &str) -> Result<i64> {
        remembered(&mut self.models, name, || find_or_add(db, "models", "name", &[&name]))
    }

    pub fn label(&mut self, db: &Connection, name: &str) -> Result<i64> {
        remembered(&mut self.labels, name, || find_or_add(db, "labels", "name", &[&name]))
    }

    pub fn conditions(&mut self, db: &Connection, conditions: &Conditions) -> Result<i64> {
        remembered(&mut self.conditions, conditions, || {
            find_or_add(db, "conditions", "json", &[&json(conditions)?])
        })
    }

    pub fn suite(&mut self, db: &Connection, ruling: &Ruling) -> Result<i64> {
        let Ruling { problem, benchmark, task, suite, .. } = ruling;
        let task = task.as_deref().unwrap_or_default();
        let lengths = [problem.len().to_le_bytes(), benchmark.len().to_le_bytes()];
        let texts = [problem.as_bytes(), benchmark.as_bytes(), task.as_bytes()];
        let whole = [&suite.0, lengths.as_flattened(), texts[0], texts[1], texts[2]].concat();
        remembered(&mut self.suites, &whole[..], || {
            if let Some(id) = adopted(db, ruling)? {
                return Ok(id);
            }
            let columns = "problem, benchmark, task, fingerprint";
            find_or_add(db, "suites", columns, params![problem, benchmark, task, suite.0])
        })
    }

    /// See [`descriptions::put`], which this spares most of its calls.
    pub fn describe(
        &mut self,
        db: &Connection,
        suite: i64,
        about: &About,
        at: Time,
        is_news: bool,
    ) -> Result<()> {
        if self.described.len() >= REMEMBERED {
            self.described.clear();
        }
        match self.described.insert(suite, at) {
            Some(before) if before == at => Ok(()),
            _ => descriptions::put(db, suite, about, at, is_news),
        }
    }
}

/// Format 1 gave a table's questions no benchmark. The first table that has the very same question
/// takes over its row of `suites`, and so its history, in whichever order the two arrive.
fn adopted(db: &Connection, ruling: &Ruling) -> Result<Option<i64>> {
    if !ruling.is_of_a_table() {
        return Ok(None);
    }
    let mut select = db.prepare_cached(
        "SELECT id, benchmark FROM suites WHERE problem = ?1 AND task = ?1 AND fingerprint = ?2
         AND (benchmark IN ('', ?3) OR ?3 = '') ORDER BY benchmark != ?3, benchmark LIMIT 1",
    )?;
    let values = (&ruling.problem, ruling.suite.0, &ruling.benchmark);
    let found: Option<(i64, String)> = select.query_row(values, |row| row.try_into()).optional()?;
    let Some((id, benchmark)) = found else { return Ok(None) };
    if benchmark.is_empty() && !ruling.benchmark.is_empty() {
        db.prepare_cached("UPDATE suites SET benchmark = ? WHERE id = ?")?
            .execute((&ruling.benchmark, id))?;
    }
    Ok(Some(id))
}

fn remembered<K: Eq + Hash + ToOwned<Owned: Eq + Hash + Borrow<K>> + ?Sized>(
    ids: &mut HashMap<K::Owned, i64>,
    key: &K,
    find: impl FnOnce() -> Result<i64>,
) -> Result<i64> {
    if let Some(&id) = ids.get(key) {
        return Ok(id);
    }
    if ids.len() >= REMEMBERED {
        ids.clear();
    }
    let id = find()?;
    ids.insert(key.to_owned(), id);
    Ok(id)
}

fn find_or_add(db: &Connection, table: &str, columns: &str, values: &[&dyn ToSql]) -> Result<i64> {
    let marks = vec!["?"; values.len()].join(", ");
    let select = format!("SELECT id FROM {table} WHERE ({columns}) = ({marks})");
    match db.prepare_cached(&select)?.query_row(values, |row| row.get(0)).optional()? {
        Some(id) => Ok(id),
        None => {
            let insert = format!("INSERT INTO {table} ({columns}) VALUES ({marks})");
            db.prepare_cached(&insert)?.insert(values)
        }
    }
}
