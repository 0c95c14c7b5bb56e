//! The columns from which the page works out its figures: a few numbers for each trial.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use serde::Serialize;

use super::paths::{shown_apart, without_folders};
use crate::base::{Conditions, Fields, Generation};
use crate::results::report::terminal::one_line;

/// A field with more values than this, or with a longer one, is nothing to group by.
const MOST_VALUES: usize = 1000;
const LONGEST_VALUE: usize = 200;

/// Numbers things in the order in which they are first met.
pub struct Numbering<T>(HashMap<T, usize>);

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T: Eq + Hash> Numbering<T> {
    pub fn of(&mut self, item: T) -> usize {
        let next = self.0.len();
        *self.0.entry(item).or_insert(next)
    }

    pub fn in_order(&self) -> Vec<&T> {
        let mut all: Vec<(&T, &usize)> = self.0.iter().collect();
        all.sort_unstable_by_key(|(_, number)| **number);
        all.into_iter().map(|(item, _)| item).collect()
    }
}

/// The trials stand in order of task, model and date.
#[derive(Default, Serialize)]
pub struct Columns {
    pub task: Vec<usize>,
    pub model: Vec<usize>,
    pub date: Vec<usize>,
    /// The runs that first graded them, numbered in order of time.
    pub run: Vec<usize>,
    pub verdict: Vec<usize>,
    /// The round of repair, or -1 for a partial run.
    pub round: Vec<i32>,
    pub suite: Vec<usize>,
    pub conditions: Vec<usize>,
    /// The bits are named in data.js.
    pub marks: Vec<u8>,
    /// The short keys, end to end.
    pub keys: String,
    /// Tokens in, tokens out and latency. Each column ends with the last trial that states it.
    usage: [Vec<Option<u64>>; 3],
}

impl Columns {
    pub fn add_usage(&mut self, trial: usize, generation: &Generation) {
        let stated = [generation.input_tokens, generation.output_tokens, generation.latency_ms];
        for (column, value) in self.usage.iter_mut().zip(stated).filter(|it| it.1.is_some()) {
            column.resize(trial, None);
            column.push(value);
        }
    }
}

/// Each set of conditions as a number for each part: enough to tell what changed, and no more.
pub fn parts_of(all: &Numbering<Conditions>) -> Vec<BTreeMap<&str, usize>> {
    let (mut builds, mut values) = (Numbering::default(), Numbering::default());
    let mut numbered = Vec::new();
    for conditions in all.in_order() {
        let mut build = conditions.clone();
        (build.machine, build.settings) = Default::default();
        let machine = conditions.machine.iter().map(|(part, value)| (&**part, values.of(value)));
        numbered.push(machine.chain([("refgrade", builds.of(build))]).collect());
    }
    numbered
}

/// A field's values, and the number of each trial's.
type FieldColumn = (Numbering<String>, Vec<i16>);

/// The fields of tasks and records. `None` stands for one that was given up.
#[derive(Default)]
pub struct FieldColumns(BTreeMap<String, Option<FieldColumn>>);

#[derive(Serialize)]
pub struct Field {
    name: String,
    values: Vec<String>,
    /// Each trial's value, or -1.
    of: Vec<i16>,
}

impl FieldColumns {
    pub fn add(&mut self, trial: usize, fields: Fields) {
        for (name, value) in fields {
            let field = self.0.entry(name).or_insert_with(|| Some(Default::default()));
            let Some((values, column)) = field else { continue };
            let is_short = value.chars().count() <= LONGEST_VALUE && !value.contains('\n');
            let number = values.of(value);
            column.resize(trial, -1);
            column.push(number as i16);
            if !is_short || number >= MOST_VALUES {
                *field = None;
            }
        }
    }

    pub fn finish(self, trials: usize) -> Vec<Field> {
        let finish = |(name, field): (String, Option<FieldColumn>)| {
            let (values, mut of) = field?;
            of.resize(trials, -1);
            let values: Vec<&str> = values.in_order().into_iter().map(String::as_str).collect();
            let values = shown_apart(&values).iter().map(|it| without_folders(it).into()).collect();
            Some(Field { name: one_line(&name).into_owned(), values, of })
        };
        self.0.into_iter().filter_map(finish).collect()
    }
}
