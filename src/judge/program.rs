//! Judges code on a problem's input cases, and recorded outputs on one of them.

use std::sync::Mutex;

use super::subject::{function_code, no_answer};
use super::{Judge, Miss, Subject, compare};
use crate::base::text::{clip, count};
use crate::base::{CaseResult, Failure, Fault, Judgement, Verdict};
use crate::candidate::{Answer, Candidate};
use crate::program::Program;
use crate::reply::code;
use crate::search;
use crate::suite::{Case, Resolved};

/// Cases after this many timeouts are not run: an endless loop would cost the limit on each.
const MOST_TIMEOUTS: usize = 3;

impl<'a> Judge<'a> {
    pub(super) fn program(
        self,
        candidate: &Candidate,
        only: Option<&str>,
    ) -> Result<Judgement, Fault> {
        let (subject, reading) = match self.subject(candidate) {
            Ok(ready) => ready,
            Err(stopped) => return Ok(self.with_naming_hint(*stopped, candidate)),
        };
        let (mut judgement, miss) = match &subject {
            Subject::Program(program) => self.with_time_limit()?.run_cases(program, only)?,
            Subject::Function { task, text, continues_prompt } => {
                let code = function_code(text, *continues_prompt);
                let judge = || task.judge(self.runner, code, self.problem.limits, only);
                let mut judgement = self.workers.one(judge);
                let miss = self.take_function_miss(&mut judgement);
                (judgement, miss)
            }
        };
        if let Some(miss) = miss {
            let case = miss.failure.case.clone();
            // Each try at shrinking a timeout would take the whole limit.
            let shrinks = miss.verdict != Verdict::Timeout && self.is_plain(&case);
            let miss = if shrinks {
                self.workers.one(|| search::shrink(self, &subject, miss))
            } else {
                miss
            };
            judgement.failure = Some(Failure { case, ..miss.failure });
            judgement.findings.splice(0..0, miss.findings);
        }
        Ok(Judgement { reading, isolation: Some(self.runner.isolation()), ..judgement })
    }

    /// A reply with no program in it may have been meant for one of the questions.
    fn with_naming_hint(self, judgement: Judgement, candidate: &Candidate) -> Judgement {
        match self.problem.questions.first() {
            Some(question) if judgement.verdict == Verdict::NoAnswer && candidate.case.is_none() => {
                judgement.finding(format!(
                    "It names no case, so it was read for a program. To answer a question, give its \
                     id, as in `case: {}`.",
                    question.id
                ))
            }
            _ => judgement,
        }
    }

    /// Whether an input shrunk from this case is judged as the case is.
    fn is_plain(self, id: &str) -> bool {
        self.problem.cases.iter().any(|case| case.id == id && case.setting.compare.is_none())
    }

    /// The failure of a user's own function, with the arguments that it can be shrunk from.
    fn take_function_miss(self, judgement: &mut Judgement) -> Option<Miss> {
        let failed =
            &judgement.failure.as_ref().filter(|_| judgement.verdict != Verdict::Error)?.case;
        let case = self.problem.cases.iter().find(|case| case.id == *failed)?;
        let input = case.read_input(self.problem, self.runner).ok()?;
        let miss = Miss::of(judgement.clone(), input);
        judgement.findings.clear();
        miss
    }

    pub fn with_time_limit(mut self) -> Result<Self, Fault> {
        if let Some(package) = &self.problem.package
            && let Some(timing) = &package.timing
        {
            let cases = self.resolve_all(&self.problem.cases.iter().collect::<Vec<_>>())?;
            self.limits.time = timing.limit(self, package, &cases);
        }
        Ok(self)
    }

    /// Every case's input and right output. One fault spoils them all: a pass on the rest would
    /// be a guess.
    fn resolve_all(self, cases: &[&'a Case]) -> Result<Vec<&'a Resolved>, Fault> {
        let faulty = || cases.iter().any(|case| matches!(case.resolution(), Some(Err(_))));
        if cases.iter().any(|case| case.resolution().is_none()) && !faulty() {
            self.workers.each(cases.len(), |index| {
                let resolved = cases[index].resolve(self.problem, self.runner);
                ((), resolved.is_ok())
            });
        }
        match cases.iter().find_map(|case| case.resolution()?.as_ref().err()) {
            Some(fault) => Err(fault.clone()),
            None => cases.iter().map(|case| case.resolve(self.problem, self.runner)).collect(),
        }
    }

    fn run_cases(
        self,
        program: &Program,
        only: Option<&str>,
    ) -> Result<(Judgement, Option<Miss>), Fault> {
        let chosen = |case: &&Case| only.is_none_or(|id| case.id == id);
        let cases: Vec<&Case> = self.problem.cases.iter().filter(chosen).collect();
        if cases.is_empty() {
            return Err(self.problem.unknown_case(only.unwrap_or_default()));
        }
        let resolved = self.resolve_all(&cases)?;
        self.problem.refuse_silent_oracle()?;
        let timeouts = Mutex::new(0);
        let outcomes = self.workers.each(cases.len(), |index| {
            let outcome = self.run_case(program, resolved[index], &cases[index].setting);
            let go_on = match &outcome {
                Ok((Some(miss), _)) if miss.verdict == Verdict::Timeout => {
                    timeouts.lock().is_ok_and(|mut seen| {
                        *seen += 1;
                        *seen < MOST_TIMEOUTS
                    })
                }
                outcome => outcome.is_ok(),
            };
            (outcome, go_on)
        });

        // Cut by position, not by which case happened to end first, so that --jobs changes nothing.
        let (mut results, mut misses) = (Vec::new(), Vec::<Miss>::new());
        let mut timeouts = 0;
        for (case, outcome) in cases.iter().zip(outcomes) {
            let (miss, _) = outcome.map_err(|why| case.fault(why))?;
            let verdict = miss.as_ref().map_or(Verdict::Pass, |miss| miss.verdict);
            results.push(CaseResult { case: case.id.clone(), verdict });
            misses.extend(miss.map(|mut miss| {
                miss.failure.case.clone_from(&case.id);
                miss
            }));
            timeouts += usize::from(verdict == Verdict::Timeout);
            if timeouts == MOST_TIMEOUTS {
                break;
            }
        }
        let findings = tally(&results, cases.len());
        let score = (results.len() - misses.len()) as f64 / cases.len() as f64;
        let miss =
            misses.into_iter().min_by_key(|miss| (self.rank(miss.verdict), miss.input.len()));
        let verdict = miss.as_ref().map_or(Verdict::Pass, |miss| miss.verdict);
        Ok((Judgement { score, cases: results, findings, ..Judgement::new(verdict) }, miss))
    }

    /// Among failures of the lowest rank, the smallest input gives the verdict.
    fn rank(self, verdict: Verdict) -> u8 {
        match verdict {
            // `format` promises that all else is right.
            Verdict::Format => 3,
            // A contest package sorts its submissions by their gravest failure.
            _ if self.problem.package.is_none() => 0,
            Verdict::Crash | Verdict::Memory => 0,
            Verdict::Timeout => 1,
            _ => 2,
        }
    }

    pub(super) fn recorded_output(
        self,
        candidate: &Candidate,
        case: &Case,
    ) -> Result<Judgement, Fault> {
        if self.problem.function.is_some() {
            return Err(case.fault("a function problem takes code, not a recorded output"));
        }
        let reading = match &candidate.answer {
            Answer::Reply(reply) => match code::output(reply) {
                Ok(reading) => Some(reading),
                Err(nothing) => return Ok(no_answer(nothing)),
            },
            _ => None,
        };
        let mut got =
            reading.as_ref().map_or(candidate.answer.text(), |read| &read.span).to_owned();
        // A chat cannot show whether its last line ends.
        if reading.is_some() && !got.ends_with('\n') {
            got.push('\n');
        }
        let miss = self.workers.one(|| {
            let resolved = case.resolve(self.problem, self.runner)?;
            let ruling =
                compare::output(self.problem, self.runner, resolved, &case.setting, got.as_bytes());
            let ruling = ruling.map_err(|why| case.fault(why))?;
            Ok::<_, Fault>(
                ruling.map(|(verdict, finding)| {
                    Miss::new(verdict, resolved, got.as_bytes(), finding)
                }),
            )
        })?;
        let mut judgement =
            Judgement::new(miss.as_ref().map_or(Verdict::Pass, |miss| miss.verdict));
        judgement.cases.push(CaseResult { case: case.id.clone(), verdict: judgement.verdict });
        if let Some(miss) = miss {
            judgement.failure = Some(Failure { case: case.id.clone(), ..miss.failure });
            judgement.findings = miss.findings;
        }
        Ok(Judgement { reading, ..judgement })
    }
}

/// Sentences on which cases failed and how, and on those that were not run.
fn tally(results: &[CaseResult], total: usize) -> Vec<String> {
    const NAMED: usize = 3;
    let kinds = Verdict::ALL.into_iter().filter(|&verdict| verdict != Verdict::Pass);
    let kinds = kinds.filter_map(|verdict| {
        let ids: Vec<&str> =
            results.iter().filter(|r| r.verdict == verdict).map(|r| &r.case[..]).collect();
        let named: Vec<String> = ids.iter().take(NAMED).map(|id| clip(id, 40)).collect();
        let more = if ids.len() > NAMED {
            format!(" and {} more", ids.len() - NAMED)
        } else {
            String::new()
        };
        (!ids.is_empty()).then(|| format!("{verdict} on {}{more}", named.join(", ")))
    });
    let kinds: Vec<String> = kinds.collect();
    let failed = results.iter().filter(|result| result.verdict != Verdict::Pass).count();
    let mut findings = Vec::new();
    if failed > 0 && total > 1 {
        findings.push(format!("It fails {failed} of {total} cases: {}.", kinds.join("; ")));
    }
    if results.len() < total {
        let left = count(total - results.len(), "case");
        findings.push(format!("After {MOST_TIMEOUTS} timeouts it was not run on the last {left}."));
    }
    findings
}
