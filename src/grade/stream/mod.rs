//! Grades records for as long as they come, and hands on each trial as soon as it is ready.
//!
//! A few threads take turns at reading a line, and judge at once what runs no code. Code waits in
//! order for a lane, and then has a thread to itself.

mod blame;
mod lanes;

use std::collections::HashMap;
use std::io::BufRead;
use std::iter;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::time::Duration;

use crossbeam_channel::{Sender, bounded, unbounded};

use self::lanes::Lanes;
use super::window::{Seat, Window};
use super::{BUG, Engine, Placed, first_key};
use crate::base::{Candidate, Fault, Fingerprint, Fingerprinter, Trial, lock};
use crate::candidate::{self, Flags};
use crate::run::STACK;

/// How long a thread that has run code waits for more.
const LINGER: Duration = Duration::from_millis(100);

/// Where the results of a stream go, from any thread.
pub trait Listener: Sync {
    fn trial(&self, tag: &str, trial: &Trial);

    /// An `error` was counted against a reply, for this reason.
    fn blamed(&self, why: &str);
}

struct Stream<'a> {
    engine: &'a Engine,
    listener: &'a dyn Listener,
    training: bool,
    window: &'a Window,
    /// The code that waits or runs, each with the identical answers that came meanwhile.
    under_way: Mutex<HashMap<Fingerprint, Vec<Request<'a>>>>,
}

struct Request<'a> {
    tag: String,
    candidate: Candidate,
    placed: Placed<'static>,
    _seat: Option<Seat<'a>>,
}

impl Engine {
    /// Each line is a tag, a space and a record. With `training`, an `error` that only the reply
    /// brought about counts against it.
    pub fn serve(
        &self,
        input: impl BufRead + Send,
        training: bool,
        listener: &dyn Listener,
    ) -> Result<(), Fault> {
        let (input, jobs) = (&Mutex::new(input), self.means.workers.jobs());
        let (window, lanes) = (&Window::default(), &Lanes::new(jobs));
        let stream =
            &Stream { engine: self, listener, training, window, under_way: Mutex::default() };
        std::thread::scope(|scope| {
            let thread = || std::thread::Builder::new().stack_size(STACK);
            let (queue_in, queue_out) = unbounded();
            let readers = (0..jobs.clamp(2, 16)).map(move |_| {
                let queue = queue_in.clone();
                thread().spawn_scoped(scope, move || stream.read(input, &queue))
            });
            // One that could not start is one fewer. With none, nothing is read.
            let readers: Vec<_> = readers.flatten().collect();
            let (offer, offered) = bounded(0);
            for twins in queue_out {
                // A thread that has just finished takes it, or else a new one does.
                let Err(refused) = offer.try_send((twins, lanes.enter())) else { continue };
                let (first, offered) = (refused.into_inner(), offered.clone());
                let later = iter::from_fn(move || offered.recv_timeout(LINGER).ok());
                let run = move || {
                    iter::once(first).chain(later).for_each(|(twins, _lane)| stream.run(twins));
                };
                if thread().spawn_scoped(scope, run).is_err() {
                    stream.run(twins);
                }
            }
            drop(offer);
            let ended = readers.into_iter().flat_map(|reader| reader.join());
            ended.reduce(Result::and).unwrap_or_else(|| Err(Fault::new("cannot start a thread")))
        })
    }
}

impl<'a> Stream<'a> {
    fn read(&self, input: &Mutex<impl BufRead>, queue: &Sender<Fingerprint>) -> Result<(), Fault> {
        loop {
            let mut line = Vec::new();
            let read = lock(input).read_until(b'\n', &mut line);
            if read.map_err(|error| fault!("cannot read the records: {error}"))? == 0 {
                return Ok(());
            }
            let line = String::from_utf8(line)
                .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
            let (tag, record) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
            // Whatever happens, the sender of a line must hear of it.
            if !tag.is_empty()
                && catch_unwind(AssertUnwindSafe(|| self.take(tag, record, queue))).is_err()
            {
                self.listener.trial(tag, &Trial::unplaced(0, None, Fault::new(BUG)));
            }
        }
    }

    fn take(&self, tag: &str, record: &str, queue: &Sender<Fingerprint>) {
        let engine = self.engine;
        let read = candidate::from_json(record, engine.surroundings(&Flags::default()));
        let (candidate, placed) = match engine.place_alone(read, 0) {
            Ok(both) => both,
            Err(unplaced) => return self.listener.trial(tag, &unplaced),
        };
        let task = engine.with_tasks(&placed.problem, |tasks| tasks.get(placed.plan));
        if !task.takes_code() {
            return self.listener.trial(tag, &self.judge(candidate, &placed));
        }
        let twins = Fingerprinter::new("twins")
            .field(task.fingerprint())
            .field(&placed.problem.id)
            .field(&placed.problem.benchmark)
            .field(candidate.answer.fingerprint())
            .optional(candidate.case.as_ref())
            .optional(candidate.generation.finish_reason.as_ref())
            .finish();
        let seat = self.window.enter(Some(&placed.problem));
        let mut under_way = lock(&self.under_way);
        let requests = under_way.entry(twins).or_insert_with(|| {
            queue.send(twins).ok();
            Vec::new()
        });
        requests.push(Request { tag: tag.to_owned(), candidate, placed, _seat: seat });
    }

    /// Judges the first of the `twins`, and gives its judgement to them all.
    fn run(&self, twins: Fingerprint) {
        let Some(first) = lock(&self.under_way).get_mut(&twins).and_then(Vec::pop) else { return };
        let trial = self.judge(first.candidate, &first.placed);
        let others = lock(&self.under_way).remove(&twins).unwrap_or_default();
        self.listener.trial(&first.tag, &trial);
        for Request { tag, candidate, .. } in others {
            let key = first_key(&trial.problem, trial.task.as_deref(), &candidate);
            self.listener.trial(&tag, &Trial { key, candidate, ..trial.clone() });
        }
    }

    fn judge(&self, candidate: Candidate, placed: &Placed<'_>) -> Trial {
        let trial = self.engine.trial_alone(candidate, placed, 0, None);
        if !(self.training && trial.is_error()) {
            return trial;
        }
        self.engine.reconsider(trial.candidate, placed, |why| self.listener.blamed(why))
    }
}
