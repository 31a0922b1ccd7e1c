//! Keeping the private root out of git, without a change to the project's own `.gitignore`.

use std::path::Path;

use super::atomic;
use crate::diagnostic::Result;

pub const PATH: &str = ".promptc/.gitignore";

/// The file spares itself, so that it is committed and every clone has it.
const TEXT: &str = "\
# This folder is for private prompts. Commit this file, and git ignores the rest in every clone.
*
!/.gitignore
";

/// What earlier versions wrote. It ignores itself too, so it never reached a clone.
const UNSHARED_TEXT: &[u8] = b"*\n";

/// Whether it wrote the file. One that a user has changed is kept.
pub fn write(workspace: &Path) -> Result<bool> {
    let path = workspace.join(PATH);
    // A cloned link could lead anywhere.
    if path.ancestors().take(2).any(Path::is_symlink) {
        return Ok(false);
    }
    if path.is_file() && std::fs::read(&path).is_ok_and(|bytes| bytes == UNSHARED_TEXT) {
        return atomic::write(&path, TEXT.as_bytes()).map(|()| true);
    }
    atomic::create(&path, TEXT.as_bytes())
}
