//! A row that asks for an optimisation model, and holds the reference for it.

use super::Table;
use super::rows::{Cell, Row};
use crate::base::Fault;
use crate::suite::ReferenceModel;

/// The columns that only such a row reads. In others, `reference` may hold the expected answer.
pub const COLUMNS: [&str; 2] = ["reference", "integrality"];

impl Table {
    /// `None` unless the row asks for a model.
    pub(super) fn reference(&self, row: &Row) -> Result<Option<ReferenceModel>, Fault> {
        let says_model =
            |cell: Option<&Cell>| cell.is_some_and(|it| it.text().eq_ignore_ascii_case("model"));
        let is_declared = self.columns.name("answer_type") != Some("answer")
            && says_model(self.cell(row, "answer_type"));
        let given = row.get("reference").map(Cell::text);
        // In the column `answer`, the word may be the right answer itself.
        let is_meant = says_model(row.get("answer"))
            && given.as_deref().is_some_and(ReferenceModel::is_meant_by);
        if !is_declared && !is_meant {
            return Ok(None);
        }
        let given = given.ok_or_else(|| {
            let remedy = "give it a script, or an LP or MPS file";
            self.fault(row, "the row asks for a model, and has no `reference`", remedy)
        })?;
        let is_free = match row.get("integrality").map(|it| it.text().to_lowercase()).as_deref() {
            None | Some("fixed") => false,
            Some("free") => true,
            Some(_) => return Err(self.fault(row, "unknown `integrality`", "write free or fixed")),
        };
        let read = ReferenceModel::read(&given, self.path.parent(), is_free);
        read.map(Some).map_err(|why| Fault::in_file(&self.path, why).at_line(row.line))
    }

    /// The optimum that such a row states, if it does.
    pub(super) fn stated_optimum(&self, row: &Row) -> Result<Option<String>, Fault> {
        let is_apart = self.columns.name("expected") != Some("reference");
        let stated = self.cell(row, "expected").filter(|_| is_apart).map(Cell::text);
        let stated = stated.filter(|text| !text.eq_ignore_ascii_case("model"));
        stated.map(|text| self.plain_number(row, &text)).transpose()
    }
}
