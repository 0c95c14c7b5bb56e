//! Takes the answer out of a reply that is, or ends with, a JSON object.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::value::RawValue;

use super::question::AskedWords;
use crate::base::text::pattern;
use crate::reply::value::token::among;

/// How deep an answer may lie, as in `{"result": {"value": 49}}`.
const MOST_DEPTH: usize = 3;

/// Names of fields that hold something other than the answer.
const BESIDE: &str = "confidence reasoning reason explanation error steps note thoughts draft initial wrong incorrect not";

pub struct JsonField<'a> {
    /// The last line before the object.
    pub lead: &'a str,
    /// Empty if it is null, or if no one field holds the answer.
    pub text: String,
    /// It is named as the answer, with no other value beside it.
    pub is_firm: bool,
}

/// The field that holds the answer.
pub fn answer<'a>(reply: &'a str, question: &AskedWords) -> Option<JsonField<'a>> {
    static ANSWER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"(?i)"(?:final_?)?answer" *: *("(?:[^"\\]|\\.)*"|[-\d.]+) *[,}\n]"#)
    });
    let body = reply.trim_end().trim_end_matches('`').trim_end();
    let start = body.find('{').filter(|_| body.ends_with('}') && body.contains("\":"))?;
    let line = body.rfind("\n{").map(|at| at + 1);
    let object = |start: usize| Some((start, field(&body[start..], question, MOST_DEPTH)?));
    // LaTeX in a string is seldom escaped as JSON wants it.
    let broken = || {
        let text = ANSWER.captures_iter(body).last()?.get(1)?.as_str().trim_matches('"');
        let field = JsonField { lead: "", text: text.replace("\\\\", "\\"), is_firm: true };
        Some((line.unwrap_or(start), field))
    };
    let (start, mut field) = line.and_then(object).or_else(|| object(start)).or_else(broken)?;
    let lead = body[..start].trim_end().trim_end_matches("json").trim_end_matches('`').trim_end();
    field.lead = lead.lines().next_back().unwrap_or_default();
    field.is_firm &= ANSWER.find_iter(body).nth(1).is_none();
    // Nor is `\frac` a form feed.
    for (control, escape) in [('\u{c}', "\\f"), ('\u{8}', "\\b"), ('\t', "\\t"), ('\r', "\\r")] {
        field.text = field.text.replace(control, escape);
    }
    Some(field)
}

fn field(object: &str, question: &AskedWords, depth: usize) -> Option<JsonField<'static>> {
    let fields: BTreeMap<String, &RawValue> = serde_json::from_str(object).ok()?;
    let weighed: Vec<_> =
        fields.iter().map(|(name, value)| (weight(name, question), value.get())).collect();
    let most = weighed.iter().map(|(weight, _)| *weight).max()?;
    // An unknown word may disown the field: `rejected_answer`.
    let is_disowned = |name: &String| {
        weight(name, question) == most && weights(name, question).iter().any(|&weight| weight < 0)
    };
    let mut best = weighed.iter().filter(|(weight, _)| *weight == most).map(|(_, value)| *value);
    let value = best.next()?;
    // Reasoning is long, and a second answer short.
    let is_rival = |&(weight, other): &(i32, &str)| {
        other != value
            && other.len() < 3 * value.len() + 20
            && (weight >= 0 || other.starts_with('"'))
    };
    let is_firm = most > 0 && !weighed.iter().any(is_rival) && !fields.keys().any(is_disowned);
    let text = match value.as_bytes().first()? {
        _ if best.any(|other| other != value) || most < 0 => String::new(),
        b'{' if depth > 0 => {
            let inner = field(value, question, depth - 1)?;
            let is_number = |c: char| c.is_ascii_digit() || c == '-';
            // `{"a": 1, "b": 4}` names the parts of one answer.
            if inner.text.is_empty()
                && value.split(':').skip(1).all(|it| it.trim().starts_with(is_number))
            {
                let text = value.replace(['{', '}', '"', '\n'], "").replace(':', " =");
                return Some(JsonField { lead: "", text, is_firm });
            }
            return Some(JsonField { is_firm: is_firm && inner.is_firm, ..inner });
        }
        b'"' => serde_json::from_str(value).ok()?,
        b'n' => String::new(),
        _ => value.into(),
    };
    Some(JsonField { lead: "", text, is_firm })
}

/// How well a field's name says that it holds the answer.
fn weight(name: &str, question: &AskedWords) -> i32 {
    let total: i32 = weights(name, question).iter().sum();
    if total > -20 { total.max(0) } else { total }
}

/// The same for each of its words.
fn weights(name: &str, question: &AskedWords) -> Vec<i32> {
    let weigh = |word: &str| match word {
        "answer" | "ans" => 40,
        "final" | "corrected" => 20,
        _ if among(word, BESIDE) => -50,
        _ if question.mentions(word) => 4,
        _ if among(word, "result value solution output verdict choice total") => 6,
        _ if among(word, "count number num") => 3,
        _ if among(word, "the my correct best selected option letter text numeric") => 0,
        _ => -1,
    };
    let lower = name.to_lowercase().replace("answer", " answer ");
    let words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.take(20).map(weigh).collect()
}
