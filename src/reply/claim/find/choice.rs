//! Finds the options of a multiple choice, by their letters, their text or their value.

use super::boolean::Proposition;
use super::{Mention, Purpose, Scene, sides};
use crate::reply::claim::cue::Cues;
use crate::reply::claim::expected;
use crate::reply::claim::question::request;
use crate::reply::claim::sentence::Sentence;
use crate::reply::value::numeral::Commas;
use crate::reply::value::token::{Class, Peek, Token, among, style};
use crate::reply::value::{Brackets, Value, with_tokens};

#[derive(Debug, Default)]
pub struct Options {
    listed: Vec<Choice>,
    /// They are the sides of an either-or question, and have no letters.
    pub are_sides: bool,
    comparison: Option<sides::Comparison>,
    /// More than one of them is right.
    pub several: bool,
    /// Where they are yes and no: what they answer, and which is yes.
    verdict: Option<(Proposition, u8)>,
}

#[derive(Debug)]
struct Choice {
    words: Vec<String>,
    value: Option<Value>,
}

/// Without a list of options, the letters A to K are taken for them.
const USUAL: usize = 11;

fn letter(token: &Token) -> Option<u8> {
    match token.text.as_bytes() {
        [letter @ b'a'..=b'z'] => Some(letter - b'a'),
        _ => None,
    }
}

/// What an option's text is the same without.
fn is_noise(token: &Token) -> bool {
    token.class == Class::Break || token.is(". , ; ? { } $ & \\\\")
}

impl Choice {
    fn new(tokens: &[Token], source: &str) -> Self {
        let is_edge = |token: &Token| is_noise(token) && token.text != "}" || token.is("( or");
        let end = tokens.iter().rposition(|token| !is_edge(token)).map_or(0, |at| at + 1);
        let start = tokens[..end].iter().take_while(|token| is_noise(token)).count();
        let article =
            end > start + 1 && tokens[start].is("the a an") && tokens[start + 1].is_word();
        let tokens = &tokens[start + usize::from(article)..end];
        let words = tokens.iter().filter(|token| !is_noise(token));
        let written = tokens.first().zip(tokens.last()).map(|(a, b)| &source[a.start..b.end]);
        Self {
            words: words.map(|token| token.text.into()).collect(),
            value: written
                .filter(|text| text.contains(|c: char| c.is_numeric() || c == '\\'))
                .and_then(expected::mathematics),
        }
    }

    fn of(text: &str) -> Self {
        let text = &text.replace('~', " ");
        with_tokens(text, Commas::Group, |tokens| Self::new(tokens, text))
    }

    /// Where its text ends, if it starts at `start`.
    fn end(&self, tokens: &[Token], start: usize) -> Option<usize> {
        let mut end = start;
        for word in &self.words {
            end += (end..end + 4)
                .take_while(|&at| at > start && at < tokens.len() && is_noise(&tokens[at]))
                .count();
            end = (tokens.at(end).text == word).then_some(end + 1)?;
        }
        end += (end..tokens.len()).take_while(|&at| tokens[at].text == "}").count();
        let is_joined = |sign: &Token, next: &Token| sign.is("- / ^ * +") && next.is_attached();
        let is_part = is_joined(tokens.at(end), tokens.at(end))
            || is_joined(tokens.before(start, 1), tokens.at(start));
        (end > start && !is_part).then_some(end)
    }
}

impl Options {
    /// The given choices, or else those that the question lists as `A. …` or `(a) …`.
    pub fn new(question: &str, choices: &[String]) -> Self {
        let listed: Vec<_> = match choices {
            [] => {
                let question = &question.replace('~', " ");
                with_tokens(question, Commas::Group, |tokens| lettered(tokens, question))
            }
            _ => choices.iter().take(26).map(|choice| Choice::of(choice)).collect(),
        };
        let says = |words| {
            listed.iter().position(|it| matches!(&it.words[..], [only] if among(only, words)))
        };
        let yes = says("yes true").filter(|_| listed.len() == 2 && says("no false").is_some());
        let verdict = yes.map(|yes| (Proposition::new(question), yes as u8));
        Self { listed, verdict, ..Self::default() }
    }

    /// The sides of `Is it valid or invalid?`, if `answer` is one of them.
    pub fn sides(question: &str, answer: &str) -> Option<Self> {
        let answer = Choice::of(answer);
        with_tokens(question, Commas::Group, |tokens| {
            let tokens = &tokens[request(tokens)];
            let sides = sides::around_or(tokens, answer.words.len())?;
            let listed = Vec::from(sides.map(|side| Choice::new(&tokens[side], question)));
            let is_side = listed.iter().filter(|side| side.words == answer.words).count() == 1;
            let comparison = sides::Comparison::of(tokens);
            is_side.then(|| Self { listed, are_sides: true, comparison, ..Self::default() })
        })
    }

    pub fn are_listed(&self) -> bool {
        !self.listed.is_empty()
    }

    pub fn are_symbolic(&self) -> bool {
        let mut values = self.listed.iter().filter_map(|choice| choice.value.as_ref());
        values.any(|value| value.number().is_none_or(|number| number.exact.has_unknowns()))
    }

    pub fn text(&self, index: u8) -> String {
        self.listed.get(usize::from(index)).map(|it| it.words.join(" ")).unwrap_or_default()
    }

    /// The options that an expected value names: by a letter, by their text, or by several letters.
    pub fn named(&self, expected: &str) -> Option<Value> {
        let words = Choice::of(expected).words;
        let by_text = self.listed.iter().position(|choice| choice.words == words);
        with_tokens(expected, Commas::Group, |tokens| {
            let marked = tokens.iter().filter(|token| !token.is("( ) [ ] { } , ; and"));
            let letters: String = marked.map(|token| token.text).collect();
            let mut indices = self.letters(&letters);
            let is_upper = !expected.replace("and", "").contains(char::is_lowercase);
            match indices.len() {
                1 => indices.pop(),
                _ if by_text.is_some() => by_text.map(|index| Value::Choice(index as u8)),
                2.. if is_upper && self.are_listed() => Some(Value::Many(Brackets::Set, indices)),
                _ => None,
            }
        })
    }

    /// The options of `acd`; none unless every letter is that of another one.
    fn letters(&self, word: &str) -> Vec<Value> {
        let is_option = |(at, byte): (usize, u8)| {
            self.holds(byte.wrapping_sub(b'a')) && !word.as_bytes()[..at].contains(&byte)
        };
        let letters = word.bytes().filter(|_| word.bytes().enumerate().all(is_option));
        letters.map(|byte| Value::Choice(byte - b'a')).collect()
    }

    fn holds(&self, index: u8) -> bool {
        !self.are_sides
            && usize::from(index) < if self.are_listed() { self.listed.len() } else { USUAL }
    }

    /// The longest option whose text starts at `at`, and where it ends.
    fn text_at(&self, tokens: &[Token], at: usize, first: u8) -> Option<(u8, usize)> {
        let found = self
            .listed
            .iter()
            .zip(0..)
            .filter_map(|(it, index)| Some((index, it.end(tokens, at)?)));
        found.max_by_key(|&(index, end)| (end, index == first))
    }
}

/// The longest run of `A)`, `B)`, … in a question, and the last such.
fn lettered(tokens: &[Token], question: &str) -> Vec<Choice> {
    let mut runs: Vec<Vec<usize>> = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let is_labelled = tokens.at(at + 1).is(") . :");
        let Some(index) = letter(token).filter(|_| is_labelled) else { continue };
        if index == 0 && runs.len() < 100 {
            runs.push(Vec::new());
        }
        let fits = |run: &&mut Vec<usize>| {
            run.len() == usize::from(index)
                && run.first().is_none_or(|&first| {
                    tokens[first + 1].text == tokens[at + 1].text
                        && tokens[first].is_capital() == token.is_capital()
                })
        };
        runs.iter_mut().filter(fits).for_each(|run| run.push(at));
    }
    let best = runs.iter().max_by_key(|run| (run.len(), tokens[run[0]].has(style::OPENS_LINE)));
    let starts = best.filter(|run| run.len() > 1).map_or(&[][..], Vec::as_slice);
    let option = |(index, start): (usize, &usize)| {
        let rest = &tokens
            [start + 2..starts.get(index + 1).map_or(tokens.len(), |next| (*next).max(start + 2))];
        let is_end = |at: &usize| {
            rest[*at].class == Class::Break
                || rest[*at].text == "\\end" && rest.at(at + 2).is("align tabular")
        };
        Choice::new(&rest[..(1..rest.len()).find(is_end).unwrap_or(rest.len())], question)
    };
    starts.iter().enumerate().map(option).collect()
}

impl Scene<'_> {
    pub(super) fn options(
        &self,
        sentence: Sentence,
        from: usize,
        options: &Options,
    ) -> Vec<Mention> {
        let has_values = options.listed.iter().filter(|it| it.value.is_some()).count() * 2
            > options.listed.len();
        let mut mentions = self.each(sentence, from, |sentence, at| {
            let found = self.letter(sentence, at, from, options).or_else(|| {
                let text =
                    options.text_at(sentence.tokens, at, 0).filter(|_| options.verdict.is_none());
                let number = has_values.then(|| self.number(sentence, at).0).flatten();
                let Some((index, end)) =
                    text.filter(|(_, end)| number.as_ref().is_none_or(|it| it.span.end <= *end))
                else {
                    return number;
                };
                let role = number.map_or(Purpose::Free, |number| number.role);
                Some(Mention::new(Value::Choice(index), at..end, role))
            });
            let next = found.as_ref().map_or(at, |found| found.span.end);
            (found, next)
        });
        if options.are_sides {
            self.compare(sentence, from, options.comparison, &mut mentions);
        }
        if let Some((proposition, yes)) = &options.verdict {
            let mut verdicts = proposition.find(sentence, from);
            verdicts.retain(|verdict| {
                let next = mentions.partition_point(|letter| letter.span.end <= verdict.span.start);
                mentions.get(next).is_none_or(|letter| letter.span.start >= verdict.span.end)
            });
            for verdict in &mut verdicts {
                let is_yes = matches!(verdict.value, Some(Value::Boolean(true)));
                verdict.value = Some(Value::Choice(if is_yes { *yes } else { 1 - yes }));
            }
            mentions.extend(verdicts);
            mentions.sort_by_key(|mention| mention.span.start);
        }
        for value in mentions.iter_mut().filter_map(|mention| mention.value.as_mut()) {
            let mut same = options
                .listed
                .iter()
                .zip(0..)
                .filter(|(it, _)| it.value.as_ref().is_some_and(|it| it.agrees(value)));
            if let (Some((_, index)), None) = (same.next(), same.next()) {
                *value = Value::Choice(index);
            }
            if options.several && matches!(value, Value::Choice(_)) {
                *value = Value::Many(Brackets::Set, vec![value.clone()]);
            }
        }
        mentions.dedup_by(|next, first| {
            let is_joined = (first.span.end..next.span.start).all(|at| sentence.is(at, ", and &"));
            match (&mut first.value, &mut next.value) {
                (Some(Value::Many(_, all)), Some(Value::Many(_, more)))
                    if is_joined && options.several =>
                {
                    all.append(more);
                    first.span.end = next.span.end;
                    true
                }
                _ => false,
            }
        });
        mentions
    }

    /// A letter, with the option's text if that follows.
    fn letter(
        &self,
        sentence: Sentence,
        at: usize,
        from: usize,
        options: &Options,
    ) -> Option<Mention> {
        let (tokens, token) = (sentence.tokens, &sentence[at]);
        if options.several
            && token.text.len() > 1
            && !self.text[token.start..token.end].contains(char::is_lowercase)
        {
            let letters =
                Some(options.letters(token.text)).filter(|letters| !letters.is_empty())?;
            let letters = Value::Many(Brackets::Set, letters);
            return Some(Mention::new(letters, at..at + 1, Purpose::Letter));
        }
        let is_argument = token.is_attached() && sentence.before(at).len() == 1;
        let bracketed = token.is("( [") && sentence.is(at + 2, ") ]") && !is_argument;
        let place = at + usize::from(bracketed);
        let index = letter(tokens.at(place)).filter(|&index| options.holds(index))?;
        let end = place + 1 + usize::from(sentence.is(place + 1, ") ]"));
        let gap =
            (end..end + 2).take_while(|&at| sentence.is(at, ". : - – — ( , the a an")).count();
        let text = (0..=gap)
            .filter_map(|gap| options.text_at(tokens, end + gap, index))
            .max_by_key(|found| found.1);
        let (role, end) = match text {
            Some((own, last)) if own == index => (Purpose::Letter, last),
            // `A:` opens a model's turn as often as it names an option.
            _ if token.text == "a" && token.has(style::OPENS_LINE) && sentence.text(end) == ":" => {
                return None;
            }
            _ if !bracketed && !self.is_option(sentence, at, from) => return None,
            Some((_, last)) if !tokens.at(last).is_word() && sentence.text(end) != "," => {
                (Purpose::Torn, last)
            }
            _ => (Purpose::Letter, end),
        };
        // `vitamin C` names no option.
        let is_part = !bracketed
            && at > from
            && sentence.is_content(at - 1)
            && sentence.before(at).len() > 1
            && role == Purpose::Letter;
        (!is_part).then(|| Mention::new(Value::Choice(index), at..end, role))
    }

    /// Tells the letter of an option from the words `A` and `I`, a variable and a point.
    fn is_option(&self, sentence: Sentence, at: usize, from: usize) -> bool {
        let (before, token, after) =
            (sentence.tokens.before(at, 1), &sentence[at], sentence.at(at + 1));
        let is_first = at == from || token.has(style::OPENS_BOX);
        let is_glued = !is_first
            && (before.is_numeral() || token.is_attached() && before.is(". ° _ - ∠ △ / ^"))
            || after.is_attached() && (after.is_numeral() || after.is("- _ ^ ( /"))
            || after.is("= ≈ < > ≤ ≥ + *")
            || after.class == Class::Command;
        let is_announced = before.is("option choice answer letter 选 项");
        let is_last = !(after.is_word() && after.text.is_ascii() || after.is_numeral());
        let stands_alone = match token.text {
            _ if !token.is_capital() => {
                at + 2 >= sentence.len() && is_last && (is_first || is_announced)
            }
            "a" => {
                is_last
                    || is_announced
                    || sentence.has(at + 1, Cues::AUXILIARY | Cues::JOINT | Cues::OR)
            }
            "i" => is_last || is_announced,
            _ => true,
        };
        stands_alone && !is_glued
    }
}
