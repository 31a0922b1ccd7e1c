//! The providers, and how each writes a piece of text.

use std::str::FromStr;

use serde_json::{Value as Json, json};

use super::openai_cache;
use crate::config::Cache;
use crate::diagnostic::wording::{listed, quoted};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::syntax::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provider {
    Anthropic,
    OpenAi,
    OpenAiResponses,
    OpenAiCompatible,
    Gemini,
    Ollama,
    Bedrock,
}

impl Provider {
    /// Each provider, with the name of its format.
    pub const NAMED: [(&str, Provider); 7] = [
        ("anthropic", Provider::Anthropic),
        ("openai", Provider::OpenAi),
        ("openai-responses", Provider::OpenAiResponses),
        ("openai-compatible", Provider::OpenAiCompatible),
        ("gemini", Provider::Gemini),
        ("ollama", Provider::Ollama),
        ("bedrock", Provider::Bedrock),
    ];

    /// The key of a body that holds its messages.
    pub fn messages_key(self) -> &'static str {
        match self {
            Provider::OpenAiResponses => "input",
            Provider::Gemini => "contents",
            _ => "messages",
        }
    }

    /// `None` for `text` and `json`, which are no request bodies.
    pub fn of_format(name: &str) -> Result<Option<Self>> {
        if ["text", "json"].contains(&name) { Ok(None) } else { name.parse().map(Some) }
    }
}

impl FromStr for Provider {
    type Err = Diagnostic;

    fn from_str(typed: &str) -> Result<Self> {
        let found = Provider::NAMED.iter().find(|(name, _)| *name == typed);
        found.map(|(_, provider)| *provider).ok_or_else(|| {
            let names = listed(Provider::NAMED.map(|(name, _)| name));
            Diagnostic::error(Code::InvalidValue, format!("no format is named {}", quoted(typed)))
                .with_help(format!("the formats are {names}"))
        })
    }
}

/// Ollama's other endpoint takes one `prompt`, and its system prompt as a string.
pub(super) fn is_completion(request: &Node) -> bool {
    request.get("prompt").is_some() && request.get("messages").is_none()
}

pub(super) fn elements(provider: Provider, text: &str, cache: Cache) -> Vec<Json> {
    let marker = |kind: &str| match cache {
        Cache::Hour => json!({ "type": kind, "ttl": "1h" }),
        _ => json!({ "type": kind }),
    };
    match (provider, cache != Cache::Off) {
        (Provider::Anthropic, true) => {
            vec![json!({ "type": "text", "text": text, "cache_control": marker("ephemeral") })]
        }
        (Provider::OpenAi, true) => {
            let breakpoint = json!({ "mode": "explicit" });
            vec![json!({ "type": "text", "text": text, (openai_cache::BREAKPOINT): breakpoint })]
        }
        (Provider::Bedrock, true) => {
            vec![json!({ "text": text }), json!({ "cachePoint": marker("default") })]
        }
        (Provider::Bedrock | Provider::Gemini, _) => vec![json!({ "text": text })],
        _ => vec![json!({ "type": "text", "text": text })],
    }
}

#[cfg(test)]
mod tests {
    use super::Provider;

    #[test]
    fn a_name_leads_to_its_provider() {
        for (name, provider) in Provider::NAMED {
            assert_eq!(name.parse::<Provider>().unwrap(), provider);
        }
        let error = "claude".parse::<Provider>().unwrap_err();
        assert!(error.help().unwrap().contains("openai-compatible"));
    }
}
