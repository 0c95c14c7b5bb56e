//! APPS as it is downloaded: a folder for each problem, read as the row that the Hub has for it.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::benchmark::Benchmark;
use super::{Problem, Stored, Suite, entries};
use crate::base::Fault;
use crate::input;

/// The row's fields, with the files that hold them.
const FILES: [(&str, &str); 4] = [
    ("question", "question.txt"),
    ("input_output", "input_output.json"),
    ("starter_code", "starter_code.py"),
    ("solutions", "solutions.json"),
];

pub struct AppsFolder {
    path: PathBuf,
    id: String,
}

fn name(folder: &Path) -> String {
    let whole = std::path::absolute(folder).unwrap_or_default();
    whole.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn is_problem(folder: &Path) -> bool {
    let has = |file: &str| folder.join(file).is_file();
    has("question.txt")
        && (has("input_output.json") || has("metadata.json"))
        && !has("problem.yaml")
}

impl Suite {
    /// Adds the problems of APPS at `path`, without reading them. False if there are none.
    pub(super) fn add_apps(&mut self, path: &Path) -> bool {
        let folders = AppsFolder::within(path);
        let is_apps = !folders.is_empty();
        for folder in folders {
            let head =
                Problem { id: folder.id.clone(), benchmark: "APPS".into(), ..Problem::default() };
            let (padded, index) = (name(&folder.path), self.entries.len());
            match self.add(&head, Stored::Apps(folder.into()), path) {
                // As in `0042`; the bare number is an alias already.
                Ok(()) if !head.id.ends_with(&format!("/{padded}")) => {
                    self.by_alias
                        .entry(padded)
                        .and_modify(|one| *one = None)
                        .or_insert(Some(index));
                }
                added => self.faults.extend(added.err()),
            }
        }
        is_apps
    }
}

impl AppsFolder {
    /// `path` may be one problem, a split, or the folder of `train` and `test`.
    fn within(path: &Path) -> Vec<Self> {
        let problem = |split: &str, path: PathBuf| {
            let name = name(&path);
            let number = name.parse::<u64>().map_or(name, |number| number.to_string());
            Self { id: format!("APPS/{split}{number}"), path }
        };
        let inside = |folder: &Path| -> Vec<PathBuf> {
            entries(folder).unwrap_or_default().into_iter().filter(|it| is_problem(it)).collect()
        };
        let mut splits = vec![("", inside(path))];
        if is_problem(path) {
            splits = vec![("", vec![path.to_owned()])];
        } else if splits[0].1.is_empty() {
            splits = ["test/", "train/"].map(|split| (split, inside(&path.join(split)))).into();
            splits.retain(|(_, folders)| !folders.is_empty());
        }
        // The two splits use the same numbers.
        let is_alone = splits.len() == 1;
        let each = splits.into_iter().flat_map(|(split, folders)| {
            folders
                .into_iter()
                .map(move |folder| problem(if is_alone { "" } else { split }, folder))
        });
        each.collect()
    }

    pub fn problem(&self) -> Result<Problem, Fault> {
        let read = |file: &str| {
            let path = self.path.join(file);
            path.is_file().then(|| input::read_text(&path)).transpose()
        };
        let metadata: Value = serde_json::from_str(&read("metadata.json")?.unwrap_or("{}".into()))
            .map_err(|error| input::json::fault(&self.path.join("metadata.json"), 1, &error))?;
        let mut row = json!({"difficulty": metadata["difficulty"], "url": metadata["url"]});
        for (field, file) in FILES {
            row[field] = read(file)?.into();
        }
        let row = row.to_string();
        let benchmark = Benchmark::of(&row).ok_or_else(|| Fault::new("it is not as APPS has it"));
        let problem = benchmark.and_then(|benchmark| benchmark.problem(&row));
        let problem = problem.map_err(|fault| Fault::in_file(&self.path, fault.cause))?;
        Ok(Problem { id: self.id.clone(), ..problem })
    }
}
