//! Keys that cannot hold together in one entry. Patches may bring them together, so this is known
//! only after the merge.

use crate::config::Entry;
use crate::diagnostic::{Code, Diagnostic, Result};

pub(super) fn refuse_contradictions(entry: &Entry) -> Result<()> {
    let (message, help) = if entry.fields.drop_order.is_some() && entry.is_protected() {
        (
            "a `required` or `locked` entry cannot have a `drop_order`",
            "it is never dropped: delete one of the two keys",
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
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(Code::ConflictingKeys, message)
        .at(&entry.origin, "this entry")
        .with_help(help))
}
