//! A prompt in the shape that each provider's API takes.

use serde_json::{Value as Json, json};

use super::breakpoints::{self, cache_of};
pub use super::gemini_shape::SDK_SETTINGS;
use super::gemini_shape::{INSTRUCTION_KEYS, instruction_key, is_for_sdk};
use super::held::{self, Held};
use super::json::string;
use super::request::{Object, list, reread, text_of};
pub use super::shapes::Provider;
use super::shapes::{elements, is_completion};
pub use super::system_text::SYSTEM_ROLES;
use super::system_text::{is_system, texts_of};
use super::turns::{self, Missing};
use super::{obstacles, openai_cache};
use crate::compose::Prompt;
use crate::config::Cache;
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::syntax::{Node, Value};

/// The `request`, or an empty one, with the prompt in it once, ahead of what it says already.
pub fn body(
    provider: Provider,
    prompt: &Prompt,
    request: Option<&Node>,
    warnings: &mut Diagnostics,
) -> Result<String> {
    let given = Object::of(request, "a request body")?;
    prompt.ensure_not_empty()?;
    // For Claude, Bedrock's InvokeModel takes Anthropic's own body, which names its version.
    let invokes_claude = provider == Provider::Bedrock
        && given.get("anthropic_version").is_some()
        && given.get("prompt").is_none();
    let provider = if invokes_claude { Provider::Anthropic } else { provider };
    let request = match request {
        Some(request) => request,
        None => &reread("{}")?,
    };
    if let Some(error) =
        turns::obstacle(provider, prompt, request).or_else(|| obstacle(provider, request))
    {
        return Err(error);
    }
    warnings.extend(match provider {
        Provider::OpenAi => openai_cache::unused_in_chat(prompt, request),
        Provider::OpenAiResponses => openai_cache::unused_in_responses(prompt, request),
        _ => None,
    });
    let longer = with_turns(provider, prompt, request)?;
    let request = longer.as_ref().unwrap_or(request);
    if prompt.text().is_empty() {
        return as_it_is(provider, request, warnings);
    }
    match held::in_body(prompt, request, system_keys(provider, request))? {
        Held::Nothing => with_prompt(provider, prompt, request, warnings),
        Held::Part(rest) => with_prompt(provider, prompt, &rest, warnings),
        Held::All => as_it_is(provider, request, warnings),
    }
}

/// For a request that lacks none of the system text.
fn as_it_is(provider: Provider, request: &Node, warnings: &mut Diagnostics) -> Result<String> {
    let mut body = Object::of(Some(request), "a request body")?;
    if provider == Provider::OpenAiCompatible && messages_of(&body)?.iter().any(is_system) {
        put_one_message(&mut body, None, warnings)?;
    }
    verify_breakpoints(provider, None, Some(request), warnings)?;
    Ok(body.write() + "\n")
}

/// The request with the turns that it lacks, or `None` if it lacks none.
fn with_turns(provider: Provider, prompt: &Prompt, request: &Node) -> Result<Option<Node>> {
    let missing = Missing::of(provider, prompt, request);
    if missing.messages.is_empty() {
        return Ok(None);
    }
    let mut body = Object::of(Some(request), "a request body")?;
    let marks = provider != Provider::OpenAi || openai_cache::is_asked_for(request);
    body.set(provider.messages_key(), missing.put_into(provider, request, marks)?);
    // A plain string as `contents` may have been the only sign that this is an SDK's call.
    if provider == Provider::Gemini
        && is_for_sdk(request)
        && request.member(SDK_SETTINGS).is_none()
        && !prompt.text().is_empty()
    {
        body.set(SDK_SETTINGS, "{}".into());
    }
    reread(&body.write()).map(Some)
}

fn with_prompt(
    provider: Provider,
    prompt: &Prompt,
    request: &Node,
    warnings: &mut Diagnostics,
) -> Result<String> {
    let mut body = Object::of(Some(request), "a request body")?;
    verify_breakpoints(provider, Some(prompt), Some(request), warnings)?;
    let takes_breakpoints = provider != Provider::OpenAi || openai_cache::is_asked_for(request);
    let elements = prompt.runs().flat_map(|(run, text)| {
        elements(provider, text, if takes_breakpoints { cache_of(run) } else { Cache::Off })
    });
    let text = prompt.text();
    match provider {
        Provider::Ollama if is_completion(request) => {
            put_text(&mut body, "system", text)?;
        }
        Provider::OpenAiResponses => put_text(&mut body, "instructions", text)?,
        Provider::Anthropic | Provider::Bedrock => {
            let all = ahead_of(provider, elements, body.get("system"), "`system`")?;
            body.set("system", all);
        }
        Provider::OpenAi | Provider::Ollama => {
            let content =
                if provider == Provider::Ollama { text.into() } else { elements.collect::<Json>() };
            let message = json!({ "role": "system", "content": content });
            body.set("messages", list([message].into_iter(), messages_of(&body)?));
        }
        Provider::OpenAiCompatible => put_one_message(&mut body, Some(text), warnings)?,
        Provider::Gemini if is_for_sdk(request) => {
            let settings = with_instruction(body.get(SDK_SETTINGS), elements)?;
            body.set(SDK_SETTINGS, settings.write());
        }
        Provider::Gemini => body = with_instruction(Some(request), elements)?,
    }
    Ok(body.write() + "\n")
}

/// Bedrock's limits depend on the model, which may not be Anthropic's.
fn verify_breakpoints(
    provider: Provider,
    prompt: Option<&Prompt>,
    request: Option<&Node>,
    warnings: &mut Diagnostics,
) -> Result<()> {
    let model = request.and_then(|request| text_of(request.get("modelId")?)).unwrap_or_default();
    match provider {
        Provider::Bedrock if !model.contains("anthropic.") => {
            warnings
                .extend(breakpoints::verify(prompt, request).err().map(Diagnostic::into_warning));
            Ok(())
        }
        Provider::Anthropic | Provider::Bedrock => breakpoints::verify(prompt, request),
        _ => Ok(()),
    }
}

/// Gemini's `settings`, with our parts ahead of those of their system instruction.
fn with_instruction(
    settings: Option<&Node>,
    ours: impl Iterator<Item = Json>,
) -> Result<Object<'_>> {
    let (mut object, key) = (Object::of(settings, "`config`")?, instruction_key(settings));
    // The SDKs also take a string, a part or a list of those, in place of a table with `parts`.
    let is_content =
        |node: &&Node| matches!(node.value, Value::Table(_)) && node.get("text").is_none();
    let theirs = object.get(key);
    let content = theirs.filter(is_content);
    let parts = if content.is_some() { content.and_then(|it| it.get("parts")) } else { theirs };
    let mut instruction = Object::of(content, key)?;
    instruction.set("parts", ahead_of(Provider::Gemini, ours, parts, "`parts`")?);
    object.set(key, instruction.write());
    Ok(object)
}

/// The keys of this body in which its API reads system text.
fn system_keys(provider: Provider, request: &Node) -> &'static [&'static str] {
    match provider {
        Provider::Anthropic | Provider::Bedrock => &["system"],
        Provider::Ollama if is_completion(request) => &["system"],
        Provider::OpenAi | Provider::OpenAiCompatible | Provider::Ollama => &["messages"],
        Provider::OpenAiResponses => &["instructions", "input"],
        Provider::Gemini if is_for_sdk(request) => &[SDK_SETTINGS],
        Provider::Gemini => &INSTRUCTION_KEYS,
    }
}

fn put_text(body: &mut Object<'_>, key: &'static str, text: &str) -> Result<()> {
    let theirs = body.get(key).map(|node| node.text(&quoted(key))).transpose()?;
    match theirs.filter(|theirs| !theirs.is_blank()) {
        Some(theirs) => body.set(key, string(&format!("{text}\n\n{}", *theirs))),
        None => body.set(key, string(text)),
    }
    Ok(())
}

/// Every system message of the body joins the prompt, wherever it stood.
fn put_one_message(
    body: &mut Object<'_>,
    text: Option<&str>,
    warnings: &mut Diagnostics,
) -> Result<()> {
    let (system, others): (Vec<&Node>, Vec<&Node>) =
        messages_of(body)?.iter().partition(|message| is_system(message));
    let mut texts = Vec::from_iter(text);
    for message in system {
        texts.extend(texts_of(message, warnings)?);
    }
    let message = json!({ "role": "system", "content": texts.join("\n\n") });
    body.set("messages", list([message].into_iter(), others));
    Ok(())
}

fn messages_of<'a>(body: &Object<'a>) -> Result<&'a [Node]> {
    match body.get("messages") {
        None => Ok(&[]),
        Some(Node { value: Value::List(messages), .. }) => Ok(messages),
        Some(other) => Err(other.mismatch("`messages`", "a list")),
    }
}

/// The first reason why this body cannot do what its author means.
fn obstacle(provider: Provider, request: &Node) -> Option<Diagnostic> {
    let obstacle = match provider {
        Provider::Ollama if is_completion(request) => obstacles::in_ollama(request),
        Provider::Gemini => obstacles::in_gemini(request),
        Provider::Bedrock => obstacles::in_bedrock(request),
        _ => None,
    };
    let own_keys: &[&str] = match provider {
        Provider::OpenAiResponses if request.get("messages").is_none() => &["input", "prompt"],
        Provider::OpenAiResponses => &["input"],
        Provider::Gemini => &["contents"],
        Provider::Ollama => &["messages", "prompt"],
        _ => &["messages"],
    };
    let is_chat = system_keys(provider, request) == ["messages"];
    obstacle
        .or_else(|| obstacles::for_another_api(request, own_keys))
        .or_else(|| obstacles::stray_system_text(request).filter(|_| is_chat))
}

/// Our elements, then those of the system prompt that the request has: a string or a list.
fn ahead_of(
    provider: Provider,
    ours: impl Iterator<Item = Json>,
    theirs: Option<&Node>,
    subject: &str,
) -> Result<String> {
    let Some(theirs) = theirs else { return Ok(list(ours, &[])) };
    if !matches!(theirs.value, Value::Text(_) | Value::List(_) | Value::Table(_)) {
        return Err(theirs.mismatch(subject, "a string or a list"));
    }
    let mut all: Vec<String> = ours.map(|element| element.to_string()).collect();
    for item in theirs.items() {
        if item.as_text().is_none() {
            all.push(item.origin.written().to_owned());
        } else if let Some(text) = text_of(item) {
            all.extend(elements(provider, text, Cache::Off).iter().map(Json::to_string));
        }
    }
    Ok(format!("[{}]", all.join(",")))
}
