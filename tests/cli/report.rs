//! The HTML report, as a file and in a browser.

use std::process::Command;

use serde_json::{Value, json};

use crate::history::three_models;
use crate::ledger::reply;
use crate::support::{Ran, Workspace};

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

/// Runs `steps` in the page, in a window as narrow as Chromium allows, and gives what they return.
fn browse(space: &Workspace, steps: &str) -> Value {
    let driver = format!(
        "<script>(async () => {{
           const all = (query) => [...document.querySelectorAll(query)];
           const texts = (query) => all(query).map((node) => node.textContent);
           const shown = async (query) => {{
             while (!all(query).length) await new Promise((next) => setTimeout(next, 1));
             return texts(query)[0];
           }};
           {steps}
         }})().catch(String).then((result) => {{
           document.body.dataset.result = [...new TextEncoder().encode(JSON.stringify(result))];
         }});</script>"
    );
    space.write("driven.html", space.read("out/page.html") + &driver);
    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]);
    chromium.args(["--disable-background-networking", "--disable-component-update"]);
    chromium.args(["--disable-sync", "--window-size=500,900", "--virtual-time-budget=60000"]);
    if rustix::process::geteuid().is_root() {
        chromium.arg("--no-sandbox");
    }
    chromium.arg(format!("--user-data-dir={}", space.path("profile").display()));
    chromium.arg("--dump-dom").arg(space.path("driven.html"));
    let dom = Ran::from(chromium, "").exits(0).stdout;
    let result = dom.split("<body data-result=\"").nth(1).expect("the steps did not end");
    let bytes = result.split('"').next().unwrap().split(',').map(|byte| byte.parse().unwrap());
    serde_json::from_slice(&bytes.collect::<Vec<u8>>()).unwrap()
}

#[test]
#[ignore = "second tier: needs chromium"]
fn in_a_browser_it_filters_and_leads_from_a_cell_to_the_answer() {
    let seen = browse(
        &with_markup(),
        "const seen = { cells: texts('.grid .cell'), first: texts('.milestones li'),
           cases: texts('.cases li'), points: all('.point').length };
         all('.grid .cell')[0].click();
         seen.answer = await shown('pre.answer');
         seen.why = texts('pre.why')[0];
         seen.safe = !all('img').length && document.title !== 'ran';
         seen.fits = document.documentElement.scrollWidth <= innerWidth;
         all('#close')[0].click();
         all('.chip')[2].click();
         seen.picked = texts('.board tbody th');
         all('#search')[0].value = 'no such problem';
         all('#search')[0].dispatchEvent(new Event('input'));
         seen.left = all('.grid .cell').length;
         return seen;",
    );
    assert_eq!(seen["cells"], json!(["✕ 0/1", "↓ 2/3", "✓ 1/3", "✕ 0/3"]), "{seen}");
    assert_eq!(seen["first"], json!(["2023-01-01answer · itfalls, at the first try"]));
    assert_eq!(seen["cases"], json!(["answer · it7 of 10"]));
    assert_eq!(seen["answer"], format!("{MARKUP}\n\nThe answer is 45."));
    assert!(seen["why"].as_str().unwrap().contains("expected 42\ngot      45"));
    let rest = ["points", "safe", "fits", "picked", "left"].map(|name| seen[name].clone());
    assert_eq!(json!(rest), json!([10, true, true, ["rises"], 0]));
}

#[test]
#[ignore = "second tier: needs chromium"]
fn a_large_page_unpacks_its_answers_and_agrees_with_the_terminal() {
    let space = Workspace::new();
    let case = |id| format!("  - {{id: q{id}, question: Which?, expected: 42}}\n");
    space.write(
        "cases/answer/problem.yaml",
        "cases:\n".to_owned() + &(0..30).map(case).collect::<String>(),
    );
    let records = (0..2400).map(|at: usize| {
        let (model, task) = if at < 700 { ("one-task", 0) } else { ("all-tasks", at % 30) };
        let mut record =
            reply(model, "2025-01-01", if at * at % 37 < task + 9 { 42 } else { at + 100 });
        record["case"] = json!(format!("q{task}"));
        record
    });
    space.records("a.jsonl", records).grade(&["a.jsonl"]).exits(0);
    space.run(&["report", "--out", "out/page.html"]).exits(0);
    assert!(!space.read("out/page.html").contains("It is 42."));
    let seen = browse(
        &space,
        "all('.grid .cell').at(-1).click();
         return [texts('.board .rate'), await shown('pre.answer')];",
    );
    assert_eq!(seen[1], "It is 42.", "{seen}");
    let rates = seen[0].as_array().unwrap();
    assert_eq!(rates.len(), 2);
    for rate in rates {
        space.run(&["history"]).says(rate.as_str().unwrap());
    }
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
        limited.args(["-c", &script, crate::support::BINARY]).current_dir(space.root());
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
