//! Makes problems of a dataset's rows, be they a published benchmark's or a table's.

use std::borrow::Cow;
use std::path::Path;

use super::Problem;
use super::benchmark::Benchmark;
use super::dataset::{Dataset, Syntax};
use super::table::Table;
use crate::base::Fault;

/// One file, with the way to make a problem of a row.
pub struct Rows {
    dataset: Dataset,
    format: RowFormat,
    /// A row without an id is known by its number: this goes before it, and so many rows come first.
    prefix: String,
    before: usize,
}

#[derive(Clone)]
enum RowFormat {
    /// `named`: its first row has an id.
    Benchmark {
        usual: &'static Benchmark,
        named: bool,
    },
    Table(Box<Table>),
}

impl Rows {
    /// For the shards of one dataset, in their order. `name` stands in for the files' own.
    pub fn of_shards(
        shards: Vec<Dataset>,
        columns: &[(String, String)],
        name: Option<&str>,
        prefix: &str,
    ) -> Result<Vec<Self>, Fault> {
        let json = shards.iter().filter(|shard| shard.syntax == Syntax::Json);
        let opening = json.flat_map(|shard| (0..shard.len()).map(move |at| (shard, at)));
        let of = |(_, row): (usize, Cow<'_, str>)| {
            let usual = Benchmark::of(&row)?;
            let named = !usual.head(&row).is_ok_and(|head| head.id.is_empty());
            Some(RowFormat::Benchmark { usual, named })
        };
        let published = opening.take(5).find_map(|(shard, at)| {
            let whole = || shard.row(at).ok().filter(|_| shard.is_large()).and_then(of);
            of(shard.skimmed(at).ok()?).or_else(|| (at == 0).then(whole)?)
        });
        let format = match published {
            Some(format) => format,
            None => RowFormat::Table(Table::new(&shards, columns, name)?.into()),
        };
        let mut rows = 0;
        let one = |dataset: Dataset| {
            let mut format = format.clone();
            if let RowFormat::Table(table) = &mut format {
                table.path.clone_from(&dataset.path);
            }
            rows += dataset.len();
            Self { before: rows - dataset.len(), dataset, format, prefix: prefix.to_owned() }
        };
        Ok(shards.into_iter().map(one).collect())
    }

    pub fn path(&self) -> &Path {
        &self.dataset.path
    }

    /// What a suite keeps of each row: at least its id and its fields. A row that is held in memory
    /// is checked whole. Of any other, no more is read than that takes.
    pub fn heads(&self) -> impl Iterator<Item = Result<Problem, Fault>> {
        (0..self.dataset.len()).map(|row| match self.head(row) {
            Some(head) => Ok(self.numbered(head, row)),
            None => self.problem(row),
        })
    }

    fn head(&self, row: usize) -> Option<Problem> {
        let skimmed = || self.dataset.skimmed(row).ok().map(|(_, text)| text);
        match &self.format {
            _ if !self.dataset.is_large() => None,
            RowFormat::Benchmark { usual, named } => {
                usual.head(&skimmed()?).ok().or_else(|| (!named).then(Problem::default))
            }
            RowFormat::Table(table) if table.has_ids() => table.head(&skimmed()?),
            RowFormat::Table(_) => self.dataset.is_sound(row).then(Problem::default),
        }
    }

    pub fn problem(&self, row: usize) -> Result<Problem, Fault> {
        let (line, text) = self.dataset.row(row)?;
        let place = |fault| Fault::in_file(self.path(), fault).at_line(line);
        let problem = match &self.format {
            RowFormat::Benchmark { usual, .. } if Benchmark::of(&text).is_some() => {
                usual.problem(&text).map_err(place)
            }
            // Training files mix rows of tests with rows of answers.
            RowFormat::Benchmark { usual, .. } => Table::of_training_row(self.path(), line, &text)
                .unwrap_or_else(|| usual.problem(&text).map_err(place)),
            RowFormat::Table(table) => match table.may_hold_tests().then(|| Benchmark::of(&text)) {
                Some(Some(benchmark)) => benchmark.problem(&text).map_err(place).map(|problem| {
                    Problem { id: table.head(&text).unwrap_or_default().id, ..problem }
                }),
                _ => table.problem(line, &text),
            },
        };
        Ok(self.numbered(weighed(problem?, &text), row))
    }

    fn numbered(&self, mut problem: Problem, row: usize) -> Problem {
        if problem.id.is_empty() {
            problem.name(format!("{}{}", self.prefix, self.before + row + 1));
        }
        problem
    }
}

/// The problem of a row that is in no file. Its id is empty unless the row has one.
pub fn lone_problem(row: &str) -> Result<Problem, Fault> {
    let problem = match Benchmark::of(row) {
        Some(benchmark) => benchmark.problem(row),
        None => Table::of_row(row, &[])?.problem(1, row),
    };
    Ok(weighed(problem?, row))
}

fn weighed(problem: Problem, text: &str) -> Problem {
    /// Roughly what a problem takes beyond its texts.
    const OVERHEAD: usize = 1024;
    Problem { weight: OVERHEAD + text.len().max(problem.weight), ..problem }
}
