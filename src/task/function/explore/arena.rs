//! Runs the reference and the entrants on grown arguments, hundreds of calls to a process.

use std::time::Duration;

use super::{Exploration, data};
use crate::base::text::sentence;
use crate::base::{Fault, Verdict};
use crate::oracle::Keep;
use crate::run::sandbox::Limits;
use crate::search::values::{Arguments, written};
use crate::search::{Arena, Consulted, Miss, Right, Screened};
use crate::suite::Setting;
use crate::suite::function::Rule;
use crate::task::Stopped;
use crate::task::function::LANGUAGE;
use crate::task::function::compare::{accepts, equal};
use crate::task::function::harness::marshalled;
use crate::task::function::process::{CallJob, Caller, Mishap, Reported, Solution, reports};
use crate::task::function::table::objection;
use crate::task::function::wire::Datum;

/// Seconds for a call of the reference, unless its examples take longer. It drops the input.
const REFERENCE_TIME: f64 = 0.01;
/// Seconds for a quick look at an entrant's call, and the multiple of the reference's time on top.
const QUICK: (f64, f64) = (0.025, 20.0);
/// To be out of time, an entrant must pass the problem's limit and be this many times slower than
/// the reference. A slow machine slows both.
const FAR_SLOWER: f64 = 100.0;
/// How many examples show what to expect of the reference.
const SAMPLE: usize = 24;
/// Before an entrant is blamed, the reference must give its value again: in so many processes, and
/// so often in each that no coin could.
const REPEATS: (usize, usize) = (2, 16);
/// Seconds for a quick look at all the calls of a process that does not time them one by one.
const QUICK_PROCESS: f64 = 1.0;
/// A value of more bytes is not worth carrying about.
const LARGEST: usize = 64 << 10;

pub struct Calls<'a> {
    task: &'a Exploration<'a>,
    entrants: &'a [&'a Solution<'a>],
    contract: &'a str,
    /// Seconds for a call of the reference.
    allowance: f64,
    /// Otherwise `None` is how the reference runs off its end.
    may_return_none: bool,
}

/// What one call did.
struct Made {
    report: Result<(u8, Vec<u8>), Mishap>,
    seconds: f64,
    signs: Vec<u64>,
}

impl Made {
    /// Takes a trace off the end of a payload: hashes, their count, and whether it was cut short.
    fn traced(report: Reported<'_>, seconds: f64) -> Option<Self> {
        let (rest, &[count @ .., is_cut]) = report.payload.split_last_chunk::<5>()?;
        let end = rest.len().checked_sub((u32::from_le_bytes(count) as usize).checked_mul(8)?)?;
        let hashes = rest[end..].chunks_exact(8).filter_map(|hash| hash.try_into().ok());
        let signs = hashes.map(u64::from_le_bytes).chain((is_cut != 0).then_some(Right::HEAVY));
        let report = Ok((report.kind, rest[..end].to_vec()));
        Some(Self { report, seconds, signs: signs.collect() })
    }

    fn reported(&self) -> Result<Reported<'_>, Mishap> {
        let (kind, payload) = self.report.as_ref().map_err(Mishap::clone)?;
        Ok(Reported { kind: *kind, payload })
    }
}

impl<'a> Calls<'a> {
    pub(super) fn new(
        task: &'a Exploration<'a>,
        entrants: &'a [&'a Solution<'a>],
        examples: &[Arguments],
    ) -> Result<Self, Fault> {
        let allowance = task.bench.problem.limits.time.as_secs_f64();
        let mut calls = Self { task, entrants, contract: "", allowance, may_return_none: true };
        let sample = &examples[..examples.len().min(SAMPLE)];
        let mut rights = Vec::new();
        // A contract that refuses every example cannot be run as it is meant to be.
        for contract in [task.contract.trim_end(), ""] {
            calls.contract = contract;
            rights.extend(calls.consult(sample)?.into_iter().filter_map(|it| match it {
                Consulted::Right(right) => Some(right),
                _ => None,
            }));
            if !rights.is_empty() || contract.is_empty() {
                break;
            }
        }
        rights.sort_by_key(|right| right.cpu);
        let usual = rights.get(rights.len() / 2).map_or(0.0, |right| right.cpu.as_secs_f64());
        calls.allowance = REFERENCE_TIME.max(5.0 * usual);
        calls.may_return_none = calls.knows_legal()
            || task.reference.source.text.contains("None")
            || task.reference.built.is_some()
            || rights.iter().any(|right| right.expected == b"N");
        Ok(calls)
    }

    /// Makes the calls in one fresh process, up to and including one that ends it.
    fn make(
        &self,
        solution: &Solution<'_>,
        caller: Caller<'_>,
        calls: &[Vec<u8>],
        allowances: &[f64],
    ) -> Result<Vec<Made>, Stopped> {
        let (runner, limits) = (&*self.task.bench.runner, self.task.bench.problem.limits);
        let limits = Limits { output: limits.output.saturating_add(32 << 20), ..limits };
        let longest = allowances.iter().copied().fold(limits.time.as_secs_f64(), f64::max);
        let is_traced = matches!(caller, Caller::TracedReference { .. } | Caller::TracedCandidate);
        let plain = |report, seconds| Made { report, seconds, signs: Vec::new() };
        if let Some(harness) = &solution.built {
            let calls: Vec<_> = calls.iter().map(|call| Datum::read(call)).collect();
            let calls: Vec<_> = calls.iter().map(|call| (0, call.at(1))).collect();
            let time = Duration::from_secs_f64(if is_traced {
                longest.min(QUICK_PROCESS)
            } else {
                longest
            });
            let outcomes = harness.call(runner, &calls, Limits { time, ..limits })?;
            let seconds = harness.take_spent().as_secs_f64() / outcomes.len().max(1) as f64;
            let made = outcomes.into_iter().map(|it| it.map(|it| (b'v', marshalled(&it.value))));
            return Ok(made.map(|report| plain(report, seconds)).collect());
        }
        let total = longest + allowances.iter().sum::<f64>();
        let transcript =
            CallJob { solution, caller, calls, allowances, limits, total }.run(runner)?;
        let times = reports(&transcript.bytes).map(|(_, seconds)| seconds);
        let times =
            times.chain(allowances.iter().copied().skip(reports(&transcript.bytes).count()));
        let made = |(result, seconds): (Result<Reported<'_>, Mishap>, f64)| {
            let traced = result.as_ref().ok().filter(|_| is_traced);
            traced.and_then(|report| Made::traced(*report, seconds)).unwrap_or_else(|| {
                plain(result.map(|report| (report.kind, report.payload.to_vec())), seconds)
            })
        };
        Ok(transcript.results(calls.len()).zip(times).map(made).collect())
    }

    fn ask(&self, caller: Caller<'_>, calls: &[Vec<u8>], each: f64) -> Result<Vec<Made>, Fault> {
        let made = self.make(&self.task.reference, caller, calls, &vec![each; calls.len()]);
        match made.map_err(|stopped| stopped.0.findings.join("; ")) {
            Ok(made) if made.is_empty() => Err(Fault::new("the reference made no call")),
            made => made.map_err(|why| fault!("the reference is broken: {why}")),
        }
    }

    fn call(&self, input: &Arguments) -> Vec<u8> {
        data::call(self.task.reference.entry_point, input)
    }

    fn ruling(&self, call: &[u8], made: Made) -> Consulted {
        let Made { report, seconds, mut signs } = made;
        let expected = match report {
            Ok((b'v', payload)) if payload.len() <= LARGEST => payload,
            Ok((b'v', _)) | Err(Mishap { verdict: Verdict::Timeout | Verdict::Memory, .. }) => {
                return Consulted::Heavy;
            }
            _ => return Consulted::Refused,
        };
        let value = Datum::read(&expected);
        let is_sound = match (self.task.rule, &value) {
            // This rule needs no reference, so it can judge the reference.
            (rule @ Rule::Root { .. }, _) => accepts(rule, call, &Datum::None, &value),
            (_, Datum::None) => self.may_return_none,
            (_, Datum::Float(number)) => !number.is_nan(),
            _ => equal(&value, &value),
        };
        if !is_sound {
            return Consulted::Refused;
        }
        // The kind of result: its type, and roughly its size or its value.
        let magnitude = value.real().map_or(expected.len() as f64, |it| it * 2.0);
        let class = (magnitude.abs() + 1.0).log2().copysign(magnitude).clamp(-20.0, 20.0) as i8;
        signs.push(u64::from_le_bytes([expected[0], class as u8, 0, 0, 0, 0, 0, 0]));
        Consulted::Right(Right { expected, cpu: Duration::from_secs_f64(seconds), signs })
    }

    fn miss(
        &self,
        solution: &Solution<'_>,
        call: &[u8],
        right: &Right,
        got: &Made,
    ) -> Option<Miss> {
        let is_mixed =
            [solution, &self.task.reference].iter().any(|it| it.source.language != LANGUAGE);
        let expected = Reported { kind: b'v', payload: &right.expected };
        objection(self.task.rule, is_mixed, call, expected, got.reported()).map(|(_, miss)| miss)
    }

    pub(super) fn load(&self, entrant: usize) -> Result<(), Stopped> {
        self.make(self.entrants[entrant], Caller::Candidate, &[], &[]).map(drop)
    }

    /// Code that does not load fails on any call.
    fn attempt(
        &self,
        entrant: usize,
        caller: Caller<'_>,
        calls: &[Vec<u8>],
        allowances: &[f64],
    ) -> Result<Vec<Made>, Fault> {
        self.make(self.entrants[entrant], caller, calls, allowances).or_else(|Stopped(stopped)| {
            let what = stopped.findings.join("; ");
            match stopped.verdict {
                Verdict::Error => Err(Fault::new(what)),
                verdict => {
                    let report = Err(Mishap { verdict, what: format!("was not made: {what}") });
                    Ok(vec![Made { report, seconds: 0.0, signs: Vec::new() }])
                }
            }
        })
    }
}

/// Running out of stack is like running out of memory: on a vast input, no fault.
fn suspicion(miss: &Miss) -> Verdict {
    let names = ["raised RecursionError", "StackOverflowError", "Maximum call stack"];
    let is_deep = names.iter().any(|name| miss.failure.got.contains(name));
    if miss.verdict == Verdict::Crash && is_deep { Verdict::Memory } else { miss.verdict }
}

impl Arena<Arguments> for Calls<'_> {
    fn batch(&self) -> usize {
        400
    }

    fn consult(&self, inputs: &[Arguments]) -> Result<Vec<Consulted>, Fault> {
        let calls: Vec<_> = inputs.iter().map(|input| self.call(input)).collect();
        let caller = Caller::TracedReference { contract: self.contract };
        let mut all = Vec::new();
        while all.len() < calls.len() {
            let rest = &calls[all.len()..];
            let made = self.ask(caller, rest, self.allowance)?;
            all.extend(rest.iter().zip(made).map(|(call, made)| self.ruling(call, made)));
        }
        Ok(all)
    }

    fn screen(
        &self,
        entrant: usize,
        cases: &[(&Arguments, &Right)],
    ) -> Result<Vec<Screened>, Fault> {
        let calls: Vec<_> = cases.iter().map(|(input, _)| self.call(input)).collect();
        let allowances: Vec<_> =
            cases.iter().map(|(_, right)| QUICK.0 + QUICK.1 * right.cpu.as_secs_f64()).collect();
        let made = self.attempt(entrant, Caller::TracedCandidate, &calls, &allowances)?;
        let screened = |((made, call), (_, right)): ((Made, &Vec<u8>), &(_, &Right))| Screened {
            suspect: self.miss(self.entrants[entrant], call, right, &made).map(|it| suspicion(&it)),
            cpu: Duration::from_secs_f64(made.seconds),
            signs: made.signs,
        };
        Ok(made.into_iter().zip(&calls).zip(cases).map(screened).collect())
    }

    fn admits(&self, input: &Arguments) -> bool {
        let bench = self.task.bench;
        bench.problem.tools.validators.is_empty()
            || bench
                .oracle
                .validate(written(input).as_bytes(), &Setting::default(), Keep::Never)
                .is_ok()
    }

    fn confirm(
        &self,
        entrant: usize,
        input: &Arguments,
        right: &Right,
    ) -> Result<Option<Miss>, Fault> {
        let (call, limit) = ([self.call(input)], self.task.bench.problem.limits.time.as_secs_f64());
        let reference = &self.task.reference;
        let mut slowest = 0_f64;
        for _ in 0..REPEATS.0 {
            for again in self.ask(Caller::Reference, &vec![call[0].clone(); REPEATS.1], limit)? {
                if self.miss(reference, &call[0], right, &again).is_some() {
                    return Ok(None);
                }
                slowest = again.seconds.max(slowest);
            }
        }
        // In a language with braces, the start of the process is all that was timed.
        let far_slower = if reference.built.is_some() { 0.0 } else { FAR_SLOWER * slowest };
        let made = self.attempt(entrant, Caller::Candidate, &call, &[limit.max(far_slower)])?;
        let miss =
            made.first().and_then(|got| self.miss(self.entrants[entrant], &call[0], right, got));
        Ok(miss.map(|miss| Miss {
            input: written(input).into_bytes(),
            findings: miss.findings.iter().map(sentence).collect(),
            ..miss
        }))
    }

    fn knows_legal(&self) -> bool {
        !self.contract.is_empty() || !self.task.bench.problem.tools.validators.is_empty()
    }
}
