//! Streams candidates through the judge: one thread reads, several judge, and the caller's thread
//! gets the trials in input order. Only a window of them is ever in memory.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crossbeam_channel::{Receiver, Sender, unbounded};

use super::identity::as_known;
use super::twins::Twins;
use super::window::{Seat, Window};
use super::{Engine, Memory, Placed};
use crate::base::{Candidate, Fault, Fingerprint, Trial};
use crate::run::STACK;
use crate::suite::Problem;

pub enum Item {
    /// A candidate read in this run, or the fault that stood in its place.
    Read(Result<Candidate, Fault>),
    /// An answer from the ledger, which keeps its identity.
    Stored(Fingerprint, Candidate),
    /// Something about the input that people should hear.
    Note(String),
}

#[derive(Clone, Copy, Default)]
pub struct Order<'a> {
    /// The `--case` flag.
    pub narrow: Option<&'a str>,
    pub shard: Option<Shard>,
    /// How many of the first trials an earlier attempt has already delivered.
    pub skip: u64,
    /// Takes each trial as soon as it is judged, and spares judging those that it knows.
    pub memory: Option<&'a dyn Memory>,
}

pub enum Event<'a> {
    Trial(&'a Trial),
    Note(String),
    /// The next trial is not ready yet.
    Waiting,
    /// All input has been read.
    Counted(Counted),
}

#[derive(Clone, Copy, Default)]
pub struct Counted {
    pub trials: u64,
    pub in_other_shards: u64,
    pub not_picked: u64,
}

/// One of `count` parts of the work. An answer's part follows from its identity alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    pub index: u64,
    pub count: u64,
}

impl FromStr for Shard {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        let numbers = text
            .split_once('/')
            .and_then(|(i, n)| Some((i.trim().parse().ok()?, n.trim().parse().ok()?)));
        numbers
            .filter(|(index, count)| (1..=*count).contains(index))
            .map(|(index, count)| Self { index, count })
            .ok_or_else(|| Fault::new("write it as I/N, with I from 1 to N, such as 2/4"))
    }
}

enum Notice<'a> {
    /// A trial, with its number among those of this shard.
    Done(u64, Arc<Trial>, Seat<'a>),
    Aside(Event<'static>),
}

struct Queued<'a> {
    number: u64,
    position: u64,
    key: Fingerprint,
    candidate: Candidate,
    placed: Placed<'a>,
    seat: Seat<'a>,
}

impl Engine {
    /// `read` hands items to its argument until that says false. Whatever was judged before a
    /// fault has been recorded.
    pub fn run(
        &self,
        job: Order<'_>,
        read: impl FnOnce(&mut dyn FnMut(Item) -> bool) + Send,
        sink: &mut dyn FnMut(Event<'_>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let window = &Window::default();
        let (work_in, work_out) = unbounded::<Queued<'_>>();
        let (messages_in, messages_out) = unbounded();
        let abandoned = &AtomicBool::new(false);
        std::thread::scope(|scope| {
            let thread = || std::thread::Builder::new().stack_size(STACK);
            let no_thread = |error| fault!("cannot start a thread: {error}").remedy("lower --jobs");
            for _ in 0..self.means.workers.jobs() {
                let (work, messages) = (work_out.clone(), messages_in.clone());
                let judge = move || {
                    for work in work.iter().take_while(|_| !abandoned.load(Ordering::Relaxed)) {
                        let Queued { number, position, key, candidate, placed, seat } = work;
                        let trial =
                            Arc::new(self.trial(candidate, &placed, key, position, job.memory));
                        let recorded = job.memory.map_or(Ok(()), |it| it.record(trial.clone()));
                        messages.send(recorded.map(|()| Notice::Done(number, trial, seat))).ok();
                    }
                };
                thread().spawn_scoped(scope, judge).map_err(no_thread)?;
            }
            let mut intake = Intake {
                engine: self,
                job,
                narrows_to_a_case: job
                    .narrow
                    .is_some_and(|id| self.suite.problems().any(|p| p.has_case(id))),
                twins: Twins::default(),
                work: work_in,
                messages: messages_in,
                window,
                counted: Counted::default(),
            };
            let reader = move || {
                read(&mut |item| intake.take(item));
                intake.messages.send(Ok(Notice::Aside(Event::Counted(intake.counted)))).ok();
            };
            let reader = thread().spawn_scoped(scope, reader).map_err(no_thread)?;
            let delivered = deliver(messages_out, sink);
            window.close();
            abandoned.store(true, Ordering::Relaxed);
            delivered?;
            reader.join().map_err(|_| Fault::new("refgrade failed while reading; please report it"))
        })
    }
}

/// The reading thread's side: it gives each item its place and its identity.
struct Intake<'a> {
    engine: &'a Engine,
    job: Order<'a>,
    /// Some problem has the case that `--case` names.
    narrows_to_a_case: bool,
    twins: Twins,
    work: Sender<Queued<'a>>,
    messages: Sender<Result<Notice<'a>, Fault>>,
    window: &'a Window,
    counted: Counted,
}

impl<'a> Intake<'a> {
    /// `None` for a candidate that `--case` leaves out.
    fn place(&self, candidate: &Candidate) -> Result<Option<Placed<'a>>, Fault> {
        let problem = self.engine.suite.of(candidate)?;
        let is_of_another_problem = |id: &str| {
            self.narrows_to_a_case
                && !problem.has_case(id)
                && candidate.case.as_ref().is_none_or(|own| own == id)
        };
        if self.job.narrow.is_some_and(is_of_another_problem) {
            return Ok(None);
        }
        self.engine.place(problem, candidate, self.job.narrow)
    }

    fn take(&mut self, item: Item) -> bool {
        let position = self.counted.trials + self.counted.in_other_shards;
        let (key, candidate) = match item {
            Item::Read(Ok(candidate)) => (None, candidate),
            Item::Stored(key, candidate) => (Some(key), candidate),
            Item::Read(Err(fault)) => return self.refuse(Trial::unplaced(position, None, fault)),
            Item::Note(note) => {
                return self.messages.send(Ok(Notice::Aside(Event::Note(note)))).is_ok();
            }
        };
        let placed = match self.place(&candidate) {
            Ok(Some(placed)) => placed,
            Ok(None) => {
                self.counted.not_picked += 1;
                return true;
            }
            Err(fault) => return self.refuse(Trial::unplaced(position, Some(candidate), fault)),
        };
        let (problem, case) = (&placed.problem.id, placed.plan.case(&placed.problem));
        // Shards must agree on every key, whatever their ledgers hold.
        let memory = self.job.memory.filter(|_| key.is_none() && self.job.shard.is_none());
        let known = memory.and_then(|memory| as_known(problem, case, &candidate, memory));
        let fresh = || self.twins.key(problem, case, known.as_ref().unwrap_or(&candidate));
        let key = match key.map_or_else(fresh, Ok) {
            Ok(key) => key,
            Err(fault) => {
                self.messages.send(Err(fault)).ok();
                return false;
            }
        };
        let problem = Arc::clone(&placed.problem);
        self.admit(u128::from_be_bytes(key.0), Some(&problem), |intake, number, seat| {
            intake.work.send(Queued { number, position, key, candidate, placed, seat }).is_ok()
        })
    }

    fn refuse(&mut self, trial: Trial) -> bool {
        self.admit(trial.position.into(), None, |intake, number, seat| {
            intake.messages.send(Ok(Notice::Done(number, Arc::new(trial), seat))).is_ok()
        })
    }

    /// Sends an item on if it is in this shard, once there is room in the window.
    fn admit(
        &mut self,
        lot: u128,
        problem: Option<&Problem>,
        send: impl FnOnce(&Self, u64, Seat<'a>) -> bool,
    ) -> bool {
        if self.job.shard.is_some_and(|it| lot % u128::from(it.count) + 1 != u128::from(it.index)) {
            self.counted.in_other_shards += 1;
            return true;
        }
        self.counted.trials += 1;
        let number = (self.counted.trials - 1).checked_sub(self.job.skip);
        number.is_none_or(|number| {
            self.window.enter(problem).is_some_and(|seat| send(self, number, seat))
        })
    }
}

/// Takes the receiver by value, so that nothing more can be sent after a fault.
fn deliver(
    messages: Receiver<Result<Notice<'_>, Fault>>,
    sink: &mut dyn FnMut(Event<'_>) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut early = BTreeMap::new();
    let mut next = 0;
    loop {
        let message = match messages.try_recv() {
            Ok(message) => message,
            Err(_) => {
                sink(Event::Waiting)?;
                let Ok(message) = messages.recv() else { return Ok(()) };
                message
            }
        };
        match message? {
            Notice::Aside(event) => sink(event)?,
            Notice::Done(number, trial, seat) => {
                early.insert(number, (trial, seat));
                while let Some((trial, _seat)) = early.remove(&next) {
                    sink(Event::Trial(&trial))?;
                    next += 1;
                }
            }
        }
    }
}
