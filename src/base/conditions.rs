//! What can change a verdict besides the answer and the suite. The serialised names are stored.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Fingerprint;

/// A hash of the source of this build, and so of its rules.
pub(super) static RULES: &str = env!("REFGRADE_RULES");

/// A judgement is reused only under equal conditions. The default stands for those that were never
/// recorded, and equals none that hold today.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Conditions {
    rules: Cow<'static, str>,
    /// What the judgement needed of the machine, by the names that people are shown: `isolation`,
    /// each language, an inferred time limit.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub machine: BTreeMap<String, String>,
    /// Of the flags and keys that bear on a judgement and are no part of its suite.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settings: Option<Fingerprint>,
}

impl Conditions {
    /// Those of a judgement that runs nothing.
    pub fn of_this_build() -> Self {
        Self { rules: RULES.into(), ..Self::default() }
    }

    pub fn is_unknown(&self) -> bool {
        self.rules.is_empty()
    }

    /// The parts of the machine that both needed, and that differ. Two programs in different
    /// languages are no sign of a changed machine.
    pub fn machine_changes<'a>(&'a self, other: &Self) -> Vec<&'a str> {
        let differs = |name: &str, own| other.machine.get(name).is_some_and(|theirs| theirs != own);
        let changed = self.machine.iter().filter(|(name, own)| differs(name, *own));
        changed.map(|(name, _)| name.as_str()).collect()
    }

    pub fn drift(&self, other: &Self) -> Drift {
        let mut drift = Drift::empty();
        drift.set(Drift::MACHINE, !self.machine_changes(other).is_empty());
        drift.set(Drift::RULES, self.rules != other.rules);
        drift
    }

    /// "the machine changed: python", "refgrade changed", both, or nothing.
    pub fn describe_drift(&self, other: &Self) -> Option<String> {
        let parts = self.machine_changes(other).join(", ");
        match self.drift(other) {
            Drift::MACHINE => Some(format!("the machine changed: {parts}")),
            Drift::RULES => Some("refgrade changed".to_owned()),
            drift => drift.is_all().then(|| format!("refgrade and the machine changed: {parts}")),
        }
    }

    /// Gathers the rules and machine of a whole run. Where its parts ran on different machines,
    /// the order of its trials does not decide which is kept.
    pub fn include(&mut self, other: &Self) {
        if other.rules > self.rules {
            self.rules.clone_from(&other.rules);
        }
        for (name, value) in &other.machine {
            if self.machine.get(name).is_none_or(|own| value > own) {
                self.machine.insert(name.clone(), value.clone());
            }
        }
    }
}

bitflags::bitflags! {
    /// How two sets of conditions differ. The ledger stores the bits.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Drift: u8 {
        const MACHINE = 1;
        const RULES = 2;
    }
}

impl Drift {
    pub fn among<'a>(all: impl IntoIterator<Item = &'a Conditions>) -> Self {
        let mut all = all.into_iter();
        let (mut seen, mut drift) = (all.next().cloned().unwrap_or_default(), Self::default());
        for one in all {
            drift |= one.drift(&seen);
            seen.include(one);
        }
        drift
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on(parts: &[(&str, &str)]) -> Conditions {
        let machine = parts.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        Conditions { machine, ..Conditions::of_this_build() }
    }

    #[test]
    fn only_what_both_needed_can_have_changed() {
        let (prose, c) = (on(&[]), on(&[("c", "1")]));
        let (python, newer) = (on(&[("python", "1")]), on(&[("python", "2")]));
        assert_eq!(Drift::among([&prose, &python, &c]), Drift::default());
        assert_eq!(Drift::among([&python, &c, &newer]), Drift::MACHINE);
        assert_eq!(newer.describe_drift(&python).unwrap(), "the machine changed: python");
        assert_eq!(prose.describe_drift(&Conditions::default()).unwrap(), "refgrade changed");
    }
}
