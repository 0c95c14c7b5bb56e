//! How the tokens of a field are written.

use std::collections::BTreeSet;

use crate::base::Rng;

#[derive(Debug)]
pub enum Spelling {
    /// Counted in its last decimal place. `is_padded` if it always shows them all.
    Number {
        decimals: usize,
        is_padded: bool,
    },
    /// One of a few words.
    Among(Vec<String>),
    /// The letters that each place may have, as in a date.
    Pattern(Vec<Vec<char>>),
    Word {
        first: Vec<char>,
        inner: Vec<char>,
        last: Vec<char>,
    },
}

impl Spelling {
    pub const INTEGER: Self = Self::Number { decimals: 0, is_padded: true };

    /// `is_counted` if an earlier number gives the length of each token.
    pub fn of(tokens: &[&str], is_counted: bool) -> Self {
        let longest = tokens.iter().map(|token| token.chars().count()).max().unwrap_or(0);
        let places = |token: &&str| token.split_once('.').map_or(0, |(_, places)| places.len());
        let decimals = tokens.iter().map(places).max().unwrap_or(0);
        let is_padded = tokens.iter().all(|token| places(token) == decimals);
        let number = Self::Number { decimals, is_padded };
        let is_bits = |token: &&str| token.bytes().all(|digit| b"01".contains(&digit));
        // Powers of ten are numbers.
        let are_bits = tokens.iter().all(is_bits)
            && tokens.iter().any(|it| it.len() > 2 && it[1..].contains('1'));
        let numbers = tokens.iter().filter(|token| number.measure(token).is_some()).count();
        if numbers == tokens.len() && !are_bits && !(is_counted && longest > 1) {
            return number;
        }
        let distinct: BTreeSet<&str> = tokens.iter().copied().collect();
        let is_name = |token: &&str| token.chars().all(char::is_alphabetic);
        let are_keywords = distinct.len() <= 8
            && 3 * distinct.len() <= 2 * tokens.len()
            && tokens.iter().all(is_name)
            && letters(tokens.iter().flat_map(|token| token.chars())).len() > 3;
        let is_digits = |token: &&str| token.bytes().all(|digit| digit.is_ascii_digit());
        let is_mixed = numbers > 0 && !tokens.iter().all(is_digits) && 2 * numbers >= tokens.len();
        if !is_counted && longest > 1 && (are_keywords || is_mixed) {
            return Self::Among(distinct.into_iter().map(String::from).collect());
        }
        let all = letters(tokens.iter().flat_map(|token| token.chars()));
        let at = |place: usize| tokens.iter().filter_map(move |token| token.chars().nth(place));
        let is_even = tokens.iter().all(|token| token.chars().count() == longest);
        let is_of_one_class = |place: usize| letters(at(place).map(class)).len() == 1;
        if is_even
            && !is_counted
            && longest <= 32
            && tokens.len() > 1
            && (0..longest).all(is_of_one_class)
            && letters(all.iter().copied().map(class)).len() > 1
        {
            return Self::Pattern((0..longest).map(|place| letters(at(place))).collect());
        }
        let like = |seen: Vec<char>| -> Vec<char> {
            let is_like = |c: &char| seen.iter().any(|it| class(*it) == class(*c));
            all.iter().copied().filter(is_like).collect()
        };
        let mut first = like(at(0).collect());
        if !are_bits && all.iter().all(char::is_ascii_digit) && at(0).all(|c| c != '0') {
            first.retain(|c| *c != '0');
        }
        let last = like(tokens.iter().filter_map(|token| token.chars().last()).collect());
        let inner = like(tokens.iter().flat_map(|token| token.chars().skip(1)).collect());
        Self::Word { inner: if inner.is_empty() { first.clone() } else { inner }, first, last }
    }

    /// The value of a number or the length of a word; `None` if it is not spelled like this.
    pub fn measure(&self, token: &str) -> Option<i128> {
        let length = token.chars().count();
        let is_spelled = match self {
            Self::Number { decimals, .. } => {
                let (whole, places) = token.split_once('.').unwrap_or((token, ""));
                let is_plain = whole.parse::<i64>().is_ok_and(|it| it.to_string() == whole);
                let digits = format!("{whole}{places:0<decimals$}");
                let fits = (is_plain || whole == "-0") && places.len() <= *decimals;
                return digits.parse::<i64>().ok().filter(|_| fits).map(i128::from);
            }
            Self::Among(words) => words.iter().any(|word| word == token),
            Self::Pattern(places) if places.len() != length => false,
            _ => token.chars().enumerate().all(|(at, c)| self.alphabet(at, length).contains(&c)),
        };
        is_spelled.then_some(length as i128)
    }

    pub fn alphabet(&self, at: usize, length: usize) -> &[char] {
        match self {
            Self::Pattern(places) => places.get(at).map_or(&[], Vec::as_slice),
            Self::Word { first, .. } if at == 0 => first,
            Self::Word { last, .. } if at + 1 == length => last,
            Self::Word { inner, .. } => inner,
            _ => &[],
        }
    }

    /// A token that measures `number`. `variety` is how many letters it should mostly use.
    pub fn write(&self, number: i128, variety: usize, rng: &mut Rng) -> String {
        match self {
            Self::Number { decimals: 0, .. } => number.to_string(),
            Self::Number { decimals, is_padded } => {
                let digits = format!("{:0>1$}", number.abs(), decimals + 1);
                let (whole, places) = digits.split_at(digits.len() - decimals);
                let places = if *is_padded { places } else { places.trim_end_matches('0') };
                let sign = if number < 0 { "-" } else { "" };
                format!("{sign}{whole}.{places}").trim_end_matches('.').into()
            }
            Self::Among(words) => words[rng.below(words.len())].clone(),
            _ => {
                let length = number as usize;
                let mut word: Vec<char> = Vec::new();
                // Runs, periods and palindromes are where strings go wrong.
                let (habit, period) = (rng.below(8), 1 + rng.below(3));
                for at in 0..length {
                    let alphabet = self.alphabet(at, length);
                    let echo = match habit {
                        0 => at.checked_sub(period),
                        1 => Some(length - 1 - at),
                        2 | 3 => at.checked_sub(1).filter(|_| rng.below(3) > 0),
                        _ => None,
                    };
                    let echo =
                        echo.and_then(|from| word.get(from)).filter(|c| alphabet.contains(c));
                    let among = if rng.below(16) == 0 { alphabet.len() } else { variety };
                    let fresh = alphabet.get(rng.below(among.min(alphabet.len())));
                    word.extend(echo.or(fresh).copied());
                }
                word.into_iter().collect()
            }
        }
    }
}

/// Signs such as `#` and `.` are one class.
fn class(letter: char) -> char {
    match letter {
        'a'..='z' => 'a',
        'A'..='Z' => 'A',
        '0'..='9' => '0',
        _ => '#',
    }
}

/// The letters that were seen, and those between them where so many were seen that all must be meant.
fn letters(seen: impl Iterator<Item = char>) -> Vec<char> {
    let mut all: BTreeSet<char> = seen.collect();
    for (whole, enough) in [('a'..='z', 10), ('A'..='Z', 10), ('0'..='9', 5)] {
        let some: Vec<char> = all.range(whole).copied().collect();
        if some.len() >= enough {
            all.extend(some[0]..=some[some.len() - 1]);
        }
    }
    all.into_iter().collect()
}
