//! The ids of the rows that many judgements share, which are added on first use.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::hash::Hash;

use rusqlite::{Connection, OptionalExtension, Result, ToSql, params};

use super::record::Ruling;
use super::store::json;
use crate::base::{Conditions, Fingerprint, Fingerprinter};

/// Of each table.
const REMEMBERED: usize = 65_536;

#[derive(Default)]
pub struct Ids {
    models: HashMap<String, i64>,
    labels: HashMap<String, i64>,
    suites: HashMap<Fingerprint, i64>,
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
        let whole = Fingerprinter::new("").field(problem).field(benchmark).field(task).field(suite);
        remembered(&mut self.suites, &whole.finish(), || {
            let columns = "problem, benchmark, task, fingerprint";
            find_or_add(db, "suites", columns, params![problem, benchmark, task, suite.0])
        })
    }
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
