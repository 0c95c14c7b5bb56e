//! Question tables in each format, and what is refused in them.

use std::path::Path;

use super::*;
use crate::suite::dataset::Dataset;
use crate::suite::rows::Rows;

/// Each row as `id=expected`, or its fault.
fn read(name: &str, text: &str, columns: &[(&str, &str)]) -> Vec<String> {
    let columns: Vec<_> = columns.iter().map(|(a, b)| (a.to_string(), b.to_string())).collect();
    let dataset = Dataset::of_text(Path::new(name), text.into(), &|name| is_column(name, &columns));
    let rows = dataset.and_then(|dataset| Rows::of_shards(vec![dataset], &columns, None, ""));
    let rows = rows.map_or_else(|fault| vec![Err(fault)], |rows| rows[0].heads().collect());
    let shown = |problem: Problem| {
        let question = &problem.questions[0];
        let answers = question.expected.iter().chain(&question.rules.accept).map(String::as_str);
        format!("{}={}", problem.id, answers.collect::<Vec<_>>().join("|"))
    };
    rows.into_iter().map(|row| row.map_or_else(|fault| fault.to_string(), shown)).collect()
}

#[test]
fn every_format_and_usual_name_reads_alike() {
    for (name, text) in [
        ("q.csv", "id,question,expected\na,\"One, two?\",3\n"),
        ("q.CSV", "Quiz of the week\n\nTask ID;Prompt;Answer\n;;\na;Q;3"),
        ("q.tsv", "ID\tInput\tTarget\na\tQ\t3\n"),
        ("q.jsonl", "\n{\"task_id\": \"a\", \"problem\": \"Q\", \"answer\": 3}\n\n"),
        ("q.json", "[\n{\"id\": \"a\", \"input\": [{\"content\": \"Q\"}], \"target\": [\"3\"]}\n]"),
        (
            "q.json",
            "{\"data\": [{\"problem\": \"a\", \"question\": \"Q\", \"answer\": \"1+2\\n#### 3\"}]}",
        ),
        ("q.yaml", "- {id: a, question: Q, solution: 'So $\\boxed{3}$.'}"),
    ] {
        assert_eq!(read(name, text, &[]), ["a=3"], "{text}");
    }
}

#[test]
fn rows_without_ids_count_from_one_and_numbers_stay_exact() {
    let text = "{\"answer\": 12345678901234567890123}\n{\n{\"answer\": 0.10}\n{\"answer\": null}";
    let rows = read("q.jsonl", text, &[]);
    assert_eq!([&rows[0], &rows[2]], ["1=12345678901234567890123", "3=0.10"]);
    assert!(
        rows[1].starts_with("q.jsonl:2: ")
            && rows[3].starts_with("q.jsonl:4: the row has no `answer`")
    );
}

#[test]
fn columns_can_be_mapped() {
    let text = "Nr,Frage,Wert\n7,Q,3\n";
    assert_eq!(
        read("q.csv", text, &[("id", "nr"), ("question", "Frage"), ("expected", "Wert")]),
        ["7=3"]
    );
    assert!(read("q.csv", text, &[])[0].contains("--columns"));
    assert!(
        read("q.csv", text, &[("id", "Nr"), ("expected", "Werte")])[0]
            .ends_with("did you mean `wert`?")
    );
}

#[test]
fn choices_give_a_letter() {
    let row = |choices: &str, answer: &str| {
        read("q.jsonl", &format!("{{\"choices\": {choices}, \"answer\": {answer}}}"), &[]).remove(0)
    };
    assert_eq!(row(r#"["x", "y", "z"]"#, "1"), "1=B");
    assert_eq!(row(r#"["x", "y", "z"]"#, "3"), "1=C");
    assert_eq!(row(r#"["x", "y", "z"]"#, r#""z""#), "1=C");
    assert_eq!(row(r#"["4", "1", "7"]"#, r#""7""#), "1=C");
    assert_eq!(row(r#"{"text": ["x", "y"], "label": ["1", "2"]}"#, r#""1""#), "1=A");
    assert!(row(r#"["4", "7", "1"]"#, "1").contains("ambiguous"));
    assert!(row(r#"["x", "y"]"#, r#""E""#).contains("none of the choices"));
    assert_eq!(read("q.csv", "question,A,B,C,answer\nQ,x,y,z,b", &[]), ["1=B"]);
    assert_eq!(read("q.csv", "question,choices,answer\nQ,\"['x', 'y']\",y", &[]), ["1=B"]);
    assert_eq!(
        read("q.csv", "question,a,b,c,answer\nSum?,1,2,3,6\nSum?,0,0,2,2", &[]),
        ["1=6", "2=2"]
    );
}

#[test]
fn a_list_is_alternatives_only_where_that_is_the_custom() {
    let list = |column: &str, columns| {
        read("q.jsonl", &format!("{{\"{column}\": [\"x\", \"y\"]}}"), columns).remove(0)
    };
    assert_eq!(list("target", &[]), "1=x|y");
    assert_eq!(list("expected", &[]), "1=[x, y]");
    assert!(list("answer", &[]).contains("ambiguous"));
    assert_eq!(list("answer", &[("accept", "answer")]), "1=x|y");
}

#[test]
fn what_csv_leaves_in_doubt_is_refused() {
    assert_eq!(read("q.csv", "id;expected\na;2,125", &[]), ["a=2,125"]);
    let rows = read("q.csv", "id;expected\na;2,5\nb;2,125", &[]);
    assert!(rows[0] == "a=2.5" && rows[1].contains("write 2.125 or 2125"), "{rows:?}");
    assert!(
        read("q.csv", "id,expected\na,2,125", &[])[0].starts_with("q.csv:2: the row has 3 cells")
    );
    assert!(
        read("q.csv", "id,expected\na,\"1\nb,2\n", &[])[0].starts_with("q.csv:2: a quote opens")
    );
    assert!(read("q.csv", "id,answer,Answer\na,1,2", &[])[0].contains("two columns"));
}
