//! What people set right afterwards: trials forgotten, verdicts reviewed and models renamed.
//!
//! Nothing that was recorded is changed. Corrections are a dated log that is applied on reading, and
//! undoing one is a later entry, so ledgers can be merged in any order.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use rusqlite::{Connection, Result, Row};
use serde::{Deserialize, Serialize};

use super::format::{damaged, explain};
use super::store::Store;
use super::{Time, blocks};
use crate::base::{Fault, Fingerprint, Review, Verdict};

named! {
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "snake_case")]
    pub enum Action {
        Forget = "forget",
        Restore = "restore",
        Review = "review",
        Withdraw = "withdraw",
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Correction {
    pub made: Time,
    /// Empty for all of them.
    pub benchmark: String,
    pub action: Action,
    /// Of a review.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub why: String,
}

const COLUMNS: &str = "made, benchmark, action, verdict, why";

impl Correction {
    /// From `COLUMNS`.
    fn from_row(row: &Row<'_>) -> Result<Self> {
        let action = Action::named(row.get_ref(2)?.as_str()?);
        let action = action.ok_or_else(|| damaged("a correction is unreadable"))?;
        let has_verdict = row.get_ref(3)?.as_str().is_ok();
        let verdict = has_verdict.then(|| blocks::verdict(row, 3)).transpose()?;
        let (made, benchmark, why) = (Time(row.get(0)?), row.get(1)?, row.get(4)?);
        Ok(Self { made, benchmark, action, verdict, why })
    }

    pub(super) fn put(&self, db: &Connection, trial: i64) -> Result<()> {
        let Self { made, benchmark, action, verdict, why } = self;
        db.prepare_cached("INSERT OR IGNORE INTO corrections VALUES (?,?,?,?,?,?)")?
            .execute((trial, made.0, benchmark, action.name(), verdict.map(Verdict::name), why))
            .map(drop)
    }
}

/// The latest of these two opposite actions in one trial's log, if it is the first of them.
fn standing<'a>(
    log: &'a [Correction],
    benchmark: &str,
    actions: [Action; 2],
) -> Option<&'a Correction> {
    let mut here = log.iter().filter(|it| it.benchmark.is_empty() || it.benchmark == benchmark);
    here.rfind(|it| actions.contains(&it.action)).filter(|it| it.action == actions[0])
}

pub fn is_forgotten(log: &[Correction], benchmark: &str) -> bool {
    standing(log, benchmark, [Action::Forget, Action::Restore]).is_some()
}

pub fn review(log: &[Correction], benchmark: &str, computed: Verdict) -> Option<Review> {
    let review = standing(log, benchmark, [Action::Review, Action::Withdraw])?;
    Some(Review { verdict: review.verdict?, computed, why: review.why.clone() })
}

/// One trial's log, oldest first.
pub fn of_trial(db: &Connection, trial: u32) -> Result<Vec<Correction>> {
    const SELECT: &str = "SELECT made, benchmark, action, verdict, why FROM corrections
                          WHERE trial = ? ORDER BY made, benchmark, action";
    db.prepare_cached(SELECT)?.query_map([trial], Correction::from_row)?.collect()
}

/// Every log, by the id of its trial.
pub fn by_id(db: &Connection) -> Result<BTreeMap<u32, Vec<Correction>>> {
    let mut logs = BTreeMap::<_, Vec<_>>::new();
    each(db, "trial FROM corrections", |row, one| {
        row.get(5).map(|trial| logs.entry(trial).or_default().push(one))
    })?;
    Ok(logs)
}

/// Every log, by the key of its trial.
pub fn by_key(db: &Connection) -> Result<HashMap<Fingerprint, Vec<Correction>>> {
    let mut logs = HashMap::<_, Vec<_>>::new();
    each(db, "key FROM corrections CROSS JOIN trials ON id = trial", |row, one| {
        row.get(5).map(|key| logs.entry(Fingerprint(key)).or_default().push(one))
    })?;
    Ok(logs)
}

fn each(
    db: &Connection,
    source: &str,
    mut take: impl FnMut(&Row<'_>, Correction) -> Result<()>,
) -> Result<()> {
    let sql = format!("SELECT {COLUMNS}, {source} ORDER BY trial, made, benchmark, action");
    let mut select = db.prepare(&sql)?;
    select.query_map([], |row| take(row, Correction::from_row(row)?))?.collect()
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rename {
    pub made: Time,
    pub old: String,
    pub new: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub undone: bool,
}

impl Rename {
    /// Oldest first.
    pub(super) fn all(db: &Connection) -> Result<Vec<Self>> {
        let read = |row: &Row<'_>| {
            let (made, old, new, undone) = row.try_into()?;
            Ok(Self { made: Time(made), old, new, undone })
        };
        db.prepare("SELECT * FROM renames ORDER BY made, old, new")?.query_map([], read)?.collect()
    }

    /// Once undone, it stays so.
    pub(super) fn put(&self, db: &Connection) -> Result<()> {
        db.prepare_cached(
            "INSERT INTO renames VALUES (?,?,?,?)
             ON CONFLICT DO UPDATE SET undone = 1 WHERE excluded.undone > undone",
        )?
        .execute((self.made.0, &self.old, &self.new, self.undone))
        .map(drop)
    }

    /// What answers that were graded under `model` count for.
    pub fn apply<'a>(all: &'a [Self], model: &'a str) -> &'a str {
        let standing = all.iter().filter(|rename| !rename.undone);
        standing.fold(model, |name, rename| if rename.old == name { &rename.new } else { name })
    }

    /// Those that bear on `model`, or did until one of them was undone.
    pub(super) fn touching(all: &[Self], model: &str) -> Vec<Self> {
        let mut found: Vec<Self> = Vec::new();
        for rename in all {
            if rename.old == model || found.iter().any(|earlier| earlier.new == rename.old) {
                found.push(rename.clone());
            }
        }
        found
    }
}

/// Writes corrections, each call in one transaction.
pub struct Corrector {
    path: PathBuf,
    store: Store,
}

impl Corrector {
    pub fn open(path: &Path) -> Result<Self, Fault> {
        Ok(Self { path: path.to_owned(), store: Store::open(path)? })
    }

    /// `write` is given a time after that of every entry in `table`, whatever the clock says.
    fn write(
        &mut self,
        table: &str,
        write: impl FnOnce(&Connection, Time) -> Result<()>,
    ) -> Result<(), Fault> {
        let sql = format!("SELECT max(?, coalesce(max(made), 0) + 1) FROM {table}");
        let written = self.store.batch(|batch| {
            write(batch.db, Time(batch.db.query_row(&sql, [Time::now().0], |row| row.get(0))?))
        });
        written.map_err(|error| explain(&self.path, &error))
    }

    /// Adds the same entry to the log of each trial, under its benchmark.
    pub fn correct<'a>(
        &mut self,
        trials: impl IntoIterator<Item = (u32, &'a str)>,
        action: Action,
        verdict: Option<Verdict>,
        why: &str,
    ) -> Result<(), Fault> {
        self.write("corrections", |db, made| {
            trials.into_iter().try_for_each(|(trial, benchmark)| {
                let (benchmark, why) = (benchmark.to_owned(), why.to_owned());
                Correction { made, benchmark, action, verdict, why }.put(db, trial.into())
            })
        })
    }

    pub fn rename(&mut self, old: &str, new: &str) -> Result<(), Fault> {
        let (old, new) = (old.to_owned(), new.to_owned());
        self.write("renames", |db, made| Rename { made, old, new, undone: false }.put(db))
    }

    pub fn undo_rename(&mut self, rename: &Rename) -> Result<(), Fault> {
        self.write("renames", |db, _| Rename { undone: true, ..rename.clone() }.put(db))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn renames_apply_in_order_so_names_can_be_swapped() {
        let steps = [("a", "t"), ("b", "a"), ("t", "b"), ("c", "d")].into_iter().zip(0..);
        let rename = |((old, new), at): ((&str, &str), i64)| Rename {
            made: Time(at),
            old: old.into(),
            new: new.into(),
            undone: old == "c",
        };
        let all: Vec<Rename> = steps.map(rename).collect();
        for (graded, counted) in [("a", "b"), ("b", "a"), ("c", "c")] {
            assert_eq!(Rename::apply(&all, graded), counted);
            assert_eq!(Rename::apply(&Rename::touching(&all, graded), graded), counted);
        }
    }
}
