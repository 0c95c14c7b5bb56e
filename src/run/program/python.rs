//! What is particular to Python: asking an interpreter where it lives, and what to import early.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use regex::Regex;

use super::toolchain::{Toolchain, ask, stamp};
use super::{Driver, Source};
use crate::base::text::pattern;
use crate::base::{Fault, Fingerprint, Fingerprinter, cache};

const ZYGOTE: &str = include_str!("zygote.py");
const QUESTION: &str = include_str!("locate.py");
const CACHE_AREA: &str = "interpreters";

/// Importing these takes longer than a small case does, and each of them makes a fork dearer.
static BARE: Driver = Driver { name: "_bare", source: "" };
static LIGHT: Driver =
    Driver { name: "_light", source: "import bisect, collections, functools, heapq, math" };
static FULL: Driver = Driver {
    name: "_full",
    source: "import bisect, collections, functools, heapq, math, random, re, string, typing",
};

/// The command of a warm interpreter, but for its working folder.
pub fn command(toolchain: &Toolchain, role: &str, driver: &Driver) -> Vec<String> {
    let mut command = toolchain.language.run.clone();
    command.pop();
    command.extend(["-c", ZYGOTE, role, driver.name].map(String::from));
    command
}

/// The imports that are worth having ready for `source`.
pub fn preloads(source: &Source) -> &'static Driver {
    static IMPORT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^(?:from (?-u:\w)+|import [^\n#]+)"));
    // A file beside the program may shadow a module, and importing one module can make another's
    // submodule appear: either way the program must do its own importing.
    if source.support.iter().any(|(name, _)| name.ends_with(".py")) || source.text.contains(".abc")
    {
        return &BARE;
    }
    let lines = IMPORT.find_iter(&source.text);
    let imported: Vec<&str> =
        lines.flat_map(|line| line.as_str().split([' ', ',', '\r'])).skip(1).collect();
    let offers = |driver: &Driver, name: &str| {
        driver.source.split([' ', ',']).skip(1).any(|own| own == name)
    };
    let wanted =
        |driver| imported.iter().filter(|name| !name.is_empty() && offers(driver, name)).count();
    match (wanted(&LIGHT), wanted(&FULL)) {
        (0, 0) => &BARE,
        (light, full) if light == full => &LIGHT,
        _ => &FULL,
    }
}

/// What `locate.py` printed: pairs of a key and a value, each ending in NUL.
pub struct Interpreter(String);

impl Interpreter {
    /// Asks `command`, which may be a shim, unless its last answer still holds.
    pub fn locate(command: &Path) -> Result<Self, Fault> {
        let key = circumstances(command);
        let kept = key.and_then(|key| String::from_utf8(cache::get(CACHE_AREA, key)?).ok());
        if let Some((state, answer)) = kept.as_ref().and_then(|kept| kept.split_once('\n')) {
            let interpreter = Self(answer.to_owned());
            if interpreter.state().to_string() == state {
                return Ok(interpreter);
            }
        }
        let said = ask(command, &["-E", "-c", QUESTION])?;
        // A shim or a `.pth` file may have printed something first.
        let interpreter =
            Self(said.split_once('\u{1}').map_or("", |(_, answer)| answer).to_owned());
        if interpreter.paths("executable").next().is_none() {
            return Err(fault!("{} is not Python 3.9 or later", command.display()));
        }
        if let Some(key) = key {
            cache::put(
                CACHE_AREA,
                key,
                format!("{}\n{}", interpreter.state(), interpreter.0).as_bytes(),
            );
        }
        Ok(interpreter)
    }

    pub fn paths(&self, key: &str) -> impl Iterator<Item = PathBuf> {
        let fields = self.0.split('\0');
        let pairs = fields.clone().step_by(2).zip(fields.skip(1).step_by(2));
        pairs.filter(move |(own, _)| *own == key).map(|(_, value)| value.into())
    }

    /// Changes when the interpreter does, or a package is installed or removed.
    pub fn state(&self) -> Fingerprint {
        let watched = self.paths("executable").chain(self.paths("watch"));
        watched.fold(Fingerprinter::new("interpreter"), |all, path| stamp(all, &path)).finish()
    }
}

/// All that decides which interpreter `command` starts, or `None` if that cannot be known.
fn circumstances(command: &Path) -> Option<Fingerprint> {
    const VARIABLES: [&str; 7] =
        ["PYENV", "ASDF", "PYTHON", "CONDA", "VIRTUAL_ENV", "PATH", "HOME"];
    const CHOICES: [&str; 2] = [".python-version", ".tool-versions"];
    let mut key = stamp(Fingerprinter::new("python at").field(QUESTION), command);
    let mut variables: Vec<_> = env::vars_os().collect();
    variables.retain(|(name, _)| {
        VARIABLES.iter().any(|start| name.to_string_lossy().starts_with(start))
    });
    variables.sort();
    for (name, value) in variables {
        key = key.field(name.as_encoded_bytes()).field(value.as_encoded_bytes());
    }
    let folder = command.parent()?;
    if !super::toolchain::is_shim(command) {
        return Some(stamp(key, &folder.parent()?.join("pyvenv.cfg")).finish());
    }
    let script = fs::read_to_string(command).ok()?;
    if !folder.ends_with("shims") || !(script.contains("pyenv") || script.contains("asdf")) {
        return None;
    }
    let manager = folder.parent()?;
    let (here, home) = (env::current_dir().ok()?, env::home_dir()?);
    for file in
        here.ancestors().chain([&*home]).flat_map(|above| CHOICES.map(|name| above.join(name)))
    {
        if let Ok(choice) = fs::read(&file) {
            key = key.field(choice);
        }
    }
    Some(
        ["version", "versions"]
            .iter()
            .fold(key, |key, name| stamp(key, &manager.join(name)))
            .finish(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_program_imports_is_worth_preloading() {
        let chosen = |text| preloads(&Source::new("python", text)).name;
        assert_eq!(chosen("import sys\nprint(re)"), "_bare");
        assert_eq!(chosen("import sys, heapq\n"), "_light");
        assert_eq!(chosen("import math\nfrom typing import List\n"), "_full");
        assert_eq!(chosen("import re, collections\ncollections.abc.Set"), "_bare");
    }
}
