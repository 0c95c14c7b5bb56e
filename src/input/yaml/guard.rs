//! One pass over YAML's events that refuses whatever serde_yaml would misread or choke on.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, ScanError, Span};

use super::node::{Content, Entry, Node, literal};
use crate::base::Fault;
use crate::base::text::clip;
use crate::input::MIB;

const MAX_DEPTH: usize = 64;

/// What aliases may add to a file, counting each node as `NODE_WEIGHT` bytes plus its text.
const MAX_ALIASED: usize = 32 * MIB;
const NODE_WEIGHT: usize = 64;

/// Keys that hold free text, where even `word # word` is more likely meant than a comment.
const PROSE_KEYS: [&str; 9] = [
    "question",
    "expected",
    "input",
    "reply",
    "output",
    "program",
    "completion",
    "solution",
    "source",
];

pub struct Scanned {
    /// The root of each document that is not empty.
    pub roots: Vec<Arc<Node>>,
    /// serde_yaml cannot read the text as it is: it has merge keys or empty documents.
    pub needs_flattening: bool,
}

/// A finished node, with its weight and depth once aliases are expanded.
#[derive(Clone)]
struct Measured {
    node: Arc<Node>,
    weight: usize,
    depth: usize,
}

/// A list or map whose end has not been reached.
struct Unclosed {
    node: Node,
    anchor: usize,
    weight: usize,
    depth: usize,
    key: Option<(String, usize)>,
    key_lines: HashMap<String, usize>,
}

struct Guard<'a> {
    path: &'a Path,
    cursor: Cursor<'a>,
    /// What follows the last key on its line, where an empty value would have been.
    after_key: &'a str,
    open: Vec<Unclosed>,
    anchors: HashMap<usize, Measured>,
    aliased: usize,
    scanned: Scanned,
}

pub fn check(path: &Path, text: &str) -> Result<Scanned, Fault> {
    let mut guard = Guard {
        path,
        cursor: Cursor { rest: text, line: 1, column: 0 },
        after_key: "",
        open: Vec::new(),
        anchors: HashMap::new(),
        aliased: 0,
        scanned: Scanned { roots: Vec::new(), needs_flattening: false },
    };
    // The parser takes a NUL for the end of the text, which would drop the rest unseen.
    if let Some(at) = text.find('\0') {
        let line = text[..at].matches('\n').count() + 1;
        return Err(guard.fault(line, "the text holds a NUL byte", "save the file as UTF-8"));
    }
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| guard.syntax(&error, text))?;
        guard.event(event, span)?;
    }
    Ok(guard.scanned)
}

impl<'a> Guard<'a> {
    fn event(&mut self, event: Event<'_>, span: Span) -> Result<(), Fault> {
        let line = span.start.line();
        match event {
            Event::Scalar(text, style, anchor, tag) => {
                if let Some(tag) = tag.as_ref().filter(|tag| !tag.is_yaml_core_schema()) {
                    let cause = format!("YAML takes `{}` for a tag", clip(&tag.to_string(), 40));
                    return Err(self.fault(line, &cause, "put the value in quotes"));
                }
                let plain = style == ScalarStyle::Plain;
                self.check_hash(&text, plain, span)?;
                let plain = plain && tag.is_none_or(|tag| tag.suffix != "str");
                let weight = NODE_WEIGHT + text.len();
                let content = Content::Scalar { text: text.into_owned(), plain };
                self.add(
                    Measured { node: Arc::new(Node { line, content }), weight, depth: 0 },
                    anchor,
                )
            }
            Event::SequenceStart(anchor, _) => self.begin(line, Content::List(Vec::new()), anchor),
            Event::MappingStart(anchor, _) => self.begin(line, Content::Map(Vec::new()), anchor),
            Event::SequenceEnd | Event::MappingEnd => self.end(),
            Event::Alias(anchor) => self.alias(line, anchor),
            _ => Ok(()),
        }
    }

    fn begin(&mut self, line: usize, content: Content, anchor: usize) -> Result<(), Fault> {
        if self.open.len() >= MAX_DEPTH {
            return Err(self.too_deep(line));
        }
        let (node, key_lines) = (Node { line, content }, HashMap::new());
        self.open.push(Unclosed {
            node,
            anchor,
            weight: NODE_WEIGHT,
            depth: 1,
            key: None,
            key_lines,
        });
        Ok(())
    }

    fn end(&mut self) -> Result<(), Fault> {
        let Some(Unclosed { mut node, anchor, weight, depth, .. }) = self.open.pop() else {
            return Ok(());
        };
        if let Content::Map(entries) = &mut node.content
            && let Some(at) = entries.iter().position(|entry| entry.key == "<<")
        {
            let merge = entries.remove(at);
            self.merge(entries, &merge)?;
        }
        self.add(Measured { node: Arc::new(node), weight, depth }, anchor)
    }

    /// Applies `<<`: the map's own keys win, then those of earlier maps.
    fn merge(&mut self, entries: &mut Vec<Entry>, merge: &Entry) -> Result<(), Fault> {
        self.scanned.needs_flattening = true;
        let sources = match &merge.value.content {
            Content::List(items) => items.as_slice(),
            _ => std::slice::from_ref(&merge.value),
        };
        let mut keys: HashSet<String> = entries.iter().map(|entry| entry.key.clone()).collect();
        for source in sources {
            let Content::Map(more) = &source.content else {
                return Err(self.fault(
                    merge.line,
                    "`<<` merges only maps",
                    "give it a map's alias",
                ));
            };
            entries.extend(more.iter().filter(|entry| keys.insert(entry.key.clone())).cloned());
        }
        Ok(())
    }

    fn alias(&mut self, line: usize, anchor: usize) -> Result<(), Fault> {
        let Some(target) = self.anchors.get(&anchor).cloned() else {
            return Err(self.fault(line, "this alias is inside its own anchor", "write it out"));
        };
        self.aliased += target.weight;
        if self.aliased > MAX_ALIASED {
            let cause = format!("aliases expand past the limit of {} MiB", MAX_ALIASED / MIB);
            return Err(self.fault(line, &cause, "use fewer aliases within aliases"));
        }
        if self.open.len() + target.depth > MAX_DEPTH {
            return Err(self.too_deep(line));
        }
        self.add(target, 0)
    }

    fn add(&mut self, child: Measured, anchor: usize) -> Result<(), Fault> {
        if anchor != 0 {
            self.anchors.insert(anchor, child.clone());
        }
        let Measured { node, weight, depth } = child;
        let Some(parent) = self.open.last_mut() else {
            if node.is_null() {
                self.scanned.needs_flattening = true;
            } else {
                self.scanned.roots.push(node);
            }
            return Ok(());
        };
        parent.weight += weight;
        parent.depth = parent.depth.max(depth + 1);
        match (&mut parent.node.content, parent.key.take(), &node.content) {
            (Content::List(items), ..) => items.push(node),
            (Content::Map(entries), Some((key, line)), _) => {
                entries.push(Entry { key, line, value: node });
            }
            (_, _, Content::Scalar { text, .. }) => {
                parent.key = Some((text.clone(), node.line));
                if let Some(first) = parent.key_lines.insert(text.clone(), node.line) {
                    let cause =
                        format!("duplicate key `{}`, first on line {first}", clip(text, 60));
                    return Err(self.fault(node.line, &cause, "keep one of the two"));
                }
            }
            _ => {
                let remedy = "put text that starts with a bracket or a brace in quotes";
                return Err(self.fault(node.line, "a list or a map is used as a key", remedy));
            }
        }
        Ok(())
    }

    /// Refuses an unquoted value that a `#` cuts short, unless what follows reads as a comment.
    fn check_hash(&mut self, text: &str, plain: bool, span: Span) -> Result<(), Fault> {
        let parent = self.open.last();
        let key = parent.and_then(|parent| parent.key.as_ref());
        if key.is_none() && parent.is_some_and(|p| matches!(p.node.content, Content::Map(_))) {
            self.after_key = self.cursor.after(span.end);
            return Ok(());
        }
        let is_empty = text.is_empty() || (text == "~" && span.is_empty());
        let (line, after) = match key {
            _ if !plain => return Ok(()),
            Some((_, line)) if is_empty => (*line, self.after_key.trim_start_matches(':')),
            _ => (span.end.line(), self.cursor.after(span.end)),
        };
        let unspaced = after.trim_start_matches([' ', '\t']);
        let Some(comment) = unspaced.strip_prefix('#') else { return Ok(()) };
        let close = after.len() - unspaced.len() == 1;
        let glued = comment.starts_with(|c: char| !c.is_whitespace());
        let prose = key.is_some_and(|(key, _)| PROSE_KEYS.contains(&key.as_str()));
        let cuts = if prose { glued || (close && literal(text).is_none()) } else { glued && close };
        if !cuts {
            return Ok(());
        }
        let lost = clip(unspaced.lines().next().unwrap_or_default(), 40);
        let cause = format!("YAML would cut this value off at the unquoted `#` and drop `{lost}`");
        let remedy = "put the value in quotes, or write a comment as two spaces, `#` and a space";
        Err(self.fault(line, &cause, remedy))
    }

    fn syntax(&self, error: &ScanError, text: &str) -> Fault {
        let (line, info) = (error.marker().line(), error.info());
        if info.contains("recursion limit") {
            return self.too_deep(line);
        }
        let source = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
        let remedy = if info.contains("tab") || source.trim_start_matches(' ').starts_with('\t') {
            "indent with spaces, not tabs"
        } else if source.starts_with("```") {
            "remove the Markdown fence around the file"
        } else if text.lines().take(line).skip(line.saturating_sub(2)).any(|l| l.contains('\u{A0}'))
        {
            "replace the no-break space on this line or the one before with a plain space"
        } else if info.contains("escape") {
            "in double quotes write a backslash as `\\\\`, or use single quotes"
        } else if info.contains("quoted") {
            "close the quotes, and indent any further lines of the value"
        } else if info.contains("anchor") {
            "put a value that starts with `*` or `&` in quotes"
        } else {
            "check the indentation, and put a value that holds `: ` or starts with a sign in quotes"
        };
        self.fault(line, &format!("invalid YAML: {info}"), remedy)
    }

    fn too_deep(&self, line: usize) -> Fault {
        let cause = format!("nesting is deeper than the limit of {MAX_DEPTH} levels");
        self.fault(line, &cause, "flatten it, or put text in quotes")
    }

    fn fault(&self, line: usize, cause: &str, remedy: &str) -> Fault {
        Fault::in_file(self.path, cause).at_line(line).remedy(remedy)
    }
}

/// Walks forward through the text, so that looking behind every scalar takes one pass in all.
struct Cursor<'a> {
    rest: &'a str,
    line: usize,
    column: usize,
}

impl<'a> Cursor<'a> {
    fn after(&mut self, mark: Marker) -> &'a str {
        while self.line < mark.line() {
            self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest);
            (self.line, self.column) = (self.line + 1, 0);
        }
        if self.line > mark.line() || self.column > mark.col() {
            return "";
        }
        let mut chars = self.rest.chars();
        chars.by_ref().take(mark.col() - self.column).for_each(drop);
        (self.rest, self.column) = (chars.as_str(), mark.col());
        self.rest
    }
}
