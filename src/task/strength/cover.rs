//! From an input for each survivor to a few inputs for all of them.

use std::cmp::Reverse;

use super::{Hurried, Witness};
use crate::base::{Failure, Verdict};
use crate::run::Workers;
use crate::run::program::Source;

/// What a search has found.
pub struct Finds<'a> {
    pub(super) hurried: &'a Hurried,
    pub callers: &'a Workers,
    pub sources: &'a [Source],
    /// For each of `sources`.
    pub found: Vec<Option<Witness>>,
}

impl Finds<'_> {
    /// Each survivor's witness, and inputs that catch every survivor that has one.
    pub fn covered(&self, original: &Source) -> (Vec<Option<Witness>>, Vec<Vec<u8>>) {
        let mut inputs: Vec<&Witness> = self.found.iter().flatten().collect();
        inputs.sort_by_key(|witness| (witness.input.len(), &witness.input));
        inputs.dedup_by_key(|witness| &witness.input);
        // On a large input the oracle itself may come near the short limit, which blames no mutant.
        if let Some(oracle) = self.hurried.tight.probe(original) {
            let passes =
                |it: &&Witness| matches!(oracle.try_input(it.input.clone()), Ok((None, _)));
            inputs.retain(|it| !self.shows_a_timeout(it) || passes(it));
        }
        let rows = self.callers.each(self.sources.len(), |index| (self.row(index, &inputs), true));
        let catches: Vec<Vec<bool>> =
            rows.iter().map(|row| row.iter().map(Option::is_some).collect()).collect();
        let chosen = few(&catches, inputs.len());
        // A survivor is shown with the shortest input that catches it.
        let witnesses = rows.into_iter().map(|row| row.into_iter().flatten().next()).collect();
        (witnesses, chosen.into_iter().map(|at| inputs[at].input.clone()).collect())
    }

    fn shows_a_timeout(&self, witness: &Witness) -> bool {
        let mut same = self.found.iter().flatten().filter(|it| it.input == witness.input);
        same.any(|it| it.verdict == Verdict::Timeout)
    }

    /// How one survivor fails on each input. A task with no probe knows only the survivor's own.
    fn row(&self, index: usize, inputs: &[&Witness]) -> Vec<Option<Witness>> {
        /// A survivor that has looped on this many inputs is tried on no others.
        const MOST_TIMEOUTS: usize = 3;
        let Some(own) = &self.found[index] else { return vec![None; inputs.len()] };
        let probe = self.hurried.task.probe(&self.sources[index]);
        let mut timeouts = 0;
        let mut try_on = |other: &Witness| {
            if other.input == own.input {
                return Some(own.clone());
            }
            let probe = probe.as_ref().filter(|_| timeouts < MOST_TIMEOUTS)?;
            let miss = probe.try_input(other.input.clone()).ok()?.0?;
            timeouts += usize::from(miss.verdict == Verdict::Timeout);
            // Only on such an input is the oracle known to be quick.
            if miss.verdict == Verdict::Timeout && !self.shows_a_timeout(other) {
                return None;
            }
            let failure = Failure { known_legal: other.failure.known_legal, ..miss.failure };
            Some(Witness { verdict: miss.verdict, input: miss.input, failure })
        };
        inputs.iter().map(|other| try_on(other)).collect()
    }
}

/// Columns that between them meet every row that any column meets: again and again the first of
/// those that meet the most rows left, and then without any that later ones have made needless.
fn few(rows: &[Vec<bool>], columns: usize) -> Vec<usize> {
    let mut left: Vec<&Vec<bool>> = rows.iter().filter(|row| row.contains(&true)).collect();
    let mut chosen = Vec::new();
    while !left.is_empty() {
        let met = |&column: &usize| Reverse(left.iter().filter(|row| row[column]).count());
        let Some(best) = (0..columns).min_by_key(met) else { break };
        left.retain(|row| !row[best]);
        chosen.push(best);
    }
    for column in chosen.clone() {
        let is_met = |row: &Vec<bool>| chosen.iter().any(|&other| other != column && row[other]);
        if rows.iter().filter(|row| row[column]).all(is_met) {
            chosen.retain(|&other| other != column);
        }
    }
    chosen
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_cover_holds_no_column_that_the_others_make_needless() {
        let rows = ["110", "110", "101", "101", "010", "001", "000"];
        let rows = rows.map(|row| row.chars().map(|mark| mark == '1').collect());
        assert_eq!(super::few(&rows, 3), [1, 2]);
    }
}
