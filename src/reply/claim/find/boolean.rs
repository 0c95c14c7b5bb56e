//! Finds a yes or a no: as a word, or as the question's own words affirmed or denied.

use std::ops::Range;

use super::{Mention, Purpose};
use crate::reply::claim::cue::{self, Cues};
use crate::reply::claim::question::{Stem, request, stem};
use crate::reply::claim::sentence::Sentence;
use crate::reply::value::numeral::Commas;
use crate::reply::value::token::{Class, Peek, among};
use crate::reply::value::{Value, with_tokens};

/// What a yes/no question proposes.
#[derive(Debug, Default)]
pub struct Proposition {
    /// The word that is affirmed or denied, as in `Is it solvable?`.
    predicate: Option<Stem>,
    /// It asks whether something can be done.
    ability: bool,
    /// A yes means that the predicate does not hold, as in `Is it unsolvable?`.
    inverted: bool,
    /// The predicate is only the last word of many, and may turn up in any other statement.
    is_loose: bool,
    /// It asks about `both` of two things.
    is_joint: bool,
    /// The subject matter of its main clause.
    stems: Vec<Stem>,
    numerals: Vec<String>,
}

/// A word without its negating prefix, and whether it had one.
fn root(word: &str, predicate: Option<Stem>) -> (Stem, bool) {
    let bare = ["un", "non", "im", "in", "ir"].iter().find_map(|prefix| word.strip_prefix(prefix));
    match bare.filter(|bare| is_ability(bare) || Some(stem(bare)) == predicate) {
        Some(bare) => (stem(bare), true),
        None => (stem(word), false),
    }
}

fn is_ability(word: &str) -> bool {
    word.len() > 5 && (word.ends_with("able") || word.ends_with("ible")) && word != "variable"
}

impl Proposition {
    pub fn new(question: &str) -> Self {
        with_tokens(question, Commas::Group, |all| {
            let tokens = &all[request(all)];
            let cues = cue::tag(tokens);
            let sentence = Sentence { tokens, cues: &cues };
            let opens =
                |&at: &usize| sentence.has(at, Cues::AUXILIARY) && !tokens.before(at, 1).is_word();
            let start = sentence.all().find(opens).unwrap_or(0);
            let is_end = |at: &usize| {
                sentence.has(*at, Cues::IF | Cues::REASON | Cues::CONCLUDE)
                    && (!sentence.is(*at, "based on")
                        || sentence.holds(at.saturating_sub(2)..*at, ","))
            };
            let end = (start + 1..tokens.len()).find(is_end).unwrap_or(tokens.len());
            let is_main = |at: &usize| {
                sentence.is_content(*at)
                    || sentence.has(*at, Cues::EXTREME)
                    || sentence.is(
                        *at,
                        "correct possible unique same more less fewer greater smaller larger",
                    )
            };
            let main: Vec<_> = (start..end).filter(is_main).map(|at| tokens[at].text).collect();
            let able = main.iter().position(|word| is_ability(word));
            let is_modal = sentence.is(start, "can could");
            // In `Is 9 larger than 7?` the last word is no predicate that a reply could repeat.
            let is_copular =
                sentence.is(start, "is are was were") && !sentence.holds(start..end, "than of in");
            let own = able.or(main.len().checked_sub(1).filter(|_| is_copular || is_modal));
            let predicate =
                own.and_then(|at| main.get(at + usize::from(main[at].ends_with("possible"))));
            let numerals = all.iter().filter(|token| token.is_numeral());
            Self {
                predicate: predicate.map(|word| root(word, None).0),
                ability: is_modal || able.is_some(),
                inverted: sentence.holds(start..end, "not")
                    != own.is_some_and(|at| root(main[at], None).1),
                is_loose: able.is_none() && main.len() > 3,
                is_joint: sentence.holds(start..end, "both"),
                stems: main.iter().map(|word| root(word, None).0).collect(),
                numerals: numerals.map(|token| token.text.into()).collect(),
            }
        })
    }

    /// Whether a clause with so many of its words may well be about something else.
    pub fn is_more_than(&self, words: usize) -> bool {
        self.is_loose && words < self.stems.len()
    }

    pub(super) fn find(&self, sentence: Sentence, first: usize) -> Vec<Mention> {
        let (tokens, mut start, mut mentions) = (sentence.tokens, first, Vec::new());
        for end in first..=tokens.len() {
            let is_edge = tokens.get(end).is_none_or(|token| {
                token.class == Class::Break
                    || token.is(", ; : = . ! ? — – ( ) … | ✓ ✗ →")
                    || token.text == "-" && !token.is_attached()
                    || sentence.has(end, Cues::JOINT)
            });
            if !is_edge {
                continue;
            }
            let mut found =
                particle(sentence, start..end).or_else(|| self.echo(sentence, start..end));
            // In `Solvable: no` the particle answers the words before it.
            let is_heading =
                |it: &mut Mention| it.role == Purpose::Predicate && sentence.is(it.span.end, ": =");
            if let Some(found) = found.as_mut().filter(|it| it.role == Purpose::Particle)
                && let Some(heading) = mentions.pop_if(is_heading)
            {
                found.value = Some(Value::Boolean(heading.agrees(found)));
            }
            mentions.extend(found);
            start = end + 1;
        }
        mentions
    }

    /// A clause that repeats the question, or stands for it as `it is not` does.
    fn echo(&self, sentence: Sentence, span: Range<usize>) -> Option<Mention> {
        // Asked about 7, `divisible by 13` and `13 is prime` speak of something else.
        let is_other_number = |at: usize| {
            (among(sentence.before(at), "by of than to") || sentence.text(at + 1) == "is")
                && sentence[at].is_numeral()
                && !self.numerals.iter().any(|numeral| numeral == sentence.text(at))
        };
        if sentence.text(span.start) == "i" && sentence.is(span.start + 1, "can could am")
            || span.clone().any(is_other_number)
        {
            return None;
        }
        let root = |at: usize| root(sentence.text(at), self.predicate);
        let is_negation =
            |at: &usize| sentence.has(*at, Cues::NOT) || sentence.is(*at, "fails non false");
        let denies = |end: usize| (span.start..end).filter(is_negation).count() % 2 == 1;
        let found =
            |truth: bool, role| Some(Mention::new(Value::Boolean(truth), span.clone(), role));
        let content = span.clone().filter(|&at| sentence.is_content(at)).count();
        let is_new = |at: &usize| sentence.is_content(*at) && !self.stems.contains(&root(*at).0);
        let strays = self.is_loose
            && span.clone().filter(is_new).count() > 1
            && !self.stems.iter().all(|stem| span.clone().any(|at| root(at).0 == *stem));
        let is_predicate = |at: &usize| {
            Some(root(*at).0) == self.predicate && !strays
                || self.ability && content <= 3 && sentence.is(*at, "possible impossible done")
        };
        if let Some(last) = span.clone().rfind(is_predicate) {
            let prefixes = span.clone().filter(is_predicate).filter(|&at| root(at).1).count();
            let is_refuted = sentence.any(last + 1..span.end, Cues::REJECT);
            let holds = (denies(last) != is_refuted) == (prefixes % 2 == 1);
            // A law about a whole class, a wish, a plan or a purpose is no verdict, and nor is a
            // subject: `the largest is Jupiter`.
            let is_idle = sentence.holds(
                span.start..last.min(span.start + 2),
                "any every all some most only a an to",
            ) || last == span.start && sentence.is_content(last + 1)
                || last == span.start + 1 && sentence.before(last) == "the"
                || sentence.holds(span.clone(), "would half hope wish wonder")
                || self.is_joint && holds && !sentence.holds(span.clone(), "both are were")
                || sentence.any(span.start..last, Cues::PLAN);
            return found(
                holds != self.inverted,
                if is_idle { Purpose::Operand } else { Purpose::Predicate },
            );
        }
        let mut words = span.clone().filter(|at| !is_negation(at) && !sentence.has(*at, Cues::NO));
        let is_short = content == usize::from(sentence.holds(span.clone(), "one"))
            && sentence.holds(span.clone(), "it they this there")
            && words.next_back().is_some_and(|at| sentence.has(at, Cues::AUXILIARY));
        let mut said = span.clone().map(|at| root(at).0);
        let is_repeated = self.predicate.is_none()
            && (2..).contains(&self.stems.len())
            && content <= self.stems.len() + 3
            && !sentence.holds(span.clone(), "only")
            && self.stems.iter().all(|stem| said.any(|root| root == *stem));
        found(denies(span.end) == (self.inverted && !is_short), Purpose::Predicate)
            .filter(|_| is_short || is_repeated)
    }
}

/// A clause that is a yes or a no, with nothing but small words before it.
fn particle(sentence: Sentence, span: Range<usize>) -> Option<Mention> {
    let is_verdict = |at: &usize| sentence.has(*at, Cues::YES | Cues::NO);
    let first = span.clone().find(is_verdict)?;
    let end = (first..span.end).find(|at| !is_verdict(at)).unwrap_or(span.end);
    let is_small = |at: usize| !sentence.is_content(at) || sentence.is(at, "statement claim");
    // `Yes it is` needs no comma, but `no line` and `true minimum` are not verdicts.
    let is_closed = end == span.end
        || sentence.is(first, "yes no")
            && (sentence.has(end, Cues::PRONOUN) || sentence.is(end, "the or such"));
    // `Yes, I can help` speaks of the speaker.
    let is_courtesy = sentence.is(end + 1, "i") && sentence.is(end + 2, "can know see understand");
    if !is_closed || is_courtesy || !(span.start..first).all(is_small) {
        return None;
    }
    let is_negated = sentence.any(span.start..first, Cues::NOT);
    let truth = sentence.has(end - 1, Cues::NO) == is_negated;
    // `Certainly!` is a pleasantry unless it is all there is.
    let is_polite = sentence.is(end - 1, "absolutely certainly definitely indeed course");
    let role = if is_polite { Purpose::Unlikely } else { Purpose::Particle };
    let start = if is_negated { span.start } else { first };
    Some(Mention::new(Value::Boolean(truth), start..end, role))
}
