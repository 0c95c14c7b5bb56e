//! Figures that belong to one benchmark: `leaderboard`, `compare` and `history`, and `--by`.

use serde_json::{Value, json};

use crate::support::{Workspace, reference_data};

/// Twelve questions whose answer is 42. The first four are hard.
fn table(space: &Workspace, file: &str, words: &str, with_fields: bool) {
    let row = |at: usize| {
        let mut row =
            json!({"id": format!("q{at}"), "question": format!("{words} {at}?"), "expected": 42});
        if with_fields {
            row["difficulty"] = json!(if at < 4 { "hard" } else { "easy" });
            row["contest_date"] = json!(format!("2024-0{}-17", 1 + at / 6));
        }
        row
    };
    space.records(file, (0..12).map(row));
}

fn answers(
    model: &str,
    date: &str,
    tried: std::ops::Range<usize>,
    right_from: usize,
) -> Vec<Value> {
    let reply = |at| if at >= right_from { "42" } else { "41" };
    tried.map(|at| json!({"problem": format!("q{at}"), "model": model, "date": date, "reply": reply(at)})).collect()
}

fn grade(space: &Workspace, cases: &str, records: &[Value], args: &[&str]) {
    space.records("a.jsonl", records.to_vec());
    space.grade(&[&["a.jsonl", "--cases", cases], args].concat()).exits(0);
}

fn rows(space: &Workspace, args: &[&str]) -> Vec<Value> {
    space.run(&[args, &["--format", "jsonl"]].concat()).exits(0).rows()
}

pub fn columns(space: &Workspace, args: &[&str], names: &[&str]) -> Value {
    let pick = |row: &Value| names.iter().map(|name| row[name].clone()).collect::<Value>();
    rows(space, args).iter().map(pick).collect()
}

/// What each command says of each benchmark in `all.db` is what it says of `BENCHMARK.db`.
fn assert_as_if_alone(space: &Workspace, benchmark: &str, models: [&str; 2]) {
    for command in [&["history"][..], &["leaderboard"], &["compare", models[0], models[1]]] {
        let run = |args: &[&str]| space.run(&[command, args].concat()).exits(0).stdout;
        let own = format!("{benchmark}.db");
        let alone = rows(space, &[command, &["--ledger", &own]].concat());
        let mut together = rows(space, &[command, &["--ledger", "all.db"]].concat());
        together.retain(|row| row["benchmark"] == benchmark);
        assert!(!alone.is_empty() && together == alone, "{command:?} {benchmark}");
        let text = run(&["--ledger", &own]);
        assert_eq!(run(&["--ledger", "all.db", "--benchmark", benchmark]), text);
        let figures = text.split("\nLatest trials").next().unwrap();
        assert!(run(&["--ledger", "all.db"]).contains(figures), "{command:?} {benchmark}");
    }
}

#[test]
fn two_tables_with_the_same_ids_are_never_pooled() {
    let space = Workspace::new();
    for (name, right_from) in [("sums", [1, 9]), ("words", [7, 2])] {
        let file = format!("{name}.jsonl");
        table(&space, &file, name, false);
        let both = [("a", right_from[0]), ("b", right_from[1])];
        let both = both.map(|(model, from)| answers(model, "2025-01-01", 0..12, from)).concat();
        for ledger in ["all.db", &format!("{name}.db")] {
            grade(&space, &file, &both, &["--ledger", ledger]);
        }
    }
    // Some answers to the two are the same trials, whose places in a run are those of the first.
    assert_as_if_alone(&space, "sums", ["a", "b"]);
    let board = columns(
        &space,
        &["leaderboard", "--ledger", "all.db"],
        &["benchmark", "model", "rank", "tasks", "beats"],
    );
    assert_eq!(
        board,
        json!([
            ["sums", "a", 1, 12, ["b"]],
            ["sums", "b", 2, 12, []],
            ["words", "b", 1, 12, []],
            ["words", "a", 2, 12, []],
        ])
    );
    let regraded = space.run(&["regrade", "--ledger", "words.db", "--cases", "sums.jsonl"]);
    regraded.exits(2).says("24 not in these cases");
    space.run(&["history", "--ledger", "all.db", "--benchmark", "sum"]).exits(2).says("`sums`?");
}

#[test]
#[ignore = "needs the reference data"]
fn real_answers_in_one_ledger_have_the_figures_of_each_benchmark_alone() {
    let space = Workspace::new();
    let part = |file: &str, step: usize| {
        let text = std::fs::read_to_string(reference_data(file)).unwrap();
        let rows = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let number = |row: &Value| {
            let id = row.get("task_id").unwrap_or(&row["problem"]).as_str().unwrap();
            id.rsplit('/').next().unwrap().parse::<usize>().unwrap_or(0)
        };
        rows.filter(|row| number(row) % step == 3).collect::<Vec<_>>()
    };
    let (code, maths) = (part("humaneval/samples.jsonl", 40), part("maths/replies.jsonl", 10));
    let runs = [
        ("HumanEval", "humaneval/HumanEval.jsonl.gz", &code),
        ("HumanEval+", "humaneval/HumanEvalPlus.jsonl.gz", &code),
        ("questions", "maths/questions.jsonl", &maths),
    ];
    for (benchmark, cases, records) in runs {
        let own = format!("{benchmark}.db");
        grade(&space, &reference_data(cases), records, &["--ledger", &own, "--date", "2025-01-01"]);
        space.run(&["merge", &own, "--ledger", "all.db"]).exits(0);
    }
    for (benchmark, _, records) in runs {
        let first = records[0]["model"].as_str().unwrap();
        let mut models = records.iter().map(|row| row["model"].as_str().unwrap());
        assert_as_if_alone(&space, benchmark, [first, models.find(|it| *it != first).unwrap()]);
    }
}

#[test]
fn models_are_ranked_only_on_tasks_that_they_share() {
    let space = Workspace::new();
    table(&space, "t.jsonl", "Sum", false);
    let all = [("wide", 0..9, 3), ("picky", 3..9, 4), ("apart", 10..12, 0)];
    let all = all.map(|(model, tried, from)| answers(model, "2025-01-01", tried, from)).concat();
    grade(&space, "t.jsonl", &all, &[]);
    assert_eq!(
        columns(
            &space,
            &["leaderboard"],
            &["model", "group", "rank", "league", "pass_rate", "shared_tasks"]
        ),
        json!([
            ["wide", null, 1, 1, 6.0 / 9.0, 6],
            ["picky", null, 2, 1, 5.0 / 6.0, 6],
            ["apart", null, null, 2, 1.0, 2]
        ])
    );
    space.run(&["leaderboard"]).says("ranked on those that all share").says("too few tasks");
    space.run(&["history"]).says("all models tried 0 of the 11");
}

#[test]
fn fields_that_are_added_later_reach_every_output() {
    let space = Workspace::new();
    let mut all =
        [answers("a_1", "2025-01-01", 0..12, 4), answers("b", "2025-01-01", 0..12, 3)].concat();
    table(&space, "t.jsonl", "Sum", false);
    grade(&space, "t.jsonl", &all, &[]);
    space.run(&["leaderboard", "--by", "difficulty"]).exits(2).says("no field `difficulty`");
    space.write("before.jsonl", space.run(&["export"]).stdout);
    table(&space, "t.jsonl", "Sum", true);
    all.iter_mut().enumerate().for_each(|(at, record)| record["shots"] = json!(at % 2 * 5));
    grade(&space, "t.jsonl", &all, &[]);
    space.write("after.jsonl", space.run(&["export"]).stdout);
    space.run(&["merge", "before.jsonl", "after.jsonl", "--ledger", "1.db"]).exits(0);
    space.run(&["merge", "after.jsonl", "before.jsonl", "--ledger", "2.db"]).exits(0);
    for ledger in [".refgrade/ledger.db", "1.db", "2.db"] {
        assert_eq!(space.run(&["export", "--ledger", ledger]).stdout, space.read("after.jsonl"));
        let by = |field| {
            let args = ["leaderboard", "--by", field, "--model", "b", "--ledger", ledger];
            columns(&space, &args, &["group", "tasks", "pass_rate"])
        };
        assert_eq!(by("difficulty"), json!([["easy", 8, 1.0], ["hard", 4, 0.25]]));
        assert_eq!(by("contest_month"), json!([["2024-01", 6, 0.5], ["2024-02", 6, 1.0]]));
        assert_eq!(by("shots"), json!([["0", 6, 4.0 / 6.0], ["5", 6, 5.0 / 6.0]]));
        assert_eq!(by("year"), json!([["2025", 12, 0.75]]));
    }
    assert_eq!(rows(&space, &["history", "--trials"])[0]["fields"]["difficulty"], "hard");
    assert_eq!(rows(&space, &["history"])[0]["fields"]["difficulty"], "hard");
    for format in ["text", "jsonl", "csv", "junit", "markdown"] {
        space.run(&["grade", "a.jsonl", "--cases", "t.jsonl", "--format", format]).says("hard");
    }
    for command in [&["leaderboard"][..], &["compare", "a_1", "b"]] {
        let print = |format| {
            space.run(&[command, &["--by", "difficulty", "--format", format]].concat()).exits(0)
        };
        print("latex").says(r"a\_1 & 4 & 4 & 0\% (0--61)").says(r"\bottomrule");
        print("markdown").says("| a_1 | 4 | 4 | 0% (0–61) |");
        let csv = print("csv").stdout;
        let mut csv = csv::Reader::from_reader(csv.as_bytes());
        let group = csv.headers().unwrap().iter().position(|name| name == "group").unwrap();
        assert_eq!(&csv.records().map(Result::unwrap).last().unwrap()[group], "hard");
    }
}

#[test]
fn case_files_give_fields_to_problems_and_questions() {
    let space = Workspace::new();
    space.write(
        "cases/p/problem.yaml",
        "fields: {level: 1}\ncases:\n  - {id: a, question: A?, expected: 1}\n  \
         - {id: b, question: B?, expected: 2, fields: {level: 10}}\n",
    );
    let says_1 =
        |case| json!({"problem": "p", "case": case, "reply": "1", "finish_reason": "stop"});
    space.records("a.jsonl", ["a", "b"].map(says_1)).grade(&["a.jsonl"]).exits(0);
    let board =
        columns(&space, &["leaderboard", "--by", "level"], &["benchmark", "group", "pass_rate"]);
    assert_eq!(board, json!([[null, "1", 1.0], [null, "10", 0.0]]));
    let groups = |field| columns(&space, &["leaderboard", "--by", field], &["group"]);
    assert_eq!(
        [groups("case"), groups("finish_reason")],
        [json!([["a"], ["b"]]), json!([["stop"]])]
    );
}

#[test]
fn pass_at_k_follows_the_samples() {
    let space = Workspace::new();
    table(&space, "t.jsonl", "Sum", false);
    grade(
        &space,
        "t.jsonl",
        &[0, 12, 12].map(|from| answers("m", "2025-01-01", 0..2, from)).concat(),
        &[],
    );
    let at = |args: &[&str]| rows(&space, &[&["leaderboard"], args].concat())[0]["pass_at"].clone();
    assert_eq!(at(&[])["3"]["value"], 1.0);
    let asked = at(&["--k", "2,4"]);
    assert!(
        (asked["2"]["value"].as_f64().unwrap() - 2.0 / 3.0).abs() < 1e-12 && asked["4"].is_null()
    );
}

#[test]
fn compare_names_each_model_and_sets_none_against_a_pool() {
    let space = Workspace::new();
    table(&space, "t.jsonl", "Sum", false);
    let all = [("old", "2023-03-01", 12), ("good", "2023-06-01", 0), ("bad", "2023-06-01", 11)];
    grade(
        &space,
        "t.jsonl",
        &all.map(|(model, date, from)| answers(model, date, 0..12, from)).concat(),
        &[],
    );
    let mut lines = rows(&space, &["compare", "2023-03", "2023-06"]);
    let ids =
        lines.iter().filter(|row| row["models"][1] == "good").map(|row| row["problem"].clone());
    assert!(ids.eq((0..12).map(|at| json!(format!("q{at}")))));
    lines.retain(|row| row["kind"] == "summary");
    let gist: Value =
        lines.iter().map(|it| json!([it["benchmark"], it["b"]["models"], it["fixed"]])).collect();
    assert_eq!(gist, json!([["t", ["bad"], 1], ["t", ["good"], 12]]));
    space.run(&["compare", "2023-03", "2023-06"]).says("t: 2023-03 (old) against 2023-06 (good)");
}

#[test]
fn a_field_added_to_a_records_own_task_adds_no_task() {
    let space = Workspace::new();
    let mut task = json!({"id": "q", "question": "Six sevens?", "expected": 42});
    for level in [Value::Null, json!("easy"), json!("hard")] {
        task["level"] = level;
        space.records("a.jsonl", [json!({"task": task, "reply": "42"})]);
        space.grade(&["a.jsonl"]).exits(0);
    }
    space.run(&["regrade", "--force"]).exits(0);
    let board = columns(&space, &["leaderboard", "--by", "level"], &["group", "tasks", "samples"]);
    assert_eq!(board, json!([["hard", 1, 1]]));
    // Columns of options are no mere fields.
    let task = |[a, b]: [&str; 2]| json!({"id": "q", "question": "Pick.", "A": a, "B": b, "expected": "A"});
    let record = |options| json!({"task": task(options), "reply": "red"});
    space.records("b.jsonl", [["red", "blue"], ["blue", "red"]].map(record));
    let ran = space.grade(&["b.jsonl"]);
    assert_eq!(ran.verdicts(), ["pass", "wrong"]);
    assert_eq!(ran.rows()[0].get("fields"), None);
}

#[test]
fn a_run_of_two_benchmarks_rates_each_as_if_alone_and_its_gate_names_both() {
    let space = Workspace::new();
    let record = |(source, reply): (&str, &str)| json!({"task": {"question": source, "expected": 42, "data_source": source}, "reply": reply});
    space.records("a.jsonl", [("deep", "42"), ("deep", "41"), ("flat", "42")].map(record));
    let ran = space.run(&["grade", "a.jsonl", "--min-pass-rate", "1"]).exits(1);
    ran.says("pass@2").says("(2/3) over deep, flat together");
}
