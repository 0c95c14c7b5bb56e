//! Go ships its standard library as source. It is compiled once, and linked into each build's cache.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::Runner;
use super::stock::Recipe;
use super::toolchain::Toolchain;
use crate::base::text::pattern;

/// Nearly all the time goes on the runtime, which every program needs.
const USUAL: &[&str] = &[
    "bufio",
    "bytes",
    "container/heap",
    "errors",
    "fmt",
    "io",
    "math",
    "os",
    "reflect",
    "sort",
    "strconv",
    "strings",
    "time",
    "unicode",
];
/// Takes folders to link into a new cache, `--`, and the build. Only a recipe's cache is kept.
const SEEDED: &str = r#"export GOCACHE="$HOME/$0"; mkdir -p "$GOCACHE"
while [ "$1" != -- ]; do cp -Rsf "$1"/cache/?? "$GOCACHE" 2>/dev/null; shift; done
shift; exec "$@""#;

/// The words to put before the command that builds `files`.
pub fn launcher(runner: &Runner, toolchain: &Toolchain, files: &[(&str, &[u8])]) -> Vec<String> {
    let stocked = |packages: &[&str], seeds: &[String]| {
        let imports: String =
            packages.iter().map(|name| format!("import _ \"{name}\"\n")).collect();
        let text = format!("package main\n{imports}func main() {{}}\n");
        let build = super::build::command(&toolchain.language, "stock.go");
        let words = [seeded("work/cache", seeds), build].concat();
        let files = [("stock.go", text.as_bytes())];
        runner.stocked(toolchain, &Recipe { words: &words, files: &files, after: 0 })
    };
    let usual = Vec::from_iter(stocked(USUAL, &[]));
    let root = toolchain.tool().and_then(|go| go.ancestors().nth(2)).unwrap_or(Path::new("/"));
    let texts: Vec<_> = files.iter().map(|(_, bytes)| String::from_utf8_lossy(bytes)).collect();
    let imported: BTreeSet<&str> = texts.iter().flat_map(|text| imports(text)).collect();
    let is_other = |name: &&str| !USUAL.contains(name) && root.join("src").join(name).is_dir();
    let others = imported.into_iter().filter(is_other).filter_map(|name| stocked(&[name], &usual));
    seeded(".cache/go-build", &usual.iter().cloned().chain(others).collect::<Vec<_>>())
}

fn seeded(cache: &str, seeds: &[String]) -> Vec<String> {
    let start = ["/bin/sh", "-c", SEEDED, cache].map(String::from);
    [&start, seeds, &["--".into()]].concat()
}

/// The imports that could be of the standard library. A miss only costs time.
fn imports(text: &str) -> impl Iterator<Item = &str> {
    static IMPORT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?-u:\b)import[ \t\r\n]*(?:\([^)]*|[^\n]*)"));
    static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r#""[a-z][a-z0-9/]*""#));
    let names = IMPORT.find_iter(text).flat_map(|clause| NAME.find_iter(clause.as_str()));
    names.map(|name| name.as_str().trim_matches('"'))
}

#[cfg(test)]
mod tests {
    #[test]
    fn imports_are_found_singly_and_in_groups() {
        let text = "package main\nimport m \"math/big\"\nimport (\n\t\"fmt\"; _ \"os\"\n\
                    \"../x\"\n)\nvar s = \"sort\"";
        assert_eq!(super::imports(text).collect::<Vec<_>>(), ["math/big", "fmt", "os"]);
    }
}
