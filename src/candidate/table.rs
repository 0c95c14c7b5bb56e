//! CSV with a record in each row.

use serde_json::{Map, Value};

use super::origin::Origin;
use super::{Flow, Sink, json, own, record};
use crate::input::delimited::{self, Sheet};

pub fn read(origin: &Origin<'_>, sink: Sink<'_>) -> Flow {
    let text = crate::input::read_text(origin.path)?;
    let is_flat = origin.around.suite.absence().is_some();
    let is_known = |name: &str| record::is_field(name) || is_flat && own::is_column(name, origin);
    let Some(sheet) = delimited::parse(origin.path, &text, &is_known) else {
        let fault = origin.fault(None, "no row names the columns of records");
        return sink(Err(fault.remedy("add a header such as `problem,model,reply`")));
    };
    let Sheet { header, mut rows, .. } = sheet?;
    rows.try_for_each(|row| match row {
        Ok((line, cells)) if is_flat => {
            let cells = cells.into_iter().map(|cell| Some(cell).filter(|it| !it.is_empty()).into());
            let row: Map<_, _> =
                header.iter().cloned().zip(cells).filter(|(name, _)| !name.is_empty()).collect();
            json::read_value(Ok((line, &Value::Object(row).to_string())), origin, sink)
        }
        _ => sink(row.and_then(|(line, cells)| record::from_cells(&header, &cells, line, origin))),
    })
}
