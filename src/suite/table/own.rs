//! A table's row as a task that stands alone.

use serde_json::{Map, Value, json};

use super::rows::{Cell, Row};
use super::{Table, decimals, model};
use crate::base::Fault;
use crate::input::delimited::column_name;
use crate::input::json::Members;
use crate::reply::claim::Kind;
use crate::suite::Wanted;
use crate::suite::own::Embedded;

impl Table {
    /// Whether a column of this name would be read as a part of the question.
    pub fn is_role(name: &str) -> bool {
        super::is_column(&column_name(name), &[])
    }

    /// Those of the `mapped` columns that a row has, and those that are to be ignored.
    pub fn applicable(mapped: &[(String, String)], row: &str) -> Vec<(String, String)> {
        let row = (!mapped.is_empty()).then(|| Row::read("".as_ref(), 1, row, mapped).ok());
        let Some(Some(row)) = row else { return Vec::new() };
        let has = |theirs: &str| theirs.is_empty() || row.get(&column_name(theirs)).is_some();
        mapped.iter().filter(|(_, theirs)| has(theirs)).cloned().collect()
    }

    /// Whether the rest of its table decides what a row's answer means.
    pub fn needs_the_rest(&self, row: &str) -> bool {
        let Ok(row) = self.row(1, row) else { return false };
        let answer = self.cell(&row, "expected").map(Cell::text).unwrap_or_default();
        decimals(&answer, ',').is_some()
            || self.choices(&row).is_some_and(|choices| choices.is_numbered(&answer))
    }

    /// With its own columns, and the way that `whole` writes numbers.
    pub fn settled_by(self, whole: &Self) -> Self {
        Self { numbering: whole.numbering, decimal_commas: whole.decimal_commas, ..self }
    }

    /// The row's question under our own names, with all that the rest of the table and `--columns`
    /// decide written out. The key of a flat row's task is made of this, so it is permanent.
    pub fn task(&self, text: &str) -> Result<Embedded, Fault> {
        let row = self.row(1, text)?;
        self.check_is_question(&row)?;
        let question = self.question(&row)?;
        let rules = &question.rules;
        let is_json = question.wanted == Wanted::Json;
        let kind = Kind::NAMES.into_iter().find(|(_, kind)| Some(*kind) == rules.kind);
        let reference = question.reference.as_ref();
        let kind = match question.wanted {
            Wanted::Json => Some("json"),
            Wanted::Model => Some("model"),
            _ => kind.map(|kind| kind.0),
        };
        let task: Map<String, Value> = [
            ("id", json!(question.id)),
            ("question", json!(question.text)),
            ("expected", json!(question.expected)),
            ("choices", json!(rules.choices)),
            ("answer_type", json!(kind)),
            ("tolerance", json!(self.cell(&row, "tolerance").map(Cell::text))),
            ("unordered", json!(rules.leniency.unordered)),
            ("ignore", json!(rules.leniency.ignore)),
            ("accept", json!(rules.accept)),
            ("reference", json!(reference.map(|it| it.written.text()))),
            ("integrality", json!(reference.filter(|it| it.free_integrality).map(|_| "free"))),
        ]
        .into_iter()
        .filter(|(_, value)| !value.is_null() && *value != json!("") && *value != json!([]))
        .map(|(name, value)| match name {
            // Other right structures are read as JSON, not as texts.
            "accept" if is_json => (name.into(), format!("[{}]", rules.accept.join(",")).into()),
            _ => (name.into(), value),
        })
        .collect();
        let members = Members::parse(text).map_err(Fault::new)?;
        let names = members.0.iter().map(|(name, _)| name.to_string());
        let is_used = |column: &str| {
            self.columns.uses(column) || reference.is_some() && model::COLUMNS.contains(&column)
        };
        let used = names.filter(|name| is_used(&column_name(name))).collect();
        Ok(Embedded { row: Value::Object(task).to_string(), used })
    }

    /// Beside an answer, `solution` may be its code and `label` a verdict on it. They hold the
    /// right answer only where a question is asked, which a problem's id does not do.
    fn check_is_question(&self, row: &Row) -> Result<(), Fault> {
        let column = self.columns.name("expected").unwrap_or_default();
        let is_id =
            |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || "-_/.".contains(c));
        let asks = self.cell(row, "question").is_some_and(|cell| !is_id(&cell.text()));
        if asks || !matches!(column, "solution" | "label") || self.columns.is_mapped("expected") {
            return Ok(());
        }
        Err(fault!("nothing says that `{column}` holds the expected answer")
            .remedy(format!("pass --columns expected={column}")))
    }
}
