use super::*;
use crate::reply::code::braces::tokens;

fn brief(value: &Literal) -> String {
    let all = |items: Vec<String>| items.join(" ");
    match value {
        Literal::Nothing => "-".into(),
        Literal::Bool(truth) => truth.to_string(),
        Literal::Int(number) => number.to_string(),
        Literal::Float(number) => format!("{number:?}"),
        Literal::Text(text) => format!("'{text}'"),
        Literal::List(items) | Literal::Set(items) => {
            format!("[{}]", all(items.iter().map(brief).collect()))
        }
        Literal::Map(pairs) => {
            let pairs = pairs.iter().map(|(key, item)| format!("{}:{}", brief(key), brief(item)));
            format!("{{{}}}", all(pairs.collect()))
        }
        Literal::Other(name) => format!("<{name}>"),
    }
}

#[test]
fn literals_have_the_value_that_their_language_gives_them() {
    use Syntax::*;
    for (syntax, text, value) in [
        (Cpp, "(std::vector<long>({(long)-1, (long)2 * 3, 7 / 2, 010}))", "[-1 6 3 8]"),
        (Cpp, r#"std::map<std::string,long>({{"a\"\n", 1}})"#, "{'a\"\n':1}"),
        (Cpp, "(std::tuple<long, float>)std::make_tuple(1, 0.123456789f)", "[1 0.12345679]"),
        (Cpp, "{std::nullopt, 'x', std::vector<long>(), 1e-3, 2., .5}", "[- 'x' [] 0.001 2.0 0.5]"),
        (Java, "new ArrayList<>(Arrays.asList(Pair.with(1l, Optional.empty())))", "[[1 -]]"),
        (Java, r#"(new HashMap<String,Long>(Map.of("a" + "b", 2l)))"#, "{'ab':2}"),
        (
            JavaScript,
            "[{a: 1, 2: 'b'}, (3, 4), 7 / 2, undefined]",
            "[{'a':1 '2':'b'} 4 3.5 <undefined>]",
        ),
        (JavaScript, "[9007199254740993, null]", "[9007199254740992.0 -]"),
        (Go, "[]interface{}{[][2]int{{1, 2}}, map[rune]int{'a': 1}, nil,}", "[[[1 2]] {97:1} -]"),
        (Rust, r#"vec![Some((1, "a".to_string())), None, Vec::<isize>::new()]"#, "[[1 'a'] - []]"),
        (Rust, r#"HashMap::from([(String::from("k"), (2_0,))])"#, "{'k':[20]}"),
    ] {
        let read = Literal::read(&tokens(text, syntax), syntax);
        assert_eq!(read.as_ref().map(brief).as_deref(), Some(value), "{text}");
    }
    for text in ["std::vector<long>(3)", "x", "1 / 0", "f(1)", &"(".repeat(9999), "{1} {2}"] {
        assert_eq!(Literal::read(&tokens(text, Cpp), Cpp), None, "{text}");
    }
}

fn checks(syntax: Syntax, signature: &str, tests: &str) -> Vec<String> {
    let checks = Assertions::new(("", syntax), "f", signature, tests.into()).checks;
    let show =
        |it: &Check| format!("f({}) {:?} {}", it.arguments, it.equality, brief(&it.expected));
    checks.iter().map(show).collect()
}

#[test]
fn assertions_become_calls_and_values() {
    let tests = r#"bool issame(float a, float b) { return !(abs(a - b) > 1e-4); }
        int main() { vector<int> a = {1}; auto candidate = f;
          assert(candidate(a, 2) == 3 && "why"); assert(not(f())); assert(issame(f(1), 0.5));
          assert(abs(f(2) + 1) < 0.01); }"#;
    assert_eq!(
        checks(Syntax::Cpp, "double f() {", tests),
        [
            "f({1}, 2) Exact 3",
            "f() Exact false",
            "f(1) Within(0.0001) 0.5",
            "f(2) Within(0.01) -1.0"
        ]
    );
    let tests =
        "List<Boolean> correct = Arrays.asList(!s.f(1), s.f(2).get() == 4, s.f(3).isEmpty());";
    assert_eq!(
        checks(Syntax::Java, "", tests),
        ["f(1) Exact false", "f(2) Exact 4", "f(3) Empty -"]
    );
    let tests = "assert_eq!(2.0 / 3.0, f(&1));";
    assert_eq!(checks(Syntax::Rust, "fn f(x: &i8) -> f32 {", tests), ["f(&1) Exact 0.6666667"]);
}

#[test]
fn tests_that_are_more_than_calls_on_literals_are_left_whole() {
    for more in [
        "for (int i = 0; i < 3; i++) assert(f(i) == 0);",
        "while (more()) assert(f(rand()) == 0);",
        "int got = f(1);",
        "assert(f(1) == f(2));",
        "assert(f(f(1)) == 1);",
        "assert(f(1) < 2);",
        "assert(f(1) == 1 || f(1) == 2);",
        "assert(f(1)) == 2;",
        "vector<int> a = {1}; a.push_back(2); assert(f(a) == 2);",
        "vector<int> a = {2, 1}; assert(f(a) == 2); assert(a[0] == 1);",
    ] {
        let tests = format!("int main() {{ assert(f(0) == 0); {more} }}");
        assert_eq!(checks(Syntax::Cpp, "int f(int x) {", &tests), [""; 0], "{more}");
    }
}
