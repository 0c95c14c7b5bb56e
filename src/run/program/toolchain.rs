//! Finds a language's tools behind shims and version managers, and what a sandbox needs of them.

use std::ffi::OsString;
use std::io::Read;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::{env, fs};

use super::conditions::{SYSTEM_PACKAGES, contents, survey};
use super::languages::{Family, Language};
use super::python::Interpreter;
use super::typescript;
use crate::base::text::clip;
use crate::base::{Fault, Fingerprint, Fingerprinter};
use crate::run::sandbox::View;

pub struct Toolchain {
    /// Its commands start with the real tools' paths.
    pub language: Language,
    /// Tells it from the other toolchains of this run.
    pub fingerprint: Fingerprint,
    state: OnceLock<Fingerprint>,
    pub env: Vec<(String, OsString)>,
    /// Whether the language's sample builds and runs, once there has been reason to ask.
    pub health: OnceLock<Result<(), Fault>>,
    needs: Needs,
}

#[derive(Default)]
struct Needs {
    tools: Vec<PathBuf>,
    prefixes: Vec<PathBuf>,
    libraries: Vec<PathBuf>,
    /// Source trees that `.pth` files put on Python's path.
    editable: Vec<PathBuf>,
    /// Packages and modules that an editable install names one by one.
    modules: Vec<PathBuf>,
    /// The files and folders that stand for Python's installed packages.
    packages: Vec<PathBuf>,
    /// The top level of what installers' records stand for.
    recorded: Vec<PathBuf>,
}

impl Toolchain {
    pub fn find(language: &Language) -> Result<Self, Fault> {
        Self::locate(language.clone()).map_err(|fault| install(language, fault))
    }

    fn locate(mut language: Language) -> Result<Self, Fault> {
        let mut needs = Needs::default();
        let mut env = Vec::new();
        for command in [&mut language.build, &mut language.run] {
            let is_tool = |word: &&mut String| !word.starts_with("./") && !word.contains('{');
            let Some(word) = command.first_mut().filter(is_tool) else { continue };
            let found = which(word).ok_or_else(|| {
                fault!("`{word}`, which {} programs need, was not found", language.name)
            })?;
            let tool = if language.family == Family::Python {
                let interpreter = Interpreter::locate(&found)?;
                needs.packages.extend(interpreter.paths("package"));
                needs.recorded.extend(interpreter.paths("recorded"));
                needs.modules.extend(interpreter.paths("module"));
                needs.prefixes.extend(interpreter.paths("prefix"));
                needs.libraries.extend(interpreter.paths("library"));
                needs.editable.extend(interpreter.paths("editable"));
                env.extend(
                    interpreter.paths("user").map(|base| ("PYTHONUSERBASE".into(), base.into())),
                );
                interpreter.paths("executable").next().unwrap_or(found)
            } else {
                behind_shim(language.family, found, &mut needs.libraries)?
            };
            *word = tool.display().to_string();
            needs.tools.push(tool);
        }
        if language.family == Family::Rust {
            needs.tools.extend(which("cc"));
        }
        for tool in &needs.tools {
            let real = tool.canonicalize().unwrap_or_default();
            let folder = real.parent().filter(|folder| folder.ends_with("bin"));
            needs.prefixes.extend(folder.and_then(Path::parent).map(Path::to_owned));
        }
        env.extend(needs.search_paths());
        env.extend(language.env.iter().map(|(name, value)| (name.clone(), value.into())));
        let fingerprint = language.fingerprint();
        let (state, health) = (OnceLock::new(), OnceLock::new());
        Ok(Self { language, fingerprint, state, env, health, needs })
    }

    /// Of all here that can change what a program does: the table's entry, the tools, what is
    /// installed for them, and the files that the entry names.
    pub fn state(&self) -> Fingerprint {
        *self.state.get_or_init(|| {
            let start = Fingerprinter::new("toolchain").field(self.placeless().fingerprint());
            let installed = self.installed().into_iter();
            let all = installed.fold(start, |all, (path, depth)| survey(all, &path, depth));
            self.own_files().fold(all, |all, path| all.field(contents(&path))).finish()
        })
    }

    /// The entry without the accident of where its tools and the workspace lie.
    fn placeless(&self) -> Language {
        let mut language = self.language.clone();
        for word in [&mut language.build, &mut language.run].into_iter().flat_map(|c| c.first_mut())
        {
            if let Some((_, name)) = word.rsplit_once('/').filter(|_| word.starts_with('/')) {
                *word = name.to_owned();
            }
        }
        let workspace = env::current_dir().unwrap_or_default();
        for path in &mut language.expose {
            *path = path.strip_prefix(&workspace).unwrap_or(path).to_owned();
        }
        language
    }

    /// The software's files and folders, each with how deep a change is looked for.
    fn installed(&self) -> Vec<(PathBuf, usize)> {
        let Needs { tools, prefixes, libraries, packages, recorded, .. } = &self.needs;
        let Language { build, run, family, .. } = &self.language;
        let words = build.iter().chain(run).map(PathBuf::from).filter(|word| word.is_absolute());
        let mut programs = Vec::new();
        tools.iter().for_each(|tool| follow_wrapper(tool.clone(), &mut programs));
        let files = programs.iter().chain(libraries).chain(recorded).cloned().chain(words);

        // Without a record of what `make install` put there, the names are all that is quick.
        let shelves = prefixes.iter().map(|prefix| prefix.join("conda-meta"));
        let shelves = shelves.chain(["/usr/local/include", "/usr/local/lib"].map(PathBuf::from));
        let shelves = shelves.chain(SYSTEM_PACKAGES.map(PathBuf::from)).map(|path| (path, 1));

        // A compiler's own headers and passes. Those in /usr are in the system's record.
        let own = prefixes.iter().filter(|prefix| {
            matches!(family, Family::Plain | Family::Cpp) && *prefix != Path::new("/usr")
        });
        let parts =
            own.flat_map(|prefix| ["include", "libexec", "lib/gcc"].map(|it| prefix.join(it)));
        let trees = packages.iter().cloned().chain(parts).map(|path| (path, usize::MAX));
        files.map(|path| (path, 0)).chain(shelves).chain(trees).collect()
    }

    /// The user's own files and folders that programs may read.
    fn own_files(&self) -> impl Iterator<Item = PathBuf> {
        let Language { env: variables, expose, .. } = &self.language;
        let is_module =
            |path: &Path| is_package(path) || path.extension().is_some_and(|end| end == "py");
        // Such as PYTHONPATH, NODE_PATH and CLASSPATH.
        let lists = variables.iter().filter(|(name, _)| name.ends_with("PATH") && *name != "PATH");
        let searched = lists.flat_map(|(_, list)| env::split_paths(list));
        let searched = searched.filter(|path| path.is_absolute() && !expose.contains(path));
        expose.iter().cloned().chain(self.needs.editable(is_module)).chain(searched)
    }

    /// The compiler, or else the interpreter.
    pub fn tool(&self) -> Option<&Path> {
        self.needs.tools.first().map(PathBuf::as_path)
    }

    pub fn view(&self, private: &[PathBuf]) -> View {
        let mut view = View::new(private);
        let Needs { tools, prefixes, libraries, .. } = &self.needs;
        // The system's own prefixes are shown already.
        for prefix in prefixes.iter().filter(|prefix| prefix.parent().is_some()) {
            view.show_prefix(prefix);
        }
        for path in tools.iter().chain(libraries).chain(&self.language.expose) {
            view.show(path);
        }
        // An editable project is the user's own work. Its packages are installed software only if they
        // lie outside the workspace, where the oracles are.
        let workspace = env::current_dir().unwrap_or_default();
        for path in self.needs.editable(is_package) {
            let Ok(package) = path.canonicalize() else { continue };
            let apart = !package.starts_with(&workspace) && !workspace.starts_with(&package);
            if apart && !view.is_private(&package) {
                view.show(&path);
            }
        }
        view
    }
}

fn is_package(path: &Path) -> bool {
    path.join("__init__.py").exists()
}

impl Needs {
    /// What editable installs name, and what is `wanted` of the trees that they put on the path.
    fn editable(&self, wanted: fn(&Path) -> bool) -> Vec<PathBuf> {
        let in_trees = self.editable.iter().filter_map(|tree| fs::read_dir(tree).ok()).flatten();
        let in_trees = in_trees.flatten().map(|entry| entry.path()).filter(|path| wanted(path));
        let mut all: Vec<PathBuf> = in_trees.chain(self.modules.clone()).collect();
        all.sort();
        all
    }

    /// `PATH`, and as much of the user's `LD_LIBRARY_PATH` as belongs to the toolchain.
    fn search_paths(&self) -> impl Iterator<Item = (String, OsString)> {
        let own = self.tools.iter().filter_map(|tool| tool.parent());
        let programs =
            env::join_paths(own.chain(["/usr/local/bin", "/usr/bin", "/bin"].map(Path::new)));
        let listed = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        let is_own =
            |folder: &PathBuf| self.prefixes.iter().any(|prefix| folder.parent() == Some(prefix));
        let libraries = env::join_paths(env::split_paths(&listed).filter(is_own));
        [("PATH", programs), ("LD_LIBRARY_PATH", libraries)].into_iter().filter_map(
            |(name, value)| Some((name.into(), value.ok().filter(|value| !value.is_empty())?)),
        )
    }
}

/// Adds what to install to a fault of `language`'s toolchain.
pub fn install(language: &Language, fault: Fault) -> Fault {
    match &language.install {
        Some(what) => fault.remedy(format!("install {what}, or name another in languages.yaml")),
        None => {
            fault.remedy(format!("install it, or change `{}` in the language table", language.name))
        }
    }
}

/// Adds a file's path, size and time of change, following links.
pub fn stamp(print: Fingerprinter, path: &Path) -> Fingerprinter {
    let facts = fs::metadata(path).ok().map(|file| {
        format!(
            "{} {} {} {:?}",
            file.len(),
            file.mtime(),
            file.mtime_nsec(),
            path.canonicalize().ok()
        )
    });
    print.field(path.as_os_str().as_encoded_bytes()).optional(facts)
}

fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

fn which(name: &str) -> Option<PathBuf> {
    // A compiler cache needs a home, and would only hand over to the next compiler on the path.
    let is_usable = |path: &PathBuf| {
        is_executable(path)
            && !path.canonicalize().is_ok_and(|real| real.ends_with("ccache") && name != "ccache")
    };
    let folders = if name.contains('/') { OsString::new() } else { env::var_os("PATH")? };
    let found = env::split_paths(&folders).map(|folder| folder.join(name)).find(is_usable)?;
    std::path::absolute(found).ok()
}

/// Whether `tool` is a script or a version manager, which hands over to some other program.
pub fn is_shim(tool: &Path) -> bool {
    const MANAGERS: [&str; 4] = ["mise", "volta-shim", "snap", "proto-shim"];
    let mut start = [0; 2];
    fs::File::open(tool).and_then(|mut file| file.read_exact(&mut start)).ok();
    let real = tool.canonicalize().unwrap_or_default();
    start == *b"#!" || MANAGERS.iter().any(|manager| real.ends_with(manager))
}

/// Adds `program` and, if it is a script of the user's, the programs that it names: by their path,
/// or by a name in its own folder.
fn follow_wrapper(program: PathBuf, found: &mut Vec<PathBuf>) {
    let Ok(real) = program.canonicalize() else { return };
    if found.contains(&real) {
        return;
    }
    found.push(real.clone());
    let is_wrapper = !real.starts_with("/usr/bin") && is_shim(&real);
    let script = is_wrapper.then(|| fs::read_to_string(&real).ok()).flatten().unwrap_or_default();
    for word in script.split(|c: char| !c.is_alphanumeric() && !"/._+-".contains(c)) {
        let beside = [&program, &real].map(|it| it.with_file_name(word.trim_start_matches('/')));
        for path in beside.into_iter().chain(word.starts_with('/').then(|| word.into())) {
            if is_executable(&path) {
                follow_wrapper(path, found);
            }
        }
    }
}

/// Adds to `homes` the folder of a tool that needs all of its own.
fn behind_shim(family: Family, tool: PathBuf, homes: &mut Vec<PathBuf>) -> Result<PathBuf, Fault> {
    let name = tool.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let real = match (family, name) {
        (Family::Rust, "rustc") => ask(&tool, &["--print", "sysroot"])?
            .lines()
            .next()
            .map(|root| format!("{root}/bin/rustc")),
        (Family::Go, "go") => ask(&tool, &["env", "GOROOT"])?.lines().next().map(|root| {
            // Debian keeps the last two elsewhere, behind links.
            homes.push(root.into());
            homes.extend(["src", "pkg/include"].map(|part| Path::new(root).join(part)));
            format!("{root}/bin/go")
        }),
        (Family::Typescript, "tsc") => {
            let node = which("node").map(|node| behind_shim(family, node, homes)).transpose()?;
            typescript::compiler(&tool, node.as_deref()).map(|(compiler, package)| {
                homes.push(package);
                compiler.display().to_string()
            })
        }
        (Family::Javascript | Family::Typescript, "node") if is_shim(&tool) => {
            ask(&tool, &["-p", "process.execPath"])?.lines().next().map(String::from)
        }
        (Family::Java, "java" | "javac") if is_shim(&tool) => {
            let said =
                ask(&tool.with_file_name("java"), &["-XshowSettings:properties", "-version"])?;
            let home = said.lines().find_map(|line| line.trim().strip_prefix("java.home = "));
            home.map(|home| format!("{}/bin/{name}", home.trim_end_matches("/jre")))
        }
        _ => None,
    };
    Ok(real.map(PathBuf::from).filter(|real| real.exists()).unwrap_or(tool))
}

/// What one of the user's tools prints, on both streams, in the user's own environment.
pub fn ask(tool: &Path, args: &[&str]) -> Result<String, Fault> {
    let failed = |why: &str| fault!("{} does not run: {}", tool.display(), clip(why.trim(), 400));
    let ran = Command::new(tool).args(args).stdin(Stdio::null()).output();
    let ran = ran.map_err(|error| failed(&error.to_string()))?;
    let said = String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned();
    if ran.status.success() { Ok(said) } else { Err(failed(&said)) }
}
