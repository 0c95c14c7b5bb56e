//! A row as cells under their columns' names.

use std::path::Path;

use serde_json::value::RawValue;

use super::columns::NESTED;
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
        let parsed = |text: &str| Self::from_json(&spelt_in(text)?, 0);
        match self {
            Self::Text(text) => parsed(text).unwrap_or_else(|| self.clone()),
            _ => self.clone(),
        }
    }

    /// A list of texts, or one that a text spells in JSON.
    pub fn texts(&self) -> Option<Vec<String>> {
        let text = |cell: &Self| matches!(cell, Self::Text(_)).then(|| cell.text());
        match self {
            Self::Text(text) => serde_json::from_str(text).ok(),
            Self::List(items) => items.iter().map(text).collect(),
            _ => None,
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
    /// Of the columns within others, it has the usual ones and those that are `mapped`.
    pub fn read(
        path: &Path,
        line: usize,
        text: &str,
        mapped: &[(String, String)],
    ) -> Result<Self, Fault> {
        let mended = json::mend(text);
        let object = Object::parse(mended.as_deref().unwrap_or(text));
        let object = object.map_err(|error| json::fault(path, line, &error))?;
        let mut row = Self { line, cells: Vec::new(), nested: Vec::new() };
        object.0.iter().for_each(|(key, value)| row.add(delimited::column_name(key), value));
        let mapped: Vec<_> = mapped.iter().map(|(_, it)| delimited::column_name(it)).collect();
        for name in NESTED.into_iter().chain(mapped.iter().map(String::as_str)) {
            let Some((outer, steps)) = name.split_once('.') else { continue };
            let outer = object.0.iter().zip(&row.cells).find(|(_, cell)| cell.0 == outer);
            let Some(((_, outer), _)) = outer else { continue };
            if let Some(value) = steps.split('.').try_fold((*outer).to_owned(), within) {
                row.add(name.to_owned(), &value);
            }
        }
        Ok(row)
    }

    fn add(&mut self, name: String, value: &RawValue) {
        if value.get().starts_with(['[', '{']) {
            self.nested.push((name.clone(), value.get().to_owned()));
        }
        let is_blank = |cell: &Cell| matches!(cell, Cell::Text(text) if text.trim().is_empty());
        self.cells.push((name, Cell::from_json(value, 0).filter(|cell| !is_blank(cell))));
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

/// A map's member, or a list's item by its place from 0. A text may spell either.
fn within(value: Box<RawValue>, step: &str) -> Option<Box<RawValue>> {
    let value = json::scalar(&value).map_or(Some(value), |text| spelt_in(&text))?;
    let inner = match json::elements(&value) {
        Some(items) => *items.get(step.parse::<usize>().ok()?)?,
        None => {
            let step = delimited::column_name(step);
            let members = Object::parse(value.get()).ok()?.0;
            members.into_iter().find(|(name, _)| delimited::column_name(name) == step)?.1
        }
    };
    Some(inner.to_owned())
}

/// The list or map that a text spells in JSON, or as Python prints it.
fn spelt_in(text: &str) -> Option<Box<RawValue>> {
    let written = Some(text.trim()).filter(|text| text.starts_with(['[', '{']))?;
    RawValue::from_string(yaml::roots(Path::new(""), written).ok()?.first()?.json()).ok()
}
