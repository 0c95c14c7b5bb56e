//! Datasets that are not held in memory: each row is read when it is needed.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;

use crate::base::{Fault, lock};
use crate::input::json::{self, Retain, Splitter};
use crate::input::parquet::Parquet;
use crate::input::spool::{CHUNK, Spool};
use crate::input::{self, encoding, unreadable};

/// JSON Lines, or an array.
pub struct LargeJson {
    spool: Spool,
    rows: Vec<(usize, Range<u64>)>,
    /// What kept the rest of the file from being read. It stands for one more row.
    end: Option<Fault>,
}

impl LargeJson {
    /// `start` is what has been read of the file's text, and `rest` the rest. `None`: it is of
    /// another shape, such as one object that wraps its rows.
    pub fn index(path: &Path, start: &[u8], rest: impl Read) -> Result<Option<Self>, Fault> {
        let is_array = json::opens_array(start);
        let first_line = start.trim_ascii_start().split(|byte| *byte == b'\n').next();
        if !is_array && !matches!(first_line.map(<[u8]>::trim_ascii), Some([b'{', _, ..])) {
            return Ok(None);
        }
        let fail = |error| unreadable(path, &error);
        let index = match as_it_lies(path, start).map_err(fail)? {
            Some((to_scan, to_keep)) => {
                let (rows, end) = scan(path, BufReader::with_capacity(CHUNK, to_scan), is_array);
                Self { spool: Spool::of(to_keep), rows, end }
            }
            None => {
                let spool = Spool::empty().map_err(fail)?;
                let (rows, end) = scan(path, spool.tee(start.chain(rest)), is_array);
                Self { spool, rows, end }
            }
        };
        // The first line may open an object that wraps the rows, or be all of that object, or be
        // many lines that end in a lone CR.
        let is_a_row = |(_, first): (usize, String)| match index.len() {
            1 => !first.contains('\r') && !super::wraps_rows(&first),
            _ => !json::opens_document(&first, input::extension(path) == "json"),
        };
        let holds_rows = is_array || index.row(path, 0, Retain::Skimmed).map_or(true, is_a_row);
        Ok(holds_rows.then_some(index))
    }

    pub fn len(&self) -> usize {
        self.rows.len() + usize::from(self.end.is_some())
    }

    pub fn row(&self, path: &Path, at: usize, retain: Retain) -> Result<(usize, String), Fault> {
        match (self.rows.get(at), &self.end) {
            (Some((line, span)), _) => read(&self.spool, path, *line, span, retain),
            (None, end) => Err(end.clone().unwrap_or_else(|| Fault::in_file(path, "it is empty"))),
        }
    }
}

/// The file twice, if its text needs no unpacking or decoding.
fn as_it_lies(path: &Path, start: &[u8]) -> io::Result<Option<(File, File)>> {
    let mut first = Vec::new();
    File::open(path)?.take(64).read_to_end(&mut first)?;
    let first = first.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&first);
    let is_plain = !first.is_empty() && start.iter().zip(first).all(|(a, b)| a == b);
    is_plain.then(|| Ok((File::open(path)?, File::open(path)?))).transpose()
}

type Scanned = (Vec<(usize, Range<u64>)>, Option<Fault>);

fn scan(path: &Path, source: impl BufRead, is_array: bool) -> Scanned {
    let (mut splitter, mut rows) = (Splitter::new(source), Vec::new());
    loop {
        match if is_array { splitter.next_value(Retain::Nothing) } else { splitter.next_line() } {
            Ok(Some(found)) => rows.push((found.line, found.span)),
            Ok(None) => return (rows, None),
            Err(error) => return (rows, Some(unreadable(path, &error).at_line(splitter.line()))),
        }
    }
}

fn read(
    spool: &Spool,
    path: &Path,
    line: usize,
    span: &Range<u64>,
    retain: Retain,
) -> Result<(usize, String), Fault> {
    let bytes = spool.row(span, retain).map_err(|error| unreadable(path, &error));
    let text = bytes.and_then(|bytes| {
        String::from_utf8(bytes).or_else(|error| encoding::to_text(path, error.into_bytes()))
    });
    let mut text = text.map_err(|fault| fault.at_line(line))?;
    text.truncate(text.trim_end().len());
    Ok((line, text))
}

/// To reach a row of Parquet may take unpacking most of its group. So a group that is needed again
/// and again is unpacked once, to disk.
pub struct LargeParquet {
    /// The number of rows up to the end of each group.
    ends: Vec<usize>,
    spool: Spool,
    /// The file's readers share its position.
    reading: Mutex<Reading>,
}

struct Reading {
    file: Parquet,
    groups: Vec<Group>,
    /// Where skimming has got to, as a group and a row of it, with the rows from there on.
    skimming: Option<((usize, usize), Onwards)>,
}

type Onwards = Box<dyn Iterator<Item = Result<String, Fault>> + Send>;

enum Group {
    /// So many rows have been read from it.
    Packed(usize),
    Unpacked(Vec<Range<u64>>),
}

impl LargeParquet {
    pub fn index(path: &Path, file: Parquet) -> Result<Self, Fault> {
        let add = |sum: &mut usize, rows| {
            *sum = sum.saturating_add(rows);
            Some(*sum)
        };
        let ends: Vec<usize> = file.groups().scan(0, add).collect();
        let groups = ends.iter().map(|_| Group::Packed(0)).collect();
        let spool = Spool::empty().map_err(|error| unreadable(path, &error))?;
        let reading = Reading { file, groups, skimming: None }.into();
        Ok(Self { ends, spool, reading })
    }

    pub fn len(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    pub fn row(&self, path: &Path, at: usize, retain: Retain) -> Result<(usize, String), Fault> {
        const BEFORE_UNPACKING: usize = 3;
        let group = self.ends.partition_point(|end| *end <= at);
        let within = at - group.checked_sub(1).map_or(0, |before| self.ends[before]);
        let reading = &mut *lock(&self.reading);
        if retain == Retain::Skimmed
            && let Some(row) = reading.skim(group, within)
        {
            return Ok((at + 1, row));
        }
        let keep = |row: Result<String, Fault>| {
            self.spool.append(row?.as_bytes()).map_err(|error| unreadable(path, &error))
        };
        let place = |fault: Fault| fault.at_line(at + 1);
        let missing = || place(Fault::in_file(path, "the row is missing"));
        loop {
            match &mut reading.groups[group] {
                Group::Packed(BEFORE_UNPACKING) => {
                    let spans = reading.file.rows(group, 0, Retain::Whole).map(keep);
                    reading.groups[group] =
                        Group::Unpacked(spans.collect::<Result<_, _>>().map_err(place)?);
                }
                Group::Packed(read) => {
                    *read += 1;
                    let row = reading.file.rows(group, within, Retain::Whole).next();
                    return Ok((at + 1, row.ok_or_else(missing)?.map_err(place)?));
                }
                Group::Unpacked(spans) => {
                    let span = spans.get(within).ok_or_else(missing)?;
                    return read(&self.spool, path, at + 1, span, retain);
                }
            }
        }
    }
}

impl Reading {
    /// A row less its heavy columns. This is quick for rows in their order.
    fn skim(&mut self, group: usize, within: usize) -> Option<String> {
        let mut rows = match self.skimming.take() {
            Some((next, rows)) if next == (group, within) => rows,
            _ => Box::new(self.file.rows(group, within, Retain::Skimmed)),
        };
        let row = rows.next()?.ok()?;
        self.skimming = Some(((group, within + 1), rows));
        Some(row)
    }
}
