//! Records the trials of a run in batches, from a thread of its own.

use std::collections::HashMap;
use std::mem::take;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use rusqlite::Connection;

use super::checkpoint::Checkpoints;
use super::format::{self, explain};
use super::record::Ruling;
use super::store::Store;
use super::{Correction, Ledger, Rename, Time, corrections};
use crate::base::text::count;
use crate::base::{
    Conditions, Fault, Fingerprint, Judgement, Review, Standing, Trial, Verdict, lock,
};
use crate::grade::Memory;
use crate::results::report::{note, warn};

/// Half of the 100 ms that we promise; the other half is for the writing itself.
const INTERVAL: Duration = Duration::from_millis(50);

/// A full queue, in bytes of text. Each trial also counts as `OVERHEAD` bytes, so it holds under 2048.
const FULL: usize = 8 << 20;
const OVERHEAD: usize = 4096;

/// Writes trials in batches from a thread of its own. Shared by all threads.
pub struct Recorder {
    path: PathBuf,
    shared: Arc<Shared>,
    writer: Option<JoinHandle<()>>,
    /// Idle connections for `look_up`.
    readers: Mutex<Vec<Connection>>,
    /// The ids of the conditions that the ledger held at the start. Under others it knows nothing.
    conditions: HashMap<Conditions, i64>,
    corrections: HashMap<Fingerprint, Vec<Correction>>,
    former_names: HashMap<String, Vec<String>>,
}

/// What became of a run's trials.
#[derive(Default)]
struct Intake {
    /// Some trial is new, or is judged under a new suite.
    has_news: AtomicBool,
    /// Known trials that only gained a label.
    relabelled: AtomicU64,
    forgotten: AtomicU64,
}

/// Not a channel, which would wake the writer for every trial.
#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    /// The queue has gained its first trial, is full, or is closed.
    ready: Condvar,
    /// The queue has room again, or the writer has failed.
    emptied: Condvar,
    intake: Intake,
}

#[derive(Default)]
struct Queue {
    trials: Vec<Arc<Trial>>,
    size: usize,
    closed: bool,
    fault: Option<Fault>,
}

impl Recorder {
    /// Creates the ledger and its folder if need be. `labels` tag every trial recorded.
    pub fn open(path: &Path, labels: &[String]) -> Result<Self, Fault> {
        let mut store = Store::open(path)?;
        // `known` looks only at filed keys, and a run that was killed leaves some unfiled.
        store.file_keys().map_err(|error| explain(path, &error))?;
        let mut recorder = Self::preview(path)?;
        let write = {
            let (shared, path, labels) =
                (recorder.shared.clone(), path.to_owned(), labels.to_vec());
            move || {
                let drained = std::thread::scope(|scope| {
                    shared.drain_into(&mut store, &labels, Checkpoints::new(scope, &path))
                });
                if let Err(error) = drained {
                    lock(&shared.queue).fault = Some(explain(&path, &error));
                    shared.emptied.notify_all();
                }
            }
        };
        let writer = std::thread::Builder::new().name("ledger".into()).spawn(write);
        let writer =
            writer.map_err(|e| Fault::in_file(path, format!("cannot start writing: {e}")))?;
        recorder.writer = Some(writer);
        Ok(recorder)
    }

    /// One that knows what the ledger knows, and records nothing.
    pub fn preview(path: &Path) -> Result<Self, Fault> {
        let ledger = Ledger::open(path)?;
        let conditions = ledger.conditions()?.into_iter().zip(0..).collect();
        let ((shared, readers), corrections) = (Default::default(), ledger.corrections()?);
        let mut former_names = HashMap::<_, Vec<_>>::new();
        for Rename { old, .. } in &ledger.renames {
            let new = Rename::apply(&ledger.renames, old);
            // Answers under a name that was itself renamed belong to another model.
            if new != old && Rename::apply(&ledger.renames, new) == new {
                former_names.entry(new.to_owned()).or_default().push(old.clone());
            }
        }
        Ok(Self {
            path: path.to_owned(),
            shared,
            writer: None,
            readers,
            conditions,
            corrections,
            former_names,
        })
    }

    /// As [`Self::finish`], and says where history will not be what the run's answers suggest.
    pub fn finish_run(mut self) -> Result<(), Fault> {
        self.close()?;
        let Intake { has_news, relabelled, forgotten } = &self.shared.intake;
        if let (false, known @ 1..) = (has_news.load(Relaxed), relabelled.load(Relaxed)) {
            warn(&format!(
                "this run adds no trial: its answers are identical to known ones, so the label only \
                 tags those {known}; if they are new answers, give them a date with --date, or ids"
            ));
        }
        if let trials @ 1.. = forgotten.load(Relaxed) {
            let trials = count(trials, "trial");
            note(&format!(
                "history leaves out {trials} of this run as forgotten; see `refgrade forget --undo`"
            ));
        }
        Ok(())
    }

    /// Commits what is queued.
    pub fn finish(mut self) -> Result<(), Fault> {
        self.close()
    }

    /// A text from the ledger, through an idle connection.
    fn look_up(&self, sql: &str, values: impl rusqlite::Params) -> Option<String> {
        let idle = lock(&self.readers).pop();
        let db = idle.or_else(|| format::open_to_read(&self.path).ok())?;
        let found =
            db.prepare_cached(sql).and_then(|mut it| it.query_row(values, |row| row.get(0)));
        lock(&self.readers).push(db);
        found.ok()
    }

    fn close(&mut self) -> Result<(), Fault> {
        // The writer closes last, so that it folds SQLite's log into the one file.
        lock(&self.readers).clear();
        lock(&self.shared.queue).closed = true;
        self.shared.ready.notify_one();
        if self.writer.take().is_some_and(|writer| writer.join().is_err()) {
            return Err(Fault::in_file(&self.path, "the ledger's writer stopped unexpectedly"));
        }
        lock(&self.shared.queue).fault.take().map_or(Ok(()), Err)
    }
}

impl Memory for Recorder {
    /// If the ledger cannot say, the answer is simply judged again.
    fn known(
        &self,
        key: Fingerprint,
        suite: Fingerprint,
        conditions: &Conditions,
    ) -> Option<Judgement> {
        let conditions = self.conditions.get(conditions)?;
        // Beside `max`, SQLite takes the other columns from the row that has the maximum.
        let sql = "SELECT details, max(judged) FROM keys CROSS JOIN judgements USING (trial)
                   CROSS JOIN suites ON suites.id = suite
                   WHERE key = ? AND fingerprint = ? AND conditions = ? AND verdict != 'error'";
        serde_json::from_str(&self.look_up(sql, (key.0, suite.0, conditions))?).ok()
    }

    fn former_names(&self, model: &str) -> &[String] {
        self.former_names.get(model).map_or(&[], Vec::as_slice)
    }

    fn origin(&self, key: Fingerprint) -> Option<String> {
        let sql = "SELECT candidate ->> 'origin' FROM keys CROSS JOIN trials ON id = trial
                   WHERE keys.key = ?";
        self.look_up(sql, [key.0])
    }

    fn review(&self, key: Fingerprint, benchmark: &str, computed: Verdict) -> Option<Review> {
        corrections::review(self.corrections.get(&key)?, benchmark, computed)
    }

    /// Queues a trial, known ones too: they may gain a label, or become the latest judgement again.
    /// Waits if the queue is full, and fails once the ledger cannot be written.
    fn record(&self, trial: Arc<Trial>) -> Result<(), Fault> {
        if trial.standing == Standing::Unplaced || self.writer.is_none() {
            return Ok(());
        }
        let log = self.corrections.get(&trial.key);
        if log.is_some_and(|log| corrections::is_forgotten(log, &trial.benchmark)) {
            self.shared.intake.forgotten.fetch_add(1, Relaxed);
        }
        let size = size(&trial);
        let full = |queue: &mut Queue| queue.size >= FULL && queue.fault.is_none();
        let queue = self.shared.emptied.wait_while(lock(&self.shared.queue), full);
        let mut queue = queue.unwrap_or_else(PoisonError::into_inner);
        if let Some(fault) = &queue.fault {
            return Err(fault.clone());
        }
        queue.trials.push(trial);
        queue.size += size;
        if queue.trials.len() == 1 || queue.size >= FULL {
            self.shared.ready.notify_one();
        }
        Ok(())
    }
}

impl Drop for Recorder {
    /// A run that ends early for a fault of its own still keeps what it graded.
    fn drop(&mut self) {
        let _ = self.close();
    }
}

fn size(trial: &Trial) -> usize {
    let extra: usize = trial.candidate.extra.values().map(|value| value.get().len()).sum();
    let support: usize = trial.candidate.support.values().map(String::len).sum();
    let failure = trial.judgement.failure.as_ref();
    let failure = failure.map_or(0, |f| f.input.len() + f.expected.len() + f.got.len());
    let cases = trial.judgement.cases.len() * 64;
    // Its samples share a task's row, but nothing says that they come together.
    let task = trial.candidate.task.as_ref().map_or(0, |task| task.row.len());
    let texts = task + trial.candidate.answer.text().len() + trial.about.question.len();
    OVERHEAD + texts + extra + support + failure + cases
}

impl Shared {
    fn drain_into(
        &self,
        store: &mut Store,
        labels: &[String],
        mut checkpoints: Checkpoints,
    ) -> rusqlite::Result<()> {
        let began = Time::now();
        let mut taken = Instant::now();
        loop {
            let Queue { trials, size, closed, .. } = self.take(taken + INTERVAL);
            taken = Instant::now();
            store.batch(|batch| {
                let now = Time::now();
                for mut trial in trials.into_iter().map(Arc::unwrap_or_clone) {
                    let ruling = Ruling::out_of(&mut trial, labels, now);
                    match batch.grade(&trial, began, &ruling)? {
                        Some(gained) if !gained.suite => {
                            self.intake.relabelled.fetch_add(gained.label.into(), Relaxed);
                        }
                        _ => self.intake.has_news.store(true, Relaxed),
                    }
                }
                Ok(())
            })?;
            if closed {
                return store.tidy();
            }
            store.keep_up()?;
            if size >= FULL / 2 {
                checkpoints.count_large_batch();
            }
        }
    }

    /// Waits for a trial, and then for more until `due`.
    fn take(&self, due: Instant) -> Queue {
        let idle = |queue: &mut Queue| queue.trials.is_empty() && !queue.closed;
        let queue = self.ready.wait_while(lock(&self.queue), idle);
        let queue = queue.unwrap_or_else(PoisonError::into_inner);
        let left = due.saturating_duration_since(Instant::now());
        let queue = self.ready.wait_timeout_while(queue, left, |q| q.size < FULL && !q.closed);
        let (mut queue, _) = queue.unwrap_or_else(PoisonError::into_inner);
        self.emptied.notify_all();
        let (trials, size) = (take(&mut queue.trials), take(&mut queue.size));
        Queue { trials, size, closed: queue.closed, fault: None }
    }
}
