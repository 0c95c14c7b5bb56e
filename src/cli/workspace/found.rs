//! Saves inputs as cases: in a problem's folder, or beside a published benchmark.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{create, folder_of};
use crate::base::{Fault, Fingerprinter, draft};
use crate::grade::Engine;
use crate::input;
use crate::suite::{Problem, found};

const ENDING: &str = ".found.jsonl";

/// The file of each input. Saving an input twice adds one case. `cases` are those of `--cases`.
pub fn save_cases(
    engine: &Engine,
    cases: &[PathBuf],
    problem: &Problem,
    inputs: &[Vec<u8>],
) -> Result<Vec<PathBuf>, Fault> {
    if let Some((file, row)) = engine.suite.file_of(&problem.id).zip(found::row_of(problem)) {
        // In a folder of shards, it would be read as one more.
        let named = cases.iter().find(|named| file.starts_with(named));
        let path = beside(named.map_or(file, |named| named));
        inputs.first().map(|_| add_to(&path, row, inputs)).transpose()?;
        return Ok(vec![path; inputs.len()]);
    }
    let save = |input: &Vec<u8>| {
        let name = Fingerprinter::new("counterexample").field(input).finish().to_string();
        let path = folder_of(problem)?.join(format!("found-{}.in", &name[..8]));
        create(&path, input).map(|_| path)
    };
    inputs.iter().map(save).collect()
}

fn beside(benchmark: &Path) -> PathBuf {
    let whole = benchmark.canonicalize().ok().filter(|_| benchmark.file_name().is_none());
    let mut path = whole.unwrap_or_else(|| benchmark.components().collect());
    while ["found", "jsonl", "json", "parquet", "gz", "zst"].contains(&&*input::extension(&path)) {
        path.set_extension("");
    }
    path.as_mut_os_string().push(ENDING);
    path
}

/// Other rows stay as they are written, and so do the inputs that the task's row has.
fn add_to(path: &Path, fresh: Value, inputs: &[Vec<u8>]) -> Result<(), Fault> {
    let text = if path.exists() { input::read_text(path)? } else { String::new() };
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    let mut own = None;
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        let row =
            serde_json::from_str::<Value>(line).ok().filter(|it| it[found::INPUTS].is_array());
        let row = row.ok_or_else(|| {
            let fault = Fault::in_file(path, "this is not a row of saved inputs");
            fault.at_line(Some(at + 1)).remedy("mend it, or move the file away")
        })?;
        own = own.or((row["task_id"] == fresh["task_id"]).then_some((at, row)));
    }
    let (at, mut row) = own.unwrap_or((lines.len(), fresh));
    if let Some(saved) = row[found::INPUTS].as_array_mut() {
        for input in inputs {
            let input = Value::from(String::from_utf8_lossy(input).trim());
            saved.extend((!saved.contains(&input)).then_some(input));
        }
    }
    lines.resize(lines.len().max(at + 1), String::new());
    lines[at] = row.to_string();
    draft::replace(path, (lines.join("\n") + "\n").as_bytes())
        .map_err(|error| Fault::in_file(path, format!("cannot write it: {error}")))
}
