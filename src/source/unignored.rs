//! Walking a folder without what its `.gitignore` files name. It does not need git.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Files;
use super::gitignore::Gitignore;
use crate::diagnostic::Result;
use crate::order::Order;
use crate::syntax::decode_lossily;
use crate::system::Kind;

/// A file or folder that is not ignored.
pub struct Unignored {
    pub path: PathBuf,
    pub kind: Kind,
    pub depth: usize,
    /// The `.gitignore` files of the folders above it, outermost first.
    ignores: Arc<[Arc<Gitignore>]>,
}

impl Unignored {
    /// `None` if the folder is ignored. Only the project's own `.gitignore` files count, so every
    /// machine gives the same listing.
    pub fn at(files: &Files, folder: &Path, project: &Path) -> Option<Unignored> {
        let (start, rest) =
            folder.strip_prefix(project).map_or((folder, Path::new("")), |rest| (project, rest));
        let mut name = Unignored {
            path: start.to_owned(),
            kind: Kind::Folder,
            depth: 0,
            ignores: Arc::default(),
        };
        for part in rest {
            name = Unignored {
                ignores: name.ignores_inside(files),
                path: name.path.join(part),
                ..name
            };
            if name.is_ignored() {
                return None;
            }
        }
        Some(name)
    }

    /// Whether the project's `.gitignore` files name this real path, or a folder above it.
    pub fn lacks(files: &Files, path: &Path, project: &Path) -> bool {
        let Some(folder) = path.parent().filter(|folder| folder.starts_with(project)) else {
            return false;
        };
        Unignored::at(files, folder, project).is_none_or(|folder| {
            let kind = files.kind_now(path).ok().flatten().unwrap_or(Kind::File);
            Unignored {
                ignores: folder.ignores_inside(files),
                path: path.to_owned(),
                kind,
                depth: 0,
            }
            .is_ignored()
        })
    }

    /// All that lies at most `depth` names below `top`, in order. `takes` is asked about each name.
    /// A folder that cannot be read is passed over.
    pub fn all_in(
        files: &Files,
        top: &Path,
        depth: usize,
        takes: impl Fn(&Path) -> bool,
    ) -> Vec<Self> {
        let mut pending = Unignored::at(files, top, top)
            .map_or(Vec::new(), |top| top.inside(files, &takes).unwrap_or_default());
        let mut all = Vec::new();
        while let Some(next) = pending.pop() {
            if next.depth < depth {
                pending.extend(next.inside(files, &takes).unwrap_or_default());
            }
            all.push(next);
        }
        all
    }

    /// In reverse order of name, to be taken from the end.
    pub fn inside(&self, files: &Files, takes: impl Fn(&Path) -> bool) -> Result<Vec<Unignored>> {
        if self.kind != Kind::Folder {
            return Ok(Vec::new());
        }
        let listing = files.list(&self.path)?;
        let ignores = self.ignores_inside(files);
        let mut names: Vec<Unignored> = listing
            .iter()
            .filter(|(name, _)| takes(Path::new(name)))
            .map(|(name, kind)| Unignored {
                path: self.path.join(name),
                kind: *kind,
                depth: self.depth + 1,
                ignores: Arc::clone(&ignores),
            })
            .filter(|name| !name.is_ignored())
            .collect();
        names.order_by(|a, b| b.path.as_os_str().cmp(a.path.as_os_str()));
        Ok(names)
    }

    fn ignores_inside(&self, files: &Files) -> Arc<[Arc<Gitignore>]> {
        let own = || {
            let bytes = files.read_bytes(&files.find(&self.path.join(".gitignore")).ok()??).ok()?;
            Gitignore::new(&self.path, &decode_lossily(&bytes).0).map(Arc::new)
        };
        match own() {
            Some(own) => self.ignores.iter().cloned().chain([own]).collect(),
            None => Arc::clone(&self.ignores),
        }
    }

    /// The innermost file that says anything about it decides.
    fn is_ignored(&self) -> bool {
        let verdict = |one: &Arc<Gitignore>| one.ignores(&self.path, self.kind == Kind::Folder);
        self.ignores.iter().rev().find_map(verdict).unwrap_or(false)
    }
}
