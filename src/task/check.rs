//! Tests a problem itself: published benchmarks hold wrong answers, and oracles that waver.

use super::{Bench, Plan, Tasks};
use crate::base::Fault;
use crate::base::text::clip;
use crate::oracle::Keep;
use crate::search::Campaign;
use crate::suite::{Case, Setting};

/// How many inputs a generator is tried on.
const GENERATED: u64 = 20;

impl Tasks {
    /// Everything that is wrong with the problem's cases, oracle and tools.
    pub fn check(&self) -> Vec<Fault> {
        let Bench { problem, workers, .. } = &*self.bench;
        if Plan::all(problem).next().is_none() {
            let remedy = "add some under `cases:`, or NAME.in files";
            return vec![problem.fault("it has no case").remedy(remedy)];
        }
        let mut faults: Vec<Fault> =
            Plan::all(problem).flat_map(|plan| self.get(plan).check()).collect();
        if problem.tools.generator.is_some() {
            let campaign = Campaign { seed: 0, count: GENERATED, time: None };
            let generated = workers.each(GENERATED as usize, |index| {
                let fault = self.bench.check_generator(campaign.arguments(index as u64)).err();
                let go_on = fault.is_none();
                (fault, go_on)
            });
            faults.extend(generated.into_iter().flatten().next());
        }
        faults
    }
}

impl Bench {
    pub(super) fn check_input(&self, case: &Case) -> Result<(), Fault> {
        self.legal(&self.oracle.input(case)?, &case.setting).map_err(|why| case.fault(why))
    }

    fn legal(&self, input: &[u8], setting: &Setting) -> Result<(), Fault> {
        if let Some(builtin) = self.oracle.builtin {
            builtin.validate(&String::from_utf8_lossy(input)).map_err(|why| {
                Fault::new(format!("the input is outside what the problem settles: {why}"))
            })?;
        }
        self.oracle.validate(input, setting, Keep::Always)
    }

    /// Asks any oracle again, past the cache. Several times, since it may be tossing a coin.
    pub(super) fn steady(&self, input: &[u8], first: &[u8]) -> Result<(), Fault> {
        let repeats = if self.oracle.builtin.is_some() { 1 } else { 4 };
        for _ in (0..repeats).filter(|_| self.problem.tools.oracle.is_some()) {
            let again = self.answer(input, Keep::Never)?;
            if again.trim_ascii() != first.trim_ascii() {
                let show = |bytes: &[u8]| clip(String::from_utf8_lossy(bytes).trim(), 60);
                return Err(Fault::new(format!(
                    "the oracle is not deterministic: it answered {:?} and then {:?}",
                    show(first),
                    show(&again)
                )));
            }
        }
        Ok(())
    }

    fn check_generator(&self, (seed, size): (u64, u32)) -> Result<(), Fault> {
        let generate =
            || self.oracle.generate(seed, size, Keep::Never).map_err(|why| self.problem.fault(why));
        let fault = |why| self.problem.fault(format!("with seed {seed} and size {size}, {why}"));
        let input = generate()?;
        if generate()? != input {
            return Err(fault(Fault::new("the generator is not deterministic"))
                .remedy("take all its randomness from SEED"));
        }
        self.legal(&input, &Setting::default()).map_err(fault)?;
        if self.problem.tools.oracle.is_some() {
            let first = self.answer(&input, Keep::Never).map_err(fault)?;
            self.steady(&input, &first).map_err(fault)?;
        }
        Ok(())
    }
}
