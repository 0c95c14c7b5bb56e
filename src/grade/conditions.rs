//! Gathers the conditions of a judgement, before it is made.

use super::Engine;
use crate::base::{Conditions, Fingerprinter};
use crate::candidate::{Answer, Candidate};
use crate::judge::Plan;
use crate::oracle::{Oracle, Tool};
use crate::reply::code;
use crate::suite::{Problem, Wanted};

impl Engine {
    /// Of all that judging this answer may run.
    pub(super) fn conditions(
        &self,
        problem: &Problem,
        plan: Plan<'_>,
        candidate: &Candidate,
    ) -> Conditions {
        let (language, uses_tools) = match plan {
            Plan::Program { .. } if problem.function.is_some() => (Some("python".into()), true),
            Plan::Program { .. } => {
                let language = self.language_of(&candidate.answer);
                let runs = language.is_some();
                (language, runs)
            }
            Plan::Output(_) => (None, true),
            Plan::Question(question) if question.wanted == Wanted::Model => {
                (self.language_of(&candidate.answer), false)
            }
            Plan::Question(question) => {
                let may_be_checked = !problem.checkers.is_empty() && !problem.takes_programs();
                (None, question.input.is_some() || may_be_checked)
            }
        };
        let tools: Vec<&Tool> = if uses_tools { tools(problem).collect() } else { Vec::new() };
        let languages = tools.iter().map(|tool| tool.source.language.as_str());
        let mut conditions = self.runner.conditions(languages.chain(language.as_deref()));

        let runs_cases = matches!(plan, Plan::Program { .. }) && language.is_some();
        if runs_cases || !tools.is_empty() {
            let shrink = runs_cases.then(|| format!("{:?}", self.shrink));
            let start = Fingerprinter::new("settings").optional(shrink);
            let all = tools.iter().fold(start, |all, tool| all.field(tool.fingerprint()));
            conditions.settings = Some(all.finish());
        }
        if runs_cases && problem.package.as_ref().is_some_and(|package| package.timing.is_some()) {
            let limit = self.judge_of(problem).with_time_limit().map(|judge| judge.limits.time);
            let limit = limit.map_or_else(|_| "missing".to_owned(), |limit| format!("{limit:?}"));
            conditions.machine.insert(format!("time limit of {}", problem.id), limit);
        }
        conditions
    }

    fn language_of(&self, answer: &Answer) -> Option<String> {
        match answer {
            Answer::Reply(reply) => {
                Some(code::program(reply, self.runner.languages()).ok()?.source.language)
            }
            Answer::Program { language, .. } => Some(language.clone()),
            Answer::Completion(_) | Answer::Solution(_) => Some("python".into()),
            Answer::Output(_) | Answer::Unavailable(_) => None,
        }
    }
}

fn tools(problem: &Problem) -> impl Iterator<Item = &Tool> {
    let oracle = match &problem.oracle {
        Some(Oracle::Program(tool)) => Some(&**tool),
        _ => None,
    };
    let validators = problem.validators.iter().map(|validator| &validator.tool);
    oracle.into_iter().chain(&problem.generator).chain(validators).chain(&problem.checkers)
}
