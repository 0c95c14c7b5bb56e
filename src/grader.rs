//! The library's public surface. All of it is a promise, so it is small.

use std::path::Path;

use serde_json::{Map, Value};

use crate::base::{Basis, Failure, Fault, Trial, Verdict};
use crate::candidate::{self, Flags};
use crate::grade::{Engine, Settings};
use crate::results::report;

/// A loaded suite that grades answers one at a time and stays warm between them.
///
/// Share one between threads to grade in parallel. It records nothing.
pub struct Grader(Engine);

impl Grader {
    /// Loads whatever `--cases` takes: a folder of problems, one problem, or a benchmark.
    /// A file whose encoding has to be assumed is named in a warning on standard error.
    ///
    /// # Errors
    /// The first fault in the cases, with its file and line.
    pub fn open(cases: impl AsRef<Path>) -> Result<Self, Fault> {
        Self::with(Some(cases.as_ref()), &Settings::default())
    }

    /// A grader for records that bring their own task or expected answer.
    ///
    /// # Errors
    /// If its threads cannot be started.
    pub fn without_cases() -> Result<Self, Fault> {
        Self::with(None, &Settings::default())
    }

    /// As [`open`](Self::open), but programs run without isolation. Only for code that you trust.
    ///
    /// # Errors
    /// As for `open`.
    pub fn open_unsandboxed(cases: impl AsRef<Path>) -> Result<Self, Fault> {
        Self::with(Some(cases.as_ref()), &Settings { sandboxed: false, ..Settings::default() })
    }

    /// Grades as `--strict` does, for rewards: an answer that had to be inferred from prose, or a
    /// model that the audit could not check, is [`Verdict::NoAnswer`].
    #[must_use]
    pub fn strict(mut self) -> Self {
        self.0.strict = true;
        self
    }

    fn with(cases: Option<&Path>, settings: &Settings) -> Result<Self, Fault> {
        crate::input::encoding::send_warnings_to(report::warn);
        let engine = Engine::open(cases.map(Path::to_owned).as_slice(), settings)?;
        match engine.suite.faults().first() {
            Some(fault) => Err(fault.clone()),
            None => Ok(Self(engine)),
        }
    }

    /// Grades one answer. Bad input and trouble of our own give [`Verdict::Error`], which must not
    /// be taken for a wrong answer.
    pub fn grade(&self, record: &Record) -> Graded {
        self.grade_json(&Value::Object(record.0.clone()).to_string())
    }

    /// The same for a record written as on a line of a JSON Lines file.
    pub fn grade_json(&self, record: &str) -> Graded {
        let read = candidate::from_json(record, self.0.surroundings(&Flags::default()));
        Graded(self.0.grade(read, 0, None))
    }
}

/// One answer to one problem.
#[derive(Clone, Debug)]
pub struct Record(Map<String, Value>);

impl Record {
    /// A raw chat reply, which holds a claim or a program.
    pub fn reply(problem: &str, text: &str) -> Self {
        Self(Map::new()).with("problem", problem).with("reply", text)
    }

    /// Source code, in a language such as `python` or `cpp`.
    pub fn program(problem: &str, language: &str, text: &str) -> Self {
        Self(Map::new()).with("problem", problem).with("language", language).with("program", text)
    }

    /// A raw chat reply to a task of its own, which is any row that `--cases` reads.
    pub fn with_task(task: Value, reply: &str) -> Self {
        Self(Map::from_iter([("task".to_owned(), task)])).with("reply", reply)
    }

    /// Says which of the problem's questions it answers.
    #[must_use]
    pub fn case(self, id: &str) -> Self {
        self.with("case", id)
    }

    fn with(mut self, field: &str, value: &str) -> Self {
        self.0.insert(field.to_owned(), value.into());
        self
    }
}

/// What was decided about one answer.
#[derive(Clone, Debug)]
pub struct Graded(Trial);

impl Graded {
    /// How it fared.
    pub fn verdict(&self) -> Verdict {
        self.0.judgement.verdict
    }

    /// The share of cases passed, from 0 to 1.
    pub fn score(&self) -> f64 {
        self.0.judgement.score
    }

    /// For prose, the value that was read.
    pub fn stated(&self) -> Option<&str> {
        self.0.judgement.stated.as_deref()
    }

    /// What the reading of a reply rests on.
    pub fn basis(&self) -> Option<Basis> {
        self.0.judgement.reading.as_ref()?.basis
    }

    /// The smallest failing input known.
    pub fn failure(&self) -> Option<&Failure> {
        self.0.judgement.failure.as_ref()
    }

    /// Sentences that say what is wrong.
    pub fn findings(&self) -> &[String] {
        &self.0.judgement.findings
    }

    /// Everything, as a line of `--format jsonl`.
    pub fn to_json(&self) -> String {
        report::json_line(&self.0)
    }
}
