//! Spares Java its start: a compiler that stays running, and an archive of the usual classes.

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use crate::run::program::Runner;
use crate::run::program::server::Server;
use crate::run::program::stock::Recipe;
use crate::run::program::toolchain::Toolchain;
use crate::run::sandbox::{Ending, Job, Limits, Run, Warm};

/// Starting the server costs more than one build, and the archive what it saves in forty runs.
const COLD_BUILDS: usize = 1;
const COLD_RUNS: usize = 40;

const SERVE: &str =
    r#"set -f; cat >"$HOME/Javac.java" && exec "$0" $1 "$HOME/Javac.java" "$2" <&3"#;
/// Only G1 archives objects too. Without its class files, no class of `Usual` itself is archived.
const ARCHIVE: &str = r#"set -e; "$0" Usual.java
"$1" -Xshare:off -XX:DumpLoadedClassList=list -cp . Usual; rm ./*.class
"$1" -Xshare:dump -XX:+UseG1GC -Xmx256m -XX:SharedClassListFile=list -XX:SharedArchiveFile=usual.jsa
"$1" -Xshare:on -XX:SharedArchiveFile=usual.jsa '-Xlog:cds*=off' -version"#;

#[derive(Default)]
pub struct Javac {
    builds: AtomicUsize,
    /// It cannot start here, as before Java 11.
    absent: AtomicBool,
}

impl Javac {
    /// What `job` would do, or `None` if a cold compiler has to do it.
    pub fn build(
        &self,
        runner: &Runner,
        toolchain: &Toolchain,
        job: Job<'_>,
        limits: Limits,
    ) -> Option<Run> {
        if !can_serve(toolchain)
            || self.builds.fetch_add(1, Ordering::Relaxed) < COLD_BUILDS
            || self.absent.load(Ordering::Relaxed)
        {
            return None;
        }
        let words = job.words.iter().skip(1).filter(|word| !word.starts_with("-J"));
        let words = words.map(String::as_str).collect::<Vec<_>>().join("\0");
        let files = [job.files, &[(".words", words.as_bytes())]].concat();
        let run = runner.submit(toolchain, Server::Javac, Job { files: &files, ..job }, limits);
        let mut run = run.inspect_err(|_| self.absent.store(true, Ordering::Relaxed)).ok()?;
        let at = run.collected.iter().position(|(name, _)| name == ".said")?;
        let said = run.collected.remove(at).1;
        // Any other status means that the compiler itself failed.
        let (status @ (b'0' | b'1'), messages) = said.split_first()? else { return None };
        Some(Run { ending: Ending::Exited((status - b'0').into()), stderr: messages.into(), ..run })
    }
}

/// The server must run no processor, and cannot follow paths from the working folder.
fn can_serve(toolchain: &Toolchain) -> bool {
    let Some((tool, words)) = toolchain.language.build.split_first() else { return false };
    let is_known = |word: &String| {
        ["-J", "-X", "-g", "-W", "--release", "--enable-preview"]
            .iter()
            .any(|it| word.starts_with(it))
            || "-encoding UTF-8 -nowarn -proc:none -source -target -d . {source} {sources}"
                .split(' ')
                .any(|known| known == word)
            || word.parse::<u8>().is_ok()
    };
    Path::new(tool).ends_with("javac")
        && words.iter().all(is_known)
        && words.iter().any(|word| word == "-proc:none")
        && !toolchain.env.iter().any(|(name, _)| name == "CLASSPATH" || name == "JDK_JAVAC_OPTIONS")
}

/// Its own file lies beside the working folder.
pub fn server(toolchain: &Toolchain) -> Warm {
    let javac = toolchain.tool().and_then(|tool| tool.canonicalize().ok()).unwrap_or_default();
    let java = javac.with_file_name("java").display().to_string();
    let options = toolchain.language.build.iter().filter_map(|word| word.strip_prefix("-J"));
    let options: Vec<&str> = ["-Xms64m", "-Xmn32m"].into_iter().chain(options).collect();
    let command = ["/bin/sh", "-c", SERVE, &java, &options.join(" ")].map(String::from).into();
    Warm { command, stdin: include_bytes!("Javac.java").into(), cache_key: None, resident: true }
}

/// Options for `java` to map the usual classes in one piece.
pub fn archive(runner: &Runner, toolchain: &Toolchain) -> Vec<String> {
    let stocked = || {
        let (javac, java) = (toolchain.language.build.first()?, toolchain.language.run.first()?);
        (javac.ends_with("/javac") && java.ends_with("/java")).then_some(())?;
        let words = ["/bin/sh", "-c", ARCHIVE, javac, java].map(String::from);
        let files = [("Usual.java", include_bytes!("Usual.java").as_slice())];
        runner.stocked(toolchain, &Recipe { words: &words, files: &files, after: COLD_RUNS })
    };
    // A colon would make it two paths. An archive that does not fit is passed over in silence.
    let folder = stocked().filter(|folder| !folder.contains(':'));
    let options = |at| [format!("-XX:SharedArchiveFile={at}/usual.jsa"), "-Xlog:cds*=off".into()];
    folder.into_iter().flat_map(options).collect()
}
