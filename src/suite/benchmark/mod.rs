//! Published benchmarks, whose rows are JSON objects: a file for each format.

pub mod evalplus;
pub mod humaneval;
pub mod mbpp;

use std::collections::HashMap;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::dataset::{Dataset, Syntax};
use super::formats::BENCHMARKS;
use super::function::{Function, Published};
use super::{Code, Problem};
use crate::base::Fault;
use crate::input::json;

pub struct Benchmark {
    /// The fields by which its rows are known.
    pub fields: &'static [&'static str],
    pub read: fn(&BenchmarkRow<'_>) -> Result<Problem, Fault>,
}

impl Benchmark {
    /// That of the first of a dataset's opening rows to be in one.
    pub fn of(dataset: &Dataset) -> Option<&'static Self> {
        let mut opening = dataset.rows().take(5).filter(|_| dataset.syntax == Syntax::Json);
        opening.find_map(|(_, row)| BenchmarkRow::read(row).ok()?.benchmark())
    }

    /// A row that is in no benchmark is read as one of this, so that its fault says what it lacks.
    pub fn problem(&self, path: &Path, line: usize, row: &str) -> Result<Problem, Fault> {
        let read =
            BenchmarkRow::read(row).and_then(|row| (row.benchmark().unwrap_or(self).read)(&row));
        read.map_err(|fault| {
            Fault::in_file(path, fault)
                .at_line(line)
                .remedy("mend the row, or fetch the file again")
        })
    }
}

/// A row's fields, each as it is written, with Python's `Infinity` and `NaN` kept.
pub struct BenchmarkRow<'a>(HashMap<String, &'a str>);

impl<'a> BenchmarkRow<'a> {
    fn read(row: &'a str) -> Result<Self, Fault> {
        let parse = |json: &str| {
            let fields: HashMap<String, &RawValue> = serde_json::from_str(json)?;
            let as_written =
                |(name, value): (_, &RawValue)| (name, &row[json::span(json, value.get())]);
            Ok(Self(fields.into_iter().map(as_written).collect()))
        };
        parse(row).or_else(|error| parse(&json::mend_in_place(row).ok_or(error)?)).map_err(
            |error: serde_json::Error| fault!("the row is not a whole JSON object ({error})"),
        )
    }

    fn benchmark(&self) -> Option<&'static Benchmark> {
        let fits =
            |format: &&Benchmark| format.fields.iter().all(|name| self.0.contains_key(*name));
        BENCHMARKS.into_iter().find(fits)
    }

    fn optional<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Fault> {
        serde_json::from_str(self.0.get(name).unwrap_or(&"null"))
            .map_err(|error| fault!("`{name}` is not as the benchmark has it ({error})"))
    }

    fn required<T: DeserializeOwned>(&self, name: &str) -> Result<T, Fault> {
        self.optional(name)?.ok_or_else(|| fault!("the row has no `{name}`"))
    }

    /// `task_id`, with `family` before a bare number and MBPP in one spelling.
    fn id(&self, family: &str) -> Result<String, Fault> {
        let id = match self.required("task_id")? {
            serde_json::Value::String(id) => id,
            number @ serde_json::Value::Number(_) => number.to_string(),
            _ => return Err(Fault::new("`task_id` is neither text nor a number")),
        };
        Ok(match id.split_once('/') {
            Some((stated, number)) if stated.eq_ignore_ascii_case("mbpp") => {
                format!("Mbpp/{number}")
            }
            None if id.parse::<u64>().is_ok() => format!("{family}/{id}"),
            _ => id,
        })
    }
}

fn function(entry_point: String, prompt: String, tests: Published) -> Code {
    let function = Function { entry_point, prompt, published: Some(tests), ..Function::default() };
    Code::Function(function.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn infinities_are_kept_as_written() {
        let row =
            BenchmarkRow::read(r#"{"a": "NaN \" Infinity", "b": [[-Infinity], [NaN]]}"#).unwrap();
        assert_eq!(row.required::<String>("a").unwrap(), "NaN \" Infinity");
        assert_eq!(row.0["b"], "[[-Infinity], [NaN]]");
    }
}
