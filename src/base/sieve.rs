//! A Bloom filter of fingerprints, which spares most look-ups of one that is not stored.

use super::Fingerprint;

/// With a million fingerprints in 2 MiB, it rules out 99% of the others.
pub struct Sieve(Vec<u64>);

impl Sieve {
    pub fn of_mebibytes(size: usize) -> Self {
        Self(vec![0; size << 17])
    }

    /// A word, and four bits of it. A key is a hash already.
    fn place(&self, Fingerprint(key): Fingerprint) -> (usize, u64) {
        let word = u32::from_le_bytes([key[0], key[1], key[2], key[3]]) as usize % self.0.len();
        (word, key[4..8].iter().fold(0, |bits, byte| bits | 1 << (byte % 64)))
    }

    pub fn add(&mut self, key: Fingerprint) {
        let (word, bits) = self.place(key);
        self.0[word] |= bits;
    }

    pub fn may_hold(&self, key: Fingerprint) -> bool {
        let (word, bits) = self.place(key);
        self.0[word] & bits == bits
    }
}
