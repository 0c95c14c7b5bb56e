//! Parses an expected value, and tells its kind where the case does not.

use std::sync::LazyLock;

use regex::Regex;

use super::find::choice::Options;
use super::question::{AskedWords, stem};
use super::{Form, Kind};
use crate::base::text::pattern;
use crate::reply::value::numeral::Commas;
use crate::reply::value::text::Text;
use crate::reply::value::token::{Peek, Token, style};
use crate::reply::value::unit::beyond_power;
use crate::reply::value::{Brackets, Number, Parser, Value, Work, groups, with_tokens};

/// The value that the tokens are, with nothing after it but the name of what it counts.
fn whole(tokens: &[Token], text: &str) -> Option<Value> {
    let work = Work::default();
    let is_latex = tokens.iter().any(|token| {
        token.text.starts_with('\\')
            || text[..token.start].ends_with("\\operatorname{")
            || token.is("^ √ π |")
            || token.text == "!" && text.contains('(')
    });
    let mut tokens = tokens.to_vec();
    tokens.iter_mut().filter(|_| is_latex).for_each(|token| token.style |= style::MATH);
    let mut parser = Parser::new(&tokens, text, &work, true);
    let value = parser.value().ok()?;
    let mut at = parser.at;
    let counts = value.number().is_some_and(|number| !number.exact.has_unknowns())
        && !tokens.at(0).is_word();
    while counts
        && tokens.at(at).is_word()
        && (!tokens[at].is_capital() || tokens[at].has(style::WORDS))
        && (!tokens[at].is_attached() || !tokens[at].text.is_ascii())
        && !tokens[at].is("am pm bc ad or and to")
    {
        at = beyond_power(&tokens, at + 1);
    }
    (at >= tokens.len() || counts && tokens[at].text == "≈").then_some(value)
}

/// An answer without the words that only lead to it or follow from it: `only x = 0`, `3/8 = 0.375`,
/// `Yes, it can`, `5 Robins` where robins are counted.
pub fn core<'a>(text: &'a str, question: &AskedWords) -> &'a str {
    static FRAMES: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r"^\$?(?:\\text ?\{ ?only ?\}|only |\\approx|≈)([^a-zA-Z]*[a-z]?\W*\d.*)$|^(.*[/{].*)= ?-?\d+\.\d+\$?$",
            r"|^(?:\\text ?\{)?(Yes|No), (?:it|they|there|this|because)\b\D*$|^([\d,.]+) ([A-Z][a-z]+)$"
        ))
    });
    let is_counted =
        |noun: regex::Match| question.asked.contains(&stem(&noun.as_str().to_lowercase()));
    let found = FRAMES.captures(text).filter(|found| found.get(5).is_none_or(is_counted));
    found.and_then(|found| found.iter().skip(1).flatten().next()).map_or(text, |core| core.as_str())
}

pub fn mathematics(text: &str) -> Option<Value> {
    with_tokens(text, Commas::OutsideBrackets, |tokens| whole(tokens, text))
}

/// A number, also as the right side of `x = 5`.
fn number(text: &str) -> Option<Number> {
    let number = match mathematics(text)? {
        Value::Number(number) => number,
        Value::Equation(sides) if sides[0].is_variable() => sides[1].clone(),
        _ => return None,
    };
    number.exact.float().or(number.exact.rational().map(|_| 0.0)).map(|_| number)
}

fn boolean(text: &str) -> Option<bool> {
    with_tokens(text, Commas::Group, |tokens| match tokens {
        [only] if only.is("yes true") => Some(true),
        [only] if only.is("no false") => Some(false),
        _ => None,
    })
}

/// The items between the commas, and whether they are words.
pub fn items(text: &str) -> Option<(Vec<Value>, bool)> {
    with_tokens(text, Commas::Separate, |tokens| {
        let inner = match tokens {
            [first, inner @ .., last]
                if first.is("[ ( { \\{")
                    && last.is("] ) } \\}")
                    && pieces(tokens).len() == 1
                    && !inner.iter().any(|token| token.text == "∪") =>
            {
                inner
            }
            [only] if only.text == "∅" => &[],
            all => all,
        };
        let mut pieces = pieces(inner);
        if pieces.len() == 1 && inner.iter().all(Token::is_numeral) {
            pieces = inner.chunks(1).collect();
        }
        let is_letter =
            |piece: &&[Token]| piece.len() == 1 && piece[0].is_word() && piece[0].text.len() == 1;
        let values: Option<Vec<_>> =
            pieces.iter().map(|piece| whole(piece, text).filter(|_| !text.contains(':'))).collect();
        match values.filter(|_| pieces.is_empty() || !pieces.iter().all(is_letter)) {
            Some(values) => {
                let mut items = Vec::new();
                values.into_iter().for_each(|value| value.add_to(&mut items));
                Some((items, false))
            }
            None => Some((
                pieces.iter().map(|piece| Value::Text(Text::new(piece, text))).collect(),
                true,
            )),
        }
    })
}

/// The tokens between the commas that no bracket encloses, and between numbers an `and` or `or`.
fn pieces<'a>(tokens: &'a [Token<'a>]) -> Vec<&'a [Token<'a>]> {
    let (mut depth, has_digits) = (0, tokens.iter().any(Token::is_numeral));
    let is_comma = |token: &Token| {
        depth += i32::from(token.is("[ ( { \\{")) - i32::from(token.is("] ) } \\}"));
        depth == 0 && (token.is(", ;") || has_digits && token.is("and or"))
    };
    tokens.split(is_comma).filter(|piece| !piece.is_empty()).collect()
}

/// Whether the text is a date, a score, a version or a code, perhaps with words after it.
fn is_code(text: &str, question: &AskedWords) -> bool {
    // Contests print every answer with three digits, and mean 25 by `025`.
    let is_contest = text.trim().len() == 3
        && text.trim().bytes().all(|byte| byte.is_ascii_digit())
        && question.has("find compute many remainder sum")
        && !question.has("code pin binary bit bits string zeros padded");
    !is_contest
        && with_tokens(text, Commas::Group, |tokens| {
            let (run, rest) = tokens.split_at(groups::end(tokens, 0));
            let is_noun = |token: &Token| token.is_word() && token.text.len() > 1;
            let has_radix = ["0x", "0b", "0o"].iter().any(|radix| text.trim().starts_with(radix))
                && text.trim().chars().all(char::is_alphanumeric);
            has_radix || groups::is_code(run) && (run.len() > 4 || rest.iter().all(is_noun))
        })
}

pub fn infer(text: &str, question: &AskedWords, options: &Options) -> Kind {
    let is_capital =
        matches!(text.trim_matches(|c| "(){}[]$. \\tex".contains(c)).as_bytes(), [b'A'..=b'K']);
    if options.named(text).is_some() && (options.are_listed() || is_capital) {
        return Kind::Choice;
    }
    if boolean(text).is_some() {
        return Kind::Boolean;
    }
    if is_code(text, question) {
        return Kind::Text;
    }
    // `5:8` is a time or a score, unless a ratio is asked for.
    if text.contains(':') && !text.contains('{') && mathematics(text).is_some() {
        return if question.has("ratio ratios odds") { Kind::Expression } else { Kind::Text };
    }
    if let Some(number) =
        number(text).filter(|_| !text.starts_with('{') || !question.has("set sets"))
    {
        // In prose, the constant `e` is a letter.
        let other = if number.to_string().contains('e') { Kind::Expression } else { Kind::Number };
        return if number.exact.is_whole() && !text.contains('.') { Kind::Integer } else { other };
    }
    let asks = |words: &str| question.has(words);
    // `Find a, b and c` gives the order of its answers, unless each answer is a tuple.
    let is_each = question.names_each && !text.trim_start_matches('$').starts_with('(');
    let asks_all = asks("all solutions roots zeros values points pairs triples possible")
        || asks("solve") && !asks("system equations y");
    let is_every = question.words.windows(2).any(|pair| pair == ["all", "possible"]) && !is_each;
    let is_unordered = text.contains("or ")
        || is_every && !asks("sort sorted ascending descending")
        || (asks_all || text.contains("and ")) && !question.asks_order && !is_each;
    let has_signs = text.contains(|c: char| !c.is_alphabetic() && !" .,-'$".contains(c));
    let is_formula =
        text.starts_with(char::is_uppercase) && text.chars().all(char::is_alphanumeric);
    let is_enclosed = text.trim().starts_with(['[', '{']);
    // Names and phrases with commas between them are verified as text.
    let is_bare = text.split(',').all(|item| item.trim().chars().all(char::is_lowercase));
    match (mathematics(text), items(text)) {
        (Some(Value::Many(Brackets::Set | Brackets::Both, _)), _) => Kind::Set,
        (Some(Value::Many(Brackets::Matrix, rows)), _)
            if matches!(rows[..], [Value::Equation(_), ..]) =>
        {
            Kind::List
        }
        (Some(Value::Number(_)), _)
            if text.starts_with('{') && text.ends_with('}') && question.has("set sets") =>
        {
            Kind::Set
        }
        (Some(Value::Many(Brackets::SQUARE, items)), _)
            if is_enclosed
                && (items.len() != 2 || !asks("interval range domain inequality values")) =>
        {
            Kind::List
        }
        (Some(_), _) if has_signs && !is_formula => Kind::Expression,
        (_, Some((items, words)))
            if is_enclosed && !items.is_empty()
                || items.len() > 1 && !words
                || items.len() > 2 && is_bare =>
        {
            if text.trim().starts_with('{') || is_unordered && !is_enclosed {
                Kind::Set
            } else {
                Kind::List
            }
        }
        _ => Kind::Text,
    }
}

/// `None` if the text is not a value of that form.
pub fn parse(text: &str, form: &Form) -> Option<Value> {
    match form {
        Form::Integer => number(text).filter(|it| it.exact.is_whole()).map(Value::Number),
        Form::Number => number(text).map(Value::Number),
        Form::Expression => mathematics(text),
        Form::Boolean(_) => boolean(text)
            .or(["0", "1"].iter().position(|digit| *digit == text.trim()).map(|digit| digit == 1))
            .map(Value::Boolean),
        Form::Choice(options) => options.named(text),
        Form::Text(_) => Some(with_tokens(text, Commas::Group, |tokens| Text::new(tokens, text)))
            .filter(|text| !text.written.is_empty())
            .map(Value::Text),
        Form::Items(form) => {
            let brackets = if form.ordered { Brackets::Bare } else { Brackets::Set };
            items(text).map(|(mut items, _)| match &mut items[..] {
                [Value::Many(Brackets::Set | Brackets::Matrix, inner)] => {
                    Value::Many(brackets, std::mem::take(inner))
                }
                _ => Value::Many(brackets, items),
            })
        }
    }
}
