//! A row of OpenAI's or Anthropic's batch results, or a response body saved by itself.

use crate::base::{Answer, Fault};
use crate::candidate::origin::Origin;
use crate::candidate::provider::{self, Said, text};
use crate::candidate::{Flow, Sink};
use crate::input::json::{LineCounter, Object};

pub fn is_row(object: &Object<'_>) -> bool {
    object.has("custom_id") || is_body(object)
}

fn is_body(object: &Object<'_>) -> bool {
    matches!(
        object.value("object").as_str(),
        Some("chat.completion" | "text_completion" | "response")
    ) || (object.value("type") == "message" && object.has("stop_reason"))
}

pub fn read(row: &Object<'_>, lines: LineCounter<'_>, origin: &Origin<'_>, sink: Sink<'_>) -> Flow {
    let Some(messages) = messages(row) else {
        let fault = origin.fault(lines.line, "this row of a batch has no `response` or `result`");
        return sink(Err(fault.remedy("grade the batch's results, not its requests")));
    };
    let id = text(&row.value("custom_id"));
    let subject = id.as_ref().and_then(|id| origin.subjects.of_id(id, origin.around.suite));
    let mut blank = super::blank(id, subject, Some(lines.line), origin)?;
    match messages {
        Ok(messages) => messages.into_iter().try_for_each(|message| {
            let mut candidate = blank.clone();
            message.fill(&mut candidate);
            sink(Ok(candidate))
        }),
        Err(why) => {
            blank.answer = Answer::Unavailable(format!("the request failed: {why}"));
            sink(Ok(blank))
        }
    }
}

/// The replies, or why the request failed; `None` for a row that is no result.
fn messages(row: &Object<'_>) -> Option<Result<Vec<Said>, Fault>> {
    if is_body(row) {
        let body = row.to_value();
        return Some(if let Some(blocked) = provider::blocked(&body) {
            Ok(vec![blocked])
        } else if row.has("stop_reason") {
            provider::anthropic(&body).map(|m| vec![m])
        } else {
            provider::openai(&body)
        });
    }
    if !["result", "response", "error"].into_iter().any(|key| row.has(key)) {
        return None;
    }
    let row = row.to_value();
    let (result, response) = (&row["result"], &row["response"]);
    if let Some(blocked) = [&row, result, &response["body"]].into_iter().find_map(provider::blocked)
    {
        return Some(Ok(vec![blocked]));
    }
    Some(match (text(&result["type"]), response["status_code"].as_u64()) {
        (Some(kind), _) if kind == "succeeded" => {
            provider::anthropic(&result["message"]).map(|m| vec![m])
        }
        (Some(kind), _) => Err(Fault::new(provider::error(result).unwrap_or(kind))),
        _ if !row["error"].is_null() => Err(Fault::new(provider::error(&row).unwrap_or_default())),
        (None, Some(status)) if !(200..300).contains(&status) => {
            let words = provider::error(&response["body"]).map(|words| format!(", {words}"));
            Err(Fault::new(format!("status {status}{}", words.unwrap_or_default())))
        }
        (None, _) => provider::openai(response.get("body").unwrap_or(response)),
    })
}
