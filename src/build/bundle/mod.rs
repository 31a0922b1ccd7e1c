//! A bundle: the files that a request can reach, as `{ path: text }`.

mod opening;
mod writing;

pub use writing::bundle_for;
