//! Visits every board, and sorts the boards into classes that the model treats alike.
//!
//! A board's key is a random combination, in wrapping arithmetic, of its true score and of the
//! range of every sum in the model. That makes the key a polynomial in the cells, which can be
//! added up for thousands of boards at a time; and one board of each key speaks for the rest.

use std::collections::BTreeMap;

use super::solve::TooHard;
use super::tables::{Screen, Tables};
use crate::base::Rng;
use crate::oracle::target::{Goal, Mask, fillings};
use crate::task::model::form::{EPSILON, Law};

/// The fillings of this many cells are laid out in arrays; the other cells are looped over.
const LOW_CELLS: usize = 12;
const SLOT_BITS: u32 = 16;
const MOST_CLASSES: usize = 30_000;

/// One board, and how many share its key.
#[derive(Clone, Copy, Default)]
pub struct Bucket {
    key: u64,
    pub board: Mask,
    pub boards: u32,
}

pub struct Sweep {
    cells: usize,
    low_cells: usize,
    /// The terms of the key: by their high cells, then by their low cells.
    terms: BTreeMap<Mask, BTreeMap<Mask, u64>>,
}

impl Sweep {
    pub fn new(tables: &Tables<'_>, goal: &Goal) -> Self {
        let low_cells = goal.cells.min(LOW_CELLS);
        let mut sweep = Self { cells: goal.cells, low_cells, terms: BTreeMap::new() };
        let mut rng = Rng::new(1);
        let mut random = || rng.next_u64() | 1;
        let (scored, refused) = (random(), random());
        let factors: Vec<[u64; 2]> = tables.slopes.iter().map(|_| [random(), random()]).collect();
        for &line in &goal.lines {
            let complete = |filling| if filling == 0 || filling == line { scored } else { 0 };
            sweep.add(line, fillings(line).map(complete).collect());
        }
        let whole = |value: f64| (value * 999_999.0).round() as i64 as u64;
        for table in &tables.tables {
            let keys = table.rows.iter().map(|row| {
                let Some(row) = row else { return refused };
                let ends = table.sums.iter().zip(row).flat_map(|(&sum, &(low, high))| {
                    [(factors[sum][0], low), (factors[sum][1], high)]
                });
                ends.fold(0u64, |key, (factor, end)| {
                    key.wrapping_add(factor.wrapping_mul(whole(end)))
                })
            });
            sweep.add(table.scope, keys.collect());
        }
        sweep
    }

    /// Adds a table to the key, turned into a polynomial by the Möbius transform.
    fn add(&mut self, scope: Mask, mut table: Vec<u64>) {
        for bit in (0..scope.count_ones()).map(|bit| 1 << bit) {
            for row in (0..table.len()).filter(|row| row & bit != 0) {
                table[row] = table[row].wrapping_sub(table[row ^ bit]);
            }
        }
        for (cells, coefficient) in fillings(scope).zip(table).filter(|&(_, c)| c != 0) {
            let low = cells & ((1 << self.low_cells) - 1);
            let term = self.terms.entry(cells ^ low).or_default().entry(low).or_default();
            *term = term.wrapping_add(coefficient);
        }
    }

    /// The classes of all boards with `firsts` first marks. Those that fail a filter are one class.
    pub fn classes(&self, firsts: usize, filters: &[Screen]) -> Result<Vec<Bucket>, TooHard> {
        let mut slots = vec![Bucket::default(); 1 << SLOT_BITS];
        let mut used = 0;
        for in_low in 0..=firsts.min(self.low_cells) {
            let highs = with_ones(self.cells - self.low_cells, firsts - in_low);
            let lows = with_ones(self.low_cells, in_low);
            let (constants, arrays) = self.laid_out(&lows);
            let weights: Vec<Vec<f64>> =
                filters.iter().map(|f| lows.iter().map(|&low| f.weight(low)).collect()).collect();
            let mut keys = vec![0; lows.len()];
            for high in highs.into_iter().map(|high| high << self.low_cells) {
                let inside = constants.iter().filter(|(cells, _)| cells & high == *cells);
                keys.fill(inside.fold(0, |key: u64, (_, term)| key.wrapping_add(*term)));
                for (_, array) in arrays.iter().filter(|(cells, _)| cells & high == *cells) {
                    keys.iter_mut().zip(array).for_each(|(key, add)| *key = key.wrapping_add(*add));
                }
                for (filter, weights) in filters.iter().zip(&weights) {
                    refuse(&mut keys, weights, filter.base + filter.weight(high), &filter.rule);
                }
                for (&key, &low) in keys.iter().zip(&lows) {
                    let mut at = (key >> (64 - SLOT_BITS)) as usize;
                    while slots[at].boards != 0 && slots[at].key != key {
                        at = (at + 1) % (1 << SLOT_BITS);
                    }
                    if slots[at].boards == 0 {
                        slots[at] = Bucket { key, board: high | low, boards: 0 };
                        used += 1;
                    }
                    slots[at].boards += 1;
                }
                if used > MOST_CLASSES {
                    return Err(TooHard);
                }
            }
        }
        slots.retain(|class| class.boards > 0);
        slots.sort_by_key(|class| class.board);
        Ok(slots)
    }

    /// For each set of high cells, what it adds on each of `lows`: one number, or an array.
    fn laid_out(&self, lows: &[Mask]) -> (ByHighCells<u64>, ByHighCells<Vec<u64>>) {
        let (mut constants, mut arrays) = (Vec::new(), Vec::new());
        for (&high, terms) in &self.terms {
            let at = |&low: &Mask| {
                let inside = terms.iter().filter(|&(cells, _)| cells & low == *cells);
                inside.fold(0, |key: u64, (_, term)| key.wrapping_add(*term))
            };
            if terms.keys().all(|&cells| cells == 0) {
                constants.push((high, at(&0)));
            } else {
                arrays.push((high, lows.iter().map(at).collect()));
            }
        }
        (constants, arrays)
    }
}

type ByHighCells<T> = Vec<(Mask, T)>;

fn with_ones(cells: usize, ones: usize) -> Vec<Mask> {
    (0..1 << cells).filter(|board: &Mask| board.count_ones() as usize == ones).collect()
}

/// Gives one key, which is as unlikely as any other, to the boards that break `rule`.
fn refuse(keys: &mut [u64], weights: &[f64], offset: f64, rule: &Law) {
    let boards = keys.iter_mut().zip(weights);
    match rule {
        Law::Within(spans) if spans.len() == 1 => {
            let (low, high) = (spans[0].0 - offset - EPSILON, spans[0].1 - offset + EPSILON);
            boards.for_each(|(key, &w)| *key = if low <= w && w <= high { *key } else { u64::MAX });
        }
        _ => {
            boards.filter(|(_, w)| !rule.holds(&[offset + *w])).for_each(|(key, _)| *key = u64::MAX)
        }
    }
}
