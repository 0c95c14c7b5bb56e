//! The closed list: whether a stretch of a reply says one value and nothing else.
//!
//! Every word must be a plain one or the question's, so an unknown word or language never passes.

use std::ops::Range;

use super::Form;
use super::cue::Cues;
use super::find::{Mention, Purpose, Scene};
use super::sentence::Sentence;
use crate::reply::value::markup;
use crate::reply::value::token::{Class, Peek, among};

/// Tags are no tokens, so their names are looked at apart: `<wrong_answer>`.
pub fn has_telling_tag(text: &str) -> bool {
    const WORDS: &str = "answer final response output solution eoe br em strong span im end eot id";
    let is_neutral = |word: &str| word.len() < 2 || among(word, WORDS);
    let lower = text.to_ascii_lowercase();
    let mut tags = lower.match_indices('<').filter_map(|(at, _)| markup::tag(&lower[at..]));
    tags.any(|(name, closes, _)| !closes && !name.split('_').all(is_neutral))
}

impl Scene<'_> {
    /// The one value that the span says. `mentions` are those that lie in it.
    pub fn plain<'m>(
        &self,
        sentence: Sentence,
        span: Range<usize>,
        mentions: &'m [Mention],
    ) -> Option<&'m Mention> {
        let sole =
            mentions.first().filter(|only| mentions.len() == 1 && only.role == Purpose::Restated);
        let value = mentions.iter().find(|it| it.is_claimed()).or(sole)?;
        let is_sound = |mention: &Mention| match mention.role {
            Purpose::Torn | Purpose::Loose => false,
            // The terms of a sum lead to its value, where the `48` of `48 = 49` does not.
            Purpose::Operand if mention.span.start < value.span.start => {
                let is_term = mention.calculated
                    || mention.number().is_some_and(|it| it.exact.has_unknowns())
                    || sentence.text(mention.span.end) != "=";
                mention.agrees(value) || is_term && mention.number().is_some()
            }
            Purpose::Operand => mention.rounds(value),
            Purpose::Restated => true,
            Purpose::Particle | Purpose::Unlikely if matches!(self.form, Form::Boolean(_)) => {
                sentence.is(mention.span.start, "yes no true false") && mention.agrees(value)
            }
            _ => mention.agrees(value) || mention.span == value.span,
        };
        let mut inside = mentions.iter().peekable();
        let is_known = |at: usize| {
            while inside.next_if(|mention| mention.span.end <= at).is_some() {}
            match inside.peek().filter(|mention| mention.span.start <= at) {
                Some(mention) if mention.role == Purpose::Predicate => {
                    sentence.has(at, Cues::NOT | Cues::AUXILIARY) || self.is_plain(sentence, at)
                }
                Some(_) => true,
                None => self.is_plain(sentence, at),
            }
        };
        (mentions.iter().all(is_sound) && span.into_iter().all(is_known)).then_some(value)
    }

    pub fn is_plain(&self, sentence: Sentence, at: usize) -> bool {
        let (token, question) = (&sentence[at], self.question);
        // Where the question has the answer among others, its words could list them all.
        let has_rivals =
            matches!(&self.form, Form::Text(names) if names.all.iter().any(|name| name.is_echo));
        match token.class {
            // `49 is an option` does not choose it.
            Class::Word if token.is("a an") => {
                sentence.text(at + 1) == ":" || !sentence.has(at + 1, Cues::PLAIN)
            }
            Class::Word if sentence.has(at, Cues::PLAIN) => true,
            Class::Word => {
                let is_option = token.text.len() == 1 && matches!(self.form, Form::Choice(_));
                let is_telling = is_option || has_rivals || sentence.has(at, Cues::LOADED);
                !is_telling && self.is_asked(sentence, at)
            }
            Class::Numeral => question.quotes(&sentence[at..=at]) && !has_rivals,
            Class::Break => true,
            _ => {
                let is_sign = sentence.at(at + 1).is_numeral() && !token.is_attached();
                sentence.has(at, Cues::PLAIN)
                    || token.is(". , : ( ) [ ] { } = $ — ✓ # 【 】")
                    || token.text == "-" && !is_sign
                    || token.text == "…" && sentence.before(at) == "is"
                    || token.text == "!"
                        && token.is_attached()
                        && at > 0
                        && sentence[at - 1].class != Class::Symbol
            }
        }
    }
}
