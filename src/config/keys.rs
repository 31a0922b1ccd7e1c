//! What is known of a key besides how to read it, and the names that other code needs.

use serde_json::Value as Json;

use crate::diagnostic::wording::edits_within;

pub const PROMPTS: &str = "system_prompts";
pub const ALIAS: &str = "system_prompt";
pub const RETIRED: &str = "system_prompt_sections";
pub const INSTRUCTIONS: &str = "instructions";
pub const JINJA: &str = "jinja";
pub const TOKEN_BUDGET: &str = "token_budget";
pub const VARS: &str = "vars";
pub const INPUTS: &str = "inputs";
pub const TOOLS: &str = "tools";
pub const GENERATORS: &str = "generators";
pub const BUILD: &str = "build";
pub const PATHS: &str = "paths";
pub const CHECK: &str = "check";
pub const DESCRIPTION: &str = "description";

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
pub struct DeclaredKey {
    pub name: &'static str,
    pub about: &'static str,
    pub schema: fn() -> Json,
    pub marks: &'static [KeyMark],
}

/// What a declaration can say of its key, in square brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyMark {
    /// A key of those two levels that front matter takes too.
    FrontMatter,
    /// It is passed over in a stored conversation.
    NotStored,
    /// An old spelling, which neither the schema nor a list of keys offers.
    Old,
    /// What a source of a build says about itself.
    Metadata,
    /// The schema demands it.
    Required,
    /// `diff --rev` does not report it as a setting: it shows in a text or file, or changes none.
    NotCompared,
    /// It can leave an entry out of the prompt, so no patch may give it to a `required` entry.
    CanHide,
}

impl DeclaredKey {
    pub fn is(&self, mark: KeyMark) -> bool {
        self.marks.contains(&mark)
    }
}

pub fn find(keys: &'static [DeclaredKey], name: &str) -> Option<&'static DeclaredKey> {
    keys.iter().find(|key| key.name == name)
}

/// The names to offer a user.
pub fn names(keys: &'static [DeclaredKey]) -> impl Iterator<Item = &'static str> {
    keys.iter().filter(|key| !key.is(KeyMark::Old)).map(|key| key.name)
}

/// The key that `typed` is a slip for: one edit away, or two from a key of eight letters up.
pub fn misspelt(typed: &str, known: impl Iterator<Item = &'static str>) -> Option<&'static str> {
    let edits = |name: &str| edits_within(typed, name, if name.len() >= 8 { 2 } else { 1 });
    let near = known.filter_map(|name| Some((edits(name)?, name)));
    near.min_by_key(|(edits, _)| *edits).map(|(_, name)| name)
}
