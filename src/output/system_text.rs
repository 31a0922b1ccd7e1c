//! Taking the system text out of a chat's messages, so that it can be sent as one string.

use super::request::{is_text, text_of};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::syntax::{Node, Value};

/// `developer` is OpenAI's newer name for the role. Other servers refuse it, or read it as `system`.
pub const SYSTEM_ROLES: [&str; 2] = ["system", "developer"];

pub(super) fn is_system(message: &Node) -> bool {
    SYSTEM_ROLES.iter().any(|role| is_text(message.get("role"), role))
}

/// The text of each part of a system message, in order.
pub(super) fn texts_of<'a>(message: &'a Node, warnings: &mut Diagnostics) -> Result<Vec<&'a str>> {
    warn_of_other_keys(message, ["role", "content"], warnings);
    let mut texts = Vec::new();
    for part in message.get("content").map_or(&[][..], Node::items) {
        let text = match part.value {
            Value::Table(_) => part.get("text"),
            _ => Some(part),
        };
        let Some(text) = text.filter(|text| text.as_text().is_some()) else {
            let message = "this part of a system message is not text, so it cannot join one string";
            return Err(Diagnostic::error(Code::InvalidValue, message)
                .at(&part.origin, "not text")
                .with_help("move it to a user message, or use the format `openai`"));
        };
        warn_of_other_keys(part, ["type", "text"], warnings);
        texts.extend(text_of(text));
    }
    Ok(texts)
}

fn warn_of_other_keys(table: &Node, known: [&str; 2], warnings: &mut Diagnostics) {
    for member in table.members() {
        if !known.contains(&member.name()) && !member.node.is_null() {
            let message = format!("{} is left out of the one system message", member.subject());
            warnings.push(
                Diagnostic::warning(Code::IgnoredKey, message)
                    .at(&member.key.origin, "only the text is merged")
                    .with_help("delete it, or keep the messages apart with the format `openai`"),
            );
        }
    }
}
