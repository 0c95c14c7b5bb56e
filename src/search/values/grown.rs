//! The supply of argument lists: the examples, and then their descendants.

use std::collections::HashSet;

use super::constants::Constants;
use super::domain::Domain;
use super::habits::{Tie, normalise};
use super::simpler::{complexity, parts, steps};
use super::vary::Varier;
use super::{Arguments, Dice, Value};
use crate::base::Rng;
use crate::search::{Lesson, Supply};

pub struct Seeds<'a> {
    pub examples: Vec<Arguments>,
    /// Values of the types that the signature names, as argument lists.
    pub hinted: Vec<Arguments>,
    /// The oracle's and the entrants', for their constants.
    pub code: &'a [&'a str],
    /// A validator or a contract will refuse what is illegal. Otherwise inputs keep to what the
    /// examples show.
    pub is_guarded: bool,
}

pub struct Grown {
    dice: Dice,
    constants: Constants,
    domains: Vec<Domain>,
    ties: Vec<Tie>,
    is_guarded: bool,
    /// The examples that are still to be drawn, the next one last.
    waiting: Vec<Arguments>,
    /// What is bred from: examples, and inputs that did something new.
    parents: [Vec<Arguments>; 2],
    /// Beyond this magnitude, or this count of parts, an input is vast.
    reach: (f64, usize),
    /// By the bits of an input's size: how many were drawn, and how many of those were heavy.
    costs: [(u32, u32); 65],
}

/// An input of more parts than this is neither bred from nor learned from, if there are others.
const PARENT_PARTS: usize = 120;
const MOST_PARTS: usize = 3000;
/// One input in so many is large.
const LARGE: usize = 12;
/// At this magnitude and this count of parts, a cubic answer is in time and an exponential one is not.
const MODEST: (f64, usize) = (130.0, 130);
const ATTEMPTS: usize = 500;

impl Grown {
    pub fn new(seeds: Seeds<'_>, seed: u64) -> Self {
        let Seeds { mut examples, hinted, code, is_guarded } = seeds;
        let ties = Tie::of(&examples);
        if examples.is_empty() {
            examples.clone_from(&hinted);
        }
        let least = examples.iter().map(|example| parts(example)).min().unwrap_or(0);
        let within = |most: usize| {
            let small = examples.iter().filter(|example| parts(example) <= most.max(least));
            small.cloned().collect::<Vec<_>>()
        };
        let (parents, mut waiting) = (within(PARENT_PARTS), within(MOST_PARTS));
        let domain = |at: usize| {
            let [shown, hinted] = [&waiting, &hinted]
                .map(|lists| lists.iter().filter_map(|list| list.get(at)).collect::<Vec<_>>());
            Domain::of(&shown, &hinted)
        };
        let domains = (0..waiting.iter().map(Vec::len).max().unwrap_or(0)).map(domain).collect();
        waiting.reverse();
        Self {
            dice: Dice(Rng::new(seed)),
            constants: Constants::of(code),
            domains,
            ties,
            is_guarded,
            reach: (waiting.iter().map(|example| measure(example)))
                .fold(MODEST, |a, b| (a.0.max(b.0), a.1.max(b.1))),
            waiting,
            parents: [parents, Vec::new()],
            costs: [(0, 0); 65],
        }
    }

    fn parent(&mut self) -> Option<Arguments> {
        let is_kept = !self.parents[1].is_empty() && !self.dice.one_in(3);
        let all = &self.parents[usize::from(is_kept)];
        let pair = [self.dice.pick(all)?, self.dice.pick(all)?];
        pair.into_iter().min_by_key(|parent| parts(parent)).cloned()
    }

    fn child(&mut self) -> Option<Arguments> {
        let mut child = self.parent()?;
        let mut nearby = Constants::default();
        for value in &child {
            value.walk(&mut |part| {
                nearby.numbers.extend(part.number().or(part.length().map(|it| it as f64)));
                nearby.texts.extend(part.text().map(String::from));
            });
        }
        // A guard may ask for the examples' habits, or they may be an accident that hides a bug.
        let (constants, is_guarded) = (&self.constants, self.is_guarded && !self.dice.one_in(3));
        let mut varier = Varier { dice: &mut self.dice, constants, nearby, is_guarded };
        let mut at = 0;
        if varier.dice.one_in(6) {
            for (value, domain) in child.iter_mut().zip(&self.domains) {
                *value = varier.fresh(domain)?;
            }
        } else {
            for _ in 0..varier.dice.of([1, 1, 1, 2, 2, 3, 5]) {
                at = varier.dice.below(child.len());
                let other = varier.dice.below(child.len());
                if other != at && child[at].is_like(&child[other]) && varier.dice.one_in(6) {
                    child[at] = child[other].clone();
                } else {
                    varier.vary(child.get_mut(at)?, &self.domains[at]);
                }
            }
        }
        if varier.dice.one_in(LARGE) {
            at = varier.dice.below(child.len());
            let is_all = varier.dice.one_in(3);
            for (place, (value, domain)) in child.iter_mut().zip(&self.domains).enumerate() {
                if is_all || place == at {
                    varier.enlarge(value, domain);
                }
            }
        }
        if !is_guarded {
            self.mend(&mut child, at);
        }
        child.iter_mut().for_each(normalise);
        ((is_guarded || self.is_like_examples(&child)) && parts(&child) <= MOST_PARTS)
            .then_some(child)
    }

    fn mend(&self, arguments: &mut Arguments, changed: usize) {
        arguments.iter_mut().zip(&self.domains).for_each(|(value, domain)| domain.mend(value));
        self.ties.iter().for_each(|tie| tie.mend(arguments, changed));
    }

    fn is_like_examples(&self, arguments: &Arguments) -> bool {
        arguments.iter().zip(&self.domains).all(|(value, domain)| domain.holds(value))
            && self.ties.iter().all(|tie| tie.holds(arguments))
            && measure(arguments).0 <= self.reach.0.max(f64::from(i32::MAX))
    }

    fn class(&self, input: &Arguments) -> usize {
        (u64::BITS - self.size(input).leading_zeros()) as usize
    }

    /// The more inputs were heavy, the fewer are drawn of the sizes that tend to be.
    fn is_affordable(&mut self, input: &Arguments) -> bool {
        let class = self.class(input);
        let heavy: u32 = self.costs.iter().map(|(_, heavy)| heavy).sum();
        let nearest = self.costs[..=class].iter().rev().find(|(drawn, _)| *drawn > 0);
        let expected = nearest.map_or(0, |(drawn, of_those)| heavy * of_those / drawn) as usize;
        self.dice.one_in(1 + expected * expected / 16)
    }
}

/// The greatest magnitude among the numbers, and the count of parts.
fn measure(arguments: &[Value]) -> (f64, usize) {
    let mut most = 0_f64;
    let mut visit = |part: &Value| most = most.max(part.number().map_or(0.0, f64::abs));
    arguments.iter().for_each(|value| value.walk(&mut visit));
    (most, parts(arguments))
}

impl Supply<Arguments> for Grown {
    fn draw(&mut self) -> Option<Arguments> {
        let bred = |it: &mut Self| {
            (0..ATTEMPTS).find_map(|_| it.child().filter(|child| it.is_affordable(child)))
        };
        let input = self.waiting.pop().or_else(|| bred(self))?;
        self.costs[self.class(&input)].0 += 1;
        Some(input)
    }

    fn learn(&mut self, input: &Arguments, lesson: Lesson) {
        match lesson {
            Lesson::Heavy => self.costs[self.class(input)].1 += 1,
            Lesson::New if parts(input) <= PARENT_PARTS => self.parents[1].push(input.clone()),
            Lesson::New => {}
        }
    }

    fn simpler(&self, input: &Arguments) -> Vec<Arguments> {
        let (before, mut met) = (complexity(input), HashSet::new());
        let mut all = Vec::new();
        for (step, changed) in steps(input) {
            let mut mended = step.clone();
            self.mend(&mut mended, changed);
            for mut step in [step, mended] {
                step.iter_mut().for_each(normalise);
                if complexity(&step) < before
                    && (self.is_guarded || self.is_like_examples(&step))
                    && met.insert(step.clone())
                {
                    all.push(step);
                }
            }
        }
        all
    }

    fn size(&self, input: &Arguments) -> u64 {
        let (magnitude, parts) = measure(input);
        (magnitude as u64).saturating_add(parts as u64)
    }

    fn is_vast(&self, input: &Arguments) -> bool {
        let (magnitude, parts) = measure(input);
        magnitude > self.reach.0 || parts > self.reach.1
    }
}
