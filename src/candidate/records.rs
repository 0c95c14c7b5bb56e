//! Files that hold many candidates: JSON Lines, JSON, YAML and CSV.

use std::io::Read;
use std::ops::ControlFlow;

use super::defaults::Defaults;
use super::{Sink, record, tools};
use crate::base::{Candidate, Fault};
use crate::input::delimited::{self, Sheet};
use crate::input::json::{self, Object};
use crate::input::yaml::{self, Content, Node};
use crate::input::{self, Lines};

/// Keys under which a document may keep its list of records.
const LISTS: [&str; 2] = ["candidates", "records"];

/// JSON Lines or JSON, told apart by the first line, since people mix up their extensions.
pub fn read_json(defaults: &Defaults<'_>, sink: Sink<'_>) -> ControlFlow<()> {
    let mut lines = match Lines::open(defaults.path) {
        Ok(lines) => lines,
        Err(fault) => return sink(Err(fault)),
    };
    let named_json = input::extension(defaults.path) == "json";
    match lines.next_line() {
        Some(Ok((_, first))) if json::opens_document(first, named_json) => {
            return match lines.into_rest() {
                Ok(text) => read_document(&text, defaults, sink),
                Err(fault) => sink(Err(fault)),
            };
        }
        Some(Ok((line, first))) => read_value(first, line, defaults, sink)?,
        Some(Err(fault)) => sink(Err(fault))?,
        None => {}
    }
    read_lines(lines, defaults, sink)
}

/// Strictly one record a line, each handed on as soon as it has arrived.
pub fn read_stream(stream: impl Read, defaults: &Defaults<'_>, sink: Sink<'_>) -> ControlFlow<()> {
    match Lines::of_stream(defaults.path, stream) {
        Ok(lines) => read_lines(lines, defaults, sink),
        Err(fault) => sink(Err(fault)),
    }
}

fn read_lines(mut lines: Lines<'_>, defaults: &Defaults<'_>, sink: Sink<'_>) -> ControlFlow<()> {
    while let Some(next) = lines.next_line() {
        match next {
            Ok((line, text)) => read_value(text, line, defaults, sink)?,
            Err(fault) => sink(Err(fault))?,
        }
    }
    ControlFlow::Continue(())
}

fn read_document(text: &str, defaults: &Defaults<'_>, sink: Sink<'_>) -> ControlFlow<()> {
    let mended = json::mend(text);
    for row in json::rows(defaults.path, mended.as_deref().unwrap_or(text)) {
        match row {
            Ok((line, value)) => read_value(value.get(), line, defaults, sink)?,
            Err(fault) => sink(Err(fault))?,
        }
    }
    ControlFlow::Continue(())
}

/// One JSON object that starts on `line`: a record, or something that holds several.
fn read_value(text: &str, line: usize, defaults: &Defaults<'_>, sink: Sink<'_>) -> ControlFlow<()> {
    let object = match Object::parse(text) {
        Ok(object) => object,
        Err(error) => {
            return match json::mend(text) {
                Some(mended) => read_value(&mended, line, defaults, sink),
                None => sink(Err(json::fault(defaults.path, line, &error))),
            };
        }
    };
    if let [(key, list)] = &object.0[..]
        && LISTS.contains(&key.as_ref())
        && let Some(records) = json::elements(list)
    {
        let mut lines = json::LineCounter::new(text).starting_at(line);
        return records
            .into_iter()
            .try_for_each(|record| sink(read_record(record.get(), lines.of(record), defaults)));
    }
    tools::read(&object, text, line, defaults, sink)
        .unwrap_or_else(|| sink(record::from_json(&object, line, defaults)))
}

pub fn read_one(text: &str, defaults: &Defaults<'_>) -> Result<Candidate, Fault> {
    let text = text.trim_start_matches('\u{FEFF}');
    read_record(json::mend(text).as_deref().unwrap_or(text), 1, defaults)
}

fn read_record(text: &str, line: usize, defaults: &Defaults<'_>) -> Result<Candidate, Fault> {
    let object = Object::parse(text).map_err(|error| json::fault(defaults.path, line, &error))?;
    record::from_json(&object, line, defaults)
}

/// CSV with a record in each row.
pub fn read_table(defaults: &Defaults<'_>, sink: Sink<'_>) -> ControlFlow<()> {
    let text = match input::read_text(defaults.path) {
        Ok(text) => text,
        Err(fault) => return sink(Err(fault)),
    };
    match delimited::parse(defaults.path, &text, &record::is_field) {
        Some(Ok(Sheet { header, mut rows, .. })) => rows.try_for_each(|row| {
            sink(row.and_then(|(line, cells)| record::from_cells(&header, &cells, line, defaults)))
        }),
        Some(Err(fault)) => sink(Err(fault)),
        None => {
            let fault = defaults.fault(None, "no row names the columns of records");
            sink(Err(fault.remedy("add a header such as `problem,model,reply`")))
        }
    }
}

/// A list of records, a single one, or one to a document.
pub fn read_yaml(defaults: &Defaults<'_>, sink: Sink<'_>) -> ControlFlow<()> {
    let text = input::read_text_within(defaults.path, yaml::MAX_SIZE);
    let roots = match text.and_then(|text| yaml::roots(defaults.path, &text)) {
        Ok(roots) => roots,
        Err(fault) => return sink(Err(fault)),
    };
    roots.iter().flat_map(|root| yaml_records(root)).try_for_each(|node| {
        sink(match &node.content {
            Content::Map(entries) => record::from_yaml(entries, node.line, defaults),
            _ => Err(defaults
                .fault(node.line, "this is not a record")
                .remedy("write a list of maps, each with `problem` and an answer such as `reply`")),
        })
    })
}

fn yaml_records(root: &Node) -> Vec<&Node> {
    let list = match &root.content {
        Content::Map(entries) => match &entries[..] {
            [only] if LISTS.contains(&only.key.as_str()) => &only.value,
            _ => root,
        },
        _ => root,
    };
    list.items().unwrap_or_else(|| vec![root])
}
