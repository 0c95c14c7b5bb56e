//! Decides whether a task is solved, and adds tasks and models up.

use std::ops::AddAssign;

use serde::Serialize;

use super::{Attempt, Series, When};
use crate::base::{Drift, Verdict};
use crate::results::stats::Counts;

named! {
    /// Where a task stands, going by the last date on which it was tried.
    #[derive(Serialize)]
    #[serde(rename_all = "snake_case")]
    pub enum Status {
        /// Every attempt of that date passed.
        Solved = "solved",
        /// Some did.
        Inconsistent = "inconsistent",
        /// None did, but an earlier one passed the same suite.
        Regressed = "regressed",
        Unsolved = "unsolved",
    }
}

/// The first of `order` that occurs.
fn first_of(order: [Status; 4], found: impl Iterator<Item = Option<Status>>) -> Option<Status> {
    found.flatten().min_by_key(|status| order.iter().position(|other| other == status))
}

/// Each trial is in exactly one of `counts`, `errors`, `partial` and `repairs`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub counts: Counts,
    pub errors: u64,
    pub partial: u64,
    pub repairs: u64,
    /// The repairs that passed, and the sum of the rounds that they took.
    pub repaired: u64,
    pub rounds: u64,
    /// Trials that pass under one suite and fail under another.
    pub flipped: u64,
    pub undated: u64,
    pub reviewed: u64,
}

impl Totals {
    pub fn add(&mut self, attempt: &Attempt) {
        self.flipped += u64::from(attempt.flipped);
        self.undated += u64::from(attempt.undated);
        self.reviewed += u64::from(attempt.reviewed);
        if attempt.counts() {
            self.counts.add(attempt.verdict);
        } else if attempt.verdict == Verdict::Error {
            self.errors += 1;
        } else if attempt.partial {
            self.partial += 1;
        } else {
            self.repairs += 1;
            if attempt.verdict == Verdict::Pass {
                self.repaired += 1;
                self.rounds += u64::from(attempt.round);
            }
        }
    }

    pub fn trials(&self) -> u64 {
        self.counts.samples + self.errors + self.partial + self.repairs
    }

    /// The mean number of rounds that a successful repair took.
    pub fn mean_rounds(&self) -> Option<f64> {
        (self.repaired > 0).then(|| self.rounds as f64 / self.repaired as f64)
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.counts += other.counts;
        self.errors += other.errors;
        self.partial += other.partial;
        self.repairs += other.repairs;
        self.repaired += other.repaired;
        self.rounds += other.rounds;
        self.flipped += other.flipped;
        self.undated += other.undated;
        self.reviewed += other.reviewed;
    }
}

/// The first pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Milestone {
    pub when: When,
    pub model: usize,
    /// The failed attempts of earlier dates or runs. Within one run, answers have no order.
    pub failures: u64,
    /// Its date is only that of its first grading.
    pub undated: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    pub tally: Totals,
    /// `None` until some attempt counts.
    pub status: Option<Status>,
    /// For several tasks, the pass with which the last of them was first solved.
    pub first_solved: Option<Milestone>,
    /// The tasks that have a status, and those of them that are solved or regressed.
    pub tasks: u64,
    pub solved: u64,
    pub regressed: u64,
    /// Its attempts were judged under different suites, so they cannot all be compared.
    pub mixed_suites: bool,
    /// What else differs between its attempts, or overturned the verdict of one.
    pub drift: Drift,
    pub cited: bool,
}

impl Summary {
    /// Of one model at one task. `attempts` are sorted by date.
    pub(super) fn of_attempts(model: usize, attempts: &[Attempt]) -> Self {
        let mut summary = Self::default();
        let mut suite = None;
        for attempt in attempts {
            summary.tally.add(attempt);
            summary.cited |= attempt.cited;
            if attempt.counts() {
                summary.mixed_suites |= *suite.get_or_insert(attempt.suite) != attempt.suite;
            }
        }
        let mut days = attempts.chunk_by(|a, b| a.date == b.date);
        let first = days.find_map(|day| day.iter().filter(|a| passed(a)).min_by_key(|a| a.when()));
        summary.first_solved = first.map(|first| {
            let (when, undated) = (first.when(), first.undated);
            Milestone { when, model, failures: failures_before(when, attempts), undated }
        });
        summary.with_status(status(attempts))
    }

    /// Of one task, which stands as well as its best model does.
    pub(super) fn over_models(all: &[Series]) -> Self {
        use Status::{Inconsistent, Regressed, Solved, Unsolved};
        let summaries = || all.iter().map(|series| &series.summary);
        let mut summary = Self::sum(summaries());
        let suite = |series: &Series| series.attempts.iter().find(|a| a.counts()).map(|a| a.suite);
        let mut suites = all.iter().filter_map(suite);
        summary.mixed_suites |= suites.next().is_some_and(|one| suites.any(|other| other != one));
        let first = summaries().filter_map(|one| one.first_solved).min_by_key(|first| first.when);
        summary.first_solved = first.map(|first| {
            let failures = all.iter().map(|one| failures_before(first.when, &one.attempts)).sum();
            Milestone { failures, ..first }
        });
        let statuses = summaries().map(|one| one.status);
        summary.with_status(first_of([Solved, Inconsistent, Regressed, Unsolved], statuses))
    }

    /// Of several tasks, which stand as badly as the worst of those that were tried.
    pub(super) fn over_tasks<'a>(tasks: impl Iterator<Item = &'a Self> + Clone) -> Self {
        use Status::{Inconsistent, Regressed, Solved, Unsolved};
        let statuses = tasks.clone().map(|task| task.status);
        let status = first_of([Regressed, Unsolved, Inconsistent, Solved], statuses);
        let tried = tasks.clone().filter(|task| task.status.is_some());
        let firsts: Option<Vec<Milestone>> = tried.map(|task| task.first_solved).collect();
        let first_solved = firsts.and_then(|firsts| {
            let failures = firsts.iter().map(|first| first.failures).sum();
            Some(Milestone { failures, ..*firsts.iter().max_by_key(|first| first.when)? })
        });
        Self { status, first_solved, ..Self::sum(tasks) }
    }

    fn sum<'a>(parts: impl Iterator<Item = &'a Self>) -> Self {
        let mut sum = Self::default();
        for part in parts {
            sum.tally += part.tally;
            sum.tasks += part.tasks;
            sum.solved += part.solved;
            sum.regressed += part.regressed;
            sum.mixed_suites |= part.mixed_suites;
            sum.drift |= part.drift;
            sum.cited |= part.cited;
        }
        sum
    }

    /// As a single task.
    fn with_status(self, status: Option<Status>) -> Self {
        let is = |wanted| u64::from(status == Some(wanted));
        let (solved, regressed) = (is(Status::Solved), is(Status::Regressed));
        Self { status, tasks: status.is_some().into(), solved, regressed, ..self }
    }

    pub fn suite_changed(&self) -> bool {
        self.mixed_suites || self.tally.flipped > 0
    }
}

fn passed(attempt: &Attempt) -> bool {
    attempt.counts() && attempt.verdict == Verdict::Pass
}

fn failures_before(when: When, attempts: &[Attempt]) -> u64 {
    let until = attempts.iter().take_while(|attempt| attempt.date <= when.0);
    until.filter(|a| a.counts() && !passed(a) && (a.date, a.graded) < (when.0, when.1)).count()
        as u64
}

fn status(attempts: &[Attempt]) -> Option<Status> {
    let last = attempts.iter().rfind(|attempt| attempt.counts())?.date;
    let (earlier, now) = attempts.split_at(attempts.partition_point(|a| a.date < last));
    let now = || now.iter().filter(|attempt| attempt.counts());
    if now().any(passed) {
        return Some(if now().all(passed) { Status::Solved } else { Status::Inconsistent });
    }
    // A pass under another suite shows nothing about the model: the suite may be what changed.
    let mut suites: Vec<u32> = now().map(|attempt| attempt.suite).collect();
    suites.dedup();
    let fell = earlier.iter().any(|attempt| passed(attempt) && suites.contains(&attempt.suite));
    Some(if fell { Status::Regressed } else { Status::Unsolved })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A word is a day. `p` passes and `f` fails (in capitals, under a second suite), `e` is an
    /// error, `n` passes a narrowed run and `r` passes as a repair in round 2.
    fn summary(days: &str) -> Summary {
        let mut attempts = Vec::new();
        for (day, letters) in (1..).zip(days.split(' ')) {
            attempts.extend((0..).zip(letters.chars()).map(|(position, letter)| Attempt {
                date: jiff::civil::date(2025, 1, day),
                undated: false,
                reviewed: false,
                graded: 0,
                position,
                trial: 0,
                suite: letter.is_uppercase().into(),
                round: if letter == 'r' { 2 } else { 0 },
                verdict: match letter {
                    'f' | 'F' => Verdict::Wrong,
                    'e' => Verdict::Error,
                    _ => Verdict::Pass,
                },
                partial: letter == 'n',
                flipped: false,
                cited: false,
            }));
        }
        Summary::of_attempts(0, &attempts)
    }

    #[test]
    fn the_last_date_with_a_real_attempt_decides() {
        for (days, expected) in [
            ("f p", Some(Status::Solved)),
            ("p pf", Some(Status::Inconsistent)),
            ("p f f", Some(Status::Regressed)),
            ("p e", Some(Status::Solved)),
            ("p F", Some(Status::Unsolved)),
            ("p P F", Some(Status::Regressed)),
            ("f n r", Some(Status::Unsolved)),
            ("e n", None),
        ] {
            assert_eq!(summary(days).status, expected, "{days}");
        }
        assert!(summary("p F").suite_changed() && !summary("p f").suite_changed());
    }

    #[test]
    fn only_real_failures_before_the_first_pass_are_counted() {
        let first = summary("ffe nr fpfp f").first_solved.unwrap();
        assert_eq!((first.when.0.day(), first.failures), (3, 2));
    }

    #[test]
    fn a_problem_is_solved_when_its_last_tried_task_is() {
        let add = |tasks: &[&str]| {
            Summary::over_tasks(tasks.iter().map(|days| summary(days)).collect::<Vec<_>>().iter())
        };
        let one_open = add(&["p", "f"]);
        assert_eq!((one_open.status, one_open.first_solved), (Some(Status::Unsolved), None));
        let both = add(&["p", "f p", "e"]);
        assert_eq!((both.status, both.tasks), (Some(Status::Solved), 2));
        assert_eq!(both.first_solved.unwrap().when.0.day(), 2);
        assert_eq!(add(&["f", "p f"]).status, Some(Status::Regressed));
    }
}
