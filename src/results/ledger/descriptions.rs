//! What is kept once for many trials: a task's question and fields, and a record's own task.

use std::sync::Arc;

use rusqlite::{Connection, OptionalExtension, Result, Row};
use serde::{Deserialize, Serialize};

use super::Time;
use super::reader::parse;
use super::store::json;
use crate::base::{About, Fingerprint, OwnTask};

/// Of the task behind a trial's judgements in one benchmark and suite.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Description {
    pub benchmark: String,
    pub suite: Fingerprint,
    /// When the cases first said this.
    pub described: Time,
    pub about: About,
}

/// From the columns `fields` and `question`, the first of which is at `column`.
pub fn about(row: &Row<'_>, column: usize) -> Result<About> {
    Ok(About { fields: parse(row, column)?, question: row.get(column + 1)? })
}

/// Keeps the later word on a row of `suites`. With `is_news`, as when grading, this word is the later
/// whatever the clock says, and saying the same again changes nothing.
pub fn put(db: &Connection, suite: i64, new: &About, mut at: Time, is_news: bool) -> Result<()> {
    let mut select =
        db.prepare_cached("SELECT described, fields, question FROM descriptions WHERE suite = ?")?;
    let held = select.query_row([suite], |row| Ok((Time(row.get(0)?), about(row, 1)?)));
    let held = held.optional()?;
    let has_fields =
        !new.fields.is_empty() || held.as_ref().is_some_and(|it| !it.1.fields.is_empty());
    match held {
        None if *new == About::default() => return Ok(()),
        Some((_, old)) if is_news && old == *new => return Ok(()),
        Some((since, _)) if is_news => at = at.max(Time(since.0 + 1)),
        Some((since, old))
            if (since, &old.fields, &old.question) >= (at, &new.fields, &new.question) =>
        {
            return Ok(());
        }
        _ => {}
    }
    let fields = json(&new.fields)?;
    let mut replace = db.prepare_cached("REPLACE INTO descriptions VALUES (?,?,?,?)")?;
    replace.execute((suite, at.0, &fields, &new.question))?;
    if is_news && has_fields {
        // The answers that were judged before the task's cases changed are of the same task.
        db.prepare_cached(
            "INSERT INTO descriptions
             SELECT other.id, ?2, ?3, '' FROM suites JOIN suites other USING (problem, benchmark, task)
             WHERE suites.id = ?1 AND other.id != ?1
             ON CONFLICT DO UPDATE SET described = max(?2, described + 1), fields = ?3
             WHERE fields != ?3",
        )?
        .execute((suite, at.0, &fields))?;
    }
    Ok(())
}

pub fn put_own_task(db: &Connection, task: &OwnTask) -> Result<()> {
    let mut select = db.prepare_cached("SELECT 1 FROM own_tasks WHERE key = ?")?;
    if !task.row.is_empty() && !select.exists([task.key.0])? {
        db.prepare_cached("INSERT INTO own_tasks VALUES (?, ?)")?
            .execute((task.key.0, &*task.row))?;
    }
    Ok(())
}

/// Empty if only a part of an export was merged, without the line that held it.
pub fn own_task(db: &Connection, key: Fingerprint) -> Result<Arc<str>> {
    let mut select = db.prepare_cached("SELECT json FROM own_tasks WHERE key = ?")?;
    select.query_row([key.0], |row| row.get(0)).optional().map(Option::unwrap_or_default)
}
