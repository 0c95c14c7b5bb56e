//! A package's programs, each of which is a file or a folder of files.

use std::path::Path;
use std::sync::Arc;

use walkdir::WalkDir;

use super::{Constants, Files, with_constants};
use crate::base::Fault;
use crate::input;
use crate::run::program::{Languages, Source};
use crate::run::sandbox::Limits;
use crate::suite::{Role, Tool};

/// Runs a validator's own `build` and `run` scripts.
const SCRIPTED: &str = include_str!("scripted.py");
/// Runs a folder with `__init__.py` and `__main__.py` as a module.
const MODULE: &str = include_str!("module.py");

/// The inner `Err` says why a program cannot be run here, which need not be the package's fault.
type Read<T> = Result<Result<T, String>, Fault>;

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub languages: &'a Languages,
    pub constants: &'a Constants,
}

/// The files of a folder by their names within it, or one file by its own.
pub fn files_under(path: &Path) -> Result<Files, Fault> {
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !input::is_stray(entry.path())) {
        let entry = entry.map_err(|error| Fault::in_file(path, error))?;
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(path).ok().filter(|_| entry.depth() > 0);
            let name =
                name.unwrap_or(Path::new(entry.file_name())).to_string_lossy().replace('\\', "/");
            files.push((
                name,
                std::fs::read(entry.path())
                    .map_err(|error| input::unreadable(entry.path(), &error))?,
            ));
        }
    }
    Ok(files)
}

impl Reader<'_> {
    pub fn files(self, path: &Path) -> Result<Files, Fault> {
        let filled = |bytes| {
            String::from_utf8(bytes).map_or_else(
                |not| not.into_bytes(),
                |text| with_constants(text, self.constants).into_bytes(),
            )
        };
        Ok(files_under(path)?.into_iter().map(|(name, bytes)| (name, filled(bytes))).collect())
    }

    pub fn tool(self, role: Role, path: &Path, limits: Limits) -> Read<Arc<Tool>> {
        let tool = |source, prepares| {
            Arc::new(Tool { role, path: path.to_owned(), source, limits, prepares })
        };
        if path.join("build").is_file() || path.join("run").is_file() {
            let source = Source { support: self.files(path)?, ..Source::new("python", SCRIPTED) };
            return Ok(Ok(tool(source, true)));
        }
        Ok(self.source(path, None, None)?.map(|source| tool(source, false)))
    }

    pub fn source(
        self,
        path: &Path,
        language: Option<&str>,
        entry_point: Option<&str>,
    ) -> Read<Source> {
        let mut files = self.files(path)?;
        let language_of =
            |name: &str| self.languages.for_extension(Path::new(name).extension()?.to_str()?);
        let mut found: Vec<&str> = files.iter().filter_map(|(name, _)| language_of(name)).collect();
        found.sort_unstable();
        found.dedup();
        let language = match (language.map(|name| self.languages.named(name)), found.as_slice()) {
            (Some(Some(language)), _) | (None, &[language]) => language,
            (None, [_, _, ..]) => return Ok(Err("its files are in several languages".to_owned())),
            _ => return Ok(Err("its language is not in the language table".to_owned())),
        };
        if language == "python" && entry_point.is_none() && needs_its_module(&files) {
            return Ok(Ok(Source { support: files, ..Source::new(language, MODULE) }));
        }
        // The file that is named as the entry point, or called main, or that defines main.
        let claim = |(name, bytes): &(String, Vec<u8>)| {
            let stem =
                Path::new(name).file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            let text = String::from_utf8_lossy(bytes);
            let named =
                entry_point.is_some_and(|entry| entry == name || entry.eq_ignore_ascii_case(&stem));
            (
                named,
                language_of(name) == Some(language),
                name == "__main__.py",
                stem.trim_matches('_') == "main",
                text.contains("main(") || text.contains("__main__"),
            )
        };
        let Some(main) = (0..files.len()).rev().max_by_key(|&index| claim(&files[index])) else {
            return Ok(Err("it has no file".to_owned()));
        };
        let text = String::from_utf8_lossy(&input::clean_bytes(files.remove(main).1)).into_owned();
        if language == "python"
            && text
                .lines()
                .next()
                .is_some_and(|line| line.starts_with("#!") && line.contains("python2"))
        {
            return Ok(Err("it is in Python 2".to_owned()));
        }
        Ok(Ok(Source { support: files, ..Source::new(language, text) }))
    }
}

/// Whether the files are a Python module that imports from itself, which no script can do.
fn needs_its_module(files: &Files) -> bool {
    let has = |wanted: &str| files.iter().any(|(name, _)| name == wanted);
    let is_relative = |line: &[u8]| line.trim_ascii_start().starts_with(b"from .");
    let own = files.iter().filter(|(name, _)| name.ends_with(".py") && !name.contains('/'));
    has("__init__.py")
        && has("__main__.py")
        && own.flat_map(|(_, bytes)| bytes.split(|&byte| byte == b'\n')).any(is_relative)
}
