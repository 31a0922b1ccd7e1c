//! The workspace as teammates and CI have it, to tell which findings are the user's own.

use crate::load::Options;
use crate::source::{Kind, layout};
use crate::workspace::Workspace;

/// The same workspace without the user and private roots. `None` if there are none.
pub(super) fn without_personal_roots(workspace: &Workspace) -> Option<Workspace> {
    let (files, snapshot) = (workspace.files(), &workspace.snapshot);
    let user = snapshot.options.user_root.as_ref().map(|folder| files.cwd.join(folder));
    let private = snapshot.options.private_root.then(|| snapshot.home().join(layout::PRIVATE));
    if !user.iter().chain(&private).any(|folder| files.is(Kind::Folder, folder)) {
        return None;
    }
    let options = Options { user_root: None, private_root: false, ..snapshot.options.clone() };
    Workspace::of(files.fresh(), options, snapshot.workspace().map(ToOwned::to_owned)).ok()
}
