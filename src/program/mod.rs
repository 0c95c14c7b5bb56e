//! Turns source text into something that runs: languages, builds and warm interpreters.

mod build;
mod conditions;
mod java;
mod languages;
mod pool;
mod python;
mod runner;
mod toolchain;

use crate::base::{Fault, Fingerprint, Fingerprinter};

pub use build::Program;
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

/// Python of our own, imported once in a warm interpreter; each run forks and calls its `main()`.
pub struct Driver {
    pub name: &'static str,
    pub source: &'static str,
}
