//! Writes into a user's workspace: its first files, new problems and new cases. Nothing that is
//! there is ever lost.

mod found;
mod fresh;
mod new_problem;

use std::fs;
use std::path::{Path, PathBuf};

pub use found::save_cases;
pub use fresh::{Fresh, fresh_cases};
use include_dir::{Dir, DirEntry, include_dir};
pub use new_problem::{NewProblem, start_problem};

use crate::base::{Fault, draft};
use crate::oracle::{Builtin, builtin};
use crate::suite::Problem;
use crate::suite::schema::{CasesFile, ProblemFile, json_schema};

static CASES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/cases");
static CANDIDATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/candidates");
/// A problem with an oracle of its own, and answers to it.
static STARTER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/starter");

/// False if the file is there already.
pub fn create(path: &Path, bytes: &[u8]) -> Result<bool, Fault> {
    match draft::create(path, bytes) {
        Ok(()) => Ok(true),
        Err(_) if fs::symlink_metadata(path).is_ok() => Ok(false),
        Err(error) => Err(Fault::in_file(path, format!("cannot write it: {error}"))),
    }
}

fn files_of(folder: &'static Dir<'static>, under: &str, files: &mut Vec<(PathBuf, Vec<u8>)>) {
    for entry in folder.entries().iter().filter(|entry| !crate::input::is_stray(entry.path())) {
        match entry {
            DirEntry::Dir(inner) => files_of(inner, under, files),
            DirEntry::File(file) => {
                files.push((Path::new(under).join(file.path()), file.contents().to_vec()))
            }
        }
    }
}

/// How many files were written, and how many were there already.
pub fn start(root: &Path) -> Result<(usize, usize), Fault> {
    let mut files = vec![
        (".gitignore".into(), b".refgrade/\n".to_vec()),
        ("schemas/problem.schema.json".into(), json_schema::<ProblemFile>().into_bytes()),
        ("schemas/cases.schema.json".into(), json_schema::<CasesFile>().into_bytes()),
    ];
    files_of(&CASES, "cases", &mut files);
    // Only the examples: a real model's replies would pass for trials of the user's own.
    files_of(&CANDIDATES, "candidates", &mut files);
    let model_of = |path: &Path| {
        path.strip_prefix("candidates").ok()?.iter().nth(1).map(std::ffi::OsStr::to_owned)
    };
    files.retain(|(path, _)| {
        model_of(path).is_none_or(|model| model.as_encoded_bytes().starts_with(b"example"))
    });
    files_of(&STARTER, "", &mut files);
    let mut written = 0;
    for (path, bytes) in &files {
        written += usize::from(create(&root.join(path), bytes)?);
    }
    Ok((written, files.len() - written))
}

pub fn folder_of(problem: &Problem) -> Result<&Path, Fault> {
    let folder = problem.folder.as_deref().filter(|_| problem.package().is_none());
    folder.ok_or_else(|| fault!("the problem `{}` has no folder to save cases in", problem.id))
}

/// The oracle of a problem that ships with refgrade, by the problem's id or the oracle's own name.
pub fn shipped_oracle(name: &str) -> Option<&'static dyn Builtin> {
    let written =
        CASES.get_file(format!("{name}/problem.yaml")).and_then(|file| file.contents_utf8());
    let named = written
        .and_then(|yaml| yaml.lines().find_map(|line| line.strip_prefix("oracle: builtin:")));
    let name = named.or_else(|| name.strip_prefix("builtin:")).unwrap_or(name).trim();
    builtin(name)
}
