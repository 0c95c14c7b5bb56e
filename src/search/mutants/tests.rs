use super::*;

/// Each changed line.
fn changed(language: &str, text: &str, change: Change) -> Vec<String> {
    let all = of(&Source::new(language, text), 0).into_iter();
    all.filter(|it| it.change == change).map(|it| it.lines(text)[1].clone()).collect()
}

#[test]
fn python_has_mutants_of_each_kind() {
    let of = |text, change| changed("python", text, change);
    assert_eq!(of("y = a <= b", Change::Comparison), ["y = a < b", "y = a >= b", "y = a == b"]);
    assert_eq!(
        of("[x for x in a if x in b]", Change::Comparison),
        ["[x for x in a if x not in b]"]
    );
    assert_eq!(
        of("f(*a, -b // c)", Change::Operator),
        ["f(*a, b // c)", "f(*a, -b / c)", "f(*a, -b % c)"]
    );
    assert_eq!(
        of("f(0x10, .5)", Change::Constant),
        ["f(17, .5)", "f(15, .5)", "f(0x10, 1.5)", "f(0x10, 0.25)"]
    );
    assert_eq!(of("c in 'aei'", Change::Constant), ["c in 'ei'", "c in 'ai'", "c in 'ae'"]);
    assert_eq!(of("range(1, n)", Change::Bound), ["range(1, n + 1)", "range(1, n - 1)"]);
    assert_eq!(of("a[i:]", Change::Bound), ["a[i + 1:]", "a[i - 1:]"]);
    assert_eq!(of("abs(a - b).copy()", Change::Call), ["(a - b).copy()", "abs(a - b)"]);
    assert_eq!(
        of("if(a) and f(b, c): go()", Change::Condition),
        ["if True: go()", "if False: go()", "if(a): go()", "if f(b, c): go()"]
    );
    let statements = "for x in a[1:]: b = {\n  1: 2}\nelse:\n  c(); d()";
    assert_eq!(
        of(statements, Change::Statement),
        ["for x in a[1:]: pass", "pass; d()", "c(); pass"]
    );
}

#[test]
fn comments_imports_types_and_signatures_are_left_alone() {
    for (language, text) in [
        (
            "python",
            "from a import *\ndef f(a: T[1] = 2) -> U:\n  '''1 < 2'''  # 3 + 4\n  assert a > 0",
        ),
        (
            "cpp",
            "#include <map>\nusing namespace std;\nmap<int, vector<int>> f(char *s, T& t); // 1",
        ),
        ("java", "import java.util.*;\nclass A { List<int[]> a = f(); /* 1 + 2 */ }"),
        ("go", "package main\nimport (\n\"fmt\"\n)\nfunc f(a *T) {\nb := a\n}"),
        ("rust", "use std::io::*;\nfn f(a: &Vec<Vec<u8>>) -> u8 { let b = a.0; b }"),
    ] {
        let made: Vec<_> =
            of(&Source::new(language, text), 0).iter().map(|it| it.lines(text)).collect();
        assert!(made.is_empty(), "{made:?}");
    }
}

#[test]
fn languages_with_braces_share_the_rules() {
    let c = "int f() { int s; for (;i<n; i++) if (a[i] && b) s += g(i); }";
    let within = |change| -> Vec<String> {
        changed("c", c, change).iter().map(|line| line[22..line.len() - 2].to_owned()).collect()
    };
    assert_eq!(within(Change::Comparison)[0], ";i<=n; i++) if (a[i] && b) s += g(i);");
    assert_eq!(within(Change::Statement), [";i<n; i++) if (a[i] && b) ;"]);
    assert!(within(Change::Condition).contains(&";i<n; i++) if (b) s += g(i);".into()));
    let go = "func f() {\nif a || b {\nn++\ng(n,\n1)\n}\n}";
    assert_eq!(changed("go", go, Change::Statement), ["", ""]);
    assert_eq!(
        changed("go", go, Change::Condition),
        ["if true {", "if false {", "if a {", "if b {"]
    );
    assert_eq!(changed("rust", "for i in a..b {}", Change::Bound), ["for i in a..=b {}"]);
    assert_eq!(
        changed("java", "f(a.length)", Change::Bound),
        ["f(a.length + 1)", "f(a.length - 1)"]
    );
    assert_eq!(
        changed("cpp", "f(2LL, 'b')", Change::Constant),
        ["f(3LL, 'b')", "f(1LL, 'b')", "f(2LL, 'c')", "f(2LL, 'a')"]
    );
}

#[test]
fn code_that_is_cut_short_anywhere_is_no_trouble() {
    let text =
        "if not (é and range(a[:], 'é\\n', \"\"\"x\"\"\") || .abs() ) ] : x <<= len(.length; <a>";
    for language in ["python", "cpp", "go", "javascript", "rust"] {
        for (at, _) in text.char_indices() {
            for part in [&text[..at], &text[at..]] {
                let source = Source::new(language, part);
                assert!(of(&source, 0).iter().all(|it| it.apply(&source).text != part));
            }
        }
    }
}

#[test]
fn a_sample_is_the_same_each_time_and_holds_the_smaller_ones() {
    let text = "x = [1, 2, 3, 4, 5, 6, 7, 8, 9]";
    let all = of(&Source::new("python", text), 0);
    let lines = |most| sample(&all, most, 1).iter().map(|it| it.lines(text)).collect::<Vec<_>>();
    assert_eq!((lines(5).len(), lines(99).len()), (5, all.len()));
    assert!(lines(5).iter().all(|line| lines(8).contains(line)));
}
