//! What each release wrote opens whole, and is the same trials under the same suites today.

use std::fs;
use std::io::Read;

use serde_json::{Value, json};

use crate::leaderboard::columns;
use crate::support::{BINARY, Ran, Workspace, shipped};

const LEDGER: &str = ".refgrade/ledger.db";

/// The first release, whose ledger must be upgraded.
fn released() -> Workspace {
    release("0.1.0")
}

/// Its cases and candidates, with the ledger, export and baseline that it made of them.
fn release(version: &str) -> Workspace {
    let (space, folder) = (Workspace::new(), shipped(&format!("tests/fixtures/release-{version}")));
    let entries = walkdir::WalkDir::new(&folder).into_iter().map(Result::unwrap);
    for file in entries.filter(|entry| entry.file_type().is_file()) {
        let name = file.path().strip_prefix(&folder).unwrap().to_str().unwrap();
        space.write(name, fs::read(file.path()).unwrap());
    }
    let (packed, mut ledger) = (fs::File::open(space.path("ledger.db.gz")).unwrap(), Vec::new());
    flate2::read::GzDecoder::new(packed).read_to_end(&mut ledger).unwrap();
    space.write(LEDGER, ledger);
    space
}

fn records(export: &str) -> Vec<Value> {
    let whole = |line| serde_json::from_str::<Value>(line).unwrap()["ledger"].clone();
    export.lines().map(whole).collect()
}

#[test]
fn its_ledger_and_export_open_whole_and_grading_again_adds_no_trial() {
    let space = released();
    let before = records(&space.read("export.jsonl"));
    assert_eq!(before.len(), 8);
    space.run(&["merge", "export.jsonl", "--ledger", "merged.db"]).exits(0);
    for ledger in [LEDGER, "merged.db"] {
        let export = || records(&space.run(&["export", "--ledger", ledger]).exits(0).stdout);
        assert_eq!(export(), before);
        for _ in 0..2 {
            space.grade(&["--ledger", ledger]).exits(0);
            let after = export();
            assert_eq!(after.len(), before.len());
            for (old, new) in before.iter().zip(&after) {
                // Other rules judged it, so it is judged again: once.
                let [kept, added] = &new["judgements"].as_array().unwrap()[..] else {
                    panic!("{new}")
                };
                assert_eq!((&new["key"], kept), (&old["key"], &old["judgements"][0]));
                let gist = |one: &Value| json!([one["suite"], one["result"]["verdict"]]);
                assert_eq!(gist(added), gist(kept));
            }
        }
    }
}

#[test]
fn its_baseline_passes_and_still_catches_a_loss() {
    let space = released();
    let gate = || space.grade(&["--no-record", "--baseline", "baseline.json"]);
    gate().exits(0);
    let records = space.read("candidates/records.jsonl");
    space.write("candidates/records.jsonl", records.replace("2 * x", "3 * x"));
    gate().exits(1).says("regressed: problem double").says("the suite did not; refgrade changed");
}

#[test]
fn a_verdict_that_other_rules_gave_is_put_down_to_refgrade() {
    let space = released();
    let export = space.read("export.jsonl");
    let legs = export.lines().find(|line| line.contains("legs")).unwrap();
    let otherwise = legs.replace(r#""verdict":"pass""#, r#""verdict":"wrong""#);
    space.run_with_input(&["merge", "-", "--ledger", "new.db"], &otherwise).exits(0);
    space.run(&["regrade", "--ledger", "new.db"]).exits(0).says("wrong → pass  refgrade changed");
    let row = &space.run(&["history", "--ledger", "new.db", "--format", "jsonl"]).rows()[0];
    let changed = ["suite_changed", "machine_changed", "refgrade_changed"].map(|name| &row[name]);
    assert_eq!(changed, [false, false, true]);
}

#[test]
fn its_ledger_is_read_where_it_cannot_be_upgraded() {
    let space = released();
    // SQLite takes a file with a later "write version" for read-only, even as root.
    let mut ledger = fs::read(space.path(LEDGER)).unwrap();
    ledger[18] = 3;
    space.write(LEDGER, &ledger);
    let export = space.run(&["export"]).exits(0).stdout;
    assert_eq!(records(&export), records(&space.read("export.jsonl")));
    assert!(fs::read(space.path(LEDGER)).unwrap() == ledger);
}

/// What that release wrote of a table: no benchmark, and no date from the middle of a file's name.
#[test]
fn its_history_of_a_table_carries_on_under_the_tables_name() {
    let space = Workspace::new();
    let table = |second: u32| format!("id,question,expected\n1,One?,1\n2,Two?,{second}\n");
    let reply = |id, date: Value, text| json!({"problem": id, "date": date, "reply": text});
    let old = [reply("1", json!("2024-01-01"), "1"), reply("2", Value::Null, "2")];
    space.write("sums.csv", table(3)).records("run.jsonl", old.clone());
    space.grade(&["run.jsonl", "--cases", "sums.csv", "--ledger", "new.db"]).exits(0);
    let as_released = |mut record: Value| {
        record.as_object_mut().unwrap().remove("descriptions");
        record["judgements"][0]["benchmark"] = json!("");
        record["candidate"]["origin"] = json!("run-2024-05-05.jsonl:1");
        json!({"ledger": record})
    };
    let export = records(&space.run(&["export", "--ledger", "new.db"]).stdout);
    assert!(export.iter().all(|record| record["format"] == 1));
    space.records("old.jsonl", export.into_iter().map(as_released));
    space.run(&["merge", "old.jsonl"]).exits(0);

    let later = [old[1].clone(), reply("1", json!("2025-01-01"), "7")];
    space.write("sums.csv", table(2)).records("run-2024-05-05.jsonl", later);
    space.grade(&["run-2024-05-05.jsonl", "--cases", "sums.csv"]).exits(0);
    space.run(&["merge", "old.jsonl"]).exits(0).says("0 trials added");
    space.run(&["merge", LEDGER, "old.jsonl", "--ledger", "1.db"]).exits(0);
    space.run(&["merge", "old.jsonl", LEDGER, "--ledger", "2.db"]).exits(0);
    for ledger in [LEDGER, "1.db", "2.db"] {
        assert_eq!(
            columns(&space, &["history", "--ledger", ledger], &["benchmark", "trials", "status"]),
            json!([["sums", 2, "regressed"], ["sums", 1, "solved"]])
        );
    }
}

/// A limit on the size of files kills the upgrade at its first write beyond that many bytes.
#[cfg(unix)]
#[test]
fn its_ledger_is_whole_wherever_the_upgrade_is_killed() {
    let space = released();
    let (ledger, before) =
        (fs::read(space.path(LEDGER)).unwrap(), records(&space.read("export.jsonl")));
    let mut killed_within = 0;
    for blocks in (64..=192).step_by(16) {
        let name = format!("{blocks}.db");
        space.write(&name, &ledger);
        let script =
            format!("ulimit -c 0; ulimit -f {blocks}; exec \"$0\" history --ledger {name}");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, BINARY]).current_dir(space.root());
        let was_killed = Ran::from(shell, "").code.is_none();
        let log = fs::metadata(space.path(&format!("{name}-wal"))).map_or(0, |log| log.len());
        killed_within += u32::from(was_killed && log == blocks * 512);
        assert_eq!(records(&space.run(&["export", "--ledger", &name]).exits(0).stdout), before);
    }
    assert!(killed_within >= 3, "{killed_within}");
}

/// Release 0.2.0 added corrections, a table's fields and tasks that records carry.
#[test]
fn a_corrected_ledger_keeps_its_history() {
    let space = release("0.2.0");
    let before = records(&space.read("export.jsonl"));
    let fields = ["benchmark", "problem", "trials", "status"];
    let gist = |line| {
        let row: Value = serde_json::from_str(line).unwrap();
        Value::from_iter(fields.map(|field| row[field].clone()))
    };
    let history = Value::from_iter(space.read("history.jsonl").lines().map(gist));
    assert_eq!(before.len(), 7);
    space.run(&["merge", "export.jsonl", "--ledger", "merged.db"]).exits(0);
    for ledger in [LEDGER, "merged.db"] {
        let export = || records(&space.run(&["export", "--ledger", ledger]).exits(0).stdout);
        assert_eq!(export(), before);
        space.grade(&["--ledger", ledger, "--baseline", "baseline.json"]).exits(0);
        space.grade(&["sums.jsonl", "--cases", "sums.csv", "--ledger", ledger]).exits(0);
        assert_eq!(export().len(), before.len());
        assert_eq!(columns(&space, &["history", "--ledger", ledger], &fields), history);
    }
}
