//! One prompt on both sides.

use super::{Comparison, Presence};
use crate::compose::Prompt;

/// A persona, or the base alone. Where it did not exist, its prompt is empty.
pub struct Subject {
    pub name: String,
    pub presence: Presence,
    pub left: Prompt,
    pub right: Prompt,
}

impl Subject {
    pub fn compare(&self) -> Comparison<'_> {
        Comparison::new(&self.left, &self.right)
    }
}
