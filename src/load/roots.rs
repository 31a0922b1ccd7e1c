//! The three folders that configuration comes from.

use std::path::{Path, PathBuf};

use crate::platform;
use crate::source::{Files, Kind, layout};

#[derive(Clone, Copy, PartialEq, Eq)]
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

/// The user root, from `$PROMPTC_CONFIG_DIR` and `$XDG_CONFIG_HOME`.
pub fn user_root(own: Option<PathBuf>, xdg: Option<PathBuf>) -> Option<PathBuf> {
    own.or_else(|| Some(xdg.or_else(platform::config_home)?.join("promptc")))
}

#[derive(Clone, Default)]
pub(super) struct Roots {
    /// A real path.
    pub user: Option<PathBuf>,
    pub workspace: Option<PathBuf>,
    pub private: Option<PathBuf>,
}

impl Roots {
    pub fn new(
        files: &Files,
        user: Option<&Path>,
        workspace: Option<PathBuf>,
        personal: bool,
    ) -> Self {
        let user = user.filter(|_| personal).and_then(|user| files.find(user).ok()?);
        let private = workspace.as_ref().map(|folder| folder.join(layout::PRIVATE));
        Roots {
            user: user.filter(|found| found.kind == Kind::Folder).map(|found| found.path),
            private: private.filter(|folder| personal && files.is(Kind::Folder, folder)),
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
        let holders = self.in_order().filter(|(_, folder)| real.starts_with(folder));
        let innermost = holders.max_by_key(|(_, folder)| folder.as_os_str().len());
        innermost.map(|(root, _)| root).filter(|root| root.is_personal())
    }
}
