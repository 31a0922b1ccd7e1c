//! Bringing the files on disk into line with a plan, at the cost of no line that a person wrote.

mod apply;
mod change;
mod exclude;
mod merge;
mod survey;

pub use change::{Author, Change};
pub use exclude::keep_out_of_git;
pub use survey::{Part, Survey};
