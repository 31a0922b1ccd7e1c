//! Why an entry is not in the prompt.

use crate::merge::DropReason;
use crate::origin::Origin;

#[derive(Clone, Debug)]
pub struct Absence {
    pub reason: Reason,
    /// The place that left it out.
    pub by: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// By a later layer.
    Dropped(DropReason),
    Condition,
    Duplicate,
    Empty,
    /// To fit the token budget.
    Budget,
}

impl Reason {
    /// Whether the entry left itself out, and nothing else dropped it.
    pub fn is_own(self) -> bool {
        matches!(self, Reason::Condition | Reason::Empty | Reason::Budget)
    }

    pub fn status(self) -> &'static str {
        use DropReason::{Discarded, Removed, RemovedAsText, Replaced, SetAside, Swapped};
        match self {
            Reason::Dropped(Replaced | Swapped | SetAside) => "replaced",
            Reason::Dropped(Removed | RemovedAsText) => "removed",
            Reason::Dropped(Discarded) => "discarded",
            Reason::Condition => "condition",
            Reason::Duplicate => "duplicate",
            Reason::Empty => "empty",
            Reason::Budget => "budget",
        }
    }
}
