//! Programs and functions are picked from replies as models write them.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{BINARY, Ran, Workspace, reference_data};

fn with_sum() -> Workspace {
    let space = Workspace::new();
    space.write(
        "cases/sum/problem.yaml",
        "compare: tokens\ncases:\n  - {id: big, input: \"4000000000 5\\n\", expected: \"4000000005\\n\"}\n",
    );
    space
}

/// The problems `gap-moves` and `board`.
fn add_puzzles(space: &Workspace) {
    let puzzle = |oracle: &str, input: &str, answer: &str| {
        let case = json!({"id": "it", "question": "?", "input": input, "answer": answer});
        let problem = json!({"oracle": format!("builtin:{oracle}"), "cases": [case]});
        space.write(&format!("cases/{answer}/problem.yaml"), problem.to_string());
    };
    puzzle("sliding", "solve 3x3 1 2 3 4 5 6 0 7 8\n", "gap-moves");
    puzzle("tictactoe", "min 3 2 5\n", "board");
}

/// Grades the replies of a file in `replies/`, and checks that each gets the verdict it is given.
fn meet_their_labels(file: &str) {
    let records: Vec<Value> = (file.split("\n=== ").skip(1))
        .map(|entry| {
            let (title, reply) = entry.split_once('\n').unwrap();
            let (id, expect) = title.split_once(' ').unwrap();
            let reply = reply
                .replace("RIGHT", "print(sum(map(int, input().split())))")
                .replace("WRONG", "print(int.__sub__(*map(int, input().split())))")
                .replace("NBSP", "\u{A0}");
            json!({"id": id, "expect": expect, "reply": reply})
        })
        .collect();
    let (space, count) = (with_sum(), records.len());
    let ran = space.records("replies.jsonl", records).run(&["grade", "replies.jsonl"]).exits(0);
    ran.says(&count.to_string());
}

#[test]
fn the_offered_program_is_the_one_graded() {
    meet_their_labels(include_str!("replies/programs.txt"));
}

#[test]
fn remarks_and_careless_fences_do_not_mislead() {
    meet_their_labels(include_str!("replies/remarks.txt"));
}

#[test]
fn the_version_that_a_reply_stands_by_is_the_one_graded() {
    meet_their_labels(include_str!("replies/versions.txt"));
}

#[test]
fn a_program_may_come_in_several_files() {
    meet_their_labels(include_str!("replies/files.txt"));
}

#[test]
#[ignore = "second tier: needs g++, a JDK and node"]
fn files_in_other_languages_are_built_together() {
    meet_their_labels(include_str!("replies/files_of_other_languages.txt"));
}

#[test]
fn a_function_may_import_another_file_of_its_reply() {
    let space = Workspace::new();
    space.write("cases/f/problem.yaml", "function: f\ncases: [{id: a, args: [1], expected: 2}]");
    let reply = |step: u8, uses: &str| {
        let helper = format!("steps.py:\n```python\ndef step(x):\n    return x + {step}\n```");
        json!({"reply": format!("{helper}\nsolution.py:\n```python\n{uses}\n```")})
    };
    let by_name = "from steps import step\ndef f(x):\n    return step(x)";
    let by_module =
        "from __future__ import annotations\nimport steps\ndef f(x):\n    return steps.step(x)";
    space.records("r.jsonl", [reply(1, by_name), reply(1, by_module), reply(2, by_name)]);
    assert_eq!(space.grade(&["r.jsonl"]).verdicts(), ["pass", "pass", "wrong"]);
}

/// Each loop would exhaust the memory or the CPU time if its cost were not linear and small.
#[test]
fn an_answer_is_read_after_a_long_loop_under_a_memory_cap() {
    let space = with_sum();
    add_puzzles(&space);
    let program = "```python\nprint(sum(map(int, input().split())))\n```";
    let loops = [
        ("sum", "```\n```\n", program),
        ("sum", "`x = 1` ", program),
        ("gap-moves", "R99", "Answer: R R"),
        ("board", "0 lines ", "X O X\nX O O\nO X X"),
    ];
    let records = loops.map(|(problem, unit, answer)| {
        let reply = format!("{}\n\n{answer}", unit.repeat(200_000 / unit.len()));
        json!({"problem": problem, "reply": reply})
    });
    space.records("loops.jsonl", records);
    let grade = space.command(&[]);
    let mut capped = Command::new("sh");
    capped.current_dir(space.root()).envs(grade.get_envs().filter_map(|(k, v)| Some((k, v?))));
    let script = "ulimit -c 0; ulimit -t 120; ulimit -d 200000; \
        exec \"$0\" grade loops.jsonl --no-record --jobs 1 --format jsonl";
    capped.args(["-c", script, BINARY]);
    assert_eq!(Ran::from(capped, "").exits(0).verdicts(), ["pass"; 4]);
}

#[test]
fn only_a_choice_among_several_answers_is_inferred() {
    let space = with_sum();
    let right = "print(sum(map(int, input().split())))";
    let (draft, block) = ("```python\nprint(input())\n```", format!("```python\n{right}\n```"));
    let programs = [
        (format!("Here:\n{block}\nRun it:\n```sh\npython a.py\n```"), "marked"),
        (format!("{draft}\n<answer>\n{right}\n</answer>"), "marked"),
        (right.to_owned(), "plain"),
        (format!("{draft}\nFixed:\n{block}"), "inferred"),
    ];
    let board = "X O X\nX O O\nO X X";
    let witnesses = [
        ("gap-moves", "Antwort: R R".to_owned(), "marked"),
        ("gap-moves", "R, R".to_owned(), "plain"),
        ("gap-moves", "I would go R, R here.".to_owned(), "inferred"),
        ("board", format!("X X X\nX X O\nO O O\n<answer>\n{board}\n</answer>"), "marked"),
        ("board", format!("This will do:\n{board}"), "plain"),
        ("board", format!("X X X\nX X O\nO O O\nOr better:\n{board}"), "inferred"),
    ];
    let all = programs.map(|(reply, basis)| ("sum", reply, basis)).into_iter().chain(witnesses);
    let all: Vec<_> = all.collect();
    add_puzzles(&space);
    let record = |(problem, reply, _): &(_, _, _)| json!({"problem": problem, "reply": reply});
    let rows = space.records("r.jsonl", all.iter().map(record)).grade(&["r.jsonl"]).rows();
    assert_eq!(rows.len(), all.len());
    for (row, (_, reply, basis)) in rows.iter().zip(all) {
        assert_eq!([&row["verdict"], &row["reading"]["basis"]], ["pass", basis], "{reply}");
    }
}

#[test]
fn lost_indentation_is_named() {
    let space = with_sum();
    space.write(
        "a.md",
        "```python\ndef main():\nprint(sum(map(int, input().split())))\nmain()\n```",
    );
    assert_eq!(space.grade(&["a.md"]).says("lost its indentation").verdicts(), ["compile_error"]);
}

#[test]
#[ignore = "second tier: needs the reference data, g++, a JDK and node"]
fn reference_replies_meet_their_labels() {
    let ran = with_sum().grade(&[&reference_data("replies/programs.jsonl")]).exits(0);
    assert_eq!(ran.rows().len(), 34);
}

#[test]
#[ignore = "second tier: needs the reference data"]
fn nothing_fails_that_passes_as_evalplus_extracts_it() {
    let raw = fs::read_to_string(reference_data("humaneval/raw_replies.jsonl")).unwrap();
    let rows = raw.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let pairs = rows
        .filter(|row| row["task_id"].as_str().unwrap().starts_with("HumanEval"))
        .flat_map(|row| {
            [
                json!({"task_id": row["task_id"], "reply": row["reply"]}),
                json!({"task_id": row["task_id"], "solution": row["evalplus_sanitized"]}),
            ]
        });
    let space = Workspace::new();
    let cases = reference_data("humaneval/HumanEval.jsonl.gz");
    let rows = space
        .records("pairs.jsonl", pairs)
        .grade(&["pairs.jsonl", "--cases", &cases])
        .exits(0)
        .rows();
    let passing: Vec<_> = rows.chunks(2).filter(|pair| pair[1]["verdict"] == "pass").collect();
    assert!(passing.len() > 40);
    for pair in passing {
        assert_eq!(pair[0]["verdict"], "pass", "{}", pair[0]);
    }
}
