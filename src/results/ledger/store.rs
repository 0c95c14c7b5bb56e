//! Writes trials, judgements and tags.

use std::path::Path;

use rusqlite::{Connection, Result, TransactionBehavior};

use super::election::{Gained, Provenance};
use super::exchange::Merged;
use super::ids::Ids;
use super::keys::Keys;
use super::reader::parse;
use super::record::{Filed, Ruling};
use super::{Time, blocks, descriptions, format};
use crate::base::{Candidate, Fault, Fingerprint, OwnTask, Trial};

/// After a failed transaction its keys and ids are wrong, so a store that has returned an error
/// must not be used again.
pub struct Store {
    db: Connection,
    keys: Keys,
    ids: Ids,
}

impl Store {
    pub fn open(path: &Path) -> Result<Self, Fault> {
        Ok(Self { db: format::open_to_write(path)?, keys: Keys::default(), ids: Ids::default() })
    }

    /// Commits all that `write` does, or none of it.
    pub fn batch<T>(&mut self, write: impl FnOnce(&mut Batch<'_>) -> Result<T>) -> Result<T> {
        let transaction = self.db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        self.keys.catch_up(&transaction)?;
        let written =
            write(&mut Batch { db: &transaction, keys: &mut self.keys, ids: &mut self.ids })?;
        transaction.commit()?;
        Ok(written)
    }

    pub fn file_keys(&mut self) -> Result<()> {
        self.batch(|batch| batch.keys.file_all(batch.db))
    }

    /// Does a little of what `tidy` does, if enough has piled up.
    pub fn keep_up(&mut self) -> Result<()> {
        self.batch(|batch| {
            batch.keys.file_some(batch.db)?;
            blocks::fill(batch.db, 2).map(drop)
        })
    }

    /// Brings the derived tables up to date.
    pub fn tidy(&mut self) -> Result<()> {
        self.file_keys()?;
        while !self.batch(|batch| blocks::fill(batch.db, 16))? {}
        Ok(())
    }
}

/// An open transaction.
pub struct Batch<'a> {
    pub db: &'a Connection,
    keys: &'a mut Keys,
    pub ids: &'a mut Ids,
}

/// A row of `trials`.
struct Stored<'a> {
    key: Fingerprint,
    graded: Time,
    position: u64,
    candidate: &'a Candidate,
    amended: Option<Time>,
}

impl Batch<'_> {
    /// Records a trial of the run that began at `began`. If it was known, says what it gained.
    pub fn grade(&mut self, trial: &Trial, began: Time, ruling: &Ruling) -> Result<Option<Gained>> {
        let &Trial { key, position, ref candidate, .. } = trial;
        let suite = self.ids.suite(self.db, ruling)?;
        self.ids.describe(self.db, suite, &trial.about, began, true)?;
        candidate.task.iter().try_for_each(|task| descriptions::put_own_task(self.db, task))?;
        if let Some(id) = self.keys.find(self.db, key)? {
            self.amend(id, candidate, ruling.judged)?;
            return self.rule(id, suite, ruling, Provenance::Grading).map(Some);
        }
        // A new trial has no judgement for this one to compete with.
        let stored = Stored { key, graded: began, position, candidate, amended: None };
        let id = self.put_trial(None, stored)?;
        let judgement = self.put_judgement(id, suite, ruling)?;
        for (label, tagged) in &ruling.labels {
            let label = self.ids.label(self.db, label)?;
            self.put_tag(judgement, label, tagged.0)?;
        }
        Ok(None)
    }

    /// A known trial's candidate, and when it was amended.
    fn candidate(&self, id: i64) -> Result<(Candidate, Option<Time>)> {
        self.db
            .prepare_cached("SELECT candidate, amended FROM trials WHERE id = ?")?
            .query_row([id], |row| Ok((parse(row, 0)?, row.get::<_, Option<_>>(1)?.map(Time))))
    }

    fn put_candidate(&self, id: i64, candidate: &Candidate, amended: Option<Time>) -> Result<()> {
        self.db
            .prepare_cached("UPDATE trials SET candidate = ?, amended = ? WHERE id = ?")?
            .execute((candidate_json(candidate)?, amended.map(|time| time.0), id))
            .map(drop)
    }

    /// Takes in what a record says now beside its answer, which is no part of its identity.
    fn amend(&self, id: i64, new: &Candidate, now: Time) -> Result<()> {
        if new.extra.is_empty() && new.task.is_none() {
            return Ok(());
        }
        let (mut held, amended) = self.candidate(id)?;
        if !take_fields(&mut held, new) {
            return Ok(());
        }
        self.put_candidate(id, &held, Some(now).max(amended.map(|time| Time(time.0 + 1))))
    }

    /// Unites a record from elsewhere with what is here.
    pub fn merge(&mut self, record: &Filed, merged: &mut Merged) -> Result<()> {
        let &Filed { key, graded, position, ref candidate, amended, .. } = record;
        candidate.task.iter().try_for_each(|task| descriptions::put_own_task(self.db, task))?;
        let stored = Stored { key, graded, position, candidate, amended };
        let found = self.keys.find(self.db, key)?;
        let id = match found {
            Some(id) => self.unite(id, stored).map(|()| id)?,
            None => self.put_trial(None, stored)?,
        };
        *if found.is_some() { &mut merged.known } else { &mut merged.added } += 1;
        for ruling in &record.rulings {
            let suite = self.ids.suite(self.db, ruling)?;
            if let Some(it) = record.description(ruling) {
                self.ids.describe(self.db, suite, &it.about, it.described, false)?;
            }
            if found.is_none() && record.rulings.len() == 1 && ruling.labels.is_empty() {
                self.put_judgement(id, suite, ruling)?;
            } else {
                let gained = self.rule(id, suite, ruling, Provenance::Merging)?;
                merged.judgements += u64::from(gained.judgement && found.is_some());
            }
        }
        record.corrections.iter().try_for_each(|correction| correction.put(self.db, id))?;
        record.renames.iter().try_for_each(|rename| rename.put(self.db))
    }

    /// Keeps the earlier first grading of a known trial, with the fields that were amended last.
    fn unite(&mut self, id: i64, other: Stored<'_>) -> Result<()> {
        let Stored { graded, position, candidate, amended, .. } = other;
        let (is_earlier, was_amended): (bool, bool) = self
            .db
            .prepare_cached(
                "SELECT (?, ?, ?) < (graded, position, candidate), amended NOTNULL
                 FROM trials WHERE id = ?",
            )?
            .query_row((graded.0, integer(position), candidate_json(candidate)?, id), |row| {
                row.try_into()
            })?;
        let held = (was_amended || amended.is_some()).then(|| self.candidate(id)).transpose()?;
        if is_earlier {
            self.put_trial(Some(id), other)?;
        }
        let Some((held, held_amended)) = held else { return Ok(()) };
        let mut united = if is_earlier { candidate } else { &held }.clone();
        let in_order = if amended > held_amended { [&held, candidate] } else { [candidate, &held] };
        in_order.into_iter().for_each(|one| _ = take_fields(&mut united, one));
        self.put_candidate(id, &united, amended.max(held_amended))
    }

    /// Adds a trial, or replaces the one with this id.
    fn put_trial(&mut self, id: Option<i64>, stored: Stored<'_>) -> Result<i64> {
        let Stored { key, graded, position, candidate, amended } = stored;
        let model = self.ids.model(self.db, &candidate.model)?;
        self.db.prepare_cached("REPLACE INTO trials VALUES (?,?,?,?,?,?,?,?,?,?,?)")?.execute((
            id,
            key.0,
            candidate.name(),
            model,
            &candidate.date,
            graded.0,
            integer(position),
            candidate.generation.repair_round,
            candidate.answer.fingerprint().0,
            candidate_json(candidate)?,
            amended.map(|time| time.0),
        ))?;
        let Some(id) = id else {
            let id = self.db.last_insert_rowid();
            self.keys.add(key, id);
            return Ok(id);
        };
        let mut select = self.db.prepare_cached("SELECT id FROM judgements WHERE trial = ?")?;
        for judgement in select.query_map([id], |row| row.get(0))? {
            blocks::outdate(self.db, judgement?)?;
        }
        Ok(id)
    }

    pub fn put_judgement(&mut self, trial: i64, suite: i64, ruling: &Ruling) -> Result<i64> {
        let conditions = self.ids.conditions(self.db, &ruling.conditions)?;
        let Ruling { judge, judged, result, .. } = ruling;
        let (verdict, judged) = (result.verdict.name(), judged.0);
        self.db
            .prepare_cached("INSERT INTO judgements VALUES (NULL,?,?,?,?,?,?,?,1,0,?,?,0)")?
            .insert((
                trial,
                suite,
                judge,
                verdict,
                result.partial,
                result.cited.is_some(),
                judged,
                json(result)?,
                conditions,
            ))
    }

    pub fn put_tag(&self, judgement: i64, label: i64, tagged: i64) -> Result<()> {
        let mut insert = self.db.prepare_cached("INSERT INTO tags VALUES (?, ?, ?)")?;
        insert.execute([judgement, label, tagged]).map(drop)
    }
}

/// Gives `held` the other fields and the own task that `new` has, and says whether any was news.
fn take_fields(held: &mut Candidate, new: &Candidate) -> bool {
    let mut is_news = false;
    for (name, value) in &new.extra {
        let old = held.extra.insert(name.clone(), value.clone());
        is_news |= old.is_none_or(|old| old.get() != value.get());
    }
    if let Some(task) = &new.task {
        is_news |= held.task.replace(task.clone()).is_none_or(|old| old.key != task.key);
    }
    is_news
}

/// Without the row of its own task, which `own_tasks` holds.
fn candidate_json(candidate: &Candidate) -> Result<String> {
    let Some(task) = &candidate.task else { return json(candidate) };
    let task = Some(OwnTask { row: "".into(), ..task.clone() });
    json(&Candidate { task, ..candidate.clone() })
}

fn integer(position: u64) -> i64 {
    position.try_into().unwrap_or(i64::MAX)
}

pub(super) fn json(value: &impl serde::Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|e| rusqlite::Error::ToSqlConversionFailure(e.into()))
}
