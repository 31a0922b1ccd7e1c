//! The project's `personas/` and `knowledge/`, compiled in.

use std::ffi::OsString;
use std::io;
use std::path::Path;

use super::{FileSource, Kind};
use crate::diagnostic::wording::{listed, quoted};
use crate::diagnostic::{Code, Diagnostic};

/// Written before a name to ask for the library. It is also the library's root folder: every
/// other path here is absolute, so the two cannot be confused.
pub const PREFIX: &str = "builtin:";

macro_rules! library {
    ($($path:literal),* $(,)?) => { &[$(($path, include_str!(concat!("../../", $path)))),*] };
}

pub const FILES: &[(&str, &str)] = library![
    "knowledge/code-quality.md",
    "knowledge/plain-writing.md",
    "knowledge/testing.md",
    "knowledge/version-control.md",
    "personas/architect.toml",
    "personas/committer.toml",
    "personas/debugger.md",
    "personas/default.toml",
    "personas/reviewer.toml",
    "personas/writer.toml",
];

/// The path inside the library, if `path` is one of its own.
pub fn inner(path: &Path) -> Option<&Path> {
    if path.has_root() { None } else { path.strip_prefix(PREFIX).ok() }
}

/// Each file's path, without its extension.
pub fn names() -> impl Iterator<Item = &'static str> {
    FILES.iter().filter_map(|(path, _)| Some(path.rsplit_once('.')?.0))
}

pub(super) fn no_such_name(name: &str) -> Diagnostic {
    Diagnostic::error(Code::UnknownName, format!("the built-in library has no {}", quoted(name)))
        .with_help(format!("it holds {}", listed(names())))
}

pub(super) struct Builtin;

/// The files at or under a path of the library, each with the rest of its own path.
fn under(path: &Path) -> impl Iterator<Item = (&'static Path, &'static str)> {
    FILES.iter().filter_map(move |(own, text)| {
        Some((Path::new(own).strip_prefix(inner(path)?).ok()?, *text))
    })
}

fn kind_of(rest: &Path) -> Kind {
    if rest.as_os_str().is_empty() { Kind::File } else { Kind::Folder }
}

impl FileSource for Builtin {
    fn covers(&self, path: &Path) -> bool {
        inner(path).is_some()
    }

    fn kind(&self, path: &Path) -> io::Result<Option<Kind>> {
        Ok(under(path).next().map(|(rest, _)| kind_of(rest)))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        let mut names = Vec::new();
        for (rest, _) in under(folder) {
            let mut parts = rest.iter();
            names.extend(parts.next().map(|name| (name.to_owned(), kind_of(parts.as_path()))));
        }
        names.dedup();
        Ok(names)
    }

    fn read(&self, path: &Path, _limit: usize) -> io::Result<Vec<u8>> {
        under(path).next().map(|(_, text)| text.into()).ok_or(io::ErrorKind::NotFound.into())
    }
}
