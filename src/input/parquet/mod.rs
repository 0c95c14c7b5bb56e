//! Parquet, each row as the text of a JSON object.

mod row;

use std::fs::File;
use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parquet::bloom_filter::Sbbf;
use parquet::column::page::PageReader;
use parquet::column::reader::ColumnReader;
use parquet::errors::ParquetError;
use parquet::file::metadata::RowGroupMetaData;
use parquet::file::reader::{FileReader, RowGroupReader, SerializedFileReader};
use parquet::record::reader::{RowIter, TreeBuilder};
use parquet::schema::types::{SchemaDescriptor, Type, TypePtr};

use super::json::Retain;
use super::{MIB, encoding, unreadable};
use crate::base::Fault;

/// A column that takes more than this for each row is left out of skimmed rows.
const HEAVY: usize = 16 * 1024;

pub struct Parquet {
    path: PathBuf,
    file: SerializedFileReader<File>,
}

impl Parquet {
    /// By its name or, as a hub's cache names files by their hashes, by its first bytes.
    pub fn is(path: &Path) -> bool {
        super::extension(path) == "parquet" || start_of(path).starts_with(b"PAR1\x15")
    }

    pub fn open(path: &Path) -> Result<Self, Fault> {
        let file = File::open(path).map_err(|error| unreadable(path, &error))?;
        encoding::refuse_pointer(path, &start_of(path))?;
        let file = guarded(path, || SerializedFileReader::new(file))?;
        Ok(Self { path: path.to_owned(), file })
    }

    fn all_groups(&self) -> &[RowGroupMetaData] {
        self.file.metadata().row_groups()
    }

    /// How many rows each group has.
    pub fn groups(&self) -> impl Iterator<Item = usize> {
        self.all_groups().iter().map(|group| count(group.num_rows()))
    }

    /// The rows of one group, after the `first` of them. A fault is the last.
    pub fn rows(
        &self,
        group: usize,
        first: usize,
        retain: Retain,
    ) -> impl Iterator<Item = Result<String, Fault>> + use<> {
        let about = &self.all_groups()[group];
        let columns = about.schema_descr().root_schema().get_fields();
        let weight = |column: &TypePtr| {
            let is_part = |parts: &[String]| parts.first().is_some_and(|top| top == column.name());
            let chunks = about.columns().iter().filter(|it| is_part(it.column_path().parts()));
            let bytes = chunks.map(|chunk| count(chunk.uncompressed_size()));
            bytes.fold(0, usize::saturating_add) / count(about.num_rows()).max(1)
        };
        let (read, left_out): (Vec<_>, Vec<_>) =
            columns.iter().cloned().partition(|it| retain == Retain::Whole || weight(it) <= HEAVY);
        let row_weight = read.iter().map(weight).fold(1, usize::saturating_add);
        let mut rows = Some(guarded(&self.path, || {
            let schema = Type::group_type_builder("schema").with_fields(read.clone()).build()?;
            let reader = TreeBuilder::new().with_batch_size((MIB / row_weight).clamp(1, 1024));
            let schema = Arc::new(SchemaDescriptor::new(Arc::new(schema)));
            reader.as_iter(schema, &Later(self.file.get_row_group(group)?, first))
        }));
        let path = self.path.clone();
        let all = std::iter::from_fn(move || {
            let next = rows.take()?.and_then(|mut reader| {
                let row = guarded(&path, || {
                    Ok(reader.next().transpose()?.map(|row| row::as_json(row, &read, &left_out)))
                })?;
                rows = Some(Ok(reader));
                Ok(row)
            });
            next.transpose()
        });
        all.take(count(about.num_rows()).saturating_sub(first))
    }

    /// Every row, with its number from 1, which stands for its line.
    pub fn all_rows(&self) -> impl Iterator<Item = Result<(usize, String), Fault>> {
        let mut before = 0_usize;
        self.groups().enumerate().flat_map(move |(group, rows)| {
            let numbers = before + 1..;
            before = before.saturating_add(rows);
            numbers.zip(self.rows(group, 0, Retain::Whole)).map(|(number, row)| match row {
                Ok(row) => Ok((number, row)),
                Err(fault) => Err(fault.at_line(number)),
            })
        })
    }

    /// Its size unpacked. Repeated values count once.
    pub fn size(&self) -> usize {
        let sizes = self.all_groups().iter().map(|group| count(group.total_byte_size()));
        sizes.fold(0, usize::saturating_add)
    }
}

fn count(number: i64) -> usize {
    number.try_into().unwrap_or(0)
}

/// A pipe is not looked at, since it can be read only once.
fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    if path.is_file() {
        File::open(path).and_then(|file| file.take(64).read_to_end(&mut start)).ok();
    }
    start
}

/// The library asserts much that a damaged file can break.
fn guarded<T>(path: &Path, read: impl FnOnce() -> Result<T, ParquetError>) -> Result<T, Fault> {
    let cause = match catch_unwind(AssertUnwindSafe(read)) {
        Ok(Ok(read)) => return Ok(read),
        Ok(Err(error)) => error.to_string().replace("Parquet error: ", ""),
        Err(_) => "its parts do not fit together".to_owned(),
    };
    Err(match cause.strip_prefix("Disabled feature at compile time: ") {
        Some(codec) => Fault::in_file(path, format!("Parquet compressed with {codec} is not read"))
            .remedy("write it with snappy, zstd or gzip"),
        None => {
            let cause = crate::base::text::clip(&cause, 120);
            Fault::in_file(path, format!("this is no whole Parquet file ({cause})"))
                .remedy("copy or download it again")
        }
    })
}

/// A group that starts so many rows later. Whole pages before them are not unpacked.
struct Later<'a>(Box<dyn RowGroupReader + 'a>, usize);

impl RowGroupReader for Later<'_> {
    fn get_column_reader(&self, column: usize) -> Result<ColumnReader, ParquetError> {
        let mut reader = self.0.get_column_reader(column)?;
        match &mut reader {
            ColumnReader::BoolColumnReader(it) => it.skip_records(self.1),
            ColumnReader::Int32ColumnReader(it) => it.skip_records(self.1),
            ColumnReader::Int64ColumnReader(it) => it.skip_records(self.1),
            ColumnReader::Int96ColumnReader(it) => it.skip_records(self.1),
            ColumnReader::FloatColumnReader(it) => it.skip_records(self.1),
            ColumnReader::DoubleColumnReader(it) => it.skip_records(self.1),
            ColumnReader::ByteArrayColumnReader(it) => it.skip_records(self.1),
            ColumnReader::FixedLenByteArrayColumnReader(it) => it.skip_records(self.1),
        }?;
        Ok(reader)
    }

    fn metadata(&self) -> &RowGroupMetaData {
        self.0.metadata()
    }

    fn num_columns(&self) -> usize {
        self.0.num_columns()
    }

    fn get_column_page_reader(&self, column: usize) -> Result<Box<dyn PageReader>, ParquetError> {
        self.0.get_column_page_reader(column)
    }

    fn get_column_bloom_filter(&self, _: usize) -> Option<&Sbbf> {
        None
    }

    fn get_row_iter(&self, projection: Option<Type>) -> Result<RowIter<'_>, ParquetError> {
        RowIter::from_row_group(projection, self)
    }
}
