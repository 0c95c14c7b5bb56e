//! Just enough of Python's syntax to see its statements and their names, in code that may be broken.

use std::collections::HashSet;
use std::ops::Range;

pub type Names = HashSet<String>;

/// Only so many lines are looked into. Longer code is taken as it stands.
pub const MOST_LINES: usize = 20_000;

/// A statement at the left margin, with everything indented under it.
#[derive(Clone)]
pub struct PythonStatement {
    /// With the comments and blank lines before it.
    pub text: String,
    /// Its logical lines, without strings or comments.
    code: Vec<String>,
    /// It stops inside a bracket or a string.
    pub unfinished: bool,
}

struct SourceLine {
    range: Range<usize>,
    indent: usize,
    code: String,
    unfinished: bool,
}

pub fn is_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The lines that hold code, joined where brackets, strings or backslashes continue them.
fn logical_lines(source: &str) -> Vec<SourceLine> {
    let bytes = source.as_bytes();
    let mut lines = Vec::new();
    let (mut code, mut start, mut at, mut depth, mut in_string) =
        (Vec::new(), 0, 0, 0_usize, false);
    while start < bytes.len() && lines.len() < MOST_LINES {
        let byte = bytes.get(at).copied();
        at += 1;
        let rest = bytes.get(at..).unwrap_or_default();
        match byte {
            Some(b'#') => at += memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
            Some(b'\\') if rest.starts_with(b"\n") => at += 1,
            Some(quote @ (b'"' | b'\'')) => {
                let (length, closed) = skip_string(quote, rest, &mut code);
                (at, in_string) = (at + length, !closed);
            }
            // A bracket that a broken line leaves open must not swallow the next function.
            Some(b'\n') if depth > 0 && !rest.is_empty() && !rest.starts_with(b"def ") => {
                code.push(b' ')
            }
            Some(b'\n') | None => {
                let end = at.min(bytes.len());
                let text = String::from_utf8_lossy(&code);
                if !text.trim().is_empty() {
                    let indent = text.len() - text.trim_start().len();
                    let unfinished = depth > 0 || in_string;
                    lines.push(SourceLine {
                        range: start..end,
                        indent,
                        code: text.trim().into(),
                        unfinished,
                    });
                }
                code.clear();
                (start, depth, in_string) = (end, 0, false);
            }
            Some(byte) => {
                depth += usize::from(b"([{".contains(&byte));
                depth = depth.saturating_sub(usize::from(b")]}".contains(&byte)));
                code.push(byte);
            }
        }
    }
    lines
}

/// Passes over a string whose first quote came just before `rest`, and leaves `""` in `code`,
/// followed by the names that an f-string uses. Returns its length and whether it was closed.
fn skip_string(quote: u8, rest: &[u8], code: &mut Vec<u8>) -> (usize, bool) {
    let prefix = code.iter().rev().take(3).take_while(|byte| byte.is_ascii_alphabetic());
    let formatted =
        prefix.clone().count() < 3 && prefix.clone().any(|b| b.eq_ignore_ascii_case(&b'f'));
    let closer = &[quote; 3][..if rest.starts_with(&[quote; 2]) { 3 } else { 1 }];
    let (mut at, mut in_field) = (closer.len() - 1, false);
    code.extend(b"\"\"");
    while let Some(&byte) = rest.get(at) {
        if rest[at..].starts_with(closer) {
            return (at + closer.len(), true);
        } else if byte == b'\n' && closer.len() == 1 {
            return (at, false);
        }
        in_field = formatted && (byte == b'{' || (in_field && byte != b'}'));
        if in_field {
            code.push(if is_name(char::from(byte)) || byte == b'.' { byte } else { b' ' });
        }
        at += if byte == b'\\' { 2 } else { 1 };
    }
    (rest.len(), false)
}

pub fn statements(source: &str) -> Vec<PythonStatement> {
    let mut statements: Vec<PythonStatement> = Vec::new();
    let mut copied = 0;
    for line in logical_lines(source) {
        let text = source.get(copied..line.range.end).unwrap_or_default();
        copied = line.range.end;
        let goes_on = matches!(first_word(&line.code), "else" | "elif" | "except" | "finally");
        let is_decorator =
            |s: &PythonStatement| s.code.last().is_some_and(|code| code.starts_with('@'));
        match statements.last_mut() {
            Some(last) if line.indent > 0 || goes_on || is_decorator(last) => {
                last.text.push_str(text);
                last.code.push(line.code);
                last.unfinished = line.unfinished;
            }
            _ => statements.push(PythonStatement {
                text: text.to_owned(),
                code: vec![line.code],
                unfinished: line.unfinished,
            }),
        }
    }
    statements
}

fn first_word(code: &str) -> &str {
    let code = code.strip_prefix("async ").unwrap_or(code);
    code.split(|c| !is_name(c)).next().unwrap_or_default()
}

/// The names in code, leaving out attributes.
fn names(code: &str) -> impl Iterator<Item = &str> {
    let dotted = code.split(|c: char| !is_name(c) && c != '.');
    let heads = dotted.filter_map(|path| path.split('.').next());
    heads.filter(|name| name.starts_with(|c: char| !c.is_ascii_digit()))
}

/// The names that one logical line gives a value to.
fn targets(code: &str) -> Vec<&str> {
    match first_word(code) {
        "def" | "class" => names(code).filter(|name| *name != "async").skip(1).take(1).collect(),
        "import" | "from" => names(code.split_once("import").unwrap_or_default().1).collect(),
        "for" => names(code.split(" in ").next().unwrap_or_default()).skip(1).collect(),
        "with" | "except" => code.split(" as ").skip(1).filter_map(|s| names(s).next()).collect(),
        "if" | "elif" | "while" | "return" | "assert" => Vec::new(),
        _ => {
            let before_comparison = code.split("==").next().unwrap_or_default();
            let mut sides = before_comparison.split('=').collect::<Vec<_>>();
            sides.pop();
            let plain = |side: &&str| {
                let is_call = side.trim_start().trim_start_matches('(').contains('(');
                !side.is_empty()
                    && !is_call
                    && !side.contains('.')
                    && !side.ends_with(['!', '<', '>'])
            };
            let lefts =
                sides.into_iter().take_while(plain).filter_map(|side| side.split(':').next());
            lefts.filter(|left| !left.contains('[')).flat_map(names).collect()
        }
    }
}

impl PythonStatement {
    /// Its first line after any decorators.
    fn head(&self) -> &str {
        self.code.iter().find(|code| !code.starts_with('@')).map_or("", String::as_str)
    }

    pub fn keyword(&self) -> &str {
        first_word(self.head())
    }

    pub fn is_definition(&self) -> bool {
        matches!(self.keyword(), "def" | "class")
    }

    /// The function or class that it defines.
    pub fn name(&self) -> Option<&str> {
        self.is_definition().then(|| targets(self.head()).pop())?
    }

    /// Its text without the comments and blank lines before it.
    pub fn source(&self) -> &str {
        let is_filler = |line: &&str| line.trim().is_empty() || line.trim_start().starts_with('#');
        let filler = self.text.split_inclusive('\n').take_while(is_filler).map(str::len).sum();
        self.text[filler..].trim_end()
    }

    /// An import, perhaps guarded by `try`.
    pub fn is_import(&self) -> bool {
        let first = if self.keyword() == "try" { self.code.get(1) } else { self.code.first() };
        first.is_some_and(|code| {
            let list = code.split(';').next().and_then(|code| code.split_once("import "));
            // "import the module first" is prose.
            let is_item = |item: &str| {
                let words: Vec<&str> =
                    item.trim_matches([' ', '(', ')']).split_whitespace().collect();
                matches!(words[..], [] | [_] | [_, "as", _])
            };
            matches!(first_word(code), "import" | "from")
                && match list {
                    Some((_, list)) => list.split(',').all(is_item),
                    None => code.contains(" import*") || code.contains(" import("),
                }
        })
    }

    /// A function with nothing in it but a docstring, `pass` or `...`.
    pub fn is_stub(&self) -> bool {
        let is_filler = |code: &String| {
            matches!(code.as_str(), "\"\"" | "pass" | "...")
                || code.starts_with("raise NotImplemented")
        };
        self.keyword() == "def"
            && self.head().trim_end_matches(['.', ' ']).ends_with([':', ')'])
            && !self.head().contains("return ")
            && self.code.iter().skip(1).all(is_filler)
    }

    /// The names that it defines at the top level.
    pub fn binds(&self) -> Names {
        if self.is_definition() {
            return targets(self.head()).into_iter().map(str::to_owned).collect();
        }
        self.code.iter().flat_map(|code| targets(code)).map(str::to_owned).collect()
    }

    pub fn mentions(&self) -> Names {
        self.code.iter().flat_map(|code| names(code)).map(str::to_owned).collect()
    }

    /// The names that it takes from the top level: all but a function's parameters and locals.
    pub fn uses(&self) -> Names {
        let mut used = self.mentions();
        if self.keyword() != "def" {
            return used;
        }
        let list = self.head().split_once('(').unwrap_or_default().1;
        let (mut depth, mut closed) = (0, false);
        let parameters = list.split(|c| {
            depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
            closed |= depth < 0;
            c == ',' && depth == 0 && !closed
        });
        let parameters =
            parameters.filter_map(|parameter| names(parameter.split(')').next()?).next());
        let locals =
            self.code.iter().filter(|code| !code.starts_with('@')).flat_map(|c| targets(c));
        for local in parameters.chain(locals) {
            used.remove(local);
        }
        // `def f(x, limit=limit)` takes from the top level a name that it also has as its own.
        let defaults = list.split('=').skip(1).filter_map(|value| value.split([',', ')']).next());
        let globals = self.code.iter().filter(|code| first_word(code) == "global");
        used.extend(defaults.chain(globals.map(String::as_str)).flat_map(names).map(str::to_owned));
        used
    }
}

/// The statements of `others` that define names which `own` uses and lacks, in their order.
pub fn borrowed(own: &[PythonStatement], others: &[PythonStatement]) -> Vec<PythonStatement> {
    let mut definers = std::collections::HashMap::new();
    for (index, statement) in others.iter().enumerate() {
        definers.extend(statement.binds().into_iter().map(|name| (name, index)));
    }
    for name in own.iter().flat_map(PythonStatement::binds) {
        definers.remove(&name);
    }
    let mut wanted: Vec<String> = own.iter().flat_map(PythonStatement::uses).collect();
    // There is no telling which names `import *` gives.
    let is_star =
        |index: &usize| others[*index].is_import() && others[*index].head().ends_with('*');
    let mut taken: std::collections::BTreeSet<usize> = (0..others.len()).filter(is_star).collect();
    while let Some(name) = wanted.pop() {
        if let Some(index) = definers.remove(&name).filter(|index| taken.insert(*index)) {
            wanted.extend(others[index].uses());
        }
    }
    taken.into_iter().map(|index| others[index].clone()).collect()
}

/// A finding, if Python source has evidently lost its indentation in pasting.
pub fn lost_indentation(python: &str) -> Option<String> {
    const OPENERS: [&str; 11] =
        ["def", "class", "if", "elif", "else", "for", "while", "try", "except", "finally", "with"];
    let lines = logical_lines(python);
    let opens =
        |line: &SourceLine| line.code.ends_with(':') && OPENERS.contains(&first_word(&line.code));
    let headers: Vec<&[SourceLine]> = lines.windows(2).filter(|pair| opens(&pair[0])).collect();
    // A block that holds only a comment is empty, but its indentation is there.
    let is_flat = |pair: &&&[SourceLine]| {
        let rest = python.get(pair[0].range.end..).unwrap_or_default();
        let next = rest.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        next.len() - next.trim_start().len() == pair[0].indent
    };
    let flat: Vec<_> = headers.iter().filter(is_flat).collect();
    let first = flat.first().filter(|_| flat.len() * 2 >= headers.len())?;
    let line = python.get(..first[0].range.start)?.matches('\n').count() + 1;
    Some(format!(
        "The code seems to have lost its indentation in pasting: nothing is indented under the \
         `{}` on line {line}. Copy it again from the original, with its leading spaces.",
        first_word(&first[0].code)
    ))
}
