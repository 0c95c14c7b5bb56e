//! Encodings, lines, dates, YAML, JSON and CSV, by example and by property.

use std::collections::BTreeMap;
use std::io::Write;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::Deserialize;

use super::yaml::Document;
use super::*;

/// The same cases on every run. `PROPTEST_CASES` asks for more of them, as a fuzzer.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(227),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// `text` as different programs save it.
fn savings(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    vec![
        text.replace('\n', "\r").into(),
        gzip(&utf16),
        utf16,
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
        gzip(text.as_bytes()),
        windows.into(),
    ]
}

fn lines_of(stream: impl Read) -> Vec<Result<(usize, String), Fault>> {
    let mut lines = Lines::of_stream(Path::new("f"), stream).unwrap();
    std::iter::from_fn(|| Some(lines.next_line()?.map(|(number, text)| (number, text.to_owned()))))
        .collect()
}

/// Gives one byte at a time, as a slow pipe may.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(&mut buffer[..1])
    }
}

#[test]
fn a_bad_line_is_one_fault() {
    let lines = lines_of(&b"a\n\xFF\n\nb"[..]);
    assert_eq!(lines[1].as_ref().unwrap_err().line, Some(2));
    assert_eq!((lines.len(), &lines[2]), (3, &Ok((4, "b".into()))));
    let lines = lines_of(io::repeat(b'x').take(65 * MIB as u64).chain(&b"\nb\n"[..]));
    assert!(lines[0].as_ref().unwrap_err().cause.contains("limit of 64 MiB"));
    assert_eq!(lines[1..], [Ok((2, "b".into()))]);
}

#[test]
fn a_line_is_handed_on_before_more_is_asked_for() {
    struct Silent;
    impl Read for Silent {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("waited for more")
        }
    }
    for line in ["{}\n", "{\"a\": 1}\r\n"] {
        let mut lines = Lines::of_stream(Path::new("f"), line.as_bytes().chain(Silent)).unwrap();
        assert_eq!(lines.next_line(), Some(Ok((1, line.trim()))));
    }
}

#[test]
fn a_cut_archive_keeps_its_first_lines_and_says_so() {
    let whole = gzip((0..9000).map(|n| format!("{n}\n")).collect::<String>().as_bytes());
    let lines = lines_of(&whole[..whole.len() / 2]);
    assert_eq!(lines[0], Ok((1, "0".into())));
    assert!(lines.last().unwrap().as_ref().unwrap_err().cause.contains("cut short"));
}

#[test]
fn western_text_is_read_and_other_bytes_are_not() {
    let text = |bytes: &[u8]| encoding::to_text(Path::new("f"), bytes.into());
    assert_eq!(text(b"caf\xE9 \x93\x80\x94").unwrap(), "café “€”");
    assert_eq!(text(b"ok\n\xC3\xA9 \xE9").unwrap_err().line, Some(2));
    assert!(text(b"\xCF\xF0\xE8\xE2\xE5\xF2").is_err());
    assert_eq!(clean_bytes(b"\0\x01\r\n".into()), b"\0\x01\r\n");
}

#[test]
fn dates_in_other_spellings() {
    for spelling in [
        "2025/2/13",
        "13.02.2025",
        "02/13/2025",
        "20250213",
        "13 Feb 2025",
        "February 13th, 2025",
        "13-FEB-2025",
        "Thu, 13 Feb 2025 10:00:00 GMT",
        "2025-02-13T23:30:00-08:00",
        "2025-02-13 10:00",
        "1739440800",
        "1739440800000",
        "2025年2月13日",
        "13th of February 2025",
    ] {
        assert_eq!(parse_date(spelling).as_deref(), Ok("2025-02-13"), "{spelling}");
    }
    assert_eq!(parse_date("03/03/2025").as_deref(), Ok("2025-03-03"));
    for (spelling, says) in [
        ("03/04/2025", "ambiguous; write 2025-04-03 or 2025-03-04"),
        ("13/02/25", "four-digit year"),
        ("2025-02-30", "there is no date"),
        ("2025-02", "not a date"),
        ("2025-02-13 or so", "not a date"),
    ] {
        assert!(parse_date(spelling).unwrap_err().contains(says), "{spelling}");
    }
}

fn yaml(text: &str) -> Result<Document, Fault> {
    Document::parse(Path::new("f"), text.into())
}

#[test]
fn yaml_traps_are_refused_with_their_line() {
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 9].join(","));
    let aliases = format!("a0: &a0 x\n{}", (1..8).map(level).collect::<String>());
    for (text, line, says) in [
        ("a: 1\nb: 2\na: 3", 3, "duplicate key `a`, first on line 1"),
        ("a: é\nexpected: Puzzle #1:", 2, "drop `#1:`"),
        ("expected: #1\n", 1, "drop `#1`"),
        ("question: What is the # of lines?", 1, "drop `# of lines?`"),
        ("a:\n  - é é #2", 2, "drop `#2`"),
        ("a: 1\n---\na: 2", 3, "second YAML document"),
        ("a:\n\tb: 1", 2, "spaces"),
        ("a: !important thing", 1, "tag"),
        ("a: 1\n\0b: 2", 2, "NUL"),
        ("a: &a [*a]", 1, "own anchor"),
        (&"[".repeat(100_000), 1, "nesting"),
        (&"- ".repeat(100_000), 1, "nesting"),
        (&aliases, 7, "aliases"),
    ] {
        let fault = yaml(text).err().unwrap();
        assert!(fault.to_string().contains(says) && fault.line == Some(line), "{fault}");
    }
}

#[test]
fn yaml_comments_and_scalars_stay_as_written() {
    let big = "1234567890123456789012345678901234567890123";
    let text = format!(
        "\u{FEFF}compare: lines  # why\r\nid: C# # too\r\nexpected: 42 # sum\r\ninput: \"a #1\"\r\nn: {big}\r\nz: 007\r\nf: 1.10\r\nno: no\r\n"
    );
    let document = yaml(&text).unwrap();
    let values: Vec<String> =
        document.deserialize::<BTreeMap<String, String>>().unwrap().into_values().collect();
    assert_eq!(values, ["lines", "42", "1.10", "C#", "a #1", big, "no", "007"]);
    assert!(
        document
            .json("")
            .unwrap()
            .ends_with(&format!(r#""n":{big},"z":"007","f":1.10,"no":"no"}}"#))
    );
    assert_eq!(
        (document.scalar("z").as_deref(), document.line("z.deeper")),
        (Some("007"), Some(6))
    );
}

#[test]
fn yaml_errors_suggest_keys_and_merges_apply() {
    #[derive(Debug, Deserialize, PartialEq)]
    #[serde(deny_unknown_fields)]
    struct Case {
        input: String,
        size: Option<u32>,
    }
    let cases =
        |text| yaml(text).unwrap().deserialize::<Vec<Case>>().map_err(|fault| fault.to_string());
    assert_eq!(
        cases("- input: a\n  szie: 1").unwrap_err(),
        "f:2: unknown key `szie`; did you mean `size`?"
    );
    assert!(cases("- input: [1]").unwrap_err().contains("is a list, but should be text"));
    let merged = cases("- &a {input: a, size: 3}\n- <<: *a\n  input: 1.10\n---\n").unwrap();
    assert_eq!(merged[1], Case { input: "1.10".into(), size: Some(3) });
    assert!(cases("- &a {input: a}\n- <<: *a\n  szie: 1").unwrap_err().starts_with("f:3: "));
}

#[test]
fn pythons_json_is_mended_outside_strings_only() {
    let mended =
        json::mend(r#"{"a": NaN, "b": "NaN \ud83d\ude00 \ud83d \\ud83d", "c": -Infinity}"#);
    assert_eq!(
        mended.unwrap(),
        r#"{"a": null, "b": "NaN \ud83d\ude00 \ufffd \\ud83d", "c": null}"#
    );
    assert_eq!(json::mend(r#"{"a": -1}"#), None);
}

const PIECES: [&str; 34] = [
    "a", "é", ": ", ":", "- ", "\n", "\r", "  ", "\t", "#", " #", "[", "]", "{", "}", ",", ";",
    "\"", "'", "&x ", "*x", "<<: ", "|", "---", "? ", "!!str ", "\\", "\\ud83d", "NaN", "2025",
    "-02", "3", "Feb", "\u{85}",
];

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_saving_reads_as_the_clean_text(text in "[a-z]{2}[a-z é😀\n]{0,40}") {
        let clean = lines_of(text.as_bytes());
        for bytes in savings(&text) {
            prop_assert_eq!(&lines_of(&bytes[..]), &clean);
            prop_assert_eq!(&lines_of(Trickle(&bytes)), &clean);
            prop_assert_eq!(clean_bytes(bytes), text.as_bytes());
        }
    }

    #[test]
    fn any_bytes_are_read_or_refused(start in prop::sample::select(vec![&b""[..], b"\xFF\xFE", b"\xFE\xFF", b"\xFF\xFE\0\0"]), rest: Vec<u8>) {
        let bytes = [start, &rest].concat();
        prop_assume!(!bytes.starts_with(b"\x1F\x8B"));
        prop_assert!(lines_of(&bytes[..]).len() <= bytes.len());
    }

    #[test]
    fn no_text_makes_a_parser_panic(pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..24)) {
        let (text, path) = (pieces.concat(), Path::new("f"));
        if let Ok(document) = yaml(&text) {
            let _ = document.deserialize::<serde::de::IgnoredAny>();
            let json = document.json("").unwrap_or("null".into());
            prop_assert!(serde_json::from_str::<serde::de::IgnoredAny>(&json).is_ok(), "{json}");
        }
        json::rows(path, json::mend(&text).as_deref().unwrap_or(&text));
        delimited::parse(path, &text, &|name| name == "a");
        prop_assert!(parse_date(&text).map_or(true, |date| date.len() == 10));
    }

    #[test]
    fn cells_survive_any_delimiter(cells in prop::collection::vec("x[a-z,;|\t\"\n é]{0,8}", 2), delimiter in "[,;\t|]") {
        let quoted: Vec<String> = cells.iter().map(|cell| format!("\"{}\"", cell.replace('"', "\"\""))).collect();
        let text = format!("A title, of sorts\n\n ID {delimiter}Answer\n{delimiter}\n{}", quoted.join(&delimiter));
        let table = delimited::parse(Path::new("f"), &text, &|name| name == "id" || name == "answer");
        prop_assert_eq!(table.unwrap().unwrap().rows.collect::<Vec<_>>(), [Ok((5, cells))]);
    }
}
