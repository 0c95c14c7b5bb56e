//! Writes values in canonical form.

use std::fmt::{self, Display, Formatter};

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use super::algebra::{Atom, Exact, Sum};
use super::{Brackets, Notation, Number, Value};

impl Display for Value {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(out),
            Self::Infinity { negative } => out.write_str(if *negative { "-inf" } else { "inf" }),
            Self::Equation(sides) => write!(out, "{} = {}", sides[0], sides[1]),
            Self::Boolean(truth) => truth.fmt(out),
            Self::Choice(index) => char::from(b'A' + index).fmt(out),
            Self::Text(text) => out.write_str(&text.written),
            Self::Many(brackets, items) => {
                let (opener, between, closer) = match *brackets {
                    Brackets::Ordered { closed: [from, to] } => {
                        (if from { "[" } else { "(" }, ", ", if to { "]" } else { ")" })
                    }
                    Brackets::Bare | Brackets::Matrix => ("[", ", ", "]"),
                    Brackets::Set | Brackets::Both => ("{", ", ", "}"),
                    Brackets::Union => ("", " ∪ ", ""),
                    Brackets::Rising => ("", " < ", ""),
                    Brackets::AtMost => ("", " ≤ ", ""),
                    Brackets::Ratio => ("", " : ", ""),
                };
                let items: Vec<_> = items.iter().map(Self::to_string).collect();
                write!(out, "{opener}{}{closer}", items.join(between))
            }
        }
    }
}

impl Display for Number {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let fraction = self.exact.rational().filter(|value| !value.is_integer());
        match fraction.filter(|_| self.notation == Notation::Decimal).and_then(decimal) {
            Some(decimal) => out.write_str(&decimal),
            None => self.exact.fmt(out),
        }
    }
}

/// The decimal expansion, if it ends soon.
fn decimal(value: &BigRational) -> Option<String> {
    let mut scaled = value.numer().abs();
    let places = (1..=60).find(|_| {
        scaled *= BigInt::from(10);
        (&scaled % value.denom()).is_zero()
    })?;
    let digits = format!("{:0>1$}", (scaled / value.denom()).to_string(), places + 1);
    let (whole, decimals) = digits.split_at(digits.len() - places);
    Some(format!("{}{whole}.{decimals}", if value.is_negative() { "-" } else { "" }))
}

impl Display for Exact {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Rational(value) => value.fmt(out),
            Self::Quotient(top, bottom) if bottom.len() == 1 => out.write_str(&sum(top)),
            Self::Quotient(top, bottom) => write!(out, "({})/({})", sum(top), sum(bottom)),
        }
    }
}

fn sum(terms: &Sum) -> String {
    let mut text = String::new();
    for (powers, by) in terms.iter().rev() {
        text += match (text.is_empty(), by.is_negative()) {
            (true, true) => "-",
            (true, false) => "",
            (false, true) => " - ",
            (false, false) => " + ",
        };
        let mut factors = Vec::new();
        if powers.is_empty() || !by.abs().is_one() {
            factors.push(by.abs().to_string());
        }
        for (atom, power) in powers {
            let name = match atom {
                Atom::Prime(prime) => prime.to_string(),
                Atom::Imaginary => "i".into(),
                Atom::Constant(name, _) | Atom::Unknown(name, _) => name.clone(),
            };
            factors.push(match (*power.numer(), *power.denom()) {
                (1, 1) => name,
                (1, 2) => format!("sqrt({name})"),
                (2.., 1) => format!("{name}^{power}"),
                _ => format!("{name}^({power})"),
            });
        }
        text += &factors.join("*");
    }
    text
}
