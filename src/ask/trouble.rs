//! Why a request brought no reply, and what is to be done about it.

use std::time::Duration;

use jiff::Timestamp;
use serde_json::Value;
use ureq::http::HeaderMap;

use super::Sampling;
use crate::base::text::clip;
use crate::candidate::provider;

#[derive(Debug)]
pub struct Trouble {
    pub why: String,
    pub next: Next,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// Try again, after as long as the provider says, if it says.
    Retry(Option<Duration>),
    /// Try again, but if the server stays out of reach, stop the run.
    Reconnect,
    /// Send the request again at once: it has been put right.
    Resend,
    /// This request will never succeed, but others may.
    GiveUp,
    /// No request will succeed.
    Stop,
}

/// Money that has run out comes as a 429 or a 400, like things that waiting or another prompt cures.
const OUT_OF_MONEY: [&str; 7] = [
    "insufficient_quota",
    "billing_hard_limit",
    "billing_not_active",
    "credit_balance",
    "credit balance",
    "spend_limit",
    "usage_limit",
];

/// In a 400, signs of a mistake that every request repeats.
const ALWAYS_REFUSED: [&str; 11] = [
    "unsupported",
    "not supported",
    "not support ",
    "not enabled",
    "not permitted",
    "deprecated",
    "unrecognized",
    "unknown_parameter",
    "unknown name",
    "model_not_found",
    "failed_precondition",
];

/// Signs of an objection to one prompt or reply, even if it names the token limit.
const TOO_LONG: [&str; 11] = [
    "context length",
    "context_length",
    "context limit",
    "context size",
    "context window",
    "too long",
    "input token",
    "input length",
    "`inputs`",
    "max_model_len",
    "limit was reached",
];

impl Next {
    pub fn because(self, why: impl std::fmt::Display) -> Trouble {
        Trouble { why: why.to_string(), next: self }
    }
}

/// A response with a status that is no success.
pub struct Rejection<'a> {
    status: u16,
    headers: &'a HeaderMap,
    body: &'a Value,
    /// The whole body, in lower case.
    lower: String,
}

impl<'a> Rejection<'a> {
    /// `body` is the response as JSON, or else as one string.
    pub fn new(status: u16, headers: &'a HeaderMap, body: &'a Value) -> Self {
        Self { status, headers, body, lower: body.to_string().to_lowercase() }
    }

    fn mentions(&self, signs: &[&str]) -> bool {
        signs.iter().any(|sign| self.lower.contains(sign))
    }

    /// Whether it says that the model takes no chat completions.
    pub fn wants_responses(&self) -> bool {
        let signs =
            ["v1/responses", "responses api", "not a chat model", "chatcompletion operation"];
        matches!(self.status, 400 | 404) && self.mentions(&signs)
    }

    /// Whether it objects to a parameter as such, and not to its value.
    pub fn refuses_name(&self, name: &str) -> bool {
        let signs = ["unsupported", "not supported", "unrecognized", "unknown", "not permitted"];
        self.status < 500 && self.mentions(&[name]) && self.mentions(&signs)
    }

    /// `in_doubt` are the settings, until a reply has shown that they can be accepted.
    pub fn trouble(&self, key_source: &str, in_doubt: Option<&Sampling>) -> Trouble {
        let Self { status, headers, body, .. } = *self;
        let words = provider::error(body)
            .or_else(|| {
                [&body["message"], &body["detail"], body].into_iter().find_map(provider::text)
            })
            .or_else(|| body["detail"].is_array().then(|| body["detail"].to_string()))
            .map(|words| words.split_whitespace().collect::<Vec<_>>().join(" "))
            .map(|words| format!(": {}", clip(&words, 400).trim_end_matches('.')));
        let advice = header(headers, "x-should-retry");
        let check_key = format!("; check the key in {key_source}");
        let change = in_doubt.and_then(|settings| self.change_of(settings));
        let retry = Next::Retry(retry_after(headers, Timestamp::now()).or(self.retry_delay()));
        let (next, remedy) = match (status, &change) {
            (300..400, _) => {
                (Next::Stop, "; redirects are not followed, so give the final --base-url")
            }
            (401 | 403, _) => (Next::Stop, check_key.as_str()),
            (400, _) if self.mentions(&["api key"]) => (Next::Stop, check_key.as_str()),
            (404 | 405, _) => (Next::Stop, "; check --model, --base-url and --provider"),
            (402 | 407, _) => (Next::Stop, ""),
            (400..500, _) if self.mentions(&OUT_OF_MONEY) => (Next::Stop, ""),
            (400, _) if self.mentions(&["usage limits"]) => (Next::Stop, ""),
            (429, _) if self.is_spent_for_today() => (Next::Stop, "; the day's quota is used up"),
            (400 | 422, Some(change)) => (Next::Stop, change.as_str()),
            _ if advice == Some("false") => (Next::GiveUp, ""),
            (408 | 409 | 429 | 500.., _) => (retry, ""),
            _ if advice == Some("true") => (retry, ""),
            _ => (Next::GiveUp, ""),
        };
        next.because(format!("status {status}{}{remedy}", words.unwrap_or_default()))
    }

    /// The remedy, if it objects to something that every request has.
    fn change_of(&self, settings: &Sampling) -> Option<String> {
        if self.mentions(&TOO_LONG) {
            return None;
        }
        // Only the words about the error: some servers also echo the request.
        let error = provider::error_within(self.body);
        let places = [error, &error["message"], &error["param"], &self.body["message"]];
        let places = places.into_iter().chain([&self.body["detail"], self.body]);
        let mut said: Vec<String> = places.filter_map(provider::text).collect();
        let listed = self.body["detail"].as_array().into_iter().flatten();
        said.extend(listed.map(|detail| detail["loc"].to_string()));
        let said = spaced(&said.join(" "));
        let mut flags = settings.flags().into_iter();
        match flags.find(|(name, _)| said.contains(&spaced(name))) {
            Some((_, flag)) => Some(format!("; change {flag} or leave it out")),
            None if self.mentions(&ALWAYS_REFUSED) => Some("; check --model and its flags".into()),
            None => None,
        }
    }

    /// The entries of a `google.rpc.Status`.
    fn details(&self) -> impl Iterator<Item = &Value> {
        provider::error_within(self.body)["details"].as_array().into_iter().flatten()
    }

    /// Google rounds it down, so `0s` does not mean at once.
    fn retry_delay(&self) -> Option<Duration> {
        let delay = self.details().find_map(|detail| detail["retryDelay"].as_str())?;
        let seconds = delay.strip_suffix('s')?.parse().ok()?;
        Duration::try_from_secs_f64(seconds).ok().filter(|delay| !delay.is_zero())
    }

    /// Google names a delay of seconds even then.
    fn is_spent_for_today(&self) -> bool {
        let violations = self.details().filter_map(|detail| detail["violations"].as_array());
        violations
            .flatten()
            .filter_map(|one| one["quotaId"].as_str())
            .any(|id| id.contains("PerDay"))
    }
}

/// The words of a text between spaces, so that `top_p`, `topP` and `Top-p` are the same.
fn spaced(text: &str) -> String {
    let (mut spaced, mut last) = (String::from(" "), ' ');
    for c in text.chars().chain([' ']) {
        let is_break = !c.is_alphanumeric() || (c.is_uppercase() && last.is_lowercase());
        if is_break && !spaced.ends_with(' ') {
            spaced.push(' ');
        }
        spaced.extend(c.is_alphanumeric().then(|| c.to_ascii_lowercase()));
        last = c;
    }
    spaced
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok().map(str::trim)
}

/// `retry-after-ms`, or `Retry-After` in seconds or as a date (RFC 9110, section 10.2.3).
fn retry_after(headers: &HeaderMap, now: Timestamp) -> Option<Duration> {
    let number = |name| header(headers, name)?.parse::<f64>().ok();
    let date = |name| {
        let parser = jiff::fmt::rfc2822::DateTimeParser::new().relaxed_weekday(true);
        parser.parse_timestamp(header(headers, name)?).ok()
    };
    // By the server's own clock if it tells it, since ours may differ.
    let until = || Some(date("retry-after")?.duration_since(date("date").unwrap_or(now)));
    let seconds = number("retry-after-ms")
        .map(|ms| ms / 1000.0)
        .or_else(|| number("retry-after"))
        .or_else(|| Some(until()?.as_secs_f64()))?;
    Duration::try_from_secs_f64(seconds).ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn headers(all: &[(&'static str, &str)]) -> HeaderMap {
        all.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect()
    }

    fn trouble(status: u16, body: &Value) -> Trouble {
        let params = json!({"top_p": 2, "thinking": {"budget_tokens": 1}});
        let settings = Sampling {
            model: "m".into(),
            system: None,
            temperature: Some(2.0),
            max_tokens: None,
            params: params.as_object().unwrap().clone(),
        };
        Rejection::new(status, &headers(&[]), body).trouble("K", Some(&settings))
    }

    #[test]
    fn a_wait_is_read_in_every_form() {
        let now = "2015-10-21T07:27:30Z".parse().unwrap();
        let wait = |all: &[_]| retry_after(&headers(all), now).map(|wait| wait.as_millis());
        let date = ("retry-after", "Wed, 21 Oct 2015 07:28:00 GMT");
        assert_eq!(wait(&[("retry-after", "2")]), Some(2000));
        assert_eq!(wait(&[("retry-after", "2"), ("retry-after-ms", "1500")]), Some(1500));
        assert_eq!(wait(&[date]), Some(30_000));
        assert_eq!(wait(&[date, ("date", "Wed, 21 Oct 2015 07:27:55 GMT")]), Some(5000));
        for nonsense in ["-1", "NaN", "1e400", "soon", "Tue, 20 Oct 2015 07:28:00 GMT"] {
            assert_eq!(wait(&[("retry-after", nonsense)]), None, "{nonsense}");
        }
    }

    #[test]
    fn only_what_may_pass_is_retried() {
        let cap = json!({"type": "rate_limit_error", "details": {"error_code": "enforced_spend_limit_reached"}});
        for (status, error, next) in [
            (429, json!({"code": "rate_limit_exceeded"}), Next::Retry(None)),
            (529, json!({"type": "overloaded_error"}), Next::Retry(None)),
            (429, json!({"code": "insufficient_quota"}), Next::Stop),
            (429, cap, Next::Stop),
            (400, json!({"message": "Your credit balance is too low"}), Next::Stop),
            (400, json!({"code": "unsupported_value"}), Next::Stop),
            (400, json!({"code": "context_length_exceeded"}), Next::GiveUp),
            (403, json!({"type": "permission_error"}), Next::Stop),
        ] {
            assert_eq!(trouble(status, &json!({"error": error})).next, next, "{error}");
        }
        let never = headers(&[("x-should-retry", "false")]);
        assert_eq!(Rejection::new(500, &never, &Value::Null).trouble("K", None).next, Next::GiveUp);
    }

    #[test]
    fn a_setting_is_blamed_under_any_spelling_but_not_for_a_long_prompt() {
        for (words, flag) in [
            ("`temperature` is deprecated for this model.", Some("--temperature")),
            ("Temperature must lie between 0 and 1", Some("--temperature")),
            ("generationConfig.topP is out of range", Some("--param top_p")),
            ("budget_tokens: must be at least 1024", Some("--param thinking")),
            ("max_tokens: 99999 > 64000, which is the most allowed", Some("--max-tokens")),
            ("This model does not support that", Some("--model")),
            ("input length and `max_tokens` exceed context limit", None),
            ("cannot stop_prompt", None),
        ] {
            for body in [
                json!({"error": {"message": words}}),
                json!([{"error": {"message": words}}]),
                json!({"message": words, "input": {"temperature": 1}}),
            ] {
                let Trouble { why, next } = trouble(400, &body);
                assert_eq!(next == Next::Stop, flag.is_some(), "{why}");
                assert!(why.contains(flag.unwrap_or(words)), "{why}");
            }
        }
        let listed = json!({"detail": [{"loc": ["body", "top_p"], "msg": "too high"}]});
        assert!(trouble(422, &listed).why.ends_with("change --param top_p or leave it out"));
    }
}
