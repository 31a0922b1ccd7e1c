//! What in a request body makes its API refuse a system prompt, or answer without it.

use super::gemini_shape::{INSTRUCTION_KEYS, SDK_SETTINGS};
use super::request::{CONVERSATION_KEYS, text_of};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::{Member, Node, Value};

/// An API may pass over a key that it does not know, and answer with no system prompt. `own` are
/// the keys that can hold this API's conversation, the usual one first.
pub(super) fn for_another_api(request: &Node, own: &[&str]) -> Option<Diagnostic> {
    if own.iter().any(|key| request.member(key).is_some()) {
        return None;
    }
    let other = CONVERSATION_KEYS.iter().chain(&["prompt"]).find_map(|key| request.member(key))?;
    let message =
        format!("this body has {}, and that format's has `{}`", other.subject(), own.first()?);
    let error = Diagnostic::error(Code::WrongApi, message);
    Some(error.at(&other.key.origin, "another API's key").with_help("check the format"))
}

/// For a body of `/api/generate`.
pub(super) fn in_ollama(request: &Node) -> Option<Diagnostic> {
    if let Some(raw) = given(request, &["raw"])
        && matches!(raw.node.value, Value::Bool(true))
    {
        return Some(undelivered(
            raw,
            "Ollama refuses a system prompt in a body with `raw`",
            "delete `raw`, or write the text of `promptc render` into `prompt`, in the model's own markup",
        ));
    }
    if let Some(suffix) = given(request, &["suffix"]) {
        return Some(undelivered(
            suffix,
            "Ollama ignores the system prompt in a body with a `suffix`",
            "delete `suffix`, or write the text of `promptc render` into `prompt`",
        ));
    }
    let template = given(request, &["template"])?;
    let text = text_of(&template.node)?;
    (!text.contains(".System") && !text.contains(".Messages")).then(|| {
        undelivered(
            template,
            "this `template` has no place for the system prompt, so Ollama leaves it out",
            "write `{{ .System }}` where it goes",
        )
    })
}

/// `settings` is the table that takes the prompt: the body, or the `config` of Google's SDK.
pub(super) fn in_gemini(request: &Node) -> Option<Diagnostic> {
    let settings = request.get(SDK_SETTINGS).unwrap_or(request);
    if let Some(stray) =
        given(request, &INSTRUCTION_KEYS).filter(|_| request.member(SDK_SETTINGS).is_some())
    {
        let message = format!("Google's SDK takes no {} beside `{SDK_SETTINGS}`", stray.subject());
        return Some(
            Diagnostic::error(Code::WrongApi, message)
                .at(&stray.key.origin, "as the REST API takes it")
                .with_help(format!("move it into `{SDK_SETTINGS}`")),
        );
    }
    let cache = given(settings, &["cachedContent", "cached_content"])?;
    Some(undelivered(
        cache,
        &format!("Gemini refuses a system prompt in a body with {}", cache.subject()),
        "put the prompt into the body that creates the cache, and send this one without it",
    ))
}

/// For a body that gets Converse's `system`. InvokeModel takes each model's own body instead.
pub(super) fn in_bedrock(request: &Node) -> Option<Diagnostic> {
    let managed_model = given(request, &["modelId"])
        .filter(|model| text_of(&model.node).is_some_and(|id| id.contains(":prompt/")));
    if let Some(managed) = managed_model.or(given(request, &["promptVariables"])) {
        return Some(undelivered(
            managed,
            "Bedrock refuses a system prompt beside a prompt from Prompt management",
            "name a model in `modelId` and delete `promptVariables`, or store the text in that prompt",
        ));
    }
    if let Some(text) = given(request, &["prompt", "inputText", "message"]) {
        return Some(undelivered(
            text,
            &format!("an InvokeModel body with {} takes no `system`", text.subject()),
            "write a Converse body, with `messages`, which Bedrock translates for the model",
        ));
    }
    let messages = request.get("messages").map_or(&[][..], Node::items);
    let plain_content = messages
        .iter()
        .filter_map(|message| message.member("content"))
        .find(|content| content.node.as_text().is_some());
    let foreign = given(request, &["max_tokens", "max_completion_tokens"]).or(plain_content)?;
    let message =
        "this is not a Converse body, and an InvokeModel body is in the model's own format";
    Some(
        Diagnostic::error(Code::WrongApi, message)
            .at(&foreign.key.origin, "not as Converse takes it")
            .with_help("for Claude, add `anthropic_version`; for a chat in OpenAI's shape, use the format `openai-compatible`"),
    )
}

/// For a chat in OpenAI's shape, whose system text is in its messages.
pub(super) fn stray_system_text(request: &Node) -> Option<Diagnostic> {
    let stray = given(request, &["system", "instructions"])?;
    let message = format!("{} is not merged: a chat's system text is a message", stray.subject());
    Some(
        Diagnostic::error(Code::WrongApi, message)
            .at(&stray.key.origin, "another API's key")
            .with_help("move its text to a message with the role `system`, or check the format"),
    )
}

/// The first of these keys that is set. SDKs write an unset one as null or as an empty string.
fn given<'a>(request: &'a Node, keys: &[&str]) -> Option<&'a Member> {
    keys.iter().filter_map(|key| request.member(key)).find(|member| {
        !member.node.is_null() && member.node.as_text().is_none_or(|text| !text.is_empty())
    })
}

fn undelivered(cause: &Member, message: &str, help: &str) -> Diagnostic {
    Diagnostic::error(Code::PromptNotDelivered, message)
        .at(&cause.key.origin, "keeps the prompt from the model")
        .with_help(help)
}
