//! What is particular to Python: asking an interpreter where it lives, and starting it warm.

mod imports;

use std::path::{Path, PathBuf};
use std::{env, fs};

pub use imports::Imports;

use super::Driver;
use super::toolchain::{Toolchain, ask, stamp};
use crate::base::{Fault, Fingerprint, Fingerprinter, cache};
use crate::run::sandbox::Warm;

const ZYGOTE: &str = include_str!("zygote.py");
const QUESTION: &str = include_str!("locate.py");
const CACHE_AREA: &str = "interpreters";

pub static COMPILER: Driver = Driver { name: "_compiler", source: include_str!("compiler.py") };

pub fn server(
    toolchain: &Toolchain,
    role: &str,
    imports: Imports,
    driver: Option<&Driver>,
) -> Warm {
    let mut command = toolchain.language.run.clone();
    command.pop();
    command.extend((imports < Imports::Site).then(|| "-S".to_owned()));
    command.extend(["-c", include_str!("boot.py"), role].map(String::from));
    let mut text = format!("zygote\0{ZYGOTE}\0_imports\0{}\0", imports.statements());
    if let Some(Driver { name, source }) = driver {
        let (modules, own) = source.split_at(source.rfind('\0').map_or(0, |end| end + 1));
        text += &format!("{modules}{name}\0{own}\0");
    }
    let key = |python| stamp(Fingerprinter::new("warm"), python).field(toolchain.fingerprint);
    let cache_key = toolchain.tool().map(|python| key(python).field(&text).finish());
    Warm { command, stdin: text.into(), cache_key, resident: role == "resident" }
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
