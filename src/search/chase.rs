//! One entrant's part in a hunt: from a suspicion to a small input on which it surely fails.

use std::collections::HashSet;
use std::hash::Hash;

use super::hunt::{Arena, Consulted, Right, Supply, hash_of, is_news};
use super::{Budget, Campaign, Fuzzed, Miss};
use crate::base::text::count;
use crate::base::{Failure, Fault, Judgement, Verdict};

/// After so many slow calls, an entrant is spared the inputs that would only be slow again.
const PATIENCE: u32 = 4;
/// How many simpler inputs are tried at once. All after the first that fails are wasted.
const STEP: usize = 48;

pub struct Chase {
    entrant: usize,
    budget: Budget,
    agreed: u64,
    signs: HashSet<u64>,
    slow_calls: u32,
    /// The size of the smallest input on which it was slow, and of the largest that it then passed.
    slow_from: u64,
    cleared: u64,
    end: Option<Result<Miss, Fault>>,
}

/// What a round taught.
pub struct Met<I> {
    /// The cases on which the entrant did something new.
    pub novel: Vec<usize>,
    pub found: Option<I>,
}

impl Chase {
    pub fn new(entrant: usize, budget: Budget) -> Self {
        let (signs, slow_from) = (HashSet::new(), u64::MAX);
        Self { entrant, budget, agreed: 0, signs, slow_calls: 0, slow_from, cleared: 0, end: None }
    }

    pub fn is_on(&self) -> bool {
        self.end.is_none()
    }

    pub fn meet<I: Clone + Hash>(
        &mut self,
        arena: &dyn Arena<I>,
        supply: &dyn Supply<I>,
        cases: &[(&I, &Right)],
    ) -> Met<I> {
        let mut met = Met { novel: Vec::new(), found: None };
        if self.is_on() {
            let missed = self.first_miss(arena, supply, cases, &mut met.novel).transpose();
            self.end = missed.map(|missed| {
                let (index, suspect, miss) = missed?;
                let (input, miss) = self.shrink(arena, supply, cases[index].0, suspect, miss)?;
                met.found = Some(input);
                Ok(miss)
            });
        }
        met
    }

    /// The case, how it seemed to fail, and how it does.
    fn first_miss<I>(
        &mut self,
        arena: &dyn Arena<I>,
        supply: &dyn Supply<I>,
        cases: &[(&I, &Right)],
        novel: &mut Vec<usize>,
    ) -> Result<Option<(usize, Verdict, Miss)>, Fault> {
        let entrant = self.entrant;
        let confirm = |index: usize| match cases[index] {
            (input, right) if arena.admits(input) => arena.confirm(entrant, input, right),
            _ => Ok(None),
        };
        let mut left: Vec<usize> = (0..cases.len()).collect();
        // Waiting out the whole limit is dear, so only the round's largest slow input gets it.
        let mut slowest: Option<(u64, usize, Verdict)> = None;
        loop {
            let worst = slowest.map_or(self.cleared, |(size, ..)| size);
            left.retain(|&index| !self.is_spared(supply, cases[index].0, worst));
            if left.is_empty() {
                break;
            }
            let batch: Vec<_> = left.iter().map(|&index| cases[index]).collect();
            let screened = arena.screen(entrant, &batch)?;
            let taken = screened.len().clamp(1, left.len());
            for (index, screened) in left.drain(..taken).zip(screened) {
                let input = cases[index].0;
                match screened.suspect {
                    None => {
                        self.agreed += 1;
                        novel.extend(is_news(&mut self.signs, &screened.signs).then_some(index));
                    }
                    Some(suspect @ (Verdict::Timeout | Verdict::Memory)) => {
                        let size = supply.size(input);
                        self.slow_calls += 1;
                        self.slow_from = self.slow_from.min(size);
                        let is_telling = size > self.cleared || self.slow_calls <= PATIENCE;
                        if is_telling && !supply.is_vast(input) {
                            slowest = slowest.max(Some((size, index, suspect)));
                        }
                    }
                    Some(suspect) => {
                        if let Some(miss) = confirm(index)? {
                            return Ok(Some((index, suspect, miss)));
                        }
                    }
                }
            }
        }
        let Some((size, index, suspect)) = slowest else { return Ok(None) };
        let miss = confirm(index)?;
        if miss.is_none() && arena.admits(cases[index].0) {
            self.cleared = self.cleared.max(size);
            self.agreed += 1;
        }
        Ok(miss.map(|miss| (index, suspect, miss)))
    }

    fn is_spared<I>(&self, supply: &dyn Supply<I>, input: &I, worst: u64) -> bool {
        self.slow_calls >= PATIENCE && {
            let size = supply.size(input);
            size >= self.slow_from && (size / 2 < worst || supply.is_vast(input))
        }
    }

    /// Steps down by quick looks, and then takes the last step that a careful one bears out.
    fn shrink<I: Clone + Hash>(
        &self,
        arena: &dyn Arena<I>,
        supply: &dyn Supply<I>,
        first: &I,
        suspect: Verdict,
        miss: Miss,
    ) -> Result<(I, Miss), Fault> {
        let (mut left, mut tried) = (self.budget, HashSet::new());
        let mut trail: Vec<(I, Right)> = Vec::new();
        // Each step waits for the quick look's limit.
        if suspect == Verdict::Timeout {
            left.cpu /= 80;
        }
        'steps: loop {
            let mut simpler = supply.simpler(trail.last().map_or(first, |(input, _)| input));
            simpler.retain(|input| !tried.contains(&hash_of(input)));
            for inputs in simpler.chunks(STEP.min(arena.batch())) {
                if left.tries == 0 || left.cpu.is_zero() {
                    break;
                }
                let step = self.first_alike(arena, inputs, suspect, &mut left)?;
                let used = step.as_ref().map_or(inputs.len(), |(index, _)| index + 1);
                tried.extend(inputs[..used].iter().map(hash_of));
                left.tries = left.tries.saturating_sub(used as u32);
                if let Some((index, right)) = step {
                    trail.push((inputs[index].clone(), right));
                    continue 'steps;
                }
            }
            break;
        }
        // What is slow at a quick look may be well within the limit: then try halfway, once.
        let halfway = trail.len() / 2;
        for at in [trail.len(), halfway].into_iter().filter_map(|end| end.checked_sub(1)) {
            let (input, right) = &trail[at];
            let confirmed = arena.confirm(self.entrant, input, right)?;
            if let Some(smaller) = confirmed.filter(|smaller| smaller.verdict == miss.verdict) {
                return Ok((input.clone(), smaller));
            }
        }
        Ok((first.clone(), miss))
    }

    /// The first of the inputs that is legal and seems to get `verdict`.
    fn first_alike<I>(
        &self,
        arena: &dyn Arena<I>,
        inputs: &[I],
        verdict: Verdict,
        left: &mut Budget,
    ) -> Result<Option<(usize, Right)>, Fault> {
        let answered = |(index, consulted)| match consulted {
            Consulted::Right(right) => Some((index, right)),
            _ => None,
        };
        let consulted = arena.consult(inputs)?.into_iter().enumerate();
        let mut rights: Vec<(usize, Right)> = consulted.filter_map(answered).collect();
        while !rights.is_empty() && !left.cpu.is_zero() {
            let cases: Vec<_> = rights.iter().map(|(at, right)| (&inputs[*at], right)).collect();
            let screened = arena.screen(self.entrant, &cases)?;
            let taken = screened.len().clamp(1, rights.len());
            for ((index, right), screened) in rights.drain(..taken).zip(screened) {
                left.cpu = left.cpu.saturating_sub(screened.cpu);
                if screened.suspect == Some(verdict) && arena.admits(&inputs[index]) {
                    return Ok(Some((index, right)));
                }
            }
        }
        Ok(None)
    }

    pub fn conclude(&mut self, campaign: Campaign, known_legal: bool) -> Fuzzed {
        let agreed = self.agreed;
        let miss = match self.end.take() {
            Some(Ok(miss)) => miss,
            Some(Err(fault)) => return Judgement::error(fault).into(),
            None if agreed == 0 => {
                return Judgement::error("It could not be compared with the oracle on any input.")
                    .into();
            }
            None => {
                let inputs = count(agreed, "input");
                let finding = format!("It agrees with the oracle on {inputs}.");
                return Judgement::new(Verdict::Pass).finding(finding).into();
            }
        };
        let case = format!("seed-{}", campaign.seed);
        let mut judgement = Judgement {
            score: agreed as f64 / (agreed + 1) as f64,
            failure: Some(Failure { case, known_legal: Some(known_legal), ..miss.failure }),
            findings: miss.findings,
            ..Judgement::new(miss.verdict)
        };
        if !known_legal {
            judgement = judgement.finding(
                "The input is not known to be legal: it is like the examples, but no validator or \
                 contract vouches for it.",
            );
        }
        let found = format!("Found at input {} of --seed {}.", agreed + 1, campaign.seed);
        Fuzzed { judgement: judgement.finding(found), input: Some(miss.input) }
    }
}
