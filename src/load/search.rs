//! The folders that a name is looked up in, and what it finds there.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::document::Document;
use super::stack_builder::StackBuilder;
use super::{Package, Root, Session, Snapshot, Step, fabric, glob, in_package};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::source::{Files, Found, ReadScope, builtin, layout, may_leave_folder};
use crate::syntax::Format;

/// A file that a name stands for, and the root that has it.
pub type Hit = (Root, Arc<Document>);

pub(super) struct SearchDir {
    pub root: Root,
    pub folder: PathBuf,
    pub is_root: bool,
    /// Whether its files count as the user's own, free of the read boundary.
    pub is_users: bool,
}

impl SearchDir {
    pub fn builtin() -> [SearchDir; 2] {
        [layout::PERSONAS, ""].map(|relative| SearchDir {
            root: Root::Builtin,
            folder: Path::new(builtin::PREFIX).join(relative),
            is_root: relative.is_empty(),
            is_users: false,
        })
    }

    /// Whether only `config_load_paths` has it searched.
    pub fn is_load_path(&self) -> bool {
        !self.is_root && !self.folder.ends_with(layout::PERSONAS)
    }

    /// Where the files that are found in it must lie.
    pub fn scope(&self, snapshot: &Snapshot) -> ReadScope {
        match snapshot.packages().of_root(self.root) {
            Some(package) => package.scope.clone(),
            None if self.is_users => ReadScope::default(),
            None => snapshot.home_scope(),
        }
    }
}

pub struct Search<'a> {
    pub session: &'a Session<'a>,
    /// Root by root: the base's load paths, `personas/`, then the root itself.
    pub(super) dirs: Vec<SearchDir>,
}

impl<'a> Search<'a> {
    /// Reads the base, as far as it can be read, for its load paths.
    pub fn new(session: &'a Session<'a>) -> Self {
        Search::after(
            session,
            &StackBuilder::with_base(session, true, &mut Diagnostics::default()).steps,
        )
    }

    pub(super) fn after(session: &'a Session<'a>, base: &[Step]) -> Self {
        let roots = &session.snapshot.roots;
        let mut dirs = Vec::new();
        for (root, top) in session.snapshot.packages().roots() {
            let in_user_root = roots.user.as_deref() == Some(top);
            // A project's load path must not lead from the user root to a folder of its choice.
            let mut add = |relative: &Path, is_users_choice: bool| {
                if root.is_package() && may_leave_folder(relative) {
                    return;
                }
                let is_users = in_user_root && (is_users_choice || !may_leave_folder(relative));
                let (folder, is_root) = (top.join(relative), relative.as_os_str().is_empty());
                dirs.push(SearchDir { root, folder, is_root, is_users });
            };
            for path in base
                .iter()
                .filter(|step| looks_in(step, root))
                .flat_map(|step| &step.layer.load_paths)
            {
                add(&session.snapshot.with_home(path), session.trusts(&path.origin.source));
            }
            add(Path::new(layout::PERSONAS), true);
            add(Path::new(""), true);
        }
        Search { session, dirs }
    }

    /// The load paths that no root has, and that miss a folder of their own root by a slip.
    pub(super) fn misspelt_load_paths(&self, base: &[Step]) -> Vec<Diagnostic> {
        let (session, mut found) = (self.session, Vec::new());
        for (step, path) in
            base.iter().flat_map(|step| step.layer.load_paths.iter().map(move |path| (step, path)))
        {
            let roots =
                session.snapshot.packages().roots().filter(|(root, _)| looks_in(step, *root));
            let folders: Vec<_> = roots
                .map(|(root, top)| (root, top.join(session.snapshot.with_home(path))))
                .collect();
            if folders.iter().all(|(_, folder)| matches!(session.files.exists(folder), Ok(false)))
                && let Some((_, own)) = folders.iter().find(|(root, _)| *root == step.root)
            {
                let slip = glob::misspelt_folder(
                    session.files,
                    own,
                    &session.scope_of(&path.origin.source),
                );
                found.extend(
                    slip.filter(Diagnostic::is_error)
                        .map(|error| error.at(&path.origin, "named here")),
                );
            }
        }
        found
    }

    /// The same without the roots' own folders, but for `knowledge/`. That is where anything may
    /// lie, and an application's users may choose the name. A collection holds only prompts.
    pub(super) fn for_requests(&self) -> Vec<SearchDir> {
        let narrowed = |dir: &SearchDir| match dir.is_root && !self.is_collection(dir) {
            true => {
                SearchDir { folder: dir.folder.join(layout::KNOWLEDGE), is_root: false, ..*dir }
            }
            false => SearchDir { folder: dir.folder.clone(), ..*dir },
        };
        self.dirs.iter().map(narrowed).collect()
    }

    /// Whether it is the top of a package that has no promptc.toml.
    pub(super) fn is_collection(&self, dir: &SearchDir) -> bool {
        let package = self.session.snapshot.packages().of_root(dir.root);
        dir.is_root && package.is_some_and(|package| package.is_collection)
    }

    fn find_in(
        &self,
        package: &Package,
        name: &str,
        may_look: &dyn Fn(&Path) -> bool,
    ) -> Result<Vec<Hit>> {
        let files = self.session.files;
        // Our load paths hold in a package too.
        let dirs = self.dirs.iter().filter(|dir| dir.root == package.root);
        let found =
            in_package::find(files, package, dirs.map(|dir| dir.folder.clone()), name, may_look)?;
        found.iter().map(|found| Ok((package.root, self.session.document(found)?))).collect()
    }

    /// The files of this name, else the Fabric patterns, else the built-in file.
    pub(super) fn find(&self, name: &str) -> Result<Vec<Hit>> {
        self.find_where(name, &|_| true)
    }

    pub(super) fn find_for_request(&self, name: &str) -> Result<Vec<Hit>> {
        let open = self.for_requests();
        self.find_where(name, &|path| {
            open.iter().any(|dir| path.starts_with(&dir.folder) && path != dir.folder)
        })
    }

    fn find_where(&self, name: &str, may_look: &dyn Fn(&Path) -> bool) -> Result<Vec<Hit>> {
        let (session, files) = (self.session, self.session.files);
        if let Some(name) = name.strip_prefix(builtin::PREFIX) {
            return Ok(vec![(Root::Builtin, session.document(&files.find_builtin(name)?)?)]);
        }
        if let Some((package, name)) = session.snapshot.packages().split(name, None) {
            return self.find_in(package, name, may_look);
        }
        let all = self.find_by(name, may_look, Files::find_named)?;
        // With a folder or an extension, the name says which file it means.
        let is_bare =
            !name.contains(std::path::is_separator) && Format::of(Path::new(name)).is_none();
        let (notes, mut hits): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|hit| is_bare && self.is_loose_note(hit));
        if !hits.is_empty()
            && let Some((pattern, file)) = self.pattern_before_file(Path::new(name))
            && may_look(&pattern.path)
        {
            let (pattern, shown) = (files.show(&pattern.path), files.show(&file.path));
            let message = format!("{} could mean {pattern} or {shown}", quoted(name));
            let extension = file.path.extension().unwrap_or_default().to_string_lossy();
            let (first, second) =
                (quoted(&format!("{name}/system")), quoted(&format!("{name}.{extension}")));
            return Err(Diagnostic::error(Code::AmbiguousName, message)
                .with_help(format!("write {first} or {second}")));
        }
        if hits.is_empty() && !name.is_empty() {
            hits = self.find_by(name, may_look, fabric::prompt_in)?;
            hits.retain(|hit| notes.is_empty() || !self.is_loose_note(hit));
        }
        if !hits.is_empty() {
            return Ok(hits);
        }
        if let Some((_, note)) = notes.first() {
            let Ok(_) = files.find_builtin(name) else { return Ok(notes) };
            let (note, shipped) = (&note.layer.source.name, format!("{}{name}", builtin::PREFIX));
            let message = format!("{} could mean {note} or {shipped}", quoted(name));
            return Err(Diagnostic::error(Code::AmbiguousName, message)
                .with_help("write one of those two in full"));
        }
        match files.find_builtin(name) {
            Ok(found) if session.snapshot.workspace().is_none() => {
                Ok(vec![(Root::Builtin, session.document(&found)?)])
            }
            _ => Ok(Vec::new()),
        }
    }

    /// Prose that builds on nothing, at the top of the workspace or in the current folder, as
    /// `promptc render summarize > summarize.md` makes. A persona of that name beats it.
    fn is_loose_note(&self, (root, document): &Hit) -> bool {
        let (layer, session) = (&document.layer, self.session);
        let Some(path) = layer.source.path.as_deref() else { return false };
        let folder = path.ancestors().nth(if path.ends_with(layout::PATTERN_FILE) { 2 } else { 1 });
        *root == Root::Workspace
            && Format::of(path).is_some_and(|format| !format.is_data())
            && layer.extends.is_empty()
            && !self.dirs.iter().any(|dir| !dir.is_root && path.starts_with(&dir.folder))
            && folder.is_some_and(|folder| {
                [session.snapshot.home(), &session.files.cwd].contains(&folder)
            })
    }

    /// A pattern in one load path, and a file of its name in a later one of the same root. The order
    /// speaks for the pattern, and the rule that a file wins speaks against it.
    pub(super) fn pattern_before_file(&self, name: &Path) -> Option<(Found, Found)> {
        let files = self.session.files;
        self.dirs.chunk_by(|a, b| a.root == b.root).find_map(|dirs| {
            let paths =
                || dirs.iter().filter(|it| it.is_load_path()).map(|it| it.folder.join(name));
            paths().nth(1)?;
            let (place, file) = paths()
                .enumerate()
                .find_map(|(place, path)| Some((place, files.find_named(&path).ok()??)))?;
            let pattern =
                paths().take(place).find_map(|it| fabric::prompt_in(files, &it).ok()?)?;
            Some((pattern, file))
        })
    }

    /// Whether a file has this name, which a Fabric pattern then cannot have.
    pub(super) fn has_file_named(&self, name: &Path) -> bool {
        let files = self.session.files;
        let mut folders = self.dirs.iter().map(|dir| &dir.folder).chain([&files.cwd]);
        folders.any(|folder| !matches!(files.find_named(&folder.join(name)), Ok(None)))
    }

    /// Each root's first hit. If no root has one, the current folder's.
    fn find_by(
        &self,
        name: &str,
        may_look: &dyn Fn(&Path) -> bool,
        look: fn(&Files, &Path) -> Result<Option<Found>>,
    ) -> Result<Vec<Hit>> {
        let (session, files) = (self.session, self.session.files);
        let look = |path: PathBuf| if may_look(&path) { look(files, &path) } else { Ok(None) };
        let mut hits: Vec<Hit> = Vec::new();
        let leaves = may_leave_folder(Path::new(name));
        for dir in self.dirs.iter().filter(|dir| !(leaves && dir.root.is_package())) {
            if hits.last().is_none_or(|(root, _)| *root != dir.root)
                && let Some(found) = look(dir.folder.join(name))?
            {
                let is_users = dir.is_users && !leaves;
                hits.push((dir.root, session.document_in_root(&found, dir.root, is_users)?));
            }
        }
        if hits.is_empty()
            && let Some(found) = look(files.cwd.join(name))?
        {
            hits.push((Root::Workspace, session.document_in_root(&found, Root::Workspace, false)?));
        }
        Ok(hits)
    }
}

/// Whether a layer's load paths hold in this root. Those of a package are its own, and those of the
/// user root hold in its packages too.
fn looks_in(step: &Step, root: Root) -> bool {
    match step.root {
        Root::Package { .. } => root == step.root,
        Root::User => matches!(root, Root::User | Root::Package { is_personal: true, .. }),
        _ => true,
    }
}
