//! The disk as it would be with some files written, folders and all.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disk::{self, Disk};
use super::{FileSource, Kind};

#[derive(Default)]
pub struct Added {
    files: BTreeMap<PathBuf, Arc<[u8]>>,
    /// Every folder above one of the files, with the names that it gains.
    folders: BTreeMap<PathBuf, BTreeSet<OsString>>,
}

impl Added {
    /// `path` is a real path, which may or may not exist.
    pub fn insert(&mut self, path: PathBuf, bytes: Arc<[u8]>) {
        for step in path.ancestors() {
            if let Some((folder, name)) = step.parent().zip(step.file_name()) {
                self.folders.entry(folder.to_owned()).or_default().insert(name.to_owned());
            }
        }
        self.files.insert(path, bytes);
    }

    fn kind_of(&self, path: &Path) -> Kind {
        if self.files.contains_key(path) { Kind::File } else { Kind::Folder }
    }
}

impl FileSource for Added {
    fn covers(&self, path: &Path) -> bool {
        self.files.contains_key(path) || self.folders.contains_key(path)
    }

    fn kind(&self, path: &Path) -> io::Result<Option<Kind>> {
        Ok(Some(self.kind_of(path)))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        let added = self.folders.get(folder).ok_or(io::ErrorKind::NotADirectory)?;
        let mut names = if folder.is_dir() { Disk.list(folder)? } else { Vec::new() };
        names.retain(|(name, _)| !added.contains(name));
        names.extend(added.iter().map(|name| (name.clone(), self.kind_of(&folder.join(name)))));
        Ok(names)
    }

    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let bytes = self.files.get(path).ok_or(io::ErrorKind::IsADirectory)?;
        disk::within(bytes.len(), limit).map(|()| bytes.to_vec())
    }
}
