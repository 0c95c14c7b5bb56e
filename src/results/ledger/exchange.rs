//! Trials out of a ledger as JSON Lines, and into one from exports and other ledgers.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::format::{UPGRADE, explain, newer};
use super::store::Store;
use super::{Filed, Filter, Forgotten, Ledger, Ruling};
use crate::base::{Fault, Fingerprint};
use crate::input::Lines;
use crate::results::report::json_line;

/// Of exports. A line is of format 1 unless it holds what that release must not pass over.
const FORMAT: i64 = 2;

/// The field of an export's row that holds the whole record.
const FIELD: &str = "ledger";

/// A batch is committed at this many records, or this many bytes of answers.
const BATCH: usize = 2048;
const BATCH_BYTES: usize = 8 << 20;

/// A record's own task of more bytes than this is written on the first line that has it, and no other.
const REPEATED: usize = 4096;

pub struct Exporter {
    /// The only ones to export, unless there are none.
    benchmarks: Vec<String>,
    /// The large own tasks that earlier lines hold.
    written: HashSet<Fingerprint>,
}

impl Exporter {
    pub fn new(benchmarks: Vec<String>) -> Self {
        Self { benchmarks, written: HashSet::new() }
    }

    /// The fields of `grade --format jsonl` for the latest judgement that `filter` takes, and then
    /// the whole record.
    pub fn line(&mut self, mut record: Filed, filter: &Filter) -> Result<String, Fault> {
        #[derive(Serialize)]
        struct Versioned<'a> {
            format: i64,
            #[serde(flatten)]
            record: &'a Filed,
        }
        if let Some(task) = &mut record.candidate.task
            && task.row.len() > REPEATED
            && !self.written.insert(task.key)
        {
            task.row = "".into();
        }
        if !self.benchmarks.is_empty() {
            let is_asked = |benchmark: &String| self.benchmarks.contains(benchmark);
            record.rulings.retain(|it| is_asked(&it.benchmark));
            record.descriptions.retain(|it| is_asked(&it.benchmark));
            record.corrections.retain(|it| it.benchmark.is_empty() || is_asked(&it.benchmark));
        }
        let label = filter.label.as_ref();
        let is_tagged = |ruling: &Ruling| label.is_none_or(|l| ruling.labels.contains_key(l));
        let ruling =
            record.latest(is_tagged).ok_or_else(|| Fault::new("a judgement is missing"))?;
        let mut trial = record.trial(ruling);
        trial.candidate.extra.remove(FIELD);
        if record.is_forgotten(&ruling.benchmark) {
            trial.candidate.carry("forgotten", &true.into());
        }
        let mut line = json_line(&trial).into_bytes();
        line.pop();
        line.extend([",\"", FIELD, "\":"].concat().bytes());
        let is_as_of_old = record.corrections.is_empty()
            && record.renames.is_empty()
            && record.candidate.task.is_none();
        let whole = Versioned { format: if is_as_of_old { 1 } else { FORMAT }, record: &record };
        serde_json::to_writer(&mut line, &whole).map_err(Fault::new)?;
        line.push(b'}');
        // A field carried through from an indented file spans lines.
        if let Some(at) = memchr::memchr2(b'\n', b'\r', &line) {
            line[at..].iter_mut().filter(|b| matches!(b, b'\n' | b'\r')).for_each(|b| *b = b' ');
        }
        String::from_utf8(line).map_err(Fault::new)
    }
}

/// What a merge did.
#[derive(Clone, Copy, Debug, Default)]
pub struct Merged {
    pub added: u64,
    /// Trials that were there already, and the judgements that those gained.
    pub known: u64,
    pub judgements: u64,
    /// Files and lines that could not be read.
    pub faults: u64,
}

/// Unites ledgers and exports (`-` is standard input) with the ledger `into`. A bad file or line
/// goes to `complain` and the rest goes on; only trouble with `into` ends the merge.
pub fn merge(
    into: &Path,
    sources: &[PathBuf],
    complain: &mut dyn FnMut(&Fault),
) -> Result<Merged, Fault> {
    // Files are told apart first, because closing a file drops this process's SQLite locks on it.
    let are_ledgers: Vec<bool> = sources.iter().map(|source| is_sqlite(source)).collect();
    let store = Store::open(into)?;
    let merged = Merged::default();
    let mut merger = Merger { into, store, pending: Vec::new(), bytes: 0, merged, complain };
    for (source, is_ledger) in sources.iter().zip(are_ledgers) {
        if is_ledger { merger.ledger(source)? } else { merger.export(source)? }
    }
    merger.commit()?;
    merger.store.tidy().map_err(|error| explain(into, &error))?;
    Ok(merger.merged)
}

/// A pipe is never a ledger, and must not be read twice.
fn is_sqlite(path: &Path) -> bool {
    let mut start = [0; 16];
    fs::metadata(path).is_ok_and(|about| about.is_file())
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && &start == b"SQLite format 3\0"
}

struct Merger<'a> {
    into: &'a Path,
    store: Store,
    pending: Vec<Filed>,
    bytes: usize,
    merged: Merged,
    complain: &'a mut dyn FnMut(&Fault),
}

impl Merger<'_> {
    fn ledger(&mut self, source: &Path) -> Result<(), Fault> {
        let opened = Ledger::open(source).and_then(|ledger| {
            Ok((ledger.trials(&Filter::default().with(Forgotten::Included))?, ledger))
        });
        match opened {
            Ok((trials, ledger)) => ledger.records(&trials).try_for_each(|read| self.take(read)),
            Err(fault) => self.take(Err(fault)),
        }
    }

    fn export(&mut self, source: &Path) -> Result<(), Fault> {
        let is_stdin = source == Path::new("-");
        let name = if is_stdin { Path::new("standard input") } else { source };
        let lines = if is_stdin { Lines::of_stream(name, io::stdin()) } else { Lines::open(name) };
        let mut lines = match lines {
            Ok(lines) => lines,
            Err(fault) => return self.take(Err(fault)),
        };
        let mut failures_in_a_row = 0;
        while let Some(line) = lines.next_line() {
            let read = line.and_then(|(number, text)| parse(name, number, text));
            failures_in_a_row = if read.is_ok() { 0 } else { failures_in_a_row + 1 };
            self.take(read)?;
            if failures_in_a_row == GIVE_UP {
                let cause = format!("{GIVE_UP} lines in a row are bad, so the rest was not read");
                return self.take(Err(Fault::in_file(name, cause)));
            }
        }
        Ok(())
    }

    fn take(&mut self, read: Result<Filed, Fault>) -> Result<(), Fault> {
        match read {
            Ok(record) => {
                self.bytes += record.candidate.answer.text().len();
                self.bytes += record.candidate.task.as_ref().map_or(0, |task| task.row.len());
                self.pending.push(record);
            }
            Err(fault) => {
                self.merged.faults += 1;
                (self.complain)(&fault);
            }
        }
        if self.pending.len() >= BATCH || self.bytes >= BATCH_BYTES {
            self.commit()
        } else {
            Ok(())
        }
    }

    fn commit(&mut self) -> Result<(), Fault> {
        self.bytes = 0;
        let written = self.store.batch(|batch| {
            self.pending.drain(..).try_for_each(|record| batch.merge(&record, &mut self.merged))
        });
        written.and_then(|()| self.store.keep_up()).map_err(|error| explain(self.into, &error))
    }
}

/// A file with this many bad lines in a row is taken not to be an export at all.
const GIVE_UP: usize = 20;

fn parse(path: &Path, line: usize, text: &str) -> Result<Filed, Fault> {
    #[derive(Deserialize)]
    struct Exported<T> {
        ledger: Option<T>,
    }
    #[derive(Deserialize)]
    struct Version {
        format: i64,
    }
    let fault = |cause: String| Fault::in_file(path, cause).at_line(line);
    let not_an_export = |cause: String| {
        fault(format!("this is not a line of an export: {cause}")).remedy(
            "merge takes ledgers and what `refgrade export` prints; to add answers, grade them",
        )
    };
    // The version is read by itself, because a newer record may have any shape.
    let version: Exported<Version> =
        serde_json::from_str(text).map_err(|error| not_an_export(error.to_string()))?;
    match version.ledger.map(|version| version.format) {
        Some(1..=FORMAT) => {}
        Some(format) if format > FORMAT => {
            return Err(fault(newer("export", format, FORMAT)).remedy(UPGRADE));
        }
        _ => return Err(not_an_export(format!("it has no `{FIELD}` field of a known format"))),
    }
    let row: Exported<Filed> =
        serde_json::from_str(text).map_err(|error| not_an_export(error.to_string()))?;
    let record = row.ledger.filter(|record| !record.rulings.is_empty());
    let record = record.ok_or_else(|| not_an_export("it has no judgement".to_owned()))?;
    match &record.candidate.date {
        Some(date) if date.parse::<Date>().is_err() => {
            Err(not_an_export(format!("`{date}` is not a date")))
        }
        _ => Ok(record),
    }
}
