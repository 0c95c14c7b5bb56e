//! A further judgement of a known trial: which one counts now, and which one a label tags.

use rusqlite::{OptionalExtension, Result};

use super::blocks;
use super::format::damaged;
use super::record::{Ruling, Weight};
use super::store::{Batch, json};
use crate::base::{Conditions, Drift, Fingerprint, Verdict};

/// Where a judgement comes from, which decides what its time means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Provenance {
    /// Made or confirmed just now: it is the newest, whatever the clock says.
    Grading,
    /// From another ledger: only the times can tell, and the outcome must not depend on order.
    Merging,
}

/// A judgement that a trial already has.
struct Held {
    id: i64,
    suite: i64,
    benchmark: String,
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

/// What a judgement added to its trial.
#[derive(Clone, Copy)]
pub struct Gained {
    pub judgement: bool,
    /// It had not been judged under this suite.
    pub suite: bool,
    pub label: bool,
}

impl Batch<'_> {
    /// Adds a judgement or refreshes the same one. `suite` is its row of `suites`.
    pub fn rule(
        &mut self,
        trial: i64,
        suite: i64,
        ruling: &Ruling,
        source: Provenance,
    ) -> Result<Gained> {
        let conditions = self.ids.conditions(self.db, &ruling.conditions)?;
        let mut held = self.held(trial)?;
        let Ruling { judge, result, .. } = ruling;
        let is_same = |held: &Held| {
            (held.suite, held.conditions, &held.judge, held.verdict, held.partial)
                == (suite, conditions, judge, result.verdict, result.partial)
        };
        let mut gained = Gained {
            judgement: !held.iter().any(is_same),
            suite: held.iter().all(|held| held.suite != suite),
            label: false,
        };
        if gained.judgement {
            self.put_judgement(trial, suite, ruling)?;
            held = self.held(trial)?;
        }
        let at = held.iter().position(is_same).ok_or_else(|| damaged("a judgement is missing"))?;
        let rivals = || held.iter().filter(|other| other.benchmark == held[at].benchmark);
        let newest = rivals().map(|held| held.judged).max().unwrap_or_default();
        let is_newest = rivals().filter(|other| other.judged >= held[at].judged).count() == 1;
        let (mut judged, details) = (ruling.judged.0, json(result)?);
        let this = &mut held[at];
        let refresh = match source {
            Provenance::Grading => {
                judged = judged.max(newest + 1);
                !is_newest || details != this.details
            }
            Provenance::Merging => (judged, &details) > (this.judged, &this.details),
        };
        if refresh {
            this.judged = judged;
            self.db
                .prepare_cached("UPDATE judgements SET judged = ?, details = ? WHERE id = ?")?
                .execute((judged, details, this.id))?;
        }
        for rivals in held.chunk_by(|a, b| a.benchmark == b.benchmark) {
            // What format 1 judged of a table gives way to a judgement under the table's name.
            let may_yield = rivals[0].benchmark.is_empty() && ruling.is_of_a_table();
            self.elect(rivals, if may_yield { &held } else { &[] })?;
            if rivals[0].benchmark == held[at].benchmark {
                for (label, tagged) in &ruling.labels {
                    gained.label |= self.tag(rivals, &held[at], label, tagged.0, source)?;
                }
            }
        }
        Ok(gained)
    }

    /// Those of one benchmark are neighbours.
    fn held(&self, trial: i64) -> Result<Vec<Held>> {
        let mut select = self.db.prepare_cached(
            "SELECT judgements.id, suite, fingerprint, judge, verdict, partial, judged, counts,
                    flipped, details, drift, conditions, benchmark
             FROM judgements CROSS JOIN suites ON suites.id = suite WHERE trial = ?",
        )?;
        let rows = select.query_map([trial], |row| {
            Ok(Held {
                id: row.get(0)?,
                suite: row.get(1)?,
                benchmark: row.get(12)?,
                fingerprint: Fingerprint(row.get(2)?),
                judge: row.get(3)?,
                verdict: blocks::verdict(row, 4)?,
                partial: row.get(5)?,
                judged: row.get(6)?,
                counts: row.get(7)?,
                flipped: row.get(8)?,
                details: row.get(9)?,
                drift: Drift::from_bits_truncate(row.get(10)?),
                conditions: row.get(11)?,
                conditions_json: String::new(),
            })
        })?;
        let mut held: Vec<Held> = rows.collect::<Result<_>>()?;
        if held.len() > 1 {
            held.sort_by(|a, b| a.benchmark.cmp(&b.benchmark));
            let mut select = self.db.prepare_cached("SELECT json FROM conditions WHERE id = ?")?;
            for one in &mut held {
                one.conditions_json = select.query_row([one.conditions], |row| row.get(0))?;
            }
        }
        Ok(held)
    }

    /// Marks the judgement that counts, among those of one trial in one benchmark. None does
    /// if one of `others` outranks them all.
    fn elect(&self, held: &[Held], others: &[Held]) -> Result<()> {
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
        let yields = others.iter().any(|it| it.rank(it.judged) > winner.rank(winner.judged));
        for one in held {
            let counts = one.id == winner.id && !yields;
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
    /// Says whether the trial did not have it.
    fn tag(
        &mut self,
        held: &[Held],
        this: &Held,
        label: &str,
        mut tagged: i64,
        source: Provenance,
    ) -> Result<bool> {
        let (label, mut is_new) = (self.ids.label(self.db, label)?, true);
        let mut select =
            self.db.prepare_cached("SELECT tagged FROM tags WHERE judgement = ? AND label = ?")?;
        for other in held {
            let since: Option<i64> =
                select.query_row([other.id, label], |r| r.get(0)).optional()?;
            let Some(since) = since else { continue };
            is_new = false;
            if source == Provenance::Grading && other.id == this.id {
                return Ok(false);
            } else if source == Provenance::Grading {
                tagged = tagged.max(since + 1);
            }
            if other.rank(since) >= this.rank(tagged) {
                return Ok(false);
            }
            self.db
                .prepare_cached("DELETE FROM tags WHERE judgement = ? AND label = ?")?
                .execute([other.id, label])?;
        }
        self.put_tag(this.id, label, tagged).map(|()| is_new)
    }
}
