//! Runs a program that a problem brings with it. Its failure is a fault, never a candidate's verdict.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::base::{Fault, Fingerprint, Fingerprinter, cache};
use crate::run::program::{BuildError, Invocation, Program, Runner, abnormal};
use crate::run::sandbox::{Ending, Limits, Run};
use crate::suite::Tool;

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

pub struct Trusted {
    pub tool: Arc<Tool>,
    /// Of its source and its limits. A suite's fingerprint covers only the former.
    pub fingerprint: Fingerprint,
    runner: Arc<Runner>,
    built: OnceLock<Result<Program, Fault>>,
}

impl Trusted {
    pub fn new(tool: Arc<Tool>, runner: Arc<Runner>) -> Self {
        let fingerprint = Fingerprinter::new(tool.role.name())
            .field(tool.source.fingerprint())
            .field(format!("{:?}", tool.limits))
            .number(tool.prepares.into())
            .finish();
        Self { tool, fingerprint, runner, built: OnceLock::new() }
    }

    pub fn run(&self, call: Invocation<'_>) -> Result<Run, Fault> {
        self.run_within(call, self.tool.limits.time)
    }

    pub fn run_within(&self, call: Invocation<'_>, time: Duration) -> Result<Run, Fault> {
        let limits = Limits { time, ..self.tool.limits };
        let program = self.built.get_or_init(|| self.build()).as_ref().map_err(Fault::clone)?;
        self.runner.run(program, call, limits).map_err(|fault| self.cannot_run(&fault))
    }

    fn build(&self) -> Result<Program, Fault> {
        let Tool { role, path, source, limits, prepares } = &*self.tool;
        let mut source = source.clone();
        if *prepares {
            let limits = Limits { output: 256 << 20, ..*limits };
            let first = Tool {
                role: *role,
                path: path.clone(),
                source: source.clone(),
                limits,
                prepares: false,
            };
            let first = Self::new(first.into(), Arc::clone(&self.runner));
            source.support =
                vec![(PREPARED.to_owned(), first.output(Invocation::default(), Keep::Always)?)];
        }
        self.runner.build(&source).map_err(|error| match error {
            BuildError::Rejected(message) => self.tool.fault(format!("does not build:\n{message}")),
            BuildError::Fault(fault) => self.cannot_run(&fault),
        })
    }

    fn cannot_run(&self, fault: &Fault) -> Fault {
        self.tool.fault(format!("cannot be run: {fault}"))
    }

    /// How a run ended, where it should have ended otherwise.
    pub fn failure(&self, run: &Run) -> Fault {
        let how = abnormal(run, self.tool.limits).map(|(_, how)| how);
        self.tool.fault(how.as_deref().unwrap_or("exited with code 0"))
    }

    /// What `read` makes of a run, remembered under the tool, its conditions and the call.
    pub fn cached(
        &self,
        call: Invocation<'_>,
        keep: Keep,
        read: impl FnOnce(Run) -> Result<Vec<u8>, Fault>,
    ) -> Result<Vec<u8>, Fault> {
        let toolchain = self.runner.toolchain(&self.tool.source.language);
        let toolchain = toolchain.map_err(|fault| self.cannot_run(&fault))?;
        let key = Fingerprinter::new("tool").field(self.fingerprint).field(toolchain);
        let key = call.args.iter().fold(key.field(call.stdin), Fingerprinter::field).finish();
        if keep != Keep::Never
            && let Some(bytes) = self.runner.recall("tools", key)
        {
            return Ok(bytes);
        }
        let run = self.run(call)?;
        let worth_keeping = keep == Keep::Always || keep == Keep::IfSlow && run.cpu >= SLOW;
        let bytes = read(run)?;
        if worth_keeping {
            cache::put("tools", key, &bytes);
        }
        Ok(bytes)
    }

    /// The standard output of a run that must succeed.
    pub fn output(&self, call: Invocation<'_>, keep: Keep) -> Result<Vec<u8>, Fault> {
        self.cached(call, keep, |run| match run.ending {
            Ending::Exited(0) => Ok(run.stdout),
            _ => Err(self.failure(&run)),
        })
    }
}
