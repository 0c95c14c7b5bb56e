//! Finds the value that a prose reply claims.
//!
//! `reader` tries the case's pattern, the reply's last mark (`marked`), the closed list (`plain`)
//! and inference, in that order. To infer, `find` lists the values in each sentence, `statement`
//! says how each is meant and by which `rule`, and `follow` keeps the one that stands.

mod cue;
mod expected;
mod find;
mod firm;
mod follow;
mod json;
mod lack;
mod marked;
mod offered;
mod plain;
mod question;
mod reader;
mod rule;
mod sentence;
mod statement;
#[cfg(test)]
mod tests;

use super::NoAnswer;
use super::value::unit::Unit;
use super::value::{Request, Value};
use crate::base::text::clip;
use crate::base::{Basis, Fault, Reading, Tolerance};
use find::boolean::Proposition;
use find::choice::Options;
use find::list::Items;
use find::name::Names;
use question::AskedWords;
use reader::Reader;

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
            Self::Text => "text",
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
    Text(Names),
    Items(Items),
}

/// A question's expected value, parsed once.
#[derive(Debug)]
pub struct Key {
    /// Is given the right answers only where they are text.
    reader: Reader,
    expected: String,
    right: Vec<Value>,
    request: Request,
    tolerance: Tolerance,
    /// For other right answers that are text, although the expected value is not.
    aliases: Option<Box<Self>>,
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
    /// The same as it was put: a percentage at its face value.
    written: Value,
    /// The same in another unit, if the reply gives both.
    converted: Option<Box<Self>>,
}

impl Claim {
    fn is_sure(&self) -> bool {
        self.reading.basis != Some(Basis::Inferred)
    }
}

impl Key {
    /// Fails if `expected` is not a value of the kind that the rules ask for.
    pub fn new(question: &str, expected: &str, rules: &Rules) -> Result<Self, Fault> {
        let asked = AskedWords::new(question);
        let mut options = Options::new(question, &rules.choices);
        let is_verbatim = rules.kind == Some(Kind::Text) || options.are_listed();
        let core = if is_verbatim { expected } else { expected::core(expected, &asked) };
        let mut kind = rules.kind.unwrap_or_else(|| expected::infer(core, &asked, &options));
        if kind == Kind::Text
            && rules.accept.is_empty()
            && let Some(sides) = Options::sides(question, expected)
        {
            (kind, options) = (Kind::Choice, sides);
        }
        let answers = std::iter::once(if kind == Kind::Text { expected } else { core })
            .chain(rules.accept.iter().map(String::as_str));
        let form = match kind {
            Kind::Integer => Form::Integer,
            Kind::Number => Form::Number,
            Kind::Expression => Form::Expression,
            Kind::Boolean => Form::Boolean(Proposition::new(question)),
            Kind::Choice => {
                options.several = matches!(options.named(expected), Some(Value::Many(..)));
                Form::Choice(options)
            }
            Kind::Text => Form::Text(Names::new(answers.clone(), &asked)),
            Kind::List | Kind::Set => {
                let words = expected::items(expected).is_some_and(|(_, words)| words);
                Form::Items(Items { ordered: kind == Kind::List, words })
            }
        };
        let (mut right, mut others) = (Vec::new(), Vec::new());
        for text in answers {
            // An inferred kind must not make `0.5` a wrong alternative to `1`.
            let is_open = rules.kind.is_none() && !right.is_empty();
            let wider = || {
                expected::parse(text, &Form::Number).filter(|_| is_open && kind == Kind::Integer)
            };
            match expected::parse(text, &form).or_else(wider) {
                Some(value) => right.push(value),
                None if is_open => others.push(text.to_owned()),
                None => {
                    let (text, kind) = (clip(text, 60), kind.description());
                    return Err(Fault::new(format!("`{text}` is not {kind}")));
                }
            }
        }
        let aliases = others.pop().filter(|_| kind != Kind::Text).map(|last| {
            let rules = Rules { kind: Some(Kind::Text), accept: others, ..rules.clone() };
            Self::new(question, &last, &rules).map(Box::new)
        });
        Ok(Self {
            reader: Reader { question: asked, form, pattern: rules.pattern.clone() },
            expected: expected.into(),
            right,
            request: Request(question.into()),
            tolerance: if kind == Kind::Integer { Tolerance::default() } else { rules.tolerance },
            aliases: aliases.transpose()?,
        })
    }

    /// `cut_off`: the provider says that the reply was stopped.
    pub fn read(&self, reply: &str, cut_off: bool) -> Result<Claim, NoAnswer> {
        let read = self.reader.read(reply, cut_off).map(|claim| self.in_our_unit(claim));
        if read.as_ref().is_ok_and(|claim| claim.is_sure() && self.accepts(claim)) {
            return read;
        }
        // A value that is surely stated is not overruled by an alias somewhere in the prose.
        let is_value =
            |it: &Claim| self.accepts(it) || it.is_sure() && !matches!(it.value, Value::Text(_));
        let aliases = self.aliases.as_ref().filter(|_| !read.as_ref().is_ok_and(is_value));
        let by_alias = || aliases?.read(reply, cut_off).ok().filter(|claim| self.accepts(claim));
        let is_elsewhere =
            |it: &Claim| !it.words.contains(&self.expected) && !self.expected.contains(&it.words);
        let literal =
            self.literal(reply, cut_off).filter(|_| !read.as_ref().is_ok_and(is_elsewhere));
        literal.or_else(by_alias).map_or(read, Ok)
    }

    /// Of a quantity given in two units, the one in the unit of a right answer.
    fn in_our_unit(&self, mut claim: Claim) -> Claim {
        let unit = |value: &Value| value.number().and_then(|number| number.unit);
        let is_ours = |it: &Claim| self.right.iter().any(|right| unit(right) == unit(&it.value));
        let other = claim.converted.take().filter(|other| is_ours(other) && !is_ours(&claim));
        other.map_or(claim, |other| *other)
    }

    /// A reply that ends in a mark with the expected value letter for letter, whatever that may be.
    fn literal(&self, reply: &str, cut_off: bool) -> Option<Claim> {
        const STAND_IN: &str = "verbatim";
        let (before, after) =
            reply.rsplit_once(&self.expected).filter(|_| self.reader.pattern.is_none())?;
        let is_marked = match before.trim_end().chars().next_back()? {
            '{' => after.starts_with('}') && after.len() < 10,
            '>' => after.trim().eq_ignore_ascii_case("</answer>"),
            _ => {
                matches!(after.trim(), "" | ".")
                    && [": ", " is "].iter().any(|it| before.ends_with(it))
            }
        };
        if !is_marked {
            return None;
        }
        let question = AskedWords::default();
        let form = Form::Text(Names::new([STAND_IN].into_iter(), &question));
        let read = Reader { question, form, pattern: None }
            .read(&[before, STAND_IN, after].concat(), cut_off);
        let mut claim =
            read.ok().filter(|it| it.reading.basis == Some(Basis::Marked) && self.accepts(it))?;
        (claim.stated, claim.words) = (self.expected.clone(), self.expected.clone());
        claim.reading.span = clip(&self.expected, reader::LONGEST_SPAN);
        Some(claim)
    }

    pub fn has_several_options(&self) -> bool {
        matches!(&self.reader.form, Form::Choice(options) if options.several)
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
        let (question, Claim { value, written, .. }) = (&self.reader.question, claim);
        if let Value::Text(_) = value {
            return Names::is_right(value);
        }
        let is_percent = written.number().is_some_and(|got| got.unit == Some(Unit::PERCENT));
        // A rate of 6.9 is no share, so `6.9%` is taken at its face.
        let is_rate = is_percent && !question.asks_share && !question.excludes(Some(Unit::PERCENT));
        self.right.iter().any(|right| match right.number() {
            Some(ours) if ours.unit == Some(Unit::PERCENT) => {
                let share = Value::Number(ours.as_share());
                right.matches(written, self.tolerance)
                    || question.unit != ours.unit && share.matches(value, self.tolerance)
            }
            Some(ours)
                if ours.unit.is_none()
                    && question.excludes(value.number().and_then(|got| got.unit)) =>
            {
                false
            }
            Some(ours) if is_rate && ours.exact.float() > Some(1.0) => {
                right.matches(written, self.tolerance)
            }
            _ => self.request.accepts(right, value, written, self.tolerance),
        })
    }
}
