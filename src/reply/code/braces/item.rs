//! The outline of code: its imports, definitions and statements, at the top or within a class.

use super::token::{Class, Token, closing, depth, tokens, types};
use super::{Sought, Syntax};

const STATEMENTS: [&str; 10] =
    ["return", "if", "for", "while", "do", "switch", "match", "loop", "try", "throw"];

/// What an item is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Import,
    Function,
    /// A class, or anything else that may have functions as its members.
    Type,
    Variable,
    Statement,
}

#[derive(Clone)]
pub struct Item<'a> {
    pub part: Part,
    /// What it defines, or else nothing.
    pub name: &'a str,
    /// With the blanks and comments before it, so that the items together are the code.
    pub text: &'a str,
    /// Their places are counted from the start of `text`.
    pub tokens: Vec<Token<'a>>,
}

impl<'a> Item<'a> {
    pub fn mentions(&self, word: &str) -> bool {
        self.tokens.iter().any(|token| token.text == word)
    }

    pub fn words(&self) -> impl Iterator<Item = &'a str> {
        self.tokens.iter().filter(|token| token.class == Class::Word).map(|token| token.text)
    }

    /// Without the comments before it.
    pub fn code(&self) -> &'a str {
        &self.text[self.tokens.first().map_or(0, |first| first.start)..]
    }

    /// A statement that returns, and so can only be in a function's body.
    pub fn returns(&self) -> bool {
        STATEMENTS.contains(&self.tokens[0].text) && self.mentions("return")
    }

    /// The code ends inside it.
    pub fn is_open(&self) -> bool {
        depth(&self.tokens) > 0
    }

    /// Its text up to its last outer brace, what is within that, and the rest.
    pub fn parts(&self) -> Option<[&'a str; 3]> {
        let open = outer(&self.tokens).filter(|&at| self.tokens[at].text == "{").last()?;
        let start = self.tokens[open].end();
        let end = closing(&self.tokens, open).map_or(self.text.len(), |at| self.tokens[at].start);
        Some([&self.text[..start], &self.text[start..end], &self.text[end..]])
    }

    pub fn members(&self, syntax: Syntax) -> Vec<Self> {
        let parts = self.parts().filter(|_| self.part == Part::Type);
        parts.map(|[_, within, _]| items(within, syntax)).unwrap_or_default()
    }

    /// What is between the first round brackets after its name.
    pub fn parameters(&self) -> &'a str {
        let opens =
            |&at: &usize| self.tokens[at - 1].text == self.name && self.tokens[at].text == "(";
        let open = (1..self.tokens.len()).find(opens);
        let ends = open.and_then(|open| Some((open, closing(&self.tokens, open)?)));
        ends.map_or("", |(open, end)| &self.text[self.tokens[open].end()..self.tokens[end].start])
    }

    /// A function with nothing between its braces.
    pub fn is_stub(&self) -> bool {
        matches!(&self.tokens[..], [.., open, close] if (open.text, close.text) == ("{", "}"))
    }
}

/// Where the function that is sought is defined.
pub struct Definition<'a> {
    /// The place of its item, or of the type that it is a member of.
    pub at: usize,
    pub owner: Option<&'a str>,
    pub function: Item<'a>,
}

/// Of several, that which is spelled exactly; and of overloads, that with the fewest parameters.
pub fn definition<'a>(
    items: &[Item<'a>],
    sought: Sought<'_>,
    syntax: Syntax,
) -> Option<Definition<'a>> {
    let is_it = |item: &Item<'_>| {
        let holds_one = syntax == Syntax::JavaScript && item.part == Part::Variable;
        (item.part == Part::Function || holds_one) && sought.is_spelled(item.name)
    };
    // In a body, what has the name is a local variable or function.
    if items.iter().any(Item::returns) {
        return None;
    }
    let mut found = Vec::new();
    for (at, item) in items.iter().enumerate() {
        found.extend(is_it(item).then(|| Definition { at, owner: None, function: item.clone() }));
        let members = item.members(syntax).into_iter().filter(is_it);
        found.extend(members.map(|function| Definition { at, owner: Some(item.name), function }));
    }
    found.into_iter().min_by_key(|Definition { function, .. }| {
        (function.name != sought.name, function.is_stub(), function.parameters().len())
    })
}

/// A closing bracket that nothing opened is a statement of its own.
pub fn items(code: &str, syntax: Syntax) -> Vec<Item<'_>> {
    let all = tokens(code, syntax);
    let (mut rest, mut start, mut items) = (&all[..], 0, Vec::new());
    while !rest.is_empty() {
        let own;
        (own, rest) = rest.split_at(length(rest, syntax));
        let end = own.last().filter(|_| depth(own) <= 0).map_or(code.len(), Token::end);
        let (part, name) = identify(own, syntax);
        let tokens = own.iter().map(|token| Token { start: token.start - start, ..*token });
        items.push(Item { part, name, text: &code[start..end], tokens: tokens.collect() });
        start = end;
    }
    items
}

/// The places of the tokens that no bracket is open around, opening brackets among them.
fn outer<'t>(tokens: &'t [Token<'_>]) -> impl Iterator<Item = usize> + 't {
    let next = |&at: &usize| Some(closing(tokens, at)? + 1).filter(|&at| at < tokens.len());
    std::iter::successors((!tokens.is_empty()).then_some(0), next)
}

/// How many tokens the first item has.
fn length(tokens: &[Token<'_>], syntax: Syntax) -> usize {
    if tokens[0].class == Class::Directive || tokens[0].nesting() < 0 {
        return 1;
    }
    let by_lines = matches!(syntax, Syntax::JavaScript | Syntax::Go);
    // Whether a closing brace leaves it unfinished, as after `int a[] = {1}`.
    let mut wants_semicolon = false;
    let mut is_function = false;
    for at in outer(tokens) {
        let Some(end) = closing(tokens, at) else { break };
        let (last, next) = (&tokens[end], tokens.get(end + 1));
        match tokens[at].text {
            ";" => return end + 1,
            "(" => is_function = true,
            "=" | "use" => wants_semicolon |= !is_function,
            _ => {}
        }
        let Some(next) = next else { break };
        let goes_on = ["else", "catch", "finally", "instanceof", "as", ";"].contains(&next.text);
        let ends = if by_lines {
            let is_whole = last.class != Class::Mark || last.nesting() < 0 || last.text == ">";
            next.class == Class::Word && (next.opens_line && is_whole || last.text == "}")
        } else {
            last.text == "}" && !wants_semicolon && ![",", "{"].contains(&next.text)
        };
        if ends && !goes_on || next.nesting() < 0 {
            return end + 1;
        }
    }
    tokens.len()
}

fn identify<'a>(tokens: &[Token<'a>], syntax: Syntax) -> (Part, &'a str) {
    if STATEMENTS.contains(&tokens[0].text) {
        return (Part::Statement, "");
    }
    if tokens[0].class == Class::Directive {
        let is_import = tokens[0].text[1..].trim_start().starts_with("include");
        return (if is_import { Part::Import } else { Part::Statement }, "");
    }
    let head = head(tokens);
    let is_word = |token: &&Token<'_>| token.class == Class::Word;
    let word = |at: usize| head.get(at).filter(is_word).map_or("", |token| token.text);
    let has = |texts: &[&str]| outer(tokens).any(|at| texts.contains(&tokens[at].text));
    let is_c = matches!(syntax, Syntax::Cpp | Syntax::Java);
    let called = (2..head.len()).find(|&at| head[at].text == "(" && head[at - 2].text != "@");
    if let Some(at) = called.filter(|&at| is_c && has(&["{"]) && word(at - 2) != "record") {
        return (Part::Function, word(at - 1));
    }
    for (at, token) in head.iter().enumerate() {
        let name = word(at + 1);
        return match (token.text, syntax) {
            ("import" | "package", Syntax::Java | Syntax::Go | Syntax::JavaScript)
            | ("use" | "crate", Syntax::Rust) => (Part::Import, ""),
            ("using", Syntax::Cpp) if name == "namespace" => (Part::Import, ""),
            ("fn", Syntax::Rust) | ("func", Syntax::Go) | ("function", Syntax::JavaScript) => {
                // A signature alone declares what is defined elsewhere.
                if has(&["{"]) { (Part::Function, name) } else { (Part::Statement, "") }
            }
            ("const" | "let" | "var" | "static", _) if !is_c && name != "fn" => {
                let is_function = syntax == Syntax::JavaScript && has(&["=>", "function"]);
                let name = if name == "mut" { word(at + 2) } else { name };
                (if is_function { Part::Function } else { Part::Variable }, name)
            }
            (
                "class" | "struct" | "enum" | "union" | "interface" | "record" | "trait" | "type"
                | "impl" | "mod" | "namespace",
                _,
            ) if !name.is_empty() => (Part::Type, name),
            _ => continue,
        };
    }
    match head.iter().rfind(is_word) {
        Some(name) if is_c && called.is_none() && head.len() > 1 => (Part::Variable, name.text),
        _ => (Part::Statement, ""),
    }
}

/// The outer tokens before an item's value or body, without lists of types.
fn head<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let (mut head, mut skipped) = (Vec::new(), 0);
    for at in outer(tokens) {
        match tokens[at].text {
            _ if at < skipped => {}
            "<" => skipped = at + types(&tokens[at..]).unwrap_or(0),
            "{" | "=" | ";" => break,
            _ => head.push(tokens[at]),
        }
    }
    head
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(code: &str, syntax: Syntax) -> String {
        let items = items(code, syntax);
        assert_eq!(items.iter().map(|item| item.text).collect::<String>(), code);
        let named = items.iter().map(|item| format!("{:?} {}", item.part, item.name));
        named.map(|text| text.trim().to_owned()).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn each_language_has_its_outline() {
        assert_eq!(
            outline(
                "#include <map>\nusing namespace std; int a[] = {1}; struct P { int x; };\n\
                 int g(int); template <class T> function<int(int)> f(T x = {}) { return {}; }",
                Syntax::Cpp
            ),
            "Import, Import, Variable a, Type P, Statement, Function f"
        );
        assert_eq!(
            outline(
                "import a.*; @Keep(\"x\") static <T> List<T> f() throws E {} record R(int x) {}",
                Syntax::Java
            ),
            "Import, Function f, Type R"
        );
        assert_eq!(
            outline(
                "const f = (a) =>\n a\n .b\nlet c = {}\nexport function g(): {a: 1} {}\nf(1)",
                Syntax::JavaScript
            ),
            "Function f, Variable c, Function g, Statement"
        );
        assert_eq!(
            outline("package p\nimport (\n\"a\"\n)\nfunc f() []interface{} {\n}", Syntax::Go),
            "Import, Import, Function f"
        );
        assert_eq!(
            outline("use a::{b}; #[inline] pub const fn f() {} impl S {} x }", Syntax::Rust),
            "Import, Function f, Type S, Statement, Statement"
        );
    }
}
