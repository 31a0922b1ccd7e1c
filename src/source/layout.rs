//! The names that mark a workspace, and which folder is the workspace around a place.

use std::path::{Path, PathBuf};

use super::{Files, Found, Kind};
use crate::diagnostic::wording::shell_word;
use crate::diagnostic::{Code, Diagnostic, Result};

pub const CONFIG: &str = "promptc.toml";
pub const JP_CONFIG: &str = ".jp/config.toml";
pub const PRIVATE: &str = ".promptc";
pub const PERSONAS: &str = "personas";
/// Present while a migration is unfinished.
pub const MIGRATING: &str = ".promptc-migrating";

pub fn workspace_around(files: &Files, folder: &Path) -> Option<PathBuf> {
    // The private root has a workspace's layout, but belongs to the one that holds it.
    let upward = || folder.ancestors().filter(|folder| !folder.ends_with(PRIVATE));
    upward()
        .find(|folder| is_marked(files, folder))
        .or_else(|| upward().find(|folder| has_personas(files, folder)))
        .map(Path::to_owned)
}

/// A workspace that lies directly in `folder`, such as an application's `prompts/`.
pub fn workspace_below(files: &Files, folder: &Path) -> Option<PathBuf> {
    let names = files.list(folder).ok()?;
    let below = names.iter().map(|(name, _)| folder.join(name));
    below.filter(|one| files.is(Kind::Folder, one) && is_root(files, one)).min()
}

/// The top of the nearest git repository that holds `folder`.
pub fn repository_around<'a>(files: &Files, folder: &'a Path) -> Option<&'a Path> {
    folder.ancestors().find(|top| matches!(files.find(&top.join(".git")), Ok(Some(_))))
}

/// The files of a root that make up the base, in the order that they apply.
pub fn base_files(files: &Files, root: &Path) -> Result<Vec<Found>> {
    let persona = files.find_named(&root.join(PERSONAS).join("default"))?;
    let config = match files.find(&root.join(CONFIG))? {
        None => files.find(&root.join(JP_CONFIG))?,
        found => found,
    };
    Ok(persona.into_iter().chain(config).collect())
}

pub fn is_root(files: &Files, folder: &Path) -> bool {
    is_marked(files, folder) || has_personas(files, folder)
}

fn is_marked(files: &Files, folder: &Path) -> bool {
    // A marker that cannot be read still counts, so that reading it reports why.
    let holds = |name| !matches!(files.find(&folder.join(name)), Ok(None));
    holds(CONFIG) || holds(JP_CONFIG) || files.is(Kind::Folder, &folder.join(PRIVATE))
}

fn has_personas(files: &Files, folder: &Path) -> bool {
    files.is(Kind::Folder, &folder.join(PERSONAS))
}

/// Refuses a folder whose files are half converted. It asks the disk afresh each time.
pub fn ensure_no_migration(folder: &Path) -> Result<()> {
    if !folder.join(MIGRATING).exists() {
        return Ok(());
    }
    let shown = folder.to_string_lossy();
    let argument = shell_word(&shown);
    Err(Diagnostic::error(
        Code::MigrationUnfinished,
        format!("a migration of {shown} has not finished ({MIGRATING} exists)"),
    )
    .with_help(format!("run `promptc migrate --write {argument}` to finish it")))
}
