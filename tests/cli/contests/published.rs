//! Verdicts beside those that others published.

use std::collections::HashMap;
use std::io::Read;

use serde_json::Value;

use crate::support::{Workspace, reference_data};

#[test]
#[ignore = "needs the reference data"]
fn the_labelled_apps_programs_agree() {
    let train = reference_data("code/apps/native/train");
    let mut words = vec!["--cases".to_owned(), train.clone()];
    for folder in ["0001", "0111", "2287", "2404", "4184"] {
        words.push(format!("{train}/{folder}/gen_solutions.json"));
    }
    let ran = Workspace::new().grade(&words.iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(ran.rows().len(), 83);
    for (row, line) in ran.rows().iter().zip(ran.stdout.lines()) {
        assert_ne!(row["verdict"], "error", "{line}");
        assert_eq!(row["verdict"] == "pass", line.contains(r#""published":true"#), "{line}");
    }
}

#[test]
#[ignore = "needs the reference data"]
fn a_spread_of_live_code_bench_agrees_with_its_own_grader() {
    let data = |name: &str| reference_data(&format!("code/livecodebench/{name}"));
    let mut text = String::new();
    let file = std::fs::File::open(data("o1-mini_eval_all.json.gz")).unwrap();
    flate2::read::GzDecoder::new(file).read_to_string(&mut text).unwrap();
    let labels = std::fs::read_to_string(data("rebuilt_verdicts.jsonl")).unwrap();
    let labels = labels.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    // Where the published run and the rebuilt tests say the same.
    let settled: HashMap<String, bool> = labels
        .filter(|label| label["published"] == label["official_grader_on_these_tests"])
        .map(|label| (label["question_id"].as_str().unwrap().into(), label["published"] == true))
        .collect();
    let results = serde_json::from_str::<Vec<Value>>(&text).unwrap().into_iter().step_by(9);
    let is_plain = |result: &Value| {
        let code = result["code_list"][0].as_str().unwrap();
        settled.contains_key(result["question_id"].as_str().unwrap())
            && !(code.is_empty() || code.contains("numpy") || code.contains("Thread"))
    };
    let space = Workspace::new();
    space.records("results.jsonl", results.filter(is_plain));
    let rows = space.grade(&["results.jsonl", "--cases", &data("rebuilt_tasks.jsonl.gz")]).rows();
    assert!(rows.len() > 70);
    for row in rows {
        let official = settled[row["problem"].as_str().unwrap()];
        let is_explained = row["findings"].to_string().contains("own grader would fail it");
        assert_eq!(row["verdict"] == "pass" && !is_explained, official, "{row}");
    }
}
