//! The three folders that configuration comes from.

use std::path::{Path, PathBuf};

use super::Options;
use crate::source::{Files, Kind, layout};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    Builtin,
    User,
    Workspace,
    Private,
}

impl Root {
    pub fn name(self) -> &'static str {
        match self {
            Root::Builtin => "builtin",
            Root::User => "user",
            Root::Workspace => "workspace",
            Root::Private => "private",
        }
    }

    /// Whether teammates and CI lack what comes from it.
    pub fn is_personal(self) -> bool {
        matches!(self, Root::User | Root::Private)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Roots {
    /// A real path.
    pub user: Option<PathBuf>,
    pub workspace: Option<PathBuf>,
    pub private: Option<PathBuf>,
}

impl Roots {
    pub fn new(files: &Files, options: &Options, workspace: Option<PathBuf>) -> Self {
        let user =
            options.user_root.as_ref().and_then(|user| files.find(&files.cwd.join(user)).ok()?);
        let private = workspace.as_ref().map(|folder| folder.join(layout::PRIVATE));
        Roots {
            user: user.filter(|found| found.kind == Kind::Folder).map(|found| found.path),
            private: private
                .filter(|folder| options.private_root && files.is(Kind::Folder, folder)),
            workspace,
        }
    }

    /// Lowest precedence first. Inside the user root, it is the workspace, and counts once.
    pub fn in_order(&self) -> impl Iterator<Item = (Root, &Path)> {
        let user = if self.user == self.workspace { &None } else { &self.user };
        [(Root::User, user), (Root::Workspace, &self.workspace), (Root::Private, &self.private)]
            .into_iter()
            .filter_map(|(root, folder)| Some((root, folder.as_deref()?)))
    }

    /// The personal root that holds a real path, if one does.
    pub fn personal(&self, real: &Path) -> Option<Root> {
        if self.user.is_none() && self.private.is_none() {
            return None;
        }
        let holders = self.in_order().filter(|(_, folder)| real.starts_with(folder));
        let innermost = holders.max_by_key(|(_, folder)| folder.as_os_str().len());
        innermost.map(|(root, _)| root).filter(|root| root.is_personal())
    }
}
