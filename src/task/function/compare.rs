//! Python's `==` on plain data, and the rules by which a returned value counts as right.

use num_bigint::BigInt;
use num_traits::FromPrimitive;

use super::wire::Value;
use crate::suite::function::Rule;

pub fn accepts(rule: Rule, call: &[u8], expected: &Value<'_>, got: &Value<'_>) -> bool {
    let arguments = || Value::read(call).at(1).clone();
    let is = |other: Option<f64>| other.is_some_and(|other| equal(&Value::Float(other), got));
    equal(expected, got)
        || match rule {
            Rule::Within(tolerance) => alike(expected, got, &|a, b| {
                let is_integer = |value: &Value<'_>| {
                    matches!(value, Value::Bool(_) | Value::Int(_) | Value::Big(_))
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
                let found = |v: &Value<'_>| !matches!(v, Value::None | Value::Bool(false));
                found(expected) == found(got)
            }
            Rule::Root { atol } => residue(&arguments(), got).is_some_and(|y| y.abs() <= atol),
            Rule::Pyramid => is(pyramid(&arguments())),
            Rule::PaddedDigits => is(padded_digits(&arguments())),
        }
}

fn pyramid(arguments: &Value<'_>) -> Option<f64> {
    let (edge, height) = (arguments.at(0).real()?, arguments.at(1).real()?);
    let slant = (edge * edge / 4.0 + height * height).sqrt();
    Some((edge * edge + 2.0 * edge * slant).round_ties_even())
}

fn padded_digits(arguments: &Value<'_>) -> Option<f64> {
    let digits = |i| Some(whole(arguments.at(i))?.to_biguint()?.to_radix_le(10));
    let (a, b) = (digits(0)?, digits(1)?);
    let digit = |all: &[u8], place| all.get(place).copied().unwrap_or(0);
    let places = 0..a.len().max(b.len());
    Some(places.map(|place| f64::from(digit(&a, place).abs_diff(digit(&b, place)))).sum())
}

fn residue(arguments: &Value<'_>, root: &Value<'_>) -> Option<f64> {
    let x = root.real()?;
    let terms = arguments.at(0).items().iter().zip(0..);
    terms.map(|(coefficient, power)| Some(coefficient.real()? * x.powf(f64::from(power)))).sum()
}

fn is_close(expected: &Value<'_>, got: &Value<'_>, atol: f64) -> bool {
    let inexact = matches!(expected, Value::Float(_) | Value::Complex(..));
    parts(expected).zip(parts(got)).is_some_and(|(a, b)| {
        let gap = (a.0 - b.0).hypot(a.1 - b.1);
        inexact && gap.is_finite() && gap <= atol + 1e-7 * a.0.hypot(a.1)
    })
}

/// Python's `==`, except that NaN equals NaN: a reference must agree with itself.
pub fn equal(a: &Value<'_>, b: &Value<'_>) -> bool {
    alike(a, b, &|_, _| false)
}

type Near<'n> = &'n dyn Fn(&Value<'_>, &Value<'_>) -> bool;

/// Equal, but for numbers that are `near`. Keys and members of sets must be equal exactly.
fn alike(a: &Value<'_>, b: &Value<'_>, near: Near<'_>) -> bool {
    match (a, b) {
        (Value::None, Value::None) | (Value::Ellipsis, Value::Ellipsis) => true,
        (Value::Str(a), Value::Str(b)) | (Value::Bytes(a), Value::Bytes(b)) => a == b,
        (Value::List(a), Value::List(b)) | (Value::Tuple(a), Value::Tuple(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| alike(a, b, near))
        }
        (Value::Set(_), Value::Set(_)) => members(a).is_some_and(|all| Some(all) == members(b)),
        (Value::Dict(a), Value::Dict(b)) => {
            a.len() == b.len()
                && by_key(a).zip(by_key(b)).is_some_and(|(a, b)| {
                    a.iter().zip(&b).all(|(a, b)| a.0 == b.0 && alike(a.1, b.1, near))
                })
        }
        (Value::Object(a), Value::Object(b)) => {
            a.name == b.name
                && !a.is_featureless()
                && alike(&a.items, &b.items, near)
                && alike(&a.attributes, &b.attributes, near)
        }
        _ => same_number(a, b) || near(a, b),
    }
}

fn same_number(a: &Value<'_>, b: &Value<'_>) -> bool {
    const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    let same = |a: f64, b: f64| a == b || a.is_nan() && b.is_nan();
    parts(a).zip(parts(b)).is_some_and(|(x, y)| {
        same(x.0, y.0) && same(x.1, y.1) && (x.0.abs() < EXACT || whole(a) == whole(b))
    })
}

/// The real and imaginary parts of a number.
fn parts(number: &Value<'_>) -> Option<(f64, f64)> {
    match number {
        Value::Complex(real, imaginary) => Some((*real, *imaginary)),
        _ => Some((number.real()?, 0.0)),
    }
}

/// The integer that a number equals.
fn whole(number: &Value<'_>) -> Option<BigInt> {
    match number {
        Value::Int(number) => Some((*number).into()),
        Value::Big(number) => Some((**number).clone()),
        _ => parts(number)
            .filter(|(real, imaginary)| real.fract() == 0.0 && *imaginary == 0.0)
            .and_then(|(real, _)| BigInt::from_f64(real)),
    }
}

/// A form of a hashable value that is the same exactly for equal values, and can be sorted.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key<'a> {
    None,
    Whole(BigInt),
    Inexact(u64, u64),
    Str(&'a [u8]),
    Bytes(&'a [u8]),
    Tuple(Vec<Self>),
    Set(Vec<Self>),
    Object(&'a [u8], Box<[Self; 2]>),
}

fn key<'a>(value: &Value<'a>) -> Option<Key<'a>> {
    Some(match value {
        Value::None => Key::None,
        Value::Str(text) => Key::Str(text),
        Value::Bytes(bytes) => Key::Bytes(bytes),
        Value::Tuple(items) => Key::Tuple(items.iter().map(key).collect::<Option<_>>()?),
        Value::Set(_) => Key::Set(members(value)?),
        Value::Object(object) if !object.is_featureless() => {
            Key::Object(object.name, Box::new([key(&object.items)?, key(&object.attributes)?]))
        }
        _ => match whole(value) {
            Some(number) => Key::Whole(number),
            // Adding zero turns -0.0 into 0.0.
            None => {
                parts(value).map(|(a, b)| Key::Inexact((a + 0.0).to_bits(), (b + 0.0).to_bits()))?
            }
        },
    })
}

/// What `set(value)` holds, in a fixed order.
fn members<'a>(value: &Value<'a>) -> Option<Vec<Key<'a>>> {
    let mut keys: Vec<Key<'a>> = match value {
        Value::List(items) | Value::Tuple(items) | Value::Set(items) => {
            items.iter().map(key).collect::<Option<_>>()?
        }
        Value::Dict(pairs) => pairs.iter().map(|pair| key(&pair.0)).collect::<Option<_>>()?,
        Value::Object(object) => return members(&object.items),
        _ => return None,
    };
    keys.sort_unstable();
    keys.dedup();
    Some(keys)
}

fn by_key<'v, 'a>(pairs: &'v [(Value<'a>, Value<'a>)]) -> Option<Vec<(Key<'a>, &'v Value<'a>)>> {
    let mut keyed: Vec<_> = pairs.iter().map(|(k, v)| Some((key(k)?, v))).collect::<Option<_>>()?;
    keyed.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    Some(keyed)
}

#[cfg(test)]
mod tests {
    use super::Value::{Bool, Dict, Float, Int, List, Set, Tuple};
    use super::*;

    #[test]
    fn numbers_are_equal_across_types_but_only_exactly() {
        assert!(equal(&Int(1), &Bool(true)) && equal(&Int(2), &Float(2.0)));
        assert!(!equal(&Int((1 << 53) + 1), &Float((1_u64 << 53) as f64)));
        assert!(!equal(&Int(i64::MAX), &Int(i64::MAX - 1)));
        let huge = Value::Big(Box::new(BigInt::from(10).pow(400)));
        assert!(equal(&huge, &huge) && !equal(&huge, &Float(f64::INFINITY)));
    }

    #[test]
    fn order_matters_only_in_sequences() {
        let (up, down) = ([Int(1), Int(2)], [Float(2.0), Bool(true)]);
        assert!(equal(&Set(up.clone().into()), &Set(down.clone().into())));
        assert!(!equal(&List(up.clone().into()), &List(down.clone().into())));
        assert!(!equal(&List(up.clone().into()), &Tuple(up.clone().into())));
        let dict = |keys: [Value<'static>; 2]| Dict(keys.map(|k| (k.clone(), k)).into());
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
