//! Keys that cannot hold in one entry.

use crate::config::Entry;
use crate::diagnostic::{Code, Diagnostic, Result};

/// Patches may bring them together, so this is known only after the merge.
pub(super) fn refuse_contradictions(entry: &Entry) -> Result<()> {
    let (message, help) = if entry.fields.drop_order.is_some() && entry.is_protected() {
        (
            "a `required` or `locked` entry cannot have a `drop_order`",
            "it is never dropped: delete one of the two keys",
        )
    } else if entry.fields.drop_order.is_some() && entry.turn().is_some() {
        (
            "a `turn` cannot have a `drop_order`",
            "a dialogue with a gap says something else: delete `drop_order`, or choose turns with `when`",
        )
    } else if entry.for_each().is_some() && entry.fields.generated.is_some() {
        (
            "a `generated` entry cannot have a `for_each`",
            "a model's text is never a template: make two entries",
        )
    } else if entry.for_each().is_some() && !entry.is_template() {
        (
            "this `for_each` would repeat one text, as the entry is not a template",
            "add `template = true`, and write `{{ item }}` where the item goes; a patch ends the loop with `for_each = \"\"`",
        )
    } else if !entry.attributes().is_empty() && entry.tag().is_none() {
        (
            "an entry with `attributes` needs a `tag`",
            "add one, such as `tag = \"document\"`; a patch clears them with `attributes = {}`",
        )
    } else if entry.title().is_some() && entry.attributes().iter().any(|it| &*it.name == "title") {
        (
            "the tag would have the attribute `title` twice",
            "the entry's `title` is written as that attribute: delete one of the two",
        )
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(Code::ConflictingKeys, message)
        .at(&entry.origin, "this entry")
        .with_help(help))
}
