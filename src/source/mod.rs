//! The one door to files: where they come from, how they are decoded, and who may read which.

mod added;
mod boundary;
pub mod builtin;
mod decode;
pub mod disk;
mod file_source;
mod files;
mod format;
mod git;
pub mod layout;
mod proposed;
mod walk;

pub use added::Added;
pub use boundary::{Boundary, ReadScope, may_leave_folder};
pub use decode::{Encoding, decode};
pub use file_source::{FileSource, Kind};
pub use files::{Files, Found};
pub use format::{EXTENSIONS, Format};
pub use git::{Git, Revision};
pub use proposed::Proposed;
pub use walk::{Walked, is_hidden, walk, walk_taking};
