//! Finds numbers and expressions, and tells them from numbers that only name or describe.

use std::ops::Range;

use super::word::MONTHS;
use super::{Mention, Purpose, Scene};
use crate::reply::claim::Form;
use crate::reply::claim::cue::Cues;
use crate::reply::claim::question::{Stem, size, stem, word_after};
use crate::reply::claim::sentence::Sentence;
use crate::reply::value::token::{Class, Peek, Token, among, style};
use crate::reply::value::unit::Unit;
use crate::reply::value::{Exact, Parser, Refusal, Value, groups};

impl Scene<'_> {
    /// The mention that starts at `at`, and where to look for the next.
    pub(super) fn number(&self, sentence: Sentence, at: usize) -> (Option<Mention>, usize) {
        let (tokens, token) = (sentence.tokens, &sentence.tokens[at]);
        let algebra = self.wants_algebra();
        if let Some(end) = self.size(sentence, at) {
            return (None, end);
        }
        if !opens_value(tokens, at)
            || token.is_word() && !algebra && !sentence.cues_at(at).is_empty() && token.text != "a"
        {
            return (None, at + 1);
        }
        let mut parser = Parser::new(tokens, self.text, &self.work, algebra);
        parser.at = at;
        let read = if algebra || token.text == "∞" {
            parser.value()
        } else {
            parser.quantity(self.reader.question.scale).map(Value::Number)
        };
        let mut mention = match read {
            Ok(value) => Mention::new(value, at..parser.at.min(tokens.len()), Purpose::Free),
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
        let (sides, end) = size(sentence.tokens, at)?;
        let known = &self.reader.question.sizes;
        let is_tight = sentence.text(at + 1) != "*" && sentence.tokens[at + 1].is_attached();
        let describes = is_tight
            || known.contains(&sides)
            || sentence.is_content(end)
            || sentence.text(end) == ")" && sides[0] == sides[1];
        (describes
            && !among(sentence.text(end), "= + - / * ^")
            && !sentence.tokens[at].has(style::BOXED))
        .then_some(end)
    }

    fn wants_algebra(&self) -> bool {
        match &self.reader.form {
            Form::Choice(options) => options.are_symbolic(),
            form => matches!(form, Form::Expression),
        }
    }

    /// Takes in the second number of a range, or of `13 out of 49`.
    fn extend(&self, sentence: Sentence, mention: &mut Mention) {
        let Some(Value::Number(first)) = &mut mention.value else { return };
        // Asked for a percentage, `half` is 50.
        let is_worded = sentence.tokens[mention.span.start].is_word() && first.unit.is_none();
        if is_worded
            && self.reader.question.unit == Some(Unit::PERCENT)
            && first.exact.float().is_some_and(|share| share < 1.0)
            && let Ok(exact) = self.work.multiply(&first.exact, &Exact::whole(100))
        {
            (first.exact, first.unit) = (exact, Some(Unit::PERCENT));
        }
        let (start, end) = (mention.span.start, mention.span.end);
        let written = &sentence.tokens[start..end];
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
        let (role, skip) = match (sentence.text(end), sentence.text(end + 1)) {
            ("–" | "to", _) if sentence.text(start.wrapping_sub(1)) != "up" => (Purpose::Torn, 1),
            ("and", _) if sentence.text(start.wrapping_sub(1)) == "between" => (Purpose::Torn, 1),
            ("out", "of") if self.reader.question.asks_share => (Purpose::Free, 2),
            ("in" | "of", _)
                if first.exact.float() >= Some(1.0)
                    && first.unit.is_none()
                    && self.reader.question.asks_share =>
            {
                (Purpose::Free, 1)
            }
            _ => return,
        };
        let mut parser = Parser::new(sentence.tokens, self.text, &self.work, false);
        parser.at = end
            + skip
            + usize::from(among(sentence.text(end + skip), "the every") && role == Purpose::Free);
        let Ok(second) = parser.quantity(None) else { return };
        if role == Purpose::Free {
            let Ok(share) = self.work.divide(&first.exact, &second.exact) else { return };
            mention.value = Some(Value::Number(share.into()));
        } else if first.exact.float() >= second.exact.float()
            || among(sentence.text(start.wrapping_sub(1)), "add adding added")
        {
            return;
        }
        (mention.role, mention.span.end) = (role, parser.at.min(sentence.tokens.len()));
    }

    /// `None` if it is no quantity at all.
    fn role(&self, sentence: Sentence, mention: &Mention) -> Option<Purpose> {
        let (tokens, question) = (sentence.tokens, &self.reader.question);
        let Range { start, end } = mention.span;
        let (before, first, after) = (tokens.before(start, 1), &tokens[start], tokens.at(end));
        let (number, is_quoted) = (mention.number(), || question.quotes(&tokens[start..end]));
        // A piece of a formula that could not be read is not its value.
        let is_argument = before.class == Class::Command && first.text == "{";
        if is_argument || among(before.text, "{ ^ _ √") && first.is_attached() && first.is_formula()
        {
            return None;
        } else if sentence.holds(start..end, "±") && number.is_some() {
            return Some(Purpose::Torn);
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
        let is_year = first.is_numeral() && first.text.len() == 4 && end == start + 1;
        let noun = stem(word_after(tokens, end).text);
        let is_asked = question.asked.contains(&noun);
        if is_year && question.asks_year && !is_quoted() {
            return Some(Purpose::Free);
        } else if self.only_names(sentence, start..end, is_asked) {
            return None;
        }
        let is_linked = sentence.follows(start, Cues::LINK | Cues::ABOUT)
            || !(sentence.is_content(start.wrapping_sub(1))
                || sentence.follows(start, Cues::DANGLES))
            || sentence.follows(start, Cues::JOINT) && before.text != "and"
            || before.text == "of"
                && sentence.has(start.wrapping_sub(2), Cues::MEASURE | Cues::TOTAL)
            || first.has(style::BOLD);
        let is_given = |(given, word): &(Exact, Stem)| {
            let is_counted =
                sentence.is_content(end) && (*word == noun || !question.mentions(after.text));
            given.equals(&number.exact) && (is_counted || !is_linked && !is_asked)
        };
        let is_copied = || start > 1 && question.quotes(&tokens[start - 2..end]);
        let is_whole = number.unit.is_none() && number.exact.float() > Some(1.0);
        let is_part = number.exact.rational().is_some_and(|value| !value.is_integer());
        let is_worded = before.text == "of" && tokens.before(start, 2).text == "half"
            || among(before.text, "twice double")
            || among(after.text, "squared cubed");
        Some(match () {
            // `Half` is no answer to `how many`.
            () if first.is_word() && is_part && matches!(self.reader.form, Form::Integer) => {
                return None;
            }
            () if is_worded => Purpose::Operand,
            () if before.text != "=" && (question.numbers.iter().any(is_given) || is_copied()) => {
                Purpose::Restated
            }
            () if question.asks_share && is_whole
                || question.excludes(number.unit) && !question.asks_share =>
            {
                Purpose::Unlikely
            }
            () if is_year && among(before.text, "in since") => Purpose::Unlikely,
            () if among(before.text, "the these those") && !is_asked => Purpose::Unlikely,
            () => Purpose::Free,
        })
    }

    /// `step 2`, `B12`, `4:30`, `May 5`, `the 1880s`, `a 15-puzzle`, and `one` as a pronoun.
    fn only_names(&self, sentence: Sentence, span: Range<usize>, is_asked: bool) -> bool {
        let (tokens, Range { start, end }) = (sentence.tokens, span);
        let (before, first, after) = (tokens.before(start, 1), &tokens[start], tokens.at(end));
        let (earlier, last, beyond) =
            (tokens.before(start, 2), &tokens[end - 1], tokens.at(end + 1));
        let is_glued = |word: &Token, gap: &Token| {
            word.is_word()
                && word.text.is_ascii()
                && gap.is_attached()
                && !gap.has(style::EDGE | style::BOLD)
        };
        let is_tied = |mark: &Token, next: &Token| mark.is_attached() && next.is_attached();
        let is_month = |token: &Token| token.has(style::CAPITAL) && among(token.text, MONTHS);
        let is_day = first.text.len() <= 2 && (is_month(before) || is_month(after));
        let is_led = !before.is_word()
            || sentence.follows(start, Cues::LINK)
            || among(before.text, "only exactly or");
        let is_pronoun = first.text == "one"
            && end == start + 1
            && !(is_led && (!after.is_word() || after.text == "or"));
        let describes = after.text == "-" && after.is_attached() && beyond.is_word();
        !is_asked && (is_pronoun || describes || is_glued(after, after))
            || is_glued(before, first)
            || sentence.follows(start, Cues::NAMING)
                && first.is_numeral()
                && !first.has(style::BOLD)
            || among(after.text, ": .") && is_tied(after, beyond) && beyond.is_numeral()
            || among(before.text, ": .") && is_tied(before, first) && earlier.is_numeral()
            || before.text == "-" && is_tied(before, first) && earlier.is_word()
            || is_day && !self.reader.question.has("day date")
            || last.text == "s" && last.is_attached() && first.text.len() == 4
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
            is_led
                && (after.is_attached()
                    || token.is_formula() && !before.is_formula()
                    || token.has(style::OPENS_BOX)
                    || before.text == "=")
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
    let is_prose = |token: &Token| {
        token.is_word() && !token.is_formula()
            || among(token.text, "= , ;")
            || token.text == "."
            || token.has(style::EDGE)
    };
    (start + 1..tokens.len()).find(|&at| is_prose(&tokens[at])).unwrap_or(tokens.len())
}
