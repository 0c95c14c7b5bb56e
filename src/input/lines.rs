//! Reads a file of any size a line at a time. A bad line is one fault and the rest goes on.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use super::{MAX_FILE, MAX_ROW, MIB, encoding, unreadable};
use crate::base::Fault;

const MAX_LINE: usize = 64 * MIB;

pub struct Lines<'a> {
    path: PathBuf,
    source: Box<dyn BufRead + 'a>,
    /// What ends a line, once the first one has shown it.
    end: Option<u8>,
    line: Vec<u8>,
    number: usize,
    /// The last line was refused for its length before its end was reached.
    within_line: bool,
}

impl<'a> Lines<'a> {
    pub fn open(path: &Path) -> Result<Self, Fault> {
        Self::of_stream(path, File::open(path).map_err(|error| unreadable(path, &error))?)
    }

    /// `name` is what faults call the stream.
    pub fn of_stream(name: &Path, stream: impl Read + 'a) -> Result<Self, Fault> {
        let source = encoding::stream(name, stream).map_err(|error| unreadable(name, &error))?;
        let (path, line) = (name.to_owned(), Vec::new());
        Ok(Self { path, source, end: None, line, number: 0, within_line: false })
    }

    /// The next line that is not blank, trimmed, with its number. It never waits for a later one.
    pub fn next_line(&mut self) -> Option<Result<(usize, &str), Fault>> {
        loop {
            match self.fill() {
                Ok(0) => return None,
                Ok(_) if self.within_line || !trim(&self.line).is_empty() => break,
                Ok(_) => {}
                Err(error) => {
                    (self.source, self.within_line) = (Box::new(io::empty()), false);
                    return Some(Err(unreadable(&self.path, &error).at_line(self.number)));
                }
            }
        }
        let text = if self.within_line {
            let cause = format!("the line is longer than the limit of {} MiB", self.limit() / MIB);
            Err(Fault::in_file(&self.path, cause).remedy("write one record a line"))
        } else {
            if let Some(Cow::Owned(decoded)) = encoding::decode(trim(&self.line)) {
                self.line = decoded.into();
            }
            str::from_utf8(trim(&self.line)).map_err(|_| encoding::not_text(&self.path))
        };
        Some(text.map(|text| (self.number, text)).map_err(|fault| fault.at_line(self.number)))
    }

    /// The stream in place of its lines, if it opens a JSON array of objects that can be split.
    pub fn into_array(mut self) -> Result<Box<dyn BufRead + 'a>, Self> {
        let opens = self.source.fill_buf().is_ok_and(super::json::opens_array);
        if opens { Ok(self.source) } else { Err(self) }
    }

    /// The last line and all after it as one text, with its line numbers kept.
    pub fn into_rest(self) -> Result<String, Fault> {
        let before = io::repeat(b'\n').take(self.number.saturating_sub(1) as u64);
        let mut rest = super::read_within(&self.path, before.chain(&self.line[..]), MAX_FILE)?;
        rest.extend(super::read_within(&self.path, self.source, MAX_FILE)?);
        if let Some(end) = self.end.filter(|end| *end != b'\n') {
            rest.iter_mut().filter(|byte| **byte == end).for_each(|byte| *byte = b'\n');
        }
        encoding::to_text(&self.path, rest)
    }

    fn fill(&mut self) -> io::Result<usize> {
        let end = self.end.unwrap_or(b'\n');
        if self.within_line
            && self.source.by_ref().take(MAX_FILE as u64).skip_until(end)? == MAX_FILE
        {
            return Err(io::Error::other("the line has no end in sight, so the rest is not read"));
        }
        self.number += 1;
        self.line.clear();
        self.line.shrink_to(MIB);
        let count = match self.end {
            Some(end) => self.read_until(end)?,
            None => self.read_first()?,
        };
        self.within_line = count > self.limit();
        Ok(count)
    }

    fn read_until(&mut self, end: u8) -> io::Result<usize> {
        // How the line opens decides how far it may go on.
        for _ in 0..2 {
            let room = (self.limit() + 1).saturating_sub(self.line.len());
            if self.source.by_ref().take(room as u64).read_until(end, &mut self.line)? < room
                || self.line.last() == Some(&end)
            {
                break;
            }
        }
        Ok(self.line.len())
    }

    fn limit(&self) -> usize {
        if self.line.starts_with(b"{\"") { MAX_ROW } else { MAX_LINE }
    }

    /// Reads the first line, and learns from it whether lines end in a lone CR.
    fn read_first(&mut self) -> io::Result<usize> {
        while !matches!(self.line.last(), Some(b'\r' | b'\n')) && self.line.len() <= self.limit() {
            let arrived = self.source.fill_buf()?;
            let count = memchr::memchr2(b'\r', b'\n', arrived).map_or(arrived.len(), |at| at + 1);
            if count == 0 {
                break;
            }
            self.line.extend_from_slice(&arrived[..count]);
            self.source.consume(count);
        }
        self.end = Some(b'\n');
        if self.line.ends_with(b"\r") {
            if self.source.fill_buf()?.contains(&b'\n') {
                return self.read_until(b'\n');
            }
            self.end = Some(b'\r');
        }
        Ok(self.line.len())
    }
}

/// Joining files with `cat` leaves byte-order marks at the starts of lines.
fn trim(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line).trim_ascii()
}
