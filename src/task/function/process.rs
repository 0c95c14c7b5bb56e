//! Runs a solution over some calls in one fresh process, and reads what it reports.

use std::time::Duration;

use super::LANGUAGE as PYTHON;
use super::drivers::CALLER;
use super::harness::Harness;
use super::wire::Datum;
use crate::base::marshal::Encoder;
use crate::base::text::clip;
use crate::base::{Judgement, Verdict};
use crate::reply::code::why_rejected;
use crate::run::program::{Invocation, Runner, Source, abnormal, lent};
use crate::run::sandbox::{Ending, Limits, Run};
use crate::task::Stopped;

/// A call may cost this many times what the reference's did, on top of the time limit.
pub const SLOWER: f64 = 10.0;

/// A reference's process ends after this many bytes of values, so that no page of them is huge.
const PAGE_BYTES: f64 = (4 << 20) as f64;

/// Code that should define the entry point.
pub struct Solution<'a> {
    /// Runs first, for its imports and helpers.
    pub prompt: &'a str,
    pub source: Source,
    pub entry_point: &'a str,
    /// The program that calls it, unless it is Python.
    pub built: Option<Harness>,
}

impl<'a> Solution<'a> {
    pub fn in_python(prompt: &'a str, source: Source, entry_point: &'a str) -> Self {
        Self { prompt, source, entry_point, built: None }
    }

    /// Whole code in any language.
    pub fn new(runner: &Runner, source: Source, entry_point: &'a str) -> Result<Self, Stopped> {
        let build = || Harness::for_any_arguments(runner, &source, entry_point);
        let built = (source.language != PYTHON).then(build).transpose()?;
        Ok(Self { prompt: "", source, entry_point, built })
    }
}

#[derive(Clone, Copy)]
pub enum Caller<'a> {
    /// Timed.
    Reference,
    Candidate,
    /// Also reports what it did to its arguments, which tests can see.
    UnderTests,
    /// Timed, and each report ends in the branches that were taken. A call that the contract
    /// refuses is an error.
    TracedReference {
        contract: &'a str,
    },
    TracedCandidate,
}

/// How many lines of a call are traced. The reference's also tell whether the input is heavy.
const REFERENCE_LINES: usize = 2000;
const CANDIDATE_LINES: usize = 200;

pub struct CallJob<'a> {
    pub solution: &'a Solution<'a>,
    pub caller: Caller<'a>,
    pub calls: &'a [Vec<u8>],
    /// CPU seconds for each call.
    pub allowances: &'a [f64],
    /// CPU time for loading, and the limits of the process.
    pub limits: Limits,
    /// CPU seconds for everything.
    pub total: f64,
}

/// What one call did.
#[derive(Clone, Copy, PartialEq)]
pub struct Reported<'a> {
    /// `v` for a value, `m` for a value and changed arguments, `x` for an error.
    pub kind: u8,
    pub payload: &'a [u8],
}

/// Why a solution gave no value. The sentence lacks its subject: "raised …".
#[derive(Clone, Debug)]
pub struct Mishap {
    pub verdict: Verdict,
    pub what: String,
}

pub struct Transcript {
    /// Read it with `reports`.
    pub bytes: Vec<u8>,
    /// What became of the first call that has no report.
    pub cut_short: Option<Mishap>,
    pub cpu: f64,
}

impl Transcript {
    /// What each of the `calls` calls did, up to and including the one that ended the process.
    ///
    /// A process that ends badly after its last report is not believed on that one.
    pub fn results(&self, calls: usize) -> impl Iterator<Item = Result<Reported<'_>, Mishap>> {
        let believed = calls.saturating_sub(self.cut_short.is_some().into());
        let reported = reports(&self.bytes).take(believed).map(|(report, _)| Ok(report));
        reported.chain(self.cut_short.clone().map(Err))
    }
}

/// Every whole report in `bytes`, with its CPU seconds.
fn frames(mut bytes: &[u8]) -> impl Iterator<Item = (Reported<'_>, f64)> {
    std::iter::from_fn(move || {
        let (&[kind, a, b, c, d, length @ ..], rest) = bytes.split_first_chunk::<9>()?;
        let (payload, rest) = rest.split_at_checked(u32::from_le_bytes(length) as usize)?;
        bytes = rest;
        Some((Reported { kind, payload }, f64::from(u32::from_le_bytes([a, b, c, d])) / 1e6))
    })
}

/// The reports on calls in a transcript's bytes, with their CPU seconds.
pub fn reports(bytes: &[u8]) -> impl Iterator<Item = (Reported<'_>, f64)> {
    let on_loading = |report: &Reported<'_>| b"br".contains(&report.kind);
    frames(bytes)
        .skip_while(move |(report, _)| on_loading(report))
        .take_while(|(report, _)| b"vmx".contains(&report.kind))
}

impl<'a> Reported<'a> {
    /// Appends it as a process would have sent it.
    pub fn write(self, bytes: &mut Vec<u8>) {
        bytes.extend([self.kind, 0, 0, 0, 0]);
        bytes.extend((self.payload.len() as u32).to_le_bytes());
        bytes.extend(self.payload);
    }

    /// The returned value, read only so far as it could equal one of `like` bytes.
    pub fn value(self, like: usize) -> Result<Datum<'a>, Mishap> {
        let value = Datum::read_at_most(self.payload, like.saturating_add(1 << 20));
        match self.kind {
            b'v' => Ok(value),
            b'm' => Ok(value.at(0).clone()),
            _ => Err(raised(&value)),
        }
    }
}

/// From (built-in type, own type, message, line of source).
fn raised(error: &Datum<'_>) -> Mishap {
    let [known, name, message, line] = [0, 1, 2, 3].map(|i| clip(&error.at(i).text(), 300));
    let mut what = match (known.as_str(), message.is_empty()) {
        ("SystemExit", _) => format!("called exit({message})"),
        (_, true) => format!("raised {name}"),
        (_, false) => format!("raised {name}: {message}"),
    };
    if !line.is_empty() {
        what += &format!(", at `{line}`");
    }
    Mishap { verdict: if known == "MemoryError" { Verdict::Memory } else { Verdict::Crash }, what }
}

impl CallJob<'_> {
    /// It stops at a solution that does not get as far as a call.
    pub fn run(&self, runner: &Runner) -> Result<Transcript, Stopped> {
        if let Some(harness) = &self.solution.built {
            return Ok(harness.perform(runner, self)?);
        }
        let files = lent(&self.solution.source.support);
        let request = self.request();
        let call = Invocation { stdin: &request.0, files: &files, ..Invocation::default() };
        let time = Duration::try_from_secs_f64(self.total.max(0.01)).unwrap_or(self.limits.time);
        let limits = Limits { time, ..self.limits };
        let texts = [self.solution.prompt, &self.solution.source.text];
        self.read(runner.run_driver(&CALLER, &texts, call, limits)?, limits)
    }

    fn request(&self) -> Encoder {
        let Solution { prompt, source, entry_point, .. } = self.solution;
        let reference = self.is_reference();
        let mut request = Encoder::default();
        request.list(11).text(prompt).text(&source.text).text(entry_point).blobs(self.calls);
        request.numbers(self.allowances).number(self.limits.time.as_secs_f64());
        request.number(if reference { PAGE_BYTES } else { 0.0 });
        request.flag(matches!(self.caller, Caller::UnderTests)).flag(reference);
        let (lines, contract) = match self.caller {
            Caller::TracedReference { contract } => (REFERENCE_LINES, contract),
            Caller::TracedCandidate => (CANDIDATE_LINES, ""),
            _ => (0, ""),
        };
        request.head(b'i', lines).text(contract);
        request
    }

    fn is_reference(&self) -> bool {
        matches!(self.caller, Caller::Reference | Caller::TracedReference { .. })
    }

    fn read(&self, run: Run, limits: Limits) -> Result<Transcript, Stopped> {
        let last = frames(&run.stdout).last().map(|(report, _)| report);
        let stopped = |allowance: f64| {
            let timeout = |what| Mishap { verdict: Verdict::Timeout, what };
            if last.is_some_and(|report| report.kind == b'w') {
                timeout("was waiting for something that did not come".into())
            } else if run.ending == Ending::Signalled(PROFILING_TIMER)
                // Where both clocks run out together, chance decides which is first.
                || run.ending == Ending::CpuLimit && allowance >= self.total
            {
                timeout(format!("used more than {} s of CPU time", tenths(allowance)))
            } else if run.ending == Ending::CpuLimit {
                timeout(format!("was running when {} s of CPU time were up", tenths(self.total)))
            } else {
                let early = (Verdict::Crash, "ended the process instead of returning".into());
                let (verdict, what) = abnormal(&run, limits).unwrap_or(early);
                Mishap { verdict, what }
            }
        };
        let mut opening = frames(&run.stdout).map(|(report, _)| report);
        let loading = self.limits.time.as_secs_f64();
        // The first report is sent before any code of the solution's runs.
        match opening.next() {
            Some(Reported { kind: b'b', .. }) => {}
            Some(report) => {
                let what = raised(&Datum::read(report.payload)).what;
                return Err(fault!("the task's prompt {what}").into());
            }
            None => return Err(fault!("Python {}", stopped(loading).what).into()),
        }
        match opening.next() {
            Some(Reported { kind: b'r', .. }) => {}
            report => return Err(self.not_loaded(report, stopped(loading)).into()),
        }
        drop(opening);
        let made = reports(&run.stdout).count();
        let ended = run.ending == Ending::Exited(0) && last.is_some_and(|last| last.kind == b'e');
        let paused = self.is_reference() && made > 0;
        let whole = ended && (made == self.calls.len() || paused);
        let cut_short = (!whole).then(|| stopped(*self.allowances.get(made).unwrap_or(&loading)));
        Ok(Transcript { cpu: run.cpu.as_secs_f64(), bytes: run.stdout, cut_short })
    }

    fn not_loaded(&self, report: Option<Reported<'_>>, stopped: Mishap) -> Judgement {
        let Reported { kind, payload } = report.unwrap_or(Reported { kind: 0, payload: b"" });
        let said = Datum::read_at_most(payload, 10_000);
        let mishap = match kind {
            b's' => {
                let error = raised(&said).what.replacen("raised", "the code does not compile:", 1);
                let findings = [error].into_iter().chain(why_rejected(&self.solution.source));
                return Judgement {
                    findings: findings.collect(),
                    ..Judgement::new(Verdict::CompileError)
                };
            }
            b'n' => {
                let defined: Vec<String> = said.items().iter().map(Datum::text).collect();
                return undefined(self.solution.entry_point, &defined);
            }
            b'l' => raised(&said),
            _ => stopped,
        };
        let finding = format!("before any call was made, the code {}", mishap.what);
        Judgement::new(mishap.verdict).finding(finding)
    }
}

/// SIGPROF, which has this number on Linux, macOS and the BSDs.
const PROFILING_TIMER: i32 = 27;

pub fn undefined(wanted: &str, defined: &[String]) -> Judgement {
    let mut finding = format!("the code defines no function `{wanted}`");
    if let Some(other) = defined.iter().max_by(|a, b| nearer(wanted, a, b)) {
        finding += &format!("; it defines `{}`", clip(other, 80));
    }
    Judgement::new(Verdict::Crash).finding(finding)
}

fn nearer(wanted: &str, a: &str, b: &str) -> std::cmp::Ordering {
    let likeness = |name| strsim::normalized_levenshtein(wanted, &clip(name, 80));
    likeness(a).total_cmp(&likeness(b))
}

fn tenths(seconds: f64) -> f64 {
    if seconds < 1.0 { (seconds * 100.0).round() / 100.0 } else { (seconds * 10.0).round() / 10.0 }
}
