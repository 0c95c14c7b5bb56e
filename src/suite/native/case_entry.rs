//! Checks one entry under `cases:` and makes a case or a question of it.

use regex::Regex;
use serde_json::Value;

use super::schema::{CaseEntry, Integrality, ProblemFile};
use super::{File, is_main_file};
use crate::base::{Compare, Fault, Tolerance, did_you_mean};
use crate::reply::claim::{Kind, Rules};
use crate::reply::structure::Leniency;
use crate::suite::{Case, Data, Problem, Question, ReferenceModel, Wanted};

/// What a question takes from its problem unless it says otherwise.
pub struct Defaults {
    tolerance: Tolerance,
    pattern: Option<Regex>,
    leniency: Leniency,
}

impl Defaults {
    pub fn of(file: &File, written: &ProblemFile) -> Result<Self, Fault> {
        let pattern = pattern(file, "pattern", written.pattern.as_deref())?;
        let unordered =
            unordered(file, "unordered", written.unordered.as_ref())?.unwrap_or_default();
        let leniency = Leniency { unordered, ignore: written.ignore.clone().unwrap_or_default() };
        Ok(Self { tolerance: written.tolerance.unwrap_or_default(), pattern, leniency })
    }
}

pub fn tolerance(file: &File, node: &str, written: Option<Tolerance>) -> Result<Tolerance, Fault> {
    let tolerance = written.unwrap_or_default();
    let mut bounds = [tolerance.absolute, tolerance.relative].into_iter().flatten();
    if bounds.all(|bound| bound.is_finite() && bound >= 0.0) {
        return Ok(tolerance);
    }
    Err(file.fault(node, "a tolerance must be a finite number, 0 or more"))
}

fn pattern(file: &File, node: &str, written: Option<&str>) -> Result<Option<Regex>, Fault> {
    let compiled = written.map(Regex::new).transpose();
    compiled.map_err(|error| {
        file.fault(node, format!("the pattern is not a regular expression: {error}"))
    })
}

fn unordered(
    file: &File,
    node: &str,
    written: Option<&Value>,
) -> Result<Option<Vec<String>>, Fault> {
    let paths = |written: &Value| match written {
        Value::Bool(all) => Ok(all.then(|| "**".into()).into_iter().collect()),
        list => serde_json::from_value(list.clone())
            .map_err(|_| file.fault(node, "`unordered` is true, false or a list of paths")),
    };
    written.map(paths).transpose()
}

pub fn add(
    problem: &mut Problem,
    file: &File,
    index: usize,
    entry: CaseEntry,
    defaults: &Defaults,
) -> Result<(), Fault> {
    let node = format!("cases.{index}");
    let id = entry.id.clone().unwrap_or_else(|| {
        let stem = file.path.file_stem().filter(|_| !is_main_file(&file.path));
        format!("{}-{}", stem.map_or("case".into(), |stem| stem.to_string_lossy()), index + 1)
    });
    let written = Written { problem, file, node, id };
    if written.id.trim().is_empty() {
        return Err(written.fault("id", "its id is empty"));
    }
    let input = written.input(&entry)?;
    let expected = written.expected(&entry);
    let asks_model = entry.answer.as_deref().is_some_and(|it| it.eq_ignore_ascii_case("model"));
    let is_settled = expected.is_some() || entry.reference.is_some() || asks_model;
    if !is_settled && (input.is_none() || problem.tools.oracle.is_none()) {
        return Err(written
            .fault("id", "nothing says what the right answer is")
            .remedy("give it an `expected`, or an `input` and the problem an `oracle`"));
    }
    if let Some(text) = entry.question.clone() {
        let question = written.question(entry, text, input, expected, defaults)?;
        problem.questions.push(question);
    } else {
        let case = written.input_case(&entry, input, expected)?;
        problem.cases.push(case);
    }
    Ok(())
}

struct Written<'a> {
    problem: &'a Problem,
    file: &'a File,
    node: String,
    id: String,
}

impl Written<'_> {
    fn at(&self, key: &str) -> String {
        format!("{}.{key}", self.node)
    }

    fn fault(&self, key: &str, cause: impl std::fmt::Display) -> Fault {
        self.file.place(&self.at(key)).fault(&self.id, cause)
    }

    fn input(&self, entry: &CaseEntry) -> Result<Option<String>, Fault> {
        match (&entry.args, &entry.input) {
            (None, input) => Ok(input.clone()),
            (Some(_), _) if self.problem.function().is_none() => Err(self
                .fault("args", "`args` belongs to function problems")
                .remedy("write `input`, or name the problem's `function`")),
            (Some(_), Some(_)) => {
                Err(self.fault("args", "it has both `args` and `input`").remedy("keep one"))
            }
            (Some(_), None) => Ok(self.file.document.json(&self.at("args"))),
        }
    }

    fn expected(&self, entry: &CaseEntry) -> Option<String> {
        entry.expected?;
        let (document, node) = (&self.file.document, self.at("expected"));
        // Beside `args` it is data; beside `input`, a Python literal as the input is.
        if entry.args.is_some() && entry.question.is_none() {
            return document.json(&node);
        }
        document.scalar(&node).or_else(|| document.json(&node).filter(|json| json != "null"))
    }

    fn input_case(
        &self,
        entry: &CaseEntry,
        input: Option<String>,
        expected: Option<String>,
    ) -> Result<Case, Fault> {
        let for_questions = [
            ("answer", entry.answer.is_some()),
            ("reference", entry.reference.is_some()),
            ("integrality", entry.integrality.is_some()),
            ("accept", !entry.accept.is_empty()),
            ("choices", !entry.choices.is_empty()),
            ("pattern", entry.pattern.is_some()),
            ("unordered", entry.unordered.is_some()),
            ("ignore", entry.ignore.is_some()),
            ("fields", !entry.fields.is_empty()),
            ("source", entry.source.is_some()),
            ("tolerance", entry.tolerance.is_some() && self.problem.function().is_some()),
        ];
        if let Some((key, _)) = for_questions.iter().find(|(_, given)| *given) {
            let fault = self.fault(key, format!("`{key}` belongs to a question"));
            return Err(fault.remedy("add a `question`, or remove it"));
        }
        let input = Data::Inline(input.unwrap_or_default());
        let place = self.file.place(&self.node);
        let mut case = Case::new(self.id.clone(), place, input, expected.map(Data::Inline));
        if entry.tolerance.is_some() {
            let tolerance = tolerance(self.file, &self.at("tolerance"), entry.tolerance)?;
            case.setting.compare = Some(Compare::Tokens(tolerance));
        }
        Ok(case)
    }

    fn question(
        &self,
        entry: CaseEntry,
        text: String,
        input: Option<String>,
        expected: Option<String>,
        defaults: &Defaults,
    ) -> Result<Question, Fault> {
        let (wanted, kind) = self.wanted(entry.answer.as_deref())?;
        let reference = self.reference(&entry, wanted)?;
        if !matches!(wanted, Wanted::Value | Wanted::Json)
            && reference.is_none()
            && (input.is_none() || self.problem.tools.builtin().is_none())
        {
            let or = if wanted == Wanted::Model { "a `reference`, or " } else { "" };
            let cause = format!("this kind of answer needs {or}an `input` and a built-in oracle");
            return Err(self.fault("answer", cause));
        }
        let tolerance = entry.tolerance.or(Some(defaults.tolerance));
        let rules = Rules {
            kind,
            accept: entry.accept,
            choices: entry.choices,
            tolerance: self::tolerance(self.file, &self.at("tolerance"), tolerance)?,
            pattern: pattern(self.file, &self.at("pattern"), entry.pattern.as_deref())?
                .or_else(|| defaults.pattern.clone()),
            ..Rules::default()
        };
        let mut question = Question {
            id: self.id.clone(),
            place: self.file.place(&self.node),
            text,
            input,
            expected,
            source: entry.source,
            wanted,
            reference,
            rules,
            fields: entry.fields,
        };
        let unordered = unordered(self.file, &self.at("unordered"), entry.unordered.as_ref())?;
        if question.wants_json() {
            question.rules.leniency = Leniency {
                unordered: unordered.unwrap_or_else(|| defaults.leniency.unordered.clone()),
                ignore: entry.ignore.unwrap_or_else(|| defaults.leniency.ignore.clone()),
            };
        } else if unordered.is_some() || entry.ignore.is_some() {
            let key = if unordered.is_some() { "unordered" } else { "ignore" };
            let fault = self.fault(key, format!("`{key}` belongs to an answer that is JSON"));
            return Err(fault.remedy("add `answer: json`, or remove it"));
        }
        Ok(question)
    }

    fn reference(
        &self,
        entry: &CaseEntry,
        wanted: Wanted,
    ) -> Result<Option<ReferenceModel>, Fault> {
        let refuse = |key, cause, remedy| Err(self.fault(key, cause).remedy(remedy));
        match &entry.reference {
            None if entry.integrality.is_some() => refuse(
                "integrality",
                "`integrality` belongs to a `reference`",
                "add one, or remove it",
            ),
            None => Ok(None),
            Some(_) if wanted != Wanted::Model => refuse(
                "reference",
                "`reference` belongs to an answer that is a model",
                "add `answer: model`, or write `expected`",
            ),
            Some(_) if entry.input.is_some() => {
                refuse("input", "a `reference` reads no `input`", "remove one of them")
            }
            Some(given) => {
                let is_free = entry.integrality == Some(Integrality::Free);
                let read = ReferenceModel::read(given, self.file.path.parent(), is_free);
                read.map(Some).map_err(|why| self.fault("reference", why))
            }
        }
    }

    fn wanted(&self, answer: Option<&str>) -> Result<(Wanted, Option<Kind>), Fault> {
        let Some(answer) = answer else { return Ok((Wanted::Value, None)) };
        let witnesses = self.problem.tools.builtin().map_or(&[][..], |offer| offer.witnesses);
        let known: Vec<(&str, Wanted, Option<Kind>)> = (witnesses.iter())
            .map(|&name| (name, Wanted::Witness(name), None))
            .chain(Kind::NAMES.map(|(name, kind)| (name, Wanted::Value, Some(kind))))
            .chain([("json", Wanted::Json, None), ("model", Wanted::Model, None)])
            .collect();
        let found = known.iter().find(|(name, ..)| name.eq_ignore_ascii_case(answer));
        found.map(|&(_, wanted, kind)| (wanted, kind)).ok_or_else(|| {
            let fault = self.fault(
                "answer",
                format!("`answer` names a kind of answer, and `{answer}` is none"),
            );
            if answer.contains(|c: char| c.is_ascii_digit()) {
                return fault.remedy("the right value goes in `expected`");
            }
            fault.remedy(did_you_mean(answer, known.iter().map(|(name, ..)| *name)))
        })
    }
}
