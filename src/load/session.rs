//! One compile's use of a snapshot: what it has read, and which files it trusts. A new session
//! starts from nothing, so one request never spends another's limit or gains its trust.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;

use super::document::Document;
use super::{History, Reads, Root, Snapshot};
use crate::config::{Body, Entry, HistoryName, Layer, ensure_jinja_by_name};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::origin::{Located, Source};
use crate::source::{Files, Found, ReadScope, layout, may_leave_folder};
use crate::syntax::damage::ensure_undamaged;
use crate::text::Text;

pub struct Session<'a> {
    pub snapshot: &'a Snapshot,
    pub files: &'a Files,
    reads: RefCell<Reads>,
    /// Files of the user root that are links to elsewhere, as dotfile managers make them.
    linked_user_files: RefCell<Option<Arc<HashSet<PathBuf>>>>,
}

/// What a session has read and come to trust, for a later one to go on from.
#[derive(Debug)]
pub struct Progress {
    reads: Reads,
    linked_user_files: Option<Arc<HashSet<PathBuf>>>,
}

impl<'a> Session<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        let (reads, linked_user_files) = Default::default();
        Session { snapshot, files: &snapshot.files, reads, linked_user_files }
    }

    pub fn into_reads(self) -> Reads {
        self.reads.into_inner()
    }

    pub fn progress(&self) -> Progress {
        let linked_user_files = self.linked_user_files.borrow().clone();
        Progress { reads: self.reads.borrow().clone(), linked_user_files }
    }

    /// For a session that has read nothing yet.
    pub fn go_on_from(&self, progress: &Progress) {
        self.reads.replace(progress.reads.clone());
        self.linked_user_files.replace(progress.linked_user_files.clone());
    }

    /// What `work` gives, and the files that it has asked for.
    pub(super) fn noting_reads<T>(&self, work: impl FnOnce() -> T) -> (T, Vec<Arc<Source>>) {
        let start = self.reads.borrow().log.len();
        (work(), self.reads.borrow().log[start..].to_vec())
    }

    /// No less than the size of what has been read.
    pub fn most_bytes_read(&self) -> usize {
        self.reads.borrow().most_bytes()
    }

    /// Whether the limit on all configuration has been passed, so that no new read can succeed.
    pub fn is_over_limit(&self) -> bool {
        self.reads.borrow().is_over_limit()
    }

    /// What the file or argument `source` may pull in.
    pub fn scope_of(&self, source: &Source) -> ReadScope {
        if self.trusts(source) {
            return ReadScope::default();
        }
        self.snapshot.boundary.scope_in(self.files, source.folder().unwrap_or(&self.files.cwd))
    }

    /// The user's own files may read anything. Those of the user's packages are a stranger's.
    pub(super) fn trusts(&self, source: &Source) -> bool {
        source.path.as_deref().is_some_and(|path| self.is_users(path))
    }

    /// Reads a file that another names, within the boundary. `None` if it is missing.
    pub fn include(&self, written: &Located<Text>) -> Result<Option<Arc<Source>>> {
        let read = self.read_named(written).and_then(|source| {
            let Some(source) = source else { return Ok(None) };
            self.count(&source)?;
            ensure_undamaged(&source).map(|()| Some(source))
        });
        read.map_err(|error| error.or_at(&written.origin, "named here"))
    }

    /// The same file, if it can be read, for a compile that may not need it. It counts towards nothing.
    pub fn peek(&self, written: &Located<Text>) -> Option<Arc<Source>> {
        self.read_named(written).ok().flatten()
    }

    /// An entry's content or file, before any expansion.
    pub fn text_of(&self, entry: &Entry) -> Result<Option<Located<Text>>> {
        match &entry.fields.body {
            None => Ok(None),
            Some(Body::Content(content)) => Ok(Some(content.clone())),
            Some(Body::File(path)) => match self.include(path)? {
                Some(source) => {
                    if entry.is_template() {
                        ensure_jinja_by_name(path, &source)
                            .map_err(|it| it.at(&path.origin, "named here"))?;
                    }
                    Ok(Some(source.whole_text()))
                }
                None if entry.fields.optional == Some(true) => Ok(None),
                None => Err(self
                    .missing_file(path)
                    .with_help("if it may be missing, add `optional = true`")),
            },
        }
    }

    /// The text of an entry that is a template, if it can be read. It counts towards nothing.
    pub fn peek_template(&self, entry: &Entry) -> Option<Located<Text>> {
        match entry.fields.body.as_ref().filter(|_| entry.is_template())? {
            Body::Content(content) => Some(content.clone()),
            Body::File(path) => self.peek(path).map(|file| file.whole_text()),
        }
    }

    fn read_named(&self, written: &Located<Text>) -> Result<Option<Arc<Source>>> {
        let Some(found) = self.files.find(&self.snapshot.path_of(written))? else {
            return Ok(None);
        };
        self.scope_of(&written.origin.source).ensure_contains(&found)?;
        self.files.read(&found).map(Some)
    }

    pub fn history(
        &self,
        wanted: &Located<HistoryName>,
        key: Option<&str>,
    ) -> Result<Arc<History>> {
        let history = self.snapshot.history_for(wanted, key)?;
        if !history.source.text.is_empty() {
            self.count(&history.source)?;
        }
        Ok(history)
    }

    /// What one file says, with nothing that it extends. The caller has checked that it may be read.
    pub fn layer(&self, found: &Found) -> Result<Arc<Layer>> {
        Ok(Arc::clone(&self.document(found)?.layer))
    }

    /// The caller has checked that the file may be read.
    pub(super) fn document(&self, found: &Found) -> Result<Arc<Document>> {
        let document = self.snapshot.document(found)?;
        self.count(&document.layer.source).map(|()| document)
    }

    /// Opens a file that was found by looking in a root. `in_user_root` says whether that was the
    /// user's, whose files are trusted wherever their links lead.
    pub(super) fn document_in_root(
        &self,
        found: &Found,
        root: Root,
        in_user_root: bool,
    ) -> Result<Arc<Document>> {
        self.admit(found, root, in_user_root).and_then(|()| self.document(found))
    }

    pub(super) fn admit(&self, found: &Found, root: Root, in_user_root: bool) -> Result<()> {
        let roots = &self.snapshot.roots;
        if let Some(package) = self.snapshot.packages().of_root(root) {
            package.scope.ensure_contains(found)?;
        } else if in_user_root {
            let mut linked = self.linked_user_files.borrow_mut();
            Arc::make_mut(linked.get_or_insert_default()).insert(found.path.clone());
        } else if roots.user != roots.workspace || !self.is_users(&found.path) {
            self.snapshot.home_scope().ensure_contains(found)?;
        }
        Ok(())
    }

    /// Notes a read. A file counts once towards the limit, even if an earlier compile has read it.
    pub(super) fn count(&self, source: &Arc<Source>) -> Result<()> {
        self.reads.borrow_mut().add(source)
    }

    fn is_users(&self, real: &Path) -> bool {
        let is_own = self.snapshot.roots.user.as_ref().is_some_and(|root| real.starts_with(root))
            || self.linked_user_files.borrow().as_ref().is_some_and(|all| all.contains(real));
        is_own && layout::package_around(self.files, real).is_none()
    }

    /// The error for a path that leads nowhere, with the closest name in its folder.
    pub fn missing_file(&self, written: &Located<Text>) -> Diagnostic {
        let path = self.snapshot.path_of(written);
        let siblings = self.scope_of(&written.origin.source).siblings(self.files, &path);
        let names: Vec<&str> = siblings.iter().filter_map(|(name, _)| name.to_str()).collect();
        let stems = names.iter().filter_map(|name| Some(name.rsplit_once('.')?.0));
        let typed = path.file_name().unwrap_or_default().to_string_lossy();
        let error =
            Diagnostic::error(Code::MissingFile, format!("cannot find {}", quoted(written)))
                .at(&written.origin, "no such file")
                .suggest(&typed, names.iter().copied().chain(stems));

        let mut parts = names.iter().filter_map(|name| name.rsplit_once('.'));
        if let Some((_, extension)) = parts.find(|(stem, _)| *stem == typed) {
            let whole = format!("{}.{extension}", written.value);
            return error.with_help(format!("write the extension too: {}", quoted(&whole)));
        }
        let from_above = written.origin.holding(Text::from(format!("../{}", written.value)));
        let is_above =
            matches!(self.files.find_named(&self.snapshot.path_of(&from_above)), Ok(Some(_)));
        let rule = "a path is relative to the file that names it";
        if is_above && !may_leave_folder(Path::new(written.as_str())) {
            error.with_help(format!("{rule}: did you mean {}?", quoted(&from_above)))
        } else if written.contains('\\') {
            error.with_help("write paths with `/`, which works on every system")
        } else {
            error.with_help(rule)
        }
    }
}
