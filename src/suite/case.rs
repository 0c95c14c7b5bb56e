//! One input for code, or one question.

use std::borrow::Cow;
use std::path::PathBuf;

use super::ReferenceModel;
use crate::base::{Compare, Fault, Fields};
use crate::input;
use crate::reply::claim;
use crate::reply::structure::is_mapping;

/// Where a case's input or expected output is.
#[derive(Clone)]
pub enum Data {
    Inline(String),
    File(PathBuf),
    Generated { seed: u64, size: u32 },
}

impl Data {
    /// The bytes, unless they have to be generated.
    pub fn stored(&self) -> Result<Option<Cow<'_, [u8]>>, Fault> {
        match self {
            Self::Inline(text) => Ok(Some(text.as_bytes().into())),
            Self::Generated { .. } => Ok(None),
            Self::File(path) => {
                let bytes = std::fs::read(path).map_err(|error| Fault::in_file(path, error))?;
                let mut bytes = input::clean_bytes(path, bytes);
                // Editors drop the last line end, and programs are entitled to it.
                if bytes.last().is_some_and(|&last| last != b'\n') {
                    bytes.push(b'\n');
                }
                Ok(Some(bytes.into()))
            }
        }
    }
}

/// The file and line that define a case.
#[derive(Clone, Default)]
pub struct Place {
    pub file: PathBuf,
    pub line: Option<usize>,
}

impl Place {
    pub fn fault(&self, case: &str, cause: impl std::fmt::Display) -> Fault {
        Fault::in_file(&self.file, format!("case `{case}`: {cause}")).at_line(self.line)
    }
}

/// What differs from case to case in how a program is run and its output judged.
#[derive(Clone, Default)]
pub struct Setting {
    /// In place of the problem's comparison.
    pub compare: Option<Compare>,
    pub checker_args: Vec<String>,
    pub validator_args: Vec<(String, Vec<String>)>,
    pub program_args: Vec<String>,
    /// Put in the program's working folder.
    pub files: Vec<(String, Vec<u8>)>,
}

#[derive(Clone)]
pub struct Case {
    pub id: String,
    pub place: Place,
    pub input: Data,
    pub expected: Option<Data>,
    pub setting: Setting,
}

impl Case {
    pub fn new(id: String, place: Place, input: Data, expected: Option<Data>) -> Self {
        Self { id, place, input, expected, setting: Setting::default() }
    }

    pub fn fault(&self, cause: impl std::fmt::Display) -> Fault {
        self.place.fault(&self.id, cause)
    }

    pub fn stored_expected(&self) -> Result<Option<Cow<'_, [u8]>>, Fault> {
        self.expected.as_ref().map_or(Ok(None), Data::stored)
    }
}

/// What a question asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wanted {
    #[default]
    Value,
    /// A JSON object or list.
    Json,
    /// A script that solves the input as an optimisation model.
    Model,
    /// Something that the built-in oracle judges itself, such as a `board`.
    Witness(&'static str),
}

#[derive(Clone, Default)]
pub struct Question {
    pub id: String,
    pub place: Place,
    pub text: String,
    pub input: Option<String>,
    pub expected: Option<String>,
    /// Where a cited `expected` comes from.
    pub source: Option<String>,
    pub wanted: Wanted,
    /// What a model is compared with, unless a built-in oracle knows the problem.
    pub reference: Option<ReferenceModel>,
    pub rules: claim::Rules,
    /// Beside those of its problem.
    pub fields: Fields,
}

impl Question {
    pub fn with_choices(&self) -> String {
        let mut text = self.text.trim().to_owned();
        if !text.is_empty() && !self.rules.choices.is_empty() {
            text.push('\n');
            for (letter, choice) in ('A'..='Z').zip(&self.rules.choices) {
                text += &format!("\n{letter}. {choice}");
            }
        }
        text
    }

    /// As declared, or because its right answers are mappings.
    pub fn wants_json(&self) -> bool {
        let is_open = self.wanted == Wanted::Value
            && self.rules.kind.is_none()
            && self.rules.choices.is_empty();
        let mut answers = self.expected.iter().chain(&self.rules.accept);
        self.wanted == Wanted::Json
            || is_open && self.expected.is_some() && answers.all(|answer| is_mapping(answer))
    }

    pub fn fault(&self, cause: impl std::fmt::Display) -> Fault {
        self.place.fault(&self.id, cause)
    }
}

/// The size of the `index`-th of `count` generated inputs: from 1 to 100, lingering on small ones,
/// where most bugs show and all are easy to read.
pub fn rising_size(index: u64, count: u64) -> u32 {
    let last = u128::from(count.saturating_sub(1).max(1));
    let index = u128::from(index).min(last);
    let along = index * 1_000_000 / last;
    1 + (99 * along * along / 1_000_000_000_000) as u32
}

#[cfg(test)]
mod tests {
    use super::rising_size;

    #[test]
    fn sizes_rise_from_1_to_100() {
        let sizes: Vec<u32> = (0..5).map(|index| rising_size(index, 5)).collect();
        assert_eq!(sizes, [1, 7, 25, 56, 100]);
        assert_eq!(rising_size(0, 1), 1);
        assert_eq!(rising_size(u64::MAX - 1, u64::MAX), 100);
    }
}
