//! How far a number may be from the expected one.

use schemars::JsonSchema;
use serde::Deserialize;

/// A number is close enough if it is within either bound. With neither, it must be equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tolerance {
    /// The greatest difference allowed.
    #[serde(alias = "abs")]
    pub absolute: Option<f64>,
    /// The greatest difference allowed, as a share of the expected value.
    #[serde(alias = "rel")]
    pub relative: Option<f64>,
}

impl Tolerance {
    pub fn is_set(self) -> bool {
        self.absolute.is_some() || self.relative.is_some()
    }

    /// Its part in a suite's fingerprint.
    pub fn describe(self) -> String {
        let bound =
            |bound: Option<f64>| bound.map(f64::to_bits).map_or(String::new(), |b| b.to_string());
        format!("{}/{}", bound(self.absolute), bound(self.relative))
    }

    /// NaN is close to nothing, and an infinity only to itself.
    pub fn allows(self, expected: f64, got: f64) -> bool {
        let gap = (expected - got).abs();
        expected == got
            || gap.is_finite()
                && (self.absolute.is_some_and(|most| gap <= most)
                    || self.relative.is_some_and(|share| gap <= share * expected.abs()))
    }
}
