//! Keeps keys out of everything that is saved or shown.

use std::sync::LazyLock;

use base64::Engine;
use regex::Regex;
use serde_json::Value;

use super::credentials::KEY_VARIABLES;
use super::endpoint::variable;
use crate::base::text::pattern;

const MASK: &str = "[redacted]";

/// The ways in which a command line or an address spells out a secret. The group is the secret.
static SPELT_OUT: LazyLock<[Regex; 6]> = LazyLock::new(|| {
    [
        r#"(?i)(?:\b|_|api)(?:key|token|secret|password|sig)["']?[=:] *["']?([^\s"'&;|]+)"#,
        r#"(?i)(?:-|_|-api)(?:key|token|secret|password) +["']?([^\s"'&;|]+)"#,
        r#"(?i)\b(?:bearer|authorization: *basic) +([^\s"']+)"#,
        r#"://(?:[^\s/:@]*:)?([^\s/]+)@"#,
        r#"(?:\s-u|--user)[= ]+["']?[^\s:]*:([^\s"']+)"#,
        r"\b(sk-[\w-]{16,})",
    ]
    .map(pattern)
});

/// Longest first, so that a secret within another leaves none of that one behind.
#[derive(Default)]
pub struct Secrets(Vec<String>);

impl Secrets {
    /// The providers' keys, that in the variable `own`, and whatever else is named like a key.
    pub fn of_environment(own: Option<&str>) -> Self {
        let mut secrets = Self::default();
        KEY_VARIABLES.into_iter().chain(own).filter_map(variable).for_each(|key| secrets.add(&key));
        for name in std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()) {
            let (upper, value) = (name.to_uppercase(), variable(&name).unwrap_or_default());
            let ends = ["_KEY", "_TOKEN", "_SECRET", "PASSWORD"];
            if upper.ends_with("_PROXY") {
                secrets.find_in(&value);
            } else if ends.iter().any(|end| upper.ends_with(end)) && is_distinctive(&value) {
                secrets.add(&value);
            }
        }
        secrets
    }

    /// Learns the secrets that a command line or an address spells out.
    pub fn find_in(&mut self, line: &str) {
        for found in SPELT_OUT.iter().flat_map(|pattern| pattern.captures_iter(line)) {
            // `$KEY` is the name of a secret, `--verbose` the next flag, and 512 a setting.
            if !found[1].starts_with(['$', '-']) && found[1].parse::<u16>().is_err() {
                self.add(&found[1]);
            }
        }
        let login = line.split_once("://").and_then(|(_, rest)| rest.rsplit_once('@'));
        if let Some((login, _)) = login {
            self.add(&base64::engine::general_purpose::STANDARD.encode(login));
        }
    }

    fn add(&mut self, secret: &str) {
        if secret.len() >= 4 {
            self.0.push(secret.to_owned());
            self.0.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        }
    }

    /// For messages, and the description of who was asked.
    pub fn scrub(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, secret| text.replace(secret, MASK))
    }

    /// For what a model is sent or writes. Local servers are given keys like `EMPTY`, and to mask
    /// that word in a program would change its verdict.
    pub fn scrub_reply(&self, text: &str) -> String {
        let secrets = self.0.iter().filter(|secret| is_distinctive(secret));
        secrets.fold(text.to_owned(), |text, secret| text.replace(secret, MASK))
    }

    /// [`Self::scrub_reply`] for every string in `value`.
    pub fn scrub_within(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.scrub_reply(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.scrub_within(item)),
            Value::Object(map) => map.values_mut().for_each(|item| self.scrub_within(item)),
            _ => {}
        }
    }
}

/// Whether a text is too odd to turn up in an answer by chance, as a word or a number might.
fn is_distinctive(text: &str) -> bool {
    let is_plain = text.chars().all(char::is_alphabetic) || text.chars().all(char::is_numeric);
    text.len() >= if is_plain { 16 } else { 8 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scrubbed(line: &str) -> String {
        let mut secrets = Secrets::default();
        secrets.find_in(line);
        secrets.scrub(line)
    }

    #[test]
    fn a_command_line_loses_its_secrets_and_nothing_else() {
        for line in [
            "llm --key hunter22 -m x",
            "MY_TOKEN='hunter22' run",
            "curl -H 'Authorization: Bearer hunter22' x",
            "curl -H \"x-api-key: hunter22\" x",
            "curl -u me:hunter22 x",
            "curl https://me:hunter22@host/v1",
            "https://host/v1?key=hunter22&a=b",
        ] {
            assert_eq!(scrubbed(line), line.replace("hunter22", MASK));
        }
        let plain = "monkey run.py --max-token 1000 --key $MY_KEY task-with-a-rather-long-name";
        assert_eq!(scrubbed(plain), plain);
    }

    #[test]
    fn a_word_that_serves_as_a_key_stays_in_a_reply() {
        let mut secrets = Secrets::default();
        ["EMPTY", "12345678", "sk-abc123"].into_iter().for_each(|key| secrets.add(key));
        assert_eq!(secrets.scrub_reply("EMPTY 12345678 sk-abc123"), "EMPTY 12345678 [redacted]");
        assert_eq!(secrets.scrub("bad key EMPTY"), "bad key [redacted]");
    }
}
