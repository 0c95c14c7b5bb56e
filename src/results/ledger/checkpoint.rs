//! Moves SQLite's log into the ledger from a thread of its own, so that a writer who is kept busy
//! does not also wait for the disk.
//!
//! A log that is written meanwhile never starts again, so the writer still makes its own
//! checkpoints. They are rarer, and find most of their work done.

use std::path::Path;
use std::thread::Scope;

use crossbeam_channel::{Sender, bounded};

use super::format;

/// How many large batches go to one checkpoint.
const BATCHES: usize = 4;

pub struct Checkpoints<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    path: &'env Path,
    batches: usize,
    /// The thread starts only in a run that needs it.
    wake: Option<Sender<()>>,
}

impl<'scope, 'env> Checkpoints<'scope, 'env> {
    pub fn new(scope: &'scope Scope<'scope, 'env>, path: &'env Path) -> Self {
        Self { scope, path, batches: 0, wake: None }
    }

    /// Whatever fails here is left to the writer's own checkpoints, which report it.
    pub fn count_large_batch(&mut self) {
        self.batches += 1;
        if !self.batches.is_multiple_of(BATCHES) {
            return;
        }
        let (scope, path) = (self.scope, self.path);
        let wake = self.wake.get_or_insert_with(|| {
            let (wake, woken) = bounded(1);
            let work = move || {
                let db = format::open_to_write(path).ok()?;
                woken
                    .iter()
                    .try_for_each(|()| db.execute_batch("PRAGMA wal_checkpoint(PASSIVE)").ok())
            };
            std::thread::Builder::new().name("checkpoints".into()).spawn_scoped(scope, work).ok();
            wake
        });
        wake.try_send(()).ok();
    }
}
