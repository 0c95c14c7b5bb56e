//! JSON Lines and JSON, of our records or of other tools' objects.

use super::formats::TOOLS;
use super::origin::Origin;
use super::{Flow, Sink, go_on, record};
use crate::base::{Candidate, Fault};
use crate::input::json::{self, LineCounter, Object};
use crate::input::{self, Lines};

/// The two are told apart by the first line, since people mix up their extensions.
pub fn read(origin: &Origin<'_>, sink: Sink<'_>) -> Flow {
    let mut lines = Lines::open(origin.path)?;
    let named_json = input::extension(origin.path) == "json";
    match lines.next_line() {
        Some(Ok((_, first))) if json::opens_document(first, named_json) => {
            let text = lines.into_rest()?;
            let text = json::mend(&text).unwrap_or(text);
            return json::rows(origin.path, &text).into_iter().try_for_each(|row| {
                read_value(row.map(|(line, value)| (line, value.get())), origin, sink)
            });
        }
        Some(first) => read_value(first, origin, sink)?,
        None => {}
    }
    read_lines(lines, origin, sink)
}

/// Strictly one record a line, each handed on as soon as it has arrived.
pub fn read_lines(mut lines: Lines<'_>, origin: &Origin<'_>, sink: Sink<'_>) -> Flow {
    while let Some(next) = lines.next_line() {
        read_value(next, origin, sink)?;
    }
    Ok(())
}

/// One JSON object and the line that it starts on: a record, or something that holds several.
fn read_value(value: Result<(usize, &str), Fault>, origin: &Origin<'_>, sink: Sink<'_>) -> Flow {
    let Ok((line, text)) = value else { return go_on(Err(value.err()), sink) };
    let object = match Object::parse(text) {
        Ok(object) => object,
        Err(error) => {
            return match json::mend(text) {
                Some(mended) => read_value(Ok((line, &mended)), origin, sink),
                None => sink(Err(json::fault(origin.path, line, &error))),
            };
        }
    };
    let mut lines = LineCounter::new(text, line);
    if let [(key, list)] = &object.0[..]
        && record::is_list(key)
        && let Some(records) = json::elements(list)
    {
        return records
            .iter()
            .try_for_each(|one| sink(read_record(one.get(), lines.of(one), origin)));
    }
    let is_ours = object.0.iter().any(|(key, value)| record::holds_answer(key, value));
    match TOOLS.iter().find(|(has_shape, _)| !is_ours && has_shape(&object)) {
        Some((_, read)) => go_on(read(&object, lines, origin, sink), sink),
        None => sink(record::from_json(&object, line, origin)),
    }
}

pub fn read_record(text: &str, line: usize, origin: &Origin<'_>) -> Result<Candidate, Fault> {
    let object = Object::parse(text).map_err(|error| json::fault(origin.path, line, &error))?;
    record::from_json(&object, line, origin)
}
