//! Fuzzes functions with no generator, on arguments that are grown from the task's own calls.

mod arena;
pub(super) mod data;

pub use self::arena::Calls;
use super::process::Solution;
use super::wire::Datum;
use super::{Callable, FunctionTask, LANGUAGE, Tests, drivers, in_sentences, reference};
use crate::base::marshal::Encoder;
use crate::base::{Fault, Judgement, Verdict};
use crate::search::values::{Arguments, Grown, Seeds, Value};
use crate::search::{Arena, Budget, Campaign, Consulted, Fuzzed, Hunt};
use crate::suite::function::{Published, Rule};
use crate::suite::usual_rule;
use crate::task::Bench;

pub struct Exploration<'a> {
    pub bench: &'a Bench,
    pub reference: Solution<'a>,
    pub rule: Rule,
    /// Python that opens the reference's body, and raises on an illegal input. It may be empty.
    pub contract: &'a str,
    /// The task's own calls.
    pub examples: Vec<Vec<u8>>,
}

impl FunctionTask {
    pub(super) fn exploration(&self) -> Result<Exploration<'_>, Fault> {
        let (bench, function) = (&*self.bench, &*self.function);
        let source = reference(bench, function).ok_or_else(|| {
            let fault = fault!("the problem `{}` has no reference function", bench.problem.id);
            fault.remedy("give it an `oracle`, or its row a solution")
        })?;
        let (script, table) = match self.tests()? {
            Tests::Script(script) => (Some(script), None),
            Tests::Table(table, original) => (original.as_ref(), Some(table)),
        };
        let examples = bench.workers.one(|| {
            script.and_then(|script| script.own_failure(&bench.runner)).map_or(Ok(()), Err)?;
            match table {
                Some(table) => table.calls(&bench.runner),
                // Tests that cannot be run show no call, and there may be type hints.
                None => Ok(script.map(|script| script.calls(&bench.runner)).unwrap_or_default()),
            }
        })?;
        let (rule, contract) = match &function.published {
            Some(Published::Inputs(inputs)) => (inputs.rule, &inputs.contract[..]),
            Some(_) => (usual_rule(&bench.problem.id, &function.entry_point, 0.0), ""),
            None => (Rule::Within(function.tolerance), ""),
        };
        let build = || Solution::new(&bench.runner, source, &function.entry_point);
        let reference = (bench.workers.one(build)).map_err(|stopped| {
            fault!("the reference is broken: {}", stopped.0.findings.join(" "))
        })?;
        Ok(Exploration { bench, reference, rule, contract, examples })
    }

    pub(super) fn explore(
        &self,
        callables: &[&Callable<'_>],
        campaign: Campaign,
        budget: Budget,
    ) -> Result<Vec<Fuzzed>, Fault> {
        let exploration = self.exploration()?;
        let solutions: Vec<_> = callables.iter().map(|callable| &callable.solution).collect();
        let mut all = exploration.hunt(&solutions, campaign, budget)?;
        if matches!(self.tests()?, Tests::Script(_)) {
            exploration.excuse(&solutions, &mut all, |entrant| {
                callables[entrant].run_cases(None).is_ok_and(|it| it.0.verdict == Verdict::Pass)
            })?;
        }
        Ok(all)
    }
}

impl Exploration<'_> {
    pub fn hunt(
        &self,
        entrants: &[&Solution<'_>],
        campaign: Campaign,
        budget: Budget,
    ) -> Result<Vec<Fuzzed>, Fault> {
        let (arena, mut grown) = self.open(entrants, campaign.seed)?;
        let workers = &*self.bench.workers;
        let hunt = Hunt { arena: &arena, supply: &mut grown, workers, campaign, budget };
        let mut all = hunt.run(entrants.len())?;
        // Code that does not load fails on every input, and none of them is a counterexample.
        for (entrant, fuzzed) in all.iter_mut().enumerate().filter(|(_, it)| it.input.is_some()) {
            if let Err(stopped) = workers.one(|| arena.load(entrant)) {
                *fuzzed = Fuzzed::from(in_sentences(Err(stopped)));
            }
        }
        Ok(all)
    }

    /// Tests may take several values as right, by a rule that only they know.
    pub(super) fn excuse(
        &self,
        entrants: &[&Solution<'_>],
        all: &mut [Fuzzed],
        passes_tests: impl Fn(usize) -> bool,
    ) -> Result<(), Fault> {
        for (entrant, fuzzed) in all.iter_mut().enumerate() {
            if fuzzed.input.is_some()
                && self.bench.workers.one(|| self.differs_on_examples(entrants[entrant]))?
                && passes_tests(entrant)
            {
                *fuzzed = Fuzzed::from(Judgement::error(
                    "The task's tests pass it on values that are not the reference's, so the \
                     reference cannot tell whether it is right on other inputs.",
                ));
            }
        }
        Ok(())
    }

    pub fn open<'e>(
        &'e self,
        entrants: &'e [&'e Solution<'e>],
        seed: u64,
    ) -> Result<(Calls<'e>, Grown), Fault> {
        let examples = self.arguments();
        let mut hinted = self.bench.workers.one(|| self.hinted(examples.first()))?;
        let known = if examples.is_empty() { &hinted } else { &examples };
        if known.is_empty() {
            let cause = "it has no call on plain data, and no type hints, to grow inputs from";
            return Err(self.bench.problem.fault(cause).remedy("give it a case, or a `generator`"));
        }
        let arena = self.bench.workers.one(|| Calls::new(self, entrants, known))?;
        // A contract is a hint as well, and will refuse a float where it wants none.
        if arena.knows_legal() && self.contract.contains("float") {
            hinted.extend(
                examples.iter().map(|example| example.iter().map(Value::in_floats).collect()),
            );
        }
        let solutions = [&self.reference].into_iter().chain(entrants.iter().copied());
        let code: Vec<&str> = solutions.map(|solution| &solution.source.text[..]).collect();
        let is_guarded = arena.knows_legal();
        Ok((arena, Grown::new(Seeds { examples, hinted, code: &code, is_guarded }, seed)))
    }

    fn differs_on_examples(&self, solution: &Solution<'_>) -> Result<bool, Fault> {
        let (examples, entrants) = (self.arguments(), [solution]);
        let arena = Calls::new(self, &entrants, &examples)?;
        let consulted = arena.consult(&examples)?;
        let cases =
            examples.iter().zip(&consulted).filter_map(|(input, consulted)| match consulted {
                Consulted::Right(right) => Some((input, right)),
                _ => None,
            });
        let screened = arena.screen(0, &cases.collect::<Vec<_>>())?;
        Ok(screened.iter().any(|it| it.suspect == Some(Verdict::Wrong)))
    }

    pub fn arguments(&self) -> Vec<Arguments> {
        let name = self.reference.entry_point;
        self.examples.iter().filter_map(|call| data::arguments(call, name)).collect()
    }

    /// A parameter with no hint takes its value from `example`.
    fn hinted(&self, example: Option<&Arguments>) -> Result<Vec<Arguments>, Fault> {
        let Solution { source, entry_point, .. } = &self.reference;
        if source.language != LANGUAGE {
            return Ok(Vec::new());
        }
        let mut request = Encoder::default();
        request.list(3).text("hinted").text(&source.text).text(entry_point);
        let reply = drivers::ask(&self.bench.runner, &request)
            .map_err(|why| fault!("the reference is broken: {why}"))?;
        let row = |row: &Datum<'_>| {
            let value = |(at, hint)| data::value(hint).or_else(|| example?.get(at).cloned());
            let given = example.map_or(usize::MAX, Vec::len);
            row.items().iter().take(given).enumerate().map(value).collect()
        };
        Ok(Datum::read(&reply).items().iter().filter_map(row).collect())
    }
}
