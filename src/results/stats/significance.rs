//! Tests of whether a change in results could be noise. Each is exact unless that would be slow.

use std::f64::consts::SQRT_2;

use num_integer::Integer;
use statrs::function::erf::erfc;
use statrs::function::factorial::ln_binomial;

use super::Counts;

/// The most steps spent on an exact distribution. Past it the normal one is close.
const EXACT_STEPS: f64 = 5e7;

/// The same task under two conditions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    pub before: Counts,
    pub after: Counts,
}

impl Change {
    pub fn difference(self) -> f64 {
        self.after.share() - self.before.share()
    }

    pub fn reversed(self) -> Self {
        Self { before: self.after, after: self.before }
    }

    /// Whether every sample passed before and none does now.
    pub fn is_collapse(self) -> bool {
        self.is_paired() && self.before.failed() == 0 && self.after.passed == 0
    }

    fn is_paired(self) -> bool {
        self.before.samples > 0 && self.after.samples > 0
    }

    /// The fewest passes that could have fallen on the `after` side, given both sides' totals.
    fn fewest(self) -> u64 {
        self.after.passed.saturating_sub(self.before.failed())
    }

    /// The hypergeometric chances of `fewest`, `fewest + 1`, … passes there if nothing changed.
    fn chances(self) -> Vec<f64> {
        let (before, after) = (self.before.samples, self.after.samples);
        let passed = self.before.passed + self.after.passed;
        let ways = ln_binomial(before + after, passed);
        let chance = |x| (ln_binomial(after, x) + ln_binomial(before, passed - x) - ways).exp();
        (self.fewest()..=passed.min(after)).map(chance).collect()
    }
}

/// Fisher's exact test, one-sided: the chance of a drop this large if nothing changed.
pub fn drop_p(change: Change) -> f64 {
    up_to(&change.chances(), change.after.passed - change.fewest())
}

/// Which of many drops are beyond noise, with a chance of at most `alpha` of any false alarm.
///
/// This is Bonferroni's correction as Tarone (1990) sharpened it for counts: a task whose totals
/// could never reach the threshold, such as one that always passes, does not raise it for others.
pub fn beyond_noise(changes: &[Change], alpha: f64) -> Vec<bool> {
    let mut least: Vec<f64> = changes.iter().map(|change| up_to(&change.chances(), 0)).collect();
    least.sort_by(f64::total_cmp);
    let enough = |&tests: &usize| least.get(tests).is_none_or(|&p| p > alpha / tests as f64);
    let tests = (1..=changes.len()).find(enough).unwrap_or(1);
    changes.iter().map(|&change| drop_p(change) <= alpha / tests as f64).collect()
}

/// The chance of losing this many passes over all tasks if no task changed: the exact form of the
/// Cochran-Mantel-Haenszel test, one-sided. It is about these tasks, not others like them.
pub fn stratified_drop_p(changes: &[Change]) -> f64 {
    let seen: u64 = changes.iter().map(|change| change.after.passed - change.fewest()).sum();
    let tasks: Vec<Vec<f64>> =
        changes.iter().map(|change| change.chances()).filter(|task| task.len() > 1).collect();
    let width: usize = tasks.iter().map(Vec::len).sum();
    if (width as f64).powi(2) / 2.0 > EXACT_STEPS {
        let (mut mean, mut variance) = (0.0, 0.0);
        for task in &tasks {
            let outcomes = || task.iter().enumerate().map(|(x, chance)| (x as f64, chance));
            let centre: f64 = outcomes().map(|(x, chance)| x * chance).sum();
            mean += centre;
            variance += outcomes().map(|(x, chance)| (x - centre).powi(2) * chance).sum::<f64>();
        }
        return normal_up_to(seen, mean, variance);
    }
    let mut total = vec![1.0];
    for task in &tasks {
        let mut next = vec![0.0; total.len() + task.len() - 1];
        for (x, chance) in task.iter().enumerate() {
            next[x..].iter_mut().zip(&total).for_each(|(sum, so_far)| *sum += chance * so_far);
        }
        total = next;
    }
    up_to(&total, seen)
}

/// The paired permutation test on the tasks' pass rates, two-sided: the chance of a mean difference
/// this large if each task's difference were as likely to have the other sign. With one sample a
/// task it is McNemar's exact test.
pub fn paired_p(changes: &[Change]) -> f64 {
    // Differences become whole steps, so that equal sums are equal and can be counted.
    const FINEST: u64 = 5040;
    let paired = || changes.iter().filter(|change| change.is_paired());
    let sizes = paired().flat_map(|change| [change.before.samples, change.after.samples]);
    let scale = sizes.fold(1_u64, |scale, size| scale.lcm(&size.min(FINEST)).min(FINEST));
    let steps = paired().map(|change| (change.difference() * scale as f64).round() as i64);
    let steps: Vec<i64> = steps.filter(|&step| step != 0).collect();
    let unit = steps.iter().fold(0, |unit, step| step.gcd(&unit)).max(1);
    let sizes = || steps.iter().map(|step| (step / unit).unsigned_abs());
    let total: u64 = sizes().sum();
    let gained: u64 = steps.iter().map(|step| (step / unit).max(0).unsigned_abs()).sum();
    let smaller = gained.min(total - gained);
    let tail = if smaller as f64 * steps.len() as f64 > EXACT_STEPS {
        let variance = sizes().map(|size| (size as f64).powi(2) / 4.0).sum();
        normal_up_to(smaller, total as f64 / 2.0, variance)
    } else {
        let mut chances = vec![0.0; smaller as usize + 1];
        chances[0] = 1.0;
        for size in sizes() {
            for sum in (0..chances.len()).rev() {
                let with = sum.checked_sub(size as usize).map_or(0.0, |rest| chances[rest]);
                chances[sum] = (chances[sum] + with) / 2.0;
            }
        }
        up_to(&chances, smaller)
    };
    (2.0 * tail).min(1.0)
}

/// `p = 0.031`, or `p < 0.001`.
pub fn p_value(p: f64) -> String {
    match p {
        ..0.001 => "p < 0.001".to_owned(),
        ..0.1 => format!("p = {p:.3}"),
        _ => format!("p = {p:.2}"),
    }
}

fn up_to(chances: &[f64], last: u64) -> f64 {
    chances.iter().take(last as usize + 1).sum::<f64>().min(1.0)
}

/// With the usual half step, since the sum is a whole number.
fn normal_up_to(last: u64, mean: f64, variance: f64) -> f64 {
    erfc((mean - last as f64 - 0.5) / variance.sqrt() / SQRT_2) / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn change(before: u64, after: u64, samples: u64) -> Change {
        Change { before: Counts::new(before, samples), after: Counts::new(after, samples) }
    }

    #[track_caller]
    fn assert_near(got: f64, expected: f64, share: f64) {
        assert!((got / expected - 1.0).abs() < share, "{got} is not {expected}");
    }

    /// From scipy 1.17: `fisher_exact([after, before], alternative="less")`.
    #[test]
    fn drops_match_fishers_exact_test() {
        assert_near(drop_p(change(9, 3, 10)), 0.009883305548940223, 1e-9);
        assert_near(drop_p(change(5, 1, 5)), 0.023809523809523808, 1e-9);
        assert_near(drop_p(change(2, 6, 10)), 0.9901166944510598, 1e-9);
        let uneven = Change { before: Counts::new(180, 200), after: Counts::new(140, 190) };
        assert_near(drop_p(uneven), 2.0019870511794867e-5, 1e-9);
    }

    /// From statsmodels 0.15: `mcnemar(table, exact=True)`. The last is past the exact methods.
    #[test]
    fn single_samples_match_mcnemars_exact_test() {
        let rows =
            [(3, 12, 0.03515625, 1e-9), (0, 5, 0.0625, 1e-9), (10_000, 10_300, 0.0358523597, 1e-3)];
        for (fixed, broke, p, share) in rows {
            let kinds = [
                vec![change(0, 1, 1); fixed],
                vec![change(1, 0, 1); broke],
                vec![change(1, 1, 1); 9],
            ];
            assert_near(paired_p(&kinds.concat()), p, share);
            assert_near(stratified_drop_p(&kinds.concat()), p / 2.0, share);
        }
        assert_eq!(paired_p(&[]), 1.0);
    }

    /// From scipy 1.17: an exhaustive `permutation_test`, and convolved `hypergeom.pmf`.
    #[test]
    fn repeated_samples_match_scipy() {
        let pairs = [(9, 5), (4, 4), (7, 2), (10, 9), (2, 3), (6, 1), (8, 6), (5, 1), (3, 4)];
        let changes = pairs.map(|(before, after)| change(before, after, 10));
        assert_near(paired_p(&changes), 0.0625, 1e-9);
        assert_near(stratified_drop_p(&changes), 0.0016164354980809112, 1e-9);
    }

    #[test]
    fn only_tasks_that_could_alarm_raise_the_threshold() {
        let among =
            |other| beyond_noise(&[vec![change(9, 3, 10)], vec![other; 100]].concat(), 0.03);
        assert!(among(change(10, 10, 10))[0]);
        assert!(!among(change(5, 5, 10))[0]);
    }
}
