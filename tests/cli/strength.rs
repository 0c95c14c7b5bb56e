//! `refgrade check --strength` finds the slips that a suite would miss, and `--save` mends it.

use serde_json::{Value, json};

use crate::support::{Workspace, shipped};

const GRADE: &str =
    "def grade(points):\n    if points >= 50:\n        return 'pass'\n    return 'fail'\n";

fn grades() -> Workspace {
    let space = Workspace::new();
    space.write("cases/grade/reference.py", GRADE).write(
        "cases/grade/problem.yaml",
        "function: grade\noracle: reference.py\ncases:\n  - {id: low, input: '[10]'}\n  \
         - {id: high, input: '[90]'}\n",
    );
    space
}

fn strength(space: &Workspace, flags: &[&str]) -> Value {
    let ran = space.run(&[&["check", "--strength", "--format=jsonl"], flags].concat());
    ran.exits(0).rows()[0]["strength"].clone()
}

fn changed(survivors: &Value) -> Vec<&str> {
    survivors.as_array().unwrap().iter().map(|it| it["after"].as_str().unwrap()).collect()
}

#[test]
fn a_missing_boundary_is_shown_and_then_saved() {
    let space = grades();
    let before = strength(&space, &["-n300"]);
    assert_eq!(
        changed(&before["missed"]),
        ["if points > 50:", "if points >= 51:", "if points >= 49:"]
    );
    assert_eq!((&before["caught"], &before["missed"][0]["line"]), (&json!(10), &json!(2)));
    assert_eq!(before["share"], json!(10.0 / 13.0));
    assert_eq!(before["missed"][0]["witness"]["known_legal"], false);
    assert_eq!(before["saved"], json!([]));

    let saved = space.run(&["check", "--strength", "--save", "-n300"]).exits(0);
    let saved = saved.says("catch 10 of 13 mutants (76%)").says("-> if points > 50:");
    let saved = saved.says("on `grade(50)` it gives `'fail'`, not `'pass'`");
    saved.says("saved 2 cases to catch 3 missed mutants").says("not known to be legal");
    assert_eq!(strength(&space, &[])["share"], 1.0);
    space.write("slip.py", GRADE.replace(">=", ">"));
    assert_eq!(space.grade(&["slip.py", "--problem=grade"]).verdicts(), ["wrong"]);
}

#[test]
fn a_mutant_that_only_an_illegal_input_tells_is_counted_apart() {
    let space = grades();
    let problem = space.read("cases/grade/problem.yaml");
    space.write("cases/grade/problem.yaml", format!("validator: legal.py\n{problem}"));
    space.write("cases/grade/legal.py", "import json\nassert json.loads(input())[0] != 49\n");
    let found = strength(&space, &["-n300"]);
    assert_eq!(changed(&found["alike"]), ["if points >= 49:"]);
    assert_eq!(found["share"], json!(10.0 / 12.0));
    assert_eq!(found["missed"][0]["witness"]["known_legal"], true);
    assert_eq!(found["cover"].as_array().unwrap().len(), 1);
}

#[test]
fn a_benchmark_is_mutated_after_its_prompt_and_saved_beside_its_file() {
    let space = Workspace::new();
    let row = json!({
        "task_id": "T/0",
        "entry_point": "down",
        "prompt": "STEP = 2 + 1\ndef down(n: int):\n",
        "canonical_solution": "    while n > 9:\n        n -= STEP\n    return n\n",
        "test": "def check(f):\n    assert f(11) == 8\n",
    });
    space.records("tasks.jsonl", [row]);
    let found = strength(&space, &["--cases=tasks.jsonl", "--save", "-n300"]);
    assert!(changed(&found["missed"]).contains(&"while n >= 9:"), "{found}");
    assert_eq!((&found["possible"], &found["missed"][0]["line"]), (&json!(9), &json!(1)));
    assert!(found["timeouts"].as_u64() >= Some(2), "{found}");
    let answer = |body: &str| json!({"task_id": "T/0", "completion": body});
    let answers =
        [">", ">="].map(|it| answer(&format!("    while n {it} 9: n -= 3\n    return n\n")));
    let graded = space
        .records("answers.jsonl", answers)
        .grade(&["answers.jsonl", "--cases=tasks.found.jsonl"]);
    assert_eq!(graded.verdicts(), ["pass", "wrong"]);
}

#[test]
fn a_program_in_c_is_sampled_and_what_does_not_build_is_not_counted() {
    let space = Workspace::new();
    let program = "#include <stdio.h>\nint main() {\n  int n;\n  scanf(\"%d\", &n);\n  \
                   puts(\"odd\" + (n < 5));\n}\n";
    space
        .write("cases/p/r.c", program)
        .write("cases/p/one.in", "1\n")
        .write("cases/p/nine.in", "9\n");
    space.write("cases/p/g.py", "import sys\nprint(int(sys.argv[1]) % 8)\n");
    space.write("cases/p/problem.yaml", "oracle: r.c\ngenerator: g.py\n");
    let found = strength(&space, &["-n30", "--shrink=0"]);
    assert_eq!(found["unbuilt"], 1, "{found}");
    assert_eq!(found["missed"][0]["after"], "puts(\"odd\" + (n <= 5));");
    assert_eq!(found["missed"][0]["witness"]["input"], "5\n");
    let few = space.run(&["check", "--strength", "--mutants=2", "-n1"]).exits(0);
    few.says(&format!("2 of {} were drawn", found["possible"]));
}

#[test]
fn a_program_needs_no_generator() {
    let space = Workspace::new();
    let oracle = "print(int(input()) > 4)\n";
    space.write("cases/p/r.py", oracle).write("cases/p/problem.yaml", "oracle: r.py\n");
    space.write("cases/p/a.in", "1\n").write("cases/p/b.in", "9\n");
    let found = strength(&space, &["-n60", "--save"]);
    assert_eq!((changed(&found["missed"]).len(), &found["cover"]), (3, &json!(["4\n", "5\n"])));
    assert_eq!(strength(&space, &[])["share"], 1.0);
}

#[test]
fn a_checker_decides_which_mutants_are_wrong() {
    let space = Workspace::new();
    space.write("cases/p/r.py", "print(int(input()) + 2)\n").write("cases/p/one.in", "1\n");
    let larger = "import sys\nsys.exit(42 if int(sys.stdin.read() or 0) > int(open(sys.argv[1]).read()) else 43)\n";
    space.write("cases/p/c.py", larger).write("cases/p/g.py", "import sys\nprint(sys.argv[2])\n");
    space.write("cases/p/problem.yaml", "oracle: r.py\nchecker: c.py\ngenerator: g.py\n");
    let found = strength(&space, &["-n5"]);
    assert_eq!((&found["share"], changed(&found["alike"]).len()), (&json!(1.0), 3), "{found}");
}

#[test]
fn what_cannot_be_measured_is_said() {
    let built_in = ["check", "uva-227", "--strength", "--cases", &shipped("cases")];
    Workspace::new().run(&built_in).exits(2).says("has no source to mutate");
    let ran = Workspace::with_problems().run(&["check", "--strength"]).exits(2);
    ran.says("it has no oracle to mutate").says("no case that code runs on");
    let space = grades();
    space.run(&["check", "--save"]).exits(2).says("--strength");
    assert!(space.run(&["check", "--format=jsonl"]).exits(0).rows()[0].get("strength").is_none());
    space.write("cases/grade/more.yaml", "cases: [{id: stale, input: '[1]', expected: '3'}]");
    space.run(&["check", "--strength"]).exits(1).says("faults must be mended first");
}

#[test]
fn an_oracle_may_import_a_module_beside_it() {
    let space = grades();
    let oracle = format!("from marks import LEAST\n{}", GRADE.replace("50", "LEAST"));
    space.write("cases/grade/reference.py", oracle).write("cases/grade/marks.py", "LEAST = 50");
    space.run(&["check"]).exits(0);
    assert_eq!(changed(&strength(&space, &["-n300"])["missed"]), ["if points > LEAST:"]);
}
