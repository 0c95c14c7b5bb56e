//! Writes the requests as a provider's batches, whose results `grade` reads.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Endpoint, Prompt, Protocol, Sampling};
use crate::base::Fault;
use crate::base::draft::Draft;
use crate::candidate::batch_id;

/// What comes before, between and after the requests of a file.
type Framing = [&'static str; 3];
const JSON_LINES: Framing = ["", "\n", "\n"];
const WHOLE_BODY: Framing = ["{\"requests\":[", ",", "]}\n"];

/// Of one batch, as its provider documents them.
#[derive(Clone, Copy)]
struct Quota {
    requests: usize,
    bytes: usize,
}

impl Quota {
    fn of(endpoint: &Endpoint) -> Self {
        let (requests, megabytes) = match endpoint.protocol {
            Protocol::Anthropic => (100_000, 256),
            _ if endpoint.is_azure() => (100_000, 200),
            _ if endpoint.is_gemini() => (usize::MAX, 2000),
            _ => (50_000, 200),
        };
        Self { requests, bytes: megabytes * 1_000_000 }
    }
}

/// JSON Lines, or for Anthropic and a `.json` file the whole body of the call that starts a batch.
/// Gives the files: `path`, or as many beside it as the provider's limits call for.
pub fn write(
    path: &Path,
    endpoint: &Endpoint,
    settings: &Sampling,
    tasks: &[Prompt],
    samples: usize,
) -> Result<Vec<PathBuf>, Fault> {
    let protocol = endpoint.protocol;
    let rows = tasks.iter().flat_map(|task| {
        let turns = std::slice::from_ref(&task.text);
        let body = settings.body(protocol, endpoint.wants_new_limit_name(), turns);
        let rest = match protocol {
            Protocol::Anthropic => format!(r#""params":{body}"#),
            _ => format!(r#""method":"POST","url":"/v1{}","body":{body}"#, protocol.call()),
        };
        (1..=samples).map(move |sample| {
            let case = task.question.as_deref();
            format!(r#"{{"custom_id":{},{rest}}}"#, json!(batch_id(&task.problem, case, sample)))
        })
    });
    let is_whole = protocol == Protocol::Anthropic && crate::input::extension(path) == "json";
    write_parts(path, rows, if is_whole { WHOLE_BODY } else { JSON_LINES }, Quota::of(endpoint))
}

fn write_parts(
    path: &Path,
    mut rows: impl Iterator<Item = String> + Clone,
    frame: Framing,
    limits: Quota,
) -> Result<Vec<PathBuf>, Fault> {
    let counts = split(rows.clone(), frame, limits).ok_or_else(|| {
        Fault::in_file(path, format!("one request is over a batch's {} bytes", limits.bytes))
    })?;
    let all = counts.len();
    if all > 1 && path.exists() && !path.is_file() {
        return Err(Fault::in_file(path, format!("the requests take {all} batches"))
            .remedy("name a file, and they are written beside it"));
    }
    let files: Vec<PathBuf> = (1..=all).map(|part| part_name(path, part, all)).collect();
    if let Some(other) =
        files.iter().map(PathBuf::as_path).chain([path]).find(|file| holds_something_else(file))
    {
        return Err(Fault::in_file(other, "this file holds something other than requests")
            .remedy("name another, or remove it"));
    }
    let fault =
        |file: &Path, error| Fault::in_file(file, format!("cannot write the batch: {error}"));
    for (file, count) in files.iter().zip(counts) {
        write_file(file, rows.by_ref().take(count), frame).map_err(|error| fault(file, error))?;
    }
    // The parts replace it: left there, its earlier requests would be taken for these.
    if all > 1 && path.is_file() {
        fs::remove_file(path).map_err(|error| fault(path, error))?;
    }
    Ok(files)
}

/// How many rows go in each file; `None` if one fits in none.
fn split(rows: impl Iterator<Item = String>, frame: Framing, limits: Quota) -> Option<Vec<usize>> {
    let [start, between, end] = frame.map(str::len);
    let room = limits.bytes - start - end + between;
    let (mut counts, mut count, mut left) = (Vec::new(), 0, room);
    for size in rows.map(|row| row.len() + between) {
        if count == limits.requests || size > left {
            counts.push(count);
            (count, left) = (0, room);
        }
        (count, left) = (count + 1, left.checked_sub(size)?);
    }
    counts.push(count);
    Some(counts)
}

/// The number of parts is in the name, so that those of another split stand apart.
fn part_name(path: &Path, part: usize, all: usize) -> PathBuf {
    if all == 1 {
        return path.to_owned();
    }
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{part}-of-{all}"));
    if let Some(extension) = path.extension() {
        name.push(".");
        name.push(extension);
    }
    path.with_file_name(name)
}

fn write_file(path: &Path, rows: impl Iterator<Item = String>, frame: Framing) -> io::Result<()> {
    let [start, between, end] = frame;
    let mut draft = Draft::replacing(path)?;
    for (index, row) in rows.enumerate() {
        write!(draft.file, "{}{row}", if index == 0 { start } else { between })?;
    }
    write!(draft.file, "{end}")?;
    draft.finish()
}

/// The results of an earlier batch, say, which were paid for.
fn holds_something_else(path: &Path) -> bool {
    let mut start = Vec::new();
    if path.is_file() {
        File::open(path).and_then(|file| file.take(128).read_to_end(&mut start)).ok();
    }
    let start = String::from_utf8_lossy(&start);
    !start.is_empty() && !start.contains("\"method\"") && !start.contains("\"params\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(frame: Framing, requests: usize, bytes: usize) -> Result<Vec<String>, Fault> {
        let (folder, rows) = (tempfile::tempdir().unwrap(), (10..15).map(|row| row.to_string()));
        let files = write_parts(&folder.path().join("b"), rows, frame, Quota { requests, bytes })?;
        Ok(files.iter().map(|file| fs::read_to_string(file).unwrap()).collect())
    }

    #[test]
    fn a_file_is_filled_to_the_byte_and_no_further() {
        assert_eq!(written(JSON_LINES, 9, 9).unwrap(), ["10\n11\n12\n", "13\n14\n"]);
        assert_eq!(written(JSON_LINES, 9, 8).unwrap(), ["10\n11\n", "12\n13\n", "14\n"]);
        assert_eq!(written(JSON_LINES, 4, 99).unwrap(), ["10\n11\n12\n13\n", "14\n"]);
        let bodies = ["{\"requests\":[10,11,12]}\n", "{\"requests\":[13,14]}\n"];
        assert_eq!(written(WHOLE_BODY, 9, bodies[0].len()).unwrap(), bodies);
        assert_eq!(written(WHOLE_BODY, 9, bodies[0].len() - 1).unwrap().len(), 3);
        assert!(written(JSON_LINES, 9, 2).unwrap_err().cause.contains("one request is over"));
    }
}
