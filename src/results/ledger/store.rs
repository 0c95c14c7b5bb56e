//! Writes trials, judgements and tags, and decides which judgement counts.

use std::path::Path;

use rusqlite::{Connection, OptionalExtension, Result, TransactionBehavior};

use super::format::{self, damaged};
use super::ids::Ids;
use super::keys::Keys;
use super::record::{Record, Ruling, Weight};
use super::{Time, blocks};
use crate::base::{Candidate, Conditions, Drift, Fault, Fingerprint, Trial, Verdict};

pub struct Store {
    db: Connection,
    memory: Memory,
}

/// What a writer remembers between transactions. After a failed one it is wrong, so a store that
/// has returned an error must not be used again.
#[derive(Default)]
struct Memory {
    keys: Keys,
    ids: Ids,
}

impl Store {
    pub fn open(path: &Path) -> Result<Self, Fault> {
        Ok(Self { db: format::open_to_write(path)?, memory: Memory::default() })
    }

    /// Commits all that `write` does, or none of it.
    pub fn batch<T>(&mut self, write: impl FnOnce(&mut Batch<'_>) -> Result<T>) -> Result<T> {
        let transaction = self.db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        self.memory.keys.catch_up(&transaction)?;
        let written = write(&mut Batch { db: &transaction, memory: &mut self.memory })?;
        transaction.commit()?;
        Ok(written)
    }

    pub fn file_keys(&mut self) -> Result<()> {
        self.batch(|batch| batch.memory.keys.file_all(batch.db))
    }

    /// Does a little of what `tidy` does, if enough has piled up.
    pub fn keep_up(&mut self) -> Result<()> {
        self.batch(|batch| {
            batch.memory.keys.file_some(batch.db)?;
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

/// What writing one record changed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Added {
    pub trial: bool,
    pub judgements: u64,
}

/// Where a judgement comes from, which decides what its time means.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    /// Made or confirmed just now: it is the newest, whatever the clock says.
    Grading,
    /// From another ledger: only the times can tell, and the outcome must not depend on order.
    Merging,
}

/// A judgement that a trial already has.
struct Held {
    id: i64,
    suite: i64,
    fingerprint: Fingerprint,
    conditions: i64,
    /// Empty while the trial has no other judgement to compare it with.
    conditions_json: String,
    judge: String,
    verdict: Verdict,
    partial: bool,
    judged: i64,
    counts: bool,
    flipped: bool,
    drift: Drift,
    details: String,
}

impl Held {
    fn weight(&self) -> Weight {
        Weight::of(self.verdict, self.partial)
    }

    /// The greatest wins. All after `time` only breaks ties, as the reader's order does.
    fn rank(&self, time: i64) -> impl Ord + '_ {
        (
            self.weight(),
            time,
            self.fingerprint,
            self.verdict.name(),
            &self.judge,
            &self.conditions_json,
        )
    }

    fn conditions(&self) -> Result<Conditions> {
        serde_json::from_str(&self.conditions_json).map_err(damaged)
    }
}

/// An open transaction.
pub struct Batch<'a> {
    db: &'a Connection,
    memory: &'a mut Memory,
}

impl Batch<'_> {
    /// Records a trial of the run that began at `began`.
    pub fn grade(&mut self, trial: &Trial, began: Time, ruling: &Ruling) -> Result<()> {
        match self.memory.keys.find(self.db, trial.key)? {
            Some(id) => self.rule(id, ruling, Source::Grading).map(drop),
            None => {
                let id =
                    self.put_trial(None, trial.key, began, trial.position, &trial.candidate)?;
                self.rule_first(id, ruling)
            }
        }
    }

    /// Unites a record from elsewhere with what is here.
    pub fn merge(&mut self, record: &Record) -> Result<Added> {
        let Record { key, graded, position, candidate, rulings } = record;
        let found = self.memory.keys.find(self.db, *key)?;
        let id = match found {
            Some(id) if !self.is_earlier(record, id)? => id,
            _ => self.put_trial(found, *key, *graded, *position, candidate)?,
        };
        let mut added = Added { trial: found.is_none(), judgements: 0 };
        for ruling in rulings {
            added.judgements += u64::from(self.rule(id, ruling, Source::Merging)?);
        }
        Ok(added)
    }

    fn is_earlier(&self, record: &Record, id: i64) -> Result<bool> {
        let mut select = self.db.prepare_cached(
            "SELECT (?, ?, ?) < (graded, position, candidate) FROM trials WHERE id = ?",
        )?;
        let (graded, candidate) = (record.graded.0, json(&record.candidate)?);
        select.query_row((graded, integer(record.position), candidate, id), |row| row.get(0))
    }

    /// Adds a trial, or replaces the one with this id.
    fn put_trial(
        &mut self,
        id: Option<i64>,
        key: Fingerprint,
        graded: Time,
        position: u64,
        candidate: &Candidate,
    ) -> Result<i64> {
        let model = self.memory.ids.model(self.db, &candidate.model)?;
        self.db.prepare_cached("REPLACE INTO trials VALUES (?,?,?,?,?,?,?,?,?,?)")?.execute((
            id,
            key.0,
            candidate.name(),
            model,
            &candidate.date,
            graded.0,
            integer(position),
            candidate.generation.repair_round,
            candidate.answer.fingerprint().0,
            json(candidate)?,
        ))?;
        let Some(id) = id else {
            let id = self.db.last_insert_rowid();
            self.memory.keys.add(key, id);
            return Ok(id);
        };
        let mut select = self.db.prepare_cached("SELECT id FROM judgements WHERE trial = ?")?;
        for judgement in select.query_map([id], |row| row.get(0))? {
            blocks::outdate(self.db, judgement?)?;
        }
        Ok(id)
    }

    /// The short way for a trial that has no judgement yet.
    fn rule_first(&mut self, trial: i64, ruling: &Ruling) -> Result<()> {
        let judgement = self.put_judgement(trial, ruling)?;
        for (label, tagged) in &ruling.labels {
            let label = self.memory.ids.label(self.db, label)?;
            self.put_tag(judgement, label, tagged.0)?;
        }
        Ok(())
    }

    /// Adds a judgement or refreshes the same one, and says whether it was new.
    fn rule(&mut self, trial: i64, ruling: &Ruling, source: Source) -> Result<bool> {
        let suite = self.memory.ids.suite(self.db, ruling)?;
        let conditions = self.memory.ids.conditions(self.db, &ruling.conditions)?;
        let mut held = self.held(trial, &ruling.benchmark)?;
        let Ruling { judge, result, .. } = ruling;
        let is_same = |held: &Held| {
            (held.suite, held.conditions, &held.judge, held.verdict, held.partial)
                == (suite, conditions, judge, result.verdict, result.partial)
        };
        let is_new = !held.iter().any(is_same);
        if is_new {
            self.put_judgement(trial, ruling)?;
            held = self.held(trial, &ruling.benchmark)?;
        }
        let at = held.iter().position(is_same).ok_or_else(|| damaged("a judgement is missing"))?;
        let newest = held.iter().map(|held| held.judged).max().unwrap_or_default();
        let is_newest = held.iter().filter(|other| other.judged >= held[at].judged).count() == 1;
        let (mut judged, details) = (ruling.judged.0, json(result)?);
        let this = &mut held[at];
        let refresh = match source {
            Source::Grading => {
                judged = judged.max(newest + 1);
                !is_newest || details != this.details
            }
            Source::Merging => (judged, &details) > (this.judged, &this.details),
        };
        if refresh {
            this.judged = judged;
            self.db
                .prepare_cached("UPDATE judgements SET judged = ?, details = ? WHERE id = ?")?
                .execute((judged, details, this.id))?;
        }
        self.elect(&held)?;
        for (label, tagged) in &ruling.labels {
            self.tag(&held, &held[at], label, tagged.0, source)?;
        }
        Ok(is_new)
    }

    fn held(&self, trial: i64, benchmark: &str) -> Result<Vec<Held>> {
        let mut select = self.db.prepare_cached(
            "SELECT judgements.id, suite, fingerprint, judge, verdict, partial, judged, counts,
                    flipped, details, drift, conditions
             FROM judgements CROSS JOIN suites ON suites.id = suite WHERE trial = ? AND benchmark = ?",
        )?;
        let rows = select.query_map((trial, benchmark), |row| {
            Ok(Held {
                id: row.get(0)?,
                suite: row.get(1)?,
                fingerprint: Fingerprint(row.get(2)?),
                judge: row.get(3)?,
                verdict: blocks::verdict(row, 4)?,
                partial: row.get(5)?,
                judged: row.get(6)?,
                counts: row.get(7)?,
                flipped: row.get(8)?,
                details: row.get(9)?,
                drift: Drift::from_bits(row.get(10)?),
                conditions: row.get(11)?,
                conditions_json: String::new(),
            })
        })?;
        let mut held: Vec<Held> = rows.collect::<Result<_>>()?;
        if held.len() > 1 {
            let mut select = self.db.prepare_cached("SELECT json FROM conditions WHERE id = ?")?;
            for one in &mut held {
                one.conditions_json = select.query_row([one.conditions], |row| row.get(0))?;
            }
        }
        Ok(held)
    }

    fn put_judgement(&mut self, trial: i64, ruling: &Ruling) -> Result<i64> {
        let suite = self.memory.ids.suite(self.db, ruling)?;
        let conditions = self.memory.ids.conditions(self.db, &ruling.conditions)?;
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

    /// Marks the judgement that counts, among those of one trial in one benchmark.
    fn elect(&self, held: &[Held]) -> Result<()> {
        let Some(winner) = held.iter().max_by_key(|held| held.rank(held.judged)) else {
            return Ok(());
        };
        let disagrees = |other: &&Held| {
            other.weight() == Weight::Full
                && (other.verdict == Verdict::Pass) != (winner.verdict == Verdict::Pass)
        };
        let (mut overturned, mut drifted) = (false, Drift::default());
        for other in held.iter().filter(disagrees) {
            if other.suite == winner.suite {
                drifted |= winner.conditions()?.drift(&other.conditions()?);
            } else {
                overturned = true;
            }
        }
        for one in held {
            let counts = one.id == winner.id;
            let (flipped, drift) = if counts { (overturned, drifted) } else { Default::default() };
            if (counts, flipped, drift) != (one.counts, one.flipped, one.drift) {
                self.db
                    .prepare_cached(
                        "UPDATE judgements SET (counts, flipped, drift) = (?,?,?) WHERE id = ?",
                    )?
                    .execute((counts, flipped, drift.bits(), one.id))?;
                blocks::outdate(self.db, one.id)?;
            }
        }
        Ok(())
    }

    /// A label tags one judgement for each trial and benchmark, chosen like the one that counts.
    fn tag(
        &mut self,
        held: &[Held],
        this: &Held,
        label: &str,
        mut tagged: i64,
        source: Source,
    ) -> Result<()> {
        let label = self.memory.ids.label(self.db, label)?;
        let mut select =
            self.db.prepare_cached("SELECT tagged FROM tags WHERE judgement = ? AND label = ?")?;
        for other in held {
            let since: Option<i64> =
                select.query_row([other.id, label], |r| r.get(0)).optional()?;
            let Some(since) = since else { continue };
            if source == Source::Grading && other.id == this.id {
                return Ok(());
            } else if source == Source::Grading {
                tagged = tagged.max(since + 1);
            }
            if other.rank(since) >= this.rank(tagged) {
                return Ok(());
            }
            self.db
                .prepare_cached("DELETE FROM tags WHERE judgement = ? AND label = ?")?
                .execute([other.id, label])?;
        }
        self.put_tag(this.id, label, tagged)
    }

    fn put_tag(&self, judgement: i64, label: i64, tagged: i64) -> Result<()> {
        let mut insert = self.db.prepare_cached("INSERT INTO tags VALUES (?, ?, ?)")?;
        insert.execute([judgement, label, tagged]).map(drop)
    }
}

fn integer(position: u64) -> i64 {
    position.try_into().unwrap_or(i64::MAX)
}

pub(super) fn json(value: &impl serde::Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|e| rusqlite::Error::ToSqlConversionFailure(e.into()))
}
