//! Adds up the verdicts on single calls into a judgement, with the smallest failing call.

use std::ops::Range;

use super::process::Mishap;
use super::show;
use super::wire::Value;
use crate::base::text::count;
use crate::base::{CaseResult, Failure, Judgement, Verdict};

/// Of a benchmark's calls, a judgement lists this many, and then as many more that fail.
const LISTED: usize = 20;

/// What a failing call should have given, and what it gave.
pub struct Miss {
    pub expected: String,
    pub got: String,
    pub findings: Vec<String>,
}

impl Miss {
    pub fn new(expected: String, got: &Result<Value<'_>, Mishap>) -> Self {
        match got {
            Ok(value) => Self { expected, got: show::value(value), findings: Vec::new() },
            Err(Mishap { what, .. }) => {
                Self { expected, got: what.clone(), findings: vec![format!("the call {what}")] }
            }
        }
    }

    pub fn of(expected: &Value<'_>, got: &Result<Value<'_>, Mishap>) -> Self {
        let mut miss = Self::new(show::value(expected), got);
        miss.findings.extend(got.as_ref().ok().and_then(|got| show::difference(expected, got)));
        miss
    }
}

pub fn verdict_on(got: &Result<Value<'_>, Mishap>) -> Verdict {
    got.as_ref().map_or_else(|mishap| mishap.verdict, |_| Verdict::Wrong)
}

struct Smallest {
    index: usize,
    size: (usize, usize),
    verdict: Verdict,
    call: String,
    miss: Miss,
}

pub struct Tally {
    /// The calls that count.
    scope: Range<usize>,
    /// `None` for a call that was not made.
    verdicts: Vec<Option<Verdict>>,
    smallest: Option<Smallest>,
}

impl Tally {
    pub fn new(scope: Range<usize>) -> Self {
        Self { verdicts: vec![None; scope.end], scope, smallest: None }
    }

    pub fn pass(&mut self, index: usize) {
        if let Some(slot) = self.verdicts.get_mut(index) {
            slot.get_or_insert(Verdict::Pass);
        }
    }

    pub fn fail(
        &mut self,
        index: usize,
        call: &[u8],
        verdict: Verdict,
        miss: impl FnOnce() -> Miss,
    ) {
        let Some(slot) = self.verdicts.get_mut(index).filter(|_| self.scope.contains(&index))
        else {
            return;
        };
        *slot = Some(verdict);
        let shown = show::call(call);
        let size = (shown.len(), call.len());
        if self.smallest.as_ref().is_none_or(|smallest| size < smallest.size) {
            self.smallest = Some(Smallest { index, size, verdict, call: shown, miss: miss() });
        }
    }

    /// The verdict on some of the calls. Those not made share that of the last one that was.
    pub fn verdict_of(&self, range: Range<usize>) -> Verdict {
        let ended_by = || self.verdicts.iter().rev().flatten().find(|&&v| v != Verdict::Pass);
        match self.verdicts[range].iter().find(|&&verdict| verdict != Some(Verdict::Pass)) {
            None => Verdict::Pass,
            Some(verdict) => verdict.or(ended_by().copied()).unwrap_or(Verdict::Error),
        }
    }

    /// `list_all` keeps every call in the list of cases, however many there are.
    pub fn judgement(self, id: impl Fn(usize) -> String, list_all: bool) -> Judgement {
        let mut judgement = Judgement::new(self.verdict_of(self.scope.clone()));
        let made: Vec<(usize, Verdict)> =
            self.scope.clone().filter_map(|index| Some((index, self.verdicts[index]?))).collect();
        let failing = |&&(_, verdict): &&(usize, Verdict)| verdict != Verdict::Pass;
        let failed = made.iter().filter(failing).count();
        judgement.score = (made.len() - failed) as f64 / self.scope.len().max(1) as f64;
        let (first, rest) =
            made.split_at(if list_all { made.len() } else { made.len().min(LISTED) });
        let listed = first.iter().chain(rest.iter().filter(failing).take(LISTED));
        judgement.cases = listed.map(|&(i, verdict)| CaseResult { case: id(i), verdict }).collect();
        if let Some(Smallest { index, verdict, call, miss, .. }) = self.smallest {
            let Miss { expected, got, findings } = miss;
            judgement.verdict = verdict;
            judgement.failure =
                Some(Failure { case: id(index), input: call, expected, got, cut: None });
            judgement.findings = findings;
        }
        if judgement.verdict != Verdict::Pass && self.scope.len() > 1 {
            let mut sum = format!("{failed} of {} failed", count(self.scope.len(), "call"));
            if made.len() < self.scope.len() {
                sum += &format!(", and the last {} did not run", self.scope.len() - made.len());
            }
            judgement.findings.push(sum);
        }
        judgement
    }
}

/// The judgement on code that never got as far as a call.
pub fn unloaded(verdict: Verdict, findings: Vec<String>) -> Judgement {
    Judgement { findings, ..Judgement::new(verdict) }
}
