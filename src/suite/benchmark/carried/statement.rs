//! What a statement says about which answers are right.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::base::Tolerance;

/// A statement in lower case.
pub struct Wording(Vec<u8>);

#[expect(clippy::expect_used, reason = "each pattern is a constant that the tests compile")]
fn ascii(source: &str) -> Regex {
    Regex::new(&format!("(?-u){source}")).expect("the pattern is valid")
}

impl Wording {
    pub fn new(statement: &str) -> Self {
        Self(statement.replace(['−', '–'], "-").to_ascii_lowercase().into_bytes())
    }

    /// As in "an absolute or relative error of at most 10^{-6}".
    pub fn tolerance(&self) -> Option<Tolerance> {
        static BOUND: LazyLock<Regex> = LazyLock::new(|| {
            ascii(
                r"(?:error|precision|accura|within|absolute|relative)[^\n.]*?(?:(?:\b10 ?\^? ?[{(]? ?|\b1e)- ?(\d\d?)\b|\b0\.(0+1)\b)",
            )
        });
        let found = BOUND.captures(&self.0)?;
        let places = match found.get(1) {
            Some(power) => str::from_utf8(power.as_bytes()).ok()?.parse().ok()?,
            None => found.get(2)?.len(),
        };
        let bound: f64 = format!("1e-{places}").parse().ok()?;
        let says = |word: &str| memchr::memmem::find(&self.0, word.as_bytes()).is_some();
        let relative = (says("relative") || !says("absolute")).then_some(bound);
        Some(Tolerance { absolute: Some(bound), relative })
    }

    /// As in "you may print each letter in any case".
    pub fn allows_any_case(&self) -> bool {
        static SAYS: LazyLock<Regex> = LazyLock::new(|| {
            ascii(
                r"(?:print|output|yes)[^\n.]*(?:in (?:any|arbitrary|either) (?:letter )?(?:case|register)|case[- ]insensitive)|(?:judge|checker) is case[- ]insensitive",
            )
        });
        SAYS.is_match(&self.0)
    }

    /// As in "return the answer in any order", with no condition on that order.
    pub fn allows_any_order(&self) -> bool {
        static SAYS: LazyLock<Regex> =
            LazyLock::new(|| ascii(r"[^\n.]*return[^\n.]*in any order\W*?(?:[\n.]|$)"));
        static LIMITS: LazyLock<Regex> = LazyLock::new(|| ascii(r"sort|\btie|\bif\b|order.*order"));
        SAYS.find(&self.0).is_some_and(|sentence| !LIMITS.is_match(sentence.as_bytes()))
    }

    /// As in "if there are several answers, print any".
    pub fn allows_many_answers(&self) -> bool {
        static SAYS: LazyLock<Regex> = LazyLock::new(|| {
            ascii(
                r"(?:multiple|several|many|more than one)[^\n.]*(?:print|output|return|choose|find|accept)[^\n.]* any\b|(?:multiple|several|more than one)[^\n.]* any [^\n.]*(?:accepted|correct|will do)|(?:print|output|return) any\b|(?:print|output|return)[^\n.]* in any order|(?:find|print|construct) one (?:such|of)",
            )
        });
        SAYS.is_match(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_are_read_however_they_are_written() {
        let bound = |text| Wording::new(text).tolerance().map(|it| (it.absolute, it.relative));
        let both = Some((Some(1e-6), Some(1e-6)));
        assert_eq!(bound("if its Absolute or relative error is at most $10^{-6}$."), both);
        assert_eq!(bound("The relative error must not exceed 10^{ − 6}."), both);
        assert_eq!(bound("Answers within 10-6 of the actual answer are accepted."), both);
        assert_eq!(bound("with an absolute error under 0.001."), Some((Some(1e-3), None)));
        assert_eq!(bound("There is no error. Then 10-2 = 8."), None);
    }

    #[test]
    fn freedoms_are_those_of_the_answer() {
        let says = |text| {
            let it = Wording::new(text);
            [it.allows_any_case(), it.allows_any_order(), it.allows_many_answers()]
        };
        assert_eq!(says("You can print each letter in any case."), [true, false, false]);
        assert_eq!(says("Return the indices in any order."), [false, true, true]);
        assert_eq!(says("Return them in any order that is legal."), [false, false, true]);
        assert_eq!(says("Return them by size, and ties in any order."), [false, false, true]);
        assert_eq!(says("If there are several answers, print any."), [false, false, true]);
        assert_eq!(says("In any case, you may eat them in any order. Return it."), [false; 3]);
    }
}
