//! CSV as spreadsheets save it: any delimiter, titles above the header, empty rows.

use std::path::Path;

use crate::base::Fault;

const DELIMITERS: [u8; 4] = *b",;\t|";

/// How far down the header is looked for.
pub const TITLE_ROWS: usize = 50;

/// A row's line, and a cell for every column.
type NumberedRow = (usize, Vec<String>);

pub struct Sheet<'a> {
    pub delimiter: u8,
    /// As [`column_name`] gives them.
    pub header: Vec<String>,
    pub rows: Box<dyn Iterator<Item = Result<NumberedRow, Fault>> + 'a>,
}

/// A header in lower case, with `_` between its words.
pub fn column_name(header: &str) -> String {
    let words = header.split(|c: char| c.is_whitespace() || "-_\u{FEFF}\u{200B}".contains(c));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_").to_lowercase()
}

/// The header is the first row in which `is_known` recognises the most columns, under whichever
/// delimiter gives the most. `None` if it recognises none.
pub fn parse<'a>(
    path: &'a Path,
    text: &'a str,
    is_known: &dyn Fn(&str) -> bool,
) -> Option<Result<Sheet<'a>, Fault>> {
    let starts = DELIMITERS.into_iter().flat_map(|delimiter| {
        rows(text, delimiter).take(TITLE_ROWS).enumerate().map(move |(index, row)| {
            let known = known_columns(&row.cells, is_known);
            // Two known columns are proof enough; rows of data must not outbid them.
            (std::cmp::Reverse(known.min(2)), row.line, std::cmp::Reverse(known), index, delimiter)
        })
    });
    let (_, _, _, index, delimiter) = starts.min().filter(|start| start.0.0 > 0)?;
    let mut rows = rows(text, delimiter).skip(index);
    let RawRow { line, cells: written, .. } = rows.next()?;
    let header = match header(path, line, &written, is_known) {
        Ok(header) => header,
        Err(fault) => return Some(Err(fault)),
    };
    let width = header.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
    // Files joined end to end repeat their header.
    let rows =
        rows.filter(move |row| row.cells != written).map(move |row| row.checked(path, width));
    Some(Ok(Sheet { delimiter, header, rows: Box::new(rows) }))
}

pub fn known_columns(cells: &[String], is_known: &dyn Fn(&str) -> bool) -> usize {
    cells.iter().filter(|cell| is_known(&column_name(cell))).count()
}

pub fn header(
    path: &Path,
    line: usize,
    written: &[String],
    is_known: &dyn Fn(&str) -> bool,
) -> Result<Vec<String>, Fault> {
    let header: Vec<String> = written.iter().map(|cell| column_name(cell)).collect();
    let mut seen = std::collections::HashSet::new();
    if let Some(twice) = header.iter().find(|name| is_known(name) && !seen.insert(*name)) {
        let fault = Fault::in_file(path, format!("two columns are called `{twice}`"));
        return Err(fault.at_line(line).remedy("rename one of them"));
    }
    Ok(header)
}

/// A row as the text of a JSON object, in which an empty cell is null.
pub fn as_json(header: &[String], cells: Vec<String>) -> String {
    let mut row = serde_json::Map::new();
    for (name, cell) in header.iter().zip(cells).filter(|(name, _)| !name.is_empty()) {
        row.entry(name).or_insert(Some(cell).filter(|cell| !cell.is_empty()).into());
    }
    serde_json::Value::Object(row).to_string()
}

struct RawRow<'a> {
    line: usize,
    cells: Vec<String>,
    source: &'a str,
}

impl RawRow<'_> {
    fn checked(mut self, path: &Path, width: usize) -> Result<NumberedRow, Fault> {
        let fault = |cause: &str| Fault::in_file(path, cause).at_line(self.line);
        let is_quoted =
            |cell: &String| self.source.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
        if !self.cells.iter().filter(|cell| cell.contains('\n')).all(is_quoted) {
            return Err(fault("a quote opens here and swallows the rows below")
                .remedy("close it, and double any quote inside a cell"));
        }
        if self.cells.iter().skip(width).any(|cell| !cell.trim().is_empty()) {
            let cause =
                format!("the row has {} cells, but the header has {width}", self.cells.len());
            return Err(fault(&cause).remedy("put quotes around a cell that holds the delimiter"));
        }
        self.cells.resize(width, String::new());
        Ok((self.line, self.cells))
    }
}

/// The rows that are not empty.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = RawRow<'_>> {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader =
        builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    let (mut start, mut line) = (0, 1);
    let all = std::iter::from_fn(move || {
        // Text in memory, read with any number of cells a row, cannot fail.
        reader.read_record(&mut record).ok().filter(|more| *more)?;
        let end = usize::try_from(reader.position().byte()).ok()?;
        let source = text.get(start..end)?;
        let first = line + source.bytes().take_while(|byte| *byte == b'\n').count();
        (start, line) = (end, line + source.matches('\n').count());
        Some(RawRow { line: first, cells: record.iter().map(unquoted).collect(), source })
    });
    all.filter(|row| row.cells.iter().any(|cell| !cell.trim().is_empty()))
}

/// A cell less the quotes that a space after the delimiter, or Excel's `="007"`, leaves on it.
fn unquoted(cell: &str) -> String {
    let inside = cell.strip_prefix([' ', '=']).and_then(|c| c.strip_prefix('"')?.strip_suffix('"'));
    inside.filter(|inside| !inside.contains('"')).unwrap_or(cell).to_owned()
}
