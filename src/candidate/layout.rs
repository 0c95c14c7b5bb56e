//! Walks folders, and recognises `<problem>/<model>/<name>` from any starting point.

use std::path::{Component, Path};

use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

use super::origin::Origin;
use super::{Flow, Sink, Surroundings, formats};
use crate::base::Fault;
use crate::input;
use crate::suite::Suite;

/// The usual name of the folder that holds the problems' folders.
const TOP: &str = "candidates";

/// Outside `candidates`, how far up a folder still counts as a problem's: `problem/org/model`.
const REACH: usize = 3;

/// What the folders above a file say.
struct Folders {
    problem: String,
    model: Option<String>,
    known: bool,
}

impl Folders {
    /// `folders` starts with the problem's.
    fn new(folders: &[String], suite: &Suite) -> Option<Self> {
        let (problem, model) = folders.split_first()?;
        let model = (!model.is_empty()).then(|| unescaped(&model.join("/")));
        Some(Self { problem: problem.clone(), model, known: suite.knows(problem) })
    }

    /// The first `given` of `folders` were named by the user, and the rest found by walking.
    /// `laid_out` says that a folder beside the first of the rest is a problem's.
    fn find(folders: &[String], given: usize, laid_out: bool, suite: &Suite) -> Option<Self> {
        let below_top =
            folders.iter().rposition(|name| name.eq_ignore_ascii_case(TOP)).map(|i| i + 1);
        let floor = below_top.unwrap_or(0);
        let found = given.max(floor)..folders.len();
        let above = (given.saturating_sub(REACH).max(floor)..given).rev();
        let is_known = |index: &usize| folders.get(*index).is_some_and(|name| suite.knows(name));
        let start =
            below_top.into_iter().chain(found).chain(above).find(is_known).or_else(|| {
                let has_model = |top: &usize| folders.len() >= top + 2;
                if laid_out { Some(given) } else { below_top.filter(has_model) }
            })?;
        Self::new(folders.get(start..)?, suite)
    }

    fn problem(&self, path: &Path, suite: &Suite) -> Result<String, Fault> {
        match suite.find(&self.problem) {
            Err(unknown) if !self.known => Err(Fault {
                remedy: unknown.remedy,
                ..Fault::in_file(path, format!("unknown problem `{}` in the path", self.problem))
            }),
            _ => Ok(self.problem.clone()),
        }
    }

    /// Whether `--problem` and `--model` pick this folder.
    fn is_picked(&self, around: Surroundings<'_>) -> bool {
        let id = |name: &str| around.suite.find(name).map_or(name.to_owned(), |p| p.id.clone());
        let Surroundings { flags, .. } = around;
        flags.problem.as_ref().is_none_or(|problem| id(problem) == id(&self.problem))
            && flags.model.as_ref().zip(self.model.as_ref()).is_none_or(|(one, other)| one == other)
    }
}

/// A model's name with the characters put back that a folder's name cannot hold everywhere.
fn unescaped(folder: &str) -> String {
    // `%` comes last, so that what it restores is not decoded again.
    "\\<>:\"|?*%".chars().fold(folder.to_owned(), |name, character| {
        name.replace(&format!("%{:02X}", u32::from(character)), &character.to_string())
    })
}

/// The names along a path. macOS decomposes accents, so they are composed again.
fn names(path: &Path) -> Vec<String> {
    let mut names = Vec::new();
    for component in path.components() {
        match component {
            Component::Normal(name) => names.push(name.to_string_lossy().nfc().collect()),
            Component::ParentDir => drop(names.pop()),
            _ => {}
        }
    }
    names
}

fn absolute_names(path: &Path) -> Vec<String> {
    names(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
}

/// For a file named on the command line, flags outrank what its path suggests.
pub fn of_named_file<'a>(path: &'a Path, around: Surroundings<'a>) -> Origin<'a> {
    let mut origin = Origin::for_file(path, around);
    let mut folders = absolute_names(path);
    folders.pop();
    if let Some(said) = Folders::find(&folders, folders.len(), false, around.suite) {
        if around.flags.problem.is_none() {
            origin.problem = said.problem(path, around.suite);
        }
        origin.model = origin.model.or(said.model);
    }
    origin
}

pub fn read_folder(root: &Path, around: Surroundings<'_>, sink: Sink<'_>) -> Flow {
    let suite = around.suite;
    let above = absolute_names(root);
    let is_problem = |folder: &Path| names(folder).last().is_some_and(|name| suite.knows(name));
    let laid_out = root.read_dir().into_iter().flatten().flatten().any(|entry| {
        let path = entry.path();
        path.is_dir() && is_problem(&path)
    });
    let (mut read, mut skipped) = (0, 0);
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_litter(entry.path())) {
        let entry = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => entry,
            // An editor's lock file is a link that points nowhere.
            Err(error) if error.path().is_some_and(is_litter) => continue,
            Err(error) => {
                sink(Err(unwalkable(root, &error)))?;
                continue;
            }
        };
        let path = entry.path();
        let mut folders = above.clone();
        folders.extend(names(path.strip_prefix(root).unwrap_or(path)));
        folders.pop();
        let mut origin = Origin::for_file(path, around);
        origin.walked = true;
        // With no sign of the layout but the name `candidates`, --problem speaks for the folder.
        let said = Folders::find(&folders, above.len(), laid_out, suite)
            .filter(|said| said.known || laid_out || around.flags.problem.is_none());
        if let Some(said) = said {
            if !said.is_picked(around) {
                skipped += 1;
                continue;
            }
            origin.problem = said.problem(path, suite);
            origin.model = said.model.or(origin.model);
        }
        read += 1;
        if entry.file_type().is_file() {
            formats::read(&origin, sink)?;
        } else {
            sink(Err(origin.fault(None, "this is not a regular file").remedy("move it away")))?;
        }
    }
    if read == 0 && skipped > 0 {
        sink(Err(nothing_picked(root, around)))?;
    }
    Ok(())
}

fn is_litter(path: &Path) -> bool {
    input::is_stray(path) || input::split_name(path).0.eq_ignore_ascii_case("readme")
}

fn nothing_picked(root: &Path, around: Surroundings<'_>) -> Fault {
    let flags = around.flags;
    if let Some(Err(unknown)) = flags.problem.as_ref().map(|name| around.suite.find(name)) {
        return unknown;
    }
    let asked = [("--problem", &flags.problem), ("--model", &flags.model)];
    let asked: Vec<String> = asked
        .iter()
        .filter_map(|(flag, value)| Some(format!("{flag} {}", value.as_ref()?)))
        .collect();
    Fault::in_file(root, format!("no folder here matches {}", asked.join(" ")))
        .remedy("these flags pick among <problem>/<model> folders; to relabel files, name them")
}

fn unwalkable(root: &Path, error: &walkdir::Error) -> Fault {
    let path = error.path().unwrap_or(root);
    match error.io_error() {
        Some(error) => input::unreadable(path, error),
        None => {
            Fault::in_file(path, "this link leads back to a folder above it").remedy("remove it")
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn escapes_in_a_models_folder_are_undone_once() {
        assert_eq!(super::unescaped("org/small%3A8b%253A 5%"), "org/small:8b%3A 5%");
    }
}
