//! `fuzz` with no generator: programs in the shape of their cases, and benchmarks' functions in
//! languages with braces.

use serde_json::{Value, json};

use crate::support::Workspace;

/// How many of a sorted list's values are below `x`.
const COUNTING: &str = "n, x = map(int, input().split())\n\
    print(sum(int(it) < x for it in input().split()))\n";
/// Right only because the list is sorted.
const BISECTING: &str = "import bisect\nn, x = map(int, input().split())\n\
    a = list(map(int, input().split()))\nassert len(a) == n\nprint(bisect.bisect_left(a, x))\n";
const CASES: [(&str, &str); 3] =
    [("1 30\n10\n", "1\n"), ("4 10\n15 20 20 50\n", "0\n"), ("6 45\n11 12 30 41 60 90\n", "4\n")];

fn wrong() -> String {
    BISECTING.replace("bisect_left", "bisect_right")
}

fn fuzz(space: &Workspace, args: &[&str]) -> Vec<Value> {
    space.run(&[&["fuzz", "--format", "jsonl", "--count", "60"], args].concat()).rows()
}

fn own_problem(more: &str) -> Workspace {
    let space = Workspace::new();
    space.write("cases/below/problem.yaml", format!("oracle: oracle.py\n{more}"));
    space.write("cases/below/oracle.py", COUNTING);
    for (number, (input, _)) in CASES.iter().enumerate() {
        space.write(&format!("cases/below/{number}.in"), input);
    }
    space.write("right.py", BISECTING).write("wrong.py", wrong());
    space
}

#[test]
fn a_program_is_tried_only_on_inputs_like_the_cases() {
    let rows = fuzz(&own_problem(""), &["right.py", "wrong.py", "--problem", "below"]);
    assert_eq!([&rows[0]["verdict"], &rows[1]["verdict"]], ["pass", "wrong"], "{rows:?}");
    assert_eq!(rows[1]["failure"]["input"], "1 10\n10\n");
    assert_eq!(rows[1]["failure"]["known_legal"], false);
}

#[test]
fn a_validator_lets_inputs_leave_what_the_cases_show() {
    let space = own_problem("validator: validate.py\n");
    let validator = "n, x = map(int, input().split())\nassert min(map(int, input().split())) > 0\n";
    space.write("cases/below/validate.py", validator);
    let rows = fuzz(&space, &["right.py", "--problem", "below"]);
    assert_eq!(rows[0]["verdict"], "wrong", "it never asks for a sorted list: {rows:?}");
    assert_eq!(rows[0]["failure"]["known_legal"], true);
}

#[test]
fn a_package_is_fuzzed_against_its_accepted_submissions() {
    let space = Workspace::new();
    space.write("below/problem.yaml", "name: Below\nlimits: {time_limit: 5}\n");
    for (number, (input, output)) in CASES.iter().enumerate() {
        space.write(&format!("below/data/secret/{number}.in"), input);
        space.write(&format!("below/data/secret/{number}.ans"), output);
    }
    space.write("below/submissions/accepted/count.py", COUNTING).write("wrong.py", wrong());
    let rows = fuzz(&space, &["wrong.py", "--cases", "below", "--problem", "below"]);
    assert_eq!(rows[0]["failure"]["input"], "1 10\n10\n", "{rows:?}");
}

#[test]
fn a_row_blames_only_where_its_solutions_pass_and_agree() {
    let tests = json!({"inputs": CASES.map(|it| it.0), "outputs": CASES.map(|it| it.1)});
    let solutions: [&[&str]; 3] = [&["print(7)", COUNTING], &[COUNTING, &wrong()], &[]];
    let rows = (0..3).map(|id| {
        let (tests, solutions) = (tests.to_string(), json!(solutions[id]).to_string());
        json!({"problem_id": id, "question": "Count.", "input_output": tests, "solutions": solutions})
    });
    // It counts on an import that APPS gives.
    let answer = wrong().replace("input()", "sys.stdin.readline()");
    let space = Workspace::new();
    space.records("apps.jsonl", rows);
    space.records("samples.jsonl", (0..3).map(|id| json!({"task_id": id, "solution": answer})));
    let ran = space.run(&["fuzz", "samples.jsonl", "--cases=apps.jsonl", "-n40", "--format=jsonl"]);
    assert_eq!(ran.says("it has no reference").verdicts(), ["wrong", "pass", "error"]);
}

#[test]
#[ignore = "needs g++"]
fn a_published_function_is_not_held_to_what_its_reference_leaves_undefined() {
    let prompt = "#include<vector>\nusing namespace std;\nint largest(vector<int> all){\n";
    let body = |start: &str| {
        format!(
            "    int most = {start};\n    for (int it : all) if (it > most) most = it;\n    return most;\n}}\n"
        )
    };
    let test = "#include<assert.h>\nint main(){\n    assert (largest({1, -2, 3}) == 3);\n    \
        assert (largest({5, 0}) == 5);\n}\n";
    // On a list of one it reads past the end.
    let canonical = body("all[1]");
    let row = json!({"task_id": "CPP/0", "prompt": prompt, "declaration": prompt, "test": test, "canonical_solution": canonical});
    let samples = ["all[0]", "0"].map(|it| json!({"task_id": "CPP/0", "completion": body(it)}));
    let space = Workspace::new();
    space.records("rows.jsonl", [row]).records("samples.jsonl", samples);
    let ran =
        space.run(&["fuzz", "samples.jsonl", "--cases=rows.jsonl", "-n300", "--format=jsonl"]);
    assert_eq!(ran.verdicts(), ["pass", "wrong"], "{ran:?}");
}
