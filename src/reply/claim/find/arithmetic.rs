//! Arithmetic that runs through words: `2 hours 30 minutes`, `3 eggs + 4 eggs = 7`.

use std::ops::Range;

use super::{Mention, Purpose, Scene};
use crate::reply::claim::sentence::Sentence;
use crate::reply::value::token::Peek;
use crate::reply::value::{Brackets, Exact, Value};

impl Scene<'_> {
    /// Takes in the second part of `2 hours and 30 minutes`, which is no 2 and no 30.
    pub(super) fn add_smaller_unit(&self, sentence: Sentence, mention: &mut Mention) -> Option<()> {
        let Some(Value::Number(large)) = &mut mention.value else { return None };
        let (unit, ratio) = large.unit?.subdivision()?;
        let mut parser = self.parser(
            sentence,
            mention.span.end + usize::from(sentence.text(mention.span.end) == "and"),
            false,
        );
        let small = parser.quantity(None).ok().filter(|small| small.unit == Some(unit))?;
        let ratio = Exact::whole(ratio);
        let whole = self.work.multiply(&large.exact, &ratio).ok()?;
        let total = self.work.add(&whole, &small.exact).ok()?;
        if self.question.unit == Some(unit) {
            (large.exact, large.unit) = (total, Some(unit));
        } else {
            large.exact = self.work.divide(&total, &ratio).ok()?;
        }
        mention.span.end = parser.end();
        Some(())
    }

    /// Takes `x = 1, y = 2` for the point `(1, 2)`.
    pub(super) fn add_coordinates(&self, sentence: Sentence, mention: &mut Mention) {
        let Some(first @ Value::Equation(_)) = &mention.value else { return };
        let (mut items, mut name) = (vec![first.clone()], sentence.text(mention.span.start));
        while sentence.is(mention.span.end, ", and") {
            let mut parser = self.parser(sentence, mention.span.end + 1, true);
            let last = std::mem::replace(&mut name, sentence.text(parser.at));
            let is_next = matches!((last.as_bytes(), name.as_bytes()), ([a], [b]) if a + 1 == *b);
            let Some(Ok(next @ Value::Equation(_))) = is_next.then(|| parser.value()) else {
                break;
            };
            items.push(next);
            mention.span.end = parser.end();
            mention.value = Some(Value::Many(Brackets::Bare, items.clone()));
        }
    }

    /// Marks the terms of `3 eggs + 4 eggs = 7` as operands, and its result as calculated.
    pub(super) fn mark_calculations(&self, sentence: Sentence, mentions: &mut [Mention]) {
        let asks_rounding = self.question.asks_rounding;
        let is_operator = |at: usize| {
            sentence.is(at, "+ * ÷ / x plus minus times divided multiplied ^")
                || sentence.text(at) == "-" && !sentence.at(at).is_attached()
        };
        let is_noun =
            |at: &usize| sentence.is_content(*at) && !is_operator(*at) || sentence.is(*at, ")");
        for index in 0..mentions.len() {
            let (mention, next) = (&mentions[index], mentions.get(index + 1));
            let Range { start, end } = mention.span;
            let last = mentions[..index].last().filter(|last| last.span.end + 8 >= start);
            let sign = (end..end + 7).find(|at| !is_noun(at)).unwrap_or(end);
            let leads = next.is_some_and(|next| next.span.start <= sign + 2);
            let is_continued = match sentence.text(sign) {
                // In `49 = 27 rows + 22 diagonals` the value comes first.
                "=" => {
                    let breaks_down =
                        next.is_some_and(|it| (it.span.end..it.span.end + 3).any(is_operator));
                    (mention.calculated || !breaks_down) && (leads || sign + 1 >= sentence.len())
                }
                "→" => leads && sign == end,
                "≈" => leads && asks_rounding,
                _ => is_operator(sign) && leads,
            };
            let continues = last.is_some_and(|last| match last.role {
                Purpose::Free => sentence.before(start) == "≈",
                role => role == Purpose::Operand && is_operator(start - 1),
            });
            let is_result = sentence.before(start) == "=" && last.is_some();
            if is_continued || continues {
                mentions[index].role = Purpose::Operand;
            } else {
                mentions[index].calculated |= is_result;
            }
        }
    }
}
