//! Finds lists and sets: in brackets, or as items with commas between them.

use super::number::formula_end;
use super::{Mention, Purpose, Scene};
use crate::reply::claim::cue::Cues;
use crate::reply::claim::sentence::Sentence;
use crate::reply::value::text::Text;
use crate::reply::value::token::{Class, Peek, Token, among, style};
use crate::reply::value::{Brackets, Refusal, Value};

#[derive(Clone, Copy, Debug)]
pub struct Items {
    pub ordered: bool,
    /// The items are words, not mathematics.
    pub words: bool,
}

/// Makes the lines of a bulleted list into one run of items.
pub fn join_bullets(tokens: &mut [Token]) {
    for at in 1..tokens.len() {
        if tokens[at].class == Class::Break
            && tokens[at - 1].has(style::ITEM)
            && tokens.at(at + 1).has(style::ITEM)
        {
            (tokens[at].class, tokens[at].text) = (Class::Symbol, ",");
        }
    }
    for token in tokens {
        token.style &= !style::ITEM;
    }
}

impl Scene<'_> {
    pub(super) fn list(
        &self,
        sentence: Sentence,
        start: usize,
        form: Items,
    ) -> (Option<Mention>, usize) {
        let opens = form.words && sentence.is(start, "[ { \\{ (");
        let (mut items, mut end) = (Vec::new(), start);
        let mut at = start + usize::from(opens);
        loop {
            match self.item(sentence, at, form) {
                Ok((item, next)) => (_, end) = (item.add_to(&mut items), next),
                Err(Refusal::Malformed) => break,
                Err(Refusal::TooLarge) => return (None, formula_end(sentence.tokens, at)),
            }
            let is_separator = |at: &usize| {
                sentence.is(*at, ", ; and then also finally → &")
                    || sentence.text(*at) == "or" && !form.ordered && !form.words
            };
            at = end + (end..end + 3).take_while(is_separator).count();
            if at == end && (form.words || !sentence.at(at).is_numeral()) {
                break;
            }
        }
        if items.is_empty() {
            return (None, start + 1);
        }
        end += usize::from(opens && sentence.is(end, "] } \\} )"));
        let role = match () {
            () if sentence.text(at) == "…" => Purpose::Torn,
            () if self.question.quotes(&sentence[start..end]) => Purpose::Restated,
            () if !opens && items.len() == 1 && !matches!(items[0], Value::Many(..)) => {
                Purpose::Unlikely
            }
            () => Purpose::Free,
        };
        if let [Value::Many(_, inner)] = &mut items[..] {
            items = std::mem::take(inner);
        }
        let brackets = if form.ordered { Brackets::Bare } else { Brackets::Set };
        (Some(Mention::new(Value::Many(brackets, items), start..end, role)), end)
    }

    fn item(&self, sentence: Sentence, at: usize, form: Items) -> Result<(Value, usize), Refusal> {
        if !form.words {
            let mut parser = self.parser(sentence, at, true);
            let value = parser.value()?;
            return Ok((value, parser.end()));
        }
        let start = at + usize::from(sentence.is(at, "the a an") && sentence.is_content(at + 1));
        // Between commas even `left` or `a` is an item.
        let is_listed = sentence.at(start).is_word()
            && !sentence.has(start, Cues::JOINT | Cues::LINK | Cues::MEASURE)
            && (sentence.text(start + 1) == "," || among(sentence.before(at), ", [ { and"));
        let is_part = |&at: &usize| sentence.is_content(at) || sentence.at(at).is_numeral();
        let end =
            start + (start..start + 24).take_while(is_part).count().max(usize::from(is_listed));
        if end == start {
            return Err(Refusal::Malformed);
        }
        Ok((Value::Text(Text::new(&sentence[start..end], self.text)), end))
    }
}
