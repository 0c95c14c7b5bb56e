//! One request to a server, and its reply.

use std::io::Read;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use serde_json::Value;
use ureq::http::HeaderMap;

use super::client::MAX_REPLY;
use super::connection::Connection;
use super::credentials::Credentials;
use super::request::limit_name;
use super::trouble::{Next, Rejection, Trouble};
use super::{Endpoint, Protocol, Secrets, Settings};
use crate::base::Fault;
use crate::candidate::provider::{self, Message};
use crate::results::report;

pub struct Http {
    endpoint: Endpoint,
    connection: Connection,
    credentials: Credentials,
    /// Set once the server has said that the model answers only on the Responses API.
    moved: OnceLock<Endpoint>,
    /// The server has refused the name for the token limit that we began with.
    limit_renamed: AtomicBool,
    /// A reply has come, so the settings are not refused every time.
    has_replied: AtomicBool,
}

impl Http {
    pub fn open(
        endpoint: Endpoint,
        own_variable: Option<&str>,
        timeout: Duration,
    ) -> Result<Self, Fault> {
        Ok(Self {
            credentials: Credentials::read(&endpoint, own_variable)?,
            connection: Connection::open(&endpoint, timeout)?,
            endpoint,
            moved: OnceLock::new(),
            limit_renamed: AtomicBool::new(false),
            has_replied: AtomicBool::new(false),
        })
    }

    pub(super) fn send(
        &self,
        settings: &Settings,
        turns: &[String],
        secrets: &Secrets,
    ) -> Result<Message, Trouble> {
        let endpoint = self.moved.get().unwrap_or(&self.endpoint);
        let (protocol, renamed) = (endpoint.protocol, self.limit_renamed.load(Relaxed));
        let new_name = endpoint.wants_new_limit_name() != renamed;
        let (status, headers, bytes) =
            self.post(endpoint, &settings.body(protocol, new_name, turns))?;
        let text = String::from_utf8_lossy(&bytes);
        let mut body = serde_json::from_str(&text).unwrap_or_else(|_| Value::from(text));
        secrets.scrub_within(&mut body);

        // A gateway that has already sent 200 puts the true status in the body.
        let inner = provider::error_within(&body)["code"].as_u64();
        let inner = inner.and_then(|code| u16::try_from(code).ok());
        let status =
            inner.filter(|code| status == 200 && (400..600).contains(code)).unwrap_or(status);
        if let Some(blocked) = provider::blocked(&body) {
            return Ok(blocked);
        } else if (200..300).contains(&status) {
            let reply = read_reply(protocol, &body).map_err(|why| Next::Retry(None).because(why));
            return reply.inspect(|_| self.has_replied.store(true, Relaxed));
        }
        let rejection = Rejection::new(status, &headers, &body);
        let in_doubt = Some(settings).filter(|_| !self.has_replied.load(Relaxed));
        let trouble = rejection.trouble(&self.credentials.source, in_doubt);
        if protocol != Protocol::Openai {
            return Err(trouble);
        }
        if let (true, Some(moved)) = (rejection.wants_responses(), endpoint.for_responses()) {
            if self.moved.set(moved).is_ok() {
                report::note("this model takes no chat completions; using the Responses API");
            }
        } else if settings.max_tokens.is_some()
            && !renamed
            && rejection.refuses_name(limit_name(new_name))
        {
            self.limit_renamed.store(true, Relaxed);
        } else {
            return Err(trouble);
        }
        Err(Trouble { next: Next::Resend, ..trouble })
    }

    fn post(&self, to: &Endpoint, body: &Value) -> Result<(u16, HeaderMap, Vec<u8>), Trouble> {
        let broken = |error| self.connection.trouble(&to.shown, &error);
        let mut request = self.connection.agent.post(&to.uri).content_type("application/json");
        if to.protocol == Protocol::Anthropic {
            request = request.header("anthropic-version", "2023-06-01");
        }
        for (name, value) in &self.credentials.headers {
            request = request.header(*name, value);
        }
        let (head, body) = request.send(body.to_string()).map_err(broken)?.into_parts();
        let mut bytes = Vec::new();
        let read = body.into_reader().take(MAX_REPLY + 1).read_to_end(&mut bytes);
        // A refusal's status says enough, even if its words are lost.
        if let (Err(error), true) = (read, head.status.is_success()) {
            return Err(broken(error.into()));
        }
        if bytes.len() as u64 > MAX_REPLY {
            return Err(Next::GiveUp.because("the response is too large to be a reply"));
        }
        Ok((head.status.as_u16(), head.headers, bytes))
    }
}

fn read_reply(protocol: Protocol, body: &Value) -> Result<Message, String> {
    let message = match protocol {
        _ if !body.is_object() => {
            return Err(provider::error(body).unwrap_or("the response is not valid JSON".into()));
        }
        Protocol::Anthropic => provider::anthropic(body)?,
        _ => provider::openai(body)?.into_iter().next().unwrap_or_default(),
    };
    // A model that ends with nothing to say has answered; to ask again would be a second chance.
    if message.text.is_empty() && message.generation.finish_reason.is_none() {
        return Err("the response has neither text nor a finish reason".to_owned());
    }
    Ok(message)
}
