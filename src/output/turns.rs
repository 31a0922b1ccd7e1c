//! The prompt's turns in a request body: once, ahead of the request's own messages.

use serde_json::{Value as Json, json};

use super::breakpoints::cache_of;
use super::gemini_shape;
use super::json::string;
use super::request::{is_text, text_of};
use super::shapes::{Provider, elements, is_completion};
use super::system_text::is_system;
use crate::compose::{Block, Message, Prompt};
use crate::config::{Cache, Separator, Turn};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::syntax::{Node, Value};

/// The turns that a body lacks, and how many of its messages stand before them.
pub(super) struct Missing<'a> {
    pub messages: Vec<Message<'a>>,
    pub after: usize,
}

impl<'a> Missing<'a> {
    pub fn of(provider: Provider, prompt: &'a Prompt, request: &Node) -> Self {
        let mut messages = Vec::from_iter(prompt.messages());
        if provider == Provider::OpenAiResponses && continues_a_response(request) {
            messages.clear();
        }
        let theirs = own_messages(provider, request);
        let start = theirs.iter().take_while(|message| is_system(message)).count();
        let pairs = messages.iter().zip(&theirs[start..]);
        let mut held = pairs.take_while(|(ours, theirs)| is_same(provider, ours, theirs)).count();
        // A user may well ask an example's question, so that alone is no sign of our turns.
        if held < messages.len() && held > 0 && messages[held - 1].turn == Turn::User {
            held -= 1;
        }
        messages.drain(..held);
        Missing { messages, after: start + held }
    }

    /// The body's list of messages with these in it, as JSON.
    pub fn put_into(&self, provider: Provider, request: &Node, marks: bool) -> Result<String> {
        let key = provider.messages_key();
        let is_lone_item_allowed = |node: &Node| match node.value {
            Value::Text(_) => key != "messages",
            Value::Table(_) => provider == Provider::Gemini,
            _ => false,
        };
        if let Some(theirs) = request.get(key)
            && !matches!(theirs.value, Value::List(_))
            && !is_lone_item_allowed(theirs)
        {
            return Err(theirs.mismatch(&quoted(key), "a list"));
        }
        let (before, after) = own_messages(provider, request).split_at(self.after);
        let ours = self.messages.iter().map(|it| shaped(provider, it, marks).to_string());
        let all = as_messages(provider, before).into_iter().chain(ours);
        Ok(format!("[{}]", Vec::from_iter(all.chain(as_messages(provider, after))).join(",")))
    }
}

/// The server then holds all that came before, which began with the turns.
fn continues_a_response(request: &Node) -> bool {
    request.get("previous_response_id").and_then(text_of).is_some()
}

/// Why this body has no place for the prompt's turns, if it has none.
pub(super) fn obstacle(provider: Provider, prompt: &Prompt, request: &Node) -> Option<Diagnostic> {
    let first = prompt.messages().next()?.blocks.first()?;
    let (key, message, help) = match provider {
        Provider::Ollama if is_completion(request) => (
            "prompt",
            "Ollama's /api/generate takes no messages, and this prompt has turns",
            "write a body for /api/chat, with `messages`",
        ),
        Provider::OpenAiResponses if request.get("conversation").is_some() => (
            "conversation",
            "a stored `conversation` would get the prompt's turns again with each request",
            "put the turns among the `items` that create it, and leave them out of this request",
        ),
        Provider::OpenAiResponses
            if continues_a_response(request) && own_messages(provider, request).is_empty() =>
        {
            (
                "previous_response_id",
                "turns go before the history, which the server holds, and this body has no `input`",
                "give the new question as `input`",
            )
        }
        _ => return None,
    };
    let error = Diagnostic::error(Code::PromptNotDelivered, message)
        .at(&request.member(key)?.key.origin, "leaves no place for a turn");
    Some(error.at(&first.entry.origin, "this is a turn").with_help(help))
}

fn own_messages(provider: Provider, request: &Node) -> &[Node] {
    let theirs = request.get(provider.messages_key());
    let is_blank = |node: &&Node| node.as_text().is_some_and(|text| text.is_blank());
    theirs.filter(|node| !is_blank(node)).map_or(&[], Node::items)
}

/// Beside other messages, the short ways of writing a user's message must be spelt out.
fn as_messages(provider: Provider, theirs: &[Node]) -> Vec<String> {
    if provider == Provider::Gemini {
        return gemini_shape::as_contents(theirs);
    }
    let written = |item: &Node| match item.as_text() {
        Some(text) if provider == Provider::OpenAiResponses => {
            format!(r#"{{"role":"user","content":{}}}"#, string(text))
        }
        _ => item.origin.written().to_owned(),
    };
    theirs.iter().map(written).collect()
}

fn role_of(provider: Provider, message: &Message<'_>) -> &'static str {
    match (provider, message.turn) {
        (Provider::Gemini, Turn::Assistant) => "model",
        _ => message.role(),
    }
}

/// The message in parts, of which each but the last ends at a cache breakpoint.
fn parts_of<'a>(message: &Message<'a>) -> Vec<&'a [Block]> {
    let mut is_marked = false;
    let parts = message.blocks.chunk_by(|one, next| {
        is_marked |= one.entry.cache() != Cache::Off;
        next.separator != Separator::Paragraph || !std::mem::take(&mut is_marked)
    });
    parts.collect()
}

/// `marks` says whether the body takes cache breakpoints.
fn shaped(provider: Provider, message: &Message<'_>, marks: bool) -> Json {
    let (role, text) = (role_of(provider, message), message.content());
    let marked = || -> Json {
        let parts = parts_of(message).into_iter();
        parts.flat_map(|part| elements(provider, message.text_of(part), cache_of(part))).collect()
    };
    let has_marks = marks && cache_of(message.blocks) != Cache::Off;
    match provider {
        Provider::Gemini => json!({ "role": role, "parts": [{ "text": text }] }),
        Provider::Bedrock => json!({ "role": role, "content": marked() }),
        Provider::Anthropic | Provider::OpenAi if has_marks => {
            json!({ "role": role, "content": marked() })
        }
        _ => json!({ "role": role, "content": text }),
    }
}

/// By role and text, however that is split or marked: an SDK may have respelt it.
fn is_same(provider: Provider, ours: &Message<'_>, theirs: &Node) -> bool {
    let is_users = || theirs.get("role").is_none() && ours.turn == Turn::User;
    let content = theirs.get("content").or(theirs.get("parts")).unwrap_or(theirs);
    let parts = content.items().iter().filter(|part| part.get("cachePoint").is_none());
    let texts: Option<Vec<&str>> =
        parts.map(|part| text_of(part.get("text").unwrap_or(part))).collect();
    (is_text(theirs.get("role"), role_of(provider, ours)) || is_users())
        && texts.is_some_and(|texts| texts.join("\n\n") == ours.content())
}
