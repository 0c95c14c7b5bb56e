//! Reads the last answer that a reply marks, and what comes after it.

use std::ops::Range;

use super::Form;
use super::cue::Cues;
use super::find::{Mention, Purpose, Scene};
use super::firm::Whereabouts;
use super::follow::Follower;
use super::lack::Lack;
use super::reader::Found;
use super::rule::ReadingRule;
use super::sentence::Sentence;
use super::statement::{Stance, Statement};
use crate::base::Basis;
use crate::reply::mark::{Mark, Sign};
use crate::reply::value::token::{Class, Peek, Token};
use crate::reply::value::{Brackets, Value};

/// How many marks are read, from the last one back.
const MOST_MARKS: usize = 12;
/// How many tokens on each side of a mark are searched for other values.
const NEAR: usize = 12;

type Sentences<'a> = [&'a [Token<'a>]];

/// A mark with a value in it.
struct Site {
    /// Its sentence, and the tokens there that were read.
    index: usize,
    span: Range<usize>,
    statement: Statement,
    /// It holds its value and nothing else.
    is_filled: bool,
    /// Nothing before it is in its way.
    is_firm: bool,
}

impl Scene<'_> {
    /// `None` if no mark holds an answer.
    pub fn marked(
        &self,
        all: &Sentences,
        marks: &[Mark],
        cut: bool,
    ) -> Result<Option<Found>, Lack> {
        if let Some(last) = marks.last() {
            let ends_reply = self.text[last.whole.end..].trim().is_empty();
            let is_open = !last.is_closed
                || last.sign == Sign::Label && !self.text[last.inside.clone()].contains(". ");
            if is_open && (last.sign == Sign::Box || cut && ends_reply && !self.text.ends_with('.'))
            {
                return Err(Lack::Unfinished);
            }
        }
        let (mut marks, mut is_last) = (marks.iter().rev().take(MOST_MARKS).peekable(), true);
        let mut site = loop {
            let Some(mark) = marks.next() else { return Ok(None) };
            match self.site(all, mark, marks.peek().is_some()) {
                Ok(Some(site)) => break site,
                Err(lack) if is_last => return Err(lack),
                _ => is_last &= mark.sign == Sign::Label && mark.inside.start == self.text.len(),
            }
        };
        let closed = marks.filter(|mark| mark.is_closed);
        let mut earlier = closed.filter_map(|mark| self.site(all, mark, true).ok().flatten());
        while let Some(last) = earlier.next() {
            let (old, new) = (&last.statement.mention, &site.statement.mention);
            let is_around = last.statement.place.end > site.statement.place.start;
            if !(is_around || old.agrees(new) || new.rounds(old) || gather(&last, &mut site)) {
                // A reply that ends on its first option has not been trying them in turn.
                let new = &site.statement.mention;
                let is_same = |first: Site| first.statement.mention.agrees(new);
                let returns = new.role == Purpose::Letter && earlier.last().is_some_and(is_same);
                site.is_firm &= self.supersedes(all, &last, &site, returns)?;
                break;
            }
            // Whatever leads to it, a mark may repeat one that was firm.
            site.is_firm |= last.is_firm
                && !is_around
                && last.index + 1 >= site.index
                && !site.statement.has(Cues::LOADED);
        }
        site.is_firm &= is_last;
        self.stands(all, site, cut).map(Some)
    }

    /// Whether more work or a correction lies between two marks that differ. If not, they are guesses.
    fn supersedes(
        &self,
        all: &Sentences,
        earlier: &Site,
        later: &Site,
        returns: bool,
    ) -> Result<bool, Lack> {
        let tokens = all[earlier.index..=later.index].concat();
        let end = tokens.len() - all[later.index].len() + later.span.start;
        let tokens = tokens.get(earlier.span.end..end).unwrap_or_default();
        let cues = self.tag(tokens);
        let between = Sentence { tokens, cues: &cues };
        let (cues, is_apart) = (between.cues_in(between.all()), earlier.index < later.index);
        let turns = cues.intersects(Cues::CONCLUDE | Cues::CONTRAST);
        let is_worked = returns || between.len() > 16 || between.holds(between.all(), "final =");
        let offers = cues.intersects(Cues::MAYBE | Cues::OR) && between.len() < 30
            || between.holds(0..6, "also another");
        match later.statement.role() {
            _ if cues.intersects(Cues::DOUBT | Cues::RETRACT | Cues::REJECT) => Ok(true),
            // There are few enough options for a reply to run through them.
            Purpose::Letter if earlier.is_filled && !is_worked && !turns => Err(Lack::Hedges),
            _ if is_apart && later.is_filled || turns => Ok(is_apart && is_worked && !offers),
            _ => Err(Lack::Hedges),
        }
    }

    /// Follows what comes after the mark.
    fn stands(&self, all: &Sentences, site: Site, cut: bool) -> Result<Found, Lack> {
        let Site { index, span, statement: marked, is_filled, is_firm } = site;
        if marked.stance == Stance::Hedged {
            return Err(Lack::Hedges);
        }
        // What the tokens leave out may say anything.
        let hides =
            ["<<", "~~", "```p"].iter().any(|sign| self.text[marked.place.end..].contains(sign));
        let (mut follower, mut is_firm) = (Follower::default(), is_firm && is_filled && !hides);
        follower.held = Some(marked.clone());
        for (at, tokens) in all.iter().enumerate().skip(index) {
            let (tokens, place) = match at - index {
                0 => (&tokens[span.end..], Whereabouts::Rest),
                after if after == 1 || at + 1 == all.len() => (*tokens, Whereabouts::Near),
                _ => (*tokens, Whereabouts::Far),
            };
            let said = follower.read(self, tokens);
            is_firm = is_firm && self.is_quiet(tokens, &said, &marked, place);
        }
        let corrected = follower.corrected;
        let statement = follower.finish(cut)?;
        let basis = if is_firm && !corrected { Basis::Marked } else { Basis::Inferred };
        Ok(Found { statement, basis, corrected })
    }

    /// `Ok(None)` for a mark that answers nothing: it is empty, quoted, denied or someone else's.
    fn site(&self, all: &Sentences, mark: &Mark, has_others: bool) -> Result<Option<Site>, Lack> {
        let Range { start: from, end: to } = mark.inside;
        let index = all.partition_point(|it| it.last().is_none_or(|last| last.start < from));
        let Some(&tokens) = all.get(index) else { return Ok(None) };
        let previous = all[..index].last().copied().unwrap_or_default();
        let start =
            tokens.iter().take_while(|it| it.start < from || it.class == Class::Break).count();
        // A label in source code, or one struck out, has left no token, as `####` never does.
        let before = tokens[..start].last().or(previous.last());
        let is_shown = before.is_some_and(|it| it.end > mark.whole.start)
            || self.text[mark.whole.start..from].trim() == "####" && tokens.at(start).start < to;
        let (rule, end) = match mark.sign {
            Sign::Label => (ReadingRule::Label, if is_shown { tokens.len() } else { start }),
            Sign::Tag => (ReadingRule::Tag, tokens.partition_point(|token| token.start < to)),
            Sign::Box => (ReadingRule::Box, tokens.partition_point(|token| token.start < to)),
        };
        if end <= start {
            let is_blank = !has_others && self.text[mark.whole.clone()].ends_with("></answer>");
            return if is_blank { Err(Lack::Silent) } else { Ok(None) };
        }
        // Whatever the working cost, the mark has an allowance of its own.
        let (scene, cues) = (Scene { work: Default::default(), ..*self }, self.tag(tokens));
        let sentence = Sentence { tokens, cues: &cues };
        let (is_label, is_final) = (rule == ReadingRule::Label, index + 1 == all.len());
        let is_whole = is_label || is_final || all[index + 1][0].start >= to;
        let is_text = matches!(self.form, Form::Text(_));
        let is_aside = has_others && matches!(self.form, Form::Choice(_));
        let is_short = end - start < if is_final { 20 } else { 6 * usize::from(is_text) };
        let (mut mention, read, is_plain) = match scene.content(sentence, start..end, rule) {
            Ok(found) => found,
            Err(Lack::Silent) if is_aside || !is_text && !is_whole || is_label && !is_short => {
                return Ok(None);
            }
            // It is taken as it stands: `\boxed{\lfloor 49 \rfloor}` is no 49.
            Err(Lack::Silent) if is_text || !is_label => {
                (self.other_text(sentence, start..end), end, true)
            }
            Err(lack) => return Err(lack),
        };
        mention.mark = Some(rule);
        let lead = start.saturating_sub(NEAR)..start;
        let mut mentions =
            scene.find(sentence, if sentence.any(lead.clone(), Cues::OR) { lead } else { 0..0 });
        let place = mentions.len();
        mentions.push(mention);
        mentions.extend(scene.find(sentence, read..tokens.len().min(read + NEAR)));
        let statement =
            Statement { rule, ..scene.statements(sentence, &mentions).swap_remove(place) };
        let is_echo = start > 2 && read > 4 && self.question.quotes(&tokens[..read]);
        if is_echo || matches!(statement.stance, Stance::Passing | Stance::Bound | Stance::Denied) {
            return Ok(None);
        }
        let is_own = self.is_own(sentence, mark, start) && !self.is_exhibit(mark, previous);
        let is_firm = is_own && statement.stance == Stance::Asserted;
        let is_filled = is_plain && is_whole;
        Ok(Some(Site { index, span: start..read, statement, is_filled, is_firm }))
    }

    /// The value in a mark, where what was read for it ends, and whether that was plain.
    fn content(
        &self,
        sentence: Sentence,
        span: Range<usize>,
        rule: ReadingRule,
    ) -> Result<(Mention, usize, bool), Lack> {
        let mentions = self.find(sentence, span.clone());
        // After a label, the first clause with a value may be all that is marked.
        let first = mentions.iter().find(|it| it.is_claimed() && rule == ReadingRule::Label);
        let head = first.and_then(|first| {
            sentence.clauses(&mentions).into_iter().find(|it| it.span.end >= first.span.end)
        });
        let chosen = |mention: &Mention, span| {
            let is_weak = matches!(mention.role, Purpose::Restated | Purpose::Unlikely);
            let role = if is_weak { Purpose::Free } else { mention.role };
            Mention { role, span, ..mention.clone() }
        };
        for end in std::iter::once(span.end).chain(head.map(|head| head.span.end)) {
            let inside = &mentions[..mentions.partition_point(|it| it.span.end <= end)];
            if let Some(value) = self.plain(sentence, span.start..end, inside) {
                return Ok((chosen(value, value.span.clone()), end, true));
            }
        }
        let is_loose = |at: usize| {
            let token = &sentence[at];
            token.is_formula()
                && !(token.is_word() && token.text.len() > 1
                    || sentence.is(at, ". , $ ( ) ^ { } 2 3 = ≈"))
                && mentions.iter().take(40).all(|it| !it.span.contains(&at))
        };
        if rule == ReadingRule::Box && mentions.first().is_none_or(|it| it.role != Purpose::Letter)
        {
            let mut claimed = mentions.iter().filter(|it| it.is_claimed());
            if span.clone().any(is_loose) {
                return Err(Lack::Silent);
            } else if claimed.next().is_some_and(|first| claimed.any(|it| !it.agrees(first))) {
                return Err(Lack::Hedges);
            }
        }
        let mut follower = Follower::default();
        follower.read(self, &sentence[span.clone()]);
        Ok((chosen(&follower.finish(false)?.mention, span.clone()), span.end, false))
    }
}

/// Where a list is wanted, the boxes of one sentence are its items.
fn gather(earlier: &Site, site: &mut Site) -> bool {
    let (old, new) = (&earlier.statement, &mut site.statement);
    match (&old.mention.value, &mut new.mention.value) {
        (Some(Value::Many(_, first)), Some(Value::Many(Brackets::Bare | Brackets::Set, items)))
            if earlier.index == site.index && old.rule == ReadingRule::Box && first.len() == 1 =>
        {
            items.insert(0, first[0].clone());
            (new.place.start, new.stance) = (old.place.start, Stance::Asserted);
            true
        }
        _ => false,
    }
}
