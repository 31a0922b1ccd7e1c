//! Whether a converted store still says what it said.

use crate::compose::Prompt;
use crate::diagnostic::wording::shortened;
use crate::diagnostic::{Code, Diagnostic};
use crate::diff::{Comparison, ViewOptions};

const DIFFERENCE_CHARS: usize = 4000;

pub(super) fn has_same_blocks(old: &Prompt, new: &Prompt) -> bool {
    let [before, after] = [old, new].map(|prompt| prompt.blocks.iter().map(|block| &block.range));
    old.says_same_as(new) && before.eq(after)
}

/// The same text in the same order, but for whitespace between two pieces of plain text.
pub(super) fn is_same_but_for_seams(old: &Prompt, new: &Prompt) -> bool {
    let mut follows_plain = None;
    let mut system = new.blocks.iter().filter(|block| block.entry.turn().is_none());
    let rest = system.try_fold(old.text(), |rest, block| {
        let is_plain = block.entry.is_plain();
        let rest = match follows_plain.replace(is_plain) {
            None => rest,
            Some(true) if is_plain && rest.starts_with(char::is_whitespace) => rest.trim_start(),
            Some(_) => rest.strip_prefix(block.separator.as_str())?,
        };
        rest.strip_prefix(new.text_of(block))
    });
    rest == Some("") && old.has_same_turns_as(new)
}

/// The refusal, which shows the difference.
pub(super) fn failure(subject: &str, old: &Prompt, new: &Prompt) -> Diagnostic {
    let difference = Comparison::new(old, new).view(ViewOptions::default());
    Diagnostic::error(
        Code::MigrationRefused,
        format!("converting would change the prompt of {subject}, so nothing is written"),
    )
    .with_help(shortened(difference.trim_end(), DIFFERENCE_CHARS))
}
