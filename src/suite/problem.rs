//! A checked problem, whatever format it was read from.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::carried::Carried;
use super::function::{Function, Published};
use super::{Case, Package, Question, Tools};
use crate::base::{Compare, Fault, Fields, did_you_mean};
use crate::run::sandbox::Limits;

#[derive(Clone, Default)]
pub struct Problem {
    pub id: String,
    /// A published benchmark such as `HumanEval+`, or the name of its table. Empty for a folder.
    pub benchmark: String,
    /// Such as `difficulty`, `platform` and `contest_date` (`YYYY-MM-DD`).
    pub fields: Fields,
    /// Where new cases are saved.
    pub folder: Option<PathBuf>,
    pub title: Option<String>,
    /// What a model is shown when it is asked for code.
    pub statement: Option<String>,
    /// Turns a generated input into a question: `{input}` stands for it.
    pub question_template: Option<String>,
    pub limits: Limits,
    pub tools: Tools,
    pub compare: Compare,
    pub code: Code,
    /// For a row that carries its own tests.
    pub carried: Option<Arc<Carried>>,
    /// The inputs that a program is run on, or the argument lists of a user's own function.
    pub cases: Vec<Case>,
    pub questions: Vec<Question>,
    /// The bytes that letting go of it frees: none, unless it was decoded from a row.
    pub weight: usize,
    /// Each id's place among the cases and then the questions.
    pub(crate) places: OnceLock<HashMap<String, usize>>,
    pub(crate) has_inputs: OnceLock<bool>,
}

/// The code that a problem asks for, beside any questions.
#[derive(Clone, Default)]
pub enum Code {
    /// One that reads an input and prints an output.
    #[default]
    Program,
    /// The same, under a contest's rules.
    Contest(Package),
    Function(Arc<Function>),
}

impl Problem {
    /// As a candidate's `case`: the problem's code, not one of its questions.
    pub const PROGRAM: &'static str = "program";

    /// Gives a row's problem its id, which is also that of its question.
    pub(super) fn name(&mut self, id: String) {
        self.questions.iter_mut().for_each(|question| question.id.clone_from(&id));
        self.id = id;
    }

    pub fn package(&self) -> Option<&Package> {
        if let Code::Contest(package) = &self.code { Some(package) } else { None }
    }

    pub fn function(&self) -> Option<&Function> {
        if let Code::Function(function) = &self.code { Some(function) } else { None }
    }

    /// The tests that a benchmark's task has in place of `cases`.
    fn published(&self) -> Option<&Published> {
        self.function()?.published.as_ref()
    }

    fn place(&self, id: &str) -> Option<usize> {
        let places = self.places.get_or_init(|| {
            let questions = self.questions.iter().map(|question| &question.id);
            self.cases.iter().map(|case| &case.id).chain(questions).cloned().zip(0..).collect()
        });
        places.get(id).copied()
    }

    pub fn case_index(&self, id: &str) -> Option<usize> {
        self.place(id).filter(|&place| place < self.cases.len())
    }

    pub fn question_index(&self, id: &str) -> Option<usize> {
        self.place(id)?.checked_sub(self.cases.len())
    }

    pub fn question(&self, id: &str) -> Option<&Question> {
        self.questions.get(self.question_index(id)?)
    }

    /// Whether `id` is that of a question, or of an input that code runs on.
    pub fn has_case(&self, id: &str) -> bool {
        self.place(id).is_some() || self.published().is_some_and(|tests| tests.index(id).is_some())
    }

    /// The ids of the cases that code runs on.
    pub fn input_ids(&self) -> Vec<String> {
        match self.published() {
            Some(tests) => (0..tests.known()).map(|index| tests.id(index)).collect(),
            None => self.cases.iter().map(|case| case.id.clone()).collect(),
        }
    }

    pub fn unknown_case(&self, id: &str) -> Fault {
        let inputs = self.input_ids();
        let ids = self.questions.iter().map(|question| &question.id).chain(&inputs);
        fault!("the problem `{}` has no case `{id}`", self.id)
            .remedy(did_you_mean(id, ids.map(String::as_str).take(2000)))
    }

    /// Whether there is anything to run code on.
    pub fn takes_programs(&self) -> bool {
        !self.cases.is_empty() || self.published().is_some()
    }

    /// Whether any case or question has an input.
    pub fn has_inputs(&self) -> bool {
        let asks_one = || self.questions.iter().any(|question| question.input.is_some());
        *self.has_inputs.get_or_init(|| self.takes_programs() || asks_one())
    }

    /// A fault of the problem as a whole.
    pub fn fault(&self, cause: impl std::fmt::Display) -> Fault {
        match &self.folder {
            Some(folder) => Fault::in_file(folder, cause),
            None => fault!("{}: {cause}", self.id),
        }
    }
}
