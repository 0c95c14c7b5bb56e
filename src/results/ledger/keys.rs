//! Finds a trial by its key.
//!
//! Keys are random, so an ordinary index would have one page read and rewritten for each trial of
//! each batch, and a large ledger would fill ever more slowly. Instead the `keys` table is brought
//! up to date in sorted sweeps, and each writer remembers the trials that are not in it yet.

use std::collections::HashMap;

use rusqlite::{Connection, OptionalExtension, Result};

use crate::base::Fingerprint;

/// A sweep starts when this many keys are waiting.
const WAITING: usize = 80_000;
/// The keys filed between two batches: several batches' worth, and still quick.
const STEP: usize = 8192;

/// One writer's view of the keys. Use it only under the write lock, after `catch_up`.
#[derive(Default)]
pub struct Keys {
    /// The trials after `keyed`.
    recent: HashMap<Fingerprint, i64>,
    /// `keys` holds every trial up to this one.
    keyed: i64,
    /// The last trial of all.
    last: i64,
    /// What is left of a sweep, greatest key first, and the last trial that the sweep covers.
    sweep: Vec<(Fingerprint, i64)>,
    sweep_through: i64,
    /// Of every key, once enough have been looked up to repay reading them all.
    sieve: Option<Sieve>,
    lookups: i64,
}

impl Keys {
    /// Learns what other processes have written since this one last held the lock.
    pub fn catch_up(&mut self, db: &Connection) -> Result<()> {
        let keyed = db.prepare_cached("SELECT through FROM keyed")?.query_row([], |r| r.get(0))?;
        if keyed > self.last {
            *self = Self { keyed, last: keyed, ..Self::default() };
        } else if keyed > self.keyed {
            self.forget_through(keyed);
        }
        let mut select =
            db.prepare_cached("SELECT key, id FROM trials WHERE id > ? ORDER BY id")?;
        let mut rows = select.query([self.last])?;
        while let Some(row) = rows.next()? {
            self.add(Fingerprint(row.get(0)?), row.get(1)?);
        }
        Ok(())
    }

    fn forget_through(&mut self, keyed: i64) {
        self.keyed = keyed;
        // Draining, unlike `retain`, leaves no tombstones that would make the table grow.
        let later: Vec<_> = self.recent.drain().filter(|(_, id)| *id > keyed).collect();
        self.recent.extend(later);
        if self.sweep_through <= keyed {
            self.sweep = Vec::new();
        }
    }

    pub fn find(&mut self, db: &Connection, key: Fingerprint) -> Result<Option<i64>> {
        if self.sieve.as_ref().is_some_and(|sieve| !sieve.may_hold(key)) {
            return Ok(None);
        }
        if let Some(&id) = self.recent.get(&key) {
            return Ok(Some(id));
        }
        self.lookups += 1;
        // Reading a key in order costs about a twentieth of looking one up.
        if self.sieve.is_none() && self.lookups > 1000 + self.keyed / 20 {
            let mut sieve = Sieve::new();
            self.recent.keys().for_each(|&key| sieve.add(key));
            for key in db.prepare("SELECT key FROM keys")?.query_map([], |row| row.get(0))? {
                sieve.add(Fingerprint(key?));
            }
            self.sieve = Some(sieve);
        }
        let mut select = db.prepare_cached("SELECT trial FROM keys WHERE key = ?")?;
        select.query_row([key.0], |row| row.get(0)).optional()
    }

    pub fn add(&mut self, key: Fingerprint, id: i64) {
        self.recent.insert(key, id);
        self.last = id;
        if let Some(sieve) = &mut self.sieve {
            sieve.add(key);
        }
    }

    /// Takes one step of a sweep, if one is due.
    pub fn file_some(&mut self, db: &Connection) -> Result<()> {
        if self.sweep.is_empty() && self.recent.len() >= WAITING {
            self.start_sweep();
        }
        self.file(db, STEP)
    }

    pub fn file_all(&mut self, db: &Connection) -> Result<()> {
        self.start_sweep();
        self.file(db, usize::MAX)
    }

    fn start_sweep(&mut self) {
        self.sweep = self.recent.iter().map(|(&key, &id)| (key, id)).collect();
        self.sweep.sort_unstable_by_key(|(key, _)| !u128::from_be_bytes(key.0));
        self.sweep_through = self.last;
    }

    fn file(&mut self, db: &Connection, most: usize) -> Result<()> {
        if self.sweep.is_empty() {
            return Ok(());
        }
        // A key may be there from another process's sweep, or from one that was cut short.
        let mut insert = db.prepare_cached("INSERT OR IGNORE INTO keys VALUES (?, ?)")?;
        for (key, id) in std::iter::from_fn(|| self.sweep.pop()).take(most) {
            insert.execute((key.0, id))?;
        }
        if self.sweep.is_empty() {
            db.execute("UPDATE keyed SET through = ?", [self.sweep_through])?;
            self.forget_through(self.sweep_through);
        }
        Ok(())
    }
}

/// A Bloom filter of 2 MiB. With a million keys in it, it rules out 99% of the others.
struct Sieve(Vec<u64>);

impl Sieve {
    const WORDS: usize = 1 << 18;

    fn new() -> Self {
        Self(vec![0; Self::WORDS])
    }

    /// A word, and four bits of it. A key is a hash already.
    fn place(Fingerprint(key): Fingerprint) -> (usize, u64) {
        let word = u32::from_le_bytes([key[0], key[1], key[2], key[3]]) as usize % Self::WORDS;
        (word, key[4..8].iter().fold(0, |bits, byte| bits | 1 << (byte % 64)))
    }

    fn add(&mut self, key: Fingerprint) {
        let (word, bits) = Self::place(key);
        self.0[word] |= bits;
    }

    fn may_hold(&self, key: Fingerprint) -> bool {
        let (word, bits) = Self::place(key);
        self.0[word] & bits == bits
    }
}

/// The trials whose key starts with these hex digits.
pub fn starting_with(db: &Connection, prefix: &str) -> Result<Vec<u32>> {
    let bound = |digit: &str| {
        let rest = digit.repeat(32usize.saturating_sub(prefix.len()));
        format!("{prefix}{rest}").parse::<Fingerprint>()
    };
    let (Ok(low), Ok(high)) = (bound("0"), bound("f")) else { return Ok(Vec::new()) };
    db.prepare(
        "SELECT trial FROM keys WHERE key BETWEEN ?1 AND ?2 UNION
         SELECT id FROM trials WHERE id > (SELECT through FROM keyed) AND key BETWEEN ?1 AND ?2",
    )?
    .query_map([low.0, high.0], |row| row.get(0))?
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Fingerprinter;

    fn key(id: i64) -> Fingerprint {
        Fingerprinter::new("test").number(id.unsigned_abs()).finish()
    }

    /// Three writers take turns: they add trials, sweep a little or wholly, or are killed.
    #[test]
    fn every_writer_finds_every_key_however_their_sweeps_interleave() {
        let db = Connection::open_in_memory().unwrap();
        db.execute_batch(include_str!("schema.sql")).unwrap();
        db.execute_batch("PRAGMA foreign_keys = OFF").unwrap();
        let sql = "INSERT INTO trials VALUES (?, ?, '', 1, NULL, 0, 0, 0, x'', '')";
        let mut insert = db.prepare(sql).unwrap();
        let mut writers: [Keys; 3] = Default::default();
        let (mut last, mut sieved) = (0, 0);
        for turn in 0..300 {
            let [who, action, ..] = key(1_000_000 + turn).0;
            let writer = &mut writers[usize::from(who) % 3];
            writer.catch_up(&db).unwrap();
            writer.lookups += 500;
            for id in (1..=last).rev().step_by(7).take(40) {
                assert_eq!(writer.find(&db, key(id)).unwrap(), Some(id), "turn {turn}");
            }
            sieved += i32::from(writer.sieve.is_some());
            for _ in 0..10 {
                last += 1;
                assert_eq!(writer.find(&db, key(last)).unwrap(), None);
                insert.execute((last, key(last).0)).unwrap();
                writer.add(key(last), last);
            }
            match action % 16 {
                0 => *writer = Keys::default(),
                1 => writer.file_all(&db).unwrap(),
                2..6 if writer.sweep.is_empty() => writer.start_sweep(),
                _ => writer.file(&db, 40).unwrap(),
            }
            let middle = last / 2 + 1;
            assert_eq!(
                starting_with(&db, &key(middle).to_string()[..12]).unwrap(),
                [middle as u32]
            );
        }
        assert!(sieved > 50, "{sieved}");
    }
}
