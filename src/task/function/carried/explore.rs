//! Fuzzes answers against the row's own solution, on arguments that are grown from its tests.

use super::{CarriedTask, Stated, Tests};
use crate::base::{Fault, Verdict};
use crate::run::program::Source;
use crate::search::{Budget, Campaign, Fuzzed};
use crate::task::Entrant;
use crate::task::code::Offered;
use crate::task::function::explore::{Exploration, data};

/// How many of a row's solutions are tried as the reference.
const SOLUTIONS: usize = 8;

impl CarriedTask {
    pub(super) fn explore(
        &self,
        entrants: &[Entrant<'_>],
        campaign: Campaign,
        budget: Budget,
    ) -> Result<Vec<Fuzzed>, Fault> {
        let bench = &*self.bench;
        let (assumed, tests) = bench.workers.one(|| self.ready())?;
        let tests = self.growable(tests)?;
        let passes = |(prompt, source): &(String, Source)| {
            let (solution, all) = (self.solution(prompt, source), 0..tests.calls.len());
            self.run_stated(&tests, &solution, all).is_ok_and(|it| it.0.verdict == Verdict::Pass)
        };
        let own = self.carried.solutions.iter().take(SOLUTIONS);
        let reference = own.filter_map(|it| self.completed(assumed, it).ok()).find(passes);
        let (prompt, source) =
            reference.ok_or_else(|| self.refusal("its row has no solution that passes"))?;
        let exploration = Exploration {
            bench,
            reference: self.solution(&prompt, &source),
            rule: self.rule(),
            contract: "",
            examples: tests.calls.clone(),
        };
        let search = |answers: &[&(String, Source)]| {
            let solutions: Vec<_> = answers.iter().map(|it| self.solution(&it.0, &it.1)).collect();
            let solutions: Vec<_> = solutions.iter().collect();
            let mut all = exploration.hunt(&solutions, campaign, budget)?;
            exploration.excuse(&solutions, &mut all, |entrant| passes(answers[entrant]))?;
            Ok(all)
        };
        let ready = |offered: &Offered| self.completed(assumed, &offered.source);
        bench.fuzz_each(entrants, |candidate| self.offered(candidate), ready, search)
    }

    /// The tests with their keywords as plain arguments, where one value tells a right answer.
    fn growable(&self, tests: &Tests) -> Result<Stated, Fault> {
        let Tests::Stated(Stated { calls, right }) = tests else {
            return Err(self.refusal("its tests are more than calls on literals"));
        };
        if self.carried.has_many_answers || self.carried.any_order {
            return Err(self.refusal("it has many right answers"));
        } else if self.carried.in_place {
            return Err(self.refusal("its function works in place"));
        }
        let calls: Option<_> = calls.iter().map(|call| data::without_keywords(call)).collect();
        let calls = calls.ok_or_else(|| self.refusal("its arguments are not plain data"))?;
        Ok(Stated { calls, right: right.clone() })
    }

    fn refusal(&self, why: &str) -> Fault {
        fault!("the problem `{}` cannot be fuzzed: {why}", self.bench.problem.id)
            .remedy("make it a problem of your own, with an `oracle`")
    }
}
