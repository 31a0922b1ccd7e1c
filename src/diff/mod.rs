//! What differs between two prompts, entry by entry.

mod change;
mod comparison;
mod json;
mod lines;
mod markdown;
mod markdown_text;
mod moves;
mod pairing;
#[allow(dead_code)]
mod review;
mod revision_pair;
mod similarity;
mod two_prompts;
mod view;
mod workspace_diff;

pub use change::{Change, Kind, Side};
pub use comparison::Comparison;
pub use lines::{Differ, patch};
pub use review::Presence;
pub use revision_pair::RevisionPair;
pub use view::ViewOptions;
pub use workspace_diff::{Subject, WorkspaceDiff};
