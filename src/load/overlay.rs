//! What one `--cfg` argument stands for.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::document::Document;
use super::loader::climbs;
use super::{Loader, Root};
use crate::config::Assignment;
use crate::diagnostic::wording::{listed, quoted};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::origin::{Located, Source};
use crate::source::{Format, Found, Kind, ReadScope, builtin, layout};
use crate::text::Text;

#[derive(Clone)]
pub enum Overlay {
    /// From the command line.
    Typed(String),
    /// From a generator's `prompt`, and so bound by what its file may read.
    Declared(Located<Text>),
    /// From the catalog: never an assignment, nor a file in the current folder.
    Name(String),
}

impl Overlay {
    pub fn written(&self) -> &str {
        match self {
            Overlay::Typed(text) | Overlay::Name(text) => text,
            Overlay::Declared(text) => text,
        }
    }
}

pub(super) type Hit = (Root, Arc<Document>);

/// A folder that names are looked up in.
pub(super) struct Shelf {
    pub root: Root,
    pub folder: PathBuf,
    pub is_root: bool,
    /// Whether its files count as the user's own, free of the read boundary.
    pub is_users: bool,
}

impl Loader {
    /// The files that an overlay names, one for each root that has it.
    pub fn paths_of(&self, overlay: &Overlay) -> Result<Vec<String>> {
        let hits = self.look_up(overlay)?;
        Ok(hits.iter().map(|(_, document)| document.layer.source.name.clone()).collect())
    }

    /// Refuses an overlay that names nothing. One that is there but unusable passes.
    pub fn require(&self, overlay: &Overlay) -> Result<()> {
        match self.look_up(overlay) {
            Ok(hits) if hits.is_empty() => Err(self.no_such_name(overlay)),
            _ => Ok(()),
        }
    }

    pub(super) fn resolve(&self, overlay: &Overlay) -> Result<Vec<Hit>> {
        let hits = self.look_up(overlay)?;
        if hits.is_empty() { Err(self.no_such_name(overlay)) } else { Ok(hits) }
    }

    fn look_up(&self, overlay: &Overlay) -> Result<Vec<Hit>> {
        match overlay {
            Overlay::Name(name) => self.by_name(name),
            Overlay::Typed(argument) => self.by_argument(argument, || self.typed_file(argument)),
            Overlay::Declared(written) => {
                let beside = || {
                    let Some(found) = self.files.find_named(&self.beside(written))? else {
                        return Ok(None);
                    };
                    self.scope_of(&written.origin.source).ensure_contains(&found.path)?;
                    self.document(&found).map(Some)
                };
                let hits = match climbs(Path::new(&***written)) && beside()?.is_none() {
                    true => Err(self.missing(written)),
                    false => self.by_argument(written, beside),
                };
                hits.map_err(|error| error.or_at(&written.origin, "named here"))
            }
        }
    }

    fn by_argument(
        &self,
        argument: &str,
        as_file: impl FnOnce() -> Result<Option<Arc<Document>>>,
    ) -> Result<Vec<Hit>> {
        let source = Source::argument("--cfg", argument);
        let is_path =
            argument.contains(std::path::is_separator) || Format::of(Path::new(argument)).is_some();
        let document = if argument.trim_start().starts_with('{') {
            Document::parse(&source, Format::Json)
        } else if is_path && let Some(document) = as_file()? {
            document
        } else if let Some(assignment) = Assignment::split(&source) {
            Document::of(|diagnostics| assignment.into_layer(diagnostics))
        } else {
            return self.by_name(argument);
        };
        Ok(vec![(Root::Workspace, document)])
    }

    fn typed_file(&self, argument: &str) -> Result<Option<Arc<Document>>> {
        let (typed, files) = (Path::new(argument), &self.files);
        let path = files.cwd.join(typed);
        let found = match files.find(&path) {
            _ if typed == Path::new("/dev/stdin") => None,
            // `../other/persona` says where it is, so it needs no extension and no search.
            Ok(None) if climbs(typed) => files.find_named(&path)?,
            Ok(None) if typed.starts_with(Component::CurDir) => files
                .find_named(&path)?
                .filter(|found| self.home_scope().ensure_contains(&found.path).is_ok()),
            other => other?,
        };
        match found {
            Some(Found { kind: Kind::Folder, .. }) => Ok(None),
            Some(found) if found.kind == Kind::File => {
                if !self.setup.is_migrating
                    && let Some(other) =
                        found.path.parent().and_then(|up| layout::workspace_around(files, up))
                {
                    layout::ensure_no_migration(&other)?;
                }
                self.document(&found).map(Some)
            }
            _ => {
                let format = Format::of(typed).unwrap_or(Format::Toml);
                Ok(files.read_typed(typed)?.map(|source| Document::parse(&source, format)))
            }
        }
    }

    fn by_name(&self, name: &str) -> Result<Vec<Hit>> {
        if let Some(name) = name.strip_prefix(builtin::PREFIX) {
            return Ok(vec![(Root::Builtin, self.document(&self.builtin(name)?)?)]);
        }
        let mut hits: Vec<Hit> = Vec::new();
        for shelf in self.shelves() {
            if hits.last().is_none_or(|(root, _)| *root != shelf.root)
                && let Some(found) = self.files.find_named(&shelf.folder.join(name))?
            {
                let is_users = shelf.is_users && !climbs(Path::new(name));
                hits.push((shelf.root, self.open_hit(&found, is_users)?));
            }
        }
        if !hits.is_empty() {
            return Ok(hits);
        }
        if let Some(found) = self.files.find_named(&self.files.cwd.join(name))? {
            return Ok(vec![(Root::Workspace, self.open_hit(&found, false)?)]);
        }
        match self.builtin(name) {
            Ok(found) if self.workspace().is_none() => {
                Ok(vec![(Root::Builtin, self.document(&found)?)])
            }
            _ => Ok(Vec::new()),
        }
    }

    pub(super) fn open_hit(&self, found: &Found, is_users: bool) -> Result<Arc<Document>> {
        if is_users {
            self.boundary.count_as_users(&found.path);
        } else if !self.boundary.is_users(&found.path) || self.roots.user != self.roots.workspace {
            self.home_scope().ensure_contains(&found.path)?;
        }
        self.document(found)
    }

    pub(super) fn builtin(&self, name: &str) -> Result<Found> {
        for shelf in Shelf::builtin().iter().filter(|_| !climbs(Path::new(name))) {
            if let Some(found) = self.files.find_named(&shelf.folder.join(name))? {
                return Ok(found);
            }
        }
        let names = builtin::FILES.iter().filter_map(|(path, _)| Some(path.rsplit_once('.')?.0));
        Err(Diagnostic::error(
            Code::UnknownName,
            format!("the built-in library has no {}", quoted(name)),
        )
        .with_help(format!("it holds {}", listed(names))))
    }

    /// Root by root: the base's load paths, `personas/`, then the root itself.
    pub(super) fn shelves(&self) -> Vec<Shelf> {
        let steps = self.base().steps.iter();
        let load_paths: Vec<_> = steps.flat_map(|step| &step.layer.load_paths).collect();
        let mut shelves = Vec::new();
        for (root, top) in self.roots.in_order() {
            let in_user_root = self.roots.user.as_deref() == Some(top);
            let mut add = |relative: &str, users_choice: bool| {
                let is_users = in_user_root && (users_choice || !climbs(Path::new(relative)));
                let (folder, is_root) = (top.join(relative), relative.is_empty());
                shelves.push(Shelf { root, folder, is_root, is_users });
            };
            for path in &load_paths {
                add(path, self.scope_of(&path.origin.source).project().is_none());
            }
            add(layout::PERSONAS, true);
            add("", true);
        }
        shelves
    }

    pub(super) fn reach_of_shelf(&self, shelf: &Shelf) -> ReadScope {
        if shelf.is_users { ReadScope::default() } else { self.home_scope() }
    }
}

impl Shelf {
    pub fn builtin() -> [Shelf; 2] {
        [layout::PERSONAS, ""].map(|relative| Shelf {
            root: Root::Builtin,
            folder: Path::new(builtin::PREFIX).join(relative),
            is_root: relative.is_empty(),
            is_users: false,
        })
    }
}
