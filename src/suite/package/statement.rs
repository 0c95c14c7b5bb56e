//! A package's statement, with the samples that contestants are shown.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Constants, listed, with_constants};
use crate::base::Fault;
use crate::input;

/// The endings of the files that show a sample's input and its output, each in place of the later
/// ones. A `.download` file is for downloads alone.
const INPUTS: [&str; 2] = ["in.statement", "in"];
const OUTPUTS: [&str; 3] = ["out", "ans.statement", "ans"];
/// Shown in place of both.
const INTERACTION: [&str; 1] = ["interaction"];

/// In English if it can be had, followed by the samples as contestants see them.
pub(super) fn read(folder: &Path, constants: &Constants) -> Result<Option<String>, Fault> {
    let mut pages =
        [listed(&folder.join("statement"))?, listed(&folder.join("problem_statement"))?].concat();
    pages.retain(|path| {
        name(path).starts_with("problem.") && ["md", "tex"].contains(&&*input::extension(path))
    });
    let in_english =
        |path: &&PathBuf| name(path).contains(".en.") || name(path).matches('.').count() == 1;
    let Some(page) = pages.iter().find(in_english).or(pages.first()) else { return Ok(None) };
    Ok(Some(with_constants(text(page)?, constants) + &samples(&folder.join("data/sample"))?))
}

fn samples(folder: &Path) -> Result<String, Fault> {
    let stem = |path: &PathBuf| {
        let name = name(path);
        let stem =
            INPUTS.iter().chain(&INTERACTION).find_map(|ending| name.strip_suffix(ending))?;
        stem.ends_with('.').then(|| stem.to_owned())
    };
    let mut shown = String::new();
    for stem in listed(folder)?.iter().filter_map(stem).collect::<BTreeSet<_>>() {
        let file = |endings: &[&str]| {
            let mut paths = endings.iter().map(|ending| folder.join(format!("{stem}{ending}")));
            paths.find(|path| path.is_file())
        };
        let parts = match (file(&INTERACTION), file(&INPUTS), file(&OUTPUTS)) {
            (Some(log), ..) => vec![("interaction", log)],
            (None, Some(input), Some(output)) => vec![("input", input), ("output", output)],
            _ => continue,
        };
        shown.push('\n');
        for (what, path) in parts {
            let text = text(&path)?;
            let end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
            shown += &format!("Sample {what}:\n```\n{text}{end}```\n");
        }
    }
    Ok(shown)
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn text(path: &Path) -> Result<String, Fault> {
    Ok(String::from_utf8_lossy(&super::read(path)?).into_owned())
}
