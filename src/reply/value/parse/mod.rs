//! Reads the longest arithmetic or algebraic expression that starts at a token.

mod name;
mod working;

pub use working::Working;

use num_bigint::BigInt;
use num_rational::BigRational;

use super::algebra::{Exact, Outcome, Refusal, Work};
use super::token::{Class, Peek, Token, style};
use super::unit::Unit;
use super::{function, numeral};

const MOST_DEPTH: usize = 40;

pub struct Parser<'a> {
    pub(super) tokens: &'a [Token<'a>],
    /// The text that the tokens came from, for the case of variables.
    text: &'a str,
    pub(super) work: &'a Work,
    /// Letters are variables in prose too, not only in formulas.
    algebra: bool,
    pub at: usize,
    pub(super) depth: usize,
    /// Digits of the current numeral that `\frac12` has already taken.
    taken: usize,
    /// How `±` is read, and whether one was met.
    pub(super) lower_sign: bool,
    pub(super) forked: bool,
    /// The expression has an operator, so it is working and not only a value.
    pub calculates: bool,
    pub unit: Option<Unit>,
    pub(super) working: Working,
}

impl<'a> Parser<'a> {
    pub fn new(tokens: &'a [Token<'a>], text: &'a str, work: &'a Work, algebra: bool) -> Self {
        Self {
            tokens,
            text,
            work,
            algebra,
            at: 0,
            depth: 0,
            taken: 0,
            lower_sign: false,
            forked: false,
            calculates: false,
            unit: None,
            working: Working::default(),
        }
    }

    pub fn starting(self, at: usize) -> Self {
        Self { at, ..self }
    }

    /// Where what it has read ends.
    pub fn end(&self) -> usize {
        self.at.min(self.tokens.len())
    }

    pub(super) fn peek(&self, ahead: usize) -> &'a Token<'a> {
        self.tokens.at(self.at + ahead)
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.peek(0).text == text;
        self.at += usize::from(found);
        found
    }

    /// Takes the next tokens if each is among the words in its place.
    pub(super) fn eat_phrase(&mut self, places: &[&str]) -> bool {
        let found = places.iter().enumerate().all(|(at, words)| self.peek(at).is(words));
        self.at += if found { places.len() } else { 0 };
        found
    }

    pub(super) fn expect(&mut self, text: &str) -> Outcome<()> {
        if self.eat(text) { Ok(()) } else { Err(Refusal::Malformed) }
    }

    /// Tries `read`, and goes back if what follows is something else.
    pub(super) fn attempt<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<Option<T>> {
        let before = (self.at, self.taken, self.calculates, self.unit, self.working);
        match read(self) {
            Err(Refusal::Malformed) => {
                (self.at, self.taken, self.calculates, self.unit, self.working) = before;
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.work.spend(2)?;
        if self.depth >= MOST_DEPTH {
            return Err(Refusal::TooLarge);
        }
        self.depth += 1;
        let outcome = read(self);
        self.depth -= 1;
        outcome
    }

    pub fn sum(&mut self) -> Outcome {
        let before = self.working.factors;
        let mut total = self.product()?;
        // Outside a formula, `5 -3` is two numbers.
        while matches!(self.peek(0).text, "+" | "-" | "±")
            && (self.peek(0).is_formula()
                || self.algebra
                || self.peek(0).is_attached()
                || !self.peek(1).is_attached())
        {
            let Some(term) = self.attempt(Self::product)? else { break };
            total = self.plus(&total, &term)?;
            (self.calculates, self.working.factors) = (true, before + 1);
        }
        Ok(total)
    }

    fn product(&mut self) -> Outcome {
        let mut total = self.quotient()?;
        loop {
            let sign = self.peek(0).text;
            if !matches!(sign, "*" | "÷") && !self.is_letter_times() {
                return Ok(total);
            }
            let Some(factor) = self.after_sign(Self::quotient)? else { return Ok(total) };
            let is_scientific = self.tokens[..self.at].iter().rev().take(6).any(|t| t.text == "10");
            self.calculates |= !is_scientific;
            total = match sign {
                "÷" => self.over(&total, &factor)?,
                _ if is_scientific => self.work.multiply(&total, &factor)?,
                _ => self.times(&total, &factor)?,
            };
        }
    }

    fn is_letter_times(&self) -> bool {
        let is_operand = self.peek(1).is_numeral() || self.peek(1).text == "$";
        self.peek(0).text == "x"
            && is_operand
            && self.peek(0).is_attached() == self.peek(1).is_attached()
    }

    fn after_sign(&mut self, read: fn(&mut Self) -> Outcome) -> Outcome<Option<Exact>> {
        self.attempt(|parser| {
            parser.at += 1;
            read(parser)
        })
    }

    /// Slashes and factors written side by side, which bind tighter than `÷`.
    fn quotient(&mut self) -> Outcome {
        let mut total = self.signed()?;
        loop {
            if self.peek(0).text == "/" {
                let Some(divisor) = self.after_sign(Self::signed)? else { return Ok(total) };
                total = self.over(&total, &divisor)?;
            } else if self.is_adjacent_factor() {
                let Some(factor) = self.attempt(Self::power)? else { return Ok(total) };
                total = self.times(&total, &factor)?;
            } else {
                return Ok(total);
            }
        }
    }

    fn is_adjacent_factor(&self) -> bool {
        let next = self.peek(0);
        let is_close = next.is_attached() || next.is_formula() && !next.has(style::EDGE);
        match next.class {
            Class::Word if next.text == "pi" || next.text != "sec" && next.is(function::NAMES) => {
                true
            }
            // `7 x y`, but not `5 a day` or `5 m`.
            Class::Word if self.algebra && next.is("x y z n k b c") => !self.is_letter_times(),
            Class::Word => {
                let is_long = next.text.chars().count() > 1;
                let may_be_unit = is_long || !self.algebra && !next.is_attached();
                (is_close && !is_long || next.is_attached())
                    && !(may_be_unit && Unit::named(next.text).is_some())
                    && !self.is_letter_times()
            }
            Class::Command => true,
            Class::Symbol => {
                matches!(next.text, "π" | "√" | "∛" | "∜") || is_close && next.text == "("
            }
            Class::Numeral => is_close && matches!(self.tokens.before(self.at, 1).text, ")" | "}"),
            _ => false,
        }
    }

    fn signed(&mut self) -> Outcome {
        let sign = self.peek(0).text;
        if !matches!(sign, "-" | "+" | "±" | "–" | "minus" | "negative") {
            return self.power();
        }
        self.at += 1;
        self.forked |= sign == "±";
        let value = self.nested(Self::signed)?;
        Ok(if sign == "+" || sign == "±" && !self.lower_sign { value } else { value.negated() })
    }

    fn power(&mut self) -> Outcome {
        let before = self.working.factors;
        let mut base = self.nested(Self::operand)?;
        self.working.factors = self.working.factors.max(before + 1);
        loop {
            let factors = [before, self.working.factors];
            let next = self.peek(0);
            let is_degree =
                self.peek(1).text == "°" || self.peek(2).text == "°" && self.peek(1).text == "{";
            if next.class == Class::Raised {
                let exponent = numeral::special(next.text).ok_or(Refusal::Malformed)?;
                self.at += 1;
                base = self.raise(&base, &exponent.into(), factors)?;
            } else if next.text == "^" && !is_degree {
                self.at += 1;
                let exponent = self.nested(Self::signed)?;
                return self.raise(&base, &exponent, factors);
            } else if next.text == "!" && next.is_attached() && is_factorial(self.tokens, self.at) {
                self.at += 1;
                self.working.steps += 1;
                base = self.work.factorial(&base)?;
            } else {
                return Ok(base);
            }
        }
    }

    fn operand(&mut self) -> Outcome {
        let token = self.peek(0);
        if token.is_numeral() {
            return self.number();
        }
        if let Some((value, end)) =
            token.is_word().then(|| numeral::in_words(self.tokens, self.at)).flatten()
        {
            self.at = end;
            return Ok(value.into());
        }
        self.at += 1;
        match token.text {
            "(" => self.closed(")"),
            "{" => self.closed("}"),
            "[" => self.closed("]"),
            "|" if token.is_formula() || self.algebra && self.peek(0).is_attached() => {
                self.work.apply("abs", &self.closed("|")?)
            }
            "$" | "€" | "£" | "¥" | "₹" => {
                self.unit = Unit::named(token.text);
                self.signed()
            }
            "π" | "pi" => Ok(function::pi()),
            "\\frac" => self.fraction(),
            "⌊" => self.work.apply("floor", &self.closed("⌋")?),
            "⌈" => self.work.apply("ceil", &self.closed("⌉")?),
            "\\binom" => {
                self.working.steps += 1;
                self.work.binomial(&self.argument()?, &self.argument()?)
            }
            "√" | "∛" | "∜" => {
                let usual =
                    2 + ["√", "∛", "∜"].iter().take_while(|sign| **sign != token.text).count();
                let degree = if self.eat("[") { self.closed("]")? } else { Exact::whole(usual) };
                let exponent = self.work.divide(&Exact::whole(1), &degree)?;
                let (before, base) = (self.working.factors, self.nested(Self::operand)?);
                self.raise(&base, &exponent, [before, before + 1])
            }
            _ if token.class == Class::Vulgar => {
                numeral::special(token.text).map(Exact::from).ok_or(Refusal::Malformed)
            }
            _ if matches!(token.class, Class::Word | Class::Command) => self.name(token),
            _ => Err(Refusal::Malformed),
        }
    }

    fn closed(&mut self, closer: &str) -> Outcome {
        let value = self.sum()?;
        self.expect(closer).map(|()| value)
    }

    fn fraction(&mut self) -> Outcome {
        let (top, bottom) = (self.argument()?, self.argument()?);
        self.over(&top, &bottom)
    }

    /// A command's argument: a group, or one character.
    fn argument(&mut self) -> Outcome {
        let token = self.peek(0);
        if !token.is_numeral() {
            return self.nested(Self::operand);
        }
        let digit = token.text.as_bytes().get(self.taken).filter(|byte| byte.is_ascii_digit());
        let digit = digit.ok_or(Refusal::Malformed)? - b'0';
        self.taken += 1;
        if self.taken == token.text.len() {
            (self.at, self.taken) = (self.at + 1, 0);
        }
        Ok(Exact::whole(digit))
    }

    fn number(&mut self) -> Outcome {
        let text = self.peek(0).text;
        if self.taken > 0 {
            return Err(Refusal::Malformed);
        }
        let value = numeral::value(text).ok_or(Refusal::TooLarge)?;
        if text.len() > 18 || text.contains('e') {
            self.work.afford(value.numer().bits().max(value.denom().bits()))?;
        }
        self.at += 1;
        let part = match self.attempt(|parser| parser.repeating_digits(text))? {
            None if value.is_integer() => self.attempt(Self::proper_fraction)?,
            part => part,
        };
        let value = Exact::from(value);
        part.map_or(Ok(value.clone()), |part| self.work.add(&value, &part))
    }

    /// What the bar adds in `0.1\overline{6}`.
    fn repeating_digits(&mut self, before: &str) -> Outcome {
        let places = before.split_once('.').map(|(_, decimals)| decimals.len());
        let places = places.or_else(|| self.eat(".").then_some(0)).ok_or(Refusal::Malformed)?;
        self.eat_phrase(&["\\overline \\dot"]).then_some(()).ok_or(Refusal::Malformed)?;
        let braced = self.eat("{");
        let digits = self.peek(0).text;
        let period: u64 = digits.parse().map_err(|_| Refusal::Malformed)?;
        self.at += 1 + usize::from(braced);
        let ten_to = |count: usize| BigInt::from(10).pow(count.min(numeral::MOST_DIGITS) as u32);
        Ok(BigRational::new(period.into(), (ten_to(digits.len()) - 1) * ten_to(places)).into())
    }

    /// The second half of a mixed number.
    fn proper_fraction(&mut self) -> Outcome {
        let whole = |ahead| self.peek(ahead).text.parse::<u64>().ok();
        let is_simple = |ahead: usize| whole(ahead).is_some() && self.peek(ahead + 1).text == "}";
        if self.peek(0).class == Class::Vulgar {
            return self.operand();
        }
        if self.peek(0).text == "\\frac" && (whole(1).is_some() || is_simple(2) && is_simple(5)) {
            self.at += 1;
            return self.fraction();
        }
        let ahead = usize::from(self.peek(0).text == "and");
        match (whole(ahead), self.peek(ahead + 1).text, whole(ahead + 2)) {
            (Some(top), "/", Some(bottom)) if top < bottom && (ahead == 0 || !self.algebra) => {
                self.at += ahead + 3;
                self.over(&Exact::whole(top), &Exact::whole(bottom))
            }
            _ => Err(Refusal::Malformed),
        }
    }
}

/// In prose, `31!` is an exclamation unless its sentence goes on.
pub fn is_factorial(tokens: &[Token], at: usize) -> bool {
    let (before, after) = (tokens.before(at, 1), tokens.at(at + 1));
    let goes_on = after.is_word() && !after.is_capital() || after.is("/ * ÷ = ≈ + - ) } . ,");
    let is_divisor = tokens.before(at, 2).is("/ *") && tokens.before(at, 3).text == "!";
    tokens.at(at).is_formula()
        || (before.is_numeral() || before.text == ")") && (goes_on || is_divisor)
}
