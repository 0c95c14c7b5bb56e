//! Each trial's answer and explanation, in chunks that the page opens only when it needs them.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

use crate::base::text::clip;
use crate::base::{Fault, Verdict};
use crate::results::ledger::{Record, Ruling, short_key};
use crate::results::report::explain;
use crate::results::report::terminal::{harmless, one_line};

/// Trials in a chunk.
pub const CHUNK: usize = 256;
/// Above this many trials the chunks are compressed. Below it the file can be searched as text.
const PLAIN: usize = 2000;
/// The bytes kept of each end of a long answer.
const END: usize = 12_000;

#[derive(Serialize)]
struct Detail {
    key: String,
    id: String,
    kind: String,
    answer: String,
    /// What a terminal would show; the page turns its colour codes into classes.
    why: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    facts: Vec<String>,
    /// Time, verdict and suite of each judgement, if there are several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    judgements: Vec<(String, Verdict, String)>,
}

pub struct Details<'a> {
    put: &'a mut dyn FnMut(&str) -> Result<(), Fault>,
    compress: bool,
    pending: Vec<Detail>,
    written: usize,
}

impl<'a> Details<'a> {
    pub fn new(trials: usize, put: &'a mut dyn FnMut(&str) -> Result<(), Fault>) -> Self {
        Self { put, compress: trials > PLAIN, pending: Vec::new(), written: 0 }
    }

    pub fn add(&mut self, record: &Record, ruling: &Ruling) -> Result<(), Fault> {
        let (candidate, answer) = (&record.candidate, &record.candidate.answer);
        let all = record.rulings.iter().filter(|other| other.benchmark == ruling.benchmark);
        let brief = |r: &Ruling| (r.judged.to_string(), r.result.verdict, short_key(r.suite));
        self.pending.push(Detail {
            key: short_key(record.key),
            id: one_line(&clip(candidate.name(), 200)).into_owned(),
            kind: one_line(answer.language().unwrap_or(answer.kind())).into_owned(),
            answer: harmless(&both_ends(answer.text())).into_owned(),
            why: explain(&ruling.result),
            facts: facts(record, ruling),
            judgements: if all.clone().count() > 1 { all.map(brief).collect() } else { Vec::new() },
        });
        if self.pending.len() == CHUNK { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> Result<(), Fault> {
        let json = super::script_json(&std::mem::take(&mut self.pending))?;
        let (kind, body) = if self.compress {
            let mut gzip = GzEncoder::new(Vec::new(), Compression::new(3));
            let packed = gzip.write_all(json.as_bytes()).and_then(|()| gzip.finish());
            ("gzip", BASE64_STANDARD.encode(packed.map_err(Fault::new)?))
        } else {
            ("json", json)
        };
        let id = self.written;
        self.written += 1;
        (self.put)(&format!(
            "<script type=\"application/{kind}\" id=\"chunk-{id}\">{body}</script>\n"
        ))
    }
}

fn facts(record: &Record, ruling: &Ruling) -> Vec<String> {
    let generation = &record.candidate.generation;
    let cases = &ruling.result.cases;
    let passed = cases.iter().filter(|case| case.verdict == Verdict::Pass).count();
    let facts = [
        (cases.len() > 1).then(|| format!("{passed} of {} cases passed", cases.len())),
        generation.repair_of.as_ref().map(|id| format!("repair of {id}")),
        generation.input_tokens.map(|tokens| format!("{tokens} tokens in")),
        generation.output_tokens.map(|tokens| format!("{tokens} tokens out")),
        generation.latency_ms.map(|latency| format!("{latency} ms")),
        generation.was_cut_off().then(|| "cut off at the token limit".to_owned()),
    ];
    let labels = ruling.labels.keys().map(|label| format!("label {label}"));
    facts.into_iter().flatten().chain(labels).map(|fact| one_line(&fact).into_owned()).collect()
}

/// A reply's conclusion is at its end, so it is the middle that goes.
fn both_ends(text: &str) -> String {
    if text.len() <= 3 * END {
        return text.to_owned();
    }
    let boundary = |near: usize| (0..=near).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
    let (head, tail) = (boundary(END), boundary(text.len() - END));
    let gap = format!("[{} bytes left out; `refgrade show` prints them]", tail - head);
    format!("{}\n\n{gap}\n\n{}", &text[..head], &text[tail..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_answer_keeps_both_ends() {
        let cut = both_ends(&format!("first{}last!", "模".repeat(100_000)));
        assert!(cut.starts_with("first") && cut.ends_with("last!") && cut.len() < 3 * END);
    }
}
