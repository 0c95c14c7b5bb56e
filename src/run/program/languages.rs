//! The language table: built-in entries, changed or added to by the user's file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::base::{Fault, Fingerprint, Fingerprinter, did_you_mean};
use crate::input::yaml::Document;

const PLACEHOLDERS: [&str; 7] = ["source", "sources", "stem", "class", "main", "module", "memory"];

/// Knowledge of a language that a command line cannot express.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    #[default]
    Plain,
    Cpp,
    Python,
    Rust,
    Java,
    Javascript,
    Typescript,
    Go,
}

#[derive(Clone, Debug, Default)]
pub struct Language {
    pub name: String,
    pub aliases: Vec<String>,
    pub extensions: Vec<String>,
    pub family: Family,
    pub source: String,
    pub build: Vec<String>,
    /// Words to add to `build`, one list after another, for a source that it rejects.
    pub fallbacks: Vec<Vec<String>>,
    /// Words to add to `build` where a benchmark's own grader does not optimise.
    pub debug: Vec<String>,
    /// By the name of a function, what the file `.prelude` holds for a source that calls it.
    pub prelude: BTreeMap<String, String>,
    pub run: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub expose: Vec<PathBuf>,
    /// MiB that a virtual machine may use on top of the limit, which then bounds its heap.
    pub runtime_memory: u32,
    pub out_of_memory: Vec<String>,
    pub install: Option<String>,
    /// A program that exits with 0 wherever the toolchain is whole.
    pub sample: Option<String>,
}

/// An entry as it is written. A key that is absent keeps its built-in value.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Changes {
    aliases: Option<Vec<String>>,
    extensions: Option<Vec<String>>,
    family: Option<Family>,
    source: Option<String>,
    build: Option<Vec<String>>,
    fallbacks: Option<Vec<Vec<String>>>,
    debug: Option<Vec<String>>,
    prelude: Option<BTreeMap<String, String>>,
    run: Option<Vec<String>>,
    env: Option<BTreeMap<String, String>>,
    expose: Option<Vec<PathBuf>>,
    runtime_memory: Option<u32>,
    out_of_memory: Option<Vec<String>>,
    install: Option<String>,
    sample: Option<String>,
}

impl Language {
    /// Of everything that can change what a program in this language does.
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprinter::new("language").field(format!("{self:?}")).finish()
    }

    /// Relative paths in `entry` start at `folder`.
    fn change(&mut self, entry: Changes, folder: &Path) {
        fn set<T>(field: &mut T, value: Option<T>) {
            if let Some(value) = value {
                *field = value;
            }
        }
        let undotted = |all: Vec<String>| all.iter().map(|e| e.trim_matches('.').into()).collect();
        // A `./` in `run` names what the build made, so it stays as it is.
        let anchored = |mut command: Vec<String>| {
            let relative = |tool: &&mut String| tool.contains('/') && !tool.starts_with("./");
            if let Some(tool) = command.first_mut().filter(relative) {
                *tool = folder.join(&tool).display().to_string();
            }
            command
        };
        set(&mut self.aliases, entry.aliases);
        set(&mut self.extensions, entry.extensions.map(undotted));
        set(&mut self.family, entry.family);
        set(&mut self.source, entry.source);
        // These are written for one command, and another may not know their words.
        set(&mut self.debug, entry.debug.or(entry.build.as_ref().map(|_| Vec::new())));
        set(&mut self.fallbacks, entry.fallbacks.or(entry.build.as_ref().map(|_| Vec::new())));
        set(&mut self.build, entry.build.map(anchored));
        set(&mut self.prelude, entry.prelude);
        set(&mut self.run, entry.run.map(anchored));
        set(&mut self.runtime_memory, entry.runtime_memory);
        set(&mut self.out_of_memory, entry.out_of_memory);
        self.env.extend(entry.env.unwrap_or_default());
        self.expose.extend(entry.expose.iter().flatten().map(|path| folder.join(path)));
        self.install = entry.install.or(self.install.take());
        self.sample = entry.sample.or(self.sample.take());
        if let ("", Some(extension)) = (self.source.as_str(), self.extensions.first()) {
            self.source = format!("main.{extension}");
        }
    }

    /// What is wrong with the entry, if anything: the key, the cause and the remedy.
    fn flaw(&self) -> Option<(&str, String, String)> {
        let name = &self.name;
        if self.run.is_empty() {
            let remedy = "add one, such as `run: [ruby, \"{source}\"]`";
            return Some(("run", format!("`{name}` has no command to run"), remedy.into()));
        }
        if self.source.is_empty() {
            let remedy = "add some, such as `extensions: [rb]`";
            return Some(("extensions", format!("`{name}` has no extensions"), remedy.into()));
        }
        if self.source.contains('/') {
            let cause = format!("the source of `{name}` is in a folder");
            return Some(("source", cause, "give a plain file name".into()));
        }
        if self.family == Family::Python && self.run.last().is_none_or(|word| word != "{source}") {
            let cause = format!("the command of `{name}` does not end in `{{source}}`");
            return Some(("run", cause, "end it so, or set `family: plain`".into()));
        }
        if let Some(path) = self.expose.iter().find(|path| !path.exists()) {
            let cause = format!("{} does not exist", path.display());
            return Some(("expose", cause, "correct the path or remove it".into()));
        }
        let source = std::slice::from_ref(&self.source);
        let templates = [("source", source), ("build", &self.build), ("run", &self.run)];
        templates.into_iter().find_map(|(key, words)| {
            let unknown = words.iter().find_map(|word| unknown_placeholder(word))?;
            let cause = format!("`{{{unknown}}}` is not a placeholder");
            Some((key, cause, did_you_mean(unknown, PLACEHOLDERS)))
        })
    }
}

/// The first `{word}` that means nothing to us. A shell's `${word}` is not ours to judge.
fn unknown_placeholder(text: &str) -> Option<&str> {
    text.match_indices('{').find_map(|(at, _)| {
        let (word, _) = text[at + 1..].split_once('}')?;
        let ours = !word.is_empty() && word.bytes().all(|b| b.is_ascii_lowercase());
        (ours && !text[..at].ends_with('$') && !PLACEHOLDERS.contains(&word)).then_some(word)
    })
}

/// Every language that programs may be written in. Of two that claim a name, the later wins.
pub struct Languages(Vec<Language>);

impl Languages {
    /// The built-in table, with the changes in `file`.
    pub fn load(file: Option<&Path>) -> Result<Self, Fault> {
        let mut table = Self(Vec::new());
        table.apply(Path::new("built-in languages"), include_str!("languages.yaml").into())?;
        if let Some(file) = file {
            table.apply(file, crate::input::read_text(file)?)?;
        }
        Ok(table)
    }

    fn apply(&mut self, file: &Path, text: String) -> Result<(), Fault> {
        let document = Document::parse(file, text)?;
        let entries: Option<BTreeMap<String, Changes>> = document.deserialize()?;
        let whole = std::path::absolute(file).unwrap_or_default();
        for (key, entry) in entries.unwrap_or_default() {
            let name = self.named(&key).map_or_else(|| key.to_lowercase(), String::from);
            let mut language = match self.0.iter().position(|known| known.name == name) {
                Some(at) => self.0.remove(at),
                None => Language { name, ..Language::default() },
            };
            language.change(entry, whole.parent().unwrap_or(&whole));
            if let Some((field, cause, remedy)) = language.flaw() {
                let line = document.line(&format!("{key}.{field}"));
                return Err(Fault::in_file(file, cause).at_line(line).remedy(remedy));
            }
            self.0.push(language);
        }
        Ok(())
    }

    fn last(&self, fits: impl Fn(&Language) -> bool) -> Option<&str> {
        self.0.iter().rev().find(|language| fits(language)).map(|language| language.name.as_str())
    }

    /// The entry's name for a name, an alias or a fence tag, in any letter case.
    pub fn named(&self, name: &str) -> Option<&str> {
        let same = |other: &String| other.eq_ignore_ascii_case(name.trim());
        self.last(|language| same(&language.name))
            .or_else(|| self.last(|language| language.aliases.iter().any(same)))
    }

    /// The entry's name for a file extension, without its dot. `C` is C++, and `PY` is Python.
    pub fn for_extension(&self, extension: &str) -> Option<&str> {
        let find = |wanted: &str| self.last(|entry| entry.extensions.iter().any(|e| e == wanted));
        find(extension).or_else(|| find(&extension.to_lowercase()))
    }

    /// The built-in languages, and the user's own.
    pub fn names(&self) -> Vec<&str> {
        self.0.iter().map(|language| language.name.as_str()).collect()
    }

    pub(super) fn get(&self, name: &str) -> Result<&Language, Fault> {
        let known = self.named(name);
        self.0.iter().find(|language| Some(language.name.as_str()) == known).ok_or_else(|| {
            fault!("`{name}` is not in the language table").remedy(format!(
                "add it to languages.yaml, or {}",
                did_you_mean(name, self.names())
            ))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(text: &str) -> Result<Languages, Fault> {
        let mut table = Languages::load(None)?;
        table.apply(Path::new("/here/languages.yaml"), text.into()).map(|()| table)
    }

    #[test]
    fn names_and_extensions_find_their_entries() {
        let table = with("").unwrap();
        assert_eq!(table.named("C++"), Some("cpp"));
        assert_eq!(table.named("text"), None);
        assert_eq!(table.for_extension("C"), Some("cpp"));
        assert_eq!(table.for_extension("c"), Some("c"));
        assert_eq!(table.for_extension("PY"), Some("python"));
    }

    #[test]
    fn a_change_keeps_the_keys_it_does_not_name() {
        let table = with("py: {run: [venv/bin/python, '{source}']}").unwrap();
        let python = table.get("python").unwrap();
        assert_eq!(python.run[0], "/here/venv/bin/python");
        assert_eq!(python.family, Family::Python);
    }

    #[test]
    fn flawed_entries_are_refused() {
        let said = |text| with(text).err().unwrap().to_string();
        assert!(said("ruby: {extensions: [rb]}").contains("no command to run"));
        assert!(said("ruby: {run: [ruby]}").contains("no extensions"));
        assert!(said("c: {run: ['{sorce}']}").contains("did you mean `source`"));
    }
}
