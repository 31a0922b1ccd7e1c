//! A prompt in the shape that each provider's API takes.

use serde_json::{Value as Json, json};

use super::breakpoints::{self, cache_of};
use super::json::string;
use super::request::{CONVERSATION_KEYS, Object, list, text_of};
use crate::compose::Prompt;
use crate::config::{Cache, Node, Value};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Provider {
    Anthropic,
    OpenAi,
    OpenAiResponses,
    Gemini,
    Ollama,
    Bedrock,
}

/// The `request`, or an empty one, with the prompt put ahead of what it says already.
pub fn body(
    provider: Provider,
    prompt: &Prompt,
    request: Option<&Node>,
    warnings: &mut Diagnostics,
) -> Result<String> {
    let mut body = Object::of(request, "a request body")?;
    match provider {
        Provider::Anthropic => breakpoints::verify(prompt, request)?,
        // Bedrock's limits depend on the model, which may not be Anthropic's.
        Provider::Bedrock => {
            breakpoints::verify(prompt, None)
                .unwrap_or_else(|fault| warnings.push(fault.into_warning()));
        }
        _ => {}
    }
    let elements = prompt.runs().flat_map(|(run, text)| elements(provider, text, cache_of(run)));
    let text = prompt.text();
    // Ollama's other endpoint takes one `prompt`, and its system prompt as a string.
    let is_completion = provider == Provider::Ollama
        && body.get("prompt").is_some()
        && body.get("messages").is_none();
    warnings.extend(request.and_then(|request| for_another_api(provider, request)));
    match provider {
        _ if is_completion => put_text(&mut body, "system", text)?,
        Provider::OpenAiResponses => put_text(&mut body, "instructions", text)?,
        // No provider takes an empty element, so an empty prompt adds none.
        Provider::Gemini if text.is_empty() => {}
        Provider::Anthropic | Provider::Bedrock => {
            let all = ahead_of(provider, elements, body.get("system"), "`system`")?;
            body.set("system", all);
        }
        Provider::OpenAi | Provider::Ollama => {
            let content =
                if provider == Provider::Ollama { text.into() } else { elements.collect::<Json>() };
            let message =
                (!text.is_empty()).then(|| json!({ "role": "system", "content": content }));
            let theirs = body.get("messages");
            if let Some(other) = theirs.filter(|node| !matches!(node.value, Value::List(_))) {
                return Err(other.mismatch("`messages`", "a list"));
            }
            body.set("messages", list(message.into_iter(), theirs.map_or(&[], Node::items)));
        }
        Provider::Gemini => {
            // The API takes either spelling, but not both.
            let key = if body.get("system_instruction").is_some() {
                "system_instruction"
            } else {
                "systemInstruction"
            };
            let as_text = body.get(key).filter(|node| node.as_text().is_some());
            let mut instruction = Object::of(body.get(key).filter(|_| as_text.is_none()), key)?;
            let parts =
                ahead_of(provider, elements, as_text.or(instruction.get("parts")), "`parts`")?;
            instruction.set("parts", parts);
            body.set(key, instruction.write());
        }
    }
    Ok(body.write() + "\n")
}

fn put_text(body: &mut Object<'_>, key: &'static str, text: &str) -> Result<()> {
    let theirs = body.get(key).map(|node| node.text(&quoted(key))).transpose()?;
    match theirs.filter(|theirs| !theirs.is_blank()) {
        _ if text.is_empty() => {}
        Some(theirs) => body.set(key, string(&format!("{text}\n\n{}", *theirs))),
        None => body.set(key, string(text)),
    }
    Ok(())
}

/// An API may pass over a key that it does not know, and answer with no system prompt.
fn for_another_api(provider: Provider, request: &Node) -> Option<Diagnostic> {
    let own = match provider {
        Provider::OpenAiResponses => "input",
        Provider::Gemini => "contents",
        _ => "messages",
    };
    let other = CONVERSATION_KEYS
        .iter()
        .find_map(|key| request.member(key))
        .filter(|_| request.member(own).is_none())?;
    let warning = Diagnostic::warning(
        Code::WrongApi,
        format!("this body has {}, and that format's has `{own}`", other.subject()),
    );
    Some(warning.at(&other.key.origin, "another API's key").with_help("check the --format"))
}

fn elements(provider: Provider, text: &str, cache: Cache) -> Vec<Json> {
    let marker = |kind: &str| match cache {
        Cache::Hour => json!({ "type": kind, "ttl": "1h" }),
        _ => json!({ "type": kind }),
    };
    match (provider, cache != Cache::Off) {
        (Provider::Anthropic, true) => {
            vec![json!({ "type": "text", "text": text, "cache_control": marker("ephemeral") })]
        }
        (Provider::Bedrock, true) => {
            vec![json!({ "text": text }), json!({ "cachePoint": marker("default") })]
        }
        (Provider::Bedrock | Provider::Gemini, _) => vec![json!({ "text": text })],
        _ => vec![json!({ "type": "text", "text": text })],
    }
}

/// Our elements, then those of the system prompt that the request has: a string or a list.
fn ahead_of(
    provider: Provider,
    ours: impl Iterator<Item = Json>,
    theirs: Option<&Node>,
    subject: &str,
) -> Result<String> {
    let Some(theirs) = theirs else { return Ok(list(ours, &[])) };
    match &theirs.value {
        Value::Text(_) => {
            let last =
                text_of(theirs).into_iter().flat_map(|text| elements(provider, text, Cache::Off));
            Ok(list(ours.chain(last), &[]))
        }
        Value::List(_) | Value::Table(_) => Ok(list(ours, theirs.items())),
        _ => Err(theirs.mismatch(subject, "a string or a list")),
    }
}
