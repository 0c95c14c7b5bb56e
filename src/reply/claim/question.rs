//! What a question tells the reader: its words, its numbers, and what it asks for.

use std::ops::Range;

use super::cue::{self, Cues};
use crate::reply::value::numeral::{self, Commas};
use crate::reply::value::token::{Class, Peek, Token, among};
use crate::reply::value::unit::Unit;
use crate::reply::value::{Exact, scan};

/// `Which poet` asks who.
const PEOPLE: &str = "actor actress author writer novelist poet singer composer musician painter artist \
    president minister politician leader player athlete scientist philosopher explorer man woman";

/// How many tokens may follow a question of fact: `Answer in a few words.`
const SHORT_INSTRUCTION: usize = 12;

/// The start of a word without its ending, so that `solved` is `solvable`.
pub type Stem = u64;

pub fn stem(word: &str) -> Stem {
    const ENDINGS: [&str; 10] = ["able", "ible", "ing", "ion", "ed", "er", "or", "ly", "e", "y"];
    let word = word.strip_suffix('s').filter(|rest| rest.len() > 2).unwrap_or(word);
    let shorter =
        ENDINGS.iter().find_map(|ending| word.strip_suffix(ending).filter(|rest| rest.len() > 2));
    shorter.unwrap_or(word).bytes().take(8).fold(0, |packed, byte| packed << 8 | u64::from(byte))
}

#[derive(Debug, Default)]
pub struct AskedWords {
    /// The text of each token.
    pub words: Vec<String>,
    /// The task has only its answer, as in training.
    pub is_missing: bool,
    /// One sentence with no figure to work from, so a reply answers it first and then tells more.
    pub is_lookup: bool,
    /// Its subject matter.
    stems: Vec<Stem>,
    /// What is counted or named: the words after `how many` or `which`.
    pub asked: Vec<Stem>,
    /// Each number, and the word after it.
    pub numbers: Vec<(Exact, Stem)>,
    /// [`Cues::LEAST`] and [`Cues::MOST`], where it asks for an extreme.
    pub extreme: Cues,
    pub unit: Option<Unit>,
    /// The unit after `how many`.
    counted_unit: Option<Unit>,
    pub asks_share: bool,
    pub asks_rounding: bool,
    pub asks_person: bool,
    pub asks_year: bool,
    /// Its answer may be a list, or a place within a place.
    pub asks_several: bool,
    /// It asks for several things by their letters: `find a, b and c`.
    pub names_each: bool,
    /// The order of its answer's items matters.
    pub asks_order: bool,
    /// A scale word that the answer is counted in.
    pub scale: Option<u64>,
}

impl AskedWords {
    pub fn new(text: &str) -> Self {
        let lower = text.to_ascii_lowercase();
        let tokens = scan(text, &lower, Commas::Group);
        let cues = cue::tag(&tokens);
        let mut question = Self { is_missing: tokens.is_empty(), ..Self::default() };
        for (at, token) in tokens.iter().enumerate() {
            question.words.push(token.text.into());
            let beside = [tokens.before(at, 1).text, tokens.at(at + 1).text];
            if token.is_word() {
                question.stems.push(stem(token.text));
            }
            let written = token.is_numeral().then(|| numeral::value(token.text)).flatten();
            let is_side = beside.iter().any(|sign| among(sign, "x *"));
            if let Some(number) =
                written.or_else(|| Some(numeral::in_words(&tokens, at)?.0)).filter(|_| !is_side)
            {
                question.numbers.push((number.into(), stem(word_after(&tokens, at + 1).text)));
            }
        }
        question.stems.sort_unstable();
        let request = request(&tokens);
        let is_term = |it: &Token| it.is_numeral() && !is_year(it) || it.is_formula();
        question.is_lookup = request.start == 0
            && tokens.len() <= request.end + SHORT_INSTRUCTION
            && !question.is_missing
            && !tokens.iter().any(is_term);
        let scale = |at: usize| {
            let lead =
                tokens.before(at, 1 + usize::from(tokens.before(at, 1).is("usd eur gbp $ € £")));
            numeral::scale(tokens[at].text.trim_end_matches('s')).filter(|_| lead.is("in many 少"))
        };
        question.scale = (request.start..tokens.len()).find_map(scale);
        question.read_request(&tokens[request.clone()], &cues[request]);
        if question.unit.is_none() && question.has("$ dollars") && question.has("much") {
            question.unit = Unit::named("$");
        }
        question.asks_rounding =
            question.has("nearest round rounded decimal approximate approximately");
        let is_order =
            |pair: &[String]| pair[1] == "order" && !among(&pair[0], "the any") && pair[2] != "to";
        question.asks_order = question
            .has("sort sorted ascending descending arrange rank respectively")
            || question.words.windows(3).any(is_order)
            || question.words.last().is_some_and(|last| last == "order");
        question
    }

    fn read_request(&mut self, tokens: &[Token], cues: &[Cues]) {
        let has = |words: &str| tokens.iter().any(|token| token.is(words));
        self.asks_share = has("fraction probability proportion chance share ratio");
        let is_letter =
            |it: &Token| it.is_word() && it.text.len() == 1 || it.class == Class::Command;
        let is_pair = |it: &[Token]| is_letter(&it[0]) && it[1].is(", and") && is_letter(&it[2]);
        self.names_each = tokens.windows(3).any(is_pair) && !has("all possible values");
        self.asks_several = has("where are were some all list two three four");
        self.extreme = cues.iter().copied().collect::<Cues>() & Cues::EXTREME;
        // `How many must she buy?` is answered by `at least 5`.
        if self.extreme.is_empty() && (has("must need needed") || has("old") && has("have")) {
            self.extreme = Cues::LEAST;
        }
        if has("percent percentage") || has("%") && !self.asks_share && !has("many much") {
            (self.unit, self.asks_share) = (Some(Unit::PERCENT), false);
        }
        let opens = |pair: &[Token]| {
            matches!((pair[0].text, pair[1].text), ("how", "many") | ("number", "of"))
        };
        let counted = tokens.windows(2).position(opens).map(|at| at + 2);
        let named = || tokens.iter().position(|token| token.is("which what")).map(|at| at + 1);
        let start = counted.or_else(named).unwrap_or(tokens.len());
        let is_noun =
            |at: &usize| !cues[*at].intersects(Cues::DANGLES | Cues::AUXILIARY | Cues::PRONOUN);
        let nouns = (start..tokens.len()).take_while(is_noun).map(|at| &tokens[at]);
        for noun in nouns
            .take_while(|token| token.is_word() || token.text == "-")
            .filter(|token| token.is_word())
        {
            self.asked.push(stem(noun.text));
            self.counted_unit = Unit::named(noun.text).filter(|_| counted.is_some());
        }
        self.unit = self.unit.or(self.counted_unit);
        let names = |nouns: &str| {
            counted.is_none() && nouns.split(' ').any(|it| self.asked.contains(&stem(it)))
        };
        // The `who` of `when did the man who wrote it die` asks nothing.
        let is_relative = |at: usize| {
            let is_asked = tokens[..at].iter().any(|it| it.is("which when where how"));
            tokens.before(at, 1).text == "("
                || is_asked && tokens[at - 1].is_word() && at + 1 < tokens.len()
        };
        let asks_who = (0..tokens.len())
            .rfind(|&at| tokens[at].is("who whom whose"))
            .is_some_and(|at| !is_relative(at))
            || tokens.at(0).is("who whom whose");
        (self.asks_person, self.asks_year) = (
            asks_who || names(PEOPLE),
            tokens.at(0).text == "when" && !has("how what") || names("year"),
        );
    }

    /// Whether it holds any of these words.
    pub fn has(&self, words: &str) -> bool {
        self.words.iter().any(|word| among(word, words))
    }

    /// Whether a percentage could answer it, although it may not ask for one outright.
    fn admits_percentage(&self) -> bool {
        self.unit == Some(Unit::PERCENT)
            || self.has("% percent percentage rate yield margin efficiency accuracy concentration")
                && !self.has("many much")
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.stems.binary_search(&stem(word)).is_ok()
    }

    /// Whether it asks for some other unit: neither minutes nor `42%` answer `how many hours`.
    pub fn excludes(&self, unit: Option<Unit>) -> bool {
        self.counted_unit.zip(unit).is_some_and(|(asked, given)| asked != given)
            || unit == Some(Unit::PERCENT) && !self.admits_percentage()
    }

    /// Whether the question holds these very tokens.
    pub fn quotes(&self, tokens: &[Token]) -> bool {
        let is_same =
            |words: &[String]| words.iter().zip(tokens).all(|(word, token)| word == token.text);
        !tokens.is_empty() && self.words.windows(tokens.len()).any(is_same)
    }
}

/// The sentence that asks: the last with a question mark, or else the last of all.
pub fn request(tokens: &[Token]) -> Range<usize> {
    let is_worded = |token: &Token| token.is_word() || token.is_numeral();
    let end = tokens.iter().rposition(|token| token.text == "?");
    let end = end.or_else(|| tokens.iter().rposition(is_worded).map(|at| at + 1)).unwrap_or(0);
    let is_stop = |at: &usize| tokens[*at].is(". ? \n") && tokens.at(at + 1).is_capital();
    (0..end).rfind(is_stop).map_or(0, |at| at + 1)..end
}

pub fn is_year(token: &Token) -> bool {
    token.text.parse::<u16>().is_ok_and(|year| (1000..2100).contains(&year))
}

/// The word at `at`, or after the hyphen there.
pub fn word_after<'a>(tokens: &'a [Token<'a>], at: usize) -> &'a Token<'a> {
    let token = tokens.at(at + usize::from(tokens.at(at).text == "-"));
    if token.is_word() { token } else { &Token::NONE }
}
