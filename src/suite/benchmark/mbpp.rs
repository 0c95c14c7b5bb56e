//! MBPP: a sentence, and assertions that call the solution's functions.

use super::{Benchmark, BenchmarkRow, function};
use crate::base::Fault;
use crate::suite::Problem;
use crate::suite::function::{Published, Script};

pub const FORMAT: Benchmark = Benchmark { fields: &["task_id", "test_list"], read };

fn read(row: &BenchmarkRow<'_>) -> Result<Problem, Fault> {
    let lines = |lines: &[String]| lines.iter().map(|line| format!("{line}\n")).collect::<String>();
    let text: String = row.optional("text")?.map_or_else(|| row.required("prompt"), Ok)?;
    let code: String = row.required("code")?;
    let assertions: Vec<String> = row.required("test_list")?;
    let first = assertions.first().ok_or_else(|| Fault::new("`test_list` is empty"))?;
    let setup: String = row.optional("test_setup_code")?.unwrap_or_default();
    let functions = called_functions(&code, &(lines(&assertions) + &setup));
    let Some(entry_point) = functions.first().cloned() else {
        return Err(Fault::new("`test_list` calls no function that `code` defines"));
    };
    let imports = lines(&row.optional::<Vec<String>>("test_imports")?.unwrap_or_default());
    let tests = format!("{imports}{setup}\n{}", lines(&assertions));
    let script = Script::asserting(functions, imports.clone() + &code, tests);
    Ok(Problem {
        id: row.id("Mbpp")?,
        benchmark: "MBPP".into(),
        statement: Some(format!("{text}\nYour code should pass this test:\n{first}\n")),
        code: function(entry_point, imports, Published::Script(script)),
        ..Problem::default()
    })
}

/// The functions at the top level of `code` that `tests` call, in the order of their first call.
fn called_functions(code: &str, tests: &str) -> Vec<String> {
    let in_name = |character: char| character.is_alphanumeric() || character == '_';
    let first_call = |name: &str| {
        tests.match_indices(name).map(|(at, _)| at).find(|&at| {
            !tests[..at].ends_with(|before| in_name(before) || before == '.')
                && tests[at + name.len()..].trim_start().starts_with('(')
        })
    };
    let defined = code.lines().filter_map(|line| {
        let lambda =
            || line.split_once('=').filter(|(_, value)| value.trim().starts_with("lambda"));
        let name = match line.strip_prefix("def ") {
            Some(rest) => rest.split('(').next()?.trim(),
            None => lambda()?.0.trim_end(),
        };
        (!name.is_empty() && name.chars().all(in_name)).then_some(name)
    });
    let mut called: Vec<_> = defined.filter_map(|name| Some((first_call(name)?, name))).collect();
    called.sort_unstable();
    called.dedup();
    called.into_iter().map(|(_, name)| name.to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_entry_point_is_the_function_that_the_tests_call() {
        let code =
            "def half(x):\r\n  def inner(): pass\r\ndef  sum (a):\r\n  pass\r\nf = lambda: 1";
        assert_eq!(
            called_functions(code, "assert int(sum(x.half(1))) == behalf(f())"),
            ["sum", "f"]
        );
    }
}
