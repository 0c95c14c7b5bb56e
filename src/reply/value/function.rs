//! Factorials, binomials, logarithms and other named functions of exact values.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};

use super::algebra::{Atom, Exact, Outcome, Refusal, Work, bits};
use super::sample::samples;

pub const NAMES: &str = "sqrt ln log lg exp abs factorial floor ceil sin cos tan tg cot ctg sec csc \
    arcsin arccos arctan arctg asin acos atan sinh cosh tanh";

fn count(value: &Exact) -> Option<u64> {
    value.rational().filter(|value| value.is_integer())?.to_u64()
}

pub fn pi() -> Exact {
    Atom::Constant("pi".into(), std::f64::consts::PI.to_bits()).into()
}

pub fn euler() -> Exact {
    Atom::Constant("e".into(), std::f64::consts::E.to_bits()).into()
}

impl Work {
    /// A function of `parts` that is known only by how it is written and `at` sample points.
    pub(super) fn opaque(
        &self,
        name: String,
        parts: &[&Exact],
        at: impl Fn(usize) -> f64,
    ) -> Outcome<Atom> {
        if name.len() > 400 {
            self.spend(name.len() as u64 * 100)?;
            return Err(Refusal::TooLarge);
        }
        Ok(match at(0) {
            float if float.is_finite() && !parts.iter().any(|part| part.has_unknowns()) => {
                Atom::Constant(name, float.to_bits())
            }
            _ => Atom::Unknown(name, samples(at)),
        })
    }

    /// The primes of a fraction with their powers. A factor too hard to split counts as a prime.
    pub(super) fn factors(&self, value: &BigRational) -> Option<Vec<(u64, i64)>> {
        let mut factors = Vec::new();
        for (part, sign) in [(value.numer(), 1), (value.denom(), -1)] {
            let mut rest = part.magnitude().to_u64().filter(|&rest| rest > 0)?;
            let mut prime = 2;
            while prime < 10_000 && prime * prime <= rest {
                if rest % prime == 0 {
                    factors.push((prime, sign));
                    rest /= prime;
                } else {
                    prime += 1;
                }
            }
            self.spend(prime).ok()?;
            match rest.isqrt() {
                _ if rest == 1 => {}
                root if root * root == rest => factors.push((root, 2 * sign)),
                _ => factors.push((rest, sign)),
            }
        }
        Some(factors)
    }

    pub fn radians(&self, degrees: &Exact) -> Outcome {
        self.divide(&self.multiply(degrees, &pi())?, &Exact::whole(180))
    }

    pub fn factorial(&self, value: &Exact) -> Outcome {
        if value.has_unknowns() {
            return Ok(self.opaque(format!("({value})!"), &[], |_| f64::NAN)?.into());
        }
        let is_count = value.rational().is_some_and(|n| n.is_integer() && !n.is_negative());
        let n =
            count(value).ok_or(if is_count { Refusal::TooLarge } else { Refusal::Malformed })?;
        self.afford(n.saturating_mul(u64::from(n.max(1).ilog2())))?;
        Ok(Exact::whole((1..=n).product::<BigInt>()))
    }

    pub fn binomial(&self, n: &Exact, k: &Exact) -> Outcome {
        let Some(k) = count(k) else {
            return Ok(self.opaque(format!("binomial({n}, {k})"), &[], |_| f64::NAN)?.into());
        };
        (0..k).try_fold(Exact::whole(1), |product, taken| {
            self.spend(100)?;
            let left = self.add(n, &Exact::whole(taken).negated())?;
            self.divide(&self.multiply(&product, &left)?, &Exact::whole(taken + 1))
        })
    }

    /// Applies one of [`NAMES`].
    pub fn apply(&self, name: &str, value: &Exact) -> Outcome {
        let function: fn(f64) -> f64 = match (name, value.float()) {
            ("sqrt", _) => return self.power(value, &BigRational::new(1.into(), 2.into()).into()),
            ("factorial", _) => return self.factorial(value),
            ("exp", _) => return self.power(&euler(), value),
            ("abs", Some(..0.0)) => return Ok(value.clone().negated()),
            ("abs", Some(_)) => return Ok(value.clone()),
            // `|1 - x|` is `|x - 1|`.
            ("abs", None) if value.at(0) < 0.0 => {
                return self.apply(name, &value.clone().negated());
            }
            ("floor" | "ceil", _) if value.rational().is_some() => {
                let round = if name == "floor" { BigRational::floor } else { BigRational::ceil };
                return value.rational().map(|value| round(value).into()).ok_or(Refusal::Malformed);
            }
            ("lg", _) => {
                return self
                    .divide(&self.apply("ln", value)?, &self.apply("ln", &Exact::whole(10))?);
            }
            // Its base is not said, so it is a variable.
            ("log", _) => {
                let base = Exact::from(Atom::variable("base"));
                let at = |point| value.at(point).log(base.at(point).abs() + 2.0);
                return Ok(self.opaque(format!("log({value})"), &[&base], at)?.into());
            }
            ("ln", _) => {
                let positive = value.rational().filter(|value| value.is_positive());
                if let Some(factors) = positive.and_then(|value| self.factors(value)) {
                    return self.sum_of_logarithms(&factors);
                }
                f64::ln
            }
            ("sin", _) => f64::sin,
            ("cos", _) => f64::cos,
            ("tan" | "tg", _) => f64::tan,
            ("cot" | "ctg", _) => |x| x.tan().recip(),
            ("sec", _) => |x| x.cos().recip(),
            ("csc", _) => |x| x.sin().recip(),
            ("arcsin" | "asin", _) => f64::asin,
            ("arccos" | "acos", _) => f64::acos,
            ("arctan" | "arctg" | "atan", _) => f64::atan,
            ("sinh", _) => f64::sinh,
            ("cosh", _) => f64::cosh,
            ("tanh", _) => f64::tanh,
            // A few points say nothing of where it jumps or turns.
            _ => |_| f64::NAN,
        };
        // `sin π` is 0, which no sum of floats would show.
        let turns = self.divide(value, &pi())?;
        let is_simple = turns.rational().is_some_and(|turns| bits(turns) < 12);
        if is_simple && function(value.at(0)).abs() < 1e-12 {
            return Ok(Exact::whole(0));
        }
        Ok(self
            .opaque(format!("{name}({value})"), &[value], |point| function(value.at(point)))?
            .into())
    }

    fn sum_of_logarithms(&self, factors: &[(u64, i64)]) -> Outcome {
        factors.iter().try_fold(Exact::whole(0), |sum, &(prime, times)| {
            let atom = self.opaque(format!("ln({prime})"), &[], |_| (prime as f64).ln())?;
            self.add(&sum, &self.multiply(&atom.into(), &Exact::whole(times))?)
        })
    }
}
