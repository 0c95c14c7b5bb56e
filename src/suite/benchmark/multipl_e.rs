//! MultiPL-E: HumanEval and MBPP translated, with tests that continue the prompt and a completion.

use std::time::Duration;

use super::braced::{self, Braced};
use super::{Benchmark, BenchmarkRow, function};
use crate::base::Fault;
use crate::reply::code::braces::{Syntax, depth, tokens};
use crate::suite::Problem;
use crate::suite::function::{Published, Script};

pub const FORMAT: Benchmark =
    Benchmark { fields: &["name", "language", "prompt", "stop_tokens"], read };

/// What its own grader allows a whole program.
const TIME: Duration = Duration::from_secs(15);

fn read(row: &BenchmarkRow<'_>) -> Result<Problem, Fault> {
    let (id, stated): (String, String) = (row.required("name")?, row.required("language")?);
    let prompt: String = row.required("prompt")?;
    let tests: String = row.optional("test")?.map_or_else(|| row.required("tests"), Ok)?;
    let short = stated.trim_end_matches("_test.go");
    let mut problem = match short {
        "py" => in_python(prompt, &tests)?,
        _ => {
            let language = braced::language(short)?;
            let tests = without_closing(&tests, language.1).into();
            let libraries = if language.1 == Syntax::Java { &["javatuples"][..] } else { &[] };
            let (assumed, canonical) = Default::default();
            Braced { language, prompt, tests, assumed, libraries, canonical }.problem()?
        }
    };
    let family = id.split('_').next().unwrap_or_default().to_lowercase();
    problem.limits.time = TIME;
    Ok(Problem { benchmark: format!("MultiPL-E/{family}-{short}"), id, ..problem })
}

/// Tests may open with the brace that closes the function, and end with that of its class.
fn without_closing(tests: &str, syntax: Syntax) -> &str {
    let all = tokens(tests, syntax);
    let mut rest = &all[all.iter().take_while(|token| token.text == "}").count()..];
    if depth(rest) < 0 {
        rest.split_off_last();
    }
    rest.first().zip(rest.last()).map_or("", |(first, last)| &tests[first.start..last.end()])
}

fn in_python(prompt: String, tests: &str) -> Result<Problem, Fault> {
    let name = prompt.rsplit_once("\ndef ").map(|it| it.1).or(prompt.strip_prefix("def "));
    let (name, _) = name
        .and_then(|rest| rest.split_once('('))
        .ok_or_else(|| Fault::new("the prompt defines no function"))?;
    let check = tests.split("\ndef test_check").next().unwrap_or(tests);
    let script = Script::checking(name, &prompt, "", check.into());
    Ok(Problem {
        statement: Some(super::humaneval::fenced(&prompt)),
        code: function(name.into(), prompt.clone(), Published::Script(script)),
        ..Problem::default()
    })
}
