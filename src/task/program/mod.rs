//! A whole program, which reads an input and prints the output.

mod carried;
mod explore;
mod miss;
mod official;
mod recorded;
mod timing;

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

pub use recorded::Recorded;

use self::official::Rulings;
use super::code::Offered;
use super::tally::{Tally, Wording, with_miss};
use super::{Bench, Entrant, Stopped, Task};
use crate::base::text::sentence;
use crate::base::{Candidate, Conditions, Fault, Fingerprint, Judgement, Verdict, lock};
use crate::oracle::{Keep, Resolved};
use crate::reply::code;
use crate::run::program::{Invocation, Program, Source, abnormal, lent};
use crate::run::sandbox::{Limits, Run};
use crate::search::{Budget, Campaign, FOR_TEXT, Fuzzed, Hunt, Miss, Probe};
use crate::suite::Setting;

pub struct ProgramTask {
    bench: Arc<Bench>,
    /// Where a contest package leaves it to be inferred.
    time_limit: OnceLock<Duration>,
}

/// A program that is built, under the limits that it runs with.
struct Built<'a> {
    bench: &'a Bench,
    program: Program,
    limits: Limits,
    /// Where to note what a benchmark's own grader makes of each run.
    rulings: Option<&'a Mutex<Rulings>>,
}

impl ProgramTask {
    pub fn new(bench: Arc<Bench>) -> Self {
        Self { bench, time_limit: OnceLock::new() }
    }

    fn offered(&self, candidate: &Candidate) -> Result<Offered, Stopped> {
        self.bench.offered(candidate, |reply| code::program(reply, self.bench.runner.languages()))
    }

    fn build(&self, mut source: Source) -> Result<Built<'_>, Stopped> {
        let bench = &*self.bench;
        if let Some(package) = bench.problem.package() {
            package.include_in(&mut source)?;
        }
        Ok(Built {
            bench,
            program: bench.build(&source)?,
            limits: bench.problem.limits,
            rulings: None,
        })
    }

    /// Built with all that its problem lets it assume.
    fn ready(&self, source: &Source) -> Result<Built<'_>, Stopped> {
        match &self.bench.problem.carried {
            Some(carried) => self.build_carried(carried, source, &self.assumed(carried, source)?.1),
            None => self.build(source.clone()),
        }
    }

    fn run_cases(&self, source: Source, only: Option<&str>) -> Result<Judgement, Stopped> {
        match &self.bench.problem.carried {
            Some(carried) => self.run_carried(carried, &source, only),
            None => self.run_built(self.build(source)?, only),
        }
    }

    fn run_built(&self, mut built: Built<'_>, only: Option<&str>) -> Result<Judgement, Stopped> {
        let Bench { problem, oracle, workers, .. } = &*self.bench;
        built.limits.time = self.time_limit()?;
        let scope = self.bench.scope(only, problem.cases.len(), |id| problem.case_index(id))?;
        let resolved = oracle.resolve_all(scope.clone(), workers)?;
        oracle.refuse_silence()?;
        let mut tally = Tally::new(scope.clone());
        tally.run(&self.bench, scope.clone(), 1, |batch| {
            let case = &problem.cases[batch.start];
            let tried = built.try_case(resolved[batch.start - scope.start], &case.setting);
            let (miss, _) = tried.map_err(|why| case.fault(why))?;
            Ok(vec![miss.map(|miss| ((self.rank(miss.verdict), miss.input.len()), miss))])
        })?;
        let (judgement, miss) =
            tally.finish(|index| problem.cases[index].id.clone(), Wording::Cases);
        Ok(with_miss((judgement, miss.map(|miss| self.bench.shrunk(&built, FOR_TEXT, miss)))))
    }

    /// Among failures of the lowest rank, the smallest input gives the verdict.
    fn rank(&self, verdict: Verdict) -> usize {
        match verdict {
            // `format` promises that all else is right.
            Verdict::Format => 3,
            // A contest package sorts its submissions by their gravest failure.
            _ if self.bench.problem.package().is_none() => 0,
            Verdict::Crash | Verdict::Memory => 0,
            Verdict::Timeout => 1,
            _ => 2,
        }
    }

    fn check_case(&self, index: usize) -> Result<(), Fault> {
        let Bench { problem, oracle, .. } = &*self.bench;
        let case = &problem.cases[index];
        self.bench.check_input(case)?;
        let resolved = oracle.resolve(index)?;
        self.bench.steady(&resolved.input, &resolved.expected).map_err(|why| case.fault(why))?;
        // A package's answer files may hold anything that helps its validator.
        if problem.package().is_none() {
            let objection = oracle.objection(resolved, &case.setting, &resolved.expected);
            if let Some((_, why)) = objection.map_err(|why| case.fault(why))? {
                return Err(case.fault(format!("the checker rejects the expected output: {why}")));
            }
        }
        Ok(())
    }
}

impl Task for ProgramTask {
    fn fingerprint(&self) -> Fingerprint {
        self.bench.code_fingerprint()
    }

    fn conditions(&self, candidate: &Candidate) -> Conditions {
        let Ok(offered) = self.offered(candidate) else { return Conditions::of_this_build() };
        let mut conditions = self.bench.conditions(Some(&offered.source.language));
        if self.timing().is_some() {
            let limit =
                self.time_limit().map_or("missing".to_owned(), |limit| format!("{limit:?}"));
            conditions.machine.insert(format!("time limit of {}", self.bench.problem.id), limit);
        }
        conditions
    }

    fn instruction(&self, language: &str) -> String {
        format!(
            "Write a complete {language} program that reads standard input and writes standard \
             output. Give it in one fenced code block."
        )
    }

    fn takes_code(&self) -> bool {
        true
    }

    fn judge(&self, candidate: &Candidate, only: Option<&str>) -> Result<Judgement, Stopped> {
        let offered = self.offered(candidate)?;
        Ok(offered.sign(&self.bench, self.run_cases(offered.source.clone(), only)))
    }

    fn check(&self) -> Vec<Fault> {
        let Bench { problem, oracle, workers, .. } = &*self.bench;
        let cases = workers.each(problem.cases.len(), |index| (self.check_case(index), true));
        let faults = cases.into_iter().chain([oracle.refuse_silence()]).filter_map(Result::err);
        let judge =
            |source: &Source| self.run_cases(source.clone(), None).unwrap_or_else(|it| *it.0);
        let solutions =
            problem.carried.iter().flat_map(|row| self.bench.check_solutions(row, judge));
        faults.chain(solutions).collect()
    }

    fn probe(&self, source: &Source) -> Option<Box<dyn Probe + '_>> {
        Some(Box::new(self.ready(source).ok()?))
    }

    fn fuzz(
        &self,
        entrants: &[Entrant<'_>],
        campaign: Campaign,
        budget: Budget,
    ) -> Result<Vec<Fuzzed>, Fault> {
        let bench = &*self.bench;
        let ready =
            |offered: &Offered| Ok((self.ready(&offered.source)?, offered.source.text.clone()));
        let search = |ready: &[&(Built<'_>, String)]| {
            let (built, code): (Vec<_>, Vec<_>) = ready.iter().map(|it| (&it.0, &it.1[..])).unzip();
            if bench.problem.tools.can_generate() {
                return Ok(bench.fuzz_generated(&built, FOR_TEXT, campaign, budget));
            }
            let (arena, mut shape) = self.explore(&built, &code, campaign.seed)?;
            let workers = &*bench.workers;
            Hunt { arena: &arena, supply: &mut shape, workers, campaign, budget }.run(built.len())
        };
        bench.fuzz_each(entrants, |candidate| self.offered(candidate), ready, search)
    }
}

impl Built<'_> {
    fn run(&self, stdin: &[u8], setting: &Setting) -> Result<Run, Fault> {
        self.run_within(stdin, setting, self.limits.time)
    }

    fn run_within(&self, stdin: &[u8], setting: &Setting, time: Duration) -> Result<Run, Fault> {
        let files = lent(&setting.files);
        let carried = self.bench.problem.carried.as_ref();
        let output_file = carried.and_then(|carried| carried.output_file.as_deref());
        let collect = output_file.as_slice();
        let call = Invocation { stdin, args: &setting.program_args, files: &files, collect };
        let mut run = self.bench.runner.run(&self.program, call, Limits { time, ..self.limits })?;
        if let Some((_, written)) = run.collected.pop() {
            run.stdout = written;
        }
        Ok(run)
    }

    fn try_case(
        &self,
        case: &Resolved,
        setting: &Setting,
    ) -> Result<(Option<Miss>, Duration), Fault> {
        self.try_case_within(case, setting, self.limits.time)
    }

    fn try_case_within(
        &self,
        case: &Resolved,
        setting: &Setting,
        time: Duration,
    ) -> Result<(Option<Miss>, Duration), Fault> {
        let run = self.run_within(&case.input, setting, time)?;
        let objection = match abnormal(&run, Limits { time, ..self.limits }) {
            Some((verdict, how)) => Some((verdict, sentence(format!("the program {how}")))),
            None => self.bench.oracle.objection(case, setting, &run.stdout)?,
        };
        if let Some((rulings, carried)) = self.rulings.zip(self.bench.problem.carried.as_ref()) {
            let ruling =
                Rulings::of(carried.custom.official, &case.expected, &run, objection.is_none());
            lock(rulings).add(&ruling);
        }
        Ok((objection.map(|objection| miss::of(case, &run.stdout, objection)), run.cpu))
    }
}

impl Probe for Built<'_> {
    fn try_input(&self, input: Vec<u8>) -> Result<(Option<Miss>, Duration), Fault> {
        let expected = self.bench.oracle.answer(&input, Keep::IfSlow)?;
        self.try_case(&Resolved { input, expected }, &Setting::default())
    }
}
