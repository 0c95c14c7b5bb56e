//! Takes out the thinking that promptfoo joins to a reply unless `showThinking` is off.

use serde_json::Value;

const THINKING: &str = "Thinking: ";
const SIGNATURE: &str = "Signature: ";
const REDACTED: &str = "Redacted Thinking: ";

pub struct Parted {
    pub thinking: Option<String>,
    /// `None` where nothing shows where the thinking ends.
    pub reply: Option<String>,
}

/// `raw` is the provider's own response, which promptfoo keeps for the Responses API.
pub fn part(output: &str, raw: &Value) -> Parted {
    let (thinking, reply) = summarised(output, raw)
        .or_else(|| signed(output))
        .map(|(thinking, reply)| (thinking, Some(reply)))
        .or_else(|| unsigned(output))
        .unwrap_or_else(|| (String::new(), Some(output.to_owned())));
    Parted { thinking: Some(thinking).filter(|text| !text.is_empty()), reply }
}

/// The Responses API: `Reasoning: SUMMARY` and a line end, for each item of reasoning.
fn summarised(output: &str, raw: &Value) -> Option<(String, String)> {
    let (mut thinking, mut reply) = (Vec::new(), output.to_owned());
    for item in raw["output"].as_array()? {
        let parts = item["summary"].as_array().into_iter().flatten();
        let summary = parts.filter_map(|part| part["text"].as_str()).collect::<Vec<_>>().join("\n");
        if !summary.is_empty() {
            let (before, after) = reply.split_once(&format!("Reasoning: {summary}"))?;
            reply = format!("{before}{}", after.strip_prefix('\n').unwrap_or(after));
            thinking.push(summary);
        }
    }
    Some((thinking.join("\n\n"), reply))
}

/// Anthropic's blocks, with empty lines between them: `Thinking: …` down to a line `Signature: …`,
/// and `Redacted Thinking: …`. Bedrock has tags, which every reader skips, and then the signature.
fn signed(output: &str) -> Option<(String, String)> {
    let is_opaque = |line: &str, label: &str| {
        line.strip_prefix(label).is_some_and(|data| !data.contains(char::is_whitespace))
    };
    let (mut thinking, mut reply) = (Vec::new(), Vec::<&str>::new());
    let (mut opened, mut found) = (None, false);
    for paragraph in output.split("\n\n") {
        if opened.is_none() && paragraph.starts_with(THINKING) {
            opened = Some(reply.len());
        }
        let signature = paragraph.rsplit_once('\n').unwrap_or(("", paragraph));
        let follows_tag = reply.last().is_some_and(|last| last.ends_with("</thinking>"));
        if let Some(start) = opened.take_if(|_| is_opaque(signature.1, SIGNATURE)) {
            let block = reply.drain(start..).chain([signature.0]).collect::<Vec<_>>().join("\n\n");
            thinking.push(block.strip_prefix(THINKING).unwrap_or(&block).to_owned());
        } else if !(is_opaque(paragraph, REDACTED)
            || follows_tag && is_opaque(paragraph, SIGNATURE))
        {
            reply.push(paragraph);
            continue;
        }
        found = true;
    }
    found.then(|| (thinking.join("\n\n"), reply.join("\n\n")))
}

/// Chat completions: `Thinking: …`, an empty line, and the reply. If there are several empty lines,
/// only the last paragraph is surely the reply's, which is enough if it marks a final answer.
fn unsigned(output: &str) -> Option<(String, Option<String>)> {
    let text = output.strip_prefix(THINKING)?;
    let (first, _) = text.split_once("\n\n")?;
    // The line that opens a closing block of code, in which empty lines end no paragraph.
    let fence = text.trim_end().strip_suffix("\n```").and_then(|open| open.rfind("\n```"));
    let before = fence.map_or(text, |at| &text[..=at]);
    let (thinking, _) = before.rsplit_once("\n\n").unwrap_or((first, ""));
    let reply = &text[thinking.len() + 2..];
    let lower = reply.to_lowercase().replace('*', "");
    let is_final = reply.is_empty()
        || fence.is_some()
        || ["\\boxed{", "answer:", "answer is"].iter().any(|mark| lower.contains(mark));
    Some(if is_final || thinking.trim_end() == first.trim_end() {
        (thinking.to_owned(), Some(reply.to_owned()))
    } else {
        (text.to_owned(), None)
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_providers_form_leaves_the_reply() {
        for (output, reply) in [
            ("Thinking: 1\n\n2\nSignature: Ab+/=\n\n3\n\n4", Some("3\n\n4")),
            ("Thinking: 1\n\nSignature: Ab\n\n3", Some("3")),
            ("Thinking: 1\nSignature: Ab", Some("")),
            ("Redacted Thinking: Ab\n\n2\n\nThinking: 1\nSignature: \n\n3", Some("2\n\n3")),
            (
                "<thinking>\n1\n</thinking>\n\nSignature: A7\n\n3",
                Some("<thinking>\n1\n</thinking>\n\n3"),
            ),
            ("Thinking: 1\n\n3", Some("3")),
            ("Thinking: 1\n\n\n\n3", Some("3")),
            ("Thinking: 1\n\n2\n\n", Some("")),
            ("Thinking: 1\n\n2\n\n**Answer**: 3", Some("**Answer**: 3")),
            ("Thinking: 1\n\n2\n\n```\na\n\nb\n```", Some("```\na\n\nb\n```")),
            ("Thinking: 1\n\nAnswer: 2\n\nSorry.", None),
        ] {
            assert_eq!(part(output, &Value::Null).reply.as_deref(), reply, "{output:?}");
        }
        let raw =
            json!({"output": [{"summary": [{"text": "1"}, {"text": "2"}]}, {"type": "message"}]});
        let parted = part("Reasoning: 1\n2\n3", &raw);
        assert_eq!(
            (parted.thinking.as_deref(), parted.reply.as_deref()),
            (Some("1\n2"), Some("3"))
        );
    }

    #[test]
    fn a_models_own_labels_stay() {
        for own in ["Reasoning: 1\nAnswer: 3", "Thinking: 1\nAnswer: 3", "Yours,\n\nSignature: Al"]
        {
            assert_eq!(part(own, &Value::Null).reply.as_deref(), Some(own));
        }
    }
}
