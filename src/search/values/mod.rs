//! Arguments for functions, grown from examples by their types and by the constants in the code.

mod constants;
mod domain;
mod grown;
mod habits;
mod numbers;
mod simpler;
mod texts;
mod vary;

use std::fmt::Write;
use std::hash::{Hash, Hasher};

pub use grown::{Grown, Seeds};

pub type Arguments = Vec<Value>;

/// Plain data, as Python has it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    None,
    Bool(bool),
    Int(i128),
    Float(Real),
    Str(String),
    Bytes(Vec<u8>),
    List(Vec<Self>),
    Tuple(Vec<Self>),
    Set(Vec<Self>),
    Dict(Vec<(Self, Self)>),
}

/// A finite float, which equals only itself.
#[derive(Clone, Copy, Debug)]
pub struct Real(pub f64);

impl PartialEq for Real {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_bits() == other.0.to_bits()
    }
}

impl Eq for Real {}

impl Hash for Real {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.to_bits().hash(state);
    }
}

impl Value {
    fn is_like(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }

    fn number(&self) -> Option<f64> {
        match self {
            Self::Int(number) => Some(*number as f64),
            Self::Float(number) => Some(number.0),
            _ => None,
        }
    }

    fn text(&self) -> Option<&str> {
        if let Self::Str(text) = self { Some(text) } else { None }
    }

    fn items(&self) -> Option<&Vec<Self>> {
        match self {
            Self::List(items) | Self::Tuple(items) | Self::Set(items) => Some(items),
            _ => None,
        }
    }

    fn items_mut(&mut self) -> Option<&mut Vec<Self>> {
        match self {
            Self::List(items) | Self::Tuple(items) | Self::Set(items) => Some(items),
            _ => None,
        }
    }

    fn pairs(&self) -> &[(Self, Self)] {
        if let Self::Dict(pairs) = self { pairs } else { &[] }
    }

    fn length(&self) -> Option<usize> {
        match self {
            Self::Str(text) => Some(text.chars().count()),
            Self::Bytes(bytes) => Some(bytes.len()),
            Self::Dict(pairs) => Some(pairs.len()),
            _ => self.items().map(Vec::len),
        }
    }

    /// The same, with a float for every integer.
    pub fn in_floats(&self) -> Self {
        let mut value = self.clone();
        value.items_mut().into_iter().flatten().for_each(|item| *item = item.in_floats());
        if let Self::Int(number) = value { Self::Float(Real(number as f64)) } else { value }
    }

    /// Visits the value and all within it.
    fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.items().into_iter().flatten().for_each(|item| item.walk(visit));
        for (key, item) in self.pairs() {
            key.walk(visit);
            item.walk(visit);
        }
    }

    /// Python's order, where it has one.
    fn order(&self, other: &Self) -> Option<std::cmp::Ordering> {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => Some(a.cmp(b)),
            (Self::Str(a), Self::Str(b)) => Some(a.cmp(b)),
            _ => self.number()?.partial_cmp(&other.number()?),
        }
    }

    fn is_json(&self) -> bool {
        let mut is_json = true;
        self.walk(&mut |part| {
            is_json &= !matches!(part, Self::Bytes(_) | Self::Tuple(_) | Self::Set(_))
                && part.pairs().iter().all(|(key, _)| key.text().is_some());
        });
        is_json
    }

    fn write(&self, page: &mut String, words: [&str; 3]) {
        let mut each = |ends: [&str; 2], items: &[Self]| {
            page.push_str(ends[0]);
            for (index, item) in items.iter().enumerate() {
                page.push_str(if index > 0 { ", " } else { "" });
                item.write(page, words);
            }
            page.push_str(ends[1]);
        };
        match self {
            Self::List(items) => each(["[", "]"], items),
            Self::Tuple(items) => each(["(", if items.len() == 1 { ",)" } else { ")" }], items),
            Self::Set(items) if items.is_empty() => page.push_str("set()"),
            Self::Set(items) => each(["{", "}"], items),
            Self::Dict(pairs) => {
                page.push('{');
                for (index, (key, item)) in pairs.iter().enumerate() {
                    page.push_str(if index > 0 { ", " } else { "" });
                    key.write(page, words);
                    page.push_str(": ");
                    item.write(page, words);
                }
                page.push('}');
            }
            Self::None => page.push_str(words[0]),
            Self::Bool(truth) => page.push_str(words[1 + usize::from(*truth)]),
            Self::Int(number) => _ = write!(page, "{number}"),
            Self::Float(number) => _ = write!(page, "{:?}", number.0),
            Self::Str(text) => _ = write!(page, "{}", serde_json::Value::from(&text[..])),
            Self::Bytes(bytes) => _ = write!(page, "b'{}'", bytes.escape_ascii()),
        }
    }
}

/// An argument list as a case holds it: JSON, or a Python literal where JSON would lose something.
pub fn written(arguments: &[Value]) -> String {
    let list = Value::List(arguments.to_vec());
    let words = if list.is_json() { ["null", "false", "true"] } else { ["None", "False", "True"] };
    let mut page = String::new();
    list.write(&mut page, words);
    page + "\n"
}

/// Random choices, by name.
struct Dice(crate::base::Rng);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0.below(bound)
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    fn between(&mut self, least: i128, most: i128) -> i128 {
        let width = most.saturating_sub(least).clamp(0, 1 << 62) as usize;
        least + self.below(width + 1) as i128
    }

    fn pick<'a, T>(&mut self, all: &'a [T]) -> Option<&'a T> {
        all.get(self.below(all.len()))
    }

    fn of<T: Copy, const N: usize>(&mut self, all: [T; N]) -> T {
        all[self.below(N)]
    }

    /// A stretch of `0..length`, more often short than long.
    fn span(&mut self, length: usize) -> std::ops::Range<usize> {
        let start = self.below(length);
        let most = self.below(length - start) + 1;
        start..(start + self.below(most) + 1).min(length)
    }
}

#[cfg(test)]
mod tests;
