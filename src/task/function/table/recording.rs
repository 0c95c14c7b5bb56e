//! The expected side of a table: its calls and the reference's values, computed once and cached.

use std::borrow::Cow;
use std::ops::Range;
use std::time::Duration;

use super::{Call, CallTable, Calls, LANGUAGE, portable};
use crate::base::marshal::Encoder;
use crate::base::{Fault, Fingerprint, Fingerprinter, Verdict, cache};
use crate::run::program::Runner;
use crate::run::sandbox::Limits;
use crate::task::function::compare::{accepts, equal, listed};
use crate::task::function::drivers::{self, CACHE_AREA};
use crate::task::function::process::{CallJob, Caller, Reported, SLOWER, Solution, reports};
use crate::task::function::show;
use crate::task::function::wire::Datum;
use crate::task::{Bench, Stopped};

/// Expected values of up to this many bytes stay in memory; larger ones are read when needed.
const HELD_BYTES: usize = 256 << 10;

/// A call, and the expected value that its case states.
type Input = (Vec<u8>, Option<Vec<u8>>);

/// The calls, and what the reference made of them.
pub struct Recording {
    pub calls: Vec<Vec<u8>>,
    /// The reference's CPU time for each.
    pub seconds: Vec<f64>,
    /// The index after each page's last call. A page is what one process returns.
    page_ends: Vec<usize>,
    /// The only page, if it is small or there is no cache key; otherwise empty.
    held: Vec<u8>,
    key: Option<Fingerprint>,
}

impl Recording {
    fn to_bytes(&self) -> Vec<u8> {
        let ends: Vec<f64> = self.page_ends.iter().map(|&end| end as f64).collect();
        let mut writer = Encoder::default();
        writer.list(4).blobs(&self.calls).numbers(&self.seconds).numbers(&ends).bytes(&self.held);
        writer.0
    }

    fn from_bytes(bytes: &[u8], key: Fingerprint) -> Self {
        let stored = Datum::read(bytes);
        let numbers = |field| stored.at(field).items().iter().filter_map(Datum::real);
        Self {
            calls: stored.at(0).blobs(),
            seconds: numbers(1).collect(),
            page_ends: numbers(2).map(|end| end as usize).collect(),
            held: stored.at(3).bytes().unwrap_or_default().to_vec(),
            key: Some(key),
        }
    }

    pub fn pages(&self) -> impl Iterator<Item = Range<usize>> {
        let ends = self.page_ends.iter().copied();
        std::iter::once(0).chain(ends.clone()).zip(ends).map(|(start, end)| start..end)
    }

    fn page_key(&self, page: &Range<usize>) -> Option<Fingerprint> {
        let key = Fingerprinter::new("function page").field(self.key?);
        Some(key.number(page.start as u64).number(page.end as u64).finish())
    }
}

impl CallTable {
    fn read_inputs(&self, runner: &Runner) -> Result<Vec<Input>, Fault> {
        let mut request = Encoder::default();
        match &self.calls {
            Calls::Published(inputs) => {
                request.list(4).text("published").text(&self.entry_point);
                request.texts(&[&inputs.base, &inputs.plus]).texts(inputs.shapes);
            }
            Calls::Written(calls) => {
                request.list(3).text("written").text(&self.entry_point).list(calls.len());
                for Call { id, arguments, expected } in calls {
                    request.list(3).text(id).text(arguments).optional(expected.as_deref());
                }
            }
        }
        let reply = drivers::ask(runner, &request)?;
        let read = |row: &Datum<'_>| {
            Some((row.at(0).bytes()?.to_vec(), row.at(1).bytes().map(<[u8]>::to_vec)))
        };
        Ok(Datum::read(&reply).items().iter().filter_map(read).collect())
    }

    pub fn calls(&self, runner: &Runner) -> Result<Vec<Vec<u8>>, Fault> {
        Ok(self.read_inputs(runner)?.into_iter().map(|(call, _)| call).collect())
    }

    /// The reference's reports on the calls from `start` on, as many as fit in a page.
    fn consult(
        &self,
        runner: &Runner,
        calls: &[Vec<u8>],
        start: usize,
        limits: Limits,
    ) -> Result<Vec<u8>, Fault> {
        let source = self.reference.clone().ok_or_else(|| Fault::new("there is no reference"))?;
        // Some published solutions take seconds on one input, and this machine may be slow.
        let least = if matches!(self.calls, Calls::Published(_)) { 120 } else { 2 };
        let time = limits.time.saturating_mul(SLOWER as u32).max(Duration::from_secs(least));
        let rest = &calls[start..];
        let broken = |Stopped(stopped)| {
            let whose =
                if stopped.verdict == Verdict::Error { "" } else { "the reference is broken: " };
            fault!("{whose}{}", stopped.findings.join("; "))
        };
        let job = CallJob {
            solution: &Solution::new(runner, source, &self.entry_point).map_err(broken)?,
            caller: Caller::Reference,
            calls: rest,
            allowances: &vec![time.as_secs_f64(); rest.len()],
            limits: Limits { time, memory: limits.memory.max(1 << 30), output: 1 << 30 },
            total: time.as_secs_f64() * (rest.len() + 1).min(100) as f64,
        };
        let transcript = job.run(runner).map_err(broken)?;
        let fault = |index: usize, what: &str| {
            let call = calls.get(index).map(|call| show::call(call)).unwrap_or_default();
            fault!("on case `{}`, {call}, the reference {what}", self.case_id(index))
        };
        let mut index = start;
        for (report, _) in reports(&transcript.bytes) {
            let value = report.value(usize::MAX).map_err(|mishap| fault(index, &mishap.what))?;
            if !equal(&value, &value) {
                let what = format!("returned {}, which nothing can equal", show::value(&value));
                return Err(fault(index, &what).remedy("return plain data"));
            }
            index += 1;
        }
        transcript.cut_short.map_or(Ok(transcript.bytes), |mishap| Err(fault(index, &mishap.what)))
    }

    fn record(
        &self,
        runner: &Runner,
        key: Option<Fingerprint>,
        limits: Limits,
    ) -> Result<Recording, Fault> {
        let (calls, stated): (Vec<_>, Vec<_>) = self.read_inputs(runner)?.into_iter().unzip();
        let mut made = Recording { calls, seconds: vec![], page_ends: vec![], held: vec![], key };
        if self.reference.is_none() {
            for (index, payload) in stated.iter().enumerate() {
                let payload = payload.as_ref().ok_or_else(|| {
                    fault!("case `{}` has no expected value", self.case_id(index))
                        .remedy("give it one, or give the problem an oracle")
                })?;
                Reported { kind: b'v', payload }.write(&mut made.held);
                made.seconds.push(0.0);
            }
            made.page_ends.push(stated.len());
        }
        while made.seconds.len() < made.calls.len() {
            let start = made.seconds.len();
            let page = self.consult(runner, &made.calls, start, limits)?;
            for ((report, seconds), stated) in reports(&page).zip(&stated[start..]) {
                let index = made.seconds.len();
                self.confirm(index, &made.calls[index], report, stated.as_deref())?;
                made.seconds.push(seconds);
            }
            let range = start..made.seconds.len();
            made.page_ends.push(range.end);
            match made.page_key(&range) {
                Some(key) if range.len() < made.calls.len() || page.len() > HELD_BYTES => {
                    cache::put(CACHE_AREA, key, &page);
                }
                _ => made.held = page,
            }
        }
        Ok(made)
    }

    /// Checks an expected value that a case states against the reference's.
    fn confirm(
        &self,
        index: usize,
        call: &[u8],
        report: Reported<'_>,
        stated: Option<&[u8]>,
    ) -> Result<(), Fault> {
        let Some(stated) = stated.map(Datum::read) else { return Ok(()) };
        let returned = Datum::read(report.payload);
        let plain = if self.spans_languages(LANGUAGE) { portable } else { listed };
        if accepts(self.rule, call, &plain(&returned), &plain(&stated)) {
            return Ok(());
        }
        let (case, stated, returned) =
            (self.case_id(index), show::value(&stated), show::value(&returned));
        Err(fault!("case `{case}` expects {stated}, but the reference returns {returned}")
            .remedy("correct one of them"))
    }

    pub(super) fn recording(&self, bench: &Bench) -> Result<&Recording, Fault> {
        let (runner, limits) = (&*bench.runner, bench.problem.limits);
        let recording = self.recording.get_or_init(|| {
            let task = Fingerprinter::new("under limits").field(self.fingerprint());
            let tool = self.reference.as_ref().map(|source| runner.toolchain(&source.language));
            let task = task.optional(tool.transpose()?);
            let key = drivers::cache_key(runner, task.field(format!("{limits:?}")).finish())?;
            // A published reference reads nothing that the key does not cover, and is slow.
            let kept = match self.calls {
                Calls::Published(_) => cache::get(CACHE_AREA, key),
                Calls::Written(_) => runner.recall(CACHE_AREA, key),
            };
            let bytes = match kept {
                Some(bytes) => bytes,
                None => {
                    let bytes = self.record(runner, Some(key), limits)?.to_bytes();
                    cache::put(CACHE_AREA, key, &bytes);
                    bytes
                }
            };
            bench.oracle.hold(bytes.len());
            Ok(Recording::from_bytes(&bytes, key))
        });
        recording.as_ref().map_err(Fault::clone)
    }

    /// For a table of one call that will not be seen again: records it without the cache.
    pub fn record_once(&self, runner: &Runner, limits: Limits) -> Result<Datum<'_>, Fault> {
        let recording = self.recording.get_or_init(|| self.record(runner, None, limits));
        let first = reports(&recording.as_ref().map_err(Fault::clone)?.held).next();
        Ok(first.map_or(Datum::None, |(report, _)| Datum::read(report.payload)))
    }

    pub(super) fn page<'r>(
        &self,
        runner: &Runner,
        recording: &'r Recording,
        page: &Range<usize>,
        limits: Limits,
    ) -> Result<Cow<'r, [u8]>, Fault> {
        let Some(key) = recording.page_key(page).filter(|_| recording.held.is_empty()) else {
            return Ok(Cow::Borrowed(&recording.held));
        };
        if let Some(bytes) = cache::get(CACHE_AREA, key) {
            return Ok(bytes.into());
        }
        let bytes = self.consult(runner, &recording.calls[..page.end], page.start, limits)?;
        cache::put(CACHE_AREA, key, &bytes);
        Ok(bytes.into())
    }
}
