//! Runs programs and drivers in slots.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use super::java::warm;
use super::languages::Family;
use super::pool::Pool;
use super::python::{COMPILER, Imports};
use super::server::Server;
use super::stock::Stock;
use super::toolchain::{self, Toolchain};
use super::{BuildError, Driver, Invocation, Languages, Program, Source};
use crate::base::text::clip;
use crate::base::{Fault, cache, lock};
use crate::run::sandbox::{self, Ending, Isolation, Job, Limits, Profile, Run, Slot};

/// Builds and runs programs for all threads. It starts nothing until the first program needs it.
pub struct Runner {
    languages: Languages,
    isolation: OnceLock<Result<Isolation, Fault>>,
    toolchains: HashMap<String, OnceLock<Result<Arc<Toolchain>, Fault>>>,
    private: Mutex<Vec<PathBuf>>,
    pool: Pool,
    python_builds: AtomicUsize,
    pub(super) stock: Stock,
    pub(super) javac: warm::Javac,
    /// A problem's own programs are run again, whatever the cache holds of them.
    pub afresh: bool,
}

impl Runner {
    pub fn new(languages: Languages, sandboxed: bool) -> Self {
        sandbox::survive_oversized_writes();
        let private = [
            std::env::current_dir().ok(),
            std::env::home_dir(),
            cache::folder(),
            Some(std::env::temp_dir()),
        ];
        Self {
            toolchains: languages
                .names()
                .into_iter()
                .map(|name| (name.into(), OnceLock::new()))
                .collect(),
            languages,
            isolation: if sandboxed { OnceLock::new() } else { Ok(Isolation::None).into() },
            private: Mutex::new(private.into_iter().flatten().collect()),
            pool: Pool::default(),
            python_builds: AtomicUsize::new(0),
            stock: Stock::default(),
            javac: warm::Javac::default(),
            afresh: false,
        }
    }

    pub fn languages(&self) -> &Languages {
        &self.languages
    }

    /// Keeps a file or a folder from later runs, even if it lies among the system's software. The
    /// current folder, the home folder and the cache need no such call.
    pub fn hide(&self, path: &Path) {
        lock(&self.private).push(path.to_owned());
        self.pool.clear();
    }

    pub(crate) fn chosen_isolation(&self) -> Result<Isolation, Fault> {
        self.isolation.get_or_init(Isolation::choose).clone()
    }

    /// The isolation in force, as trials record it.
    pub fn isolation(&self) -> String {
        self.chosen_isolation().unwrap_or(Isolation::None).name().to_owned()
    }

    pub(super) fn find(&self, language: &str) -> Result<Arc<Toolchain>, Fault> {
        let language = self.languages.get(language)?;
        let find = || Toolchain::find(language).map(Arc::new);
        self.toolchains
            .get(&language.name)
            .map_or_else(find, |found| found.get_or_init(find).clone())
    }

    /// Builds and runs the language's sample. Returns its tool's path, and what that says it is.
    pub fn examine(&self, language: &str) -> Result<String, Fault> {
        let toolchain = self.find(language)?;
        self.vouch_for(&toolchain)?;
        let Some(tool) = toolchain.tool() else { return Ok("needs no tool".into()) };
        let question =
            if toolchain.language.family == Family::Go { "version" } else { "--version" };
        let version = toolchain::ask(tool, &[question]).unwrap_or_default();
        let version = version.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        Ok(format!("{}  {}", tool.display(), clip(version, 80)).trim_end().to_owned())
    }

    /// Before a program is blamed for failing, a program that cannot fail must succeed.
    pub(super) fn vouch_for(&self, toolchain: &Arc<Toolchain>) -> Result<(), Fault> {
        let language = &toolchain.language;
        let Some(sample) = &language.sample else { return Ok(()) };
        let examine = || {
            let said =
                match self.compile(toolchain, &Source::new(&language.name, sample), &[], false) {
                    Ok(program) => {
                        match self.start(&program, Invocation::default(), Limits::default())? {
                            Run { ending: Ending::Exited(0), .. } => return Ok(()),
                            run => {
                                format!("{:?} {}", run.ending, String::from_utf8_lossy(&run.stderr))
                            }
                        }
                    }
                    Err(BuildError::Rejected(message)) => message,
                    Err(BuildError::Fault(fault)) => return Err(fault),
                };
            let cause = format!(
                "even a trivial {} program fails here: {}",
                language.name,
                clip(said.trim(), 600)
            );
            Err(toolchain::install(language, Fault::new(cause)))
        };
        toolchain.health.get_or_init(examine).clone()
    }

    /// An `Err` is our fault, never the program's.
    pub fn run(
        &self,
        program: &Program,
        call: Invocation<'_>,
        limits: Limits,
    ) -> Result<Run, Fault> {
        let mut run = self.start(program, call, limits)?;
        if matches!(run.ending, Ending::Exited(1..) | Ending::Signalled(_)) {
            self.vouch_for(&program.toolchain)?;
        }
        recognise_memory(&program.toolchain, &mut run);
        Ok(run)
    }

    fn start(&self, program: &Program, call: Invocation<'_>, limits: Limits) -> Result<Run, Fault> {
        let mut words = program.command(limits);
        if program.toolchain.language.family == Family::Java {
            words.splice(1..1, warm::archive(self, &program.toolchain));
        }
        words.extend_from_slice(call.args);
        let files = [call.files, &super::lent(&program.files)].concat();
        let job = Job { payload: &program.code, files: &files, ..job(&words, call) };
        let runtime = u64::from(program.toolchain.language.runtime_memory) << 20;
        let limits = Limits { memory: limits.memory.saturating_add(runtime), ..limits };
        self.submit(&program.toolchain, program.server, job, limits)
    }

    /// As `run`, for a driver: a fresh process each time, isolated like any candidate. What the
    /// `texts` that it will run import may be made ready.
    pub fn run_driver(
        &self,
        driver: &'static Driver,
        texts: &[&str],
        call: Invocation<'_>,
        limits: Limits,
    ) -> Result<Run, Fault> {
        let python = self.python()?;
        let words = [&["drive".to_owned(), driver.name.to_owned()], call.args].concat();
        let imports = if texts.is_empty() { Imports::Site } else { Imports::of(texts) };
        let server = Server::Driver(driver, imports);
        let mut run = self.submit(&python, server, job(&words, call), limits)?;
        recognise_memory(&python, &mut run);
        Ok(run)
    }

    /// Calls a driver's `serve(request: bytes) -> bytes` in a sandboxed process that is kept
    /// between calls and replaced if it dies or runs out of time. Never for candidates' code.
    pub fn serve(
        &self,
        driver: &'static Driver,
        request: &[u8],
        limits: Limits,
    ) -> Result<Vec<u8>, Fault> {
        let job = job(&[], Invocation { stdin: request, ..Invocation::default() });
        let run = self.submit(&*self.python()?, Server::Resident(driver), job, limits)?;
        let trouble = match run.ending {
            Ending::Exited(0) => return Ok(run.stdout),
            Ending::CpuLimit | Ending::WallLimit => "ran out of time".into(),
            Ending::MemoryLimit => "ran out of memory".into(),
            Ending::OutputLimit => "wrote too much".into(),
            _ => format!("failed: {}", String::from_utf8_lossy(&run.stderr).trim_end()),
        };
        Err(fault!("the Python helper `{}` {trouble}", driver.name))
    }

    /// A Python program's code, unless it is unusual or too few are built to repay a process.
    pub(super) fn precompile(
        &self,
        python: &Toolchain,
        name: &str,
        source: &[u8],
    ) -> Option<Vec<u8>> {
        const COLD_BUILDS: usize = 8;
        if self.python_builds.fetch_add(1, Ordering::Relaxed) < COLD_BUILDS
            || source.len() > 64 << 10
        {
            return None;
        }
        let request = [name.as_bytes(), b"\0", source].concat();
        let job = job(&[], Invocation { stdin: &request, ..Invocation::default() });
        let run = self.submit(python, Server::Resident(&COMPILER), job, Limits::default()).ok()?;
        (run.ending == Ending::Exited(0) && !run.stdout.is_empty()).then_some(run.stdout)
    }

    fn python(&self) -> Result<Arc<Toolchain>, Fault> {
        Some(self.find("python")?)
            .filter(|found| found.language.family == Family::Python)
            .ok_or_else(|| {
                Fault::new("this problem needs the language `python` to be of the family `python`")
                    .remedy("give your entry in the language table another name")
            })
    }

    pub(super) fn submit(
        &self,
        toolchain: &Toolchain,
        server: Server,
        job: Job<'_>,
        limits: Limits,
    ) -> Result<Run, Fault> {
        let start = || {
            let private = lock(&self.private).clone();
            let mut view = toolchain.view(&private);
            if matches!(toolchain.language.family, Family::Cpp | Family::Go | Family::Java) {
                self.stock.root().inspect(|root| view.show(root));
            }
            let profile =
                Profile { view: &view, env: &toolchain.env, warm: server.warm(toolchain) };
            Slot::start(self.chosen_isolation()?, &profile)
                .map_err(|fault| fault.remedy("`refgrade doctor` shows what works here"))
        };
        let key = (toolchain.fingerprint, server.kind());
        self.pool.run(key, start, job, limits)
    }
}

fn job<'a>(words: &'a [String], call: Invocation<'a>) -> Job<'a> {
    Job {
        words,
        stdin: call.stdin,
        files: call.files,
        collect: Some(call.collect),
        ..Job::default()
    }
}

/// A runtime that manages its own heap says that it ran out, and then exits like any failure.
fn recognise_memory(toolchain: &Toolchain, run: &mut Run) {
    if !matches!(run.ending, Ending::Exited(1..) | Ending::Signalled(_)) {
        return;
    }
    let said = String::from_utf8_lossy(&run.stderr);
    let said = match toolchain.language.family {
        // The rest of a traceback quotes the program, and the message may quote anything.
        Family::Python => {
            said.lines().last().and_then(|line| line.split(':').next()).unwrap_or_default()
        }
        _ => &said,
    };
    if toolchain.language.out_of_memory.iter().any(|sign| said.contains(sign)) {
        run.ending = Ending::MemoryLimit;
    }
}
