//! A workspace that is opened from a bundle: its files as `{ path: text }`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::load::Options;
use crate::source::layout;
use crate::system::{FileSystem, Kind, Memory};
use crate::workspace::Workspace;

/// The name of the workspace's folder, and of each above it that a `../` reaches.
const FOLDER: &str = "(bundle)";
/// No path is spelt so. Version 1 leaves it out, so that any object of files is a bundle.
const VERSION_KEY: &str = "/version";

impl Workspace {
    /// Opens the files that `format = "bundle"` writes, or any others. Each path starts from the
    /// workspace. Nothing of this machine is read, so `os`, `cwd`, `workspace` and `tree()` are errors.
    ///
    /// ```
    /// let workspace = promptc::Workspace::from_files([("personas/default.md", "Be brief.")])?;
    /// assert_eq!(workspace.compile(&promptc::Request::new()).prompt()?.text(), "Be brief.");
    /// # Ok::<(), promptc::Diagnostic>(())
    /// ```
    pub fn from_files<P: AsRef<str>, T: AsRef<str>>(
        files: impl IntoIterator<Item = (P, T)>,
    ) -> Result<Workspace, Diagnostic> {
        let (versions, files): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|(path, _)| path.as_ref() == VERSION_KEY);
        if let Some((_, later)) = versions.iter().find(|(_, version)| version.as_ref() != "1") {
            let message =
                format!("this bundle has version {}, and promptc reads 1", quoted(later.as_ref()));
            return Err(Diagnostic::error(Code::InvalidValue, message)
                .with_help("upgrade promptc here, or build the bundle with this version of it"));
        }
        let places = files.iter().map(|(path, _)| place(path.as_ref()));
        let places = places.collect::<Result<Vec<_>>>()?;
        let depth = 1 + places.iter().map(|(height, _)| *height).max().unwrap_or_default();
        let folder = |depth| Path::new("/").join(PathBuf::from_iter(vec![FOLDER; depth]));
        let mut memory = Memory::default();
        // It marks the top of the project, in which every file may be read.
        memory.insert(folder(1).join(".git"), []);
        for ((path, text), (height, rest)) in files.iter().zip(places) {
            let whole = folder(depth - height).join(rest);
            let kind = |path: &Path| memory.kind(path).ok().flatten();
            if kind(&whole).is_some() || whole.ancestors().any(|up| kind(up) == Some(Kind::File)) {
                return Err(unusable(path.as_ref(), "clashes with another one"));
            }
            memory.insert(whole, text.as_ref().as_bytes());
        }
        let options = Options { is_for_everyone: true, is_bundle: true, ..Options::new() };
        let opened = Workspace::open_with(folder(depth), options.file_system(Arc::new(memory)));
        opened.map_err(|error| match error.kind() {
            Code::Usage | Code::ReadFailed => {
                Diagnostic::error(Code::Usage, "these files are not a workspace").with_help(
                    format!(
                        "start each path from the folder that holds {} or personas/",
                        layout::CONFIG
                    ),
                )
            }
            _ => error,
        })
    }
}

/// How many folders above the workspace a path starts, and the rest of it.
fn place(path: &str) -> Result<(usize, &str)> {
    let whole = path.trim_start_matches("./");
    let rest = whole.trim_start_matches("../");
    let height = (whole.len() - rest.len()) / "../".len();
    let is_name = |name: &str| !["", ".", ".."].contains(&name) && !name.contains(['\\', '\0']);
    match rest.split('/').all(is_name) && path.split('/').count() <= limits::EXTENDS_DEPTH {
        true => Ok((height, rest)),
        false => Err(unusable(path, "is not a plain relative path")),
    }
}

fn unusable(path: &str, cause: &str) -> Diagnostic {
    Diagnostic::error(Code::InvalidValue, format!("the path {} {cause}", quoted(path))).with_help(
        "name each file once, from the workspace and with `/`, as in personas/default.md",
    )
}
