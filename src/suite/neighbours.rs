//! The files that a problem's program takes into the sandbox, which shows it no others of its folder.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use walkdir::WalkDir;

use crate::input;

/// What the source at `path` imports, includes or names, and so on for each of those. A suite's
/// fingerprint covers the result, so a program that needs no more must get no more, in this order.
pub fn of(path: &Path, text: &str) -> Vec<(String, Vec<u8>)> {
    let root = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = Folder { root: root.unwrap_or(Path::new(".")), main: input::extension(path) };
    let listed = folder.root.read_dir().into_iter().flatten().flatten();
    let files = listed.filter(|entry| entry.path().is_file());
    let beside: BTreeSet<PathBuf> = files.map(|entry| entry.file_name().into()).collect();
    let own = PathBuf::from(path.file_name().unwrap_or_default());
    let (mut taken, mut found) = (BTreeSet::from([own.clone()]), Vec::new());
    let mut unread = vec![(own, text.to_owned())];
    while let Some((file, text)) = unread.pop() {
        let named = beside.iter().filter(|other| mentions(&text, other)).cloned();
        for other in named.chain(folder.used_by(&file, &text)).collect::<Vec<_>>() {
            if taken.insert(other.clone())
                && let Ok(bytes) = std::fs::read(folder.root.join(&other))
            {
                unread.push((other.clone(), String::from_utf8_lossy(&bytes).into_owned()));
                found.push((other.to_string_lossy().into_owned(), bytes));
            }
        }
    }
    found
}

/// Whether source text has the file's name in quotes, or imports it as a module.
fn mentions(text: &str, file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let quoted = |name: &str| {
        text.match_indices(name).any(|(at, _)| {
            text[..at].ends_with(['"', '\'', '/'])
                && text[at + name.len()..].starts_with(['"', '\''])
        })
    };
    let declared = |keywords: &[&str]| {
        text.lines().any(|line| {
            let mut words = line.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty());
            words.next().is_some_and(|first| keywords.contains(&first)) && words.any(|w| w == stem)
        })
    };
    quoted(&name)
        || match input::extension(file).as_str() {
            "py" => declared(&["import", "from"]),
            "rs" => declared(&["mod"]),
            "js" => quoted(&format!("./{stem}")),
            _ => false,
        }
}

/// What the groups of a pattern capture in a text. Comments are matched by no group.
macro_rules! captured {
    ($pattern:expr, $text:expr) => {{
        static PATTERN: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new($pattern).ok());
        let found = PATTERN.iter().flat_map(|pattern| pattern.captures_iter($text));
        found.filter_map(|groups| groups.iter().skip(1).flatten().next()).map(|it| it.as_str())
    }};
}

/// The program's folder. All other paths are relative to it.
struct Folder<'a> {
    root: &'a Path,
    /// The extension of the program's own file.
    main: String,
}

impl Folder<'_> {
    /// The files that `file` reaches by its language's rules, in any subfolder.
    fn used_by(&self, file: &Path, text: &str) -> Vec<PathBuf> {
        let here = file.parent().unwrap_or(Path::new(""));
        let literals = captured!(r#""([^"\n]*)"|'([^'\n]*)'|include *<([^>\n]+)>"#, text);
        let literals: Vec<&str> = literals.filter(|literal| !literal.is_empty()).collect();
        let starts = [here.to_owned(), PathBuf::new()];
        let named = self.named(&starts, &literals);
        let reached = match input::extension(file).as_str() {
            "py" => self.python(text, &starts, &named),
            "java" => self.java(text, here),
            "rs" => rust(text, file),
            "js" | "mjs" | "cjs" => self.javascript(text, here),
            "h" | "hpp" | "hh" | "hxx" => self.implementation(file),
            _ if input::extension(file) == self.main => Vec::new(),
            "c" | "cpp" | "cc" | "cxx" => Vec::new(),
            _ => return Vec::new(),
        };
        let all = named.into_iter().chain(reached).filter_map(|path| within(&path));
        all.filter(|path| self.root.join(path).is_file()).collect()
    }

    fn is_dir(&self, path: &Path) -> bool {
        within(path).is_some_and(|path| self.root.join(path).is_dir())
    }

    /// Paths in quotes, whole or in pieces, as in `join("data", "table.txt")`.
    fn named(&self, starts: &[PathBuf], literals: &[&str]) -> Vec<PathBuf> {
        let (mut named, mut folders) = (Vec::new(), BTreeSet::<PathBuf>::new());
        for literal in literals {
            let paths = starts.iter().chain(&folders).filter_map(|at| within(&at.join(literal)));
            let paths: BTreeSet<_> = paths.filter(|path| self.root.join(path).exists()).collect();
            folders = paths.iter().filter(|path| self.is_dir(path)).cloned().collect();
            named.extend(paths);
        }
        named
    }

    fn all_in(&self, folder: &Path) -> Vec<PathBuf> {
        let walk = WalkDir::new(self.root.join(folder)).follow_links(true).sort_by_file_name();
        let entries = walk.into_iter().filter_entry(|entry| !input::is_stray(entry.path()));
        let relative = |path: &Path| Some(path.strip_prefix(self.root).ok()?.to_owned());
        entries.flatten().filter_map(|entry| relative(entry.path())).collect()
    }

    /// A package comes whole, with its data. A folder in quotes may have been put on `sys.path`.
    fn python(&self, text: &str, starts: &[PathBuf], named: &[PathBuf]) -> Vec<PathBuf> {
        let statements = captured!(
            r#"(?mx-u) \#(?u:.*)
            | (?:^|[;:]) [\ \t]* (?:from|import) [\ \t]+ ((?:[\w.,\ \t] | \\\r?\n | \([\w\s,]*)+)
            | (?:import_module|__import__) \( \s* ["'] ([\w.]+)"#,
            text
        );
        let folders = starts.iter().chain(named.iter().filter(|path| self.is_dir(path)));
        let folders: BTreeSet<&PathBuf> = folders.collect();
        let has = |path: PathBuf| self.root.join(path).is_file();
        let mut reached = Vec::new();
        for statement in statements {
            // After `from a import`, the names are a's, and only say whether `a` is a package.
            let modules = statement.split(" import").next().unwrap_or_default().split(',');
            let modules = modules.filter_map(|module| words(module).next());
            for place in modules.flat_map(|name| folders.iter().map(move |at| at.join(name))) {
                let holds = |name: &str| {
                    has(place.join(name).with_extension("py")) || self.is_dir(&place.join(name))
                };
                if words(statement).chain(["__init__"]).any(holds) {
                    reached.extend(self.all_in(&place));
                }
                reached.push(place.with_extension("py"));
            }
        }
        reached
    }

    /// As javac finds them: a class is in the file of its name, in the folder of its package.
    fn java(&self, text: &str, here: &Path) -> Vec<PathBuf> {
        let tokens: Vec<&str> = captured!(
            r#"(?x) //.* | /\*(?s:.*?)\*/ | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*'
            | ((?-u:[\w$]+ (?:\.[\w$]+)* (?:\.\*)?))"#,
            text
        )
        .collect();
        let declares = |pair: &&[&str]| ["class", "interface", "enum", "record"].contains(&pair[0]);
        let own: Vec<&str> = tokens.windows(2).filter(declares).map(|pair| pair[1]).collect();
        let imported = tokens.iter().filter_map(|token| token.strip_suffix(".*"));
        let packages = imported.map(|package| PathBuf::from(package.replace('.', "/")));
        let folders: BTreeSet<PathBuf> = packages.chain([here.into(), PathBuf::new()]).collect();
        let names: BTreeSet<&str> = tokens.iter().copied().collect();
        let mut reached = Vec::new();
        for name in
            names.iter().filter(|name| words(name).next().is_some_and(|w| !own.contains(&w)))
        {
            for mut path in folders.iter().cloned() {
                for part in name.split('.') {
                    path.push(part);
                    reached.push(path.with_extension("java"));
                }
            }
        }
        reached
    }

    /// A folder that is required comes whole, as does a package in `node_modules`.
    fn javascript(&self, text: &str, here: &Path) -> Vec<PathBuf> {
        let mut reached = Vec::new();
        for module in captured!(r#"(?:require|import|from)[ (]*["'`]([^"'`\n]+)["'`]"#, text) {
            let place = if module.starts_with('.') {
                here.join(module)
            } else {
                let parts = if module.starts_with('@') { 2 } else { 1 };
                ["node_modules"].into_iter().chain(module.split('/').take(parts)).collect()
            };
            let Some(place) = within(&place) else { continue };
            let name = place.to_string_lossy();
            reached.extend([".js", ".json"].map(|end| PathBuf::from(format!("{name}{end}"))));
            if !name.is_empty() && self.is_dir(&place) {
                reached.extend(self.all_in(&place));
            }
        }
        reached
    }

    /// The source file of a header's name, unless that is a program by itself.
    fn implementation(&self, header: &Path) -> Vec<PathBuf> {
        let extensions: &[&str] = if self.main == "c" { &["c"] } else { &["cpp", "cc", "cxx"] };
        let is_library = |path: &PathBuf| {
            std::fs::read(self.root.join(path)).is_ok_and(|bytes| {
                let text = String::from_utf8_lossy(&bytes);
                captured!(r"(?-u)\bint\s+(main)\s*\(", &text).next().is_none()
            })
        };
        extensions.iter().map(|end| header.with_extension(end)).filter(is_library).collect()
    }
}

/// `mod a;` is `a.rs` or `a/mod.rs`, beside `file` or in the folder of its name.
fn rust(text: &str, file: &Path) -> Vec<PathBuf> {
    let folders = [file.with_file_name(""), file.with_extension("")];
    let modules = captured!(r"//.*|(?-u:\bmod\s+(\w+)\s*;)", text);
    let files = modules.flat_map(|name| [format!("{name}.rs"), format!("{name}/mod.rs")]);
    files.flat_map(|name| folders.each_ref().map(|folder| folder.join(&name))).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// `path` without `.` and `..`, unless it leads out of the folder.
fn within(path: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => plain.push(name),
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            _ => return None,
        }
    }
    Some(plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first file is the program. Those marked `+` must come along, and no others.
    #[track_caller]
    fn takes(files: &[(&str, &str)]) {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name.trim_start_matches('+'));
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        let found = of(&folder.path().join(files[0].0), files[0].1);
        let found: BTreeSet<&str> = found.iter().map(|(name, _)| name.as_str()).collect();
        assert_eq!(found, files.iter().filter_map(|(name, _)| name.strip_prefix('+')).collect());
    }

    #[test]
    fn python_takes_modules_packages_and_data() {
        let text = "import sys, common, random # not brute.py\nfrom lib.h import K\n\
            from bare import (\n  part)\nif K: import late\nsys.path.append('vendor'); import far\n\
            open('table.txt'), open(join('data', 'a.txt')), open('data/b.txt'), open('../up')";
        takes(&[
            ("ref.py", text),
            ("+common.py", ""),
            ("+lib/__init__.py", ""),
            ("+lib/h.py", "import deep"),
            ("+lib/words.txt", ""),
            ("+deep.py", ""),
            ("+bare/part.py", ""),
            ("+late.py", ""),
            ("+vendor/far.py", ""),
            ("+table.txt", ""),
            ("+data/a.txt", ""),
            ("+data/b.txt", ""),
            ("data/c.txt", ""),
            ("lib/__pycache__/h.pyc", ""),
            ("random/1.in", ""),
            ("brute.py", ""),
            ("uncommon.py", ""),
        ]);
    }

    #[test]
    fn java_takes_the_classes_that_it_names() {
        let text =
            "import a.b.C; import d.*; // Brute\nclass Ref { class Own {} H h = new E(\"Gen\"); }";
        takes(&[
            ("Ref.java", text),
            ("+H.java", ""),
            ("+a/b/C.java", "class C extends Base {}"),
            ("+a/b/Base.java", ""),
            ("+d/E.java", ""),
            ("d/F.java", ""),
            ("Own.java", ""),
            ("Brute.java", ""),
            ("Gen.java", ""),
        ]);
    }

    #[test]
    fn c_takes_headers_and_what_implements_them() {
        takes(&[
            ("ref.c", "#include <lib/a.h>\n#include \"gen.h\"\n"),
            ("+lib/a.h", "#include \"b.h\"\n"),
            ("+lib/a.c", ""),
            ("+lib/b.h", ""),
            ("lib/b.cpp", ""),
            ("+gen.h", ""),
            ("gen.c", "int main(void) {}"),
        ]);
    }

    #[test]
    fn rust_and_javascript_take_their_modules() {
        takes(&[
            ("ref.rs", "pub mod a;\nmod b; // mod c;"),
            ("+a.rs", "pub(crate) mod inner;"),
            ("+a/inner.rs", ""),
            ("+b/mod.rs", "mod leaf;"),
            ("+b/leaf.rs", ""),
            ("c.rs", ""),
        ]);
        takes(&[
            ("ref.js", "require('./lib'); require('big/x'); require('./in/one'); require('fs')"),
            ("+lib/index.js", "require('../table')"),
            ("+table.json", ""),
            ("+node_modules/big/x.js", ""),
            ("+in/one.js", ""),
            ("in/two.js", ""),
            ("node_modules/other/index.js", ""),
        ]);
    }
}
