//! A row's fields, each as it is written, with Python's `Infinity` and `NaN` kept.

use std::cell::Cell;
use std::collections::HashMap;

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::base::Fault;
use crate::input::json;

/// Also an object within a row. Each field notes whether it has been asked for.
pub struct BenchmarkRow<'a>(HashMap<String, (&'a str, Cell<bool>)>);

impl<'a> BenchmarkRow<'a> {
    pub(super) fn read(row: &'a str) -> Result<Self, Fault> {
        let parse = |json: &str| {
            let fields: HashMap<String, &RawValue> = serde_json::from_str(json)?;
            let as_written = |(name, value): (_, &RawValue)| {
                (name, (&row[json::span(json, value.get())], Cell::new(false)))
            };
            Ok(Self(fields.into_iter().map(as_written).collect()))
        };
        parse(row).or_else(|error| parse(&json::mend_in_place(row).ok_or(error)?)).map_err(
            |error: serde_json::Error| fault!("the row is not a whole JSON object ({error})"),
        )
    }

    /// Whether it has the key, even for null.
    pub(super) fn has(&self, name: &str) -> bool {
        self.ask(name).is_some()
    }

    fn ask(&self, name: &str) -> Option<&'a str> {
        let (json, is_asked) = self.0.get(name)?;
        is_asked.set(true);
        Some(json)
    }

    /// A text that no verdict rests on, and so is no part of the task's identity.
    pub(super) fn aside(&self, name: &str) -> Option<String> {
        text(self.0.get(name)?.0)
    }

    pub(super) fn asked(self) -> Vec<String> {
        self.0
            .into_iter()
            .filter(|(_, (_, is_asked))| is_asked.get())
            .map(|(name, _)| name)
            .collect()
    }

    /// A field's JSON, unless it is null. Every value is reached through this.
    pub(super) fn raw(&self, name: &str) -> Option<&'a str> {
        self.ask(name).filter(|json| *json != "null")
    }

    /// The same, where a dot in `path` goes into an object.
    pub(super) fn at(&self, path: &str) -> Option<&'a str> {
        match path.split_once('.') {
            Some((name, rest)) => Self::read(self.raw(name)?).ok()?.at(rest),
            None => self.raw(path),
        }
    }

    /// Text or a number that is not blank. An object on the way may be JSON text.
    pub(super) fn text(&self, path: &str) -> Option<String> {
        let Some((name, rest)) = path.split_once('.') else {
            return text(self.raw(path)?).filter(|text| !text.trim().is_empty());
        };
        let inner = self.raw(name)?;
        BenchmarkRow::read(text(inner).as_deref().unwrap_or(inner)).ok()?.text(rest)
    }

    pub(super) fn first_text(&self, paths: &[&str]) -> Option<String> {
        paths.iter().find_map(|path| self.text(path))
    }

    pub(super) fn number(&self, path: &str) -> Option<f64> {
        self.text(path)?.parse().ok()
    }

    pub(super) fn optional<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Fault> {
        serde_json::from_str(self.raw(name).unwrap_or("null"))
            .map_err(|error| fault!("`{name}` is not as the benchmark has it ({error})"))
    }

    pub(super) fn required<T: DeserializeOwned>(&self, name: &str) -> Result<T, Fault> {
        self.optional(name)?.ok_or_else(|| fault!("the row has no `{name}`"))
    }
}

/// A list's items, each as it is written.
pub fn items(list: &str) -> Option<Vec<&str>> {
    let parse = |json: &str| {
        let all: Vec<&RawValue> = serde_json::from_str(json).ok()?;
        Some(all.into_iter().map(|item| &list[json::span(json, item.get())]).collect())
    };
    list.trim_start()
        .starts_with('[')
        .then(|| parse(list).or_else(|| parse(&json::mend_in_place(list)?)))?
}

/// A string's text, or a number or boolean as it is written.
pub fn text(json: &str) -> Option<String> {
    match json.as_bytes().first()? {
        b'"' => serde_json::from_str(json)
            .ok()
            .or_else(|| serde_json::from_str(&json::mend(json)?).ok()),
        b'[' | b'{' | b'n' => None,
        _ => Some(json.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn infinities_are_kept_as_written() {
        let row =
            BenchmarkRow::read(r#"{"a": "NaN \" Infinity", "b": [[-Infinity], [NaN]]}"#).unwrap();
        assert_eq!(row.required::<String>("a").unwrap(), "NaN \" Infinity");
        assert_eq!(items(row.raw("b").unwrap()).unwrap(), ["[-Infinity]", "[NaN]"]);
    }
}
