//! CSV, workbooks and Parquet, with a record in each row.

use super::origin::Origin;
use super::{Flow, Sink, json, own, record};
use crate::input::delimited::{self, Sheet};
use crate::input::parquet::Parquet;
use crate::input::{self, workbook};

pub fn read_csv(origin: &Origin<'_>, sink: Sink<'_>) -> Flow {
    let text = input::read_text(origin.path)?;
    let sheet = delimited::parse(origin.path, &text, &|name| is_column(name, origin));
    read_sheet(sheet.transpose()?, origin, sink)
}

pub fn read_workbook(origin: &Origin<'_>, sink: Sink<'_>) -> Flow {
    read_sheet(workbook::read(origin.path, &|name| is_column(name, origin))?, origin, sink)
}

pub fn read_parquet(origin: &Origin<'_>, sink: Sink<'_>) -> Flow {
    Parquet::open(origin.path)?.all_rows().try_for_each(|row| match row {
        Ok((number, row)) => json::read_value(Ok((number, &row)), origin, sink),
        Err(fault) => sink(Err(fault)),
    })
}

fn is_column(name: &str, origin: &Origin<'_>) -> bool {
    let is_flat = origin.around.suite.absence().is_some();
    record::is_field(name) || is_flat && own::is_column(name, origin)
}

fn read_sheet(sheet: Option<Sheet<'_>>, origin: &Origin<'_>, sink: Sink<'_>) -> Flow {
    let Some(Sheet { header, mut rows, .. }) = sheet else {
        let fault = origin.fault(None, "no row names the columns of records");
        return sink(Err(fault.remedy("add a header such as `problem,model,reply`")));
    };
    rows.try_for_each(|row| match row {
        Ok((line, cells)) if origin.around.suite.absence().is_some() => {
            json::read_value(Ok((line, &delimited::as_json(&header, cells))), origin, sink)
        }
        _ => sink(row.and_then(|(line, cells)| record::from_cells(&header, &cells, line, origin))),
    })
}
