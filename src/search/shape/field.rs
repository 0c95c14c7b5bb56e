//! What the examples show of each field: its spelling, its range, and its ties to those that it sees.

use std::collections::BTreeSet;

use super::layout::{Role, Sheet, Term};
use super::spelling::Spelling;
use super::stated::{Stated, Topic};

/// How far a size that nothing bounds may grow: enough to stop exponential code, and too little for
/// an array of a fixed size to be likely to overflow.
const UNSTATED_SIZE: i128 = 50;
/// No bound of its own.
const FAR: i128 = i64::MAX as i128;

#[derive(Debug)]
pub struct Field {
    pub spelling: Spelling,
    pub seen: (i128, i128),
    range: (i128, i128),
    /// The few values that it takes, if it is a kind of flag.
    pub only: Vec<i128>,
    ties: Vec<Tie>,
    /// The slot of the size that it is an index into.
    pub index_into: Option<usize>,
    /// It says how long something is.
    pub is_size: bool,
    /// It counts whole tests.
    pub counts_tests: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tie {
    Is(Term),
    AtMost(Term),
    AtLeast(Term),
    IsNot(Term),
    /// The modulus, and the remainder.
    Leaves(i128, i128),
    Prime,
}

/// Every value of a field in the examples, each with its scope.
#[derive(Default)]
pub struct Sightings<'a> {
    pub tokens: Vec<&'a str>,
    values: Vec<(i128, Vec<i128>)>,
    /// What is in each slot.
    slots: Vec<Role>,
}

impl Tie {
    fn holds(self, value: i128, scope: &[i128]) -> bool {
        match self {
            Self::Is(term) => value == term.of(scope),
            Self::AtMost(term) => value <= term.of(scope),
            Self::AtLeast(term) => value >= term.of(scope),
            Self::IsNot(term) => value != term.of(scope),
            Self::Leaves(modulus, remainder) => value.rem_euclid(modulus) == remainder,
            Self::Prime => {
                let divisors = (2..100_000).take_while(|divisor| divisor * divisor <= value);
                value > 1 && divisors.into_iter().all(|divisor| value % divisor != 0)
            }
        }
    }
}

impl<'a> Sightings<'a> {
    pub fn of(sheets: &'a [Sheet<'a>], ids: usize) -> Vec<Self> {
        let mut all: Vec<Self> = (0..ids).map(|_| Self::default()).collect();
        for sheet in sheets {
            sheet.each(|id, at, cells, scope| {
                let (own, cell) = (&mut all[id], &sheet.cells[at]);
                if own.values.is_empty() {
                    own.slots = cells.iter().map(|&at| sheet.cells[at].role).collect();
                }
                own.tokens.extend(Some(&*cell.text).filter(|text| !text.is_empty()));
                own.values.push((cell.number, scope.to_vec()));
            });
        }
        all
    }

    pub fn spelling(&self) -> Spelling {
        let counts = |(term, _): &(Term, u32)| {
            let mut all = self.tokens.iter().zip(&self.values);
            all.all(|(token, (_, scope))| term.of(scope) == token.chars().count() as i128)
        };
        let plain = Term::all(&self.near()).into_iter().filter(|(_, cost)| *cost <= 5);
        let lengths: BTreeSet<usize> = self.tokens.iter().map(|token| token.len()).collect();
        // Short numbers are as long as some count by chance.
        let is_evident = lengths.last() > Some(if lengths.len() > 1 { &2 } else { &3 })
            || self.tokens.iter().any(|it| it.parse::<i64>().is_err());
        match self.tokens.is_empty() {
            true => Spelling::INTEGER,
            false => {
                Spelling::of(&self.tokens, is_evident && plain.into_iter().any(|it| counts(&it)))
            }
        }
    }

    /// The first slots and the last.
    fn near(&self) -> Vec<usize> {
        (0..self.slots.len()).filter(|slot| *slot < 6 || slot + 6 >= self.slots.len()).collect()
    }

    fn keep(&self, tie: Tie) -> bool {
        self.values.iter().all(|(value, scope)| tie.holds(*value, scope))
    }

    pub fn field_in(&self, slot: usize) -> Option<usize> {
        if let Some(Role::Field(id)) = self.slots.get(slot) { Some(*id) } else { None }
    }
}

/// The fields of a layout, whose spellings `sheets` were read with.
pub fn learn(spellings: Vec<Spelling>, sheets: &[Sheet<'_>], stated: &Stated) -> Vec<Field> {
    let sightings = Sightings::of(sheets, spellings.len());
    let mut fields: Vec<Field> = spellings.into_iter().zip(&sightings).map(Field::new).collect();
    for (sheet, run) in sheets.iter().flat_map(|it| it.runs.iter().map(move |run| (it, run))) {
        for slot in run.count.map(Term::slots).unwrap_or_default() {
            let Role::Field(id) = sheet.cells[run.scope[slot]].role else { continue };
            fields[id].is_size = true;
            // The input is this count and then its loop, whose rounds take several lines.
            let lines = |round: &std::ops::Range<usize>| {
                sheet.cells[round.clone()]
                    .iter()
                    .filter(|cell| cell.text == super::layout::END)
                    .count()
            };
            fields[id].counts_tests |= run.cells() == (2..sheet.cells.len())
                && run.rounds.first().is_some_and(|round| lines(round) > 1);
        }
    }
    for (id, own) in sightings.iter().enumerate() {
        let (earlier, rest) = fields.split_at_mut(id);
        rest[0].tie(own, earlier, stated);
    }
    fields.iter_mut().zip(&sightings).for_each(|(field, own)| field.bound(own, stated));
    fields
}

impl Field {
    fn new((spelling, own): (Spelling, &Sightings<'_>)) -> Self {
        let values = || own.values.iter().map(|(value, _)| *value);
        let seen = (values().min().unwrap_or(0), values().max().unwrap_or(0));
        let is_size = own.tokens.is_empty() || matches!(spelling, Spelling::Word { .. });
        let (only, ties, index_into, counts_tests) = Default::default();
        Self { spelling, seen, range: seen, only, ties, index_into, is_size, counts_tests }
    }

    pub fn decimals(&self) -> Option<usize> {
        if let Spelling::Number { decimals, .. } = self.spelling { Some(decimals) } else { None }
    }

    fn tie(&mut self, own: &Sightings<'_>, earlier: &mut [Self], stated: &Stated) {
        if own.values.is_empty()
            || matches!(self.spelling, Spelling::Among(_) | Spelling::Pattern(_))
        {
            return;
        }
        let in_slot = |slot: usize| own.field_in(slot).and_then(|id| earlier.get(id));
        let is_comparable = |slot: &usize| match in_slot(*slot).map(|it| &it.spelling) {
            Some(Spelling::Among(_) | Spelling::Pattern(_)) => false,
            _ => {
                in_slot(*slot).and_then(Self::decimals).unwrap_or(0) == self.decimals().unwrap_or(0)
            }
        };
        let mut slots: Vec<usize> = own.near().into_iter().filter(is_comparable).collect();
        let distinct: BTreeSet<i128> = own.values.iter().map(|(value, _)| *value).collect();
        let is_word = self.decimals().is_none();
        // A far-fetched formula needs more values to speak for it.
        let is_shown = |cost: u32| {
            cost == 0
                || cost <= 2 && self.is_size
                || distinct.len() > 2
                || is_word && cost <= 5 && self.seen.1 > 2
        };
        let mut formulas = Term::all(&slots).into_iter().filter(|(_, cost)| is_shown(*cost));
        let formula = formulas.find(|(term, _)| own.keep(Tie::Is(*term)));
        // Single letters, and flags that are always 1, are not counted by anything.
        if let Some((term, _)) = formula.filter(|_| self.seen.1 > 1) {
            self.ties.push(Tie::Is(term));
            for id in term.slots().into_iter().filter_map(|slot| own.field_in(slot)) {
                earlier[id].is_size |= self.is_size;
                earlier[id].counts_tests = false;
            }
            return;
        }
        slots.retain(|slot| !in_slot(*slot).is_some_and(|it| it.counts_tests));
        if is_word {
            return self.ties.extend(
                slots
                    .iter()
                    .map(|&slot| Tie::AtMost(Term::Plus(slot, 0)))
                    .filter(|tie| own.keep(*tie) && self.seen.0 < self.seen.1),
            );
        }
        let mut indexed = None;
        for &slot in &slots {
            let (other, by) = (in_slot(slot), |plus| Term::Plus(slot, plus));
            let is_size = other.is_none_or(|it| it.is_size);
            // The largest value of a size is approached by its indices.
            let largest = own.values.iter().map(|(_, scope)| scope[slot]).max().unwrap_or(0);
            let is_approached = 2 * self.seen.1 >= largest
                && self.seen.1 > largest.clamp(2, 3) - 1
                && self.seen.0 >= -1;
            let is_related = !stated.rules_out(Topic::Relation);
            let steps = if stated.rules_out(Topic::Strict) && self.seen.0 != 0 {
                &[0][..]
            } else {
                &[1, 0]
            };
            let below = steps.iter().map(|step| Tie::AtMost(by(-step))).find(|tie| own.keep(*tie));
            let above = steps.iter().map(|step| Tie::AtLeast(by(*step))).find(|tie| own.keep(*tie));
            let is_index = below.is_some()
                && is_approached
                && other.is_some()
                && own.slots[slot..].contains(&Role::Round);
            let is_in_round = !own.slots[slot..].contains(&Role::Round);
            self.ties.extend(
                below.filter(|_| is_index || is_related && (other.is_some() || is_approached)),
            );
            self.ties.extend(above.filter(|_| is_related && (is_in_round || !is_size)));
            if is_index && (is_size || is_related) {
                indexed =
                    indexed.filter(|(_, was_size)| *was_size || !is_size).or(Some((slot, is_size)));
            }
            // Parents come before their children.
            if other.is_none() && is_approached && below.is_none() {
                self.ties.extend(
                    Some(Tie::AtMost(by(1))).filter(|tie| own.keep(*tie) && distinct.len() > 3),
                );
            }
            if is_in_round && !is_size && !stated.rules_out(Topic::Distinct) {
                self.ties.extend(Some(Tie::IsNot(by(0))).filter(|tie| own.keep(*tie)));
            }
        }
        if !stated.rules_out(Topic::Relation)
            && !self.ties.iter().any(|it| matches!(it, Tie::AtMost(_)))
        {
            let fields: Vec<usize> =
                slots.iter().copied().filter(|&slot| in_slot(slot).is_some()).take(3).collect();
            let wider = Term::all(&fields)
                .into_iter()
                .filter(|(term, _)| !matches!(term, Term::Difference(..) | Term::PowerOfTwo(_)));
            let is_near = |term: &Term| {
                own.values.iter().any(|(value, scope)| 2 * value > term.of(scope) && *value > 2)
            };
            self.ties.extend(
                wider
                    .map(|(term, _)| term)
                    .filter(is_near)
                    .map(Tie::AtMost)
                    .find(|tie| own.keep(*tie)),
            );
        }
        self.index_into = indexed.map(|(slot, _)| slot);
        let has_evidence = |topic, values| {
            stated.speaks_of(topic)
                || distinct.len() >= values + 5 * usize::from(stated.rules_out(topic))
        };
        let residues = [(100, 0), (10, 0), (5, 0), (3, 0), (2, 0), (2, 1)];
        let mut residues = residues.into_iter().map(|(modulus, rest)| Tie::Leaves(modulus, rest));
        self.ties.extend(residues.find(|tie| has_evidence(Topic::Divisible, 3) && own.keep(*tie)));
        let is_prime = has_evidence(Topic::Prime, 4)
            && distinct.iter().take(50).all(|&it| Tie::Prime.holds(it, &[]));
        self.ties.extend(is_prime.then_some(Tie::Prime));
        // As where -1 stands for "none".
        if self.seen.0 == -1 && !distinct.contains(&0) {
            self.ties.push(Tie::IsNot(Term::Fixed(0)));
        }
        if !self.is_size
            && self.index_into.is_none()
            && distinct.len() <= 4
            && own.values.len() >= (3 * distinct.len()).max(5)
        {
            self.only = distinct.into_iter().collect();
        }
    }

    fn bound(&mut self, own: &Sightings<'_>, stated: &Stated) {
        let (least, most) = self.seen;
        let is_steady = least == most
            && (own.values.len() > 1 + usize::from(self.decimals().is_some()) || most <= 1);
        if self.ties.iter().any(|tie| matches!(tie, Tie::Is(_))) {
            self.range = (least.min(1), FAR);
        } else if self.only.is_empty()
            && (!is_steady || self.counts_tests)
            && self.decimals().is_none_or(|it| it == 0)
            && (self.is_size || self.decimals().is_some())
        {
            let is_tied = self.ties.iter().any(|tie| matches!(tie, Tie::AtMost(_)));
            let (low, high) = stated.bounds(least, most, is_tied);
            let high = high.filter(|high| *high <= FAR);
            // A count would not be in the input if it could not change.
            let is_count = self.decimals().is_some() && !own.tokens.is_empty();
            let unstated = if self.is_size && (least < most || is_count) {
                most.max(UNSTATED_SIZE)
            } else {
                most
            };
            self.range = (low.unwrap_or(least), high.unwrap_or(unstated));
            if self.is_size || self.index_into.is_some() {
                self.range.0 = self.range.0.max(least.min(1));
            }
            if self.index_into.is_some() || self.counts_tests {
                self.range.0 = least.min(1);
            }
            if self.index_into.is_some() && most <= 2 * own.values.len() as i128 {
                self.range.1 = FAR;
            }
        }
    }

    /// The least and the most that it may be.
    pub fn limits(&self, scope: &[i128]) -> (i128, i128) {
        self.ties.iter().fold(self.range, |(low, high), tie| match *tie {
            Tie::Is(term) => (low.max(term.of(scope)), high.min(term.of(scope))),
            Tie::AtMost(term) => (low, high.min(term.of(scope))),
            Tie::AtLeast(term) => (low.max(term.of(scope)), high),
            _ => (low, high),
        })
    }

    /// The nearest value at or below `value` that divides as it should.
    pub fn rounded(&self, value: i128) -> i128 {
        self.ties.iter().fold(value, |value, tie| match tie {
            Tie::Leaves(modulus, remainder) => value - (value - remainder).rem_euclid(*modulus),
            _ => value,
        })
    }

    /// The slot that gives its length.
    pub fn counted_by(&self) -> Option<usize> {
        self.ties.iter().find_map(|tie| match tie {
            Tie::Is(Term::Plus(slot, _)) => Some(*slot),
            _ => None,
        })
    }

    pub fn allows(&self, value: i128, scope: &[i128]) -> bool {
        (self.range.0..=self.range.1).contains(&value)
            && (self.only.is_empty() || self.only.contains(&value))
            && self.ties.iter().all(|tie| tie.holds(value, scope))
    }
}
