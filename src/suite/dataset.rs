//! An index of the rows in a file of JSON Lines, JSON, YAML or CSV. Each row is a JSON object's text.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::base::Fault;
use crate::input::json::{self, Object};
use crate::input::yaml::{self, Content, Node};
use crate::input::{self, delimited};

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
    text: String,
    spans: Vec<RowSpan>,
}

impl Dataset {
    /// `is_column` recognises a header of CSV.
    pub fn index(
        path: &Path,
        text: String,
        is_column: &dyn Fn(&str) -> bool,
    ) -> Result<Self, Fault> {
        let extension = input::extension(path);
        if matches!(extension.as_str(), "yaml" | "yml") {
            let roots = yaml::roots(path, &text)?;
            let nodes = roots.iter().flat_map(|root| yaml_items(root));
            return Ok(Self::of(
                path,
                Syntax::Yaml,
                nodes.map(|node| Ok((node.line, node.json()))),
            ));
        }
        if text.trim_start().starts_with(['{', '[']) || extension.contains("json") {
            let spans = json_spans(path, &text, extension == "json");
            return Ok(Self { path: path.to_owned(), syntax: Syntax::Json, text, spans });
        }
        let table = delimited::parse(path, &text, is_column).ok_or_else(|| {
            Fault::in_file(path, "no row names the columns of a table of questions").remedy(
                "add the header `id,question,expected`, or map your own with --columns question=NAME,expected=NAME",
            )
        })??;
        let as_json = |(line, cells): (usize, Vec<String>)| {
            let mut row = Map::new();
            for (name, cell) in table.header.iter().zip(cells) {
                row.entry(name).or_insert(cell.into());
            }
            (line, Value::Object(row).to_string())
        };
        Ok(Self::of(
            path,
            Syntax::Delimited(table.delimiter),
            table.rows.map(|row| row.map(as_json)),
        ))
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
        Self { path: path.to_owned(), syntax, text, spans }
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// A row's line and its text.
    pub fn row(&self, index: usize) -> Result<(usize, &str), Fault> {
        let (line, range) = self.spans[index].clone().map_err(|fault| *fault)?;
        Ok((line, &self.text[range]))
    }

    /// The rows that are not at fault.
    pub fn rows(&self) -> impl Iterator<Item = (usize, &str)> {
        (0..self.len()).filter_map(|index| self.row(index).ok())
    }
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
