//! What a provider's API answers: OpenAI's completions and responses, and Anthropic's messages.

use serde_json::Value;

use crate::base::text::clip;
use crate::base::{Answer, Candidate, Generation};
use crate::input::parse_date;

/// Finish reasons that tell of the server's trouble.
const BROKEN_OFF: [&str; 3] = ["error", "abort", "insufficient_system_resource"];

/// One reply, as a response body gives it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message {
    /// What the model showed; for a refusal, the words of the refusal.
    pub text: String,
    /// Reasoning that came in a field of its own. It is kept, and never read for an answer.
    pub reasoning: Option<String>,
    pub refused: bool,
    /// Why the provider blocked it. These are not the model's words, and not read for an answer.
    pub refusal: Option<String>,
    pub model: Option<String>,
    /// `YYYY-MM-DD`, in UTC.
    pub date: Option<String>,
    pub generation: Generation,
}

impl Message {
    /// Makes this the candidate's answer. What the body does not say stays as it was.
    pub fn fill(self, candidate: &mut Candidate) {
        candidate.answer = Answer::Reply(self.text);
        candidate.generation = self.generation;
        candidate.date = self.date.or(candidate.date.take());
        if let Some(model) = self.model {
            candidate.model = model;
        }
        candidate.carry("reasoning", &self.reasoning.into());
        candidate.carry("refused", &self.refused.then_some(true).into());
        candidate.carry("refusal", &self.refusal.into());
    }
}

/// A chat completion or a text completion, a message for each choice; or a Responses body.
/// `Err` says why the body holds no reply.
pub fn openai(body: &Value) -> Result<Vec<Message>, String> {
    if let Some(error) = error(body) {
        return Err(error);
    }
    let usage = &body["usage"];
    let input_tokens = usage["prompt_tokens"].as_u64().or(usage["input_tokens"].as_u64());
    let shown = usage["completion_tokens"].as_u64().or(usage["output_tokens"].as_u64());
    // Gemini counts its thinking in the total alone.
    let spent = usage["total_tokens"].as_u64().zip(input_tokens);
    let output_tokens = shown.max(spent.and_then(|(all, input)| all.checked_sub(input)));
    let shared = Message {
        model: text(&body["model"]),
        date: date(&body["created"]).or_else(|| date(&body["created_at"])),
        generation: Generation { input_tokens, output_tokens, ..Generation::default() },
        ..Message::default()
    };
    if let Some(items) = body["output"].as_array() {
        return response(body, items, shared).map(|message| vec![message]);
    }
    let choices = body["choices"].as_array().filter(|choices| !choices.is_empty());
    let choices = choices.ok_or("the response has no choices")?;
    let read = |choice: &Value| {
        let (said, reason) = (&choice["message"], text(&choice["finish_reason"]));
        if let Some(error) = error(choice) {
            return Err(error);
        } else if let Some(reason) = reason.as_deref().filter(|r| BROKEN_OFF.contains(r)) {
            return Err(format!("the server broke off the reply (`{reason}`)"));
        } else if !said.is_object() && !choice["text"].is_string() && reason.is_none() {
            return Err("the response has no message".to_owned());
        }
        let mut message = shared.clone();
        message.add(if said.is_object() { &said["content"] } else { &choice["text"] });
        message.think(text(&said["reasoning_content"]).or_else(|| text(&said["reasoning"])));
        message.refuse(text(&said["refusal"]));
        message.generation.finish_reason = reason;
        message.refused |= message.generation.was_blocked();
        if choices.len() > 1 {
            // The count is of all the choices together.
            message.generation.output_tokens = None;
        }
        Ok(message)
    };
    choices.iter().map(read).collect()
}

fn response(body: &Value, items: &[Value], mut message: Message) -> Result<Message, String> {
    let status = text(&body["status"]);
    if let Some(status) = status.as_deref().filter(|s| !matches!(*s, "completed" | "incomplete")) {
        return Err(format!("the response's status is `{}`", clip(status, 40)));
    }
    for item in items {
        if item["type"] == "message" && item["phase"] != "commentary" {
            message.add(&item["content"]);
        } else if item["type"] == "reasoning" {
            let parts = ["summary", "content"].iter().filter_map(|key| item[key].as_array());
            parts.flatten().for_each(|part| message.think(text(&part["text"])));
        }
    }
    message.generation.finish_reason = text(&body["incomplete_details"]["reason"]).or(status);
    message.refused |= message.generation.was_blocked();
    Ok(message)
}

/// A body of the Messages API. `Err` says why it holds no reply.
pub fn anthropic(body: &Value) -> Result<Message, String> {
    if body["content"].is_null() {
        return Err(error(body).unwrap_or_else(|| "the message has no content".to_owned()));
    }
    let usage = &body["usage"];
    let inputs = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
    let mut message = Message {
        model: text(&body["model"]),
        refused: body["stop_reason"] == "refusal",
        refusal: ["explanation", "category"]
            .iter()
            .find_map(|key| text(&body["stop_details"][key])),
        generation: Generation {
            finish_reason: text(&body["stop_reason"]),
            input_tokens: inputs
                .iter()
                .filter_map(|key| usage[key].as_u64())
                .reduce(u64::saturating_add),
            output_tokens: usage["output_tokens"].as_u64(),
            ..Generation::default()
        },
        ..Message::default()
    };
    message.add(&body["content"]);
    Ok(message)
}

impl Message {
    /// Adds content, which every provider gives as a text or as a list of typed parts.
    pub fn add(&mut self, content: &Value) {
        self.text += content.as_str().unwrap_or_default();
        let mut interrupted = !self.text.is_empty();
        for part in content.as_array().into_iter().flatten() {
            let kind = part["type"].as_str().unwrap_or("text");
            match kind {
                "text" | "output_text" => {
                    // Citations split one sentence into parts; anything else between them is a break.
                    if interrupted && !self.text.is_empty() {
                        self.text += "\n\n";
                    }
                    self.text += part["text"].as_str().or(part.as_str()).unwrap_or_default();
                }
                "thinking" | "reasoning" if part["redacted"] != true => {
                    self.think(text(&part[kind]));
                    // Mistral's is a list of parts in turn.
                    let inner = part[kind].as_array().into_iter().flatten();
                    inner.for_each(|part| self.think(text(&part["text"])));
                }
                "refusal" => self.refuse(text(&part[kind])),
                _ => {}
            }
            interrupted = !matches!(kind, "text" | "output_text");
        }
    }

    fn think(&mut self, more: Option<String>) {
        self.reasoning = match (self.reasoning.take(), more) {
            (Some(so_far), Some(more)) => Some(so_far + "\n\n" + &more),
            (so_far, more) => so_far.or(more),
        };
    }

    fn refuse(&mut self, words: Option<String>) {
        self.refused |= words.is_some();
        self.text += &words.unwrap_or_default();
    }
}

/// The empty reply that an error stands for, if it is a content filter's. Some providers report as
/// an error what others give as a finish reason.
pub fn blocked(body: &Value) -> Option<Message> {
    const CODES: [&str; 4] =
        ["content_filter", "content_policy_violation", "bio_policy", "cyber_policy"];
    const SIGNS: [&str; 3] =
        ["blocked by content filtering", "prompt was flagged", "input was flagged"];
    let (words, code) = (error(body)?, &error_within(body)["code"]);
    if !CODES.iter().any(|known| code == known) && !SIGNS.iter().any(|sign| words.contains(sign)) {
        return None;
    }
    let finish_reason = Some("content_filter".to_owned());
    Some(Message {
        refused: true,
        refusal: Some(words),
        model: text(&body["model"]),
        date: date(&body["created_at"]),
        generation: Generation { finish_reason, ..Generation::default() },
        ..Message::default()
    })
}

/// The `error` of a body. Gemini puts the whole body in a list.
pub fn error_within(body: &Value) -> &Value {
    &body.get(0).unwrap_or(body)["error"]
}

/// The words of the `error` in a body, however deep the provider has wrapped it.
pub fn error(body: &Value) -> Option<String> {
    let wrapped = error_within(body);
    if wrapped.is_null() {
        return None;
    }
    // Google's `code` only repeats the HTTP status.
    let named = wrapped["status"].as_str().filter(|_| wrapped["code"].is_number());
    let kind = named.map(String::from).or(text(&wrapped["code"])).or(text(&wrapped["type"]));
    let words = match (kind, text(&wrapped["message"]).or_else(|| text(wrapped))) {
        (Some(kind), Some(message)) => format!("{message} ({kind})"),
        (None, Some(message)) => message,
        (kind, None) => error(wrapped).or(kind).unwrap_or_else(|| wrapped.to_string()),
    };
    Some(clip(&words, 400))
}

/// A string that is not empty, or a number.
pub fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if !text.is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

pub fn date(value: &Value) -> Option<String> {
    parse_date(&text(value)?).ok()
}
