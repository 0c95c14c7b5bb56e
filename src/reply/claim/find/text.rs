//! Looks for the expected text in a sentence, and for other text that stands in its place.

use std::ops::Range;

use super::name::{Name, NameForm, Names, Sighting, TITLES};
use super::{Mention, Purpose, Scene, word};
use crate::reply::claim::cue::Cues;
use crate::reply::claim::sentence::Sentence;
use crate::reply::value::Value;
use crate::reply::value::text::Text;
use crate::reply::value::token::{Peek, Token};

/// With one of these, a name is someone or somewhere else: `Austen's sister`, `north of Paris`.
const RELATIONS: &str = "sister brother father mother son daughter wife husband cousin niece \
    nephew uncle aunt friend rival teacher student contemporary successor predecessor north south \
    east west opposite";

impl Scene<'_> {
    pub(super) fn names(&self, sentence: Sentence, from: usize, names: &Names) -> Vec<Mention> {
        let tokens = &sentence[from..];
        let (words, signs) = (word::words(tokens), word::signs(tokens, self.text));
        let mut found: Vec<(Range<usize>, Purpose)> = Vec::new();
        for name in &names.all {
            let words = if name.shape == NameForm::Exact { &signs } else { &words };
            for (at, first) in words.iter().enumerate() {
                let Some(seen) = name.spans(&words[at..]) else { continue };
                let span = from + first.start..from + seen.end;
                found.extend(
                    self.role_of(sentence, from, span.clone(), name, seen).map(|role| (span, role)),
                );
            }
        }
        found.sort_by_key(|(span, role)| (span.start, *role == Purpose::Loose, !span.end));
        let (mut found, mut mentions, mut at) = (found.into_iter().peekable(), Vec::new(), from);
        while at < sentence.len() {
            while found.next_if(|(span, _)| span.start < at).is_some() {}
            let limit = found.peek().map_or(sentence.len(), |(span, _)| span.start);
            let is_numeral = |at: usize| sentence.at(at).is_numeral();
            let is_new = |&at: &usize| {
                self.is_new(sentence, at)
                    || is_numeral(at)
                    || sentence.is(at, "- – . / :") && is_numeral(at + 1)
            };
            let rival = || (at..at + (at..limit).take_while(is_new).count(), Purpose::Rival);
            let (span, role) = found.next_if(|(span, _)| span.start == at).unwrap_or_else(rival);
            at = span.end.max(at + 1);
            if !span.is_empty() {
                mentions.push(Mention::new(self.text_of(sentence, span.clone(), role), span, role));
            }
        }
        self.mark_guesses(sentence, from, &mut mentions);
        let is_alike = |it: &Mention| !names.are_proper() || sentence[it.span.start].is_capital();
        mentions.retain(|it| {
            it.role != Purpose::Rival || is_alike(it) && self.is_stated(sentence, from, it, names)
        });
        mentions
    }

    /// Every right answer is one value, whichever was written, and no other text is that value.
    fn text_of(&self, sentence: Sentence, span: Range<usize>, role: Purpose) -> Value {
        let mut text = Text::new(&sentence[span], self.text);
        if role != Purpose::Rival {
            text.words = vec![Names::RIGHT.into()];
        }
        Value::Text(text)
    }

    /// The words as they stand, which are no right answer.
    pub fn other_text(&self, sentence: Sentence, span: Range<usize>) -> Mention {
        Mention::new(self.text_of(sentence, span.clone(), Purpose::Rival), span, Purpose::Free)
    }

    /// `None` if the words are not the name after all.
    fn role_of(
        &self,
        sentence: Sentence,
        from: usize,
        span: Range<usize>,
        name: &Name,
        Sighting { gaps, is_cut, .. }: Sighting,
    ) -> Option<Purpose> {
        let (tokens, question, Range { start, end }) = (sentence.tokens, self.question, span);
        let [before, earlier] = [1, 2].map(|steps| tokens[from..].before(start - from, steps));
        let (first, last, after) = (&tokens[start], &tokens[end - 1], tokens.at(end));
        let is_named = before.is_capital()
            && sentence.is_content(start - 1)
            && before.text.len() > 1
            && !before.is(TITLES);
        let next = end + usize::from(after.text == "," && name.shape == NameForm::List);
        let is_part = match name.shape {
            _ if is_cut && sentence.at(next).is_capital() && self.is_new(sentence, next) => true,
            NameForm::Exact => self.runs_on(sentence, from, start..end),
            NameForm::Span => sentence.holds(start..end, ", or and") && before.text != "between",
            NameForm::Surname if is_named => true,
            _ if before.text == "-" && first.is_attached() => {
                first.is_numeral()
                    || earlier.is("non anti un")
                    || earlier.is_capital() && first.is_capital() && end == start + 1
            }
            _ if after.text == "-" => sentence.is(end + 1, "in . ,"),
            _ => {
                after.is_attached()
                    && (after.is("+ #") || after.is_numeral() && last.text.len() < 3)
            }
        };
        if is_part || gaps > 0 && sentence.any(start..end, Cues::NOT | Cues::OR | Cues::CONTRAST) {
            return None;
        }
        let is_own = |token: &Token, words| token.is(words) && !question.mentions(token.text);
        let owns =
            after.is_word() && ["'s ", "’s "].contains(&self.text.get(last.end..after.start)?);
        let is_whole = (start == from || before.text == "of") && end + 2 >= sentence.len();
        let is_relative = owns && (is_own(after, RELATIONS) || is_whole)
            || before.text == "of" && is_own(earlier, RELATIONS) && !question.asks_several
            || is_own(before, "than near before outside")
            || is_named && before.is("new north south east west");
        let is_given =
            |at: usize| at >= from && sentence.is_content(at) && self.is_asked(sentence, at);
        let is_quoted = |span: Range<usize>| tokens.get(span).is_some_and(|it| question.quotes(it));
        let is_echo = is_given(start.wrapping_sub(1))
            || is_given(end)
            || start >= from + 2 && is_quoted(start - 2..end)
            || is_quoted(start..end + 2)
            || question.asks_order && sentence.is_content(end);
        Some(match () {
            () if is_relative || name.is_echo && is_echo => Purpose::Operand,
            () if gaps > 0 || name.shape == NameForm::Surname => Purpose::Loose,
            () => Purpose::Free,
        })
    }

    /// Whether a formula, a code or a run of signs is only part of what is written there.
    fn runs_on(&self, sentence: Sentence, from: usize, span: Range<usize>) -> bool {
        let (tokens, Range { start, end }) = (&sentence[from..], span);
        let (start, end) = (start - from, end - from);
        let (first, before, after) = (&tokens[start], tokens.before(start, 1), tokens.at(end));
        let is_symbolic = !tokens[start..end].iter().any(|it| it.is_word() || it.is_numeral());
        let goes_on = |next: &Token, beyond: &Token, is_tight: bool| {
            let is_part = next.is_numeral()
                || next.is_word() && next.text != "v" && next.text.is_ascii()
                || next.is(". :") && beyond.is_numeral();
            is_symbolic && next.is("+ - – * / ^ _ # = < > ( ) [ ] { } √")
                || first.is_formula() && next.is_formula() && !next.is(". , } =")
                || is_tight && (is_part || next.is("+ - – / ^ _ #"))
        };
        // Signs are all over a reply's working, and answer only where they are put forward.
        let is_put = start == 0 || sentence.follows(from + start, Cues::LINK);
        is_symbolic && !is_put
            || goes_on(before, tokens.before(start, 2), first.is_attached())
            || goes_on(after, tokens.at(end + 1), after.is_attached())
    }

    /// Marks the right answer as torn where it is one item of several.
    fn mark_guesses(&self, sentence: Sentence, from: usize, mentions: &mut [Mention]) {
        let is_or = |at: usize| sentence.is(at, "/") || sentence.has(at, Cues::OR);
        let is_separator = |at| is_or(at) || sentence.is(at, ", ; and the a an maybe");
        let count = mentions.len();
        let is_next = |a: &Mention, b: &Mention| {
            (1..=4).contains(&(b.span.start - a.span.end))
                && (a.span.end..b.span.start).all(is_separator)
        };
        for run in mentions.chunk_by_mut(is_next) {
            let start = run[0].span.start;
            let rivals = run.iter().filter(|item| item.role == Purpose::Rival).count();
            let offers =
                run.windows(2).flat_map(|pair| pair[0].span.end..pair[1].span.start).any(is_or);
            // `Known as X or Y` gives two names of one thing.
            let renames = sentence.holds(start.saturating_sub(3).max(from)..start, "as called");
            let is_capital = run.iter().all(|item| sentence[item.span.start].is_capital());
            let is_bare = run.len() == count && !self.question.asks_several;
            if rivals > 0 && offers && !renames && (is_bare || is_capital) || rivals > 1 && is_bare
            {
                for item in run.iter_mut().filter(|item| item.role != Purpose::Rival) {
                    item.role = Purpose::Torn;
                }
            }
        }
    }

    /// Whether other text is put forward as the answer would be.
    fn is_stated(&self, sentence: Sentence, from: usize, rival: &Mention, names: &Names) -> bool {
        let Range { start, end } = rival.span;
        let is_last = end + 1 >= sentence.len();
        let is_set_off = if start == from {
            is_last
                || sentence.is(end, "is was")
                || sentence.text(end + 1) == "not"
                || rival.span.len() > 1
                    && (sentence.is_content(end)
                        || sentence.text(end) == "and" && !self.question.asks_several)
        } else {
            (sentence.is(start - 1, "is was be by actually")
                || sentence.has(start - 1, Cues::MAYBE)
                || start == from + 1 && sentence.has(from, Cues::OR))
                && (is_last || sentence.is(end, ", ? ) in"))
        };
        let is_offered = sentence.any(from..start, Cues::WARY | Cues::OR | Cues::CONTRAST);
        is_set_off
            && (names.are_proper()
                || is_last && start == from
                || is_offered
                || sentence[start].is_numeral())
    }
}
