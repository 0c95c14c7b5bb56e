//! The file in which one shard leaves its trials: SQLite cannot be shared over a network file
//! system. It has a line for each trial in input order and a last line that says it is whole. Only
//! the binary that wrote it reads it, so it is no stored format.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::base::{Fault, Trial};

/// Followed by how many trials there are in all shards together.
const END: &str = "end ";

/// A shard's file as far as it has been read.
pub struct Watched {
    path: PathBuf,
    /// Where its last whole line ends.
    length: u64,
    trials: u64,
    total: Option<u64>,
}

impl Watched {
    pub fn new(path: PathBuf) -> Self {
        Self { path, length: 0, trials: 0, total: None }
    }

    /// Reads what has been added. A file that is not there yet has nothing to add.
    pub fn catch_up(&mut self) {
        let Ok(mut file) = File::open(&self.path).map(BufReader::new) else { return };
        let mut line = Vec::new();
        if file.seek(SeekFrom::Start(self.length)).is_err() {
            return;
        }
        // A node that loses power can leave zeros where its last writes should be.
        while file.read_until(b'\n', &mut line).is_ok()
            && line.ends_with(b"\n")
            && !line.contains(&0)
        {
            self.length += line.len() as u64;
            match line.strip_prefix(END.as_bytes()) {
                Some(total) => self.total = String::from_utf8_lossy(total).trim().parse().ok(),
                None => self.trials += 1,
            }
            line.clear();
        }
    }

    pub fn trials(&self) -> u64 {
        self.trials
    }

    pub fn is_finished(&self) -> bool {
        self.total.is_some()
    }
}

pub struct Writer {
    file: BufWriter<File>,
    /// What an earlier attempt left, which this one carries on from.
    pub earlier: Watched,
}

impl Writer {
    pub fn open(path: &Path) -> Result<Self, Fault> {
        let mut earlier = Watched::new(path.to_owned());
        earlier.catch_up();
        let file = File::options().create(true).append(true).open(path);
        let file = file.and_then(|file| file.set_len(earlier.length).map(|()| file));
        Ok(Self {
            file: BufWriter::new(file.map_err(|error| Fault::in_file(path, error))?),
            earlier,
        })
    }

    fn checked(&self, written: std::io::Result<()>) -> Result<(), Fault> {
        written.map_err(|error| Fault::in_file(&self.earlier.path, error))
    }

    pub fn trial(&mut self, trial: &Trial) -> Result<(), Fault> {
        let written = serde_json::to_writer(&mut self.file, trial)
            .map_err(Into::into)
            .and_then(|()| self.file.write_all(b"\n"));
        self.checked(written)
    }

    pub fn flush(&mut self) -> Result<(), Fault> {
        let flushed = self.file.flush();
        self.checked(flushed)
    }

    pub fn finish(mut self, total: u64) -> Result<(), Fault> {
        let written = writeln!(self.file, "{END}{total}")
            .and_then(|()| self.file.flush())
            .and_then(|()| self.file.get_ref().sync_all());
        self.checked(written)
    }
}

/// Reads a shard's trials a batch at a time, so that thousands of shards need no open file each.
struct Reader<'a> {
    path: &'a Path,
    offset: u64,
    /// Last first.
    batch: Vec<Trial>,
    total: Option<u64>,
}

impl Reader<'_> {
    fn next_position(&mut self) -> Result<Option<u64>, Fault> {
        if self.batch.is_empty() && self.total.is_none() && self.path.exists() {
            self.refill().map_err(|error| Fault::in_file(self.path, error))?;
        }
        Ok(self.batch.last().map(|trial| trial.position))
    }

    fn refill(&mut self) -> std::io::Result<()> {
        const BYTES: u64 = 64 << 10;
        let mut file = BufReader::new(File::open(self.path)?);
        let start = file.seek(SeekFrom::Start(self.offset))?;
        let mut line = Vec::new();
        while self.offset - start < BYTES
            && file.read_until(b'\n', &mut line)? > 0
            && line.ends_with(b"\n")
        {
            self.offset += line.len() as u64;
            match line.strip_prefix(END.as_bytes()) {
                Some(total) => self.total = String::from_utf8_lossy(total).trim().parse().ok(),
                None => self.batch.push(serde_json::from_slice(&line)?),
            }
            line.clear();
        }
        self.batch.reverse();
        Ok(())
    }
}

/// Hands over the trials of all shards in input order. Gives whether they make up one whole run:
/// they do not if a shard is unfinished, or if the input changed while shards were reading it.
pub fn merge(
    files: &[PathBuf],
    each: &mut dyn FnMut(Trial) -> Result<(), Fault>,
) -> Result<bool, Fault> {
    let mut readers: Vec<_> = files
        .iter()
        .map(|path| Reader { path, offset: 0, batch: Vec::new(), total: None })
        .collect();
    let mut heads = BinaryHeap::new();
    for (index, reader) in readers.iter_mut().enumerate() {
        heads.extend(reader.next_position()?.map(|position| Reverse((position, index))));
    }
    let (mut merged, mut in_step) = (0, true);
    while let Some(Reverse((position, index))) = heads.pop() {
        readers[index].batch.pop().map_or(Ok(()), &mut *each)?;
        in_step &= position == merged;
        merged += 1;
        heads.extend(readers[index].next_position()?.map(|position| Reverse((position, index))));
    }
    Ok(in_step && readers.iter().all(|reader| reader.total == Some(merged)))
}
