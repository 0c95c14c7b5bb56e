//! Compares two structures field by field.

use num_traits::ToPrimitive;

use super::Structure;
use super::node::Node;
use crate::base::text::clip;

/// Differences that are named; the rest are only counted.
const MOST_NAMED: usize = 5;

/// The fields are the expected structure's plain values, and whatever the reply adds to them.
#[derive(Debug, Default)]
pub struct Differences {
    pub right: usize,
    pub fields: usize,
    /// A sentence for each of the first paths that differ.
    pub differences: Vec<String>,
}

impl Differences {
    pub fn is_equal(&self) -> bool {
        self.right == self.fields
    }

    pub fn score(&self) -> f64 {
        if self.is_equal() { 1.0 } else { self.right as f64 / self.fields as f64 }
    }
}

/// A place in a structure.
#[derive(Clone, Default)]
pub struct Path<'a> {
    /// Without the places in lists, as the options name it.
    pub keys: Vec<&'a str>,
    shown: String,
}

impl<'a> Path<'a> {
    pub fn field(&self, key: &'a str) -> Self {
        let dot = if self.shown.is_empty() { "" } else { "." };
        Self {
            keys: [&self.keys[..], &[key]].concat(),
            shown: format!("{}{dot}{}", self.shown, clip(key, 60)),
        }
    }

    fn item(&self, index: usize) -> Self {
        Self { keys: self.keys.clone(), shown: format!("{}[{index}]", self.shown) }
    }

    /// Whether it is `items[].id`, `$.items.id` or `*.id`.
    pub fn is(&self, pattern: &str) -> bool {
        let pattern = pattern.replace("[*]", "").replace("[]", "");
        let pattern = pattern.strip_prefix("$.").or(pattern.strip_prefix('.')).unwrap_or(&pattern);
        pattern == self.keys.join(".")
            || pattern == "$" && self.keys.is_empty()
            || pattern.split('.').count() == self.keys.len()
                && pattern.split('.').zip(&self.keys).all(|(part, key)| part == "*" || part == *key)
    }
}

impl Structure {
    pub(super) fn compare(&self, right: &Node, got: &Node, path: &Path) -> Differences {
        let mut found = Differences::default();
        self.walk(Some(right), Some(got), path, &mut found);
        found
    }

    fn walk(&self, right: Option<&Node>, got: Option<&Node>, path: &Path, found: &mut Differences) {
        match (right, got) {
            _ if self.rules.leniency.ignore.iter().any(|pattern| path.is(pattern)) => {}
            (Some(Node::Object(right)), Some(Node::Object(got))) if right.len() + got.len() > 0 => {
                for key in right.keys().chain(got.keys().filter(|key| !right.contains_key(*key))) {
                    self.walk(right.get(key), got.get(key), &path.field(key), found);
                }
            }
            (Some(Node::List(right)), Some(Node::List(got))) if right.len() + got.len() > 0 => {
                let mut left_over: Vec<_> = right.iter().map(Some).collect();
                let partners = self.partners(right, got, path);
                for (index, item) in got.iter().enumerate() {
                    let partner = partners.get(index).and_then(|at| left_over[(*at)?].take());
                    self.walk(partner, Some(item), &path.item(index), found);
                }
                for (index, item) in
                    left_over.into_iter().enumerate().filter(|(_, item)| item.is_some())
                {
                    self.walk(item, None, &path.item(index), found);
                }
            }
            (Some(right), Some(got)) if self.is_same(right, got) => {
                (found.right, found.fields) = (found.right + 1, found.fields + 1);
            }
            _ => {
                found.fields += right.map_or(1, |right| self.fields(right, path).max(1));
                if found.differences.len() < MOST_NAMED {
                    found.differences.push(difference(right, got, path));
                }
            }
        }
    }

    fn fields(&self, node: &Node, path: &Path) -> usize {
        match node {
            _ if self.rules.leniency.ignore.iter().any(|pattern| path.is(pattern)) => 0,
            Node::Object(fields) => {
                fields.iter().map(|(key, value)| self.fields(value, &path.field(key))).sum()
            }
            Node::List(items) => items.iter().map(|item| self.fields(item, path)).sum(),
            _ => 1,
        }
    }

    /// For plain values, and for lists and objects that are empty.
    fn is_same(&self, right: &Node, got: &Node) -> bool {
        match (right, got) {
            (Node::Text(a), Node::Text(b)) => a == b,
            (Node::Literal(a), Node::Literal(b)) => {
                a == b
                    || right.number().zip(got.number()).is_some_and(|(a, b)| {
                        let floats =
                            a.to_f64().zip(b.to_f64()).filter(|_| self.rules.tolerance.is_set());
                        a == b || floats.is_some_and(|(a, b)| self.rules.tolerance.allows(a, b))
                    })
            }
            (Node::List(_), Node::List(_)) | (Node::Object(_), Node::Object(_)) => true,
            _ => false,
        }
    }

    /// For the first items of `got`, the item of `right` that each is compared with.
    fn partners(&self, right: &[Node], got: &[Node], path: &Path) -> Vec<Option<usize>> {
        if !self.rules.leniency.unordered.iter().any(|pattern| pattern == "**" || path.is(pattern))
        {
            return (0..right.len()).map(Some).collect();
        }
        // A list that is much too long is wrong whatever it holds.
        let got = &got[..got.len().min(2 * right.len() + 10)];
        let score = |a: usize, b: usize| self.compare(&right[a], &got[b], path).score();
        let mut partners = vec![None; got.len()];
        let unmatched: Vec<_> = (0..right.len())
            .filter(|&item| {
                !pair(item, &mut partners, &mut vec![false; got.len()], &|a, b| score(a, b) == 1.0)
            })
            .collect();
        for item in unmatched {
            let free = (0..got.len()).rev().filter(|&other| partners[other].is_none());
            let best =
                free.map(|other| (score(item, other), other)).max_by(|a, b| a.0.total_cmp(&b.0));
            if let Some((_, other)) = best {
                partners[other] = Some(item);
            }
        }
        partners
    }
}

/// Finds an item an equal partner, moving earlier items to other equals if it must: within a
/// tolerance, the first equal is not always the one to take. (Kuhn's augmenting paths.)
fn pair(
    item: usize,
    partners: &mut [Option<usize>],
    tried: &mut [bool],
    equal: &dyn Fn(usize, usize) -> bool,
) -> bool {
    let free = (0..partners.len()).find(|&other| partners[other].is_none() && equal(item, other));
    let found = free.or_else(|| {
        (0..partners.len()).find(|&other| {
            partners[other].is_some_and(|holder| {
                !tried[other] && equal(item, other) && {
                    tried[other] = true;
                    pair(holder, partners, tried, equal)
                }
            })
        })
    });
    found.inspect(|&other| partners[other] = Some(item)).is_some()
}

fn difference(right: Option<&Node>, got: Option<&Node>, path: &Path) -> String {
    let place =
        if path.shown.is_empty() { "The structure".into() } else { format!("`{}`", path.shown) };
    match [right, got].map(|node| node.map(|node| clip(&node.to_string(), 80))) {
        [Some(right), Some(got)] => format!("{place} is {got}, but should be {right}."),
        [Some(right), None] => format!("{place} is missing, and should be {right}."),
        [None, got] => format!("{place} is {}, but should not be there.", got.unwrap_or_default()),
    }
}
