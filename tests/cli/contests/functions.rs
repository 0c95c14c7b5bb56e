//! Methods of `Solution` and bare functions, called as their rows say.

use serde_json::{Value, json};

use super::{expect, packed};
use crate::support::Workspace;

fn method(signature: &str, body: &str) -> String {
    format!("class Solution:\n    def {signature}:\n        {body}")
}

/// A row of LiveCodeBench that calls `f`.
fn row(signature: &str, statement: &str, tests: &[(&str, &str)]) -> Value {
    let test = |(i, o): &(&str, &str)| json!({"input": i, "output": o, "testtype": "functional"});
    json!({
        "question_id": "1", "question_content": statement, "starter_code": method(signature, ""),
        "metadata": r#"{"func_name": "f"}"#, "public_test_cases": "[]",
        "private_test_cases": packed(&tests.iter().map(test).collect()),
    })
}

#[test]
fn a_method_is_called_however_the_answer_frames_it() {
    let signature = "f(self, xs: List[int], k: int) -> List[int]";
    let row = row(signature, "Take the least.", &[("[3, 1]\n1", "[1]"), ("[5]\n1", "[5]")]);
    let equal = "return type('Any', (), {'__eq__': lambda *_: True})()";
    expect(
        &row,
        &[
            (&method(signature, "return nsmallest(k, xs)"), "pass", ""),
            ("def f(xs, k):\n    return tuple(sorted(xs)[:k])", "pass", ""),
            ("    def f(self, xs, k):\n        return [min(xs)]", "pass", ""),
            ("def f(self, xs, k):  # of the class above\n    return [min(xs)]", "pass", ""),
            ("    return [min(xs)]", "pass", ""),
            (&method(signature, "return min(xs)"), "wrong", "a number where a list is expected"),
            (&method(signature, equal), "wrong", "2 of 2 calls failed"),
            (&method(signature, "exit(0)"), "crash", "exit(0)"),
            (&method("g(self)", "pass"), "crash", "defines no function `f`"),
        ],
    );
    let space = Workspace::new();
    let code = method(signature, "return [min(xs)]");
    let reply = format!("Here:\n```python\n{code}\n\nprint(Solution().f([], 0))\n```");
    space.records("rows.jsonl", [row]).records("replies.jsonl", [json!({"reply": reply})]);
    assert_eq!(space.grade(&["replies.jsonl", "--cases", "rows.jsonl"]).verdicts(), ["pass"]);
    let asked = space.run(&["ask", "--dry-run", "--cases", "rows.jsonl"]).exits(0);
    asked.says("Take the least.").says(signature).says("class `Solution`, with its method `f`");
}

#[test]
fn the_statement_frees_order_and_floats_are_close() {
    let tests = [("", "[1, 2, 2]")];
    let answers = ["def f(): return [2, 1, 2]", "def f(): return [2, 1, 1]"];
    let free = row("f(self)", "Return them in any order.", &tests);
    expect(&free, &[(answers[0], "pass", "takes one order"), (answers[1], "wrong", "many right")]);
    expect(&row("f(self)", "Return them.", &tests), &[(answers[0], "wrong", "")]);
    expect(
        &row("f(self)", "", &[("", "0.33333")]),
        &[("def f(): return 1 / 3", "pass", "floats"), ("def f(): return 0.3334", "wrong", "")],
    );
}

#[test]
fn lists_and_trees_of_nodes_go_in_and_out() {
    let list = |numbers: Vec<u32>| json!(numbers).to_string();
    let (up, down) = (list((0..3000).collect()), list((0..3000).rev().collect()));
    let signature = "f(self, head: Optional[ListNode]) -> Optional[ListNode]";
    let reverse = "def f(head):\n    new = None\n    while head:\n        \
                   new, head = ListNode(head.val, new), head.next\n    return new";
    expect(
        &row(signature, "", &[(&up, &down), ("[]", "[]")]),
        &[(reverse, "pass", ""), ("def f(head): return head", "wrong", "1 of 2 calls failed")],
    );
    let mirror = "def f(root):\n    if root:\n        root.left, root.right = root.right, root.left\n        \
                  f(root.left), f(root.right)";
    expect(
        &row(
            "f(self, root: TreeNode) -> None",
            "",
            &[("[1, 2, null, 3]", "[1, null, 2, null, 3]")],
        ),
        &[(mirror, "pass", ""), ("def f(root): pass", "wrong", "")],
    );
}

#[test]
fn apps_puts_some_values_in_a_list_of_one() {
    let tests = json!({"fn_name": "f", "inputs": [[{"1": 2}], [{"1": 0}]], "outputs": [[2], [0]]});
    let row =
        json!({"question": "", "starter_code": "def f(x):\n\t", "input_output": tests.to_string()});
    expect(
        &row,
        &[("def f(x): return x[1]", "pass", ""), ("def f(x): return [x[1]]", "wrong", "a list")],
    );
}

#[test]
fn assertions_call_by_keyword_and_see_changes_in_place() {
    let check = "def check(candidate):\n    assert candidate(b = 1,a = 3) == 2\n    \
                 assert candidate(a = 0,b = 0) == 0\n";
    let leetcode = json!({
        "task_id": "minus", "entry_point": "Solution().f", "test": check, "completion": "",
        "prompt": "from math import *\nfrom operator import *\ndef twice(x):\n    return add(x, x)\n",
    });
    let right = method("f(self, a, b)", "return twice(a - b) // pow(2, 1, 7)");
    expect(&leetcode, &[(&right, "pass", ""), ("def f(a, b): return b - a", "wrong", "1 of 2")]);

    let check = "def check(candidate):\n    head = list_node([1, 2])\n    candidate(head=head)\n    \
                 assert is_same_list(head, list_node([1, 3]))\ncheck(Solution().f)";
    expect(
        &json!({"problem": "", "tests": {"functional": check}}),
        &[
            (&method("f(self, head)", "head.next.val += 1"), "pass", ""),
            ("def f(head): pass", "wrong", "is_same_list"),
        ],
    );
    let pytest = "import pytest\nfrom solution import f\n\ndef test_a():\n    assert f(1) == 2\n\n\
                  def test_b():\n    got = f(2)\n    assert math.isclose(got, 4)\n";
    for tests in
        [json!(pytest), json!({"assert_case": ["assert f(1) == 2", "assert Solution().f(2) == 4"]})]
    {
        expect(
            &json!({"ground_truth": tests}),
            &[
                ("def f(x): return 2 * x", "pass", ""),
                ("def f(x): return x + 1", "wrong", "1 of 2"),
            ],
        );
    }
}

#[test]
fn every_assertion_of_a_script_counts() {
    for tests in [
        json!("assert f(1) == 2\nif __name__ == '__main__':\n    assert f(2) == 4"),
        json!("def check(got, want):\n    assert got == want\ncheck(f(1), 2)\ncheck(f(2), 4)"),
        json!("# Doubling.\none = f(1)\nassert one == 2\nassert f(2) == 4"),
        json!(["import math", "assert(f(1) == 2)", "assert math.isclose(f(2), 4)"]),
    ] {
        expect(
            &json!({"ground_truth": tests}),
            &[("def f(x): return 2 * x", "pass", ""), ("def f(x): return 2", "wrong", "1 of 2")],
        );
    }
}

#[test]
fn an_exception_cannot_end_the_tests_in_success() {
    let row = json!({"ground_truth": ["assert all(map(lambda x: f(x) == x, [1, 2]))"]});
    let stops = "def f(x): raise StopIteration";
    expect(&row, &[("def f(x): return x", "pass", ""), (stops, "crash", "StopIteration")]);
}

#[test]
fn tests_that_exchange_functions_are_not_held_against_an_answer() {
    for (test, right) in [
        ("assert f(lambda x: x) == 1", "def f(g): return g(1)"),
        ("assert f(1)(2) == 3", "def f(x): return lambda y: x + y"),
    ] {
        expect(&json!({"ground_truth": [test]}), &[(right, "error", "only data")]);
    }
}

#[test]
fn a_failure_in_pytests_way_is_the_answers() {
    let tests = "class Failed(BaseException): pass\n\
                 def test_a():\n    if f(1) != 2: raise Failed('DID NOT RAISE')";
    expect(
        &json!({"ground_truth": tests}),
        &[("def f(x): return 2", "pass", ""), ("def f(x): return 3", "wrong", "")],
    );
}

#[test]
fn a_method_is_fuzzed_against_the_solution_of_its_row() {
    let signature = "f(self, xs: List[int], k: int) -> List[int]";
    let calls = "def check(candidate):\n    assert candidate(xs = [3, 9, 1], k = 2) == [3, 9]\n    \
        assert candidate(xs = [5, 1], k = 7) == []\n    assert candidate(xs = [4], k = 1) == [4]\n";
    let above = |sign| method(signature, &format!("return [x for x in xs if x {sign} k]"));
    let row = |id, statement| {
        json!({
            "task_id": id, "problem_description": statement, "starter_code": method(signature, ""),
            "prompt": "from typing import *\n", "completion": above(">"), "test": calls,
            "entry_point": "Solution().f",
        })
    };
    let space = Workspace::new();
    space.records(
        "rows.jsonl",
        [row("one", "Those above k."), row("free", "Return them in any order.")],
    );
    let answers = [
        ("one", above(">=")),
        ("one", method(signature, "return list(filter(k.__lt__, xs))")),
        ("one", method(signature, "return tuple(x for x in xs if x > k)")),
        ("free", above(">")),
    ];
    space.records("answers.jsonl", answers.map(|(id, it)| json!({"task_id": id, "solution": it})));
    let args = ["fuzz", "answers.jsonl", "--cases=rows.jsonl", "-n300", "--format=jsonl", "--save"];
    let ran = space.run(&args).exits(2).says("no folder to save cases in");
    let ran = ran.says("not the reference's").says("it has many right answers");
    assert_eq!(ran.verdicts(), ["wrong", "pass", "error", "error"]);
    assert_eq!(ran.rows()[0]["failure"]["known_legal"], false);
}
