//! Finding and decoding files, and who may read which.

mod boundary;
pub mod builtin;
mod files;
mod frozen;
mod gitignore;
mod globs;
pub mod jp;
pub mod layout;
mod naming;
mod paths;
mod unignored;
mod walk;
mod working_tree;

pub use boundary::{Boundary, ReadScope, may_leave_folder};
pub use files::{Files, Found, StandardInput};
pub use globs::GlobSet;
pub use naming::{Naming, path_from, with_slashes};
pub use unignored::Unignored;
pub use walk::{Walked, is_hidden, walk, walk_taking};
pub use working_tree::Purpose;
