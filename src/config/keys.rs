//! What is known of a key besides how to read it, and the names that other code needs.

use serde_json::Value as Json;

use crate::diagnostic::wording::edits_within;

pub const PROMPTS: &str = "system_prompts";
pub const ALIAS: &str = "system_prompt";
pub const RETIRED: &str = "system_prompt_sections";
pub const INSTRUCTIONS: &str = "instructions";

/// JP's own keys, which promptc passes over.
pub const FOREIGN_TOP: &[&str] = &[
    "$schema",
    "inherit",
    "conversation",
    "style",
    "interrupt",
    "editor",
    "template",
    "providers",
    "plugins",
    "user",
    "mcp",
];
pub const FOREIGN_ASSISTANT: &[&str] = &["$schema", "model", "tool_choice", "request"];

#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub name: &'static str,
    pub about: &'static str,
    pub schema: fn() -> Json,
    pub marks: &'static [Mark],
}

/// What a declaration can say of its key, in square brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// At the top level or under `assistant`, a near miss of it is an error and not a warning.
    /// Never give this to a new key: files that hold such a near miss work today.
    Strict,
    /// A key of those two levels that front matter takes too.
    FrontMatter,
    /// It is passed over in a stored conversation.
    NotStored,
    /// An old spelling, which neither the schema nor a list of keys offers.
    Old,
    /// What a source of a build says about itself. A fault in it only warns a render.
    Metadata,
    /// The schema demands it.
    Required,
}

impl Key {
    pub fn is(&self, mark: Mark) -> bool {
        self.marks.contains(&mark)
    }
}

pub fn find(keys: &'static [Key], name: &str) -> Option<&'static Key> {
    keys.iter().find(|key| key.name == name)
}

/// The names to offer a user.
pub fn names(keys: &'static [Key]) -> impl Iterator<Item = &'static str> {
    keys.iter().filter(|key| !key.is(Mark::Old)).map(|key| key.name)
}

/// The key that `typed` is a slip for: one edit away, or two from a key of eight letters up.
pub fn misspelt(typed: &str, known: impl Iterator<Item = &'static str>) -> Option<&'static str> {
    let edits = |name: &str| edits_within(typed, name, if name.len() >= 8 { 2 } else { 1 });
    let near = known.filter_map(|name| Some((edits(name)?, name)));
    near.min_by_key(|(edits, _)| *edits).map(|(_, name)| name)
}
