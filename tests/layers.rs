//! The source against the layers of docs/architecture.md.
#![allow(clippy::unwrap_used)]

use std::path::Path;

use regex::Regex;
use walkdir::WalkDir;

/// Each may use only those before it.
const LAYERS: [&str; 22] = [
    "base",
    "input",
    "run::sandbox",
    "run::workers",
    "run::program",
    "run",
    "reply",
    "suite",
    "candidate",
    "oracle",
    "search",
    "task",
    "grade",
    "results::stats",
    "results::report",
    "results::gate",
    "results::ledger",
    "results::history",
    "results::page",
    "ask",
    "cli",
    "grader",
];

/// The kinds of task, of which none may use another.
const KINDS: [&str; 6] = ["program", "function", "claim", "structure", "witness", "model"];

fn is_within(path: &str, module: &str) -> bool {
    path.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

fn layer(path: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| is_within(path, layer))
}

/// The paths that start at `text` and end with its first balanced group: `a::{b, c::{d}}`.
fn paths(text: &str) -> (Vec<String>, &str) {
    let text = text.trim_start();
    let end = text.find(|c: char| !c.is_alphanumeric() && !"_:*".contains(c)).unwrap_or(text.len());
    let (start, mut rest) = text.split_at(end);
    if !start.ends_with("::") && !start.is_empty() || !rest.starts_with('{') {
        return (vec![start.to_owned()], rest);
    }
    let mut all = Vec::new();
    while !rest.starts_with('}') {
        let (inner, after) = paths(&rest[1..]);
        all.extend(inner.iter().filter(|it| !it.is_empty()).map(|it| format!("{start}{it}")));
        rest = &after[after.find([',', '}']).unwrap()..];
    }
    (all, &rest[1..])
}

/// What the source of `module` does against the layers.
fn breaches(module: &str, source: &str) -> Vec<String> {
    let Some(own) = layer(module) else { return vec![format!("{module} is in no layer")] };
    let (code, tests) = source.split_once("#[cfg(test)]\nmod tests {").unwrap_or((source, ""));
    let start = Regex::new(r"\b(crate|super)::").unwrap();
    let mut found = Vec::new();
    for (module, text) in [(module.to_owned(), code), (format!("{module}::tests"), tests)] {
        let starts = start.find_iter(text).filter(|at| !text[..at.start()].ends_with("::"));
        for path in starts.flat_map(|at| paths(&text[at.start()..]).0) {
            let mut parts: Vec<&str> = module.split("::").collect();
            for part in path.split("::") {
                match part {
                    "crate" => parts.clear(),
                    "super" => drop(parts.pop()),
                    _ => parts.push(part),
                }
            }
            let used = parts.join("::");
            let kind =
                |path: &str| KINDS.into_iter().find(|k| is_within(path, &format!("task::{k}")));
            let crosses = kind(&module).zip(kind(&used)).is_some_and(|(one, other)| one != other);
            if crosses || layer(&used).is_none_or(|theirs| theirs > own) {
                found.push(format!("{module} uses {used}"));
            }
        }
    }
    let prints = Regex::new(r"\se?print(ln)?!\(|io::std(out|err)\b").unwrap();
    if own <= layer("grade").unwrap() && prints.is_match(code) && !is_within(module, "run") {
        found.push(format!("{module} prints"));
    }
    let named = Regex::new(r"\b(uva227|sliding|tictactoe)::").unwrap();
    if !is_within(module, "oracle") && !module.ends_with("::tests") && named.is_match(code) {
        found.push(format!("{module} knows a problem by name"));
    }
    found
}

#[test]
fn every_module_keeps_to_its_layer() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut found, mut files) = (Vec::new(), 0);
    for entry in WalkDir::new(&root) {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap();
        let Some(module) = name.strip_suffix("/mod.rs").or(name.strip_suffix(".rs")) else {
            continue;
        };
        if !["lib", "main", "results"].contains(&module) {
            files += 1;
            found.extend(breaches(
                &module.replace('/', "::"),
                &std::fs::read_to_string(&path).unwrap(),
            ));
        }
    }
    assert!(files > LAYERS.len() && found.is_empty(), "{found:#?}");
}

#[test]
fn a_breach_is_seen_however_it_is_written() {
    for (module, source) in [
        ("suite::case", "use crate::oracle::Keep;"),
        ("suite::case", "use crate::{base::Fault, task::{self, Plan as P}};"),
        ("suite::case", "fn f() { super::super::grade::first_key() }"),
        ("suite", "use super::*;"),
        ("results::report::csv", "use crate::results::{stats, ledger::Record};"),
        ("task::claim", "use super::function::answer;"),
        ("grade::sources", "fn f() { eprintln!(\"skipped\") }"),
        ("task::witness", "use crate::oracle::sliding::Sliding;"),
        ("judge", ""),
    ] {
        assert!(!breaches(module, source).is_empty(), "{module}: {source}");
    }
    assert_eq!(breaches("task::claim", "use super::{Task, question::Asked};"), [""; 0]);
}
