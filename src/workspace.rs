//! The engine's entry point: a workspace that is opened once and compiled many times.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use crate::compile::{Outline, compile_with, outline};
use crate::compiled::Compiled;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result, wording};
use crate::load::{self, Listed, Listing, Options, Overlay, Reads, Search, Session, Snapshot};
use crate::plan::Plans;
use crate::preload::Preloaded;
use crate::request::{CommandLine, Request};
use crate::source::{Files, layout};
use crate::syntax::Format;
use crate::system::{Disk, Git, Kind};

/// A folder of prompt files, opened once and compiled many times.
///
/// Opening reads all that a request can reach, which then stays as it was read until
/// [`reload`](Self::reload). A workspace is `Send + Sync`, and a clone shares what has been read.
///
/// ```
/// use promptc::{Request, Workspace};
///
/// let workspace = Workspace::open(".")?;
/// std::thread::scope(|threads| {
///     for persona in ["personas/reviewer", "personas/architect"] {
///         let workspace = &workspace;
///         threads.spawn(move || {
///             assert!(workspace.compile(&Request::new().cfg(persona)).prompt().is_ok());
///         });
///     }
/// });
/// # Ok::<(), promptc::Diagnostic>(())
/// ```
#[derive(Clone)]
pub struct Workspace {
    pub(crate) snapshot: Arc<Snapshot>,
    /// `None` for a command that runs once, which reads each file only when it needs it.
    opened: Option<Arc<Opened>>,
}

struct Opened {
    /// As it was given, links and all, as a deploy may move one.
    folder: PathBuf,
    preloaded: Preloaded,
    plans: Plans,
}

impl Workspace {
    /// Opens the folder that holds `promptc.toml` or `personas/`, or any folder of prompt files.
    pub fn open(folder: impl AsRef<Path>) -> Result<Workspace, Diagnostic> {
        Workspace::open_with(folder, Options::new())
    }

    /// Opens a folder, with more roots or more that it may read.
    pub fn open_with(folder: impl AsRef<Path>, options: Options) -> Result<Workspace, Diagnostic> {
        let (files, folder) = files_in_workspace(folder.as_ref(), &options)?;
        let real = files.cwd.clone();
        let workspace = Workspace::of(files, options, Some(real))?.at_chosen_revision()?;
        let preloaded = Preloaded::of(&workspace.snapshot);
        Ok(Workspace {
            opened: Some(Arc::new(Opened { folder, preloaded, plans: Plans::default() })),
            ..workspace
        })
    }

    /// The workspace that holds `folder`, as the `promptc` program finds it. With none, the built-in
    /// library stands in. Each file is read only when it is needed, which suits work that is done once.
    pub fn around(folder: impl AsRef<Path>, options: Options) -> Result<Workspace, Diagnostic> {
        let (files, _) = files_in(folder.as_ref(), &options)?;
        let top = layout::workspace_around(&files, &files.cwd)?;
        Workspace::of(files, options, top)?.at_chosen_revision()
    }

    /// The workspace in `folder`, for someone who works in `current`, as with `--workspace`. The
    /// paths of a [`CommandLine`] start from `current`. It reads as [`around`](Self::around) does.
    pub fn seen_from(
        folder: impl AsRef<Path>,
        current: impl AsRef<Path>,
        options: Options,
    ) -> Result<Workspace, Diagnostic> {
        let (mut files, _) = files_in_workspace(folder.as_ref(), &options)?;
        let current = files.real_path(current.as_ref())?;
        let top = std::mem::replace(&mut files.cwd, current);
        Workspace::of(files, options, Some(top))?.at_chosen_revision()
    }

    /// The real path of the workspace, or of the folder that has none around it.
    pub fn folder(&self) -> &Path {
        self.snapshot.home()
    }

    /// Whether no workspace was found, so that the built-in library stands in.
    pub fn is_built_in(&self) -> bool {
        self.snapshot.workspace().is_none()
    }

    /// Whether a word is the name of a file here, or of a built-in one.
    pub fn can_name(&self, word: &str) -> bool {
        self.files().find_builtin(word).is_ok() || !self.lacks(&Overlay::Name(word.to_owned()))
    }

    /// Reads the files that the flags name, and gives the request that they make. Use it with
    /// [`around`](Self::around), as a workspace that was opened reads no further file.
    pub fn request(&self, flags: &CommandLine) -> Result<Request, Diagnostics> {
        flags.read(&self.snapshot)
    }

    /// Builds one prompt. Its limits are its own, and it changes nothing for another request.
    pub fn compile(&self, request: &Request) -> Compiled {
        let session = Session::new(&self.snapshot);
        let plans = self.opened.as_ref().map(|opened| &opened.plans);
        let mut outcome = compile_with(request, &session, plans);
        let reads = session.into_reads();
        if outcome.is_ok()
            && let Some(error) = self.missing_from_revision(&reads)
        {
            outcome = Err(error.into());
        }
        Compiled { outcome, reads }
    }

    /// Opens the same path again, and so follows a link that has moved. This workspace stays as it is.
    ///
    /// It fails if a file is newly broken, or if a whole part has gone, as in a deploy that is not finished.
    pub fn reload(&self) -> Result<Workspace, Diagnostic> {
        let folder = self.opened.as_ref().map_or(self.snapshot.home(), |opened| &opened.folder);
        let next = Workspace::open_with(folder, self.snapshot.options.clone())?;
        if let Some((earlier, later)) = self.opened.as_ref().zip(next.opened.as_ref()) {
            later.preloaded.ensure_no_worse_than(&earlier.preloaded)?;
        }

        Ok(next)
    }

    /// Another name for [`reload`](Self::reload).
    pub fn reload_checked(&self) -> Result<Workspace, Diagnostic> {
        self.reload()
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

    /// The same workspace as teammates and CI have it. What the user lets it read stays.
    pub(crate) fn without_personal_roots(&self) -> Result<Self> {
        let snapshot = &self.snapshot;
        if !snapshot.has_personal_roots() {
            return Ok(self.clone());
        }
        let user_root = snapshot
            .user_root()
            .filter(|root| !snapshot.home().starts_with(root))
            .map(Path::to_owned);
        let options = Options {
            // Inside the user root, that folder is the workspace.
            user_root: snapshot.options.user_root.clone().filter(|_| snapshot.is_in_user_root()),
            private_root: false,
            hidden: user_root.into_iter().chain([layout::PRIVATE.into()]).collect(),
            allow_read: snapshot.boundary.allowed().to_vec(),
            ..snapshot.options.clone()
        };
        let folder = snapshot.workspace().map(Path::to_owned);
        Workspace::of(snapshot.working_tree.fresh(), options, folder)?.at_chosen_revision()
    }

    /// The same with each package as its copy has it, though that is stale, and without those that
    /// have no copy. It is for the commands that mend this, and holds for every view made from it.
    pub(crate) fn with_copies_as_they_are(&self) -> Result<Self> {
        let options = Options { is_fetching: true, ..self.snapshot.options.clone() };
        Workspace::of(self.files().fresh(), options, self.snapshot.workspace().map(Path::to_owned))
    }

    pub(crate) fn at_revision(&self, name: &str) -> Result<Self> {
        self.snapshot.at_revision(name).map(Workspace::holding)
    }

    /// For `--rev` on a command that makes one prompt.
    pub(crate) fn replaying(self, revision: Option<&str>) -> Result<Self> {
        let Some(revision) = revision else { return Ok(self) };
        let (options, folder) = (self.snapshot.options.clone(), self.snapshot.workspace());
        Workspace::of(self.files().fresh(), options.revision(revision), folder.map(Path::to_owned))?
            .at_chosen_revision()
    }

    fn at_chosen_revision(self) -> Result<Self> {
        match &self.snapshot.options.revision {
            Some(name) => self.at_revision(name),
            None => Ok(self),
        }
    }

    /// The working tree, to compare with `then`. What a sparse checkout leaves off the disk comes
    /// from git, so that it does not look deleted.
    pub(crate) fn beside(&self, then: &Workspace) -> Result<Self> {
        match &then.snapshot.revision {
            Some(revision) => self.through(self.files().through(Arc::new(revision.working_tree()))),
            None => Ok(self.clone()),
        }
    }

    /// At a revision: the name of each file or submodule that git could not give, and the reason.
    /// Only what has been needed is known, so ask after the last compile.
    pub(crate) fn not_compared(&self) -> Vec<(String, String)> {
        let all = self.snapshot.revision.iter().flat_map(|revision| revision.uncompared());
        all.map(|(path, reason)| (self.files().show(&path), reason)).collect()
    }

    /// A replay is exact, or there is none. An opened workspace has looked at more than one prompt
    /// needs, so there only the files that were `read` count.
    fn missing_from_revision(&self, read: &Reads) -> Option<Diagnostic> {
        let name = self.snapshot.options.revision.as_ref()?;
        let is_needed = |path: &Path| {
            self.opened.is_none()
                || read
                    .files()
                    .filter_map(|file| file.path.as_ref())
                    .any(|file| file.starts_with(path))
        };
        let mut all = self.snapshot.revision.as_ref()?.uncompared().into_iter();
        let (path, reason) = all.find(|(path, _)| is_needed(path))?;
        let message =
            format!("git cannot give {} as it was at {name}: {reason}", self.files().show(&path));
        let help = "fetch what is missing, as without it this is not the prompt that was sent";
        Some(Diagnostic::error(Code::GitFailed, message).with_help(help))
    }

    /// For work that reads more than a request can.
    pub(crate) fn thawed(&self) -> Self {
        if self.opened.is_some() {
            Workspace::holding(self.snapshot.thawed())
        } else {
            self.clone()
        }
    }

    fn holding(snapshot: Snapshot) -> Self {
        Workspace { snapshot: Arc::new(snapshot), opened: None }
    }

    pub(crate) fn files(&self) -> &Files {
        &self.snapshot.files
    }

    /// git, for the repository that holds the workspace.
    pub(crate) fn git(&self) -> Result<Option<Git>> {
        layout::git_around(self.files(), self.snapshot.home())
    }

    pub(crate) fn outline(&self, request: &Request) -> Outline {
        outline(request, &Session::new(&self.snapshot))
    }

    pub(crate) fn catalog(&self, listing: Listing) -> Result<Vec<Listed>> {
        self.search(|search| load::catalog(search, listing))
    }

    pub(crate) fn personas(&self) -> Result<Vec<String>> {
        Ok(load::names_of(&self.catalog(Listing::Personas)?))
    }

    /// The files that an overlay names, one for each root that has it.
    pub(crate) fn paths_of(&self, overlay: &Overlay) -> Result<Vec<String>> {
        self.search(|search| overlay.paths(search))
    }

    /// Whether an overlay names nothing. One that is there but unusable is not lacking.
    pub(crate) fn lacks(&self, overlay: &Overlay) -> bool {
        self.search(|search| overlay.is_missing(search))
    }

    /// Refuses an overlay that names nothing. One that is there but unusable passes.
    pub(crate) fn require(&self, overlay: &Overlay) -> Result<()> {
        self.search(|search| match overlay.is_missing(search) {
            true => overlay.resolve(search, &mut Diagnostics::default()).map(drop),
            false => Ok(()),
        })
    }

    fn search<T>(&self, work: impl FnOnce(&Search<'_>) -> T) -> T {
        work(&Search::new(&Session::new(&self.snapshot)))
    }
}

/// The files as seen from a folder, and its absolute path as it was given.
fn files_in(typed: &Path, options: &Options) -> Result<(Files, PathBuf)> {
    let unreadable = |error: io::Error| {
        let message = format!("cannot open {}: {}", typed.display(), wording::cause(&error));
        Diagnostic::error(Code::ReadFailed, message)
            .with_help("name the folder that holds promptc.toml or personas/")
    };
    let system = options.file_system.clone().unwrap_or_else(|| Arc::new(Disk));
    let given = match system.is_on_disk() {
        true => std::path::absolute(typed).map_err(unreadable)?,
        false => Path::new("/").join(typed),
    };
    let real = match &options.file_system {
        None => Disk.open_folder(typed).map_err(unreadable)?,
        Some(_) => {
            let found = Files::new(Arc::clone(&system), PathBuf::new(), None).find(&given)?;
            let folder = found.filter(|found| found.kind == Kind::Folder);
            folder.ok_or_else(|| unreadable(io::ErrorKind::NotFound.into()))?.path
        }
    };
    Ok((Files::new(system, real, options.standard_input).checked_out(options.purpose)?, given))
}

/// The same, for a folder that must be a workspace itself.
fn files_in_workspace(typed: &Path, options: &Options) -> Result<(Files, PathBuf)> {
    let (files, given) = files_in(typed, options)?;
    if let Some(help) = better_folder(&files, &files.cwd)? {
        let message = format!("{} is not a workspace", typed.display());
        return Err(Diagnostic::error(Code::Usage, message).with_help(help));
    }
    Ok((files, given))
}

/// If `folder` cannot be a workspace, the help that says what to open instead.
fn better_folder(files: &Files, folder: &Path) -> Result<Option<String>> {
    if layout::is_root(files, folder)? {
        return Ok(None);
    }
    let names = files.list(folder)?;
    // From the top of a repository, `README.md` must not pass for the prompts in `prompts/`.
    if let Some(inner) = layout::workspace_below(files, folder) {
        return Ok(Some(format!("it holds one: open {}", inner.display())));
    }
    let around = layout::workspace_around(files, folder)?;
    // Taking `prompts/personas` for a workspace of its own would leave out the base.
    let is_part = around.as_ref().is_some_and(|top| folder.starts_with(top.join(layout::PERSONAS)));
    let has_prompts = names.iter().any(|(name, _)| Format::of(Path::new(name)).is_some());
    Ok((is_part || !has_prompts).then(|| match around {
        Some(top) => format!("it lies inside one: open {}", top.display()),
        None => "name the folder that holds promptc.toml or personas/; if this one has prompts in \
            other folders, give it a promptc.toml with `config_load_paths = [\".\"]`"
            .to_owned(),
    }))
}

impl fmt::Debug for Workspace {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Workspace").field(&self.snapshot.home()).finish()
    }
}
