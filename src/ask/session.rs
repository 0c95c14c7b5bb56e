//! Takes each sample from its prompt to its last repair, several at a time, and delivers the
//! trials in order.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};

use super::client::POLL;
use super::store::Slot;
use super::{Client, Prompt, Store, repair};
use crate::base::text::count;
use crate::base::{Answer, Candidate, Fault, Trial, Verdict};
use crate::candidate::{self, Flags};
use crate::grade::{Engine, Event, Memory};
use crate::results::ledger::Recorder;
use crate::results::report;

/// As much as a main thread has: these threads also judge.
const STACK: usize = 8 << 20;

/// Threads beyond those that ask, so that grading does not hold up requests.
const JUDGES: usize = 4;

pub struct Session<'a> {
    pub engine: &'a Engine,
    pub recorder: Option<&'a Recorder>,
    pub client: &'a Client<'a>,
    pub store: &'a Store<'a>,
    pub tasks: &'a [Prompt],
    pub samples: usize,
    pub repairs: u32,
    pub concurrency: usize,
}

struct Run<'a> {
    session: &'a Session<'a>,
    next: AtomicUsize,
    /// A channel with room for `concurrency` messages, one for each request under way.
    busy: (Sender<()>, Receiver<()>),
    saved: AtomicU64,
    found: AtomicU64,
    /// The trials can no longer be delivered.
    abandoned: AtomicBool,
}

/// Leave to have one request under way.
struct Permit<'a>(&'a Receiver<()>);

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        self.0.try_recv().ok();
    }
}

/// A sample's number, with the trials of its first attempt and its repairs.
type Done = (usize, Result<Vec<Arc<Trial>>, Fault>);

impl Session<'_> {
    fn total(&self) -> usize {
        self.tasks.len().saturating_mul(self.samples)
    }

    /// A reply that does not come is an `error` among the trials, not a fault.
    pub fn run(&self, sink: &mut dyn FnMut(Event<'_>) -> Result<(), Fault>) -> Result<(), Fault> {
        let run = &Run {
            session: self,
            next: AtomicUsize::new(0),
            busy: bounded(self.concurrency),
            saved: AtomicU64::new(0),
            found: AtomicU64::new(0),
            abandoned: AtomicBool::new(false),
        };
        let delivered = std::thread::scope(|scope| {
            let (done_in, done_out) = crossbeam_channel::unbounded();
            let started = (0..(self.concurrency + JUDGES).min(self.total())).try_for_each(|_| {
                let done = done_in.clone();
                let thread = std::thread::Builder::new().stack_size(STACK);
                thread.spawn_scoped(scope, move || run.work(&done)).map(drop).map_err(|error| {
                    Fault::new(format!("cannot start a thread: {error}"))
                        .remedy("lower --concurrency")
                })
            });
            drop(done_in);
            started.and_then(|()| run.deliver(&done_out, sink)).inspect_err(|fault| {
                run.abandoned.store(true, Relaxed);
                self.client.stop(fault.to_string());
            })
        });
        report::note(&format!(
            "{} sent; {} saved in {}, and {} found there",
            count(self.client.requests(), "request"),
            count(run.saved.load(Relaxed), "answer"),
            self.store.root.display(),
            run.found.load(Relaxed),
        ));
        delivered?;
        let Some(why) = self.client.stopped() else { return Ok(()) };
        let fault = Fault::new(format!("stopped: {why}")).remedy(format!(
            "the same command asks only for what is missing (after today, add --date {})",
            self.store.date
        ));
        if self.client.is_interrupted() {
            return Err(fault);
        }
        report::complain(&fault);
        Ok(())
    }
}

impl Run<'_> {
    fn deliver(
        &self,
        done: &Receiver<Done>,
        sink: &mut dyn FnMut(Event<'_>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let counted = |trials| Event::Counted { trials, in_other_shards: 0, not_picked: 0 };
        let mut expected = self.session.total() as u64;
        sink(counted(expected))?;
        let (mut early, mut next, mut has_said) = (BTreeMap::new(), 0, false);
        loop {
            match done.recv_timeout(POLL) {
                Ok((number, trials)) => drop(early.insert(number, trials?)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            if self.session.client.is_interrupted() && !std::mem::replace(&mut has_said, true) {
                report::note(
                    "waiting for the replies that are on their way; Ctrl-C again drops them",
                );
            }
            while let Some(trials) = early.remove(&next) {
                expected += trials.len().saturating_sub(1) as u64;
                sink(counted(expected))?;
                trials.iter().try_for_each(|trial| sink(Event::Trial(trial)))?;
                sink(Event::Waiting)?;
                next += 1;
            }
        }
    }

    fn permit(&self) -> Permit<'_> {
        self.busy.0.send(()).ok();
        Permit(&self.busy.1)
    }

    fn is_over(&self) -> bool {
        self.session.client.is_interrupted() || self.abandoned.load(Relaxed)
    }

    fn work(&self, done: &Sender<Done>) {
        loop {
            // The permit comes first, so that samples are asked for in their order.
            let permit = self.permit();
            let number = self.next.fetch_add(1, Relaxed);
            if number >= self.session.total() || self.is_over() {
                return;
            }
            done.send((number, self.sample(number, permit))).ok();
        }
    }

    fn sample(&self, number: usize, permit: Permit<'_>) -> Result<Vec<Arc<Trial>>, Fault> {
        let Session { store, recorder, samples, repairs, .. } = *self.session;
        let task = &self.session.tasks[number / samples];
        let (mut permit, mut trials) = (Some(permit), Vec::new());
        let mut turns = vec![task.text.clone()];
        for round in 0..=repairs {
            let slot = store.slot(task, number % samples + 1, round);
            let permit = permit.take().unwrap_or_else(|| self.permit());
            let path = self.obtain(task, &slot, &turns);
            drop(permit);
            if self.is_over() {
                break;
            }
            let read = match path {
                Ok(path) => self.read(path),
                Err(why) => Ok(store.missing(task, &slot, why)),
            };
            let position = number as u64 * (u64::from(repairs) + 1) + u64::from(round);
            let trial = Arc::new(self.judge(read, position));
            // Ctrl-C may have reached the program too, and that is no crash of the model's.
            if self.is_over() {
                break;
            }
            trials.push(Arc::clone(&trial));
            let Trial { candidate, judgement, .. } = &*trial;
            // A reply that did not come is no trial to keep: the next run asks for it.
            let Answer::Reply(reply) = &candidate.answer else { break };
            recorder.map_or(Ok(()), |recorder| recorder.record(Arc::clone(&trial)))?;
            if matches!(judgement.verdict, Verdict::Pass | Verdict::Error) {
                break;
            }
            // A saved repair answered the feedback of its time, which may not be today's.
            let prompt = candidate.extra.get("prompt").filter(|_| round > 0);
            if let Some(prompt) = prompt.and_then(|raw| serde_json::from_str(raw.get()).ok()) {
                turns.pop();
                turns.push(prompt);
            }
            let feedback = repair::feedback(task, judgement, candidate.generation.was_cut_off());
            turns.extend([reply.clone(), feedback]);
        }
        Ok(trials)
    }

    /// The file that holds the slot's reply, which is asked for if there is none.
    fn obtain(&self, task: &Prompt, slot: &Slot, turns: &[String]) -> Result<PathBuf, String> {
        let Session { client, store, .. } = *self.session;
        let stop = |fault: Fault| client.stop(fault.to_string());
        let mut claim = None;
        // Looks again once it has the claim, since another run may have just saved the reply.
        while !slot.path.exists() {
            if let Some(why) = client.stopped() {
                return Err(format!("not asked, since the run stopped: {why}"));
            }
            if claim.is_some() {
                let message = client.ask(turns)?;
                let prompt = turns.last().map_or("", String::as_str);
                let path = store.save(task, slot, prompt, &message).map_err(stop)?;
                self.saved.fetch_add(1, Relaxed);
                return Ok(path);
            }
            claim = slot.claim().map_err(stop)?;
            if claim.is_none() {
                std::thread::sleep(POLL);
            }
        }
        self.found.fetch_add(1, Relaxed);
        Ok(slot.path.clone())
    }

    /// As `grade` would read it, so that both find the same trial.
    fn read(&self, path: PathBuf) -> Result<Candidate, Fault> {
        let mut read = Err(Fault::in_file(&path, "this file holds no reply"));
        candidate::read(
            &[path],
            self.session.engine.surroundings(&Flags::default()),
            &mut |item| {
                read = item;
                false
            },
        );
        read
    }

    fn judge(&self, read: Result<Candidate, Fault>, position: u64) -> Trial {
        let Session { engine, recorder, .. } = *self.session;
        engine.grade(read, position, recorder.map(|recorder| recorder as _))
    }
}
