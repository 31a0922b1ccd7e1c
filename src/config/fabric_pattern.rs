//! The `{{variables}}` of a Fabric pattern.

use std::path::Path;

use super::placeholder::{INPUT, Placeholder, Unset};
use crate::origin::Source;
use crate::source::layout::{KNOWLEDGE, PATTERN_FILE, PERSONAS, PROMPTS};

const CALL: Unset = Unset::Refused(
    "promptc runs none of Fabric's plugins and extensions: write `{{name}}` here, and pass --var name=VALUE",
);

/// In a folder of promptc's own, `system.md` is a file like any other.
pub(super) fn is_pattern(source: &Source) -> bool {
    let is_ours =
        |folder: &Path| [KNOWLEDGE, PERSONAS, PROMPTS].iter().any(|it| folder.ends_with(it));
    source.path.as_deref().is_some_and(|path| path.ends_with(PATTERN_FILE))
        && !source.folder().is_some_and(is_ours)
}

/// One with no value stays, as many patterns teach a language that has such braces.
pub(super) fn placeholders(text: &str) -> Vec<Placeholder> {
    let found = memchr::memchr_iter(b'{', text.as_bytes()).filter_map(|start| {
        let inside = text[start..].strip_prefix("{{")?;
        let (name, after) = inside.split_at(inside.find(['{', '}', '\n'])?);
        let range = start..start + "{{".len() + name.len() + "}}".len();
        let is_call =
            matches!(name.split_once(':'), Some(("plugin" | "ext", rest)) if rest.contains(':'));
        // A call's argument may be another placeholder.
        if is_call && (after.starts_with("}}") || after.starts_with("{{")) {
            let range = start..range.end - if after.starts_with('{') { "{{".len() } else { 0 };
            return Some(Placeholder { range, name: None, otherwise: CALL });
        }
        (after.starts_with("}}") && !name.is_empty()).then(|| match name {
            INPUT => Placeholder::of_input(text, range, Unset::Stays),
            _ => Placeholder::new(range, name, Unset::Stays),
        })
    });
    found.collect()
}
