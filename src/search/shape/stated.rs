//! What a statement adds to the examples. Its variables are not matched with fields, so it can only
//! say which bounds occur at all, and which rules it never speaks of.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::pattern;

/// A kind of rule that a few examples often keep by chance.
#[derive(Clone, Copy)]
pub enum Topic {
    Distinct,
    Sorted,
    Neighbours,
    Divisible,
    Prime,
    /// One value is less than another, and not just at most that.
    Strict,
    /// One value bounds another.
    Relation,
    Total,
    Graph,
    /// Something occurs at least once.
    Presence,
}

const SIGNS: [&str; 10] = [
    r"distinct|differ|unique|permutation|≠|\\ne|\\not|simple|self-?loop|tree|no two|duplicat|exactly once|at most once|the same|strictly|(dots|\.\.\.|…) ?[<>]|[<>] ?\w_\(?i ?\+ ?1",
    r"sorted|creasing|scending|in (the )?order|chronolog|(dots|\.\.\.|…) ?[≤<≥>]|[≤<≥>] ?\w_\(?i ?\+ ?1",
    r"(≠|\\neq?) ?\w_\(?i ?[+-] ?1|(adjacent|consecutive|neighbou?ring)[^.]*(differ|distinct|same|equal)",
    r"\b(even|odd)\b|multiple of|divisible",
    r"prime",
    r"<|>|less than|greater than|smaller than|larger than",
    r"[a-z|)] ?[≤<≥>] ?([a-z|(\\]|\d+ ?[a-z\\^])|exceed|at most [a-z]\b|(between|from) \S+ (and|to) [a-z]\b|(less|greater|more|smaller|larger) than (or equal to )?[a-z]\b",
    r"sum|total|add up",
    r"tree|connect|graph|reach|cycle|road|edge",
    r"at least (one|once)|contains all",
];

#[derive(Default)]
pub struct Stated {
    /// Each chain such as `1 ≤ n ≤ 100`. An end that is no constant is `None`.
    chains: Vec<(Option<i128>, Option<i128>)>,
    /// For each topic, whether it comes up. Empty where there is no statement to go by.
    topics: Vec<bool>,
}

impl Stated {
    pub fn read(statement: &str) -> Self {
        static ALL: LazyLock<[Regex; 10]> = LazyLock::new(|| SIGNS.map(pattern));
        let text = plain(statement);
        let chains = chains(&text);
        // One that bounds nothing is too informal for its silence to mean anything.
        let topics = ALL.iter().filter(|_| !chains.is_empty()).map(|sign| sign.is_match(&text));
        Self { topics: topics.collect(), chains }
    }

    /// Where a validator has the last word.
    pub fn anything() -> Self {
        let most = Some(1_000_000_000);
        let chains = [1, 0, -1_000_000_000].map(|least| (Some(least), most)).into();
        Self { chains, topics: vec![false; SIGNS.len()] }
    }

    pub fn speaks_of(&self, topic: Topic) -> bool {
        self.topics.get(topic as usize) == Some(&true)
    }

    pub fn rules_out(&self, topic: Topic) -> bool {
        self.topics.get(topic as usize) == Some(&false)
    }

    /// The tightest bounds of all chains that values from `least` to `most` keep: whichever of them
    /// is meant for these values, it allows that much. `is_tied` if another field bounds them.
    pub fn bounds(&self, least: i128, most: i128, is_tied: bool) -> (Option<i128>, Option<i128>) {
        let kept = self.chains.iter().filter(|(low, high)| {
            low.is_none_or(|low| low <= least) && high.map_or(is_tied, |high| high >= most)
        });
        (kept.clone().filter_map(|it| it.0).max(), kept.filter_map(|it| it.1).min())
    }
}

/// In lower case, with one way to write each sign and none of LaTeX's braces.
fn plain(statement: &str) -> String {
    static RULES: LazyLock<[(Regex, &str); 8]> = LazyLock::new(|| {
        [
            (r"\\left|\\right|\\[,;! ]|[${}`]", ""),
            (r"\\le(qq|qslant|q)?|<=|≦|⩽", "≤"),
            (r"\\ge(qq|qslant|q)?|>=|≧|⩾", "≥"),
            (r"\\lt", "<"),
            (r"\\gt", ">"),
            (r"\\times|\\cdot\b|[×⋅·]", "*"),
            (r"[\t\p{Zs}]+", " "),
            ("−", "-"),
        ]
        .map(|(from, to)| (pattern(from), to))
    });
    let text = statement.to_lowercase();
    RULES.iter().fold(text, |text, (from, to)| from.replace_all(&text, *to).into_owned())
}

fn chains(text: &str) -> Vec<(Option<i128>, Option<i128>)> {
    const NUMBER: &str =
        r"-?[0-9]+(?:[ ,][0-9]{3}\b)*(?: ?\* ?10)?(?: ?\^ ?[0-9]+(?: ?[+-] ?[0-9]+\b)?)?";
    static BOUND: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!(
            r"(?m)(?:between|from) (?<from>{NUMBER}) (?:and|to|through) (?<to>{NUMBER})|(?:^|[(,:]|[^+*/^_\s-] |^\s*- )\s*(?<low>{NUMBER}) ?(?<above>[≤<])|(?<below>[≤<]) ?(?<high>{NUMBER})(?<more>[a-z^]| ?[*/+])?|≥ ?(?<least>{NUMBER})"
        ))
    });
    let mut chains: Vec<(Option<i128>, Option<i128>)> = Vec::new();
    for line in text.lines() {
        let mut is_open = false;
        for found in BOUND.captures_iter(line) {
            let part = |name: &str| found.name(name).map(|it| it.as_str());
            let number = |name: &str| part(name).and_then(value);
            let strict = |name: &str| i128::from(part(name) == Some("<"));
            let high = number("high").filter(|_| part("more").is_none());
            let high = high.map(|high| high - strict("below"));
            match (number("low"), chains.last_mut()) {
                (Some(low), _) => chains.push((Some(low + strict("above")), None)),
                (_, Some(chain)) if is_open && part("high").is_some() => chain.1 = high,
                _ if part("least").is_some() => chains.push((number("least"), Some(i128::MAX))),
                _ => chains.push((number("from"), number("to").or(high))),
            }
            is_open = part("low").is_some();
        }
    }
    chains.retain(|chain| *chain != (None, None));
    chains
}

/// Of `2*10^5`, `10^9+7` or `100,000`. `None` beyond 64 bits.
fn value(number: &str) -> Option<i128> {
    let digits = number.replace([' ', ','], "");
    let (sign, digits) = digits.strip_prefix('-').map_or((1, &digits[..]), |rest| (-1, rest));
    let (digits, plus) = digits.split_at(digits.find(['+', '-']).unwrap_or(digits.len()));
    let (factor, power) = digits.split_once('*').unwrap_or(("1", digits));
    let (base, exponent) = power.split_once('^').unwrap_or((power, "1"));
    let power = base.parse::<i64>().ok()?.checked_pow(exponent.parse().ok()?)?;
    let product = power.checked_mul(factor.parse().ok()?)?;
    Some(sign * i128::from(product) + i128::from(plus.parse::<i64>().unwrap_or(0)))
}
