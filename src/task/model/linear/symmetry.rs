//! Tells a constraint that breaks symmetry from one that loses plans.
//!
//! A symmetry is a renaming of the reference's variables that keeps its rows and its objective. A
//! refused plan is not lost if the candidate accepts one of its images.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::breach::{Breach, Hunt, breaking, first, setting};
use super::frame::Frame;
use super::graph::{Graph, hashed};
use super::lp::{Lp, Row, Stated, Sum, System};
use super::matching::readings;
use super::pairing::{Guess, Pairing};
use super::solver::{Decided, Solver, Undecided, margin};

const MOST_IMAGES: usize = 5_000;
/// How many refused plans must have an accepted image, where more are left.
pub const ENOUGH_PLANS: usize = 20;

/// For each variable, the value that it has in the image of a plan.
type Symmetry = Vec<Sum>;

pub enum Refusal {
    /// This plan is refused, and so are all its images.
    Loses(Breach),
    /// No plan is lost: none at all if `proved`, and otherwise none of [`ENOUGH_PLANS`].
    Mirrored { proved: bool },
}

pub struct Symmetries<'a> {
    frame: &'a Frame<'a>,
    generators: Vec<Symmetry>,
    solver: &'a Solver,
}

fn after(sum: &Sum, symmetry: &Symmetry) -> Sum {
    sum.substituted(|variable| Some(symmetry[variable].clone()))
}

fn key(values: impl Iterator<Item = f64>) -> u64 {
    hashed(values.map(|value| (value * 1e7).round() as i64).collect::<Vec<_>>())
}

impl<'a> Symmetries<'a> {
    /// Finds enough of them to take each variable to every other that one takes it to.
    pub fn of(frame: &'a Frame<'a>, solver: &'a Solver) -> Decided<Self> {
        let side = &frame.reference;
        let lp = Lp { system: side.system.clone(), cost: side.cost.clone(), ..side.lp.clone() };
        let (graph, stated) = (Graph::of(&lp, lp.live(), 1.0), Stated::by(&lp.system));
        let keeps = |symmetry: &Symmetry| {
            let halves = || lp.system.rows.iter().flat_map(Row::halves);
            let mut integers = (0..lp.width()).filter(|&v| lp.system.integer[v]);
            after(&lp.cost, symmetry).plus(-1.0, &lp.cost) == Sum::default()
                && halves().all(|half| stated.implies(&after(&half, symmetry)))
                && integers.all(|v| symmetry[v].is_integral(&lp.system.integer))
        };
        let (mut generators, mut orbit) = (Vec::new(), Vec::from_iter(0..graph.objective()));
        for (a, b) in
            (0..graph.objective()).flat_map(|a| (a..graph.objective()).map(move |b| (a, b)))
        {
            if orbit[a] != a
                || orbit[b] != b
                || a == b
                || graph.nodes[a].kind() != graph.nodes[b].kind()
            {
                continue;
            }
            for guess in [Guess::Hasty, Guess::ByName] {
                let pairing = Pairing::grow((&graph, &graph), &[(a, b)], guess, solver)?;
                let whole = readings(&pairing, [&lp, &lp]).into_iter();
                let mut symmetries =
                    whole.filter(|links| links.len() == graph.objective()).map(|links| {
                        let mut symmetry: Symmetry = (0..lp.width()).map(Sum::of).collect();
                        for link in links {
                            symmetry[link.reference] =
                                Sum::new([(link.candidate, link.scale)], link.offset);
                        }
                        symmetry
                    });
                let Some(symmetry) = symmetries.find(keeps) else { continue };
                generators.push(symmetry);
                for (from, to) in
                    (0..orbit.len()).filter_map(|at| Some((at, pairing.partners[at]?)))
                {
                    let (kept, gone) = (orbit[from].min(orbit[to]), orbit[from].max(orbit[to]));
                    orbit.iter_mut().filter(|it| **it == gone).for_each(|it| *it = kept);
                }
                break;
            }
        }
        Ok(Self { frame, generators, solver })
    }

    /// Judges rows of the candidate that have no helpers, each of which refuses some plan.
    pub fn judge(&self, added: &[(&Row, Sum)]) -> Decided<Refusal> {
        let plans = &self.frame.reference.system;
        let alone = added.iter().map(|(row, half)| match self.images_of_row(half) {
            Some(images) => breaking(plans, row, images, self.solver),
            None => Err(Undecided::Symmetry),
        });
        match first(alone)? {
            Some(breach) => Ok(Refusal::Loses(breach)),
            None if added.len() == 1 => Ok(Refusal::Mirrored { proved: true }),
            None => self.together(plans, added),
        }
    }

    /// The row itself comes first. `None` if they are too many.
    fn images_of_row(&self, half: &Sum) -> Option<Vec<Sum>> {
        let key = |sum: &Sum| {
            let terms = sum.terms.iter().flat_map(|&(v, c)| [v as f64, c / half.largest()]);
            key(terms.chain([sum.constant / half.largest()]))
        };
        let (mut images, mut seen, mut done) = (vec![half.clone()], HashSet::from([key(half)]), 0);
        while let Some(last) = images.get(done).cloned() {
            let next = self.generators.iter().map(|symmetry| after(&last, symmetry));
            images.extend(next.filter(|image| seen.insert(key(image))));
            done += 1;
            if images.len() > MOST_IMAGES {
                return None;
            }
        }
        Some(images)
    }

    /// Rows that each keep an image of every plan may not all keep the same one.
    fn together(&self, plans: &System, added: &[(&Row, Sum)]) -> Decided<Refusal> {
        let halves: Vec<Sum> = added.iter().map(|(_, half)| half.clone()).collect();
        let is_broken = |half: &Sum, plan: &[f64]| half.value(plan) > margin(half) / 2.0;
        let mut hunt = Hunt::within(plans, self.solver);
        hunt.break_any(&halves)?;
        for _ in 0..ENOUGH_PLANS {
            let Some(values) = hunt.find()? else { return Ok(Refusal::Mirrored { proved: true }) };
            let faults = |plan: &[f64]| {
                let broken = halves.iter().enumerate().filter(|(_, half)| is_broken(half, plan));
                Ok(broken.map(|(at, _)| halves.len() - at).sum())
            };
            let Some(path) = self.path_to_accepted(&values, faults)? else {
                let broken = added.iter().find(|(_, half)| is_broken(half, &values));
                let (row, _) = broken.ok_or(Undecided::Numerics)?;
                let rows = vec![(*row).clone()];
                return Ok(Refusal::Loses(Breach { values, rows, excesses: Vec::new() }));
            };
            let image = |half: &Sum| {
                path.iter().rfold(half.clone(), |half, &step| after(&half, &self.generators[step]))
            };
            hunt.break_any(&halves.iter().map(image).collect::<Vec<_>>())?;
        }
        Ok(Refusal::Mirrored { proved: false })
    }

    /// Whether the candidate, with its helpers, refuses every image of this plan.
    pub fn is_lost(&self, plan: &[f64]) -> Decided<bool> {
        let side = &self.frame.candidate;
        let faults = |image: &[f64]| {
            Ok(usize::from(setting(&side.system.rows, side, image, self.solver)?.is_none()))
        };
        Ok(self.path_to_accepted(plan, faults)?.is_none())
    }

    /// The generators that lead to an image without faults, trying first those with the fewest.
    fn path_to_accepted(
        &self,
        plan: &[f64],
        faults: impl Fn(&[f64]) -> Decided<usize>,
    ) -> Decided<Option<Vec<usize>>> {
        let mut images = vec![(plan.to_vec(), Vec::new())];
        let mut seen = HashSet::from([key(plan.iter().copied())]);
        let mut queue = BinaryHeap::from([Reverse((0, 0))]);
        while let Some(Reverse((_, at))) = queue.pop() {
            for (step, symmetry) in self.generators.iter().enumerate() {
                let image: Vec<f64> = symmetry.iter().map(|sum| sum.value(&images[at].0)).collect();
                if seen.insert(key(image.iter().copied())) {
                    let path = [&images[at].1[..], &[step]].concat();
                    match faults(&image)? {
                        0 => return Ok(Some(path)),
                        faults => queue.push(Reverse((faults, images.len()))),
                    }
                    images.push((image, path));
                }
            }
            if images.len() > MOST_IMAGES {
                return Err(Undecided::Symmetry);
            }
        }
        Ok(None)
    }
}
