//! Smaller inputs, by their structure: a count loses some of what it counts, everywhere at once.

use std::collections::HashMap;
use std::ops::Range;

use super::field::Field;
use super::layout::{Role, Sheet, Term, written};
use crate::search::edits::cuts;

/// How many counts get their turn. The rest get it as the input shrinks.
const MOST: usize = 24;

struct Cutter<'a> {
    sheet: &'a Sheet<'a>,
    fields: &'a [Field],
    /// For each cell, the cell of the size that it is an index into, or that gives its length.
    size_of: Vec<Option<usize>>,
}

/// Not all of them keep the rules. Each is made when it is asked for.
pub fn smaller<'a>(sheet: &'a Sheet<'a>, fields: &'a [Field]) -> impl Iterator<Item = String> + 'a {
    let mut size_of = vec![None; sheet.cells.len()];
    let mut sizes = Vec::new();
    sheet.each(|id, at, scope, _| {
        let field = &fields[id];
        size_of[at] = field.index_into.or(field.counted_by()).map(|slot| scope[slot]);
        if field.is_size && field.counted_by().is_none() && sizes.len() < MOST {
            sizes.push(at);
        }
    });
    let cutter = Cutter { sheet, fields, size_of };
    let runs = sizes.into_iter().flat_map(|size| {
        let length = usize::try_from(sheet.cells[size].number).unwrap_or(0);
        cuts(length).into_iter().map(move |run| (size, run))
    });
    let mut runs: Vec<_> = runs.collect();
    runs.sort_by_key(|(_, run)| std::cmp::Reverse(run.len()));
    runs.into_iter().flat_map(move |(size, run)| {
        let is_indexed = cutter.size_of.contains(&Some(size));
        let by_label = is_indexed.then(|| cutter.without(size, &run, true));
        by_label.into_iter().chain([cutter.without(size, &run, false)])
    })
}

/// With a number as near zero as its rules allow, or halfway there: first with all that equal it, since
/// a bug may lie in their being equal, and then alone.
pub fn lower<'a>(sheet: &'a Sheet<'a>, fields: &'a [Field]) -> impl Iterator<Item = String> + 'a {
    let mut numbers = Vec::new();
    sheet.each(|id, at, _, scope| {
        let (field, value) = (&fields[id], sheet.cells[at].number);
        if field.decimals() == Some(0) && !field.is_size && numbers.len() < MOST {
            let (low, high) = field.limits(scope);
            let least = 0.max(low).min(high);
            numbers.push((at, [least, (least + value) / 2].map(|it| field.rounded(it))));
        }
    });
    let mut changes: Vec<(Vec<usize>, i128)> = Vec::new();
    for (at, targets) in &numbers {
        let is_equal = |other: &usize| sheet.cells[*other].number == sheet.cells[*at].number;
        let equal: Vec<usize> = numbers.iter().map(|it| it.0).filter(is_equal).collect();
        for group in [equal, vec![*at]] {
            changes.extend(targets.map(|target| (group.clone(), target)));
        }
    }
    changes.into_iter().map(|(group, target)| {
        let (target, cells) = (target.to_string(), sheet.cells.iter().enumerate());
        written(cells.map(|(at, cell)| if group.contains(&at) { &*target } else { &*cell.text }))
    })
}

impl Cutter<'_> {
    fn field(&self, at: usize) -> Option<&Field> {
        if let Role::Field(id) = self.sheet.cells[at].role { self.fields.get(id) } else { None }
    }

    /// Where an index into `size` points, from 0, and what it counts from.
    fn place(&self, at: usize, size: usize) -> Option<(usize, i128)> {
        let field = self.field(at).filter(|field| field.index_into.is_some())?;
        let first = field.seen.0.clamp(0, 1);
        let place = usize::try_from(self.sheet.cells[at].number - first).ok()?;
        (self.size_of[at] == Some(size)).then_some((place, first))
    }

    /// Without the things in `run`, of those that the cell `size` counts. With `by_label`, a loop
    /// that names them loses those rounds, as a tree does its edges, and not the rounds in their places.
    fn without(&self, size: usize, run: &Range<usize>, by_label: bool) -> String {
        let Sheet { cells, runs } = self.sheet;
        let mut texts: Vec<_> = cells.iter().map(|cell| cell.text.clone()).collect();
        for (at, cell) in cells.iter().enumerate() {
            let is_word = self.field(at).is_some_and(|field| field.decimals().is_none());
            if is_word && (at == size || self.size_of[at] == Some(size)) {
                let kept = cell.text.chars().enumerate().filter(|(at, _)| !run.contains(at));
                texts[at] = kept.map(|(_, letter)| letter).collect();
            } else if let Some((place, first)) = self.place(at, size) {
                let before = (place + 1).clamp(run.start, run.end) - run.start;
                texts[at] = (place.saturating_sub(before) as i128 + first).to_string().into();
            }
        }
        let mut lost = HashMap::from([(size, run.len())]);
        let mut dropped = Vec::new();
        for own in runs.iter().filter(|it| it.id != 0) {
            let counter = match own.count {
                Some(Term::Plus(slot, _)) => Some(own.scope[slot]),
                Some(_) => None,
                None => own.scope.last().copied(),
            };
            // Those of a loop inside a round go by themselves.
            let places = |round: &Range<usize>| -> Vec<usize> {
                let is_own = |at: &usize| {
                    cells[round.start + 1..*at].iter().all(|cell| cell.role != Role::Round)
                };
                let direct = round.clone().skip(1).take(12).take_while(is_own);
                direct.filter_map(|at| Some(self.place(at, size)?.0)).collect()
            };
            if by_label && own.rounds.iter().any(|round| !places(round).is_empty()) {
                let names = |round: &&Range<usize>| places(round).iter().any(|it| run.contains(it));
                let before = dropped.len();
                dropped.extend(own.rounds.iter().filter(names));
                if let Some(counter) = counter {
                    lost.entry(counter).or_insert(dropped.len() - before);
                }
            } else if counter == Some(size) {
                let start = run.start.min(own.rounds.len().saturating_sub(run.len()));
                dropped.extend(own.rounds.iter().skip(start).take(run.len()));
            }
        }
        for (at, lost) in lost {
            if !texts[at].is_empty() && self.field(at).is_some_and(|it| it.decimals().is_some()) {
                texts[at] = (cells[at].number - lost as i128).to_string().into();
            }
        }
        dropped.into_iter().for_each(|round| texts[round.clone()].fill("".into()));
        written(texts.iter().map(|text| &**text))
    }
}
