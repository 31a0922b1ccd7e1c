//! A pure fold of layers into slots, which record what was dropped and why. Start with `fold.rs`.

mod fold;
mod mistakes;
mod names;
mod protection;
mod slot;
mod slots;
#[cfg(test)]
mod tests;

pub use fold::{Fold, Merged, merge};
pub use names::{PLAIN_TEXT, matches, matches_name};
pub use protection::Protection;
pub use slot::{DropReason, Dropped, SeparatorRule, Slot};
