//! Quicker builds with GCC: precompiled headers, and a quicker linker.
//!
//! A source gets only headers that it opens by including, so one that forgets a header still fails.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::Runner;
use super::stock::Recipe;
use super::toolchain::Toolchain;
use crate::base::text::pattern;
use crate::run::sandbox::{Ending, Run};

/// The sets that are precompiled, the largest first. Most of the cost of the others is `iostream`.
const SETS: [&[&str]; 4] = [
    &["bits/stdc++.h"],
    &["algorithm", "iostream", "vector"],
    &["iostream", "vector"],
    &["iostream"],
];
/// Precompiling costs about what it saves in this many builds.
const COLD_BUILDS: usize = 3;
const PRECOMPILE: &str = r#""$@" -c && mv main usual.h.gch && cp stock.h usual.h"#;

/// Options that only make a build quicker.
pub struct Shortcuts {
    pub options: Vec<String>,
    headers: Option<String>,
}

impl Shortcuts {
    /// `unit` is the source if it is the only one, and `more` ends the language's command.
    pub fn new(
        runner: &Runner,
        toolchain: &Toolchain,
        unit: Option<&str>,
        files: &[(&str, &[u8])],
        more: &[String],
    ) -> Option<Self> {
        let real = toolchain.tool()?.canonicalize().ok()?;
        let name = real.file_name()?.to_str()?;
        if !cfg!(target_os = "linux") || !name.contains("++") || name.contains("clang") {
            return None;
        }
        let stocked = |set: &[&str]| {
            let text: String = set.iter().map(|name| format!("#include <{name}>\n")).collect();
            let start = ["/bin/sh", "-c", PRECOMPILE, "sh"].map(String::from);
            let words = [&start, &*super::build::command(&toolchain.language, "stock.h"), more];
            let files = [("stock.h", text.as_bytes()), (".prelude", b"")];
            let recipe = Recipe { words: &words.concat(), files: &files, after: COLD_BUILDS };
            runner.stocked(toolchain, &recipe)
        };
        let included = unit.filter(|_| !files.iter().any(alters_headers)).map(opening);
        let fits =
            |set: &&[&str]| set.iter().all(|name| included.iter().flatten().any(|it| it == name));
        let headers = SETS.into_iter().find(fits).and_then(stocked);
        let mut options = Vec::new();
        options.extend(headers.iter().flat_map(|at| ["-include".into(), format!("{at}/usual.h")]));
        options.extend(real.with_file_name("ld.gold").exists().then(|| "-fuse-ld=gold".into()));
        (!options.is_empty()).then_some(Self { options, headers })
    }

    /// Whether the plain command would have ended so too, and in the same words.
    pub fn stand_behind(&self, run: &Run) -> bool {
        static SOURCE_ERROR: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?m)^[^:\n]+:[0-9]+:[0-9]+: error: "));
        let said = String::from_utf8_lossy(&run.stderr);
        match run.ending {
            Ending::Exited(0) | Ending::CpuLimit => true,
            Ending::Exited(1) => {
                SOURCE_ERROR.is_match(&said)
                    && !said.contains("In file included from")
                    && !self.headers.as_ref().is_some_and(|folder| said.contains(folder))
            }
            _ => false,
        }
    }
}

/// Whether a file comes before the system's headers, or could be taken for one of them.
fn alters_headers(&(name, text): &(&str, &[u8])) -> bool {
    match name {
        ".prelude" => !text.is_empty(),
        _ if !name.contains('.') || name.starts_with("bits/") => true,
        _ => !name.contains('/') && Path::new("/usr/include").join(name).exists(),
    }
}

/// The system headers that are included before anything that could change their meaning.
fn opening(source: &str) -> Vec<&str> {
    static PIECE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r"\A(?:[ \t\r\n]+|//(?:[^\n\\]|\\[^\n]*[^\n\r \t\\])*\n|/\*(?s:.)*?\*/|",
            r"#[ \t]*include[ \t]*<([a-z_0-9]+(?:\.h)?|bits/stdc\+\+\.h)>)"
        ))
    });
    let (mut rest, mut names) = (source, Vec::new());
    while let Some(piece) = PIECE.captures(rest) {
        names.extend(piece.get(1).map(|name| name.as_str()));
        rest = &rest[piece[0].len()..];
    }
    names
}

#[cfg(test)]
mod tests {
    use super::opening;

    #[test]
    fn only_what_is_included_before_all_else_counts() {
        let text =
            "// a\r\n/* #include <map> */\n#include<assert.h>\n# include <bits/stdc++.h> // b\n";
        assert_eq!(opening(text), ["assert.h", "bits/stdc++.h"]);
        for before in ["#define _GLIBCXX_DEBUG", "#pragma GCC optimize(3)", "#if 0", "// c \\"] {
            let text = format!("#include <set>\n{before}\n#include <iostream>\n");
            assert_eq!(opening(&text), ["set"], "{before}");
        }
    }
}
