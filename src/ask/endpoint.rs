//! Where requests go, and in which protocol.

use std::net::IpAddr;

use ureq::http::Uri;

use super::Protocol;
use crate::base::Fault;

const GEMINI: &str = "https://generativelanguage.googleapis.com/v1beta/openai";

/// Words in the names of the models that OpenAI serves on the Responses API alone. A batch has
/// only the name to go by; a live run also learns it from the server.
const RESPONSES_ONLY: [&str; 6] = ["pro", "codex", "research", "computer", "cyber", "daybreak"];

pub struct Endpoint {
    pub protocol: Protocol,
    /// May hold credentials.
    pub(super) uri: Uri,
    /// Without credentials and query.
    pub(super) shown: String,
    /// The user has named no address.
    pub(super) is_default: bool,
}

impl Endpoint {
    /// What the flags leave unsaid follows from the environment and the model's name.
    pub fn choose(
        protocol: Option<Protocol>,
        base_url: Option<&str>,
        model: &str,
    ) -> Result<Self, Fault> {
        let is_anthropic = match base_url {
            Some(url) => url.contains("//api.anthropic.com") || url.ends_with("/v1/messages"),
            None => model.starts_with("claude") && variable("OPENAI_BASE_URL").is_none(),
        };
        let guess = if is_anthropic { Protocol::Anthropic } else { Protocol::Openai };
        let protocol = protocol.unwrap_or(guess);
        let (name, default) = match protocol {
            Protocol::Anthropic => ("ANTHROPIC_BASE_URL", "https://api.anthropic.com"),
            Protocol::Openai if model.starts_with("gemini") => ("OPENAI_BASE_URL", GEMINI),
            _ => ("OPENAI_BASE_URL", "https://api.openai.com"),
        };
        let (source, given) = match base_url {
            Some(url) => ("--base-url", Some(url.trim().to_owned())),
            None => (name, variable(name)),
        };
        let base = given.as_deref().unwrap_or(default);
        let host = Self::new(protocol, base).map(|at| at.host()).unwrap_or_default();
        let path = base.split('?').next().unwrap_or_default().trim_end_matches('/');
        let takes_responses = path.ends_with(Protocol::OpenaiResponses.call())
            || (host.ends_with(".openai.com")
                && !path.ends_with(Protocol::Openai.call())
                && model.split('-').any(|word| RESPONSES_ONLY.contains(&word)));
        let protocol = match protocol {
            Protocol::Openai if takes_responses => Protocol::OpenaiResponses,
            _ => protocol,
        };
        // The text is not repeated, since a password may be the part that is malformed.
        let endpoint = Self::new(protocol, base).ok_or_else(|| {
            fault!("{source} is not an http or https address")
                .remedy("write it like http://localhost:8080/v1")
        })?;
        Ok(Self { is_default: given.is_none(), ..endpoint })
    }

    fn new(protocol: Protocol, base: &str) -> Option<Self> {
        let base: Uri = base.parse().ok()?;
        let scheme = base.scheme_str().filter(|scheme| matches!(*scheme, "http" | "https"))?;
        let authority = base.authority()?.as_str();
        let place = authority.rsplit('@').next()?;
        let port = place.strip_prefix(base.host().filter(|host| !host.is_empty())?)?;
        if !port.is_empty() && base.port_u16().is_none() {
            return None;
        }
        let path = full_path(protocol, base.path().trim_end_matches('/'));
        let query = base.query().map(|query| format!("?{query}")).unwrap_or_default();
        Some(Self {
            protocol,
            uri: format!("{scheme}://{authority}{path}{query}").parse().ok()?,
            shown: format!("{scheme}://{place}{path}"),
            is_default: false,
        })
    }

    /// The same server's Responses API.
    pub(super) fn for_responses(&self) -> Option<Self> {
        let moved = self.uri.to_string().replacen(Protocol::Openai.call(), "/responses", 1);
        Self::new(Protocol::OpenaiResponses, &moved)
    }

    pub(super) fn is_encrypted(&self) -> bool {
        self.uri.scheme_str() == Some("https")
    }

    pub(super) fn host(&self) -> String {
        self.uri.host().unwrap_or_default().trim_end_matches('.').to_ascii_lowercase()
    }

    pub(super) fn is_loopback(&self) -> bool {
        let host = self.host();
        match host.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) => address.to_canonical().is_loopback() || address.is_unspecified(),
            Err(_) => host == "localhost" || host.ends_with(".localhost"),
        }
    }

    pub(super) fn needs_key(&self) -> bool {
        matches!(self.host().as_str(), "api.openai.com" | "api.anthropic.com") || self.is_gemini()
    }

    pub(super) fn is_gemini(&self) -> bool {
        self.host() == "generativelanguage.googleapis.com"
    }

    pub(super) fn is_azure(&self) -> bool {
        self.host().ends_with(".openai.azure.com")
    }

    pub(super) fn wants_new_limit_name(&self) -> bool {
        self.host().ends_with(".openai.com") || self.is_azure()
    }
}

/// An environment variable that holds more than white space.
pub(super) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn full_path(protocol: Protocol, base: &str) -> String {
    let is_version = |part: &str| {
        part.strip_prefix('v').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let call = protocol.call();
    let has_version = match protocol {
        Protocol::Anthropic => base.ends_with("/v1"),
        // Azure has a deployment where the others have a version.
        _ => base.split('/').any(|part| is_version(part) || part == "deployments"),
    };
    match () {
        () if base.ends_with(call) => base.to_owned(),
        () if has_version => format!("{base}{call}"),
        () => format!("{base}/v1{call}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_base_may_stop_anywhere_before_the_call() {
        for (base, path) in [
            ("", "/v1/chat/completions"),
            ("/v1/", "/v1/chat/completions"),
            ("/api", "/api/v1/chat/completions"),
            ("/v1beta/openai/", "/v1beta/openai/chat/completions"),
            ("/chat/completions", "/chat/completions"),
            ("/openai/deployments/d?api-version=1", "/openai/deployments/d/chat/completions"),
        ] {
            let endpoint = Endpoint::new(Protocol::Openai, &format!("http://u:p@h:1{base}"));
            assert_eq!(endpoint.unwrap().shown, format!("http://h:1{path}"));
        }
        for bad in ["localhost:8080", "ftp://h", "http://", "http://h:99999", "http://u:p/w@h"] {
            assert!(Endpoint::new(Protocol::Openai, bad).is_none(), "{bad}");
        }
    }

    #[test]
    fn loopback_is_known_in_every_spelling() {
        let is = |host| Endpoint::new(Protocol::Openai, &format!("http://{host}")).unwrap();
        for host in ["LocalHost:1", "127.0.0.2", "[::1]:80", "0.0.0.0"] {
            assert!(is(host).is_loopback(), "{host}");
        }
        assert!(!is("localhost.example").is_loopback() && !is("localhost@example").is_loopback());
    }
}
