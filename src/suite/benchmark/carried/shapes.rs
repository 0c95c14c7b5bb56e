//! Tests in any shape that is published: the one reader of them all.

use std::sync::LazyLock;

use regex::Regex;

use super::packing;
use super::script::bare;
use crate::base::Fault;
use crate::base::text::{clip, pattern};
use crate::suite::benchmark::{BenchmarkRow, items, text};

/// Members that hold the tests, beside which there is nothing that we need.
const HOLDERS: [&str; 10] = [
    "test_cases",
    "unit_tests",
    "functional",
    "pytest",
    "test_code",
    "assert_case",
    "test_list",
    "test",
    "tests",
    "input_output",
];

/// What one test may call its two sides.
const INPUTS: [&str; 2] = ["input", "stdin"];
const OUTPUTS: [&str; 4] = ["output", "stdout", "expected_output", "expected"];

/// No published row packs its tests more than three times.
const DEEPEST: usize = 8;

#[derive(Default)]
pub struct Tests {
    /// Each test's input and output, as JSON.
    pub pairs: Vec<(Given, Given)>,
    /// Tests that are Python.
    pub script: String,
    /// The function that they call; none for a program.
    pub function: Option<String>,
    /// They say that they call a function, in LiveCodeBench's way.
    pub are_functional: bool,
    /// Python that answers may assume.
    pub prelude: Option<String>,
}

/// An input or an output.
pub enum Given {
    Text(String),
    Json(String),
}

impl Given {
    fn of(json: &str) -> Self {
        match text(json).filter(|_| json.starts_with('"')) {
            Some(text) => Self::Text(text),
            None => Self::Json(json.to_owned()),
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Json(json) if json == "null")
    }

    /// For a program. A list holds its lines.
    pub fn lines(self) -> String {
        let mut lines = match self {
            Self::Text(text) => text,
            Self::Json(json) => {
                let line = |item: &str| match items(item) {
                    Some(words) => words.into_iter().filter_map(text).collect::<Vec<_>>().join(" "),
                    None => text(item).unwrap_or_default(),
                };
                let all = items(&json).unwrap_or_else(|| vec![&json]);
                all.into_iter().map(line).collect::<Vec<_>>().join("\n")
            }
        };
        if lines.contains('\r') {
            lines = lines.replace("\r\n", "\n");
        }
        if !lines.is_empty() && !lines.ends_with('\n') {
            lines.push('\n');
        }
        lines
    }
}

/// A call's argument list and its value, as JSON. Where the arguments are text, with one on each
/// line, a value that is text holds JSON too.
pub fn call((arguments, value): (Given, Given)) -> (String, String) {
    match (arguments, value) {
        (Given::Text(lines), Given::Text(value) | Given::Json(value)) => {
            let lines = lines.lines().filter(|line| !line.trim().is_empty());
            (format!("[{}]", lines.collect::<Vec<_>>().join(", ")), value)
        }
        (Given::Json(list), Given::Json(value)) => (list, value),
        (Given::Json(list), Given::Text(value)) => {
            (list, serde_json::Value::from(value).to_string())
        }
    }
}

/// Whether a value is tests and not an answer, mostly by how it opens.
pub fn are_tests(json: &str) -> bool {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"(?x-u)
            ^["\s]*\{[\x20-\x7e\s]*?["'](?:fn_name|functional|pytest|assert_case|test_cases|unit_tests|import_prefix|test_code|test_list)["']\s*:
            | ^["\s]*\{[\x20-\x7e\s]*?["'](?:in|out)puts["']\s*:\s*\[
            | ^["\s]*\{[\x20-\x7e\s]*?["'](?:tests|input_output|public_tests)["']\s*:[\s\[{"']*(?:input|output|assert\s)
            | ^["\s]*\{\s*["'](?:in|out)put["']\s*:\s*\[\s*["']
            | ^["\s]*\[["\s\[]*\{[\x20-\x7e\s]*?["'](?:input|output|stdin|stdout|testtype|fn_name)["']\s*:
            | (?:^["'\s\[]*|\n\s*|^["\s]*\[[\x20-\x7e\s]*?["'],\s*["']\s*)assert[\s(][\x20-\x7e]*[()=]
            | ^["{][\x20-\x7e\s]*?(?:def\ check\(|def\ test_|from\ solution\ import)
            "#,
        )
    });
    /// Python may define much before it asserts anything.
    static LATE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\n(?: |\\t)*assert[ (]"));
    const READ: usize = 2000;
    let opening: String = json.chars().take(READ).filter(char::is_ascii).collect();
    let opening = opening.replace("\\n", "\n").replace('\\', "");
    // An answer in JSON may well have an `input`, or an `output`.
    let is_whole =
        json.len() < READ && opening.trim_end_matches('"').trim_end().ends_with(['}', ']']);
    let has = |names: &[&str]| names.iter().any(|name| opening.contains(name));
    let is_half = has(&INPUTS) != has(&OUTPUTS);
    packing::is_pickled(opening.trim_start_matches('"'))
        || OPENING.is_match(&opening) && !(is_whole && is_half && !opening.contains("assert"))
        || json.starts_with('"') && LATE.is_match(json)
}

impl Tests {
    /// Adds the tests in a JSON value. The fault lacks its subject.
    pub fn add(&mut self, json: &str) -> Result<(), Fault> {
        self.add_value(json, 0, false)
    }

    /// In a list, an object with an `input` is one test.
    fn add_value(&mut self, json: &str, depth: usize, in_list: bool) -> Result<(), Fault> {
        match json.as_bytes().first().filter(|_| depth < DEEPEST) {
            Some(b'"') => self.add_text(text(json).unwrap_or_default(), depth + 1, in_list),
            Some(b'[') => {
                let all = items(json).ok_or_else(|| Fault::new("is not a whole JSON list"))?;
                all.into_iter().try_for_each(|item| self.add_value(item, depth + 1, true))
            }
            Some(b'{') => {
                let object = BenchmarkRow::read(json);
                self.add_object(
                    &object.map_err(|_| Fault::new("is not a whole JSON object"))?,
                    depth,
                    in_list,
                )
            }
            _ => Err(fault!("holds `{}`, which is no test", clip(json, 40))),
        }
    }

    fn add_text(&mut self, packed: String, depth: usize, in_list: bool) -> Result<(), Fault> {
        let inside = packed.trim();
        if packing::is_pickled(inside) {
            let unpacked = packing::pickled_string(inside)?;
            drop(packed);
            return self.add_value(unpacked.trim(), depth, in_list);
        }
        if !inside.starts_with(['[', '{', '"']) || inside.starts_with("\"\"\"") {
            self.script.extend([inside, if inside.is_empty() { "" } else { "\n" }]);
            return Ok(());
        }
        let is_repr = inside.trim_start_matches(['[', '{', ' ']).starts_with('\'');
        match is_repr.then(|| packing::from_repr(inside)).flatten() {
            Some(json) => self.add_value(&json, depth, in_list),
            None => self.add_value(inside, depth, in_list),
        }
    }

    fn add_object(
        &mut self,
        object: &BenchmarkRow<'_>,
        depth: usize,
        in_list: bool,
    ) -> Result<(), Fault> {
        let name =
            object.first_text(&["fn_name", "func_name", "entry_point", "metadata.func_name"]);
        if let Some((ours, own)) = self.function.as_deref().zip(name.as_deref())
            && in_list
            && bare(ours) != bare(own)
        {
            return Err(fault!("calls both `{ours}` and `{own}`, and a row has one function"));
        }
        self.function = self.function.take().or(name);
        self.are_functional |= object.text("testtype").is_some_and(|kind| kind == "functional");
        self.prelude = self.prelude.take().or(object.text("import_prefix"));
        let holds = |json: &&str| json.starts_with(['"', '[', '{']) && !object.has("input");
        if let Some(held) = HOLDERS.into_iter().find_map(|name| object.raw(name)).filter(holds) {
            let before = self.script.len();
            self.add_value(held, depth + 1, false)?;
            // verl keeps empty assertions beside inputs and outputs.
            if self.script.len() > before || object.raw("inputs").is_none() {
                return Ok(());
            }
        }
        let lists = |input, output| items(input).zip(items(output));
        let is_one_test = ["type", "testtype", "fn_name"].iter().any(|key| object.has(key));
        let input = INPUTS.into_iter().find_map(|name| object.raw(name));
        let (inputs, outputs) = match (object.raw("inputs"), input) {
            (Some(inputs), _) => lists(inputs, object.raw("outputs").unwrap_or_default())
                .ok_or_else(|| Fault::new("has `inputs` and `outputs` that are not both lists"))?,
            (None, Some(input)) => {
                let output = OUTPUTS.into_iter().find_map(|name| object.raw(name));
                let output = output.or(OUTPUTS.iter().any(|it| object.has(it)).then_some("null"));
                let output = output.ok_or_else(|| Fault::new("has an `input` with no `output`"))?;
                // CodeContests has a list of each, in an object that stands by itself.
                let columns = lists(input, output).filter(|_| !in_list && !is_one_test);
                columns.unwrap_or((vec![input], vec![output]))
            }
            (None, None) => return Err(Fault::new("has neither `inputs` nor `input`")),
        };
        if inputs.len() != outputs.len() {
            return Err(fault!("has {} inputs and {} outputs", inputs.len(), outputs.len()));
        }
        self.pairs
            .extend(inputs.into_iter().map(Given::of).zip(outputs.into_iter().map(Given::of)));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn one_function_does_not_stand_in_for_another() {
        let call = |name| json!({"fn_name": name, "input": [1], "output": 2});
        let add = |tests: serde_json::Value| Tests::default().add(&tests.to_string());
        assert!(add(json!([call("f"), call("f")])).is_ok());
        assert!(add(json!([call("f"), call("g")])).is_err());
    }

    #[test]
    fn tests_are_told_from_answers() {
        let tests = [
            json!({"inputs": ["1"], "outputs": ["2"]}),
            json!([{"type": "stdin_stdout", "input": "é", "output": "2"}]),
            json!({"functional": "def check(candidate):\n    pass"}),
            json!(["assert f(1) == 2"]),
            json!({"test": "def check(f):\n    assert f(1) == 2", "entry_point": "f"}),
            json!({"test_list": ["assert f(1) == 2"]}),
            json!({"tests": [{"input": "1", "output": "2"}]}),
            json!([r#"["assert f(1) == 2"]"#]),
            json!(["import math", "assert(f(1) == 2)"]),
            json!("got = f(1)\nassert got == 2"),
            json!({"inputs": vec![[1]; 700], "outputs": vec![1; 700]}),
        ];
        for tests in tests {
            assert!(are_tests(&tests.to_string()), "{tests}");
            assert!(are_tests(&json!(tests.to_string()).to_string()), "{tests}");
        }
        for answer in [
            json!("42"),
            json!("[\"70\"]"),
            json!([{"input": 1}]),
            json!("assert it"),
            json!("I assert (twice)"),
        ] {
            assert!(!are_tests(&answer.to_string()), "{answer}");
        }
    }
}
