//! Tasks whose tests are Python: HumanEval's `check` and MBPP's assertions.
//!
//! The tests never meet the candidate. Their calls are recorded once, with the reference
//! answering; the candidate makes those calls; and its values are played back into the tests.

use std::ops::Range;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::drivers::{self, CACHE_AREA};
use super::process::{CallJob, Caller, Mishap, Reported, SLOWER, Solution};
use super::wire::Datum;
use super::{miss, show};
use crate::base::marshal::Encoder;
use crate::base::{Fault, Judgement, Verdict, cache};
use crate::run::program::Runner;
use crate::run::sandbox::Limits;
use crate::search::Miss;
use crate::suite::function::Script;
use crate::task::Stopped;
use crate::task::tally::{Tally, Wording};

/// How often the tests may turn out to make other calls than were predicted.
const MOST_ROUNDS: usize = 300;
/// Values are read in Python, so they may not be much larger than the reference's.
const SPARE_BYTES: u64 = 2 << 20;
/// A value can make the tests loop. They get the answer's own time, and this much to read values.
const SPARE_SECONDS: f64 = 5.0;

pub struct ScriptTests {
    script: Arc<Script>,
    recording: OnceLock<Result<Rehearsal, Fault>>,
}

#[derive(Clone)]
struct Returned {
    kind: u8,
    payload: Vec<u8>,
}

impl Returned {
    fn report(&self) -> Reported<'_> {
        Reported { kind: self.kind, payload: &self.payload }
    }
}

struct FailedAssertion {
    /// The last call that was made before it failed.
    call: usize,
    text: String,
    /// The literal that it compares with.
    stated: Option<Vec<u8>>,
}

/// One run of the tests.
struct Rehearsal {
    calls: Vec<Vec<u8>>,
    /// The reference's answers to the last of `calls`: those that had none from the candidate.
    predicted: Vec<Returned>,
    /// The CPU time of those answers.
    seconds: f64,
    failures: Vec<FailedAssertion>,
    /// The tests came to their end.
    finished: bool,
}

impl Rehearsal {
    fn read(bytes: &[u8]) -> Self {
        let reply = Datum::read(bytes);
        let predicted = reply.at(1).items();
        let answer = |row: &Datum<'_>| {
            let (kind, payload) = (row.at(0).bytes()?, row.at(1).bytes()?);
            Some(Returned { kind: *kind.first()?, payload: payload.to_vec() })
        };
        let failure = |row: &Datum<'_>| FailedAssertion {
            call: row.at(0).real().unwrap_or(0.0) as usize,
            text: row.at(1).text(),
            stated: row.at(2).bytes().map(Vec::from),
        };
        Self {
            calls: reply.at(0).blobs(),
            predicted: predicted.iter().filter_map(answer).collect(),
            seconds: predicted.iter().filter_map(|row| row.at(2).real()).sum(),
            failures: reply.at(2).items().iter().map(failure).collect(),
            finished: matches!(reply.at(3), Datum::Bool(true)),
        }
    }

    fn passed(&self) -> bool {
        self.finished && self.failures.is_empty()
    }
}

/// What the candidate has answered so far.
struct Answered {
    calls: Vec<Vec<u8>>,
    answers: Vec<Returned>,
    /// What became of the first call that has no answer.
    cut_short: Option<Mishap>,
}

impl ScriptTests {
    pub fn new(script: &Arc<Script>) -> Self {
        Self { script: Arc::clone(script), recording: OnceLock::new() }
    }

    fn rehearse(
        &self,
        runner: &Runner,
        calls: &[Vec<u8>],
        answers: &[Returned],
        time: Duration,
    ) -> Result<Vec<u8>, Fault> {
        let mut request = Encoder::default();
        let Script { prompt, reference, tests, functions, has_check } = &*self.script;
        request.list(4).text("rehearse").list(5).text(prompt).text(reference);
        request.text(tests).texts(functions).flag(*has_check);
        request.blobs(calls).list(answers.len());
        for Returned { kind, payload } in answers {
            request.list(2).bytes(&[*kind]).bytes(payload);
        }
        drivers::ask_within(runner, &request, time)
            .map_err(|fault| fault!("the task's tests cannot be run: {fault}"))
    }

    fn recording(&self, runner: &Runner) -> Result<&Rehearsal, Fault> {
        let recording = self.recording.get_or_init(|| {
            let key = drivers::cache_key(runner, self.script.fingerprint())?;
            if let Some(bytes) = cache::get(CACHE_AREA, key) {
                return Ok(Rehearsal::read(&bytes));
            }
            let bytes = self.rehearse(runner, &[], &[], Duration::MAX)?;
            let recording = Rehearsal::read(&bytes);
            // A reference that fails may only lack a package, which the key knows nothing of.
            if recording.passed() {
                cache::put(CACHE_AREA, key, &bytes);
            }
            Ok(recording)
        });
        recording.as_ref().map_err(Fault::clone)
    }

    /// Those that the tests make of the reference.
    pub fn calls(&self, runner: &Runner) -> Vec<Vec<u8>> {
        self.recording(runner).map(|recording| recording.calls.clone()).unwrap_or_default()
    }

    /// How the task's own solution fails the tests, if it does. The recording shows that.
    pub fn own_failure(&self, runner: &Runner) -> Option<Fault> {
        let recording = self.recording(runner).ok().filter(|_| self.script.solution().is_some())?;
        let failed = recording.failures.first()?;
        let did = match recording.predicted.get(failed.call)?.report().value(0) {
            Ok(value) => format!("returned {}", show::value(&value)),
            Err(mishap) => mishap.what,
        };
        let cause = format!("the task's own solution fails `{}`: it {did}", failed.text);
        Some(Fault::new(cause).remedy("mend the row's solution or its tests"))
    }

    /// Judges every call that the tests make, or `only` one of them.
    pub fn judge(
        &self,
        runner: &Runner,
        solution: &Solution<'_>,
        limits: Limits,
        only: Option<Range<usize>>,
    ) -> Result<(Judgement, Option<Miss>), Stopped> {
        let recording = self.recording(runner)?;
        let total = limits.time.as_secs_f64() + SLOWER * recording.seconds;
        let usual: usize = recording.predicted.iter().map(|answer| answer.payload.len()).sum();
        let output = limits.output.min(SPARE_BYTES) + 4 * usual as u64;
        let mut progress =
            Answered { calls: recording.calls.clone(), answers: Vec::new(), cut_short: None };
        for _ in 0..MOST_ROUNDS {
            let job = CallJob {
                solution,
                caller: Caller::UnderTests,
                calls: &progress.calls,
                allowances: &vec![total; progress.calls.len()],
                limits: Limits { output, ..limits },
                total,
            };
            let transcript = job.run(runner)?;
            // Earlier answers stand, so that every round gets further even if the candidate is random.
            let settled = progress.answers.len();
            let reports = transcript.results(progress.calls.len()).flatten().skip(settled);
            let answer = |report: Reported<'_>| Returned {
                kind: report.kind,
                payload: report.payload.into(),
            };
            progress.answers.extend(reports.map(answer));
            progress.cut_short = transcript.cut_short;
            let as_recorded = progress.calls == recording.calls
                && progress
                    .answers
                    .iter()
                    .map(Returned::report)
                    .eq(recording.predicted.iter().map(Returned::report));
            if as_recorded && recording.passed() {
                return conclude(recording, recording, &progress, only);
            }
            let time = Duration::from_secs_f64(total + SPARE_SECONDS);
            let replay = Rehearsal::read(&self.rehearse(
                runner,
                &progress.calls,
                &progress.answers,
                time,
            )?);
            if replay.predicted.is_empty() {
                return conclude(recording, &replay, &progress, only);
            }
            let agreed = replay.calls.len() - replay.predicted.len();
            if agreed <= settled && settled > 0 {
                return Err(Fault::new("the task's tests make different calls each time they run")
                    .remedy("seed their random numbers")
                    .into());
            }
            progress.answers.truncate(agreed);
            progress.calls = replay.calls;
        }
        Err(Judgement::new(Verdict::Timeout)
            .finding("its values kept the tests making new calls, and they never came to an end")
            .into())
    }
}

fn conclude(
    recording: &Rehearsal,
    replay: &Rehearsal,
    progress: &Answered,
    only: Option<Range<usize>>,
) -> Result<(Judgement, Option<Miss>), Stopped> {
    let made = replay.calls.len();
    let planned = if replay.finished { made } else { progress.calls.len().max(made) };
    let mut tally = Tally::new(match only {
        None => 0..planned,
        Some(only) if only.end <= planned => only,
        Some(only) => {
            let fault = fault!("there is no case `{}`", Script::id(only.start));
            let last = Script::id(planned.max(1) - 1);
            return Err(fault.remedy(format!("the last is `{last}`")).into());
        }
    });
    // A value that passes, for a call on which the tests state none.
    let exemplar = |index: usize| {
        let same = recording.passed() && recording.calls.get(index) == progress.calls.get(index);
        recording.predicted.get(index).filter(|_| same)?.report().value(usize::MAX).ok()
    };
    (0..made).for_each(|index| tally.record(index, None));
    for FailedAssertion { call: index, text, stated } in &replay.failures {
        let (Some(call), Some(answer)) = (replay.calls.get(*index), progress.answers.get(*index))
        else {
            return Err(Fault::new("the task's tests failed on a call that was never made").into());
        };
        let got = answer.report().value(0);
        let mut ranked = match stated.as_deref().map(Datum::read).or_else(|| exemplar(*index)) {
            Some(expected) => miss::against(call, &expected, &got),
            None => miss::against_words(call, format!("a value for which {text}"), &got),
        };
        if stated.is_none() && got.is_ok() {
            ranked.1.findings.insert(0, format!("the test is `{text}`"));
        }
        tally.record(*index, Some(ranked));
    }
    let unanswered = progress.answers.len();
    if let Some((mishap, call)) = progress.cut_short.as_ref().zip(progress.calls.get(unanswered)) {
        // The process may have ended on a call that was predicted and that the tests did not make.
        if !replay.finished && made == unanswered {
            let expected = exemplar(unanswered).map(|value| show::value(&value));
            let expected = expected.unwrap_or("a value".into());
            tally.record(
                unanswered,
                Some(miss::against_words(call, expected, &Err(mishap.clone()))),
            );
        }
    }
    Ok(tally.finish(Script::id, Wording::ManyCalls))
}
