//! The oracle for sliding-tile puzzles of any size: one query a line in, one answer a line out.

mod answer;
mod board;
mod census;
mod construct;
mod explain;
mod fifteen;
mod generate;
mod moves;
mod plain;
mod query;
mod questions;
mod reply;
mod solver;
#[cfg(test)]
mod tests;
mod witness;

use super::{Checked, FreshQuestion};
use crate::base::{Fault, Judgement};
use crate::suite::Offer;
use query::Verb;

pub struct Sliding;

impl super::Builtin for Sliding {
    fn offer(&self) -> Offer {
        Offer { name: "sliding", revision: 1, witnesses: &moves::MoveNotation::NAMES }
    }

    fn answer(&self, input: &str) -> Result<String, Fault> {
        // A slip in the last line should not wait for the searches before it.
        query::map(input, |_| Ok(()))?;
        Ok(query::map(input, |query| Ok(answer::line(&query)? + "\n"))?.concat())
    }

    /// Legal inputs are written the one plain way, and have answers that the oracle can prove.
    fn validate(&self, input: &str) -> Result<(), Fault> {
        let queries = query::map(input, Ok)?;
        if queries.is_empty() {
            return Err(Fault::new("the input holds no query"));
        }
        let plain = query::write(&queries);
        let given = input.lines().chain([""]).zip(plain.lines().chain([""]));
        if let Some(((_, expected), line)) =
            given.zip(1..).find(|((given, plain), _)| given != plain)
        {
            return Err(fault!("line {line}: it must be exactly {expected:?}"));
        }
        let provable = |mut query: query::SlidingQuery| {
            if matches!(query.verb, Verb::Solve | Verb::Hint) {
                query.verb = Verb::Distance;
            }
            answer::line(&query)
        };
        query::map(input, provable).map(drop)
    }

    fn generate(&self, seed: u64, size: u32) -> String {
        generate::input(seed, size)
    }

    fn simpler(&self, input: &str) -> Vec<String> {
        generate::simpler(input)
    }

    fn check(&self, input: &str, output: &str) -> Option<Result<Checked, Fault>> {
        witness::check(input, output).transpose()
    }

    fn question(&self, seed: u64, size: u32) -> Option<FreshQuestion> {
        Some(questions::fresh(seed, size))
    }

    fn witness(&self, kind: &str, input: &str, reply: &str) -> Judgement {
        witness::judge(kind, input, reply).unwrap_or_else(Judgement::error)
    }

    fn explain(&self, input: &str, stated: &str) -> Vec<String> {
        query::only(input).map(|query| explain::findings(&query, stated)).unwrap_or_default()
    }
}
