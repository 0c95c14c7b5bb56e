//! The right answers to a question in free text, and the ways in which a reply may write them.

use super::word::{MONTHS, Word, signs, verbatim, words};
use crate::reply::claim::question::{AskedWords, stem};
use crate::reply::value::numeral::Commas;
use crate::reply::value::token::{Class, Peek, Token, among};
use crate::reply::value::{Value, groups, with_tokens};

pub const TITLES: &str = "sir dame dr mr mrs professor president king queen prince princess emperor pope \
    lord lady baron baroness general admiral captain senator mt jr";
/// What tells one thing from its neighbour, and is never left out.
const SIDES: &str =
    "north south east west northern southern eastern western upper lower left right early late not";
/// What a long name is known without.
const SORTS: &str = "mountain river desert ocean inc ltd company corporation fc";

/// One way to write a right answer.
#[derive(Debug)]
pub struct Name {
    /// Each word, and whether it is needed.
    words: Vec<(String, bool)>,
    pub shape: NameForm,
    /// The question has all its words.
    pub is_echo: bool,
    is_proper: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameForm {
    /// A formula, a code or a sequence: every sign counts, and its place.
    Exact,
    Phrase,
    /// Two years, the first and the last.
    Span,
    /// The last word of a person's name, with no other name before it.
    Surname,
    /// Its words may change places: `20 July`, `Austen, Jane`, `head of garlic`.
    Free,
    /// As `Free`, with anything said about its items between them.
    List,
}

/// A name in a reply.
#[derive(Clone, Copy)]
pub struct Sighting {
    /// The token after it.
    pub end: usize,
    /// How many words among its own are not its own.
    pub gaps: usize,
    /// It is a proper name without its last word, whose place no other name may take.
    pub is_cut: bool,
}

#[derive(Debug, Default)]
pub struct Names {
    pub all: Vec<Name>,
    /// The text of each token of each answer.
    spelled: Vec<Vec<String>>,
}

impl Names {
    /// The words of every right answer that is found, which no other text has.
    pub const RIGHT: &str = " ";

    pub fn is_right(value: &Value) -> bool {
        matches!(value, Value::Text(text) if text.words == [Self::RIGHT])
    }

    pub fn new<'a>(answers: impl Iterator<Item = &'a str>, question: &AskedWords) -> Self {
        let mut names = Self::default();
        for answer in answers {
            let answer = &verbatim(answer);
            with_tokens(answer, Commas::Group, |tokens| {
                names.spelled.push(tokens.iter().map(|token| token.text.into()).collect());
                names.add(tokens, answer, question);
            });
        }
        names.all.retain(|name| !name.words.is_empty());
        // Beside `Noyes Chapman`, `Chapman` is his surname and not anyone's.
        let surnames = names.all.iter().filter(|it| it.shape == NameForm::Surname);
        let surnames: Vec<_> = surnames.map(|it| it.words.clone()).collect();
        for name in names.all.iter_mut().filter(|it| surnames.contains(&it.words)) {
            name.shape = NameForm::Surname;
        }
        names
    }

    fn add(&mut self, tokens: &[Token], text: &str, question: &AskedWords) {
        let is_sign = |token: &Token| {
            token.class == Class::Command || token.is("= ^ * < > ≤ ≥ | _ √ [ ] \\{")
        };
        let is_word = |it: &Token| it.is_word() && it.text.len() > 1 && !it.is_formula();
        let is_wordless = !tokens.iter().any(is_word);
        let is_sequence =
            question.asks_order && tokens.len() > 2 && !tokens.iter().any(|it| it.is(MONTHS));
        let whole = Name::new(tokens, text, question);
        if tokens.iter().any(is_sign) || is_wordless || is_sequence || whole.words.is_empty() {
            let words = signs(tokens, text).into_iter().map(|word| (word.key, true)).collect();
            self.all.push(Name { words, shape: NameForm::Exact, ..whole });
            // A date or a number has other spellings.
            let is_date = groups::date(tokens, 0).is_some_and(|(_, end)| end == tokens.len());
            if is_date || matches!(tokens, [only] if only.is_numeral() && !groups::is_code(tokens))
            {
                self.all.push(Name::new(tokens, text, question));
            }
            // `1632–53` is also `from 1632 to 1653`.
            if let [from, dash, to] = tokens
                && groups::is_dash(dash)
                && from.text.len() == 4
                && matches!(to.text.len(), 2 | 4)
                && let Some(century) = from.text.get(..4 - to.text.len())
            {
                let words = vec![(from.text.into(), true), ([century, to.text].concat(), true)];
                self.all.push(Name { words, shape: NameForm::Span, ..whole });
            }
            return;
        }
        let is_person = question.asks_person && whole.is_proper && whole.shape != NameForm::List;
        if let [_, .., surname @ (word, true)] = &whole.words[..]
            && is_person
            && word.len() > 3
            && !question.mentions(word)
        {
            self.all.push(Name { words: vec![surname.clone()], shape: NameForm::Surname, ..whole });
        }
        self.all.push(whole);
        // What an answer adds in brackets or in a clause may be left out, and `or` offers a choice.
        let mut depth = 0;
        let outside = |token: &&Token| {
            depth += i32::from(token.text == "(") - i32::from(token.text == ")");
            depth == 0 && token.text != ")"
        };
        let is_remark = |it: &[Token]| it[0].text == "," && it[1].is("who which");
        let end = tokens.windows(2).position(is_remark).unwrap_or(tokens.len());
        let core: Vec<_> = tokens[..end].iter().filter(outside).copied().collect();
        let offers = core.iter().filter(|token| token.is_word()).count() <= 6
            && !core.iter().any(|token| token.text == "not" || token.is_numeral());
        let parts = core.split(|token| offers && token.text == "or");
        let shorter = parts.filter(|part| part.len() < tokens.len());
        self.all.extend(shorter.map(|part| Name::new(part, text, question)));
    }

    /// Whether the token is from a right answer, as its neighbour there shows.
    pub fn hold(&self, tokens: &[Token], at: usize) -> bool {
        let is_at = |pair: &[String], at: usize| {
            pair[0] == tokens.at(at).text && pair[1] == tokens.at(at.wrapping_add(1)).text
        };
        self.spelled.iter().any(|words| {
            matches!(&words[..], [only] if only == tokens[at].text)
                || words.windows(2).any(|pair| is_at(pair, at) || is_at(pair, at.wrapping_sub(1)))
        })
    }

    /// No sentence ends inside a right answer: `Oh! What a Lovely War`.
    pub fn join_stops(&self, tokens: &mut [Token]) {
        for at in 1..tokens.len() {
            let is_here =
                |run: &[String]| (0..3).all(|step| run[step] == tokens.at(at + step - 1).text);
            if tokens[at].is("! ?")
                && self.spelled.iter().any(|words| words.windows(3).any(is_here))
            {
                tokens[at].class = Class::Command;
            }
        }
    }

    pub fn are_proper(&self) -> bool {
        self.all.iter().any(|name| name.is_proper)
    }
}

impl Name {
    fn new(tokens: &[Token], text: &str, question: &AskedWords) -> Self {
        let found = words(tokens);
        let has = |marks: &str| tokens.iter().any(|token| token.is(marks));
        let numbers = found.iter().filter(|word| word.key.starts_with(char::is_numeric)).count();
        let is_date = numbers > 0 && found.iter().any(|word| among(&word.key, MONTHS));
        let is_proper = !is_date
            && found.last().is_some_and(|word| word.is_capital)
            && text.contains(char::is_lowercase);
        let is_person = is_proper && question.asks_person && !has(", and & of");
        let shape = match () {
            () if is_date => NameForm::Free,
            () if has("and &") || has(",") && found.len() > 1 => NameForm::List,
            () if numbers < 2 && (has("of in") || is_person) => NameForm::Free,
            () => NameForm::Phrase,
        };
        let is_given = |word: &Word| question.mentions(tokens[word.start].text);
        let first =
            found.iter().position(|word| word.is_capital && !among(&word.key, TITLES)).unwrap_or(0);
        let last = found.iter().rposition(|word| word.key != "jr").unwrap_or(0);
        // `Baltimore` is where `Baltimore, Maryland` is.
        let is_place = is_proper && question.has("where") && !has("and &") && found.len() <= 4;
        let region = tokens.iter().rposition(|it| is_place && it.text == ",");
        let is_spare = |at: usize, word: &Word| {
            let is_description = is_proper && at < first && at < last && !has("of and");
            let is_title = is_proper && among(&word.key, TITLES) && (at < first || at > last);
            let is_sort =
                at == last && among(&word.key, SORTS) && (at > 1 || found[0].key.len() > 6);
            let is_implied = at == last && numbers == 0
                || !word.is_capital
                    && found.len() > 2
                    && shape != NameForm::List
                    && !question.has("or");
            let is_asked = is_implied && is_given(word)
                || question.asked.contains(&stem(tokens[word.start].text));
            let is_region = region.is_some_and(|comma| word.start > comma);
            let tells_apart = word.key.starts_with(char::is_numeric) || among(&word.key, SIDES);
            !tells_apart
                && (is_description
                    || is_title
                    || is_sort
                    || is_asked
                    || is_region
                    || is_person && first < at && at < last)
        };
        let is_echo = found.iter().all(is_given);
        let has_core = !is_echo
            && found.iter().enumerate().any(|(at, word)| !is_spare(at, word) && word.key.len() > 1);
        let word =
            |(at, word): (usize, &Word)| (word.key.clone(), !has_core || !is_spare(at, word));
        Self { words: found.iter().enumerate().map(word).collect(), shape, is_echo, is_proper }
    }

    /// Where it stands, if it starts with the first of `words`.
    pub fn spans(&self, words: &[Word]) -> Option<Sighting> {
        let most = match self.shape {
            NameForm::Exact | NameForm::Span | NameForm::Surname => 0,
            // `B flat major` is not `B major`.
            NameForm::Phrase => usize::from(self.words.iter().all(|(word, _)| word.len() > 1)),
            NameForm::Free => 2,
            NameForm::List => 16,
        };
        let is_ordered = !matches!(self.shape, NameForm::Free | NameForm::List);
        let mut used = vec![false; self.words.len()];
        let (mut at, mut from, mut gaps, mut found) = (0, 0, 0, (0, 0));
        while let Some(word) = words.get(at).filter(|_| gaps <= most) {
            let same = (from..self.words.len()).filter(|&own| !used[own]).find_map(|own| {
                let (key, next) = (&*self.words[own].0, self.words.get(own + 1));
                let joins = |whole: &str, a: &str, b: &str| {
                    whole.strip_prefix(a) == Some(b)
                        && !whole.contains(char::is_numeric)
                        && self.shape != NameForm::Exact
                };
                let is_split =
                    words.get(at + 1).is_some_and(|next| joins(key, &word.key, &next.key));
                match next {
                    _ if self.is_same(key, word) => Some((own, 1, 1)),
                    Some((next, _)) if joins(&word.key, key, next) => Some((own, 2, 1)),
                    _ => is_split.then_some((own, 1, 2)),
                }
            });
            match same {
                Some((own, mine, theirs)) => {
                    used[own..own + mine].fill(true);
                    (at, from) = (at + theirs, if is_ordered { own + mine } else { 0 });
                    found = (at, gaps);
                }
                None if at == 0 => return None,
                None => (at, gaps) = (at + 1, gaps + 1),
            }
            if !used.contains(&false) {
                break;
            }
        }
        let is_whole =
            self.words.iter().zip(&used).all(|((_, is_needed), used)| *used || !is_needed);
        // `John Quincy Adams` is not `John Couch Adams`.
        let is_other = self.is_proper
            && found.1 > 0
            && used.len() > 2
            && used[1..used.len() - 1].contains(&false);
        let (end, gaps) = (words.get(found.0.checked_sub(1)?)?.end, found.1);
        let is_cut = self.is_proper && used.last() == Some(&false);
        (is_whole && !is_other).then_some(Sighting { end, gaps, is_cut })
    }

    fn is_same(&self, key: &str, word: &Word) -> bool {
        // Text copied from a page has its footnote marks against the year.
        let is_noted = self.shape == NameForm::Free
            && key.parse::<u16>().is_ok_and(|year| year > 999 && word.key.len() <= 6);
        // `Steph` for `Stephen` before the same surname, but not `Paul` for `Paula`.
        let (short, long) =
            if key.len() < word.key.len() { (key, &*word.key) } else { (&*word.key, key) };
        let is_first = self.is_proper
            && word.is_capital
            && self.words.iter().rfind(|(_, is_needed)| *is_needed).is_some_and(|it| it.0 != key);
        let is_short =
            short.len() > 3 && !long.ends_with(['a', 'e']) && self.shape != NameForm::List;
        let is_initial = self.words.len() > 2 && short.len() == 1;
        // In a long word, a letter dropped from the middle is a slip.
        let ends = |word: &str| (word.bytes().take(4).collect::<Vec<_>>(), word.bytes().last());
        let is_slip = || {
            short.len() > 8
                && long.len() == short.len() + 1
                && !key.contains(char::is_numeric)
                && ends(short) == ends(long)
                && strsim::levenshtein(short, long) == 1
        };
        key == word.key
            || self.shape != NameForm::Exact && is_slip()
            || is_first && (is_short || is_initial) && long.starts_with(short)
            || is_noted && word.key.starts_with(key)
    }
}
