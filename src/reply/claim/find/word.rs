//! Cuts text into the words that count when it is compared, each in one spelling.

use std::borrow::Cow;

use crate::reply::value::text::folded;
use crate::reply::value::token::{Class, Peek, Token, among};
use crate::reply::value::unit::Unit;
use crate::reply::value::{groups, numeral};

const SKIPPED: &str =
    "the a an of and in on at to by for with from inside during around about is are it";
pub const MONTHS: &str =
    "january february march april may june july august september october november december";
/// Each word, and the one that it is compared as.
const SYNONYMS: &str = "first>1 second>2 third>3 fourth>4 fifth>5 sixth>6 seventh>7 eighth>8 ninth>9 \
    tenth>10 eleventh>11 twelfth>12 thirteenth>13 fourteenth>14 fifteenth>15 sixteenth>16 \
    seventeenth>17 eighteenth>18 nineteenth>19 twentieth>20 none>0 ii>2 iii>3 iv>4 vi>6 vii>7 viii>8 \
    saint>st mount>mt limited>ltd junior>jr sept>sep bce>bc ce>ad mice>mouse geese>goose \
    children>child teeth>tooth";
/// Each ending, and what takes its place.
const ENDINGS: &str = "ies>y lves>lf sses>ss ches>ch shes>sh xes>x oes>o ss>ss s> ing> ed>";

/// A space stands for the end of the word.
const SPELLINGS: [(&str, &str); 8] = [
    ("our ", "or "),
    ("tre ", "ter "),
    ("ise ", "iz "),
    ("ize ", "iz "),
    ("isation", "ization"),
    ("aem", "em"),
    ("oes", "es"),
    ("sulph", "sulf"),
];

/// A word that counts, in the one form that all its spellings have.
#[derive(Debug)]
pub struct Word {
    pub key: String,
    /// Its tokens.
    pub start: usize,
    pub end: usize,
    pub is_capital: bool,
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
    let is_wrapped = |at: usize| tokens.before(at, 1).text == "{" && tokens.at(at + 1).text == "}";
    let counts = |&(at, token): &(usize, &Token)| match token.text {
        "{" => !is_wrapped(at + 1),
        "}" => !is_wrapped(at.wrapping_sub(1)),
        "." => token.is_attached() && tokens.at(at + 1).is_attached(),
        "," | ";" | "\n" | "$" => false,
        _ => true,
    };
    let word = |(at, token): (usize, &Token)| {
        let written = &text[token.start..token.end];
        let key = if among(written, "// ==") { written } else { token.text };
        let key = if groups::is_dash(token) { "-".into() } else { key.to_lowercase() };
        Word { key, start: at, end: at + 1, is_capital: false }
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
        let is_capital = token.is_capital();
        // `Vitamin A`, `A minor` and `A+` have no article.
        let is_letter = token.text == "a"
            && is_capital
            && (before.is_word() || !after.is_word() || after.is("major minor flat sharp"));
        let is_suffix = before.is_word()
            && token.is_attached()
            && !(after.is_attached() && after.class != Class::Symbol)
            || before.text == "+";
        at += if let Some((date, end)) = groups::date(tokens, at) {
            let month = MONTHS.split(' ').nth(date.month() as usize - 1).unwrap_or_default();
            [date.year().to_string(), month.into(), date.day().to_string()]
                .map(|key| push(key, end - at, false))[0]
        } else if let Some((value, end)) = number {
            push(value.to_string(), end - at, false)
        } else if token.is_numeral() {
            let is_ordinal = after.is("st nd rd th") && after.is_attached();
            let is_day = token.text.len() == 2 && [before, after].iter().any(|it| it.is(MONTHS));
            let digits = token.text.strip_prefix('0').filter(|_| is_day).unwrap_or(token.text);
            push(digits.replace(',', ""), 1 + usize::from(is_ordinal), false)
        } else if token.is("+ # -") && is_suffix
            || token.text == "-"
                && !token.is_attached()
                && after.is_numeral()
                && after.is_attached()
        {
            push(token.text.into(), 1, false)
        } else {
            if token.is_word() && (is_letter || !token.is(SKIPPED)) {
                push(key(token.text), 1, is_capital);
            }
            1
        };
    }
    words
}

fn key(word: &str) -> String {
    let word = SYNONYMS
        .split(' ')
        .find_map(|pair| pair.strip_prefix(word)?.strip_prefix('>'))
        .unwrap_or(word);
    if let Some(month) = MONTHS.split(' ').find(|month| *month == word || month[..3] == *word) {
        return month.into();
    } else if let Some(Unit::Named(unit)) = Unit::named(word) {
        return unit.into();
    }
    let plain = folded(word);
    let cut = ENDINGS.split(' ').find_map(|rule| {
        let (ending, with) = rule.split_once('>')?;
        let least = if ending.ends_with('s') { 2 } else { 3 };
        Some(plain.strip_suffix(ending).filter(|rest| rest.len() > least)?.to_owned() + with)
    });
    let word = cut.unwrap_or(plain);
    let spell = |word: String, (british, american): &(&str, &str)| word.replace(british, american);
    if word.len() > 5 { SPELLINGS.iter().fold(word + " ", spell).trim_end().into() } else { word }
}
