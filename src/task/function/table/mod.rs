//! Tasks that are a list of calls, each compared with what the reference returns for it.

mod recording;

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use self::recording::Recording;
use super::process::{CallJob, Caller, Mishap, Reported, SLOWER, Solution, reports};
use super::wire::Datum;
use super::{LANGUAGE, compare, miss, reference};
use crate::base::{Fault, Fingerprint, Fingerprinter, Judgement, Part, Verdict, lock};
use crate::oracle::Oracle;
use crate::run::program::Source;
use crate::run::sandbox::Limits;
use crate::search::Miss;
use crate::suite::function::{Function, Inputs, Published, Rule};
use crate::suite::usual_rule;
use crate::task::tally::{Ranked, Tally, Wording};
use crate::task::{Bench, Stopped};

/// All the calls of a benchmark's task together get this many time limits.
const LIMITS_IN_ALL: f64 = 60.0;

pub enum Calls {
    Published(Arc<Inputs>),
    Written(Vec<Call>),
}

/// One case of a user's own function problem.
pub struct Call {
    id: String,
    /// The argument list as JSON or as a Python literal: `[[3, 1], 2]`.
    arguments: String,
    /// The value, likewise. Beside a reference it is checked against it.
    expected: Option<String>,
}

impl Call {
    pub fn new(id: &str, arguments: &[u8], expected: Option<&[u8]>) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
        Self { id: id.to_owned(), arguments: text(arguments), expected: expected.map(text) }
    }
}

impl Calls {
    pub fn of_cases(oracle: &Oracle) -> Result<Self, Fault> {
        let calls = oracle.problem.cases.iter().map(|case| {
            Ok(Call::new(&case.id, &oracle.legal_input(case)?, case.stored_expected()?.as_deref()))
        });
        calls.collect::<Result<_, _>>().map(Self::Written)
    }
}

pub struct CallTable {
    entry_point: String,
    pub reference: Option<Source>,
    calls: Calls,
    rule: Rule,
    recording: OnceLock<Result<Recording, Fault>>,
}

impl CallTable {
    pub fn new(bench: &Bench, function: &Function, calls: Calls) -> Self {
        let rule = match &function.published {
            Some(Published::Inputs(inputs)) => inputs.rule,
            Some(_) => usual_rule(&bench.problem.id, &function.entry_point, 0.0),
            None => Rule::Within(function.tolerance),
        };
        let (entry_point, reference) = (function.entry_point.clone(), reference(bench, function));
        Self { entry_point, reference, calls, rule, recording: OnceLock::new() }
    }

    /// Of what decides the expected values.
    fn fingerprint(&self) -> Fingerprint {
        let calls = match &self.calls {
            Calls::Published(inputs) => return inputs.fingerprint(&self.entry_point),
            Calls::Written(calls) => calls.iter(),
        };
        let start = Fingerprinter::new("written calls").field(&self.entry_point);
        let start = start.optional(self.reference.as_ref().map(Source::fingerprint));
        let all = calls.fold(start, |all, call| {
            all.field(&call.id).field(&call.arguments).optional(call.expected.as_ref())
        });
        all.field(self.rule.describe()).finish()
    }

    pub fn len(&self) -> usize {
        match &self.calls {
            Calls::Published(inputs) => inputs.counts.iter().sum(),
            Calls::Written(calls) => calls.len(),
        }
    }

    fn case_id(&self, index: usize) -> String {
        match &self.calls {
            Calls::Published(inputs) => inputs.id(index),
            Calls::Written(calls) => {
                calls.get(index).map(|call| call.id.clone()).unwrap_or_default()
            }
        }
    }

    /// Judges the calls in `scope`.
    ///
    /// A benchmark's calls share a process, as they do under its own grader, and the first that
    /// ends it is the last. A user's cases get one each, and a time limit that means what it says.
    pub fn judge(
        &self,
        bench: &Bench,
        solution: &Solution<'_>,
        scope: Range<usize>,
    ) -> Result<(Judgement, Option<Miss>), Stopped> {
        if scope.is_empty() {
            return Err(Fault::new("the problem has no cases").into());
        }
        let (runner, workers, limits) = (&*bench.runner, &*bench.workers, bench.problem.limits);
        let recording = workers.one(|| self.recording(bench))?;
        let published = matches!(self.calls, Calls::Published(_));
        let (slower, shares, together, wording) = if published {
            (SLOWER, LIMITS_IN_ALL, self.len(), Wording::ManyCalls)
        } else {
            (0.0, 2.0, 1, Wording::Calls)
        };
        let limit = limits.time.as_secs_f64();
        let allowances: Vec<f64> = recording.seconds.iter().map(|s| limit + slower * s).collect();
        // The seconds for the next process, unless there is to be none.
        let left =
            Mutex::new(Some(limit * shares + slower * recording.seconds.iter().sum::<f64>()));
        let mut tally = Tally::new(scope.clone());
        for page in
            recording.pages().filter(|page| page.start < scope.end && scope.start < page.end)
        {
            let Some(total) = *lock(&left) else { break };
            let bytes = workers.one(|| self.page(runner, recording, &page, limits))?;
            let expected: Vec<Reported<'_>> = reports(&bytes).map(|(report, _)| report).collect();
            let limits =
                Limits { output: limits.output.saturating_add(2 * bytes.len() as u64), ..limits };
            let attempt = |batch: Range<usize>| {
                let (calls, allowances) =
                    (&recording.calls[batch.clone()], &allowances[batch.clone()]);
                let job = CallJob {
                    solution,
                    caller: Caller::Candidate,
                    calls,
                    allowances,
                    limits,
                    total,
                };
                let transcript = job.run(runner).map_err(|Stopped(mut stopped)| {
                    if stopped.verdict != Verdict::Error {
                        stopped.parts = self.parts(&scope, |_| stopped.verdict);
                    }
                    Stopped(stopped)
                })?;
                if published {
                    *lock(&left) = transcript.cut_short.is_none().then_some(total - transcript.cpu);
                }
                let expected = expected.iter().skip(batch.start - page.start);
                let pairs = calls.iter().zip(expected).zip(transcript.results(calls.len()));
                let is_mixed = self.spans_languages(&solution.source.language);
                Ok(pairs
                    .map(|((call, right), got)| objection(self.rule, is_mixed, call, *right, got))
                    .collect())
            };
            let cases = page.start.max(scope.start)..page.end.min(scope.end);
            if !tally.run(bench, cases, together, attempt)? {
                break;
            }
        }
        let parts = self.parts(&scope, |range| tally.verdict_of(range));
        let (judgement, miss) = tally.finish(|index| self.case_id(index), wording);
        Ok((Judgement { parts, ..judgement }, miss))
    }

    /// Whether the reference, or an answer in `language`, is not Python.
    fn spans_languages(&self, language: &str) -> bool {
        language != LANGUAGE || self.reference.as_ref().is_some_and(|it| it.language != LANGUAGE)
    }

    fn parts(
        &self,
        scope: &Range<usize>,
        verdict_of: impl Fn(Range<usize>) -> Verdict,
    ) -> Vec<Part> {
        match &self.calls {
            Calls::Published(inputs) if scope.len() == self.len() && !inputs.is_found => {
                let base = inputs.counts[0];
                let part = |(name, range): (&str, _)| Part {
                    name: name.into(),
                    verdict: verdict_of(range),
                };
                [("base", 0..base), ("plus", base..self.len())].map(part).into()
            }
            _ => Vec::new(),
        }
    }
}

/// How a call fails, if it does. `is_mixed`: the reference or the answer is not Python.
pub fn objection(
    rule: Rule,
    is_mixed: bool,
    call: &[u8],
    expected: Reported<'_>,
    got: Result<Reported<'_>, Mishap>,
) -> Option<Ranked> {
    if got.as_ref().is_ok_and(|got| *got == expected) {
        return None;
    }
    let got = got.and_then(|report| report.value(expected.payload.len()));
    let expected = Datum::read(expected.payload);
    let (expected, got) = match is_mixed {
        true => (portable(&expected), got.map(|got| portable(&got))),
        false => (expected, got),
    };
    let is_right = got.as_ref().is_ok_and(|got| compare::accepts(rule, call, &expected, got));
    (!is_right).then(|| miss::against(call, &expected, &got))
}

/// The value without what some languages cannot tell: a tuple from a list, and a key that is an
/// integer from its digits.
fn portable<'a>(value: &Datum<'a>) -> Datum<'a> {
    let key = |key: &Datum<'a>| match key.text().parse::<i64>() {
        Ok(number) if number.to_string() == key.text() => Datum::Int(number),
        _ => key.clone(),
    };
    match value {
        Datum::List(all) | Datum::Tuple(all) => Datum::List(all.iter().map(portable).collect()),
        Datum::Dict(pairs) => {
            Datum::Dict(pairs.iter().map(|(k, v)| (key(k), portable(v))).collect())
        }
        other => other.clone(),
    }
}
