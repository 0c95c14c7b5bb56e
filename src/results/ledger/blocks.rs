//! What history needs of every judgement, packed so that a million are read in a moment.
//!
//! Block N holds 32 + 4 bytes for each of the judgements N × 4096 + 1 to (N + 1) × 4096. Blocks are
//! only a cache: a write drops those that it outdates, and a missing one is worked out from the tables.

use jiff::civil::Date;
use rusqlite::{Connection, OptionalExtension, Result, Row};

use super::Time;
use super::format::damaged;
use super::record::effective_date;
use crate::base::{Drift, Verdict};

const JUDGEMENTS: i64 = 4096;
const WIDTH: usize = 32;

/// A verdict is stored as its index here, so this list may only grow at its end.
const VERDICTS: [Verdict; 11] = Verdict::ALL;

bitflags::bitflags! {
    struct Marks: u8 {
        const COUNTS = 1;
        const FLIPPED = 2;
        const PARTIAL = 4;
        const CITED = 8;
        const UNDATED = 64;
    }
}

/// How far the bits of a `Drift` are shifted, into the gap between those flags.
const DRIFT: u8 = 4;

/// One judgement and its trial. The numbers are ids of rows.
pub struct Facts {
    pub trial: u32,
    /// Stands for the problem, benchmark, task and suite together.
    pub suite: u32,
    pub model: u32,
    /// The run that first graded it and its place there, which order the trials of one date.
    pub graded: i64,
    pub position: u32,
    /// The stated date, or else the day of first grading.
    pub date: Date,
    /// No date was stated.
    pub undated: bool,
    pub round: u16,
    pub verdict: Verdict,
    /// The verdict is a person's. Like all corrections, this is not packed but added on reading.
    pub reviewed: bool,
    pub counts: bool,
    /// Another suite decided otherwise whether this answer passes.
    pub flipped: bool,
    pub partial: bool,
    /// The expected value is quoted from a source, not computed.
    pub cited: bool,
    /// The same suite decided otherwise, under conditions that differ in this way.
    pub drift: Drift,
    /// Its index in `Ledger::conditions`.
    pub conditions: u32,
}

impl Facts {
    fn from_row(row: &Row<'_>) -> Result<Self> {
        let (graded, stated) = (row.get(4)?, row.get_ref(5)?.as_str().ok());
        Ok(Self {
            trial: row.get(0)?,
            suite: row.get(1)?,
            model: row.get(2)?,
            position: row.get::<_, i64>(3)?.try_into().unwrap_or(u32::MAX),
            graded,
            date: effective_date(stated, Time(graded)),
            undated: stated.is_none(),
            reviewed: false,
            round: row.get::<_, i64>(6)?.try_into().unwrap_or(u16::MAX),
            verdict: verdict(row, 7)?,
            counts: row.get(8)?,
            flipped: row.get(9)?,
            partial: row.get(10)?,
            cited: row.get(11)?,
            drift: Drift::from_bits_truncate(row.get(13)?),
            conditions: row.get(14)?,
        })
    }

    fn pack(&self, block: &mut Vec<u8>) {
        for number in [self.trial, self.suite, self.model, self.position] {
            block.extend(number.to_le_bytes());
        }
        block.extend(self.graded.to_le_bytes());
        block.extend(self.date.year().to_le_bytes());
        block.extend([self.date.month() as u8, self.date.day() as u8]);
        block.extend(self.round.to_le_bytes());
        block.push(VERDICTS.iter().position(|v| *v == self.verdict).map_or(u8::MAX, |at| at as u8));
        let flag = |set: bool, mark: Marks| u8::from(set) * mark.bits();
        block.push(
            flag(self.counts, Marks::COUNTS)
                | flag(self.flipped, Marks::FLIPPED)
                | flag(self.partial, Marks::PARTIAL)
                | flag(self.cited, Marks::CITED)
                | flag(self.undated, Marks::UNDATED)
                | self.drift.bits() << DRIFT,
        );
    }

    fn unpack(bytes: &[u8; WIDTH], conditions: u32) -> Option<Self> {
        fn at<const N: usize>(bytes: &[u8; WIDTH], start: usize) -> [u8; N] {
            std::array::from_fn(|offset| bytes[start + offset])
        }
        let marks = Marks::from_bits_truncate(bytes[31]);
        let year = i16::from_le_bytes(at(bytes, 24));
        Some(Self {
            trial: u32::from_le_bytes(at(bytes, 0)),
            suite: u32::from_le_bytes(at(bytes, 4)),
            model: u32::from_le_bytes(at(bytes, 8)),
            position: u32::from_le_bytes(at(bytes, 12)),
            graded: i64::from_le_bytes(at(bytes, 16)),
            date: Date::new(year, bytes[26] as i8, bytes[27] as i8).ok()?,
            round: u16::from_le_bytes(at(bytes, 28)),
            verdict: *VERDICTS.get(usize::from(bytes[30]))?,
            undated: marks.contains(Marks::UNDATED),
            reviewed: false,
            counts: marks.contains(Marks::COUNTS),
            flipped: marks.contains(Marks::FLIPPED),
            partial: marks.contains(Marks::PARTIAL),
            cited: marks.contains(Marks::CITED),
            drift: Drift::from_bits_truncate(bytes[31] >> DRIFT),
            conditions,
        })
    }
}

pub fn verdict(row: &Row<'_>, column: usize) -> Result<Verdict> {
    row.get_ref(column)?.as_str()?.parse().map_err(damaged)
}

fn last_judgement(db: &Connection) -> Result<i64> {
    db.query_row("SELECT coalesce(max(id), 0) FROM judgements", [], |row| row.get(0))
}

/// A block's `facts` and its `conditions`.
fn work_out(db: &Connection, block: i64) -> Result<(Vec<u8>, Vec<u8>)> {
    let mut select = db.prepare_cached(
        "SELECT trial, suite, model, position, graded, date, round, verdict, counts, flipped,
                partial, cited, judgements.id, drift, conditions
         FROM judgements CROSS JOIN trials ON trials.id = trial
         WHERE judgements.id > ?1 AND judgements.id <= ?1 + ?2 ORDER BY judgements.id",
    )?;
    let mut rows = select.query([block * JUDGEMENTS, JUDGEMENTS])?;
    let (mut packed, mut conditions) = (Vec::new(), Vec::new());
    while let Some(row) = rows.next()? {
        if row.get::<_, i64>(12)? != block * JUDGEMENTS + (packed.len() / WIDTH) as i64 + 1 {
            return Err(damaged("a trial or a judgement has been deleted"));
        }
        let facts = Facts::from_row(row)?;
        facts.pack(&mut packed);
        conditions.extend(facts.conditions.to_le_bytes());
    }
    Ok((packed, conditions))
}

/// Visits every judgement, with its id, in the order of those ids.
pub fn scan(db: &Connection, mut each: impl FnMut(i64, &mut Facts) -> Result<()>) -> Result<()> {
    let mut select = db.prepare_cached("SELECT facts, conditions FROM blocks WHERE id = ?")?;
    for block in 0..=last_judgement(db)? / JUDGEMENTS {
        let mut visit = |packed: &[u8], conditions: &[u8]| {
            let mut conditions = conditions.as_chunks().0.iter().copied().map(u32::from_le_bytes);
            for (id, bytes) in (block * JUDGEMENTS + 1..).zip(packed.as_chunks().0) {
                let facts = Facts::unpack(bytes, conditions.next().unwrap_or_default());
                each(id, &mut facts.ok_or_else(|| damaged("a block is unreadable"))?)?;
            }
            Ok(())
        };
        let stored = |row: &Row<'_>| visit(row.get_ref(0)?.as_blob()?, row.get_ref(1)?.as_blob()?);
        if select.query_row([block], stored).optional()?.is_none() {
            let (packed, conditions) = work_out(db, block)?;
            visit(&packed, &conditions)?;
        }
    }
    Ok(())
}

/// Drops the block of a judgement that has changed.
pub fn outdate(db: &Connection, judgement: i64) -> Result<()> {
    let mut delete = db.prepare_cached("DELETE FROM blocks WHERE id = ?")?;
    delete.execute([(judgement - 1) / JUDGEMENTS]).map(drop)
}

/// Stores up to `most` of the full blocks that are missing, and says whether that was all of them.
pub fn fill(db: &Connection, most: usize) -> Result<bool> {
    let mut select = db.prepare_cached("SELECT id FROM blocks ORDER BY id")?;
    let stored: Vec<i64> = select.query_map([], |row| row.get(0))?.collect::<Result<_>>()?;
    let mut missing =
        (0..last_judgement(db)? / JUDGEMENTS).filter(|block| stored.binary_search(block).is_err());
    for block in missing.by_ref().take(most) {
        let (packed, conditions) = work_out(db, block)?;
        db.execute("INSERT INTO blocks VALUES (?, ?, ?)", (block, packed, conditions))?;
    }
    Ok(missing.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_packing_of_format_1_never_changes() {
        let stored: [u8; WIDTH] = [
            1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 4, 1, 0, 0, 5, 0, 0, 0, 0, 0, 0, 1, 233, 7, 2, 28,
            6, 0, 9, 9,
        ];
        let facts = Facts::unpack(&stored, 0).unwrap();
        assert_eq!((facts.trial, facts.suite, facts.model, facts.position), (1, 2, 3, 260));
        assert_eq!((facts.graded, facts.round), ((1 << 56) + 5, 6));
        assert_eq!((facts.date, facts.verdict), (jiff::civil::date(2025, 2, 28), Verdict::Unsound));
        assert!(facts.counts && facts.cited && !facts.flipped && !facts.partial);
        let mut packed = Vec::new();
        facts.pack(&mut packed);
        assert_eq!(packed, stored);
        assert_eq!(
            VERDICTS.map(Verdict::name).join(" "),
            "pass wrong format no_answer compile_error crash timeout memory output_limit unsound error"
        );
    }
}
