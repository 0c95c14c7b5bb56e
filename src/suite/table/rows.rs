//! A row as cells under their columns' names.

use std::path::Path;

use serde_json::value::RawValue;

use crate::base::Fault;
use crate::input::json::{self, Object};
use crate::input::{delimited, yaml};

#[derive(Clone, Debug)]
pub enum Cell {
    Text(String),
    /// A JSON number, as written.
    Number(String),
    List(Vec<Cell>),
    Map(Vec<(String, Cell)>),
}

/// Nothing that a question needs lies deeper than `{"choices": {"text": […]}}`.
const MAX_DEPTH: usize = 3;

impl Cell {
    /// `None` for null.
    fn from_json(value: &RawValue, depth: usize) -> Option<Self> {
        let inner = |value| Self::from_json(value, depth + 1);
        match value.get().as_bytes().first()? {
            b'[' | b'{' if depth >= MAX_DEPTH => Some(Self::Text(value.get().to_owned())),
            b'[' => {
                Some(Self::List(json::elements(value)?.into_iter().filter_map(inner).collect()))
            }
            b'{' => {
                let members = Object::parse(value.get()).ok()?.0.into_iter();
                Some(Self::Map(members.filter_map(|(k, v)| Some((k.into(), inner(v)?))).collect()))
            }
            b'-' | b'0'..=b'9' => Some(Self::Number(value.get().to_owned())),
            _ => json::scalar(value).map(Self::Text),
        }
    }

    /// The cell on one line; a list in brackets.
    pub fn text(&self) -> String {
        match self {
            Self::Text(text) | Self::Number(text) => text.trim().to_owned(),
            Self::List(items) => {
                format!("[{}]", items.iter().map(Self::text).collect::<Vec<_>>().join(", "))
            }
            Self::Map(_) => String::new(),
        }
    }

    /// The list or map that a cell of CSV spells in JSON, or as Python prints it.
    pub fn structured(&self) -> Self {
        let parsed = |text: &str| {
            let written = Some(text.trim()).filter(|text| text.starts_with(['[', '{']))?;
            let json = yaml::roots(Path::new(""), written).ok()?.first()?.json();
            Self::from_json(&RawValue::from_string(json).ok()?, 0)
        };
        match self {
            Self::Text(text) => parsed(text).unwrap_or_else(|| self.clone()),
            _ => self.clone(),
        }
    }

    pub fn member(&self, key: &str) -> Option<&Self> {
        let Self::Map(members) = self else { return None };
        members.iter().find(|(name, _)| name == key).map(|(_, cell)| cell)
    }
}

pub struct Row {
    pub line: usize,
    /// Every column that the row has; the cell is `None` where it is empty.
    pub cells: Vec<(String, Option<Cell>)>,
    /// The cells that are lists or maps, as they were written.
    nested: Vec<(String, String)>,
}

impl Row {
    pub fn read(path: &Path, line: usize, text: &str) -> Result<Self, Fault> {
        let mended = json::mend(text);
        let object = Object::parse(mended.as_deref().unwrap_or(text));
        let object = object.map_err(|error| json::fault(path, line, &error))?;
        let cell = |value| {
            Cell::from_json(value, 0).filter(|c| !matches!(c, Cell::Text(t) if t.trim().is_empty()))
        };
        let cells = object.0.iter().map(|(key, value)| (delimited::column_name(key), cell(value)));
        let nested = object.0.iter().filter(|(_, value)| value.get().starts_with(['[', '{']));
        let nested =
            nested.map(|(key, value)| (delimited::column_name(key), value.get().to_owned()));
        Ok(Self { line, cells: cells.collect(), nested: nested.collect() })
    }

    /// A list or a map as JSON, and any other cell as its text.
    pub fn json(&self, column: &str) -> Option<String> {
        let nested = self.nested.iter().find(|(name, _)| name == column);
        nested.map(|(_, json)| json.clone()).or_else(|| self.get(column).map(Cell::text))
    }

    pub fn get(&self, column: &str) -> Option<&Cell> {
        self.cells.iter().find(|(name, _)| name == column)?.1.as_ref()
    }
}
