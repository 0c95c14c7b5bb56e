//! New numbers: near old ones, on the edges that code mentions, and now and then very large.

use super::domain::Domain;
use super::vary::Varier;

impl Varier<'_> {
    /// A number that the code mentions, or that stands elsewhere in the arguments.
    fn known_number(&mut self) -> f64 {
        let all = if self.dice.one_in(2) { &self.constants.numbers } else { &self.nearby.numbers };
        self.dice.pick(all).copied().unwrap_or(0.0)
    }

    pub fn integer(&mut self, old: i128, domain: &Domain) -> i128 {
        let (least, most) = domain.range.map_or((0, 10), |(a, b)| (a as i128, b as i128));
        let dice = &mut *self.dice;
        let new = match dice.below(20) {
            0..=2 => old.saturating_add(dice.of([-2, -1, -1, 1, 1, 2])),
            3 | 4 => dice.of([0, 0, 1, 1, 2, -1]),
            5..=7 => dice.between(0, 12),
            8 | 9 => dice.between(least, most),
            10 => dice.between(0, 130),
            11 => old.saturating_neg(),
            12 => dice.of([old / 2, old / 10, old.saturating_mul(2), old.saturating_mul(10)]),
            13 => dice.between(2, 12).pow(dice.of([2, 2, 3, 3, 4, 5])) + dice.of([0, 0, 0, 1, -1]),
            14 => (old % 10_000) * 10 + dice.between(0, 9),
            15 => {
                let (a, b) = (self.known_number(), self.known_number());
                self.dice.of([a + b, a - b, a * b]) as i128
            }
            _ => (self.known_number() as i128).saturating_add(self.dice.of([0, 0, 0, 0, 1, -1])),
        };
        let is_flipped =
            (least < 0 || self.is_guarded) && self.dice.one_in(if least < 0 { 4 } else { 12 });
        if is_flipped { new.saturating_neg() } else { new }
    }

    /// Large enough to show an exponential answer; or, where a guard would refuse what is illegal,
    /// to show one that rounds.
    pub fn large_integer(&mut self, domain: &Domain) -> i128 {
        let dice = &mut *self.dice;
        let is_shown = domain.range.is_some_and(|(_, most)| most > 1e15);
        match dice.below(if self.is_guarded || is_shown { 8 } else { 5 }) {
            0 | 1 => dice.between(35, 100),
            2 => dice.between(100, 1000),
            3 => dice.between(1000, 20_000),
            4 => 10_i128.pow(dice.of([2, 3, 4, 5])) + dice.between(-1, 1),
            5 => dice.between(100_000, 2_000_000_000),
            6 => dice.between(1 << 53, (1 << 62) - 1),
            _ => dice.between(2, 40).pow(dice.of([6, 8, 9, 10, 11])) + dice.of([0, 0, 1, -1]),
        }
    }

    /// A short decimal. Longer ones would set right answers apart by their rounding.
    pub fn float(&mut self, old: f64, domain: &Domain) -> f64 {
        let (least, most) = domain.range.unwrap_or((0.0, 10.0));
        let dice = &mut *self.dice;
        let new = match dice.below(12) {
            0 => old + dice.of([-1.0, -0.5, -0.1, 0.01, 0.1, 0.5, 1.0]),
            1 => dice.of([old.trunc(), old.trunc() + 0.5, -old]),
            2 => old * dice.of([0.1, 0.5, 2.0, 10.0]),
            3 | 4 => least + (most - least) * dice.below(101) as f64 / 100.0,
            5 | 6 => dice.below(41) as f64 / dice.of([2.0, 4.0, 10.0]),
            7 => (self.known_number() - self.known_number()).abs(),
            8 | 9 => self.known_number(),
            _ => self.integer(old as i128, domain).clamp(-1_000_000, 1_000_000) as f64,
        };
        let is_flipped = (least < 0.0 || self.is_guarded) && self.dice.one_in(6);
        let new = ((if is_flipped { -new } else { new }) * 1000.0).round() / 1000.0;
        // Adding zero turns -0.0 into 0.0.
        if new.abs() <= least.abs().max(most).clamp(1e6, 1e300) { new + 0.0 } else { old }
    }
}
