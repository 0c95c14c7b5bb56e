//! HumanEval, MBPP and the EvalPlus sets, as they are published.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use regex::{Captures, Regex};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::value::RawValue;

use super::{Function, Problem};
use crate::base::Fault;
use crate::function::{PlusInputs, Task};
use crate::sandbox::Limits;

/// A file is a benchmark if one of this many rows at its start has the shape of one.
const ROWS_TRIED: usize = 5;

#[derive(Clone, Copy)]
enum Shape {
    HumanEval,
    Mbpp,
    Plus,
}

/// One problem or fault a row; `None` if `text` has the shape of no such benchmark.
pub fn load(path: &Path, text: &str) -> Option<Vec<Result<Problem, Fault>>> {
    let rows = rows(text)?;
    let shape = rows.iter().take(ROWS_TRIED).find_map(|(_, row)| Row::read(row).ok()?.shape())?;
    let problem = |&(line, row): &(usize, &str)| {
        let problem = Row::read(row).and_then(|row| match row.shape().unwrap_or(shape) {
            Shape::HumanEval => row.humaneval(),
            Shape::Mbpp => row.mbpp(),
            Shape::Plus => row.plus(),
        });
        problem.map_err(|cause| {
            Fault::in_file(path, cause)
                .at_line(line)
                .remedy("mend the row, or fetch the file again")
        })
    };
    Some(rows.iter().map(problem).collect())
}

/// The rows of JSON Lines or of one JSON array, each with the line that it starts on.
fn rows(text: &str) -> Option<Vec<(usize, &str)>> {
    if !text.trim_start().starts_with('[') {
        return Some((1..).zip(text.lines()).filter(|(_, row)| !row.trim().is_empty()).collect());
    }
    let (mut line, mut seen) = (1, 0);
    let numbered = |row: &RawValue| {
        let start = offset(text, row.get());
        line += text[seen..start].matches('\n').count();
        seen = start;
        (line, &text[start..start + row.get().len()])
    };
    Some(serde_json::from_str::<Vec<&RawValue>>(text).ok()?.into_iter().map(numbered).collect())
}

/// Where `part`, a slice of `whole`, starts in it.
fn offset(whole: &str, part: &str) -> usize {
    part.as_ptr() as usize - whole.as_ptr() as usize
}

/// Python writes `Infinity` and `NaN` in JSON. This puts numbers of the same length in their place.
fn strict(json: &str) -> std::borrow::Cow<'_, str> {
    static TOKEN: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r#""(?:[^"\\]|\\.)*"|Infinity|NaN"#).ok());
    let number = |found: &Captures<'_>| match &found[0] {
        text if text.starts_with('"') => text.to_owned(),
        word => "1".repeat(word.len()),
    };
    let needed = json.contains("Infinity") || json.contains("NaN");
    TOKEN.as_ref().filter(|_| needed).map_or(json.into(), |token| token.replace_all(json, number))
}

/// The fields of a row, each still as JSON.
struct Row<'a>(HashMap<String, &'a str>);

impl<'a> Row<'a> {
    fn read(row: &'a str) -> Result<Self, String> {
        let json = strict(row);
        let fields: HashMap<String, &RawValue> = serde_json::from_str(&json)
            .map_err(|error| format!("the row is not a whole JSON object ({error})"))?;
        let original = |value: &RawValue| &row[offset(&json, value.get())..][..value.get().len()];
        Ok(Self(fields.into_iter().map(|(name, value)| (name, original(value))).collect()))
    }

    fn shape(&self) -> Option<Shape> {
        let has = |names: &[&str]| names.iter().all(|name| self.0.contains_key(*name));
        if has(&["task_id", "entry_point", "base_input"]) {
            Some(Shape::Plus)
        } else if has(&["task_id", "test_list"]) {
            Some(Shape::Mbpp)
        } else {
            has(&["task_id", "entry_point", "test"]).then_some(Shape::HumanEval)
        }
    }

    fn optional<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, String> {
        serde_json::from_str(self.0.get(name).unwrap_or(&"null"))
            .map_err(|error| format!("`{name}` is not as the benchmark has it ({error})"))
    }

    fn required<T: DeserializeOwned>(&self, name: &str) -> Result<T, String> {
        self.optional(name)?.ok_or_else(|| format!("the row has no `{name}`"))
    }

    /// `task_id`, with `family` before a bare number and MBPP in one spelling.
    fn id(&self, family: &str) -> Result<String, String> {
        let id = match self.required("task_id")? {
            serde_json::Value::String(id) => id,
            number @ serde_json::Value::Number(_) => number.to_string(),
            _ => return Err("`task_id` is neither text nor a number".into()),
        };
        Ok(match id.split_once('/') {
            Some((stated, number)) if stated.eq_ignore_ascii_case("mbpp") => {
                format!("Mbpp/{number}")
            }
            None if id.parse::<u64>().is_ok() => format!("{family}/{id}"),
            _ => id,
        })
    }

    fn humaneval(&self) -> Result<Problem, String> {
        let prompt: String = self.required("prompt")?;
        let canonical: String = self.optional("canonical_solution")?.unwrap_or_default();
        let entry_point: String = self.required("entry_point")?;
        let task = Task::with_check(&entry_point, &prompt, &canonical, self.required("test")?);
        Ok(problem(self.id("HumanEval")?, "HumanEval", prompt, task))
    }

    fn mbpp(&self) -> Result<Problem, String> {
        let lines =
            |lines: &[String]| lines.iter().map(|line| format!("{line}\n")).collect::<String>();
        let text: String = self.optional("text")?.map_or_else(|| self.required("prompt"), Ok)?;
        let code: String = self.required("code")?;
        let assertions: Vec<String> = self.required("test_list")?;
        let first = assertions.first().ok_or("`test_list` is empty")?;
        let setup: String = self.optional("test_setup_code")?.unwrap_or_default();
        let tests = format!("{setup}\n{}", lines(&assertions));
        let functions = called_functions(&code, &format!("{}{setup}", lines(&assertions)));
        if functions.is_empty() {
            return Err("`test_list` calls no function that `code` defines".into());
        }
        let imports = lines(&self.optional::<Vec<String>>("test_imports")?.unwrap_or_default());
        let statement = format!("{text}\nYour code should pass this test:\n{first}\n");
        let task = Task::with_assertions(functions, imports, &code, tests);
        Ok(problem(self.id("Mbpp")?, "MBPP", statement, task))
    }

    /// A JSON array of argument lists, and its length. One published row has `{}` for none.
    fn inputs(&self, name: &str) -> Result<(String, usize), String> {
        let json =
            self.0.get(name).filter(|json| !matches!(**json, "{}" | "null")).unwrap_or(&"[]");
        let lists: Vec<Vec<IgnoredAny>> = serde_json::from_str(&strict(json))
            .map_err(|error| format!("`{name}` is not a list of argument lists ({error})"))?;
        Ok(((*json).to_owned(), lists.len()))
    }

    fn plus(&self) -> Result<Problem, String> {
        let id = self.id(if self.0.contains_key("assertion") { "Mbpp" } else { "HumanEval" })?;
        let mbpp = id.strip_prefix("Mbpp/").and_then(|number| number.parse().ok());
        let (base, plus) = (self.inputs("base_input")?, self.inputs("plus_input")?);
        let inputs = PlusInputs { mbpp, base, plus, atol: self.optional("atol")?.unwrap_or(0.0) };
        let prompt: String = self.required("prompt")?;
        let canonical: String = self.required("canonical_solution")?;
        let entry_point: String = self.required("entry_point")?;
        let stated =
            |name| self.optional::<String>(name).map(|t| t.filter(|t| t.contains("assert")));
        let original = match (stated("test")?, stated("assertion")?) {
            (Some(tests), _) if mbpp.is_none() => {
                Some(Task::with_check(&entry_point, &prompt, &canonical, tests))
            }
            (_, tests) => tests.map(|tests| {
                let code = [&*prompt, &canonical].concat();
                Task::with_assertions(vec![entry_point.clone()], String::new(), &code, tests)
            }),
        };
        let task = Task::plus(&entry_point, &prompt, &canonical, inputs, original);
        let benchmark = if mbpp.is_some() { "MBPP+" } else { "HumanEval+" };
        // EvalPlus allows a second for each input, and 4 GiB.
        let limits = Limits { time: Duration::from_secs(1), memory: 4 << 30, ..Limits::default() };
        Ok(Problem { limits, ..problem(id, benchmark, prompt, task) })
    }
}

fn problem(id: String, benchmark: &str, statement: String, task: Task) -> Problem {
    Problem {
        id,
        benchmark: benchmark.into(),
        statement: Some(statement),
        function: Some(Function::Published(task)),
        ..Problem::default()
    }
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

    #[test]
    fn infinities_are_kept_as_written() {
        let row =
            Row::read(r#"{"a": "NaN \" Infinity", "base_input": [[-Infinity], [NaN]]}"#).unwrap();
        assert_eq!(row.required::<String>("a").unwrap(), "NaN \" Infinity");
        assert_eq!(row.inputs("base_input").unwrap(), ("[[-Infinity], [NaN]]".into(), 2));
    }

    #[test]
    fn other_tables_are_left_to_other_readers() {
        let path = Path::new("HumanEval.jsonl");
        for text in ["", "id,question\n", "[1]", r#"{"task_id": "HumanEval/0", "completion": ""}"#]
        {
            assert!(load(path, text).is_none(), "{text}");
        }
    }
}
