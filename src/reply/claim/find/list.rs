//! Finds lists and sets: in brackets, or as items with commas between them.

use super::number::formula_end;
use super::{Mention, Purpose, Scene};
use crate::reply::claim::cue::Cues;
use crate::reply::claim::sentence::Sentence;
use crate::reply::value::text::Text;
use crate::reply::value::token::{Class, Peek, Token, among, style};
use crate::reply::value::{Brackets, Parser, Refusal, Value};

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
        let opens = form.words && among(sentence.text(start), "[ { \\{ (");
        let (mut items, mut end) = (Vec::new(), start);
        let mut at = start + usize::from(opens);
        loop {
            match self.item(sentence, at, form) {
                Ok((item, next)) => (_, end) = (item.add_to(&mut items), next),
                Err(Refusal::Malformed) => break,
                Err(Refusal::TooLarge) => return (None, formula_end(sentence.tokens, at)),
            }
            let is_separator = |at: &usize| {
                among(sentence.text(*at), ", ; and then also finally → &")
                    || sentence.text(*at) == "or" && !form.ordered && !form.words
            };
            at = end + (end..end + 3).take_while(is_separator).count();
            if at == end && (form.words || !sentence.tokens.at(at).is_numeral()) {
                break;
            }
        }
        if items.is_empty() {
            return (None, start + 1);
        }
        end += usize::from(opens && among(sentence.text(end), "] } \\} )"));
        let is_bracketed = opens || matches!(items[..], [Value::Many(..)]);
        let is_sole = (start.saturating_sub(6)..start)
            .any(|at| among(sentence.text(at), "only sole unique"))
            && sentence.has(start.wrapping_sub(1), Cues::LINK);
        let role = match () {
            () if sentence.text(at) == "…" => Purpose::Torn,
            () if !is_bracketed && items.len() == 1 && !is_sole => Purpose::Unlikely,
            () if self.reader.question.quotes(&sentence.tokens[start..end]) => Purpose::Restated,
            () => Purpose::Free,
        };
        if let [Value::Many(_, inner)] = &mut items[..] {
            items = std::mem::take(inner);
        }
        // The `{1}` of `[2, 3] ∪ {1}` is the solution 1.
        for item in items.iter_mut().filter(|_| !form.ordered) {
            if let Value::Many(Brackets::Set, only) = item
                && only.len() == 1
            {
                *item = only.remove(0);
            }
        }
        let brackets = if form.ordered { Brackets::Bare } else { Brackets::Set };
        (Some(Mention::new(Value::Many(brackets, items), start..end, role)), end)
    }

    fn item(&self, sentence: Sentence, at: usize, form: Items) -> Result<(Value, usize), Refusal> {
        if !form.words {
            let mut parser = Parser::new(sentence.tokens, self.text, &self.work, true);
            parser.at = at;
            let value = parser.value()?;
            return Ok((value, parser.at.min(sentence.tokens.len())));
        }
        let is_mark = |at: usize| !sentence.tokens.at(at).is_word() || sentence.text(at) == "and";
        let start = at + usize::from(among(sentence.text(at), "the a an") && !is_mark(at + 1));
        // Between commas even `left` or `a` is an item.
        let is_listed = sentence.tokens.at(start).is_word()
            && is_mark(start + 1)
            && !sentence.has(start, Cues::JOINT | Cues::LINK | Cues::MEASURE)
            && (sentence.text(start + 1) == "," && start > 0
                || among(sentence.text(at.wrapping_sub(1)), ", [ { and")
                || sentence.text(start + 3) == ",");
        let is_part = |at: &usize| {
            let token = sentence.tokens.at(*at);
            sentence.is_content(*at)
                || token.is_numeral()
                || token.text == "-" && token.is_attached()
        };
        let end =
            start + (start..start + 24).take_while(is_part).count().max(usize::from(is_listed));
        if end == start {
            return Err(Refusal::Malformed);
        }
        Ok((Value::Text(Text::new(&sentence.tokens[start..end], self.text)), end))
    }
}
