//! What a file may pull in. A cloned repository must not be able to put `~/.ssh` in a prompt.

use std::cell::RefCell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{Files, Kind, builtin, layout};
use crate::diagnostic::wording::shell_word;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::origin::Source;

/// The real folders open to one file: its project, then those that the user allowed.
/// With none listed, everything is open.
#[derive(Clone, Default)]
pub struct ReadScope(Arc<[PathBuf]>);

impl ReadScope {
    pub fn ensure_contains(&self, real: &Path) -> Result<()> {
        let inside = |folder: &PathBuf| real.starts_with(folder);
        match self.0.first() {
            Some(project) if !self.0.iter().any(inside) && builtin::inner(real).is_none() => {
                let folder = if real.is_dir() { real } else { real.parent().unwrap_or(real) };
                let folder = folder.to_string_lossy();
                let argument = shell_word(&folder);
                let (real, project) = (real.display(), project.display());
                Err(Diagnostic::error(
                    Code::OutsideProject,
                    format!("{real} lies outside the project, {project}"),
                )
                .with_help(format!("if you trust this, pass `--allow-read {argument}`,"))
                .with_help("or add the folder to `allow_read` in your user root's promptc.toml"))
            }
            _ => Ok(()),
        }
    }

    /// What stands beside a path, for a suggestion. Names out of reach are never shown.
    pub fn siblings(&self, files: &Files, path: &Path) -> Vec<(OsString, Kind)> {
        let folder = path.parent().and_then(|folder| files.find(folder).ok()?);
        let folder = folder.filter(|found| self.ensure_contains(&found.path).is_ok());
        folder.and_then(|found| files.list(&found.path).ok()).unwrap_or_default()
    }

    /// The project, unless the reach is unlimited.
    pub fn project(&self) -> Option<&Path> {
        self.0.first().map(PathBuf::as_path)
    }
}

#[derive(Default)]
pub struct Boundary {
    allowed: Vec<PathBuf>,
    user_root: Option<PathBuf>,
    /// Files of the user root that are links to elsewhere, as dotfile managers make them.
    linked_user_files: RefCell<HashSet<PathBuf>>,
    by_folder: RefCell<HashMap<PathBuf, ReadScope>>,
}

impl Boundary {
    /// Both arguments are real paths.
    pub fn new(allowed: Vec<PathBuf>, user_root: Option<PathBuf>) -> Self {
        Boundary { allowed, user_root, ..Boundary::default() }
    }

    pub fn count_as_users(&self, real: &Path) {
        self.linked_user_files.borrow_mut().insert(real.to_owned());
    }

    pub fn is_users(&self, real: &Path) -> bool {
        self.user_root.as_ref().is_some_and(|root| real.starts_with(root))
            || self.linked_user_files.borrow().contains(real)
    }

    pub fn scope_of(&self, files: &Files, source: &Source) -> ReadScope {
        match source.path.as_deref() {
            Some(path) if self.is_users(path) => ReadScope::default(),
            _ => self.reach_from(files, source.folder().unwrap_or(&files.cwd)),
        }
    }

    pub fn reach_from(&self, files: &Files, folder: &Path) -> ReadScope {
        if let Some(scope) = self.by_folder.borrow().get(folder) {
            return scope.clone();
        }
        let is_repository =
            |folder: &&Path| matches!(files.find(&folder.join(".git")), Ok(Some(_)));
        let project = if builtin::inner(folder).is_some() {
            PathBuf::from(builtin::PREFIX)
        } else {
            (folder.ancestors().find(is_repository).map(Path::to_owned))
                .or_else(|| layout::workspace_around(files, folder))
                .unwrap_or_else(|| folder.to_owned())
        };
        let scope =
            ReadScope(std::iter::once(project).chain(self.allowed.iter().cloned()).collect());
        self.by_folder.borrow_mut().insert(folder.to_owned(), scope.clone());
        scope
    }
}
