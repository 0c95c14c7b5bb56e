//! Answers that are JSON: found in a reply, and compared with the expected structure.

mod compare;
mod find;
mod node;

pub use compare::Differences;

use super::claim::Rules;
use super::{NoAnswer, capture, reasoning};
use crate::base::text::clip;
use crate::base::{Basis, Fault, Reading};
use compare::Path;
use node::Node;

/// How a structure may differ from the expected one, besides the order of its keys.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Leniency {
    /// The paths of lists whose order does not matter; `**` is all of them.
    pub unordered: Vec<String>,
    /// The paths of fields that may hold anything, or be left out.
    pub ignore: Vec<String>,
}

/// Whether an expected value is a JSON object. YAML makes one with only nulls of the set `{2, 3}`.
pub fn is_mapping(text: &str) -> bool {
    let is_filled = |value: &Node| !matches!(value, Node::Literal(word) if word == "null");
    text.trim_start().starts_with('{')
        && matches!(Node::parse(text), Ok(Node::Object(fields)) if fields.values().any(is_filled))
}

/// A question's right structures, parsed once.
#[derive(Debug)]
pub struct Structure {
    right: Vec<Node>,
    rules: Rules,
    /// The question, without its spaces.
    given: String,
}

/// The structure that a reply gives, and how it compares with the nearest right one.
#[derive(Debug)]
pub struct Compared {
    /// On one line, with its keys in order.
    pub stated: String,
    pub reading: Reading,
    pub comparison: Differences,
}

impl Structure {
    /// Fails unless each right answer is a JSON object or list.
    pub fn new(question: &str, expected: &str, rules: &Rules) -> Result<Self, Fault> {
        let parse = |text: &str| {
            let refuse = |why: String| {
                Fault::new(format!("`{}` is not a JSON object or list{why}", clip(text.trim(), 60)))
            };
            match Node::parse(text).map_err(|why| refuse(format!(": {why}")))? {
                Node::Literal(_) | Node::Text(_) => Err(refuse(String::new())),
                node => Ok(node),
            }
        };
        let answers = [expected].into_iter().chain(rules.accept.iter().map(String::as_str));
        let right = answers.map(parse).collect::<Result<_, _>>()?;
        Ok(Self { right, rules: rules.clone(), given: question.split_whitespace().collect() })
    }

    pub fn judge(&self, reply: &str) -> Result<Compared, NoAnswer> {
        let visible = reasoning::visible(reply);
        let text = match &self.rules.pattern {
            None => &visible,
            Some(pattern) => capture(pattern, &visible)?.as_str(),
        };
        let wants_list = self.right.iter().any(|right| matches!(right, Node::List(_)));
        let (got, span, basis) = find::structure(text, &self.given, wants_list)?;
        let basis = if self.rules.pattern.is_some() { Basis::Marked } else { basis };
        let all = self.right.iter().rev().map(|right| self.compare(right, &got, &Path::default()));
        Ok(Compared {
            stated: got.to_string(),
            reading: Reading { span: clip(span, 2000), rule: "JSON".into(), basis: Some(basis) },
            comparison: all.max_by(|a, b| a.score().total_cmp(&b.score())).unwrap_or_default(),
        })
    }
}
