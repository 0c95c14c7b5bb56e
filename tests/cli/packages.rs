//! Kattis/ICPC problem packages.

use std::io::Write;

use crate::grade::ADD;
use crate::support::Workspace;

fn package(yaml: &str) -> Workspace {
    let space = Workspace::new();
    space.write("add/problem.yaml", yaml);
    space.write("add/data/sample/1.in", "1 2\n").write("add/data/sample/1.ans", "3\n");
    space
        .write("add/data/secret/big/2.in", "100 200\n")
        .write("add/data/secret/big/2.ans", "300\n");
    space.write("add/submissions/accepted/add.py", ADD);
    space
}

fn verdict_of(space: &Workspace, program: &str) -> String {
    space
        .write("p.py", program)
        .grade(&["p.py", "--cases", "add", "--no-record"])
        .verdicts()
        .remove(0)
}

#[test]
fn each_submission_gets_its_folders_verdict_under_an_inferred_time_limit() {
    let space = package("name: Add\nlicense: cc0\nlimits:\n  time_multiplier: 3\n");
    let submit = |name: &str, text: &str| space.write(&format!("add/submissions/{name}"), text);
    submit("accepted/folder/main.py", "from helper import go\ngo()\n");
    submit("accepted/folder/helper.py", "def go():\n    print(sum(map(int, input().split())))\n");
    submit("accepted/old.py", "#!/usr/bin/env python2\nprint 3\n");
    submit("accepted/add.hs", "main = return ()\n");
    submit("run_time_error/wrong_then_crash.py", "assert input() == '1 2'\nprint(4)\n");
    submit("time_limit_exceeded/wrong_then_slow.py", "line = input()\nwhile line != '1 2': pass\n");
    submit("wrong_answer/three.py", "print(3)\n");
    let ran =
        space.grade(&["--cases", "add"]).exits(0).says("add.hs is skipped").says("more than 1 s");
    assert_eq!(ran.verdicts(), ["pass", "pass", "crash", "timeout", "wrong"]);
    assert_eq!(
        space.grade(&["add/submissions/wrong_answer", "--cases", "."]).exits(0).verdicts(),
        ["wrong"]
    );
    submit("accepted/misfiled.py", "print(3)\n");
    space.grade(&["add/submissions/accepted", "--cases", "add"]).exits(1).says("misfiled.py");
}

#[test]
fn the_default_validator_follows_its_flags_group_by_group() {
    let space = package("limits: {time_limit: 2}\n");
    let near = "print(sum(map(int, input().split())) + 1e-4)\n";
    assert_eq!(verdict_of(&space, near), "wrong");
    space.write(
        "add/problem.yaml",
        "limits: {time_limit: 2}\nvalidator_flags: float_tolerance 1e-3\n",
    );
    assert_eq!(verdict_of(&space, near), "pass");
    space
        .write("add/data/secret/testdata.yaml", "output_validator_flags: space_change_sensitive\n");
    assert_eq!(verdict_of(&space, "print(sum(map(int, input().split())), '')\n"), "format");
    space.write("add/problem.yaml", "validator_flags: float_tolerence 1e-3\n");
    space.grade(&["--cases", "add"]).exits(2).says("no flag `float_tolerence`");
}

const WITHIN: &str = "import sys\nif abs(int(input()) - int(open(sys.argv[2]).read())) <= int(sys.argv[4]):\n    sys.exit(42)\n\
    open(sys.argv[3] + 'judgemessage.txt', 'w').write('Too far off.')\nsys.exit(43)\n";

#[test]
fn a_current_package_brings_a_validator_constants_arguments_and_rules() {
    let space = package(
        "problem_format_version: 2025-09\nname: {en: Add}\nconstants: {slack: 1}\nlimits: {time_limit: 2}\n",
    );
    space.write("add/output_validator/within.py", WITHIN);
    for group in ["sample", "secret"] {
        space.write(
            &format!("add/data/{group}/test_group.yaml"),
            "output_validator_args: ['{{slack}}']\n",
        );
    }
    space.write("add/submissions/accepted/near.py", ADD.replace("a + b", "a + b + {{slack}}"));
    space.write("add/submissions/mixed/far.py", ADD.replace("a + b", "a + b + 2"));
    space.write(
        "add/submissions/submissions.yaml",
        "mixed/{far,other}.*:\n  required: [WA]\n  permitted: [WA]\n",
    );
    let ran = space.grade(&["--cases", "add"]).exits(0).says("Too far off.");
    assert_eq!(ran.verdicts(), ["pass", "pass", "wrong"]);
    assert!(ran.rows()[2]["expect"].as_str().unwrap().starts_with("wrong"));
}

#[test]
fn a_validator_may_have_a_build_script() {
    let space = package("validation: custom\nvalidator_flags: '0'\nlimits: {time_limit: 2}\n");
    space.write("add/output_validators/v/build", "#!/bin/sh\ncc -o run v.c\n");
    let source = "#include <stdio.h>\nint main(int n, char **v) { int a, b; fscanf(fopen(v[2], \"r\"), \"%d\", &a); scanf(\"%d\", &b); return a == -b ? 42 : 43; }\n";
    space.write("add/output_validators/v/v.c", source);
    assert_eq!(verdict_of(&space, &ADD.replace("a + b", "-a - b")), "pass");
    assert_eq!(verdict_of(&space, ADD), "wrong");
}

#[test]
fn check_runs_the_input_validators() {
    let space = package("limits: {time_limit: 2}\n");
    space.write(
        "add/input_validators/v.py",
        "import sys\nsys.exit(42 if int(input().split()[0]) <= int(sys.argv[1]) else 43)\n",
    );
    space.write("add/data/testdata.yaml", "input_validator_flags: '100'\n");
    space.run(&["check", "--cases", "add"]).exits(0);
    space.write("add/data/secret/big/testdata.yaml", "input_validator_flags: '99'\n");
    space.run(&["check", "--cases", "add"]).exits(1).says("case `secret/big/2`");
}

#[test]
fn other_kinds_of_problem_are_refused() {
    for (yaml, kind) in [
        ("validation: custom interactive\n", "interactive"),
        ("type: scoring\n", "scored"),
        ("problem_format_version: 2025-09\ntype: [pass-fail, multi-pass]\n", "multi-pass"),
    ] {
        package(yaml).grade(&["--cases", "add"]).exits(2).says(&format!("this problem is {kind}"));
    }
}

#[test]
fn a_zipped_package_is_read_as_it_is() {
    let space = Workspace::new();
    let mut zip = zip::ZipWriter::new(std::fs::File::create(space.path("add.kpp")).unwrap());
    for (name, text) in [
        ("problem.yaml", ""),
        ("data/secret/1.in", "1 2\n"),
        ("data/secret/1.ans", "3\n"),
        ("submissions/accepted/a.py", ADD),
    ] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    let rows = space.grade(&["--cases", "add.kpp"]).exits(0).rows();
    assert_eq!(
        (rows[0]["problem"].as_str(), rows[0]["verdict"].as_str()),
        (Some("add"), Some("pass"))
    );
}

const CURRENT: &str = "problem_format_version: 2025-09\n";

#[test]
fn a_submission_can_be_kept_from_setting_the_time_limit() {
    // Slow on the secret case alone. Its time there would make the limit at least 2 s.
    let slow =
        "import time\nif input() != '1 2':\n    while time.process_time() < 0.3: pass\nprint(3)\n";
    for opt_out in ["use_for_time_limit: false", "secret: {use_for_time_limit: false}"] {
        let space =
            package(&format!("{CURRENT}limits: {{time_multipliers: {{ac_to_time_limit: 4}}}}"));
        space.write("add/submissions/wrong_answer/slow.py", slow);
        space.write(
            "add/submissions/time_limit_exceeded/loop.py",
            "while input() == '1 2':\n    while True: pass\nprint(300)\n",
        );
        space.write("add/submissions/submissions.yaml", format!("wrong_answer: {{{opt_out}}}"));
        space.grade(&["--cases", "add"]).exits(0).says("more than 1 s");
    }
}

#[test]
fn rules_for_groups_of_cases_are_held_to() {
    let space = package(&format!("{CURRENT}limits: {{time_limit: 2}}"));
    space.write("add/submissions/partly/three.py", "print(3)\n");
    let check = |rules: &str| {
        space.write("add/submissions/submissions.yaml", format!("partly/*: {{{rules}}}"));
        space.run(&["check", "--cases", "add"])
    };
    check("sample: {permitted: [AC]}, secret/b*: {required: [WA]}").exits(0).says("2 candidates");
    check("secret: {permitted: [AC]}")
        .exits(1)
        .says("`wrong` on case `secret/big/2`, where only AC");
    check("sample: {required: [WA]}").exits(1).says("WA is required");
    check("use_for_time_limit: upper").exits(1).says("should get `timeout");
    check("use_for_time_limit: lower, required: [TLE]").exits(2).says("no verdict meets");
    check("permitted: [OK]").exits(2).says("for partly/three.py, unknown verdict `OK`");
}

#[test]
fn a_model_is_shown_the_samples_that_contestants_see() {
    let space = package(CURRENT);
    space.write("add/statement/problem.en.md", "Add them.\n");
    for (ending, text) in [
        ("in.statement", "x y"),
        ("ans.statement", "z\n"),
        ("in.download", "no"),
        ("ans.download", "no"),
    ] {
        space.write(&format!("add/data/sample/1.{ending}"), text);
    }
    let ran = space.run(&["ask", "--cases", "add", "--model", "m", "--command", "cat"]);
    let export = space.run(&["export"]).stdout;
    let shown = r"Add them.\n\nSample input:\n```\nx y\n```\nSample output:\n```\nz\n```\n\nWrite";
    assert!(export.contains(shown), "{ran:?}\n{export}");
}

#[test]
fn python_comes_as_py3_files_and_as_modules() {
    for import in ["from main import same", "from .main import same"] {
        let space = package(&format!("{CURRENT}limits: {{time_limit: 2}}"));
        let judge = "import sys\nsys.exit(42 if same(input(), open(sys.argv[2]).read()) else 43)\n";
        space
            .write("add/output_validator/__init__.py", "")
            .write(
                "add/output_validator/main.py",
                "def same(a, b): return int(a) == int(b)\ndef main(): pass\n",
            )
            .write("add/output_validator/__main__.py", format!("{import}\n{judge}"))
            .write("add/submissions/wrong_answer/three.py3", "print(3)\n");
        assert_eq!(space.grade(&["--cases", "add"]).exits(0).verdicts(), ["pass", "wrong"]);
    }
}
