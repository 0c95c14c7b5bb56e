//! What passed in a baseline and does not now.

use std::collections::BTreeMap;

use super::state::{Results, State, Tally, Task};
use crate::base::Conditions;
use crate::base::text::count;
use crate::results::stats::{
    Change, Counts, beyond_noise, drop_p, p_value, percent, stratified_drop_p,
};

// The tests share a 5% chance of a false alarm in a run, however many tasks and models it has.
const TASK_ALPHA: f64 = 0.03;
const CASE_ALPHA: f64 = 0.01;
const BROAD_ALPHA: f64 = 0.01;

/// One model on one task, then and now.
struct Pair<'a> {
    task: &'a Task,
    model: &'a str,
    before: &'a Tally,
    after: &'a Tally,
    is_suite_changed: bool,
    /// The cases that the baseline knows. One that was not tried now has no samples `after`.
    cases: Vec<(&'a str, Change)>,
}

/// A sentence for each regression.
pub fn between(baseline: &State, now: &State) -> Vec<String> {
    let (mut pairs, mut missing) = (Vec::new(), Vec::new());
    for (task, then) in &baseline.tasks {
        for (model, present) in &then.models {
            let results = now.tasks.get(task);
            match results.and_then(|results| results.models.get(model).map(|it| (results, it))) {
                Some((results, now)) => {
                    let compared = now
                        .tallies()
                        .filter_map(|after| Some((present.counterpart(after)?, after)));
                    let compared: Vec<_> = compared.collect();
                    let is_left = |tally: &&Tally| {
                        compared.iter().all(|(before, _)| before.date != tally.date)
                    };
                    missing.extend(gone(task, model, present.tallies().filter(is_left)));
                    let pair =
                        |(before, after)| Pair::new(task, model, (then, before), (results, after));
                    pairs.extend(compared.into_iter().map(pair));
                }
                None if now.unplaced.contains(&(task.problem.clone(), model.clone())) => {}
                None => missing.extend(gone(task, model, present.tallies())),
            }
        }
    }
    let tasks: Vec<Change> = pairs.iter().map(Pair::change).collect();
    let cases: Vec<Change> = pairs.iter().flat_map(|pair| &pair.cases).map(|case| case.1).collect();
    let mut unlikely_cases = beyond_noise(&cases, CASE_ALPHA).into_iter();
    let (mut sentences, mut unnamed) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for (pair, is_unlikely) in pairs.iter().zip(beyond_noise(&tasks, TASK_ALPHA)) {
        let unlikely_cases: Vec<bool> = unlikely_cases.by_ref().take(pair.cases.len()).collect();
        let sentence = pair.regression(&baseline.conditions, is_unlikely, &unlikely_cases);
        if sentence.is_none() && !pair.has_same_answers() && pair.after.whole.samples > 0 {
            unnamed.entry(pair.model).or_default().push(pair);
        }
        sentences.extend(sentence);
    }
    let alpha = BROAD_ALPHA / unnamed.len().max(1) as f64;
    sentences.extend(unnamed.iter().filter_map(|(model, pairs)| broad_drop(model, pairs, alpha)));
    sentences.extend(missing);
    sentences
}

fn gone<'a>(task: &Task, model: &str, tallies: impl Iterator<Item = &'a Tally>) -> Option<String> {
    let solved = |tally: &Tally| tally.cases.iter().filter(|case| case.passed > 0).count();
    let best = tallies.max_by_key(|tally| (tally.whole.passed, solved(tally)))?;
    let passed = match (best.whole.passed, solved(best)) {
        (0, 0) => return None,
        (0, cases) => count(cases, "case"),
        _ => best.whole.to_string(),
    };
    Some(format!("missing: {task}, model {model}: passed {passed} in the baseline, no answer now"))
}

impl<'a> Pair<'a> {
    fn new(
        task: &'a Task,
        model: &'a str,
        (then, before): (&'a Results, &'a Tally),
        (now, after): (&'a Results, &'a Tally),
    ) -> Self {
        let cases = then.cases.iter().map(|(name, &at)| {
            let after = now.cases.get(name).map(|&at| after.case(at)).unwrap_or_default();
            (name.as_str(), Change { before: before.case(at), after })
        });
        let is_suite_changed = then.suite != now.suite;
        Self { task, model, before, after, is_suite_changed, cases: cases.collect() }
    }

    fn change(&self) -> Change {
        Change { before: self.before.whole, after: self.after.whole }
    }

    fn has_same_answers(&self) -> bool {
        self.before.answers == self.after.answers
    }

    /// The very same answers have no sampling noise between them, so any drop is real. With an
    /// `error` among the samples, none passing does not show that all fail.
    fn is_real(&self, change: Change, is_unlikely: bool) -> bool {
        let is_drop = change.after.samples > 0 && change.difference() < 0.0;
        let is_collapse = change.is_collapse() && self.after.errors == 0;
        is_drop && (is_unlikely || is_collapse || self.has_same_answers())
    }

    fn regression(
        &self,
        then: &Conditions,
        is_unlikely: bool,
        unlikely_cases: &[bool],
    ) -> Option<String> {
        let (change, mut facts) = (self.change(), Vec::new());
        let Change { before, after } = change;
        if self.is_real(change, is_unlikely) {
            let is_plain = change.is_collapse() || self.has_same_answers();
            let p =
                if is_plain { String::new() } else { format!(" ({})", p_value(drop_p(change))) };
            facts.push(format!("passed {before} in the baseline, {after} now{p}"));
        } else if after.samples == 0 && self.after.errors == 0 && before.passed > 0 {
            facts.push(format!("passed {before} in the baseline, and was run only in part now"));
        }
        let cases = || self.cases.iter().filter(|(_, change)| change.before.passed > 0);
        let broken = self.cases.iter().zip(unlikely_cases);
        let broken = broken.filter(|((_, change), unlikely)| self.is_real(*change, **unlikely));
        facts.extend(listed("no longer passes", broken.map(|(case, _)| case.0)));
        // A program that does not build, or is stopped early, leaves cases untried. That is a
        // loss only if it is no chance sample: it always passed them, and now it never gets there.
        let untried = cases().filter(|(_, change)| change.after.samples == 0);
        if self.after.errors == 0 && after.passed > 0 {
            facts.extend(listed("the suite is missing", untried.map(|case| case.0)));
        } else if self.after.errors == 0 {
            let lost = untried.filter(|(_, change)| change.before.failed() == 0);
            facts.extend(listed("was not run on", lost.map(|case| case.0)));
        }
        let (now, drift) = (&self.after.conditions, self.after.conditions.drift(then));
        let (kind, cause) = match (self.is_suite_changed, self.has_same_answers()) {
            (false, false) => ("regressed", "the model's answers changed, the suite did not"),
            (true, true) => ("suite changed", "the answers are the same"),
            (true, false) => ("regressed", "both the answers and the suite changed"),
            (false, true) if drift.machine => ("machine changed", "same answers, same suite"),
            (false, true) if drift.rules => ("refgrade changed", "same answers, same suite"),
            (false, true) => ("unstable", "same answers, same suite"),
        };
        let cause = match now.describe_drift(then).filter(|_| !now.is_unknown()) {
            Some(drift) if drift != kind => format!("{cause}; {drift}"),
            _ => cause.to_owned(),
        };
        let (task, model) = (self.task, self.model);
        let date = self.after.date.as_ref().map(|date| format!(" on {date}")).unwrap_or_default();
        (!facts.is_empty())
            .then(|| format!("{kind}: {task}, model {model}{date}: {} ({cause})", facts.join("; ")))
    }
}

fn listed<'a>(what: &str, cases: impl Iterator<Item = &'a str>) -> Option<String> {
    let cases: Vec<&str> = cases.collect();
    let noun = if cases.len() == 1 { "case" } else { "cases" };
    (!cases.is_empty()).then(|| format!("{what} {noun} {}", cases.join(", ")))
}

/// Small drops on many tasks, none of which stands out alone.
fn broad_drop(model: &str, pairs: &[&Pair], alpha: f64) -> Option<String> {
    let changes: Vec<Change> = pairs.iter().map(|pair| pair.change()).collect();
    let p = stratified_drop_p(&changes);
    if p > alpha {
        return None;
    }
    let mean = |side: fn(&Change) -> Counts| {
        percent(changes.iter().map(|c| side(c).share()).sum::<f64>() / changes.len() as f64)
    };
    let (before, after) = (mean(|change| change.before), mean(|change| change.after));
    let fell = pairs.iter().filter(|pair| pair.change().difference() < 0.0);
    let fell =
        fell.map(|pair| format!("{} ({} to {})", pair.task, pair.before.whole, pair.after.whole));
    let suites = match pairs.iter().filter(|pair| pair.is_suite_changed).count() {
        0 => String::new(),
        changed => format!(", and the suite changed for {changed} of them"),
    };
    Some(format!(
        "regressed: model {model} fell from {before} to {after} over {} ({}){suites}: {}",
        count(pairs.len(), "task"),
        p_value(p),
        fell.collect::<Vec<_>>().join("; ")
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Rng;

    /// Two models, each sampled ten times on tasks that it passes with these chances in 100.
    fn run(rng: &mut Rng, chances: &[usize]) -> State {
        let mut state = State::default();
        for (at, &chance) in chances.iter().enumerate() {
            let results =
                state.tasks.entry(Task { problem: at.to_string(), case: None }).or_default();
            for model in ["a", "b"] {
                let whole =
                    Counts::new((0..10).filter(|_| rng.below(100) < chance).count() as u64, 10);
                let tally = Tally { whole, answers: rng.next_u64(), ..Tally::default() };
                results.models.entry(model.to_owned()).or_default().undated = Some(tally);
            }
        }
        state
    }

    fn alarms_in_200(before: &[usize], after: &[usize]) -> usize {
        let mut rng = Rng::new(7);
        (0..200)
            .filter(|_| !between(&run(&mut rng, before), &run(&mut rng, after)).is_empty())
            .count()
    }

    #[test]
    fn unchanged_models_seldom_fail_however_many_tasks_there_are() {
        for tasks in [1, 60] {
            let alarms = alarms_in_200(&vec![50; tasks], &vec![50; tasks]);
            assert!(alarms <= 10, "{alarms} false alarms with {tasks} tasks");
        }
    }

    #[test]
    fn a_small_drop_on_many_tasks_is_caught() {
        let alarms = alarms_in_200(&[70; 60], &[58; 60]);
        assert!(alarms >= 190, "{alarms}");
    }
}
