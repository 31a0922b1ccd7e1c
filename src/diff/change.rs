//! What happened to one entry.

use serde::Serialize;

use crate::compose::{Block, Prompt};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Added,
    Removed,
    Changed,
    Moved,
}

#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub kind: Kind,
    pub left: Option<Side<'a>>,
    pub right: Option<Side<'a>>,
    /// A changed entry may have moved as well.
    pub moved: bool,
}

#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub block: &'a Block,
    pub text: &'a str,
    pub index: usize,
}

impl<'a> Side<'a> {
    pub fn all_of(prompt: &'a Prompt) -> Vec<Self> {
        let blocks = prompt.blocks.iter().enumerate();
        blocks.map(|(index, block)| Side { block, text: prompt.text_of(block), index }).collect()
    }
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::Added => "added",
            Kind::Removed => "removed",
            Kind::Changed => "changed",
            Kind::Moved => "moved",
        }
    }
}

impl<'a> Change<'a> {
    /// The entry as it is now, or as it last was.
    pub fn latest(&self) -> Option<Side<'a>> {
        self.right.or(self.left)
    }

    pub fn name(&self) -> String {
        self.latest().map(|side| side.block.name()).unwrap_or_default()
    }

    /// Where it was and where it is, or one place if they are the same.
    pub fn places(&self) -> Vec<String> {
        let sides = self.left.iter().chain(&self.right);
        let mut places: Vec<_> = sides.map(|side| side.block.entry.origin.to_string()).collect();
        places.dedup();
        places
    }

    /// What its texts do not show: a move, or a new separator.
    pub fn note(&self) -> Option<String> {
        let (old, new) = self.left.zip(self.right)?;
        let place = |side: Side<'_>| {
            format!("entry {} (position {})", side.index + 1, side.block.entry.position())
        };
        if self.moved {
            return Some(format!("from {} to {}", place(old), place(new)));
        }
        let (before, after) = (old.block.separator.name(), new.block.separator.name());
        (old.text == new.text).then(|| format!("the separator before it: {before} → {after}"))
    }
}
