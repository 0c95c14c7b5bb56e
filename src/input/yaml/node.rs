//! YAML as a tree that keeps every scalar as written and the line it is on.

use std::sync::Arc;

#[derive(Debug)]
pub struct Node {
    pub line: usize,
    pub content: Content,
}

#[derive(Debug)]
pub enum Content {
    /// `plain` scalars had no quotes, so they may be numbers, booleans or null.
    Scalar {
        text: String,
        plain: bool,
    },
    List(Vec<Arc<Node>>),
    Map(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    pub line: usize,
    pub value: Arc<Node>,
}

impl Node {
    pub fn is_null(&self) -> bool {
        matches!(&self.content, Content::Scalar { text, plain: true }
            if matches!(text.as_str(), "" | "~" | "null" | "Null" | "NULL"))
    }

    /// A scalar other than null, exactly as written.
    pub fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Scalar { text, .. } if !self.is_null() => Some(text),
            _ => None,
        }
    }

    pub fn items(&self) -> Option<Vec<&Node>> {
        let Content::List(items) = &self.content else { return None };
        Some(items.iter().map(|item| &**item).collect())
    }

    /// The child with a key or an index, and the line that it is introduced on.
    pub(super) fn child(&self, step: &str) -> Option<(usize, &Node)> {
        match &self.content {
            Content::Scalar { .. } => None,
            Content::List(items) => items.get(step.parse::<usize>().ok()?).map(|n| (n.line, &**n)),
            Content::Map(entries) => {
                entries.iter().find(|entry| entry.key == step).map(|e| (e.line, &*e.value))
            }
        }
    }

    /// JSON text, with numbers of any size kept whole.
    pub fn json(&self) -> String {
        let mut writer = JsonText { json: String::new(), line: None };
        writer.node(self);
        writer.json
    }

    /// The same as YAML that has no aliases or merge keys, with keys on their original lines.
    pub(super) fn flattened(&self) -> String {
        let mut writer = JsonText { json: String::new(), line: Some(1) };
        writer.node(self);
        writer.json
    }
}

struct JsonText {
    json: String,
    /// The line being written, when writing YAML.
    line: Option<usize>,
}

impl JsonText {
    fn node(&mut self, node: &Node) {
        match &node.content {
            Content::Scalar { .. } if node.is_null() => self.json.push_str("null"),
            Content::Scalar { text, plain: true } => match literal(text) {
                Some(_) if self.line.is_some() => self.json.push_str(text),
                Some(literal) => self.json.push_str(&literal),
                None => self.string(text),
            },
            Content::Scalar { text, .. } => self.string(text),
            Content::List(items) => {
                self.json.push('[');
                for (index, item) in items.iter().enumerate() {
                    self.begin_member(index, item.line);
                    self.node(item);
                }
                self.json.push(']');
            }
            Content::Map(entries) => {
                self.json.push('{');
                for (index, entry) in entries.iter().enumerate() {
                    self.begin_member(index, entry.line);
                    self.string(&entry.key);
                    self.json.push(':');
                    self.node(&entry.value);
                }
                self.json.push('}');
            }
        }
    }

    fn begin_member(&mut self, index: usize, line: usize) {
        if index > 0 {
            self.json.push(',');
        }
        if let Some(current) = self.line.filter(|current| *current < line) {
            self.json.push_str(&"\n".repeat(line - current));
            self.line = Some(line);
        }
    }

    fn string(&mut self, text: &str) {
        self.json.push_str(&serde_json::Value::from(text).to_string());
    }
}

/// The JSON for a plain scalar that is a boolean or a decimal number. `007` stays text.
pub(super) fn literal(text: &str) -> Option<String> {
    if matches!(text, "true" | "True" | "TRUE" | "false" | "False" | "FALSE") {
        return Some(text.to_ascii_lowercase());
    }
    let sign = if text.starts_with('-') { "-" } else { "" };
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    if !unsigned.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let before = if unsigned.starts_with('.') { "0" } else { "" };
    let after = if unsigned.ends_with('.') { "0" } else { "" };
    let number = format!("{sign}{before}{unsigned}{after}");
    serde_json::from_str::<&serde_json::value::RawValue>(&number).is_ok().then_some(number)
}
