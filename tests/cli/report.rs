//! The HTML report, as a file and in a browser.

use std::process::Command;

use serde_json::{Value, json};

use crate::history::three_models;
use crate::support::{BINARY, Ran, Workspace, shipped};

const MARKUP: &str = "</script><img src=x onerror=\"document.title='ran'\"><!--<script>@@data@@";

fn reported(records: impl IntoIterator<Item = Value>) -> Workspace {
    let space = Workspace::with_problems();
    space.records("a.jsonl", records).grade(&["a.jsonl"]).exits(0);
    space.run(&["report", "--out", "out/page.html", "--title", MARKUP]).exits(0);
    space
}

fn with_markup() -> Workspace {
    let text = format!("{MARKUP}\n\nThe answer is 45.");
    let odd = json!({"problem": "answer", "id": MARKUP, "model": MARKUP, "reply": text});
    reported(three_models().into_iter().chain([odd]))
}

#[test]
fn the_page_is_one_file_and_holds_no_markup_of_a_model() {
    let page = with_markup().read("out/page.html");
    assert!(page.contains("The answer is 45.") && page.contains("<th>falls<td>66.7% (9–100)"));
    for unwanted in ["<img", "<!--", "https://", "<script src", "stylesheet", "@import"] {
        assert!(!page.contains(unwanted), "{unwanted}");
    }
}

#[test]
fn a_report_needs_trials_and_never_replaces_the_ledger() {
    let space = with_markup();
    space.run(&["report", "--date", "1999"]).exits(2).says("nothing to report");
    space.run(&["report", "--out", "./.refgrade/ledger.db"]).exits(2).says("this is the ledger");
    space.run(&["report", "--out", "out"]).exits(2).says("cannot write the report");
    space.run(&["history"]).exits(0);
}

#[test]
fn the_page_holds_no_folder_of_this_machine() {
    let space = Workspace::with_problems();
    let at = |name: &str| space.path(name).display().to_string();
    let record =
        |model| json!({"problem": "answer", "model": at(model), "reply": "42", "log": at("x.log")});
    space.records("a.jsonl", ["sft/final", "rl/final"].map(record));
    space.write("cases/bad/problem.yaml", "oracle: ref.py\ncases:\n  - {id: a, input: '1'}\n");
    space.write("cases/bad/ref.py", "raise ValueError").write("b.py", "print(1)");
    space.grade(&[&at("a.jsonl"), "--cases", &at("cases")]).exits(0);
    space.grade(&[&at("b.py"), "--problem", "bad", "--cases", &at("cases")]).exits(2);
    let page = space.run(&["report", "--out", "/dev/stdout"]).exits(0);
    let folder = space.root().file_name().unwrap().to_str().unwrap();
    assert_eq!(page.stdout.lines().find(|line| line.contains(folder)), None);
    page.says("…/sft/final").says("…/rl/final").says("a.jsonl:2").says("ValueError");
}

#[test]
fn show_and_the_page_give_the_whole_question_of_a_pass_and_of_a_failure() {
    let space = Workspace::new();
    let question = "A long story. ".repeat(200) + &"\nMore.".repeat(30) + "\nSo how many?";
    space.records("t.jsonl", [json!({"id": "q", "question": question, "expected": 4})]);
    for (id, value) in [("right", "4"), ("wrong", "5")] {
        space.records("a.jsonl", [json!({"id": id, "model": id, "problem": "q", "reply": value})]);
        space.grade(&["a.jsonl", "--cases", "t.jsonl"]).exits(0);
        let shown = space.run(&["show", id]).says("│ So how many?").says("undated").stdout;
        assert_eq!(shown.matches("A long story.").count(), 200);
        space.run(&["report", "--model", id, "--out", "/dev/stdout"]).says("So how many?");
    }
}

/// The tests themselves are in tests/browser/page.js.
fn browse(browser: &str) {
    let space = Workspace::new();
    let mut node = Command::new("node");
    node.arg(shipped("tests/browser/page.js")).args([browser, BINARY]).current_dir(space.root());
    node.env("REFGRADE_CACHE", space.path("cache"));
    Ran::from(node, "").exits(0).says("ok two dates are compared");
}

#[test]
#[ignore = "second tier: needs chromium, node, and puppeteer-core on NODE_PATH"]
fn in_chromium() {
    browse("chromium");
}

#[test]
#[ignore = "second tier: needs firefox-esr, node, and puppeteer-core on NODE_PATH"]
fn in_firefox() {
    browse("firefox");
}

#[test]
fn a_write_that_fails_keeps_the_earlier_file() {
    let long =
        |at: usize| json!({"problem": "answer", "model": format!("{at:0>500}"), "reply": "42"});
    let space = reported((0..400).map(long));
    space.grade(&["a.jsonl", "--save-baseline", "out/base.json"]).exits(0);
    for (file, args) in [
        ("out/page.html", "report --out out/page.html"),
        ("out/base.json", "grade a.jsonl --no-record --save-baseline out/base.json"),
    ] {
        let earlier = space.read(file);
        let mut limited = Command::new("sh");
        let script = format!("trap '' XFSZ; ulimit -f 128; exec \"$0\" {args}");
        limited.args(["-c", &script, BINARY]).current_dir(space.root());
        Ran::from(limited, "").exits(2).says("File too large");
        assert!(space.read(file) == earlier, "{file} has changed");
    }
    assert_eq!(space.path("out").read_dir().unwrap().count(), 2);
}

#[test]
fn the_page_can_go_to_a_pipe_to_standard_output_and_through_a_link() {
    let space = reported(three_models());
    let args = ["report", "--out", "/dev/stdout"];
    space.run(&args).exits(0).says("</html>");
    let mut held = tempfile::tempfile().unwrap();
    assert!(
        space.command(&args).stdout(held.try_clone().unwrap()).output().unwrap().status.success()
    );
    assert!(std::io::read_to_string(&mut held).unwrap().contains("</html>"));
    std::os::unix::fs::symlink("out/page.html", space.path("link.html")).unwrap();
    space.run(&["report", "--out", "link.html", "--title", "Through"]).exits(0);
    assert!(space.read("out/page.html").contains("Through"));
}
