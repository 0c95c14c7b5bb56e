//! Exact arithmetic on quotients of polynomials in variables, roots, `π` and `i`.
//!
//! Sums are kept in a normal form, so two expressions are equal when their cross products are the
//! same. Floats decide only what has a function or a nested root in it: see [`super::sample`].

use std::cell::Cell;
use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_rational::{BigRational, Rational64};
use num_traits::{CheckedAdd, CheckedMul, One, Signed, ToPrimitive, Zero};

use super::sample::{self, Samples};

/// A factor that arithmetic cannot open further.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Atom {
    /// A prime under a root: its power lies between 0 and 1.
    Prime(u64),
    Imaginary,
    /// `pi` or `ln(2)`, with the bits of its nearest float.
    Constant(String, u64),
    /// A variable, or a function of one.
    Unknown(String, Samples),
}

pub type Powers = BTreeMap<Atom, Rational64>;
pub type Sum = BTreeMap<Powers, BigRational>;

#[derive(Clone, Debug)]
pub enum Exact {
    Rational(BigRational),
    /// The second sum divides the first.
    Quotient(Sum, Sum),
}

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// It is not an expression, or divides by zero.
    Malformed,
    TooLarge,
}

pub type Outcome<T = Exact> = Result<T, Refusal>;

fn constant(value: BigRational) -> Sum {
    if value.is_zero() { Sum::new() } else { Sum::from([(Powers::new(), value)]) }
}

pub fn bits(value: &BigRational) -> u64 {
    value.numer().bits() + value.denom().bits()
}

impl From<BigRational> for Exact {
    fn from(value: BigRational) -> Self {
        Self::Rational(value)
    }
}

impl From<Atom> for Exact {
    fn from(atom: Atom) -> Self {
        let term = (Powers::from([(atom, Rational64::one())]), BigRational::one());
        Self::Quotient(Sum::from([term]), constant(BigRational::one()))
    }
}

impl Exact {
    pub fn whole(value: impl Into<BigInt>) -> Self {
        Self::Rational(value.into().into())
    }

    pub fn rational(&self) -> Option<&BigRational> {
        match self {
            Self::Rational(value) => Some(value),
            Self::Quotient(..) => None,
        }
    }

    pub fn is_whole(&self) -> bool {
        self.rational().is_some_and(BigRational::is_integer)
    }

    pub fn has_unknowns(&self) -> bool {
        let Self::Quotient(top, bottom) = self else { return false };
        let mut atoms = top.keys().chain(bottom.keys()).flat_map(Powers::keys);
        atoms.any(|atom| matches!(atom, Atom::Unknown(..)))
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Rational(value) => Self::Rational(-value),
            Self::Quotient(top, bottom) => {
                Self::Quotient(top.into_iter().map(|(powers, by)| (powers, -by)).collect(), bottom)
            }
        }
    }

    /// Equal by algebra alone.
    pub fn is(&self, other: &Self) -> bool {
        self.differs_by(other, |_| false)
    }

    pub fn equals(&self, other: &Self) -> bool {
        self.differs_by(other, sample::vanishes)
    }

    fn differs_by(&self, other: &Self, is_nothing: fn(&Sum) -> bool) -> bool {
        if let (Self::Rational(a), Self::Rational(b)) = (self, other) {
            return a.numer() == b.numer() && a.denom() == b.denom();
        }
        Work::default().add(self, &other.clone().negated()).is_ok_and(|gap| match gap {
            Self::Rational(gap) => gap.is_zero(),
            Self::Quotient(top, _) => is_nothing(&top),
        })
    }

    pub fn terms(&self) -> usize {
        if let Self::Quotient(top, _) = self { top.len() } else { 1 }
    }

    /// The degree of its denominator, if that is a sum.
    pub fn degree_below(&self) -> f64 {
        let Self::Quotient(_, bottom) = self else { return 0.0 };
        let degree = |powers: &Powers| powers.values().filter_map(|n| n.abs().to_f64()).sum();
        bottom.keys().map(degree).fold(0.0, f64::max)
    }

    /// With one variable in the place of another, unless it has both.
    pub fn renamed(&self, from: &str, to: &str) -> Option<Self> {
        let Self::Quotient(top, bottom) = self else { return None };
        let (from, to) = (Atom::variable(from), Atom::variable(to));
        let rename = |(powers, by): (&Powers, &BigRational)| {
            let swap = |atom: &Atom| if *atom == from { to.clone() } else { atom.clone() };
            let renamed = powers.iter().map(|(atom, power)| (swap(atom), *power)).collect();
            (!powers.contains_key(&to)).then(|| (renamed, by.clone()))
        };
        let all = |sum: &Sum| sum.iter().map(rename).collect::<Option<Sum>>();
        Some(Self::Quotient(all(top)?, all(bottom)?))
    }

    pub(super) fn sums(&self) -> (Sum, Sum) {
        match self {
            Self::Rational(value) => (constant(value.clone()), constant(BigRational::one())),
            Self::Quotient(top, bottom) => (top.clone(), bottom.clone()),
        }
    }
}

/// Does arithmetic out of a fixed allowance, so that no reply can make it slow.
pub struct Work(Cell<u64>);

impl Default for Work {
    fn default() -> Self {
        Self(Cell::new(8_000_000))
    }
}

/// About 20,000 decimal digits.
const MOST_BITS: u64 = 66_500;
const MOST_TERMS: usize = 200;
/// What one product of two terms costs, in products of two machine words.
const TERM_COST: u64 = 100;

impl Work {
    pub(super) fn spend(&self, amount: u64) -> Outcome<()> {
        self.0.set(self.0.get().checked_sub(amount).ok_or(Refusal::TooLarge)?);
        Ok(())
    }

    /// Pays for making a number of this many bits.
    pub(super) fn afford(&self, bits: u64) -> Outcome<()> {
        if bits > MOST_BITS { Err(Refusal::TooLarge) } else { self.spend((1 + bits / 64).pow(2)) }
    }

    fn plus(&self, a: &BigRational, b: &BigRational) -> Outcome<BigRational> {
        self.afford(bits(a).max(bits(b)))?;
        let both_whole = a.is_integer() && b.is_integer();
        Ok(if both_whole { (a.numer() + b.numer()).into() } else { a + b })
    }

    fn times(&self, a: &BigRational, b: &BigRational) -> Outcome<BigRational> {
        self.afford(bits(a) + bits(b))?;
        let both_whole = a.is_integer() && b.is_integer();
        Ok(if both_whole { (a.numer() * b.numer()).into() } else { a * b })
    }

    fn gather(&self, sum: &mut Sum, powers: Powers, by: BigRational) -> Outcome<()> {
        let total = match sum.remove(&powers) {
            Some(earlier) => self.plus(&earlier, &by)?,
            None => by,
        };
        if !total.is_zero() {
            sum.insert(powers, total);
        }
        if sum.len() > MOST_TERMS { Err(Refusal::TooLarge) } else { Ok(()) }
    }

    /// Moves whole powers of primes and of `i` into the coefficient.
    fn tidy(&self, powers: Powers, mut by: BigRational) -> Outcome<(Powers, BigRational)> {
        let mut kept = Powers::new();
        for (atom, mut power) in powers {
            if power.numer().unsigned_abs().max(power.denom().unsigned_abs()) > 1 << 30 {
                return Err(Refusal::TooLarge);
            }
            let (square, step) = match atom {
                Atom::Prime(prime) => (BigInt::from(prime), 1),
                Atom::Imaginary => (BigInt::from(-1), 2),
                _ => (BigInt::one(), 0),
            };
            if step > 0 {
                let whole = (power / step).floor().to_integer();
                by = self.times(&by, &self.whole_power(&square.into(), whole)?)?;
                power -= whole * step;
            }
            if !power.is_zero() {
                kept.insert(atom, power);
            }
        }
        Ok((kept, by))
    }

    fn product(&self, a: &Sum, b: &Sum) -> Outcome<Sum> {
        let mut sum = Sum::new();
        for ((left, x), (right, y)) in a.iter().flat_map(|a| b.iter().map(move |b| (a, b))) {
            self.spend(TERM_COST * (1 + left.len() + right.len()) as u64)?;
            let mut powers = left.clone();
            for (atom, power) in right {
                let total = powers.entry(atom.clone()).or_default();
                *total = total.checked_add(power).ok_or(Refusal::TooLarge)?;
            }
            let (powers, by) = self.tidy(powers, self.times(x, y)?)?;
            self.gather(&mut sum, powers, by)?;
        }
        Ok(sum)
    }

    fn quotient(&self, mut top: Sum, mut bottom: Sum) -> Outcome {
        let (powers, by) = bottom.first_key_value().ok_or(Refusal::Malformed)?;
        if bottom.len() == 1 && !(powers.is_empty() && by.is_one()) {
            let inverse = powers.iter().map(|(atom, power)| (atom.clone(), -power)).collect();
            top = self.product(&top, &Sum::from([(inverse, by.recip())]))?;
            bottom = constant(BigRational::one());
        }
        let (Some(a), Some(b)) = (top.values().next(), bottom.values().next()) else {
            return Ok(Exact::whole(0));
        };
        if top.keys().eq(bottom.keys()) {
            let ratio = self.times(a, &b.recip())?;
            if self.product(&bottom, &constant(ratio.clone()))? == top {
                return Ok(ratio.into());
            }
        }
        Ok(Exact::Quotient(top, bottom))
    }

    pub fn add(&self, a: &Exact, b: &Exact) -> Outcome {
        if let (Exact::Rational(a), Exact::Rational(b)) = (a, b) {
            return Ok(self.plus(a, b)?.into());
        }
        let ((a, under_a), (b, under_b)) = (a.sums(), b.sums());
        let mut top = self.product(&a, &under_b)?;
        for (powers, by) in self.product(&b, &under_a)? {
            self.gather(&mut top, powers, by)?;
        }
        self.quotient(top, self.product(&under_a, &under_b)?)
    }

    pub fn multiply(&self, a: &Exact, b: &Exact) -> Outcome {
        if let (Exact::Rational(a), Exact::Rational(b)) = (a, b) {
            return Ok(self.times(a, b)?.into());
        }
        let ((a, under_a), (b, under_b)) = (a.sums(), b.sums());
        self.quotient(self.product(&a, &b)?, self.product(&under_a, &under_b)?)
    }

    pub fn divide(&self, a: &Exact, b: &Exact) -> Outcome {
        match b {
            Exact::Rational(b) if b.is_zero() => Err(Refusal::Malformed),
            Exact::Rational(b) => self.multiply(a, &b.recip().into()),
            Exact::Quotient(top, under) => {
                self.multiply(a, &Exact::Quotient(under.clone(), top.clone()))
            }
        }
    }

    fn whole_power(&self, base: &BigRational, power: i64) -> Outcome<BigRational> {
        if base.is_zero() && power <= 0 {
            return Err(Refusal::Malformed);
        }
        self.afford(bits(base).saturating_sub(2).saturating_mul(power.unsigned_abs()))?;
        Ok(base.pow(i32::try_from(power).map_err(|_| Refusal::TooLarge)?))
    }

    pub fn power(&self, base: &Exact, exponent: &Exact) -> Outcome {
        let Some(exponent) = exponent.rational() else {
            return self.symbolic_power(base, exponent);
        };
        let small = |part: &BigInt| part.to_i32().map(i64::from).ok_or(Refusal::TooLarge);
        let power = Rational64::new(small(exponent.numer())?, small(exponent.denom())?);
        match base {
            Exact::Rational(base) if power.is_integer() => {
                Ok(self.whole_power(base, power.to_integer())?.into())
            }
            Exact::Rational(zero) if zero.is_zero() && power.is_positive() => Ok(base.clone()),
            _ if power.is_integer() => {
                let mut factors = 0..power.numer().unsigned_abs();
                let product = factors.try_fold(Exact::whole(1), |p, _| self.multiply(&p, base))?;
                if power.is_negative() {
                    self.divide(&Exact::whole(1), &product)
                } else {
                    Ok(product)
                }
            }
            _ => self.root(base, power),
        }
    }

    fn root(&self, base: &Exact, power: Rational64) -> Outcome {
        let (top, bottom) = base.sums();
        // √(x²) is not x, so only a term without powers of variables is opened.
        let is_plain = |(atom, own): (&Atom, &Rational64)| match atom {
            Atom::Unknown(..) => own.abs().is_one(),
            atom => *atom != Atom::Imaginary,
        };
        let term = top.first_key_value().filter(|_| top.len() == 1 && bottom.len() == 1);
        let opened = term.filter(|(powers, _)| powers.iter().all(is_plain));
        let opened = opened.and_then(|(powers, by)| Some((powers, by, self.factors(by)?)));
        let (mut powers, mut by) = (Powers::new(), BigRational::one());
        if let Some((own, coefficient, factors)) = opened {
            powers.clone_from(own);
            for (prime, count) in factors {
                *powers.entry(Atom::Prime(prime)).or_default() += count;
            }
            if coefficient.is_negative() && power.denom() % 2 == 0 {
                powers.insert(Atom::Imaginary, 2.into());
            } else if coefficient.is_negative() && power.numer() % 2 != 0 {
                by = -by;
            }
        } else if let Some(root) = base.rational().and_then(|base| exact_root(base, *power.denom()))
        {
            return Ok(self.whole_power(&root, *power.numer())?.into());
        } else {
            let atom = self.opaque(format!("({base})"), &[base], |point| base.at(point))?;
            powers.insert(atom, Rational64::one());
        }
        for own in powers.values_mut() {
            *own = own.checked_mul(&power).ok_or(Refusal::TooLarge)?;
        }
        self.quotient(Sum::from([self.tidy(powers, by)?]), constant(BigRational::one()))
    }

    /// Splits `2^(n+1)` into `2 · (2^n)`, so that it equals its other spellings.
    fn symbolic_power(&self, base: &Exact, exponent: &Exact) -> Outcome {
        let (top, bottom) = exponent.sums();
        top.into_iter().try_fold(Exact::whole(1), |product, (powers, by)| {
            let unit = self.quotient(Sum::from([(powers, BigRational::one())]), bottom.clone())?;
            let inner = if unit.rational().is_some() {
                base.clone()
            } else {
                let at = |point| base.at(point).powf(unit.at(point));
                self.opaque(format!("({base})^({unit})"), &[base, &unit], at)?.into()
            };
            self.multiply(&product, &self.power(&inner, &by.into())?)
        })
    }
}

fn exact_root(value: &BigRational, degree: i64) -> Option<BigRational> {
    let degree =
        u32::try_from(degree).ok().filter(|&degree| degree < 100 && value.is_positive())?;
    let root = |part: &BigInt| Some(part.nth_root(degree)).filter(|root| root.pow(degree) == *part);
    Some(BigRational::new(root(value.numer())?, root(value.denom())?))
}
