//! A file that does not exist yet, seen as an empty one, to learn whether anything would read it.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use super::disk::Disk;
use super::{FileSource, Kind};

/// A real path, in a folder that exists.
pub struct Planned(pub PathBuf);

impl FileSource for Planned {
    fn covers(&self, path: &Path) -> bool {
        path == self.0 || Some(path) == self.0.parent()
    }

    fn kind(&self, path: &Path) -> io::Result<Option<Kind>> {
        Ok(Some(if path == self.0 { Kind::File } else { Kind::Folder }))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        let mut names = Disk.list(folder)?;
        names.extend(self.0.file_name().map(|name| (name.to_owned(), Kind::File)));
        Ok(names)
    }

    fn read(&self, _path: &Path, _limit: usize) -> io::Result<Vec<u8>> {
        Ok(Vec::new())
    }
}
