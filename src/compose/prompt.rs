//! The compiled prompt, with everything that went into it.

use std::ops::Range;
use std::sync::Arc;

use crate::config::{Entry, Separator, Settings};
use crate::diagnostic::Diagnostics;
use crate::load::{Root, Step};
use crate::merge::Slot;
use crate::text::Text;

#[derive(Debug, Default)]
pub struct Prompt {
    /// With its final newline, unless it is empty.
    pub(super) text: String,
    pub blocks: Vec<Block>,
    /// Every entry that any layer gave, with the reason for each that is not in the prompt.
    pub slots: Vec<Slot>,
    pub steps: Vec<Step>,
    pub settings: Settings,
    pub warnings: Diagnostics,
}

/// An entry that is in the prompt.
#[derive(Debug)]
pub struct Block {
    pub entry: Arc<Entry>,
    pub slot: usize,
    /// With files read and templates expanded.
    pub content: Text,
    /// Where it stands in the text.
    pub range: Range<usize>,
    /// What stands between it and the block before.
    pub separator: Separator,
    /// Plain text that the retired key puts first, whatever its position.
    pub leads: bool,
    pub uses_clock: bool,
}

impl Block {
    pub fn name(&self) -> String {
        self.entry.name(Some(&self.content))
    }
}

impl Prompt {
    /// What `render` prints.
    pub fn printed(&self) -> &str {
        &self.text
    }

    pub fn into_printed(self) -> String {
        self.text
    }

    /// Without the final newline: what a model receives.
    pub fn text(&self) -> &str {
        self.text.strip_suffix('\n').unwrap_or_default()
    }

    pub fn text_of(&self, block: &Block) -> &str {
        &self.text[block.range.clone()]
    }

    /// Runs of blocks that a separator other than a paragraph joins, each with its text.
    pub fn runs(&self) -> impl Iterator<Item = (&[Block], &str)> {
        self.blocks.chunk_by(|_, next| next.separator != Separator::Paragraph).map(|run| {
            let ends = run.first().zip(run.last());
            (run, ends.map_or("", |(first, last)| &self.text[first.range.start..last.range.end]))
        })
    }

    /// The root that gave a slot its text.
    pub fn root_of(&self, slot: &Slot) -> Root {
        self.steps[slot.text_step].root
    }
}
