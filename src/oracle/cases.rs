//! A problem's cases, each with its input and its right output worked out on first use.

use std::ops::Range;

use super::{Keep, Oracle};
use crate::base::Fault;
use crate::run::Workers;
use crate::suite::{Case, Data};

/// An input with its right output.
pub struct Resolved {
    pub input: Vec<u8>,
    pub expected: Vec<u8>,
}

impl Oracle {
    pub fn input(&self, case: &Case) -> Result<Vec<u8>, Fault> {
        match case.input {
            Data::Generated { seed, size } => {
                self.generate(seed, size, Keep::Always).map_err(|why| case.fault(why))
            }
            _ => Ok(case.input.stored()?.unwrap_or_default().into_owned()),
        }
    }

    /// The input, once the problem's own validator has passed it: no model is blamed for an
    /// illegal one. A contest package's data is final, so only `check` validates it.
    pub fn legal_input(&self, case: &Case) -> Result<Vec<u8>, Fault> {
        let input = self.input(case)?;
        if self.problem.package().is_none() {
            self.validate(&input, &case.setting, Keep::Always).map_err(|why| case.fault(why))?;
        }
        Ok(input)
    }

    pub fn resolve(&self, index: usize) -> Result<&Resolved, Fault> {
        let resolved = self.resolved[index].get_or_init(|| {
            let resolved = self.work_out(&self.problem.cases[index])?;
            self.hold(resolved.input.len() + resolved.expected.len());
            Ok(resolved)
        });
        resolved.as_ref().map_err(Fault::clone)
    }

    /// One fault spoils them all: a pass on the rest would be a guess.
    pub fn resolve_all(
        &self,
        cases: Range<usize>,
        workers: &Workers,
    ) -> Result<Vec<&Resolved>, Fault> {
        let slots = &self.resolved[cases.clone()];
        let fault = || slots.iter().find_map(|slot| slot.get()?.as_ref().err());
        if slots.iter().any(|slot| slot.get().is_none()) && fault().is_none() {
            workers.each(cases.len(), |offset| ((), self.resolve(cases.start + offset).is_ok()));
        }
        fault().map_or_else(|| cases.map(|index| self.resolve(index)).collect(), |f| Err(f.clone()))
    }

    fn work_out(&self, case: &Case) -> Result<Resolved, Fault> {
        let input = self.legal_input(case)?;
        let stored = case.stored_expected()?;
        if self.problem.tools.oracle.is_none() {
            let expected =
                stored.ok_or_else(|| case.fault("it has no `expected` and no oracle"))?;
            return Ok(Resolved { input, expected: expected.into_owned() });
        }
        let expected = self.answer(&input, Keep::Always).map_err(|why| case.fault(why))?;
        let resolved = Resolved { input, expected };
        if let Some(stored) = stored {
            let objection = self.objection(&resolved, &case.setting, &stored);
            if let Some((_, how)) = objection.map_err(|why| case.fault(why))? {
                let cause = format!("its `expected` is not what the oracle answers. {how}");
                return Err(case.fault(cause.trim_end_matches('.')).remedy("correct one of them"));
            }
        }
        Ok(resolved)
    }

    /// An oracle that only defines a function prints nothing, and would pass every program that
    /// does the same. Speaks only of cases that have been resolved.
    pub fn refuse_silence(&self) -> Result<(), Fault> {
        let (tools, cases) = (&self.problem.tools, &self.problem.cases);
        let is_silent = cases.iter().zip(&self.resolved).all(|(case, slot)| {
            case.expected.is_none()
                && matches!(slot.get(), Some(Ok(it)) if it.expected.trim_ascii().is_empty())
        });
        match tools.oracle_program() {
            Some(tool) if is_silent && tools.checkers.is_empty() && !cases.is_empty() => {
                Err(tool.fault("prints nothing on any case").remedy(
                    "if it defines a function, name that in `function`; if no output is right, say so in an `expected`",
                ))
            }
            _ => Ok(()),
        }
    }
}
