//! The text of a source that a block came from, and whether an edit may change it.

use std::path::Path;

use crate::build::BuildPlan;
use crate::build::write::is_personal;
use crate::config::Entry;
use crate::diagnostic::wording::quoted;
use crate::load::Session;
use crate::origin::{Located, Source};
use crate::source::layout;
use crate::text::Text;
use crate::workspace::Workspace;

/// The next install would undo a change in these.
const PACKAGE_FOLDERS: [&str; 2] = ["node_modules", "site-packages"];
pub(super) const STAYS_PRIVATE: &str = "an edit of a private file never enters a shared source";

/// The sources that the edits of one file may go to. Each error says why an edit is left.
pub(super) struct Homes<'a> {
    pub workspace: &'a Workspace,
    pub shared: &'a BuildPlan,
    pub is_private: bool,
}

impl Homes<'_> {
    pub fn text_of(&self, entry: &Entry) -> Result<Located<Text>, String> {
        let name = quoted(&entry.origin.source.name);
        if entry.takes_values() {
            return Err(format!("that text is the output of a template in {name}"));
        }
        let text = Session::new(&self.workspace.snapshot).text_of(entry).ok().flatten();
        let text = text.filter(|_| entry.fields.generated.is_none());
        let text = text.ok_or_else(|| format!("that text is a generated layer of {name}"))?;
        self.ensure_source_is_own(&text.origin.source).map(|()| text)
    }

    pub fn ensure_source_is_own(&self, source: &Source) -> Result<(), String> {
        let path = source.path.as_deref();
        self.ensure_own(path.ok_or_else(|| format!("{} is not a file", quoted(&source.name)))?)
    }

    /// `real` is the real path of a source.
    pub fn ensure_own(&self, real: &Path) -> Result<(), String> {
        let (snapshot, files) = (&self.workspace.snapshot, self.workspace.files());
        let (home, name) = (snapshot.home(), quoted(&files.show(real)));
        let own = snapshot.home_scope();
        let (project, scope) = (
            own.project().unwrap_or(home),
            snapshot.boundary.scope_in(files, real.parent().unwrap_or(real)),
        );
        let user_root =
            snapshot.user_root().filter(|root| self.is_private && !home.starts_with(root));
        let in_user_root = user_root.and_then(|root| real.strip_prefix(root).ok());
        let in_project = real
            .strip_prefix(project)
            .ok()
            .filter(|_| scope.project().is_none_or(|it| it == project));
        if layout::package_around(files, real).is_some() {
            return Err(format!(
                "that text is from {name}, in a package: change it in the package's repository, \
                 or override it in a file of your own"
            ));
        }
        let is_package =
            |inside: &Path| PACKAGE_FOLDERS.iter().any(|it| inside.iter().any(|part| part == *it));
        if in_user_root.or(in_project).is_none_or(is_package) {
            return Err(format!(
                "that text is from {name}, which is not one of the project's own files"
            ));
        }
        let is_in_root = in_user_root.is_some() || real.starts_with(home.join(layout::PRIVATE));
        match self.is_private && !is_personal(self.shared, real, is_in_root) {
            true => Err(format!("that text is from {name}, and {STAYS_PRIVATE}")),
            false => Ok(()),
        }
    }
}
