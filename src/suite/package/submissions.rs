//! A package's example submissions, with the verdicts that their folders and submissions.yaml allow.

use std::path::{Path, PathBuf};

use super::programs::Reader;
use super::rules::{self, Rules};
use super::{listed, read_yaml};
use crate::base::{Answer, Candidate, Fault};
use crate::suite::Case;

pub(super) fn read(
    problem: &str,
    folder: &Path,
    reader: Reader<'_>,
    legacy: bool,
    cases: &[Case],
    skipped: &mut Vec<(PathBuf, String)>,
) -> Result<Vec<(Candidate, Rules)>, Fault> {
    let file = folder.join("submissions.yaml");
    let yaml = read_yaml(&file, &[])?;
    let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut candidates = Vec::new();
    for group in listed(folder)?.iter().filter(|path| path.is_dir()) {
        let kind = name_of(group);
        for path in listed(group)? {
            let id = format!("{kind}/{}", name_of(&path));
            let said =
                |key: &str| rules::entries(&yaml, &id).find_map(|(_, entry)| entry[key].as_str());
            let source = match reader.source(&path, said("language"), said("entrypoint"))? {
                Ok(source) => source,
                Err(why) => {
                    skipped.push((path, why));
                    continue;
                }
            };
            let placed = |fault: Fault| Fault {
                file: Some(file.display().to_string()),
                cause: format!("for {id}, {}", fault.cause),
                ..fault
            };
            let rules = Rules::new(&yaml, &id, legacy, cases).map_err(placed)?;
            let expect = rules.expect(cases.len()).map_err(placed)?;
            let text = |(name, bytes): (String, Vec<u8>)| {
                (name, String::from_utf8_lossy(&bytes).into_owned())
            };
            let answer = Answer::Program { language: source.language, text: source.text };
            let candidate = Candidate {
                id: Some(id),
                model: "jury".to_owned(),
                expect,
                support: source.support.into_iter().map(text).collect(),
                ..Candidate::new(path.display().to_string(), problem, answer)
            };
            candidates.push((candidate, rules));
        }
    }
    Ok(candidates)
}
