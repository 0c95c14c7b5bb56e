//! The body of a request in each protocol.

use serde_json::{Map, Value, json};

/// Anthropic has no default of its own.
const ANTHROPIC_MAX_TOKENS: u64 = 8192;

named! {
    #[derive(clap::ValueEnum)]
    pub enum Protocol {
        /// Chat completions, which Gemini, vLLM, llama.cpp, Ollama and OpenRouter also speak
        Openai = "openai",
        /// OpenAI's Responses API
        #[value(alias = "responses")]
        OpenaiResponses = "openai-responses",
        /// The Messages API
        Anthropic = "anthropic",
    }
}

impl Protocol {
    /// The end of the path that takes a request.
    pub fn call(self) -> &'static str {
        match self {
            Self::Openai => "/chat/completions",
            Self::OpenaiResponses => "/responses",
            Self::Anthropic => "/messages",
        }
    }
}

/// All that bears on a reply, besides the prompt and who is sent it.
pub struct Sampling {
    pub model: String,
    pub system: Option<String>,
    pub temperature: Option<f64>,
    pub max_tokens: Option<u64>,
    /// More members of the body.
    pub params: Map<String, Value>,
}

/// OpenAI's reasoning models refuse the old name, and some other servers ignore the new one.
pub fn limit_name(is_new: bool) -> &'static str {
    if is_new { "max_completion_tokens" } else { "max_tokens" }
}

/// Puts parameters of a chat completion where the Responses API has them.
fn move_chat_params(body: &mut Map<String, Value>) {
    for name in [limit_name(false), limit_name(true)] {
        if let Some(limit) = body.shift_remove(name) {
            body.insert("max_output_tokens".to_owned(), limit);
        }
    }
    for (name, outer, inner) in
        [("reasoning_effort", "reasoning", "effort"), ("verbosity", "text", "verbosity")]
    {
        if let Some(value) = body.shift_remove(name)
            && let Value::Object(outer) = body.entry(outer).or_insert(json!({}))
        {
            outer.insert(inner.to_owned(), value);
        }
    }
}

impl Sampling {
    /// `turns` alternate between the user and the model, and the user has the first and the last.
    pub fn body(&self, protocol: Protocol, new_limit_name: bool, turns: &[String]) -> Value {
        let message = |role: &str, text: &str| {
            // Providers refuse a message with nothing in it.
            let text = if text.trim().is_empty() { "(no reply)" } else { text };
            json!({"role": role, "content": text})
        };
        let roles = ["user", "assistant"].into_iter().cycle();
        let mut messages: Vec<Value> =
            roles.zip(turns).map(|(role, text)| message(role, text)).collect();
        let mut body = Map::new();
        let mut set = |key: &str, value: Value| {
            body.extend((!value.is_null()).then(|| (key.to_owned(), value)));
        };
        set("model", json!(self.model));
        set("temperature", json!(self.temperature));
        match protocol {
            Protocol::Openai => {
                set(limit_name(new_limit_name), json!(self.max_tokens));
                messages.splice(0..0, self.system.iter().map(|text| message("system", text)));
            }
            Protocol::OpenaiResponses => {
                set("max_output_tokens", json!(self.max_tokens));
                set("instructions", json!(self.system));
                // Unlike a chat completion, a response is kept by the provider unless told not to.
                set("store", json!(false));
            }
            Protocol::Anthropic => {
                set("max_tokens", json!(self.max_tokens.unwrap_or(ANTHROPIC_MAX_TOKENS)));
                set("system", json!(self.system));
            }
        }
        let is_responses = protocol == Protocol::OpenaiResponses;
        set(if is_responses { "input" } else { "messages" }, messages.into());
        body.extend(self.params.clone());
        if is_responses {
            move_chat_params(&mut body);
        }
        body.into()
    }

    /// Each name under which a server may know a setting, with the flag that sets it.
    pub fn flags(&self) -> Vec<(&str, String)> {
        let mut flags = Vec::new();
        for (key, value) in &self.params {
            let inner = value.as_object().into_iter().flat_map(Map::keys);
            let names = [key].into_iter().chain(inner);
            flags.extend(names.map(|name| (name.as_str(), format!("--param {key}"))));
        }
        let limits = [limit_name(false), limit_name(true), "max_output_tokens"];
        flags.extend(limits.map(|name| (name, "--max-tokens".to_owned())));
        flags.extend(self.temperature.map(|_| ("temperature", "--temperature".to_owned())));
        if self.system.is_some() {
            let names = ["system", "instructions", "developer instruction"];
            flags.extend(names.map(|name| (name, "--system".to_owned())));
        }
        flags
    }

    /// As they are saved with a reply, after `route`, a map that says who was asked.
    pub fn described(&self, mut route: Value) -> Value {
        route["system"] = json!(self.system);
        route["temperature"] = json!(self.temperature);
        route["max_tokens"] = json!(self.max_tokens);
        if let Value::Object(all) = &mut route {
            all.retain(|_, value| !value.is_null());
            if !self.params.is_empty() {
                all.insert("params".to_owned(), self.params.clone().into());
            }
        }
        route
    }
}
