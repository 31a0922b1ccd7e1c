//! Converting the old keys to the one key, with proof that no prompt changes.

mod conversation;
mod edit;
mod file;
mod journal;
mod proof;
mod strays;
mod target;
mod workspace;

pub use target::Target;

use crate::conversation::StoredFile;
use crate::diagnostic::Diagnostics;

/// What converting one workspace or conversation takes, or took.
#[derive(Default)]
pub struct Plan {
    pub rewrites: Vec<Rewrite>,
    pub warnings: Diagnostics,
    /// Whether the retired key was folded in, which changes how ties are ordered from now on.
    pub folds_sections: bool,
}

pub struct Rewrite {
    pub old: StoredFile,
    pub new: StoredFile,
}
