//! Every key of the format. These tables decide what is unknown, and they are the JSON Schema.

use crate::diagnostic::wording::edits_within;

pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    pub about: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Any,
    Text,
    /// Any scalar.
    Label,
    /// A list of labels, or one.
    Labels,
    Flag,
    Integer,
    Choice(&'static [&'static str]),
    FlagOr(&'static [&'static str]),
    /// Defined under this name in the schema.
    Named(&'static str),
}

const fn key(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { name, shape, about }
}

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

use Shape::{Any, Choice, Flag, FlagOr, Integer, Label, Labels, Named, Text};

#[rustfmt::skip]
pub const TOP: &[Key] = &[
    key("extends", Named("extends"), "Files that apply before this one: paths or globs, relative to it."),
    key("config_load_paths", Labels, "Folders, relative to each root, that --cfg names are looked up in. Read from the base."),
    key("description", Text, "One line about this file, for `promptc list`."),
    key("assistant", Named("assistant"), "The prompt."),
    key("vars", Named("vars"), "Values for templates and conditions, merged key by key through the layers."),
    key("inputs", Named("inputs"), "Declared values that the caller gives at run time."),
    key("tools", Named("tools"), "Tools that templates can describe and test for."),
    key("generators", Named("generators"), "Recipes for layers that a model writes."),
    key("allow_read", Labels, "Further folders that any project may read. Only in the user root's promptc.toml."),
];

#[rustfmt::skip]
pub const ASSISTANT: &[Key] = &[
    key(PROMPTS, Named("prompts"), "The prompt's entries. A string swaps the plain text, a list appends, a merge table says how."),
    key(INSTRUCTIONS, Named("instructions"), "Lists of rules, each rendered as an entry tagged `instruction`."),
    key("name", Text, "The assistant's name, for `promptc list`. It is not part of the prompt."),
    key("remove", Labels, "Drops earlier entries by id, tag or title. `*` is the only wildcard."),
    key("token_budget", Integer, "The most o200k_base tokens that the prompt may have."),
];

#[rustfmt::skip]
pub const MERGE: &[Key] = &[
    key("value", Any, "The entries: one, or a list."),
    key("strategy", Choice(&["append", "prepend", "replace"]), "Where they go. `replace` drops every earlier entry that is not protected."),
    key("separator", Choice(&["paragraph", "line", "space", "none"]), "What stands before each of them, or after for `prepend`."),
    key("dedup", FlagOr(&["inherit"]), "Drop an entry equal to an earlier one. The last layer to state it decides."),
    key("discard_when_merged", Flag, "They are a placeholder, dropped once a later layer sets this key."),
];

#[rustfmt::skip]
pub const ENTRY: &[Key] = &[
    key("content", Text, "The text."),
    key("file", Text, "Instead of `content`: a file's text, as written, relative to this file."),
    key("optional", Flag, "The `file` may be missing."),
    key("tag", Label, "Wraps the text in <tag>…</tag>."),
    key("title", Label, "A heading, or the tag's title attribute."),
    key("raw", Flag, "The tagged text is markup, and is never wrapped in CDATA."),
    key("position", Integer, "Lower comes first. The default is 0."),
    key("id", Label, "A later entry with this id patches this one in place."),
    key("required", Flag, "It can be patched, but not dropped, emptied or made conditional."),
    key("locked", Flag, "It can be neither dropped nor patched."),
    key("assert_before", Labels, "Ids that it must come before."),
    key("assert_after", Labels, "Ids that it must come after."),
    key("when", Label, "A MiniJinja expression. The entry is left out when it is false."),
    key("template", Flag, "The text is a MiniJinja template."),
    key("generated", Text, "A generator's latest version, or NAME@VERSION. The entry's own text is the fallback."),
    key("cache", FlagOr(&["1h"]), "Puts a provider cache breakpoint after it."),
];

#[rustfmt::skip]
pub const INSTRUCTION: &[Key] = &[
    key("title", Label, "The tag's title attribute."),
    key("description", Text, "A paragraph ahead of the items."),
    key("position", Integer, "Lower comes first. The default is 0."),
    key("when", Label, "A MiniJinja expression. The entry is left out when it is false."),
    key("items", Labels, "The rules, rendered as a bulleted list."),
    key("examples", Named("examples"), "Each a string, or a good and a bad version."),
];

pub const EXAMPLE: &[Key] = &[
    key("good", Text, "What to do."),
    key("bad", Text, "What not to do."),
    key("reason", Text, "Why."),
];

#[rustfmt::skip]
pub const EXTEND: &[Key] = &[
    key("path", Text, "A path or glob, relative to this file. The extension may be left out."),
    key("strategy", Choice(&["before", "after"]), "Whether it applies before this file, the default, or after."),
    key("optional", Flag, "It may be missing."),
];

#[rustfmt::skip]
pub const INPUT: &[Key] = &[
    key("type", Choice(&["string", "bool", "integer", "data"]), "How --var text is read. Left out, it is that of the default, choices or example."),
    key("choices", Named("choices"), "The only values allowed. `promptc check` tries each."),
    key("default", Any, "The value when nothing else gives one."),
    key("example", Any, "The value that `promptc check` uses."),
    key("file", Text, "Read as by --var-file, when it exists."),
    key("description", Text, "Shown when the value is missing."),
];

#[rustfmt::skip]
pub const TOOL: &[Key] = &[
    key("name", Text, "Tools of one name merge field by field."),
    key("description", Text, "What the model is told about it."),
    key("parameters", Named("parameters"), "A JSON Schema, or the path of one."),
    key("when", Label, "A MiniJinja expression. The tool is left out when it is false."),
];

#[rustfmt::skip]
pub const GENERATOR: &[Key] = &[
    key("prompt", Labels, "The overlays that make the meta-prompt."),
    key("sections", Labels, "Headings that the answer must hold, in this order."),
    key("length", Named("length"), "The least and most characters to aim for. Outside them is a warning."),
];

pub fn names(keys: &'static [Key]) -> impl Iterator<Item = &'static str> + Clone {
    keys.iter().map(|key| key.name)
}

pub fn holds(keys: &'static [Key], name: &str) -> bool {
    names(keys).any(|known| known == name)
}

/// The key that `typed` is a slip for: one edit away, or two from a key of eight letters up.
pub fn misspelt(typed: &str, known: impl Iterator<Item = &'static str>) -> Option<&'static str> {
    let edits = |name: &str| edits_within(typed, name, if name.len() >= 8 { 2 } else { 1 });
    let near = known.filter_map(|name| Some((edits(name)?, name)));
    near.min_by_key(|(edits, _)| *edits).map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::{ENTRY, INSTRUCTION, MERGE, holds, names};

    /// A lone table is read as one or the other by its keys alone.
    #[test]
    fn merge_fields_and_entry_fields_never_overlap() {
        let shared: Vec<_> =
            names(MERGE).filter(|name| holds(ENTRY, name) || holds(INSTRUCTION, name)).collect();
        assert_eq!(shared, [""; 0]);
    }
}
