//! Editing a request body. What is not changed is copied as written, so keys keep their order and
//! numbers their digits.

use std::borrow::Cow;

use serde_json::Value as Json;

use super::json::string;
use crate::diagnostic::Result;
use crate::origin::Source;
use crate::syntax::{self, Node};

/// What a new key goes ahead of, in each provider's spelling.
pub(super) const CONVERSATION_KEYS: [&str; 3] = ["messages", "contents", "input"];

pub(super) struct Object<'a> {
    node: Option<&'a Node>,
    /// Each key, with its value as JSON.
    members: Vec<(&'a str, Cow<'a, str>)>,
}

impl<'a> Object<'a> {
    pub fn of(node: Option<&'a Node>, subject: &str) -> Result<Self> {
        let members = node.map(|node| node.table(subject)).transpose()?.unwrap_or_default();
        let members =
            members.iter().map(|member| (member.name(), member.node.origin.written().into()));
        Ok(Object { node, members: members.collect() })
    }

    pub fn get(&self, key: &str) -> Option<&'a Node> {
        self.node?.get(key)
    }

    pub fn set(&mut self, key: &'a str, json: String) {
        if let Some((_, value)) = self.members.iter_mut().find(|(name, _)| *name == key) {
            *value = json.into();
        } else {
            let at = self.members.iter().position(|(name, _)| CONVERSATION_KEYS.contains(name));
            self.members.insert(at.unwrap_or(self.members.len()), (key, json.into()));
        }
    }

    pub fn remove(&mut self, key: &str) {
        self.members.retain(|(name, _)| *name != key);
    }

    pub fn write(&self) -> String {
        let members: Vec<String> =
            self.members.iter().map(|(key, value)| format!("{}:{value}", string(key))).collect();
        format!("{{{}}}", members.join(","))
    }
}

/// A body that promptc has written, to be read or changed further.
pub fn reread(json: &str) -> Result<Node> {
    syntax::json::parse(&Source::argument("the request body", json).whole())
}

pub(super) fn list<'a>(
    ours: impl Iterator<Item = Json>,
    theirs: impl IntoIterator<Item = &'a Node>,
) -> String {
    let theirs = theirs.into_iter().map(|item| item.origin.written().to_owned());
    let items: Vec<String> = ours.map(|item| item.to_string()).chain(theirs).collect();
    format!("[{}]", items.join(","))
}

pub(super) fn is_text(node: Option<&Node>, text: &str) -> bool {
    node.and_then(text_of) == Some(text)
}

/// A string's text, unless it is blank.
pub(super) fn text_of(node: &Node) -> Option<&str> {
    node.as_text().filter(|text| !text.is_blank()).map(|text| text.as_str())
}
