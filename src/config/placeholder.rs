//! A place in another tool's prompt that the tool fills in, such as llm's `$name`.
//!
//! Such a text is no template of ours: all else in it, braces included, stays as it is written.

use std::ops::Range;
use std::sync::Arc;

use crate::text::Text;

/// The variable for the user's message, which these tools put inside the prompt.
pub(super) const INPUT: &str = "input";

#[derive(Clone, Debug, PartialEq)]
pub struct Placeholder {
    pub range: Range<usize>,
    /// The variable that fills it, with any `.field`. An escape or a call has none.
    pub name: Option<Text>,
    pub otherwise: Unset,
}

/// What becomes of a placeholder whose variable has no value.
#[derive(Clone, Debug, PartialEq)]
pub enum Unset {
    Stays,
    Becomes(Text),
    /// The output of this template of ours.
    Expands(&'static str),
    /// An error, with this way out besides giving a value.
    Refused(&'static str),
}

impl Placeholder {
    pub(super) fn new(range: Range<usize>, name: &str, otherwise: Unset) -> Self {
        Placeholder { range, name: Some(name.into()), otherwise }
    }

    /// The place of the user's message. That follows the prompt anyway, so at the end it is left out.
    pub(super) fn of_input(text: &str, range: Range<usize>, in_the_middle: Unset) -> Self {
        let is_final = text[range.end..].trim_start().is_empty();
        let otherwise = if is_final { Unset::Becomes(Text::default()) } else { in_the_middle };
        Placeholder::new(range, INPUT, otherwise)
    }

    pub fn variable(&self) -> Option<&str> {
        self.name.as_ref()?.split('.').next()
    }
}

pub(super) const INPUT_IN_THE_MIDDLE: Unset = Unset::Refused(
    "or move it to the end of the text, where it is left out, as your message follows the prompt",
);

/// As an entry holds them.
pub(super) fn kept(all: Vec<Placeholder>) -> Option<Arc<Vec<Placeholder>>> {
    (!all.is_empty()).then(|| Arc::new(all))
}
