//! The ranked rules by which a value becomes a reply's answer.

use super::Form;
use super::cue::Cues;
use super::find::Purpose;
use super::question::stem;
use super::statement::{Context, Statement};
use crate::reply::value::token::among;
use crate::reply::value::unit::Unit;

/// From the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReadingRule {
    /// Not the sort of value that was asked for, but the only one there is.
    Stray,
    Mention,
    Result,
    Topic,
    Conclusion,
    Direct,
    Label,
    Tag,
    Box,
    Json,
    Pattern,
}

impl ReadingRule {
    /// The weakest rule of its rank. Within a rank, the later statement wins.
    pub fn rank(self) -> Self {
        match self {
            Self::Direct => Self::Conclusion,
            _ => self.min(Self::Label),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Stray | Self::Mention => "only value",
            Self::Result => "last result",
            Self::Topic => "question's words",
            Self::Conclusion => "conclusion",
            Self::Direct => "direct statement",
            Self::Label => "answer label",
            Self::Tag => "answer tag",
            Self::Box => "box",
            Self::Json => "JSON field",
            Self::Pattern => "pattern",
        }
    }
}

impl Context<'_> {
    /// The rule for a value in prose.
    pub fn rule(&self, statement: &Statement) -> ReadingRule {
        let (sentence, mention) = (self.sentence, self.mention);
        let is_linked = self.approach().contains(Cues::LINK)
            || among(sentence.before(mention.span.start), "= ≈ : → | \n");
        let is_text = matches!(self.scene.form, Form::Text(_));
        let noun = self.noun();
        let fits = is_linked
            || is_text
            || self.scene.question.asks_year
            || matches!(self.scene.form, Form::Choice(_));
        let is_step = statement.is_listed || noun == Some(false);
        let is_worked = mention.calculated && !statement.has(Cues::CONCLUDE | Cues::MEASURE);
        match mention.role {
            Purpose::Free | Purpose::Loose if is_text && statement.foreign > 0 => {
                ReadingRule::Topic
            }
            Purpose::Unlikely if !statement.is_alone() => ReadingRule::Stray,
            _ if self.clause.in_brackets && !is_text => ReadingRule::Mention,
            Purpose::Particle => ReadingRule::Direct,
            Purpose::Predicate if statement.has(Cues::CONCLUDE) => ReadingRule::Conclusion,
            Purpose::Predicate if statement.has(Cues::REASON) => ReadingRule::Mention,
            Purpose::Predicate => ReadingRule::Topic,
            _ if is_step => {
                if is_linked {
                    ReadingRule::Result
                } else {
                    ReadingRule::Mention
                }
            }
            // `As of 2024` and `in 1999` set a scene.
            _ if noun.is_none()
                && statement.is_last
                && mention.number().is_some()
                && among(sentence.before(mention.span.start), "of in since")
                && !statement.has(Cues::LINK | Cues::MEASURE | Cues::CONCLUDE | Cues::TOTAL) =>
            {
                ReadingRule::Stray
            }
            _ if statement.foreign == 0 && !is_worked => ReadingRule::Direct,
            _ if statement.has(Cues::TOTAL | Cues::CONCLUDE) => ReadingRule::Conclusion,
            _ if mention.calculated => ReadingRule::Result,
            _ if noun.is_some() || statement.familiar > 0 && fits => ReadingRule::Topic,
            _ if is_linked => ReadingRule::Result,
            _ => ReadingRule::Mention,
        }
    }

    /// Whether a number names what it counts, and that is nothing like what was asked for.
    pub fn counts_other(&self) -> bool {
        let (sentence, noun) = (self.sentence, self.tail.start);
        self.mention.number().is_some_and(|_| !self.mention.calculated)
            && !self.scene.question.asked.is_empty()
            && self.noun().is_none()
            && sentence.is_content(noun)
            && sentence.text(noun).ends_with('s')
            && !sentence.is(noun, "ways combinations arrangements items times")
    }

    /// Whether a number counts what was asked for, if it says what it counts.
    fn noun(&self) -> Option<bool> {
        let (sentence, question) = (self.sentence, self.scene.question);
        let number = self.mention.number()?;
        if question.asks_year {
            return Some(
                sentence.text(self.mention.span.start).len() == 4 && number.unit.is_none(),
            );
        }
        if let Some((unit, asked)) = number.unit.zip(question.unit) {
            return Some(unit == asked);
        }
        if question.unit == Some(Unit::PERCENT) && number.exact.float() > Some(100.0) {
            return Some(false);
        }
        let mut nouns = self
            .tail
            .clone()
            .take(4)
            .take_while(|&at| sentence.is_content(at) || sentence.cues_at(at) == Cues::SMALL);
        let is_known = sentence.is_content(self.tail.start)
            && question.mentions(sentence.text(self.tail.start));
        let is_asked = nouns.any(|at| question.asked.contains(&stem(sentence.text(at))));
        (is_asked || is_known && (!question.asked.is_empty() || question.unit.is_some()))
            .then_some(is_asked)
    }
}
