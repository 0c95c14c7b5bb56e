//! What a fence's tag means, and what language code is in when no tag says.

use super::unfenced::{code_lines, is_comment, is_statement};
use crate::reply::value::token::among;

const PYTHON: [&str; 6] = ["python", "python3", "py", "py3", "python2", "pypy"];

/// Other languages that programs are written in, whether or not they can be run here.
const PROGRAMS: &str = "c cpp c++ cc cxx rust rs java javascript js node nodejs typescript ts go \
    golang ruby rb perl php kotlin kt scala swift csharp c# cs haskell hs ocaml lua julia r dart \
    pascal fortran zig nim elixir erlang clojure lisp scheme racket matlab octave prolog awk \
    fsharp groovy ampl minizinc";

const SHELLS: &str = "bash sh shell zsh fish console terminal shell-session powershell ps1 cmd bat";

/// Blocks that are never the program, whatever they hold.
const DATA: &str = "output input stdin stdout stderr result pycon doctest diff patch json yaml yml \
    toml ini xml html csv makefile make cmake dockerfile latex tex math mermaid pseudo pseudocode";

/// Tags that say nothing, and that chat pages put on code too.
const PLAIN: &str = "text txt plain plaintext markdown md code";

/// For each language, text that hardly occurs in any of the others.
const SIGNS: [(&str, &[&str]); 8] = [
    (
        "cpp",
        &["std::c", "std::v", "std::s", "namespace std", "<iostream>", "<bits/", "<cstd", "cout"],
    ),
    ("c", &["#include", "int main(", "scanf(\"", "scanf (\""]),
    ("rust", &["fn main(", "let mut ", "println!", "use std::", ".unwrap()"]),
    ("java", &["static void main", "System.out.", "import java.", "System.in"]),
    ("javascript", &["console.log", "require(", "process.std", "readFileSync", "==="]),
    ("go", &["package main", "func main(", "fmt."]),
    ("csharp", &["using System", "Console.Write", "Console.Read"]),
    ("python", &["input(", "sys.std", "__name__", "elif ", " in range(", "open(0)"]),
];

pub fn is_python(tag: &str) -> bool {
    PYTHON.contains(&tag)
}

pub fn is_program_tag(tag: &str) -> bool {
    is_python(tag) || among(tag, PROGRAMS)
}

pub fn is_shell(tag: &str) -> bool {
    among(tag, SHELLS)
}

pub fn is_data(tag: &str) -> bool {
    among(tag, DATA)
}

pub fn is_tag(tag: &str) -> bool {
    is_program_tag(tag) || is_shell(tag) || is_data(tag) || among(tag, PLAIN)
}

/// Whether text is a session at a prompt.
pub fn is_transcript(text: &str) -> bool {
    let first = code_lines(text).next().map(str::trim);
    let prompts = [">>>", "$ ", "% ", "In [", "Traceback (", "C:\\"];
    first.is_some_and(|line| prompts.iter().any(|prompt| line.starts_with(prompt)))
}

/// How many signs of `language` the text shows.
pub fn evidence(text: &str, language: &str) -> usize {
    let code = || text.lines().map(str::trim).filter(|line| !is_comment(line));
    let signs = SIGNS.iter().filter(|(name, _)| *name == language).flat_map(|(_, signs)| *signs);
    let found = signs.filter(|sign| code().any(|line| line.contains(**sign))).count();
    if language != "python" {
        // The headers of C++ have no `.h`.
        let is_header = |line: &str| line.starts_with("#include") && !line.contains(".h");
        return found + usize::from(language == "cpp" && code().any(is_header));
    }
    let is_pythonic = |line: &str| {
        let starts = |words: &[&str]| words.iter().any(|word| line.starts_with(word));
        let is_import = starts(&["import ", "from "]) && !line.contains(['"', '\'', '{']);
        let is_header = starts(&["def ", "for ", "while ", "if ", "class "]) && line.ends_with(':');
        (is_import || is_header || starts(&["print("]))
            && !line.ends_with(';')
            && is_statement(line)
    };
    let is_braced = code().filter(|line| line.ends_with([';', '{'])).count() * 3 > code().count();
    if is_braced { 0 } else { found + code().filter(|line| is_pythonic(line)).take(3).count() }
}

/// The language of source text, if the text leaves no doubt.
pub fn evident(text: &str) -> Option<&'static str> {
    let mut scores = SIGNS.map(|(language, _)| (language, evidence(text, language)));
    // C++ shows every sign of C as well, and Rust shares `std::` with it.
    let [(_, cpp), (_, c), ..] = &mut scores;
    (*cpp, *c) = match (*cpp, *c) {
        (0, c) => (0, c),
        (_, 0) => (usize::from(text.contains("<<")), 0),
        (cpp, c) => (cpp + c, 0),
    };
    scores.sort_by_key(|(_, score)| std::cmp::Reverse(*score));
    let [(language, best), (_, second), ..] = scores;
    (best > second).then_some(language)
}
