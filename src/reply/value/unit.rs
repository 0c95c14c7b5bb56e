//! Units of measure. They are told apart, never converted.

use super::token::{Class, Peek, Token, style};

/// The spellings of each unit; the first is its name.
const UNITS: [&str; 30] = [
    "% percent pct",
    "° degree degrees deg",
    "rad radian radians",
    "$ dollar dollars usd",
    "€ euro euros eur",
    "¢ cent cents",
    "mm millimeter millimeters millimetre millimetres",
    "cm centimeter centimeters centimetre centimetres",
    "m meter meters metre metres",
    "km kilometer kilometers kilometre kilometres",
    "inch inches",
    "ft foot feet",
    "yd yard yards",
    "mi mile miles mph",
    "mg milligram milligrams",
    "g gram grams",
    "kg kilogram kilograms",
    "lb lbs pound pounds £",
    "oz ounce ounces",
    "ml milliliter milliliters millilitre millilitres",
    "l liter liters litre litres",
    "gal gallon gallons",
    "ms millisecond milliseconds",
    "s sec secs second seconds",
    "min mins minute minutes",
    "h hr hrs hour hours",
    "day days",
    "week weeks",
    "month months",
    "year years yr yrs",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Named(&'static str),
    /// The subscript of `1011_2`.
    Base(u8),
}

impl Unit {
    pub const PERCENT: Self = Self::Named("%");

    pub fn named(word: &str) -> Option<Self> {
        static SPELLINGS: std::sync::LazyLock<std::collections::HashMap<&str, &str>> =
            std::sync::LazyLock::new(|| {
                let pairs = |list: &'static str| {
                    list.split(' ')
                        .map(move |spelling| (spelling, list.split(' ').next().unwrap_or(list)))
                };
                UNITS.into_iter().flat_map(pairs).collect()
            });
        SPELLINGS.get(word).copied().map(Self::Named)
    }

    /// The unit that may follow this one in a single quantity, and how many of it make one.
    pub fn subdivision(self) -> Option<(Self, u8)> {
        let (smaller, ratio) = match self {
            Self::Named("day") => ("h", 24),
            Self::Named("h") => ("min", 60),
            Self::Named("min") => ("s", 60),
            Self::Named("year") => ("month", 12),
            Self::Named("ft") => ("inch", 12),
            Self::Named("lb") => ("oz", 16),
            Self::Named("$") => ("¢", 100),
            _ => return None,
        };
        Some((Self::Named(smaller), ratio))
    }

    /// The unit that starts at `at`, and where it ends.
    pub fn read(tokens: &[Token], at: usize) -> Option<(Self, usize)> {
        let text = |ahead: usize| tokens.at(at + ahead).text;
        let base = |ahead: usize| text(ahead).parse().ok().map(Self::Base);
        let (unit, length) = match (text(0), text(1)) {
            ("^", "°") => (Self::Named("°"), 2),
            ("^", "{") if text(2) == "°" => (Self::Named("°"), 4),
            ("_", "{") if text(3) == "}" => (base(2)?, 4),
            ("_", _) => (base(1)?, 2),
            ("per", "cent") => (Self::PERCENT, 2),
            ("square" | "sq" | "cubic", next) => (Self::named(next)?, 2),
            ("$", _) if tokens.at(at + 1).is_numeral() => return None,
            (word, _) => (Self::named(word)?, 1),
        };
        let mut end = at + length;
        if unit == Self::Named("°") && tokens.at(end).is("c f") {
            end += 1;
        } else if tokens.at(end - 1).is_word() {
            end = beyond_power(tokens, end);
            if tokens.at(end).text == "/" && tokens.at(end + 1).is_word() {
                end = beyond_power(tokens, end + 2);
            }
        }
        Some((unit, end))
    }
}

/// What a unit says beyond its name: the 2 of `cm^2`, and the hours of `km/h`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dimension {
    power: Option<u8>,
    per: Option<Unit>,
}

impl Dimension {
    /// From the tokens of a unit.
    pub fn of(unit: &[Token]) -> Self {
        let mut parts = unit.split(|token| token.text == "/");
        let power = |token: &Token| match token.text {
            "2" | "²" | "square" | "sq" => Some(2),
            "3" | "³" | "cubic" => Some(3),
            _ => None,
        };
        let power = parts.next().and_then(|over| over.iter().find_map(power));
        Self { power, per: parts.next().and_then(|under| Unit::named(under.at(0).text)) }
    }

    /// What either leaves out is no difference.
    pub fn fits(self, other: Self) -> bool {
        self.power.zip(other.power).is_none_or(|(a, b)| a == b)
            && self.per.zip(other.per).is_none_or(|(a, b)| a == b)
    }
}

/// Skips the power in `cm^2`.
pub fn beyond_power(tokens: &[Token], at: usize) -> usize {
    let next = tokens.at(at + 1);
    match tokens.at(at) {
        token if token.class == Class::Raised => at + 1,
        token if token.text != "^" || token.has(style::SPACED) => at,
        _ if next.is_numeral() => at + 2,
        _ if next.text == "{" && tokens.at(at + 3).text == "}" => at + 4,
        _ => at,
    }
}
