//! Counts how often each answer has been seen, in memory that does not grow with the run.

use std::collections::HashMap;

use rusqlite::{Connection, OptionalExtension};

use crate::base::Fingerprint;

/// Just under what a hash table of 2^16 slots holds.
const IN_MEMORY: usize = 57_000;
/// 4 MiB of filter, which errs on one answer in 6,000 after a million, and then costs one look-up.
const FILTER_BITS: usize = 1 << 25;

#[derive(Default)]
pub struct Twins {
    recent: HashMap<Fingerprint, u32>,
    spilled: Option<Spilled>,
}

/// Older counts, in a temporary database that SQLite keeps in an unlinked file.
struct Spilled {
    database: Connection,
    /// A Bloom filter, which spares nearly every new answer a read from that file.
    filter: Vec<u64>,
}

fn filter_bits(answer: Fingerprint) -> [(usize, u64); 4] {
    let hash = u128::from_le_bytes(answer.0);
    [0, 32, 64, 96]
        .map(|shift| (hash >> shift) as usize % FILTER_BITS)
        .map(|bit| (bit / 64, 1 << (bit % 64)))
}

impl Twins {
    /// Counts an answer, and gives how often it was seen before.
    pub fn count(&mut self, answer: Fingerprint) -> rusqlite::Result<u32> {
        let before = match (self.recent.get(&answer), &self.spilled) {
            (Some(&seen), _) => seen,
            (None, Some(spilled)) => spilled.seen(answer)?,
            (None, None) => 0,
        };
        self.recent.insert(answer, before.saturating_add(1));
        if self.recent.len() >= IN_MEMORY {
            let mut spilled = self.spilled.take().map_or_else(Spilled::new, Ok)?;
            spilled.add(self.recent.drain().collect())?;
            self.spilled = Some(spilled);
        }
        Ok(before)
    }
}

impl Spilled {
    fn new() -> rusqlite::Result<Self> {
        let database = Connection::open("")?;
        database.execute_batch(
            "PRAGMA journal_mode = OFF;
             CREATE TABLE seen (answer BLOB PRIMARY KEY, times INTEGER) WITHOUT ROWID; BEGIN;",
        )?;
        Ok(Self { database, filter: vec![0; FILTER_BITS / 64] })
    }

    fn seen(&self, answer: Fingerprint) -> rusqlite::Result<u32> {
        if filter_bits(answer).iter().any(|&(word, bit)| self.filter[word] & bit == 0) {
            return Ok(0);
        }
        let mut times = self.database.prepare_cached("SELECT times FROM seen WHERE answer = ?1")?;
        Ok(times.query_row([answer.0], |row| row.get(0)).optional()?.unwrap_or(0))
    }

    /// In key order, so that each page is read and written once.
    fn add(&mut self, mut counts: Vec<(Fingerprint, u32)>) -> rusqlite::Result<()> {
        counts.sort_unstable();
        let mut insert =
            self.database.prepare_cached("INSERT OR REPLACE INTO seen VALUES (?1, ?2)")?;
        for (answer, times) in counts {
            filter_bits(answer).iter().for_each(|&(word, bit)| self.filter[word] |= bit);
            insert.execute((answer.0, times))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Fingerprinter;

    #[test]
    fn counts_survive_being_spilled() {
        let mut tally = Twins::default();
        for round in 0..3 {
            for n in 0..IN_MEMORY as u64 + 100 {
                assert_eq!(tally.count(Fingerprinter::new("n").number(n).finish()), Ok(round));
            }
        }
        assert!(tally.recent.len() < IN_MEMORY && tally.spilled.is_some());
    }
}
