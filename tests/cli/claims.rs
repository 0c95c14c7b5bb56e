//! Prose replies, graded by the real binary against their labels.
//!
//! In tests/fixtures/claims, `? TYPE | EXPECTED ;; ACCEPTED | QUESTION` opens a question, whose type
//! `-` follows from the value. Then each line is a label and a reply, with `⏎` for a line break.
//!
//! | Label | The reply |
//! |---|---|
//! | `pass`, `wrong`, `none` | gets that verdict |
//! | `=VALUE` | is wrong, and that value is read |
//! | `fail` | does not pass |
//! | `marked`, `plain`, `inferred` | passes on that basis |
//! | `decoy` | passes by inference at most |

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::read_to_string;

use flate2::read::GzDecoder;
use refgrade::{Basis, Grader, Record, Verdict};
use serde_json::{Value, json};

use crate::support::{Workspace, reference_data, shipped};

/// A question's case, with the type left out where it is `-`.
fn case(kind: &str, answers: &str, question: &str) -> Value {
    let mut answers = answers.split(" ;; ");
    let mut case = json!({"question": question, "expected": answers.next()});
    case["accept"] = answers.collect();
    if kind != "-" {
        case["answer"] = kind.into();
    }
    case
}

/// Grades each reply against the case whose index stands beside it.
fn grade(mut cases: Vec<Value>, replies: &[(usize, String)]) -> Vec<Value> {
    for (index, case) in cases.iter_mut().enumerate() {
        case["id"] = format!("q{index}").into();
    }
    let space = Workspace::new();
    space.write("cases/quiz/problem.yaml", json!({"cases": cases}).to_string());
    let record = |(case, reply): &(usize, String)| json!({"problem": "quiz", "case": format!("q{case}"), "reply": reply});
    space.records("replies.jsonl", replies.iter().map(record));
    let rows = space.grade(&["replies.jsonl", "--no-record"]).exits(0).rows();
    assert_eq!(rows.len(), replies.len());
    rows
}

fn json_lines(path: &str) -> Vec<Value> {
    let file = File::open(reference_data(path)).unwrap();
    let is_packed = path.ends_with(".gz");
    let text = if is_packed { read_to_string(GzDecoder::new(file)) } else { read_to_string(file) };
    text.unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Replies of real models with outside labels, each with its question.
fn real_replies() -> Vec<Value> {
    let files = fs::read_dir(reference_data("replies/real")).unwrap();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    let packed = names.filter(|name| name.ends_with(".jsonl.gz"));
    packed.flat_map(|name| json_lines(&format!("replies/real/{name}"))).collect()
}

/// Grades rows that each hold a question, for the reply that `reply` makes of the row.
fn grade_rows(rows: &[Value], reply: impl Fn(&Value) -> String) -> Vec<Value> {
    let question = |(id, row): (usize, &Value)| {
        let fields = ["question", "expected", "accept", "choices", "tolerance"];
        let given = fields.iter().filter_map(|&name| Some((name, row.get(name)?.clone())));
        let kind = row.get("answer").map(|kind| ("answer_type", kind.clone()));
        given.chain(kind).chain([("id", format!("q{id}").into())]).collect()
    };
    let record = |(id, row)| json!({"problem": format!("q{id}"), "reply": reply(row)});
    let space = Workspace::new();
    space.records("q.jsonl", rows.iter().enumerate().map(question));
    space.records("r.jsonl", rows.iter().enumerate().map(record));
    let graded = space.grade(&["r.jsonl", "--cases", "q.jsonl", "--no-record"]).exits(0).rows();
    assert_eq!(graded.len(), rows.len());
    graded
}

fn text(row: &Value, field: &str) -> String {
    row[field].as_str().unwrap().to_owned()
}

/// The cases, the replies with the index of their case, and the label of each reply.
fn fixtures() -> (Vec<Value>, Vec<(usize, String)>, Vec<String>) {
    let (mut cases, mut replies, mut labels) = (Vec::new(), Vec::new(), Vec::new());
    for file in fs::read_dir(shipped("tests/fixtures/claims")).unwrap() {
        for line in fs::read_to_string(file.unwrap().path()).unwrap().replace('\r', "").lines() {
            match line.replace('⏎', "\n").split_once(' ') {
                None | Some(("#", _)) => {}
                Some(("?", heading)) => {
                    let parts: Vec<_> = heading.splitn(3, " | ").collect();
                    cases.push(case(parts[0], parts[1], parts[2]));
                }
                Some((label, reply)) => {
                    replies.push((cases.len() - 1, reply.to_owned()));
                    labels.push(label.to_owned());
                }
            }
        }
    }
    (cases, replies, labels)
}

#[test]
fn labelled_replies_get_their_verdicts() {
    let (cases, replies, labels) = fixtures();
    assert!(labels.len() > 500);
    let rows = grade(cases, &replies);
    let is_right = |label: &str, row: &Value| {
        let (passes, basis) = (row["verdict"] == "pass", &row["reading"]["basis"]);
        match label {
            "fail" => !passes,
            "decoy" => !passes || basis == "inferred",
            "marked" | "plain" | "inferred" => passes && basis == label,
            _ if label.starts_with('=') => row["verdict"] == "wrong" && row["stated"] == label[1..],
            _ => row["verdict"] == label.replace("none", "no_answer"),
        }
    };
    let misread: Vec<_> = (0..rows.len())
        .filter(|&at| !is_right(&labels[at], &rows[at]))
        .map(|at| format!("{} {:?}: {}", labels[at], replies[at].1, rows[at]["stated"]))
        .collect();
    assert!(misread.is_empty(), "{}", misread.join("\n"));
}

/// A marked, a plain and two inferred replies, of which the last is wrong.
fn quiz() -> Workspace {
    let space = Workspace::new();
    space.write("q.csv", "id,question,expected\nq,How many apples are left?,42\n");
    let replies = ["Answer: 42", "42 apples are left.", "Tom ate some, so 42.", "Tom kept 41."];
    space.records("r.jsonl", replies.map(|reply| json!({"problem": "q", "reply": reply})));
    space
}

#[test]
fn strict_grading_takes_no_inference_and_reuses_no_lenient_verdict() {
    let (space, args) = (quiz(), ["r.jsonl", "--cases", "q.csv", "--strict"]);
    let lenient = ["pass", "pass", "pass", "wrong"];
    assert_eq!(space.grade(&args[..3]).verdicts(), lenient);
    let strict = space.grade(&args);
    assert_eq!(strict.verdicts(), ["pass", "pass", "no_answer", "no_answer"]);
    let bases: Vec<_> = strict.rows().iter().map(|row| row["reading"]["basis"].clone()).collect();
    assert_eq!(bases, ["marked", "plain", "inferred", "inferred"]);
    assert_eq!(strict.rows()[2]["score"], 0.0);
    assert_eq!(space.grade(&args[..3]).verdicts(), lenient);
}

#[test]
fn a_table_may_have_several_right_choices() {
    let row =
        json!({"question": "Which are prime?", "choices": ["2", "4", "5"], "expected": "A, C"});
    let verdicts = ["CA", "A"].map(|said| {
        grade_rows(std::slice::from_ref(&row), |_| format!("Answer: {said}"))[0]["verdict"].clone()
    });
    assert_eq!(verdicts, ["pass", "wrong"]);
}

#[test]
fn the_library_grades_strictly_when_asked() {
    let (space, record) = (quiz(), Record::reply("q", "Tom ate some, so 42."));
    let grader = Grader::open(space.path("q.csv")).unwrap();
    let graded = grader.grade(&record);
    assert_eq!((graded.verdict(), graded.basis()), (Verdict::Pass, Some(Basis::Inferred)));
    assert_eq!(grader.strict().grade(&record).verdict(), Verdict::NoAnswer);
}

#[test]
fn reports_count_the_verdicts_that_rest_on_inference() {
    let space = quiz();
    for format in ["text", "markdown"] {
        let args = ["grade", "r.jsonl", "--cases", "q.csv", "--format", format];
        space.run(&args).says("4 trials: 3 pass, 1 wrong; 2 inferred from prose");
    }
}

#[test]
#[ignore = "second tier: needs the reference data"]
fn reads_what_the_reference_replies_state() {
    let labelled = json_lines("replies/claims.jsonl");
    let cases = labelled
        .iter()
        .map(|row| case(&text(row, "type"), &text(row, "truth"), &text(row, "question")));
    let replies: Vec<_> = labelled.iter().map(|row| text(row, "reply")).enumerate().collect();
    for (row, label) in grade(cases.collect(), &replies).iter().zip(&labelled) {
        assert_eq!(row["stated"], label["stated"], "{label}");
    }
}

#[test]
#[ignore = "second tier: needs the reference data"]
fn agrees_with_the_publishers_of_the_maths_replies() {
    let (questions, replies) =
        (reference_data("maths/questions.jsonl"), reference_data("maths/replies.jsonl"));
    let rows =
        Workspace::new().grade(&[&replies, "--cases", &questions, "--no-record"]).exits(0).rows();
    let labelled = json_lines("maths/replies.jsonl");
    assert_eq!(rows.len(), labelled.len());
    for (row, label) in rows.iter().zip(&labelled) {
        // The publisher marks `4:30 \text{ p.m.}` wrong where `\text{4:30 p.m.}` is expected.
        let is_right = label["right"] == true || row["stated"] == "4:30 p.m";
        assert_eq!(row["verdict"] == "pass", is_right, "{label}");
    }
}

#[test]
#[ignore = "second tier: needs the reference data"]
fn reads_the_replies_that_other_graders_were_reported_to_misread() {
    let labelled = json_lines("replies/reported.jsonl");
    let rows = grade_rows(&labelled, |row| text(row, "reply"));
    let is_missed =
        |(row, label): &(&Value, &Value)| (row["verdict"] == "pass") != (label["due"] == "pass");
    let missed: Vec<_> = rows.iter().zip(&labelled).filter(is_missed).map(|pair| pair.1).collect();
    assert!(missed.iter().all(|label| label["due"] == "pass"), "{missed:#?}");
    assert!(missed.len() * 100 <= labelled.len() * 3, "{missed:#?}");
}

#[test]
#[ignore = "second tier: needs the reference data"]
fn agrees_with_the_labels_of_real_replies() {
    let labelled = real_replies();
    let doubtful = fs::read(reference_data("replies/real/doubtful_labels.json")).unwrap();
    let doubtful: Value = serde_json::from_slice(&doubtful).unwrap();
    let (mut agreed, mut false_passes) = (BTreeMap::<_, Vec<bool>>::new(), Vec::new());
    for (row, label) in grade_rows(&labelled, |row| text(row, "reply")).iter().zip(&labelled) {
        let (passes, id) = (row["verdict"] == "pass", text(label, "id"));
        assert_ne!(row["verdict"], "error", "{id}");
        for source in [text(label, "source"), "all".into()] {
            agreed.entry(source).or_default().push(label["right"] == passes);
        }
        if passes && label["right"] == false && doubtful.get(&id).is_none() {
            false_passes.push(id);
        }
    }
    assert!(false_passes.len() <= 60, "{false_passes:?}");
    for (source, agreed) in agreed {
        let floor = match &*source {
            "all" => 95,
            // Its labels say what is true, which the expected answers often do not.
            "nq301" => 60,
            "evouna-nq" | "hardverify" => 85,
            _ => 92,
        };
        let percent = agreed.iter().filter(|&&agrees| agrees).count() * 100 / agreed.len();
        assert!(percent >= floor, "{source}: {percent}%");
    }
}

/// Every expected value passes, and not by inference, when it is given back as a marked answer.
fn assert_given_back_passes(mut cases: Vec<Value>) {
    let mut seen = BTreeSet::new();
    cases.retain(|case| seen.insert((text(case, "question"), text(case, "expected"))));
    for frame in ["Answer: @", "So the result is \\boxed{@}.", "<answer>@</answer>"] {
        // A box cannot hold a brace that it does not open.
        let fits = |case: &&Value| {
            let count = |brace| text(case, "expected").matches(brace).count();
            !frame.contains('{') || count('{') == count('}')
        };
        let cases: Vec<_> = cases.iter().filter(fits).cloned().collect();
        let rows = grade_rows(&cases, |case| frame.replace('@', &text(case, "expected")));
        let is_missed = |(row, _): &(&Value, &Value)| {
            row["verdict"] != "pass" || row["reading"]["basis"] != "marked"
        };
        let missed: Vec<_> =
            rows.iter().zip(&cases).filter(is_missed).map(|(_, case)| &case["expected"]).collect();
        assert!(missed.is_empty(), "{frame}: {missed:?}");
    }
}

#[test]
fn every_expected_value_of_the_fixtures_passes_when_given_back() {
    assert_given_back_passes(fixtures().0);
}

#[test]
#[ignore = "second tier: needs the reference data"]
fn every_expected_value_of_the_reference_data_passes_when_given_back() {
    let sets = [json_lines("replies/reported.jsonl"), json_lines("maths/questions.jsonl")];
    assert_given_back_passes([real_replies(), sets.concat()].concat());
}
