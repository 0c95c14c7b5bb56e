//! `answer: json`: structures found in replies and compared field by field.

use serde_json::{Value, json};

use crate::support::Workspace;

const ADA: &str = r#"{"name": "Ada", "born": 1815}"#;

/// Grades replies to one case, whose keys besides its question are given as YAML.
fn grade(case: &str, replies: &[&str]) -> Vec<Value> {
    let space = Workspace::new();
    let question = r#"'Extract it, like {"name": "?", "born": 0}.'"#;
    space.write("cases/p/problem.yaml", format!("cases:\n  - {{question: {question}, {case}}}"));
    space.records(
        "r.jsonl",
        replies.iter().map(|reply| json!({"reply": reply.replace("ADA", ADA)})),
    );
    space.grade(&["r.jsonl", "--no-record"]).exits(0).rows()
}

fn verdicts(rows: &[Value]) -> Vec<&str> {
    rows.iter().map(|row| row["verdict"].as_str().unwrap()).collect()
}

#[test]
fn a_mapping_is_found_bare_or_fenced_in_any_key_order() {
    let replies = [
        (r#"{"born": 1815.0, "name": "\u0041da"}"#, "plain"),
        ("Here:\n```json\nADA\n```\nSee [1].", "marked"),
        ("<think>{\"name\": \"Bob\"}</think>I found ADA in the text.", "inferred"),
        ("In the form {\"name\": \"?\", \"born\": 0}:\n```\nADA\n```", "marked"),
        ("Draft: {\"name\": \"Bob\"}\nFinal answer:\n```json\nADA\n```", "marked"),
        ("<answer>ADA</answer> To repeat: ADA", "marked"),
    ];
    let rows = grade("expected: {name: Ada, born: 1815}", &replies.map(|(reply, _)| reply));
    for (row, (reply, basis)) in rows.iter().zip(replies) {
        assert_eq!([&row["verdict"], &row["reading"]["basis"]], ["pass", basis], "{reply}");
    }
}

#[test]
fn rivals_and_broken_json_are_no_answer() {
    let replies = [
        ("ADA or {\"name\": \"Ada\", \"born\": 1816}", "several"),
        ("```json\n{\"name\": \"Bob\"}\n```\n```json\nADA\n```", "several"),
        ("Answer: ADA\nOr rather {\"name\": \"Bob\"}", "several"),
        (r#"{"name": "Bob", "born": 1815, "name": "Ada"}"#, "`name` comes twice"),
        ("{\"person\": ADA, \"more\": ", "not valid"),
        ("{'name': 'Ada', 'born': 1815}", "not valid"),
        ("Ada, born in 1815.", "no JSON"),
        (&"{\"a\":".repeat(5000), "not valid"),
        (&format!("{}1{}", "{\"a\":".repeat(5000), "}".repeat(5000)), "too deeply"),
    ];
    let rows = grade(&format!("expected: {ADA}"), &replies.map(|(reply, _)| reply));
    for (row, (_, why)) in rows.iter().zip(replies) {
        assert_eq!(row["verdict"], "no_answer", "{row}");
        assert!(row["findings"][0].as_str().unwrap().contains(why), "{row}");
    }
}

#[test]
fn the_finding_names_the_path_and_the_score_is_the_share_right() {
    let case = "expected: {id: 12345678901234567, items: [{n: 1}, {n: 2}], note: null}";
    let replies = [
        (
            r#"{"id":12345678901234567,"items":[{"n":1},{"n":"2"}],"note":null}"#,
            0.75,
            r#"`items[1].n` is "2", but should be 2."#,
        ),
        (
            r#"{"id":12345678901234567,"items":[{"n":1},{"n":2}]}"#,
            0.75,
            "`note` is missing, and should be null.",
        ),
        (
            r#"{"id":12345678901234567,"items":[{"n":1},{"n":2}],"note":null,"x":1}"#,
            0.8,
            "`x` is 1, but should not be there.",
        ),
        (
            r#"{"id":12345678901234567.5,"items":[{"n":2},{"n":1}],"note":null}"#,
            0.25,
            "`id` is 12345678901234567.5,",
        ),
        ("[ADA]", 0.0, "The structure is ["),
    ];
    let rows = grade(case, &replies.map(|(reply, ..)| reply));
    for (row, (_, score, finding)) in rows.iter().zip(replies) {
        assert_eq!((&row["verdict"], &row["score"]), (&json!("wrong"), &json!(score)), "{row}");
        assert!(row["findings"][0].as_str().unwrap().starts_with(finding), "{row}");
    }
}

#[test]
fn options_loosen_only_what_they_name() {
    let case = "expected: {at: 5, tags: [a, a, b], rows: [{id: 1, x: 1.0}, {id: 2, x: 2.0}]}, \
        unordered: [tags], ignore: [at, 'rows[].id'], tolerance: {absolute: 0.1}";
    let replies = [
        r#"{"tags": ["b", "a", "a"], "rows": [{"id": 9, "x": 1.05}, {"x": 2}]}"#,
        r#"{"tags": ["b", "b", "a"], "rows": [{"x": 1}, {"x": 2}]}"#,
        r#"{"tags": ["a", "a", "b"], "rows": [{"x": 2}, {"x": 1}]}"#,
        r#"{"tags": ["a", "a", "b"], "rows": [{"x": 1.2}, {"x": 2}]}"#,
    ];
    assert_eq!(verdicts(&grade(case, &replies)), ["pass", "wrong", "wrong", "wrong"]);
    // 1.5 is near both, and must be left for the 2.
    let case = "answer: json, expected: [1, 2], unordered: true, tolerance: {absolute: 0.6}";
    assert_eq!(
        verdicts(&grade(case, &["[1.5, 0.9]", "[1.5]", "[0.9, 1]"])),
        ["pass", "wrong", "wrong"]
    );
}

#[test]
fn a_table_holds_structures_and_their_options() {
    let space = Workspace::new();
    let deep = json!({"a": {"b": {"c": {"d": [1, null, 2]}}}, "t": 1});
    let rows = [
        json!({"id": "deep", "expected": deep, "ignore": "t", "unordered": true}),
        json!({"id": "list", "expected": ["x", "y"], "answer_type": "json", "accept": [["z"]]}),
    ];
    space.records("q.jsonl", rows);
    space.write("q.csv", "id,expected,ignore\ncell,\"{\"\"a\"\": 1, \"\"b\"\": 2}\",b|c\n");
    let replies = [
        ("deep", r#"{"a": {"b": {"c": {"d": [2, 1, null]}}}}"#),
        ("deep", r#"{"a": {"b": {"c": {"d": [1, 2]}}}}"#),
        ("list", r#"["z"]"#),
    ];
    space.records("r.jsonl", replies.map(|(id, reply)| json!({"problem": id, "reply": reply})));
    let ran = space.grade(&["r.jsonl", "--cases", "q.jsonl"]).exits(0);
    assert_eq!(ran.verdicts(), ["pass", "wrong", "pass"]);
    space.records("r.jsonl", [json!({"problem": "cell", "reply": r#"{"c": 0, "a": 1}"#})]);
    assert_eq!(space.grade(&["r.jsonl", "--cases", "q.csv"]).verdicts(), ["pass"]);
}

#[test]
fn a_checker_gets_the_whole_structure() {
    let space = Workspace::new();
    let case = "{question: Split 10., expected: {parts: [5, 5]}}";
    space.write("cases/p/problem.yaml", format!("checker: check.py\ncases: [{case}]"));
    let checker =
        "import json, sys\nsys.exit(42 if sum(json.load(sys.stdin)['parts']) == 10 else 43)";
    space.write("cases/p/check.py", checker);
    let replies = [r#"{"parts": [3, 7]}"#, r#"{"parts": [3, 8]}"#];
    space.records("r.jsonl", replies.map(|reply| json!({"reply": reply})));
    assert_eq!(space.grade(&["r.jsonl"]).verdicts(), ["pass", "wrong"]);
}

#[test]
fn a_case_that_cannot_be_json_is_refused() {
    for (case, why) in [
        ("answer: json, expected: 5", "not a JSON object or list"),
        ("expected: 5, ignore: [a]", "`ignore` belongs to an answer that is JSON"),
        ("expected: {a: 1}, unordered: 3", "true, false or a list of paths"),
    ] {
        let space = Workspace::new();
        space.write("cases/p/problem.yaml", format!("cases: [{{question: Which, {case}}}]"));
        assert_ne!(space.run(&["check"]).says(why).code, Some(0));
    }
}
