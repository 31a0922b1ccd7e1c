//! The roots and their files. One loader serves many prompts, and parses each file once for all.

use std::cell::{OnceCell, RefCell};
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::document::Document;
use super::roots::{Root, Roots};
use super::stack::Base;
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::origin::{Located, Source};
use crate::source::{Boundary, Files, Format, Found, Kind, ReadScope, layout};
use crate::text::Text;

/// What the command line and the environment say about where to look.
#[derive(Clone, Default)]
pub struct Setup {
    pub user_root: Option<PathBuf>,
    pub no_user: bool,
    pub allow_read: Vec<PathBuf>,
    /// The reader is the migration itself, so its marker does not stop it.
    pub is_migrating: bool,
}

#[derive(Default)]
pub struct Loader {
    pub files: Files,
    pub(super) setup: Setup,
    pub(super) roots: Roots,
    pub(super) boundary: Boundary,
    documents: RefCell<HashMap<OsString, Arc<Document>>>,
    pub(super) base: OnceCell<Base>,
}

impl Loader {
    /// For the workspace around the current folder.
    pub fn new(files: Files, setup: Setup) -> Result<Self> {
        let workspace = layout::workspace_around(&files, &files.cwd);
        Loader::in_workspace(files, setup, workspace)
    }

    pub fn in_workspace(
        mut files: Files,
        setup: Setup,
        workspace: Option<PathBuf>,
    ) -> Result<Self> {
        if let Some(workspace) = &workspace {
            files.shown_from.clone_from(workspace);
        }
        let roots = Roots::new(&files, setup.user_root.as_deref(), workspace, !setup.no_user);
        let mut loader = Loader { files, setup, roots, ..Loader::default() };
        loader.boundary = Boundary::new(loader.allowed_folders()?, loader.roots.user.clone());
        Ok(loader)
    }

    /// The same roots, seen through other files.
    pub fn through(&self, files: Files) -> Result<Self> {
        let workspace = self.roots.workspace.clone();
        let workspace = workspace.or_else(|| layout::workspace_around(&files, &files.cwd));
        Loader::in_workspace(files, self.setup.clone(), workspace)
    }

    pub fn workspace(&self) -> Option<&Path> {
        self.roots.workspace.as_deref()
    }

    /// The workspace, or without one the current folder.
    pub fn home(&self) -> &Path {
        self.workspace().unwrap_or(&self.files.cwd)
    }

    /// Refuses while a migration of any root is unfinished.
    pub fn ensure_no_migration(&self) -> Result<()> {
        let guarded = |root: Root| root != Root::Private && !self.setup.is_migrating;
        let mut roots = self.roots.in_order().filter(|(root, _)| guarded(*root));
        roots.try_for_each(|(_, folder)| layout::ensure_no_migration(folder))
    }

    pub fn scope_of(&self, source: &Source) -> ReadScope {
        self.boundary.scope_of(&self.files, source)
    }

    /// What a base file, a name's hit or a stored history must lie in.
    pub fn home_scope(&self) -> ReadScope {
        self.boundary.reach_from(&self.files, self.home())
    }

    /// Where a path written in a file or an argument points.
    pub(super) fn beside(&self, written: &Located<Text>) -> PathBuf {
        written.origin.source.folder().unwrap_or(&self.files.cwd).join(&***written)
    }

    /// Reads a file that another names, within the boundary. `None` if it is missing.
    pub fn include(&self, written: &Located<Text>) -> Result<Option<Arc<Source>>> {
        let read = || {
            let Some(found) = self.files.find(&self.beside(written))? else { return Ok(None) };
            self.scope_of(&written.origin.source).ensure_contains(&found.path)?;
            self.files.read(&found).map(Some)
        };
        read().map_err(|error: Diagnostic| error.or_at(&written.origin, "named here"))
    }

    /// The error for a path that leads nowhere, with the closest name in its folder.
    pub fn missing(&self, written: &Located<Text>) -> Diagnostic {
        let path = self.beside(written);
        let error =
            Diagnostic::error(Code::MissingFile, format!("cannot find {}", quoted(written)))
                .at(&written.origin, "no such file");
        let siblings = self.scope_of(&written.origin.source).siblings(&self.files, &path);
        let names: Vec<&str> = siblings.iter().filter_map(|(name, _)| name.to_str()).collect();
        let stems = names.iter().filter_map(|name| Some(name.rsplit_once('.')?.0));
        let typed = path.file_name().unwrap_or_default().to_string_lossy();
        let error = error.suggest(&typed, names.iter().copied().chain(stems));
        let from_above = format!("../{}", written.value);
        if matches!(
            self.files
                .find_named(&self.beside(&written.origin.holding(from_above.as_str().into()))),
            Ok(Some(_))
        ) && !climbs(Path::new(&***written))
        {
            error.with_help(format!(
                "a path is relative to the file that names it: did you mean {}?",
                quoted(&from_above)
            ))
        } else if written.contains('\\') {
            error.with_help("write paths with `/`, which works on every system")
        } else {
            error.with_help("a path is relative to the file that names it")
        }
    }

    pub(super) fn document(&self, found: &Found) -> Result<Arc<Document>> {
        if let Some(document) = self.documents.borrow().get(found.path.as_os_str()) {
            return Ok(Arc::clone(document));
        }
        let format = found.format.unwrap_or(Format::Toml);
        let document = Document::parse(&self.files.read(found)?, format);
        self.documents.borrow_mut().insert(found.path.clone().into(), Arc::clone(&document));
        Ok(document)
    }

    /// The one file whose `allow_read` counts.
    pub(super) fn users_config(&self) -> Result<Option<Found>> {
        let Some(user) = &self.roots.user else { return Ok(None) };
        self.files.find(&user.join(layout::CONFIG))
    }

    /// Those of `--allow-read`, and of the user root's `allow_read`.
    pub fn allowed_folders(&self) -> Result<Vec<PathBuf>> {
        let mut allowed = Vec::new();
        for typed in &self.setup.allow_read {
            let found = self.files.find(&self.files.cwd.join(typed))?.ok_or_else(|| {
                Diagnostic::error(
                    Code::MissingFile,
                    format!("--allow-read names {}, which does not exist", typed.display()),
                )
            })?;
            allowed.push(found.path);
        }
        if let Some(config) = self.users_config()?.filter(|found| found.kind == Kind::File) {
            for written in &self.document(&config)?.layer.allow_read {
                let from_home = written.strip_prefix("~/").or((&***written == "~").then_some(""));
                let from_home = from_home.and_then(|rest| Some(dirs::home_dir()?.join(rest)));
                let folder = from_home.unwrap_or_else(|| self.beside(written));
                allowed.extend(self.files.find(&folder)?.map(|found| found.path));
            }
        }
        Ok(allowed)
    }
}

/// Whether a path, joined to a folder, might lead out of it without any link.
pub(super) fn climbs(path: &Path) -> bool {
    path.components().any(|part| !matches!(part, Component::Normal(_) | Component::CurDir))
}
