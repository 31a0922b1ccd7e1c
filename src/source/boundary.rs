//! What a file may pull in. A cloned repository must not be able to put `~/.ssh` in a prompt.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::{Files, Found, builtin, layout};
use crate::cache::PathMap;
use crate::diagnostic::wording::shell_word;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::system::Kind;

/// The real folders open to one file: its project, then those that the user allowed.
/// With none listed, everything is open.
#[derive(Clone, Debug, Default)]
pub struct ReadScope {
    folders: Arc<[PathBuf]>,
    /// Its one folder is a package's copy, and nothing can widen it.
    is_package: bool,
}

impl ReadScope {
    pub fn of_package(copy: &Path) -> Self {
        ReadScope { folders: [copy.to_owned()].into(), is_package: true }
    }

    pub fn is_package(&self) -> bool {
        self.is_package
    }

    pub fn ensure_contains(&self, found: &Found) -> Result<()> {
        let real = found.path.as_path();
        let inside = |folder: &PathBuf| real.starts_with(folder);
        // A working tree may itself be kept inside another's `.git`.
        let below = self.folders.iter().find_map(|folder| real.strip_prefix(folder).ok());
        if below
            .or(self.folders.is_empty().then_some(real))
            .is_some_and(|path| path.iter().any(layout::is_git_folder))
        {
            let message =
                format!("{} is git's own, and may hold a password or a token", real.display());
            return Err(Diagnostic::error(Code::OutsideProject, message)
                .with_help("promptc never reads there: put the text in a file of the project"));
        }
        match self.folders.first() {
            Some(project) if !self.folders.iter().any(inside) && builtin::inner(real).is_none() => {
                if self.is_package {
                    let (real, copy) = (real.display(), project.display());
                    let message = format!("{real} lies outside the package, {copy}");
                    return Err(Diagnostic::error(Code::OutsideProject, message).with_help(
                        "a package reads only its own files: mend it in its repository, or leave this file out with `only`",
                    ));
                }
                let folder = real.parent().filter(|_| found.kind != Kind::Folder).unwrap_or(real);
                let folder = folder.to_string_lossy();
                let argument = shell_word(&folder);
                let (real, project) = (real.display(), project.display());
                Err(Diagnostic::error(
                    Code::OutsideProject,
                    format!("{real} lies outside the project, {project}"),
                )
                .with_flag_help(
                    format!("if you trust this, pass `--allow-read {argument}`,"),
                    "if you trust this, move it into the project,",
                )
                .with_help("or add the folder to `allow_read` in your user root's promptc.toml"))
            }
            _ => Ok(()),
        }
    }

    /// What stands beside a path, for a suggestion. Names outside the scope are never shown.
    pub fn siblings(&self, files: &Files, path: &Path) -> Arc<[(OsString, Kind)]> {
        let folder = path.parent().and_then(|folder| files.find(folder).ok()?);
        let folder = folder.filter(|found| self.ensure_contains(found).is_ok());
        folder.and_then(|found| files.list(&found.path).ok()).unwrap_or_default()
    }

    /// The project, unless the scope is unlimited.
    pub fn project(&self) -> Option<&Path> {
        self.folders.first().map(PathBuf::as_path)
    }
}

/// Gives each folder its scope.
#[derive(Default)]
pub struct Boundary {
    /// Real paths that the user opened to every project.
    allowed: Vec<PathBuf>,
    by_folder: PathMap<ReadScope>,
}

impl Boundary {
    pub fn new(allowed: Vec<PathBuf>) -> Self {
        Boundary { allowed, ..Boundary::default() }
    }

    pub fn allowed(&self) -> &[PathBuf] {
        &self.allowed
    }

    /// What a file in this folder may read.
    pub fn scope_in(&self, files: &Files, folder: &Path) -> ReadScope {
        if let Some(scope) = self.by_folder.get(folder) {
            return scope;
        }
        if let Some(copy) = layout::package_around(files, folder) {
            return self.by_folder.insert(folder, ReadScope::of_package(copy));
        }
        let project = if builtin::inner(folder).is_some() {
            PathBuf::from(builtin::PREFIX)
        } else {
            // If the project cannot be told, the narrowest scope is the safe one.
            let repository = layout::repository_around(files, folder).ok().flatten();
            repository
                .map(Path::to_owned)
                .or_else(|| layout::workspace_around(files, folder).ok().flatten())
                .unwrap_or_else(|| folder.to_owned())
        };
        let folders = std::iter::once(project).chain(self.allowed.iter().cloned()).collect();
        self.by_folder.insert(folder, ReadScope { folders, is_package: false })
    }
}

/// Whether a path, joined to a folder, might lead out of it without any link.
pub fn may_leave_folder(path: &Path) -> bool {
    path.components().any(|part| !matches!(part, Component::Normal(_) | Component::CurDir))
}
