//! The formats that problems come in, and which of them a path is in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::benchmark::Benchmark;
use super::dataset::{Dataset, Syntax};
use super::table::{self, Table};
use super::{Offer, Problem, Stored, Suite, entries, native, package};
use crate::base::Fault;
use crate::input;
use crate::run::program::Languages;

/// What it takes to read problems, besides their files.
#[derive(Clone, Copy)]
pub struct Loader<'a> {
    pub languages: &'a Languages,
    pub builtins: &'a [Offer],
    /// Our names for a question table's columns, each with the file's.
    pub columns: &'a [(String, String)],
}

/// A dataset, with the way to make a problem of a row.
pub struct Rows(Dataset, RowFormat);

enum RowFormat {
    Benchmark(&'static Benchmark),
    Table(Table),
}

impl Rows {
    pub fn new(dataset: Dataset, columns: &[(String, String)]) -> Result<Self, Fault> {
        let is_json = dataset.syntax == Syntax::Json;
        let benchmark = dataset.rows().take(5).find_map(|(_, row)| Benchmark::of(row));
        let format = match benchmark.filter(|_| is_json) {
            Some(benchmark) => RowFormat::Benchmark(benchmark),
            None => RowFormat::Table(Table::new(&dataset, columns)?),
        };
        Ok(Self(dataset, format))
    }

    /// A row without an id is known by its number, from 1.
    pub fn problem(&self, row: usize) -> Result<Problem, Fault> {
        let mut problem = self.unnumbered(row)?;
        if problem.id.is_empty() {
            problem.name((row + 1).to_string());
        }
        Ok(problem)
    }

    pub fn unnumbered(&self, row: usize) -> Result<Problem, Fault> {
        /// Roughly what a problem takes beyond its texts.
        const OVERHEAD: usize = 1024;
        let (line, text) = self.0.row(row)?;
        let problem = match &self.1 {
            RowFormat::Benchmark(usual) => usual
                .problem(text)
                .map_err(|fault| Fault::in_file(&self.0.path, fault).at_line(line))?,
            RowFormat::Table(table) => table.problem(line, text)?,
        };
        Ok(Problem { weight: OVERHEAD + text.len().max(problem.weight), ..problem })
    }

    pub fn problems(&self) -> impl Iterator<Item = Result<Problem, Fault>> {
        (0..self.0.len()).map(|row| self.problem(row))
    }
}

impl Loader<'_> {
    /// A suite with no problem, for records that bring their tasks.
    pub fn without_cases(self) -> Suite {
        let absence = Fault::new("there are no cases to look its problem up in").remedy(
            "name them with --cases, start a workspace with `refgrade init`, or give each record \
             its `task` or its `expected` answer",
        );
        Suite { absence: Some(absence), columns: self.columns.to_vec(), ..Suite::default() }
    }

    /// Reads a folder of problems, one problem, or a dataset. One bad problem or row does not stop
    /// the others: see [`Suite::faults`].
    pub fn load(self, path: &Path) -> Result<Suite, Fault> {
        let metadata = path.metadata().map_err(|error| {
            Fault::in_file(path, format!("cannot read the cases: {error}"))
                .remedy("name them with --cases, or start a workspace with `refgrade init`")
        })?;
        if metadata.is_file() && package::is_archive(path) {
            return self.load(&package::unpack(path)?);
        }
        let mut suite = Suite { columns: self.columns.to_vec(), ..Suite::default() };
        if metadata.is_dir() {
            let folders = if is_problem(path) { vec![path.to_owned()] } else { subfolders(path)? };
            folders.iter().for_each(|folder| self.add_folder(&mut suite, folder));
        } else if native::is_main_file(path) {
            let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty());
            self.add_folder(&mut suite, folder.unwrap_or(Path::new(".")));
        } else {
            let is_column = |name: &str| table::is_column(name, self.columns);
            let dataset = Dataset::index(path, input::read_text(path)?, &is_column)?;
            let rows = Arc::new(Rows::new(dataset, self.columns)?);
            for (row, problem) in rows.problems().enumerate() {
                let stored = Stored::Row(Arc::clone(&rows), row);
                let added = problem.and_then(|problem| suite.add(&problem, stored, path));
                suite.faults.extend(added.err());
            }
        }
        if suite.entries.is_empty() && suite.faults.is_empty() {
            return Err(Fault::in_file(path, "it holds no problem")
                .remedy("a problem is a folder with a problem.yaml; `refgrade new` starts one"));
        }
        Ok(suite)
    }

    fn add_folder(self, suite: &mut Suite, folder: &Path) {
        let named = match folder.file_name() {
            Some(_) => folder.to_owned(),
            None => folder.canonicalize().unwrap_or_default(),
        };
        let id = named.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let load = if package::is_package(folder) { package::load } else { native::load };
        let added = load(&id, folder, self)
            .map(Arc::new)
            .and_then(|problem| suite.add(&problem, Stored::Whole(problem.clone()), folder));
        if let Err(fault) = added {
            suite.faults.push(fault.clone());
            suite.broken.insert(id, fault);
        }
    }
}

fn is_problem(folder: &Path) -> bool {
    let defines = |path: &PathBuf| native::is_main_file(path) || input::extension(path) == "in";
    entries(folder).is_ok_and(|paths| paths.iter().any(defines))
        || folder.join("data/secret").is_dir()
}

/// The folders that are problems, or whose YAML files show that they are meant to be.
fn subfolders(folder: &Path) -> Result<Vec<PathBuf>, Fault> {
    let has_yaml =
        |folder: &Path| entries(folder).is_ok_and(|all| all.iter().any(|p| native::is_yaml(p)));
    let mut folders = entries(folder)?;
    // A contest's folder holds other things beside its packages.
    let contest = folders.iter().any(|path| package::is_package(path));
    folders.retain(|path| path.is_dir() && (is_problem(path) || !contest && has_yaml(path)));
    Ok(folders)
}
