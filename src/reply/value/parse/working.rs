//! Does the parser's arithmetic, and counts how much of it the writer left undone.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed};

use super::Parser;
use crate::reply::value::algebra::{Exact, Outcome, Sum};

/// How an expression was written.
#[derive(Clone, Copy, Debug, Default)]
pub struct Working {
    /// Operations that can be carried out: `2 + 3`, `√8`, `x + x`.
    pub steps: usize,
    /// Fractions that cancel: `6/8`.
    pub fractions: usize,
    /// Divisions by a root.
    pub roots_below: usize,
    /// Products with a sum in them: `2(x + 1)`.
    pub brackets: usize,
    /// Those of them in which neither side is a constant.
    pub products: usize,
    /// The pieces of the whole, as a product: three in `2(x + 1)^2`, and one in any sum.
    pub factors: usize,
}

/// Whether two terms have a symbol in common.
fn overlap(a: &Sum, b: &Sum) -> bool {
    let (Some(left), Some(right)) = (a.keys().next(), b.keys().next()) else { return true };
    a.len() + b.len() == 2 && left.keys().any(|atom| right.contains_key(atom))
}

fn has_coefficient(term: &Sum) -> bool {
    term.len() == 1 && term.values().all(|by| !by.abs().is_one())
}

impl Parser<'_> {
    pub(super) fn plus(&mut self, a: &Exact, b: &Exact) -> Outcome {
        let sum = self.work.add(a, b)?;
        self.working.steps +=
            usize::from(sum.terms() < a.terms() + b.terms() && sum.degree_below() == 0.0);
        Ok(sum)
    }

    pub(super) fn times(&mut self, a: &Exact, b: &Exact) -> Outcome {
        if a.rational().and(b.rational()).is_some() {
            self.working.steps += 1;
            return self.work.multiply(a, b);
        }
        let (left, right) = (a.sums().0, b.sums().0);
        if left.len().max(right.len()) > 1 {
            self.working.brackets += 1;
            self.working.products += usize::from(
                a.has_unknowns() == b.has_unknowns() && a.rational().or(b.rational()).is_none(),
            );
        }
        self.working.steps += usize::from(
            overlap(&left, &right) || has_coefficient(&left) && has_coefficient(&right),
        );
        self.work.multiply(a, b)
    }

    pub(super) fn over(&mut self, a: &Exact, b: &Exact) -> Outcome {
        let (top, bottom) = (a.sums().0, b.sums().0);
        let coefficients = || top.values().chain(bottom.values());
        let is_small = coefficients().all(|by| by.numer().bits() < 1000);
        let common = || coefficients().fold(BigInt::ZERO, |common, by| common.gcd(by.numer()));
        let cancels = coefficients().any(|by| !by.is_integer())
            || is_small && !common().is_one()
            || a.has_unknowns() && overlap(&top, &bottom);
        self.working.fractions += usize::from(cancels);
        let mut powers = bottom.keys().flat_map(|powers| powers.values());
        self.working.roots_below += usize::from(powers.any(|power| !power.is_integer()));
        self.work.divide(a, b)
    }

    /// `before` is the count of factors before the base was read, and `after` that after it.
    pub(super) fn raise(
        &mut self,
        base: &Exact,
        exponent: &Exact,
        [before, after]: [usize; 2],
    ) -> Outcome {
        let power = self.work.power(base, exponent)?;
        let times = exponent.float().filter(|times| times.fract() == 0.0 && *times > 1.0);
        let pieces = (after - before).saturating_mul(times.map_or(1, |times| times as usize));
        self.working.factors = (before + pieces.min(1000)).min(1 << 20);
        let is_expandable = base.terms() > 1 && times.is_some();
        self.working.brackets += usize::from(is_expandable);
        self.working.products += usize::from(is_expandable);
        let is_raised =
            |sum: Sum| sum.keys().flat_map(|powers| powers.values()).any(|n| !n.is_one());
        self.working.steps +=
            usize::from(times.is_some() && base.terms() == 1 && is_raised(base.sums().0));
        let is_scientific = base.float() == Some(10.0);
        self.working.steps += usize::from(
            !is_scientific && (power.rational().is_some() || has_coefficient(&power.sums().0)),
        );
        Ok(power)
    }
}
