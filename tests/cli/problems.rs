//! A user's own problems: their files, and the programs that they trust.

use serde_json::json;

use crate::grade::ADD;
use crate::support::{Ran, Workspace, shipped};

fn with_problem(yaml: &str) -> Workspace {
    let space = Workspace::new();
    space.write("cases/sum/problem.yaml", yaml).write("cases/sum/reference.py", ADD);
    space
}

fn grade(space: &Workspace, program: &str) -> Ran {
    space.write("p.py", program).grade(&["p.py", "--problem", "sum", "--no-record"])
}

const ONE_CASE: &str = "oracle: reference.py\ncases:\n  - {id: one, input: \"1 2\\n\"}\n";

#[test]
fn faults_in_a_case_file_name_their_line() {
    for (yaml, line, words) in [
        ("title: x\noracle: referense.py\n", 2, "did you mean `reference.py`?"),
        ("oracle: builtin:slidng\n", 1, "did you mean `sliding`?"),
        ("title: x\nlimits:\n  memory: 512\n", 3, "with a unit"),
        (
            "cases:\n  - {id: a, input: '1', expected: '1'}\n  - {id: b, input: '1'}\n",
            3,
            "`expected`",
        ),
        (
            "cases:\n  - {id: a, expected: 1}\n  - {id: a, expected: 2}\n",
            3,
            "another case has this id",
        ),
        ("cases:\n  - question: Why?\n    expected: 1\n    answer: integr\n", 4, "`integer`"),
        ("compare: exact\ntolerance: {absolute: 0.1}\n", 2, "compare: tokens"),
        ("title: x\ngenerated: {count: 3}\n", 2, "need a `generator`"),
        ("title: x\npattern: '('\n", 2, "not a regular expression"),
    ] {
        with_problem(yaml)
            .run(&["check"])
            .exits(2)
            .says(&format!("problem.yaml:{line}:"))
            .says(words);
    }
}

#[test]
fn a_faulty_oracle_or_case_is_an_error_and_never_a_verdict() {
    for (oracle, words) in [
        ("raise ValueError('no')\n", "ValueError"),
        ("while True: pass\n", "CPU time"),
        ("def (:\n", "does not build"),
    ] {
        let space = with_problem(&format!("tool_limits: {{time: 300ms}}\n{ONE_CASE}"));
        space.write("cases/sum/reference.py", oracle);
        let ran = grade(&space, ADD).exits(2).says("the oracle cases/sum/reference.py").says(words);
        assert_eq!(ran.verdicts(), ["error"]);
    }
    let stale = with_problem("oracle: reference.py\ncases:\n  - {input: '1 2', expected: '4'}\n");
    assert_eq!(
        grade(&stale, "print(4)\n").exits(2).says("not what the oracle answers").verdicts(),
        ["error"]
    );
    let illegal = with_problem(&format!("validator: v.py\n{ONE_CASE}"));
    illegal.write("cases/sum/v.py", "assert False, 'too small'\n");
    assert_eq!(grade(&illegal, ADD).exits(2).says("too small").verdicts(), ["error"]);
}

#[test]
fn an_edited_oracle_is_not_answered_from_the_cache() {
    let space = with_problem(ONE_CASE);
    space.write("cases/sum/reference.py", "from helper import value\nprint(value)\n");
    space.write("cases/sum/helper.py", "value = 3\n");
    assert_eq!(grade(&space, ADD).verdicts(), ["pass"]);
    space.write("cases/sum/helper.py", "value = 4\n");
    assert_eq!(grade(&space, ADD).verdicts(), ["wrong"]);
}

#[test]
fn an_oracle_may_be_compiled() {
    let space = with_problem(&ONE_CASE.replace("reference.py", "reference.c"));
    let source = "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";
    space.write("cases/sum/reference.c", source);
    assert_eq!(grade(&space, ADD).exits(0).verdicts(), ["pass"]);
    assert_eq!(space.run_with_input(&["oracle", "sum"], "20 22\n").exits(0).stdout, "42\n");
}

#[test]
fn a_checker_decides_and_its_crash_is_an_error() {
    let space = with_problem(&format!("checker: check.py\n{ONE_CASE}"));
    let checker = "import sys\nwant = int(open(sys.argv[2]).read())\ngot = int(input())\n\
                   if got % 2 != want % 2:\n    print('The parity is off.')\n    sys.exit(43)\nsys.exit(42)\n";
    space.write("cases/sum/check.py", checker);
    assert_eq!(grade(&space, "print(7)\n").verdicts(), ["pass"]);
    let wrong = grade(&space, "print(8)\n").rows();
    assert_eq!(
        (&wrong[0]["verdict"], &wrong[0]["findings"][0]),
        (&json!("wrong"), &json!("The parity is off."))
    );
    assert_eq!(
        grade(&space, "print('x')\n").exits(2).says("the checker cases/sum/check.py").verdicts(),
        ["error"]
    );
    space.write("cases/sum/check.py", "pass\n");
    assert_eq!(grade(&space, "print(8)\n").exits(2).verdicts(), ["error"]);
}

#[test]
fn tokens_take_a_tolerance_and_expected_values_keep_their_spelling() {
    let close =
        with_problem("tolerance: {absolute: 1.0e-3}\ncases:\n  - {input: '', expected: 0.3333}\n");
    assert_eq!(grade(&close, "print(1 / 3)\n").verdicts(), ["pass"]);
    assert_eq!(grade(&close, "print(0.34)\n").verdicts(), ["wrong"]);
    let spelt = with_problem("cases:\n  - {input: '', expected: 0.10}\n");
    assert_eq!(grade(&spelt, "print('0.10')\n").verdicts(), ["pass"]);
}

#[test]
fn init_keeps_what_is_there_and_new_leaves_nothing_after_a_fault() {
    let space = Workspace::new();
    space.write("cases/second-largest/statement.md", "mine");
    space.run(&["init"]).exits(0).says("left 1");
    assert_eq!(space.read("cases/second-largest/statement.md"), "mine");
    space.run(&["new", "uva-227", "--oracle", "builtin:uva227"]).exits(2).says("exists already");
    space.run(&["new", "other", "--oracle", "builtin:uva"]).exits(2);
    assert!(!space.path("cases/other").exists());
}

#[test]
fn the_published_schemas_are_current() {
    for name in ["problem", "cases"] {
        let published =
            std::fs::read_to_string(shipped(&format!("schemas/{name}.schema.json"))).unwrap();
        assert_eq!(
            Workspace::new().run(&["schema", name]).exits(0).stdout,
            published,
            "run `refgrade schema {name}`"
        );
    }
}

#[test]
fn fresh_questions_follow_their_seed_and_can_be_answered() {
    let space = Workspace::new();
    space.run(&["init"]).exits(0);
    for problem in ["second-largest", "tictactoe-3d", "sliding-puzzle"] {
        let fresh = |seed: &str| {
            space
                .run(&["generate", problem, "--questions", "-n", "3", "--seed", seed])
                .exits(0)
                .stdout
        };
        assert_eq!(fresh("7"), fresh("7"));
        assert_ne!(fresh("7").replace("fresh-7", ""), fresh("8").replace("fresh-8", ""));
    }
    space
        .run(&["generate", "second-largest", "--questions", "-n", "1", "--seed", "7", "--save"])
        .exits(0);
    let saved = space.read("cases/second-largest/fresh-7.yaml");
    let input: String = serde_json::from_str(saved.rsplit_once("input: ").unwrap().1).unwrap();
    let right = space.run_with_input(&["oracle", "second-largest"], &input).stdout;
    let reply =
        |text: &str| json!({"problem": "second-largest", "case": "fresh-7-1", "reply": text});
    space.records("c.jsonl", [reply(&format!("Answer: {right}")), reply("Answer: 4949")]);
    assert_eq!(space.grade(&["c.jsonl"]).verdicts(), ["pass", "wrong"]);
}

#[test]
fn an_oracle_that_prints_nothing_passes_nobody() {
    let space = with_problem(ONE_CASE);
    space.write("cases/sum/reference.py", "def add(a, b):\n    return a + b\n");
    assert_eq!(grade(&space, "pass\n").exits(2).says("`function`").verdicts(), ["error"]);
    space.run(&["check"]).exits(1).says("prints nothing");
}

#[test]
fn a_checker_also_rules_on_questions() {
    let space = with_problem(
        "oracle: reference.py\nchecker: c.py\ncases:\n  - {question: Name an odd number., input: '1 2'}\n",
    );
    space.write("cases/sum/c.py", "import sys\nsys.exit(42 if int(input()) % 2 else 43)\n");
    space.records(
        "c.jsonl",
        ["3", "It is 7.", "8"].map(|reply| json!({"problem": "sum", "reply": reply})),
    );
    assert_eq!(space.grade(&["c.jsonl"]).exits(0).verdicts(), ["pass", "pass", "wrong"]);
}

/// The verdict on each reply to one question, under a checker that accepts what `is_right` says.
fn checked(question: &str, is_right: &str, replies: &[(&str, &str)]) {
    let space = Workspace::new();
    space.write("cases/p/problem.yaml", format!("checker: c.py\ncases:\n  - {{{question}}}\n"));
    let checker = "import re, sys\ngot = input()\nprint('Got', got)\n";
    space.write("cases/p/c.py", format!("{checker}sys.exit(42 if {is_right} else 43)\n"));
    space.records("r.jsonl", replies.iter().map(|it| json!({"problem": "p", "reply": it.1})));
    let rows = space.grade(&["r.jsonl", "--no-record"]).exits(0).rows();
    assert_eq!(rows.len(), replies.len());
    for (row, (verdict, reply)) in rows.iter().zip(replies) {
        assert_eq!(row["verdict"], *verdict, "{question}\n{reply}\n{row}");
    }
}

#[test]
fn a_checker_rules_on_what_was_written_even_if_the_value_is_right() {
    let long = format!("{}3 * 4 - 6 + 7 - 3", "0 + ".repeat(60));
    let replies = [
        ("wrong", "5 + 5"),
        ("wrong", "10"),
        ("wrong", "5 + 5 = 10"),
        ("wrong", "3 * 4 - 6 + 7 - 3 = 11"),
        ("wrong", "3 * 4 + 6 + 7 - 3 = 10"),
        ("pass", "3 * 4 - 6 + 7 - 3"),
        ("pass", "The answer is **7 + 3 × (4 + 3 − 6)**."),
        ("pass", r"\boxed{7 + \frac{6}{3} \times 3 \div \frac{4}{2 + 0}}"),
        ("pass", "So (7 + 3) * (4 + 3 - 6) = 10 * 1 = 10."),
        ("pass", r"\[ \boxed{\left(7 + 3\right) \cdot (4 + 3 - 6) = 10} \]"),
        ("pass", "10 = 3 * 4 - 6 + 7 - 3"),
        ("pass", &long),
        ("wrong", "Tried 3*4-6+7-3 = 10, but I reject that. Final answer: 5+5 = 10"),
        ("wrong", "Tried 3*4-6+7-3 = 10, but I reject that. Final answer: 10"),
        ("pass", "The answer is 3*4-6+7-3, which gives 10."),
        ("pass", "3*4-6+7-3 equals 10"),
        ("pass", "3*4-6+7-3\n= 12 - 2\n= 10"),
    ];
    let is_right = "sorted(re.findall('[3-9]', got)) == list('33467') and eval(got) == 10";
    let question = "question: 'Make 10 from 3, 7, 4, 6 and 3.'";
    for rest in [
        "input: 3 7 4 6 3, expected: 10",
        "expected: 7 + 3 * (4 + 3 - 6)",
        "input: 3 7 4 6 3, expected: 7 + 3 * (4 + 3 - 6), answer: expression",
    ] {
        checked(&format!("{question}, {rest}"), is_right, &replies);
    }
}

#[test]
fn a_checker_gets_plain_values_as_a_program_would_print_them() {
    let asked =
        |expected: &str| format!("question: Is there one?, input: x, expected: '{expected}'");
    checked(&asked("YES"), "got == 'YES'", &[("pass", "Yes, there is."), ("wrong", "No.")]);
    let lists = [("pass", "2, 5"), ("pass", "[5, 2]"), ("wrong", "[1, 10]"), ("wrong", "[4+1, 2]")];
    checked(&asked("2 5"), "sorted(got.split()) == ['2', '5']", &lists);
    let numbers = [("pass", "It is 1,000."), ("pass", "twelve"), ("pass", "So 3 * 4 = 12.")];
    checked(&asked("2"), "int(got) % 2 == 0", &numbers);
    checked(&asked("1/2"), "got == '1/2'", &[("pass", r"$\frac{1}{2}$"), ("wrong", "2/4")]);
    let algebra = [("pass", r"\boxed{(x+1)^{2}}"), ("wrong", r"\boxed{x^2 + 2x + 1}")];
    checked(&asked("(x+1)^2"), "got == '(x+1)^2'", &algebra);
}

#[test]
fn a_tolerance_never_covers_two_integers_that_a_function_returns() {
    let space = with_problem(
        "function: f\noracle: reference.py\ntolerance: {relative: 1.0e-6}\ncases: [{args: []}]\n",
    );
    space.write("cases/sum/reference.py", "def f():\n    return 10**9\n");
    assert_eq!(grade(&space, "def f():\n    return 10**9 + 1\n").verdicts(), ["wrong"]);
    assert_eq!(grade(&space, "def f():\n    return 10**9 + 0.5\n").verdicts(), ["pass"]);
}
