//! The right answers to a question in free text, and the ways in which a reply may write them.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::reply::claim::expected::with_tokens;
use crate::reply::claim::question::{Question, stem};
use crate::reply::value::numeral::{self, Commas};
use crate::reply::value::token::{Class, Peek, Token, among, style};
use crate::reply::value::unit::Unit;
use crate::reply::value::{Value, groups};

const SKIPPED: &str =
    "the a an of and in on at to by for with from inside during around about is are it";
const TITLES: &str = "sir dr mr mrs professor president king queen lord lady mt jr";
pub const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const ORDINALS: &str =
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth";

/// A word that counts, in the one form that all its spellings have.
#[derive(Debug)]
pub struct Word {
    key: String,
    /// Its tokens.
    pub start: usize,
    pub end: usize,
    pub is_capital: bool,
}

/// One way to write a right answer.
#[derive(Debug)]
pub struct Name {
    /// Each word, and whether it is needed.
    words: Vec<(String, bool)>,
    pub shape: Shape,
    /// The question has all its words.
    pub is_echo: bool,
    is_proper: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A formula, a code or a sequence: every sign counts, and its place.
    Exact,
    Phrase,
    /// The last word of a person's name, with no other name before it.
    Surname,
    /// The same, and listed as right.
    Alone,
    /// Its words may change places: `20 July`, `Austen, Jane`, `head of garlic`.
    Free,
    /// As `Free`, with anything said about its items between them.
    List,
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

    pub fn new<'a>(answers: impl Iterator<Item = &'a str>, question: &Question) -> Self {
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
        let surnames: Vec<_> = names
            .all
            .iter()
            .filter(|name| name.shape == Shape::Surname)
            .map(|name| name.words.clone())
            .collect();
        for name in names.all.iter_mut().filter(|name| surnames.contains(&name.words)) {
            name.shape = if name.shape == Shape::Surname { Shape::Surname } else { Shape::Alone };
        }
        names
    }

    fn add(&mut self, tokens: &[Token], text: &str, question: &Question) {
        let is_sign = |token: &Token| {
            token.class == Class::Command || among(token.text, "= ^ * < > ≤ ≥ | _ √ [ ] \\{")
        };
        let is_wordless = !tokens
            .iter()
            .any(|token| token.is_word() && token.text.len() > 1 && !token.is_formula());
        let is_sequence = question.asks_order && tokens.len() > 2;
        let whole = Name::new(tokens, text, question);
        if tokens.iter().any(is_sign) || is_wordless || is_sequence || whole.words.is_empty() {
            let words = signs(tokens, text).into_iter().map(|word| (word.key, true)).collect();
            self.all.push(Name { words, shape: Shape::Exact, ..whole });
            // A date or a number has other spellings.
            let is_date = groups::date(tokens, 0).is_some_and(|(_, end)| end == tokens.len());
            if is_date || matches!(tokens, [only] if only.is_numeral() && !groups::is_code(tokens))
            {
                self.all.push(Name::new(tokens, text, question));
            }
            return;
        }
        let is_person = question.asks_person
            && whole.is_proper
            && whole.shape != Shape::List
            && whole.words.len() > 1;
        let surname = whole
            .words
            .last()
            .filter(|(word, is_needed)| is_person && *is_needed && word.len() > 3)
            .cloned();
        self.all.extend(surname.map(|word| Name {
            words: vec![word],
            shape: Shape::Surname,
            ..whole
        }));
        self.all.push(whole);
        // What an answer adds in brackets or in a clause may be left out, and `or` offers a choice.
        let is_remark =
            |at: &usize| tokens[*at].text == "," && among(tokens.at(at + 1).text, "who which");
        let mut depth = 0;
        let outside = |token: &&Token| {
            depth += i32::from(token.text == "(") - i32::from(token.text == ")");
            depth == 0 && token.text != ")"
        };
        let end = (0..tokens.len()).find(is_remark).unwrap_or(tokens.len());
        let core: Vec<_> = tokens[..end].iter().filter(outside).copied().collect();
        let offers = core.iter().filter(|token| token.is_word()).count() <= 6
            && !core.iter().any(|token| token.text == "not" || token.is_numeral());
        for part in core
            .split(|token| offers && token.text == "or")
            .filter(|part| part.len() < tokens.len())
        {
            self.all.push(Name::new(part, text, question));
        }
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

    pub fn are_proper(&self) -> bool {
        self.all.iter().any(|name| name.is_proper)
    }
}

impl Name {
    fn new(tokens: &[Token], text: &str, question: &Question) -> Self {
        let found = words(tokens);
        let has = |marks: &str| tokens.iter().any(|token| among(token.text, marks));
        let numbers = found.iter().filter(|word| word.key.starts_with(char::is_numeric)).count();
        let is_date = numbers > 0 && found.iter().any(|word| MONTHS.contains(&&*word.key));
        let is_proper = !is_date
            && found.last().is_some_and(|word| word.is_capital)
            && text.contains(char::is_lowercase);
        let is_person = is_proper && question.asks_person && !has(", and & of");
        let shape = match () {
            () if is_date => Shape::Free,
            () if has("and &") || has(",") && found.len() > 1 => Shape::List,
            () if numbers < 2 && (has("of in") || is_person) => Shape::Free,
            () => Shape::Phrase,
        };
        let is_given = |word: &Word| question.mentions(tokens[word.start].text);
        let first =
            found.iter().position(|word| word.is_capital && !among(&word.key, TITLES)).unwrap_or(0);
        let last = found.iter().rposition(|word| word.key != "jr").unwrap_or(0);
        let is_spare = |at: usize, word: &Word| {
            among(&word.key, TITLES) && is_proper && (at < first || at > last)
                || (is_proper && at < first && at < last && !has("of and")
                    || is_person && first < at && at < last)
                || (at == last && is_given(word) && numbers == 0
                    || question.asked.contains(&stem(tokens[word.start].text)))
        };
        let is_echo = found.iter().all(is_given);
        let has_core = !is_echo
            && found.iter().enumerate().any(|(at, word)| !is_spare(at, word) && word.key.len() > 1);
        let words = found
            .iter()
            .enumerate()
            .map(|(at, word)| (word.key.clone(), !has_core || !is_spare(at, word)));
        Self { words: words.collect(), shape, is_echo, is_proper }
    }

    /// How many of `words` it takes up from their start, and how many of those are not its own.
    pub fn spans(&self, words: &[Word]) -> Option<(usize, usize)> {
        let most = match self.shape {
            Shape::Exact | Shape::Surname | Shape::Alone => 0,
            Shape::Phrase => 1,
            Shape::Free => 2,
            Shape::List => 16,
        };
        let is_ordered = !matches!(self.shape, Shape::Free | Shape::List);
        let mut used = vec![false; self.words.len()];
        let (mut at, mut from, mut gaps, mut found) = (0, 0, 0, (0, 0));
        while let Some(word) = words.get(at).filter(|_| gaps <= most) {
            let same = (from..self.words.len()).filter(|&own| !used[own]).find_map(|own| {
                let (key, next) = (&*self.words[own].0, self.words.get(own + 1));
                let joins = |whole: &str, a: &str, b: &str| {
                    whole.strip_prefix(a) == Some(b)
                        && !whole.contains(char::is_numeric)
                        && self.shape != Shape::Exact
                };
                match () {
                    () if self.is_same(key, word) => Some((own, 1, 1)),
                    () if next.is_some_and(|next| joins(&word.key, key, &next.0)) => {
                        Some((own, 2, 1))
                    }
                    () => words
                        .get(at + 1)
                        .filter(|next| joins(key, &word.key, &next.key))
                        .map(|_| (own, 1, 2)),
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
            if used.iter().all(|&used| used) {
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
        (is_whole && !is_other).then_some(found)
    }

    fn is_same(&self, key: &str, word: &Word) -> bool {
        let is_initial = self.is_proper
            && self.words.len() > 2
            && word.is_capital
            && word.key.len() == 1
            && self.words.last().is_some_and(|last| last.0 != key);
        // Text copied from a page has its footnote marks against the year.
        let is_noted = self.shape == Shape::Free
            && key.len() == 4
            && word.key.len() <= 6
            && key.parse::<u16>().is_ok();
        key == word.key
            || is_initial && key.starts_with(&word.key)
            || is_noted && word.key.starts_with(key)
    }
}

/// Text of nothing but signs has no markup: its `>` opens no quotation.
pub fn verbatim(text: &str) -> Cow<'_, str> {
    if text.contains(char::is_alphanumeric) {
        text.into()
    } else {
        format!("\u{200b}{text}").into()
    }
}

/// Every token that a formula or a code would differ by.
pub fn signs(tokens: &[Token], text: &str) -> Vec<Word> {
    // `x^{2}` is `x^2`.
    let is_wrapped = |at: usize| {
        tokens.before(at, 1).text == "{"
            && tokens.at(at + 1).text == "}"
            && tokens.at(at).class != Class::Symbol
    };
    let counts = |&(at, token): &(usize, &Token)| match token.text {
        "{" => !is_wrapped(at + 1),
        "}" => !is_wrapped(at.wrapping_sub(1)),
        "," | "." | ";" => {
            token.is_attached() && tokens.at(at + 1).is_attached() && token.text == "."
        }
        "\n" | "$" => false,
        _ => true,
    };
    let word = |(at, token): (usize, &Token)| {
        let written = &text[token.start..token.end];
        let key = if groups::is_dash(token) {
            "-"
        } else if among(written, "// ==") {
            written
        } else {
            token.text
        };
        Word {
            key: key.to_lowercase(),
            start: at,
            end: at + 1,
            is_capital: token.has(style::CAPITAL),
        }
    };
    tokens.iter().enumerate().filter(counts).map(word).collect()
}

/// The words that count, without their case, accents and endings, and with numbers in digits.
pub fn words(tokens: &[Token]) -> Vec<Word> {
    let mut words = Vec::new();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let (before, after) = (tokens.before(at, 1), tokens.at(at + 1));
        let mut push = |key: String, length: usize, is_capital: bool| {
            words.push(Word { key, start: at, end: at + length, is_capital });
            length
        };
        let number = token.is_word().then(|| numeral::in_words(tokens, at)).flatten();
        let is_capital = token.has(style::CAPITAL);
        // `Vitamin A`, `A minor` and `A+` have no article.
        let is_letter = token.text == "a"
            && is_capital
            && (before.is_word()
                || !after.is_word()
                || among(after.text, "major minor flat sharp"));
        let is_suffix = before.is_word()
            && token.is_attached()
            && !(after.is_attached() && after.class != Class::Symbol)
            || before.text == "+";
        at += if let Some((date, end)) = groups::date(tokens, at) {
            let month = MONTHS[usize::from(date.month().unsigned_abs()) - 1];
            [date.year().to_string(), month.into(), date.day().to_string()]
                .map(|key| push(key, end - at, false))[0]
        } else if let Some((value, end)) = number {
            push(value.to_string(), end - at, false)
        } else if token.is_numeral() {
            let is_ordinal = among(after.text, "st nd rd th") && after.is_attached();
            let is_day = token.text.len() == 2
                && MONTHS.iter().any(|month| [before.text, after.text].contains(month));
            push(
                token.text.trim_start_matches(if is_day { "0" } else { " " }).replace(',', ""),
                1 + usize::from(is_ordinal),
                false,
            )
        } else if among(token.text, "+ # -") && is_suffix
            || token.text == "%"
            || token.text == "-"
                && !token.is_attached()
                && after.is_numeral()
                && after.is_attached()
        {
            push(token.text.into(), 1, false)
        } else {
            if token.is_word() && (is_letter || !among(token.text, SKIPPED)) {
                push(key(token.text), 1, is_capital);
            }
            1
        };
    }
    words
}

fn key(word: &str) -> String {
    if let Some(at) = ORDINALS.split(' ').position(|ordinal| ordinal == word) {
        return (at + 1).to_string();
    }
    let month = MONTHS.iter().find(|month| {
        word.len() >= 3
            && month.starts_with(word)
            && (word.len() == 3 || word == "sept" || word == **month)
    });
    let word = match (word, Unit::named(word), month) {
        (_, _, Some(month)) => return (*month).into(),
        (_, Some(Unit::Named(unit)), _) => return unit.into(),
        ("saint", ..) => "st",
        ("mount", ..) => "mt",
        ("none", ..) => "0",
        _ => word,
    };
    let plain: String =
        word.nfkd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase).collect();
    let endings = [
        ("ies", "y"),
        ("sses", "ss"),
        ("ches", "ch"),
        ("shes", "sh"),
        ("xes", "x"),
        ("oes", "o"),
        ("ss", "ss"),
        ("s", ""),
        ("ing", ""),
        ("ed", ""),
    ];
    let cut = endings.iter().find_map(|(ending, with)| {
        let least = if ending.ends_with('s') { 2 } else { 3 };
        plain
            .strip_suffix(ending)
            .filter(|rest| rest.len() > least)
            .map(|rest| format!("{rest}{with}"))
    });
    cut.unwrap_or(plain)
}
