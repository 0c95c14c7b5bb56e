//! A row of OpenAI's or Anthropic's batch results, or a response body saved by itself.

use std::ops::ControlFlow;

use crate::base::Answer;
use crate::candidate::Sink;
use crate::candidate::defaults::Defaults;
use crate::candidate::provider::{self, Message, text};
use crate::input::json::Object;

pub fn is_row(object: &Object<'_>) -> bool {
    object.has("custom_id") || is_body(object)
}

fn is_body(object: &Object<'_>) -> bool {
    matches!(
        object.value("object").as_str(),
        Some("chat.completion" | "text_completion" | "response")
    ) || (object.value("type") == "message" && object.has("stop_reason"))
}

pub fn read(
    row: &Object<'_>,
    line: usize,
    defaults: &Defaults<'_>,
    sink: Sink<'_>,
) -> ControlFlow<()> {
    let Some(messages) = messages(row) else {
        let fault = defaults.fault(line, "this row of a batch has no `response` or `result`");
        return sink(Err(fault.remedy("grade the batch's results, not its requests")));
    };
    let id = text(&row.value("custom_id"));
    let target = id.as_ref().and_then(|id| defaults.targets.of_id(id, defaults.around.suite));
    let mut blank = match super::blank(id, target, Some(line), defaults) {
        Ok(blank) => blank,
        Err(fault) => return sink(Err(fault)),
    };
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
fn messages(row: &Object<'_>) -> Option<Result<Vec<Message>, String>> {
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
        (Some(kind), _) => Err(provider::error(result).unwrap_or(kind)),
        _ if !row["error"].is_null() => Err(provider::error(&row).unwrap_or_default()),
        (None, Some(status)) if !(200..300).contains(&status) => {
            let words = provider::error(&response["body"]).map(|words| format!(", {words}"));
            Err(format!("status {status}{}", words.unwrap_or_default()))
        }
        (None, _) => provider::openai(response.get("body").unwrap_or(response)),
    })
}
