//! What differs between two prompts, entry by entry.

mod built;
mod change;
mod comparison;
mod definition;
mod findings;
mod groups;
mod json;
mod labels;
mod lines;
mod markdown;
mod markdown_text;
mod moves;
mod other_overlays;
mod pairing;
mod renames;
mod review;
mod review_view;
mod reviewer;
mod revision_pair;
mod sightings;
mod similarity;
mod subject;
mod token_counts;
mod two_prompts;
mod values;
mod view;
mod written;

pub use built::Built;
pub use change::{Change, Kind, Side};
pub use comparison::Comparison;
pub use lines::{Differ, patch};
pub use review::{Edit, Reach, Review, SettingChange, TokenRange};
pub use reviewer::Reviewer;
pub use revision_pair::RevisionPair;
pub use subject::{Presence, Subject};
pub use view::ViewOptions;
