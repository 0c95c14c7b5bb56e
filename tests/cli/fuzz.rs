//! Searching for counterexamples, and shrinking them.

use serde_json::Value;

use crate::support::Workspace;

const SORTS: &str = "input()\nprint(*sorted(map(int, input().split())))\n";
const DROPS_REPEATS: &str = "input()\nprint(*sorted(set(map(int, input().split()))))\n";
const GENERATE: &str = "import random, sys\nseed, size = map(int, sys.argv[1:])\nrandom.seed(seed)\n\
    n = 20 + size\nprint(n)\nprint(*[random.randint(100, 400) for _ in range(n)])\n";
const VALIDATE: &str = "n = int(input())\nv = list(map(int, input().split()))\n\
    assert n == len(v) >= 1 and all(100 <= x <= 400 for x in v)\n";

fn sorting(tools: &str) -> Workspace {
    let space = Workspace::new();
    space.write(
        "cases/sort/problem.yaml",
        format!("oracle: sort.py\n{tools}cases:\n  - input: \"2\\n300 200\\n\"\n"),
    );
    space
        .write("cases/sort/sort.py", SORTS)
        .write("cases/sort/g.py", GENERATE)
        .write("cases/sort/v.py", VALIDATE);
    space.write("right.py", SORTS).write("wrong.py", DROPS_REPEATS);
    space
}

const BOTH: &str = "generator: g.py\nvalidator: v.py\n";

fn failing_input(row: &Value) -> &str {
    row["failure"]["input"].as_str().unwrap()
}

#[test]
fn a_bug_on_equal_values_shrinks_to_two_of_them_and_joins_the_suite() {
    let space = sorting(BOTH);
    assert_eq!(space.grade(&["wrong.py"]).verdicts(), ["pass"]);
    let rows = space.run(&["fuzz", "wrong.py", "--save", "--format", "jsonl"]).exits(1).rows();
    assert_eq!(failing_input(&rows[0]), "2\n100 100\n");
    assert_eq!(space.grade(&["wrong.py", "right.py"]).verdicts(), ["wrong", "pass"]);
}

#[test]
fn a_right_program_survives() {
    sorting(BOTH).run(&["fuzz", "right.py", "-n", "30"]).exits(0).says("30 generated inputs");
}

#[test]
fn a_seed_repeats_whatever_the_jobs() {
    let space = sorting(BOTH);
    let found = |seed: &str, jobs: &str| {
        let args =
            ["fuzz", "wrong.py", "--shrink", "0", "--format", "jsonl", "--seed", seed, "-j", jobs];
        space.run(&args).exits(1).rows()[0]["failure"].clone()
    };
    assert_eq!(found("5", "1"), found("5", "4"));
    assert_ne!(found("5", "1"), found("6", "1"));
}

#[test]
fn grade_shrinks_only_where_a_smaller_input_is_known_to_be_legal() {
    let long = "6\n150 310 220 310 400 180\n";
    for (tools, shrunk) in [("validator: v.py\n", "2\n100 100\n"), ("", long)] {
        let space = sorting(tools);
        space.write("cases/sort/long.in", long);
        let rows = space.grade(&["wrong.py"]).exits(0).rows();
        assert_eq!(
            (failing_input(&rows[0]), rows[0]["failure"]["case"].as_str()),
            (shrunk, Some("long"))
        );
    }
}

#[test]
fn shrinking_keeps_the_kind_of_failure() {
    let space = sorting("validator: v.py\n");
    space.write("cases/sort/problem.yaml", "oracle: sort.py\nvalidator: v.py\n");
    space.write("cases/sort/long.in", "6\n150 310 220 330 400 180\n");
    space.write("p.py", "assert int(input()) >= 3\nprint('no')\n");
    let rows = space.grade(&["p.py"]).rows();
    assert_eq!(
        (rows[0]["verdict"].as_str(), failing_input(&rows[0])),
        (Some("wrong"), "3\n100 100 100\n")
    );
}

#[test]
fn a_function_is_fuzzed_by_its_arguments() {
    let space = Workspace::new();
    space.write(
        "cases/total/problem.yaml",
        "function: total\noracle: r.py\ngenerator: g.py\nvalidator: v.py\n",
    );
    space.write("cases/total/r.py", "def total(xs):\n    return sum(xs)\n");
    space.write("cases/total/g.py", "import random, sys\nrandom.seed(sys.argv[1])\nprint([[random.randint(1, 30) for _ in range(12)]])\n");
    space.write(
        "cases/total/v.py",
        "import json\n(xs,) = json.loads(input())\nassert all(x >= 1 for x in xs)\n",
    );
    space.write("p.py", "def total(xs):\n    return sum(set(xs))\n");
    let rows = space.run(&["fuzz", "p.py", "--save", "--format", "jsonl"]).exits(1).rows();
    assert_eq!(failing_input(&rows[0]), "total([1, 1])");
    assert_eq!(space.grade(&["p.py"]).verdicts(), ["wrong"]);
}

#[test]
fn trouble_with_the_generator_is_not_the_candidates() {
    let space = sorting(BOTH);
    space.write("cases/sort/g.py", "print(1)\nprint(7)\n");
    space
        .run(&["fuzz", "wrong.py"])
        .exits(2)
        .says("the validator cases/sort/v.py rejects the input");
    space.write("cases/sort/problem.yaml", "oracle: sort.py\n");
    space.run(&["fuzz", "wrong.py"]).exits(2).says("`generator`");
}
