//! Writes that leave a file in its old state or its new one, whenever the process dies.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::diagnostic::wording::cause;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::{limits, platform};

pub const TEMPORARY: &str = ".promptc-tmp";

/// Keeps the file's mode, and writes through a link.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_like(path, bytes, path)
}

/// Writes a file with the mode of another, so that a copy is as private as its original.
pub(super) fn write_like(path: &Path, bytes: &[u8], like: &Path) -> Result<()> {
    let folder = replace(path, bytes, like, false).map_err(|error| unwritable(path, &error))?;
    folder.map_or(Ok(()), |folder| sync_after_change(path, &folder))
}

/// Under a lock the temporary file has a fixed name, so the next write clears what a kill left.
pub(super) fn write_locked(path: &Path, bytes: &[u8], like: &Path) -> Result<()> {
    let folder = replace(path, bytes, like, true).map_err(|error| unwritable(path, &error))?;
    folder.map_or(Ok(()), |folder| sync_after_change(path, &folder))
}

/// By now the change has been made, and a failure must not say otherwise.
pub(super) fn sync_after_change(path: &Path, folder: &Path) -> Result<()> {
    platform::sync_folder(folder).map_err(|error| {
        let (path, cause) = (path.display(), cause(&error));
        Diagnostic::error(
            Code::NotSynced,
            format!("{path} was changed, but its folder cannot be synced: {cause}"),
        )
        .with_help("the change may not outlast a power cut; check the disk")
    })
}

/// Writes a file only if nothing has its name. Returns whether it did.
pub fn create(path: &Path, bytes: &[u8]) -> Result<bool> {
    create_with(path, bytes, |_| Ok(()))
}

/// The same, for a file that is to stand in for another, which may lend it its mode.
pub fn create_synced(path: &Path, bytes: &[u8], like: Option<&Path>) -> Result<bool> {
    create_with(path, bytes, |file| {
        if let Some(like) = like {
            file.set_permissions(like.metadata()?.permissions())?;
        }
        file.sync_all()
    })
}

fn create_with(
    path: &Path,
    bytes: &[u8],
    finish: impl Fn(&fs::File) -> io::Result<()>,
) -> Result<bool> {
    let attempt = || {
        fs::create_dir_all(folder_of(path))?;
        let mut temporary = builder().make_in(folder_of(path), new_file)?;
        temporary.as_file_mut().write_all(bytes)?;
        finish(temporary.as_file())?;
        temporary.persist_noclobber(path).map_err(io::Error::from)
    };
    match path.symlink_metadata() {
        Ok(_) => Ok(false),
        Err(_) => attempt().map(|_| true).map_err(|error| unwritable(path, &error)),
    }
}

pub fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    let cause = cause(error);
    let failure =
        Diagnostic::error(Code::WriteFailed, format!("cannot write {}: {cause}", path.display()));
    match error.kind() {
        io::ErrorKind::NotFound => failure.with_help("create its folder first"),
        io::ErrorKind::IsADirectory => failure.with_help("that is a folder: name a file in it"),
        io::ErrorKind::AlreadyExists | io::ErrorKind::NotADirectory => {
            failure.with_help("a file stands where a folder is needed: choose another path")
        }
        _ => failure.with_help("the file is as it was"),
    }
}

/// The file gets the mode of the one that it is to be `like`. Returns the folder to sync.
fn replace(path: &Path, bytes: &[u8], like: &Path, is_locked: bool) -> io::Result<Option<PathBuf>> {
    let existing = fs::metadata(like).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // A device or a pipe must stay what it is; a folder refuses by itself.
        return fs::write(path, bytes).map(|()| None);
    }
    let target = behind_links(path)?;
    let folder = folder_of(&target);
    let name = format!(".{}{TEMPORARY}", target.file_name().unwrap_or_default().display());
    let mut builder = builder();
    if is_locked {
        let _ = fs::remove_file(folder.join(&name));
        builder.prefix(&name).rand_bytes(0);
    }
    let mut temporary = builder.make_in(folder, new_file)?;
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    temporary.as_file_mut().write_all(bytes)?;
    temporary.as_file().sync_all()?;
    temporary.persist(&target)?;
    Ok(Some(folder.to_owned()))
}

fn builder<'a>() -> tempfile::Builder<'a, 'a> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMPORARY);
    builder
}

/// tempfile's own way makes a private file, and adds the temporary path to every error.
fn new_file(path: &Path) -> io::Result<fs::File> {
    fs::File::create_new(path)
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Unlike `canonicalize`, this also follows a link to a file that does not exist yet.
pub(super) fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut hops = link_chain(path);
    let last = hops.by_ref().take(limits::LINK_HOPS).last().unwrap_or_default();
    hops.next().map_or(Ok(last), |_| Err(io::Error::other("its symbolic links form a loop")))
}

/// The path, what it links to, and so on. It has no end if the links form a loop.
pub(super) fn link_chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    std::iter::successors(Some(path.to_owned()), |at| {
        Some(folder_of(at).join(at.read_link().ok()?))
    })
}
