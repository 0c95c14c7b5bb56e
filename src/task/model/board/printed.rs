//! Finds the optimum that a script reports, among the boards, counts and timings that it prints.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::{clip, pattern};
use crate::oracle::target::{Goal, Sense};
use crate::task::model::form::close;

/// Words that make a label speak of the optimum.
const OPTIMUM: &str = "objective objval obj optimal optimum answer best";
const LEAST: &str = "min minimum minimal minimized minimised fewest least smallest lowest";
const MOST: &str = "max maximum maximal maximized maximised most largest greatest highest";
/// Words that make it speak of a board's score.
const SCORE: &str = "completed complete completions monochromatic score result";
/// Words that say nothing more.
const NEUTRAL: &str = "the a an of is are was has have with number num no count total lines line \
    value val found function possible achievable achieved final solution board in on this by \
    solver model actual verified recount recounted check winning or and diagonals formed we can be";
/// Words that make it speak of something else, whatever else it says.
const OTHER: &str = "x o xs os crosses noughts layer level per each time seconds runtime status \
    code gap bound nodes node iterations variables constraints solutions boards arrangements \
    configurations violation tolerance parameter threads mixed incomplete uncompleted non not \
    broken relaxation relaxed lp axis plane space face row rows column columns cell terms degree";

static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?"));
/// Sizes, counts of marks and remarks in brackets, which may stand inside a label.
static ASIDE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\x1b\[[0-9;]*m|\d+(?:\s?[x×]\s?\d+)+|\b\d-?d\b|\([^()]*\b[xo]\b[^()]*\b[xo]\b[^()]*\)|",
        r"\b\d+ (?:[xo](?:'?s)?|crosses|noughts)\b|\b[xo](?: and | or | ?[+/] ?)[xo]\b"
    ))
});
/// What may follow a number that is a value by itself, and not part of a list or a measurement.
static ENDING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"^\.?["'*}]*\s*(?:$|[(|!/-]|[,;.]\s*[^\d\s]|out of|((?:completed? )?lines?\b[^.,;:(]*))"#,
    )
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Emphasis {
    /// A bare number, a plain count of lines, or the optimum of the other sense.
    Faint,
    Score,
    Optimum,
}

#[derive(Clone, Debug)]
pub struct Figure {
    pub value: f64,
    pub line: String,
    weight: Emphasis,
    /// It is labelled as the solver's objective, which need not be a number of lines.
    is_objective: bool,
}

pub struct Printed(Vec<Figure>);

fn among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

fn weigh(words: &[&str], sense: Sense) -> Option<Emphasis> {
    let any = |list: &str| words.iter().any(|word| among(list, word));
    let known = |word: &&str| [OPTIMUM, LEAST, MOST, SCORE, NEUTRAL].iter().any(|l| among(l, word));
    let (ours, theirs) = if sense == Sense::Min { (LEAST, MOST) } else { (MOST, LEAST) };
    if any(OTHER) {
        None
    } else if any(theirs) && !any(ours) {
        Some(Emphasis::Faint)
    } else if any(ours) || any(OPTIMUM) {
        (words.last().is_some_and(known) || any("lines")).then_some(Emphasis::Optimum)
    } else if !words.iter().all(known) {
        None
    } else if any(SCORE) {
        Some(Emphasis::Score)
    } else {
        (words.is_empty() || any("lines value total")).then_some(Emphasis::Faint)
    }
}

impl Printed {
    pub fn read(text: &str, goal: &Goal) -> Self {
        let mut claims = Vec::new();
        let mut heading = String::new();
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let plain = ASIDE.replace_all(&clip(line, 2000).to_lowercase(), " ").into_owned();
            let mut start = 0;
            for number in NUMBER.find_iter(&plain) {
                let before = &plain[std::mem::replace(&mut start, number.end())..number.start()];
                let Some(ending) = ENDING.captures(&plain[number.end()..]) else { continue };
                let alone = number.len() == plain.len();
                let introduced =
                    before.ends_with([' ', ':', '=', '*', '\t']) || number.start() == 0;
                let label = if alone { &heading } else { before };
                let label = label.rsplit(['|', ';', ',']).next().unwrap_or_default();
                let label = format!("{label} {}", ending.get(1).map_or("", |unit| unit.as_str()));
                let words: Vec<&str> =
                    label.split(|c: char| !c.is_alphabetic()).filter(|w| !w.is_empty()).collect();
                if let (Ok(value), Some(weight)) =
                    (number.as_str().parse(), weigh(&words, goal.sense))
                    && (alone || introduced && !words.is_empty())
                {
                    let is_objective = words.iter().any(|word| word.starts_with("obj"));
                    claims.push(Figure { value, line: clip(line, 100), weight, is_objective });
                }
            }
            heading = if plain.ends_with(':') { plain } else { String::new() };
        }
        // The number of lines on the board is often printed, and is no result.
        let all = goal.lines.len();
        claims.retain(|c| c.is_objective || all == goal.optimum || !close(c.value, all as f64));
        if claims.iter().any(|claim| claim.weight != Emphasis::Faint) || claims.len() >= goal.cells
        {
            claims.retain(|claim| claim.weight != Emphasis::Faint);
        }
        Self(claims)
    }

    /// What the script gives as its result, where no solver's value is known.
    pub fn result(&self) -> Option<&Figure> {
        self.0.iter().rfind(|claim| claim.weight == Emphasis::Optimum).or(self.0.last())
    }

    pub fn says(&self, value: f64) -> bool {
        self.0.iter().any(|claim| close(claim.value, value))
    }

    /// A printed value that is not the solver's: neither its `objective` nor the `score` that
    /// this stands for, nor the result of one of the script's `other` solves.
    pub fn contradiction(&self, objective: f64, score: f64, other: &[f64]) -> Option<&Figure> {
        let agrees = |claim: &Figure| {
            close(claim.value, score) || claim.is_objective && close(claim.value, objective)
        };
        if !self.0.iter().any(agrees) {
            return self.result();
        }
        // Scores before the last may be those of boards met on the way.
        let last_score = self.0.last().filter(|claim| claim.weight == Emphasis::Score);
        let optima = self.0.iter().filter(|claim| claim.weight == Emphasis::Optimum);
        optima.chain(last_score).find(|claim| {
            !agrees(claim) && !other.iter().chain([&objective]).any(|&v| close(v, claim.value))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contradicts(text: &str) -> bool {
        let target = super::super::tests::cube(14, Sense::Min);
        Printed::read(text, target.goal()).contradiction(4.0, 4.0, &[]).is_some()
    }

    #[test]
    fn boards_logs_and_other_numbers_are_no_claims() {
        for text in [
            "",
            "Objective: 3.9999999999999982",
            "Number of lines: 49\nStatus: 1\nOptimal solution found in 0.53 seconds",
            "Optimal board:\n1 0 1\n0 1 1\n[[1, 0, 1]]\nLayer 2:\nX count: 14, O count: 13",
            "Minimum lines with 14 X's and 13 O's on a 3x3x3 board: 4\nCompleted X lines: 3",
            "Total completed lines: 4 (X: 1, O: 3)\nMaximum possible lines: 49\nBest bound: 3.2",
            "Optimal solution 1:\nOptimal solution: [1, 0, 1]\nNumber of optimal solutions: 1800",
            "49\n4.0\nCompleted line 1: (0, 0, 0)\nSolve time: 2",
            "Minimum: 4\nMaximum: 22\nCompleted lines:\n1. (0, 1, 2)\n  2 completed lines for X",
        ] {
            assert!(!contradicts(text), "{text}");
        }
    }

    #[test]
    fn another_value_is_a_contradiction() {
        for text in [
            "5",
            "Objective: 5",
            "Lines: 3",
            "The minimum number of completed lines is 0.",
            "Optimal solution found with 8 completed lines",
            "Objective: 4.0\nCompleted lines: 2",
            "Minimum lines:\n3",
            "Minimum: 22\nMaximum: 4",
            "{\"status\": \"ok\", \"min_lines\": 5}",
            "Minimum number of completed lines (X or O): 5",
        ] {
            assert!(contradicts(text), "{text}");
        }
    }
}
