//! The tokenizer: one pass that turns Markdown and LaTeX markup into styles on plain tokens.

use super::markup;
use super::numeral::{self, Commas};
use super::token::style::{
    BOLD, BOXED, CAPITAL, EDGE, ITEM, MATH, OPENS_BOX, OPENS_LINE, SPACED, WORDS,
};
use super::token::{Class, Peek, Token, among, sign};

/// `lower` is `text` in ASCII lower case, which keeps every offset.
pub fn scan<'a>(text: &'a str, lower: &'a str, commas: Commas) -> Vec<Token<'a>> {
    let mut scanner = Scanner {
        text,
        lower,
        commas,
        at: 0,
        tokens: Vec::with_capacity(text.len() / 3 + 1),
        style: 0,
        pending: SPACED | OPENS_LINE,
        groups: Vec::new(),
        brackets: 0,
        arguments_from: usize::MAX,
        angle_end: 0,
        lines: markup::LineState::default(),
    };
    scanner.open_line();
    while let Some(&byte) = lower.as_bytes().get(scanner.at) {
        scanner.step(byte);
    }
    scanner.tokens
}

struct Scanner<'a> {
    text: &'a str,
    lower: &'a str,
    commas: Commas,
    at: usize,
    tokens: Vec<Token<'a>>,
    style: u16,
    /// Styles for the next token only.
    pending: u16,
    /// For each open brace: the style to go back to, if a command that only styles opened it.
    groups: Vec<Option<u16>>,
    brackets: usize,
    /// Braces from this depth on are a command's arguments, and so a formula even without `$`.
    arguments_from: usize,
    /// The end of the `<C>` that is being read.
    angle_end: usize,
    lines: markup::LineState,
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        &self.lower[self.at..]
    }

    fn push(&mut self, class: Class, text: &'a str, length: usize) {
        let (start, mut style) = (self.at, self.style | std::mem::take(&mut self.pending));
        if self.groups.len() >= self.arguments_from {
            style |= MATH;
        }
        if self.groups.len() <= self.arguments_from {
            self.arguments_from = usize::MAX;
        }
        self.at += length;
        self.tokens.push(Token { text, start, end: self.at, class, style });
    }

    fn skip(&mut self, length: usize, pending: u16) {
        self.at += length;
        self.pending |= pending;
    }

    fn symbol(&mut self, length: usize) {
        self.push(Class::Symbol, sign(&self.rest()[..length]), length);
    }

    fn step(&mut self, byte: u8) {
        let rest = self.rest();
        let next = rest.as_bytes().get(1).copied().unwrap_or(b'\n');
        let after_gap = self.pending & SPACED != 0;
        match byte {
            b'a'..=b'z' => self.word(),
            b' ' | b'\t' | b'\r' => self.skip(1, SPACED),
            b'0'..=b'9' => self.numeral(),
            b'.' if next.is_ascii_digit() && (after_gap || self.follows_sign()) => self.numeral(),
            b'.' if rest.starts_with("...") => self.push(Class::Symbol, "…", 3),
            b'\n' => self.line_break(),
            b'\\' => self.command(),
            b'$' => self.dollar(),
            b'*' | b'_' => self.emphasis(byte),
            b'`' | b'"' | b'\'' => self.skip(1, 0),
            b'~' if self.style & MATH != 0 => self.skip(1, SPACED),
            b'{' => {
                let last = self.tokens.before(self.tokens.len(), 1);
                if last.class == Class::Command
                    || last.is("√ ^")
                    || last.text == "}" && last.is_formula()
                {
                    self.arguments_from = self.arguments_from.min(self.groups.len());
                }
                self.groups.push(None);
                self.bracket(true);
            }
            b'}' => match self.groups.pop().flatten() {
                Some(style) => (self.style, self.at) = (style, self.at + 1),
                None => self.bracket(false),
            },
            b'<' | b'>' if next == b'=' => {
                self.push(Class::Symbol, if byte == b'<' { "≤" } else { "≥" }, 2);
            }
            b'-' | b'=' if next == b'>' => self.push(Class::Symbol, "→", 2),
            b'-' if next == b'-' && self.style & MATH == 0 => self.push(Class::Symbol, "—", 2),
            b'/' | b'=' if next == byte => self.push(Class::Symbol, &rest[..1], 2),
            b'<' | b'[' | b'~' if self.hidden() => {}
            b'<' if self.placeholder() || self.tag() => {}
            b'>' if self.at < self.angle_end => self.skip(1, 0),
            b'^' if self.tokens.last().is_some_and(Token::is_numeral) => {
                match markup::ordinal(rest) {
                    Some(length) => self.skip(length, 0),
                    None => self.symbol(1),
                }
            }
            b'(' | b'[' => self.bracket(true),
            b')' | b']' => self.bracket(false),
            0x80.. => self.beyond_ascii(),
            _ => self.symbol(1),
        }
    }

    fn follows_sign(&self) -> bool {
        let before = self.text.as_bytes().get(self.at.wrapping_sub(1));
        before.is_some_and(|byte| b"$({[=-+*/`".contains(byte))
    }

    fn bracket(&mut self, opens: bool) {
        self.brackets = if opens { self.brackets + 1 } else { self.brackets.saturating_sub(1) };
        self.symbol(1);
    }

    fn hidden(&mut self) -> bool {
        let after_words = self.style & MATH == 0 && self.commas != Commas::Separate;
        let cites = after_words && markup::can_be_cited(&self.tokens);
        markup::hidden(self.rest(), cites).map(|length| self.skip(length, 0)).is_some()
    }

    fn numeral(&mut self) {
        let commas = match self.commas {
            Commas::OutsideBrackets if self.brackets > 0 => Commas::Separate,
            Commas::GroupOrPoint if self.brackets > 0 || self.style & MATH != 0 => Commas::Group,
            commas => commas,
        };
        let length = numeral::length(self.rest(), commas);
        self.push(Class::Numeral, &self.rest()[..length], length);
    }

    fn word(&mut self) {
        let rest = self.rest();
        let mut length = rest.bytes().take_while(u8::is_ascii_lowercase).count();
        if rest.as_bytes().get(length).is_some_and(|byte| !byte.is_ascii()) {
            let more = rest[length..].chars().take_while(|&c| markup::is_letter(c));
            length += more.map(char::len_utf8).sum::<usize>();
        }
        if self.text[self.at..].starts_with(char::is_uppercase) {
            self.pending |= CAPITAL;
        }
        let (word, after) = rest.split_at(length);
        if word.starts_with("http") && after.starts_with("://") {
            return self.skip(rest.find([' ', '\n', ')']).unwrap_or(rest.len()), SPACED);
        }
        // `US$27` and `Rs.27`
        let is_amount =
            after.as_bytes().get(1).is_some_and(u8::is_ascii_digit) && self.style & MATH == 0;
        if is_amount
            && after.starts_with('$')
            && self.pending & CAPITAL != 0
            && among(word, "us hk nz au ca nt mx r")
        {
            return self.skip(length, 0);
        } else if is_amount && word == "rs" && after.starts_with('.') {
            return self.push(Class::Symbol, "₹", length + 1);
        } else if among(word, "a p") && after.starts_with(".m.") {
            return self.push(Class::Word, if word == "a" { "am" } else { "pm" }, 3);
        }
        match markup::contraction(word, after) {
            Some((first, second, extra)) => {
                self.push(Class::Word, first, length);
                if second.is_empty() {
                    self.skip(extra, 0);
                } else {
                    self.pending |= SPACED;
                    self.push(Class::Word, second, extra);
                }
            }
            None => self.push(Class::Word, word, length),
        }
    }

    fn beyond_ascii(&mut self) {
        let rest = self.rest();
        let Some(first) = rest.chars().next() else { return };
        let length = first.len_utf8();
        match first {
            '“' | '”' | '‘' | '’' | '«' | '»' | '\u{200b}' | '\u{feff}' | '\u{fe0f}' => {
                self.skip(length, 0);
            }
            '¼'..='¾' | '⅐'..='⅞' => self.push(Class::Vulgar, &rest[..length], length),
            _ if numeral::is_raised(first) => {
                let length = rest.find(|c| !numeral::is_raised(c)).unwrap_or(rest.len());
                self.push(Class::Raised, &rest[..length], length);
            }
            _ if first.is_whitespace() => self.skip(length, SPACED),
            _ if numeral::foreign_digit(first).is_some() => {
                let length = numeral::foreign_length(rest);
                self.push(Class::Numeral, &rest[..length], length);
            }
            _ if markup::stands_alone(first) => {
                self.pending |= if first.is_uppercase() { CAPITAL } else { 0 };
                let class = if first.is_alphabetic() { Class::Word } else { Class::Symbol };
                self.push(class, markup::narrowed(first).unwrap_or(&rest[..length]), length);
            }
            _ if markup::is_letter(first) => self.word(),
            _ => self.symbol(length),
        }
    }

    fn line_break(&mut self) {
        let paragraph = self.rest()[1..].starts_with(['\n', '\r']);
        if self.style & (MATH | BOXED) != 0 && !paragraph {
            return self.skip(1, SPACED);
        }
        // Markup that was left open does not reach past its paragraph.
        self.style = 0;
        self.groups.clear();
        self.arguments_from = usize::MAX;
        self.brackets = 0;
        self.push(Class::Break, "\n", 1);
        self.pending = SPACED | OPENS_LINE;
        self.open_line();
    }

    fn open_line(&mut self) {
        let opening = self.lines.opening(self.rest());
        self.at += opening.skip;
        if opening.item {
            self.style |= ITEM;
        }
    }

    fn set_math(&mut self, on: bool, length: usize) {
        self.style = if on { self.style | MATH } else { self.style & !MATH };
        self.skip(length, EDGE);
    }

    fn dollar(&mut self) {
        let rest = self.rest();
        let length = if rest.starts_with("$$") { 2 } else { 1 };
        if self.style & BOXED != 0 {
            self.skip(length, 0);
        } else if self.style & MATH != 0 {
            self.set_math(false, length);
        } else if length == 2 || markup::opens_formula(&rest[1..]) {
            self.set_math(true, length);
        } else {
            self.symbol(1);
        }
    }

    /// Stars and underscores are arithmetic between operands, and emphasis elsewhere.
    fn emphasis(&mut self, mark: u8) {
        let bytes = self.lower.as_bytes();
        let length = bytes[self.at..].iter().take_while(|&&byte| byte == mark).count();
        let before = bytes.get(self.at.wrapping_sub(1)).copied().unwrap_or(b'\n');
        let after = bytes.get(self.at + length).copied().unwrap_or(b'\n');
        let tight = (before.is_ascii_alphanumeric() || b")!%".contains(&before))
            && (after.is_ascii_alphanumeric() || b"({$.-".contains(&after) && length == 1)
            && (after != b'.' || bytes.get(self.at + 2).is_some_and(u8::is_ascii_digit));
        let infix = tight || before == b' ' && after == b' ' || self.style & MATH != 0;
        match length {
            1 if infix => self.symbol(1),
            2 if infix && mark == b'*' && self.style & BOLD == 0 => {
                self.push(Class::Symbol, "^", 2);
            }
            1 => self.skip(1, 0),
            _ => {
                self.style ^= BOLD;
                self.skip(length, 0);
            }
        }
    }

    /// `<C>` and `<<61>>` fill in a template. No tag has a capital or a digit first, and no end.
    fn placeholder(&mut self) -> bool {
        let Some(length) = markup::closed_by(self.rest(), ">") else { return false };
        let written = &self.text[self.at..self.at + length - 1];
        let inside = written.trim_start_matches('<');
        let is_filled = inside.starts_with(|c: char| c.is_ascii_uppercase() || c.is_ascii_digit())
            && inside.chars().all(|c| c.is_alphanumeric() || c == '.')
            && self.pending & SPACED != 0
            && markup::closed_by(self.rest(), &format!("</{}>", inside.to_ascii_lowercase()))
                .is_none();
        if is_filled {
            let openers = written.len() - inside.len();
            self.angle_end = self.at + written.len() + openers;
            self.skip(openers, 0);
        }
        is_filled
    }

    fn tag(&mut self) -> bool {
        let Some((name, closes, length)) = markup::tag(self.rest()) else { return false };
        let style = match name {
            "b" | "strong" => BOLD,
            "sup" if !closes => {
                self.push(Class::Symbol, "^", length);
                return true;
            }
            "i" | "em" | "u" | "sup" | "span" | "code" => 0,
            _ => {
                self.push(Class::Break, "\n", length);
                self.pending = SPACED | OPENS_LINE;
                if !closes && among(name, "note confidence user im_start question") {
                    self.push(Class::Word, if name == "im_start" { "user" } else { name }, 0);
                    self.push(Class::Symbol, ":", 0);
                }
                return true;
            }
        };
        self.style = if closes { self.style & !style } else { self.style | style };
        self.skip(length, 0);
        true
    }

    fn command(&mut self) {
        let rest = self.rest();
        let letters = rest[1..].bytes().take_while(u8::is_ascii_lowercase).count();
        let length = 1 + letters.max(rest[1..].chars().next().map_or(0, char::len_utf8));
        let name = &self.text[self.at..self.at + length];
        let gap = rest[length..].bytes().take_while(|&byte| byte == b' ').count();
        let opens = rest[length + gap..].starts_with('{');
        let style = match &name[1..] {
            "(" | "[" => return self.set_math(true, 2),
            ")" | "]" if self.style & BOXED != 0 => return self.skip(2, 0),
            ")" | "]" => return self.set_math(false, 2),
            "," | ";" | ":" | " " | "quad" | "qquad" => return self.skip(length, SPACED),
            "\n" => return self.skip(1, SPACED),
            "left" | "right" if rest[length..].starts_with('.') => return self.skip(length + 1, 0),
            "!" | "left" | "right" | "displaystyle" | "big" | "Big" | "bigl" | "bigr" | "rm"
            | "bf" => return self.skip(length, 0),
            "phantom" | "cancel" | "sout" | "hspace" | "color" | "tag" if opens => {
                return self.skip(markup::closed_by(rest, "}").unwrap_or(length), 0);
            }
            "mathbb" | "mathbf"
                if among(
                    self.text.get(self.at + length..self.at + length + 3).unwrap_or_default(),
                    "{R} {Z}",
                ) =>
            {
                let set = if rest[length..].starts_with("{r") { "ℝ" } else { "ℤ" };
                return self.push(Class::Symbol, set, length + 3);
            }
            // Set upright, `e`, `i` and `π` are still numbers.
            "mathrm" | "text"
                if ["{e}", "{i}", "{\\pi}"]
                    .iter()
                    .any(|n| self.text[self.at + length..].starts_with(n)) =>
            {
                MATH
            }
            "boxed" | "fbox" | "framebox" => BOXED | MATH,
            "text" | "textrm" | "textit" | "mbox" | "mathrm" | "textnormal" | "texttt" => WORDS,
            "textbf" => WORDS | BOLD,
            "mathbf" | "boldsymbol" | "bm" | "underline" => BOLD,
            "operatorname" | "mathit" | "mathsf" | "vec" | "overrightarrow" => 0,
            _ => {
                match name {
                    "\\{" => self.brackets += 1,
                    "\\}" => self.brackets = self.brackets.saturating_sub(1),
                    _ => {}
                }
                let text = sign(name);
                let is_command = text.starts_with('\\') && letters > 0;
                let class = if is_command { Class::Command } else { Class::Symbol };
                return self.push(class, text, length);
            }
        };
        if opens {
            self.groups.push(Some(self.style));
            let fresh_box = style & BOXED != 0 && self.style & BOXED == 0;
            let unit = style & WORDS != 0 && self.tokens.before(self.tokens.len(), 1).is_numeral();
            self.pending |= if fresh_box { OPENS_BOX } else { 0 } | if unit { SPACED } else { 0 };
            self.style |= style;
        }
        self.skip(length + if opens { gap + 1 } else { 0 }, 0);
    }
}
