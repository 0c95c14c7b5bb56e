//! A question's own optimisation model, as it is written.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::neighbours;
use crate::base::text::{clip, pattern};
use crate::base::{Fault, Fingerprinter};
use crate::input;
use crate::run::program::Source;

/// What a script's model is compared with.
#[derive(Clone)]
pub struct ReferenceModel {
    /// Of its file, or empty where the text stands in the question.
    pub name: String,
    pub written: Written,
    /// Integer against continuous is no defect.
    pub free_integrality: bool,
}

#[derive(Clone)]
pub enum Written {
    Script(Source),
    Lp(String),
    Mps(String),
}

impl Written {
    /// By its first word, after any comments.
    pub fn recognise(text: String) -> Self {
        static LP: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?i)\A(\s*\\.*)*\s*(max|min)(imi[sz]e|imum)?\s+[^\s=(]"));
        static MPS: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"\A(\s*\*.*)*\s*(NAME|ROWS|OBJSENSE)\s+[^\s=]"));
        match () {
            () if LP.is_match(&text) => Self::Lp(text),
            () if MPS.is_match(&text) => Self::Mps(text),
            () => Self::Script(Source::new("python", text)),
        }
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Script(Source { text, .. }) | Self::Lp(text) | Self::Mps(text) => text,
        }
    }
}

impl ReferenceModel {
    /// Whether a text can only be meant as a model or as the name of one's file.
    pub fn is_meant_by(given: &str) -> bool {
        ["py", "lp", "mps"].contains(&input::extension(Path::new(given)).as_str())
            || given.contains('\n') && given.contains("import ")
            || !matches!(Written::recognise(given.to_owned()), Written::Script(_))
    }

    /// `given` is its text, or the name of a file in `folder`. Without a folder it must be the text.
    pub fn read(given: &str, folder: Option<&Path>, free_integrality: bool) -> Result<Self, Fault> {
        let name = given.trim();
        let written = Written::recognise(given.to_owned());
        let is_file = folder.is_some_and(|folder| folder.join(name).is_file());
        if !is_file && (name.contains('\n') || !matches!(written, Written::Script(_))) {
            return Ok(Self { name: String::new(), written, free_integrality });
        }
        let Some(path) = folder.map(|folder| folder.join(name)) else {
            let fault = fault!("a record's own task cannot name a file, as `{}`", clip(name, 60));
            return Err(fault.remedy("put the text of the model in `reference`"));
        };
        if !is_file {
            return Err(fault!("there is no file `{}` beside it", clip(name, 60))
                .remedy("name a Python script, or an LP or MPS file"));
        }
        let text = input::read_text(&path)?;
        let mut written = match input::extension(&path).as_str() {
            "lp" => Written::Lp(text),
            "mps" => Written::Mps(text),
            _ => Written::recognise(text),
        };
        if let Written::Script(source) = &mut written {
            source.support = neighbours::of(&path, &source.text);
            // An earlier run's output is no part of it, and would pass for this one's.
            let is_written = |name: &str| {
                let call = format!(r#"(?i)(write|export)\w*\(\s*["']{}["']"#, regex::escape(name));
                Regex::new(&call).is_ok_and(|call| call.is_match(&source.text))
            };
            source.support.retain(|(name, _)| !is_written(name));
        }
        Ok(Self { name: name.to_owned(), written, free_integrality })
    }

    /// Its part in a question's fingerprint, which is permanent.
    pub(super) fn add_to(&self, all: Fingerprinter) -> Fingerprinter {
        let all = all.field("reference").number(self.free_integrality.into());
        match &self.written {
            Written::Script(source) => all.field("script").field(source.fingerprint()),
            Written::Lp(text) => all.field("lp").field(text),
            Written::Mps(text) => all.field("mps").field(text),
        }
    }
}
