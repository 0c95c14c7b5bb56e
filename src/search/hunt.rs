//! Differential testing with no generator: several answers beside the oracle, on inputs that are
//! bred from those that did something new.

use std::collections::{HashSet, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::chase::Chase;
use super::{Budget, Campaign, Fuzzed, Miss};
use crate::base::{Fault, Verdict, lock};
use crate::run::Workers;

/// Where inputs come from.
pub trait Supply<I>: Sync {
    /// The examples first, then small inputs, and now and then a large one. It may repeat itself.
    fn draw(&mut self) -> Option<I>;

    fn learn(&mut self, _input: &I, _lesson: Lesson) {}

    /// The inputs that are one step simpler, boldest first.
    fn simpler(&self, input: &I) -> Vec<I>;

    /// How much work it may be.
    fn size(&self, input: &I) -> u64;

    /// So large that a sound answer may run out of time or memory on it.
    fn is_vast(&self, _input: &I) -> bool {
        false
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lesson {
    /// It reached a new branch, gave a new kind of result, or showed a bug.
    New,
    /// It cost the oracle much.
    Heavy,
}

/// What the oracle made of an input.
pub struct Right {
    pub expected: Vec<u8>,
    pub cpu: Duration,
    /// Hashes of the branches that it took, and of the kind of its result.
    pub signs: Vec<u64>,
}

impl Right {
    /// The sign of an input that was answered, but at a cost that few should have.
    pub const HEAVY: u64 = u64::MAX;
}

pub enum Consulted {
    Right(Right),
    /// The input is illegal, or the oracle fails on it.
    Refused,
    /// The oracle is too slow on it.
    Heavy,
}

/// How an entrant seemed to do on an input.
pub struct Screened {
    pub suspect: Option<Verdict>,
    pub signs: Vec<u64>,
    pub cpu: Duration,
}

/// The oracle and the entrants, ready to run. Entrants are known by their number.
pub trait Arena<I>: Sync {
    /// How many inputs are best handled at once.
    fn batch(&self) -> usize;

    fn consult(&self, inputs: &[I]) -> Result<Vec<Consulted>, Fault>;

    /// A quick look at the cases, or at the first few. Nothing is blamed on it alone.
    fn screen(&self, entrant: usize, cases: &[(&I, &Right)]) -> Result<Vec<Screened>, Fault>;

    /// A test of legality that is too dear for every input, and is left until one matters.
    fn admits(&self, _input: &I) -> bool {
        true
    }

    /// The careful look: in fresh processes and under the full limits. `None` also if the oracle
    /// does not answer as it did.
    fn confirm(&self, entrant: usize, input: &I, right: &Right) -> Result<Option<Miss>, Fault>;

    /// Whether a validator or a contract vouches for the inputs.
    fn knows_legal(&self) -> bool;
}

pub struct Hunt<'a, I> {
    pub arena: &'a dyn Arena<I>,
    pub supply: &'a mut dyn Supply<I>,
    pub workers: &'a Workers,
    pub campaign: Campaign,
    pub budget: Budget,
}

/// Early rounds are short, so that what they teach comes before much is spent.
const FIRST_ROUND: usize = 32;
/// A supply that repeats itself this often in a row has no more to give.
const MOST_REPEATS: usize = 500;
/// For each input that is wanted, this many may be refused.
const MOST_REFUSED: u64 = 10;

pub(super) fn hash_of(input: &impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(input)
}

impl<I: Clone + Eq + Hash + Send + Sync> Hunt<'_, I> {
    /// What became of each of the entrants.
    pub fn run(self, entrants: usize) -> Result<Vec<Fuzzed>, Fault> {
        let Self { arena, supply, workers, campaign, budget } = self;
        let start = Instant::now();
        let chases: Vec<_> = (0..entrants).map(|it| Mutex::new(Chase::new(it, budget))).collect();
        let (mut drawn, mut signs) = (HashSet::new(), HashSet::new());
        // Counterexamples that the others have yet to meet.
        let mut shared = VecDeque::new();
        let (mut answered, mut round) = (0, FIRST_ROUND.min(arena.batch()));
        while chases.iter().any(|chase| lock(chase).is_on()) {
            let is_late = campaign.time.is_some_and(|time| start.elapsed() >= time) && answered > 0;
            let is_barren = drawn.len() as u64 / MOST_REFUSED > campaign.count.min(answered + 1000);
            let left =
                if is_late || is_barren { 0 } else { campaign.count.saturating_sub(answered) };
            let mut inputs: Vec<I> = shared.drain(..).collect();
            let fresh = || {
                let mut draws = std::iter::from_fn(|| supply.draw()).take(MOST_REPEATS);
                draws.find(|input| drawn.insert(hash_of(input)))
            };
            inputs.extend(std::iter::from_fn(fresh).take(left.min(round as u64) as usize));
            if inputs.is_empty() {
                break;
            }
            round = (2 * round).min(arena.batch());

            let consulted = workers.one(|| arena.consult(&inputs))?;
            let mut cases = Vec::new();
            for (input, consulted) in inputs.iter().zip(&consulted) {
                match consulted {
                    Consulted::Right(right) => cases.push((input, right)),
                    Consulted::Heavy => supply.learn(input, Lesson::Heavy),
                    Consulted::Refused => {}
                }
            }
            answered += cases.len() as u64;

            let mut is_new = vec![false; cases.len()];
            let view = &*supply;
            let met = workers
                .each(entrants, |entrant| (lock(&chases[entrant]).meet(arena, view, &cases), true));
            for met in met {
                met.novel.into_iter().for_each(|index| is_new[index] = true);
                if let Some(found) = met.found {
                    supply.learn(&found, Lesson::New);
                    shared.extend(drawn.insert(hash_of(&found)).then_some(found));
                }
            }
            for ((input, right), is_new) in cases.into_iter().zip(is_new) {
                let is_new = is_new | is_news(&mut signs, &right.signs);
                if right.signs.contains(&Right::HEAVY) {
                    supply.learn(input, Lesson::Heavy);
                } else if is_new && workers.one(|| arena.admits(input)) {
                    supply.learn(input, Lesson::New);
                }
            }
        }
        if answered == 0 && entrants > 0 {
            return Err(Fault::new("no input was found that is legal and that the oracle answers")
                .remedy("give the problem more cases, or a `generator`"));
        }
        let known_legal = arena.knows_legal();
        Ok(chases.iter().map(|chase| lock(chase).conclude(campaign, known_legal)).collect())
    }
}

/// Adds the signs to those that are known, and says whether any was not.
pub(super) fn is_news(known: &mut HashSet<u64>, signs: &[u64]) -> bool {
    let before = known.len();
    known.extend(signs);
    known.len() > before
}
