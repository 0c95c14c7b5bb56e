//! A stored judgement or cached output is reused only while all that could change it is the same.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::time::{Duration, UNIX_EPOCH};

use serde_json::{Value, json};

use crate::ledger::reply;
use crate::support::{BINARY, Ran, Workspace};

const ORACLE: &str = "oracle: ref.py\ncases:\n  - {id: a, input: \"5\\n\"}\n";

/// The conditions of each judgement of the only trial.
fn conditions(space: &Workspace, ledger: &str) -> Vec<Value> {
    let rows = space.run(&["export", "--ledger", ledger]).exits(0).rows();
    assert_eq!(rows.len(), 1);
    let judgements = rows[0]["ledger"]["judgements"].as_array().unwrap();
    assert!(judgements.iter().all(|one| one["suite"] == rows[0]["suite"]));
    judgements.iter().map(|one| one["conditions"].clone()).collect()
}

/// A problem that wants `10`, and a program `a.py` for it.
fn wanting_10(program: &str) -> Workspace {
    let space = Workspace::new();
    space
        .write("cases/p/problem.yaml", "cases:\n  - {id: a, input: \"5\\n\", expected: \"10\\n\"}");
    space.write("a.py", program);
    space
}

/// Gives Python a venv in the workspace, and names its folder of packages.
fn venv(space: &Workspace) -> String {
    let venv =
        Command::new("python3").args(["-m", "venv", "--without-pip"]).arg(space.path("v")).status();
    assert!(venv.unwrap().success());
    space.write("languages.yaml", "python: {run: [v/bin/python, '{source}']}");
    let version = fs::read_dir(space.path("v/lib")).unwrap().next().unwrap().unwrap().file_name();
    format!("v/lib/{}/site-packages", version.to_str().unwrap())
}

#[test]
fn installing_or_editing_a_package_is_a_changed_machine() {
    let space = wanting_10("import mylib\nprint(mylib.K)\n");
    let site = venv(&space);
    assert_eq!(space.grade(&["a.py"]).verdicts(), ["crash"]);

    space.write(&format!("{site}/mylib/__init__.py"), "K = 10");
    let preview = space.run(&["regrade", "--no-record"]).exits(0);
    let done = space.run(&["regrade"]).says("crash → pass  the machine changed: python");
    assert_eq!(preview.stdout, done.stdout);
    space.write(&format!("{site}/mylib/__pycache__/litter.pyc"), "");
    space.grade(&["a.py", "--save-baseline", "base.json"]).exits(0);
    assert_eq!(conditions(&space, ".refgrade/ledger.db").len(), 2);
    let row = &space.run(&["history", "--format", "jsonl"]).rows()[0];
    assert_eq!([&row["suite_changed"], &row["machine_changed"]], [false, true]);

    space.write(&format!("{site}/mylib/__init__.py"), "K = 100");
    let gate = space.grade(&["a.py", "--baseline", "base.json"]).exits(1);
    assert_eq!(gate.says("gate failed: machine changed: problem p").verdicts(), ["wrong"]);
}

#[test]
fn a_pass_without_the_sandbox_does_not_survive_it() {
    let space = wanting_10("");
    let answer = space.write("cases/p/answer.txt", "10\n").path("cases/p/answer.txt");
    space.write("a.py", format!("print(open({answer:?}).read(), end='')"));
    space.write(
        "a.c",
        format!("#include <stdio.h>\nint main() {{ printf(\"%d\\n\",\n#include {answer:?}\n); }}"),
    );
    assert_eq!(space.grade(&["a.py", "a.c", "--no-sandbox"]).verdicts(), ["pass", "pass"]);
    assert_eq!(space.grade(&["a.py", "a.c"]).verdicts(), ["crash", "compile_error"]);
    space.run(&["history"]).says("machine changed");
    space.run(&["show", "a.py"]).says("the machine changed: isolation");
}

#[test]
fn an_oracles_output_follows_the_files_that_it_is_shown() {
    let space = wanting_10("print(10)");
    space.write("cases/p/problem.yaml", ORACLE).write("cases/p/ref.py", "import h; print(5 * h.K)");
    let shared = space.write("shared/h.py", "K = 2").path("shared");
    space.write(
        "languages.yaml",
        format!("python: {{env: {{PYTHONPATH: {shared:?}}}, expose: [shared]}}"),
    );
    assert_eq!(space.grade(&["a.py"]).verdicts(), ["pass"]);
    space.write("shared/h.py", "K = 30");
    assert_eq!(space.grade(&["a.py"]).verdicts(), ["wrong"]);
}

#[test]
fn lower_tool_limits_are_felt() {
    let space = wanting_10("print(10)");
    space.write("cases/p/ref.py", "room = b'x' * (100 << 20)\nprint(10)");
    assert_eq!(space.write("cases/p/problem.yaml", ORACLE).grade(&["a.py"]).verdicts(), ["pass"]);
    space.write("cases/p/problem.yaml", format!("tool_limits: {{memory: 50MB}}\n{ORACLE}"));
    assert_eq!(space.grade(&["a.py"]).exits(2).verdicts(), ["error"]);
}

/// Without the sandbox an oracle can read a file of which we know nothing.
#[test]
fn force_and_check_ask_the_oracle_again_and_the_preview_agrees_with_regrade() {
    let space = wanting_10("print(10)");
    let file = space.write("elsewhere", "10").path("elsewhere");
    space.write("cases/p/problem.yaml", ORACLE);
    space.write("cases/p/ref.py", format!("print(open({file:?}).read())"));
    let run = |args: &[&str]| space.run(&[args, &["--no-sandbox"]].concat());
    run(&["grade", "a.py"]).exits(0);
    space.write("elsewhere", "11");
    run(&["regrade", "--force", "--no-record"]).says("pass → wrong");
    run(&["regrade", "--no-record"]).says("0 flipped");
    run(&["regrade"]).says("0 flipped");
    space.write("elsewhere", "12");
    run(&["check"]).exits(0);
    fs::remove_file(file).unwrap();
    run(&["regrade", "--force"]).exits(2);
    run(&["grade", "a.py", "--no-record"]).exits(2);
}

#[test]
fn prose_needs_nothing_of_the_machine() {
    let space = Workspace::with_problems();
    space.records("a.jsonl", [reply("m", "2025-01-01", 42)]).grade(&["a.jsonl"]).exits(0);
    let mut bare = space.command(&["grade", "a.jsonl", "--no-sandbox"]);
    bare.env("PATH", "");
    Ran::from(bare, "").exits(0);
    let [only] = &conditions(&space, ".refgrade/ledger.db")[..] else { panic!("judged twice") };
    assert_eq!(only, &json!({"rules": env!("REFGRADE_RULES")}));
}

#[test]
fn prose_that_a_checker_rules_on_follows_the_checkers_machine() {
    let space = Workspace::new();
    let yaml = "checker: check.py\ncases:\n  - {id: it, question: What is 20 + 22?, expected: 42}";
    let code = space.write("shared/code", "42").path("shared/code");
    space
        .write("cases/answer/problem.yaml", yaml)
        .write("languages.yaml", "py: {expose: [shared]}");
    space.write("cases/answer/check.py", format!("raise SystemExit(int(open({code:?}).read()))"));
    space.records("a.jsonl", [reply("m", "2025-01-01", 42)]);
    assert_eq!(space.grade(&["a.jsonl"]).verdicts(), ["pass"]);
    assert_eq!(space.write("shared/code", "43\n").grade(&["a.jsonl"]).verdicts(), ["wrong"]);
}

#[test]
fn conditions_survive_a_move_an_export_and_a_merge() {
    let space = wanting_10("print(10)");
    space.write("data/table", "1").write("languages.yaml", "python: {expose: [data]}");
    space.grade(&["a.py", "--ledger", "1.db", "--no-sandbox"]).exits(0);
    space.grade(&["a.py", "--ledger", "2.db", "--shard", "1/1"]).exits(0);
    let moved = Workspace::new();
    fs::rename(space.root(), moved.root()).unwrap();
    let export = moved.run(&["export", "--ledger", "2.db"]).stdout;
    moved.run_with_input(&["merge", "1.db", "-", "--ledger", "3.db"], &export).exits(0);
    let both = [conditions(&moved, "1.db"), conditions(&moved, "2.db")].concat();
    assert_ne!(both[0], both[1]);
    moved.grade(&["a.py", "--ledger", "3.db"]).exits(0);
    assert_eq!(conditions(&moved, "3.db"), both);
}

#[test]
fn a_slurm_job_hands_back_its_conditions() {
    let space = wanting_10("print(10)");
    space.run(&["grade", "a.py", "--shard", "1/1", "--shard-file", "shard"]).exits(0);
    let trial: Value = serde_json::from_str(space.read("shard").lines().next().unwrap()).unwrap();
    space.grade(&["a.py"]).exits(0);
    assert_eq!(conditions(&space, ".refgrade/ledger.db"), [trial["conditions"].clone()]);
}

/// The first file is the oracle, which prints 10 with the help of the last, in which 2 stands.
fn comes_along(files: &[(&str, &str)]) {
    let space = wanting_10("print(10)");
    space.write("cases/p/problem.yaml", ORACLE.replace("ref.py", files[0].0));
    for (name, text) in files {
        space.write(&format!("cases/p/{name}"), text);
    }
    assert_eq!(space.grade(&["a.py"]).exits(0).verdicts(), ["pass"]);
    let (name, text) = files[files.len() - 1];
    space.write(&format!("cases/p/{name}"), text.replace('2', "3"));
    space.run(&["regrade"]).says("pass → wrong  the suite changed");
}

#[test]
fn packages_and_modules_come_along_with_an_oracle() {
    let python = ("ref.py", "from lib.h import K\nprint(5 * K)");
    comes_along(&[python, ("lib/__init__.py", ""), ("lib/h.py", "K = 2")]);
    let c = (
        "ref.c",
        "#include <stdio.h>\n#include \"lib/h.h\"\nint main() { printf(\"%d\\n\", 5 * k()); }",
    );
    comes_along(&[c, ("lib/h.h", "int k(void);"), ("lib/h.c", "int k(void) { return 2; }")]);
    let including = c.1.replace("lib/h.h", "h.c");
    comes_along(&[("ref.c", &including), ("h.c", "int k(void) { return 2; }")]);
    let rust = ("ref.rs", "pub mod h;\nfn main() { println!(\"{}\", 5 * h::K); }");
    comes_along(&[rust, ("h/mod.rs", "pub const K: u8 = 2;")]);
}

#[test]
#[ignore = "second tier: needs a JDK and node"]
fn classes_and_required_folders_come_along_with_an_oracle() {
    let java = "class Ref { public static void main(String[] a) { System.out.println(5 * H.K); } }";
    let helper = ("H.java", "import lib.*; class H { static int K = Deep.K; }");
    let deep = ("lib/Deep.java", "package lib; public class Deep { public static int K = 2; }");
    comes_along(&[("Ref.java", java), helper, deep]);
    comes_along(&[
        ("ref.js", "console.log(5 * require('./lib').K)"),
        ("lib/index.js", "exports.K = 2"),
    ]);
}

#[test]
fn a_header_or_the_compiler_behind_a_wrapper_is_part_of_the_toolchain() {
    let space = wanting_10("");
    space.write("a.c", "#include <stdio.h>\n#include <k.h>\nint main() { printf(\"%d\\n\", K); }");
    space.write("languages.yaml", "c: {build: [t/bin/wrapper, -o, main, '{source}']}");
    let include = space.write("t/include/sub/k.h", "#define K 5 * N").path("t/include/sub");
    let real = |n: u32| format!("#!/bin/sh\nexec cc -I{include:?} -DN={n} \"$@\"");
    space.write("t/bin/wrapper", "#!/bin/sh\nexec \"${0%/*}/real\" \"$@\"");
    space.write("t/bin/real", real(2));
    for tool in ["t/bin/wrapper", "t/bin/real"] {
        fs::set_permissions(space.path(tool), fs::Permissions::from_mode(0o755)).unwrap();
    }
    assert_eq!(space.grade(&["a.c"]).verdicts(), ["pass"]);
    assert_eq!(
        space.write("t/include/sub/k.h", "#define K N").grade(&["a.c"]).verdicts(),
        ["wrong"]
    );
    assert_eq!(space.write("t/bin/real", real(10)).grade(&["a.c"]).verdicts(), ["pass"]);
}

#[test]
fn an_exposed_file_is_known_by_its_content() {
    let space = wanting_10("");
    space.write("a.py", format!("print(open({:?}).read())", space.path("data/k")));
    space.write("languages.yaml", "python: {expose: [data]}");
    for (text, second, verdict) in [("10", 1, "pass"), ("11", 1, "wrong"), ("10", 2, "pass")] {
        let file = fs::File::open(space.write("data/k", text).path("data/k")).unwrap();
        file.set_modified(UNIX_EPOCH + Duration::from_secs(second)).unwrap();
        assert_eq!(space.grade(&["a.py"]).verdicts(), [verdict]);
    }
    assert_eq!(conditions(&space, ".refgrade/ledger.db").len(), 2);
}

#[test]
fn a_recorded_package_that_is_deleted_is_missed() {
    let space = wanting_10("import mylib\nprint(mylib.K)\n");
    let site = venv(&space);
    space.write(&format!("{site}/mylib/__init__.py"), "K = 10");
    space.write(&format!("{site}/mylib-1.dist-info/RECORD"), "mylib/__init__.py,,");
    assert_eq!(space.grade(&["a.py"]).verdicts(), ["pass"]);
    fs::remove_dir_all(space.path(&format!("{site}/mylib"))).unwrap();
    assert_eq!(space.grade(&["a.py"]).verdicts(), ["crash"]);
}

/// The finder works as the one that setuptools writes for a flat project.
#[test]
fn an_editable_project_is_shown_and_watched_unless_it_lies_in_the_workspace() {
    let (space, project) =
        (wanting_10("from pkg import K\nfrom one import N\nprint(K * N)"), Workspace::new());
    project.write("pkg/__init__.py", "K = 5").write("one.py", "N = 2").write("notes", "10");
    space.write("own/__init__.py", "print(10)").write("b.py", "import own");
    space.write("c.py", format!("print(open({:?}).read())", project.path("notes")));
    let (pkg, one, own) = (project.path("pkg"), project.path("one"), space.path("own"));
    let finder = format!(
        "import os, sys, importlib.machinery as m\n\
         MAPPING = dict(pkg={pkg:?}, one={one:?}, own={own:?})\n\
         def find_spec(name, *_):\n    \
             for file in (MAPPING[name] + '/__init__.py', MAPPING[name] + '.py') if name in MAPPING else ():\n        \
                 if os.path.exists(file): return m.ModuleSpec(name, m.SourceFileLoader(name, file))\n\
         sys.meta_path.append(sys.modules[__name__])"
    );
    let site = venv(&space);
    space.write(&format!("{site}/__editable___p_finder.py"), finder);
    space.write(&format!("{site}/__editable__.p.pth"), "import __editable___p_finder");
    assert_eq!(space.grade(&["a.py", "b.py", "c.py"]).verdicts(), ["pass", "crash", "crash"]);
    project.write("pkg/__init__.py", "K = 10");
    assert_eq!(space.grade(&["a.py"]).verdicts(), ["wrong"]);
    project.write("one.py", "N = 1");
    assert_eq!(space.grade(&["a.py"]).verdicts(), ["pass"]);
}

#[test]
fn what_failed_under_a_low_ulimit_is_judged_again_without_it() {
    let space = wanting_10("print(10)");
    let program = |refused: &str| {
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\n\
             int main() {{ char *volatile p = malloc(900 << 20); if (!p) return {refused}; puts(\"10\"); }}"
        )
    };
    space.write("b.c", program("1")).write("c.c", program("0"));
    let files = ["a.py", "b.c", "c.c"];
    let mut capped = Command::new("sh");
    capped.args([
        "-c",
        "ulimit -d 800000; exec \"$0\" grade --jobs 1 --format jsonl \"$@\"",
        BINARY,
    ]);
    capped.args(files).current_dir(space.root()).env("REFGRADE_CACHE", space.path("cache"));
    assert_eq!(Ran::from(capped, "").says("ulimit -d").verdicts(), ["pass", "error", "wrong"]);
    assert_eq!(space.grade(&files).verdicts(), ["pass"; 3]);
}
