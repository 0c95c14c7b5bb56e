//! Source code as the rules for mutants see it: whole operators, brackets and ends of statements.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{Change, Mutant};
use crate::base::text::pattern;
use crate::reply::code::braces::{self, Class, Syntax, Token};
use crate::run::program::Source;

/// The operators that the tokenizers leave in pieces.
const JOINED: [&str; 22] = [
    "<=", ">=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<", ">>", "<<=", ">>=", ">>>",
    "**", "**=", "//", "//=", "..=", "++", "--",
];

/// Statements that compute nothing of the answer.
const ASIDE: [&str; 12] = [
    "import", "from", "use", "using", "package", "typedef", "global", "nonlocal", "assert",
    "raise", "throw", "@",
];

/// Words after which an expression starts, and which are none themselves.
const KEYWORDS: [&str; 21] = [
    "return", "if", "elif", "else", "while", "for", "in", "is", "not", "and", "or", "lambda",
    "yield", "case", "match", "switch", "range", "of", "do", "def", "new",
];

pub struct Code<'a> {
    pub text: &'a str,
    pub language: &'a str,
    /// `None` for Python.
    pub syntax: Option<Syntax>,
    /// A token opens a line only where the line before it is not continued.
    pub tokens: Vec<Token<'a>>,
    /// For each token, the innermost bracket that is open before it.
    pub within: Vec<Option<usize>>,
    fixed: Vec<bool>,
}

impl<'a> Code<'a> {
    /// A language that has no syntax of its own here is read as C++, where `#` hides a line too.
    pub fn read(source: &'a Source) -> Self {
        let (text, language) = (source.text.as_str(), source.language.as_str());
        let syntax = (language != "python").then(|| Syntax::of(language).unwrap_or(Syntax::Cpp));
        let pieces = syntax.map_or_else(|| python(text), |syntax| braces::tokens(text, syntax));
        let mut code =
            Self { text, language, syntax, tokens: vec![], within: vec![], fixed: vec![] };
        let (mut open, mut types_end) = (Vec::new(), 0);
        for (at, &(mut token)) in pieces.iter().enumerate() {
            if at >= types_end && syntax.is_some() {
                types_end = at + type_list(&pieces, at).unwrap_or(0);
            }
            if at >= types_end && code.join(token) {
                continue;
            }
            token.opens_line &= syntax.is_some() || open.is_empty();
            code.within.push(open.last().copied());
            match token.nesting() {
                1 => open.push(code.tokens.len()),
                -1 => drop(open.pop()),
                _ => {}
            }
            code.tokens.push(token);
            code.fixed.push(at < types_end);
        }
        for at in 0..code.tokens.len() {
            if let Some(end) = code.aside(at) {
                code.fixed[at..end].fill(true);
            }
        }
        code
    }

    /// Makes one operator of the last token and this one, if they are one.
    fn join(&mut self, token: Token<'a>) -> bool {
        let Some(last) = self.tokens.last_mut() else { return false };
        let both = &self.text[last.start..token.end()];
        let is_one = JOINED.contains(&both)
            && self.fixed.last() == Some(&false)
            && (self.syntax.is_some() || !["++", "--"].contains(&both));
        if is_one {
            last.text = both;
        }
        is_one
    }

    /// The end of an import, a docstring, a signature or the like that starts here.
    fn aside(&self, at: usize) -> Option<usize> {
        let token = self.tokens[at];
        if !token.opens_line && ![":", ";", "{", ")"].contains(&self.before(at)) {
            return None;
        }
        let ends_line = |at: usize| self.tokens[at].opens_line || self.is(at, ";");
        let is_docstring = self.syntax.is_none() && token.class == Class::Quoted && self.ends(at);
        if self.syntax.is_none() && ["def", "class"].contains(&token.text) {
            Some(self.reach(at + 1, |at| self.is(at, ":")))
        } else if is_docstring || self.is(at + 1, "__name__") {
            Some(self.reach(at + 1, ends_line))
        } else {
            // A variable may be called `from`.
            let is_aside = ASIDE.contains(&token.text) && !self.text(at + 1).contains(['=', '[']);
            is_aside.then(|| self.reach(at + 1, ends_line))
        }
    }

    pub fn is_open_to_change(&self, at: usize) -> bool {
        !self.fixed[at]
    }

    /// Empty beyond the end.
    pub fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    pub fn is(&self, at: usize, text: &str) -> bool {
        self.text(at) == text
    }

    pub fn before(&self, at: usize) -> &'a str {
        at.checked_sub(1).map_or("", |at| self.text(at))
    }

    pub fn class(&self, at: usize) -> Option<Class> {
        self.tokens.get(at).map(|token| token.class)
    }

    /// Whether it is the last token on its line.
    pub fn ends(&self, at: usize) -> bool {
        self.tokens.get(at + 1).is_none_or(|next| next.opens_line)
    }

    /// Whether a value ends just before it, so that an operator here has two sides.
    pub fn follows_value(&self, at: usize) -> bool {
        at.checked_sub(1).is_some_and(|before| match self.tokens[before].class {
            Class::Mark => [")", "]"].contains(&self.text(before)),
            Class::Word => !KEYWORDS.contains(&self.text(before)),
            class => class != Class::Directive,
        })
    }

    /// The first token from `from` on, outside further brackets, at which to stop; or else the
    /// bracket that closes around it, or the end.
    pub fn reach(&self, from: usize, stops: impl Fn(usize) -> bool) -> usize {
        let mut depth = 0;
        let found = (from..self.tokens.len()).find(|&at| {
            let is_stop = depth == 0 && stops(at);
            depth += self.tokens[at].nesting();
            is_stop || depth < 0
        });
        found.unwrap_or(self.tokens.len())
    }

    /// The bracket that closes the round one at `open`.
    pub fn closing(&self, open: usize) -> Option<usize> {
        self.is(open, "(").then(|| braces::closing(&self.tokens, open))?
    }

    /// The bytes of some tokens. `None` if there are none.
    pub fn bytes(&self, tokens: Range<usize>) -> Option<Range<usize>> {
        let tokens = self.tokens.get(tokens)?;
        Some(tokens.first()?.start..tokens.last()?.end())
    }

    pub fn mutant(&self, change: Change, tokens: Range<usize>, with: &str) -> Option<Mutant> {
        let place = self.bytes(tokens)?;
        // `if(x)` must not become `ifTrue`, nor `a-1` become `a--1`.
        let (before, after) = (&self.text[..place.start], &self.text[place.end..]);
        let gap = |left: &str, right: &str| {
            let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
            let runs_on = left.ends_with(is_word) && right.starts_with(is_word)
                || left.ends_with('-') && right.starts_with('-');
            if runs_on { " " } else { "" }
        };
        let with =
            [gap(before, with), with, gap(if with.is_empty() { before } else { with }, after)];
        Some(Mutant { change, place, with: with.concat() })
    }
}

/// The length of a list of types that starts here, as in `vector<int>`.
fn type_list(tokens: &[Token<'_>], at: usize) -> Option<usize> {
    let before = tokens.get(at.checked_sub(1)?)?;
    let is_attached = before.end() == tokens[at].start || before.text == "template";
    let may_open = tokens[at].text == "<"
        && is_attached
        && (before.class == Class::Word || before.text == "::")
        && tokens.get(at + 1).is_some_and(|next| !["<", "="].contains(&next.text));
    may_open.then(|| braces::types(&tokens[at..]))?
}

fn python(text: &str) -> Vec<Token<'_>> {
    static GRAMMAR: LazyLock<Regex> = LazyLock::new(|| {
        let quoted = ['"', '\'']
            .map(|q| format!(r"{q}{q}{q}(?s:\\.|[^\\])*?{q}{q}{q}|{q}(?s:\\.|[^{q}\\\n])*{q}"));
        let number =
            r"0[xXoObB][0-9a-fA-F_]+|(?:[0-9][0-9_]*\.?|\.[0-9])[0-9_]*(?:[eE][-+]?[0-9]+)?[jJ]?";
        pattern(&format!(
            r"(#[^\n]*|\\\r?\n)|([rRbBfFuU]{{0,2}}(?:{}))|({number})|(\w+)|[=!:]=|->|\S",
            quoted.join("|")
        ))
    });
    let (mut all, mut end, mut opens_line) = (Vec::new(), 0, true);
    for groups in GRAMMAR.captures_iter(text) {
        let found = groups.get_match();
        opens_line |= text[end..found.start()].contains('\n');
        end = found.end();
        let class = match (1..=4).find(|&group| groups.get(group).is_some()) {
            Some(1) => continue,
            Some(2) => Class::Quoted,
            Some(3) => Class::Number,
            Some(_) => Class::Word,
            None => Class::Mark,
        };
        all.push(Token { class, text: found.as_str(), start: found.start(), opens_line });
        opens_line = false;
    }
    all
}
