//! What the library shows of one block.

use super::Block;
use crate::origin::Location;

/// One entry of a [`Prompt`](crate::Prompt).
#[derive(Clone, Copy, Debug)]
pub struct PromptEntry<'a> {
    pub(super) block: &'a Block,
    pub(super) text: &'a str,
}

impl<'a> PromptEntry<'a> {
    /// Its part of the prompt's text, with its tag or title.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// Its `id`, if it has one.
    pub fn id(&self) -> Option<&'a str> {
        self.block.entry.id()
    }

    /// Its `tag`, if it has one.
    pub fn tag(&self) -> Option<&'a str> {
        self.block.entry.tag()
    }

    /// Its `title`, if it has one.
    pub fn title(&self) -> Option<&'a str> {
        self.block.entry.title()
    }

    /// Where its text was written.
    pub fn location(&self) -> Location {
        self.block.entry.origin.location()
    }
}
