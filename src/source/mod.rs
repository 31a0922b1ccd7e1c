//! The one door to files: disk, built-in library or git revision, with the boundary and limits.

mod boundary;
pub mod builtin;
mod decode;
pub mod disk;
mod files;
mod format;
pub mod layout;
mod revision;
mod walk;

pub use boundary::{Boundary, ReadScope};
pub use decode::{Encoding, decode};
pub use files::{Files, Found, Kind};
pub use format::{EXTENSIONS, Format};
pub use revision::Revision;
pub use walk::walk;
