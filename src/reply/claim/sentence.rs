//! Cuts a reply into sentences and clauses.

use std::ops::Range;

use super::cue::{self, Cues};
use super::find::Mention;
use crate::reply::value::is_factorial;
use crate::reply::value::token::{Class, Peek, Token, among, style};

/// The values of a sentence are held together, so one that never ends is cut.
const MOST_TOKENS: usize = 4_000;

/// The tokens of each sentence, with its closing mark and without line breaks.
pub fn split<'a>(tokens: &'a [Token<'a>]) -> Vec<&'a [Token<'a>]> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for (at, token) in tokens.iter().enumerate() {
        let is_break = token.class == Class::Break;
        let is_full =
            at - start >= MOST_TOKENS && !token.has(style::BOXED) || at - start >= 4 * MOST_TOKENS;
        if is_break && !is_full && leads_on(&tokens[start..at], tokens.at(at + 1)) {
            continue;
        }
        if is_break || is_full || token.class == Class::Symbol && ends_sentence(tokens, at) {
            let first = tokens[start..=at].iter().position(|token| token.class != Class::Break);
            let sentence = &tokens[start + first.unwrap_or(0)..at + usize::from(!is_break)];
            if first.is_some() {
                sentences.push(sentence);
            }
            start = at + 1;
        }
    }
    if start < tokens.len() {
        sentences.push(&tokens[start..]);
    }
    sentences
}

/// Whether a sentence goes on past the end of its line, as after `The answer is` or a heading.
fn leads_on(sentence: &[Token], next: &Token) -> bool {
    let mut worded = sentence.iter().rev().take(6).filter(|token| token.class != Class::Break);
    worded.next().is_some_and(|last| match last.text {
        "is" | "are" | "=" | "answer" | "or" => true,
        ":" => !next.has(style::ITEM) || worded.any(|token| token.text == "answer"),
        "result" | "output" => sentence.len() <= 4,
        _ => next.text == "=",
    })
}

fn ends_sentence(tokens: &[Token], at: usize) -> bool {
    let (before, token, after) = (tokens.before(at, 1), &tokens[at], tokens.at(at + 1));
    if !matches!(token.text, "." | "?" | "!") || token.has(style::BOXED) && after.has(style::BOXED)
    {
        return false;
    }
    let is_short = before.is_word() && before.text.len() == 1 && !before.is_formula();
    let earlier = tokens.before(at, 2);
    match token.text {
        "!" => !is_factorial(tokens, at),
        "?" => after.text != ")",
        _ if after.class == Class::Break => true,
        _ if after.is_attached() => {
            after.text.len() > 2 && after.is_word() || !after.text.is_ascii()
        }
        // An initial, an abbreviation, or the letter of an option.
        _ if is_short => {
            let is_initial = before.has(style::CAPITAL) && earlier.has(style::CAPITAL);
            let is_dotted = earlier.text == "." && before.is_attached();
            let names = before.has(style::CAPITAL) && tokens.at(at + 2).text.len() <= 1;
            let is_genus = before.has(style::CAPITAL)
                && after.is_word()
                && !after.has(style::CAPITAL)
                && cue::tag(&tokens[at + 1..=at + 1]) == [0];
            !(is_initial
                || is_genus
                || names
                || before.has(style::OPENS_LINE)
                || is_dotted && !after.has(style::CAPITAL)
                || before.text == "p" && after.is_numeral())
        }
        _ => !among(before.text, "mr mrs dr st mt vs approx al pp jr"),
    }
}

/// A sentence with the cues of its words.
#[derive(Clone, Copy)]
pub struct Sentence<'a> {
    pub tokens: &'a [Token<'a>],
    pub cues: &'a [Cues],
}

#[derive(Clone, Debug)]
pub struct Clause {
    pub span: Range<usize>,
    pub cues: Cues,
    pub in_brackets: bool,
}

impl<'a> Sentence<'a> {
    pub fn text(&self, at: usize) -> &'a str {
        self.tokens.at(at).text
    }

    pub fn cues_at(&self, at: usize) -> Cues {
        self.cues.get(at).copied().unwrap_or(0)
    }

    pub fn has(&self, at: usize, cues: Cues) -> bool {
        self.cues_at(at) & cues != 0
    }

    pub fn cues_in(&self, span: Range<usize>) -> Cues {
        span.fold(0, |all, at| all | self.cues_at(at))
    }

    /// Whether the token is a word of subject matter.
    pub fn is_content(&self, at: usize) -> bool {
        self.tokens.at(at).is_word()
            && self.cues_at(at) & !(cue::NAMING | cue::CITE | cue::TYPICAL) == 0
    }

    pub fn is_question(&self) -> bool {
        self.tokens.last().is_some_and(|last| last.text == "?")
    }

    pub fn part(&self, span: Range<usize>) -> Self {
        Self { tokens: &self.tokens[span.clone()], cues: &self.cues[span] }
    }

    /// The clauses, in order and without gaps. None ends inside a mention.
    pub fn clauses(&self, mentions: &[Mention]) -> Vec<Clause> {
        let mut clauses = Vec::new();
        let mut mentions = mentions.iter().peekable();
        let (mut start, mut at, mut depth, mut has_mention) = (0, 0, 0usize, false);
        while at < self.tokens.len() {
            if let Some(mention) = mentions.next_if(|mention| mention.span.start <= at) {
                (at, has_mention) = (mention.span.end.max(at), true);
                continue;
            }
            let token = &self.tokens[at];
            let opens = match token.text {
                "," | ";" | "…" | "(" | ")" | "." => !token.is_formula(),
                // A label stays with its value, as in `Rows: 9`.
                ":" | "|" | "—" | "–" => has_mention,
                "-" => has_mention && !token.is_attached() && self.tokens.at(at + 1).is_word(),
                _ => self.has(at, cue::JOINT),
            };
            let is_only_joints = at - start <= 2
                && (start..at).all(|at| self.has(at, cue::JOINT) || self.text(at) == ",");
            if opens && at > start && (!is_only_joints || matches!(token.text, "(" | ")")) {
                clauses.push(Clause {
                    span: start..at,
                    cues: self.cues_in(start..at),
                    in_brackets: depth > 0,
                });
                (start, has_mention) = (at, false);
            }
            match token.text {
                "(" if opens => depth += 1,
                ")" if opens => depth = depth.saturating_sub(1),
                _ => {}
            }
            at += 1;
        }
        clauses.push(Clause {
            span: start..at,
            cues: self.cues_in(start..at),
            in_brackets: depth > 0,
        });
        clauses
    }

    /// Where the speaker breaks off to think again, after the first token.
    pub fn turns(&self) -> impl Iterator<Item = usize> {
        (1..self.tokens.len()).filter(|&at| {
            let turn = cue::DOUBT | cue::RETRACT;
            let opens = self.tokens[at - 1].class == Class::Symbol && self.text(at - 1) != ":"
                || self.has(at - 1, cue::JOINT);
            self.has(at, turn) && !self.has(at - 1, turn) && (opens || self.has(at, cue::RETRACT))
        })
    }
}
