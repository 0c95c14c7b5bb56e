//! Functions, languages and outputs. Whole programs are graded in tests/cli/replies.rs.

use proptest::prelude::*;

use super::python::lost_indentation;
use super::*;

fn function_of(reply: &str) -> (String, bool) {
    let picked = function(reply, "f").unwrap_or_else(|why| panic!("{why:?} in {reply}"));
    let lines = picked.source.text.lines().filter(|line| !line.trim().is_empty());
    (lines.collect::<Vec<_>>().join("\n"), picked.continues_prompt)
}

/// Asserts that, of a block's lines, exactly those marked `-` are dropped.
#[track_caller]
fn drops_marked(code: &str) {
    let all: Vec<&str> = code.lines().map(|line| line.strip_prefix('-').unwrap_or(line)).collect();
    let kept: Vec<&str> = code.lines().filter(|line| !line.starts_with('-')).collect();
    assert_eq!(
        function_of(&format!("```python\n{}\n```", all.join("\n"))),
        (kept.join("\n"), false)
    );
}

#[test]
fn demonstrations_are_dropped() {
    drops_marked("import re\ndef f(x):\n    return x\n-print(f(1))\n-assert f(1) == 2\n-f(3)");
    drops_marked("def f(x):\n    result = x\n    return result\n-result = f(1)\n-print(result)");
    drops_marked("def f(arr, n):\n    return arr[n]\n-arr = [1]\n-n = len(arr)\n-print(f(arr, n))");
    drops_marked("def f(x):\n    return list(x)\n-list = [1, 2]\n-print(f(list))");
    drops_marked("def f(x):\n    return x\n-if __name__ == '__main__':\n-    f(int(input()))");
    drops_marked("def f(x):\n    return x\ndef check(g):\n    assert g(1)\n-check(f)");
    drops_marked("def f(x):\n    return x\ndef main():\n    print(f(1))\n-main()");
    drops_marked("def f(x):\n    return x\n-for x in range(3):\n-    print(f(x))");
    drops_marked("def f(x):\n    return x\n-assert f([1,\n-2]) == [1,");
    drops_marked("def f(x):\n    return x\n-try:\n-    f(None)\n-except TypeError:\n-    pass");
}

#[test]
fn what_the_function_needs_is_kept() {
    drops_marked(
        "import sys\nsys.setrecursionlimit(9999)\nM = 7\nN = M + 1\ndef f(x):\n    return x % N",
    );
    drops_marked(
        "T = [1]\nfor i in range(9):\n    T.append(T[-1] * 2)\ndef f(x):\n    return T[x]",
    );
    drops_marked("T = {}\nT[0] = 1\ndef fill():\n    T[1] = 2\nfill()\ndef f(x):\n    return T[x]");
    drops_marked(
        "try:\n    import numpy\nexcept ImportError:\n    numpy = None\ndef f(x):\n    return x",
    );
    drops_marked("from functools import cache\ndef f(x):\n    return x\nf = cache(f)\n-f(1)");
    drops_marked("f = lambda x: x\n-print(f(1))");
    drops_marked("W: int = 3\ndef f(x):\n    return f'{x:>{W}}'");
    drops_marked("n = 0\ndef f(x):\n    global n\n    n += x\n    return n");
    drops_marked("k = 2\ndef f(x, k=k):\n    return x * k");
    drops_marked("A, B = 1, 2\n@cache\ndef f(x):\n    '''\nprint(f(1))\n    '''\n    return A");
    drops_marked("class Pair:\n    pass\ndef f(x):\n    return x");
    drops_marked("size = 3\ndef f(x):\n    return g(x, size=size)");
    drops_marked(
        "LIMIT = 3\ndef f(x):\n    y = LIMIT == x\n    z = LIMIT if x else 0\n    return y",
    );
    drops_marked("memo = {}\ndef f(x):\n    a, memo[x] = 1, 2\n    return a");
    drops_marked("memo = {}\ndef f(x: dict[str, memo], y=(1, 2)):\n    return memo");
    drops_marked(
        "def f(x):\n    return TABLE[x] if x > 9 else x\nTABLE = [f(i) for i in range(9)]",
    );
}

#[test]
fn helpers_come_from_other_blocks_and_the_last_definition_wins() {
    let reply = "```python\nimport math\ndef g(x):\n    return math.floor(x)\ndef unused():\n    pass\n```\n\
        Then:\n```python\ndef f(x):\n    return 0\n```\nOops, fixed:\n```python\ndef f(x):\n    return g(x)\n```\n\
        Usage:\n```python\nfrom solution import f\nprint(f(1))\n```";
    let code = "import math\ndef g(x):\n    return math.floor(x)\ndef f(x):\n    return g(x)";
    assert_eq!(function_of(reply).0, code);
}

#[test]
fn the_labelled_code_is_picked() {
    let languages = Languages::load(None).unwrap();
    let code = |text: &str| -> Vec<String> {
        let lines = text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
        lines.map(str::to_owned).collect()
    };
    for entry in include_str!("../../../tests/fixtures/picks.txt").split("\n=== ").skip(1) {
        let (title, entry) = entry.split_once('\n').unwrap();
        let (reply, expected) = entry.split_once("\n--- picks\n").unwrap();
        let picked = match title.split_once(' ').unwrap().1 {
            "function" => function(reply, "total").ok(),
            name => program(reply, &languages).ok().filter(|p| p.source.language == name),
        };
        assert_eq!(picked.map(|p| code(&p.source.text)), Some(code(expected)), "{title}");
    }
}

#[test]
fn a_repeated_signature_is_not_the_solution() {
    let reply = "```python\ndef f(x):\n    return x\n```\nIt completes:\n```python\ndef f(x):\n    \"\"\"Doc.\"\"\"\n```";
    assert_eq!(function_of(reply).0, "def f(x):\n    return x");
}

#[test]
fn a_body_continues_the_prompt() {
    for reply in [
        "    y = x\n    return y\n",
        "```python\n    y = x\n    return y\n```",
        "```python\ny = x\nreturn y\n```",
        "y = x\n    return y",
        "Here is the body:\n\n    y = x\n    return y\n\nprint(f(1))\n",
        "    y = x\n    return y\n```\nThat completes it.",
    ] {
        assert_eq!(function_of(reply), ("    y = x\n    return y".into(), true), "{reply}");
    }
    let nested = "    if x:\n        return 1\n    return 2";
    assert_eq!(function_of(nested.trim()).0, nested);
    assert_eq!(function_of("if x:\n    return 1\nreturn 2").0, nested);
}

#[test]
fn a_spare_definition_that_is_cut_off_is_dropped_but_the_solution_is_not() {
    let reply = "```python\ndef f(x):\n    return x\ndef test():\n    assert f(1) ==";
    assert_eq!(function_of(reply).0, "def f(x):\n    return x");
    assert_eq!(
        function_of("```python\ndef f(x):\n    return (x +").0,
        "def f(x):\n    return (x +"
    );
}

#[test]
fn lost_indentation_is_recognised_and_left_as_it_is() {
    let flat = "def f(x):\nif x:\nreturn 1\nreturn 2";
    assert_eq!(function_of(&format!("```python\n{flat}\n```")), (flat.into(), false));
    assert!(lost_indentation(flat).unwrap().contains("`def` on line 1"));
    assert!(lost_indentation("def f(x):\n if x:\n return 1").is_some());
    for sound in [
        "def f(x):\n    return x",
        "def f():\n    # later\nf()",
        "x = '''\nif a:\nb\n'''",
        "d = {1:\n2}",
    ] {
        assert_eq!(lost_indentation(sound), None, "{sound}");
    }
}

#[test]
fn languages_are_told_from_their_text() {
    for (text, language) in [
        ("print(3)", Some("python")),
        ("#include <stdio.h>\nint main() { puts(\"3\"); }", Some("c")),
        ("#include <bits/stdc++.h>\nint main() { scanf(\"%d\", &a); }", Some("cpp")),
        ("#include <vector>\nint main() {}", Some("cpp")),
        ("use std::io;\nfn main() { let s = std::string::String::new(); }", Some("rust")),
        ("import java.util.*;\nclass A { public static void main(String[] a) {} }", Some("java")),
        ("console.log(3)", Some("javascript")),
        ("package main\nimport \"fmt\"\nfunc main() {}", Some("go")),
        ("x = 3", None),
    ] {
        assert_eq!(evident_language(text), language, "{text}");
    }
}

#[test]
fn a_language_that_we_cannot_run_is_named() {
    let picked =
        program("```ruby\nputs gets.split.sum(&:to_i)\n```", &Languages::load(None).unwrap());
    assert_eq!(picked.ok().unwrap().source.language, "ruby");
}

#[test]
fn a_solver_script_is_not_displaced_by_a_snippet() {
    let script = "import pulp\nm = pulp.LpProblem()\nm += pulp.LpVariable('x', 0, 1)\nm.solve()\nprint(m.objective.value())\n";
    let reply = format!(
        "```bash\npip install pulp\n```\n```python\n{script}```\nTo see the status:\n```python\nprint(m.status)\n```"
    );
    assert_eq!(program(&reply, &Languages::load(None).unwrap()).ok().unwrap().source.text, script);
}

#[test]
fn an_output_keeps_its_spaces() {
    let span = |reply| output(reply).unwrap().span;
    assert_eq!(span("Output:\n```\n  A \n\nB\n```\nInput:\n```\n1\n```"), "  A \n\nB\n");
    assert_eq!(span("<think>2</think>\n\n  3 "), "  3 \n");
    assert_eq!(span("\u{1B}[1m3\u{1B}[0m"), "3\n");
    assert!(output("```python\nprint(3)\n```").is_err());
}

const PIECES: [&str; 32] = [
    "```",
    "````",
    "~~~",
    "python",
    "c",
    "markdown",
    "\n",
    "\n\n",
    "\r\n",
    "    ",
    "> ",
    "def f(x):",
    "return x",
    "print(input())",
    "\"\"\"",
    "'",
    "f\"{",
    "(",
    ")",
    "\\",
    "#",
    "é",
    "\u{A0}",
    "`",
    "Fixed: ",
    "Do not write:",
    "<code>",
    "</code>",
    "</think>",
    "x = ",
    "@",
    "1. ",
];

proptest! {
    #![proptest_config(crate::input::tests::seeded(1500))]

    #[test]
    fn no_reply_causes_a_panic_or_an_empty_program(pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..40)) {
        static LANGUAGES: std::sync::LazyLock<Languages> = std::sync::LazyLock::new(|| Languages::load(None).unwrap());
        let reply = pieces.concat();
        for picked in [program(&reply, &LANGUAGES), function(&reply, "f")].into_iter().flatten() {
            prop_assert!(!picked.source.text.trim().is_empty());
        }
        prop_assert!(output(&reply).map_or(true, |reading| reading.span.ends_with('\n')));
        lost_indentation(&reply);
    }

    #[test]
    fn a_fenced_program_comes_back_as_written(
        lines in prop::collection::vec("( {4})?[a-z]{1,5} = [0-9é(\"#]{1,6}", 0..6),
        fence in "```|````|~~~",
        margin in "|  |> ",
    ) {
        let code = format!("print(input())\n{}", lines.iter().map(|line| format!("{line}\n")).collect::<String>());
        prop_assume!(!code.contains("\"\"\""));
        let block = format!("{fence}python\n{code}{fence}\n");
        let reply: String = block.lines().map(|line| format!("{margin}{line}\n")).collect();
        let blocks = fence::blocks(&format!("Here:\n{reply}Done.")).0;
        prop_assert_eq!(blocks.into_iter().map(|block| block.text).collect::<Vec<_>>(), [code]);
    }
}
