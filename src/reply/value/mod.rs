//! The values that answers can have: how they are written, and when two are the same.

mod algebra;
mod function;
pub mod groups;
pub mod markup;
pub mod numeral;
mod parse;
mod request;
mod sample;
mod scan;
mod shape;
mod show;
pub mod text;
pub mod token;
pub mod unit;

pub use algebra::{Exact, Refusal, Work};
pub use parse::{Parser, is_factorial};
pub use request::Request;
pub use scan::scan;

use crate::base::Tolerance;
use numeral::Commas;
use parse::Working;
use text::Text;
use token::Token;
use unit::{Dimension, Unit};

/// Hands `read` the tokens of a question or an expected value, without its closing full stop.
pub fn with_tokens<T>(text: &str, commas: Commas, read: impl FnOnce(&[Token]) -> T) -> T {
    let lower = text.to_ascii_lowercase();
    let tokens = scan(text, &lower, commas);
    let end = tokens.iter().rposition(|token| !token.is(". \n")).map_or(0, |at| at + 1);
    read(&tokens[..end])
}

#[derive(Clone, Debug)]
pub enum Value {
    Number(Number),
    Infinity {
        negative: bool,
    },
    Equation(Box<[Number; 2]>),
    Many(Brackets, Vec<Value>),
    Boolean(bool),
    /// An option, counted from 0 for A.
    Choice(u8),
    Text(Text),
}

#[derive(Clone, Debug)]
pub struct Number {
    pub exact: Exact,
    pub unit: Option<Unit>,
    dimension: Dimension,
    pub notation: Notation,
    working: Working,
}

/// How a fraction was written, which is how it is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Fraction,
    Decimal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brackets {
    /// A tuple, an interval or a list; `closed` says which ends are square.
    Ordered {
        closed: [bool; 2],
    },
    /// Items with only commas between them.
    Bare,
    Set,
    /// The two values of an expression with `±`.
    Both,
    Union,
    Matrix,
    /// `b < a < c`
    Rising,
    /// `x + y ≤ 3`
    AtMost,
    /// Three parts or more, scaled so that the first is 1.
    Ratio,
}

impl Brackets {
    pub const ROUND: Self = Self::Ordered { closed: [false; 2] };
    pub const SQUARE: Self = Self::Ordered { closed: [true; 2] };
}

impl From<Exact> for Number {
    fn from(exact: Exact) -> Self {
        let (dimension, working) = Default::default();
        Self { exact, unit: None, dimension, notation: Notation::Fraction, working }
    }
}

impl Number {
    pub fn is_variable(&self) -> bool {
        let name = self.exact.to_string();
        // `f(x)` counts as one, and so does the segment `AB`.
        let is_name = |(f, _): &(&str, &str)| f.len() == 1 || f.contains('_') && !f.contains(' ');
        let name = name.split_once('(').filter(is_name).map_or(&name[..], |(f, _)| f);
        self.exact.has_unknowns()
            && (name.chars().all(|c| c.is_alphanumeric() || c == '_')
                || matches!(name.as_bytes(), [b'A'..=b'Z', b'*', b'A'..=b'Z']))
    }

    /// A percentage as a share of one; any other number as it is.
    pub fn as_share(&self) -> Self {
        let share = || Work::default().divide(&self.exact, &Exact::whole(100)).ok();
        match (self.unit == Some(Unit::PERCENT)).then(share).flatten() {
            Some(exact) => Self { exact, unit: None, notation: Notation::Decimal, ..*self },
            None => self.clone(),
        }
    }

    /// If this is a decimal and `exact` is not, how far apart they are in units of its last place.
    fn error(&self, exact: &Self) -> Option<f64> {
        if self.notation != Notation::Decimal || exact.notation == Notation::Decimal {
            return None;
        }
        let places = self.to_string().split_once('.')?.1.len();
        Some((self.exact.float()? - exact.exact.float()?).abs() / 0.1f64.powi(places as i32))
    }

    /// Whether this is a decimal that differs from `exact` only by rounding.
    pub fn is_rounding_of(&self, exact: &Self) -> bool {
        self.error(exact).is_some_and(|error| error < 1.0) && !self.exact.equals(&exact.exact)
    }

    fn has_unit_of(&self, other: &Self) -> bool {
        self.unit.zip(other.unit).is_none_or(|(a, b)| a == b)
            && self.dimension.fits(other.dimension)
    }

    fn matches(&self, got: &Self, tolerance: Tolerance) -> bool {
        let floats = || self.exact.float().zip(got.exact.float());
        let is_near = || floats().is_some_and(|(expected, got)| tolerance.allows(expected, got));
        self.has_unit_of(got) && (self.exact.equals(&got.exact) || tolerance.is_set() && is_near())
            || self.is_angle(got)
            || got.is_angle(self)
    }

    /// Whether this is in degrees what the other is in radians.
    fn is_angle(&self, radians: &Self) -> bool {
        self.unit == Some(Unit::Named("°"))
            && radians.unit.is_none_or(|unit| unit == Unit::Named("rad"))
            && self.exact.rational().is_some()
            && Work::default().radians(&self.exact).is_ok_and(|turned| turned.is(&radians.exact))
    }
}

impl Value {
    /// Appends the value to a list, where `1 ± 2` is two items.
    pub fn add_to(self, items: &mut Vec<Self>) {
        match self {
            Self::Many(Brackets::Both, both) => items.extend(both),
            single => items.push(single),
        }
    }

    pub fn number(&self) -> Option<&Number> {
        match self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    /// A number, also as the right side of `y = 2x`.
    fn result(&self) -> Option<&Number> {
        match self {
            Self::Equation(sides) if sides[0].is_variable() => Some(&sides[1]),
            other => other.number(),
        }
    }

    /// Whether two statements in one reply agree. `50%` agrees with `1/2`.
    pub fn agrees(&self, other: &Self) -> bool {
        // Comparing sets takes quadratic time, and both of these come from the reply.
        if let (Self::Many(_, a), Self::Many(_, b)) = (self, other)
            && a.len().max(b.len()) > 100
        {
            return a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.agrees(b));
        }
        let shares = self.number().zip(other.number());
        self.matches(other, Tolerance::default())
            || shares.is_some_and(|(a, b)| {
                a.unit != b.unit && a.as_share().exact.equals(&b.as_share().exact)
            })
    }

    /// Whether `got` is this expected value.
    pub fn matches(&self, got: &Self, tolerance: Tolerance) -> bool {
        match (self, got) {
            (Self::Number(a), Self::Number(b)) => a.matches(b, tolerance),
            (Self::Infinity { negative: a }, Self::Infinity { negative: b }) => a == b,
            (Self::Boolean(a), Self::Boolean(b)) => a == b,
            (Self::Choice(a), Self::Choice(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => a.words == b.words,
            (Self::Equation(a), Self::Equation(b)) => {
                // `y = 2x` is `f(x) = 2x`.
                let heads = [&a[0], &b[0]].map(Number::to_string);
                let are_one = heads.iter().any(|head| head == "y")
                    && heads.iter().any(|head| head.get(1..) == Some("(x)"));
                same_equation(a, b) || are_one && a[1].matches(&b[1], tolerance)
            }
            (Self::Equation(a), Self::Number(b)) => {
                a[0].is_variable() && a[1].matches(b, tolerance)
            }
            (Self::Number(a), Self::Equation(b)) => {
                // `x + y = 0` does not state 0, but `y = 2x` and `f(x) = 2x` state 2x.
                (b[0].is_variable() || b[1].exact.has_unknowns()) && a.matches(&b[1], tolerance)
                    || a.exact.terms() > 1
                        && b[1].exact.float() == Some(0.0)
                        && a.exact.has_unknowns()
                        && a.matches(&b[0], tolerance)
            }
            (Self::Many(a, expected), Self::Many(b, got)) => {
                use Brackets::{AtMost, Bare, Both, Matrix, Ordered, Ratio, Rising, Set, Union};
                let same = |a: &Self, b: &Self| a.matches(b, tolerance);
                let in_order = || expected.iter().zip(got).all(|(a, b)| same(a, b));
                let in_any_order = || {
                    expected.iter().all(|a| got.iter().any(|b| same(a, b)))
                        && got.iter().all(|b| expected.iter().any(|a| same(a, b)))
                };
                let is_pair = expected.len() == 2
                    && expected.iter().all(|item| !matches!(item, Self::Many(..)));
                match (*a, *b) {
                    (Union, Union) | (Set | Both, Set | Both | Bare) => in_any_order(),
                    (Set | Both | Union, _) | (_, Set | Both | Union) => false,
                    _ if expected.len() != got.len() => false,
                    (Rising | AtMost | Ratio, _) | (_, Rising | AtMost | Ratio) => {
                        a == b && in_order()
                    }
                    // Values that carry their names may come in any order.
                    (Bare | Matrix, Bare | Matrix)
                        if expected.iter().chain(got).all(|it| matches!(it, Self::Equation(_))) =>
                    {
                        in_any_order()
                    }
                    // A pair may be an interval, whose brackets are part of its value.
                    (Ordered { .. }, Ordered { .. }) if is_pair => a == b && in_order(),
                    (Ordered { .. }, Bare) if is_pair => *a == Brackets::ROUND && in_order(),
                    (Matrix | Bare | Ordered { .. }, _) => in_order(),
                }
            }
            _ => false,
        }
    }
}

/// Two equations are the same if one is a multiple of the other.
fn same_equation(a: &[Number; 2], b: &[Number; 2]) -> bool {
    let work = Work::default();
    let gap = |[left, right]: &[Number; 2]| work.add(&left.exact, &right.exact.clone().negated());
    let ratio = gap(a).and_then(|a| work.divide(&a, &gap(b)?));
    ratio.is_ok_and(|ratio| ratio.rational().is_some() && !ratio.equals(&Exact::whole(0)))
}
