//! Finding and reading files, each once, whatever file system holds them.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::frozen::Listings;
use super::paths::{Real, RealPaths};
use super::{Naming, builtin};
use crate::cache::Cache;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::order::Order;
use crate::origin::Source;
use crate::syntax::{EXTENSIONS, Format, decode};
use crate::system::{Checkout, FileChange, FileSystem, Kind, Memory, Overlay, disk};

/// Something that exists, by its real path: no links and no `..`.
#[derive(Clone, Debug)]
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
        let format = Format::of(&self.path).or_else(|| Format::of(name));
        Found { format, ..self }
    }
}

pub type StandardInput = fn() -> Box<dyn io::Read>;

/// One view of the files. What it has seen of a path stays as it was seen.
pub struct Files {
    /// What relative paths in a request start from.
    pub cwd: PathBuf,
    pub naming: Naming,
    pub system: Arc<dyn FileSystem>,
    /// What git says of the working tree, if it has been asked.
    pub checkout: Option<Arc<Checkout>>,
    /// It has only the files that a request can reach.
    pub is_bundle: bool,
    standard_input: Option<StandardInput>,
    real_paths: RealPaths,
    listings: Listings,
    sources: Cache<Result<Arc<Source>>>,
    is_frozen: AtomicBool,
    /// A pipe can be read only once, so every view of the files shares what it gave.
    streams: Arc<Cache<Arc<Source>>>,
}

/// No files at all.
impl Default for Files {
    fn default() -> Self {
        Files::new(Arc::new(Memory::default()), PathBuf::new(), None)
    }
}

impl Files {
    pub fn new(
        system: Arc<dyn FileSystem>,
        cwd: PathBuf,
        standard_input: Option<StandardInput>,
    ) -> Self {
        let (real_paths, listings, sources, is_frozen, streams) = Default::default();
        let naming = Naming { from: cwd.clone(), ..Naming::default() };
        Files {
            cwd,
            naming,
            system,
            checkout: None,
            is_bundle: false,
            standard_input,
            real_paths,
            listings,
            sources,
            is_frozen,
            streams,
        }
    }

    /// A new view of the same files, which has seen nothing yet.
    pub fn fresh(&self) -> Self {
        self.through(Arc::clone(&self.system))
    }

    /// A new view from the same folder, of other files.
    pub fn through(&self, system: Arc<dyn FileSystem>) -> Self {
        Files {
            naming: self.naming.clone(),
            checkout: self.checkout.clone(),
            is_bundle: self.is_bundle,
            streams: Arc::clone(&self.streams),
            ..Files::new(system, self.cwd.clone(), self.standard_input)
        }
    }

    /// A new view, as it would be with these files written.
    pub fn with(&self, written: Memory) -> Self {
        self.through(Arc::new(Overlay::new(Arc::clone(&self.system), written)))
    }

    /// From now on, this view holds only what it has seen.
    pub fn freeze(&self) {
        self.is_frozen.store(true, Ordering::Relaxed);
    }

    /// A new view that has seen what this one has, and may look further.
    pub fn thawed(&self) -> Self {
        let (listings, sources) = (self.listings.clone(), self.sources.clone());
        Files { real_paths: self.real_paths.copy(), listings, sources, ..self.fresh() }
    }

    /// A path as users see it.
    pub fn show(&self, path: &Path) -> String {
        self.naming.of(path)
    }

    pub fn find(&self, path: &Path) -> Result<Option<Found>> {
        let Real { path: real, kind } = self.resolve(path)?;
        Ok(kind.map(|kind| Found::new(real, kind).reached_as(path)))
    }

    /// What `path` leads to, or else the file that writing to it would make.
    pub fn find_or_new(&self, path: &Path) -> Result<Found> {
        let Real { path, kind } = self.resolve(path)?;
        Ok(Found::new(path, kind.unwrap_or(Kind::File)))
    }

    /// Where `path` leads, with no links and no `..`. Nothing need exist there.
    pub fn real_path(&self, path: &Path) -> Result<PathBuf> {
        Ok(self.resolve(path)?.path)
    }

    /// Whether `path` leads to something of this kind.
    pub fn is(&self, kind: Kind, path: &Path) -> Result<bool> {
        Ok(self.resolve(path)?.kind == Some(kind))
    }

    pub fn exists(&self, path: &Path) -> Result<bool> {
        Ok(self.resolve(path)?.kind.is_some())
    }

    /// What has this name at this moment. A link is not followed.
    pub fn kind_now(&self, path: &Path) -> Result<Option<Kind>> {
        let Some((folder, name)) = path.parent().zip(path.file_name()) else {
            return Ok(self.resolve(path)?.kind);
        };
        let real = self.real_path(folder)?.join(name);
        self.system.kind(&real).map_err(|error| self.unreadable(path, &error))
    }

    pub fn is_link(&self, path: &Path) -> Result<bool> {
        Ok(self.kind_now(path)? == Some(Kind::Link))
    }

    /// What the link of this name holds, if it is one.
    pub fn link_target(&self, path: &Path) -> Result<Option<PathBuf>> {
        let Some((folder, name)) = path.parent().zip(path.file_name()) else { return Ok(None) };
        let link = self.real_path(folder)?.join(name);
        let target = self.is_link(&link)?.then(|| self.system.link_target(&link));
        target.transpose().map_err(|error| self.unreadable(path, &error))
    }

    pub fn is_executable(&self, real: &Path) -> Result<bool> {
        self.system.is_executable(real).map_err(|error| self.unreadable(real, &error))
    }

    /// Finds the file that a name stands for: itself if it has a known extension, else with each
    /// extension appended. Two such files are an error.
    pub fn find_named(&self, name: &Path) -> Result<Option<Found>> {
        if !name.parent().map_or(Ok(false), |folder| self.is(Kind::Folder, folder))? {
            return Ok(None);
        }
        let file = |path: &Path| Ok(self.find(path)?.filter(|found| found.kind != Kind::Folder));
        if Format::of(name).is_some()
            && let Some(found) = file(name)?
        {
            return Ok(Some(found));
        }
        let mut first: Option<(PathBuf, Found)> = None;
        for (extension, _) in EXTENSIONS {
            let mut path = name.as_os_str().to_owned();
            path.extend([".", extension].map(OsString::from));
            let path = PathBuf::from(path);
            match (file(&path)?, &first) {
                (Some(found), None) => first = Some((path, found)),
                (Some(other), Some((its_path, found)))
                    if other.path != found.path && !self.takes_in(found, &path) =>
                {
                    return Err(self.namesakes(its_path, &path));
                }
                _ => {}
            }
        }
        Ok(first.map(|(_, found)| found))
    }

    /// Whether a file names the one beside it, as `a.toml` may take its text from `a.md`.
    fn takes_in(&self, found: &Found, other: &Path) -> bool {
        let name = other.file_name().unwrap_or_default().to_string_lossy();
        let is_outside = |sign: char| "\"'[]{},:=".contains(sign);
        let names_it = |line: &str| {
            let mut parts = line.split('#').next().unwrap_or_default().split(is_outside);
            parts.any(|part| part.trim().trim_start_matches("- ").trim_start_matches("./") == name)
        };
        found.format.is_some_and(Format::is_data)
            && self.read(found).is_ok_and(|source| source.text.lines().any(names_it))
    }

    /// The error for two files that differ only in their extensions.
    pub fn namesakes(&self, one: &Path, other: &Path) -> Diagnostic {
        let message = format!(
            "{} and {} have one name, and only one of them would be read",
            self.show(one),
            self.show(other)
        );
        Diagnostic::error(Code::AmbiguousName, message)
        .with_help("rename one, or join them; to use both, name the second in full in the `extends` of the first")
    }

    /// Finds a persona or another file of the built-in library.
    pub fn find_builtin(&self, name: &str) -> Result<Found> {
        for folder in ["personas", ""] {
            // An absolute name would take the place of the folder that it is joined to.
            let path = Path::new(builtin::PREFIX).join(folder).join(name);
            if builtin::inner(&path).is_some()
                && !name.contains("..")
                && let Some(found) = self.find_named(&path)?
            {
                return Ok(found);
            }
        }
        Err(builtin::no_such_name(name))
    }

    /// Sorted by name.
    pub fn list(&self, folder: &Path) -> Result<Arc<[(OsString, Kind)]>> {
        let list = || {
            let mut names = self.system_for(folder).list(folder)?;
            names.order_by(|(one, _), (other, _)| one.cmp(other));
            Ok(names.into())
        };
        self.listings.0.get_or_make(folder, list).map_err(|error| self.unreadable(folder, &error))
    }

    pub fn read(&self, found: &Found) -> Result<Arc<Source>> {
        let read = || {
            let (name, bytes) = (self.show(&found.path), self.read_bytes(found)?);
            let saved_size = bytes.len();
            let text = decode(&name, bytes)?;
            let mut source = Source::new(name, Some(found.path.clone()), text.into());
            source.saved_size = saved_size;
            source.revision = self.system.revision_of(&found.path).map(Arc::from);
            Ok(Arc::new(source))
        };
        self.sources.get_or_make(&found.path, || Ok(read())).flatten()
    }

    pub fn read_bytes(&self, found: &Found) -> Result<Vec<u8>> {
        let bytes = match found.kind {
            Kind::Folder => Err(io::Error::other("it is a folder, not a file")),
            Kind::Stream => Err(io::Error::other("it is a pipe or a device, not a file")),
            Kind::File | Kind::Link => {
                self.system_for(&found.path).read(&found.path, limits::FILE_BYTES)
            }
        };
        bytes.map_err(|error| self.unreadable(&found.path, &error))
    }

    /// The file as it is at this moment, for one that promptc may rewrite. `None` if it is missing.
    pub fn read_now(&self, path: &Path, limit: usize) -> Result<Option<Vec<u8>>> {
        match self.system.read(&self.real_path(path)?, limit) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(|error| self.unreadable(path, &error)),
        }
    }

    /// The change that takes the file behind `path` from `old` to `new`.
    pub fn change(
        &self,
        path: &Path,
        old: Option<Vec<u8>>,
        new: Option<Vec<u8>>,
    ) -> Result<FileChange> {
        let (name, path) = (self.show(path), self.real_path(path)?);
        if old.is_some()
            && self.checkout.as_ref().is_some_and(|checkout| checkout.leaves_out(&path))
        {
            let message = format!("{name} must change, and this sparse checkout leaves it out");
            return Err(Diagnostic::error(Code::NotCheckedOut, message).with_help(
                "check out its folder with `git sparse-checkout add`, and run this again",
            ));
        }
        Ok(FileChange { name, ..FileChange::new(path, old, new) })
    }

    /// Reads a path given on the command line, which may be a pipe, or `-` for standard input.
    /// `None` if nothing is there.
    pub fn read_typed(&self, typed: &Path) -> Result<Option<Arc<Source>>> {
        if let Some(open) = self.standard_input.filter(|_| Files::is_standard_input(typed)) {
            let read = || disk::drain(open(), Vec::new(), limits::FILE_BYTES);
            return self.read_stream("standard input", read).map(Some);
        }
        let path = self.cwd.join(typed);
        match self.find(&path)? {
            Some(found) if found.kind != Kind::Stream => self.read(&found).map(Some),
            // A shell's `<(…)` is a link to nowhere, which only the system itself can follow.
            _ if self.system.is_on_disk() && disk::is_stream(&path) => {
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
        self.sources.was_asked_for(path)
    }

    fn read_stream(
        &self,
        name: &str,
        read: impl FnOnce() -> io::Result<Vec<u8>>,
    ) -> Result<Arc<Source>> {
        self.streams.get_or_make(Path::new(name), || {
            let text = decode(name, read().map_err(|error| disk::unreadable(name, &error))?)?;
            Ok(Arc::new(Source::new(name.to_owned(), None, text.into())))
        })
    }

    fn unless_frozen(&self) -> &dyn FileSystem {
        if self.is_frozen.load(Ordering::Relaxed) { &self.listings } else { &*self.system }
    }

    fn system_for(&self, path: &Path) -> &dyn FileSystem {
        builtin::or(self.unless_frozen(), path)
    }

    fn resolve(&self, path: &Path) -> Result<Real> {
        self.real_paths
            .of(path, self.unless_frozen())
            .map_err(|error| self.unreadable(path, &error))
    }

    fn unreadable(&self, path: &Path, error: &io::Error) -> Diagnostic {
        disk::unreadable(&self.show(path), error)
    }
}
