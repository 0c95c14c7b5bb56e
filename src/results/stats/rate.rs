//! pass@k and pass^k over tasks, each with a 95% interval.

use std::collections::BTreeSet;
use std::fmt;

use serde::Serialize;
use statrs::function::beta::checked_beta_reg;

use super::Counts;

/// The chance left in each tail of a 95% interval.
const TAIL: f64 = 0.025;

/// A share from 0 to 1, its 95% interval, and how much it rests on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Rate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    pub tasks: u64,
    pub samples: u64,
}

/// The chance that at least one of `k` samples passes, averaged over tasks: the unbiased estimator
/// of Chen et al. (2021). Tasks without samples are left out. `None` if that leaves none, or if a
/// task has fewer than `k` samples, since leaving that task out would bias the rest.
pub fn pass_at_k(tasks: impl IntoIterator<Item = Counts>, k: u64) -> Option<Rate> {
    let estimate = |task: Counts| 1.0 - all_drawn_from(task.failed(), task.samples, k);
    over_tasks(tasks, k, estimate, |p| 1.0 - (1.0 - p).powf(k as f64))
}

/// pass^k, the chance that all of `k` samples pass. Otherwise like [`pass_at_k`].
pub fn pass_all_k(tasks: impl IntoIterator<Item = Counts>, k: u64) -> Option<Rate> {
    over_tasks(tasks, k, |task| all_drawn_from(task.passed, task.samples, k), |p| p.powf(k as f64))
}

/// Those asked for, or else 1, 10 and 100 as far as the samples go; under 10, all that there are.
pub fn ks_to_show(asked: &[u64], samples: u64) -> Vec<u64> {
    match (asked, samples) {
        ([_, ..], _) => BTreeSet::from_iter(asked.iter().copied()).into_iter().collect(),
        (_, 2..10) => vec![1, samples],
        _ => [1, 10, 100].into_iter().filter(|&k| k <= samples).collect(),
    }
}

/// C(some, k) / C(all, k), as a product so that nothing overflows.
fn all_drawn_from(some: u64, all: u64, k: u64) -> f64 {
    if some < k { 0.0 } else { (0..k).map(|i| (some - i) as f64 / (all - i) as f64).product() }
}

/// `truth` is what `estimate` estimates, given the chance that one sample passes.
fn over_tasks(
    tasks: impl IntoIterator<Item = Counts>,
    k: u64,
    estimate: impl Fn(Counts) -> f64,
    truth: impl Fn(f64) -> f64,
) -> Option<Rate> {
    let tasks: Vec<Counts> = tasks.into_iter().filter(|task| task.samples > 0).collect();
    if tasks.is_empty() || k == 0 || tasks.iter().any(|task| task.samples < k) {
        return None;
    }
    let values: Vec<f64> = tasks.iter().map(|&task| estimate(task)).collect();
    let value = values.iter().sum::<f64>() / values.len() as f64;
    let (low, high) = match tasks[..] {
        // One task has no spread between tasks to measure, so this is about that task alone.
        [only] => {
            let (passed, failed) = (only.passed as f64, only.failed() as f64);
            let low = beta_quantile(passed, failed + 1.0, TAIL);
            (truth(low), truth(beta_quantile(passed + 1.0, failed, 1.0 - TAIL)))
        }
        _ => (bound(&values, 0.0, TAIL), bound(&values, 1.0, 1.0 - TAIL)),
    };
    Some(Rate {
        value,
        low: low.min(value),
        high: high.max(value),
        tasks: tasks.len() as u64,
        samples: tasks.iter().map(|task| task.samples).sum(),
    })
}

/// One end of the interval for a mean of values in [0, 1]: a quantile of their mean under uniform
/// random weights, with one more value, `unseen`, for the worst task that was not drawn.
///
/// That mean is taken to be a beta variable of the same range, mean and variance. This is exact
/// for values of 0 and 1, where the result is the Clopper-Pearson bound.
fn bound(values: &[f64], unseen: f64, level: f64) -> f64 {
    let all = || values.iter().copied().chain([unseen]);
    let (least, most) = (all().fold(1.0, f64::min), all().fold(0.0, f64::max));
    if most - least < 1e-12 {
        return unseen;
    }
    let scaled = || all().map(|value| (value - least) / (most - least));
    let count = (values.len() + 1) as f64;
    let mean = scaled().sum::<f64>() / count;
    let spread = scaled().map(|value| (value - mean).powi(2)).sum::<f64>() / count;
    let weight = mean * (1.0 - mean) * (count + 1.0) / spread - 1.0;
    least + (most - least) * beta_quantile(mean * weight, (1.0 - mean) * weight, level)
}

/// By bisection, which ends whatever the parameters are.
fn beta_quantile(a: f64, b: f64, level: f64) -> f64 {
    if a <= 0.0 || b <= 0.0 {
        return if a <= 0.0 { 0.0 } else { 1.0 };
    }
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..40 {
        let middle = (low + high) / 2.0;
        if checked_beta_reg(a, b, middle).is_ok_and(|below| below < level) {
            low = middle;
        } else {
            high = middle;
        }
    }
    (low + high) / 2.0
}

/// `62.5%`. Only none and all are shown as `0%` and `100%`.
pub fn percent(share: f64) -> String {
    match share {
        ..=0.0 => "0%".to_owned(),
        1.0.. => "100%".to_owned(),
        _ => format!("{:.1}%", share * 100.0),
    }
}

/// `62.5% (48–75)`, with the interval rounded outwards.
impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (scale, places) = if self.high - self.low < 0.05 { (10.0, 1) } else { (1.0, 0) };
        let low = (self.low * 100.0 * scale + 1e-6).floor() / scale;
        let high = (self.high * 100.0 * scale).ceil() / scale;
        write!(f, "{} ({low:.places$}–{high:.places$})", percent(self.value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Rng;

    fn tasks(counts: &[(u64, u64)]) -> Vec<Counts> {
        counts.iter().map(|&(passed, samples)| Counts::new(passed, samples)).collect()
    }

    /// From scipy 1.17: `binomtest(passed, n).proportion_ci()`.
    #[test]
    fn single_samples_and_single_tasks_get_the_clopper_pearson_interval() {
        for (passed, n, low, high) in [
            (0, 5, 0.0, 0.5218237501049814),
            (1, 1, 0.025, 1.0),
            (7, 10, 0.3475471499399921, 0.9332604888222655),
            (102, 164, 0.5430232984267084, 0.6963860830807523),
            (3, 100_000, 6.186763915927223e-6, 8.767020256784099e-5),
            (620_000, 1_000_000, 0.6190478136079725, 0.6209514912751951),
        ] {
            let many = pass_at_k((0..n).map(|task| Counts::new(u64::from(task < passed), 1)), 1);
            for rate in [many.unwrap(), pass_at_k([Counts::new(passed, n)], 1).unwrap()] {
                assert!(
                    (rate.low - low).abs() < 1e-7 && (rate.high - high).abs() < 1e-7,
                    "{rate:?}"
                );
            }
        }
    }

    /// From scipy 1.17: the means of `hypergeom.sf(0, n, passed, k)` and `hypergeom.pmf(k, …)`.
    #[test]
    fn pass_at_k_and_pass_all_k_match_scipy() {
        let all = tasks(&[(0, 20), (3, 20), (11, 20), (20, 20), (150, 200), (0, 0)]);
        for (k, any, every) in [(1, 0.49, 0.49), (10, 0.778947276912646, 0.21043063347785548)] {
            assert!((pass_at_k(all.clone(), k).unwrap().value - any).abs() < 1e-12);
            assert!((pass_all_k(all.clone(), k).unwrap().value - every).abs() < 1e-12);
        }
        assert_eq!(pass_at_k(all, 21), None);
    }

    /// The bound that the beta variable stands in for, from a million Dirichlet draws in numpy.
    #[test]
    fn mixed_tasks_are_close_to_the_simulated_bound() {
        let rate = pass_at_k([9, 4, 7, 10, 2, 6, 8, 5, 3].map(|c| Counts::new(c, 10)), 1).unwrap();
        assert!((rate.low - 0.3566).abs() < 0.01 && (rate.high - 0.7971).abs() < 0.01, "{rate:?}");
    }

    #[test]
    fn repeating_tasks_that_never_vary_does_not_narrow_the_interval() {
        let ends = |n| pass_at_k(tasks(&[(n, n), (n, n), (0, n)]), 1).map(|r| (r.low, r.high));
        assert_eq!(ends(1), ends(1000));
    }

    #[test]
    fn intervals_cover_the_truth_with_few_tasks() {
        let populations: [&[usize]; 4] =
            [&[0, 95, 95, 95, 95], &[10, 30, 50, 70, 90], &[0, 0, 0, 5, 100], &[0, 50, 50, 50, 50]];
        let mut rng = Rng::new(1);
        for (chances, size) in populations.iter().flat_map(|p| [2, 5, 12, 40].map(|n| (p, n))) {
            let truth = chances.iter().sum::<usize>() as f64 / 500.0;
            let covered = (0..500).filter(|_| {
                let drawn = (0..size).map(|_| {
                    let chance = chances[rng.below(5)];
                    Counts::new((0..10).filter(|_| rng.below(100) < chance).count() as u64, 10)
                });
                pass_at_k(drawn, 1).is_some_and(|rate| (rate.low..=rate.high).contains(&truth))
            });
            let covered = covered.count();
            assert!(covered >= 475, "{covered} of 500 with {size} tasks from {chances:?}");
        }
    }

    #[test]
    fn only_none_and_all_go_without_a_decimal() {
        assert_eq!(
            [0.0, 1e-5, 0.625, 0.99999, 1.0].map(percent),
            ["0%", "0.0%", "62.5%", "100.0%", "100%"]
        );
        assert_eq!(pass_at_k([Counts::new(7, 10)], 1).unwrap().to_string(), "70.0% (34–94)");
    }
}
