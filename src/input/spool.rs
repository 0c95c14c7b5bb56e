//! Rows that are too many to hold, on disk: in their own file, or unpacked into a nameless one.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::Mutex;

use super::json::{Retain, Splitter};
use crate::base::{cache, lock};

/// What is read or written at a time.
pub const CHUNK: usize = 256 * 1024;

pub struct Spool(Mutex<File>);

impl Spool {
    pub fn of(file: File) -> Self {
        Self(Mutex::new(file))
    }

    /// In the cache's folder if it can be, since `/tmp` is often held in memory.
    pub fn empty() -> io::Result<Self> {
        let folder = cache::folder().filter(|folder| std::fs::create_dir_all(folder).is_ok());
        let file = folder.and_then(|folder| tempfile::tempfile_in(folder).ok());
        file.map_or_else(tempfile::tempfile, Ok).map(Self::of)
    }

    pub fn append(&self, bytes: &[u8]) -> io::Result<Range<u64>> {
        let mut file = lock(&self.0);
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes).map_err(|error| {
            io::Error::other(format!(
                "no room to unpack it ({error}); set REFGRADE_CACHE elsewhere"
            ))
        })?;
        Ok(start..start + bytes.len() as u64)
    }

    /// `source`, with all that is read of it added here.
    pub fn tee(&self, source: impl Read) -> impl BufRead {
        struct Tee<'a, R>(&'a Spool, R);
        impl<R: Read> Read for Tee<'_, R> {
            fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
                let count = self.1.read(buffer)?;
                self.0.append(&buffer[..count]).map(|_| count)
            }
        }
        BufReader::with_capacity(CHUNK, Tee(self, source))
    }

    /// The row at `span`. One that cannot be skimmed is given whole, for its parser to refuse.
    pub fn row(&self, span: &Range<u64>, retain: Retain) -> io::Result<Vec<u8>> {
        let mut file = lock(&self.0);
        let length = usize::try_from(span.end - span.start).map_err(io::Error::other)?;
        if retain == Retain::Skimmed && length > CHUNK / 16 {
            file.seek(SeekFrom::Start(span.start))?;
            let row = BufReader::with_capacity(CHUNK.min(length), (&*file).take(length as u64));
            // Nothing but a line's end may follow it.
            if let Ok(Some(skimmed)) = Splitter::new(row).next_value(retain)
                && skimmed.span.end + 3 >= length as u64
            {
                return Ok(skimmed.text);
            }
        }
        file.seek(SeekFrom::Start(span.start))?;
        let mut bytes = vec![0; length];
        file.read_exact(&mut bytes).map(|()| bytes)
    }
}
