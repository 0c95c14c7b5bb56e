//! Reads what expressions are built into: quantities, tuples, intervals, sets, matrices, equations.

use std::sync::LazyLock;

use regex::Regex;

use super::algebra::{Atom, Exact, Outcome, Refusal};
use super::parse::{Parser, Working};
use super::token::{Peek, among};
use super::unit::{Dimension, Unit};
use super::{Brackets, Notation, Number, Value, numeral};
use crate::base::text::pattern;

impl Parser<'_> {
    /// An expression with its scale word and its unit. `unscaled` is a scale word that the question
    /// itself counts in.
    pub fn quantity(&mut self, unscaled: Option<u64>) -> Outcome<Number> {
        let start = self.at;
        (self.unit, self.working) = (None, Working::default());
        let mut exact = self.sum()?;
        let written = &self.tokens[start..self.at.min(self.tokens.len())];
        let has_point = |text: &str| text.contains(['.', ',']) || text == "point";
        let is_decimal = written.iter().any(|token| token.text != "." && has_point(token.text))
            && !written.iter().any(|token| token.is("/ \\frac \\overline"));
        exact = self.scaled(exact)?;
        if let Some(scale) = unscaled.filter(|_| self.at > start + written.len()) {
            exact = self.work.divide(&exact, &Exact::whole(scale))?;
        }
        let mut dimension = Dimension::default();
        if let Some((unit, end)) = Unit::read(self.tokens, self.at) {
            dimension = Dimension::of(self.tokens.get(self.at..end).unwrap_or_default());
            (self.unit, self.at) = (Some(unit), end);
        }
        // Who puts the euro last writes a thousand as `1.000`.
        let is_grouped = |text: &str| {
            text.split_once('.')
                .is_some_and(|(a, b)| a.len() <= 3 && !a.starts_with('0') && b.len() == 3)
        };
        if self.tokens.before(self.at, 1).text == "€"
            && matches!(written, [only] if is_grouped(only.text))
        {
            exact = self.work.multiply(&exact, &Exact::whole(1000))?;
        }
        if self.peek(0).text == "below" && self.peek(1).text == "zero" {
            (exact, self.at) = (exact.negated(), self.at + 2);
        }
        let notation = if is_decimal { Notation::Decimal } else { Notation::Fraction };
        Ok(Number { exact, unit: self.unit, dimension, notation, working: self.working })
    }

    /// With the scale words that follow: `3 hundred thousand`, `70k`, `4万5千`.
    fn scaled(&mut self, mut exact: Exact) -> Outcome {
        for _ in 0..2 {
            let word = self.peek(0);
            let is_short = word.text == "k" && word.is_attached() && !word.is_formula();
            // `千克` is a kilogram.
            let is_thousand = word.text == "千" && !self.peek(1).is("克 米 瓦 卡 焦 帕");
            let scale = numeral::scale(word.text).or((is_short || is_thousand).then_some(1000));
            let Some(scale) = scale else { break };
            self.at += 1;
            exact = self.work.multiply(&exact, &Exact::whole(scale))?;
            if !word.text.is_ascii() && self.peek(0).is_numeral() && self.peek(0).is_attached() {
                let rest =
                    self.nested(|parser| parser.sum().and_then(|rest| parser.scaled(rest)))?;
                return self.work.add(&exact, &rest);
            }
        }
        Ok(exact)
    }

    /// Any mathematical value.
    pub fn value(&mut self) -> Outcome<Value> {
        self.nested(|parser| {
            let start = parser.at;
            let mut parts = vec![parser.relation()?];
            loop {
                if parser.eat("∪")
                    || parser.peek(1).text == "("
                        && !parser.peek(0).is_attached()
                        && parser.eat("u")
                {
                    parts.push(parser.relation()?);
                } else if let Some(part) = parser.attempt(|parser| parser.other_range(start))? {
                    parts.push(part);
                } else {
                    parser.attempt(Self::quantifier)?;
                    return Ok(if parts.len() == 1 { parts.remove(0) } else { union(parts) });
                }
            }
        })
    }

    /// Words that only say what a letter stands for: `, k ∈ ℤ`, `for all x ∈ ℝ`, `for a constant c`.
    fn quantifier(&mut self) -> Outcome<()> {
        let _ = self.eat(",") || self.eat(";");
        let (is_bracketed, start) = (self.eat("("), self.at);
        while self.peek(0).is("where with for all any some a every constant integer ∀") {
            self.at += 1;
        }
        let [letter, sign, set] = [0, 1, 2].map(|ahead| self.peek(ahead).text);
        let usual = if among(letter, "k n m") { "ℤ" } else { "ℝ" };
        let is_named = self.at > start && self.tokens[self.at - 1].is("constant integer all");
        self.at += match (letter.len(), sign) {
            (1, "∈") if set == usual => 3,
            (1, "" | "." | ")" | "\n") if is_named => 1,
            _ => return Err(Refusal::Malformed),
        };
        if is_bracketed { self.expect(")") } else { Ok(()) }
    }

    /// The second half of `x < 1 or x = 3`. Without an inequality, `or` offers a choice.
    fn other_range(&mut self, start: usize) -> Outcome<Value> {
        self.eat(",");
        if !self.eat("or") && !self.eat("或") {
            return Err(Refusal::Malformed);
        }
        let (middle, part) = (self.at, self.relation()?);
        let has = |from: usize, to: usize, signs| {
            (from..to.min(from + 60)).any(|at| self.tokens.at(at).is(signs))
        };
        let are_relations =
            has(start, middle, "< ≤ > ≥ = ∞") && has(middle, self.at, "< ≤ > ≥ = ∞");
        let is_range =
            has(start, self.at, "< ≤ > ≥") || has(start, middle, "∞") && has(middle, self.at, "(");
        (are_relations && is_range).then_some(part).ok_or(Refusal::Malformed)
    }

    /// The name before an equals sign, which is no product: `f(x)`, `f^{-1}(x)`, `a_{n+1}`, `∠A`.
    fn head(&mut self) -> Option<Value> {
        static NAME: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"^(?:(?:\\angle|∠)[a-z]+|[a-z](?:(?:_\w|\^\{-1\})?\([a-z\d,]+\)|_\{[^{}]{3,}\}))$",
            )
        });
        let is_likely = self.peek(1).is("( _ ^") || self.peek(0).is("\\angle ∠");
        let length = (2..12).take_while(|_| is_likely).find(|&at| self.peek(at).text == "=")?;
        let name: String = (0..length).map(|at| self.peek(at).text).collect();
        let is_sign = |c: char| !c.is_alphanumeric() && !"()".contains(c);
        let name =
            NAME.is_match(&name).then(|| name.replace("\\angle", "∠").replace(is_sign, "_"))?;
        self.at += length;
        Some(Value::Number(Exact::from(Atom::variable(&name)).into()))
    }

    fn relation(&mut self) -> Outcome<Value> {
        let first = self.head().map_or_else(|| self.item(), Ok)?;
        // `(a, b) = (1, 2)`
        if let Value::Many(Brackets::ROUND, names) = &first
            && names.iter().all(is_variable)
            && names.is_sorted_by_key(Value::to_string)
            && self.eat("=")
        {
            return self.item();
        }
        let Value::Number(left) = &first else { return Ok(first) };
        let sign = self.peek(0).text;
        let related = self.attempt(|parser| {
            parser.at += 1;
            match sign {
                "∈" => parser.value(),
                "=" if left.exact.has_unknowns() => match parser.item()? {
                    Value::Number(right) if parser.peek(0).text != "=" => Ok(equation(left, right)),
                    Value::Number(_) => Err(Refusal::Malformed),
                    other => Ok(other),
                },
                "<" | "≤" | ">" | "≥" => parser.inequality(&first, sign),
                "≠" if left.is_variable() => Ok(all_but(parser.item()?)),
                ":" => parser.ratio(left),
                _ => Err(Refusal::Malformed),
            }
        })?;
        Ok(related.unwrap_or(first))
    }

    /// `5 : 8` is a fraction, and `2 : 4 : 6` is `1 : 2 : 3`. `Step 1: 5` and `3:05` are neither.
    fn ratio(&mut self, first: &Number) -> Outcome<Value> {
        let mut rest = Vec::new();
        while rest.is_empty() || self.eat(":") {
            let is_even =
                self.tokens.before(self.at, 1).is_attached() == self.peek(0).is_attached();
            if !is_even || matches!(self.peek(0).text.as_bytes(), [b'0', b'0'..=b'9']) {
                return Err(Refusal::Malformed);
            }
            rest.push(self.sum()?);
        }
        let share = |top, bottom| Ok(Value::Number(self.work.divide(top, bottom)?.into()));
        if let [second] = &rest[..] {
            return share(&first.exact, second);
        }
        let parts = [&first.exact].into_iter().chain(&rest).map(|part| share(part, &first.exact));
        Ok(Value::Many(Brackets::Ratio, parts.collect::<Outcome<_>>()?))
    }

    /// `x > 3` and `1 < x ≤ 3` as intervals, and `c > a > b` as an order.
    fn inequality(&mut self, first: &Value, sign: &str) -> Outcome<Value> {
        let rising = among(sign, "< ≤");
        let closed = |sign: &str| among(sign, "≤ ≥");
        let second = self.item()?;
        let next = self.peek(0).text;
        let is_between = is_variable(&second) && (!is_variable(first) || second.to_string() == "x");
        let mut ends = if is_between && among(next, if rising { "< ≤" } else { "> ≥" }) {
            self.at += 1;
            [(first.clone(), closed(sign)), (self.item()?, closed(next))]
        } else if next == sign && !closed(sign) {
            let mut items = vec![first.clone(), second];
            while self.eat(sign) {
                items.push(self.item()?);
            }
            if !rising {
                items.reverse();
            }
            return Ok(Value::Many(Brackets::Rising, items));
        } else if is_variable(first) {
            [(Value::Infinity { negative: rising }, false), (second, closed(sign))]
        } else if !is_variable(&second) {
            let has_unknowns =
                |side: &Value| side.number().is_some_and(|it| it.exact.has_unknowns());
            let sides =
                if rising { vec![first.clone(), second] } else { vec![second, first.clone()] };
            let brackets = if closed(sign) { Brackets::AtMost } else { Brackets::Rising };
            let is_open = sides.iter().any(has_unknowns);
            return is_open.then_some(Value::Many(brackets, sides)).ok_or(Refusal::Malformed);
        } else {
            [(first.clone(), closed(sign)), (Value::Infinity { negative: !rising }, false)]
        };
        if !rising {
            ends.reverse();
        }
        let [(low, from), (high, to)] = ends;
        Ok(Value::Many(Brackets::Ordered { closed: [from, to] }, vec![low, high]))
    }

    fn item(&mut self) -> Outcome<Value> {
        let signed = usize::from(self.peek(0).is("+ -"));
        if self.peek(signed).is("∞ infinity inf oo") {
            let negative = self.peek(0).text == "-";
            self.at += signed + 1;
            return Ok(Value::Infinity { negative });
        }
        if self.eat("∅") || self.eat_phrase(&["no", "solution solutions"]) {
            return Ok(Value::Many(Brackets::Set, Vec::new()));
        }
        if self.eat("ℝ") || self.eat_phrase(&["all", "real", "numbers"]) {
            if self.eat_phrase(&["\\setminus \\backslash -", "\\{ {"]) {
                let hole = self.nested(Self::item)?;
                return self
                    .eat_phrase(&["\\} }"])
                    .then(|| all_but(hole))
                    .ok_or(Refusal::Malformed);
            }
            let ends = [true, false].map(|negative| Value::Infinity { negative });
            return Ok(Value::Many(Brackets::ROUND, ends.into()));
        }
        // `{x | x > 1}`
        if self.eat_phrase(&["{ \\{", "x y a m t k", "| :"])
            || self.eat_phrase(&["{ \\{", "x y", "∈", "ℝ", "| :"])
        {
            let members = self.value()?;
            return (self.eat("}") || self.eat("\\}")).then_some(members).ok_or(Refusal::Malformed);
        }
        if self.eat("\\begin") {
            return self.matrix();
        }
        if let Some(many) = self.attempt(Self::bracketed)? {
            return Ok(many);
        }
        let start = self.at;
        self.forked = false;
        let upper = Value::Number(self.quantity(None)?);
        if !self.forked {
            return Ok(upper);
        }
        (self.at, self.lower_sign) = (start, true);
        let lower = self.quantity(None);
        self.lower_sign = false;
        Ok(Value::Many(Brackets::Both, vec![upper, Value::Number(lower?)]))
    }

    fn bracketed(&mut self) -> Outcome<Value> {
        let opener = self.peek(0).text;
        if !among(opener, "( [ { \\{") || !self.holds_items(opener) {
            return Err(Refusal::Malformed);
        }
        self.at += 1;
        let (mut rows, mut items) = (Vec::new(), Vec::new());
        // Where a comma is the decimal point, intervals and tuples are written `(1; 2]`.
        let mut separator = ",";
        while !self.peek(0).is(") ] } \\}") {
            if items.len() == 1 && rows.is_empty() && self.eat(";") {
                separator = ";";
            } else if opener == "[" && items.len() > 1 && separator == "," && self.eat(";") {
                rows.push(Value::Many(Brackets::Matrix, std::mem::take(&mut items)));
            } else if !items.is_empty() {
                self.expect(separator)?;
            }
            self.value()?.add_to(&mut items);
        }
        let brackets = match (opener, self.peek(0).text) {
            ("(" | "[", closer @ (")" | "]")) => {
                Brackets::Ordered { closed: [opener == "[", closer == "]"] }
            }
            ("{", "}") | ("\\{", "\\}") => Brackets::Set,
            _ => return Err(Refusal::Malformed),
        };
        self.at += 1;
        if !rows.is_empty() {
            rows.push(Value::Many(Brackets::Matrix, items));
            return Ok(Value::Many(Brackets::Matrix, rows));
        } else if let [Value::Many(Brackets::Matrix, _)] = items[..] {
            return Ok(items.remove(0));
        } else if items.iter().all(|item| item.number().is_some()) {
            // A vector is the same lying or standing.
            let _ =
                self.eat_phrase(&["^", "t \\top"]) || self.eat_phrase(&["^", "{", "t \\top", "}"]);
        }
        Ok(Value::Many(brackets, items))
    }

    /// Tells `(1, 2)` from `(1 + 2)` by looking ahead, as trying both would take exponential time.
    fn holds_items(&self, opener: &str) -> bool {
        let mut depth = 0;
        for ahead in 0..200 {
            match self.peek(ahead).text {
                "(" | "[" | "{" | "\\{" => depth += 1,
                ")" | "]" | "}" | "\\}" if depth == 1 => {
                    let goes_on = self.peek(ahead + 1).is("+ - * / ^ ( [");
                    return opener == "\\{"
                        || opener == "[" && !goes_on
                        || self.peek(1).text == "\\begin";
                }
                ")" | "]" | "}" | "\\}" => depth -= 1,
                "," | ";" if depth == 1 => return true,
                "" => return false,
                _ => {}
            }
        }
        opener != "("
    }

    fn matrix(&mut self) -> Outcome<Value> {
        let name = self.peek(1).text;
        if !among(name, "pmatrix bmatrix matrix smallmatrix array cases") {
            return Err(Refusal::Malformed);
        }
        self.at += if name == "array" { 6 } else { 3 };
        let row_of = |items| Value::Many(Brackets::Matrix, items);
        let mut rows = Vec::new();
        while !self.eat("\\end") {
            let mut row = vec![self.value()?];
            while self.eat("&") {
                row.push(self.value()?);
            }
            self.eat("\\\\");
            rows.push(if row.len() == 1 { row.remove(0) } else { row_of(row) });
        }
        if self.tokens.at(self.at + 2).text != "}" {
            return Err(Refusal::Malformed);
        }
        self.at += 3;
        Ok(Value::Many(Brackets::Matrix, rows))
    }
}

fn is_variable(value: &Value) -> bool {
    value.number().is_some_and(Number::is_variable)
}

/// In a union `x = 1` is `{1}`, and one of sets is a set.
fn union(parts: Vec<Value>) -> Value {
    let (mut ranges, mut points) = (Vec::new(), Vec::new());
    for part in parts {
        match part {
            Value::Equation(sides) if sides[0].is_variable() => {
                points.push(Value::Number(sides[1].clone()))
            }
            Value::Many(Brackets::Set, items) => points.extend(items),
            range => ranges.push(range),
        }
    }
    if ranges.is_empty() {
        return Value::Many(Brackets::Set, points);
    }
    ranges.extend(points.into_iter().map(|point| Value::Many(Brackets::Set, vec![point])));
    Value::Many(Brackets::Union, ranges)
}

fn all_but(hole: Value) -> Value {
    let end = |negative| Value::Infinity { negative };
    let sides = [vec![end(true), hole.clone()], vec![hole, end(false)]];
    union(sides.map(|ends| Value::Many(Brackets::ROUND, ends)).into())
}

/// An identity such as `(x+1)^2 = x^2+2x+1` states its right side.
fn equation(left: &Number, right: Number) -> Value {
    if left.exact.equals(&right.exact) {
        Value::Number(right)
    } else {
        Value::Equation(Box::new([left.clone(), right]))
    }
}
