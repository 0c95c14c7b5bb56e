//! Reads a reply: by the case's pattern, by its marks, as a plain statement, or by inference.

use std::borrow::Cow;

use super::cue::Cues;
use super::find::word::verbatim;
use super::find::{Mention, Purpose, Scene, list};
use super::follow::Follower;
use super::lack::Lack;
use super::plain::has_telling_tag;
use super::question::AskedWords;
use super::rule::ReadingRule;
use super::sentence::{self, Sentence};
use super::statement::{Stance, Statement};
use super::{Claim, Form, json};
use crate::base::text::clip;
use crate::base::{Basis, Reading};
use crate::reply::mark::{Mark, Sign, marks};
use crate::reply::value::numeral::Commas;
use crate::reply::value::token::{Peek, Token, among, style};
use crate::reply::value::unit::Unit;
use crate::reply::value::{Value, scan};
use crate::reply::{NoAnswer, capture, reasoning};

pub const LONGEST_SPAN: usize = 200;
/// How much of each end of a reply is read. Only a reply that loops has more.
const END: usize = 100_000;
/// How many tokens a plain reply may have.
const MOST_PLAIN: usize = 400;

#[derive(Debug)]
pub struct Reader {
    pub question: AskedWords,
    pub form: Form,
    pub pattern: Option<regex::Regex>,
}

/// The statement that a reply stands by.
pub struct Found {
    pub statement: Statement,
    pub basis: Basis,
    pub corrected: bool,
}

impl Reader {
    pub fn read(&self, reply: &str, cut_off: bool) -> Result<Claim, NoAnswer> {
        let split = reasoning::split(reply);
        let shown = &*split.shown;
        let refuse = |reason: &str| Err(NoAnswer(reason.into()));
        if shown.trim().is_empty() {
            return refuse(match () {
                () if split.unclosed => "The reply stops inside its reasoning.",
                () if reply.trim().is_empty() => "The reply is empty.",
                () => "The reply has nothing after its reasoning.",
            });
        }
        let read = if let Some(pattern) = &self.pattern {
            match capture(pattern, shown)? {
                found if cut_off && found.end() == shown.len() => Err(Lack::Unfinished),
                found => self.passage(found.as_str(), "", |scene, tokens| scene.whole(tokens)),
            }
        } else if let Some(field) = json::answer(shown, &self.question) {
            self.field(&field)
        } else {
            let thought = reply.strip_suffix(shown).unwrap_or_default();
            let read = self.prose(shown, thought, cut_off || split.unclosed);
            read.or_else(|lack| self.prose(after_code(shown).ok_or(lack)?, "", false))
        };
        read.map_err(|lack| NoAnswer(lack.reason(self.form.noun())))
    }

    /// A field is read as a label would be, and so are the words that lead to it.
    fn field(&self, field: &json::JsonField) -> Result<Claim, Lack> {
        let read = |lead: &str| self.prose(&format!("{lead}\nAnswer: {}", field.text), "", false);
        let mut claim = read("")?;
        claim.reading.rule = ReadingRule::Json.name().into();
        if !field.is_firm
            || field.lead.ends_with(':') && !read(field.lead).is_ok_and(|it| it.is_sure())
        {
            claim.reading.basis = Some(Basis::Inferred);
        }
        Ok(claim)
    }

    fn prose(&self, text: &str, thought: &str, cut_off: bool) -> Result<Claim, Lack> {
        let infer = |found, is_unsure| {
            if is_unsure { Found { basis: Basis::Inferred, ..found } } else { found }
        };
        self.passage(text, thought, |scene, tokens| {
            let (sentences, marks) = (sentence::split(tokens), marks(scene.text));
            // A model may go on to make up the next turn, and answer that too.
            if let Some(at) = (1..sentences.len()).find(|&at| scene.opens_turn(sentences[at])) {
                let own = marks.partition_point(|mark| mark.whole.start < sentences[at][0].start);
                // One that speaks of the answer may take it back.
                let is_back = |token: &Token| token.is("that you your sure answer really");
                let asks = sentences[at].len() < 6 || sentences[at].iter().take(12).any(is_back);
                // A reply that has yet to mark its answer may be asking itself.
                let muses = own == 0 && !marks.is_empty() && !is_headed(sentences[at]);
                match scene.read(&sentences[..at], &marks[..own], false) {
                    Ok(found) if muses && found.basis == Basis::Inferred => {}
                    Ok(found) if found.statement.rule >= ReadingRule::Topic => {
                        return Ok(infer(found, asks));
                    }
                    Err(Lack::Refuses) => return Err(Lack::Refuses),
                    _ => {}
                }
            }
            let found = scene.read(&sentences, &marks, cut_off)?;
            let is_before_gap = text.len() > 2 * END && found.statement.place.start < END;
            Ok(infer(found, is_before_gap))
        })
    }

    fn passage(
        &self,
        text: &str,
        thought: &str,
        read: impl FnOnce(&Scene, &[Token]) -> Result<Found, Lack>,
    ) -> Result<Claim, Lack> {
        let (ends, is_text) = (ends(text), matches!(self.form, Form::Text(_)));
        let text = &*if is_text { verbatim(&ends) } else { Cow::Borrowed(&*ends) };
        let lower = text.to_ascii_lowercase();
        let mut tokens = scan(text, &lower, self.form.commas());
        sentence::join_tags(&mut tokens, text);
        if let Form::Text(names) = &self.form {
            names.join_stops(&mut tokens);
        }
        if is_text || matches!(self.form, Form::Items(_)) {
            list::join_bullets(&mut tokens);
        }
        let Self { question, form, .. } = self;
        let scene = Scene { question, form, text, thought, work: Default::default() };
        self.claim(read(&scene, &tokens)?, text)
    }

    fn claim(&self, found: Found, text: &str) -> Result<Claim, Lack> {
        let Found { statement, basis, corrected } = found;
        let converted = statement.converted.and_then(|other| {
            let statement = Statement { rule: statement.rule, ..*other };
            self.claim(Found { statement, basis: Basis::Inferred, corrected }, text).ok()
        });
        let mut value = statement.mention.value.ok_or(Lack::TooLarge)?;
        let written = value.clone();
        if let Value::Number(number) = &mut value
            && self.question.unit != Some(Unit::PERCENT)
            && (self.question.asks_share || !matches!(self.form, Form::Integer))
        {
            *number = number.as_share();
        }
        let stated = match (&self.form, &value) {
            (Form::Choice(sides), Value::Choice(side)) if sides.are_sides => sides.text(*side),
            _ => value.to_string(),
        };
        let rule = statement.rule.name();
        let words = text[statement.place].to_owned();
        let reading = Reading {
            span: clip(&words, LONGEST_SPAN),
            rule: if corrected { format!("{rule}, after a correction") } else { rule.into() },
            basis: Some(basis),
        };
        Ok(Claim { stated, reading, words, value, written, converted: converted.map(Box::new) })
    }
}

impl Scene<'_> {
    fn read(&self, sentences: &[&[Token]], marks: &[Mark], cut_off: bool) -> Result<Found, Lack> {
        if let Some(found) = self.marked(sentences, marks, cut_off)? {
            return Ok(found);
        }
        let is_text = matches!(self.form, Form::Text(_));
        // An option may end in any word: `(A) larger than`.
        let is_option = |tokens: &&[Token]| {
            let last = Sentence { tokens, cues: &self.tag(tokens) };
            let is_whole = |it: &Mention| it.role == Purpose::Letter && it.span == last.all();
            self.find(last, last.all()).iter().any(is_whole)
        };
        let cut = cut_off
            || !is_text
                && sentence::breaks_off(sentences)
                && !sentences.last().is_some_and(is_option);
        let ends_in = |tokens: &[Token], marks| among(tokens.before(tokens.len(), 1).text, marks);
        let is_open = cut && sentences.last().is_some_and(|last| !ends_in(last, ". ! ?"));
        let mut follower = Follower::default();
        for tokens in &sentences[..sentences.len() - usize::from(is_open)] {
            follower.read(self, tokens);
        }
        // What it was about to say may have changed the answer.
        let turns = Cues::DOUBT | Cues::RETRACT | Cues::CONTRAST | Cues::PLAN;
        if is_open && self.tag(sentences[sentences.len() - 1]).iter().any(|it| it.intersects(turns))
        {
            return Err(Lack::Unfinished);
        }
        let corrected = follower.corrected;
        let (statement, basis) = match follower.finish(cut) {
            Ok(held) if !cut && self.says_only(sentences, &held) => (held, Basis::Plain),
            Ok(held) => (held, Basis::Inferred),
            // Whatever is said in place of the expected text is a wrong answer.
            Err(Lack::Silent | Lack::Scattered) if is_text => {
                let tokens = *sentences.iter().find(|it| !ends_in(it, "?")).ok_or(Lack::Silent)?;
                let said = Sentence { tokens, cues: &self.tag(tokens) };
                let mut new = said.all().filter(|&at| !self.is_plain(said, at));
                let span = new
                    .next()
                    .map_or(said.all(), |first| first..new.next_back().unwrap_or(first) + 1);
                let mention =
                    Mention { mark: Some(ReadingRule::Mention), ..self.other_text(said, span) };
                (self.statements(said, &[mention]).swap_remove(0), Basis::Inferred)
            }
            Err(lack) => return Err(lack),
        };
        Ok(Found { statement, basis, corrected })
    }

    /// Whether every sentence is plain, says nothing else, and is not copied from the question.
    fn says_only(&self, sentences: &[&[Token]], held: &Statement) -> bool {
        let is_echo = |tokens: &&[Token]| tokens.len() > 3 && self.question.quotes(tokens);
        let tokens = sentences.concat();
        if tokens.len() > MOST_PLAIN || sentences.iter().any(is_echo) {
            return false;
        }
        let all = Sentence { tokens: &tokens, cues: &self.tag(&tokens) };
        let mentions = self.find(all, all.all());
        // `There are 63 rows` is a step, if jars were to be counted.
        held.stance == Stance::Asserted
            && (held.rule >= ReadingRule::Topic || held.mention.calculated)
            && self.plain(all, all.all(), &mentions).is_some_and(|it| it.agrees(&held.mention))
            && !has_telling_tag(self.text)
    }

    /// A pattern's capture, which is the value or is none.
    fn whole(&self, tokens: &[Token]) -> Result<Found, Lack> {
        let last = tokens.iter().rposition(|token| !token.is(". \n")).ok_or(Lack::Silent)?;
        let capture = Sentence { tokens: &tokens[..=last], cues: &self.tag(&tokens[..=last]) };
        let mentions = self.find(capture, capture.all());
        let is_first = |it: &&Mention| {
            (0..it.span.start).all(|at| !tokens[at].is_word() || capture.is(at, "the a an"))
        };
        let value = self.plain(capture, capture.all(), &mentions).filter(is_first).cloned();
        let mut mention = value.unwrap_or_else(|| self.other_text(capture, capture.all()));
        mention.mark = Some(ReadingRule::Pattern);
        let statement = self.statements(capture, &[mention]).swap_remove(0);
        Ok(Found { statement, basis: Basis::Marked, corrected: false })
    }

    /// A line such as `User:`, or one that asks something new.
    fn opens_turn(&self, tokens: &[Token]) -> bool {
        let (first, is_headed) = (&tokens[0], is_headed(tokens));
        let asks = is_headed && first.is("question problem")
            || first.is("what how which who") && tokens[tokens.len() - 1].text == "?";
        first.has(style::OPENS_LINE)
            && (is_headed && first.is("q user human hint") || asks && self.strays(tokens, true))
    }
}

/// As in `Q:` and `Problem 2:`.
fn is_headed(tokens: &[Token]) -> bool {
    tokens.at(1 + usize::from(tokens.at(1).is_numeral())).text == ":"
}

/// The tag that ends a reply whose last block of code was never closed before it.
fn after_code(text: &str) -> Option<&str> {
    let tag = marks(text).pop().filter(|mark| mark.sign == Sign::Tag && mark.is_closed)?;
    let (before, after) = (&text[..tag.whole.start], text[tag.whole.end..].trim());
    let is_fenced = before.ends_with('\n') && before.matches("```").count() % 2 == 1;
    (is_fenced && after.trim_matches('`').is_empty()).then(|| &text[tag.whole])
}

/// The text without its middle, if it is very long. Both cuts fall between words.
fn ends(text: &str) -> Cow<'_, str> {
    if text.len() <= 2 * END {
        return text.into();
    }
    let bytes = text.as_bytes();
    let head = bytes[..END].iter().rposition(u8::is_ascii_whitespace).unwrap_or(0);
    let gap = bytes[text.len() - END..].iter().position(u8::is_ascii_whitespace).unwrap_or(END);
    let (head, rest) = text.split_at(head);
    let (middle, tail) = rest.split_at(rest.len() - END + gap);
    // A block of code that opens or closes in the middle must still do so.
    let fence = if middle.matches("```").count() % 2 == 1 { "```" } else { "" };
    format!("{head} …\n\n{fence}\n…{tail}").into()
}

impl Form {
    pub fn commas(&self) -> Commas {
        match self {
            Self::Integer | Self::Number => Commas::GroupOrPoint,
            Self::Expression => Commas::OutsideBrackets,
            Self::Items(_) => Commas::Separate,
            Self::Boolean(_) | Self::Choice(_) | Self::Text(_) => Commas::Group,
        }
    }

    fn noun(&self) -> &'static str {
        match self {
            Self::Integer | Self::Number => "number",
            Self::Expression => "expression",
            Self::Boolean(_) => "yes or no",
            Self::Choice(_) => "option",
            Self::Text(_) => "answer",
            Self::Items(_) => "list",
        }
    }
}
