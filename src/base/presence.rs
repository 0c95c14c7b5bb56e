//! Counts what is going on at one time.

use std::sync::atomic::{AtomicUsize, Ordering};

/// One of a count, for as long as it lives.
pub struct Presence<'a>(&'a AtomicUsize);

impl<'a> Presence<'a> {
    pub fn among(count: &'a AtomicUsize) -> Self {
        count.fetch_add(1, Ordering::Relaxed);
        Self(count)
    }
}

impl Drop for Presence<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}
