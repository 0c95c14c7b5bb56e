//! A model as a graph of variables and rows, labelled by what order, scale and signs leave alone.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::lp::{Lp, Sum};

/// How far from a node its labels look.
const DEPTHS: usize = 4;

#[derive(Default)]
pub struct Node {
    /// The neighbours, with the coefficients.
    pub edges: Vec<(usize, f64)>,
    /// At each depth: one that is blind to the scale of continuous variables, to right-hand sides
    /// and to bounds, and one that sees them.
    pub labels: Vec<u64>,
    /// Of the words and numbers in its name, and of the numbers alone; 0 where there are none.
    pub name: [u64; 2],
    /// A row's right-hand side, or 1 over a variable's range. It grows with the coefficients.
    pub size: Option<f64>,
    /// An integer variable, which has only one scale.
    pub rigid: bool,
    /// An inequality or the objective, of which the signs mean something.
    pub directed: bool,
}

impl Node {
    /// The label that sees the most.
    pub fn kind(&self) -> u64 {
        self.labels[2 * DEPTHS - 1]
    }
}

/// The nodes are the variables, the objective, and the rows that tie variables together.
pub struct Graph {
    pub nodes: Vec<Node>,
    /// Which variable each of the first nodes is.
    pub variables: Vec<usize>,
}

pub fn hashed(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A magnitude to six digits.
fn digits(value: f64) -> i64 {
    (value.abs().ln() * 1e6).round() as i64
}

/// `x[0,1]` and `X_0_1` are one name.
pub fn name_labels(name: &str) -> [u64; 2] {
    let name = name.to_lowercase();
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let words = runs.map(|run| run.iter().filter(|c| c.is_ascii_alphanumeric() || !c.is_ascii()));
    let words: Vec<Vec<u8>> = words.map(|word| word.copied().collect()).collect();
    [|_| true, |c: u8| c.is_ascii_digit()].map(|wanted: fn(u8) -> bool| {
        let kept: Vec<_> = words.iter().filter(|w| w.first().is_some_and(|&c| wanted(c))).collect();
        if kept.is_empty() { 0 } else { hashed(kept) }
    })
}

impl Graph {
    /// `factor` brings the objective to the scale of the model that this one is compared with.
    pub fn of(lp: &Lp, variables: Vec<usize>, factor: f64) -> Self {
        let (bounds, mut node_of) = (lp.system.bounds(), vec![0; lp.width()]);
        let mut nodes = Vec::new();
        for (at, &variable) in variables.iter().enumerate() {
            let (low, high) = bounds[variable];
            let ranges = [high - low, low.abs(), high.abs()];
            node_of[variable] = at;
            nodes.push(Node {
                name: name_labels(lp.names.get(variable).map_or("", String::as_str)),
                size: ranges.into_iter().find(|range| range.is_normal()).map(f64::recip),
                rigid: lp.system.integer[variable],
                ..Node::default()
            });
        }
        let cost = Sum { constant: 0.0, ..lp.cost.times(factor) };
        let rows = lp.system.rows.iter().filter(|row| row.ties());
        let rows = rows.map(|row| (&row.sum, row.equal, row.name.as_str()));
        for (sum, equal, name) in [(&cost, false, "")].into_iter().chain(rows) {
            let (at, edges) = (nodes.len(), sum.terms.iter().map(|&(v, c)| (node_of[v], c)));
            edges.clone().for_each(|(node, c)| nodes[node].edges.push((at, c)));
            nodes.push(Node {
                edges: edges.collect(),
                name: name_labels(name),
                size: Some(sum.constant.abs()).filter(|size| size.is_normal()),
                directed: !equal,
                ..Node::default()
            });
        }
        let mut graph = Self { nodes, variables };
        graph.label();
        graph
    }

    pub fn objective(&self) -> usize {
        self.variables.len()
    }

    /// Colour refinement. The objective passes on nothing, so that one odd cost spoils few labels.
    fn label(&mut self) {
        let objective = self.objective();
        let mut labels = vec![vec![0; 2 * DEPTHS]; self.nodes.len()];
        for sees_all in [false, true] {
            let is_seen = |column: usize| sees_all || self.nodes[column].rigid;
            let norm = |(at, node): (usize, &Node)| {
                let seen = node.edges.iter().filter(|edge| at > objective && is_seen(edge.0));
                seen.map(|edge| edge.1.abs()).reduce(f64::max).unwrap_or(1.0)
            };
            let norms: Vec<f64> = self.nodes.iter().enumerate().map(norm).collect();
            let own = |(node, norm): (&Node, &f64)| {
                let size = node.size.filter(|_| sees_all).map(|size| digits(size / norm));
                hashed((node.rigid, node.directed, size))
            };
            let mut colours: Vec<u64> = self.nodes.iter().zip(&norms).map(own).collect();
            for depth in 0..DEPTHS {
                for at in (objective + 1..self.nodes.len()).chain(0..objective) {
                    let around = self.nodes[at].edges.iter().map(|&(other, coefficient)| {
                        let (column, row) = (at.min(other), at.max(other));
                        let weight = is_seen(column).then(|| digits(coefficient / norms[row]));
                        hashed((colours[other], weight, row == objective))
                    });
                    colours[at] = hashed((colours[at], around.fold(0, u64::wrapping_add)));
                    labels[at][2 * depth + usize::from(sees_all)] = colours[at];
                }
            }
        }
        self.nodes.iter_mut().zip(labels).for_each(|(node, labels)| node.labels = labels);
    }

    /// Whether the labels that are blind to scale cannot tell the two graphs apart.
    pub fn looks_like(&self, other: &Self) -> bool {
        let all = |graph: &Self| {
            graph.nodes.iter().map(|node| node.labels[2 * DEPTHS - 2]).fold(0, u64::wrapping_add)
        };
        all(self) == all(other)
    }
}
