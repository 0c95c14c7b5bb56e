//! A build by a warm compiler ends as a cold one does, whatever was built before it.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::{Ran, Workspace};

/// Grades programs that should print 3, in order, with a cache in the workspace.
#[track_caller]
fn grade(
    space: &Workspace,
    isolation: &str,
    language: &str,
    programs: &[(&str, String)],
) -> Vec<Value> {
    space.write("cases/three/problem.yaml", "cases: [{id: one, input: \"\", expected: \"3\\n\"}]");
    space.records("all.jsonl", programs.iter().map(|(verdict, text)| {
        json!({"problem": "three", "language": language, "program": text, "expect": verdict})
    }));
    let mut command = space.command(&["grade", "all.jsonl", "--format", "jsonl", "--no-record"]);
    command.args(["--jobs", "1", "--shrink", "0"]).env("REFGRADE_CACHE", space.path("cache"));
    command.env("REFGRADE_ISOLATION", isolation);
    let rows = Ran::from(command, "").exits(0).rows();
    assert_eq!(rows.len(), programs.len());
    rows
}

fn stocked(space: &Workspace, name: &str) -> Vec<PathBuf> {
    let items = fs::read_dir(space.path("cache/stock")).unwrap();
    let files = items.map(|item| item.unwrap().path().join("files").join(name));
    files.filter(|file| file.exists()).collect()
}

#[test]
#[ignore = "second tier: needs g++"]
fn precompiled_headers_change_nothing_that_compiles() {
    let space = Workspace::new();
    let with = |before: &str, body: &str| {
        format!("{before}#include <iostream>\nint main() {{ {body} std::cout << \"3\\n\"; }}")
    };
    let plain = |number: usize| ("pass", with("", &format!("{number};")));
    grade(&space, "", "cpp", &[plain(0)]);
    assert!(stocked(&space, "usual.h.gch").is_empty(), "a single answer should not pay for it");
    grade(&space, "", "cpp", &[plain(1), plain(2), plain(3), plain(4)]);
    let header = stocked(&space, "usual.h.gch").remove(0);

    let overwrite = format!("if (fopen({header:?}, \"w\") || !fopen({header:?}, \"r\")) return 1;");
    let programs = [
        ("pass", with("", &overwrite)),
        (
            "pass",
            with(
                "#define _GLIBCXX_USE_CXX11_ABI 0\n",
                "static_assert(sizeof(std::string) == sizeof(void *));",
            ),
        ),
        ("compile_error", with("", "std::map<int, int> forgotten;")),
    ];
    for isolation in ["", "landlock"] {
        let end = if isolation.is_empty() { 3 } else { 1 };
        let rows = grade(&space, isolation, "cpp", &programs[..end]);
        assert!(!rows[end - 1]["findings"].to_string().contains("cache/stock"));
    }
    fs::File::options().write(true).open(&header).unwrap().set_len(1 << 20).unwrap();
    grade(&space, "", "cpp", &[plain(5)]);
}

#[test]
#[ignore = "second tier: needs a JDK"]
fn a_warm_javac_remembers_nothing_and_words_errors_alike() {
    let with = |others: &str, value: &str| {
        format!(
            "public class Main {{ public static void main(String[] a) {{ \
             System.out.println({value}); }} }} {others}"
        )
    };
    let helper = |number| format!("class Helper {{ static final int É = {number}; }}");
    let programs = [
        ("compile_error", with("", "Helper.É")),
        ("pass", with(&helper(3), "Helper.É")),
        ("wrong", with(&helper(4), "Helper.É")),
        ("compile_error", with("", "Helper.É") + "\n"),
    ];
    for isolation in ["", "landlock"] {
        let rows = grade(&Workspace::new(), isolation, "java", &programs);
        assert_eq!(rows[0]["findings"], rows[3]["findings"]);
    }
}
