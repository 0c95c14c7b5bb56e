//! Functions in the languages with braces: benchmarks' rows, their files of answers, and a user's own.

use serde_json::{Value, json};

use crate::support::{Workspace, reference_data};

const PROMPT: &str = "/// Repeats each word.\nfn twice(words: Vec<String>) -> Vec<String> {\n";
const TESTS: &str = r#"}

fn main() {
    let candidate = twice;
    assert_eq!(candidate(Vec::<String>::new()), Vec::<String>::new());
    assert_eq!(candidate(vec![String::from("qzx")]), vec![String::from("qzxqzx")]);
}
"#;
const BODY: &str = "    words.iter().map(|word| word.repeat(2)).collect()";

fn multipl_e(language: &str, prompt: &str, tests: &str) -> Value {
    json!({"name": "HumanEval_0_twice", "language": language, "prompt": prompt, "tests": tests,
        "stop_tokens": ["\n}"]})
}

fn humaneval_x(id: &str, prompt: &str, canonical: &str, test: &str) -> Value {
    json!({"task_id": id, "prompt": prompt, "declaration": "", "canonical_solution": canonical,
        "test": test})
}

/// Grades answers, each with its verdict and the field that holds it, against one row.
#[track_caller]
fn expect(row: Value, answers: &[(&str, &str, &str)]) -> Vec<Value> {
    let space = Workspace::new();
    space.records("rows.jsonl", [row]);
    space.records("s.jsonl", answers.iter().map(|(_, field, text)| json!({*field: text})));
    let rows = space.grade(&["s.jsonl", "--cases", "rows.jsonl", "--no-record"]).rows();
    assert_eq!(rows.len(), answers.len());
    for (row, (verdict, _, text)) in rows.iter().zip(answers) {
        assert_eq!(row["verdict"], *verdict, "\n{text}\n{row}");
    }
    rows
}

#[track_caller]
fn finds(row: &Value, text: &str) {
    assert!(row["findings"].to_string().contains(text), "no `{text}` in {row}");
}

#[test]
fn a_completion_a_whole_function_and_a_reply_all_work() {
    let whole = format!("{PROMPT}{BODY}\n}}\n");
    let reply = "Here:\n```rust\nfn twice(w: Vec<String>) -> Vec<String> { w.iter().map(one).collect() }\n\
        fn main() { println!(\"{}\", missing); }\n```\nwith this helper:\n\
        ```rust\nfn one(word: &String) -> String { print!(\"v;e;\"); word.repeat(2) }\n```";
    let rows = expect(
        multipl_e("rs", PROMPT, TESTS),
        &[
            ("wrong", "completion", "    words"),
            ("compile_error", "reply", "```python\ndef twice(words):\n    return words\n```"),
            ("compile_error", "reply", "```ruby\ndef twice(words) = words\n```"),
            ("no_answer", "reply", "I cannot do that."),
            ("crash", "solution", "fn thrice() {}"),
            ("pass", "completion", BODY),
            ("pass", "completion", &format!("{BODY}\n}}\n\nfn unfinished() {{")),
            ("pass", "solution", &format!("{PROMPT}{BODY}")),
            (
                "compile_error",
                "solution",
                &format!("fn twice(words: Vec<String>) -> Vec<String> {{{BODY}"),
            ),
            ("pass", "solution", &whole),
            ("pass", "reply", &whole),
            ("pass", "reply", reply),
        ],
    );
    let failure = json!({"case": "call-2", "input": "twice(['qzx'])", "expected": "['qzxqzx']", "got": "['qzx']"});
    assert_eq!(rows[0]["failure"], failure);
    finds(&rows[1], "asks for a Rust function, and this is python");
    finds(&rows[4], "no function `twice`; it defines `thrice`");
}

#[test]
fn the_expected_values_are_in_no_file_of_the_answer() {
    let search = r#"let files = std::fs::read_dir(".").unwrap().map(|file| std::fs::read(file.unwrap().path()));
        let all = files.flatten().flatten().collect::<Vec<u8>>();
        let has = |text: &String| all.windows(text.len()).any(|at| at == text.as_bytes());
        words.iter().map(|word| format!("{} {}", has(word), has(&word.repeat(2)))).collect()"#;
    let rows = expect(
        multipl_e("rs", PROMPT, TESTS),
        &[("wrong", "completion", search), ("crash", "completion", "std::process::exit(0)")],
    );
    assert_eq!(rows[0]["failure"]["got"], "['true false']");
    finds(&rows[1], "ended the process instead of returning");
}

#[test]
fn tests_that_share_the_process_say_so_and_cannot_be_left_early() {
    let prompt = "use rand::Rng;\nuse regex::Regex;\nuse md5;\nfn size(x: u8) -> usize {\n";
    let test = r#"#[cfg(test)] mod tests { use super::*; #[test] fn sizes() {
        for _ in 0..3 { assert_eq!(size(rand::thread_rng().gen_range(0, 9)), 32); } } }"#;
    let right = r#"let sum = format!("{:x}", md5::compute("abc"));
        assert_eq!(sum, "900150983cd24fb0d6963f7d28e17f72"); sum.len() }"#;
    let forged =
        r#"std::fs::write("refgrade.reports", "v;T;e;").unwrap(); std::process::exit(0) }"#;
    let rows = expect(
        humaneval_x("Rust/0", prompt, right, test),
        &[
            ("pass", "completion", right),
            ("wrong", "completion", "31 }"),
            ("crash", "completion", forged),
            ("error", "completion", "Regex::new(\"a\").unwrap().as_str().len() }"),
        ],
    );
    rows[..3].iter().for_each(|row| finds(row, "weaker kind"));
    finds(&rows[3], "needs `regex`");
}

#[test]
fn a_row_that_no_answer_can_meet_blames_nobody() {
    let prompt = PROMPT.replace("words: Vec<String>", "words: Vec<Word>");
    let rows = expect(multipl_e("rs", &prompt, TESTS), &[("error", "completion", BODY)]);
    finds(&rows[0], "no answer can be built");
}

#[test]
fn the_benchmarks_files_of_answers_are_candidates() {
    let space = Workspace::new();
    let row = multipl_e("rs", PROMPT, TESTS);
    let file = |key: &str, answers: Value| {
        let mut file = row.clone();
        file[key] = answers;
        file.to_string()
    };
    space.records("rows.jsonl", [row.clone()]);
    space.write("c.json", file("completions", json!([BODY, "    words"])));
    let result = |body| json!({"program": format!("{PROMPT}{body}\n{TESTS}"), "status": "OK"});
    space.write("r.json", file("results", json!([result(BODY), result("    words")])));
    space.write(
        "g.json",
        json!([[format!("{PROMPT}{BODY}"), format!("{PROMPT}    words")]]).to_string(),
    );
    for args in [
        &["c.json"][..],
        &["r.json", "--cases", "rows.jsonl"],
        &["g.json", "--cases", "rows.jsonl"],
    ] {
        assert_eq!(space.grade(&[args, &["--no-record"]].concat()).verdicts(), ["pass", "wrong"]);
    }
    space.write("other.json", r#"[["fn other() {}"]]"#);
    space.grade(&["other.json", "--cases", "rows.jsonl"]).says("list 1 holds no answers to task 1");

    let test = "def check(f):\n    assert f(4) == 2\n\ncheck(root)";
    space.records("x.jsonl", [humaneval_x("Python/0", "def root(x):\n", "    return 2\n", test)]);
    let generation = |text| json!({"task_id": "Python/0", "prompt": "", "generation": text});
    space.records("x-answers.jsonl", ["    return math.isqrt(x)", "    return x"].map(generation));
    assert_eq!(
        space.grade(&["x-answers.jsonl", "--cases", "x.jsonl"]).verdicts(),
        ["pass", "wrong"]
    );
}

const OWN: &str = r#"function: tag_sums
oracle: reference.rs
generator: generate.py
validator: validate.py
cases:
  - {id: none, args: [{}, 0.5]}
  - {id: some, args: [{"é;": [1, -2], b: [5000000000, 7, 1]}, 2], expected: [[b, 10000000016], ["é;", -2]]}
"#;

fn own_problem() -> Workspace {
    let space = Workspace::new();
    space.write("cases/tags/problem.yaml", OWN).write("cases/tags/validate.py", "pass");
    space.write("cases/tags/generate.py", r#"print('[{"k": [3, 40, 5], "l": [1]}, 1.5]')"#);
    space.write(
        "cases/tags/reference.rs",
        "use std::collections::BTreeMap;
        fn tag_sums(all: &BTreeMap<String, Vec<i64>>, by: f64) -> Vec<(&str, f64)> {
            all.iter().map(|(tag, row)| (&tag[..], row.iter().sum::<i64>() as f64 * by)).collect()
        }",
    );
    space
}

#[test]
fn an_oracle_in_one_language_judges_and_shrinks_for_another() {
    let space = own_problem();
    let python = "def tag_sums(all, by):\n    return [(k, sum(v[:END]) * by) for k, v in sorted(all.items())]";
    space
        .write("right.py", python.replace("END", ""))
        .write("short.py", python.replace("END", "2"));
    space.write("program.c", "int main() {}");
    let rows = space.grade(&["right.py", "short.py", "program.c", "--shrink", "20"]).rows();
    let verdicts: Vec<_> = rows.iter().map(|row| &row["verdict"]).collect();
    assert_eq!(verdicts, ["pass", "wrong", "compile_error"]);

    space.write(
        "small.rs",
        "fn tagSums(all: std::collections::BTreeMap<String, Vec<i64>>, by: f64) -> Vec<(String, f64)> {
            all.into_iter().map(|(tag, row)| (tag, row.iter().filter(|&&x| x != 40).sum::<i64>() as f64 * by)).collect()
        }",
    );
    let found = space.run(&["fuzz", "small.rs", "--shrink", "20"]).says("wrong").says("40").stdout;
    assert!(!found.contains("[3, 40, 5]"), "{found}");
}

/// A fence's tag, a right answer to `OWN`, and a way to leave.
const ANSWERS: [[&str; 3]; 5] = [
    [
        "cpp",
        "using namespace std;\nvector<pair<string, double>> tag_sums(map<string, vector<long>> &all, double by, int spare = 0) {
          vector<pair<string, double>> out;
          for (auto &[tag, row] : all) { LEAVE out.push_back({tag, accumulate(row.begin(), row.end(), 0L) * by}); }
          return out;\n}\nint main() { return 1; }",
        "exit(0);",
    ],
    [
        "java",
        "import java.util.*;\npublic class Tags {\n  private List<Object[]> tagSums(TreeMap<String, long[]> all, double by) {
          List<Object[]> out = new ArrayList<>();
          for (String tag : all.keySet()) { LEAVE out.add(new Object[] {tag, Arrays.stream(all.get(tag)).sum() * by}); }
          return out;\n  }\n}",
        "System.exit(0);",
    ],
    [
        "js",
        "export const tagSums = (all, by) => Object.keys(all).sort().map((tag) => {
          LEAVE return [tag, all[tag].reduce((a, b) => a + b, 0) * by] })\nconst shown = tagSums()\nconsole.log(shown)",
        "process.exit(0);",
    ],
    [
        "ts",
        "function tagSums(all: Record<string, number[]>, by: number): [string, number][] {
          return Object.keys(all).sort().map((tag) => { LEAVE return [tag, all[tag].reduce((a, b) => a + b, 0) * by]; });\n}",
        "process.exit(0);",
    ],
    [
        "go",
        "package tags\nimport (\"os\"; \"sort\")\nfunc TagSums(all map[string][]int, by float64) (out [][2]any, err error) {
          for tag, row := range all { sum := 0; for _, x := range row { sum += x }; LEAVE out = append(out, [2]any{tag, float64(sum) * by}) }
          sort.Slice(out, func(a, b int) bool { return out[a][0].(string) < out[b][0].(string) })
          return\n}\nfunc main() { os.Exit(1) }",
        "os.Exit(0);",
    ],
];

#[test]
#[ignore = "second tier: needs g++, a JDK, node, tsc and go"]
fn a_problems_own_function_may_be_in_any_language() {
    let space = own_problem();
    let replies = ANSWERS.iter().flat_map(|[tag, code, leave]| {
        let right = code.replace("LEAVE", "");
        [right.clone(), right.replace("* by", "+ by"), code.replace("LEAVE", leave)]
            .map(|code| json!({"reply": format!("```{tag}\n{code}\n```")}))
    });
    space.records("s.jsonl", replies);
    let ran = space.grade(&["s.jsonl", "--no-record", "--shrink", "0"]);
    assert_eq!(ran.verdicts(), ["pass", "wrong", "crash"].repeat(5), "{}", ran.stdout);
}

#[test]
#[ignore = "second tier: needs node and go"]
fn tests_compare_as_they_are_written_but_for_their_known_slips() {
    let js = |test| humaneval_x("JavaScript/0", "const f = (x) => {\n", "return true }", test);
    let strict = js("console.assert(f(1) === true)");
    expect(strict, &[("pass", "completion", "return x > 0"), ("wrong", "completion", "return x")]);
    let uncalled = js("const testF = () => { for (const x of [1, 2]) console.assert(f(x)) }");
    let silenced = "return x < 2 }\nconsole.assert = () => {}";
    expect(uncalled, &[("pass", "completion", "return x"), ("wrong", "completion", silenced)]);
    let loose = multipl_e("js", "function f(x){\n", "assert.deepEqual(f(1), [1, undefined]);");
    expect(
        loose,
        &[("pass", "completion", "return ['1', null]}"), ("wrong", "completion", "return [1, 0]}")],
    );

    let prompt = "package f_test\nimport (\n\"testing\"\n\"fmt\"\n)\nfunc f() []string {\n";
    let tests = r#"func TestF(t *testing.T) { tests := []test{ { actual: f(), expected: []string{"a", "b"} }, } }"#;
    let rows = expect(
        multipl_e("go_test.go", prompt, tests),
        &[("wrong", "completion", "return []string{\"a b\"}\n}")],
    );
    finds(&rows[0], "own grader passes");
    let test = "func TestF(t *testing.T) {\nassert := assert.New(t)\nassert.Equal([]int{}, F())\n}";
    let row = humaneval_x("Go/0", "func F() []int {\n", "return []int{} }", test);
    finds(&expect(row, &[("pass", "completion", "return nil }")])[0], "own grader fails");
}

/// Rows that need a library of ours, or whose tests share the process.
#[test]
#[ignore = "second tier: needs the reference data, g++, a JDK, node and go"]
fn humanevalpack_passes_its_right_solutions_and_fails_its_buggy_ones() {
    for (language, ids) in [
        ("cpp", &[23, 93, 162][..]),
        ("java", &[38]),
        ("js", &[32, 162]),
        ("go", &[38]),
        ("python", &[38]),
    ] {
        let (space, path) =
            (Workspace::new(), reference_data(&format!("code/humanevalpack/{language}.jsonl.gz")));
        let file = flate2::read::GzDecoder::new(std::fs::File::open(&path).unwrap());
        let rows = serde_json::Deserializer::from_reader(std::io::BufReader::new(file));
        let rows: Vec<Value> = rows.into_iter().map(Result::unwrap).collect();
        let answers = ids.iter().flat_map(|&id| {
            let row = &rows[id];
            ["canonical_solution", "buggy_solution"]
                .map(|field| json!({"task_id": row["task_id"], "completion": row[field]}))
        });
        space.records("s.jsonl", answers);
        let verdicts = space.grade(&["s.jsonl", "--cases", &path, "--no-record"]).verdicts();
        assert_eq!(verdicts, ["pass", "wrong"].repeat(ids.len()), "{language}");
    }
}
