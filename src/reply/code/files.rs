//! Programs that a reply gives as several named files.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::choose::{Contender, Extent, flush_left};
use super::fence::Block;
use super::python::{self, PythonStatement};
use super::stance::{self, Regard};
use super::{language, program, unfenced};
use crate::base::text::pattern;
use crate::reply::keep;

/// It cannot hold `..` or start at the root, so the file stays in the program's folder.
const PATH: &str = r"(?:[\w-]{1,60}/){0,6}[\w-]{1,60}\.(?:py|[ch](?:pp|xx)?|cc|hh|java|rs|[cm]?js)";

static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"(?-u){PATH}\b")));
/// A comment that holds nothing but a file's name.
static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"(?mi-u)^(?:#|//|/\*)[ =*-]*(?:file(?: ?name)?:? *)?(?:\./)?{PATH}[ =*/:-]*$"
    ))
});
static PUBLIC_CLASS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?m-u)^public (?:final |abstract )?(?:class|interface|enum|record) (\w{1,60})")
});

/// The last sound version of each file that a reply names.
pub struct Files {
    files: Vec<(String, Contender)>,
    /// Those that only serve another file.
    modules: HashSet<String>,
}

impl Files {
    pub fn new(blocks: &[Block]) -> Self {
        let mut files: Vec<(String, Contender)> = Vec::new();
        // What any block imports, and what one imports that is a program and no test or example.
        let (mut wanted, mut serving) = (HashSet::new(), HashSet::new());
        for block in blocks.iter().filter(|block| is_code(block)) {
            let (name, mut imported) = (name(block), imports(&block.text));
            imported.remove(name.as_deref().map_or("", key));
            let is_program = name.is_some() || program::shows_any(&block.text, program::READS);
            if is_program && !is_test(block) && stance::of(block) >= Regard::Neutral {
                serving.extend(imported.iter().copied());
            }
            wanted.extend(imported);
            let Some(name) = name else { continue };
            let block = Block { text: flush_left(&block.text), ..block.clone() };
            let offer = Contender::new(block, "", Extent::Whole);
            match files.iter_mut().find(|(known, _)| *known == name) {
                Some((_, earlier)) if offer.supersedes(earlier) => *earlier = offer,
                Some(_) => {}
                None => files.push((name, offer)),
            }
        }
        let is_module = |(name, offer): &&(String, Contender)| {
            serving.contains(key(name)) && stem(name) != "main"
                || (wanted.contains(key(name)) || is_linked(name) && files.len() > 1)
                    && !starts(name, &offer.block.text)
        };
        let modules = files.iter().filter(is_module).map(|(name, _)| name.clone()).collect();
        Self { files, modules }
    }

    /// Whether a block is a part of some other block's program, and so no rival to it.
    pub fn is_module(&self, block: &Block) -> bool {
        !self.modules.is_empty() && name(block).is_some_and(|name| self.modules.contains(&name))
    }

    /// The files that `program` needs, named from its folder, each after the one that needs it.
    pub fn beside(&self, program: &Block) -> Vec<(String, &str)> {
        let own = name(program);
        let folder = own.as_ref().and_then(|own| own.rfind('/').map(|end| &own[..=end]));
        let mut others: Vec<_> =
            self.files.iter().filter(|(name, _)| Some(name) != own.as_ref()).collect();
        let (mut wanted, mut needed) = (imports(&program.text), Vec::new());
        loop {
            let is_needed = |(name, offer): &&(String, Contender)| {
                let has_header =
                    wanted.iter().any(|header| is_header(header) && stem(header) == stem(name));
                match is_linked(name) {
                    true => (own.is_some() || has_header) && !starts(name, &offer.block.text),
                    false => wanted.contains(key(name)),
                }
            };
            let Some(at) = others.iter().position(is_needed) else { return needed };
            let (name, Contender { block: Block { text, .. }, .. }) = others.remove(at);
            wanted.extend(imports(text));
            let name = name.strip_prefix(folder.unwrap_or_default()).unwrap_or(name);
            needed.push((name.to_owned(), text.as_str()));
            // A header in `include/` is included by its last name alone.
            if is_header(name) && name != key(name) {
                needed.push((key(name).to_owned(), text));
            }
        }
    }
}

/// A block that holds several files, each under a comment that names it, as one block for each.
pub fn split(block: Block) -> Vec<Block> {
    let mut cuts = vec![0];
    let mut names = HashSet::new();
    for label in LABEL.find_iter(&block.text).filter(|label| names.insert(label.as_str())).skip(1) {
        keep(&mut cuts, label.start());
    }
    cuts.push(block.text.len());
    let part = |cut: &[usize]| Block {
        tag: block.tag.clone(),
        text: block.text[cut[0]..cut[1]].to_owned(),
        ..Block::default()
    };
    let mut parts: Vec<Block> = cuts.windows(2).map(part).collect();
    // Files that do not import one another are one program with headings.
    let wanted = if parts.len() > 1 { imports(&block.text) } else { HashSet::new() };
    if !parts.iter().filter_map(name).any(|name| wanted.contains(key(&name))) {
        return vec![block];
    }
    if let [first, .., last] = &mut parts[..] {
        (first.before, last.after, last.cut_off) = (block.before, block.after, block.cut_off);
    }
    parts
}

/// By its name, or by what it uses.
pub fn is_test(block: &Block) -> bool {
    const SIGNS: &str =
        "os.popen( unittest pytest subprocess child_process StringIO( #[test] @Test";
    SIGNS.split(' ').any(|sign| block.text.contains(sign))
        || name(block).is_some_and(|name| {
            stem(&name).to_lowercase().split('_').any(|part| part == "test")
                || name.ends_with("Test.java")
        })
}

fn is_code(block: &Block) -> bool {
    !language::is_data(&block.tag)
        && !language::is_shell(&block.tag)
        && !language::is_transcript(&block.text)
        && block.text.lines().any(unfenced::is_statement)
}

/// From the fence, a first comment, the line or heading before the block, or a public class.
fn name(block: &Block) -> Option<String> {
    let first = block.text.trim_start().lines().next().filter(|line| unfenced::is_comment(line));
    let mut before = block.before.trim_end().lines().rev();
    let is_heading = |line: &&str| line.starts_with('#') || line.starts_with("**");
    let places = [Some(block.info.as_str()), first, before.next(), before.find(is_heading)];
    let mut named = places.into_iter().flatten().flat_map(|place| NAME.find_iter(place));
    if let Some(class) = PUBLIC_CLASS.captures(&block.text) {
        return Some(format!("{}.java", &class[1]));
    }
    // In "main.py, which uses helper.py", the block is not the file that it imports.
    let wanted = imports(&block.text);
    let is_own = |name: &str| name.ends_with(".java") || !wanted.contains(key(name));
    named.find(|name| is_own(name.as_str())).map(|name| name.as_str().to_owned())
}

/// The words by which code may refer to other files.
fn imports(code: &str) -> HashSet<&str> {
    let is_java = language::evidence(code, "java") > 0 || PUBLIC_CLASS.is_match(code);
    let mut words = HashSet::new();
    for line in code.lines().map(str::trim_start) {
        let opens = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
        if line.starts_with("#include") {
            words.extend(line.trim_end().split(['"', '<', '>', '/']));
        } else if opens(&["import ", "from ", "} from ", "mod ", "pub mod "])
            || line.contains("require(")
            || is_java && !unfenced::is_comment(line)
        {
            let mut previous = "";
            let all = line.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c));
            words.extend(all.filter(|word| std::mem::replace(&mut previous, word) != "class"));
        }
    }
    words
}

/// The word among [`imports`] that stands for a file.
fn key(name: &str) -> &str {
    let mut path = name.rsplit('/');
    let last = path.next().unwrap_or(name);
    match stem(name) {
        _ if is_header(name) || is_linked(name) => last,
        "__init__" | "mod" | "index" => path.next().unwrap_or(stem(name)),
        stem => stem,
    }
}

fn stem(name: &str) -> &str {
    name.rsplit(['.', '/']).nth(1).unwrap_or(name)
}

fn is_header(name: &str) -> bool {
    [".h", ".hh", ".hpp", ".hxx"].iter().any(|end| name.ends_with(end))
}

/// Whether it is compiled with the program although nothing names it.
fn is_linked(name: &str) -> bool {
    [".c", ".cc", ".cpp", ".cxx"].iter().any(|end| name.ends_with(end))
}

/// Whether a file does anything when it is run by itself.
fn starts(name: &str, code: &str) -> bool {
    let is_inert = |s: &PythonStatement| {
        s.is_definition()
            || s.is_import()
            || s.keyword().is_empty()
            || s.binds().contains(s.keyword())
    };
    if name.ends_with(".py") {
        !python::statements(code).iter().all(is_inert)
    } else if name.ends_with("js") {
        !code.contains("export") || code.contains("require.main")
    } else {
        code.contains("main(") || code.contains("main (")
    }
}
