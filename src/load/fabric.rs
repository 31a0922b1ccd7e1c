//! Fabric keeps each prompt as `NAME/system.md`, and calls that folder a pattern.

use std::path::Path;

use crate::diagnostic::Result;
use crate::source::{Files, Found, layout};
use crate::system::Kind;

/// The prompt of `folder`, if that is a pattern.
pub(super) fn prompt_in(files: &Files, folder: &Path) -> Result<Option<Found>> {
    if !files.is(Kind::Folder, folder)? {
        return Ok(None);
    }
    Ok(files.find(&folder.join(layout::PATTERN_FILE))?.filter(|found| found.kind != Kind::Folder))
}

/// The same, unless a file such as `NAME.md` lies beside the folder, and so has its name.
pub(super) fn prompt_named(files: &Files, name: &Path) -> Result<Option<Found>> {
    match prompt_in(files, name)? {
        Some(found) if files.find_named(name)?.is_none() => Ok(Some(found)),
        _ => Ok(None),
    }
}

/// The files that Fabric keeps beside a prompt, and that are no system prompts.
pub(super) fn is_companion(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.eq_ignore_ascii_case("README.md") || name == "user.md"
}
