//! A workspace's files with some hidden and some added, and a record of what was asked of them.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::{HashMap, HashSet};

use crate::diagnostic::Result;
use crate::load::Options;
use crate::source::{FileSource, Files, Kind};
use crate::workspace::Workspace;

/// Real paths, though the last name of each may be a link.
#[derive(Default)]
pub(super) struct Asked {
    pub read: HashSet<PathBuf>,
    pub links: HashSet<PathBuf>,
    pub listed: HashSet<PathBuf>,
    pub missed: HashSet<PathBuf>,
}

#[derive(Clone)]
pub(super) struct View {
    below: Workspace,
    options: Options,
    pub hidden: BTreeSet<PathBuf>,
    /// By folder. The files are empty.
    added: HashMap<PathBuf, HashMap<OsString, Kind>>,
    asked: Arc<Mutex<Asked>>,
}

impl View {
    pub fn new(below: &Workspace, options: Options) -> Self {
        let (hidden, added, asked) = Default::default();
        View { below: below.clone(), options, hidden, added, asked }
    }

    pub fn open(&self) -> Result<Workspace> {
        let folder = self.below.snapshot.workspace().map(Path::to_owned);
        Workspace::of(self.files().through(self.clone()), self.options.clone(), folder)
    }

    /// Clones share the record.
    pub fn asked(&self) -> MutexGuard<'_, Asked> {
        self.asked.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds a file that does not exist yet, and its folders. Returns whether anything has looked
    /// for it, or in the folder where it would appear.
    pub fn add(&mut self, file: &Path) -> bool {
        let (mut kind, mut was_sought) = (Kind::File, false);
        for path in file.ancestors() {
            let Some((folder, name)) = path.parent().zip(path.file_name()) else { break };
            if matches!(self.files().find(path), Ok(Some(_))) {
                break;
            }
            self.added.entry(folder.to_owned()).or_default().insert(name.to_owned(), kind);
            let asked = self.asked();
            was_sought |= asked.missed.contains(path) || asked.listed.contains(folder);
            kind = Kind::Folder;
        }
        was_sought
    }

    fn files(&self) -> &Files {
        self.below.files()
    }

    fn added_kind(&self, path: &Path) -> Option<Kind> {
        self.added.get(path.parent()?)?.get(path.file_name()?).copied()
    }
}

impl FileSource for View {
    fn covers(&self, _path: &Path) -> bool {
        true
    }

    fn kind(&self, path: &Path) -> io::Result<Option<Kind>> {
        if self.hidden.contains(path) {
            return Ok(None);
        }
        let kind = self.files().source_of(path).kind(path)?.or_else(|| self.added_kind(path));
        match kind {
            None => _ = self.asked().missed.insert(path.to_owned()),
            Some(Kind::Link) => _ = self.asked().links.insert(path.to_owned()),
            Some(_) => {}
        }
        Ok(kind)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        self.asked().listed.insert(folder.to_owned());
        let mut names = match self.added_kind(folder) {
            Some(_) => Vec::new(),
            None => self.files().source_of(folder).list(folder)?,
        };
        let added = self.added.get(folder).into_iter().flatten();
        names.extend(added.map(|(name, kind)| (name.clone(), *kind)));
        names.retain(|(name, _)| !self.hidden.contains(&folder.join(name)));
        Ok(names)
    }

    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        self.asked().read.insert(path.to_owned());
        match self.added_kind(path) {
            Some(_) => Ok(Vec::new()),
            None => self.files().read_uncached(path, limit),
        }
    }

    fn link_target(&self, link: &Path) -> io::Result<PathBuf> {
        self.files().source_of(link).link_target(link)
    }

    fn revision(&self) -> Option<Arc<str>> {
        self.below.snapshot.revision.as_ref()?.revision()
    }
}
