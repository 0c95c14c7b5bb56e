//! Builds a source in the sandbox, or takes the result from the cache.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::cpp::Shortcuts;
use super::languages::{Family, Language};
use super::python::Imports;
use super::server::Server;
use super::toolchain::Toolchain;
use super::{BuildError, Runner, Source, go, java, typescript};
use crate::base::text::{clip, pattern};
use crate::base::{Fault, Fingerprinter, cache};
use crate::run::sandbox::{Ending, Job, Limits, NamedFile, Run};

const LIMITS: Limits = Limits { time: Duration::from_secs(60), memory: 2 << 30, output: 64 << 20 };
const CACHE_AREA: &str = "builds";
/// When the cached builds exceed this, the oldest go.
const CACHE_BYTES: u64 = 512 << 20;

/// A built program, ready to run any number of times from any thread.
pub struct Program {
    pub(super) toolchain: Arc<Toolchain>,
    pub(super) server: Server,
    names: Fillers,
    /// Laid out afresh for each run.
    pub(super) files: Vec<NamedFile>,
    /// Python's compiled code.
    pub(super) code: Vec<u8>,
}

impl Program {
    pub(super) fn command(&self, limits: Limits) -> Vec<String> {
        match self.server {
            Server::Spawner => self.names.fill(&self.toolchain.language.run, limits),
            _ => vec!["run".into(), self.names.source.clone()],
        }
    }
}

/// What the placeholders of a language's commands stand for.
#[derive(Default)]
struct Fillers {
    source: String,
    sources: Vec<String>,
    classes: java::Classes,
    module: &'static str,
}

impl Fillers {
    /// The ways to take `source`, the likeliest first.
    fn of(language: &Language, source: &Source) -> Vec<Self> {
        let is_module = |line: &str| {
            ["import ", "import{", "export "]
                .iter()
                .any(|start| line.trim_start().starts_with(start))
        };
        let modules: &[&str] = match language.family {
            Family::Javascript if source.text.lines().any(is_module) => &["mjs", "cjs"],
            Family::Javascript => &["cjs", "mjs"],
            _ => &[""],
        };
        let with = |module: &&'static str| {
            let mut names = Self { module, ..Self::default() };
            if language.family == Family::Java {
                names.classes = java::classes(source);
            }
            let mut name = names.fill_word(&language.source, LIMITS);
            while source.support.iter().any(|(other, _)| *other == name) {
                // Go passes over a file whose name starts with `_`.
                name.insert(0, if language.family == Family::Go { 'x' } else { '_' });
            }
            let is_source = |other: &&String| {
                other
                    .rsplit_once('.')
                    .is_some_and(|(_, end)| language.extensions.iter().any(|own| own == end))
            };
            let others = source.support.iter().map(|(other, _)| other).filter(is_source);
            // One that is included is compiled already.
            let others =
                others.filter(|other| !source.text.contains(&format!("include \"{other}\"")));
            // With `./`, no name can be taken for an option.
            names.sources = [name.clone()]
                .into_iter()
                .chain(others.map(|other| format!("./{other}")))
                .collect();
            Self { source: name, ..names }
        };
        modules.iter().map(with).collect()
    }

    fn fill(&self, template: &[String], limits: Limits) -> Vec<String> {
        let fill = |word: &String| match word.as_str() {
            "{sources}" => self.sources.clone(),
            _ => vec![self.fill_word(word, limits)],
        };
        template.iter().flat_map(fill).collect()
    }

    fn fill_word(&self, word: &str, limits: Limits) -> String {
        word.replace("{sources}", &self.sources.join(" "))
            .replace("{source}", &self.source)
            .replace("{stem}", self.source.rsplit_once('.').map_or(&self.source, |(stem, _)| stem))
            .replace("{class}", &self.classes.file)
            .replace("{main}", &self.classes.main)
            .replace("{module}", self.module)
            .replace("{memory}", &(limits.memory >> 20).max(16).to_string())
    }
}

/// The command that builds the file `name` alone.
pub(super) fn command(language: &Language, name: &str) -> Vec<String> {
    let names = Fillers { source: name.into(), sources: vec![name.into()], ..Fillers::default() };
    names.fill(&language.build, LIMITS)
}

impl Runner {
    pub fn build(&self, source: &Source) -> Result<Program, BuildError> {
        self.build_with(source, &[])
    }

    /// As benchmarks' own graders build: unoptimised, and in Rust with checks for overflow.
    pub fn build_for_tests(&self, source: &Source) -> Result<Program, BuildError> {
        self.build_with(source, &self.languages().get(&source.language)?.debug)
    }

    fn build_with(&self, source: &Source, options: &[String]) -> Result<Program, BuildError> {
        let toolchain = self.find(&source.language)?;
        let built = self.compile(&toolchain, source, options, true);
        if matches!(built, Err(BuildError::Rejected(_))) {
            self.vouch_for(&toolchain)?;
        }
        built
    }

    pub(super) fn compile(
        &self,
        toolchain: &Arc<Toolchain>,
        source: &Source,
        options: &[String],
        cached: bool,
    ) -> Result<Program, BuildError> {
        let mut first_complaint = None;
        for names in Fillers::of(&toolchain.language, source) {
            let mut files = source.support.clone();
            files.push((names.source.clone(), source.bytes(toolchain.language.family)));
            let toolchain = Arc::clone(toolchain);
            let mut program =
                Program { toolchain, server: Server::Spawner, names, files, code: Vec::new() };
            let built = match program.toolchain.language.family {
                Family::Python => self.compile_python(&mut program, source),
                _ => self.run_compiler(&mut program, source, options, cached),
            };
            match built {
                Err(BuildError::Rejected(message)) => first_complaint.get_or_insert(message),
                built => return built.map(|()| program),
            };
        }
        Err(BuildError::Rejected(first_complaint.unwrap_or_default()))
    }

    fn compile_python(&self, program: &mut Program, source: &Source) -> Result<(), BuildError> {
        program.server = Server::Programs(Imports::of_program(source));
        let text = source.bytes(Family::Python);
        if let Some(code) = self.precompile(&program.toolchain, &program.names.source, &text) {
            program.code = code;
            return Ok(());
        }
        let words = ["check".into(), program.names.source.clone()];
        let job = Job { words: &words, stdin: &text, collect: Some(&[]), ..Job::default() };
        let run = self.submit(&program.toolchain, program.server, job, LIMITS)?;
        program.code = accept(run, source)?.stdout;
        Ok(())
    }

    fn run_compiler(
        &self,
        program: &mut Program,
        source: &Source,
        options: &[String],
        cached: bool,
    ) -> Result<(), BuildError> {
        let words = program.names.fill(&program.toolchain.language.build, LIMITS);
        if words.is_empty() {
            return Ok(());
        }
        let key = Fingerprinter::new("build").field(self.toolchain(&source.language)?);
        let key =
            key.field(source.fingerprint()).field([&words, options].concat().join("\0")).finish();
        let made = match cached.then(|| unpack(&cache::get(CACHE_AREA, key)?)).flatten() {
            Some(made) => made,
            None => {
                let made =
                    accept(self.try_dialects(program, source, &words, options)?, source)?.collected;
                if cached {
                    let packed = pack(&made);
                    cache::put(CACHE_AREA, key, &packed);
                    trim_cache(packed.len() as u64);
                }
                made
            }
        };
        program.files.extend(made);
        Ok(())
    }

    /// The first build that succeeds, or else the one without a fallback's words.
    fn try_dialects(
        &self,
        program: &Program,
        source: &Source,
        words: &[String],
        options: &[String],
    ) -> Result<Run, Fault> {
        let prelude = prelude(program);
        let mut files = super::lent(&program.files);
        files.extend(prelude.iter().map(|text| (".prelude", text.as_bytes())));
        let family = program.toolchain.language.family;
        let node = (family == Family::Typescript).then(|| typescript::declarations(&files));
        files.extend(node.iter().map(|text| (typescript::DECLARATIONS, text.as_bytes())));
        let unit = (program.names.sources.len() == 1).then_some(source.text.as_str());
        let build = |fallback: &[String]| {
            self.attempt(&program.toolchain, unit, &files, words, &[options, fallback].concat())
        };
        let first = build(&[])?;
        if matches!(first.ending, Ending::Exited(1..)) {
            for more in &program.toolchain.language.fallbacks {
                let run = build(more)?;
                if !matches!(run.ending, Ending::Exited(1..)) {
                    return Ok(run);
                }
            }
        }
        Ok(first)
    }

    /// Runs `words` and `more` as one command, by the quickest way that gives the same result.
    fn attempt(
        &self,
        toolchain: &Toolchain,
        unit: Option<&str>,
        files: &[(&str, &[u8])],
        words: &[String],
        more: &[String],
    ) -> Result<Run, Fault> {
        let words = [words, more].concat();
        let job = Job { words: &words, files, ..Job::default() };
        let spawn = |words: &[String]| {
            self.submit(toolchain, Server::Spawner, Job { words, ..job }, LIMITS)
        };
        let quick = match toolchain.language.family {
            Family::Go => {
                return spawn(&[&go::launcher(self, toolchain, files), job.words].concat());
            }
            Family::Java => self.javac.build(self, toolchain, job, LIMITS),
            Family::Cpp => Shortcuts::new(self, toolchain, unit, files, more).and_then(|quick| {
                let run = spawn(&[&words[..1], &quick.options, &words[1..]].concat());
                run.ok().filter(|run| quick.stand_behind(run))
            }),
            _ => None,
        };
        quick.map_or_else(|| spawn(&words), Ok)
    }
}

/// The language's text for each function that the program calls; `None` if it has no such texts.
fn prelude(program: &Program) -> Option<String> {
    let is_called = |name: &str| {
        let call = pattern(&format!(r"(?-u:\b){}[ \t\r\n]*\(", regex::escape(name)));
        program.files.iter().any(|(_, bytes)| call.is_match(&String::from_utf8_lossy(bytes)))
    };
    let texts = &program.toolchain.language.prelude;
    let wanted = texts.iter().filter(|(name, _)| is_called(name));
    (!texts.is_empty()).then(|| wanted.map(|(_, text)| text.as_str()).collect())
}

/// Tells a source that does not build from a build that went wrong.
fn accept(run: Run, source: &Source) -> Result<Run, BuildError> {
    let said =
        || clip(String::from_utf8_lossy(&[&run.stderr[..], &run.stdout].concat()).trim_end(), 8000);
    let ours = |what: &str| {
        let fault = fault!("the {} compiler {what}", source.language);
        BuildError::Fault(fault.remedy("check the machine's free memory and disk, and grade again"))
    };
    Err(match run.ending {
        Ending::Exited(0) => return Ok(run),
        Ending::WallLimit => ours("stopped making progress"),
        Ending::Signalled(libc::SIGKILL | libc::SIGTERM) => ours("was killed"),
        Ending::CpuLimit => BuildError::Rejected(format!(
            "The compiler used more than {:?} of CPU time.",
            LIMITS.time
        )),
        Ending::MemoryLimit => BuildError::Rejected(format!(
            "The compiler needed more than {} MiB.",
            LIMITS.memory >> 20
        )),
        Ending::OutputLimit => BuildError::Rejected("The compiler wrote more than it may.".into()),
        Ending::TaskLimit => ours("started more processes than it may"),
        Ending::Exited(_) | Ending::Signalled(_) => BuildError::Rejected(said()),
    })
}

fn pack(files: &[NamedFile]) -> Vec<u8> {
    let mut packed = Vec::new();
    for field in files.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]) {
        packed.extend((field.len() as u64).to_le_bytes());
        packed.extend(field);
    }
    packed
}

fn unpack(mut packed: &[u8]) -> Option<Vec<NamedFile>> {
    fn field(packed: &mut &[u8]) -> Option<Vec<u8>> {
        let (length, rest) = packed.split_first_chunk()?;
        let (field, rest) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
        *packed = rest;
        Some(field.to_vec())
    }
    let mut files = Vec::new();
    while !packed.is_empty() {
        files.push((String::from_utf8(field(&mut packed)?).ok()?, field(&mut packed)?));
    }
    Some(files)
}

/// Trims after this process's first build, and again whenever it has added an eighth of the bound.
fn trim_cache(added: u64) {
    const STEP: u64 = CACHE_BYTES / 8;
    static WRITTEN: AtomicU64 = AtomicU64::new(STEP - 1);
    let added = added.max(cache::BLOCK);
    let before = WRITTEN.fetch_add(added, Ordering::Relaxed);
    if let Some(folder) = cache::folder().filter(|_| before / STEP != (before + added) / STEP) {
        cache::trim(&folder.join(CACHE_AREA), CACHE_BYTES);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn failed(ending: Ending, said: &str) -> BuildError {
        let (stdout, collected) = (Vec::new(), Vec::new());
        let run = Run { ending, stdout, stderr: said.into(), cpu: Duration::ZERO, collected };
        accept(run, &Source::new("c", "")).unwrap_err()
    }

    #[test]
    fn how_a_compiler_ends_decides_the_blame_and_not_what_it_says() {
        let full = "No space left on device";
        assert!(matches!(failed(Ending::Signalled(9), ""), BuildError::Fault(_)));
        assert!(matches!(failed(Ending::Exited(1), full), BuildError::Rejected(_)));
        assert!(matches!(failed(Ending::CpuLimit, ""), BuildError::Rejected(_)));
    }

    #[test]
    fn support_files_are_built_with_the_source_whatever_they_are_called() {
        let runner = Runner::new(crate::run::program::Languages::load(None).unwrap(), true);
        let mut source = Source::new("c", "#include \"lib/code.h\"\nint main() { return code(); }");
        source.support.push(("lib/code.h".into(), "int code(void);".into()));
        source.support.push(("main.c".into(), "int code(void) { return 42; }".into()));
        let program = runner.compile(&runner.find("c").unwrap(), &source, &[], false).unwrap();
        let run = runner.run(&program, Default::default(), Limits::default()).unwrap();
        assert_eq!(run.ending, Ending::Exited(42));
    }

    #[test]
    fn packed_files_come_back_whole_or_not_at_all() {
        let files = vec![("a/B.class".to_owned(), vec![0, 1]), ("empty".to_owned(), vec![])];
        let packed = pack(&files);
        assert_eq!(unpack(&packed), Some(files));
        assert_eq!(unpack(&packed[..packed.len() - 1]), None);
    }
}
