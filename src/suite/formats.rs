//! The formats that problems come in, and which of them a path is in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::dataset::{self, Dataset};
use super::rows::Rows;
use super::{Offer, Stored, Suite, entries, native, package, shards, table};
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

impl Loader<'_> {
    /// A suite with no problem, for records that bring their tasks.
    pub fn without_cases(self) -> Suite {
        let absence = Fault::new("there are no cases to look its problem up in").remedy(
            "name them with --cases, start a workspace with `refgrade init`, or give each record \
             its `task` or its `expected` answer",
        );
        Suite { absence: Some(absence), columns: self.columns.to_vec(), ..Suite::default() }
    }

    /// Reads folders of problems, single problems and datasets as one suite. One bad problem, row
    /// or file among several does not stop the others: see [`Suite::faults`].
    pub fn load(self, paths: &[PathBuf]) -> Result<Suite, Fault> {
        let mut suite = Suite { columns: self.columns.to_vec(), ..Suite::default() };
        let mut files = Vec::new();
        for path in paths {
            if suite.add_apps(path) {
                continue;
            }
            let (folders, rows) = contents(path)?;
            folders.iter().for_each(|folder| self.add_folder(&mut suite, folder));
            files.extend(rows);
        }
        let folder = paths.first().filter(|only| paths.len() == 1 && only.is_dir());
        let (splits, mut room) = (shards::splits(files), dataset::ROOM);
        let is_alone = splits.len() == 1;
        for split in &splits {
            let name = match folder {
                Some(folder) if is_alone => shards::name_of(folder),
                _ => (!is_alone || split.files.len() > 1).then(|| split.name.clone()),
            };
            let prefix = if is_alone { String::new() } else { format!("{}/", split.name) };
            let is_column = |name: &str| table::is_column(name, self.columns);
            // Without one of its shards, the rows of the others would get other numbers.
            let shards = split.files.iter().map(|file| Dataset::open(file, &mut room, &is_column));
            let shards = shards.collect::<Result<_, _>>();
            match shards.and_then(|it| Rows::of_shards(it, self.columns, name.as_deref(), &prefix))
            {
                Ok(shards) => shards.into_iter().for_each(|rows| add_rows(&mut suite, rows)),
                Err(fault) if is_alone => return Err(fault),
                Err(fault) => suite.faults.push(fault),
            }
        }
        if suite.entries.is_empty() && suite.faults.is_empty() {
            let path = paths.first().cloned().unwrap_or_default();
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

fn add_rows(suite: &mut Suite, rows: Rows) {
    let rows = Arc::new(rows);
    for (row, head) in rows.heads().enumerate() {
        let stored = Stored::Row(Arc::clone(&rows), row);
        let added = head.and_then(|head| suite.add(&head, stored, rows.path()));
        suite.faults.extend(added.err());
    }
}

/// The problems' folders that a path stands for, or else its files of rows.
fn contents(path: &Path) -> Result<(Vec<PathBuf>, Vec<PathBuf>), Fault> {
    let metadata = path.metadata().map_err(|error| {
        Fault::in_file(path, format!("cannot read the cases: {error}"))
            .remedy("name them with --cases, or start a workspace with `refgrade init`")
    })?;
    if metadata.is_file() && package::is_archive(path) {
        contents(&package::unpack(path)?)
    } else if metadata.is_dir() {
        let folders = if is_problem(path) { vec![path.to_owned()] } else { subfolders(path)? };
        let files = if folders.is_empty() { shards::within(path) } else { Vec::new() };
        Ok((folders, files))
    } else if native::is_main_file(path) {
        let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty());
        Ok((vec![folder.unwrap_or(Path::new(".")).to_owned()], Vec::new()))
    } else {
        Ok((Vec::new(), vec![path.to_owned()]))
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
