//! What a question demands of an answer besides its value: that it is simplified, expanded or
//! factored, and is not the question given back.

use super::numeral::Commas;
use super::unit::Unit;
use super::{Number, Parser, Value, Work, with_tokens};
use crate::base::Tolerance;

/// Letters for any integer or any constant, unless the question has given them a meaning.
const DUMMIES: [&str; 6] = ["k", "n", "m", "c", "C", "K"];

/// The question's text. It is searched only when a right value comes in a doubtful form.
#[derive(Debug)]
pub struct Request(pub String);

impl Request {
    /// Whether `got`, which was put as `written`, will do for the `right` value.
    pub fn accepts(&self, right: &Value, got: &Value, written: &Value, within: Tolerance) -> bool {
        let is_same = right.matches(got, within);
        let (Some(ours), Some(theirs)) = (right.result(), written.result()) else { return is_same };
        if theirs.unit == Some(Unit::PERCENT)
            && theirs.exact.float().is_some_and(|n| n.abs() > 100.0)
        {
            // 690% is 6.9 only where a ratio is wanted.
            return is_same
                && (theirs.matches(ours, within) || self.has("ratio fraction decimal times"));
        }
        // `180.67` is the expected answer's way to write `542/3`, unless rounding was the task.
        let is_exact = || {
            let shown = ours.to_string();
            shown.trim_start_matches(['-', '0', '.']).len() > 4
                && shown.split_once('.').is_some_and(|(_, decimals)| decimals.len() > 1)
                && ours.error(theirs).is_some_and(|error| error < 0.5)
                && ours.has_unit_of(theirs)
                && !self.has("round rounded nearest decimal decimals places significant")
        };
        if is_same {
            self.allows_form(ours, theirs)
        } else {
            is_exact() || self.is_renaming(right, got)
        }
    }

    fn has(&self, words: &str) -> bool {
        with_tokens(&self.0, Commas::Group, |tokens| tokens.iter().any(|token| token.is(words)))
    }

    /// Whether the question holds an expression of which this is true.
    fn states(&self, test: impl Fn(&Number) -> bool) -> bool {
        with_tokens(&self.0, Commas::OutsideBrackets, |tokens| {
            let (work, mut at) = (Work::default(), 0);
            while at < tokens.len() {
                let mut parser = Parser::new(tokens, &self.0, &work, true).starting(at);
                match parser.quantity(None) {
                    Ok(given) if test(&given) => return true,
                    Ok(_) => at = parser.at.max(at + 1),
                    Err(_) => at += 1,
                }
            }
            false
        })
    }

    fn allows_form(&self, right: &Number, got: &Number) -> bool {
        let is_unfinished = |number: &Number| {
            let (own, due) = (number.working, right.working);
            let degree = right.exact.degree_below();
            own.steps > due.steps
                || own.products > due.products && degree == 0.0
                || number.exact.degree_below() > degree
        };
        let is_given = |given: &Number| given.exact.equals(&right.exact);
        let cancels = |number: &Number| number.working.fractions > right.working.fractions;
        let simplifies = || {
            self.has("simplify simplified simplest irreducible")
                || self.0.to_lowercase().contains("lowest terms")
                // `6/8` will do for `1/2 + 1/4`, but not for `12/16`.
                || self.states(|given| {
                    is_given(given) && (cancels(given) || is_unfinished(given) && is_unfinished(got))
                })
        };
        let factors = || {
            self.has("factor factored factorize factorise factorization factorisation")
                && self.states(is_given)
        };
        let converts = || {
            self.has("fraction decimal")
                && self.states(|given| is_given(given) && given.notation == got.notation)
        };
        // An identity makes the two equal, and the question may be asking for just that.
        let repeats = || self.states(|given| given.exact.is(&got.exact));
        !((is_unfinished(got) || cancels(got)) && simplifies()
            || got.working.brackets > right.working.brackets && self.has("expand expanded")
            || got.working.roots_below > right.working.roots_below
                && self.has("rationalize rationalise")
            || got.notation != right.notation && got.to_string() != right.to_string() && converts()
            || got.working.factors < right.working.factors && factors()
            || !right.exact.is(&got.exact) && right.exact.equals(&got.exact) && repeats())
    }

    /// `f(m) = 2m` is `f(n) = 2n`, and `kπ` is `nπ`.
    fn is_renaming(&self, right: &Value, got: &Value) -> bool {
        let (Some(ours), Some(theirs)) = (right.result(), got.result()) else { return false };
        let is_after = |from: &str, to: &str| {
            theirs.exact.renamed(from, to).is_some_and(|theirs| theirs.equals(&ours.exact))
        };
        let is_dummy = |from: &str, to: &str| {
            is_after(from, to) && !self.has(&format!("{from} {to}").to_lowercase())
        };
        let head = |value: &Value| match value {
            Value::Equation(sides) => sides[0].to_string(),
            _ => String::new(),
        };
        let (own, other) = (head(right), head(got));
        match (
            own.trim_end_matches(')').split_once('('),
            other.trim_end_matches(')').split_once('('),
        ) {
            _ if !ours.exact.has_unknowns() => false,
            (Some((f, to)), Some((g, from))) => f == g && is_after(from, to),
            _ => {
                (own == other || own.is_empty() || other.is_empty())
                    && DUMMIES.iter().any(|from| DUMMIES.iter().any(|to| is_dummy(from, to)))
            }
        }
    }
}
