//! Fuzzes a benchmark's function in a language with braces. The calls in its tests are the examples,
//! and the answer and the row's solution are each built once, to take arguments as data.

use super::{AssertedTask, equality, in_sentences};
use crate::base::marshal::Encoder;
use crate::base::{Fault, Tolerance, Verdict};
use crate::run::program::Source;
use crate::search::{Budget, Campaign, Fuzzed};
use crate::suite::assertions::{Check, Equality, Literal};
use crate::suite::function::Rule;
use crate::task::code::Offered;
use crate::task::function::explore::Exploration;
use crate::task::function::harness::{Calling, marshalled};
use crate::task::function::process::Solution;
use crate::task::function::wire::Datum;
use crate::task::{Entrant, Stopped};

/// Many of these functions work in single precision, where the order of a sum shows this much.
const CLOSE: f64 = 1e-4;

impl AssertedTask {
    pub(super) fn explore(
        &self,
        entrants: &[Entrant<'_>],
        campaign: Campaign,
        budget: Budget,
    ) -> Result<Vec<Fuzzed>, Fault> {
        let exploration = self.exploration()?;
        let ready = |offered: &Offered| {
            self.takes(&offered.source)?;
            let is_completion = offered.continues_prompt;
            match self.solution(&offered.source, is_completion, false) {
                Ok(solution) => Ok((solution, is_completion)),
                // Its types may be beyond the driver, which is not its fault.
                Err(Stopped(stopped)) if stopped.verdict == Verdict::CompileError => {
                    self.build(&offered.source, is_completion)?;
                    Err(Fault::new("its parameters cannot be given values as data").into())
                }
                Err(stopped) => Err(stopped),
            }
        };
        let search = |ready: &[&(Solution<'_>, bool)]| {
            let solutions: Vec<_> = ready.iter().map(|(solution, _)| solution).collect();
            let mut all = exploration.hunt(&solutions, campaign, budget)?;
            // The tests may convert an argument, or take another value as right.
            exploration.excuse(&solutions, &mut all, |entrant| {
                let (solution, is_completion) = ready[entrant];
                in_sentences(self.run(&solution.source, *is_completion, None)).verdict
                    == Verdict::Pass
            })?;
            Ok(all)
        };
        self.bench.fuzz_each(entrants, |candidate| self.offered(candidate), ready, search)
    }

    fn exploration(&self) -> Result<Exploration<'_>, Fault> {
        let (bench, tests) = (&*self.bench, &*self.tests);
        let refusal =
            |why: &str| fault!("the problem `{}` cannot be fuzzed: {why}", bench.problem.id);
        let body = tests.canonical.as_ref().ok_or_else(|| refusal("its row has no solution"))?;
        let call = |values: &Vec<Literal>| {
            let mut call = Encoder::default();
            call.head(b'(', 4).text(&self.function.entry_point);
            call.0.extend(marshalled(&Literal::List(values.clone())));
            call.0.extend(b"{0T");
            call.0
        };
        let examples: Vec<_> =
            tests.checks.iter().filter_map(|check| check.values.as_ref().map(call)).collect();
        if examples.is_empty() {
            return Err(refusal("its tests are more than calls on literals"));
        }
        let reference = bench.workers.one(|| self.solution(&self.completed(body), true, true));
        let reference = reference.map_err(|Stopped(stopped)| match stopped.verdict {
            Verdict::Error => Fault::new(stopped.findings.join(" ")),
            _ => refusal("its own solution does not build to take its arguments as data"),
        })?;
        if !bench.workers.one(|| self.is_borne_out(&reference))? {
            return Err(refusal("its own solution fails its tests"));
        }
        let bound = tests.checks.iter().fold(CLOSE, |widest, check| match check.equality {
            Equality::Within(bound) => widest.max(bound),
            _ => widest,
        });
        let rule = Rule::Within(Tolerance { absolute: Some(bound), relative: Some(CLOSE) });
        Ok(Exploration { bench, reference, rule, contract: "", examples })
    }

    /// Whether every value that the reference gives for a test's call is the one that is expected.
    fn is_borne_out(&self, reference: &Solution<'_>) -> Result<bool, Fault> {
        let Some(harness) = &reference.built else { return Ok(true) };
        let given = |check: &Check| Some(marshalled(&Literal::List(check.values.clone()?)));
        let given: Vec<_> =
            self.tests.checks.iter().filter_map(|it| Some((it, given(it)?))).collect();
        let arguments: Vec<_> = given.iter().map(|(_, bytes)| Datum::read(bytes)).collect();
        let calls: Vec<_> = arguments.iter().map(|arguments| (0, arguments)).collect();
        let outcomes = harness.call(&self.bench.runner, &calls, self.bench.problem.limits)?;
        harness.take_spent();
        let mut outcomes = outcomes.into_iter().zip(given);
        Ok(outcomes
            .all(|(got, (check, _))| got.ok().is_none_or(|it| equality::meets(check, &it.value))))
    }

    fn solution(
        &self,
        source: &Source,
        is_completion: bool,
        is_reference: bool,
    ) -> Result<Solution<'_>, Stopped> {
        let built = self.harness(source, is_completion, Calling::Grown { is_reference })?;
        let entry_point = &self.function.entry_point;
        Ok(Solution { prompt: "", source: source.clone(), entry_point, built: Some(built) })
    }
}
