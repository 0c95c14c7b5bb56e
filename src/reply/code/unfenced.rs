//! Finds code that has no fence around it: in tags, in JSON, among prose, or between backticks.

use std::collections::HashMap;

use serde_json::value::RawValue;

use super::fence::{Block, linked};
use super::language;
use super::python::is_name;
use crate::reply::keep;

/// Words that a line of code may start with and a sentence seldom does, in lower case.
const KEYWORDS: [&str; 44] = [
    "import", "from", "def", "async", "class", "if", "elif", "else", "for", "while", "try",
    "except", "finally", "with", "return", "assert", "pass", "break", "continue", "raise", "del",
    "global", "print", "using", "typedef", "template", "struct", "static", "int", "long", "void",
    "signed", "public", "private", "package", "const", "let", "var", "function", "fn", "use",
    "impl", "func", "yield",
];

/// Which of Python's triple quotes is open at the end of a line, if any.
#[derive(Clone, Copy, Default)]
pub struct OpenString(Option<&'static str>);

impl OpenString {
    pub fn is_open(self) -> bool {
        self.0.is_some()
    }

    pub fn after(mut self, line: &str) -> Self {
        let mut rest = line.as_bytes();
        while !rest.is_empty() {
            let quotes = ["\"\"\"", "'''"].into_iter().find(|q| rest.starts_with(q.as_bytes()));
            match (self.0, quotes) {
                (None, Some(_)) => self.0 = quotes,
                (Some(open), Some(found)) if open == found => self.0 = None,
                _ => {}
            }
            rest = &rest[quotes.map_or(1, str::len)..];
        }
        self
    }
}

pub fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    (line.starts_with('#') && !line.starts_with("##") && !is_directive(line))
        || line.starts_with("//")
        || line.starts_with("/*")
}

/// The lines that are neither blank nor comments.
pub fn code_lines(code: &str) -> impl Iterator<Item = &str> {
    code.lines().filter(|line| !line.trim().is_empty() && !is_comment(line))
}

fn is_directive(line: &str) -> bool {
    ["#include", "#define", "#pragma", "#if", "#else", "#endif", "#[", "#!"]
        .iter()
        .any(|directive| line.starts_with(directive))
}

/// Whether a line could be nothing but the first of a program.
pub fn opens_program(line: &str) -> bool {
    ["import ", "from ", "def ", "#include", "use ", "package "].iter().any(|w| line.starts_with(w))
}

/// Whether a line, taken alone, reads as code and not as a sentence.
pub fn is_statement(line: &str) -> bool {
    let line = line.trim();
    let (word, rest) = line.split_at(line.find(|c| !is_name(c)).unwrap_or(line.len()));
    if word.is_empty() {
        return is_directive(line) || line.starts_with(['@', '{', '}']) || line.ends_with(';');
    }
    if word.starts_with(|c: char| c.is_ascii_digit()) {
        return false;
    }
    if KEYWORDS.contains(&word) && !rest.starts_with([',', '\'', '.']) {
        return !reads_as_sentence(line) && (word != "from" || line.contains(" import"));
    }
    let member = rest.strip_prefix('.').or_else(|| rest.strip_prefix("::"));
    let continues = rest.starts_with(['(', '[']) || member.is_some_and(|m| m.starts_with(is_name));
    (continues && !line.ends_with('.'))
        || line.ends_with([';', '{'])
        || is_assignment(line)
        || is_signature(line)
}

/// Four words in a row, none of them a keyword or in a string or comment, or a full stop.
fn reads_as_sentence(line: &str) -> bool {
    const OPERATORS: [&str; 7] = ["in", "is", "not", "and", "or", "as", "lambda"];
    let code = line.split(['"', '\'', '#', '/']).next().unwrap_or_default();
    let is_plain = |word: &str| {
        !word.is_empty()
            && word.chars().all(char::is_alphabetic)
            && !KEYWORDS.contains(&word)
            && !OPERATORS.contains(&word)
    };
    let in_a_row = |run: usize, word| if run == 4 || is_plain(word) { 4.min(run + 1) } else { 0 };
    code.split(' ').fold(0, in_a_row) == 4
        || line.strip_suffix('.').is_some_and(|s| code == line && s.ends_with(char::is_alphabetic))
}

/// `ll add(ll a, ll b)`, with its brace on the next line.
fn is_signature(line: &str) -> bool {
    let Some((start, _)) = line.split_once('(') else { return false };
    line.ends_with(')')
        && start.ends_with(is_name)
        && start.split(' ').count() <= 3
        && !start.starts_with(char::is_uppercase)
        && !start.contains(':')
}

fn is_assignment(line: &str) -> bool {
    let Some((targets, _)) = line.split_once('=') else { return false };
    let targets = targets.trim_end_matches(['+', '-', '*', '/', '%', '|', '&', '^', '<', '>']);
    let targets = targets.split(':').next().unwrap_or_default();
    let is_target = |target: &str| target.trim_matches([' ', '*', '(', ')']).chars().all(is_name);
    targets.split(',').all(is_target) && !reads_as_sentence(line)
}

/// Whether a line can go on with code that `previous` belongs to.
fn continues_code(line: &str, previous: &str) -> bool {
    line.trim().is_empty()
        || line.starts_with([' ', '\t', ')', ']', '(', '[', '"', '\''])
        || previous.trim_end().ends_with([',', '(', '[', '\\'])
        || is_comment(line)
        || is_statement(line)
}

/// The length of the code that `text` starts with, up to the first line of prose.
pub fn code_length(text: &str) -> usize {
    let (mut length, mut previous, mut string) = (0, "", OpenString::default());
    let mut in_comment = false;
    for line in text.split_inclusive('\n') {
        let is_last = length + line.len() == text.len();
        // A reply that stops in the middle of a name leaves a word that is no prose.
        let is_stump =
            is_last && !previous.trim().is_empty() && line.trim_end().chars().all(is_name);
        if !string.is_open() && !in_comment && !is_stump && !continues_code(line, previous) {
            break;
        }
        in_comment = (in_comment || line.starts_with("/*")) && !line.contains("*/");
        (length, previous, string) = (length + line.len(), line, string.after(line));
    }
    length
}

/// Runs of code among the lines of `prose`.
pub fn runs(prose: &str) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    let (mut said, mut at) = (0, 0);
    while let Some(line) = prose[at..].split_inclusive('\n').next() {
        let rest = &prose[at..];
        let starts = is_statement(line) || line.starts_with("\"\"\"") || line.starts_with("/*");
        let length = if starts { run_length(rest) } else { 0 };
        if length > 0 {
            let before = prose[said..at].to_owned();
            let text = format!("{}\n", rest[..length].trim_end());
            keep(&mut blocks, Block { text, before, ..Block::default() });
            said = at + length;
        }
        at += length.max(line.len());
    }
    linked(blocks, &prose[said..])
}

/// As `code_length`, less a last word set in the margin, such as a heading.
fn run_length(text: &str) -> usize {
    let code = text[..code_length(text)].trim_end();
    match code.rsplit_once('\n') {
        Some((rest, last)) if last.chars().all(is_name) && !is_statement(last) => rest.len(),
        _ => code.len(),
    }
}

/// Code between backticks within a sentence, or after its colon.
pub fn spans(prose: &str) -> Vec<Block> {
    let prose = if prose.contains('`') {
        prose.replace("``", "`")
    } else {
        prose.lines().map(backticked).collect()
    };
    let (mut blocks, mut pieces) = (Vec::new(), prose.split('`'));
    let mut before = pieces.next().unwrap_or_default();
    while let (Some(code), Some(after)) = (pieces.next(), pieces.next()) {
        if code.trim().lines().next().is_some_and(is_statement) {
            let (text, before, after) = (format!("{}\n", code.trim()), before.into(), after.into());
            keep(&mut blocks, Block { text, before, after, ..Block::default() });
        }
        before = after;
    }
    blocks
}

fn backticked(line: &str) -> String {
    match line.split_once(": ") {
        Some((words, code)) if !is_statement(line) && code.ends_with(')') => {
            format!("{words}: `{code}`\n")
        }
        _ => format!("{line}\n"),
    }
}

/// The reply with tags, other marks or a JSON object around its code rewritten as fences.
pub fn refenced(reply: &str) -> Option<String> {
    const TAGS: [(&str, &str); 7] = [
        ("<code", "</code>"),
        ("<pre", "</pre>"),
        ("<solution", "</solution>"),
        ("<program", "</program>"),
        ("<python", "</python>"),
        ("[python", "[/python]"),
        ("[code", "[/code]"),
    ];
    if let Some(fenced) = from_json(reply) {
        return Some(fenced);
    }
    if reply.contains("```") {
        // A reply that was escaped once too often has `\n` for every line break.
        let is_escaped = !reply.trim().contains('\n') && reply.contains("\\n```");
        let quoted = || format!("\"{}\"", reply.trim().replace("\\\"", "\"").replace('"', "\\\""));
        return is_escaped.then(|| serde_json::from_str(&quoted()).ok())?;
    }
    let opens =
        |line: &str, marks: &str| line.strip_prefix(marks).is_some_and(language::is_program_tag);
    if let Some(marks) =
        ["'''", "``", "´´´"].into_iter().find(|marks| reply.lines().any(|line| opens(line, marks)))
    {
        let fenced = |line: &str| {
            let is_fence = line == marks || opens(line, marks);
            line.replacen(marks, "```", usize::from(is_fence)) + "\n"
        };
        return Some(reply.lines().map(fenced).collect());
    }
    let lower = reply.to_ascii_lowercase();
    let (opener, closer) = TAGS.into_iter().find(|(_, closer)| lower.contains(closer))?;
    let (mut fenced, mut at) = (String::new(), 0);
    while let Some(start) = lower[at..].find(opener).map(|found| at + found) {
        let Some(end) = lower[start..].find(closer).map(|found| start + found) else { break };
        let (attributes, code) = reply[start..end].split_once(['>', ']']).unwrap_or_default();
        let attributes = attributes.to_lowercase();
        let mut words = attributes.split(|c: char| !is_name(c) && c != '+');
        let tag = words.find(|word| language::is_program_tag(word)).unwrap_or_default();
        let is_html = matches!(opener, "<code" | "<pre");
        let code = if is_html { unescaped(code) } else { code.to_owned() };
        fenced += &format!("{}\n```{tag}\n{}\n```\n", &reply[at..start], code.trim_matches('\n'));
        at = end + closer.len();
    }
    Some(fenced + &reply[at..])
}

fn unescaped(html: &str) -> String {
    [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&#39;", "'"),
        ("&#x27;", "'"),
        ("&amp;", "&"),
    ]
    .iter()
    .fold(html.to_owned(), |text, (entity, plain)| text.replace(entity, plain))
}

/// Structured output: an object, perhaps in a fence of its own, with the code in one field.
fn from_json(reply: &str) -> Option<String> {
    let text = reply.trim().trim_matches('`').trim_start_matches("json").trim_start();
    let object: HashMap<String, &RawValue> =
        text.starts_with('{').then(|| serde_json::from_str(text).ok())??;
    let field = |key: &str| serde_json::from_str::<String>(object.get(key)?.get()).ok();
    let code = ["code", "program", "solution", "source", "answer"].into_iter().find_map(field)?;
    if code.trim_start().starts_with("```") {
        return Some(code);
    }
    Some(format!("~~~~~~{}\n{code}\n~~~~~~\n", field("language").unwrap_or_default()))
}

/// What a shell block writes to files with `cat > FILE <<END`, or else the block itself.
pub fn here_documents(block: &Block) -> Vec<Block> {
    let word = |text: &str| {
        let word = text.trim_start_matches(['-', ' ']).split(' ').next().unwrap_or_default();
        word.trim_matches(['"', '\'']).to_owned()
    };
    let (mut files, mut lines) = (Vec::new(), block.text.lines());
    while let Some(command) = lines.find(|line| line.starts_with("cat ")) {
        let (Some((_, end)), Some((_, file))) = (command.split_once("<<"), command.split_once('>'))
        else {
            continue;
        };
        let (end, info) = (word(end), word(file));
        let Some(tag) = info.rsplit_once('.').map(|(_, tag)| tag.to_owned()) else { continue };
        let text = lines.by_ref().take_while(|line| line.trim() != end);
        let text = text.flat_map(|line| [line, "\n"]).collect();
        keep(&mut files, Block { tag, info, text, ..Block::default() });
    }
    if let Some(first) = files.first_mut() {
        first.before.clone_from(&block.before);
    }
    let Some(last) = files.last_mut() else { return vec![block.clone()] };
    (last.after, last.cut_off) = (block.after.clone(), block.cut_off);
    files
}
