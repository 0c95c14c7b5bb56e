//! A candidate, whatever file it came from. The serialised names are part of the stored formats.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::base::{Expect, Fingerprint, Fingerprinter};

/// The model of a candidate that names none.
pub const UNKNOWN_MODEL: &str = "unknown";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Candidate {
    /// Where it was read, as `path` or `path:line`. For people only: no part of its identity.
    pub origin: String,
    pub id: Option<String>,
    /// As the candidate spells it; the suite knows which problem that is.
    pub problem: String,
    pub case: Option<String>,
    /// The task that it came with, which stands in for a problem of the suite.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub task: Option<OwnTask>,
    pub model: String,
    /// `YYYY-MM-DD`, if one is stated.
    pub date: Option<String>,
    pub expect: Option<Expect>,
    pub answer: Answer,
    /// The other files of a program that has several, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub support: BTreeMap<String, String>,
    /// The options of a multiple choice, where the file says which the model was shown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub choices: Option<Choices>,
    #[serde(default)]
    pub generation: Generation,
    /// A record's other fields, carried through untouched.
    #[serde(default)]
    pub extra: BTreeMap<String, Box<RawValue>>,
}

impl Candidate {
    pub fn new(origin: impl Into<String>, problem: impl Into<String>, answer: Answer) -> Self {
        Self {
            origin: origin.into(),
            id: None,
            problem: problem.into(),
            case: None,
            task: None,
            model: UNKNOWN_MODEL.to_owned(),
            date: None,
            expect: None,
            answer,
            support: BTreeMap::new(),
            choices: None,
            generation: Generation::default(),
            extra: BTreeMap::new(),
        }
    }

    /// Adds a field to those carried through, unless it is null.
    pub fn carry(&mut self, key: &str, value: &serde_json::Value) {
        if let (false, Ok(raw)) = (value.is_null(), serde_json::value::to_raw_value(value)) {
            self.extra.insert(key.to_owned(), raw);
        }
    }

    /// `support`, as a build takes it.
    pub fn support_files(&self) -> impl Iterator<Item = (String, Vec<u8>)> {
        self.support.iter().map(|(name, text)| (name.clone(), text.clone().into_bytes()))
    }

    /// What to call it: its id, or else where it came from.
    pub fn name(&self) -> &str {
        self.id.as_deref().unwrap_or(&self.origin)
    }
}

/// A record's own task: a row such as `--cases` reads.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OwnTask {
    /// Of the row's content, whatever the order of its keys and its spacing.
    pub key: Fingerprint,
    /// The benchmark that it counts for, unless the row is in a published one.
    pub benchmark: String,
    /// JSON as Python writes it, shared by the task's samples. Empty where it is stored apart.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub row: Arc<str>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Choices {
    /// In the order that they were lettered in.
    pub texts: Vec<String>,
    /// They were not as the suite had them when the answer was read, and so are part of its identity.
    pub rearranged: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    /// A raw chat reply, holding a claim or a program.
    Reply(String),
    /// What a program printed for one case.
    Output(String),
    /// `language` is the name of an entry in the language table, whichever alias was written.
    Program { language: String, text: String },
    /// Code that continues a function task's prompt.
    Completion(String),
    /// A whole solution, run after the prompt's imports and helpers.
    Solution(String),
    /// No answer came, and why: a failed row of a provider's batch, say. Always an `error`.
    Unavailable(String),
}

impl Answer {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Reply(_) => "reply",
            Self::Output(_) => "output",
            Self::Program { .. } => "program",
            Self::Completion(_) => "completion",
            Self::Solution(_) => "solution",
            Self::Unavailable(_) => "unavailable",
        }
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Reply(text)
            | Self::Output(text)
            | Self::Program { text, .. }
            | Self::Completion(text)
            | Self::Solution(text)
            | Self::Unavailable(text) => text,
        }
    }

    pub fn language(&self) -> Option<&str> {
        match self {
            Self::Program { language, .. } => Some(language),
            _ => None,
        }
    }

    /// The language of an answer that is code and nothing else.
    pub fn code_language(&self) -> Option<&str> {
        let is_python = matches!(self, Self::Completion(_) | Self::Solution(_));
        self.language().or(is_python.then_some("python"))
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprinter::new("answer")
            .field(self.kind())
            .optional(self.language())
            .field(self.text())
            .finish()
    }
}

/// How the answer was produced, as far as its file says. Records and front matter use these names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Generation {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finish_reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input_tokens: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_tokens: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latency_ms: Option<u64>,
    /// 0 for a first attempt; K for the reply to the K-th counterexample.
    #[serde(skip_serializing_if = "is_zero")]
    pub repair_round: u32,
    /// The `id` of the first attempt that a repair goes back to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repair_of: Option<String>,
}

fn is_zero(round: &u32) -> bool {
    *round == 0
}

impl Generation {
    /// Whether the provider's content filter withheld the reply, or the rest of it.
    pub fn was_blocked(&self) -> bool {
        const REASONS: [&str; 7] = [
            "content_filter",
            "refusal",
            "safety",
            "recitation",
            "blocklist",
            "prohibited",
            "spii",
        ];
        let reason = self.finish_reason.as_deref().unwrap_or_default().to_ascii_lowercase();
        REASONS.iter().any(|start| reason.starts_with(start))
    }

    /// Whether the provider stopped the reply at its token limit.
    pub fn was_cut_off(&self) -> bool {
        matches!(
            self.finish_reason.as_deref(),
            Some(
                "length"
                    | "max_tokens"
                    | "max_output_tokens"
                    | "model_length"
                    | "model_context_window_exceeded"
            )
        )
    }
}
