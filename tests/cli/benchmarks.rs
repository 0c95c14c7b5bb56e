//! HumanEval, MBPP and the EvalPlus sets: small files of their shapes, then the published ones.

use std::io::Read;

use serde_json::{Value, json};

use crate::support::{Ran, Workspace, reference_data};

fn grade(tasks: impl IntoIterator<Item = Value>, samples: &[(&str, &str)]) -> Ran {
    let space = Workspace::new();
    space.records("tasks.jsonl", tasks);
    grade_in(&space, "tasks.jsonl", samples)
}

fn grade_in(space: &Workspace, tasks: &str, samples: &[(&str, &str)]) -> Ran {
    space.records("s.jsonl", samples.iter().map(|(id, s)| json!({"task_id": id, "solution": s})));
    space.grade(&["s.jsonl", "--cases", tasks, "--no-record"])
}

fn plus(id: &str, entry_point: &str, canonical: &str, base: Value, plus: Value) -> Value {
    json!({"task_id": id, "prompt": "", "entry_point": entry_point, "canonical_solution": canonical,
        "base_input": base, "plus_input": plus, "atol": 0})
}

fn mbpp(id: u32, code: &str, setup: &str, tests: &[&str]) -> Value {
    json!({"task_id": id, "text": "Do it.", "code": code, "test_setup_code": setup, "test_list": tests})
}

#[test]
fn a_completion_continues_the_prompt_and_a_broken_row_stops_nothing() {
    let task = json!({"task_id": "HumanEval/0", "prompt": "import math\ndef root(x):\n",
        "entry_point": "root", "canonical_solution": "    return x ** 0.5\n",
        "test": "def check(candidate):\n    assert candidate(9) == 3\n"});
    let space = Workspace::new();
    space.write("any-name.jsonl", format!("{task}\n{{\"task_id\": \"HumanEval/1\", \"pro\n"));
    let samples = [("completion", "    return math.isqrt(x)"), ("solution", "root = math.sqrt")];
    space.records(
        "s.jsonl",
        samples.map(|(form, code)| json!({"task_id": "HumanEval/0", form: code})),
    );
    let ran =
        space.grade(&["s.jsonl", "--cases", "any-name.jsonl"]).exits(2).says("any-name.jsonl:2");
    assert_eq!(ran.verdicts(), ["pass", "pass"]);
}

#[test]
fn mbpp_tasks_go_by_three_names_and_need_their_own_function() {
    let task = mbpp(2, "def sum(a):\r\n  return a[0] + a[1]", "", &["assert sum((1, 2)) == 3"]);
    let right = "def sum(a): return a[1] + a[0]";
    let ran = grade([task], &[("Mbpp/2", right), ("MBPP/2", right), ("2", right), ("2", "pass")]);
    assert_eq!(ran.verdicts(), ["pass", "pass", "pass", "crash"]);
}

#[test]
fn objects_in_tests_are_built_from_the_solutions_own_class() {
    let tree = |field| {
        format!(
            "class Node:\n  def __init__(self, v):\n    self.{field}, self.next = v, None\n\
             def total(n):\n  return n.{field} + total(n.next) if n else 0\n"
        )
    };
    let task = mbpp(7, &tree("data"), "a = Node(1)\na.next = Node(2)", &["assert total(a) == 3"]);
    let wrong = tree("data").replace('+', "-");
    let ran = grade([task], &[("7", &tree("val")), ("7", &wrong), ("7", "def total(n): return 3")]);
    assert_eq!(ran.verdicts(), ["pass", "wrong", "crash"]);
    assert_eq!(ran.rows()[1]["failure"]["input"], "total(Node(1){next=Node(2)})");
}

#[test]
fn built_in_types_can_be_arguments() {
    let task = mbpp(
        5,
        "f = lambda x, t: isinstance(x, t)",
        "",
        &["assert f(1, int)", "assert not f(1, str)"],
    );
    assert_eq!(grade([task], &[("5", "def f(x, t): return type(x) is t")]).verdicts(), ["pass"]);
}

#[test]
fn sanitized_mbpp_is_one_array() {
    let space = Workspace::new();
    let task = json!({"task_id": 3, "prompt": "Halve it.", "code": "def half(x): return x / 2",
        "test_imports": ["import math"], "test_list": ["assert math.isclose(half(1), 0.5, rel_tol=0.01)"]});
    space.write("sanitized-mbpp.json", format!("{:#}", json!([task])));
    let samples = [("3", "def half(x): return x * 0.501"), ("3", "def half(x): return x")];
    assert_eq!(grade_in(&space, "sanitized-mbpp.json", &samples).verdicts(), ["pass", "wrong"]);
}

#[test]
fn base_and_plus_are_judged_apart_and_the_smallest_failure_is_shown() {
    let inputs: Vec<Value> = (-100..100).map(|n| json!([n])).collect();
    let task = plus("HumanEval/0", "size", "size = abs", json!([[1]]), json!(inputs));
    let row = &grade([task], &[("HumanEval/0", "def size(x): return x")]).exits(0).rows()[0];
    assert_eq!(row["verdict"], "wrong");
    assert_eq!(
        row["failure"],
        json!({"case": "plus-92", "input": "size(-9)", "expected": "9", "got": "-9"})
    );
    assert!((row["score"].as_f64().unwrap() - 101.0 / 201.0).abs() < 1e-3);
    assert_eq!(row["parts"], json!({"base": "pass", "plus": "wrong"}));
}

#[test]
fn plus_sets_keep_integers_whole_and_let_floats_be_close() {
    let space = Workspace::new();
    let task = plus("HumanEval/0", "f", "f = lambda x: x + 1", json!([[0.5]]), json!("inputs"));
    let inputs = "[[100000000000000000000000000001], [-Infinity]]";
    space.write("t.jsonl", task.to_string().replace("\"inputs\"", inputs));
    let samples = [
        "x + 1",
        "x + (1.0000001 if x == 0.5 else 1)",
        "x + (1.001 if x == 0.5 else 1)",
        "x + 1.0",
    ]
    .map(|value| format!("def f(x): return {value}"));
    let ran = grade_in(&space, "t.jsonl", &samples.each_ref().map(|s| ("HumanEval/0", &s[..])));
    assert_eq!(ran.verdicts(), ["pass", "pass", "wrong", "wrong"]);
    assert_eq!(ran.rows()[3]["failure"]["expected"], "100000000000000000000000000002");
}

#[test]
fn special_comparisons_and_argument_types_are_honoured() {
    let tasks = [
        plus(
            "Mbpp/2",
            "similar_elements",
            "similar_elements = lambda a, b: a + b",
            json!([[[1], [2]]]),
            json!({}),
        ),
        plus(
            "Mbpp/737",
            "check_str",
            "import re\ncheck_str = lambda s: re.match('a', s)",
            json!([["a"], ["b"]]),
            json!([]),
        ),
        plus(
            "HumanEval/32",
            "find_zero",
            "find_zero = lambda xs: 1.0",
            json!([[[-1, 0, 1]]]),
            json!([]),
        ),
    ];
    let ran = grade(
        tasks,
        &[
            ("Mbpp/2", "def similar_elements(a, b): return list(b + a + ())"),
            ("Mbpp/2", "def similar_elements(a, b): return a"),
            ("Mbpp/737", "def check_str(s): return s == 'a'"),
            ("Mbpp/737", "def check_str(s): return True"),
            ("HumanEval/32", "def find_zero(xs): return -1"),
            ("HumanEval/32", "def find_zero(xs): return float('nan')"),
        ],
    );
    assert_eq!(ran.verdicts(), ["pass", "wrong", "pass", "wrong", "pass", "wrong"]);
}

#[test]
fn large_values_are_compared_page_by_page_with_or_without_a_cache() {
    let space = Workspace::new();
    let task = plus(
        "HumanEval/0",
        "f",
        "f = lambda c: c * 3_000_000",
        json!([["a"]]),
        json!([["b"], ["c"], ["d"]]),
    );
    space.records("t.jsonl", [task]).write("a-file", "");
    let late = "def f(c): return c * 2_999_999 + min(c, 'c')";
    let samples = [("HumanEval/0", "def f(c): return 3_000_000 * c"), ("HumanEval/0", late)];
    let cached = grade_in(&space, "t.jsonl", &samples).says("index 2999999");
    let mut command =
        space.command(&["grade", "s.jsonl", "--cases=t.jsonl", "--format=jsonl", "--no-record"]);
    command.env("REFGRADE_CACHE", space.path("a-file"));
    for ran in [cached, Ran::from(command, "")] {
        assert_eq!(ran.verdicts(), ["pass", "wrong"]);
        assert_eq!(ran.rows()[1]["failure"]["case"], "plus-3");
    }
}

#[test]
fn enormous_tables_are_compared_by_digest() {
    let task = plus("Mbpp/1", "f", "f = lambda c: [(c,) * 1000] * 4001", json!([["a"]]), json!([]));
    let ending = |row| format!("def f(c): return [(c,) * 1000] * 4000 + [{row} * 1000]");
    let samples = ["(c,)", "[c]", "('b',)"].map(ending);
    let ran = grade([task], &samples.each_ref().map(|code| ("Mbpp/1", &code[..])));
    assert_eq!(ran.says("Digest(rows=4001").verdicts(), ["pass", "wrong", "wrong"]);
}

#[test]
fn a_timeout_ends_the_task() {
    let inputs: Vec<Value> = (1..1000).map(|n| json!([n])).collect();
    let task = plus("HumanEval/0", "f", "f = abs", json!([[0]]), json!(inputs));
    let samples =
        ["def f(x):\n    while x: pass\n    return x", "import time\ndef f(x): time.sleep(100)"];
    let ran =
        grade([task], &samples.map(|code| ("HumanEval/0", code))).says("the last 998 did not run");
    assert_eq!(ran.verdicts(), ["timeout", "timeout"]);
    assert_eq!(ran.rows()[0]["failure"]["input"], "f(1)");
}

#[test]
fn an_oracle_that_fails_is_an_error() {
    let task = plus("HumanEval/0", "f", "f = lambda x: 1 / x", json!([[1]]), json!([[0]]));
    let ran = grade([task], &[("HumanEval/0", "f = abs")]).exits(2);
    assert_eq!(ran.says("f(0), the reference raised ZeroDivisionError").verdicts(), ["error"]);
}

#[test]
fn a_row_whose_own_solution_fails_its_tests_is_an_error_in_every_benchmark() {
    let with = |id, field: &str, tests: &str| {
        let mut row = plus(id, "f", "def f(x): return x", json!([[1]]), json!([[-1]]));
        row[field] = tests.into();
        row
    };
    let tasks = [
        mbpp(1, "def f(x): return x", "", &["assert f(-1) == 1"]),
        with("Mbpp/3", "assertion", "assert f(-1) == 1"),
        with("HumanEval/0", "test", "def check(candidate):\n    assert candidate(-1) == 1\n"),
        with("HumanEval/1", "test", "def check(candidate):\n    assert candidate(-1) == -1\n"),
    ];
    let samples = [
        ("Mbpp/1", "f = lambda x: x"),
        ("Mbpp/3", "f = abs"),
        ("HumanEval/0", "f = abs"),
        ("HumanEval/0", "f = lambda x: x"),
        ("HumanEval/1", "f = abs"),
    ];
    let ran = grade(tasks, &samples).exits(2).says("own solution fails `f(-1) == 1`");
    assert_eq!(ran.verdicts(), ["error", "error", "error", "error", "wrong"]);
}

fn published(name: &str) -> Vec<Value> {
    let mut file = std::fs::File::open(reference_data(&format!("humaneval/{name}"))).unwrap();
    let mut text = String::new();
    match name.ends_with(".gz") {
        true => flate2::read::GzDecoder::new(file).read_to_string(&mut text),
        false => file.read_to_string(&mut text),
    }
    .unwrap();
    #[derive(serde::Deserialize)]
    struct Row {
        task_id: Value,
        #[serde(alias = "code")]
        canonical_solution: String,
    }
    let sample = |line: &str| {
        let row: Row =
            serde_json::from_str(&line.replace("Infinity]", "0]").replace("Infinity,", "0,"))
                .unwrap();
        json!({"task_id": row.task_id, "completion": row.canonical_solution})
    };
    text.lines().map(sample).collect()
}

/// The tasks of a published file whose own solutions do not pass.
fn failing_references(name: &str, tasks: usize) -> Vec<Value> {
    let space = Workspace::new();
    // These two take longer than all the others together.
    let slow = |row: &Value| row["task_id"] == "Mbpp/255" || row["task_id"] == "Mbpp/599";
    space.records("s.jsonl", published(name).into_iter().filter(|row| !slow(row)));
    let cases = reference_data(&format!("humaneval/{name}"));
    let rows = space.grade(&["s.jsonl", "--cases", &cases, "--no-record"]).exits(0).rows();
    assert_eq!(rows.len(), tasks);
    rows.into_iter().filter(|row| row["verdict"] != "pass").collect()
}

#[test]
#[ignore = "second tier: needs the reference data"]
fn canonical_solutions_pass_humaneval_and_mbpp() {
    assert_eq!(failing_references("HumanEval.jsonl.gz", 164), [""; 0]);
    assert_eq!(failing_references("mbpp.jsonl", 974), [""; 0]);
}

#[test]
#[ignore = "second tier: needs the reference data"]
fn canonical_solutions_pass_the_plus_sets() {
    assert_eq!(failing_references("HumanEvalPlus.jsonl.gz", 164), [""; 0]);
    assert_eq!(failing_references("MbppPlus.jsonl.gz", 376), [""; 0]);
}

#[test]
#[ignore = "second tier: needs the reference data"]
fn verdicts_on_real_samples_agree_with_human_eval() {
    let [samples, cases] = ["samples.jsonl", "HumanEval.jsonl.gz"]
        .map(|name| reference_data(&format!("humaneval/{name}")));
    let rows =
        Workspace::new().grade(&[&samples, "--cases", &cases, "--no-record"]).exits(0).rows();
    assert_eq!(rows.len(), 656);
    for (row, line) in rows.iter().zip(std::fs::read_to_string(samples).unwrap().lines()) {
        let sample: Value = serde_json::from_str(line).unwrap();
        // This one is right, and takes about as long as both graders allow.
        if row["problem"] == "HumanEval/129" && row["model"] == "gpt-4-1106-preview" {
            assert!(row["verdict"] == "pass" || row["verdict"] == "timeout", "{row}");
        } else {
            assert_eq!(sample["human_eval_passed"], row["verdict"] == "pass", "{row}");
        }
    }
}
