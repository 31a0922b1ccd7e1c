//! The name by which users see a path.

use std::path::{Path, PathBuf};

use super::builtin;

#[derive(Clone, Default)]
pub struct Naming {
    /// Names start from this folder.
    pub from: PathBuf,
    /// The repository around it. A name in there is relative, and so the same in every clone.
    pub project: Option<PathBuf>,
    /// Outside the project, only a file's own name is shown, as its place differs between machines.
    pub hides_machine: bool,
}

impl Naming {
    pub fn of(&self, path: &Path) -> String {
        let top = self.project.as_deref().unwrap_or(&self.from);
        let mut above =
            self.from.ancestors().take_while(|folder| folder.starts_with(top)).enumerate();
        let relative =
            above.find_map(|(height, folder)| Some((height, path.strip_prefix(folder).ok()?)));
        let shown = match (builtin::inner(path), relative) {
            (Some(inner), _) => format!("{}{}", builtin::PREFIX, inner.display()),
            (None, Some((height, rest))) if rest.as_os_str().is_empty() => match height {
                0 => ".".to_owned(),
                _ => vec![".."; height].join("/"),
            },
            (None, Some((height, rest))) => "../".repeat(height) + &rest.to_string_lossy(),
            (None, None) if self.hides_machine => {
                path.file_name().unwrap_or_default().display().to_string()
            }
            (None, None) => path.to_string_lossy().into_owned(),
        };
        if cfg!(windows) { shown.replace('\\', "/") } else { shown }
    }
}

/// A relative path, spelled alike on every system.
pub fn with_slashes(path: &Path) -> String {
    Vec::from_iter(path.iter().map(|name| name.to_string_lossy())).join("/")
}

/// What a file in `folder` writes to name `file`. Both are real paths.
pub fn path_from(folder: &Path, file: &Path) -> String {
    let shared = folder.iter().zip(file).take_while(|(one, other)| one == other).count();
    let down = file.iter().skip(shared).map(|name| name.to_string_lossy());
    Vec::from_iter(folder.iter().skip(shared).map(|_| "..".into()).chain(down)).join("/")
}
