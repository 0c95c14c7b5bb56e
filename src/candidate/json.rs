//! JSON Lines and JSON, of our records or of other tools' objects.

use std::io::BufRead;

use super::formats::TOOLS;
use super::origin::Origin;
use super::tools::generations;
use super::tools::trainers;
use super::{Flow, Sink, go_on, own, record};
use crate::base::{Candidate, Fault};
use crate::input::json::{self, LineCounter, Object, Retain, Splitter};
use crate::input::{self, Lines, encoding};

/// The two are told apart by the first line, since people mix up their extensions.
pub fn read(origin: &Origin<'_>, sink: Sink<'_>) -> Flow {
    let mut lines = match Lines::open(origin.path)?.into_array() {
        Ok(array) => return read_array(Splitter::new(array), origin, sink),
        Err(lines) => lines,
    };
    let named_json = input::extension(origin.path) == "json";
    match lines.next_line() {
        Some(Ok((_, first))) if json::opens_document(first, named_json) => {
            let text = lines.into_rest()?;
            let mended = json::mend_in_place(&text);
            let valid = mended.as_deref().unwrap_or(&text);
            return json::rows(origin.path, valid).into_iter().enumerate().try_for_each(
                |(place, row)| {
                    let row =
                        row.map(|(line, value)| (line, &text[json::span(valid, value.get())]));
                    let list = row
                        .as_ref()
                        .ok()
                        .and_then(|&row| generations::read_list(row, place, origin, sink));
                    list.unwrap_or_else(|| read_value(row, origin, sink))
                },
            );
        }
        Some(first) => read_value(first, origin, sink)?,
        None => {}
    }
    read_lines(lines, origin, sink)
}

fn read_array(mut rows: Splitter<impl BufRead>, origin: &Origin<'_>, sink: Sink<'_>) -> Flow {
    let cut = |error, line| input::unreadable(origin.path, &error).at_line(line);
    while let Some(row) = rows.next_value(Retain::Whole).map_err(|error| cut(error, rows.line()))? {
        match encoding::to_text(origin.path, row.text) {
            Ok(text) => read_value(Ok((row.line, &text)), origin, sink)?,
            Err(fault) => sink(Err(fault.at_line(row.line)))?,
        }
    }
    Ok(())
}

/// Strictly one record a line, each handed on as soon as it has arrived.
pub fn read_lines(mut lines: Lines<'_>, origin: &Origin<'_>, sink: Sink<'_>) -> Flow {
    while let Some(next) = lines.next_line() {
        read_value(next, origin, sink)?;
    }
    Ok(())
}

/// One JSON object and the line that it starts on: a record, or something that holds several.
pub fn read_value(
    value: Result<(usize, &str), Fault>,
    origin: &Origin<'_>,
    sink: Sink<'_>,
) -> Flow {
    let Ok((line, written)) = value else { return go_on(Err(value.err()), sink) };
    let mut mended = None;
    let (object, text) = match parse(written, &mut mended) {
        Ok(parsed) => parsed,
        Err(error) => return sink(Err(json::fault(origin.path, line, &error))),
    };
    let mut lines = LineCounter::new(text, line);
    if let [(key, list)] = &object.0[..]
        && record::is_list(key)
        && let Some(records) = json::elements(list)
    {
        return records
            .iter()
            .try_for_each(|one| each(read_record(one.get(), lines.of(one), origin), sink));
    }
    let is_ours = own::has_task(&object)
        || object.0.iter().any(|(key, value)| record::holds_answer(key, value))
            && !trainers::is_dump(&object);
    match TOOLS.iter().find(|(has_shape, _)| !is_ours && has_shape(&object)) {
        Some((_, read)) => go_on(read(&object, lines, origin, sink), sink),
        None => each(
            candidates(&object, (!std::ptr::eq(text, written)).then_some(written), line, origin),
            sink,
        ),
    }
}

/// An object with the text that it was parsed from, which is kept in `mended` if it had to be.
fn parse<'a>(
    written: &'a str,
    mended: &'a mut Option<String>,
) -> serde_json::Result<(Object<'a>, &'a str)> {
    Object::parse(written).map(|object| (object, written)).or_else(|error| {
        let text = mended.insert(json::mend(written).ok_or(error)?);
        Ok((Object::parse(text)?, text.as_str()))
    })
}

fn each(read: Result<Vec<Candidate>, Fault>, sink: Sink<'_>) -> Flow {
    match read {
        Ok(all) => all.into_iter().try_for_each(|one| sink(Ok(one))),
        Err(fault) => sink(Err(fault)),
    }
}

pub fn read_record(
    written: &str,
    line: usize,
    origin: &Origin<'_>,
) -> Result<Vec<Candidate>, Fault> {
    let mut mended = None;
    let (object, text) =
        parse(written, &mut mended).map_err(|error| json::fault(origin.path, line, &error))?;
    candidates(&object, (!std::ptr::eq(text, written)).then_some(written), line, origin)
}

fn candidates(
    object: &Object<'_>,
    unmended: Option<&str>,
    line: usize,
    origin: &Origin<'_>,
) -> Result<Vec<Candidate>, Fault> {
    own::read(object, unmended, line, origin)
        .unwrap_or_else(|| record::from_json(object, line, origin).map(|one| vec![one]))
}
