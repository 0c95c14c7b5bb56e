//! Makes a failing input smaller while it stays legal and fails in the same way.

use std::collections::HashSet;
use std::time::Duration;

use super::{Miss, Pass, Search};
use crate::base::{Fingerprint, Fingerprinter, Verdict};
use crate::oracle::{Builtin, Keep};
use crate::suite::Setting;

/// Counted in tries and CPU time, so that the machine's load does not change the result.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub(super) tries: u32,
    pub(super) cpu: Duration,
}

impl Budget {
    pub const GRADE: Self = Self::of(400);
    pub const FUZZ: Self = Self::of(4000);

    /// Slow programs get fewer tries: on average, each may take 10 ms.
    pub const fn of(tries: u32) -> Self {
        Self { tries, cpu: Duration::from_millis(10 * tries as u64) }
    }
}

impl Search<'_> {
    /// Inputs come only from a built-in oracle's own steps, from the generator, or from edits that
    /// the validator passes. With none of these, nothing says that a smaller input is legal.
    pub fn shrink(self, miss: Miss) -> Miss {
        let tools = &self.oracle.problem.tools;
        if tools.oracle.is_none() {
            return miss;
        }
        let mut shrinking =
            Shrinking { search: self, left: self.budget, tried: HashSet::new(), best: miss };
        shrinking.is_new(&shrinking.best.input.clone());
        self.workers.one(|| {
            if tools.generator.is_some() {
                shrinking.by_generator();
            }
            match self.oracle.builtin {
                Some(builtin) => shrinking.by_structure(builtin),
                None if tools.validators.is_empty() => {}
                None => shrinking.by_edits(),
            }
        });
        shrinking.best
    }
}

struct Shrinking<'a> {
    search: Search<'a>,
    left: Budget,
    tried: HashSet<Fingerprint>,
    best: Miss,
}

impl Shrinking<'_> {
    fn spent(&self) -> bool {
        self.left.tries == 0 || self.left.cpu.is_zero()
    }

    fn is_new(&mut self, input: &[u8]) -> bool {
        self.tried.insert(Fingerprinter::new("try").field(input).finish())
    }

    /// Takes the input as the best if it is legal and fails alike. One that the oracle cannot
    /// answer is passed over: it is no case, so nothing rests on it.
    fn improves(&mut self, input: Vec<u8>) -> bool {
        if self.spent() || !self.is_new(&input) {
            return false;
        }
        self.left.tries -= 1;
        let Search { probe, oracle, .. } = self.search;
        if oracle.validate(&input, &Setting::default(), Keep::IfSlow).is_err() {
            return false;
        }
        let Ok((miss, cpu)) = probe.try_input(input) else {
            self.left.cpu /= 2;
            return false;
        };
        // A sleeper times out without using the CPU.
        let timed_out = miss.as_ref().is_some_and(|miss| miss.verdict == Verdict::Timeout);
        self.left.cpu =
            self.left.cpu.saturating_sub(if timed_out { oracle.problem.limits.time } else { cpu });
        miss.filter(|miss| miss.verdict == self.best.verdict).map(|miss| self.best = miss).is_some()
    }

    fn by_structure(&mut self, builtin: &dyn Builtin) {
        while !self.spent() {
            let steps = builtin.simpler(&String::from_utf8_lossy(&self.best.input));
            if !steps.into_iter().any(|input| self.improves(input.into_bytes())) {
                return;
            }
        }
    }

    /// Tries small sizes with many seeds. Where edits can follow, they get most of the budget.
    fn by_generator(&mut self) {
        const SIZES: [u32; 12] = [1, 2, 3, 4, 6, 8, 12, 18, 27, 40, 60, 90];
        let oracle = self.search.oracle;
        let share = if oracle.problem.tools.validators.is_empty() { 1 } else { 8 };
        let seeds = self.left.tries / share / SIZES.len() as u32;
        for size in SIZES {
            let mut any_smaller = false;
            for seed in (0..seeds).map(|seed| u64::from(size) * 1000 + u64::from(seed)) {
                let Ok(input) = oracle.generate(seed, size, Keep::IfSlow) else { return };
                if input.len() < self.best.input.len() {
                    any_smaller = true;
                    self.improves(input);
                }
                if self.spent() {
                    return;
                }
            }
            if !any_smaller {
                return;
            }
        }
    }

    /// Sweeps through the edits, staying in place after each that works, until a sweep finds none.
    fn by_edits(&mut self) {
        let mut progress = true;
        while progress && !self.spent() {
            progress = false;
            for pass in self.search.passes {
                progress |= self.sweep(*pass);
            }
        }
    }

    fn sweep(&mut self, pass: Pass) -> bool {
        let (mut from, mut progress) = (0, false);
        while let Ok(text) = String::from_utf8(self.best.input.clone()) {
            let edits = pass(&text);
            let worked = edits.iter().skip(from).position(|edit| {
                !self.spent() && {
                    let edited = edit.apply(&text);
                    (edited.len(), &edited) < (text.len(), &text)
                        && self.improves(edited.into_bytes())
                }
            });
            let Some(offset) = worked else { break };
            // After a bold cut the list is another one, whose bold cuts come first again.
            from = if self.best.input.len() * 4 < text.len() * 3 { 0 } else { from + offset };
            progress = true;
        }
        progress
    }
}
