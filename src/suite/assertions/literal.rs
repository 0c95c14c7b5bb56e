//! The value of a literal, as C++, Java, JavaScript, Go or Rust writes it.

use num_bigint::BigInt;
use num_traits::{FromPrimitive, ToPrimitive, Zero};

use crate::reply::code::braces::{Class, Syntax, Token, closing, split, types};

/// Plain data, in no language's terms. What is optional is its value or `Nothing`.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Nothing,
    Bool(bool),
    Int(BigInt),
    Float(f64),
    /// A string or a character.
    Text(String),
    /// Any sequence or tuple.
    List(Vec<Self>),
    Set(Vec<Self>),
    Map(Vec<(Self, Self)>),
    /// Anything else, by its name.
    Other(String),
}

impl Literal {
    /// The shortest decimal that is the same in single precision, so that 0.1f is 0.1.
    pub fn single(number: f64) -> Self {
        Self::Float((number as f32).to_string().parse().unwrap_or(number))
    }

    pub fn real(&self) -> Option<f64> {
        match self {
            Self::Int(number) => number.to_f64(),
            Self::Float(number) => Some(*number),
            _ => None,
        }
    }

    pub(super) fn in_single_precision(self) -> Self {
        match self {
            Self::Float(number) => Self::single(number),
            Self::List(items) => {
                Self::List(items.into_iter().map(Self::in_single_precision).collect())
            }
            Self::Map(pairs) => Self::Map(
                pairs.into_iter().map(|(key, item)| (key, item.in_single_precision())).collect(),
            ),
            other => other,
        }
    }

    /// Of a map, or of a list of pairs.
    pub(super) fn into_map(self) -> Option<Self> {
        let pair = |pair| match pair {
            Self::List(pair) => <[Self; 2]>::try_from(pair).ok().map(Into::into),
            _ => None,
        };
        match self {
            Self::List(pairs) => pairs.into_iter().map(pair).collect::<Option<_>>().map(Self::Map),
            Self::Map(_) => Some(self),
            _ => None,
        }
    }

    /// `None` unless the tokens are wholly a literal, or arithmetic on literals.
    pub(super) fn read(tokens: &[Token<'_>], syntax: Syntax) -> Option<Self> {
        Reader { rest: tokens, syntax, depth: 0 }.whole()
    }
}

struct Reader<'t, 'a> {
    rest: &'t [Token<'a>],
    syntax: Syntax,
    depth: usize,
}

impl<'t, 'a> Reader<'t, 'a> {
    fn whole(mut self) -> Option<Literal> {
        const DEEPEST: usize = 60;
        (self.depth < DEEPEST).then_some(())?;
        self.sum().filter(|_| self.rest.is_empty())
    }

    fn inner(&self, rest: &[Token<'_>]) -> Option<Literal> {
        Reader { rest, syntax: self.syntax, depth: self.depth + 1 }.whole()
    }

    fn list(&self, tokens: &[Token<'_>]) -> Option<Vec<Literal>> {
        split(tokens, &[","]).into_iter().map(|item| self.inner(item)).collect()
    }

    /// Takes the next token, if it is one of these.
    fn take(&mut self, texts: &[&str]) -> Option<&'a str> {
        self.rest.first().filter(|next| texts.contains(&next.text))?;
        Some(self.rest.split_off_first()?.text)
    }

    /// Takes what is between the bracket `open`, if it comes next, and its fellow.
    fn group(&mut self, open: &str) -> Option<&'t [Token<'a>]> {
        self.rest.first().filter(|next| next.text == open)?;
        let end = closing(self.rest, 0)?;
        self.rest.split_off(..=end)?.get(1..end)
    }

    fn sum(&mut self) -> Option<Literal> {
        let mut value = self.product()?;
        while let Some(sign) = self.take(&["+", "-"]) {
            value = apply(value, sign, self.product()?, self.syntax)?;
        }
        Some(value)
    }

    fn product(&mut self) -> Option<Literal> {
        let mut value = self.signed()?;
        while let Some(sign) = self.take(&["*", "/"]) {
            value = apply(value, sign, self.signed()?, self.syntax)?;
        }
        Some(value)
    }

    fn signed(&mut self) -> Option<Literal> {
        let mut sign = 1;
        while let Some(mark) = self.take(&["-", "+", "&"]) {
            sign *= if mark == "-" { -1 } else { 1 };
        }
        let value = self.primary()?;
        while self.take(&["."]).is_some() {
            self.take(&["to_string", "to_owned", "to_vec", "into", "clone"])?;
            self.group("(")?;
        }
        if sign == 1 {
            Some(value)
        } else {
            apply(value, "*", Literal::Int(sign.into()), self.syntax)
        }
    }

    fn primary(&mut self) -> Option<Literal> {
        let first = self.rest.first()?;
        match (first.class, first.text) {
            (Class::Number, _) => number(self.rest.split_off_first()?.text, self.syntax),
            (Class::Quoted, _) => quoted(self.rest.split_off_first()?.text, self.syntax),
            (_, "[" | "map") if self.syntax == Syntax::Go => self.composite(),
            (_, "[") => self.group("[").and_then(|items| self.list(items)).map(Literal::List),
            (_, "{") => self.braced(self.syntax == Syntax::JavaScript),
            (_, "(") => self.bracketed(),
            (Class::Word, _) => self.named(),
            _ => None,
        }
    }

    /// Go's type, and then its value in braces.
    fn composite(&mut self) -> Option<Literal> {
        let is_map = self.rest.first()?.text == "map";
        while self.rest.first()?.text != "{" {
            if self.rest.split_off_first()?.text == "interface" {
                self.group("{")?;
            }
        }
        self.braced(is_map)
    }

    fn braced(&mut self, is_map: bool) -> Option<Literal> {
        let within = self.group("{")?;
        let entries = split(within, &[","]);
        if !is_map && entries.first().is_none_or(|first| split(first, &[":"]).len() < 2) {
            return self.list(within).map(Literal::List);
        }
        let entry = |entry| {
            let [key, value] = split(entry, &[":"])[..] else { return None };
            let key = match key {
                [key] if self.syntax == Syntax::JavaScript && key.class != Class::Quoted => {
                    Literal::Text(key.text.into())
                }
                key => self.inner(key)?,
            };
            Some((key, self.inner(value)?))
        };
        entries.into_iter().map(entry).collect::<Option<_>>().map(Literal::Map)
    }

    /// A cast, a tuple, or one value in brackets.
    fn bracketed(&mut self) -> Option<Literal> {
        let within = self.group("(")?;
        let Some(mut items) = self.list(within) else {
            let is_type = within.iter().all(|it| it.class != Class::Quoted && it.text != "(");
            let is_cast = is_type && matches!(self.syntax, Syntax::Cpp | Syntax::Java);
            self.depth += 1;
            let value = (is_cast && self.depth < 1000).then(|| self.signed())??;
            self.depth -= 1;
            return converted(value, within.last()?.text);
        };
        if self.syntax == Syntax::Rust && (items.len() != 1 || within.last()?.text == ",") {
            return Some(Literal::List(items));
        }
        // Elsewhere a comma is an operator, whose value is its last.
        items.pop()
    }

    /// A constant, or a call that makes a value of its arguments.
    fn named(&mut self) -> Option<Literal> {
        self.take(&["new"]);
        let mut path = Vec::new();
        loop {
            path.push(self.rest.split_off_first().filter(|word| word.class == Class::Word)?.text);
            let goes_on = self.take(&["::", "."]).is_some();
            if let Some(length) = types(self.rest) {
                self.rest = &self.rest[length..];
                if self.take(&["::"]).is_some() {
                    continue;
                }
            }
            if !goes_on {
                break;
            }
        }
        let path = path.strip_prefix(&["std"]).unwrap_or(&path);
        self.take(&["!"]);
        let given = match path {
            ["true"] => return Some(Literal::Bool(true)),
            ["false"] => return Some(Literal::Bool(false)),
            ["null"] if self.syntax == Syntax::JavaScript => return Some(Literal::Nothing),
            ["None" | "nil" | "nullopt"] => return Some(Literal::Nothing),
            [name @ ("null" | "undefined")] => return Some(Literal::Other((*name).into())),
            _ if self.rest.first()?.text == "{" => vec![self.braced(false)?],
            _ => self.group("(").or_else(|| self.group("[")).and_then(|all| self.list(all))?,
        };
        made(path, given)
    }
}

fn made(path: &[&str], mut given: Vec<Literal>) -> Option<Literal> {
    match (path, &given[..]) {
        (
            ["vec" | "make_tuple" | "make_pair"]
            | ["Arrays", "asList"]
            | ["List", "of"]
            | ["Pair" | "Triplet", "with"],
            _,
        )
        | (["vector" | "ArrayList"] | ["Vec", "new"], []) => Some(Literal::List(given)),
        (["vector" | "ArrayList"], [Literal::List(_)])
        | (["string"] | ["String", "from"], [Literal::Text(_)])
        | (["Some" | "optional" | "any"] | ["Optional", "of"] | ["Box", "new"], [_]) => given.pop(),
        (["string"] | ["String", "new"], []) => Some(Literal::Text(String::new())),
        (["optional"] | ["Optional", "empty"], []) => Some(Literal::Nothing),
        (["map" | "HashMap", ..], []) => Some(Literal::Map(Vec::new())),
        (["map" | "HashMap"] | ["HashMap", "from"], [_]) => given.pop()?.into_map(),
        (["Map", "of"], _) => {
            Literal::List(given.chunks(2).map(|pair| Literal::List(pair.into())).collect())
                .into_map()
        }
        ([kind @ ("int" | "int64" | "long" | "float" | "float32" | "float64" | "double")], [_]) => {
            converted(given.pop()?, kind)
        }
        _ => None,
    }
}

fn converted(value: Literal, kind: &str) -> Option<Literal> {
    Some(match (kind, &value) {
        ("float" | "float32", _) => Literal::single(value.real()?),
        ("double" | "float64", _) => Literal::Float(value.real()?),
        ("int" | "int64" | "long", Literal::Float(number)) => {
            Literal::Int(BigInt::from_f64(*number)?)
        }
        _ => value,
    })
}

fn apply(left: Literal, sign: &str, right: Literal, syntax: Syntax) -> Option<Literal> {
    Some(match (&left, sign, &right) {
        (Literal::Text(a), "+", Literal::Text(b)) => Literal::Text(format!("{a}{b}")),
        (Literal::Int(a), "+", Literal::Int(b)) => Literal::Int(a + b),
        (Literal::Int(a), "-", Literal::Int(b)) => Literal::Int(a - b),
        (Literal::Int(a), "*", Literal::Int(b)) => Literal::Int(a * b),
        (Literal::Int(a), _, Literal::Int(b)) if syntax != Syntax::JavaScript => {
            Literal::Int((!b.is_zero()).then(|| a / b)?)
        }
        (_, "+", _) => Literal::Float(left.real()? + right.real()?),
        (_, "-", _) => Literal::Float(left.real()? - right.real()?),
        (_, "*", _) => Literal::Float(left.real()? * right.real()?),
        _ => Literal::Float(left.real()? / right.real()?),
    })
}

fn number(text: &str, syntax: Syntax) -> Option<Literal> {
    let text = text.replace(['_', '\''], "").to_lowercase();
    let (digits, suffix) =
        text.split_at(text.find(['f', 'd', 'l', 'u', 'i']).unwrap_or(text.len()));
    if suffix.starts_with(['f', 'd']) || digits.contains(['.', 'e']) {
        let number = digits.parse().ok()?;
        let is_single = ["f", "f32"].contains(&suffix);
        return Some(if is_single { Literal::single(number) } else { Literal::Float(number) });
    }
    let radix = if digits.starts_with('0') && syntax != Syntax::Rust { 8 } else { 10 };
    let number = BigInt::parse_bytes(digits.as_bytes(), radix)?;
    if syntax == Syntax::JavaScript && number.bits() > f64::MANTISSA_DIGITS.into() {
        return digits.parse().ok().map(Literal::Float);
    }
    Some(Literal::Int(number))
}

fn quoted(text: &str, syntax: Syntax) -> Option<Literal> {
    let quote = text.chars().next().filter(|quote| "\"'".contains(*quote))?;
    let mut written = text[1..].strip_suffix(quote)?.chars();
    let mut read = String::new();
    while let Some(character) = written.next() {
        read.push(match (character == '\\').then(|| written.next()).flatten() {
            None => character,
            Some('n') => '\n',
            Some('t') => '\t',
            Some('r') => '\r',
            Some('u') => {
                let digits: String = written.by_ref().take(4).collect();
                char::from_u32(u32::from_str_radix(&digits, 16).ok()?)?
            }
            Some(other) if other.is_ascii_punctuation() || other == ' ' => other,
            Some(_) => return None,
        });
    }
    match read.chars().next() {
        Some(rune) if syntax == Syntax::Go && quote == '\'' => {
            Some(Literal::Int(u32::from(rune).into()))
        }
        _ => Some(Literal::Text(read)),
    }
}
