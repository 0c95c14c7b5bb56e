//! A program that a problem brings with it. Its failure is a fault, never a candidate's verdict.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use super::neighbours;
use crate::base::{Fault, Fingerprint, Fingerprinter, cache};
use crate::input;
use crate::judge::abnormal;
use crate::program::{BuildError, Invocation, Languages, Program, Runner, Source};
use crate::sandbox::{Limits, Run};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Oracle,
    Generator,
    Validator,
    Checker,
}

impl Role {
    /// As the key in problem.yaml.
    pub fn name(self) -> &'static str {
        match self {
            Self::Oracle => "oracle",
            Self::Generator => "generator",
            Self::Validator => "validator",
            Self::Checker => "checker",
        }
    }
}

/// Whether a tool's result goes in the cache.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    /// For the suite's cases, which every run needs again.
    Always,
    /// For the many inputs that a search tries once.
    IfSlow,
    /// Neither read nor written, to see what the tool does now.
    Never,
}

const PREPARED: &str = "refgrade-prepared";

const SLOW: Duration = Duration::from_millis(50);

pub struct Tool {
    role: Role,
    pub path: PathBuf,
    pub source: Source,
    limits: Limits,
    prepares: bool,
    built: OnceLock<Result<Program, String>>,
    fingerprint: OnceLock<Fingerprint>,
}

impl Tool {
    pub fn new(role: Role, path: PathBuf, source: Source, limits: Limits) -> Self {
        Self {
            role,
            path,
            source,
            limits,
            prepares: false,
            built: OnceLock::new(),
            fingerprint: OnceLock::new(),
        }
    }

    /// It is first run once by itself, and what it prints is a file beside it from then on.
    pub fn preparing_itself(self) -> Self {
        Self { prepares: true, ..self }
    }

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
        Ok(Self::new(role, path.to_owned(), source, limits))
    }

    /// "the oracle cases/sum/reference.py `what`".
    pub fn says(&self, what: impl std::fmt::Display) -> String {
        format!("the {} {} {what}", self.role.name(), self.path.display())
    }

    pub fn run(&self, runner: &Runner, call: Invocation<'_>) -> Result<Run, String> {
        let built = self.built.get_or_init(|| self.build(runner));
        let program = built.as_ref().map_err(String::clone)?;
        runner.run(program, call, self.limits).map_err(|fault| self.cannot_run(&fault))
    }

    fn build(&self, runner: &Runner) -> Result<Program, String> {
        let mut source = self.source.clone();
        if self.prepares {
            let limits = Limits { output: 256 << 20, ..self.limits };
            let first = Self::new(self.role, self.path.clone(), source.clone(), limits);
            source.support = vec![(
                PREPARED.to_owned(),
                first.output(runner, Invocation::default(), Keep::Always)?,
            )];
        }
        runner.build(&source).map_err(|error| match error {
            BuildError::Rejected(message) => self.says(format!("does not build:\n{message}")),
            BuildError::Fault(fault) => self.cannot_run(&fault),
        })
    }

    fn cannot_run(&self, fault: &Fault) -> String {
        self.says(format!("cannot be run: {fault}"))
    }

    /// How a run went wrong, if it did not exit with 0.
    pub fn failure(&self, run: &Run) -> Option<String> {
        abnormal(run, self.limits).map(|(_, how)| self.says(how))
    }

    /// Of its source and its limits. A suite's fingerprint covers only the former.
    pub fn fingerprint(&self) -> Fingerprint {
        *self.fingerprint.get_or_init(|| {
            let start = Fingerprinter::new(self.role.name()).field(self.source.fingerprint());
            start.field(format!("{:?}", self.limits)).number(self.prepares.into()).finish()
        })
    }

    /// What `read` makes of a run, remembered under the tool, its conditions and the call.
    pub fn cached(
        &self,
        runner: &Runner,
        call: Invocation<'_>,
        keep: Keep,
        read: impl FnOnce(Run) -> Result<Vec<u8>, String>,
    ) -> Result<Vec<u8>, String> {
        let toolchain = runner.toolchain(&self.source.language).map_err(|f| self.cannot_run(&f))?;
        let key = Fingerprinter::new("tool").field(self.fingerprint()).field(toolchain);
        let key = call.args.iter().fold(key.field(call.stdin), Fingerprinter::field).finish();
        if keep != Keep::Never
            && let Some(bytes) = runner.recall("tools", key)
        {
            return Ok(bytes);
        }
        let run = self.run(runner, call)?;
        let worth_keeping = keep == Keep::Always || keep == Keep::IfSlow && run.cpu >= SLOW;
        let bytes = read(run)?;
        if worth_keeping {
            cache::put("tools", key, &bytes);
        }
        Ok(bytes)
    }

    /// The standard output of a run that must succeed.
    pub fn output(
        &self,
        runner: &Runner,
        call: Invocation<'_>,
        keep: Keep,
    ) -> Result<Vec<u8>, String> {
        self.cached(runner, call, keep, |run| self.failure(&run).map_or(Ok(run.stdout), Err))
    }
}
