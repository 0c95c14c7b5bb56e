//! The formats that candidates come in: by a file's extension, and within JSON by a tool's shape.

use super::origin::Origin;
use super::tools::{
    batch, contests, generations, inspect, lm_eval, multipl_e, promptfoo, trainers,
};
use super::{Flow, Sink, go_on, json, single, table, yaml};
use crate::base::Fault;
use crate::input::json::{LineCounter, Object};
use crate::input::{extension, unreadable};

type ReadFile = fn(&Origin<'_>, Sink<'_>) -> Flow;
type HasShape = fn(&Object<'_>) -> bool;
type ReadObject = fn(&Object<'_>, LineCounter<'_>, &Origin<'_>, Sink<'_>) -> Flow;

/// Any other extension is looked up in the language table.
const FORMATS: [(&[&str], ReadFile); 8] = [
    (&["jsonl", "ndjson", "json"], json::read),
    (&["csv", "tsv"], table::read_csv),
    (&["xlsx", "xlsm"], table::read_workbook),
    (&["parquet"], table::read_parquet),
    (&["yaml", "yml"], yaml::read),
    (&["eval"], inspect::read_archive),
    (&["md", "markdown", "txt"], single::reply),
    (&["out"], single::output),
];

/// A JSON object that is no record of ours goes to the first of these whose shape it has.
pub const TOOLS: [(HasShape, ReadObject); 13] = [
    (multipl_e::is_file, multipl_e::read),
    (generations::is_row, generations::read_row),
    (batch::is_row, batch::read),
    (inspect::is_log, inspect::read),
    (lm_eval::is_sample, lm_eval::read),
    (lm_eval::is_summary, |_, _, _, _| Ok(())),
    (promptfoo::is_row, promptfoo::read_row),
    (promptfoo::is_document, promptfoo::read),
    (contests::is_question, contests::read_question),
    (contests::is_by_number, contests::read_by_number),
    (contests::is_labelled, contests::read_labelled),
    (trainers::is_rollout, trainers::read_rollout),
    (trainers::is_dump, trainers::read_dump),
];

pub fn read(origin: &Origin<'_>, sink: Sink<'_>) -> Flow {
    let extension = extension(origin.path);
    let flow = match FORMATS.iter().find(|(known, _)| known.contains(&extension.as_str())) {
        Some((_, read)) => read(origin, sink),
        // A pipe, such as the shell's `<(…)`, has no extension to go by.
        None if extension.is_empty() && !origin.path.is_file() => json::read(origin, sink),
        None => match origin.around.languages.for_extension(&extension) {
            Some(language) => single::program(language, origin, sink),
            None => sink(Err(unknown_kind(origin, &extension))),
        },
    };
    go_on(flow, sink)
}

fn unknown_kind(origin: &Origin<'_>, extension: &str) -> Fault {
    if let Err(error) = origin.path.metadata() {
        return unreadable(origin.path, &error);
    }
    let cause = match extension {
        "" => "a file without an extension is no known kind of candidate".to_owned(),
        _ => format!("a `.{extension}` file is no known kind of candidate"),
    };
    origin.fault(None, cause).remedy(format!(
        "use .md or .txt for a reply, .out for an output, .jsonl or .yaml for records, or a source \
         file in {}; languages.yaml adds languages",
        origin.around.languages.names().join(", ")
    ))
}
