//! Pairs the nodes of two graphs that are much alike, growing outwards from the surest pairs.
//!
//! Each pair has a factor. A left coefficient agrees with the right one between the partners of its
//! ends if it is that one times the factors of both ends, signs apart.

use std::collections::HashMap;
use std::ops::Range;

use super::graph::{Graph, hashed};
use super::lp::{commonest, same};
use super::solver::{Decided, Solver};

/// A pair that leads its rivals by less is a guess. Names and chance add less than this.
const CLEAR: f64 = 0.2;
/// A pair with a lower score has only its shape to speak for it.
const SUPPORTED: f64 = 1.5;

/// How ties are broken.
#[derive(Clone, Copy, PartialEq)]
pub enum Guess {
    ByName,
    /// By name, all at once.
    Hasty,
    /// By this seed.
    ByChance(u64),
}

#[derive(Clone)]
pub struct Pairing<'a> {
    pub left: &'a Graph,
    pub right: &'a Graph,
    /// For each left node.
    pub partners: Vec<Option<usize>>,
    pub factors: Vec<f64>,
    /// For each right node.
    taken: Vec<bool>,
    guess: Guess,
}

/// The best offer that a node has, and the score of the next.
#[derive(Clone, Copy, Default)]
struct Offers {
    best: f64,
    from: Option<usize>,
    next: f64,
}

impl Offers {
    fn add(&mut self, score: f64, from: usize) {
        if score > self.best {
            *self = Self { best: score, from: Some(from), next: self.best };
        } else {
            self.next = self.next.max(score);
        }
    }
}

/// What the paired neighbours of two nodes say of them.
#[derive(Clone, Default)]
struct Evidence {
    factors: Vec<(f64, f64)>,
    same_signs: usize,
}

/// For each node, a label of the pairs that lie two steps away, behind its unpaired neighbours.
fn outlooks(graph: &Graph, pair: impl Fn(usize) -> Option<usize>) -> Vec<u64> {
    let around = |label: &dyn Fn(usize) -> Option<u64>| -> Vec<u64> {
        let labels = graph.nodes.iter().map(|node| node.edges.iter().filter_map(|e| label(e.0)));
        labels.map(|labels| labels.fold(0, u64::wrapping_add)).collect()
    };
    let near = around(&|node| pair(node).map(hashed));
    around(&|node| (pair(node).is_none() && near[node] != 0).then(|| hashed(near[node])))
}

impl<'a> Pairing<'a> {
    /// `seeds` are pairs of nodes that are given.
    pub fn grow(
        (left, right): (&'a Graph, &'a Graph),
        seeds: &[(usize, usize)],
        guess: Guess,
        solver: &Solver,
    ) -> Decided<Self> {
        let (partners, factors) = (vec![None; left.nodes.len()], vec![1.0; left.nodes.len()]);
        let taken = vec![false; right.nodes.len()];
        let mut pairing = Self { left, right, partners, factors, taken, guess };
        pairing.pair(left.objective(), right.objective());
        seeds.iter().for_each(|&(a, b)| pairing.pair(a, b));
        if !matches!(guess, Guess::ByChance(_)) {
            pairing.pair_the_unique();
        }
        pairing.finish(solver)?;
        // An early pair may have been made on little evidence, which the later ones now supply.
        for nodes in pairing.kinds().map(|(nodes, _)| nodes) {
            let mut again = pairing.clone();
            let odd = |&a: &usize| pairing.agreeing(a).count() < left.nodes[a].edges.len();
            for a in nodes.filter(odd).filter(|a| seeds.iter().all(|seed| seed.0 != *a)) {
                again.partners[a].take().into_iter().for_each(|b| again.taken[b] = false);
            }
            again.finish(solver)?;
            if again.agreement() > pairing.agreement() {
                pairing = again;
            }
        }
        Ok(pairing)
    }

    /// The rows and the variables, on the left and on the right.
    fn kinds(&self) -> [(Range<usize>, Range<usize>); 2] {
        let (left, right) = (self.left, self.right);
        let rows = |graph: &Graph| graph.objective() + 1..graph.nodes.len();
        [(rows(left), rows(right)), (0..left.objective(), 0..right.objective())]
    }

    fn pair(&mut self, a: usize, b: usize) {
        if self.partners[a].is_none() && !self.taken[b] {
            (self.partners[a], self.taken[b]) = (Some(b), true);
        }
    }

    fn pair_the_unique(&mut self) {
        for (lefts, rights) in self.kinds() {
            let mut kinds: HashMap<u64, [Vec<usize>; 2]> = HashMap::new();
            lefts.for_each(|a| kinds.entry(self.left.nodes[a].kind()).or_default()[0].push(a));
            rights.for_each(|b| kinds.entry(self.right.nodes[b].kind()).or_default()[1].push(b));
            for [lefts, rights] in kinds.values() {
                if let (&[a], &[b]) = (&lefts[..], &rights[..]) {
                    self.pair(a, b);
                }
            }
        }
    }

    /// For each edge of `a` that has a counterpart: the neighbour, and the ratio of the two.
    pub fn ratios(&self, a: usize) -> impl Iterator<Item = (usize, f64)> {
        let theirs = self.partners[a].map_or(&[][..], |b| &self.right.nodes[b].edges);
        self.left.nodes[a].edges.iter().filter_map(move |&(other, ours)| {
            let at = theirs.binary_search_by_key(&self.partners[other]?, |edge| edge.0).ok()?;
            Some((other, ours / theirs[at].1))
        })
    }

    /// The neighbours with which `a` has an edge that agrees.
    pub fn agreeing(&self, a: usize) -> impl Iterator<Item = usize> {
        let agrees = move |&(other, ratio): &(usize, f64)| {
            same(ratio.abs(), self.factors[a] * self.factors[other])
        };
        self.ratios(a).filter(agrees).map(|(other, _)| other)
    }

    pub fn agreement(&self) -> usize {
        (0..self.left.objective()).map(|a| self.agreeing(a).count()).sum()
    }

    /// The factor of a pair, and the weight of the votes for it. `votes` are its neighbours'.
    fn factor(&self, a: usize, b: usize, votes: &mut Vec<(f64, f64)>) -> (f64, f64) {
        let (ours, theirs) = (&self.left.nodes[a], &self.right.nodes[b]);
        if theirs.rigid {
            return (1.0, 0.5 + votes.iter().filter(|vote| same(vote.0, 1.0)).count() as f64);
        }
        let is_row = a > self.left.objective();
        votes.extend(ours.size.zip(theirs.size).map(|(ours, theirs)| (ours / theirs, 0.9)));
        votes.push((1.0, if is_row { 0.05 } else { 0.5 }));
        commonest(votes).unwrap_or((1.0, 0.0))
    }

    /// Estimates the factors anew. Those of `fresh` pairs have no say until they have one.
    fn settle(&mut self, known: &mut [bool]) {
        let objective = self.left.objective();
        for a in (0..self.partners.len()).cycle().skip(objective + 1).take(self.partners.len()) {
            let Some(b) = self.partners[a] else { continue };
            let has_say = |other: usize| {
                known[other] || self.partners[other].is_some_and(|b| self.right.nodes[b].rigid)
            };
            let ratios = self.ratios(a).filter(|&(other, _)| has_say(other));
            let mut votes = ratios.map(|(o, ratio)| (ratio.abs() / self.factors[o], 1.0)).collect();
            self.factors[a] = self.factor(a, b, &mut votes).0;
            known[a] = true;
        }
    }

    fn finish(&mut self, solver: &Solver) -> Decided<()> {
        let mut known = vec![false; self.partners.len()];
        known[self.left.objective()] = true;
        loop {
            solver.check_time()?;
            self.settle(&mut known);
            if !self.extend(solver)? {
                self.settle(&mut known);
                return Ok(());
            }
        }
    }

    /// Makes the pairs that lead their rivals by most, or else one guess. Whether it made any.
    fn extend(&mut self, solver: &Solver) -> Decided<bool> {
        let (ours, theirs) = self.offers(solver)?;
        let mutual = ours.iter().enumerate().filter_map(|(a, offers)| {
            let b = offers.from.filter(|&b| theirs[b].from == Some(a))?;
            Some((a, b, offers.best, offers.best - offers.next.max(theirs[b].next)))
        });
        let mutual: Vec<_> = mutual.collect();
        let supported = mutual.iter().filter(|pair| pair.2 >= SUPPORTED);
        let lead = supported.clone().map(|pair| pair.3).fold(0.0, f64::max);
        let is_namesake = |a: usize, b: usize| self.guess == Guess::Hasty && a == b;
        let chosen: Vec<_> = match lead >= CLEAR {
            true => supported.filter(|pair| pair.3 >= CLEAR.max(lead / 2.0)).collect(),
            false => {
                let namesakes = mutual.iter().filter(|pair| is_namesake(pair.0, pair.1));
                mutual
                    .iter()
                    .max_by(|a, b| a.2.total_cmp(&b.2))
                    .into_iter()
                    .chain(namesakes)
                    .collect()
            }
        };
        chosen.iter().for_each(|pair| self.pair(pair.0, pair.1));
        Ok(!chosen.is_empty())
    }

    fn offers(&self, solver: &Solver) -> Decided<(Vec<Offers>, Vec<Offers>)> {
        let (left, right) = (&self.left.nodes, &self.right.nodes);
        let mut ours = vec![Offers::default(); left.len()];
        let mut theirs = vec![Offers::default(); right.len()];
        let mut evidence = vec![Evidence::default(); right.len()];
        let our_outlooks = outlooks(self.left, |a| self.partners[a]);
        let their_outlooks = outlooks(self.right, |b| self.taken[b].then_some(b));
        for (lefts, rights) in self.kinds() {
            let paired = |b: usize| right[b].edges.iter().filter(|e| self.taken[e.0]).count();
            let open: Vec<_> = rights.filter(|&b| !self.taken[b]).map(|b| (b, paired(b))).collect();
            for a in lefts.filter(|&a| self.partners[a].is_none() && !open.is_empty()) {
                if a % 64 == 0 {
                    solver.check_time()?;
                }
                let mut neighbours = 0;
                for &(other, coefficient) in &left[a].edges {
                    let Some(partner) = self.partners[other] else { continue };
                    let directed = left[a.max(other)].directed;
                    neighbours += 1;
                    for &(b, theirs) in right[partner].edges.iter().filter(|e| !self.taken[e.0]) {
                        let ratio = coefficient / theirs;
                        evidence[b].factors.push((ratio.abs() / self.factors[other], 1.0));
                        evidence[b].same_signs += usize::from(directed && ratio > 0.0);
                    }
                }
                for &(b, their_neighbours) in &open {
                    let score = self.score(a, b, &mut evidence[b], neighbours + their_neighbours);
                    let score =
                        score + f64::from(u8::from(our_outlooks[a] == their_outlooks[b])) / 2.0;
                    ours[a].add(score, b);
                    theirs[b].add(score, a);
                    evidence[b].factors.clear();
                    evidence[b].same_signs = 0;
                }
            }
        }
        Ok((ours, theirs))
    }

    /// `neighbours` counts the paired ones of both nodes.
    fn score(&self, a: usize, b: usize, evidence: &mut Evidence, neighbours: usize) -> f64 {
        let (ours, theirs) = (&self.left.nodes[a], &self.right.nodes[b]);
        let shared = evidence.factors.len();
        let alike = |a: &[u64], b: &[u64]| {
            a.iter().zip(b).filter(|(a, b)| a == b && **a != 0).count() as f64
        };
        let degrees = [ours, theirs].map(|node| 1.0 + node.edges.len() as f64);
        let shape = degrees[0].min(degrees[1]) / degrees[0].max(degrees[1]);
        // One vote only sets the factor: it is the others that confirm it.
        let votes = if shared == 0 { 0.0 } else { self.factor(a, b, &mut evidence.factors).1 };
        let signs = 0.25 * evidence.same_signs as f64;
        let leaning = match self.guess {
            Guess::ByChance(seed) => {
                (hashed((seed, a, b)) % 1024) as f64 * 1e-4
                    + if seed % 2 == 0 { signs } else { 0.0 }
            }
            Guess::Hasty => signs + if a == b { 0.1 } else { 0.0 },
            Guess::ByName => signs + 0.05 * alike(&ours.name, &theirs.name),
        };
        // A complement changes the labels that see right-hand sides, so they yield to structure.
        let labels = ours.labels.iter().zip(&theirs.labels).zip([0.5, 0.1].into_iter().cycle());
        let labels = labels.filter(|((a, b), _)| a == b).map(|(_, weight)| weight);
        let structure = shared as f64 - 0.5 * (neighbours - 2 * shared) as f64;
        labels.sum::<f64>() + shape + structure + 2.0 * (votes - 1.0).max(0.0) + leaning
    }
}
