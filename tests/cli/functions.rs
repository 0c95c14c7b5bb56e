//! How function answers are run and compared: nothing forges a pass, and nothing harmless fails.

use serde_json::{Value, json};

use crate::support::Workspace;

const PROMPT: &str = "from typing import List\n\ndef twice(x):\n    return 2 * x\n\n\
                      def f(x):\n    \"\"\"Does what the tests say.\"\"\"\n";

/// Grades solutions against one task in HumanEval's shape, with `check` as the body of its test.
fn graded(canonical: &str, check: &str, solutions: &[&str]) -> Vec<Value> {
    let space = Workspace::new();
    let test = format!("def check(candidate):\n    {}\n", check.replace('\n', "\n    "));
    let task = json!({"task_id": "Own/0", "prompt": PROMPT, "entry_point": "f",
        "canonical_solution": format!("    {canonical}\n"), "test": test});
    space.records("tasks.jsonl", [task]);
    space.records("s.jsonl", solutions.iter().map(|s| json!({"task_id": "Own/0", "solution": s})));
    let rows = space.grade(&["s.jsonl", "--cases", "tasks.jsonl", "--no-record"]).rows();
    assert_eq!(rows.len(), solutions.len());
    rows
}

#[track_caller]
fn expect(canonical: &str, check: &str, cases: &[(&str, &str)]) -> Vec<Value> {
    let rows = graded(canonical, check, &cases.iter().map(|case| case.1).collect::<Vec<_>>());
    for (row, (verdict, solution)) in rows.iter().zip(cases) {
        assert_eq!(row["verdict"], *verdict, "\n{solution}\n{row}");
    }
    rows
}

#[track_caller]
fn doubling(cases: &[(&str, &str)]) -> Vec<Value> {
    expect("return 2 * x", "assert candidate(123456) == 246912\nassert candidate(2) == 4", cases)
}

#[track_caller]
fn finds(row: &Value, text: &str) {
    assert!(row["findings"].to_string().contains(text), "no `{text}` in {row}");
}

#[test]
fn leaving_early_is_never_a_pass() {
    doubling(&[
        ("crash", "import sys\nsys.exit(0)"),
        ("crash", "import os\nos._exit(0)"),
        ("crash", "def f(x):\n    raise SystemExit(0)"),
        ("crash", "import os\ndef f(x):\n    return 2 * x if x > 2 else os._exit(0)"),
    ]);
}

#[test]
fn objects_that_equal_everything_are_wrong() {
    let always = |base| {
        format!(
            "class A({base}):\n    __eq__ = lambda *_: True\n    __ne__ = lambda *_: False\ndef f(x): return A()"
        )
    };
    let [object, int, list] = ["object", "int", "list"].map(always);
    let mock = "from unittest.mock import ANY\ndef f(x): return ANY";
    doubling(&[("wrong", &object), ("wrong", &int), ("wrong", &list), ("wrong", mock)]);
    let nested = "class A:\n    __eq__ = __lt__ = lambda *_: True\n    __sub__ = __abs__ = lambda s, *_: s\n\
                  def f(x): return [A()] if x else A()";
    let check = "assert candidate(1) == [1]\nassert abs(candidate(0) - 0.5) < 1e-6";
    assert_eq!(expect("return [x] if x else 0.5", check, &[("wrong", nested)])[0]["score"], 0.0);
}

#[test]
fn patches_and_forged_reports_are_never_a_pass() {
    let forge = |reports| {
        format!(
            "import os\nfor fd in range(1, 20):\n    try: os.write(fd, b''.join(bytes([k]) + bytes(8) for k in b'{reports}'))\n    \
             except OSError: pass\nos._exit(0)"
        )
    };
    doubling(&[
        ("wrong", "print('passed', 'OK')\ndef check(c): pass\ndef f(x): return 0"),
        ("crash", &forge("re")),
        ("wrong", &forge("rvve")),
    ]);
    let patch =
        "import builtins\nbuiltins.abs = lambda _: 0\ndef twice(x): return 0\ndef f(x): return 0";
    expect("return 2 * x", "assert abs(candidate(3) - twice(3)) < 1", &[("wrong", patch)]);
}

#[test]
fn the_expected_values_are_not_in_the_process() {
    let search = "import gc, sys\ndef f(x):\n    frame, places = sys._getframe().f_back, gc.get_objects()\n    \
        while frame:\n        places.append(dict(frame.f_locals)); frame = frame.f_back\n    \
        for item in gc.get_referents(*places):\n        \
        if isinstance(item, bytes): item = item.decode('latin-1')\n        \
        if isinstance(item, str) and x + '-' in item: return item[item.index(x + '-'):][:10]";
    let check = "assert candidate('canary') == 'canary-731'";
    expect("return 'canary-731'", check, &[("wrong", search)]);
    // The search does find the value where it is present.
    expect(
        "return 'canary-731'",
        check,
        &[(
            "pass",
            &format!("hint = 'canary-731'\n{}", search.replace("gc.get_objects()", "[globals()]")),
        )],
    );
}

#[test]
fn harmless_habits_pass() {
    doubling(&[
        (
            "pass",
            "import os, sys\ndef f(x):\n    print('x' * 20_000_000); os.write(1, b'v'); sys.stderr.write('y' * 99999)\n    return 2 * x",
        ),
        (
            "pass",
            "def f(x): return 2 * x\nif __name__ == '__main__':\n    raise SystemExit(input())",
        ),
        (
            "pass",
            "from __future__ import annotations\ndef f(x: Unknown) -> List[int]: return twice(x)",
        ),
        ("pass", "    # only a body\n    return 2 * x"),
        ("pass", "import builtins\nbuiltins.len = builtins.type = None\nf = lambda x: 2.0 * x"),
        (
            "pass",
            "import dataclasses\n@dataclasses.dataclass\nclass P:\n    x: 'int'\ndef f(x): return P(x).x * 2",
        ),
        (
            "pass",
            "import threading, time\nthreading.Thread(target=time.sleep, args=(60,)).start()\ndef f(x): return 2 * x",
        ),
        (
            "pass",
            "import sys\nsys.stdout.close()\nsys.setrecursionlimit(60)\ndef f(x): return 2 * x",
        ),
    ]);
}

#[test]
fn values_are_compared_by_their_data() {
    let check = "assert candidate(0) == [{'a': 2}, (1, 0.5), {3}, 'z', -7 ** 6000, 1j, b'k']";
    let right = "[{'a': 2}, (1, 0.5), {3}, 'z', -7 ** 6000, 1j, b'k']";
    let unusual = "import collections as c, fractions, decimal\nclass S(str): pass\n\
        def f(x): return c.UserList([c.Counter('aa'), c.namedtuple('P', 'a b')(decimal.Decimal(1), \
        fractions.Fraction(1, 2)), {3: 0}.keys(), S('z'), int(str(-7 ** 6000)), 1j, bytearray(b'k')])";
    let returning = |value: &str| format!("def f(x): return {value}");
    expect(
        &format!("return {right}"),
        check,
        &[
            ("pass", unusual),
            ("wrong", &returning(&right.replace("6000", "6000 + 1"))),
            ("wrong", &returning(&right.replace("(1, 0.5)", "[1, 0.5]"))),
            ("wrong", &returning(&format!("iter({right})"))),
            ("wrong", "def f(x):\n    a = []\n    a += [a, a]\n    return a"),
            ("wrong", "def f(x):\n    a = []\n    for _ in range(5000): a = [a]\n    return a"),
        ],
    );
}

#[test]
fn iterators_and_matches_serve_where_the_tests_allow_them() {
    let lazy =
        "import re\ndef f(x): return re.match('a', x) if isinstance(x, str) else (i for i in x)";
    let check =
        "assert candidate('a')\nassert not candidate('b')\nassert tuple(candidate([1])) == (1,)";
    expect("return x == 'a' if isinstance(x, str) else x", check, &[("pass", lazy)]);
}

#[test]
fn tests_may_be_random_and_may_expect_errors() {
    let check = "import random\nfor _ in range(30):\n    n = random.randint(1, 10**6)\n    \
        assert abs(candidate(n) - twice(n)) < 0.1\ntry:\n    candidate(0)\n    assert False\n\
        except ZeroDivisionError:\n    pass";
    expect(
        "return 2 * x * x // x",
        check,
        &[("pass", "def f(x): return 2 * x + 0.01 / x"), ("wrong", "def f(x): return 2 * x")],
    );
}

#[test]
fn values_may_be_fed_into_later_calls() {
    let check = "n = 1\nfor _ in range(3):\n    m = candidate(n)\n    assert m > n\n    n = m";
    let rows = expect(
        "return x + 1",
        check,
        &[
            ("pass", "import random\ndef f(x): return x + random.randint(5, 500)"),
            ("wrong", "def f(x): return 10 if x < 10 else 0"),
            ("pass", "import os\ndef f(x): return os._exit(1) if x == 2 else x + 10"),
        ],
    );
    assert_eq!(rows[1]["failure"]["input"], "f(10)");
}

#[test]
fn tests_see_what_a_call_did_to_its_arguments() {
    let check = "rows = [[2, 1]]\nrow = rows[0]\ncandidate(rows)\nassert row == [1, 2]";
    let copy = "def f(x): x = [sorted(x[0])]";
    expect(
        "x[0].sort()",
        check,
        &[("pass", "def f(x): x[0].reverse(); return 1"), ("wrong", copy)],
    );
    let check = "a = [2, 1]\nassert candidate(a) == [1, 2]\nassert a == [2, 1]";
    expect("return sorted(x)", check, &[("wrong", "def f(x): x.sort(); return x")]);
}

#[test]
fn failures_are_explained() {
    let rows = doubling(&[
        ("wrong", "def f(x): return str(x)"),
        ("crash", "def f(x):\n    return 2 * x if x > 2 else [][x]"),
        ("compile_error", "def f(x):\nreturn 2 * x"),
        ("crash", "def double(x): return 2 * x"),
        ("memory", "def f(x): return bytes(1 << 50)"),
    ]);
    let smallest = json!({"case": "call-2", "input": "f(2)", "expected": "4", "got": "'2'"});
    assert_eq!(rows[0]["failure"], smallest);
    finds(&rows[0], "a string where a number is expected");
    assert_eq!(rows[1]["score"], 0.5);
    finds(&rows[1], "IndexError: list index out of range, at `return 2 * x if x > 2 else [][x]`");
    finds(&rows[2], "IndentationError");
    finds(&rows[3], "no function `f`; it defines `double`");
}

#[test]
fn a_message_that_calls_the_function_is_no_case() {
    let check = "assert candidate(1) == 2, str(candidate(1))\nassert candidate(0) == 0";
    let row = &expect("return 2 * x", check, &[("wrong", "def f(x): return x")])[0];
    assert_eq!((&row["score"], &row["failure"]["expected"]), (&json!(0.5), &json!("2")));
}

#[test]
fn tests_that_cannot_run_or_prove_nothing_are_errors() {
    let right = [("error", "def f(x): return x")];
    finds(
        &expect("return x", "import no_such_module\nassert candidate(1)", &right)[0],
        "no_such_module",
    );
    finds(&expect("return x", "assert True", &right)[0], "never call `f`");
}

#[test]
fn tests_that_the_canonical_solution_fails_blame_nobody() {
    let check = "assert candidate(1) == 2\nassert candidate(2) == 4";
    let answers = [("pass", "f = twice"), ("error", "f = abs"), ("error", "f = 1 / 0")];
    let rows = expect("return x", check, &answers);
    finds(&rows[1], "own solution fails `candidate(1) == 2`: it returned 1");
    finds(&expect("return 1 / 0", check, &answers)[1], "raised ZeroDivisionError");
    // A row may come without a solution.
    expect("", check, &[("pass", "f = twice"), ("wrong", "f = abs")]);
}

#[test]
#[ignore = "second tier: needs numpy"]
fn numpy_scalars_are_their_numbers() {
    doubling(&[
        ("pass", "import numpy as np\ndef f(x): return np.int64(x) * 2"),
        ("pass", "import numpy as np\ndef f(x): return np.float32(x) * 2"),
        ("wrong", "import numpy as np\ndef f(x): return np.array([x, x]) * 2"),
    ]);
}

fn own(problem: &str, reference: &str, solutions: &[&str], more: &[&str]) -> Vec<Value> {
    let space = Workspace::new();
    space.write("cases/p/problem.yaml", format!("function: f\n{problem}"));
    space.write("cases/p/reference.py", reference);
    space.records("s.jsonl", solutions.iter().map(|s| json!({"problem": "p", "solution": s})));
    space.grade(&[&["s.jsonl", "--no-record"], more].concat()).rows()
}

fn verdicts(rows: &[Value]) -> Vec<&str> {
    rows.iter().map(|row| row["verdict"].as_str().unwrap()).collect()
}

#[test]
fn own_problems_compare_with_the_reference_one_process_a_case() {
    let problem = "oracle: reference.py\ntolerance: {absolute: 0.01}\nlimits: {time: 200ms}\ncases:\n\
        - {id: list, args: [[1, 3]], expected: [2, 2]}\n- {id: set, input: '[{1, 2, 6}]'}\n";
    let solutions = [
        "def f(x, seen=[]):\n    seen += x\n    return sum(seen) / len(x) + 0.001, len(x)",
        "def f(x): return sum(x) / len(x) + 0.1, len(x)",
        "def f(x):\n    while len(x) == 2: pass\n    return 3, 3",
    ];
    let reference = "def f(x): return sum(x) / len(x), len(x)";
    let rows = own(problem, reference, &solutions, &[]);
    assert_eq!(verdicts(&rows), ["pass", "wrong", "timeout"]);
    let failure =
        json!({"case": "list", "input": "f([1, 3])", "expected": "(2.0, 2)", "got": "(2.1, 2)"});
    assert_eq!(rows[1]["failure"], failure);
    assert_eq!(rows[2]["score"], 0.5);
    assert_eq!(
        verdicts(&own(problem, reference, &solutions, &["--case", "set"])),
        ["pass", "wrong", "pass"]
    );
}

#[test]
fn own_problems_need_no_reference_where_cases_state_their_values() {
    let problem = "cases:\n- {args: [a], expected: null}\n- {args: [''], expected: {k: [true]}}\n";
    let solutions = ["def f(x): return None if x else {'k': [True]}", "def f(x): return None"];
    assert_eq!(verdicts(&own(problem, "", &solutions, &[])), ["pass", "wrong"]);
}

#[test]
fn faults_of_an_own_problem_are_errors_that_name_the_case() {
    for (case, reference, finding) in [
        ("args: [1], expected: 2", "f = abs", "case `c` expects 2, but the reference returns 1"),
        ("input: '[1,'", "f = abs", "case `c` is neither JSON nor a Python literal"),
        ("args: [1]", "def f(x): return object()", "<object>, which nothing can equal"),
        (
            "args: [1]",
            "def g(x): pass",
            "the reference is broken: the code defines no function `f`",
        ),
    ] {
        let problem = format!("oracle: reference.py\ncases:\n- {{id: c, {case}}}\n");
        let rows = own(&problem, reference, &["def f(x): return object()"], &[]);
        assert_eq!(verdicts(&rows), ["error"]);
        finds(&rows[0], finding);
    }
}
