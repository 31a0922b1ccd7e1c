//! What holds files: the disk, the built-in library, a git revision, or edits not yet made.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    Link,
    /// A pipe or a device.
    Stream,
}

/// Links are never followed here. `Files` does that, as one may lead from one source to another.
pub trait FileSource: Send + Sync {
    /// Whether this source, and not the disk, answers for `path`.
    fn covers(&self, path: &Path) -> bool;

    /// What is at `path`, if anything.
    fn kind(&self, path: &Path) -> io::Result<Option<Kind>>;

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>>;

    /// Fails if the file has more than `limit` bytes.
    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>>;

    fn link_target(&self, link: &Path) -> io::Result<PathBuf> {
        link.read_link()
    }

    /// The git revision to name beside a path, so that it is not taken for the working tree's.
    fn revision(&self) -> Option<Arc<str>> {
        None
    }
}
