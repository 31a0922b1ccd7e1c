//! A file or pipe that a flag names.

use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::load::ensure_links_stay_inside;
use crate::origin::Source;
use crate::workspace::Workspace;

pub(super) fn read_input(workspace: &Workspace, flag: &str, path: &Path) -> Result<Arc<Source>> {
    ensure_links_stay_inside(&workspace.snapshot, path)?;
    workspace.files().read_typed(path)?.ok_or_else(|| {
        Diagnostic::error(
            Code::MissingFile,
            format!("{flag} names {}, which does not exist", path.display()),
        )
        .with_help("the path starts from the current folder, or from the folder of -C; `-` is standard input")
    })
}
