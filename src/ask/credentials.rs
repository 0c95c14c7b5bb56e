//! The keys that go with a request, and the variables that they come from.

use super::endpoint::variable;
use super::{Endpoint, Protocol};
use crate::base::Fault;
use crate::results::report;

const OPENAI_KEY: &str = "OPENAI_API_KEY";
const ANTHROPIC_KEY: &str = "ANTHROPIC_API_KEY";
const ANTHROPIC_TOKEN: &str = "ANTHROPIC_AUTH_TOKEN";
const GEMINI_KEY: &str = "GEMINI_API_KEY";
const GOOGLE_KEY: &str = "GOOGLE_API_KEY";

pub const KEY_VARIABLES: [&str; 5] =
    [OPENAI_KEY, ANTHROPIC_KEY, ANTHROPIC_TOKEN, GEMINI_KEY, GOOGLE_KEY];

pub struct Credentials {
    pub headers: Vec<(&'static str, String)>,
    /// The variables that were read, or if none is set those that could be.
    pub source: String,
}

impl Credentials {
    pub fn read(endpoint: &Endpoint, own_variable: Option<&str>) -> Result<Self, Fault> {
        let is_anthropic = endpoint.protocol == Protocol::Anthropic;
        let names = match own_variable {
            Some(name) => vec![name],
            None if is_anthropic => vec![ANTHROPIC_KEY, ANTHROPIC_TOKEN],
            // OpenAI's key goes to Google only if the user has pointed there.
            None if endpoint.is_gemini() && endpoint.is_default => vec![GEMINI_KEY, GOOGLE_KEY],
            None if endpoint.is_gemini() => vec![GEMINI_KEY, OPENAI_KEY, GOOGLE_KEY],
            None => vec![OPENAI_KEY],
        };
        let (mut headers, mut used) = (Vec::new(), Vec::new());
        for (name, key) in names.iter().filter_map(|&name| Some((name, variable(name)?))) {
            if !key.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
                return Err(Fault::new(format!("{name} holds a character that no key has"))
                    .remedy("copy the key again"));
            }
            used.push(name);
            // Anthropic's own clients send both a key and a token if both are set.
            if is_anthropic && name != ANTHROPIC_TOKEN {
                headers.push(("x-api-key", key));
            } else {
                headers.push(("authorization", format!("Bearer {key}")));
                break;
            }
        }
        let source = if used.is_empty() { names.join(" or ") } else { used.join(" and ") };
        if used.is_empty() && own_variable.is_some() {
            // The name is not repeated, in case the key itself was given for it.
            return Err(Fault::new("the variable that --key-env names is not set")
                .remedy("give the name of an environment variable that holds the key"));
        } else if used.is_empty() && endpoint.needs_key() {
            return Err(Fault::new(format!("{source} is not set"))
                .remedy("set it, or name another server with --base-url"));
        } else if !used.is_empty() && !endpoint.is_encrypted() && !endpoint.is_loopback() {
            report::warn(&format!("{source} goes to {} unencrypted", endpoint.shown));
        }
        Ok(Self { headers, source })
    }
}
