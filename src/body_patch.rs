//! Putting a prompt into a request that stays in another language's own objects.
//!
//! A binding asks for a [`BodyView`], writes that much of the request as JSON, and gets a
//! [`BodyPatch`], which it applies to a shallow copy. So it needs none of a provider's rules.

use serde::Serialize;
use serde_json::Value as Json;

use crate::compose::{Prompt, PromptCopy};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::output::provider::{self, Provider, SDK_SETTINGS, SYSTEM_ROLES};
use crate::output::reread;
use crate::request::data;
use crate::syntax::{Node, Value};

/// How many messages past the turns are shown, for the checks that a body is its format's.
const SAMPLED_MESSAGES: usize = 2;
/// Longer than any role, or lifetime of a cache.
const LONGEST_WORD: usize = 64;

/// How much of a request [`Prompt::patch`] must be shown.
///
/// Show every key of the request. Show an SDK's object as the data that it stands for, its mark
/// for "not given" as null, and anything else that JSON cannot hold as `{}`. Only the list under
/// `messages_key` is cut short, and a value there that is no list is shown as it is.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct BodyView {
    /// The key that holds the messages.
    pub messages_key: &'static str,
    /// Show items from the start of the list, until this many of them have counted.
    pub leading: usize,
    /// A message whose `role` is one of these does not count, and is shown whole.
    pub system_roles: &'static [&'static str],
    /// Whether every later message with such a role is shown too, after the leading items.
    pub shows_later_system: bool,
    /// Whether an item counts only if it has `parts`. The others are parts of one message.
    pub counts_only_with_parts: bool,
    /// At any depth of the other messages, only these keys are read. A table or a long string
    /// under another key, such as an image's data, may be shown as `{}`.
    pub read_keys: &'static [&'static str],
    /// In those messages, a string may be cut to this many characters: it is then no turn of ours.
    pub read_characters: usize,
}

/// What to change in a request so that it holds a prompt. All else stays as it is.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct BodyPatch {
    /// Each is for another key.
    pub edits: Vec<BodyEdit>,
    /// Advice, as [`Body::warnings`](crate::Body::warnings) gives it.
    pub warnings: Vec<Diagnostic>,
}

/// A change to one key.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct BodyEdit {
    /// A key of the request whose object has `key`, and must be copied. `None` for the request.
    pub within: Option<&'static str>,
    /// The key to set or remove.
    pub key: String,
    /// `None` removes the key.
    pub value: Option<BodyValue>,
}

/// A key's new value. It serializes as `{"new": …}`, `{"own": 0}`, `"unseen"`, `{"list": […]}` or
/// `{"object": [[key, …], …]}`.
#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum BodyValue {
    /// Plain data.
    New(Json),
    /// The caller's own item at this index of the key's old list. If the old value was no list,
    /// the index is 0, and this is that value.
    Own(usize),
    /// Only as the last item of the messages: all those that were not shown, in their order.
    Unseen,
    /// A list of these.
    List(Vec<BodyValue>),
    /// An object with these keys.
    Object(Vec<(String, BodyValue)>),
}

impl PromptCopy {
    /// As [`Prompt::view`].
    pub fn view(&self, format: &str) -> Result<BodyView, Diagnostic> {
        self.prompt().view(format)
    }

    /// As [`Prompt::patch`]. A diagnostic points into the prompt's text, as there are no files.
    pub fn patch(&self, format: &str, shown: impl Serialize) -> Result<BodyPatch, Diagnostic> {
        self.prompt().patch(format, shown)
    }
}

impl Prompt {
    /// What [`patch`](Self::patch) must be shown of a request for the API that `format` names.
    pub fn view(&self, format: &str) -> Result<BodyView, Diagnostic> {
        let (provider, turns) = (format.parse::<Provider>()?, self.messages().count());
        let longest_turn = self.messages().map(|message| message.content().len()).max();
        Ok(BodyView {
            messages_key: provider.messages_key(),
            leading: turns + SAMPLED_MESSAGES,
            system_roles: &SYSTEM_ROLES,
            shows_later_system: provider == Provider::OpenAiCompatible,
            counts_only_with_parts: provider == Provider::Gemini && turns > 0,
            read_keys: &[
                "role",
                "content",
                "parts",
                "text",
                "source",
                "output",
                "cache_control",
                "cachePoint",
                "ttl",
            ],
            read_characters: longest_turn.unwrap_or(0) + LONGEST_WORD,
        })
    }

    /// The changes that [`body`](Self::body) would make, given only what [`view`](Self::view) asks
    /// for. Cache breakpoints in messages that are not shown are not counted.
    ///
    /// ```
    /// use promptc::BodyValue::{List, New, Own, Unseen};
    ///
    /// let compiled = promptc::Workspace::open(".")?.compile(&promptc::Request::new());
    /// let shown = serde_json::json!({ "messages": [{ "role": "user", "content": "Hi" }] });
    /// let patch = compiled.prompt()?.patch("openai", shown)?;
    /// let Some(List(messages)) = &patch.edits[0].value else { panic!() };
    /// assert!(matches!(messages[..], [New(_), Own(0), Unseen]));
    /// # Ok::<(), promptc::Diagnostic>(())
    /// ```
    pub fn patch(&self, format: &str, shown: impl Serialize) -> Result<BodyPatch, Diagnostic> {
        let (provider, old) = (format.parse::<Provider>()?, data("the request body", shown)?);
        let mut warnings = Diagnostics::default();
        let request = Some(&old).filter(|old| !old.is_null());
        let json = provider::body(provider, self, request, &mut warnings)?;
        let new = reread(&json)?;
        let mut edits = edits_between(&old, &new, None);
        for edit in edits.iter_mut().filter(|edit| edit.key == provider.messages_key()) {
            if let Some(BodyValue::List(items)) = &mut edit.value {
                items.push(BodyValue::Unseen);
            }
        }
        Ok(BodyPatch { edits, warnings: warnings.iter().cloned().collect() })
    }
}

fn edits_between(old: &Node, new: &Node, within: Option<&'static str>) -> Vec<BodyEdit> {
    let edit = |key: &str, value| BodyEdit { within, key: key.to_owned(), value };
    let gone = old.members().iter().filter(|member| new.member(member.name()).is_none());
    let mut edits = Vec::from_iter(gone.map(|member| edit(member.name(), None)));
    for member in new.members() {
        let (key, node) = (member.name(), &member.node);
        match old.member(key).map(|member| &member.node) {
            Some(before) if before.origin.written() == node.origin.written() => {}
            Some(before) if key == SDK_SETTINGS && within.is_none() && !before.is_null() => {
                edits.extend(edits_between(before, node, Some(SDK_SETTINGS)));
            }
            before => {
                let mut own = before.map_or(&[][..], Node::items).iter().enumerate().collect();
                edits.push(edit(key, Some(value_of(node, &mut own))));
            }
        }
    }
    edits
}

/// `own` holds the old items that have no place yet. They keep their order and their spelling.
fn value_of(node: &Node, own: &mut Vec<(usize, &Node)>) -> BodyValue {
    let is_same = |(_, item): &(usize, &Node)| item.origin.written() == node.origin.written();
    match &node.value {
        Value::List(items) => BodyValue::List(items.iter().map(|it| value_of(it, own)).collect()),
        Value::Table(members) => match own.iter().position(is_same) {
            Some(at) => BodyValue::Own(own.remove(at).0),
            // Gemini's loose parts, gathered into a message.
            None if node.get("parts").is_some() => {
                let members = members.iter().map(|it| (it.name().into(), value_of(&it.node, own)));
                BodyValue::Object(members.collect())
            }
            None => BodyValue::New(node.to_json()),
        },
        _ => BodyValue::New(node.to_json()),
    }
}
