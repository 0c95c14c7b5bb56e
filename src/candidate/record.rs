//! Turns the fields of one record, or of front matter, into a candidate.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::origin::Origin;
use crate::base::text::clip;
use crate::base::{Answer, Candidate, Expect, Fault, Generation, UNKNOWN_MODEL, did_you_mean};
use crate::input::json::{self, Object};
use crate::input::parse_date;
use crate::input::yaml::{Entry, Node};
use crate::reply::code;
use crate::suite::Problem;

/// The fields that describe an answer.
const DESCRIPTION: [&str; 13] = [
    "problem",
    "task_id",
    "id",
    "case",
    "model",
    "date",
    "expect",
    "finish_reason",
    "input_tokens",
    "output_tokens",
    "latency_ms",
    "repair_round",
    "repair_of",
];

/// The fields that hold one.
const ANSWERS: [&str; 5] = ["reply", "output", "program", "solution", "completion"];

/// Whether a document may keep its list of records under this key.
pub fn is_list(key: &str) -> bool {
    ["candidates", "records"].contains(&key)
}

pub fn is_description(key: &str) -> bool {
    DESCRIPTION.contains(&key)
}

pub fn is_field(key: &str) -> bool {
    is_description(key) || ANSWERS.contains(&key)
}

/// Whether a member of a JSON object makes it a record of ours, whatever else it holds.
pub fn holds_answer(key: &str, value: &RawValue) -> bool {
    ANSWERS.contains(&key) && value.get().starts_with('"')
}

/// The known key that `key` is one slip of the finger away from.
pub fn near_miss(key: &str) -> Option<&'static str> {
    const WORDS: [&str; 9] =
        ["data", "mode", "base", "rate", "cause", "gate", "late", "replay", "cast"];
    if !(3..20).contains(&key.len()) || WORDS.contains(&key) {
        return None;
    }
    let known = DESCRIPTION.into_iter().chain(ANSWERS).chain(["language"]);
    known.filter(|known| known.len() > 2).find(|known| strsim::damerau_levenshtein(key, known) == 1)
}

#[derive(Clone, Copy)]
enum FieldValue<'a> {
    Json(&'a RawValue),
    Yaml(&'a Node),
    Cell(&'a str),
}

impl FieldValue<'_> {
    fn is_null(self) -> bool {
        match self {
            Self::Json(value) => value.get() == "null",
            Self::Yaml(node) => node.is_null(),
            Self::Cell(text) => text.is_empty(),
        }
    }

    fn text(self) -> Option<String> {
        match self {
            Self::Json(value) => json::scalar(value),
            Self::Yaml(node) => node.text().map(str::to_owned),
            Self::Cell(text) => Some(text.to_owned()),
        }
    }

    fn json(self) -> Option<Box<RawValue>> {
        match self {
            Self::Json(value) if !value.get().contains(['\n', '\r']) => Some(value.to_owned()),
            // Indented JSON would break the one-line formats that the value is carried into.
            Self::Json(value) => {
                RawValue::from_string(value.get().split(['\n', '\r']).map(str::trim).collect()).ok()
            }
            Self::Yaml(node) => RawValue::from_string(node.json()).ok(),
            Self::Cell(text) => serde_json::value::to_raw_value(text).ok(),
        }
    }
}

struct Field<'a> {
    key: &'a str,
    /// The key in lower case, without stray spaces.
    name: Cow<'a, str>,
    value: FieldValue<'a>,
    line: Option<usize>,
}

impl<'a> Field<'a> {
    fn new(key: &'a str, value: FieldValue<'a>, line: usize) -> Self {
        let name = if key.bytes().any(|byte| byte.is_ascii_uppercase() || byte == b' ') {
            key.trim().to_ascii_lowercase().replace(' ', "_").into()
        } else {
            key.into()
        };
        Self { key, name, value, line: Some(line) }
    }
}

/// The fields that have not been used yet. Those left at the end are carried through.
struct Unread<'a> {
    fields: Vec<Field<'a>>,
    line: Option<usize>,
    origin: &'a Origin<'a>,
}

pub fn from_json(
    object: &Object<'_>,
    line: usize,
    origin: &Origin<'_>,
) -> Result<Candidate, Fault> {
    let fields = object.0.iter().map(|(key, value)| Field::new(key, FieldValue::Json(value), line));
    Unread { fields: fields.collect(), line: Some(line), origin }.candidate()
}

/// A record less its task and its answer, which is of this kind.
pub fn of_own_task(
    object: &Object<'_>,
    (kind, text): (&str, Option<String>),
    problem: &Problem,
    line: usize,
    origin: &Origin<'_>,
) -> Result<Candidate, Fault> {
    let fields = object.0.iter().map(|(key, value)| Field::new(key, FieldValue::Json(value), line));
    let mut record = Unread { fields: fields.collect(), line: Some(line), origin };
    let answer = match text {
        Some(text) => record.answer_of(kind, text)?,
        None => Answer::Unavailable(format!("the record's `{kind}` is empty")),
    };
    let name = record.word(if record.has("task_id") { "task_id" } else { "problem" })?;
    let name = name.unwrap_or_else(|| problem.stated_id().to_owned());
    let case = record.word("case")?.filter(|case| problem.has_case(case));
    Ok(Candidate { case, ..record.describe_for(name, answer)? })
}

pub fn from_yaml(entries: &[Entry], line: usize, origin: &Origin<'_>) -> Result<Candidate, Fault> {
    Unread::typed_by_hand(entries, Some(line), origin)?.candidate()
}

pub fn from_cells(
    header: &[String],
    cells: &[String],
    line: usize,
    origin: &Origin<'_>,
) -> Result<Candidate, Fault> {
    let named = header.iter().zip(cells).filter(|(key, _)| !key.is_empty());
    let fields = named.map(|(key, cell)| Field::new(key, FieldValue::Cell(cell), line));
    Unread { fields: fields.collect(), line: Some(line), origin }.candidate()
}

pub fn from_front_matter(
    entries: &[Entry],
    answer: Answer,
    origin: &Origin<'_>,
) -> Result<Candidate, Fault> {
    Unread::typed_by_hand(entries, None, origin)?.describe(answer)
}

impl<'a> Unread<'a> {
    /// People type YAML, so a key that is nearly a known one is a slip, not a field of their own.
    fn typed_by_hand(
        entries: &'a [Entry],
        line: Option<usize>,
        origin: &'a Origin<'a>,
    ) -> Result<Self, Fault> {
        let fields = entries.iter().map(|e| Field::new(&e.key, FieldValue::Yaml(&e.value), e.line));
        let record = Self { fields: fields.collect(), line, origin };
        record.slip(|_| true).map_or(Ok(record), Err)
    }

    /// A fault for a key that nearly spells a missing one that `matters`.
    fn slip(&self, matters: impl Fn(&str) -> bool) -> Option<Fault> {
        self.fields.iter().find_map(|field| {
            let is_verdict =
                || field.value.text().is_some_and(|text| text.parse::<Expect>().is_ok());
            let meant = match field.name.as_ref() {
                "expected" | "except" if is_verdict() => "expect",
                name => near_miss(name)?,
            };
            (matters(meant) && self.position(meant).is_none()).then(|| {
                let fault = self.origin.fault(field.line, format!("unknown key `{}`", field.key));
                fault.remedy(format!("did you mean `{meant}`?"))
            })
        })
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }

    fn line_of(&self, name: &str) -> Option<usize> {
        self.position(name).map_or(self.line, |at| self.fields[at].line)
    }

    fn has(&self, name: &str) -> bool {
        self.position(name).is_some_and(|at| !self.fields[at].value.is_null())
    }

    /// Takes a field that must be text, a number or null.
    fn text(&mut self, name: &str) -> Result<Option<String>, Fault> {
        let Some(at) = self.position(name) else { return Ok(None) };
        let field = self.fields.remove(at);
        if self.position(name).is_some() {
            let fault = self.origin.fault(self.line_of(name), format!("duplicate key `{name}`"));
            return Err(fault.remedy("keep one of the two"));
        }
        let text = field.value.text();
        if text.is_none() && !field.value.is_null() {
            let fault = self.origin.fault(field.line, format!("`{name}` is a list or a map"));
            return Err(fault.remedy("write it as text, in quotes"));
        }
        Ok(text)
    }

    /// Takes a name, for which an empty text says nothing.
    fn word(&mut self, name: &str) -> Result<Option<String>, Fault> {
        Ok(self.text(name)?.map(|text| text.trim().to_owned()).filter(|word| !word.is_empty()))
    }

    fn parsed<T, E: std::fmt::Display>(
        &mut self,
        name: &str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Result<Option<T>, Fault> {
        let line = self.line_of(name);
        let word = self.word(name)?;
        word.map(|word| parse(&word).map_err(|cause| self.origin.fault(line, cause))).transpose()
    }

    /// Takes a count. Anything else under its name is carried through like an unknown field.
    fn count(&mut self, name: &str) -> Option<u64> {
        let at = self.position(name)?;
        let number: f64 = self.fields[at].value.text()?.trim().parse().ok()?;
        (0.0..1e15).contains(&number).then(|| {
            self.fields.remove(at);
            number.round() as u64
        })
    }

    fn candidate(mut self) -> Result<Candidate, Fault> {
        let answer = self.answer()?;
        self.describe(answer)
    }

    fn answer(&mut self) -> Result<Answer, Fault> {
        let mut present = ANSWERS.into_iter().filter(|name| self.has(name));
        let kind = match (present.next(), present.next()) {
            (Some(kind), None) | (Some(kind @ "solution"), Some("completion")) => kind,
            (Some(one), Some(other)) => {
                let cause = format!("the record has both `{one}` and `{other}`");
                let fault = self.origin.fault(self.line, cause);
                return Err(fault.remedy("keep the one to be graded, and rename the other"));
            }
            (None, _) => return self.missing_answer(),
        };
        let text = self.text(kind)?.unwrap_or_default();
        self.answer_of(kind, text)
    }

    fn answer_of(&mut self, kind: &str, text: String) -> Result<Answer, Fault> {
        Ok(match kind {
            "reply" => Answer::Reply(text),
            "output" => Answer::Output(text),
            "solution" => Answer::Solution(text),
            "completion" => Answer::Completion(text),
            _ => Answer::Program { language: self.language(&text)?, text },
        })
    }

    fn missing_answer(&mut self) -> Result<Answer, Fault> {
        if let Some(name) = ANSWERS.into_iter().find(|name| self.position(name).is_some()) {
            self.text(name)?;
            return Ok(Answer::Unavailable(format!("the record's `{name}` is empty")));
        }
        if let Some(slip) = self.slip(|meant| ANSWERS.contains(&meant)) {
            return Err(slip);
        }
        let usual = ["response", "answer", "text", "content", "generation", "prediction", "code"];
        let remedy = match usual.into_iter().find(|name| self.has(name)) {
            Some("code") => {
                "rename `code` to `program`, or to `solution` for a function".to_owned()
            }
            Some(name) => format!("if `{name}` is what the model wrote, rename it to `reply`"),
            None => {
                "give it one of `reply`, `output`, `program`, `completion` or `solution`".into()
            }
        };
        Err(self.origin.fault(self.line, "the record has no answer").remedy(remedy))
    }

    fn language(&mut self, program: &str) -> Result<String, Fault> {
        let languages = self.origin.around.languages;
        let line = self.line_of("language");
        let stated = self.word("language")?;
        let name = stated.as_deref().or_else(|| code::evident_language(program));
        if let Some(language) = name.and_then(|name| languages.named(name)) {
            return Ok(language.to_owned());
        }
        Err(match name {
            Some(name) => self
                .origin
                .fault(line, format!("unknown language `{}`", clip(name, 40)))
                .remedy(did_you_mean(name, languages.names())),
            None => self
                .origin
                .fault(line, "`program` has no `language`, and its text does not show one")
                .remedy(format!("add one of {}", languages.names().join(", "))),
        })
    }

    fn problem(&mut self) -> Result<String, Fault> {
        // Some data sets keep the statement in `problem`, beside a `task_id`.
        let knows = |at: usize| {
            self.fields[at].value.text().is_some_and(|id| self.origin.around.suite.knows(&id))
        };
        let by_task = self.has("task_id") && !self.position("problem").is_some_and(knows);
        if let Some(problem) = self.word(if by_task { "task_id" } else { "problem" })? {
            return Ok(problem);
        }
        // As contest benchmarks call their ids.
        let by_other_name = |fault: Fault| {
            let mut ids = ["question_id", "problem_id", "hash_id"].into_iter();
            let id = ids.find_map(|name| self.fields[self.position(name)?].value.text());
            id.ok_or_else(|| fault.at_line(self.line))
        };
        match self.slip(|meant| matches!(meant, "problem" | "task_id")) {
            Some(slip) => Err(slip),
            None => self.origin.problem.clone().or_else(by_other_name),
        }
    }

    fn describe(mut self, answer: Answer) -> Result<Candidate, Fault> {
        let problem = self.problem()?;
        self.describe_for(problem, answer)
    }

    fn describe_for(mut self, problem: String, answer: Answer) -> Result<Candidate, Fault> {
        let origin = self.origin;
        let model = self.word("model")?.or_else(|| origin.model.clone());
        Ok(Candidate {
            origin: origin.at(self.line),
            id: self.word("id")?,
            case: self.word("case")?.or_else(|| origin.case(&problem, &answer)),
            problem,
            task: None,
            model: model.unwrap_or_else(|| UNKNOWN_MODEL.to_owned()),
            date: match self.parsed("date", parse_date)? {
                None => origin.date.clone()?,
                stated => stated,
            },
            expect: self.parsed("expect", str::parse)?,
            answer,
            support: BTreeMap::new(),
            choices: None,
            generation: Generation {
                finish_reason: self.word("finish_reason")?,
                input_tokens: self.count("input_tokens"),
                output_tokens: self.count("output_tokens"),
                latency_ms: self.count("latency_ms"),
                repair_round: self.parsed("repair_round", round)?.unwrap_or(0),
                repair_of: self.word("repair_of")?,
            },
            extra: self.rest(),
        })
    }

    fn rest(&self) -> BTreeMap<String, Box<RawValue>> {
        self.fields.iter().filter_map(|f| Some((f.key.to_owned(), f.value.json()?))).collect()
    }
}

fn round(text: &str) -> Result<u32, Fault> {
    let cause = format!("`repair_round` cannot be `{}`", clip(text, 40));
    text.trim_end_matches(".0")
        .parse()
        .map_err(|_| Fault::new(cause).remedy("write a whole number"))
}
