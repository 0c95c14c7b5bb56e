//! CSV with a record in each row.

use super::origin::Origin;
use super::{Flow, Sink, record};
use crate::input::delimited::{self, Sheet};

pub fn read(origin: &Origin<'_>, sink: Sink<'_>) -> Flow {
    let text = crate::input::read_text(origin.path)?;
    let Some(sheet) = delimited::parse(origin.path, &text, &record::is_field) else {
        let fault = origin.fault(None, "no row names the columns of records");
        return sink(Err(fault.remedy("add a header such as `problem,model,reply`")));
    };
    let Sheet { header, mut rows, .. } = sheet?;
    rows.try_for_each(|row| {
        sink(row.and_then(|(line, cells)| record::from_cells(&header, &cells, line, origin)))
    })
}
