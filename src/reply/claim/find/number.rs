//! Finds numbers and expressions, and tells them from numbers that only name or describe.

use std::ops::Range;

use super::word::MONTHS;
use super::{Mention, Purpose, Scene};
use crate::reply::claim::Form;
use crate::reply::claim::cue::Cues;
use crate::reply::claim::question::{Stem, is_year, stem, word_after};
use crate::reply::claim::sentence::Sentence;
use crate::reply::value::token::{Class, Peek, Token, among, style};
use crate::reply::value::{Exact, Refusal, Value, groups};

impl Scene<'_> {
    /// The mention that starts at `at`, and where to look for the next.
    pub(super) fn number(&self, sentence: Sentence, at: usize) -> (Option<Mention>, usize) {
        let (tokens, token) = (sentence.tokens, &sentence[at]);
        let algebra = self.wants_algebra();
        if let Some(end) = self.size(sentence, at) {
            return (None, end);
        }
        if !opens_value(tokens, at) {
            return (None, at + 1);
        }
        let mut parser = self.parser(sentence, at, algebra);
        let read = if algebra || token.text == "∞" {
            parser.value()
        } else {
            parser.quantity(self.question.scale).map(Value::Number)
        };
        let mut mention = match read {
            Ok(value) => Mention::new(value, at..parser.end(), Purpose::Free),
            Err(Refusal::Malformed) if token.text == "\\frac" || tokens.at(at + 1).text == "/" => {
                return (None, formula_end(tokens, at));
            }
            Err(Refusal::Malformed) => return (None, at + 1),
            Err(Refusal::TooLarge) => {
                let end = formula_end(tokens, at);
                return (Some(Mention::new(None, at..end, Purpose::Free)), end);
            }
        };
        mention.calculated = parser.calculates && !algebra;
        self.add_smaller_unit(sentence, &mut mention);
        self.add_coordinates(sentence, &mut mention);
        self.extend(sentence, &mut mention);
        let end = mention.span.end;
        let Some(role) = self.role(sentence, &mention) else { return (None, end) };
        mention.role = role;
        (Some(mention), end)
    }

    /// `4x4 board` is a size, where `4 x 4 = 16` is arithmetic.
    fn size(&self, sentence: Sentence, at: usize) -> Option<usize> {
        let is_side = |at: usize| sentence.at(at).is_numeral() && sentence.text(at).len() <= 2;
        let sides = (at..)
            .step_by(2)
            .take_while(|&side| is_side(side) && (side == at || sentence.is(side - 1, "x * by")))
            .take(6);
        let end = sides.last().filter(|&last| last > at)? + 1;
        let is_tight = sentence.text(at + 1) != "*" && sentence[at + 1].is_attached();
        let describes =
            is_tight || sentence.text(at) == sentence.text(at + 2) && !sentence[at].is_formula();
        (describes && !sentence.is(end, "= + - / * ^")).then_some(end)
    }

    fn wants_algebra(&self) -> bool {
        match &self.form {
            Form::Choice(options) => options.are_symbolic(),
            form => matches!(form, Form::Expression),
        }
    }

    /// Takes in the second number of a range, or of `13 out of 49`.
    fn extend(&self, sentence: Sentence, mention: &mut Mention) {
        let Some(Value::Number(first)) = &mut mention.value else { return };
        let (start, end) = (mention.span.start, mention.span.end);
        let written = &sentence[start..end];
        // Neither `28-35` nor `1969-07-20` is a difference.
        if let [_, dash, ..] = written
            && dash.text == "-"
            && dash.is_attached()
            && !dash.is_formula()
            && sentence.text(end) != "="
            && groups::end(written, 0) == written.len()
            && groups::is_code(written)
        {
            mention.role = Purpose::Torn;
            return;
        }
        let is_share = sentence.is(end, "out in of")
            && first.exact.float() >= Some(1.0)
            && self.question.asks_share;
        if !(is_share || sentence.is(end, "– to") || sentence.before(start) == "between") {
            return;
        }
        let mut parser = self.parser(
            sentence,
            end + 1 + (end + 1..end + 3).take_while(|&at| sentence.is(at, "of every the")).count(),
            false,
        );
        let Ok(second) = parser.quantity(None) else { return };
        if is_share {
            let Ok(share) = self.work.divide(&first.exact, &second.exact) else { return };
            mention.value = Some(Value::Number(share.into()));
        } else {
            mention.role = Purpose::Torn;
        }
        mention.span.end = parser.end();
    }

    /// `None` if it is no quantity at all.
    fn role(&self, sentence: Sentence, mention: &Mention) -> Option<Purpose> {
        let (tokens, question) = (sentence.tokens, self.question);
        let Range { start, end } = mention.span;
        let (before, first, after) = (tokens.before(start, 1), &tokens[start], tokens.at(end));
        let (number, is_quoted) = (mention.number(), || question.quotes(&tokens[start..end]));
        // A piece of a formula that could not be read is not its value.
        let is_term =
            after.is("+ - * / ^") && after.is_formula() && !after.has(style::EDGE | style::BOXED);
        if is_term
            || before.class == Class::Command && first.text == "{"
            || before.text == "=" && after.text == "}"
            || before.is("{ ^ _ √") && first.is_attached()
        {
            return None;
        } else if number.is_some() && sentence.holds(start..end, "±") {
            return Some(Purpose::Torn);
        } else if self.only_dates(sentence, mention) {
            let is_span = mention.role == Purpose::Torn;
            return Some(if is_span { Purpose::Operand } else { Purpose::Unlikely });
        } else if first.has(style::BOXED) && first.is_formula() || mention.role != Purpose::Free {
            return Some(mention.role);
        }
        let Some(number) = number.filter(|number| number.exact.rational().is_some()) else {
            let is_symbolic = number.is_some_and(|number| number.exact.has_unknowns());
            return Some(match () {
                () if is_symbolic && !self.wants_algebra() => Purpose::Operand,
                () if is_quoted() => Purpose::Restated,
                () if is_symbolic && end == start + 1 => Purpose::Unlikely,
                () => Purpose::Free,
            });
        };
        let noun = stem(word_after(tokens, end).text);
        let is_asked = question.asked.contains(&noun);
        let is_when = question.asks_year && first.text.len() == 4 && end == start + 1;
        if !is_when && self.only_names(sentence, start..end, is_asked) {
            return None;
        }
        let is_linked =
            sentence.follows(start, Cues::LINK | Cues::ABOUT | Cues::JOINT) || !before.is_word();
        let is_given = |(given, word): &(Exact, Stem)| {
            let is_counted =
                sentence.is_content(end) && (*word == noun || !question.mentions(after.text));
            given.equals(&number.exact) && (is_counted || !is_linked && !is_asked)
        };
        let is_copied = || start > 1 && question.quotes(&tokens[start - 2..end]);
        let is_part = !number.exact.is_whole();
        let is_worded = before.text == "of" && tokens.before(start, 2).text == "half"
            || before.is("twice double")
            || after.is("squared cubed");
        Some(match () {
            // `Half` is no answer to `how many`.
            () if first.is_word() && is_part && matches!(self.form, Form::Integer) => {
                return None;
            }
            () if is_worded => Purpose::Operand,
            () if question.numbers.iter().any(is_given) || is_copied() => Purpose::Restated,
            () if question.excludes(number.unit) && !question.asks_share => Purpose::Unlikely,
            () if question.asks_share
                && number.unit.is_none()
                && number.exact.float() > Some(1.0) =>
            {
                Purpose::Unlikely
            }
            () if before.is("the these those") && !is_asked => Purpose::Unlikely,
            () => Purpose::Free,
        })
    }

    /// Whether it is a year or a span of years, told beside an answer of another sort.
    fn only_dates(&self, sentence: Sentence, mention: &Mention) -> bool {
        let (question, Range { start, end }) = (self.question, &mention.span);
        let before = sentence.before(*start);
        question.is_lookup
            && !question.has("when year date")
            && is_year(&sentence[*start])
            && !mention.calculated
            && !sentence[*start].has(style::BOXED)
            && mention.number().is_some_and(|number| number.unit.is_none())
            && (among(before, "in from since until between and the , (")
                || sentence.is(start.wrapping_sub(2), "as")
                || among(before, MONTHS))
            && !question.asked.contains(&stem(sentence.text(*end)))
    }

    /// `step 2`, `B12`, `4:30`, `May 5`, `the 1880s`, `a 15-puzzle`, and `one` as a pronoun.
    fn only_names(&self, sentence: Sentence, span: Range<usize>, is_asked: bool) -> bool {
        let (tokens, Range { start, end }) = (sentence.tokens, span);
        let (before, first, after) = (tokens.before(start, 1), &tokens[start], tokens.at(end));
        let is_glued = |word: &Token, gap: &Token| {
            word.is_word() && word.text.is_ascii() && gap.is_attached() && !gap.has(style::EDGE)
        };
        // What a mark ties it to, with no space on either side.
        let [earlier, beyond] =
            [(before, first, start.wrapping_sub(2)), (after, tokens.at(end + 1), end + 1)].map(
                |(mark, next, at)| {
                    if mark.is_attached() && next.is_attached() {
                        tokens.at(at)
                    } else {
                        &Token::NONE
                    }
                },
            );
        let is_tied = |mark: &Token, other: &Token| {
            mark.is(": .") && other.is_numeral() || mark.text == "-" && other.is_word()
        };
        let is_day = first.text.len() <= 2 && [before, after].iter().any(|it| it.is(MONTHS));
        let is_pronoun =
            first.text == "one" && end == start + 1 && after.is_word() && after.text != "or";
        !is_asked && (is_pronoun || is_tied(after, beyond) || is_glued(after, after))
            || is_glued(before, first)
            || is_tied(before, earlier)
            || sentence.follows(start, Cues::NAMING)
                && !first.has(style::BOLD)
                && !tokens.before(start, 2).is("#")
            || is_day && !self.question.has("day date")
            || tokens[end - 1].text == "s" && first.text.len() == 4
    }
}

/// A cheap test that spares the parser most tokens.
fn opens_value(tokens: &[Token], at: usize) -> bool {
    let (before, token, after) = (tokens.before(at, 1), &tokens[at], tokens.at(at + 1));
    match token.text {
        // A dash with a space after it, or between words, is punctuation.
        "-" | "–" | "+" => {
            let is_led = !token.is_attached()
                || before.class == Class::Symbol && before.text != ")"
                || token.has(style::OPENS_BOX | style::EDGE | style::BOLD);
            is_led && (after.is_attached() || token.is_formula() || before.text == "=")
        }
        // A remark in brackets is not a factor.
        "(" => !after.is_numeral() || tokens.at(at + 2).text != ")" || token.is_formula(),
        "minus" | "negative" => !before.is_numeral(),
        "," | "." | ":" | "=" => false,
        _ => token.class != Class::Raised,
    }
}

/// The end of the run of signs and digits that starts at `start`.
pub(super) fn formula_end(tokens: &[Token], start: usize) -> usize {
    let is_prose = |it: &Token| it.is_word() && !it.is_formula() || it.is("= , ; .");
    (start + 1..tokens.len()).find(|&at| is_prose(&tokens[at])).unwrap_or(tokens.len())
}
