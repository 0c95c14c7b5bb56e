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

/// Whether a tag's name, in lower case, says nothing against what the tag holds.
pub fn is_neutral(tag: &str) -> bool {
    const WORDS: &str = "answer final response output solution eoe br em strong span im end eot id";
    tag.split('_').all(|word| word.len() < 2 || among(word, WORDS))
}

impl Scene<'_> {
    /// Tags are no tokens, so their names are looked at apart: `<wrong_answer>`.
    pub fn has_telling_tag(&self) -> bool {
        let lower = self.text.to_ascii_lowercase();
        let mut tags = lower.match_indices('<').filter_map(|(at, _)| markup::tag(&lower[at..]));
        tags.any(|(name, closes, _)| !closes && !is_neutral(name))
    }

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
            Purpose::Operand => {
                matches!(
                    self.reader.form,
                    Form::Integer | Form::Number | Form::Expression | Form::Items(_)
                ) && mention.span.start < value.span.start
                    && (mention.calculated
                        || mention.number().is_none_or(|it| it.exact.has_unknowns())
                        || sentence.text(mention.span.end) != "="
                        || mention.span.start > span.start
                            && sentence.is(mention.span.start - 1, "+ - * / ÷"))
                    || mention.rounds(value)
                    || mention.number().is_some() && mention.agrees(value)
            }
            Purpose::Restated => true,
            Purpose::Particle | Purpose::Unlikely
                if mention.number().is_none() && matches!(self.reader.form, Form::Boolean(_)) =>
            {
                among(sentence.text(mention.span.start), "yes no true false")
                    && mention.agrees(value)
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
                None => {
                    self.is_plain(sentence, at)
                        || value.calculated
                            && at < value.span.start
                            && among(sentence.text(at), "+ * / ÷")
                }
            }
        };
        (mentions.iter().all(is_sound) && span.into_iter().all(is_known)).then_some(value)
    }

    pub fn is_plain(&self, sentence: Sentence, at: usize) -> bool {
        let (token, question) = (&sentence.tokens[at], &self.reader.question);
        // Where the question has the answer among others, its words could list them all.
        let has_rivals = matches!(&self.reader.form, Form::Text(names) if names.all.iter().any(|name| name.is_echo));
        match token.class {
            // `49 is an option` does not choose it.
            Class::Word if among(token.text, "a an") => {
                sentence.text(at + 1) == ":" || !sentence.has(at + 1, Cues::PLAIN)
            }
            Class::Word if sentence.has(at, Cues::PLAIN) => true,
            Class::Word => {
                let is_option =
                    token.text.len() == 1 && matches!(self.reader.form, Form::Choice(_));
                let is_telling = is_option || has_rivals || sentence.has(at, Cues::LOADED);
                !is_telling && self.is_asked(sentence, at)
            }
            Class::Numeral => question.quotes(&sentence.tokens[at..=at]) && !has_rivals,
            Class::Break => true,
            _ => {
                sentence.has(at, Cues::PLAIN)
                    || among(token.text, ". , : ( ) [ ] { } = $ — ✓ # 【 】")
                    || token.text == "-"
                        && !sentence.tokens.get(at + 1).is_some_and(|next| {
                            next.is_numeral() && next.is_attached() && !token.is_attached()
                        })
                    || token.text == "…" && sentence.before(at) == "is"
                    || token.text == "!"
                        && token.is_attached()
                        && sentence.tokens.before(at, 1).class != Class::Symbol
                        && at > 0
                    || token.text == "*" && !question.sizes.is_empty()
            }
        }
    }
}
