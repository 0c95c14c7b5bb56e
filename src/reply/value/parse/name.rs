//! Reads variables and calls of named functions.

use super::Parser;
use crate::reply::value::algebra::{Atom, Exact, Outcome, Refusal};
use crate::reply::value::token::{Class, Peek, Token, among, style};
use crate::reply::value::unit::Unit;
use crate::reply::value::{function, markup};

const GREEK: [&str; 2] = [
    "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi rho sigma tau phi chi psi \
    omega Gamma Delta Theta Lambda Phi Psi Omega hbar ell",
    "αβγδεζηθκλμνξρστφχψωΓΔΘΛΦΨΩℏℓ",
];

/// The one name of `\phi`, `\varphi` and `φ`.
fn greek(written: &str) -> Option<&'static str> {
    let mut letters = GREEK[0].split(' ').zip(GREEK[1].chars());
    let is_it = |(name, sign): &(&str, char)| {
        written.trim_start_matches("var") == *name || written.chars().eq([*sign])
    };
    letters.find(is_it).map(|(name, _)| name)
}

impl Parser<'_> {
    /// A function, a variable, or several variables side by side.
    pub(super) fn name(&mut self, token: &Token) -> Outcome {
        let name = token.text.trim_start_matches('\\');
        let is_command = token.class == Class::Command;
        let has_argument = self.peek(0).text == "("
            || among(name, "ln sin cos tan sqrt")
                && (self.peek(0).is_numeral() || self.peek(0).text == "x");
        if (is_command || token.is_formula() || has_argument) && among(name, function::NAMES) {
            return self.call(name);
        }
        let spelt = |letter: char| greek(&letter.to_string()).map_or(letter.into(), str::to_owned);
        let mut letters: Vec<String> =
            match is_command || self.algebra && name.len() > 2 && greek(name).is_some() {
                true => greek(name).map(str::to_owned).into_iter().collect(),
                false if self.is_variable(token) => {
                    self.text[token.start..token.end].chars().map(spelt).collect()
                }
                false => Vec::new(),
            };
        self.working.factors += letters.len();
        let mut last = letters.pop().ok_or(Refusal::Malformed)?;
        if self.eat("_") {
            last = format!("{last}_{}", self.argument()?);
        }
        let letter = |name: String| match name.as_str() {
            "i" => Atom::Imaginary.into(),
            "e" => function::euler(),
            _ => Exact::from(Atom::variable(&name)),
        };
        let mut product = letter(last);
        // In `xy^2` the power belongs to the last letter alone.
        if !letters.is_empty() && self.eat("^") {
            product = self.work.power(&product, &self.nested(Self::signed)?)?;
        }
        letters
            .into_iter()
            .try_fold(product, |product, name| self.work.multiply(&product, &letter(name)))
    }

    fn is_variable(&self, token: &Token) -> bool {
        let letters = token.text.chars().count();
        if token.text.starts_with(markup::stands_alone) {
            return false;
        } else if token.is_formula() {
            return letters <= 3 && !token.is("or and to is not mod");
        }
        let (before, after) = (self.tokens.before(self.at, 2), self.peek(0));
        let is_operator = |token: &Token| token.is("+ - * / ^ =") || token.class == Class::Raised;
        let has_coefficient = before.is_numeral() && token.is_attached();
        self.algebra
            && !token.has(style::WORDS)
            && match letters {
                1 => !token.is("a i") || !after.is_word() || has_coefficient || is_operator(before),
                2 | 3 => {
                    let is_word = token.is("is to of or and as by so it the st nd rd th get");
                    !is_word
                        && (has_coefficient
                            || letters == 2 && (is_operator(before) || is_operator(after)))
                }
                _ => false,
            }
    }

    fn call(&mut self, name: &str) -> Outcome {
        let base = if name == "log" && self.eat("_") { Some(self.argument()?) } else { None };
        let exponent = if self.eat("^") { Some(self.argument()?) } else { None };
        let inverse = format!("arc{name}");
        let (name, exponent) = match exponent.as_ref().and_then(Exact::float) {
            Some(-1.0) if among(&inverse, function::NAMES) => (inverse.as_str(), None),
            _ => (name, exponent),
        };
        let is_group = matches!(self.peek(0).text, "(" | "{");
        let mut value = self.nested(if is_group { Self::operand } else { Self::power })?;
        // The argument of `\cos \omega t` ends at the next function or sign.
        let is_symbol = |next: &Token| {
            next.text == "π"
                || greek(next.text.trim_start_matches('\\')).is_some()
                || next.is_word()
                    && (next.is_attached()
                        || next.is_formula() && next.text.len() == 1 && next.text != "e")
        };
        while !is_group && is_symbol(self.peek(0)) {
            let Some(factor) = self.attempt(|parser| parser.nested(Self::power))? else { break };
            value = self.work.multiply(&value, &factor)?;
        }
        if let Some((Unit::Named("°"), end)) = Unit::read(self.tokens, self.at) {
            (self.at, value) = (end, self.work.radians(&value)?);
        }
        self.calculates = true;
        let value = match base {
            Some(base) => {
                self.work.divide(&self.work.apply("ln", &value)?, &self.work.apply("ln", &base)?)?
            }
            None => self.work.apply(name, &value)?,
        };
        self.working.steps += usize::from(value.rational().is_some());
        exponent.map_or(Ok(value.clone()), |exponent| self.work.power(&value, &exponent))
    }
}
