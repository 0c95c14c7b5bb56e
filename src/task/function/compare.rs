//! Python's `==` on plain data, and the rules by which a returned value counts as right.

use num_bigint::BigInt;
use num_traits::FromPrimitive;

use super::wire::Datum;
use crate::suite::function::Rule;

pub fn accepts(rule: Rule, call: &[u8], expected: &Datum<'_>, got: &Datum<'_>) -> bool {
    let arguments = || Datum::read(call).at(1).clone();
    let is = |other: Option<f64>| other.is_some_and(|other| equal(&Datum::Float(other), got));
    equal(expected, got)
        || match rule {
            Rule::Within(tolerance) => alike(expected, got, &|a, b| {
                let is_integer = |value: &Datum<'_>| {
                    matches!(value, Datum::Bool(_) | Datum::Int(_) | Datum::Big(_))
                };
                !(is_integer(a) && is_integer(b))
                    && parts(a).zip(parts(b)).is_some_and(|(a, b)| {
                        tolerance.is_set()
                            && tolerance.allows(a.0, b.0)
                            && tolerance.allows(a.1, b.1)
                    })
            }),
            Rule::Close { atol } => {
                std::mem::discriminant(expected) == std::mem::discriminant(got)
                    && alike(expected, got, &|a, b| is_close(a, b, atol))
            }
            Rule::SameMembers => members(expected).is_some_and(|all| Some(all) == members(got)),
            Rule::Matched => {
                let found = |v: &Datum<'_>| !matches!(v, Datum::None | Datum::Bool(false));
                found(expected) == found(got)
            }
            Rule::Root { atol } => residue(&arguments(), got).is_some_and(|y| y.abs() <= atol),
            Rule::Pyramid => is(pyramid(&arguments())),
            Rule::PaddedDigits => is(padded_digits(&arguments())),
        }
}

/// The value as JSON or YAML would hold it, with lists for tuples.
pub fn listed<'a>(value: &Datum<'a>) -> Datum<'a> {
    match value {
        Datum::List(items) | Datum::Tuple(items) => Datum::List(items.iter().map(listed).collect()),
        Datum::Dict(pairs) => {
            Datum::Dict(pairs.iter().map(|(k, v)| (k.clone(), listed(v))).collect())
        }
        other => other.clone(),
    }
}

fn pyramid(arguments: &Datum<'_>) -> Option<f64> {
    let (edge, height) = (arguments.at(0).real()?, arguments.at(1).real()?);
    let slant = (edge * edge / 4.0 + height * height).sqrt();
    Some((edge * edge + 2.0 * edge * slant).round_ties_even())
}

fn padded_digits(arguments: &Datum<'_>) -> Option<f64> {
    let digits = |i| Some(whole(arguments.at(i))?.to_biguint()?.to_radix_le(10));
    let (a, b) = (digits(0)?, digits(1)?);
    let digit = |all: &[u8], place| all.get(place).copied().unwrap_or(0);
    let places = 0..a.len().max(b.len());
    Some(places.map(|place| f64::from(digit(&a, place).abs_diff(digit(&b, place)))).sum())
}

fn residue(arguments: &Datum<'_>, root: &Datum<'_>) -> Option<f64> {
    let x = root.real()?;
    let terms = arguments.at(0).items().iter().zip(0..);
    terms.map(|(coefficient, power)| Some(coefficient.real()? * x.powf(f64::from(power)))).sum()
}

fn is_close(expected: &Datum<'_>, got: &Datum<'_>, atol: f64) -> bool {
    let inexact = matches!(expected, Datum::Float(_) | Datum::Complex(..));
    parts(expected).zip(parts(got)).is_some_and(|(a, b)| {
        let gap = (a.0 - b.0).hypot(a.1 - b.1);
        inexact && gap.is_finite() && gap <= atol + 1e-7 * a.0.hypot(a.1)
    })
}

/// Python's `==`, except that NaN equals NaN: a reference must agree with itself.
pub fn equal(a: &Datum<'_>, b: &Datum<'_>) -> bool {
    alike(a, b, &|_, _| false)
}

type Near<'n> = &'n dyn Fn(&Datum<'_>, &Datum<'_>) -> bool;

/// Equal, but for numbers that are `near`. Keys and members of sets must be equal exactly.
fn alike(a: &Datum<'_>, b: &Datum<'_>, near: Near<'_>) -> bool {
    match (a, b) {
        (Datum::None, Datum::None) | (Datum::Ellipsis, Datum::Ellipsis) => true,
        (Datum::Str(a), Datum::Str(b)) | (Datum::Bytes(a), Datum::Bytes(b)) => a == b,
        (Datum::List(a), Datum::List(b)) | (Datum::Tuple(a), Datum::Tuple(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| alike(a, b, near))
        }
        (Datum::Set(_), Datum::Set(_)) => members(a).is_some_and(|all| Some(all) == members(b)),
        (Datum::Dict(a), Datum::Dict(b)) => {
            a.len() == b.len()
                && by_key(a).zip(by_key(b)).is_some_and(|(a, b)| {
                    a.iter().zip(&b).all(|(a, b)| a.0 == b.0 && alike(a.1, b.1, near))
                })
        }
        (Datum::Foreign(a), Datum::Foreign(b)) => {
            a.name == b.name
                && !a.is_featureless()
                && alike(&a.items, &b.items, near)
                && alike(&a.attributes, &b.attributes, near)
        }
        _ => same_number(a, b) || near(a, b),
    }
}

fn same_number(a: &Datum<'_>, b: &Datum<'_>) -> bool {
    const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    let same = |a: f64, b: f64| a == b || a.is_nan() && b.is_nan();
    parts(a).zip(parts(b)).is_some_and(|(x, y)| {
        same(x.0, y.0) && same(x.1, y.1) && (x.0.abs() < EXACT || whole(a) == whole(b))
    })
}

/// The real and imaginary parts of a number.
fn parts(number: &Datum<'_>) -> Option<(f64, f64)> {
    match number {
        Datum::Complex(real, imaginary) => Some((*real, *imaginary)),
        _ => Some((number.real()?, 0.0)),
    }
}

/// The integer that a number equals.
fn whole(number: &Datum<'_>) -> Option<BigInt> {
    match number {
        Datum::Int(number) => Some((*number).into()),
        Datum::Big(number) => Some((**number).clone()),
        _ => parts(number)
            .filter(|(real, imaginary)| real.fract() == 0.0 && *imaginary == 0.0)
            .and_then(|(real, _)| BigInt::from_f64(real)),
    }
}

/// A form of a hashable value that is the same exactly for equal values, and can be sorted.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Hashed<'a> {
    None,
    Whole(BigInt),
    Inexact(u64, u64),
    Str(&'a [u8]),
    Bytes(&'a [u8]),
    Tuple(Vec<Self>),
    Set(Vec<Self>),
    Foreign(&'a [u8], Box<[Self; 2]>),
}

fn key<'a>(value: &Datum<'a>) -> Option<Hashed<'a>> {
    Some(match value {
        Datum::None => Hashed::None,
        Datum::Str(text) => Hashed::Str(text),
        Datum::Bytes(bytes) => Hashed::Bytes(bytes),
        Datum::Tuple(items) => Hashed::Tuple(items.iter().map(key).collect::<Option<_>>()?),
        Datum::Set(_) => Hashed::Set(members(value)?),
        Datum::Foreign(object) if !object.is_featureless() => {
            Hashed::Foreign(object.name, Box::new([key(&object.items)?, key(&object.attributes)?]))
        }
        _ => match whole(value) {
            Some(number) => Hashed::Whole(number),
            // Adding zero turns -0.0 into 0.0.
            None => parts(value)
                .map(|(a, b)| Hashed::Inexact((a + 0.0).to_bits(), (b + 0.0).to_bits()))?,
        },
    })
}

/// What `set(value)` holds, in a fixed order.
fn members<'a>(value: &Datum<'a>) -> Option<Vec<Hashed<'a>>> {
    let mut keys: Vec<Hashed<'a>> = match value {
        Datum::List(items) | Datum::Tuple(items) | Datum::Set(items) => {
            items.iter().map(key).collect::<Option<_>>()?
        }
        Datum::Dict(pairs) => pairs.iter().map(|pair| key(&pair.0)).collect::<Option<_>>()?,
        Datum::Foreign(object) => return members(&object.items),
        _ => return None,
    };
    keys.sort_unstable();
    keys.dedup();
    Some(keys)
}

fn by_key<'v, 'a>(pairs: &'v [(Datum<'a>, Datum<'a>)]) -> Option<Vec<(Hashed<'a>, &'v Datum<'a>)>> {
    let mut keyed: Vec<_> = pairs.iter().map(|(k, v)| Some((key(k)?, v))).collect::<Option<_>>()?;
    keyed.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    Some(keyed)
}

#[cfg(test)]
mod tests {
    use super::Datum::{Bool, Dict, Float, Int, List, Set, Tuple};
    use super::*;

    #[test]
    fn numbers_are_equal_across_types_but_only_exactly() {
        assert!(equal(&Int(1), &Bool(true)) && equal(&Int(2), &Float(2.0)));
        assert!(!equal(&Int((1 << 53) + 1), &Float((1_u64 << 53) as f64)));
        assert!(!equal(&Int(i64::MAX), &Int(i64::MAX - 1)));
        let huge = Datum::Big(Box::new(BigInt::from(10).pow(400)));
        assert!(equal(&huge, &huge) && !equal(&huge, &Float(f64::INFINITY)));
    }

    #[test]
    fn order_matters_only_in_sequences() {
        let (up, down) = ([Int(1), Int(2)], [Float(2.0), Bool(true)]);
        assert!(equal(&Set(up.clone().into()), &Set(down.clone().into())));
        assert!(!equal(&List(up.clone().into()), &List(down.clone().into())));
        assert!(!equal(&List(up.clone().into()), &Tuple(up.clone().into())));
        let dict = |keys: [Datum<'static>; 2]| Dict(keys.map(|k| (k.clone(), k)).into());
        assert!(equal(&dict(up), &dict(down)));
    }

    #[test]
    fn only_floats_may_be_close() {
        let close = |a, b| accepts(Rule::Close { atol: 1e-6 }, b"", &a, &b);
        assert!(close(Float(0.3), Float(0.300_000_9)) && !close(Float(0.3), Float(0.300_002)));
        assert!(!close(Int(10_000_000_000), Int(10_000_000_001)));
        assert!(!close(Float(f64::INFINITY), Float(1.0)));
    }

    #[test]
    fn second_readings_are_computed() {
        let pair = |a, b| Tuple([Int(a), Int(b)].into());
        assert_eq!(pyramid(&pair(6, 4)), Some(96.0));
        assert_eq!(padded_digits(&pair(123, 5)), Some(5.0));
    }
}
