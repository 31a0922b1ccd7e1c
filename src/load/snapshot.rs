//! The roots and their files, each parsed when first needed and then kept. Every compile shares one
//! snapshot, and none can change what it gives another.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::document::Document;
use super::roots::{Root, Roots};
use super::{History, Options, Packages};
use crate::cache::Cache;
use crate::config::HistoryName;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::origin::{Located, Source};
use crate::source::{Boundary, Files, Found, Naming, ReadScope, layout};
use crate::syntax::Format;
use crate::system::{Kind, Memory, Overlay, Revision};
use crate::text::Text;

#[derive(Default)]
pub struct Snapshot {
    pub files: Arc<Files>,
    /// The same as `files`, unless those are a git revision's.
    pub working_tree: Arc<Files>,
    /// What `tree()` lists. At a git revision, that takes in the untracked files too.
    pub listed: Arc<Files>,
    /// The same as `files`, but never frozen. A history for each key is read when it is asked for.
    pub on_demand: Arc<Files>,
    /// Where `files` come from, if from git.
    pub revision: Option<Revision>,
    pub options: Options,
    pub(super) roots: Roots,
    packages: OnceLock<Packages>,
    pub boundary: Boundary,
    /// One cache for each format, as a link's name can decide how a file is read.
    documents: [Cache<Arc<Document>>; Format::COUNT],
    histories: Cache<Arc<History>>,
    base_files: Cache<Vec<Found>>,
    /// Once it is frozen: whether a migration was under way then.
    migration: OnceLock<Result<()>>,
}

impl Snapshot {
    pub fn open(mut files: Files, options: Options, workspace: Option<PathBuf>) -> Result<Self> {
        let from = workspace.clone().unwrap_or_else(|| files.cwd.clone());
        let project = layout::repository_around(&files, &from)?.map(Path::to_owned);
        files.naming =
            Naming { from: from.clone(), project, hides_machine: options.is_for_everyone };
        files.is_bundle = options.is_bundle;
        for folder in &options.hidden {
            if files.exists(&from.join(folder))? {
                let mut overlay = Overlay::new(Arc::clone(&files.system), Memory::default());
                overlay.hide(from.join(folder));
                files = files.through(Arc::new(overlay));
            }
        }
        let roots = Roots::new(&files, &options, workspace)?;
        let files = Arc::new(files);
        let (working_tree, on_demand) = (Arc::clone(&files), Arc::new(files.fresh()));
        let listed = Arc::clone(&on_demand);
        let mut snapshot = Snapshot {
            files,
            working_tree,
            listed,
            on_demand,
            options,
            roots,
            ..Snapshot::default()
        };
        snapshot.boundary = Boundary::new(snapshot.allowed_folders()?);
        Ok(snapshot)
    }

    /// The same roots, seen through other files.
    pub fn through(&self, files: Files) -> Result<Self> {
        let workspace = match self.roots.workspace.clone() {
            None => layout::workspace_around(&files, &files.cwd)?,
            known => known,
        };
        Snapshot::open(files, self.options.clone(), workspace)
    }

    /// The same roots as they were at a git revision.
    pub fn at_revision(&self, name: &str) -> Result<Self> {
        let private = self.workspace().map(|folder| folder.join(layout::PRIVATE));
        let git = layout::git_around(&self.working_tree, self.home())?;
        let revision =
            Revision::open(name, git, Arc::clone(&self.working_tree.system), self.home(), private)?;
        let earlier = self.through(self.files.through(Arc::new(revision.clone())))?;
        Ok(Snapshot {
            working_tree: Arc::clone(&self.working_tree),
            listed: Arc::new(self.files.through(Arc::new(revision.with_untracked()))),
            revision: Some(revision),
            ..earlier
        })
    }

    /// From now on, no compile sees a file that has not been read already.
    pub fn freeze(&self, migration: Result<()>) {
        self.files.freeze();
        _ = self.migration.set(migration);
    }

    /// The same files as they were read, and any others as they are now.
    pub fn thawed(&self) -> Self {
        Snapshot {
            files: Arc::new(self.files.thawed()),
            working_tree: Arc::new(self.working_tree.thawed()),
            listed: Arc::clone(&self.listed),
            on_demand: Arc::clone(&self.on_demand),
            revision: self.revision.clone(),
            options: self.options.clone(),
            roots: self.roots.clone(),
            boundary: Boundary::new(self.boundary.allowed().to_vec()),
            histories: self.histories.clone(),
            migration: self.migration.clone(),
            documents: Default::default(),
            base_files: Cache::default(),
            packages: OnceLock::new(),
        }
    }

    pub fn workspace(&self) -> Option<&Path> {
        self.roots.workspace.as_deref()
    }

    pub fn user_root(&self) -> Option<&Path> {
        self.roots.user.as_deref()
    }

    pub fn packages(&self) -> &Packages {
        let config_in = |folder: &Path| {
            let found = self.files.find(&folder.join(layout::CONFIG)).ok()??;
            if self.user_root() != Some(folder) {
                self.boundary.scope_in(&self.files, folder).ensure_contains(&found).ok()?;
            }
            Some(Arc::clone(&self.document(&found).ok()?.layer))
        };
        self.packages.get_or_init(|| {
            let mut packages = Packages::read(&self.files, &self.roots, config_in);
            if self.options.is_fetching {
                packages.forgive_copies();
            }
            packages
        })
    }

    /// Kept, as finding them looks at the name of every persona, and every compile needs them.
    pub(super) fn base_files(&self, root: &Path) -> Result<Vec<Found>> {
        self.base_files.get_or_make(root, || layout::base_files(&self.files, root))
    }

    /// The root that holds a real path, unless that is the workspace or none.
    pub fn root_holding(&self, real: &Path) -> Option<Root> {
        let package = self.packages().holding(real);
        package.map(|package| package.root).or_else(|| self.roots.personal(real))
    }

    pub fn is_in_user_root(&self) -> bool {
        self.roots.user.is_some() && self.roots.user == self.roots.workspace
    }

    pub fn has_personal_roots(&self) -> bool {
        self.roots.in_order().any(|(root, _)| root.is_personal())
    }

    /// The workspace, or without one the current folder.
    pub fn home(&self) -> &Path {
        self.workspace().unwrap_or(&self.files.cwd)
    }

    /// What a base file, a file found by name, or a generated history must lie in.
    pub fn home_scope(&self) -> ReadScope {
        self.boundary.scope_in(&self.files, self.home())
    }

    /// Refuses while a migration of any root is unfinished.
    pub fn ensure_no_migration(&self) -> Result<()> {
        if let Some(then) = self.migration.get() {
            return then.clone();
        }
        for (root, folder) in self.roots.in_order() {
            // A revision holds no unfinished work of the working tree.
            let is_past = root == Root::Workspace && self.revision.is_some();
            if root != Root::Private && !is_past && !self.options.is_migrating {
                layout::ensure_no_migration(&self.files, folder)?;
            }
        }
        Ok(())
    }

    /// Where a path written in a file or an argument points.
    pub(super) fn path_of(&self, written: &Located<Text>) -> PathBuf {
        written.origin.source.folder().unwrap_or(&self.files.cwd).join(self.with_home(written))
    }

    /// A leading `~` is the home folder. The read boundary still says who may read there.
    pub(super) fn with_home<'a>(&self, written: &'a str) -> Cow<'a, Path> {
        match self.options.home.as_ref().zip(Path::new(written).strip_prefix("~").ok()) {
            Some((home, rest)) => home.join(rest).into(),
            None => Path::new(written).into(),
        }
    }

    pub(super) fn document(&self, found: &Found) -> Result<Arc<Document>> {
        let format = found.format.unwrap_or(Format::Toml);
        let parse = || Ok(Document::parse(&self.files.read(found)?, format));
        self.documents[format as usize].get_or_make(&found.path, parse)
    }

    /// The versions of a generated layer. A history that does not exist yet is empty.
    pub fn history(&self, name: &str, key: Option<&str>) -> Result<Arc<History>> {
        self.history_in(self.home(), name, key)
    }

    /// The same for an entry. One in a package has that package's own.
    pub fn history_for(
        &self,
        wanted: &Located<HistoryName>,
        key: Option<&str>,
    ) -> Result<Arc<History>> {
        self.history_in(self.home_of(&wanted.origin.source), &wanted.name, key)
    }

    /// The package that holds a file, or else the workspace.
    pub fn home_of<'a>(&'a self, source: &'a Source) -> &'a Path {
        let package =
            source.folder().and_then(|folder| layout::package_around(&self.files, folder));
        package.unwrap_or(self.home())
    }

    fn history_in(&self, home: &Path, name: &str, key: Option<&str>) -> Result<Arc<History>> {
        let path = History::path(home, name, key);
        let files = if key.is_some() { &self.on_demand } else { &self.files };
        let Some(found) = files.find(&path)? else {
            if key.is_some() && files.is_bundle {
                let shown = self.files.show(&path);
                let message = format!("a bundle holds no history for a key, so it lacks {shown}");
                return Err(Diagnostic::error(Code::MissingFile, message)
                    .with_help("add that file to it, empty if there is no version yet"));
            }
            return Ok(Arc::new(History::parse(self.files.show(&path), path, &[])));
        };
        self.boundary.scope_in(&self.files, home).ensure_contains(&found)?;
        self.histories.get_or_make(&path, || {
            let bytes = files.read_bytes(&found)?;
            Ok(Arc::new(History::parse(self.files.show(&path), path.clone(), &bytes)))
        })
    }

    /// The one file whose `allow_read` counts.
    pub(super) fn users_config(&self) -> Result<Option<Found>> {
        let Some(user) = &self.roots.user else { return Ok(None) };
        Ok(self.files.find(&user.join(layout::CONFIG))?.filter(|found| found.kind == Kind::File))
    }

    /// Those of `--allow-read`, and of the user root's `allow_read`.
    fn allowed_folders(&self) -> Result<Vec<PathBuf>> {
        let mut allowed = Vec::new();
        for typed in &self.options.allow_read {
            let found = self.files.find(&self.files.cwd.join(typed))?.ok_or_else(|| {
                let message =
                    format!("--allow-read names {}, which does not exist", typed.display());
                Diagnostic::error(Code::MissingFile, message)
            })?;
            allowed.push(found.path);
        }
        if let Some(config) = self.users_config()? {
            for written in &self.document(&config)?.layer.allow_read {
                allowed.extend(self.files.find(&self.path_of(written))?.map(|found| found.path));
            }
        }
        Ok(allowed)
    }
}
