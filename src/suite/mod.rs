//! The problems that answers are graded against, as plain data, from whichever format they come in.

mod apps;
pub mod assertions;
mod benchmark;
pub mod carried;
mod case;
mod dataset;
mod fingerprint;
mod formats;
pub mod function;
mod native;
mod neighbours;
pub mod own;
mod package;
mod problem;
mod reference_model;
mod rows;
mod shards;
mod table;
mod tool;
mod units;
mod window;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use benchmark::evalplus::rule as usual_rule;
pub use benchmark::found;
pub use case::{Case, Data, Place, Question, Setting, Wanted, rising_size};
pub use formats::Loader;
pub use native::schema;
pub use own::Overrides;
pub use package::{Package, Timing};
pub use problem::{Code, Problem};
pub use reference_model::{ReferenceModel, Written};
pub use table::benchmark_of;
pub use tool::{Offer, Reference, Role, Tool, Tools, Validator};
pub use units::{parse_duration, parse_size};
pub use window::Window;

use self::apps::AppsFolder;
use self::rows::Rows;
use crate::base::text::loosely;
use crate::base::{Fault, Shelf, did_you_mean};
use crate::input::{self, MIB};

/// An index of problems. A folder's problem is held whole, and a dataset's is decoded on need.
#[derive(Default)]
pub struct Suite {
    entries: Vec<(Arc<str>, Stored)>,
    by_id: HashMap<Arc<str>, usize>,
    /// Looser spellings, unless they are the id itself; `None` where one would fit several problems.
    by_alias: HashMap<String, Option<usize>>,
    decoded: Shelf<Problem, { 32 * MIB }>,
    /// The rows that records brought lately.
    met: Shelf<own::Met, { 16 * MIB }>,
    /// Of flat rows: which members make their task, and what their file says as a whole.
    asked: Shelf<Vec<String>, 1024>,
    tables: Shelf<Option<table::Table>, 1>,
    /// What `--columns` says, which holds for such rows too.
    columns: Vec<(String, String)>,
    pub own_limits: Overrides,
    /// The contest dates of the entries that have one, by their place before any window.
    dates: HashMap<usize, String>,
    window: Window,
    /// The names of the problems outside it, spelt loosely.
    outside: HashSet<String>,
    /// Why there are no cases, if there are none.
    absence: Option<Fault>,
    /// Problems whose files are at fault, by id.
    broken: HashMap<String, Fault>,
    faults: Vec<Fault>,
}

enum Stored {
    Whole(Arc<Problem>),
    Row(Arc<Rows>, usize),
    Apps(Box<AppsFolder>),
}

impl Suite {
    #[cfg(test)]
    pub fn from_problems(problems: Vec<Problem>) -> Self {
        let mut suite = Self::default();
        for problem in problems.into_iter().map(Arc::new) {
            suite.add(&problem, Stored::Whole(problem.clone()), Path::new("")).unwrap();
        }
        suite
    }

    fn add(&mut self, problem: &Problem, stored: Stored, path: &Path) -> Result<(), Fault> {
        let id = &problem.id;
        if self.by_id.contains_key(id.as_str()) {
            let fault = Fault::in_file(path, format!("two problems have the id `{id}`"))
                .remedy("give each an id of its own");
            // Grading against either could blame an answer to the other.
            self.broken.insert(id.clone(), fault.clone());
            return Err(fault);
        }
        let index = self.entries.len();
        self.dates.extend(problem.fields.get(window::CONTEST_DATE).map(|day| (index, day.clone())));
        let is_published = !problem.benchmark.is_empty() && problem.questions.is_empty();
        let number = id.rsplit_once('/').filter(|_| is_published);
        let aliases = [id.as_str()].into_iter().chain(number.map(|(_, number)| number));
        for alias in aliases.map(loosely).filter(|alias| alias != id) {
            self.by_alias.entry(alias).and_modify(|one| *one = None).or_insert(Some(index));
        }
        let id: Arc<str> = id.as_str().into();
        self.by_id.insert(Arc::clone(&id), index);
        self.entries.push((id, stored));
        Ok(())
    }

    /// Why there are no cases, if there are none. Then each record must bring its task.
    pub fn absence(&self) -> Option<&Fault> {
        self.absence.as_ref()
    }

    /// The column that `--columns` gives for one of ours.
    pub fn mapped(&self, ours: &str) -> Option<&str> {
        self.columns.iter().find(|(role, _)| role == ours).map(|(_, theirs)| theirs.as_str())
    }

    /// Whether `--columns` gives this column a part.
    pub fn is_mapped(&self, column: &str) -> bool {
        self.columns.iter().any(|(_, theirs)| input::delimited::column_name(theirs) == column)
    }

    fn entry(&self, name: &str) -> Option<&(Arc<str>, Stored)> {
        let index = self.by_id.get(name).copied().or_else(|| {
            let loose = loosely(name);
            match (self.by_id.get(loose.as_str()), self.by_alias.get(&loose)) {
                (Some(index), None) => Some(*index),
                (None, Some(one)) => *one,
                _ => None,
            }
        });
        self.entries.get(index?)
    }

    fn decode(&self, (id, stored): &(Arc<str>, Stored)) -> Result<Arc<Problem>, Fault> {
        match (stored, self.decoded.get(id)) {
            (Stored::Whole(problem), _) => Ok(Arc::clone(problem)),
            (_, Some(problem)) => Ok(problem),
            (Stored::Apps(folder), None) => {
                let problem = Arc::new(folder.problem()?);
                Ok(self.decoded.put(id, Arc::clone(&problem), problem.weight))
            }
            (Stored::Row(rows, row), None) => {
                let problem = Arc::new(rows.problem(*row)?);
                if problem.id != **id {
                    let fault = Fault::in_file(rows.path(), "it has changed since it was opened");
                    return Err(fault.remedy("run the command again"));
                }
                Ok(self.decoded.put(id, Arc::clone(&problem), problem.weight))
            }
        }
    }

    /// The problem that `name` means: in any letter case, and in a benchmark by its number alone.
    pub fn find(&self, name: &str) -> Result<Arc<Problem>, Fault> {
        if let Some(absence) = &self.absence {
            return Err(absence.clone());
        }
        if self.is_outside(name) {
            return Err(fault!("the problem `{name}` lies outside the window of contest dates"));
        }
        let found = self.entry(name);
        let id = found.map_or(name, |(id, _)| &**id);
        if let Some(fault) = self.broken.get(id) {
            return Err(fault!("the problem `{id}` cannot be read: {fault}"));
        }
        self.decode(found.ok_or_else(|| {
            let ids = self.ids().chain(self.broken.keys().map(String::as_str));
            // Comparing with every id of a large table, for each of many answers, would take hours.
            let nearest = did_you_mean(name, ids.take(2000));
            fault!("unknown problem `{name}`").remedy(nearest)
        })?)
    }

    /// Whether `name` is a problem here, even one that is broken or lies outside the window.
    pub fn knows(&self, name: &str) -> bool {
        self.entry(name).is_some() || self.broken.contains_key(name) || self.is_outside(name)
    }

    /// The file of a problem that is a row.
    pub fn file_of(&self, name: &str) -> Option<&Path> {
        if let Stored::Row(rows, _) = &self.entry(name)?.1 { Some(rows.path()) } else { None }
    }

    pub fn ids(&self) -> impl ExactSizeIterator<Item = &str> {
        self.entries.iter().map(|(id, _)| &**id)
    }

    /// The id of its problem, if it has just one.
    pub fn only(&self) -> Option<&str> {
        self.ids().next().filter(|_| self.entries.len() == 1)
    }

    /// Every problem, one at a time. Only now may a row of a large file turn out to be at fault.
    pub fn problems(&self) -> impl Iterator<Item = Arc<Problem>> {
        let warn = |fault: Fault| input::encoding::warn(&fault.to_string());
        self.entries.iter().filter_map(move |entry| self.decode(entry).map_err(warn).ok())
    }

    /// The problems that are folders, which costs a dataset nothing.
    pub fn folders(&self) -> impl Iterator<Item = &Problem> {
        self.entries.iter().map_while(|(_, stored)| match stored {
            Stored::Whole(problem) => Some(&**problem),
            Stored::Row(..) | Stored::Apps(_) => None,
        })
    }

    /// The problems of these names, or all of them if there is no name, each decoded in its turn.
    pub fn chosen(
        &self,
        names: &[String],
    ) -> Result<impl Iterator<Item = Result<Arc<Problem>, Fault>>, Fault> {
        let named: Vec<_> = names.iter().map(|name| self.find(name)).collect::<Result<_, _>>()?;
        let all = if named.is_empty() { &self.entries[..] } else { &[] };
        Ok(named.into_iter().map(Ok).chain(all.iter().map(|entry| self.decode(entry))))
    }

    /// What could not be read.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }
}

/// A folder's entries in order of name, without litter.
fn entries(folder: &Path) -> Result<Vec<PathBuf>, Fault> {
    let listed = folder.read_dir().and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.map_err(|error| Fault::in_file(folder, error))?;
    paths.retain(|path| !input::is_stray(path));
    paths.sort();
    Ok(paths)
}
