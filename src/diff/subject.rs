//! One prompt on both sides.

use super::Comparison;
use crate::compose::Prompt;

/// A persona, or the base alone. Where it did not exist, its prompt is empty.
pub struct Subject {
    pub name: String,
    pub presence: Presence,
    pub left: Prompt,
    pub right: Prompt,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Both,
    Added,
    Deleted,
    /// It was there before, but had errors.
    Repaired,
}

impl Subject {
    pub fn compare(&self) -> Comparison<'_> {
        Comparison::new(&self.left, &self.right)
    }
}
