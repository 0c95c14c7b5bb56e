//! Reads a reply from start to end. Nothing here knows the expected value.

use std::borrow::Cow;

use super::find::{Scene, list};
use super::follow::{Follower, Lack};
use super::question::{Question, size};
use super::rule::Rank;
use super::sentence::{self, Sentence};
use super::{Claim, Form, cue, json};
use crate::base::Reading;
use crate::base::text::clip;
use crate::reply::value::numeral::{self, Commas};
use crate::reply::value::text::Text;
use crate::reply::value::token::{Class, Peek, Token, among, style};
use crate::reply::value::unit::Unit;
use crate::reply::value::{Value, Work, scan};
use crate::reply::{NoAnswer, reasoning};

const LONGEST_SPAN: usize = 200;
/// How much of each end of a reply is read. Only a reply that loops has more.
const END: usize = 100_000;

#[derive(Debug)]
pub struct Reader {
    pub question: Question,
    pub form: Form,
    /// The text that is wanted is made of digit groups, so words are no candidates.
    pub wants_digits: bool,
    pub pattern: Option<regex::Regex>,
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
        let part = if let Some(pattern) = &self.pattern {
            let last = pattern.captures_iter(shown).last();
            let Some(found) =
                last.and_then(|last| last.iter().skip(1).flatten().next().or(last.get(0)))
            else {
                return refuse("The reply does not match the problem's pattern.");
            };
            if cut_off && found.end() == shown.len() {
                return refuse(&Lack::Unfinished.reason(""));
            }
            Some(("pattern", found.as_str().to_owned()))
        } else {
            json::answer(shown, &self.question).map(|field| ("JSON field", field))
        };
        let read = match part {
            Some((rule, part)) => self.prose(&part, false).map(|mut claim| {
                claim.reading.rule = rule.into();
                claim
            }),
            None => self.prose(shown, cut_off || split.unclosed),
        };
        read.map_err(|lack| NoAnswer(lack.reason(self.form.noun())))
    }

    fn prose(&self, text: &str, cut_off: bool) -> Result<Claim, Lack> {
        let text = &*ends(text);
        let lower = text.to_ascii_lowercase();
        let mut scanned = scan(text, &lower, self.form.commas());
        if matches!(self.form, Form::Items(_)) {
            list::join_bullets(&mut scanned.tokens);
        }
        if scanned.open_box {
            return Err(Lack::Unfinished);
        }
        let sentences = sentence::split(&scanned.tokens);
        let cut = cut_off || self.breaks_off(&sentences);
        let work = Work::default();
        let scene = Scene { reader: self, text, work: &work };
        // Nothing before a marked answer can outrank it, which spares most of a long derivation.
        let is_mark = |token: &Token| {
            token.has(style::OPENS_BOX)
                || matches!(token.text, "answer" | "####")
                || token.text == "a" && token.has(style::OPENS_LINE)
        };
        let first_mark = sentences.iter().position(|sentence| sentence.iter().any(is_mark));
        let is_own = |mark: &usize| {
            !(1..=*mark).any(|at| opens_turn(sentences[at]))
                && !self.is_new_question(sentences[mark - 1], Rank::OnTopic)
        };
        let shortcut = first_mark
            .filter(|&mark| mark > 0)
            .filter(is_own)
            .map(|mark| self.follow(&scene, &sentences[mark..], cut));
        let (mut follower, cut) = shortcut
            .filter(|(follower, _)| follower.rank() == Some(Rank::Marked))
            .unwrap_or_else(|| self.follow(&scene, &sentences, cut));
        let mut held = follower.finish(cut);
        // Working that used up the allowance does not cost the reply its last mark.
        let spare = Work::default();
        let scene = Scene { work: &spare, ..scene };
        if held.as_ref().is_err_and(|lack| *lack == Lack::TooLarge)
            && let Some(mark) = sentences.iter().rposition(|sentence| sentence.iter().any(is_mark))
        {
            follower = self.follow(&scene, &sentences[mark..], cut).0;
            held = follower.finish(cut);
        }
        let held = held?;
        // A reply that leaves its tag empty has not answered with a value in passing.
        if held.rule.rank() < Rank::OnTopic && has_empty_tag(&lower) {
            return Err(Lack::Silent);
        }
        let mut value = held.mention.value.ok_or(Lack::TooLarge)?;
        let face = value.clone();
        if let Value::Number(number) = &mut value
            && self.question.unit != Some(Unit::PERCENT)
            && (self.question.asks_share || !matches!(self.form, Form::Integer))
        {
            *number = number.as_share();
        }
        let rule = held.rule.name();
        let words = text[held.place].to_owned();
        let reading = Reading {
            span: clip(&words, LONGEST_SPAN),
            rule: if follower.corrected {
                format!("{rule}, after a correction")
            } else {
                rule.into()
            },
            basis: None,
        };
        let written = match self.form {
            Form::Text => Value::Text(Text::new(without_label(follower.source), text)),
            _ => face,
        };
        Ok(Claim { stated: value.to_string(), reading, words, value, written })
    }

    /// Follows the sentences up to the first question that the reply makes up for itself.
    fn follow<'a>(
        &self,
        scene: &'a Scene<'a>,
        sentences: &[&'a [Token<'a>]],
        cut: bool,
    ) -> (Follower<'a>, bool) {
        let mut follower = Follower::new(scene);
        for (index, &sentence) in sentences.iter().enumerate() {
            if follower
                .rank()
                .is_some_and(|rank| opens_turn(sentence) || self.is_new_question(sentence, rank))
            {
                return (follower, false);
            }
            let is_open = cut && index + 1 == sentences.len() && !is_closed(sentence);
            follower.read(sentence, is_open);
        }
        (follower, cut)
    }

    fn is_new_question(&self, tokens: &[Token], rank: Rank) -> bool {
        if rank < Rank::OnTopic || tokens.last().is_none_or(|last| last.text != "?") {
            return false;
        }
        let cues = cue::tag(tokens);
        let sentence = Sentence { tokens, cues: &cues };
        let is_new =
            |at: usize| sentence.is_content(at) && !self.question.mentions(sentence.text(at));
        let is_other_size =
            |at| size(tokens, at).is_some_and(|(sides, _)| !self.question.sizes.contains(&sides));
        let is_other_number =
            |at: usize| tokens[at].is_numeral() && !self.question.quotes(&tokens[at..=at]);
        let opens = (0..2).any(|at| among(sentence.text(at), "what how which who when"))
            || sentence.text(0) == "and";
        let any = |test: &dyn Fn(usize) -> bool| (0..tokens.len()).any(test);
        sentence.cues_in(0..tokens.len()) & (cue::DOUBT | cue::RETRACT) == 0
            && (any(&is_other_size)
                || opens
                    && (any(&is_other_number)
                        || sentence.text(1) == "if"
                        || rank == Rank::Marked && any(&is_new)))
    }

    /// Whether the reply stops in the middle of a sentence.
    fn breaks_off(&self, sentences: &[&[Token]]) -> bool {
        let Some((tokens, earlier)) = sentences.split_last() else { return false };
        let Some(end) = tokens.iter().rposition(|token| token.class != Class::Break) else {
            return false;
        };
        let last = &tokens[end];
        if last.has(style::BOXED | style::BOLD) && last.text != ":" {
            return false;
        }
        if last.class == Class::Symbol {
            return among(last.text, ", : = + - * / ( [ { ^ ; \\");
        }
        if !last.is_word() {
            // `Next come the 4`, and `181,4`.
            let is_torn = last.text.rsplit_once(',').is_some_and(|(_, group)| group.len() < 3)
                && matches!(self.form, Form::Integer);
            return is_torn || among(tokens.before(end, 1).text, "the these those") && end > 2;
        }
        let cues = cue::tag(tokens);
        let punctuates = earlier.last().is_some_and(|sentence| is_closed(sentence))
            || tokens.iter().any(|token| token.text == ",");
        let is_number =
            |at: usize| tokens.at(at).is_numeral() || numeral::in_words(tokens, at).is_some();
        let is_unit = (0..=2).any(|back| is_number(end.wrapping_sub(back)))
            || numeral::scale(last.text).is_some();
        let is_unknown = cues[end] == 0
            && !self.question.mentions(last.text)
            && !last.has(style::CAPITAL | style::ITEM);
        let is_phrase =
            matches!(self.form, Form::Text | Form::Items(_) | Form::Choice(_) | Form::Boolean(_));
        // `The remaining`
        if end == 1 && tokens[0].text == "the" && punctuates && !is_phrase {
            return true;
        }
        (cues[end] | cue::tag(&tokens[end..=end])[0]) & cue::DANGLES != 0
            && end > 1
            && last.text.len() > usize::from(is_phrase)
            && !(is_phrase && cues[end] & cue::AUXILIARY != 0 && cues[end - 1] & cue::PRONOUN != 0)
            || punctuates
                && end >= 2
                && is_unknown
                && !is_unit
                && !is_phrase
                && last.text.len() > usize::from(matches!(self.form, Form::Expression))
    }
}

/// The text without its middle, if it is very long. Both cuts fall between words.
fn ends(text: &str) -> Cow<'_, str> {
    if text.len() <= 2 * END {
        return text.into();
    }
    let bytes = text.as_bytes();
    let head = bytes[..END].iter().rposition(u8::is_ascii_whitespace).unwrap_or(0);
    let gap = bytes[text.len() - END..].iter().position(u8::is_ascii_whitespace).unwrap_or(END);
    format!("{} …\n\n…{}", &text[..head], &text[text.len() - END + gap..]).into()
}

/// What follows `Answer:` or `So the final answer is`.
fn without_label<'a>(sentence: &'a [Token<'a>]) -> &'a [Token<'a>] {
    let is_lead = |token: &&Token| among(token.text, "so thus therefore , the my final correct");
    let lead = sentence.iter().take_while(is_lead).count();
    match (sentence.at(lead).text, sentence.at(lead + 1).text) {
        ("answer", "is") => &sentence[lead + 2..],
        _ => {
            let colon = sentence.iter().take(4).position(|token| token.text == ":");
            &sentence[colon.map_or(0, |at| at + 1)..]
        }
    }
}

fn has_empty_tag(lower: &str) -> bool {
    lower.split("<answer>").skip(1).any(|inside| inside.trim_start().starts_with("</answer>"))
}

fn is_closed(sentence: &[Token]) -> bool {
    sentence.last().is_some_and(|last| among(last.text, ". ! ?"))
}

/// A line such as `Question:` or `User:`, with which a model goes on to play the next turn.
fn opens_turn(sentence: &[Token]) -> bool {
    let at = usize::from(matches!(sentence.at(0).text, "[" | "next" | "new" | "bonus"));
    let mark = at + 1 + usize::from(sentence.at(at + 1).is_numeral());
    matches!(sentence.at(mark).text, ":" | "]")
        && among(
            sentence.at(at).text,
            "q question problem user human exercise instruction references sources",
        )
}

impl Form {
    pub fn commas(&self) -> Commas {
        match self {
            Self::Integer | Self::Number => Commas::GroupOrPoint,
            Self::Expression => Commas::OutsideBrackets,
            Self::Items(_) => Commas::Separate,
            Self::Boolean(_) | Self::Choice(_) | Self::Text => Commas::Group,
        }
    }

    fn noun(&self) -> &'static str {
        match self {
            Self::Integer | Self::Number => "number",
            Self::Expression => "expression",
            Self::Boolean(_) => "yes or no",
            Self::Choice(_) => "option",
            Self::Text => "answer",
            Self::Items(_) => "list",
        }
    }
}
