//! Cuts a reply into sentences and clauses.

use std::ops::{Deref, Range};

use super::cue::{self, Cues};
use super::find::Mention;
use crate::reply::mark::{Sign, marks};
use crate::reply::value::is_factorial;
use crate::reply::value::token::{Class, Peek, Token, among, style};

/// The values of a sentence are held together, so one that never ends is cut.
const MOST_TOKENS: usize = 4_000;

/// A last sentence that is longer, and has no end, is a loop that was stopped.
const MOST_UNCLOSED: usize = 300;

/// The tokens of each sentence, with its closing mark and without line breaks.
pub fn split<'a>(tokens: &'a [Token<'a>]) -> Vec<&'a [Token<'a>]> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for (at, token) in tokens.iter().enumerate() {
        let is_break = token.class == Class::Break;
        let is_full = at - start >= MOST_TOKENS * if token.has(style::BOXED) { 4 } else { 1 };
        if is_break && start == at {
            start += 1;
        } else if is_full
            || is_break && !leads_on(&tokens[start..at], tokens.at(at + 1))
            || token.class == Class::Symbol && ends_sentence(tokens, at)
        {
            sentences.push(&tokens[start..at + usize::from(!is_break)]);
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
        _ => next.text == "=",
    })
}

fn ends_sentence(tokens: &[Token], at: usize) -> bool {
    let (before, token, after) = (tokens.before(at, 1), &tokens[at], tokens.at(at + 1));
    if !matches!(token.text, "." | "?" | "!") || token.is_formula() && after.has(style::BOXED) {
        return false;
    }
    let earlier = tokens.before(at, 2);
    match token.text {
        "!" => !is_factorial(tokens, at),
        "?" => after.text != ")",
        _ if after.class == Class::Break => true,
        _ if after.is_attached() => after.text.len() > 2 && after.is_word(),
        // An initial, an abbreviation, or the letter of an option.
        _ if before.is_word() && before.text.len() == 1 && !before.is_formula() => {
            let is_lower = after.is_word() && !after.is_capital()
                || after.is_numeral() && !before.is_capital();
            let is_initial = earlier.is_capital() && !earlier.is("option choice")
                || tokens.at(at + 2).text == "."
                || earlier.text == ".";
            !(is_lower || before.has(style::OPENS_LINE) || is_initial && after.text != "the")
        }
        _ => !before.is("mr mrs dr st mt vs approx al jr rs jan feb aug sept oct nov dec"),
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

impl<'a> Deref for Sentence<'a> {
    type Target = [Token<'a>];

    fn deref(&self) -> &Self::Target {
        self.tokens
    }
}

impl<'a> Sentence<'a> {
    pub fn text(&self, at: usize) -> &'a str {
        self.tokens.at(at).text
    }

    pub fn all(&self) -> Range<usize> {
        0..self.len()
    }

    /// The text of the token before `at`.
    pub fn before(&self, at: usize) -> &'a str {
        self.tokens.before(at, 1).text
    }

    /// Whether the token is one of these words.
    pub fn is(&self, at: usize, words: &str) -> bool {
        among(self.text(at), words)
    }

    /// Whether the token before `at` has one of these cues.
    pub fn follows(&self, at: usize, cues: Cues) -> bool {
        self.has(at.wrapping_sub(1), cues)
    }

    /// Whether any token is one of these words.
    pub fn holds(&self, mut span: Range<usize>, words: &str) -> bool {
        span.any(|at| self.is(at, words))
    }

    pub fn cues_at(&self, at: usize) -> Cues {
        self.cues.get(at).copied().unwrap_or_default()
    }

    pub fn has(&self, at: usize, cues: Cues) -> bool {
        self.cues_at(at).intersects(cues)
    }

    pub fn any(&self, mut span: Range<usize>, cues: Cues) -> bool {
        span.any(|at| self.has(at, cues))
    }

    pub fn cues_in(&self, span: Range<usize>) -> Cues {
        span.map(|at| self.cues_at(at)).collect()
    }

    /// Whether the token is a word of subject matter.
    pub fn is_content(&self, at: usize) -> bool {
        self.tokens.at(at).is_word() && (self.cues_at(at) - Cues::NAMING).is_empty()
    }

    pub fn is_question(&self) -> bool {
        self.before(self.len()) == "?"
    }

    pub fn part(&self, span: Range<usize>) -> Self {
        Self { tokens: &self.tokens[span.clone()], cues: &self.cues[span] }
    }

    /// The clauses, in order and without gaps. None ends inside a mention.
    pub fn clauses(&self, mentions: &[Mention]) -> Vec<Clause> {
        let mut clauses = Vec::new();
        let mut mentions = mentions.iter().peekable();
        let (mut start, mut at, mut depth, mut has_mention) = (0, 0, 0usize, false);
        let clause = |span: Range<usize>, depth| Clause {
            cues: self.cues_in(span.clone()),
            span,
            in_brackets: depth > 0,
        };
        while at < self.len() {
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
                _ => self.has(at, Cues::JOINT),
            };
            let is_only_joints = at - start <= 2
                && (start..at).all(|at| self.has(at, Cues::JOINT) || self.text(at) == ",");
            if opens && at > start && (!is_only_joints || matches!(token.text, "(" | ")")) {
                clauses.push(clause(start..at, depth));
                (start, has_mention) = (at, false);
            }
            match token.text {
                "(" if opens => depth += 1,
                ")" if opens => depth = depth.saturating_sub(1),
                _ => {}
            }
            at += 1;
        }
        clauses.push(clause(start..at, depth));
        clauses
    }

    /// Where the speaker breaks off to think again, after the first token.
    pub fn turns(&self) -> impl Iterator<Item = usize> {
        let turn = Cues::DOUBT | Cues::RETRACT;
        (1..self.len()).filter(move |&at| self.has(at, turn) && !self.has(at - 1, turn))
    }
}

/// Whether the last sentence stops in its middle.
pub fn breaks_off(sentences: &[&[Token]]) -> bool {
    let Some(tokens) = sentences.last() else { return false };
    let Some(end) = tokens.iter().rposition(|token| token.class != Class::Break) else {
        return false;
    };
    let last = &tokens[end];
    let is_sign = last.is("+ -") && last.is_attached();
    let dangles = last.text.len() > 1
        && cue::tag(&tokens[end..=end])[0].contains(Cues::DANGLES)
        && !tokens.before(end, 1).is("it there they");
    // A reply that closes its sentences would not leave a long one open.
    let punctuates = sentences.iter().filter(|it| it.before(it.len(), 1).text == ".").count() > 2;
    let is_open = end > MOST_UNCLOSED && !last.is(". ! ?")
        || punctuates
            && last.is_word()
            && end > 6
            && !last.is_capital()
            && !(1..=3).any(|back| tokens.before(end, back).is_numeral());
    !last.has(style::BOXED)
        && (dangles || is_open || last.is(", : = + - * ( [ { ^ ; \\") && !is_sign)
}

/// An answer tag stays in its sentence, as a box does: `it is not <answer>49</answer>`.
pub fn join_tags(tokens: &mut Vec<Token>, text: &str) {
    let marks = if text.contains('<') { marks(text) } else { return };
    let mut tags = marks.iter().filter(|mark| mark.sign == Sign::Tag).peekable();
    let mut follows_tag = false;
    tokens.retain_mut(|token| {
        while tags.next_if(|tag| tag.whole.end <= token.start).is_some() {}
        let tag = tags.peek().filter(|tag| tag.whole.start <= token.start);
        let is_inside = tag.is_some_and(|tag| tag.inside.contains(&token.start));
        token.style |= if is_inside { style::BOXED } else { 0 };
        token.style &= !if follows_tag { style::OPENS_LINE } else { 0 };
        follows_tag = tag.is_some() && !is_inside;
        !follows_tag
    });
}
