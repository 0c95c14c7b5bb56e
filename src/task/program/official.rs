//! Where a benchmark's own grader is known to decide otherwise than we do.

use std::collections::BTreeSet;

use crate::base::{Judgement, Verdict};
use crate::run::sandbox::{Ending, Run};
use crate::suite::carried::{Carried, Official};
use crate::task::carried::dissent;

/// What the official rule makes of a program's runs, so far. Each reason is the least that was
/// seen, so that the order of the runs does not matter.
#[derive(Default)]
pub struct Rulings {
    /// Why it rejects an output that is right.
    too_strict: Option<&'static str>,
    /// Why it accepts one that is not.
    too_lenient: Option<&'static str>,
    /// It too rejects some run.
    agrees_on_a_failure: bool,
}

impl Rulings {
    pub fn of(official: Official, expected: &[u8], run: &Run, is_right: bool) -> Self {
        if is_right && expected.trim_ascii_end() == run.stdout.trim_ascii_end() {
            return Self::default();
        }
        let [expected, got] = [expected, &run.stdout].map(String::from_utf8_lossy);
        let has_ended = run.ending == Ending::Exited(0);
        let has_called_exit = matches!(run.ending, Ending::Exited(_)) && run.stderr.is_empty();
        let is_read = has_ended || has_called_exit && official == Official::Decimals;
        match (accepts(official, &expected, &got).map(|accepts| accepts && is_read), is_right) {
            (Some(false), true) => {
                Self { too_strict: Some(strictness(&expected, &got)), ..Self::default() }
            }
            (Some(true), false) => {
                let why = if has_ended { leniency(official) } else { "it ignores the exit code" };
                Self { too_lenient: Some(why), ..Self::default() }
            }
            _ => Self { agrees_on_a_failure: !is_right, ..Self::default() },
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.too_strict = self.too_strict.into_iter().chain(other.too_strict).min();
        self.too_lenient = self.too_lenient.into_iter().chain(other.too_lenient).min();
        self.agrees_on_a_failure |= other.agrees_on_a_failure;
    }

    /// `python` is the program, if it is in that language. `count` is of all the cases.
    pub fn finding(
        &self,
        carried: &Carried,
        judgement: &Judgement,
        python: Option<&str>,
        count: usize,
    ) -> Option<String> {
        let official = carried.custom.official;
        if judgement.verdict == Verdict::Pass {
            let mocked = || mocked(python.filter(|_| official == Official::Decimals)?);
            let surely = self.too_strict.map(|why| dissent(carried, "would fail", why));
            return surely.or_else(|| Some(dissent(carried, "may fail", mocked()?)));
        }
        let would_pass = judgement.cases.len() == count
            && !self.agrees_on_a_failure
            && self.too_strict.is_none();
        Some(dissent(carried, "would pass", self.too_lenient.filter(|_| would_pass)?))
    }
}

/// `None` where the rule is not known.
fn accepts(official: Official, expected: &str, got: &str) -> Option<bool> {
    let tokenwise = |expected: &str, got: &str, same: &dyn Fn(&str, &str) -> bool| {
        let [expected, got] = [expected, got].map(str::split_whitespace);
        expected.clone().count() == got.clone().count()
            && expected.zip(got).all(|(e, g)| same(e, g))
    };
    let numbers = |e: &str, g: &str| e.parse::<f64>().ok().zip(g.parse::<f64>().ok());
    let [expected_lines, got_lines] =
        [expected, got].map(|text| text.trim().lines().map(str::trim));
    Some(match official {
        Official::Decimals => {
            let equal = |e: &str, g: &str| {
                numbers(e, g).is_some_and(|(a, b)| a == b) && digits(e).eq(digits(g))
            };
            expected_lines.clone().count() == got_lines.clone().count()
                && expected_lines.zip(got_lines).all(|(e, g)| e == g || tokenwise(e, g, &equal))
        }
        Official::TokenSets => {
            let close = |e: &str, g: &str| {
                numbers(e, g).is_some_and(|(e, g)| (e - g).abs() <= 1e-8 + 1e-5 * e.abs())
            };
            token_sets(expected) == token_sets(got)
                || expected_lines.count() == got_lines.count() && tokenwise(expected, got, &close)
        }
        Official::Doubles => tokenwise(expected, got, &|e, g| {
            e.eq_ignore_ascii_case(g) || numbers(e, g).is_some_and(|(e, g)| (e - g).abs() < 1e-5)
        }),
        Official::Prefix => expected_lines.zip(got_lines).all(|(e, g)| e == g) && !got.is_empty(),
        Official::Tokens | Official::FirstTen | Official::Unknown => return None,
    })
}

/// The significant digits of a number, of which a double keeps only the first.
fn digits(number: &str) -> impl Iterator<Item = char> {
    let mantissa = number.split(['e', 'E']).next().unwrap_or(number);
    mantissa.trim_matches(['+', '-', '0', '.']).chars().filter(char::is_ascii_digit)
}

fn token_sets(text: &str) -> BTreeSet<BTreeSet<&str>> {
    let lines = text.lines().map(|line| line.split_whitespace().collect::<BTreeSet<_>>());
    lines.filter(|tokens| !tokens.is_empty()).collect()
}

fn strictness(expected: &str, got: &str) -> &'static str {
    let pairs = || expected.split_whitespace().zip(got.split_whitespace());
    match () {
        () if pairs().all(|(e, g)| e == g) => "it holds to the expected white space",
        () if pairs().all(|(e, g)| e.eq_ignore_ascii_case(g)) => {
            "it holds to the expected letter case, which the statement leaves free"
        }
        () => "it has no such tolerance for floats",
    }
}

fn leniency(official: Official) -> &'static str {
    match official {
        Official::TokenSets => "it compares sets of tokens, and large integers as floats",
        Official::Doubles => "it compares numbers as doubles, and words in any letter case",
        Official::Prefix => "it compares lines only as far as the shorter output goes",
        _ => "it compares numbers by value, even with leading zeros",
    }
}

/// How LiveCodeBench's way of running a program can break a right one.
fn mocked(python: &str) -> Option<&'static str> {
    let uses = |words: &[&str]| words.iter().any(|word| python.contains(word));
    let has_own_input = uses(&["def input", "input =", "input=", "_input()"]);
    let reads_lines = uses(&["stdin.readline"]) || uses(&["input()"]) && !has_own_input;
    let reads_twice = reads_lines && uses(&["stdin.read()"]);
    match () {
        () if uses(&[" in sys.stdin:", " in stdin:", " in sys.stdin]", " in sys.stdin)"]) => {
            Some("its mocked standard input cannot be iterated over")
        }
        () if uses(&["stdout.buffer", "buffer.readline"]) => {
            Some("its mocked streams lack a working `buffer`")
        }
        () if reads_twice => {
            Some("on its mocked standard input, `read()` starts from the top again")
        }
        () if uses(&["Thread("]) && !uses(&[".join()"]) => Some("it does not wait for threads"),
        () if python.lines().any(|line| line.trim_start().starts_with("global ")) => {
            Some("it runs a program inside a function, where `global` does not reach its names")
        }
        () => None,
    }
}
