//! One place in the merged lists, and the story of the entry in it.

use std::sync::Arc;

use crate::config::{Entry, List, Separator};
use crate::origin::Origin;

#[derive(Clone, Debug)]
pub struct Slot {
    /// With every patch applied.
    pub entry: Arc<Entry>,
    /// If it was patched: the entry as first stated, then each patch.
    pub parts: Vec<Arc<Entry>>,
    pub list: List,
    /// Its order within its list.
    pub rank: i64,
    pub joint: Joint,
    /// The index of the step that made it, and of the one that last gave it text.
    pub step: usize,
    pub text_step: usize,
    /// Whether it comes from a conversation.
    pub stored: bool,
    pub absence: Option<Box<Absence>>,
    /// Of no interest to users: its entry lives on in a later slot, or a conversation stands in.
    pub hidden: bool,
    /// The dropped slot that it brings back.
    pub(super) restores: Option<usize>,
    /// A protected stored entry with the same id. Only once both are rendered can it be told
    /// whether this one restates it or tries to change it.
    pub rival: Option<usize>,
}

/// A separator, and which side of the entry it stands on.
#[derive(Clone, Copy, Debug)]
pub struct Joint {
    pub separator: Separator,
    pub follows: bool,
    /// Of two joints that meet, the later layer's holds.
    pub turn: usize,
}

#[derive(Clone, Debug)]
pub struct Absence {
    pub reason: Reason,
    pub by: Origin,
    /// The step that dropped it, if a step did.
    pub step: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Replaced,
    /// By a bare string.
    Swapped,
    Removed,
    /// By the pattern `text.*`, which is what `migrate` turns a `replace` into.
    RemovedAsText,
    Discarded,
    /// A base entry, whose place a conversation takes.
    Shelved,
    Condition,
    Duplicate,
    Empty,
}

impl Reason {
    /// Whether reaching the entry's file again brings it back.
    pub(super) fn is_restorable(self) -> bool {
        matches!(self, Reason::Replaced | Reason::RemovedAsText)
    }

    /// Whether the entry left itself out, and no layer dropped it.
    pub fn is_own(self) -> bool {
        matches!(self, Reason::Condition | Reason::Empty)
    }

    pub fn status(self) -> &'static str {
        match self {
            Reason::Replaced | Reason::Swapped | Reason::Shelved => "replaced",
            Reason::Removed | Reason::RemovedAsText => "removed",
            Reason::Discarded => "discarded",
            Reason::Condition => "condition",
            Reason::Duplicate => "duplicate",
            Reason::Empty => "empty",
        }
    }
}

impl Slot {
    pub fn is_live(&self) -> bool {
        self.absence.is_none()
    }

    pub fn reason(&self) -> Option<Reason> {
        self.absence.as_ref().map(|absence| absence.reason)
    }

    /// Every entry that went into it, in order.
    pub fn history(&self) -> &[Arc<Entry>] {
        if self.parts.is_empty() { std::slice::from_ref(&self.entry) } else { &self.parts }
    }

    /// Where it was given the protection that it has.
    pub fn protected_at(&self) -> &Origin {
        let locked = self.entry.is_locked();
        let protects = |part: &&Arc<Entry>| part.is_protected() && part.is_locked() == locked;
        &self.history().iter().find(protects).unwrap_or(&self.entry).origin
    }

    pub fn leave_out(&mut self, reason: Reason, by: &Origin) {
        self.absence = Some(Box::new(Absence { reason, by: by.clone(), step: None }));
    }
}
