//! The compiled prompt, with everything that went into it.

use foldhash::HashMap;

use super::{Absence, Block, Reason};
use crate::config::{Separator, Settings};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::load::{Root, Stage, Step};
use crate::merge::Slot;

#[derive(Debug, Default)]
pub struct Prompt {
    /// With its final newline, unless it is empty.
    pub(super) text: String,
    pub blocks: Vec<Block>,
    /// Every entry that any layer gave, as the merge left it.
    pub slots: Vec<Slot>,
    /// By slot: the entries that no layer dropped, and that are left out all the same.
    pub(super) left_out: HashMap<usize, Absence>,
    pub steps: Vec<Step>,
    pub settings: Settings,
    pub warnings: Diagnostics,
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

    /// The warning for a command that is about to hand over nothing.
    pub fn emptiness(&self) -> Option<Diagnostic> {
        self.text.is_empty().then(|| {
            Diagnostic::warning(Code::EmptyPrompt, "the prompt is empty").with_help(
                match self.slots.is_empty() {
                    true => {
                        "name a persona with --cfg, or write a base prompt in personas/default.md"
                    }
                    false => "`promptc explain` says why each entry is left out",
                },
            )
        })
    }

    /// Why a slot is not in the prompt, if it is not.
    pub fn absence_of(&self, slot: usize) -> Option<Absence> {
        match &self.slots[slot].dropped {
            Some(dropped) => {
                Some(Absence { reason: Reason::Dropped(dropped.reason), by: dropped.by.clone() })
            }
            None => self.left_out.get(&slot).cloned(),
        }
    }

    /// Whether a slot comes from a conversation.
    pub fn is_stored(&self, slot: &Slot) -> bool {
        self.steps[slot.step].stage == Stage::Stored
    }

    /// The root that gave a slot its text.
    pub fn root_of(&self, slot: &Slot) -> Root {
        self.steps[slot.text_step].root
    }
}
