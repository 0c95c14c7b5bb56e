//! Parquet, workbooks, shards, and files too large to hold.

use std::io::Write;
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;
use serde_json::json;

use crate::support::Workspace;

/// A file of one group for each row. `columns` declares texts, and a row has one for each.
fn parquet(columns: &str, rows: &[Vec<&str>]) -> Vec<u8> {
    let schema = Arc::new(parse_message_type(&format!("message m {{ {columns} }}")).unwrap());
    let settings = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
    let mut file = SerializedFileWriter::new(Vec::new(), schema, settings.into()).unwrap();
    for row in rows {
        let mut group = file.next_row_group().unwrap();
        for &cell in row {
            let mut column = group.next_column().unwrap().unwrap();
            let writer = column.typed::<ByteArrayType>();
            let depth = [writer.get_descriptor().max_def_level()];
            writer.write_batch(&[ByteArray::from(cell)], Some(&depth), Some(&[0])).unwrap();
            column.close().unwrap();
        }
        group.close().unwrap();
    }
    file.into_inner().unwrap()
}

fn texts(names: &str) -> String {
    names.split(' ').map(|name| format!("optional binary {name} (STRING);")).collect()
}

/// Each row is the XML of its cells. Style 1 is a percentage, and 2 a date.
fn workbook(rows: &[String]) -> Vec<u8> {
    let rows: String = rows.iter().map(|cells| format!("<row>{cells}</row>")).collect();
    let links = |kind: &str, target: &str| {
        let kind =
            format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(
            r#"<Relationships><Relationship Id="r" Type="{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let styles = r#"<xf numFmtId="0"/><xf numFmtId="10"/><xf numFmtId="14"/>"#;
    let sheets =
        r#"<workbook><sheets><sheet name="Quiz" sheetId="1" r:id="r"/></sheets></workbook>"#;
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in [
        ("_rels/.rels", links("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", sheets.to_owned()),
        ("xl/_rels/workbook.xml.rels", links("worksheet", "worksheets/1.xml")),
        ("xl/styles.xml", format!("<styleSheet><cellXfs>{styles}</cellXfs></styleSheet>")),
        ("xl/worksheets/1.xml", format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn words(cells: &str) -> String {
    cells.split('|').map(|text| format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#)).collect()
}

fn replies(space: &Workspace, replies: &[(&str, &str)]) {
    space.records(
        "r.jsonl",
        replies.iter().map(|(id, reply)| json!({"problem": id, "reply": reply})),
    );
}

#[test]
fn parquet_holds_questions_records_or_both() {
    let space = Workspace::new();
    let columns = "optional group prompt (LIST) { repeated group list { optional group element {
        optional binary content (STRING); } } }
        optional group reward_model { optional binary ground_truth (STRING); optional binary other (STRING); }
        optional binary response (STRING);";
    space.write(
        "q.parquet",
        parquet(columns, &[vec!["1+1?", "2", "5", "2"], vec!["2+3?", "5", "2", "2"]]),
    );
    space.write("r.parquet", parquet(&texts("problem reply"), &[vec!["1", "2"], vec!["2", "2"]]));
    let graded = |args: &[&str]| space.grade(args).exits(0);
    assert_eq!(graded(&["q.parquet"]).says("2+3?").verdicts(), ["pass", "wrong"]);
    assert_eq!(graded(&["r.parquet", "--cases=q.parquet"]).verdicts(), ["pass", "wrong"]);
    let mapped = ["r.parquet", "--cases=q.parquet", "--columns=expected=reward_model.other"];
    assert_eq!(graded(&mapped).verdicts(), ["wrong", "pass"]);
}

#[test]
fn a_file_that_is_not_what_it_is_called_says_so() {
    let space = Workspace::new();
    let whole = parquet(&texts("expected"), &[vec!["1"]]);
    for (name, bytes, said) in [
        ("cut.parquet", &whole[..whole.len() - 9], "no whole Parquet file"),
        ("cut.xlsx", &b"PK\x03\x04\x14\0\xff"[..], "no workbook"),
        ("lfs.parquet", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("old.xls", b"\xD0\xCF\x11\xE0\xff", "Excel 97"),
    ] {
        space.write(name, bytes).run(&["check", "--cases", name]).exits(2).says(said);
    }
}

#[test]
fn a_workbook_is_read_as_it_is_shown() {
    let space = Workspace::new();
    let cells = [
        "<c><v>42</v></c>",
        r#"<c s="1"><v>0.125</v></c>"#,
        r#"<c s="2"><v>45701</v></c>"#,
        "<c><f>0.1+0.2</f><v>0.30000000000000004</v></c>",
        "<c><f>1+1</f></c>",
        r#"<c t="e"><f>1/0</f><v>#DIV/0!</v></c>"#,
    ];
    let rows = (1..).zip(cells).map(|(id, cell)| format!("<c><v>{id}</v></c>{cell}"));
    let header = [words("A quiz"), words("ID|Answer")];
    space.write("q.xlsx", workbook(&header.into_iter().chain(rows).collect::<Vec<_>>()));
    let given = ["problem|reply", "1|42", "2|12.5%", "3|2025-02-13", "4|0.3", "3|45701"];
    space.write("r.xlsx", workbook(&given.map(words)));
    let ran = space.grade(&["r.xlsx", "--cases=q.xlsx"]).exits(2);
    let ran = ran.says("q.xlsx:7: the cell under `Answer` is a formula that was never worked out");
    let ran = ran.says("q.xlsx:8: the cell under `Answer` shows #DIV/0!");
    assert_eq!(ran.verdicts()[..4], ["pass"; 4]);
    assert_ne!(ran.verdicts()[4], "pass");
}

#[test]
fn shards_are_one_suite_and_their_rows_are_numbered_through() {
    let space = Workspace::new();
    space.write("sums/README.md", "").write("sums/dataset_infos.json", "{}");
    let shards = ["sums/data/test-00000-of-00002.parquet", "sums/data/test-00001-of-00002.parquet"];
    space.write(shards[0], parquet(&texts("answer"), &[vec!["10"], vec!["20"]]));
    space.write(shards[1], parquet(&texts("answer"), &[vec!["30"]]));
    replies(&space, &[("3", "30"), ("1", "30")]);
    let ran = space.grade(&["r.jsonl", "--cases=sums"]).exits(0).says(r#""benchmark":"sums""#);
    assert_eq!(ran.verdicts(), ["pass", "wrong"]);
    let ran = space.grade(&["r.jsonl", "--cases", shards[1], "--cases", shards[0]]).exits(0);
    assert_eq!(ran.verdicts(), ["pass", "wrong"]);
    space.grade(&["r.jsonl", "--cases", shards[1]]).says("1 of its 2 shards");

    space.write("sums/data/dev.csv", "answer\n7\n");
    replies(&space, &[("test/3", "30"), ("dev/1", "7"), ("1", "7")]);
    assert_eq!(space.grade(&["r.jsonl", "--cases=sums"]).verdicts(), ["pass", "pass", "error"]);
}

#[test]
fn a_large_file_is_read_a_row_at_a_time_in_every_format() {
    let space = Workspace::new();
    let notes = "x".repeat(12 << 20);
    let ids = ["a", "b", "c"];
    let rows = ids.map(|id| {
        format!(r#"{{"notes": "\"{notes}", "id": "{id}", "answer": "{}"}}"#, id.as_bytes()[0])
    });
    let lines = format!("\u{FEFF}{}\r\n\r\n{{\"id\": \"d\", \n", rows.join("\r\n"));
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(lines.as_bytes()).unwrap();
    space.write("q.jsonl.gz", packed.finish().unwrap()).write("q.jsonl", lines);
    space.write("q.json", format!("[{},\n{{\"id\": \"d", rows.join(",\n")));
    let cells: Vec<_> =
        ids.iter().zip(["97", "98", "99"]).map(|(id, n)| vec![&notes, *id, n]).collect();
    space.write("q.parquet", parquet(&texts("notes id answer"), &cells));
    replies(&space, &[("c", "99"), ("a", "99")]);
    for (name, said) in [
        ("q.jsonl", "q.jsonl:5: the JSON ends"),
        ("q.jsonl.gz", "q.jsonl.gz:5: the JSON ends"),
        ("q.json", "q.json:4: the file is damaged or cut short"),
        ("q.parquet", ""),
    ] {
        let ran = space.grade(&["r.jsonl", "--no-record", "--cases", name]).says(said);
        assert_eq!(ran.verdicts(), ["pass", "wrong"], "{name}");
    }
}
