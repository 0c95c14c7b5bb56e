//! The one module that touches serde_yaml, and only after the text has passed the guards.

mod guard;
mod node;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use node::{Content, Entry, Node};
use serde::de::DeserializeOwned;

use super::MIB;
use crate::base::text::clip;
use crate::base::{Fault, did_you_mean};

pub const MAX_SIZE: usize = 32 * MIB;

/// A YAML text that has passed the guards.
pub struct Document {
    path: PathBuf,
    text: String,
    root: Option<Arc<Node>>,
}

/// The root of every document in a text that may hold several.
pub fn roots(path: &Path, text: &str) -> Result<Vec<Arc<Node>>, Fault> {
    Ok(check(path, text)?.roots)
}

fn check(path: &Path, text: &str) -> Result<guard::Scanned, Fault> {
    if text.len() > MAX_SIZE {
        return Err(super::too_large(path, MAX_SIZE));
    }
    guard::check(path, text)
}

impl Document {
    pub fn parse(path: &Path, text: String) -> Result<Self, Fault> {
        let text = super::encoding::to_text(path, text.trim_start_matches('\u{FEFF}').into())?;
        let scanned = check(path, &text)?;
        if let Some(second) = scanned.roots.get(1) {
            let fault = Fault::in_file(path, "a second YAML document starts here");
            return Err(fault.at_line(second.line).remedy("remove the `---` before it"));
        }
        let root = scanned.roots.into_iter().next();
        let text = match &root {
            Some(root) if scanned.needs_flattening => root.flattened(),
            Some(_) => text,
            None => String::new(),
        };
        Ok(Self { path: path.to_owned(), text, root })
    }

    /// Any scalar reads as a `String` exactly as written. An unknown key suggests the nearest.
    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        serde_yaml::from_str(&self.text).map_err(|error| self.explain(&error))
    }

    /// The line of the node at a path such as `cases.3.answer`, or of its nearest ancestor.
    pub fn line(&self, node: &str) -> Option<usize> {
        let root = self.root.as_deref()?;
        let mut found = (root.line, root);
        for step in steps(node) {
            let Some(child) = found.1.child(step) else { break };
            found = child;
        }
        Some(found.0)
    }

    /// The node at a path as JSON text, with integers of any size kept whole.
    pub fn json(&self, node: &str) -> Option<String> {
        self.find(node).map(Node::json)
    }

    /// The scalar at a path exactly as written; `None` for a list, a map or null.
    pub fn scalar(&self, node: &str) -> Option<String> {
        self.find(node)?.text().map(str::to_owned)
    }

    fn find(&self, node: &str) -> Option<&Node> {
        steps(node).try_fold(self.root.as_deref()?, |at, step| Some(at.child(step)?.1))
    }

    /// Rewrites serde's `path: message at line L column C` in the words of someone who writes YAML.
    fn explain(&self, error: &serde_yaml::Error) -> Fault {
        let whole = error.to_string();
        let whole = whole.rsplit_once(" at line ").map_or(whole.as_str(), |(start, _)| start);
        let (node, message) = match whole.split_once(": ") {
            Some((node, message)) if !node.contains(' ') => (node, message),
            _ => ("", whole),
        };
        let mut quoted = message.split('`').skip(1).step_by(2);
        let name = clip(quoted.next().unwrap_or_default(), 60);
        let subject = if node.is_empty() { "the file".to_owned() } else { format!("`{node}`") };
        let fault = |cause: String| Fault::in_file(&self.path, cause);
        let fault = if message.starts_with("unknown field") {
            fault(format!("unknown key `{name}`")).remedy(did_you_mean(&name, quoted))
        } else if message.starts_with("unknown variant") {
            fault(format!("{subject} cannot be `{name}`")).remedy(did_you_mean(&name, quoted))
        } else if message.starts_with("missing field") {
            fault(format!("{subject} has no `{name}`")).remedy("add it")
        } else if let Some((found, wanted)) =
            message.strip_prefix("invalid type: ").and_then(|rest| rest.rsplit_once(", expected "))
        {
            let (found, wanted) = (in_plain_words(found), in_plain_words(wanted));
            let remedy = if wanted == "text" { "put it in quotes" } else { "correct it" };
            fault(format!("{subject} is {found}, but should be {wanted}")).remedy(remedy)
        } else {
            fault(clip(whole, 400))
        };
        fault.at_line(error.location().map(|place| place.line()).or_else(|| self.line(node)))
    }
}

fn steps(node: &str) -> impl Iterator<Item = &str> {
    node.split(['.', '[', ']']).filter(|step| !step.is_empty())
}

fn in_plain_words(serde_type: &str) -> String {
    match serde_type {
        "sequence" | "a sequence" => "a list",
        "a string" => "text",
        "unit value" => "empty",
        "f32" | "f64" => "a number",
        "u8" | "u16" | "u32" | "u64" | "usize" | "i32" | "i64" => "a whole number",
        _ if serde_type == "map" || serde_type.starts_with("struct ") => "a map of keys and values",
        other => return clip(other.trim_start_matches("string "), 80),
    }
    .to_owned()
}
