//! The programs that a problem brings with it, and trusts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::neighbours;
use crate::base::Fault;
use crate::input;
use crate::run::program::{Languages, Source};
use crate::run::sandbox::Limits;

#[derive(Clone, Default)]
pub struct Tools {
    pub oracle: Option<Reference>,
    pub generator: Option<Arc<Tool>>,
    pub validators: Vec<Validator>,
    /// An output is right if all of them accept it. With none, the problem's `compare` decides.
    pub checkers: Vec<Arc<Tool>>,
}

impl Tools {
    pub fn builtin(&self) -> Option<&Offer> {
        if let Some(Reference::Builtin(offer)) = &self.oracle { Some(offer) } else { None }
    }

    pub fn oracle_program(&self) -> Option<&Arc<Tool>> {
        if let Some(Reference::Program(tool)) = &self.oracle { Some(tool) } else { None }
    }

    /// Whether there is a way to make new inputs, and to answer them.
    pub fn can_generate(&self) -> bool {
        self.oracle.is_some() && (self.generator.is_some() || self.builtin().is_some())
    }
}

/// What answers a problem's inputs.
#[derive(Clone)]
pub enum Reference {
    Builtin(Offer),
    Program(Arc<Tool>),
}

/// What a case file may ask of a built-in oracle.
#[derive(Clone, Copy)]
pub struct Offer {
    /// As after `builtin:` in a case file.
    pub name: &'static str,
    /// Raised whenever an answer or a generated input changes, so that trials are judged again.
    pub revision: u32,
    /// The values of `answer:` that it judges itself.
    pub witnesses: &'static [&'static str],
}

#[derive(Clone)]
pub struct Validator {
    pub tool: Arc<Tool>,
    /// What a contest package calls it when it gives it arguments.
    pub name: String,
    /// The exit code for a legal input.
    pub legal: i32,
}

named! {
    /// Named as the keys of problem.yaml.
    pub enum Role {
        Oracle = "oracle",
        Generator = "generator",
        Validator = "validator",
        Checker = "checker",
    }
}

pub struct Tool {
    pub role: Role,
    pub path: PathBuf,
    pub source: Source,
    pub limits: Limits,
    /// It is first run once by itself, and what it prints is a file beside it from then on.
    pub prepares: bool,
}

impl Tool {
    /// Reads a source file, with the files beside it that it imports, includes or names.
    pub fn load(
        role: Role,
        path: &Path,
        languages: &Languages,
        limits: Limits,
    ) -> Result<Self, Fault> {
        let extension = input::extension(path);
        let language = languages.for_extension(&extension).ok_or_else(|| {
            Fault::in_file(path, format!("no language has the extension `.{extension}`"))
                .remedy("add it to languages.yaml")
        })?;
        let mut source = Source::new(language, input::read_text(path)?);
        source.support = neighbours::of(path, &source.text);
        Ok(Self { role, path: path.to_owned(), source, limits, prepares: false })
    }

    /// "the oracle cases/sum/reference.py `what`".
    pub fn fault(&self, what: impl std::fmt::Display) -> Fault {
        fault!("the {} {} {what}", self.role.name(), self.path.display())
    }
}
