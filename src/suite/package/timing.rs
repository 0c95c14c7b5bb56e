//! How the time limit of a package that states none follows from its own submissions' times.

use std::time::Duration;

use super::Metadata;
use super::rules::Demands;
use crate::base::{Candidate, Fault};
use crate::run::program::Source;

#[derive(Clone)]
pub struct Timing {
    pub(crate) multiplier: f64,
    /// The limit is a multiple of this many seconds.
    pub(crate) resolution: f64,
    /// The legacy tools round to the nearest second; the current format rounds up.
    pub(crate) legacy: bool,
    /// The submissions that must not be too slow, each with its cases unless that is all of them.
    pub timed: Vec<(Source, Option<Vec<usize>>)>,
}

impl Timing {
    pub(super) fn new(
        metadata: &Metadata,
        submissions: &[(Candidate, Demands)],
        cases: usize,
    ) -> Result<Self, Fault> {
        let legacy = metadata.legacy;
        let (key, default) = if legacy {
            ("/limits/time_multiplier", 5.0)
        } else {
            ("/limits/time_multipliers/ac_to_time_limit", 2.0)
        };
        let source = |candidate: &Candidate| Source {
            support: candidate.support_files().collect(),
            ..Source::new(candidate.answer.language().unwrap_or_default(), candidate.answer.text())
        };
        Ok(Self {
            multiplier: metadata.number(key)?.unwrap_or(default),
            resolution: metadata.number("/limits/time_resolution")?.unwrap_or(1.0),
            legacy,
            timed: submissions
                .iter()
                .filter(|(_, rules)| !rules.timed.is_empty())
                .map(|(candidate, rules)| {
                    (source(candidate), (rules.timed.len() < cases).then(|| rules.timed.clone()))
                })
                .collect(),
        })
    }

    pub fn seconds_for(&self, slowest: Duration) -> f64 {
        let steps = slowest.as_secs_f64() * self.multiplier / self.resolution;
        (if self.legacy { steps.round() } else { steps.ceil() }).max(1.0) * self.resolution
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_format_rounds_in_its_own_way() {
        let limit = |multiplier, resolution, legacy, milliseconds| {
            let timing = Timing { multiplier, resolution, legacy, timed: Vec::new() };
            timing.seconds_for(Duration::from_millis(milliseconds))
        };
        assert_eq!([10, 450, 550].map(|ms| limit(5.0, 1.0, true, ms)), [1.0, 2.0, 3.0]);
        assert_eq!([10, 510].map(|ms| limit(2.0, 0.5, false, ms)), [0.5, 1.5]);
    }
}
