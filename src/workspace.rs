//! The engine's entry point: a workspace that is opened once and compiled many times.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::compile::{Outline, compile, outline};
use crate::compose::Prompt;
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::load::{self, Listed, Listing, Options, Overlay, Search, Session, Snapshot};
use crate::origin::Source;
use crate::request::Request;
use crate::source::Files;

/// A folder of prompt files.
#[derive(Clone)]
pub struct Workspace {
    pub(crate) snapshot: Arc<Snapshot>,
}

impl Workspace {
    /// Builds one prompt. Its limits are its own, and it changes nothing for another request.
    pub fn compile(&self, request: &Request) -> Compiled {
        let session = Session::new(&self.snapshot);
        let outcome = compile(request, &session);
        Compiled { outcome, files: session.into_files_read() }
    }

    /// A new view of the same folder, which reads each file afresh. This one stays as it is.
    pub fn reload(&self) -> Result<Workspace, Diagnostic> {
        self.through(self.files().fresh())
    }
}

/// What the commands need besides.
impl Workspace {
    /// With no `folder`, there is no workspace, and the built-in library stands in.
    pub(crate) fn of(files: Files, options: Options, folder: Option<PathBuf>) -> Result<Self> {
        Snapshot::open(files, options, folder).map(Workspace::holding)
    }

    /// The same roots, seen through other files.
    pub(crate) fn through(&self, files: Files) -> Result<Self> {
        self.snapshot.through(files).map(Workspace::holding)
    }

    pub(crate) fn at_revision(&self, name: &str) -> Result<Self> {
        self.snapshot.at_revision(name).map(Workspace::holding)
    }

    fn holding(snapshot: Snapshot) -> Self {
        Workspace { snapshot: Arc::new(snapshot) }
    }

    pub(crate) fn files(&self) -> &Files {
        &self.snapshot.files
    }

    pub(crate) fn outline(&self, request: &Request) -> Outline {
        outline(request, &Session::new(&self.snapshot))
    }

    pub(crate) fn catalog(&self, listing: Listing) -> Result<Vec<Listed>> {
        self.search(|search| load::catalog(search, listing))
    }

    pub(crate) fn personas(&self) -> Result<Vec<String>> {
        self.search(load::personas)
    }

    /// The files that an overlay names, one for each root that has it.
    pub(crate) fn paths_of(&self, overlay: &Overlay) -> Result<Vec<String>> {
        self.search(|search| overlay.paths(search))
    }

    /// Refuses an overlay that names nothing. One that is there but unusable passes.
    pub(crate) fn require(&self, overlay: &Overlay) -> Result<()> {
        self.search(|search| match overlay.is_missing(search) {
            true => Err(load::unknown_name(search, overlay)),
            false => Ok(()),
        })
    }

    fn search<T>(&self, work: impl FnOnce(&Search<'_>) -> T) -> T {
        work(&Search::new(&Session::new(&self.snapshot)))
    }
}

impl fmt::Debug for Workspace {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Workspace").field(&self.snapshot.home()).finish()
    }
}

/// What one compile gave: the prompt if there is one, the diagnostics, and the files that it read.
#[derive(Debug)]
#[must_use]
pub struct Compiled {
    outcome: Result<Prompt, Diagnostics>,
    files: Vec<Arc<Source>>,
}

impl Compiled {
    /// The prompt, or else the first error. [`diagnostics`](Self::diagnostics) has all of them.
    pub fn prompt(&self) -> Result<&Prompt, Diagnostic> {
        self.outcome.as_ref().map_err(Diagnostics::first_error)
    }

    /// Every error and warning, in the order found. There can be warnings beside a prompt.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        match &self.outcome {
            Ok(prompt) => prompt.warnings.iter(),
            Err(errors) => errors.iter(),
        }
    }

    /// The real path of each file whose content this compile used, once, also if it then failed.
    /// Built-in files have no path, and are left out.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files
            .iter()
            .filter_map(|source| source.path.as_deref())
            .filter(|path| path.is_absolute())
    }

    pub(crate) fn into_result(self) -> Result<Prompt, Diagnostics> {
        self.outcome
    }
}
