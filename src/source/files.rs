//! Finding and reading files, each once, whichever source holds them.

use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::builtin::{self, Builtin};
use super::disk::{self, Disk};
use super::{EXTENSIONS, FileSource, Format, Kind, decode};
use crate::cache::{Cache, PathMap};
use crate::diagnostic::Result;
use crate::limits;
use crate::origin::Source;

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
        let usual = Format::of_usual(&self.path).or_else(|| Format::of_usual(name));
        let format = usual.or_else(|| Format::of(&self.path)).or_else(|| Format::of(name));
        Found { format, ..self }
    }
}

/// Reads all of standard input.
pub type StandardInput = fn() -> io::Result<Vec<u8>>;

/// One view of the files. What it has seen of a path stays as it was seen.
#[derive(Default)]
pub struct Files {
    /// What relative paths in a request start from.
    pub cwd: PathBuf,
    /// Paths are shown relative to this folder.
    pub shown_from: PathBuf,
    /// Asked before the disk.
    in_front: Option<Box<dyn FileSource>>,
    standard_input: Option<StandardInput>,
    found: PathMap<Option<Found>>,
    /// The length of all the paths in `found` that lead nowhere.
    missed_bytes: AtomicUsize,
    listings: Cache<Arc<[(OsString, Kind)]>>,
    sources: Cache<Arc<Source>>,
    /// A pipe can be read only once, so every view of the files shares what it gave.
    streams: Arc<Cache<Arc<Source>>>,
}

impl Files {
    pub fn on_disk(cwd: PathBuf, standard_input: Option<StandardInput>) -> Self {
        Files { shown_from: cwd.clone(), cwd, standard_input, ..Files::default() }
    }

    /// A new view of the disk, which has seen nothing yet.
    pub fn fresh(&self) -> Self {
        Files {
            shown_from: self.shown_from.clone(),
            streams: Arc::clone(&self.streams),
            ..Files::on_disk(self.cwd.clone(), self.standard_input)
        }
    }

    /// A new view, in which `source` answers for the paths that it covers.
    pub fn through(&self, source: impl FileSource + 'static) -> Self {
        Files { in_front: Some(Box::new(source)), ..self.fresh() }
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

    /// Finds a persona or another file of the built-in library.
    pub fn find_builtin(&self, name: &str) -> Result<Found> {
        for folder in ["personas", ""] {
            // An absolute name would take the place of the folder that it is joined to.
            let path = Path::new(builtin::PREFIX).join(folder).join(name);
            if Builtin.covers(&path)
                && !name.contains("..")
                && let Some(found) = self.find_named(&path)?
            {
                return Ok(found);
            }
        }
        Err(builtin::no_such_name(name))
    }

    /// In no particular order.
    pub fn list(&self, folder: &Path) -> Result<Arc<[(OsString, Kind)]>> {
        self.listings
            .get_or_make(folder, || self.source_of(folder).list(folder).map(Arc::from))
            .map_err(|error| disk::unreadable(&self.show(folder), &error))
    }

    pub fn read(&self, found: &Found) -> Result<Arc<Source>> {
        self.sources.get_or_make(&found.path, || {
            let (name, bytes) = (self.show(&found.path), self.read_bytes(found)?);
            let saved_size = bytes.len();
            let text = decode(&name, bytes)?;
            let mut source = Source::new(name, Some(found.path.clone()), text.into());
            source.saved_size = saved_size;
            source.revision = self.source_of(&found.path).revision();
            Ok(Arc::new(source))
        })
    }

    pub fn read_bytes(&self, found: &Found) -> Result<Vec<u8>> {
        let bytes = match found.kind {
            Kind::Folder => Err(io::Error::other("it is a folder, not a file")),
            Kind::Stream => Err(io::Error::other("it is a pipe or a device, not a file")),
            Kind::File | Kind::Link => self.read_uncached(&found.path, limits::FILE_BYTES),
        };
        bytes.map_err(|error| disk::unreadable(&self.show(&found.path), &error))
    }

    /// The file as it is at this moment, for one that promptc is about to rewrite.
    pub fn read_uncached(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        self.source_of(path).read(path, limit)
    }

    /// Reads a path given on the command line, which may be a pipe, or `-` for standard input.
    /// `None` if nothing is there.
    pub fn read_typed(&self, typed: &Path) -> Result<Option<Arc<Source>>> {
        if let Some(read) = self.standard_input.filter(|_| Files::is_standard_input(typed)) {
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

    pub fn source_of(&self, path: &Path) -> &dyn FileSource {
        match self.in_front.as_deref() {
            _ if Builtin.covers(path) => &Builtin,
            Some(source) if source.covers(path) => source,
            _ => &Disk,
        }
    }

    /// `realpath`, but over every source, and remembering each folder on the way.
    fn resolve(&self, path: &Path, hops: &mut usize) -> io::Result<Option<Found>> {
        if let Some(known) = self.found.get(path) {
            return Ok(known);
        }
        // Most paths lie in a folder that has been resolved before.
        let known_folder = path.parent().zip(path.file_name()).and_then(|(folder, name)| {
            Some(
                self.found.get(folder)?.filter(|found| found.kind == Kind::Folder)?.path.join(name),
            )
        });
        if let Some(path) = known_folder {
            return self.resolve_last_name(path, hops);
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
                    match self.resolve_last_name(at.path, hops)? {
                        Some(found) => at = found,
                        None => return Ok(None),
                    }
                }
            }
        }
        Ok(Some(at))
    }

    /// Resolves a path of which only the last name may be a link.
    fn resolve_last_name(&self, path: PathBuf, hops: &mut usize) -> io::Result<Option<Found>> {
        if let Some(known) = self.found.get(&path) {
            return Ok(known);
        }
        let found = match self.source_of(&path).kind(&path)? {
            Some(Kind::Link) => self.follow(&path, hops)?,
            other => other.map(|kind| Found::new(path.clone(), kind)),
        };
        // A server may be asked for unknown names without end. Past the limit, it looks each time.
        if found.is_none() {
            if self.missed_bytes.load(Ordering::Relaxed) > limits::MISSED_PATH_BYTES {
                return Ok(None);
            }
            self.missed_bytes.fetch_add(path.as_os_str().len(), Ordering::Relaxed);
        }
        Ok(self.found.insert(&path, found))
    }

    fn follow(&self, link: &Path, hops: &mut usize) -> io::Result<Option<Found>> {
        *hops += 1;
        if *hops > limits::LINK_HOPS {
            return Err(io::Error::other("its symbolic links form a loop"));
        }
        let target = self.source_of(link).link_target(link)?;
        self.resolve(&link.with_file_name("").join(target), hops)
    }
}

#[cfg(test)]
mod tests {
    use super::{Files, Kind, limits};

    #[test]
    fn missing_paths_are_remembered_only_up_to_a_limit() -> std::io::Result<()> {
        let (folder, files) = (tempfile::tempdir()?, Files::default());
        let (early, late) = (folder.path().join("early"), folder.path().join("late"));
        assert!(!files.is(Kind::File, &early));
        for number in 0..limits::MISSED_PATH_BYTES / 200 {
            assert!(!files.is(Kind::File, &folder.path().join(format!("{number:0200}"))));
        }
        assert!(!files.is(Kind::File, &late));
        std::fs::write(&early, "")?;
        std::fs::write(&late, "")?;
        assert!(!files.is(Kind::File, &early));
        assert!(files.is(Kind::File, &late));
        Ok(())
    }
}
