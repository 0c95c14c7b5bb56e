//! The ledger: identity, durability, old and foreign files, export and merge.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::support::{BINARY, Ran, Workspace, shipped};

const LEDGER: &str = ".refgrade/ledger.db";

pub fn reply(model: &str, date: &str, value: usize) -> Value {
    json!({"problem": "answer", "model": model, "date": date, "reply": format!("It is {value}.")})
}

/// Changes the suite of the question `answer`.
pub fn expect(space: &Workspace, value: usize) {
    let yaml = format!("cases:\n  - {{id: it, question: What is 20 + 22?, expected: {value}}}\n");
    space.write("cases/answer/problem.yaml", yaml);
}

/// Many of these are identical, so their keys depend on their order.
fn many(model: &str, count: usize) -> impl Iterator<Item = Value> {
    (0..count).map(move |at| reply(model, &format!("2025-01-{:02}", at % 28 + 1), 40 + at % 5))
}

fn export(space: &Workspace, ledger: &str) -> Ran {
    space.run(&["export", "--ledger", ledger]).exits(0)
}

/// Each trial's key and verdict, after checking the file.
fn contents(space: &Workspace, ledger: &str) -> BTreeSet<(Vec<u8>, String)> {
    space.run(&["history", "--ledger", ledger, "--format", "jsonl"]).exits(0);
    let db = Connection::open(space.path(ledger)).unwrap();
    let check: String = db.query_row("PRAGMA integrity_check", [], |row| row.get(0)).unwrap();
    assert_eq!(check, "ok");
    let sql = "SELECT key, verdict FROM trials LEFT JOIN judgements ON trial = trials.id";
    let mut select = db.prepare(sql).unwrap();
    let rows: Vec<_> =
        select.query_map([], |r| r.try_into()).unwrap().map(Result::unwrap).collect();
    let set: BTreeSet<_> = rows.iter().cloned().collect();
    assert_eq!(set.len(), rows.len(), "a trial is there twice");
    set
}

#[test]
fn grading_again_or_elsewhere_adds_nothing_but_identical_samples_are_two() {
    let space = Workspace::with_problems();
    let twins = || [reply("m", "2025-01-01", 42), reply("m", "2025-01-01", 42)];
    space.records("a.jsonl", twins()).records("moved/b.jsonl", twins());
    space.grade(&["a.jsonl"]).exits(0);
    let first = export(&space, LEDGER).stdout;
    assert_eq!(first.lines().count(), 2);
    assert_eq!(space.grade(&["moved/b.jsonl"]).exits(0).verdicts(), ["pass", "pass"]);
    assert_eq!(export(&space, LEDGER).stdout, first);
}

#[test]
fn commands_that_read_create_no_ledger() {
    let space = Workspace::with_problems();
    for command in [&["history"][..], &["show", "abcd"], &["export"], &["report"], &["regrade"]] {
        space.run(command).exits(2).says("there is no ledger here");
    }
    assert_eq!(fs::read_dir(space.root()).unwrap().count(), 1);
}

#[test]
fn newer_and_foreign_files_are_refused_untouched() {
    let space = Workspace::with_problems();
    space.records("a.jsonl", [reply("m", "2025-01-01", 42)]);
    space.grade(&["a.jsonl", "--ledger", "files/newer.db"]).exits(0);
    let change =
        |name, sql| Connection::open(space.path(name)).unwrap().execute_batch(sql).unwrap();
    change("files/newer.db", "PRAGMA user_version = 99");
    change("files/other.db", "CREATE TABLE accounts (id)");
    space.write("files/notes.txt", "not a database, though long enough for a header".repeat(9));
    space.write("files/byte", "x");
    for (name, said) in [
        ("files/newer.db", "newer version of refgrade"),
        ("files/other.db", "not a refgrade ledger"),
        ("files/notes.txt", "not a refgrade ledger"),
        ("files/byte", "not a refgrade ledger"),
    ] {
        let before = fs::read(space.path(name)).unwrap();
        for command in [&["grade", "a.jsonl"][..], &["history"], &["merge", "-"]] {
            space.run(&[command, &["--ledger", name]].concat()).exits(2).says(said);
        }
        assert!(fs::read(space.path(name)).unwrap() == before, "{name} was changed");
    }
    assert_eq!(fs::read_dir(space.path("files")).unwrap().count(), 4);
}

#[test]
fn a_ledger_and_an_export_of_format_1_open_whole() {
    let space = Workspace::new();
    let dump = fs::read_to_string(shipped("tests/fixtures/ledger-1.sql")).unwrap();
    Connection::open(space.path("old.db")).unwrap().execute_batch(&dump).unwrap();
    let saved = shipped("tests/fixtures/export-1.jsonl");
    space.run(&["merge", &saved, "--ledger", "new.db"]).exits(0);
    let whole = |line: &str| serde_json::from_str::<Value>(line).unwrap()["ledger"].clone();
    let records = |text: &str| text.lines().map(whole).collect::<Vec<_>>();
    let expected = records(&fs::read_to_string(saved).unwrap());
    assert_eq!(expected.len(), 6);
    for ledger in ["old.db", "new.db"] {
        assert_eq!(records(&export(&space, ledger).stdout), expected);
        space.run(&["history", "--ledger", ledger, "--label", "first"]).exits(0).says("regressed");
    }
}

#[test]
fn a_run_killed_again_and_again_ends_like_an_undisturbed_one() {
    const TRIALS: usize = 20_000;
    let space = Workspace::with_problems();
    space.records("a.jsonl", many("m", TRIALS));
    space.grade(&["a.jsonl", "--ledger", "calm.db"]).exits(0);
    let mut kept = Vec::new();
    for lines in [1, 3_001, 7_919, 12_007] {
        let mut command = space.command(&["grade", "a.jsonl", "--format", "jsonl"]);
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut printed = BufReader::new(child.stdout.take().unwrap()).lines();
        assert_eq!(printed.by_ref().take(lines).count(), lines);
        child.kill().unwrap();
        child.wait().unwrap();
        kept.push(contents(&space, LEDGER).len());
    }
    assert!(kept.is_sorted() && (1..TRIALS).contains(&kept[3]), "{kept:?}");
    space.grade(&["a.jsonl"]).exits(0);
    let calm = contents(&space, "calm.db");
    assert!(calm.len() == TRIALS && contents(&space, LEDGER) == calm);
    let history = space.run(&["history", "--format", "jsonl"]).rows();
    assert_eq!(history[0]["passed"], TRIALS / 5);
}

#[test]
fn a_trial_is_committed_while_its_run_waits_for_more() {
    let space = Workspace::with_problems();
    let mut command = space.command(&["grade", "-"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    writeln!(child.stdin.as_mut().unwrap(), "{}", reply("m", "2025-01-01", 42)).unwrap();
    let seen = (0..1000).find_map(|_| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        space.run(&["export"]).rows().pop()
    });
    child.kill().unwrap();
    child.wait().unwrap();
    space.run(&["show", seen.unwrap()["trial"].as_str().unwrap()]).exits(0).says("It is 42.");
}

#[test]
fn several_processes_create_and_fill_one_ledger() {
    let space = Workspace::with_problems();
    let start = |model: &str| {
        let file = format!("{model}.jsonl");
        space.records(&file, many("shared", 700).chain(many(model, 700)));
        space.command(&["grade", &file, "--label", model])
    };
    let mut commands = ["a", "b", "c", "d", "e"].map(start);
    for mut child in commands.each_mut().map(|c| c.stdout(Stdio::null()).spawn().unwrap()) {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(contents(&space, LEDGER).len(), 6 * 700);
    let rows = space.run(&["history", "--label", "c", "--format", "jsonl"]).rows();
    assert_eq!(rows.iter().map(|row| &row["trials"]).collect::<Vec<_>>(), [700, 700]);
}

#[test]
fn a_full_disk_is_explained_and_the_same_command_carries_on() {
    let space = Workspace::with_problems();
    space.records("few.jsonl", many("m", 10)).records("a.jsonl", many("m", 3000));
    space.grade(&["few.jsonl"]).exits(0);
    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -f 600; exec \"$0\" grade a.jsonl", BINARY]);
    limited.current_dir(space.root()).env("REFGRADE_CACHE", space.path("cache"));
    Ran::from(limited, "").exits(2).says("ledger.db: cannot write the ledger").says("make room");
    assert!((10..3000).contains(&contents(&space, LEDGER).len()));
    space.grade(&["a.jsonl"]).exits(0);
    assert_eq!(contents(&space, LEDGER).len(), 3000);
}

/// Three ledgers that overlap in trials and labels, under two suites.
fn overlapping() -> Workspace {
    let space = Workspace::with_problems();
    let mut odd = reply("m", "2025-01-02", 41);
    odd["ledger"] = json!({"format": 7});
    odd["output_tokens"] = json!(9);
    space.write("odd.json", format!("[{odd:#}]"));
    space.records("a.jsonl", [reply("m", "2025-01-01", 42), reply("n", "2025-01-01", 41)]);
    space.grade(&["a.jsonl", "--ledger", "1.db", "--label", "x"]).exits(0);
    expect(&space, 41);
    space.grade(&["odd.json", "a.jsonl", "--ledger", "2.db", "--label=x", "--label=y"]).exits(0);
    expect(&space, 42);
    space.grade(&["a.jsonl", "--ledger", "3.db", "--label", "z"]).exits(0);
    space
}

#[test]
fn merging_adds_nothing_twice_in_any_order() {
    let space = overlapping();
    space.write("2.jsonl", export(&space, "2.db").stdout);
    space.run(&["merge", "1.db", "2.db", "3.db", "--ledger", "a.db"]).says("3 trials added");
    space.run(&["merge", "3.db", "2.jsonl", "1.db", "--ledger", "b.db"]).exits(0);
    space.run(&["merge", "2.db", "3.db", "1.db", "2.jsonl", "--ledger", "c.db"]).exits(0);
    space.run(&["merge", "a.db", "c.db", "--ledger", "c.db"]).exits(0).says("0 trials added");
    let merged = export(&space, "a.db");
    assert_eq!(merged.verdicts(), ["pass", "wrong", "pass"]);
    let judgements = merged.rows()[0]["ledger"]["judgements"].clone();
    let labels =
        |at: usize| judgements[at]["labels"].as_object().unwrap().keys().cloned().collect();
    assert_eq!([labels(0), labels(1)] as [String; 2], ["xy", "z"]);
    for other in ["b.db", "c.db"] {
        assert_eq!(export(&space, other).rows(), merged.rows());
        let history = |ledger| space.run(&["history", "--ledger", ledger]).stdout;
        assert_eq!(history(other), history("a.db"));
    }
}

#[test]
fn an_export_survives_gzip_and_a_pipe() {
    let space = overlapping();
    let exported = export(&space, "2.db").stdout;
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(exported.as_bytes()).unwrap();
    space.write("2.jsonl.gz", gzip.finish().unwrap());
    space.run(&["merge", "2.jsonl.gz", "--ledger", "a.db"]).exits(0);
    space.run_with_input(&["merge", "-", "--ledger", "b.db"], &exported).exits(0);
    assert_eq!(export(&space, "a.db").stdout, exported);
    assert_eq!(export(&space, "b.db").stdout, exported);
}

#[test]
fn a_bad_line_or_file_does_not_stop_a_merge() {
    let space = overlapping();
    let good = export(&space, "1.db").stdout;
    let newer = good.lines().next().unwrap().replace("\"format\":1", "\"format\":99");
    space.write("mixed.jsonl", format!("{{\"cut\n{newer}\n{good}"));
    let ran = space.run(&["merge", "gone.db", "a.jsonl", "mixed.jsonl"]).exits(2);
    ran.says("gone.db: no such file")
        .says("a.jsonl:1: this is not a line of an export")
        .says("mixed.jsonl:1: this is not a line")
        .says("mixed.jsonl:2: this export is from a newer version")
        .says("2 trials added");
}
