//! Rules over many values at once, such as being sorted, or being a tree.

use std::collections::{HashMap, HashSet};

use super::layout::Term;
use crate::base::Rng;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Law {
    Distinct,
    Rising,
    Falling,
    NeighboursDiffer,
    Total(Term),
    Starts(i128),
    Ends(Term),
    /// A value that comes exactly so often, as a maze's start does.
    Has(i128, usize),
    Includes(i128),
    /// Brackets, by their opening and closing letters.
    Balanced(i128, i128),
    /// These four take the values two by two. Here (a, b) is the same as (b, a).
    PairsDistinct,
    Forest,
    /// All of this many vertices.
    Connected(Term),
    /// Each pair is in the order of its values.
    PairsRise,
    /// These three take the values as rows of a table.
    Symmetric,
    Diagonal(i128),
    Border(i128),
}

/// Values that a law may be about.
pub struct Series {
    pub values: Vec<i128>,
    /// How many rounds of the loop they come from.
    pub rows: usize,
    pub scope: Vec<i128>,
}

/// Which vertices are joined.
#[derive(Default)]
struct Parts(HashMap<i128, i128>);

impl Parts {
    fn root(&mut self, mut vertex: i128) -> i128 {
        while let Some(&parent) = self.0.get(&vertex) {
            let above = self.0.get(&parent).copied().unwrap_or(parent);
            self.0.insert(vertex, above);
            vertex = above;
        }
        vertex
    }

    /// How many of the edges join two parts.
    fn joins(edges: &[i128]) -> usize {
        let mut parts = Self::default();
        let joins = edges.chunks_exact(2).filter(|edge| {
            let (a, b) = (parts.root(edge[0]), parts.root(edge[1]));
            a != b && parts.0.insert(a, b).is_none()
        });
        joins.count()
    }
}

fn unordered(pair: &[i128]) -> (i128, i128) {
    (pair[0].min(pair[1]), pair[0].max(pair[1]))
}

impl Series {
    fn is_on_border(&self, at: usize) -> bool {
        let width = (self.values.len() / self.rows.max(1)).max(1);
        at < width || at + width >= self.values.len() || [0, width - 1].contains(&(at % width))
    }

    fn mirrored(&self, at: usize) -> usize {
        at % self.rows * self.rows + at / self.rows
    }

    fn is_square(&self) -> bool {
        self.rows * self.rows == self.values.len()
    }
}

impl Law {
    pub fn holds(self, series: &Series) -> bool {
        let Series { values, rows, scope } = series;
        let (mut places, mut pairs) = (0..values.len(), values.chunks_exact(2));
        match self {
            Self::Distinct => values.iter().collect::<HashSet<_>>().len() == values.len(),
            Self::Rising => values.is_sorted(),
            Self::Falling => values.iter().rev().is_sorted(),
            Self::NeighboursDiffer => values.windows(2).all(|two| two[0] != two[1]),
            Self::Total(term) => values.iter().sum::<i128>() == term.of(scope),
            Self::Starts(value) => values.first() == Some(&value),
            Self::Ends(term) => values.last() == Some(&term.of(scope)),
            Self::Has(value, times) => values.iter().filter(|it| **it == value).count() == times,
            Self::Includes(value) => values.contains(&value),
            Self::Balanced(open, close) => {
                let depth = values.iter().try_fold(0_usize, |depth, &value| {
                    (depth + usize::from(value == open)).checked_sub(usize::from(value == close))
                });
                depth == Some(0)
            }
            Self::PairsDistinct => {
                pairs.map(unordered).collect::<HashSet<_>>().len() == values.len() / 2
            }
            Self::Forest => Parts::joins(values) == values.len() / 2,
            Self::Connected(term) => Parts::joins(values) as i128 == term.of(scope) - 1,
            Self::PairsRise => pairs.all(|pair| pair[0] <= pair[1]),
            Self::Symmetric => {
                series.is_square() && places.all(|at| values[at] == values[series.mirrored(at)])
            }
            Self::Diagonal(value) => {
                series.is_square() && values.iter().step_by(rows + 1).all(|it| *it == value)
            }
            Self::Border(value) => places.all(|at| values[at] == value || !series.is_on_border(at)),
        }
    }

    /// Changes values towards keeping the law, which may not succeed. `limits` are those of a place.
    pub fn impose(
        self,
        series: &mut Series,
        limits: &dyn Fn(usize) -> (i128, i128),
        rng: &mut Rng,
    ) {
        let length = series.values.len();
        if length == 0 {
            return;
        }
        // Near what it was, so that small values stay small, and further with each try.
        let other = |at: usize, value: i128, tries: usize, rng: &mut Rng| {
            let ((low, high), reach) = (limits(at), 1 << (tries / 2).min(40));
            between(low.max(value - reach), high.min(value + reach), rng)
        };
        let border: Vec<usize> = (0..length).filter(|at| series.is_on_border(*at)).collect();
        let is_square = series.is_square();
        let Series { values, rows, scope } = series;
        match self {
            Self::Distinct => {
                let (low, high) = limits(0);
                let mut spare: Vec<i128> = (low..=high).take(2 * length).collect();
                let all: HashSet<i128> = values.iter().copied().collect();
                spare.retain(|value| !all.contains(value));
                rng.shuffle(&mut spare);
                let mut taken = HashSet::new();
                for value in values.iter_mut().filter(|value| !taken.insert(**value)) {
                    *value = spare.pop().unwrap_or(*value);
                }
            }
            Self::Rising => values.sort_unstable(),
            Self::Falling => values.sort_unstable_by(|a, b| b.cmp(a)),
            Self::NeighboursDiffer => {
                for (at, tries) in (1..length).flat_map(|at| (0..20).map(move |tries| (at, tries)))
                {
                    if values[at] == values[at - 1] {
                        values[at] = other(at, values[at], tries, rng);
                    }
                }
            }
            Self::Total(term) => {
                let mut lack = term.of(scope).saturating_sub(values.iter().sum());
                let first = rng.below(length);
                for at in (first..length).chain(0..first) {
                    let (low, high) = limits(at);
                    let value = values[at].saturating_add(lack).min(high).max(low);
                    lack = lack.saturating_sub(value - std::mem::replace(&mut values[at], value));
                }
            }
            Self::Starts(value) => values[0] = value,
            Self::Ends(term) => values[length - 1] = term.of(scope),
            Self::Includes(value) => values[rng.below(length)] = value,
            Self::Has(value, times) => {
                let others: Vec<i128> = values.iter().copied().filter(|it| *it != value).collect();
                for own in values.iter_mut().filter(|it| **it == value) {
                    *own = others.get(rng.below(others.len())).copied().unwrap_or(value);
                }
                (0..times).for_each(|_| values[rng.below(length)] = value);
            }
            Self::Balanced(open, close) => {
                let mut left = values.iter().filter(|it| [open, close].contains(it)).count();
                let mut depth = 0;
                for value in values.iter_mut().filter(|it| [open, close].contains(it)) {
                    let opens = depth == 0 || *value == open && depth < left;
                    (*value, depth) = if opens { (open, depth + 1) } else { (close, depth - 1) };
                    left -= 1;
                }
            }
            Self::PairsDistinct => {
                let mut taken = HashSet::new();
                for (at, pair) in values.chunks_exact_mut(2).enumerate() {
                    for tries in 0..60 {
                        if taken.insert(unordered(pair)) {
                            break;
                        }
                        pair[tries % 2] = other(2 * at + tries % 2, pair[tries % 2], tries, rng);
                    }
                }
            }
            Self::Forest => plant(values, limits(0).0, length / 2 + 1, rng),
            Self::Connected(term) => {
                plant(values, limits(0).0, term.of(scope).clamp(0, 1 << 20) as usize, rng)
            }
            Self::PairsRise => values.chunks_exact_mut(2).for_each(<[_]>::sort_unstable),
            Self::Symmetric if is_square => {
                (0..length)
                    .for_each(|at| values[at] = values[at.min(at % *rows * *rows + at / *rows)]);
            }
            Self::Symmetric => {}
            Self::Diagonal(value) => {
                values.iter_mut().step_by(*rows + 1).for_each(|it| *it = value)
            }
            Self::Border(value) => border.into_iter().for_each(|at| values[at] = value),
        }
    }
}

/// Makes the first edges a tree on `count` vertices from `first` on: a path, a star, or any.
/// Edges that had their lower vertex first keep it so.
fn plant(edges: &mut [i128], first: i128, count: usize, rng: &mut Rng) {
    let mut names: Vec<i128> = (first..).take(count).collect();
    if rng.below(3) > 0 {
        rng.shuffle(&mut names);
    }
    let (form, were_ordered) = (rng.below(5), edges.chunks_exact(2).all(|it| it[0] <= it[1]));
    let mut tree: Vec<[i128; 2]> = Vec::new();
    for child in 1..count {
        let parent = [child - 1, 0, (child - 1) / 2].get(form).copied();
        let mut edge = [names[parent.unwrap_or_else(|| rng.below(child))], names[child]];
        if were_ordered {
            edge.sort_unstable();
        }
        tree.push(edge);
    }
    rng.shuffle(&mut tree);
    edges.iter_mut().zip(tree.into_iter().flatten()).for_each(|(end, vertex)| *end = vertex);
}

/// Uniform, with both ends; `low` if there is nothing between them.
pub fn between(low: i128, high: i128, rng: &mut Rng) -> i128 {
    low + i128::from(rng.next_u64()) % ((high - low).max(0) + 1)
}
