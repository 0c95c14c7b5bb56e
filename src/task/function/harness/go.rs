//! Go refuses an import that is not used, so its imports are worked out from the whole program.

use std::collections::BTreeMap;

use crate::reply::code::braces::{Class, Syntax, tokens};

/// The name and the path of each package that `text` imports.
fn packages(text: &str) -> Vec<(&str, &str)> {
    let tokens = tokens(text, Syntax::Go);
    let paths = tokens.windows(2).filter(|pair| pair[1].class == Class::Quoted);
    let named = paths.map(|pair| {
        let (before, path) = (pair[0], pair[1].text);
        let is_alias = before.class == Class::Word && before.text != "import" || before.text == ".";
        let last = path.trim_matches(['"', '`']).trim_end_matches("/v2").rsplit('/').next();
        (if is_alias { before.text } else { last.unwrap_or(path) }, path)
    });
    named.collect()
}

fn uses(code: &str, name: &str) -> bool {
    let is_use = |[before, word, dot]: [&str; 3]| before != "." && word == name && dot == ".";
    tokens(code, Syntax::Go).windows(3).any(|three| is_use([0, 1, 2].map(|at| three[at].text)))
}

/// The paths that an answer imports and never uses, unless it was `given` them. They stay, since
/// the answer does not build as it was written.
pub fn spare(answer: &str, own_imports: &str, given: &str) -> Vec<String> {
    let is_spare = |(name, path): &(&str, &str)| !uses(answer, name) && !given.contains(path);
    packages(own_imports).into_iter().filter(is_spare).map(|(_, path)| path.into()).collect()
}

/// Those of `offered` that `program` uses, or that are `spare`. The last of a name counts.
pub fn imports(offered: &str, spare: &[String], program: &[&String]) -> String {
    let packages: BTreeMap<_, _> = packages(offered).into_iter().collect();
    let is_kept = |(name, path): &(&str, &str)| {
        let is_used = program.iter().any(|code| uses(code, name));
        // The driver stands in for it.
        !path.contains("/testify/") && (is_used || spare.iter().any(|spare| spare == path))
    };
    let kept = packages.into_iter().filter(is_kept);
    kept.map(|(name, path)| format!("import {name} {path}; ")).collect()
}
