//! The pieces that replies, questions and expected values are cut into.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Word,
    /// Digits, with their separators, decimals and exponent.
    Numeral,
    /// Raised digits, as in `10¹³`.
    Raised,
    /// A fraction in one character, such as `½`.
    Vulgar,
    /// A LaTeX command, with its backslash.
    Command,
    Symbol,
    /// The end of a line.
    Break,
}

/// What the markup around a token said, as a set of bits.
pub mod style {
    pub const SPACED: u16 = 1;
    pub const CAPITAL: u16 = 1 << 1;
    pub const BOLD: u16 = 1 << 2;
    pub const MATH: u16 = 1 << 3;
    /// Inside `\text{…}`.
    pub const WORDS: u16 = 1 << 4;
    /// Inside a box.
    pub const BOXED: u16 = 1 << 5;
    pub const OPENS_BOX: u16 = 1 << 6;
    /// On a line of a list or a table.
    pub const ITEM: u16 = 1 << 8;
    pub const OPENS_LINE: u16 = 1 << 9;
    /// The first token after a formula's delimiter.
    pub const EDGE: u16 = 1 << 10;
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// In lower case and in one spelling: `−` is `-`, `\times` is `*`, `n't` is `not`.
    pub text: &'a str,
    /// Where it stands in the text, in bytes.
    pub start: usize,
    pub end: usize,
    pub class: Class,
    pub style: u16,
}

impl Token<'_> {
    /// Stands beyond either end of the text.
    pub const NONE: Token<'static> =
        Token { text: "", start: 0, end: 0, class: Class::Break, style: style::SPACED };

    pub fn has(&self, style: u16) -> bool {
        self.style & style != 0
    }

    /// Whether it is one of these words, with spaces between them.
    pub fn is(&self, words: &str) -> bool {
        among(self.text, words)
    }

    pub fn is_capital(&self) -> bool {
        self.has(style::CAPITAL)
    }

    pub fn is_word(&self) -> bool {
        self.class == Class::Word
    }

    pub fn is_numeral(&self) -> bool {
        self.class == Class::Numeral
    }

    /// Written against the token before it.
    pub fn is_attached(&self) -> bool {
        !self.has(style::SPACED)
    }

    pub fn is_formula(&self) -> bool {
        self.has(style::MATH) && !self.has(style::WORDS)
    }
}

/// Looks along tokens without minding their ends.
pub trait Peek<'a> {
    fn at(&self, index: usize) -> &Token<'a>;

    fn before(&self, index: usize, steps: usize) -> &Token<'a> {
        self.at(index.wrapping_sub(steps))
    }
}

impl<'a> Peek<'a> for [Token<'a>] {
    fn at(&self, index: usize) -> &Token<'a> {
        self.get(index).unwrap_or(&Token::NONE)
    }
}

/// Whether `word` is in a list of words with spaces between them.
#[inline]
pub fn among(word: &str, list: &str) -> bool {
    let (word, list) = (word.as_bytes(), list.as_bytes());
    let Some(&first) = word.first() else { return false };
    let is_gap = |at: usize| list.get(at).is_none_or(|&byte| byte == b' ');
    memchr::memchr_iter(first, list).any(|at| {
        is_gap(at.wrapping_sub(1)) && is_gap(at + word.len()) && list[at..].starts_with(word)
    })
}

/// The one spelling of a sign.
pub fn sign(written: &str) -> &str {
    match written {
        "−" | "‐" | "‑" => "-",
        "×" | "·" | "⋅" | "∗" | "\\times" | "\\cdot" | "\\ast" => "*",
        "⁄" | "∕" => "/",
        "\\div" => "÷",
        "\\equiv" => "=",
        "\\approx" | "\\simeq" | "\\sim" | "≃" | "~" => "≈",
        "\\le" | "\\leq" | "\\leqslant" | "⩽" | "≦" => "≤",
        "\\ge" | "\\geq" | "\\geqslant" | "⩾" | "≧" => "≥",
        "\\ne" | "\\neq" => "≠",
        "\\lt" => "<",
        "\\gt" => ">",
        "\\to" | "\\rightarrow" | "\\Rightarrow" | "\\implies" | "⇒" | "⟹" => "→",
        "\\pm" => "±",
        "\\cup" => "∪",
        "\\in" => "∈",
        "\\infty" => "∞",
        "\\pi" => "π",
        "\\sqrt" => "√",
        "\\circ" | "\\degree" | "º" => "°",
        "\\emptyset" | "\\varnothing" => "∅",
        "\\dfrac" | "\\tfrac" | "\\cfrac" => "\\frac",
        "\\dbinom" | "\\tbinom" => "\\binom",
        "\\bar" => "\\overline",
        "\\ldots" | "\\dots" | "\\cdots" => "…",
        "\\langle" | "⟨" => "(",
        "\\rangle" | "⟩" => ")",
        "\\lbrace" => "\\{",
        "\\rbrace" => "\\}",
        "\\%" => "%",
        "\\$" => "$",
        "、" => ",",
        "。" => ".",
        "\\mid" | "\\vert" | "\\lvert" | "\\rvert" => "|",
        "\\lfloor" => "⌊",
        "\\rfloor" => "⌋",
        "\\lceil" => "⌈",
        "\\rceil" => "⌉",
        "\\forall" => "∀",
        "\\exists" => "∃",
        "✅" | "✔" | "\\checkmark" => "✓",
        "❌" | "✘" => "✗",
        other => other,
    }
}
