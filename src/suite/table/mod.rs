//! Question sets: a table in any format, with a row for each question.

mod choices;
mod columns;
mod fields;
mod model;
mod own;
mod rows;
mod survey;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use serde_json::value::RawValue;

pub use columns::is_column;
pub use fields::benchmark_of;

use self::choices::{Numbering, OptionList};
use self::columns::Columns;
use self::rows::{Cell, Row};
use super::{Place, Problem, Question, Wanted};
use crate::base::text::clip;
use crate::base::{Fault, Tolerance};
use crate::reply::claim::{Kind, Rules};
use crate::reply::structure::{Leniency, is_mapping};

/// Columns whose list of texts is a list of right answers, by the custom of the sets that use them.
const ALTERNATIVES: [&str; 3] = ["target", "answers", "ideal"];

/// The same in a training row, where the list may also be spelt in a text.
const GROUND_TRUTH: &str = "reward_model.ground_truth";

/// The answer types of HLE, TheoremQA, MathVista and OlympiadBench. They are not drawn as ours
/// are, so they leave the kind to follow from the expected value.
const PUBLISHED_TYPES: [&str; 11] = [
    "exactMatch",
    "multipleChoice",
    "float",
    "bool",
    "option",
    "list of integer",
    "list of float",
    "numerical",
    "equation",
    "interval",
    "tuple",
];

/// The number of digits after `mark`, if the text is digits around one such mark.
fn decimals(text: &str, mark: char) -> Option<usize> {
    let (whole, fraction) = text.trim_start_matches('-').split_once(mark)?;
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    (is_number(whole) && is_number(fraction)).then_some(fraction.len())
}

/// What a table's rows say as a whole, which is needed to read any one of them.
#[derive(Clone)]
pub struct Table {
    /// Of the shard whose rows it reads.
    pub path: PathBuf,
    benchmark: String,
    mapped: Vec<(String, String)>,
    columns: Columns,
    numbering: Option<Numbering>,
    decimal_commas: bool,
}

impl Table {
    fn cell<'r>(&self, row: &'r Row, role: &str) -> Option<&'r Cell> {
        row.get(self.columns.name(role)?)
    }

    fn choices(&self, row: &Row) -> Option<OptionList> {
        OptionList::of(row, self.cell(row, "choices"), &self.cell(row, "expected")?.text())
    }

    fn fault(
        &self,
        row: &Row,
        cause: impl std::fmt::Display,
        remedy: impl std::fmt::Display,
    ) -> Fault {
        Fault::in_file(&self.path, cause).at_line(row.line).remedy(remedy)
    }

    fn row(&self, line: usize, text: &str) -> Result<Row, Fault> {
        Row::read(&self.path, line, text, &self.mapped)
    }

    /// In a table without ids, its id is empty.
    pub fn problem(&self, line: usize, text: &str) -> Result<Problem, Fault> {
        let row = &self.row(line, text)?;
        let question = self.question(row)?;
        let id = question.id.clone();
        let (benchmark, mut fields) = (self.benchmark.clone(), fields::of(row, &self.columns));
        fields.retain(|name, text| {
            !(choices::is_option(name) && question.rules.choices.contains(text))
        });
        fields.retain(|name, _| question.reference.is_none() || name != "reference");
        Ok(Problem { id, benchmark, fields, questions: vec![question], ..Default::default() })
    }

    fn question(&self, row: &Row) -> Result<Question, Fault> {
        let id = match self.columns.name("id") {
            None => String::new(),
            Some(column) => {
                row.get(column).map(Cell::text).filter(|id| !id.is_empty()).ok_or_else(|| {
                    self.fault(
                        row,
                        format!("the row has no `{column}`"),
                        "give every row one, or none",
                    )
                })?
            }
        };
        let place = Place { file: self.path.clone(), line: Some(row.line) };
        let text = self.cell(row, "question").map(question_text).unwrap_or_default();
        let asked = Question { id, place, text, ..Default::default() };
        if let reference @ Some(_) = self.reference(row)? {
            let rules = Rules { tolerance: self.tolerance(row)?, ..Rules::default() };
            let expected = self.stated_optimum(row)?;
            return Ok(Question { expected, wanted: Wanted::Model, reference, rules, ..asked });
        }
        let is_json = self
            .cell(row, "answer_type")
            .is_some_and(|cell| cell.text().eq_ignore_ascii_case("json"));
        let mut answers = self.answers(row, is_json)?.into_iter();
        let mut expected = answers.next().filter(|answer| !answer.is_empty()).ok_or_else(|| {
            let column = self.columns.name("expected").unwrap_or("expected");
            self.fault(row, format!("the row has no `{column}`"), "fill it in, or remove the row")
        })?;
        let mut rules = Rules {
            kind: if is_json { None } else { self.kind(row)? },
            accept: answers.collect(),
            tolerance: self.tolerance(row)?,
            ..Rules::default()
        };
        if let Some(choices) = self.choices(row) {
            let letter = choices.letter(&expected, self.numbering);
            expected = letter.map_err(|(cause, remedy)| self.fault(row, cause, remedy))?;
            (rules.kind, rules.choices) = (Some(Kind::Choice), choices.texts);
        }
        let mut question = Question {
            expected: Some(expected),
            wanted: if is_json { Wanted::Json } else { Wanted::Value },
            rules,
            ..asked
        };
        if question.wants_json() {
            question.rules.leniency = self.leniency(row);
        }
        Ok(question)
    }

    /// The expected answer, then any others that are accepted.
    fn answers(&self, row: &Row, is_json: bool) -> Result<Vec<String>, Fault> {
        let column = self.columns.name("expected").unwrap_or_default();
        // SQuAD's `answers` is a map of texts and their places.
        let is_map = matches!(row.get(column), Some(Cell::Map(_))) && column != "answers";
        if let Some(expected) =
            row.json(column).filter(|json| is_json || is_map && is_mapping(json))
        {
            let others = self.columns.name("accept").and_then(|accept| row.json(accept));
            let listed = |json: &str| {
                let items: Vec<&RawValue> = serde_json::from_str(json).ok()?;
                Some(items.into_iter().map(|item| item.get().to_owned()).collect())
            };
            let others = others.map(|json| listed(&json).unwrap_or_else(|| vec![json]));
            return Ok([vec![expected], others.unwrap_or_default()].concat());
        }
        let is_text = |cell: &Cell| matches!(cell, Cell::Text(_));
        let spelt =
            row.get(column).filter(|_| column.starts_with(GROUND_TRUTH)).and_then(Cell::texts);
        let mut answers = match row.get(column) {
            None => Vec::new(),
            _ if spelt.is_some() => spelt.unwrap_or_default(),
            Some(Cell::Map(_)) => {
                return Err(self.fault(
                    row,
                    format!("`{column}` is a map"),
                    "write the answer as text or a number, or give it the `answer_type` json",
                ));
            }
            Some(Cell::List(items))
                if items.iter().all(is_text)
                    && column != "expected"
                    && !self.columns.is_mapped("expected") =>
            {
                if items.len() > 1 && !ALTERNATIVES.contains(&column) {
                    let remedy = format!(
                        "pass --columns accept={column} if any one is right, or --columns expected={column} if all are needed"
                    );
                    return Err(self.fault(
                        row,
                        format!("the list in `{column}` is ambiguous"),
                        remedy,
                    ));
                }
                items.iter().map(Cell::text).collect()
            }
            Some(cell) => vec![self.plain_number(row, final_value(&cell.text()))?],
        };
        match self.cell(row, "accept").map(Cell::structured) {
            Some(Cell::List(items)) => answers.extend(items.iter().map(Cell::text)),
            Some(cell) => answers.extend(cell.text().split('|').map(|one| one.trim().to_owned())),
            None => {}
        }
        Ok(answers)
    }

    fn plain_number(&self, row: &Row, text: &str) -> Result<String, Fault> {
        match decimals(text, ',').filter(|_| self.decimal_commas) {
            Some(3) if !text.trim_start_matches('-').starts_with('0') => {
                let remedy =
                    format!("write {} or {}", text.replace(',', "."), text.replace(',', ""));
                Err(self.fault(
                    row,
                    format!("`{text}` is ambiguous in a table with decimal commas"),
                    remedy,
                ))
            }
            Some(_) => Ok(text.replace(',', ".")),
            None => Ok(text.to_owned()),
        }
    }

    fn kind(&self, row: &Row) -> Result<Option<Kind>, Fault> {
        let Some(name) = self.cell(row, "answer_type").map(Cell::text) else { return Ok(None) };
        let is = |known: &str| known.eq_ignore_ascii_case(&name);
        let kind = Kind::NAMES.into_iter().find(|(known, _)| is(known)).map(|(_, kind)| kind);
        // Beside `expected`, a column `answer` may as well hold a worked solution.
        let holds_types = self.columns.name("answer_type") != Some("answer")
            || self.columns.is_mapped("answer_type");
        if kind.is_some() || !holds_types || PUBLISHED_TYPES.into_iter().any(is) {
            return Ok(kind);
        }
        let names = Kind::NAMES.map(|(name, _)| name).join(", ");
        Err(self.fault(
            row,
            format!("unknown answer type `{}`", clip(&name, 40)),
            format!(
                "use one of {names}, json, model, or pass --columns answer_type= to ignore the column"
            ),
        ))
    }

    fn leniency(&self, row: &Row) -> Leniency {
        let paths = |role| match self.cell(row, role).map(Cell::structured) {
            Some(Cell::List(paths)) => paths.iter().map(Cell::text).collect(),
            Some(cell) => cell.text().split('|').map(|path| path.trim().to_owned()).collect(),
            None => Vec::new(),
        };
        let all =
            self.cell(row, "unordered").and_then(|cell| cell.text().to_lowercase().parse().ok());
        let unordered = all.map(|all: bool| all.then(|| "**".into()).into_iter().collect());
        Leniency {
            unordered: unordered.unwrap_or_else(|| paths("unordered")),
            ignore: paths("ignore"),
        }
    }

    fn tolerance(&self, row: &Row) -> Result<Tolerance, Fault> {
        let Some(text) = self.cell(row, "tolerance").map(Cell::text) else {
            return Ok(Tolerance::default());
        };
        let bound = text.trim_end_matches('%').trim().replace(',', ".").parse::<f64>().ok();
        let bound = bound.filter(|bound| bound.is_finite() && *bound >= 0.0).ok_or_else(|| {
            self.fault(
                row,
                "`tolerance` is not a number",
                "write a difference such as 0.01, or a share such as 1%",
            )
        })?;
        Ok(if text.ends_with('%') {
            Tolerance { relative: Some(bound / 100.0), ..Tolerance::default() }
        } else {
            Tolerance { absolute: Some(bound), ..Tolerance::default() }
        })
    }
}

/// A question is text, or a conversation whose last message asks it.
fn question_text(cell: &Cell) -> String {
    match cell {
        Cell::List(messages) => messages
            .last()
            .map(|last| last.member("content").unwrap_or(last).text())
            .unwrap_or_default(),
        _ => cell.text(),
    }
}

/// The value that a worked solution ends in: GSM8K's `#### 18`, or the last `\boxed{…}` of MATH.
fn final_value(solution: &str) -> &str {
    if let Some((_, value)) =
        solution.rsplit_once("####").filter(|(_, value)| !value.trim().is_empty())
    {
        return value.trim();
    }
    let Some((_, boxed)) = solution.rsplit_once("\\boxed{") else { return solution };
    let mut depth = 1;
    let end = boxed.find(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0
    });
    end.map_or(solution, |end| boxed[..end].trim())
}
