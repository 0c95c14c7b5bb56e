//! What a table's rows say as a whole: its columns, and how it writes numbers.

use std::collections::HashSet;
use std::path::Path;

use super::columns::Columns;
use super::rows::{Cell, Row};
use super::{Table, choices, decimals, fields};
use crate::base::Fault;
use crate::input::json::Members;
use crate::suite::Problem;
use crate::suite::dataset::{Dataset, Syntax};

/// So many rows of a large file are searched for columns within others. Of the rest, only the
/// names at the top are looked at.
const OPENING_ROWS: usize = 1000;

impl Table {
    /// `mapped` has our names for columns (`id`, `question`, `expected`), each with the file's.
    /// `name` is that of its benchmark, unless the first file gives it.
    pub fn new(
        shards: &[Dataset],
        mapped: &[(String, String)],
        name: Option<&str>,
    ) -> Result<Self, Fault> {
        let path = shards.first().map(|first| first.path.clone()).unwrap_or_default();
        let columns = match present(shards, mapped) {
            // Then each row has a fault of its own to tell.
            None => Columns::default(),
            Some(present) => Columns::find(&present, mapped)
                .map_err(|fault| Fault { file: Some(path.display().to_string()), ..fault })?,
        };
        let benchmark = name.map_or_else(|| fields::benchmark_of(&path), str::to_owned);
        let mapped = mapped.to_vec();
        let table =
            Self { path, benchmark, mapped, columns, numbering: None, decimal_commas: false };
        // Spreadsheets put semicolons between cells where they write a decimal comma.
        let has_semicolons = shards.iter().any(|it| it.syntax == Syntax::Delimited(b';'));
        if !has_semicolons && !table.columns.has_choices {
            return Ok(table);
        }
        let rows = shards.iter().flat_map(Dataset::rows);
        let (mut commas, mut points) = (false, false);
        let numbering = choices::numbering(rows.filter_map(|(line, row)| {
            let row = table.row(line, &row).ok()?;
            let answer = table.cell(&row, "expected")?;
            commas |= decimals(&answer.text(), ',').is_some_and(|digits| digits != 3);
            points |= decimals(&answer.text(), '.').is_some();
            Some((table.choices(&row)?, answer.clone()))
        }));
        Ok(Self { numbering, decimal_commas: has_semicolons && commas && !points, ..table })
    }

    /// For a row that is in no file.
    pub fn of_row(row: &str, mapped: &[(String, String)]) -> Result<Self, Fault> {
        Self::new(&[Dataset::of_row(row)], mapped, None)
    }

    /// The problem of a row whose `ground_truth` is an answer, among rows of another kind.
    pub fn of_training_row(path: &Path, line: usize, row: &str) -> Option<Result<Problem, Fault>> {
        let table = Self::of_row(row, &[]).ok().filter(Self::may_hold_tests)?;
        let table = Self { path: path.to_owned(), benchmark: fields::benchmark_of(path), ..table };
        Some(table.problem(line, row))
    }

    /// Whether its answers are where other rows of a training file have their tests.
    pub fn may_hold_tests(&self) -> bool {
        self.columns.name("expected").is_some_and(|name| name.contains("ground_truth"))
    }

    pub fn has_ids(&self) -> bool {
        self.columns.name("id").is_some()
    }

    /// A problem with nothing but the row's id, if it has one.
    pub fn head(&self, row: &str) -> Option<Problem> {
        let id = self.cell(&self.row(1, row).ok()?, "id").map(Cell::text)?;
        Some(Problem { id, ..Problem::default() })
    }
}

/// The names of all columns, in the order in which they come. `None` if no row can be read.
fn present(shards: &[Dataset], mapped: &[(String, String)]) -> Option<Vec<String>> {
    let (mut written, mut seen) = (HashSet::new(), HashSet::from([String::new()]));
    let mut present = None;
    for (number, shard) in shards.iter().enumerate() {
        let opening = if number == 0 || !shard.is_uniform() { OPENING_ROWS } else { 0 };
        for at in 0..if shard.is_uniform() { shard.len().min(opening) } else { shard.len() } {
            let is_sampled = !shard.is_large() || at < opening;
            let row = if (number, at) == (0, 0) { shard.row(at) } else { shard.skimmed(at) };
            let Ok((line, text)) = row else { continue };
            let mut has_new_name = || {
                let names = Members::parse(&text).into_iter().flat_map(|members| members.0);
                names.filter(|(name, _)| written.insert(name.to_string())).count() > 0
            };
            if (is_sampled || has_new_name())
                && let Ok(row) = Row::read(&shard.path, line, &text, mapped)
            {
                let names = row.cells.into_iter().map(|(name, _)| name);
                let new = names.filter(|name| !seen.contains(name) && seen.insert(name.clone()));
                present.get_or_insert_with(Vec::new).extend(new);
            }
        }
    }
    present
}
