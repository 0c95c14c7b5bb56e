//! HumanEval-X, and HumanEvalPack, which adds to its rows: HumanEval by hand in six languages.

use std::time::Duration;

use super::braced::{self, Braced};
use super::{Benchmark, BenchmarkRow, function};
use crate::base::Fault;
use crate::reply::code::braces::{Part, Syntax, items};
use crate::suite::Problem;
use crate::suite::function::{Published, Script};

pub const FORMAT: Benchmark =
    Benchmark { fields: &["task_id", "prompt", "declaration", "test"], read };

/// What HumanEvalPack's own grader allows most languages for all the tests.
const TIME: Duration = Duration::from_secs(10);

/// The imports that both graders put before an answer. They have numpy too.
const PYTHON: &str = "import collections, copy, datetime, functools, hashlib, heapq, itertools\n\
    import math, re, statistics, string, sys\nfrom typing import *\nfrom collections import *\n";
const GO: &str = r#"import ("bytes"; "crypto/md5"; "fmt"; "math"; "math/rand"; "regexp"; "sort";
    "strconv"; "strings"; "time")
"#;

fn read(row: &BenchmarkRow<'_>) -> Result<Problem, Fault> {
    let id: String = row.required("task_id")?;
    let stated = id.split('/').next().unwrap_or_default().to_lowercase();
    let mut problem = if stated == "python" { in_python(row)? } else { in_braces(row, &stated)? };
    let is_pack = row.optional::<String>("buggy_solution")?.is_some();
    let family = if is_pack { "HumanEvalPack" } else { "HumanEval-X" };
    problem.limits.time = TIME;
    Ok(Problem { id, benchmark: format!("{family}/{stated}"), ..problem })
}

fn in_braces(row: &BenchmarkRow<'_>, stated: &str) -> Result<Problem, Fault> {
    let language @ (_, syntax) = braced::language(stated)?;
    let mut prompt: String = row.required("prompt")?;
    let declaration: String = row.required("declaration")?;
    let mut tests: String = row.required("test")?;
    // In HumanEval-X, Rust's prompt is only the comment.
    if braced::unfinished(&prompt, syntax).is_none() {
        prompt += &declaration;
    }
    let imports = |code: &str| -> String {
        let imports = items(code, syntax).into_iter().filter(|item| item.part == Part::Import);
        imports.flat_map(|item| [item.code(), "\n"]).collect()
    };
    let (assumed, libraries): (_, &[_]) = match syntax {
        Syntax::Cpp => ("using namespace std;\n".into(), &["boost", "openssl"]),
        Syntax::Java => (imports(&declaration), &[]),
        Syntax::JavaScript => (String::new(), &["js-md5"]),
        Syntax::Go => (GO.into(), &[]),
        Syntax::Rust => (String::new(), &["rand", "md5", "regex"]),
    };
    // A few rows define their test and never call it.
    if let ([only], Syntax::JavaScript) = (&items(&tests, syntax)[..], syntax)
        && only.part == Part::Function
    {
        tests = format!("{tests}\n{}()\n", only.name);
    }
    let canonical = row.optional("canonical_solution")?;
    Braced { language, prompt, tests, assumed, libraries, canonical }.problem()
}

fn in_python(row: &BenchmarkRow<'_>) -> Result<Problem, Fault> {
    let (prompt, tests): (String, String) = (row.required("prompt")?, row.required("test")?);
    let canonical: String = row.optional("canonical_solution")?.unwrap_or_default();
    let (check, call) = tests
        .rsplit_once("\ncheck(")
        .ok_or_else(|| Fault::new("`test` does not end in a call of `check`"))?;
    let (name, whole) = (call.trim_end().trim_end_matches(')'), [PYTHON, &prompt].concat());
    let script = Script::checking(name, &whole, &canonical, check.into());
    Ok(Problem {
        statement: Some(super::humaneval::fenced(&prompt)),
        code: function(name.into(), whole, Published::Script(script)),
        ..Problem::default()
    })
}
