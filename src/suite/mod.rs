//! The problems that answers are graded against, from whichever format they come in.

pub mod benchmark;
mod case;
mod case_entry;
mod native;
mod package;
mod problem;
pub mod schema;
pub mod table;
mod units;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub use case::{AnswerKey, Case, Data, Place, Question, Resolved, Setting, Wanted};
pub use package::Package;
pub use problem::{Function, OwnFunction, Problem};
pub use units::parse_duration;

use crate::base::{Fault, did_you_mean};
use crate::input;
use crate::program::Languages;

#[derive(Default)]
pub struct Suite {
    problems: Vec<Problem>,
    by_id: HashMap<String, usize>,
    /// Looser spellings; `None` where one would fit several problems.
    by_alias: HashMap<String, Option<usize>>,
    /// Problems whose files are at fault, by id.
    broken: HashMap<String, Fault>,
    faults: Vec<Fault>,
}

impl Suite {
    /// Reads a folder of problems, one problem, or a benchmark. One bad problem or row does not
    /// stop the others: see `faults`.
    pub fn load(
        path: &Path,
        languages: &Languages,
        columns: &[(String, String)],
    ) -> Result<Self, Fault> {
        let metadata = path.metadata().map_err(|error| {
            Fault::in_file(path, format!("cannot read the cases: {error}"))
                .remedy("name them with --cases, or start a workspace with `refgrade init`")
        })?;
        if metadata.is_file() && package::is_archive(path) {
            return Self::load(&package::unpack(path)?, languages, columns);
        }
        let mut suite = Self::default();
        if metadata.is_dir() {
            let folders = if is_problem(path) { vec![path.to_owned()] } else { subfolders(path)? };
            for folder in folders {
                suite.add_folder(&folder, languages);
            }
        } else if native::is_main_file(path) {
            let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty());
            suite.add_folder(folder.unwrap_or(Path::new(".")), languages);
        } else {
            let text = input::read_text(path)?;
            let rows = benchmark::load(path, &text)
                .map_or_else(|| table::load(path, &text, columns), Ok)?;
            for row in rows {
                if let Err(fault) = row.and_then(|problem| suite.add(problem, path)) {
                    suite.faults.push(fault);
                }
            }
        }
        if suite.problems.is_empty() && suite.faults.is_empty() {
            return Err(Fault::in_file(path, "it holds no problem")
                .remedy("a problem is a folder with a problem.yaml; `refgrade new` starts one"));
        }
        Ok(suite)
    }

    #[cfg(test)]
    pub fn from_problems(problems: Vec<Problem>) -> Self {
        let mut suite = Self::default();
        problems.into_iter().for_each(|problem| suite.add(problem, Path::new("")).unwrap());
        suite
    }

    fn add_folder(&mut self, folder: &Path, languages: &Languages) {
        let named = match folder.file_name() {
            Some(_) => folder.to_owned(),
            None => folder.canonicalize().unwrap_or_default(),
        };
        let id = named.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let load = if package::is_package(folder) { package::load } else { native::load };
        let problem = load(&id, folder, languages);
        if let Err(fault) = problem.and_then(|problem| self.add(problem, folder)) {
            self.faults.push(fault.clone());
            self.broken.insert(id, fault);
        }
    }

    fn add(&mut self, problem: Problem, path: &Path) -> Result<(), Fault> {
        if self.by_id.contains_key(&problem.id) {
            let fault = Fault::in_file(path, format!("two problems have the id `{}`", problem.id))
                .remedy("give each an id of its own");
            // Grading against either could blame an answer to the other.
            self.broken.insert(problem.id, fault.clone());
            return Err(fault);
        }
        let index = self.problems.len();
        let number = problem.id.rsplit_once('/').filter(|_| !problem.benchmark.is_empty());
        for alias in
            [Some(problem.id.as_str()), number.map(|(_, number)| number)].into_iter().flatten()
        {
            self.by_alias
                .entry(loosely(alias))
                .and_modify(|one| *one = None)
                .or_insert(Some(index));
        }
        self.by_id.insert(problem.id.clone(), index);
        self.problems.push(problem);
        Ok(())
    }

    fn lookup(&self, name: &str) -> Option<&Problem> {
        let index = self.by_id.get(name).copied().or_else(|| *self.by_alias.get(&loosely(name))?);
        self.problems.get(index?)
    }

    /// The problem that `name` means: in any letter case, and in a benchmark by its number alone.
    pub fn find(&self, name: &str) -> Result<&Problem, Fault> {
        let found = self.lookup(name);
        let id = found.map_or(name, |problem| &problem.id);
        if let Some(fault) = self.broken.get(id) {
            return Err(Fault::new(format!("the problem `{id}` cannot be read: {fault}")));
        }
        found.ok_or_else(|| {
            let ids = self.problems.iter().map(|problem| &problem.id).chain(self.broken.keys());
            // Comparing with every id of a large table, for each of many answers, would take hours.
            let nearest = did_you_mean(name, ids.take(2000).map(String::as_str));
            Fault::new(format!("unknown problem `{name}`")).remedy(nearest)
        })
    }

    /// Whether `name` is a problem here, even one whose files are broken.
    pub fn knows(&self, name: &str) -> bool {
        self.lookup(name).is_some() || self.broken.contains_key(name)
    }

    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// The problems of these names, or all of them if there is no name.
    pub fn select(&self, names: &[String]) -> Result<Vec<&Problem>, Fault> {
        match names {
            [] => Ok(self.problems.iter().collect()),
            _ => names.iter().map(|name| self.find(name)).collect(),
        }
    }

    /// What could not be read.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }
}

/// macOS stores accents in folder names decomposed, and files spell them composed.
pub fn loosely(name: &str) -> String {
    use unicode_normalization::UnicodeNormalization;
    name.trim().nfc().flat_map(char::to_lowercase).collect()
}

/// A folder's entries in order of name, without litter.
fn entries(folder: &Path) -> Result<Vec<PathBuf>, Fault> {
    let listed = folder.read_dir().and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.map_err(|error| Fault::in_file(folder, error))?;
    paths.retain(|path| !input::is_stray(path));
    paths.sort();
    Ok(paths)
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
