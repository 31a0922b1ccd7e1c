//! What the host says about where to look, besides the workspace's own folder.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use crate::source::{Purpose, StandardInput, layout};
use crate::system::FileSystem;

/// What a [`Workspace`](crate::Workspace) may read besides its own project. By default, nothing, so
/// that a prompt is the same on every machine. A relative path here starts from the workspace.
///
/// ```
/// use promptc::{Options, Workspace};
///
/// let workspace = Workspace::open_with(".", Options::new().private_root())?;
/// # Ok::<(), promptc::Diagnostic>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    pub(crate) user_root: Option<PathBuf>,
    pub(crate) private_root: bool,
    pub(crate) allow_read: Vec<PathBuf>,
    pub(crate) revision: Option<String>,
    /// What `~` stands for at the start of a path in a file.
    pub(crate) home: Option<PathBuf>,
    /// Gives the path in an environment variable.
    pub(crate) folder_variables: Option<fn(&str) -> Option<PathBuf>>,
    /// What is made must be the same on every machine, so nothing of this one can be read.
    pub(crate) is_for_everyone: bool,
    /// The files are those that a request can reach, and not all of a folder.
    pub(crate) is_bundle: bool,
    /// What templates see as `os`, if it is not the one that this was built for.
    pub(crate) os: Option<String>,
    /// The personal roots that are left out, so that no `extends` or typed path reaches them either.
    pub(crate) hidden: Vec<PathBuf>,
    /// The reader is the migration itself, so its marker does not stop it.
    pub(crate) is_migrating: bool,
    /// The reader is `add` or `update`, so a copy that is missing or stale does not stop it.
    pub(crate) is_fetching: bool,
    /// `None` is the disk.
    pub(crate) file_system: Option<Arc<dyn FileSystem>>,
    pub(crate) standard_input: Option<StandardInput>,
    pub(crate) purpose: Purpose,
}

impl Options {
    /// The workspace alone.
    pub fn new() -> Self {
        Options::default()
    }

    /// Adds a person's own folder of prompts, under the workspace. It need not exist. Its files are
    /// trusted: they may read any file.
    pub fn user_root(mut self, folder: impl Into<PathBuf>) -> Self {
        self.user_root = Some(folder.into());
        self
    }

    /// Adds the workspace's `.promptc/` folder, which is kept out of git, over the workspace.
    pub fn private_root(mut self) -> Self {
        self.private_root = true;
        self
    }

    /// Makes `.promptc/` seem to be missing, even to a file that names it.
    pub fn without_private_root(mut self) -> Self {
        self.private_root = false;
        self.hidden.push(layout::PRIVATE.into());
        self
    }

    /// Reads from these files, and not from the disk. Unless they are a view of the disk, a relative
    /// folder then starts from `/`.
    ///
    /// ```
    /// use std::sync::Arc;
    /// use promptc::system::Memory;
    /// use promptc::{Options, Request, Workspace};
    ///
    /// let files = Memory::from_iter([("personas/default.md", "Be brief.")]);
    /// let workspace = Workspace::open_with("/", Options::new().file_system(Arc::new(files)))?;
    /// assert_eq!(workspace.compile(&Request::new()).prompt()?.text(), "Be brief.");
    /// # Ok::<(), promptc::Diagnostic>(())
    /// ```
    pub fn file_system(mut self, files: Arc<dyn FileSystem>) -> Self {
        self.file_system = Some(files);
        self
    }

    /// Says what `~` stands for in the user root's files.
    pub fn home(mut self, folder: impl Into<PathBuf>) -> Self {
        self.home = Some(folder.into());
        self
    }

    /// Says what templates see as `os`, which WebAssembly cannot tell.
    pub fn os(mut self, name: &str) -> Self {
        self.os = Some(name.to_owned());
        self
    }

    pub(crate) fn os_name(&self) -> Option<&str> {
        Some(self.os.as_deref().unwrap_or(std::env::consts::OS)).filter(|name| !name.is_empty())
    }

    /// Says what the variables hold that move a coding agent's home folder, such as `CODEX_HOME`.
    pub fn folder_variables(mut self, path_in: fn(&str) -> Option<PathBuf>) -> Self {
        self.folder_variables = Some(path_in);
        self
    }

    /// Says what `-` stands for in a [`CommandLine`](crate::CommandLine). It is opened at most once.
    pub fn standard_input(mut self, open: fn() -> Box<dyn std::io::Read>) -> Self {
        self.standard_input = Some(open);
        self
    }

    /// Always asks git what is checked out, and not only at a sign of need. `build` and `import` do so by themselves.
    pub fn for_writing(mut self) -> Self {
        self.purpose = Purpose::Writing;
        self
    }

    /// Reads the files as they are at a git branch, tag or commit, to replay a logged request.
    /// This runs `git`.
    pub fn revision(mut self, name: &str) -> Self {
        self.revision = Some(name.to_owned());
        self
    }

    /// Lets the workspace's files pull in files from this folder, outside their project.
    pub fn allow_read(mut self, folder: impl Into<PathBuf>) -> Self {
        self.allow_read.push(folder.into());
        self
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Options");
        fields.field("user_root", &self.user_root).field("private_root", &self.private_root);
        fields.field("allow_read", &self.allow_read).field("revision", &self.revision);
        fields.finish_non_exhaustive()
    }
}
