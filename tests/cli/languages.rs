//! The built-in languages, the user's own, and `refgrade doctor`.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::support::{Ran, Workspace};

const SUM_IN_C: &str = "#include <math.h>\n#include <stdio.h>\n\
    int main() { double a, b; scanf(\"%lf %lf\", &a, &b); printf(\"%.0f\\n\", cbrt(pow(a + b, 3))); }";

/// Grades programs that should print 3 for `1 2`, under the usual isolation and under Landlock.
#[track_caller]
fn expect(language: &str, programs: &[(&str, &str)]) {
    let space = Workspace::new();
    let cases = "cases: [{id: small, input: \"1 2\\n\", expected: \"3\\n\"}]";
    space
        .write("cases/sum/problem.yaml", format!("limits: {{time: 20s, memory: 128MiB}}\n{cases}"));
    space.records("all.jsonl", programs.iter().map(|(verdict, text)| {
        json!({"problem": "sum", "language": language, "program": text, "expect": verdict, "id": text})
    }));
    for isolation in ["", "landlock"] {
        let mut command = space.command(&[
            "grade",
            "all.jsonl",
            "--format",
            "jsonl",
            "--no-record",
            "--shrink",
            "0",
        ]);
        command.env("REFGRADE_ISOLATION", isolation);
        assert_eq!(Ran::from(command, "").exits(0).rows().len(), programs.len());
    }
}

#[test]
fn c_links_the_maths_library_and_has_a_deep_stack() {
    expect(
        "c",
        &[
            ("pass", SUM_IN_C),
            (
                "pass",
                "#include <stdio.h>\nint main() { volatile char big[40 << 20]; big[0] = 3; printf(\"%d\\n\", big[0]); }",
            ),
            ("crash", "#include <stdio.h>\nint main() { puts(\"3\"); return 1; }"),
            ("compile_error", "int main() { oops }"),
        ],
    );
}

#[test]
fn c_may_be_as_old_as_judges_allow() {
    expect(
        "c",
        &[
            (
                "pass",
                "#include <stdio.h>\nmain() { char s[9]; printf(\"%d\\n\", *gets(s) + s[2] - 96); }",
            ),
            (
                "pass",
                "#include <stdio.h>\ninline int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }\n\
                 int main() { int (*volatile g)(int) = f; printf(\"%d\\n\", g(4)); }",
            ),
            (
                "pass",
                "#include <stdio.h>\nint main() {\n#ifdef ONLINE_JUDGE\nputs(\"3\");\n#endif\n}",
            ),
            ("compile_error", "int main() { undefined(); }"),
        ],
    );
}

#[test]
#[ignore = "second tier: needs g++"]
fn cpp_may_be_as_old_as_judges_allow() {
    let with = |globals: &str, body: &str| {
        format!(
            "#include <cstdio>\n#include <string>\n#include <optional>\nusing namespace std;\n{globals}\n\
             int main() {{ char s[9]; {body} printf(\"%d\\n\", s[0] + s[2] - 96); }}"
        )
    };
    expect(
        "c++",
        &[
            ("pass", &with("optional<int> none;", "while (gets(s) != NULL) {}")),
            ("pass", &with("int size; void f() throw(int) {}", "std::gets(s); size = 1;")),
            ("pass", &with("int concept, ranges;", "fgets(s, 9, stdin); ranges = 1;")),
            ("pass", &with("void gets(char *s) { fgets(s, 9, stdin); }", "gets(s);")),
            ("pass", &with("consteval int f() { return 1; }", "if (!gets(s)) return f();")),
            ("pass", &with("optional<int> concept;", "::gets(s);")),
            ("pass", &with("constinit int gets = 9;", "fgets(s, gets, stdin);")),
            ("compile_error", &with("", "gets(s, 9);")),
        ],
    );
}

#[test]
#[ignore = "second tier: needs g++"]
fn cpp_is_recent() {
    expect(
        "c++",
        &[
            (
                "pass",
                "#include <bit>\n#include <cstdio>\nint main() { printf(\"%d\\n\", std::popcount(7u)); }",
            ),
            (
                "memory",
                "#include <vector>\nint main(int n, char**) { std::vector<char> v(1L << 59 | n); return v[n]; }",
            ),
        ],
    );
}

#[test]
fn rust_builds_with_the_toolchain_behind_rustup() {
    expect(
        "rust",
        &[
            (
                "pass",
                "fn main() { let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap();\n\
            println!(\"{}\", s.split_whitespace().map(|w| w.parse::<i64>().unwrap()).sum::<i64>()); }",
            ),
            ("compile_error", "fn main() { let x: u8 = \"\"; }"),
        ],
    );
}

#[test]
#[ignore = "second tier: needs a JDK"]
fn java_classes_may_have_any_name() {
    let main = |body| {
        format!("public static void main(String[] args) {{ {body} System.out.println(3); }}")
    };
    expect(
        "java",
        &[
            (
                "pass",
                &format!(
                    "package a.b;\npublic class Sum {{ {} }}",
                    main("var most = new byte[90 << 20];")
                ),
            ),
            ("pass", &format!("class Helper {{}}\nclass Solution {{ {} }}", main("new Helper();"))),
            ("memory", &format!("class Main {{ {} }}", main("var all = new long[1 << 27];"))),
            ("compile_error", "class Main { oops }"),
        ],
    );
}

#[test]
#[ignore = "second tier: needs node"]
fn javascript_may_be_either_kind_of_module() {
    let sum =
        "console.log(readFileSync('/dev/stdin', 'utf8').split(' ').reduce((a, b) => +a + +b));";
    expect(
        "js",
        &[
            (
                "pass",
                &format!("const {{ readFileSync }} = require('fs');\n{sum}\nprocess.exit(0);"),
            ),
            ("pass", &format!("import {{ readFileSync }} from 'node:fs';\n{sum}")),
            ("pass", "console.log(await Promise.resolve(3));"),
            (
                "pass",
                "const down = n => n ? 1 + down(n - 1) : 0; console.log(down(150000) / 50000);",
            ),
            (
                "memory",
                "const all = []; for (let i = 0; i < 60; i++) all.push(new Array(1e6).fill(0.5));",
            ),
            ("compile_error", "console.log(3"),
        ],
    );
}

#[test]
fn a_user_can_add_a_language() {
    let space = Workspace::with_problems();
    space.write("languages.yaml", "shell:\n  extensions: [sh]\n  run: [sh, '{source}']\n");
    space.write("candidates/sum/m/a.sh", "read a b; echo $((a + b))");
    assert_eq!(space.grade(&[]).exits(0).verdicts(), ["pass"]);
    space.write("languages.yaml", "shell:\n  extensions: [sh]\n  rnu: [sh]\n");
    space.grade(&[]).exits(2).says("languages.yaml:3").says("`run`");
}

#[test]
fn a_missing_or_broken_compiler_is_an_error_that_says_what_to_install() {
    for build in ["[no-such-cc]", "[cc, --no-such-flag, '{source}']"] {
        let space = Workspace::with_problems();
        space
            .write("languages.yaml", format!("c: {{build: {build}}}"))
            .write("candidates/sum/m/a.c", SUM_IN_C);
        assert_eq!(space.grade(&[]).exits(2).says("install a C compiler").verdicts(), ["error"]);
    }
}

#[test]
fn a_build_is_reused_until_its_compiler_changes() {
    let space = Workspace::with_problems();
    // This compiler makes a program that prints which build it came from.
    let compiler =
        "#!/bin/sh\nprintf '#!/bin/sh\\necho %s\\n' $(od -An -N8 -tx8 /dev/urandom) > main\n";
    space.write("languages.yaml", "c: {build: [tools/cc]}").write("candidates/sum/m/a.c", "");
    space.write("tools/cc", compiler);
    fs::set_permissions(space.path("tools/cc"), fs::Permissions::from_mode(0o755)).unwrap();
    let build = || space.grade(&["--no-record"]).exits(0).rows()[0]["failure"]["got"].clone();
    let first = build();
    assert_eq!(first, build());
    space.write("tools/cc", format!("{compiler}# changed\n"));
    assert_ne!(first, build());
}

#[test]
fn a_shim_is_asked_again_only_when_the_choice_of_python_changes() {
    let space = Workspace::with_problems();
    let path = std::env::var("PATH").unwrap();
    let shim = format!("#!/bin/sh\n# pyenv\necho >> asked\nPATH='{path}' exec python3 \"$@\"\n");
    space.write("manager/shims/python3", shim);
    fs::set_permissions(space.path("manager/shims/python3"), fs::Permissions::from_mode(0o755))
        .unwrap();
    space.write("candidates/sum/m/a.py", "print(sum(map(int, input().split())))");
    let asked = || {
        let mut command = space.command(&["grade", "--format", "jsonl", "--no-record"]);
        command.env("PATH", space.path("manager/shims"));
        assert_eq!(Ran::from(command, "").exits(0).verdicts(), ["pass"]);
        space.read("asked").len()
    };
    assert_eq!([asked(), asked()], [1, 1]);
    space.write(".python-version", "system");
    assert_eq!(asked(), 2);
}

#[test]
fn prose_needs_no_toolchain() {
    let space = Workspace::with_problems();
    space.write("candidates/answer/m/it.md", "The answer is 42.");
    let mut command = space.command(&["grade", "--format", "jsonl"]);
    command.env("PATH", "").env("REFGRADE_ISOLATION", "unusable");
    assert_eq!(Ran::from(command, "").exits(0).verdicts(), ["pass"]);
}

#[test]
fn doctor_reports_what_works_and_what_to_install() {
    let space = Workspace::new();
    space.write(
        "languages.yaml",
        ["cpp", "rust", "java", "go"].map(|name| format!("{name}: {{build: [absent]}}\n")).concat(),
    );
    let ran = space.run(&["doctor"]).exits(0).says("landlock    ok").says("python      ok");
    ran.says("java        no").says("install a Java development kit");
}

#[test]
#[ignore = "second tier: needs Go"]
fn go_has_its_whole_standard_library() {
    let with = |import: &str, body: &str| {
        format!(
            "package main\nimport (\"fmt\"; {import})\n\
             func main() {{ var a, b int; fmt.Scan(&a, &b); {body}; fmt.Println(a + b) }}"
        )
    };
    expect(
        "golang",
        &[
            ("pass", &with("\"container/list\"", "a *= list.New().PushBack(1).Value.(int)")),
            ("crash", &with("", "a /= b - 2")),
            ("compile_error", &with("\"os\"", "")),
            ("compile_error", &with("_ \"example.com/absent\"", "")),
        ],
    );
}

#[test]
#[ignore = "second tier: needs Node.js and TypeScript"]
fn typescript_is_checked_but_not_strictly_and_knows_node() {
    expect(
        "ts",
        &[
            (
                "pass",
                "import * as fs from 'fs';\nconst [a, b] = fs.readFileSync(0, 'utf8').split(' ');\n\
                 process.stdout.write(`${+a + +b}\\n`);",
            ),
            (
                "pass",
                "declare var require: any;\nrequire('node:assert').ok(1n);\n\
                 function process(untyped) { let n: number = null; return untyped + n; }\n\
                 console.log(process(3));",
            ),
            ("compile_error", "const three: string = 3; console.log(three);"),
        ],
    );
}
