//! Fuzzing functions with no generator.

use serde_json::{Value, json};

use crate::support::Workspace;

fn own(yaml: &str, reference: &str) -> Workspace {
    let space = Workspace::new();
    space.write("cases/f/problem.yaml", format!("function: f\noracle: r.py\n{yaml}"));
    space.write("cases/f/r.py", reference);
    space
}

fn fuzz(space: &Workspace, args: &[&str]) -> Vec<Value> {
    space.run(&[&["fuzz", "--format", "jsonl", "-n", "300"], args].concat()).rows()
}

/// The failing call, or else the verdict.
fn outcomes(rows: &[Value]) -> Vec<&str> {
    rows.iter()
        .filter_map(|row| row["failure"]["input"].as_str().or(row["verdict"].as_str()))
        .collect()
}

fn samples<'a>(space: &Workspace, all: impl IntoIterator<Item = (&'a str, &'a str)>) {
    let sample = |(task, body)| json!({"task_id": task, "completion": format!("    {body}\n")});
    space.records("samples.jsonl", all.into_iter().map(sample));
}

const TOTAL: &str = "def f(xs):\n    return sum(xs)\n";
const CASES: &str = "cases:\n  - args: [[3, 5, 9]]\n  - args: [[8, 2]]\n";

#[test]
fn cases_alone_lead_to_a_small_input_that_is_not_known_to_be_legal() {
    let space = own(CASES, TOTAL);
    space.write("rare.py", "def f(xs):\n    return sum(x for x in xs if x != 4321)\n");
    space.write("right.py", TOTAL);
    // The examples show no empty list, and no number below 1.
    space.write("timid.py", "def f(xs):\n    return xs[0] + sum(map(abs, xs[1:]))\n");
    let rows = fuzz(&space, &["rare.py", "right.py", "timid.py"]);
    assert_eq!(outcomes(&rows), ["f([4321])", "pass", "pass"]);
    assert_eq!(rows[0]["failure"]["known_legal"], false);
    assert_eq!(space.grade(&["rare.py"]).verdicts(), ["pass"]);
    space.run(&["fuzz", "rare.py", "--save"]).exits(1).says("not known to be legal");
    assert_eq!(space.grade(&["rare.py", "right.py"]).verdicts(), ["wrong", "pass"]);
}

#[test]
fn a_validator_widens_the_search_and_bounds_it() {
    let space = own(&format!("validator: v.py\n{CASES}"), TOTAL);
    space.write("cases/f/v.py", "assert input() != '[[]]'\n");
    space.write("empty.py", "def f(xs):\n    return xs[0] + sum(xs[1:])\n");
    space.write("signs.py", "def f(xs):\n    return sum(map(abs, xs))\n");
    let rows = fuzz(&space, &["empty.py", "signs.py"]);
    assert_eq!(outcomes(&rows), ["pass", "f([-1])"]);
    assert_eq!(rows[1]["failure"]["known_legal"], true);
}

#[test]
fn type_hints_serve_where_there_is_no_case() {
    let reference = "def f(rows: list[tuple[str, int | None]]):\n    return len(rows)\n";
    let space = own("", reference);
    space.write("p.py", "def f(rows):\n    return sum(n is not None for _, n in rows)\n");
    assert_eq!(outcomes(&fuzz(&space, &["p.py"])), ["f([('a', None)])"]);
    space.write("cases/f/r.py", "def f(rows):\n    return len(rows)\n");
    space.run(&["fuzz", "p.py"]).exits(2).says("no type hints");
}

#[test]
fn no_answer_is_blamed_where_the_oracle_fails_or_wavers() {
    let reference = "import os\ndef f(n):\n    if n % 5 == 0:\n        raise ValueError\n    \
        if n % 5 == 1:\n        return os.urandom(9).hex()\n    if n % 5 != 2:\n        return n\n";
    let space = own("cases:\n  - args: [3]\n  - args: [14]\n", reference);
    space.write("p.py", "def f(n):\n    return n\n");
    assert_eq!(space.run(&["fuzz", "p.py", "-n", "40", "--format", "jsonl"]).verdicts(), ["pass"]);
}

#[test]
fn what_one_call_leaves_for_the_next_is_no_counterexample() {
    let space = own(CASES, TOTAL);
    space.write("p.py", "def f(xs, seen=[]):\n    seen += xs\n    return sum(seen)\n");
    assert_eq!(space.run(&["fuzz", "p.py", "-n", "9", "--format", "jsonl"]).verdicts(), ["pass"]);
}

#[test]
fn an_exponential_answer_is_out_of_time_and_a_linear_one_is_not() {
    let yaml = "limits: {time: 300ms}\ncases:\n  - args: [3]\n  - args: [9]\n";
    let space = own(yaml, "def f(n):\n    return pow(2, n, 1009)\n");
    space.write("twice.py", "def f(n):\n    return (f(n - 1) + f(n - 1)) % 1009 if n else 1\n");
    space.write("once.py", "def f(n):\n    return 2**n % 1009\n");
    let rows = fuzz(&space, &["twice.py", "once.py"]);
    assert_eq!([&rows[0]["verdict"], &rows[1]["verdict"]], ["timeout", "pass"]);
}

fn plus_set() -> Workspace {
    let row = |id: &str, name: &str, prompt: &str, solution: &str, contract: &str, base: Value| {
        json!({"task_id": id, "entry_point": name, "prompt": prompt, "canonical_solution": solution,
            "contract": contract, "base_input": base, "plus_input": [], "atol": 0})
    };
    let (space, contract) = (Workspace::new(), "\n    assert n >= 0 # $_CONTRACT_$\n");
    let half = row(
        "HumanEval/1",
        "half",
        "def half(n):\n",
        "    return n // 2\n",
        contract,
        json!([[4], [8]]),
    );
    let shared = row(
        "Mbpp/2",
        "similar_elements",
        "def similar_elements(a, b):\n",
        "    return tuple(set(a) & set(b))\n",
        "",
        json!([[[1, 2, 2], [2, 5]], [[7], [3, 7, 4]]]),
    );
    space.records("plus.jsonl", [half, shared]);
    space
}

#[test]
fn samples_get_a_row_each_and_their_counterexamples_become_a_suite() {
    let space = plus_set();
    samples(
        &space,
        [
            ("HumanEval/1", "return (n + 1) // 2"),
            ("Mbpp/2", "return sorted(set(a) & set(b), reverse=True)"),
            ("HumanEval/1", "return abs(n) >> 1"),
            ("Mbpp/2", "return [x for x in a if x in b][:1]"),
            ("HumanEval/1", "return ("),
        ],
    );
    let args = ["samples.jsonl", "--cases", "plus.jsonl", "--save"];
    let rows = fuzz(&space, &args);
    let found = outcomes(&rows);
    assert_eq!(
        [found[0], found[1], found[2], found[4]],
        ["half(1)", "pass", "pass", "compile_error"]
    );
    assert!(found[3].starts_with("similar_elements(("), "{found:?}");
    assert_eq!([0, 3].map(|at| &rows[at]["failure"]["known_legal"]), [true, false]);

    let saved = space.read("plus.found.jsonl");
    assert_eq!(outcomes(&fuzz(&space, &[&args[..], &["-j", "1"]].concat())), found);
    assert_eq!(space.read("plus.found.jsonl"), saved);
    let graded = space.grade(&["samples.jsonl", "--cases", "plus.found.jsonl"]);
    assert_eq!(graded.verdicts(), ["wrong", "pass", "pass", "wrong", "compile_error"]);
    assert_eq!(graded.rows()[0]["benchmark"], "HumanEval+ found");
    assert_eq!(graded.rows()[0]["failure"]["case"], "found-1");
}

#[test]
fn tests_that_are_code_give_their_calls_and_keep_their_own_rule() {
    let row = |id: &str, test: &str| {
        json!({"task_id": id, "entry_point": "f", "prompt": "def f(xs):\n",
            "canonical_solution": "    return sorted(xs)\n",
            "test": format!("def check(candidate):\n    assert {test} == [1, 2, 3]\n")})
    };
    let space = Workspace::new();
    let tasks = [row("T/1", "candidate([3, 1, 2])"), row("T/2", "sorted(candidate([3, 1, 2]))")];
    space.records("plain.jsonl", tasks);
    samples(&space, [("T/1", "return sorted(xs, key=str)"), ("T/2", "return xs")]);
    let rows = fuzz(&space, &["samples.jsonl", "--cases", "plain.jsonl"]);
    assert_eq!([&rows[0]["verdict"], &rows[1]["verdict"]], ["wrong", "error"]);
    assert!(rows[1]["findings"][0].as_str().unwrap().contains("not the reference's"));
}
