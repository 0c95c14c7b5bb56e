//! Splits code into tokens, so that no brace in a comment or a string is taken for one of its own.

use std::sync::LazyLock;

use regex::Regex;

use super::Syntax;
use crate::base::text::pattern;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Word,
    Number,
    /// In quotes of any kind, which it includes; or a regular expression.
    Quoted,
    /// A whole line for the preprocessor.
    Directive,
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    pub start: usize,
    pub opens_line: bool,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// 1 for an opening bracket of any kind, and -1 for a closing one.
    pub fn nesting(&self) -> isize {
        match self.text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }
}

const COMMENT: &str = r"(?s://[^\n]*|/\*.*?(?:\*/|$))";
const NUMBER: &str = r"0[xX][0-9a-zA-Z_]+|[0-9](?:[0-9_]|'[0-9])*(?:\.[0-9]+|\.(?-u:\B))?(?:[eE][-+]?[0-9]+)?[a-zA-Z0-9_]*|\.[0-9]+[a-zA-Z]*";
const STRING: &str = r#""(?s:\\.|[^"\\\n])*"?"#;
const CHARACTER: &str = r"'(?:\\.[^'\n]{0,9}|[^'\\\n])'";

/// The pattern of a language's tokens, with a group for each class but marks.
fn grammar(syntax: Syntax) -> &'static Regex {
    fn of(quoted: &[&str], directive: &str) -> Regex {
        let quoted = quoted.join("|");
        pattern(&format!(
            r"{COMMENT}|({quoted})|({directive})|({NUMBER})|([a-zA-Z_$[^\x00-\x7f]][a-zA-Z0-9_$[^\x00-\x7f]]*)|===?|!==?|[=-]>|:[:=]|&&|\|\||\.\.\.?|[!-~]"
        ))
    }
    const NEVER: &str = r"[^\s\S]";
    static CPP: LazyLock<Regex> = LazyLock::new(|| {
        of(&[r#"R"[a-zA-Z]*\((?s:.*?)\)[a-zA-Z]*""#, STRING, CHARACTER], r"#(?:\\\r?\n|[^\n])*")
    });
    static JAVA: LazyLock<Regex> =
        LazyLock::new(|| of(&[r#""""(?s:\\.|[^\\])*?""""#, STRING, CHARACTER], NEVER));
    static JAVASCRIPT: LazyLock<Regex> =
        LazyLock::new(|| of(&[STRING, r"'(?s:\\.|[^'\\\n])*'?", r"`(?s:\\.|[^`\\])*`?"], NEVER));
    static GO: LazyLock<Regex> = LazyLock::new(|| of(&[STRING, CHARACTER, r"`[^`]*`?"], NEVER));
    static RUST: LazyLock<Regex> = LazyLock::new(|| {
        of(&[r##"r#"(?s:.*?)"#|r"[^"]*"|"(?s:\\.|[^"\\])*"?"##, CHARACTER], NEVER)
    });
    match syntax {
        Syntax::Cpp => &CPP,
        Syntax::Java => &JAVA,
        Syntax::JavaScript => &JAVASCRIPT,
        Syntax::Go => &GO,
        Syntax::Rust => &RUST,
    }
}

pub fn tokens(code: &str, syntax: Syntax) -> Vec<Token<'_>> {
    const CLASSES: [Class; 4] = [Class::Quoted, Class::Directive, Class::Number, Class::Word];
    let grammar = grammar(syntax);
    let mut groups = grammar.capture_locations();
    let (mut all, mut at) = (Vec::<Token<'_>>::new(), 0);
    while let Some(found) = grammar.captures_read_at(&mut groups, code, at) {
        let (start, mut text) = (found.start(), found.as_str());
        let mut class = (1..).zip(CLASSES).find(|(group, _)| groups.get(*group).is_some());
        if syntax == Syntax::JavaScript
            && text == "/"
            && let Some(literal) = regular_expression(&code[start..], all.last())
        {
            (text, class) = (literal, Some((0, Class::Quoted)));
        }
        at = start + text.len();
        if !text.starts_with("//") && !text.starts_with("/*") {
            let opens_line = all.last().is_none_or(|last| code[last.end()..start].contains('\n'));
            let class = class.map_or(Class::Mark, |(_, class)| class);
            all.push(Token { class, text, start, opens_line });
        }
    }
    all
}

/// A slash opens one wherever it cannot divide.
fn regular_expression<'a>(rest: &'a str, before: Option<&Token<'_>>) -> Option<&'a str> {
    static LITERAL: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n\[])+/"));
    let divides = before.is_some_and(|before| match before.class {
        Class::Mark => before.nesting() < 0,
        _ => !["return", "case", "of"].contains(&before.text),
    });
    (!divides).then(|| Some(LITERAL.find(rest)?.as_str()))?
}

/// How many brackets are open after `tokens`.
pub fn depth(tokens: &[Token<'_>]) -> isize {
    tokens.iter().map(Token::nesting).sum()
}

/// The place of the bracket that closes the one at `open`.
pub fn closing(tokens: &[Token<'_>], open: usize) -> Option<usize> {
    let mut depth = 0;
    (open..tokens.len()).find(|&at| {
        depth += tokens[at].nesting();
        depth <= 0
    })
}

/// The runs of tokens between those `marks` that stand outside brackets and lists of types.
/// There is no run after a mark that comes last.
pub fn split<'t, 'a>(tokens: &'t [Token<'a>], marks: &[&str]) -> Vec<&'t [Token<'a>]> {
    let (mut runs, mut start, mut at) = (Vec::new(), 0, 0);
    while let Some(token) = tokens.get(at) {
        if marks.contains(&token.text) {
            runs.push(&tokens[start..at]);
            start = at + 1;
        }
        at += match token.text {
            "<" => types(&tokens[at..]).unwrap_or(1),
            _ => closing(tokens, at).map_or(tokens.len(), |end| end - at + 1),
        };
    }
    runs.extend(tokens.get(start..).filter(|run| !run.is_empty()));
    runs
}

/// The length of the `<…>` that `tokens` start with, if it can be a list of types.
pub fn types(tokens: &[Token<'_>]) -> Option<usize> {
    const LONGEST: usize = 200;
    let mut depth = 0;
    for (at, token) in tokens.iter().take(LONGEST).enumerate() {
        match token.text {
            "<" => depth += 1,
            ">" => depth -= 1,
            "{" | "}" | ";" | "==" | "&&" | "||" => return None,
            _ if token.class == Class::Quoted => return None,
            _ => {}
        }
        if depth == 0 {
            return (at > 0 && self::depth(&tokens[..at]) == 0).then_some(at + 1);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn braces_in_comments_and_literals_do_not_count() {
        for (syntax, code) in [
            (Syntax::Cpp, "#define OPEN {\n{ f('{', \"\\\"{\", R\"(\"{)\", 1'000); /* { */ } // {"),
            (Syntax::Java, "{ s = \"\"\"\n\"{\n\"\"\"; c = '\\''; d = '('; }"),
            (Syntax::JavaScript, "{ s.split(/[/{(]/).join('{') + `${a / b}{` / (2 / c) }"),
            (Syntax::Go, "{ s := `\\`; r := '{' }"),
            (Syntax::Rust, "fn f<'a>(s: &'a str) { g('{', r#\"\"{\"#, \"\n{\", '\\u{7b}'); }"),
        ] {
            assert_eq!(depth(&tokens(code, syntax)), 0, "{code}");
        }
    }

    #[test]
    fn commas_in_lists_of_types_part_nothing() {
        let tokens = tokens("map<int, int>({{1, 2}}), abs(x) < 1, 3,", Syntax::Cpp);
        let firsts: Vec<_> = split(&tokens, &[","]).iter().map(|run| run[0].text).collect();
        assert_eq!(firsts, ["map", "abs", "3"]);
    }
}
