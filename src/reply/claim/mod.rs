//! Finds the value that a prose reply claims.
//!
//! The reply is cut into sentences. In each, `find` lists the values of the wanted kind and
//! `statement` says how each is meant and by which `rule`; `follow` keeps the one that stands.

mod cue;
mod expected;
mod find;
mod follow;
mod json;
mod offered;
mod question;
mod reader;
mod rule;
mod sentence;
mod statement;
#[cfg(test)]
mod tests;

use super::NoAnswer;
use super::value::text::{Text, abridges, same_words};
use super::value::token::among;
use super::value::unit::Unit;
use super::value::{Request, Value};
use crate::base::{Reading, Tolerance};
use find::boolean::Proposition;
use find::choice::Options;
use find::list::Items;
use question::{Question, stem};
use reader::Reader;
use rule::Rule;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Integer,
    Number,
    Expression,
    Boolean,
    Choice,
    Text,
    List,
    Set,
}

impl Kind {
    pub const NAMES: [(&'static str, Self); 8] = [
        ("integer", Self::Integer),
        ("number", Self::Number),
        ("expression", Self::Expression),
        ("boolean", Self::Boolean),
        ("choice", Self::Choice),
        ("text", Self::Text),
        ("list", Self::List),
        ("set", Self::Set),
    ];

    fn description(self) -> &'static str {
        match self {
            Self::Integer => "an integer",
            Self::Number => "a number",
            Self::Expression => "an expression",
            Self::Boolean => "yes, no, true or false",
            Self::Choice => "the letter or the text of an option",
            Self::Text => "text with a word in it",
            Self::List | Self::Set => "items with commas between them",
        }
    }
}

/// What a case says about its answer, besides the expected value.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    /// Without one, the kind follows from the expected value.
    pub kind: Option<Kind>,
    /// Other right answers.
    pub accept: Vec<String>,
    /// The options of a multiple choice, lettered from A, where the question does not list them.
    pub choices: Vec<String>,
    pub tolerance: Tolerance,
    /// The problem's own way to find the answer: the first group of the last match.
    pub pattern: Option<regex::Regex>,
    /// For an answer that is JSON.
    pub leniency: super::structure::Leniency,
}

/// A kind, with what it takes to find values of it.
#[derive(Debug)]
enum Form {
    Integer,
    Number,
    Expression,
    Boolean(Proposition),
    Choice(Options),
    Text,
    Items(Items),
}

/// A question's expected value, parsed once.
#[derive(Debug)]
pub struct Key {
    /// Does all the reading, and is never given the right answers.
    reader: Reader,
    right: Vec<Value>,
    request: Request,
    tolerance: Tolerance,
}

/// What a reply commits to.
#[derive(Debug)]
pub struct Claim {
    /// The value in canonical form: `49`, `13/49`, `true`.
    pub stated: String,
    pub reading: Reading,
    /// The words that give the value, however long.
    pub words: String,
    value: Value,
    /// The same as it was put: a percentage at its face value, a phrase with its whole sentence.
    written: Value,
}

impl Key {
    /// Fails if `expected` is not a value of the kind that the rules ask for.
    pub fn new(question: &str, expected: &str, rules: &Rules) -> Result<Self, String> {
        let key = Self::of_one_kind(question, expected, rules);
        // Right answers of several kinds, such as `1984` and `May 1984`, are all texts.
        if key.is_err()
            && rules.kind.is_none()
            && rules.choices.is_empty()
            && !rules.accept.is_empty()
        {
            let as_text = Rules { kind: Some(Kind::Text), ..rules.clone() };
            return Self::of_one_kind(question, expected, &as_text).or(key);
        }
        key
    }

    fn of_one_kind(question: &str, expected: &str, rules: &Rules) -> Result<Self, String> {
        let asked = Question::new(question);
        let options = Options::new(question, &rules.choices);
        let kind = rules.kind.unwrap_or_else(|| expected::infer(expected, &asked, &options));
        let form = match kind {
            Kind::Integer => Form::Integer,
            Kind::Number => Form::Number,
            Kind::Expression => Form::Expression,
            Kind::Boolean => Form::Boolean(Proposition::new(question)),
            Kind::Choice => Form::Choice(options),
            Kind::Text => Form::Text,
            Kind::List | Kind::Set => {
                let words = expected::items(expected).is_some_and(|(_, words)| words);
                Form::Items(Items { ordered: kind == Kind::List, words })
            }
        };
        let parse = |text: &str| {
            // An inferred kind must not make `0.5` a wrong alternative to `1`.
            let wider = || {
                expected::parse(text, &Form::Number)
                    .filter(|_| rules.kind.is_none() && kind == Kind::Integer)
            };
            expected::parse(text, &form).or_else(wider).ok_or_else(|| {
                format!("`{}` is not {}", crate::base::text::clip(text, 60), kind.description())
            })
        };
        let answers = std::iter::once(expected).chain(rules.accept.iter().map(String::as_str));
        let wants_digits = kind == Kind::Text && answers.clone().all(expected::is_digits);
        let right = answers.map(parse).collect::<Result<_, _>>()?;
        let tolerance = if kind == Kind::Integer { Tolerance::default() } else { rules.tolerance };
        Ok(Self {
            reader: Reader { question: asked, form, wants_digits, pattern: rules.pattern.clone() },
            right,
            request: Request(question.into()),
            tolerance,
        })
    }

    /// Knows the question and the kind of value, but not the value. `cut_off`: the provider says so.
    pub fn read(&self, reply: &str, cut_off: bool) -> Result<Claim, NoAnswer> {
        self.reader.read(reply, cut_off)
    }

    /// Whether it is refused only for how it is written, as `6/8` is when asked to simplify.
    pub fn is_in_wrong_form(&self, claim: &Claim) -> bool {
        let is_misput = |right: &Value| {
            right.matches(&claim.written, self.tolerance)
                && !self.request.accepts(right, &claim.written, &claim.written, self.tolerance)
        };
        !self.accepts(claim) && self.right.iter().any(is_misput)
    }

    pub fn accepts(&self, claim: &Claim) -> bool {
        self.right.iter().any(|right| match (right, &claim.value) {
            (Value::Number(number), got) if number.unit == Some(Unit::PERCENT) => {
                let may_be_share = self.reader.question.unit != number.unit;
                right.matches(&claim.written, self.tolerance)
                    || may_be_share && Value::Number(number.as_share()).matches(got, self.tolerance)
            }
            (Value::Number(number), Value::Number(got))
                if number.unit.is_none() && self.reader.question.excludes(got.unit) =>
            {
                false
            }
            (Value::Text(text), Value::Text(got)) => {
                right.agrees(&claim.written) || self.names(text, got)
            }
            (_, got) => self.request.accepts(right, got, &claim.written, self.tolerance),
        })
    }

    /// Besides the same words: `Pacific` for `Pacific Ocean` when asked which ocean, and any form
    /// of a name between two right ones, as `Noyes Chapman` is between `Chapman` and the full name.
    fn names(&self, right: &Text, got: &Text) -> bool {
        let core = |text: &Text| -> Vec<String> {
            let is_generic = |word: &String| {
                among(word, "mount mt") || self.reader.question.asked.contains(&stem(word))
            };
            text.words.iter().filter(|word| !is_generic(word)).cloned().collect()
        };
        let is_inside = |other: &Value| matches!(other, Value::Text(short) if short.words.len() < right.words.len() && short.words.iter().all(|word| got.words.contains(word)));
        let keeps_ends = |name: &[String]| {
            name.len() > 1
                && name.first() == right.words.first()
                && name.last() == right.words.last()
                && abridges(name, &right.words)
        };
        // A title before a person's full name, or a place after it, changes nothing.
        let is_titled = || {
            let name = got.words.split(|word| word == "of").next().unwrap_or_default();
            (0..name.len().min(3)).map(|title| &name[title..]).any(keeps_ends)
        };
        let is_name = right.written.contains(char::is_alphabetic);
        same_words(&right.words, &got.words)
            || same_words(&core(right), &core(got))
            || is_name && abridges(&got.words, &right.words) && self.right.iter().any(is_inside)
            || is_name
                && self.reader.question.asks_person
                && !got.words.iter().any(|word| word == "and")
                && is_titled()
    }
}
