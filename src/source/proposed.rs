//! New content that stands in for files on disk, to try a change before making it.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::{FileSource, Kind};

/// By real path. Each of these files exists already.
pub struct Proposed(pub HashMap<PathBuf, Vec<u8>>);

impl FileSource for Proposed {
    fn covers(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    fn kind(&self, _path: &Path) -> io::Result<Option<Kind>> {
        Ok(Some(Kind::File))
    }

    fn list(&self, _folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        Err(io::ErrorKind::NotADirectory.into())
    }

    fn read(&self, path: &Path, _limit: usize) -> io::Result<Vec<u8>> {
        self.0.get(path).cloned().ok_or(io::ErrorKind::NotFound.into())
    }
}
