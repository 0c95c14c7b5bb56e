//! Turns source text into something that runs: languages, builds and warm interpreters.

mod build;
mod conditions;
mod cpp;
mod ending;
mod go;
mod java;
mod languages;
mod pool;
mod python;
mod runner;
mod server;
mod stock;
mod toolchain;
mod typescript;

use self::languages::Family;
use crate::base::{Fault, Fingerprint, Fingerprinter};

pub use build::Program;
pub use ending::abnormal;
pub use languages::Languages;
pub use runner::Runner;

#[derive(Clone, Debug)]
pub struct Source {
    /// The name of an entry in the language table.
    pub language: String,
    pub text: String,
    /// Files beside it when it is built and run: headers, modules, further source files.
    pub support: Vec<(String, Vec<u8>)>,
}

impl Source {
    pub fn new(language: impl Into<String>, text: impl Into<String>) -> Self {
        Self { language: language.into(), text: text.into(), support: Vec::new() }
    }

    /// The file to build. Bytes that were not UTF-8 go back as they were, unless the language takes
    /// nothing else: there their stand-ins stay, which do no harm in a comment.
    fn bytes(&self, family: Family) -> Vec<u8> {
        let declares_encoding = |line: &str| {
            let named = line.split_once("coding:").or_else(|| line.split_once("coding="));
            line.trim_start().starts_with('#')
                && named
                    .is_some_and(|(_, name)| !name.trim_start().to_lowercase().starts_with("utf"))
        };
        match family {
            Family::Rust | Family::Java | Family::Go => self.text.clone().into_bytes(),
            Family::Python if !self.text.lines().take(2).any(declares_encoding) => {
                self.text.clone().into_bytes()
            }
            _ => crate::input::source::bytes(&self.text),
        }
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let start = Fingerprinter::new("source").field(&self.language).field(&self.text);
        self.support.iter().fold(start, |all, (name, bytes)| all.field(name).field(bytes)).finish()
    }
}

#[derive(Debug)]
pub enum BuildError {
    /// The source is at fault: the compiler's message, or Python's syntax error.
    Rejected(String),
    /// We are: a missing compiler, say, with what to install.
    Fault(Fault),
}

impl From<Fault> for BuildError {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Invocation<'a> {
    pub stdin: &'a [u8],
    pub args: &'a [String],
    /// Put in the working folder first. A name that ends in `/` is an empty folder.
    pub files: &'a [(&'a str, &'a [u8])],
    /// Read back from the working folder afterwards.
    pub collect: &'a [&'a str],
}

/// Files as an [`Invocation`] takes them.
pub fn lent(files: &[(String, Vec<u8>)]) -> Vec<(&str, &[u8])> {
    files.iter().map(|(name, bytes)| (&name[..], &bytes[..])).collect()
}

/// Python of our own, imported once in a warm interpreter; each run forks and calls its `main()`.
pub struct Driver {
    pub name: &'static str,
    /// Its text, after the name and the text of each module that it imports, which end in NUL.
    pub source: &'static str,
}
