//! An index of the rows in a file of JSON Lines, JSON, Parquet, YAML or CSV, or in a workbook. Each
//! row is a JSON object's text.

mod large;

use std::borrow::Cow;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde_json::value::RawValue;

use self::large::{LargeJson, LargeParquet};
use crate::base::Fault;
use crate::input::delimited::{self, Sheet};
use crate::input::json::{self, Object, Retain};
use crate::input::parquet::Parquet;
use crate::input::yaml::{self, Content, Node};
use crate::input::{self, MAX_FILE, MIB, encoding, workbook};

/// How much of a suite's JSON and Parquet is held in memory.
pub const ROOM: usize = 32 * MIB;

/// Keys under which a document may keep its rows.
const WRAPPERS: [&str; 8] =
    ["questions", "data", "rows", "examples", "items", "problems", "samples", "test"];

/// The line that a row starts on, and where its text is.
type RowSpan = Result<(usize, Range<usize>), Box<Fault>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Json,
    Yaml,
    Delimited(u8),
}

pub struct Dataset {
    pub path: PathBuf,
    pub syntax: Syntax,
    store: Store,
}

enum Store {
    Held { text: String, spans: Vec<RowSpan> },
    Json(Box<LargeJson>),
    Parquet(Box<LargeParquet>),
}

/// Recognises a name in the header of a sheet.
type IsColumn<'a> = &'a dyn Fn(&str) -> bool;

impl Dataset {
    /// It is held in memory if it fits in `room`, which it then takes up, or if it can be read in no other way.
    pub fn open(path: &Path, room: &mut usize, is_column: IsColumn<'_>) -> Result<Self, Fault> {
        let dataset = if workbook::is(path) {
            Self::of_sheet(path, workbook::read(path, is_column)?)?
        } else if Parquet::is(path) {
            Self::of_parquet(path, *room)?
        } else {
            Self::of_stream(path, *room, is_column)?
        };
        *room = match &dataset.store {
            Store::Held { text, .. } => room.saturating_sub(text.len()),
            _ => 0,
        };
        Ok(dataset)
    }

    fn of_parquet(path: &Path, room: usize) -> Result<Self, Fault> {
        let file = Parquet::open(path)?;
        // A value that many rows share is written once, so the rows' text may be far more.
        let mut size = file.size();
        if size <= room {
            size = 0;
            let held = Self::of(
                path,
                Syntax::Json,
                file.all_rows().take_while(|row| {
                    size += row.as_ref().map_or(0, |(_, text)| text.len());
                    size <= room
                }),
            );
            if size <= room {
                // A damaged group would shift the numbers of all rows after it.
                return (0..held.len()).try_for_each(|at| held.row(at).map(drop)).map(|()| held);
            }
        }
        let store = Store::Parquet(LargeParquet::index(path, file)?.into());
        Ok(Self { path: path.to_owned(), syntax: Syntax::Json, store })
    }

    fn of_stream(path: &Path, room: usize, is_column: IsColumn<'_>) -> Result<Self, Fault> {
        /// Enough to tell how a file goes on.
        const OPENING: usize = 64 * 1024;
        let (mut stream, mut bytes) = (input::open(path)?, Vec::new());
        let mut start = stream.by_ref().take(room.max(OPENING) as u64);
        start.read_to_end(&mut bytes).map_err(|error| input::unreadable(path, &error))?;
        if start.limit() == 0 {
            if !path.is_file() || is_yaml(path) {
                // A pipe cannot be read again if it turns out to be of another shape.
                bytes = input::read_within(path, bytes.chain(stream), MAX_FILE)?;
            } else if let Some(rows) = LargeJson::index(path, &bytes, stream)? {
                let store = Store::Json(rows.into());
                return Ok(Self { path: path.to_owned(), syntax: Syntax::Json, store });
            } else {
                bytes = input::read_within(path, input::open(path)?, MAX_FILE)?;
            }
        }
        Self::of_text(path, encoding::to_text(path, bytes)?, is_column)
    }

    pub fn of_text(path: &Path, text: String, is_column: IsColumn<'_>) -> Result<Self, Fault> {
        if is_yaml(path) {
            let roots = yaml::roots(path, &text)?;
            let nodes = roots.iter().flat_map(|root| yaml_items(root));
            let rows = nodes.map(|node| Ok((node.line, node.json())));
            return Ok(Self::of(path, Syntax::Yaml, rows));
        }
        let extension = input::extension(path);
        if text.trim_start().starts_with(['{', '[']) || extension.contains("json") {
            let spans = json_spans(path, &text, extension == "json");
            let store = Store::Held { text, spans };
            return Ok(Self { path: path.to_owned(), syntax: Syntax::Json, store });
        }
        Self::of_sheet(path, delimited::parse(path, &text, is_column).transpose()?)
    }

    fn of_sheet(path: &Path, sheet: Option<Sheet<'_>>) -> Result<Self, Fault> {
        let Sheet { delimiter, header, rows } = sheet.ok_or_else(|| {
            Fault::in_file(path, "no row names the columns of a table of questions").remedy(
                "add the header `id,question,expected`, or map your own with --columns question=NAME,expected=NAME",
            )
        })?;
        let as_json = |(line, cells)| (line, delimited::as_json(&header, cells));
        Ok(Self::of(path, Syntax::Delimited(delimiter), rows.map(|row| row.map(as_json))))
    }

    /// A row that is in no file.
    pub fn of_row(row: &str) -> Self {
        Self::of(Path::new(""), Syntax::Json, [Ok((1, row.to_owned()))].into_iter())
    }

    fn of(
        path: &Path,
        syntax: Syntax,
        rows: impl Iterator<Item = Result<(usize, String), Fault>>,
    ) -> Self {
        let mut text = String::new();
        let mut span = |(line, row): (usize, String)| {
            text += &row;
            (line, text.len() - row.len()..text.len())
        };
        let spans = rows.map(|row| row.map(&mut span).map_err(Box::new)).collect();
        Self { path: path.to_owned(), syntax, store: Store::Held { text, spans } }
    }

    pub fn len(&self) -> usize {
        match &self.store {
            Store::Held { spans, .. } => spans.len(),
            Store::Json(rows) => rows.len(),
            Store::Parquet(rows) => rows.len(),
        }
    }

    /// Whether its rows are read from disk.
    pub fn is_large(&self) -> bool {
        !matches!(self.store, Store::Held { .. })
    }

    /// Whether it is large, and all its rows have the columns of the first.
    pub fn is_uniform(&self) -> bool {
        matches!(self.store, Store::Parquet(_))
    }

    /// Whether a row is there, and is not the fault that cut a large file short.
    pub fn is_sound(&self, index: usize) -> bool {
        self.is_uniform() || index + 1 < self.len() || self.skimmed(index).is_ok()
    }

    /// A row's line, or in Parquet its number, and its text.
    pub fn row(&self, index: usize) -> Result<(usize, Cow<'_, str>), Fault> {
        self.read(index, Retain::Whole)
    }

    /// The same, though in a large file long values may be cut short or empty.
    pub fn skimmed(&self, index: usize) -> Result<(usize, Cow<'_, str>), Fault> {
        self.read(index, Retain::Skimmed)
    }

    fn read(&self, index: usize, retain: Retain) -> Result<(usize, Cow<'_, str>), Fault> {
        let read = match &self.store {
            Store::Held { text, spans } => {
                let (line, range) = spans[index].clone().map_err(|fault| *fault)?;
                return Ok((line, text[range].into()));
            }
            Store::Json(rows) => rows.row(&self.path, index, retain),
            Store::Parquet(rows) => rows.row(&self.path, index, retain),
        };
        read.map(|(line, text)| (line, text.into()))
    }

    /// The rows that are not at fault, skimmed.
    pub fn rows(&self) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
        (0..self.len()).filter_map(|index| self.skimmed(index).ok())
    }
}

fn is_yaml(path: &Path) -> bool {
    matches!(input::extension(path).as_str(), "yaml" | "yml")
}

fn json_spans(path: &Path, text: &str, named_json: bool) -> Vec<RowSpan> {
    let lines = (1..).zip(text.lines().map(|line| line.trim_start_matches('\u{FEFF}').trim()));
    let lines: Vec<(usize, &str)> = lines.filter(|(_, line)| !line.is_empty()).collect();
    if lines.len() != 1 && !lines.first().is_some_and(|row| json::opens_document(row.1, named_json))
    {
        return lines.into_iter().map(|(line, row)| Ok((line, json::span(text, row)))).collect();
    }
    let mended = json::mend_in_place(text);
    let text = mended.as_deref().unwrap_or(text);
    let mut values = json::rows(path, text);
    if let [Ok((_, only))] = values[..]
        && let Some(items) = wrapped(only)
    {
        let mut counter = json::LineCounter::new(text, 1);
        values = items.into_iter().map(|item| Ok((counter.of(item), item))).collect();
    }
    let span = |(line, value): (usize, &RawValue)| (line, json::span(text, value.get()));
    values.into_iter().map(|row| row.map(span).map_err(Box::new)).collect()
}

fn wraps_rows(document: &str) -> bool {
    serde_json::from_str(document).ok().is_none_or(|document| wrapped(document).is_some())
}

fn wrapped(document: &RawValue) -> Option<Vec<&RawValue>> {
    let object = Object::parse(document.get()).ok()?;
    let items = WRAPPERS.into_iter().find_map(|key| json::elements(object.get(key)?))?;
    items.first().is_some_and(|first| first.get().starts_with('{')).then_some(items)
}

fn yaml_items(root: &Node) -> Vec<&Node> {
    let list = match &root.content {
        Content::Map(entries) => entries
            .iter()
            .find(|e| WRAPPERS.contains(&e.key.as_str()) || e.key == "cases")
            .map_or(root, |e| &e.value),
        _ => root,
    };
    list.items().unwrap_or_else(|| vec![root])
}
