//! Standard input: records, or one reply as it was pasted.

use super::origin::Origin;
use super::{Flow, Sink, json, record, single};
use crate::base::Answer;
use crate::input::Lines;
use crate::input::json::Object;

/// Records are handed on as they arrive. A reply is read to its end, and needs a known problem.
pub fn read(mut lines: Lines<'_>, origin: &Origin<'_>, sink: Sink<'_>) -> Flow {
    match lines.next_line() {
        Some(Ok((_, first))) if first == "---" || origin.problem.is_ok() && !opens_json(first) => {
            let text = lines.into_rest()?;
            // A stray line above some records does not make a model's answer of them all.
            if text.lines().any(is_record) {
                let lines = Lines::of_stream(origin.path, text.as_bytes())?;
                return json::read_lines(lines, origin, sink);
            }
            return single::of_text(Answer::Reply, &text, origin, sink);
        }
        Some(Ok((line, first))) if !opens_json(first) && !first.starts_with('[') => {
            let fault = origin.fault(line, "this is not a JSON record");
            sink(Err(fault.remedy("for a pasted reply, pass --problem")))?;
        }
        Some(first) => json::read_value(first, origin, sink)?,
        None => {}
    }
    json::read_lines(lines, origin, sink)
}

/// `{"reply": …`, whole or not, and not the `{2, 3}` or `{1/2}` of a reply.
fn opens_json(line: &str) -> bool {
    let inner = line.strip_prefix('[').map_or(line, str::trim_start).strip_prefix('{');
    inner.map(str::trim_start).is_some_and(|it| it.is_empty() || it.starts_with(['"', '\'', '}']))
}

fn is_record(line: &str) -> bool {
    let holds_answer = |it: Object<'_>| it.0.iter().any(|(key, v)| record::holds_answer(key, v));
    line.starts_with('{') && Object::parse(line).is_ok_and(holds_answer)
}
