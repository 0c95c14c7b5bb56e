//! Which variable of the candidate stands for which of the reference: the plausible answers.

use super::Options;
use super::frame::Frame;
use super::graph::{Graph, name_labels};
use super::lp::{Lp, Sum, commonest, same};
use super::pairing::{Guess, Pairing};
use super::project::{without_slack, without_totals};
use super::solver::{Decided, Solver};
use crate::task::model::form::Ends;

/// With no more variables than this, every order of them is tried.
const FEW: usize = 4;
const RESTARTS: u64 = 4;

/// The reference's variable is `scale` times the candidate's, plus `offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub reference: usize,
    pub candidate: usize,
    pub scale: f64,
    pub offset: f64,
}

pub struct Matching {
    pub links: Vec<Link>,
    /// How many rows, costs and variables are not the same in both models.
    pub misfit: usize,
    /// Between matchings that fit equally well, the plainer comes first.
    strain: f64,
    /// Whether enough speaks for it to call a model wrong by it.
    pub is_sure: bool,
    /// Whether it is one of all the orders of as many variables on each side.
    pub is_listed: bool,
}

/// Best first, and up to the first that fits perfectly.
pub fn matchings(models: [&Lp; 2], options: Options, solver: &Solver) -> Decided<Vec<Matching>> {
    let plain = models.map(without_slack);
    let sizes = variables(models, plain.each_ref()).map(|variables| variables.len());
    let is_listed = sizes[0] == sizes[1] && sizes[0] <= FEW;
    let [ours, theirs] = [0, 1].map(|side| {
        let mut views = vec![plain[side].clone()];
        // Where a few variables face as many, each is a decision, even if an equation gives it.
        let short = (!is_listed).then(|| without_totals(&plain[side]));
        for view in short.into_iter().chain([models[side].clone()]) {
            if !views.contains(&view) {
                views.push(view);
            }
        }
        views
    });
    let mut views: Vec<_> = ours.iter().flat_map(|a| theirs.iter().map(move |b| [a, b])).collect();
    views.sort_by_cached_key(|[a, b]| a.live().len().abs_diff(b.live().len()));
    views.truncate(3);
    let mut search = Search { models, is_listed, options, solver, found: Vec::new() };
    let guesses = [Guess::ByName].into_iter().chain((0..RESTARTS).map(Guess::ByChance));
    for (guess, view) in guesses.flat_map(|guess| views.iter().map(move |view| (guess, view))) {
        if search.in_view(*view, guess)? {
            break;
        }
    }
    search.found.sort_by(|a, b| a.misfit.cmp(&b.misfit).then(a.strain.total_cmp(&b.strain)));
    Ok(search.found)
}

struct Search<'a> {
    models: [&'a Lp; 2],
    is_listed: bool,
    options: Options,
    solver: &'a Solver,
    found: Vec<Matching>,
}

impl Search<'_> {
    /// Whether a perfect matching was found.
    fn in_view(&mut self, view: [&Lp; 2], guess: Guess) -> Decided<bool> {
        let [ours, theirs] = variables(self.models, view);
        let factor = objective_factor(&view[0].cost, &view[1].cost);
        let (left, right) = (Graph::of(view[0], ours, 1.0), Graph::of(view[1], theirs, factor));
        let sizes = (left.objective(), right.objective());
        let is_few = sizes.0.max(sizes.1) <= FEW;
        let starts = match guess {
            Guess::ByName if is_few => [vec![namesakes(&left, &right)], orders(sizes)].concat(),
            Guess::ByName => vec![namesakes(&left, &right), Vec::new()],
            _ if is_few => Vec::new(),
            _ => vec![Vec::new()],
        };
        for (at, seeds) in starts.iter().enumerate() {
            if starts[..at].contains(seeds) {
                continue;
            }
            let pairing = Pairing::grow((&left, &right), seeds, guess, self.solver)?;
            let is_listed = self.is_listed;
            let is_sure = is_few && sizes.0 == sizes.1 || is_attested(&pairing);
            for links in readings(&pairing, view) {
                if let Some(known) = self.found.iter_mut().find(|known| known.links == links) {
                    known.is_sure |= is_sure;
                    continue;
                }
                let misfit = Frame::new(self.models, &links, &[], self.options).misfit();
                let strain = links.iter().map(|link| self.strain(link)).sum();
                self.found.push(Matching { links, misfit, strain, is_sure, is_listed });
                if misfit == 0 {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn strain(&self, link: &Link) -> f64 {
        let [ours, theirs] = self.models;
        let names = [ours.name(link.reference), theirs.name(link.candidate)];
        let likeness = strsim::sorensen_dice(&names[0].to_lowercase(), &names[1].to_lowercase());
        f64::from(u8::from(link.scale != 1.0 || link.offset != 0.0)) - 0.5 * likeness - 0.1
    }
}

/// The variables to match. One that a model declares and does not use may still stand for one that
/// the other uses, so those count as far as the other has more.
fn variables(models: [&Lp; 2], view: [&Lp; 2]) -> [Vec<usize>; 2] {
    let live = view.map(Lp::live);
    [0, 1]
        .map(|side| {
            let used = models[side].live();
            let unused = (0..models[side].width()).filter(|v| used.binary_search(v).is_err());
            let unused: Vec<usize> = unused.collect();
            let is_short = live[side].len() < live[1 - side].len();
            [&live[side][..], if is_short { &unused } else { &[] }].concat()
        })
        .map(|mut variables| {
            variables.sort_unstable();
            variables
        })
}

/// What most of the second objective's coefficients must be multiplied by to be the first's.
fn objective_factor(ours: &Sum, theirs: &Sum) -> f64 {
    let [ours, theirs] = [ours, theirs].map(|sum| {
        let mut sizes: Vec<f64> = sum.terms.iter().map(|term| term.1.abs()).collect();
        sizes.sort_by(f64::total_cmp);
        sizes.dedup_by(|a, b| same(*a, *b));
        sizes
    });
    let pairs = ours.iter().take(40).flat_map(|a| theirs.iter().map(move |b| (a / b, 1.0)));
    let unscaled = if ours.len() == 1 && theirs.len() == 1 { 0.5 } else { 1.5 };
    commonest(&[(1.0, unscaled)].into_iter().chain(pairs).collect::<Vec<_>>())
        .map_or(1.0, |it| it.0)
}

fn namesakes(left: &Graph, right: &Graph) -> Vec<(usize, usize)> {
    let named = |a: usize| {
        let name = Some(left.nodes[a].name[0]).filter(|&name| name != 0)?;
        Some((a, (0..right.objective()).find(|&b| right.nodes[b].name[0] == name)?))
    };
    (0..left.objective()).filter_map(named).collect()
}

/// Every way to pair all the variables of the smaller side.
fn orders((ours, theirs): (usize, usize)) -> Vec<Vec<(usize, usize)>> {
    let mut orders = vec![Vec::new()];
    for small in 0..ours.min(theirs) {
        let pair = |large: usize| if ours <= theirs { (small, large) } else { (large, small) };
        let longer = orders.iter().flat_map(|order: &Vec<(usize, usize)>| {
            let is_open = |new: &(usize, usize)| order.iter().all(|p| p.0 != new.0 && p.1 != new.1);
            (0..ours.max(theirs)).map(pair).filter(is_open).map(|new| [&order[..], &[new]].concat())
        });
        orders = longer.collect();
    }
    orders
}

/// Whether the models are so much alike under this pairing that no other could be meant.
fn is_attested(pairing: &Pairing) -> bool {
    let (left, right, objective) = (pairing.left, pairing.right, pairing.left.objective());
    let agrees = |a: usize| {
        let theirs = pairing.partners[a].map_or(0, |b| right.nodes[b].edges.len());
        3 * pairing.agreeing(a).count() >= 2 * left.nodes[a].edges.len().max(theirs)
    };
    let agreeing: Vec<bool> = (0..left.nodes.len()).map(|a| a > objective && agrees(a)).collect();
    let costs = [left, right].map(|graph| &graph.nodes[graph.objective()].edges);
    let is_alone = |side: usize, node: usize| {
        let own = costs[side].iter().find(|edge| edge.0 == node).map_or(0.0, |edge| edge.1.abs());
        costs[side].iter().filter(|edge| same(edge.1.abs(), own)).count() <= 2
    };
    let (mut pinned, mut placed, mut paired) = (0, 0, 0);
    for (a, b) in costs[0].iter().filter_map(|edge| Some((edge.0, pairing.partners[edge.0]?))) {
        let is_named =
            left.nodes[a].name[0] != 0 && left.nodes[a].name[0] == right.nodes[b].name[0];
        let is_priced = pairing.agreeing(a).any(|row| row == objective);
        let is_plain = same(pairing.factors[a], 1.0);
        let is_pinned = is_priced && is_plain && (is_named || is_alone(0, a) && is_alone(1, b));
        // One that stands in no row is told from no other of its price, and need not be.
        let is_apart = is_priced && left.nodes[a].edges.len() + right.nodes[b].edges.len() == 2;
        paired += 1;
        pinned += usize::from(is_pinned);
        placed += usize::from(
            is_pinned || is_named || is_apart || pairing.agreeing(a).any(|r| agreeing[r]),
        );
    }
    let rows = [left, right].map(|graph| graph.nodes.len() - graph.objective() - 1);
    let alike = agreeing.iter().filter(|&&agrees| agrees).count();
    // Graphs that look the same and were not paired perfectly speak of a bad guess.
    let edges: usize = left.nodes[..objective].iter().map(|node| node.edges.len()).sum();
    let shared: usize = (0..objective).map(|a| pairing.ratios(a).count()).sum();
    paired > 0
        && paired - placed <= (paired / 10).max(1)
        && (2 * alike >= rows[0].min(rows[1]).max(1) || 4 * pinned >= 3 * paired)
        && !(shared < edges && left.looks_like(right))
}

/// The links that a pairing may stand for: as written, then with scales, complements and shifts.
pub fn readings(pairing: &Pairing, view: [&Lp; 2]) -> Vec<Vec<Link>> {
    let (left, right) = (pairing.left, pairing.right);
    let (bounds, signs) = (view.map(|lp| lp.system.bounds()), signs(pairing));
    // Scaling all continuous variables alike is told only by the right-hand sides.
    let sides = (left.objective() + 1..left.nodes.len()).filter_map(|a| {
        let ratio = left.nodes[a].size? / right.nodes[pairing.partners[a]?].size?;
        Some((ratio / pairing.factors[a], 1.0))
    });
    let gauge = commonest(&sides.collect::<Vec<_>>()).map_or(1.0, |vote| vote.0);
    let mut readings = Vec::new();
    for (gauge, signed, shifted) in [None, Some(1.0), Some(gauge)]
        .into_iter()
        .flat_map(|g| [(g, false, false), (g, true, false), (g, true, true)])
    {
        let link = |a: usize| {
            let b = pairing.partners[a]?;
            let (reference, candidate) = (left.variables[a], right.variables[b]);
            let is_rigid = right.nodes[b].rigid;
            let scale = gauge.filter(|_| !is_rigid).map_or(1.0, |gauge| gauge / pairing.factors[a]);
            let scale = if same(scale, 1.0) { 1.0 } else { scale };
            let ends = (bounds[0][reference], bounds[1][candidate]);
            let (scale, offset) = placed(ends, scale, signed && signs[a] < 0.0, shifted);
            let offset = if is_rigid { offset.round() } else { offset };
            Some(Link { reference, candidate, scale, offset })
        };
        let links: Vec<Link> = (0..left.objective()).filter_map(link).collect();
        if !readings.contains(&links) {
            readings.push(links);
        }
    }
    readings
}

/// A signed scale and an offset that lay the candidate's range on the reference's.
fn placed((ours, theirs): (Ends, Ends), scale: f64, turned: bool, shifted: bool) -> (f64, f64) {
    let can_turn =
        ours.0.is_finite() == theirs.1.is_finite() && ours.1.is_finite() == theirs.0.is_finite();
    let (scale, offsets) = match (turned && can_turn, shifted) {
        // Where the ranges differ in length, either end may be the one that is right.
        (true, false) => (-scale, [ours.1 + scale * theirs.0, ours.0 + scale * theirs.1]),
        (true, true) => (-scale, [ours.0 + scale * theirs.1, ours.1 + scale * theirs.0]),
        (false, true) => (scale, [ours.0 - scale * theirs.0, ours.1 - scale * theirs.1]),
        (false, false) => (scale, [0.0; 2]),
    };
    (scale, offsets.into_iter().find(|offset| offset.is_finite()).unwrap_or(0.0))
}

/// For each left node, -1 if its partner has the opposite signs. They spread from the inequalities.
fn signs(pairing: &Pairing) -> Vec<f64> {
    let nodes = &pairing.left.nodes;
    let is_directed = |a: usize| {
        nodes[a].directed && pairing.partners[a].is_some_and(|b| pairing.right.nodes[b].directed)
    };
    let mut signs: Vec<f64> =
        (0..nodes.len()).map(|a| f64::from(u8::from(is_directed(a)))).collect();
    for _ in 0..6 {
        for a in (0..nodes.len()).filter(|&a| !is_directed(a)) {
            let votes: f64 = pairing.ratios(a).map(|(b, ratio)| signs[b] * ratio.signum()).sum();
            signs[a] = if votes == 0.0 { 0.0 } else { votes.signum() };
        }
    }
    signs
}

/// Whether the two variables of a link have one name.
pub fn are_namesakes([ours, theirs]: [&Lp; 2], link: &Link) -> bool {
    name_labels(&ours.name(link.reference))[0] == name_labels(&theirs.name(link.candidate))[0]
}
