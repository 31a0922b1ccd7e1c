//! Finding and reading files, each once, whichever store holds them.

use std::cell::{Cell, RefCell};
use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::{EXTENSIONS, Format, Revision, builtin, decode, disk};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::origin::Source;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    Link,
    /// A pipe or a device.
    Stream,
}

/// Something that exists, by its real path: no links and no `..`.
#[derive(Clone)]
pub struct Found {
    pub path: PathBuf,
    pub kind: Kind,
    /// By its real name, or else by the name of the link that led to it.
    pub format: Option<Format>,
}

impl Found {
    pub(super) fn new(path: PathBuf, kind: Kind) -> Self {
        Found { path, kind, format: None }
    }

    pub(super) fn reached_as(self, name: &Path) -> Self {
        Found { format: Format::of(&self.path).or(Format::of(name)), ..self }
    }
}

type Cache<T> = RefCell<HashMap<OsString, T>>;

#[derive(Default)]
pub struct Files {
    pub cwd: PathBuf,
    /// Paths are shown relative to this folder.
    pub shown_from: PathBuf,
    revision: Option<Revision>,
    /// Content that stands in for files on disk, to try a change before making it.
    proposed: HashMap<PathBuf, Vec<u8>>,
    found: Cache<Option<Found>>,
    sources: Cache<Arc<Source>>,
    /// A pipe can be read only once, so every view of the files shares what it gave.
    streams: Arc<Cache<Arc<Source>>>,
    bytes_read: Cell<usize>,
}

/// Where a path's content lives.
enum Store<'a> {
    Builtin(&'a Path),
    Git(&'a Revision),
    Disk,
}

impl Files {
    pub fn on_disk(cwd: PathBuf) -> Self {
        Files { shown_from: cwd.clone(), cwd, ..Files::default() }
    }

    pub fn at_revision(&self, revision: Revision) -> Self {
        Files { revision: Some(revision), ..self.fresh() }
    }

    pub fn with_proposed(&self, proposed: HashMap<PathBuf, Vec<u8>>) -> Self {
        Files { proposed, ..self.fresh() }
    }

    /// A view of the disk that remembers nothing that may have changed since.
    pub fn fresh(&self) -> Self {
        Files {
            cwd: self.cwd.clone(),
            shown_from: self.shown_from.clone(),
            streams: Arc::clone(&self.streams),
            ..Files::default()
        }
    }

    /// A path as users see it.
    pub fn show(&self, path: &Path) -> String {
        let shown = match (builtin::inner(path), path.strip_prefix(&self.shown_from)) {
            (Some(inner), _) => format!("{}{}", builtin::PREFIX, inner.display()),
            (None, Ok(inside)) if inside.as_os_str().is_empty() => ".".to_owned(),
            (None, Ok(inside)) => inside.to_string_lossy().into_owned(),
            (None, Err(_)) => path.to_string_lossy().into_owned(),
        };
        if cfg!(windows) { shown.replace('\\', "/") } else { shown }
    }

    pub fn find(&self, path: &Path) -> Result<Option<Found>> {
        match self.resolve(path, &mut 0) {
            Ok(found) => Ok(found.map(|found| found.reached_as(path))),
            Err(error) => Err(disk::unreadable(&self.show(path), &error)),
        }
    }

    /// Whether `path` leads to something of this kind. What cannot be looked at is not there.
    pub fn is(&self, kind: Kind, path: &Path) -> bool {
        matches!(self.resolve(path, &mut 0), Ok(Some(found)) if found.kind == kind)
    }

    /// Finds the file that a name stands for: itself if it has a known extension, else with each
    /// extension appended.
    pub fn find_named(&self, name: &Path) -> Result<Option<Found>> {
        if !name.parent().is_some_and(|folder| self.is(Kind::Folder, folder)) {
            return Ok(None);
        }
        let exact = Format::of(name).map(|_| name.to_owned());
        let extended = EXTENSIONS.iter().map(|(extension, _)| {
            let mut path = name.as_os_str().to_owned();
            path.extend([".", extension].map(OsString::from));
            PathBuf::from(path)
        });
        for path in exact.into_iter().chain(extended) {
            if let Some(found) = self.find(&path)?.filter(|found| found.kind != Kind::Folder) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    pub fn list(&self, folder: &Path) -> Result<Vec<(OsString, Kind)>> {
        match self.store(folder) {
            Store::Builtin(inner) => Ok(builtin::list(inner)),
            Store::Git(revision) => Ok(revision.list(folder)),
            Store::Disk => {
                disk::list(folder).map_err(|error| disk::unreadable(&self.show(folder), &error))
            }
        }
    }

    pub fn read(&self, found: &Found) -> Result<Arc<Source>> {
        if let Some(source) = self.sources.borrow().get(found.path.as_os_str()) {
            return Ok(Arc::clone(source));
        }
        let name = self.show(&found.path);
        let text = self.admit(&name, self.read_bytes(found)?)?;
        let mut source = Source::new(name, Some(found.path.clone()), text.into());
        if let Store::Git(revision) = self.store(&found.path) {
            source.revision = Some(Arc::clone(&revision.name));
        }
        let source = Arc::new(source);
        self.sources.borrow_mut().insert(found.path.clone().into(), Arc::clone(&source));
        Ok(source)
    }

    pub fn read_bytes(&self, found: &Found) -> Result<Vec<u8>> {
        let bytes = match (found.kind, self.store(&found.path)) {
            (Kind::Folder, _) => Err(io::Error::other("it is a folder, not a file")),
            (Kind::Stream, _) => Err(io::Error::other("it is a pipe or a device, not a file")),
            (_, Store::Builtin(inner)) => Ok(builtin::read(inner).unwrap_or_default().into()),
            (_, Store::Git(revision)) => revision.read(&found.path),
            (_, Store::Disk) => match self.proposed.get(&found.path) {
                Some(bytes) => Ok(bytes.clone()),
                None => disk::read(&found.path, limits::FILE_BYTES),
            },
        };
        bytes.map_err(|error| disk::unreadable(&self.show(&found.path), &error))
    }

    /// Reads a path given on the command line, which may be a pipe, or `-` for standard input.
    /// `None` if nothing is there.
    pub fn read_typed(&self, typed: &Path) -> Result<Option<Arc<Source>>> {
        if Files::is_standard_input(typed) {
            let read = || disk::drain(io::stdin().lock(), Vec::new(), limits::FILE_BYTES);
            return self.read_stream("standard input", read).map(Some);
        }
        let path = self.cwd.join(typed);
        match self.find(&path)? {
            Some(found) if found.kind != Kind::Stream => self.read(&found).map(Some),
            // A shell's `<(…)` is a link to nowhere, which only the system itself can follow.
            _ if path.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir()) => {
                let read = || disk::read(&path, limits::FILE_BYTES);
                self.read_stream(&typed.to_string_lossy(), read).map(Some)
            }
            _ => Ok(None),
        }
    }

    pub fn is_standard_input(typed: &Path) -> bool {
        typed == Path::new("-") || typed == Path::new("/dev/stdin")
    }

    /// Whether any configuration or included text came from this real path.
    pub fn was_read(&self, path: &Path) -> bool {
        self.sources.borrow().contains_key(path.as_os_str())
    }

    fn read_stream(
        &self,
        name: &str,
        read: impl FnOnce() -> io::Result<Vec<u8>>,
    ) -> Result<Arc<Source>> {
        if let Some(source) = self.streams.borrow().get(&OsString::from(name)) {
            return Ok(Arc::clone(source));
        }
        let text = self.admit(name, read().map_err(|error| disk::unreadable(name, &error))?)?;
        let source = Arc::new(Source::new(name.to_owned(), None, text.into()));
        self.streams.borrow_mut().insert(name.into(), Arc::clone(&source));
        Ok(source)
    }

    fn admit(&self, name: &str, bytes: Vec<u8>) -> Result<String> {
        self.bytes_read.set(self.bytes_read.get() + bytes.len());
        if self.is_exhausted() {
            let limit = limits::in_mib(limits::CONFIGURATION_BYTES);
            return Err(Diagnostic::error(
                Code::TooLarge,
                format!("with {name}, the configuration read is over the limit of {limit}"),
            ));
        }
        decode(name, bytes)
    }

    /// Whether the limit on all configuration has been passed, so that no read can succeed.
    pub fn is_exhausted(&self) -> bool {
        self.bytes_read.get() > limits::CONFIGURATION_BYTES
    }

    fn store<'a>(&'a self, path: &'a Path) -> Store<'a> {
        match (builtin::inner(path), &self.revision) {
            (Some(inner), _) => Store::Builtin(inner),
            (None, Some(revision)) if revision.covers(path) => Store::Git(revision),
            (None, _) => Store::Disk,
        }
    }

    /// `realpath`, but over every store, and remembering each folder on the way.
    fn resolve(&self, path: &Path, hops: &mut usize) -> io::Result<Option<Found>> {
        if let Some(known) = self.found.borrow().get(path.as_os_str()) {
            return Ok(known.clone());
        }
        let mut at = Found::new(PathBuf::new(), Kind::Folder);
        for component in path.components() {
            match component {
                _ if at.kind != Kind::Folder => return Ok(None),
                Component::CurDir => {}
                Component::ParentDir if at.path == Path::new(builtin::PREFIX) => return Ok(None),
                Component::ParentDir => _ = at.path.pop(),
                Component::Prefix(_) | Component::RootDir => at.path.push(component),
                Component::Normal(name) => {
                    at.path.push(name);
                    if !self.step(&mut at, hops)? {
                        return Ok(None);
                    }
                }
            }
        }
        Ok(Some(at))
    }

    /// Settles `at`, of which only the last name may be a link. False if nothing is there.
    fn step(&self, at: &mut Found, hops: &mut usize) -> io::Result<bool> {
        if let Some(known) = self.found.borrow().get(at.path.as_os_str()) {
            let Some(known) = known else { return Ok(false) };
            at.path.clone_from(&known.path);
            at.kind = known.kind;
            return Ok(true);
        }
        let kind = match self.store(&at.path) {
            Store::Builtin(inner) => builtin::kind(inner),
            Store::Git(revision) => revision.kind(&at.path),
            Store::Disk => disk::kind(&at.path)?,
        };
        let found = match kind {
            Some(Kind::Link) => self.follow(&at.path, hops)?,
            other => other.map(|kind| Found::new(at.path.clone(), kind)),
        };
        self.found.borrow_mut().insert(at.path.clone().into(), found.clone());
        Ok(found.map(|found| *at = found).is_some())
    }

    fn follow(&self, link: &Path, hops: &mut usize) -> io::Result<Option<Found>> {
        *hops += 1;
        if *hops > limits::LINK_HOPS {
            return Err(io::Error::other("its symbolic links form a loop"));
        }
        let target = match self.store(link) {
            Store::Git(revision) => String::from_utf8_lossy(&revision.read(link)?).as_ref().into(),
            _ => link.read_link()?,
        };
        self.resolve(&link.with_file_name("").join::<PathBuf>(target), hops)
    }
}
