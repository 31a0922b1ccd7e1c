//! OpenAI's cache breakpoints. Models before GPT-5.6 refuse them, so a body has to ask for them.

use super::request::text_of;
use crate::compose::Prompt;
use crate::config::Cache;
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::Node;

pub(super) const BREAKPOINT: &str = "prompt_cache_breakpoint";

const OPTIONS: &str = "prompt_cache_options";

/// Whether the body uses a key that only a model with breakpoints takes.
pub(super) fn is_asked_for(request: &Node) -> bool {
    request.get(OPTIONS).is_some() || has_breakpoint(request)
}

/// For a chat whose model may take breakpoints, and that does not ask for them.
pub(super) fn unused_in_chat(prompt: &Prompt, request: &Node) -> Option<Diagnostic> {
    if is_asked_for(request) || !names_a_recent_model(request) {
        return None;
    }
    let warning = unused(prompt, &format!("the body has no `{OPTIONS}`"))?;
    Some(warning.with_help(format!("add `\"{OPTIONS}\": {{}}` to the body")))
}

/// Moving the prompt to `input` would store it in the conversation, and repeat it on each turn.
pub(super) fn unused_in_responses(prompt: &Prompt, request: &Node) -> Option<Diagnostic> {
    if has_breakpoint(request) || !(is_asked_for(request) || names_a_recent_model(request)) {
        return None;
    }
    let warning = unused(prompt, "`instructions` is one string")?;
    Some(warning.with_help(format!(
        "put a `{BREAKPOINT}` on a part of `input`, which covers `instructions` too, or use the format `openai`"
    )))
}

fn unused(prompt: &Prompt, reason: &str) -> Option<Diagnostic> {
    let cached = prompt.blocks.iter().find(|block| block.entry.cache() != Cache::Off)?;
    let message = format!("`cache` sets no breakpoint for OpenAI, as {reason}");
    Some(Diagnostic::warning(Code::IgnoredKey, message).at(&cached.entry.origin, "has `cache`"))
}

fn has_breakpoint(node: &Node) -> bool {
    let holders = ["messages", "input", "content", "output"].iter().filter_map(|key| node.get(key));
    node.get(BREAKPOINT).is_some() || holders.flat_map(Node::items).any(has_breakpoint)
}

/// A name only decides a warning: a gateway may serve such a model and take no breakpoints.
fn names_a_recent_model(request: &Node) -> bool {
    let model = request.get("model").and_then(text_of).unwrap_or_default();
    let version = model.strip_prefix("gpt-").and_then(|rest| rest.split('-').next());
    let numbers: Option<Vec<u32>> =
        version.and_then(|version| version.split('.').map(|part| part.parse().ok()).collect());
    // Azure writes 3.5 as 35.
    numbers.is_some_and(|numbers| numbers[..] >= [5, 6][..] && numbers != [35])
}
