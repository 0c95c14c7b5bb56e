//! Fuzzes programs with no generator, on inputs in the shape of the problem's cases.

use std::time::Duration;

use super::{Built, ProgramTask};
use crate::base::{Fault, Verdict};
use crate::oracle::{Keep, Resolved};
use crate::run::program::{Source, abnormal};
use crate::run::sandbox::{Limits, Run};
use crate::search::{Arena, Clues, Consulted, Miss, Right, Screened, Shape};
use crate::suite::Setting;

/// Of a package's or a row's solutions, how many must agree, and how many are tried for that.
const SOLUTIONS: (usize, usize) = (3, 8);
/// How many cases a solution must pass to be trusted.
const PROOF: usize = 12;
/// How long the reference may take, unless its cases take longer. Slower inputs are dropped.
const REFERENCE_TIME: Duration = Duration::from_millis(500);
/// For a quick look at an entrant, beside its share by `FAR_SLOWER`.
const QUICK: Duration = Duration::from_millis(200);
/// To be out of time, an entrant must pass the limit and be this many times slower than the reference.
const FAR_SLOWER: u32 = 20;

/// The reference and the entrants of one problem.
pub struct Runs<'a> {
    task: &'a ProgramTask,
    /// They stand in for an oracle where the problem has none. The first answers every input.
    solutions: Vec<Built<'a>>,
    entrants: &'a [&'a Built<'a>],
    /// That of a case, without its files. Those named in `copies` held its input.
    setting: Setting,
    copies: Vec<String>,
    allowance: Duration,
    limit: Duration,
}

impl ProgramTask {
    /// `code` is that of the entrants.
    pub(super) fn explore<'a>(
        &'a self,
        entrants: &'a [&'a Built<'a>],
        code: &[&str],
        seed: u64,
    ) -> Result<(Runs<'a>, Shape), Fault> {
        let (bench, problem) = (&*self.bench, &*self.bench.problem);
        let refusal = |why: &str, remedy: &str| {
            fault!("the problem `{}` cannot be fuzzed: {why}", problem.id).remedy(remedy)
        };
        let has_many_answers = problem.carried.as_ref().is_some_and(|row| row.has_many_answers);
        if has_many_answers && problem.tools.checkers.is_empty() {
            return Err(refusal("it has many right answers", "make it a problem with a `checker`"));
        }
        let own = self.solutions();
        if problem.tools.oracle.is_none() && own.is_empty() {
            return Err(refusal("it has no reference", "give it an `oracle`, or a right solution"));
        }
        let cases = bench.oracle.resolve_all(0..problem.cases.len(), &bench.workers)?;
        bench.oracle.refuse_silence()?;
        // Arguments and other files are input that we cannot grow.
        let mut cases: Vec<(&Resolved, &Setting)> = (cases.into_iter().zip(&problem.cases))
            .map(|(resolved, case)| (resolved, &case.setting))
            .filter(|(case, it)| {
                it.program_args.is_empty() && it.files.iter().all(|file| file.1 == case.input)
            })
            .collect();
        // The last is of a package's widest group. A comparison of its own is for that case alone.
        let mut setting = cases.last().map(|(_, it)| (*it).clone()).unwrap_or_default();
        setting.compare = setting.compare.filter(|_| problem.package().is_some());
        let copies = setting.files.drain(..).map(|(name, _)| name).collect();
        cases.sort_by_key(|(case, _)| case.input.len());

        let references = problem.tools.oracle_program().map(|tool| &tool.source).into_iter();
        let references = references.chain(own.iter().take(1)).map(|source| source.text.as_str());
        let clues = Clues {
            examples: cases.iter().map(|(case, _)| &case.input[..]).collect(),
            statement: problem.statement.as_deref().unwrap_or_default(),
            code: references.chain(code.iter().copied()).collect(),
            is_guarded: !problem.tools.validators.is_empty(),
        };
        let shape = Shape::learn(&clues, seed)
            .map_err(|why| refusal(why, "give it more cases, or a `generator`"))?;

        cases.truncate(PROOF);
        let limit = self.time_limit()?;
        let passes = |built: &Built<'_>| {
            let passes = |(case, setting): &(&Resolved, &Setting)| {
                built.try_case_within(case, setting, limit).is_ok_and(|(miss, _)| miss.is_none())
            };
            bench.workers.one(|| cases.iter().all(passes))
        };
        let built = own.iter().filter_map(|source| self.ready(source).ok());
        let solutions: Vec<_> = built.filter(passes).take(SOLUTIONS.0).collect();
        if problem.tools.oracle.is_none() && solutions.is_empty() {
            return Err(refusal("none of its own solutions passes", "see `refgrade check`"));
        }
        let allowance = problem.tools.oracle_program().map_or(limit, |tool| tool.limits.time);
        let mut runs = Runs { task: self, solutions, entrants, setting, copies, allowance, limit };
        let usual = cases.first().map(|(case, _)| bench.workers.one(|| runs.ask(0, &case.input)));
        let usual = usual.transpose()?.map_or(Duration::ZERO, |run| run.cpu);
        runs.allowance = allowance.min(REFERENCE_TIME.max(5 * usual));
        Ok((runs, shape))
    }

    /// Those that a package or a row gives as right.
    fn solutions(&self) -> Vec<Source> {
        let problem = &*self.bench.problem;
        let submissions = problem.package().into_iter().flat_map(|package| &package.submissions);
        let accepted = submissions
            .filter(|it| it.id.as_ref().is_some_and(|id| id.starts_with("accepted/")))
            .filter_map(|it| Some(self.offered(it).ok()?.source));
        let carried = problem.carried.iter().flat_map(|row| row.solutions.iter().cloned());
        accepted.chain(carried).take(SOLUTIONS.1).collect()
    }
}

impl Runs<'_> {
    fn setting(&self, input: &[u8]) -> Setting {
        let files = self.copies.iter().map(|name| (name.clone(), input.to_vec())).collect();
        Setting { files, ..self.setting.clone() }
    }

    /// Runs the oracle, or else the solution of this number.
    fn ask(&self, number: usize, input: &[u8]) -> Result<Run, Fault> {
        // Only the first is asked so often that it must be quick.
        let time = if number == 0 { self.allowance } else { self.limit };
        match self.solutions.get(number) {
            Some(solution) => solution.run_within(input, &self.setting(input), time),
            None => self.task.bench.oracle.attempt(input, time),
        }
    }

    fn attempt(
        &self,
        entrant: usize,
        (input, right): (&String, &Right),
        time: Duration,
    ) -> Result<(Option<Miss>, Duration), Fault> {
        let case = Resolved { input: input.clone().into(), expected: right.expected.clone() };
        self.entrants[entrant].try_case_within(&case, &self.setting(&case.input), time)
    }

    fn consult_one(&self, input: &[u8]) -> Result<Consulted, Fault> {
        if self.task.bench.oracle.validate(input, &self.setting, Keep::Never).is_err() {
            return Ok(Consulted::Refused);
        }
        let run = self.ask(0, input)?;
        Ok(match self.failure(&run) {
            Some(Verdict::Timeout | Verdict::Memory) => Consulted::Heavy,
            // Silence is how a reference runs off its end on an input that it was not made for.
            None if self.knows_legal() || !run.stdout.trim_ascii().is_empty() => {
                Consulted::Right(Right { expected: run.stdout, cpu: run.cpu, signs: Vec::new() })
            }
            _ => Consulted::Refused,
        })
    }

    fn failure(&self, run: &Run) -> Option<Verdict> {
        let limits = Limits { time: self.allowance.max(self.limit), ..Limits::default() };
        abnormal(run, limits).map(|(verdict, _)| verdict)
    }
}

impl Arena<String> for Runs<'_> {
    fn batch(&self) -> usize {
        8
    }

    fn consult(&self, inputs: &[String]) -> Result<Vec<Consulted>, Fault> {
        let each = |index: usize| (self.consult_one(inputs[index].as_bytes()), true);
        self.task.bench.workers.each(inputs.len(), each).into_iter().collect()
    }

    fn screen(&self, entrant: usize, cases: &[(&String, &Right)]) -> Result<Vec<Screened>, Fault> {
        let screened =
            self.task.bench.workers.each(cases.len(), |index| {
                let time = self.limit.min(QUICK + FAR_SLOWER * cases[index].1.cpu);
                let screened = self.attempt(entrant, cases[index], time).map(|(miss, cpu)| {
                    Screened { suspect: miss.map(|miss| miss.verdict), signs: Vec::new(), cpu }
                });
                let go_on = screened.as_ref().is_ok_and(|it| it.suspect.is_none());
                (screened, go_on)
            });
        screened.into_iter().collect()
    }

    /// Where right solutions differ, the input is illegal or has several answers.
    fn confirm(
        &self,
        entrant: usize,
        input: &String,
        right: &Right,
    ) -> Result<Option<Miss>, Fault> {
        let case = Resolved { input: input.clone().into(), expected: right.expected.clone() };
        for number in 0..self.solutions.len().max(1) {
            let run = self.ask(number, &case.input)?;
            let objection = || self.task.bench.oracle.objection(&case, &self.setting, &run.stdout);
            // A checker may fail on an input that it was not made for, too.
            if self.failure(&run).is_some() || !objection().is_ok_and(|it| it.is_none()) {
                return Ok(None);
            }
        }
        Ok(self.attempt(entrant, (input, right), self.limit.max(FAR_SLOWER * right.cpu))?.0)
    }

    fn knows_legal(&self) -> bool {
        !self.task.bench.problem.tools.validators.is_empty()
    }
}
