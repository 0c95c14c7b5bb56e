//! Finds every value of the wanted kind in a sentence, before asking how it is meant.

mod arithmetic;
pub mod boolean;
pub mod choice;
pub mod list;
pub mod name;
mod number;
mod sides;
mod text;
pub mod word;

use std::ops::Range;

use super::Form;
use super::cue::{self, Cues};
use super::question::AskedWords;
use super::rule::ReadingRule;
use super::sentence::Sentence;
use crate::reply::value::token::{Peek, Token, style};
use crate::reply::value::{Number, Parser, Value, Work};

/// One reply being read.
pub struct Scene<'a> {
    pub question: &'a AskedWords,
    pub form: &'a Form,
    pub text: &'a str,
    /// The reasoning that came before the text.
    pub thought: &'a str,
    pub work: Work,
}

#[derive(Clone, Debug)]
pub struct Mention {
    /// `None` for an expression too large to work out.
    pub value: Option<Value>,
    pub span: Range<usize>,
    pub role: Purpose,
    /// It is written as arithmetic, or follows some and an equals sign.
    pub calculated: bool,
    /// The mark that it fills.
    pub mark: Option<ReadingRule>,
}

/// What the finder knows of a mention from its form alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Free,
    /// A term of a calculation that goes on, or a name that is only part of another thing.
    Operand,
    /// Repeated from the question.
    Restated,
    /// Not the sort of thing that was asked for.
    Unlikely,
    /// A yes or a no.
    Particle,
    /// The question's own words, affirmed or denied.
    Predicate,
    /// An option, named by its letter.
    Letter,
    /// The expected text, with other words among its own.
    Loose,
    /// Other text, standing where the answer would.
    Rival,
    /// Several values at once: a range, a list of guesses, a letter with another option's text.
    Torn,
}

impl Mention {
    pub fn new(value: impl Into<Option<Value>>, span: Range<usize>, role: Purpose) -> Self {
        Self { value: value.into(), span, role, calculated: false, mark: None }
    }

    pub fn is_claimed(&self) -> bool {
        !matches!(self.role, Purpose::Operand | Purpose::Restated)
    }

    /// Whether it is the other cut short, as `0.33` is `1/3`.
    pub fn rounds(&self, exact: &Self) -> bool {
        self.number().zip(exact.number()).is_some_and(|(short, exact)| short.is_rounding_of(exact))
    }

    pub fn number(&self) -> Option<&Number> {
        self.value.as_ref()?.number()
    }

    pub fn agrees(&self, other: &Self) -> bool {
        self.value.as_ref().zip(other.value.as_ref()).is_some_and(|(a, b)| a.agrees(b))
    }
}

impl Scene<'_> {
    fn parser<'p>(&'p self, sentence: Sentence<'p>, at: usize, algebra: bool) -> Parser<'p> {
        Parser::new(sentence.tokens, self.text, &self.work, algebra).starting(at)
    }

    /// The cues of the tokens, but for those in words that the question or an answer supplied.
    pub fn tag(&self, tokens: &[Token]) -> Vec<Cues> {
        let mut cues = cue::tag(tokens);
        let is_quoted = |from: usize, length: usize| {
            let words = tokens.get(from..from.saturating_add(length)).unwrap_or_default();
            self.question.quotes(words)
                && (cue::tag(words).contains(&Cues::empty()) || words.iter().all(Token::is_capital))
        };
        for (at, cues) in cues.iter_mut().enumerate().filter(|it| it.1.intersects(Cues::LOADED)) {
            let is_supplied = match &self.form {
                Form::Boolean(_) => false,
                Form::Text(names) if names.hold(tokens, at) => true,
                _ if tokens[at].text == "may" && tokens.at(at + 1).is_numeral() => true,
                _ if cues.contains(Cues::MAYBE) && is_quoted(at, 2) => true,
                _ => {
                    let ends_title = tokens[at].is_capital() && is_quoted(at.wrapping_sub(2), 3);
                    !cues.contains(Cues::OR)
                        && (is_quoted(at, 3) || is_quoted(at.wrapping_sub(1), 3) || ends_title)
                }
            };
            *cues = if is_supplied { Cues::MUTED } else { *cues };
        }
        cues
    }

    /// Whether the word is one of the question's.
    pub fn is_asked(&self, sentence: Sentence, at: usize) -> bool {
        let question = self.question;
        question.mentions(sentence.text(at)) || sentence.has(at, question.extreme)
    }

    /// Whether it is a word of subject matter that the question lacks.
    pub fn is_new(&self, sentence: Sentence, at: usize) -> bool {
        sentence.is_content(at) && !self.is_asked(sentence, at)
    }

    /// Whether the tokens hold a number that the question lacks, or, `by_words`, subject matter.
    pub fn strays(&self, tokens: &[Token], by_words: bool) -> bool {
        let sentence = Sentence { tokens, cues: &self.tag(tokens) };
        let is_other = |at: usize| tokens[at].is_numeral() && !self.question.has(tokens[at].text);
        let is_new = |at: usize| self.is_new(sentence, at) && !sentence.has(at, Cues::NAMING);
        sentence.all().any(|at| is_other(at) || by_words && is_new(at))
    }

    /// The values that lie within the span.
    pub fn find(&self, sentence: Sentence, span: Range<usize>) -> Vec<Mention> {
        let within = sentence.part(0..span.end);
        match &self.form {
            Form::Boolean(proposition) => proposition.find(within, span.start),
            Form::Text(names) => self.names(within, span.start, names),
            Form::Choice(options) => self.options(within, span.start, options),
            Form::Items(items) => {
                self.each(within, span.start, |part, at| self.list(part, at, *items))
            }
            _ => self.each(within, span.start, |part, at| self.number(part, at)),
        }
    }

    /// `read` gives the mention that starts at a token, and where to look for the next.
    fn each(
        &self,
        sentence: Sentence,
        mut at: usize,
        read: impl Fn(Sentence, usize) -> (Option<Mention>, usize),
    ) -> Vec<Mention> {
        let mut mentions = Vec::new();
        let mut end = at;
        while at < sentence.len() {
            // No value reaches into or out of a box.
            let is_boxed = |at: usize| sentence[at].has(style::BOXED);
            if end <= at {
                end = (at..sentence.len())
                    .find(|&end| is_boxed(end) != is_boxed(at))
                    .unwrap_or(sentence.len());
            }
            let (mention, next) = read(sentence.part(0..end), at);
            mentions.extend(mention);
            at = next.max(at + 1);
        }
        self.mark_calculations(sentence, &mut mentions);
        mentions
    }
}
