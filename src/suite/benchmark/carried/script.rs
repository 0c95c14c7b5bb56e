//! Tests that are Python, written to run beside the answer, made into tests that call it.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::Fault;
use crate::base::text::pattern;
use crate::suite::function::Script;

/// What assertions call besides the answer.
const BUILT_IN: &str = "abs all and any assert bin bool bytes callable chr complex dict divmod else \
    enumerate filter float for format frozenset getattr hasattr hash hex id if in int is isclose \
    isinstance iter lambda len list map max min next not or ord pow print range repr return reversed \
    round set sorted str sum tuple type zip except Counter OrderedDict defaultdict deque Decimal \
    Fraction ListNode TreeNode list_node tree_node is_same_list is_same_tree ascii bytearray dir \
    eval issubclass memoryview object oct open slice vars";

/// What tests take from `math` without importing it, since their own solution did.
const MATH: &str = "acos asin atan atan2 ceil comb cos degrees exp fabs factorial floor gcd hypot \
    isinf isnan isqrt log log10 log2 prod radians sin sqrt tan";

/// The method in `Solution().method`, or the name itself.
pub fn bare(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name).trim()
}

/// `function` is the one that the row names.
pub fn read(tests: &str, function: Option<&str>) -> Result<Script, Fault> {
    static CHECK: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^check\((.+)\)[ \t\r]*$"));
    let script = |tests: String, functions, has_check| Script {
        prompt: String::new(),
        reference: String::new(),
        tests,
        functions,
        has_check,
    };
    let checked: Vec<&str> =
        CHECK.captures_iter(tests).map(|call| call.extract::<1>().1[0]).collect();
    // Otherwise `check` is the tests' own helper, and each of its calls counts.
    let takes_the_answer = tests.contains("def check(")
        && checked.iter().all(|it| *it == checked[0] && !bare(it).contains(['(', ',']));
    if let Some(name) = checked.first().copied().or(function).filter(|_| takes_the_answer) {
        return Ok(script(CHECK.replace_all(tests, "").into(), vec![bare(name).into()], true));
    }
    // To leave such a test out would pass answers that fail it.
    let needs_runner = |line: &&str| {
        let is_plain = line.starts_with("def ") && line.contains("()");
        line.trim_start().trim_start_matches("async ").starts_with("def test") && !is_plain
    };
    if let Some(line) = tests.lines().find(needs_runner) {
        return Err(fault!("`{}` needs pytest's fixtures or classes", line.trim()));
    }
    let mut tests = as_plain_calls(tests);
    if !tests.contains("pytest.") {
        tests = tests.replace("import pytest\n", "pass\n");
    }
    let mut functions = called(&tests);
    for helper in helpers(&tests, &functions, function.map(bare)) {
        functions.retain(|name| name != helper);
        tests.insert_str(0, &format!("from math import {helper}\n"));
    }
    if let Some(name) = function.map(bare) {
        functions.retain(|other| other != name);
        functions.insert(0, name.to_owned());
    }
    // An object cannot leave the answer's process, so its methods could not be called.
    let is_class = |name: &&String| {
        let kept = format!(r"=\s*{name}\(.*\)\s*\n(?s:.*)\w\.\w+\(|\b{name}\([^()]*\)\.\w+\(");
        name.starts_with(char::is_uppercase)
            && Regex::new(&kept).is_ok_and(|it| it.is_match(&tests))
    };
    match (functions.iter().find(is_class), functions.is_empty()) {
        (Some(class), _) => {
            Err(fault!("the tests use the class `{class}`, and only functions are graded"))
        }
        (_, true) => Err(Fault::new("the tests do not show which function they call")),
        _ => Ok(script(tests, functions, false)),
    }
}

/// Without imports of the answer and instances of `Solution`, and with each `test_…` called.
fn as_plain_calls(tests: &str) -> String {
    static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?m)^([ \t]*)(?:from solution import (?:\([^)]*\)|.*)|import solution$|([A-Za-z_0-9]+) = Solution\(\)$)",
        )
    });
    static MAIN: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?m)^if __name__ *== *["']__main__["']"#));
    let instances = IMPORT.captures_iter(tests).filter_map(|found| Some(found.get(2)?.as_str()));
    let owners: Vec<&str> = instances.chain([r"Solution\(\)", "solution"]).collect();
    let plain = IMPORT.replace_all(tests, "${1}pass");
    let mut plain: String = match tests.to_ascii_lowercase().contains("solution") {
        true => {
            pattern(&format!(r"(?-u:\b)(?:{})\.", owners.join("|"))).replace_all(&plain, "").into()
        }
        false => plain.into_owned(),
    };
    // The tests are not `__main__`. There, a runner of `test_…` is not needed, but the rest is.
    if let Some(guard) = MAIN.find(&plain)
        && (!plain.contains("def test") || plain[guard.end()..].contains("assert"))
    {
        plain.replace_range(guard.range(), "if True");
    }
    for line in tests.lines() {
        let name = line.strip_prefix("def test").and_then(|rest| rest.split_once("()"));
        plain.extend(name.map(|(name, _)| format!("\ntest{name}()")));
    }
    plain
}

/// The names of `math` that only ever stand beside a call of the answer. Were they the answer's,
/// it could say what it is compared with.
fn helpers(tests: &str, functions: &[String], named: Option<&str>) -> Vec<&'static str> {
    let is_math = |name: &str| MATH.split(' ').any(|own| own == name) && Some(name) != named;
    let is_answers = |name: &String| functions.contains(name) && !is_math(name);
    let is_helper = |name: &&str| {
        let lines = tests.lines().map(called);
        let mut own = lines.filter(|calls| calls.iter().any(|call| call == name));
        own.all(|calls| calls.iter().any(is_answers))
    };
    let used = |name: &&str| is_math(name) && functions.iter().any(|own| own == name);
    MATH.split(' ').filter(used).filter(is_helper).collect()
}

/// The names that the tests call and do not define, in order.
fn called(tests: &str) -> Vec<String> {
    static PIECE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"(?x)
            "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*' | \#.*
            | (?:def|class)\ +([A-Za-z_0-9]+) | import\ (.*) | \.[A-Za-z_0-9]+
            | ([A-Za-z_][A-Za-z_0-9]*)(\ *\(|\ +=\ )?"#,
        )
    });
    let (mut own, mut called): (Vec<&str>, Vec<&str>) = (BUILT_IN.split(' ').collect(), Vec::new());
    let built_in = own.len();
    for piece in PIECE.captures_iter(tests) {
        let group = |index| piece.get(index).map(|group| group.as_str());
        own.extend(group(1).or(group(2)).into_iter().flat_map(|names| names.split([' ', ','])));
        match (group(3), group(4)) {
            (Some(name), Some(sign)) if sign.contains('=') => own.push(name),
            (Some(name), Some(_)) if !called.contains(&name) => called.push(name),
            _ => {}
        }
    }
    // Tests that call nothing else are about a function with a built-in's name. Beside another it
    // stays Python's own, or the answer could say what `len(f(2))` is.
    static ON_LITERALS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"(?mx) ^[\ \t]*assert\ +([a-z]+)\(
            (?: "[^"\n]*" | '[^'\n]*' | True | False | None | [^A-Za-z_"'\n] )*$"#,
        )
    });
    let is_answers = |name: &&str| !own.contains(name) && !name.ends_with("Error");
    if !called.iter().any(is_answers) {
        let first = ON_LITERALS.captures_iter(tests).map(|found| found.extract());
        let mut first = first.filter(|(line, [name])| {
            line.contains("==")
                && !line.trim_end().ends_with(['\\', '(', '[', '{', ','])
                && own[..built_in].contains(name)
        });
        return first.next().map(|(_, [name])| name.to_owned()).into_iter().collect();
    }
    called.into_iter().filter(is_answers).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_functions_under_test_are_found() {
        let functions = |tests| read(tests, None).map(|script| script.functions);
        assert_eq!(functions("def check(f):\n  pass\ncheck(Solution().add)").unwrap(), ["add"]);
        assert_eq!(functions("assert len(f('g(1)')) == x.h(2) # k()").unwrap(), ["f"]);
        assert_eq!(functions("assert bytearray(f(1)) == bytearray(1)").unwrap(), ["f"]);
        assert_eq!(functions("assert sum(1, 'a') == 3").unwrap(), ["sum"]);
        assert_eq!(functions("assert len('ab') == 2\nassert len(f(2)) == 2").unwrap(), ["f"]);
        assert_eq!(functions("assert all(\n  f(x) for x in [1])").unwrap(), ["f"]);
        assert_eq!(functions("x = f(1)\nassert sum(x) == 3").unwrap(), ["f"]);
        assert_eq!(functions("assert gcd(4, 6) == 2\nassert f(1)").unwrap(), ["gcd", "f"]);
        let helped = read("assert f(2) == sqrt(2)", None).unwrap();
        assert!(helped.functions == ["f"] && helped.tests.starts_with("from math import sqrt\n"));
        let pytest = "from solution import *\ndef test_a():\n  s = Solution()\n  assert s.f(1)\n";
        assert_eq!(functions(pytest).unwrap(), ["f"]);
        assert!(read(pytest, None).unwrap().tests.ends_with("assert f(1)\n\ntest_a()"));
        assert!(functions("def test_a():\n  assert f()\ndef test_b(x):\n  assert f(x)").is_err());
        assert!(functions("assert Stack().size() == 0").is_err());
        assert!(functions("s = Stack()\nassert s.pop() == 1").is_err());
    }
}
