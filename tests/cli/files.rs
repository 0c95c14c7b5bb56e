//! Every form of candidate file, as people and other tools save them.

use std::io::{Cursor, Write};

use serde_json::{Value, json};

use crate::support::{Ran, Workspace};

const SUM: &str = "print(sum(map(int, input().split())))\n";

/// The named fields of each trial, joined by spaces.
fn fields(ran: &Ran, names: &[&str]) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let line =
        |row: &Value| names.iter().map(|name| text(&row[name])).collect::<Vec<_>>().join(" ");
    ran.rows().iter().map(line).collect()
}

fn with_tree() -> Workspace {
    let space = Workspace::with_problems();
    space
        .write("cases/two/problem.yaml", "cases:\n- {id: d-8, question: A?, expected: 8}\n- {id: d-15, question: B?, expected: 15}\n")
        .write("candidates/README.md", "Not an answer.")
        .write("candidates/sum/.DS_Store", [0, 1])
        .write("candidates/sum/org/big/2025-02-01-try.PY", SUM)
        .write("candidates/sum/org/big/2025-02-01-try.PY~", "")
        .write("candidates/two/modèle a/20250203_d-15.md", "15")
        .write("candidates/two/modèle a/d-8 (2).TXT", "9");
    space
}

#[test]
fn a_path_gives_problem_model_date_and_case() {
    let ran = with_tree().grade(&[]).exits(0);
    assert_eq!(
        fields(&ran, &["problem", "model", "date", "case", "verdict"]),
        [
            "sum org/big 2025-02-01 null pass",
            "two modèle a 2025-02-03 d-15 pass",
            "two modèle a null d-8 wrong"
        ]
    );
}

#[test]
fn the_layout_is_recognised_from_any_starting_point() {
    let space = with_tree();
    for start in [
        "candidates/sum",
        "candidates/sum/org/big/",
        "candidates/two/../sum/org/big/2025-02-01-try.PY",
    ] {
        assert_eq!(fields(&space.grade(&[start]), &["problem", "model"]), ["sum org/big"]);
    }
    let mut inside =
        space.command(&["grade", ".", "--cases", "../../../cases", "--format", "jsonl"]);
    inside.current_dir(space.path("candidates/sum/org"));
    assert_eq!(fields(&Ran::from(inside, ""), &["problem", "model"]), ["sum org/big"]);
}

#[test]
fn flags_pick_in_a_layout_and_outrank_a_named_files_path() {
    let space = with_tree();
    let picked = |args: &[&str]| fields(&space.grade(args).exits(0), &["model", "case"]);
    assert_eq!(picked(&["--model", "org/big"]), ["org/big null"]);
    assert_eq!(picked(&["--problem", "two", "--case", "d-8"]), ["modèle a d-8"]);
    assert_eq!(
        picked(&["candidates/two/modèle a/d-8 (2).TXT", "--model", "m", "--case", "d-15"]),
        ["m d-15"]
    );
    space.write("loose/a.md", "42").write("loose/b.md", "---\nmodel: own\n---\n42");
    assert_eq!(picked(&["loose", "--problem", "answer", "--model", "m"]), ["m it", "own it"]);
    space.grade(&["loose"]).exits(2).says("pass --problem");
    space.grade(&["--model", "nobody"]).exits(2).says("no folder here matches --model nobody");
}

#[test]
fn a_bad_file_is_explained_and_the_others_are_graded() {
    let space = with_tree();
    space
        .write("candidates/summ/m/a.py", SUM)
        .write("candidates/answer/m/a.docx", "")
        .write("candidates/answer/m/03-04-2025.md", "42")
        .write("candidates/answer/m/b.md", "---\nid: b\nmodle: x\n---\n42")
        .write("candidates/answer/m/c.md", "---\nmodel: x\n42");
    let ran = (space.grade(&[]).exits(2))
        .says("unknown problem `summ` in the path; did you mean `sum`?")
        .says("a `.docx` file is no known kind")
        .says("write 2025-04-03 or 2025-03-04")
        .says("b.md:3: unknown key `modle`; did you mean `model`?")
        .says("c.md:1: the front matter is never closed");
    assert_eq!(ran.verdicts().iter().filter(|verdict| *verdict == "pass").count(), 2);
}

#[test]
fn front_matter_describes_replies_outputs_and_programs() {
    let space = Workspace::with_problems();
    space
        .write("a.md", "---\nproblem: answer\nid: 007\ndate: 3 Feb 2025\nsettings: {seed: 1}\n---\n42")
        .write("b.out", "---\nproblem: sum\ncase: small\nid: b\n---\n3\n")
        .write("c.py", "#!/usr/bin/env python3\n# ---\n# problem: sum\n# id: c\n# expect: crash\n# ---\n1 / 0\n")
        .write("d.md", "---\nProblem: add them\nAnswer: 42\n---\n");
    let ran = space.grade(&["a.md", "b.out", "c.py", "d.md", "--problem", "answer"]).exits(0);
    assert_eq!(
        fields(&ran.says("line 7"), &["id", "date", "verdict"]),
        ["007 2025-02-03 pass", "b null pass", "c null crash", "d.md null pass"]
    );
}

#[test]
fn one_answer_saved_in_other_ways_is_one_trial() {
    let space = Workspace::with_problems();
    let text = "---\nmodel: é\n---\nIt is\n42.\n";
    let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    space.write("a.md", text).write("b.md", &windows);
    space.write("c.md", windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let trial = |file| fields(&space.grade(&[file, "--problem", "answer"]), &["verdict", "trial"]);
    assert!(trial("a.md")[0].starts_with("pass"));
    assert_eq!([trial("b.md"), trial("c.md")], [trial("a.md"), trial("a.md")]);
}

#[test]
fn records_read_alike_in_every_format() {
    let space = Workspace::with_problems();
    let record = r#"{"problem": "answer", "id": 1, "model": "m", "reply": "42"}"#;
    for (name, text) in [
        ("a.jsonl", format!("\n{record}")),
        ("b.JSON", format!("[\n{record}\n]")),
        ("c.json", format!("{{\"candidates\": [{record}]}}")),
        ("d.yaml", "- problem: answer\n  id: 1\n  model: m\n  reply: 42\n".into()),
        ("e.yml", "---\nproblem: answer\nid: 1\nmodel: m\nreply: |\n  42\n---\n".into()),
        ("f.csv", "Run 1\nProblem;ID;Model;Reply\nanswer;1;m;42\n".into()),
    ] {
        let ran = space.write(name, text).grade(&[name]).exits(0);
        assert_eq!(fields(&ran, &["id", "model", "verdict"]), ["1 m pass"], "{name}");
    }
    let ran = space.run_with_input(&["grade", "-", "--format", "jsonl"], record).exits(0);
    assert_eq!(ran.verdicts(), ["pass"]);
}

#[test]
fn other_fields_are_carried_through_whole() {
    let space = Workspace::with_problems();
    let big = "1234567890123456789012345678901234567890123";
    space.write(
        "a.jsonl",
        format!(
            r#"{{"problem":"answer","reply":"42 \ud83d","n":{big},"x":NaN,"output_tokens":7}}"#
        ),
    );
    space.write("b.yaml", format!("problem: answer\nreply: '42'\nm: {big}\n"));
    space.write("c.json", "{\n\"problem\": \"answer\", \"reply\": \"42\", \"k\": [\n1,\n2]}");
    let ran = space.grade(&["a.jsonl", "b.yaml", "c.json"]).exits(0);
    let ran = ran.says(&format!("\"n\":{big}")).says(&format!("\"m\":{big}")).says("\"k\":[1,2]");
    assert_eq!(fields(&ran, &["verdict", "output_tokens"]), ["pass 7", "pass null", "pass null"]);
}

#[test]
fn each_bad_record_is_one_error_with_its_line() {
    let lines = [
        (r#"{"problem": "answer", "reply": "42""#, "ends before it is complete"),
        (r#"{"problem": "answer", "reply": "1", "reply": "42"}"#, "duplicate key `reply`"),
        (r#"{"problem": "answer", "reply": "42", "output": "42"}"#, "both `reply` and `output`"),
        (r#"{"problem": "answer", "repyl": "42"}"#, "did you mean `reply`?"),
        (r#"{"problem": "answer", "reply": "42", "date": "03/04/2025"}"#, "ambiguous"),
        (r#"{"problem": "answer", "reply": "42", "expect": "pas"}"#, "did you mean `pass`?"),
        (r#"{"problem": "sum", "program": "", "language": "pyhton"}"#, "did you mean `python`?"),
        (r#"{"problem": "sum", "program": "x = 1"}"#, "has no `language`"),
        (r#"{"custom_id": "sum", "body": {}}"#, "not its requests"),
    ];
    let good = json!({"problem": "sum", "program": SUM}).to_string();
    let text: Vec<&str> = lines.iter().map(|(line, _)| *line).chain([good.as_str()]).collect();
    let space = Workspace::with_problems();
    let rows = space.write("a.jsonl", text.join("\n")).grade(&["a.jsonl"]).exits(2).rows();
    for (index, (_, says)) in lines.iter().enumerate() {
        let finding = rows[index]["findings"][0].as_str().unwrap();
        assert!(
            finding.starts_with(&format!("a.jsonl:{}: ", index + 1)) && finding.contains(says),
            "{finding}"
        );
    }
    assert_eq!(rows[lines.len()]["verdict"], "pass");
}

const FROM_TOOLS: [&str; 5] = ["problem", "model", "date", "verdict", "output_tokens"];

#[test]
fn openai_batch_results() {
    let chat = |id: &str, message: Value| {
        let body = json!({"created": 1739440800, "model": "m", "usage": {"completion_tokens": 5},
            "choices": [{"message": message, "finish_reason": "stop"}]});
        json!({"id": "r", "custom_id": id, "response": {"status_code": 200, "body": body}, "error": null})
    };
    let space = Workspace::with_problems();
    space.records("out.jsonl", [
        chat("answer::it::2", json!({"content": "42", "reasoning_content": "41"})),
        json!({"custom_id": "sum", "response": null, "error": {"code": "batch_expired", "message": "Too late."}}),
        chat("sum-1", json!({"content": null, "refusal": "I cannot."})),
        json!({"custom_id": "sum", "response": {"status_code": 429, "body": {"error": {"message": "Slow down."}}}}),
        json!({"custom_id": "answer", "response": {"status_code": 200, "body": {"model": "m", "status": "completed",
            "output": [{"type": "reasoning", "summary": [{"text": "42"}]},
                {"type": "message", "content": [{"type": "output_text", "text": "41"}]}]}}}),
    ]);
    let ran = space
        .grade(&["out.jsonl"])
        .exits(2)
        .says("Too late. (batch_expired)")
        .says("429, Slow down.");
    assert_eq!(
        fields(&ran, &FROM_TOOLS),
        [
            "answer m 2025-02-13 pass 5",
            "sum unknown null error null",
            "sum m 2025-02-13 no_answer 5",
            "sum unknown null error null",
            "answer m null wrong null",
        ]
    );
}

#[test]
fn anthropic_batch_results() {
    let message = json!({"type": "message", "model": "m", "stop_reason": "end_turn", "usage": {"output_tokens": 5},
        "content": [{"type": "thinking", "thinking": "41"}, {"type": "text", "text": "It is 4"}, {"type": "text", "text": "2."}]});
    let error = json!({"type": "error", "error": {"type": "overloaded_error", "message": "Busy."}});
    let space = Workspace::with_problems();
    space.records(
        "2025-02-13.jsonl",
        [
            json!({"custom_id": "answer_1", "result": {"type": "succeeded", "message": message}}),
            json!({"custom_id": "sum", "result": {"type": "errored", "error": error}}),
            json!({"custom_id": "sum", "result": {"type": "expired"}}),
        ],
    );
    let ran = space.grade(&["2025-02-13.jsonl"]).exits(2).says("Busy.").says("expired");
    let failed = "sum unknown 2025-02-13 error null";
    assert_eq!(fields(&ran, &FROM_TOOLS), ["answer m 2025-02-13 pass 5", failed, failed]);
}

#[test]
fn inspect_logs_as_json_and_as_archives() {
    let content = json!([{"type": "reasoning", "reasoning": "41"}, {"type": "text", "text": "42"}]);
    let samples = [
        json!({"id": 1, "epoch": 1, "input": [{"role": "user", "content": "What is 20 + 22?"}],
            "output": {"choices": [{"message": {"content": content}}], "usage": {"output_tokens": 5}}}),
        json!({"id": "sum", "epoch": 1, "input": "Add.", "output": {"choices": []}, "error": {"message": "Down."}}),
    ];
    let mut log = json!({"version": 2, "status": "success", "eval": {"model": "p/m", "created": "2025-02-13T10:00:00+00:00"}});
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let zstd =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::ZSTD);
    for (name, value) in [
        ("samples/1_epoch_1.json", &samples[0]),
        ("samples/sum_epoch_1.json", &samples[1]),
        ("header.json", &log),
    ] {
        archive.start_file(name, zstd).unwrap();
        archive.write_all(value.to_string().as_bytes()).unwrap();
    }
    let archive = archive.finish().unwrap().into_inner();
    log["samples"] = json!(samples);
    let space = Workspace::with_problems();
    space
        .write("log.json", format!("{log:#}"))
        .write("log.eval", &archive)
        .write("cut.eval", &archive[..99]);
    for file in ["log.json", "log.eval"] {
        let ran = space.grade(&[file]).exits(2).says("Down.");
        assert_eq!(
            fields(&ran, &FROM_TOOLS),
            ["answer p/m 2025-02-13 pass 5", "sum p/m 2025-02-13 error null"]
        );
    }
    space.grade(&["cut.eval"]).exits(2).says("not a whole Inspect log");
}

#[test]
fn promptfoo_results_are_judged_afresh() {
    let rows = json!([
        {"provider": {"id": "p:m", "label": ""}, "vars": {"problem": "answer"}, "success": false,
            "error": "An assertion failed", "response": {"output": "42", "tokenUsage": {"completion": 5}}},
        {"provider": {"id": "p:m", "label": "m"}, "vars": {"q": "What is 20 + 22?"}, "success": true, "response": {"output": 142}},
        {"provider": {"id": "p:m"}, "testCase": {"description": "sum"}, "success": false, "error": "Down."},
    ]);
    let results = json!({"evalId": "e", "results": {"version": 3, "timestamp": "2025-02-13T10:00:00.000Z", "results": rows}});
    let space = Workspace::with_problems();
    let ran =
        space.write("out.json", format!("{results:#}")).grade(&["out.json"]).exits(2).says("Down.");
    assert_eq!(
        fields(&ran, &FROM_TOOLS),
        [
            "answer p:m 2025-02-13 pass 5",
            "answer m 2025-02-13 wrong null",
            "sum p:m 2025-02-13 error null"
        ]
    );
}

#[test]
fn a_table_of_questions_is_a_suite() {
    let space = Workspace::new();
    space.write("quiz.csv", "Nr;Frage;Gold\n7;What is 2 + 2?;4\n8;Half of 1?;0,5\n");
    space.records(
        "a.jsonl",
        [json!({"problem": 7, "reply": "4"}), json!({"task_id": 8, "reply": "0.5"})],
    );
    let ran = space.grade(&["a.jsonl", "--cases", "quiz.csv", "--columns", "id=nr,question=frage"]);
    assert_eq!(ran.exits(0).verdicts(), ["pass", "pass"]);
}

#[test]
fn a_bad_row_of_a_table_costs_only_itself() {
    let space = Workspace::new();
    space.records("q.jsonl", [
        json!({"id": "typed", "question": "Halve 8.", "expected": 4, "answer_type": "banana"}),
        json!({"id": "theirs", "question": "Halve 8.", "expected": 4, "answer_type": "exactMatch"}),
        json!({"id": "year", "question": "When did it open?", "expected": 1984, "accept": ["May 1984"]}),
    ]);
    let replies = [
        ("theirs", "4"),
        ("year", "It opened in 1984."),
        ("year", "May 1984"),
        ("year", "1985"),
        ("year", "May 1985"),
    ];
    space.records(
        "a.jsonl",
        replies.map(|(problem, reply)| json!({"problem": problem, "reply": reply})),
    );
    let ran = space.grade(&["a.jsonl", "--cases", "q.jsonl"]).exits(2);
    let ran = ran.says("q.jsonl:1: unknown answer type `banana`; use one of integer, number, ");
    assert_eq!(ran.verdicts(), ["pass", "pass", "pass", "wrong", "wrong"]);
    let checked = space.run(&["check", "--cases", "q.jsonl"]).exits(2).says("incomplete");
    assert!(!checked.stdout.contains("no fault"));
    space
        .run(&["check", "--cases", "q.jsonl", "--columns", "answer_type="])
        .exits(0)
        .says("no fault");
}

#[test]
fn an_assumed_encoding_is_warned_of_once_and_a_stated_one_is_used() {
    let space = Workspace::new();
    space.write("q.csv", b"id,question,expected\nq,Which city?,\xA3\xF3d\x9F\n");
    space.records("utf8.jsonl", [json!({"problem": "q", "reply": "Łódź"})]);
    space.write("a.jsonl", b"{\"problem\": \"q\", \"reply\": \"\xA3\xF3d\x9F\"}\n");
    space.write("a.md", b"\xA3\xF3d\x9F");
    let grade = |more: &[&str]| space.grade(&[&["--cases", "q.csv"], more].concat());

    let ran = grade(&["utf8.jsonl", "a.md", "a.md"]).exits(0);
    for file in ["q.csv", "a.md"] {
        let warning = format!("warning: {file}: not UTF-8, so assumed to be windows-1252");
        assert_eq!(ran.stderr.matches(&warning).count(), 1, "{}", ran.stderr);
    }
    grade(&["a.jsonl"]).exits(2).says("a.jsonl:1: this is not valid UTF-8").says("--encoding");

    let ran = grade(&["utf8.jsonl", "a.jsonl", "a.md", "--encoding", "cp1250"]).exits(0);
    assert_eq!(ran.verdicts(), ["pass"; 3]);
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    grade(&["a.md", "--encoding", "polish"]).exits(2).says("no such encoding");
}

#[test]
fn wide_encodings_are_read_or_named() {
    let space = Workspace::with_problems();
    let grade = |more: &[&str]| space.grade(&[&["a.md", "--problem", "answer"], more].concat());
    space.write("a.md", b"4\x002\0");
    assert_eq!(grade(&[]).says("assumed to be UTF-16LE").verdicts(), ["pass"]);
    let ran = grade(&["--encoding", "utf-16le"]);
    assert!(ran.verdicts() == ["pass"] && !ran.stderr.contains("warning"), "{}", ran.stderr);
    space.write("a.md", b"\xFF\xFE\0\x004\0\0\x002\0\0\0");
    assert_eq!(grade(&[]).verdicts(), ["pass"]);
    space.write("a.md", b"\0\0\xFE\xFF\0\0\x004\0\0");
    grade(&[]).exits(2).says("damaged or cut short");
}

#[test]
fn a_cases_files_are_decoded_only_as_stated() {
    let space = Workspace::new();
    space.write("cases/city/1.in", "?\n").write("cases/city/1.out", b"\xA3\xF3d\x9F\n");
    space.write("a.out", "Łódź\n");
    let grade = |more: &[&str]| space.grade(&[&["a.out", "--case", "1"], more].concat());
    grade(&[]).says("1.out: this is not valid UTF-8 text; say what it is with --encoding");
    assert_eq!(grade(&["--encoding", "windows-1250"]).verdicts(), ["pass"]);
}

/// Four Chinese characters in GBK.
const GBK: &[u8] = b"\xc1\xbd\xca\xfd\xd6\xae\xba\xcd";

/// Each file, with GBK in place of `@`, must print 3.
fn passes_with_gbk(files: &[(&str, &str)]) {
    let space = Workspace::with_problems();
    for (name, text) in files {
        space.write(
            &format!("all/{name}"),
            text.split('@').map(str::as_bytes).collect::<Vec<_>>().join(GBK),
        );
    }
    let ran = space.grade(&["all", "--problem", "sum", "--case", "small"]).exits(0);
    assert_eq!(ran.verdicts(), vec!["pass"; files.len()], "{}", ran.stdout);
}

#[test]
fn a_source_file_need_not_be_utf8() {
    passes_with_gbk(&[
        (
            "bytes.c",
            "// @\r\n#include <stdio.h>\r\nint main() { printf(\"%d\\n\", (int) sizeof \"@\" - 6); }",
        ),
        ("comment.py", "# @\nprint(3)\n"),
        ("declared.py", "# -*- coding: gbk -*-\nprint(len('@') - 1)\n"),
        ("misdeclared.py", "# coding=utf-8\nprint(3)  # @\n"),
        ("comment.rs", "// @\nfn main() { println!(\"3\"); }"),
    ]);
    let space = Workspace::with_problems();
    space.write("a.py", [b"# coding: gbk\nprint(len('", GBK, b"') - 1)"].concat());
    let ran = space.grade(&["a.py", "--problem", "sum", "--case", "small", "--encoding", "gbk"]);
    assert_eq!(ran.verdicts(), ["pass"]);
    space.write("a.c", b"\x7fELF\0\xc1\xbd").grade(&["a.c", "--problem", "sum"]).exits(2);
}

#[test]
#[ignore = "second tier: needs g++, a JDK and node"]
fn nor_need_one_in_the_other_languages() {
    passes_with_gbk(&[
        ("a.cpp", "/* @ */\n#include <cstdio>\nint main() { puts(\"3\"); }"),
        (
            "a.java",
            "// @\nclass A { public static void main(String[] a) { System.out.println(3); } }",
        ),
        ("a.js", "// @\nconsole.log(3)"),
    ]);
}
