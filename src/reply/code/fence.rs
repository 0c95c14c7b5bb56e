//! Splits a reply at its code fences, however carelessly they were written.

use std::collections::HashMap;

use super::language;
use super::unfenced::{self, OpenString};
use crate::reply::keep;

/// How deep fences inside a fence of Markdown are followed.
const MAX_NESTING: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct Block {
    /// The language that the fence names, in lower case; empty if it names none.
    pub tag: String,
    /// All that follows the opening fence on its line.
    pub info: String,
    /// Without the indentation of the fence itself, and ending in a line break.
    pub text: String,
    /// The prose between the previous block and this one.
    pub before: String,
    /// The prose between this block and the next.
    pub after: String,
    /// The reply ends inside it.
    pub cut_off: bool,
}

/// A run of three or more backticks or tildes, and the rest of its line.
struct Fence<'a> {
    prefix: &'a str,
    mark: char,
    length: usize,
    info: &'a str,
}

impl<'a> Fence<'a> {
    fn find(line: &'a str) -> Option<Self> {
        let tildes = || line.find("~~~").filter(|at| is_margin(&line[..*at]));
        let (prefix, run) = line.split_at(line.find("```").or_else(tildes)?);
        let mark = run.chars().next()?;
        let info = run.trim_start_matches(mark);
        Some(Self { prefix, mark, length: run.len() - info.len(), info: info.trim() })
    }

    fn starts_line(&self) -> bool {
        is_margin(self.prefix)
    }

    fn names_language(&self) -> bool {
        language::is_tag(&tag(self.info))
    }

    /// In the middle of a sentence, backticks are more often talked about than used.
    fn opens(&self) -> bool {
        self.starts_line() || self.info.is_empty() || language::is_tag(&self.info.to_lowercase())
    }
}

/// Whether text is only indentation, quotation marks of Markdown and a list's bullet.
fn is_margin(text: &str) -> bool {
    text.chars().all(|c| c.is_whitespace() || c.is_ascii_digit() || ">-*+.)".contains(c))
}

/// The language in `Python title="a.py"`, `{.python}`, `language-c`, `rust,ignore` or `add.py`.
fn tag(info: &str) -> String {
    let info = info.trim_start_matches(['{', '.', ' ', '[', '<']).to_lowercase();
    let is_end = |c: char| c.is_whitespace() || ":,{}[]()=>".contains(c);
    let word = info.trim_start_matches("language-").split(is_end).next().unwrap_or_default();
    match word.rsplit_once('.') {
        Some((_, extension)) if extension.starts_with(char::is_alphabetic) => extension.to_owned(),
        Some((name, _version)) => name.to_owned(),
        None => word.to_owned(),
    }
}

/// The fenced blocks in order, and the prose after the last of them (or all of it, if none).
pub fn blocks(reply: &str) -> (Vec<Block>, String) {
    let mut splitter = Splitter::default();
    splitter.split(reply, 0);
    (linked(splitter.blocks, &splitter.prose), splitter.prose)
}

/// Gives each block the prose after it: that before the next one, or else `closing`.
pub fn linked(mut blocks: Vec<Block>, closing: &str) -> Vec<Block> {
    let mut after = closing.to_owned();
    for block in blocks.iter_mut().rev() {
        block.after = std::mem::replace(&mut after, block.before.clone());
    }
    blocks
}

#[derive(Default)]
struct Splitter {
    blocks: Vec<Block>,
    prose: String,
}

enum FenceEnd<'a> {
    /// With what follows the closing fence on its line.
    Closed(&'a str),
    /// Another block opens before this one was closed.
    Interrupted,
    CutOff,
}

impl Splitter {
    fn split(&mut self, text: &str, depth: usize) {
        let ahead = Ahead::of(text);
        let mut lines = text.lines().enumerate();
        while let Some((_, line)) = lines.next() {
            match Fence::find(line) {
                Some(fence) if fence.info.contains("```") => self.one_line(&fence),
                Some(fence) if fence.opens() => {
                    self.say(fence.prefix);
                    let (body, ending) = body(&fence, &mut lines, &ahead);
                    self.block(&fence, body, &ending, depth);
                }
                _ => self.say(line),
            }
        }
    }

    fn say(&mut self, line: &str) {
        self.prose.push_str(line);
        self.prose.push('\n');
    }

    fn one_line(&mut self, fence: &Fence<'_>) {
        let (inside, rest) = fence.info.split_once("```").unwrap_or_default();
        let (tag, code) = match inside.split_once(' ') {
            Some((word, code)) if language::is_tag(word) && !code.starts_with('=') => (word, code),
            _ => ("", inside),
        };
        self.say(fence.prefix);
        self.push(tag.to_owned(), "", format!("{}\n", code.trim()), false);
        self.say(rest.trim_start_matches('`'));
    }

    fn block(&mut self, fence: &Fence<'_>, mut text: String, ending: &FenceEnd<'_>, depth: usize) {
        let mut tag = tag(fence.info);
        if !fence.names_language() && unfenced::is_statement(fence.info) {
            // The first line of code shares the fence's line.
            (tag, text) = (String::new(), format!("{}\n{text}", fence.info));
        } else if let Some((_, code)) = fence.info.split_once(' ')
            && fence.names_language()
            && unfenced::opens_program(code)
        {
            text = format!("{code}\n{text}");
        } else if let Some((first, rest)) = text.trim_start().split_once('\n')
            && language::is_program_tag(&first.trim().to_lowercase())
            && (tag.is_empty() || first.trim().eq_ignore_ascii_case(&tag))
            && rest.lines().any(unfenced::is_statement)
        {
            (tag, text) = (first.trim().to_lowercase(), rest.to_owned());
        }
        let mut inner = text.lines().filter_map(Fence::find);
        let holds_fences =
            inner.any(|inner| inner.names_language()) && unfenced::code_length(&text) < text.len();
        if matches!(tag.as_str(), "" | "markdown" | "md") && holds_fences && depth < MAX_NESTING {
            self.split(&text, depth + 1);
        } else if let FenceEnd::Closed(_) = ending {
            self.push(tag, fence.info, text, false);
        } else {
            let has_code = language::is_program_tag(&tag) || language::evident(&text).is_some();
            let end = if has_code { unfenced::code_length(&text) } else { text.len() };
            let prose = text.split_off(end);
            let cut_off = matches!(ending, FenceEnd::CutOff) && prose.trim().is_empty();
            self.push(tag, fence.info, text, cut_off);
            self.prose = prose;
        }
        if let FenceEnd::Closed(rest) = ending {
            self.say(rest);
        }
    }

    fn push(&mut self, tag: String, info: &str, text: String, cut_off: bool) {
        let before = std::mem::take(&mut self.prose);
        let (info, after) = (info.to_owned(), String::new());
        keep(&mut self.blocks, Block { tag, info, text, before, after, cut_off });
    }
}

/// The last line on which each thing occurs that could still close what is open.
#[derive(Default)]
struct Ahead {
    triple_quotes: usize,
    /// By the length of the fence.
    bare_fences: HashMap<usize, usize>,
}

impl Ahead {
    fn of(text: &str) -> Self {
        let mut ahead = Self::default();
        for (index, line) in text.lines().enumerate() {
            if OpenString::default().after(line).is_open() {
                ahead.triple_quotes = index;
            }
            let bare = Fence::find(line).filter(|fence| fence.info.is_empty());
            ahead.bare_fences.extend(bare.map(|fence| (fence.length, index)));
        }
        ahead
    }
}

/// Takes from `lines` the text of the block that `opener` opens, and says how it ends.
fn body<'a>(
    opener: &Fence<'_>,
    lines: &mut (impl Iterator<Item = (usize, &'a str)> + Clone),
    ahead: &Ahead,
) -> (String, FenceEnd<'a>) {
    let margin = if opener.starts_line() { opener.prefix } else { "" };
    // Indentation goes only if the code shares it: models often indent the fence alone.
    let first = lines.clone().map(|(_, line)| line).find(|line| !line.trim().is_empty());
    let width = first.map_or(0, |line| margin_width(line, margin));
    let margin = margin.get(..width).unwrap_or(margin);
    let mut text = String::new();
    let mut string = OpenString::default();
    // A shorter fence is part of the text only while one as long as the opener is still to come.
    let closer = ahead.bare_fences.get(&opener.length).copied().unwrap_or(0);
    loop {
        let here = lines.clone();
        let Some((index, whole)) = lines.next() else { return (text, FenceEnd::CutOff) };
        let line = &whole[margin_width(whole, margin)..];
        let in_string = string.is_open() && index <= ahead.triple_quotes;
        string = string.after(line);
        match Fence::find(line).filter(|fence| fence.mark == opener.mark && !in_string) {
            Some(fence) if fence.length < opener.length && index < closer => {}
            Some(fence) if fence.names_language() && fence.opens() => {
                *lines = here;
                return (text, FenceEnd::Interrupted);
            }
            Some(fence) if fence.prefix.trim_matches([' ', '\t', '>']).is_empty() => {
                return (text, FenceEnd::Closed(fence.info));
            }
            Some(fence) if fence.info.is_empty() && !unfenced::is_comment(line) => {
                return (text + fence.prefix + "\n", FenceEnd::Closed(""));
            }
            _ => {}
        }
        text.push_str(line);
        text.push('\n');
    }
}

/// How much of a fence's margin a line repeats. Spaces stand in for a bullet.
fn margin_width(line: &str, margin: &str) -> usize {
    let repeats =
        |(own, fence): &(u8, u8)| matches!(own, b' ' | b'\t') || (*own, *fence) == (b'>', b'>');
    line.bytes().zip(margin.bytes()).take_while(repeats).count()
}
